//! Hears when files change on disk.

use std::collections::BTreeSet;
use std::path::PathBuf;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::files::folder_of;

/// Watches until it is dropped.
pub struct Watch {
    _watcher: RecommendedWatcher,
}

impl Watch {
    /// Calls `changed`, on another thread, when one of these absolute paths is written, replaced,
    /// made or removed.
    pub fn new(
        files: BTreeSet<PathBuf>,
        changed: impl Fn() + Send + 'static,
    ) -> notify::Result<Watch> {
        // A watch on the file itself would end at the first save by rename.
        let folders: BTreeSet<PathBuf> = files.iter().map(|file| folder_of(file).into()).collect();
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                let is_ours = |event: notify::Event| {
                    !event.kind.is_access() && event.paths.iter().any(|path| files.contains(path))
                };
                if event.is_ok_and(is_ours) {
                    changed();
                }
            })?;
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
        Ok(Watch { _watcher: watcher })
    }
}
