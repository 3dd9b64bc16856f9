//! The journal: each window's unsaved work with what it was based on, never a second old.
//!
//! A window holds a lock for as long as it lives, so a journal without one is work to offer back.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::backups::Reason;
use super::files::{self, FileError};
use super::{Home, Project, SaveError};
use crate::cart::{self, Cart, Format, Original, Section};
use crate::edit::merge::{Side, merge};
use crate::edit::{Buffer, Edit, Part, Step};

/// The least time between two writes.
const PAUSE: Duration = Duration::from_millis(500);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Entry {
    /// Not a `PathBuf`, which cannot be written unless it is Unicode.
    path: Option<std::ffi::OsString>,
    name: String,
    /// The user was asked, and chose not to save.
    was_declined: bool,
    files: Vec<Unsaved>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Unsaved {
    /// `None` for the cart itself.
    include: Option<String>,
    #[serde(with = "stored")]
    base: Cart,
    #[serde(with = "stored")]
    work: Cart,
}

impl Unsaved {
    fn buffer(&self) -> Buffer {
        self.include.clone().map_or(Buffer::Code, Buffer::Include)
    }
}

/// A cart as its text, which a `.p8` cannot always hold, and a `.p8` of the rest.
mod stored {
    use serde::{Deserializer, Serializer, de, ser};

    use super::*;

    pub fn serialize<S: Serializer>(cart: &Cart, to: S) -> Result<S::Ok, S::Error> {
        let data = Cart { code: String::new(), sections: Vec::new(), ..cart.clone() };
        let data =
            cart::write(&data, Format::Text, &Original::default()).map_err(ser::Error::custom)?;
        let sections: Vec<_> = cart.sections.iter().map(|it| (&it.name, &it.text)).collect();
        (&cart.code, cart.version, sections, String::from_utf8_lossy(&data)).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Cart, D::Error> {
        let (code, version, sections, data) =
            <(String, u8, Vec<(String, String)>, String)>::deserialize(from)?;
        let data =
            cart::read(data.as_bytes(), Format::Text.ending()).map_err(de::Error::custom)?.cart;
        let sections = sections.into_iter().map(|(name, text)| Section { name, text }).collect();
        Ok(Cart { code, version, sections, ..data })
    }
}

/// Writes on a thread of its own. Dropping it writes what is waiting, and leaves that to be found.
pub struct Journal {
    latest: Option<Entry>,
    entries: Option<Sender<Option<Entry>>>,
    writer: Option<JoinHandle<()>>,
}

impl Journal {
    /// `failed` is called, on another thread, when the journal cannot be written.
    pub fn new(home: &Home, failed: impl Fn(FileError) + Send + 'static) -> Journal {
        let name = format!("{}-{:08x}.json", std::process::id(), Project::fresh_seed());
        let mut file = JournalFile { path: home.journals().join(name), lock: None };
        let (entries, inbox) = channel::<Option<Entry>>();
        let writer = std::thread::spawn(move || {
            let mut next = inbox.recv().ok();
            while let Some(entry) = next {
                file.write(entry.as_ref()).unwrap_or_else(&failed);
                next = latest_within(PAUSE, &inbox).or_else(|| inbox.recv().ok());
            }
        });
        Journal { latest: None, entries: Some(entries), writer: Some(writer) }
    }

    /// Cheap enough to call every frame.
    pub fn record(&mut self, project: &Project) {
        self.send(project.journal_entry());
    }

    /// The user has chosen not to save. The work is then offered only when that cart is opened.
    pub fn decline(&mut self, project: &Project) {
        let entry = project.journal_entry().filter(|entry| entry.path.is_some());
        self.send(entry.map(|entry| Entry { was_declined: true, ..entry }));
        self.entries = None;
    }

    fn send(&mut self, entry: Option<Entry>) {
        if let Some(entries) = self.entries.as_ref().filter(|_| entry != self.latest) {
            self.latest.clone_from(&entry);
            // The writer ends only when the sender is dropped.
            _ = entries.send(entry);
        }
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.entries = None;
        _ = self.writer.take().map(JoinHandle::join);
    }
}

/// A save does not wait, so that saved work is not offered back.
fn latest_within(pause: Duration, inbox: &Receiver<Option<Entry>>) -> Option<Option<Entry>> {
    let (end, mut latest) = (Instant::now() + pause, None);
    while !matches!(latest, Some(None))
        && let Ok(entry) = inbox.recv_timeout(end.saturating_duration_since(Instant::now()))
    {
        latest = Some(entry);
    }
    inbox.try_iter().last().or(latest)
}

struct JournalFile {
    path: PathBuf,
    lock: Option<File>,
}

impl JournalFile {
    fn write(&mut self, entry: Option<&Entry>) -> Result<(), FileError> {
        let failed = |source| FileError::Write { path: self.path.clone(), source };
        let Some(entry) = entry else {
            remove(&self.path);
            self.lock = None;
            return Ok(());
        };
        if self.lock.is_none() {
            fs::create_dir_all(files::folder_of(&self.path)).map_err(failed)?;
            let lock = File::create(lock_path(&self.path)).map_err(failed)?;
            lock.lock().map_err(failed)?;
            self.lock = Some(lock);
        }
        files::write_atomic(
            &self.path,
            &serde_json::to_vec(entry).map_err(|error| failed(error.into()))?,
        )
    }
}

impl Drop for JournalFile {
    fn drop(&mut self) {
        // Closing would not do, if a child process has been given a copy of the handle.
        _ = self.lock.as_ref().map(File::unlock);
    }
}

fn lock_path(journal: &Path) -> PathBuf {
    journal.with_extension("lock")
}

/// One that cannot be removed is offered again, which loses nothing.
fn remove(journal: &Path) {
    _ = fs::remove_file(journal);
    _ = fs::remove_file(lock_path(journal));
}

/// Unsaved work that a window has left behind.
#[derive(Clone)]
pub struct Offer {
    pub time: Timestamp,
    journal: PathBuf,
    entry: Entry,
}

impl Home {
    /// The latest first. A journal that cannot be read is set aside, and reported once.
    pub fn offers(&self) -> (Vec<Offer>, Vec<FileError>) {
        let paths =
            fs::read_dir(self.journals()).into_iter().flatten().flatten().map(|it| it.path());
        let is_left = |path: &PathBuf| {
            let is_held = |lock: File| lock.try_lock_shared().is_err();
            path.extension().is_some_and(|it| it == "json")
                && !File::open(lock_path(path)).is_ok_and(is_held)
        };
        let (mut offers, mut errors) = (Vec::new(), Vec::new());
        for journal in paths.filter(is_left) {
            match Offer::read(&journal) {
                Ok(offer) => offers.push(offer),
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
                Err(source) => {
                    let path = journal.with_extension("damaged");
                    _ = fs::rename(&journal, &path);
                    errors.push(FileError::Read { path, source });
                }
            }
        }
        offers.sort_by_key(|offer| std::cmp::Reverse(offer.time));
        (offers, errors)
    }
}

impl Offer {
    fn read(journal: &Path) -> std::io::Result<Offer> {
        let time = journal.metadata()?.modified()?.try_into().unwrap_or_default();
        Ok(Offer {
            time,
            journal: journal.into(),
            entry: serde_json::from_slice(&fs::read(journal)?)?,
        })
    }

    pub fn name(&self) -> &str {
        &self.entry.name
    }

    pub fn was_declined(&self) -> bool {
        self.entry.was_declined
    }

    pub fn is_for(&self, project: &Project) -> bool {
        let own = self.entry.path.as_ref().map(|path| files::real_path(path.as_ref()));
        own.is_some() && own == project.path().map(files::real_path)
    }

    /// Whether it was all saved after all.
    pub fn is_in(&self, project: &Project) -> bool {
        self.entry.files.iter().all(|file| file.work == project.workspace.file(&file.buffer()))
    }

    /// The sections and included files that were unsaved, as in "sprites, player.lua".
    pub fn changes(&self) -> String {
        let list = |file: &Unsaved| Part::list(&Part::differing(&file.base, &file.work));
        let each =
            self.entry.files.iter().map(|file| file.include.clone().unwrap_or_else(|| list(file)));
        each.collect::<Vec<_>>().join(", ")
    }

    /// The cart that the work belongs to or, if that has no file to read, what the work began from.
    pub fn project(&self, home: Home) -> Project {
        let opened = self
            .entry
            .path
            .as_ref()
            .and_then(|path| Project::open(path.as_ref(), home.clone()).ok());
        opened.map(|(project, _)| project).unwrap_or_else(|| {
            let own = self.entry.files.iter().find(|file| file.include.is_none());
            Project::untitled(
                own.map(|file| file.base.clone()).unwrap_or_default(),
                self.name(),
                home,
            )
        })
    }

    /// Moves the work to the backups, and ends the offer.
    pub fn file_away(&self, project: &Project) -> Result<(), SaveError> {
        for file in &self.entry.files {
            project.back_up(&file.buffer(), &file.work, Reason::Recovered)?;
        }
        remove(&self.journal);
        Ok(())
    }
}

/// How restoring an offer went.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Recovered {
    /// The places that have been changed since, where the recovered work has won.
    pub clashes: usize,
    /// Included files that are gone. Their work is only in the backups.
    pub missing: Vec<String>,
}

impl Project {
    fn journal_entry(&self) -> Option<Entry> {
        let workspace = &self.workspace;
        let files =
            workspace.files().filter(|file| workspace.is_unsaved(file)).map(|file| Unsaved {
                base: workspace.saved_file(&file),
                work: workspace.file(&file),
                include: if let Buffer::Include(name) = file { Some(name) } else { None },
            });
        let (path, files) = (self.path().map(Into::into), files.collect::<Vec<_>>());
        (!files.is_empty()).then(|| Entry { path, name: self.name(), was_declined: false, files })
    }

    /// Merges the offered work in, as one edit that can be undone.
    pub fn recover(&mut self, offer: &Offer) -> Recovered {
        let (mut recovered, mut patches) = (Recovered::default(), Vec::new());
        for file in &offer.entry.files {
            if let Some(name) = file.include.as_ref().filter(|name| !self.load_include(name)) {
                recovered.missing.push(name.clone());
                continue;
            }
            let merged =
                merge(&file.base, &file.work, &self.workspace.file(&file.buffer()), |_| {
                    recovered.clashes += 1;
                    Side::Mine
                });
            patches.extend(self.workspace.file_patches(&file.buffer(), &merged));
        }
        // Only a journal that names a file twice can be stale, and it then changes nothing.
        _ = self.workspace.apply(Edit::new("Restore", patches), Step::Whole);
        self.load_includes();
        recovered
    }
}
