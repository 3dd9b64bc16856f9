//! The open cart and the files behind it: opening, includes and reloading.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Home;
use super::files::{self, FileError};
use crate::cart::{Cart, Original, ReadWarning};
use crate::edit::{Buffer, Edit, Patch, Step, Workspace};
use crate::lang::{self, Source};

/// A file as it was last read or written, by which an outside change is told.
pub(super) struct Known {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Known {
    fn read(path: PathBuf) -> Result<Known, FileError> {
        Ok(Known { bytes: files::read_bytes(&path)?, path })
    }
}

pub struct Project {
    pub workspace: Workspace,
    pub(super) home: Home,
    pub(super) original: Original,
    /// The cart's file under `Buffer::Code`, once it has one, and each included file.
    pub(super) known: BTreeMap<Buffer, Known>,
    /// What the cart is called until it has a file.
    untitled_name: String,
    /// Why an included file cannot be read, by its name.
    unreadable: BTreeMap<String, String>,
    /// Whether this run has stored into the file, so that the version from before is backed up.
    pub(super) has_stored: bool,
}

/// What to do with a file that has changed both on disk and here.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnConflict {
    Leave,
    /// The side that loses stays in the backups or, for a reload, in the undo history.
    Replace,
}

/// What a reload found, by file name.
#[derive(Debug, Default)]
pub struct Reloaded {
    pub taken: Vec<String>,
    pub conflicts: Vec<String>,
    pub error: Option<FileError>,
}

impl Project {
    pub fn untitled(cart: Cart, name: &str, home: Home) -> Project {
        Project {
            workspace: Workspace::new(cart),
            home,
            original: Original::default(),
            known: BTreeMap::new(),
            untitled_name: name.into(),
            unreadable: BTreeMap::new(),
            has_stored: false,
        }
    }

    pub fn open(path: &Path, home: Home) -> Result<(Project, Vec<ReadWarning>), FileError> {
        let file = Known::read(absolute(&files::find_cart(path)?))?;
        let opened = files::parse_cart(&file.bytes, &file.path)?;
        let mut project = Project::untitled(opened.cart, "", home);
        project.original = opened.original;
        project.known.insert(Buffer::Code, file);
        project.load_includes();
        Ok((project, opened.warnings))
    }

    pub fn path(&self) -> Option<&Path> {
        Some(&self.known.get(&Buffer::Code)?.path)
    }

    pub fn name(&self) -> String {
        self.path().map_or_else(|| self.untitled_name.clone(), file_name)
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    /// Reads the included files that the code has newly named.
    pub fn load_includes(&mut self) {
        for name in lang::included_names(&self.workspace.cart().code) {
            if !self.known.contains_key(&Buffer::Include(name.clone()))
                && let Some((file, text)) = self.read_include(&name)
            {
                self.workspace.load_include(&name, text);
                self.known.insert(Buffer::Include(name), file);
            }
        }
    }

    /// The code with its includes in, as they are here, saved or not.
    pub fn source(&self) -> Source {
        if self.path().is_none() {
            return Source::standalone(&self.workspace.cart().code);
        }
        Source::assemble(&self.workspace.cart().code, |name| match self.unreadable.get(name) {
            Some(cause) => Err(cause.clone()),
            None => {
                let text = self.workspace.text(&Buffer::Include(name.into()));
                text.map(String::from).ok_or_else(|| FileError::MissingInclude.to_string())
            }
        })
    }

    /// The real paths whose change may call for a reload, those of missing includes too.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        let folder = self.path().map(files::folder_of);
        let named = lang::included_names(&self.workspace.cart().code);
        let named = named.iter().filter_map(|name| Some(folder?.join(name)));
        let paths = self.known.values().map(|file| file.path.clone()).chain(named);
        paths.map(|path| path.canonicalize().unwrap_or(path)).collect()
    }

    /// Takes in each file that has changed on disk, as an edit that can be undone.
    pub fn reload(&mut self, on_conflict: OnConflict) -> Reloaded {
        let mut reloaded = Reloaded::default();
        if let Err(error) = self.reload_cart(on_conflict, &mut reloaded) {
            reloaded.error = Some(error);
        }
        for name in self.workspace.include_names().map(String::from).collect::<Vec<_>>() {
            let Some((file, text)) = self.read_include(&name) else { continue };
            let buffer = Buffer::Include(name);
            let old = self.workspace.text(&buffer).unwrap_or_default();
            let patches = Patch::of_text(buffer.clone(), 0, old, &text).into_iter().collect();
            self.take_in(buffer, file, patches, on_conflict, &mut reloaded);
        }
        self.load_includes();
        reloaded
    }

    fn reload_cart(
        &mut self,
        on_conflict: OnConflict,
        reloaded: &mut Reloaded,
    ) -> Result<(), FileError> {
        let Some(known) = self.known.get(&Buffer::Code) else { return Ok(()) };
        let file = Known::read(known.path.clone())?;
        if file.bytes != known.bytes {
            let opened = files::parse_cart(&file.bytes, &file.path)?;
            let patches = self.workspace.cart_patches(&opened.cart);
            if self.take_in(Buffer::Code, file, patches, on_conflict, reloaded) {
                self.original = opened.original;
            }
        }
        Ok(())
    }

    /// Returns whether the workspace now holds what `file` does.
    fn take_in(
        &mut self,
        buffer: Buffer,
        file: Known,
        patches: Vec<Patch>,
        on_conflict: OnConflict,
        reloaded: &mut Reloaded,
    ) -> bool {
        if let Some(known) = self.known.get_mut(&buffer).filter(|known| known.bytes == file.bytes) {
            known.path = file.path;
            return false;
        }
        if !patches.is_empty() {
            if on_conflict == OnConflict::Leave && self.workspace.is_unsaved(&buffer) {
                reloaded.conflicts.push(file_name(&file.path));
                return false;
            }
            let reload = Edit::new("Reload", patches);
            self.workspace.apply(reload, Step::Whole).expect("the patches were just made from it");
            reloaded.taken.push(file_name(&file.path));
        }
        self.workspace.mark_saved(&buffer);
        self.known.insert(buffer, file);
        true
    }

    /// Notes the cause when it fails, for `source` to give.
    fn read_include(&mut self, name: &str) -> Option<(Known, String)> {
        let read = files::resolve_include(self.path()?, name).and_then(Known::read);
        let read = read.and_then(|file| Ok((files::parse_include(&file.bytes, &file.path)?, file)));
        match read {
            Ok((text, file)) => {
                self.unreadable.remove(name);
                Some((file, text))
            }
            Err(error) => {
                self.unreadable.insert(name.into(), error.to_string());
                None
            }
        }
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

pub(super) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}
