//! The open cart and the files behind it: opening it and reading its includes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Home;
use super::files::{self, FileError};
use crate::cart::{Cart, Original, ReadWarning};
use crate::edit::{Buffer, Workspace};
use crate::lang::{self, Source};

/// A file as it was last read or written, by which an outside change is told.
#[derive(Debug)]
pub(super) struct Known {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Known {
    pub fn read(path: PathBuf) -> Result<Known, FileError> {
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
            self.load_include(&name);
        }
    }

    /// Returns whether the workspace has the file now.
    pub(super) fn load_include(&mut self, name: &str) -> bool {
        let buffer = Buffer::Include(name.into());
        if !self.known.contains_key(&buffer) {
            let Some((file, text)) = self.read_include(name) else { return false };
            self.workspace.load_include(name, text);
            self.known.insert(buffer, file);
        }
        true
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

    /// The paths whose change may call for a reload, those of missing includes too.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        let folder = self.path().map(files::folder_of);
        let named = lang::included_names(&self.workspace.cart().code);
        let named = named.iter().filter_map(|name| Some(folder?.join(name.replace('\\', "/"))));
        let paths = self.known.values().map(|file| file.path.clone()).chain(named);
        // A link may be replaced, and so may what it leads to.
        paths.flat_map(|path| [files::real_path(&path), files::in_real_folder(&path)]).collect()
    }

    /// Notes the cause when it fails, for `source` to give.
    pub(super) fn read_include(&mut self, name: &str) -> Option<(Known, String)> {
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
