//! Hears when files change on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// Watches until it is dropped.
pub struct Watch {
    _watcher: RecommendedWatcher,
}

impl Watch {
    /// Calls `changed`, on another thread, when one of these absolute paths, a file in it or a
    /// folder on the way to it is written, replaced, made or removed. A folder that has come or
    /// gone needs a new watch.
    pub fn new(
        paths: BTreeSet<PathBuf>,
        changed: impl Fn() + Send + 'static,
    ) -> notify::Result<Watch> {
        // A watch on the file itself would end at the first save by rename.
        let nearest = |path: &PathBuf| path.ancestors().find(|it| it.is_dir()).map(PathBuf::from);
        let folders: BTreeSet<PathBuf> = paths.iter().filter_map(nearest).collect();
        let is_ours = move |path: &Path| {
            paths.iter().any(|ours| ours.starts_with(path) || path.parent() == Some(ours))
        };
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                let matters = |event: notify::Event| {
                    event.need_rescan()
                        || !event.kind.is_access() && event.paths.iter().any(|path| is_ours(path))
                };
                if event.is_ok_and(matters) {
                    changed();
                }
            })?;
        for folder in &folders {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
        Ok(Watch { _watcher: watcher })
    }
}
