//! Imports a linked file again whenever it is saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use egui::Context;

use super::{Planned, start};
use crate::cart::Cart;
use crate::edit::{Edit, Step};
use crate::ide::changes::Changes;
use crate::ide::editor::Bench;
use crate::ide::notices::Notices;
use crate::ide::task::Task;
use crate::project::{Project, file_name};

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let facts = path.metadata().ok()?;
    Some((facts.modified().ok()?, facts.len()))
}

#[derive(Default)]
pub struct Links {
    on_disk: Changes,
    /// Each linked file, as it was when last seen.
    stamps: BTreeMap<PathBuf, Stamp>,
    /// The file being read, and the cart that it is being planned for.
    reading: Option<(PathBuf, Cart, Task<Planned>)>,
}

impl Links {
    pub fn follow(&mut self, project: &Project, ctx: &Context, notices: &mut Notices) {
        let files = project.linked_files();
        let known = |file: &PathBuf| self.stamps.get(file).copied().unwrap_or_else(|| stamp(file));
        self.stamps = files.iter().map(|file| (file.clone(), known(file))).collect();
        self.on_disk.follow(files, ctx, notices);
    }

    pub fn keep_up(&mut self, project: &mut Project, ctx: &Context, notices: &mut Notices) {
        if let Some(result) = self.reading.as_ref().and_then(|reading| reading.2.result())
            && let Some((path, cart, _)) = self.reading.take()
        {
            self.on_disk.ask_again_in(Duration::ZERO, ctx);
            match result {
                Ok(_) if cart != *project.workspace.cart() => self.read(path, project, ctx),
                Ok((_, plan)) => {
                    let lost = plan.report.lost.iter().map(|line| format!(" {line}."));
                    notices.news(format!(
                        "Imported {} again.{}",
                        file_name(&path),
                        String::from_iter(lost)
                    ));
                    let edit = Edit::new("Import", project.workspace.cart_patches(&plan.cart));
                    Bench { workspace: &mut project.workspace, notices, has_keyboard: false }
                        .apply(edit, Step::Whole);
                }
                // It was caught in the middle of a save.
                Err(_) if self.stamps.get(&path) != Some(&stamp(&path)) => {}
                Err(error) => notices.news(format!("Not imported again. {error}")),
            }
        }
        if self.reading.is_none() && self.on_disk.have_come(ctx, notices) {
            let changed = self.stamps.iter_mut().find_map(|(path, known)| {
                let now = stamp(path);
                (std::mem::replace(known, now) != now && now.is_some()).then(|| path.clone())
            });
            changed.into_iter().for_each(|path| self.read(path, project, ctx));
        }
    }

    fn read(&mut self, path: PathBuf, project: &Project, ctx: &Context) {
        let destination = project.destination(project.path(), &path);
        let task = start(ctx, &path, None, &destination, &destination.options());
        self.reading = Some((path, destination.cart, task));
    }
}
