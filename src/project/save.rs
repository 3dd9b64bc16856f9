//! Saving the open cart and its included files.

use std::path::{Path, PathBuf};

use thiserror::Error;

use super::files::{self, FileError};
use super::open::{Known, absolute};
use super::{Conflict, Patience, Project, file_name};
use crate::cart::{self, Cart, Format, WriteError};
use crate::edit::Buffer;
use crate::lang;

#[derive(Debug, Error)]
pub enum SaveError {
    #[error("the cart needs a name that ends in .p8, .p8.png or .p8.rom")]
    NeedsName,
    #[error("{} has changed both on disk and here; choose which version to keep", .0.name)]
    Conflict(Box<Conflict>),
    #[error("{name} has changed on disk, and is blank, damaged or still being written")]
    ChangedOnDisk { name: String },
    #[error("{name} changed on disk while it was being saved; save again to merge that in")]
    Overtaken { name: String },
    #[error("{name}: this format cannot hold the cart's {what}; save as .p8")]
    WouldLose { name: String, what: &'static str },
    #[error("{name}: {source}")]
    Unwritable { name: String, source: WriteError },
    #[error(transparent)]
    File(#[from] FileError),
}

/// What a save does with a changed file that cannot be merged, being blank, damaged or half written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnConflict {
    Leave,
    /// It goes to the backups.
    Replace,
}

#[derive(Debug, Default)]
pub struct Saved {
    /// Why the version from before has no backup. That alone does not keep work from being saved.
    pub backup_error: Option<FileError>,
}

impl Project {
    /// Merges in outside changes, then writes the cart and each included file that has unsaved work.
    pub fn save(&mut self, on_conflict: OnConflict) -> Result<Saved, SaveError> {
        let path = self.path().ok_or(SaveError::NeedsName)?.to_owned();
        let mut reloaded = self.reload(Patience::Wait);
        if let Some(conflict) = reloaded.conflicts.pop() {
            return Err(SaveError::Conflict(Box::new(conflict)));
        }
        let needs_writing = self.workspace.is_unsaved(&Buffer::Code) || reloaded.error.is_some();
        self.write(needs_writing.then_some(path), on_conflict)
    }

    /// The cart goes by the new path only once it has been written there.
    pub fn save_as(&mut self, path: &Path, on_conflict: OnConflict) -> Result<Saved, SaveError> {
        let path = absolute(path);
        if self.path().map(files::real_path) == Some(files::real_path(&path)) {
            return self.save(on_conflict);
        }
        // A conflict in the cart's own file is left behind with that file.
        let mut conflicts = self.reload(Patience::Wait).conflicts.into_iter();
        if let Some(conflict) = conflicts.find(|it| *it.buffer() != Buffer::Code) {
            return Err(SaveError::Conflict(Box::new(conflict)));
        }
        let saved = self.write(Some(path), on_conflict)?;
        // Includes are found from the cart's folder, which may be another now.
        self.reload(Patience::TakeNow);
        Ok(saved)
    }

    fn unsaved_includes(&self) -> impl Iterator<Item = (&Buffer, &Known, &str)> {
        let is_wanted =
            |buffer: &Buffer| *buffer != Buffer::Code && self.workspace.is_unsaved(buffer);
        let unsaved = self.known.iter().filter(move |(buffer, _)| is_wanted(buffer));
        unsaved.filter_map(|(buffer, file)| Some((buffer, file, self.workspace.text(buffer)?)))
    }

    /// Every file is encoded and checked before the first is written.
    fn write(
        &mut self,
        cart_path: Option<PathBuf>,
        on_conflict: OnConflict,
    ) -> Result<Saved, SaveError> {
        let mut outputs = Vec::new();
        if let Some(path) = cart_path {
            outputs.push((Buffer::Code, Known { bytes: self.encode_cart(&path)?, path }));
        }
        for (buffer, file, text) in self.unsaved_includes() {
            let bytes = encode_include(text, file)?;
            outputs.push((buffer.clone(), Known { bytes, path: file.path.clone() }));
        }

        let mut saved = Saved::default();
        let mut replaced = Vec::new();
        for (buffer, output) in &outputs {
            let on_disk = read_if_there(&output.path)?;
            if let Some(on_disk) = on_disk.as_ref().filter(|bytes| **bytes != output.bytes) {
                let known = self.known.get(buffer).filter(|known| known.path == output.path);
                let is_ours = known.is_some_and(|known| known.bytes == *on_disk);
                if known.is_some() && !is_ours && on_conflict == OnConflict::Leave {
                    return Err(SaveError::ChangedOnDisk { name: file_name(&output.path) });
                }
                match self.home.back_up(&output.path, on_disk) {
                    Err(error) if !is_ours => return Err(error.into()),
                    kept => saved.backup_error = kept.err().or(saved.backup_error),
                }
            }
            replaced.push(on_disk);
        }

        for ((buffer, output), replaced) in outputs.into_iter().zip(replaced) {
            // Backing up takes time, and two includes can be one file.
            if read_if_there(&output.path)? != replaced {
                return Err(SaveError::Overtaken { name: file_name(&output.path) });
            }
            files::write_atomic(&output.path, &output.bytes)?;
            if buffer == Buffer::Code {
                self.original = files::parse_cart(&output.bytes, &output.path)?.original;
            }
            self.workspace.mark_saved(&buffer);
            self.known.insert(buffer, output);
        }
        Ok(saved)
    }

    fn encode_cart(&self, path: &Path) -> Result<Vec<u8>, SaveError> {
        let (cart, name) = (self.workspace.cart(), file_name(path));
        let format = Format::of_name(&name).ok_or(SaveError::NeedsName)?;
        let is_binary = format != Format::Text;
        let losses = [
            (is_binary && !lang::included_names(&cart.code).is_empty(), "#include lines"),
            (is_binary && !cart.sections.is_empty(), "meta sections"),
            (format == Format::Rom && cart.label.is_some(), "label"),
        ];
        if let Some((_, what)) = losses.into_iter().find(|(is_lost, _)| *is_lost) {
            return Err(SaveError::WouldLose { name, what });
        }
        cart::write(cart, format, &self.original)
            .map_err(|source| SaveError::Unwritable { name, source })
    }
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>, FileError> {
    match files::read_bytes(path) {
        Err(FileError::NotFound { .. }) => Ok(None),
        read => read.map(Some),
    }
}

/// The included file with `text` as its code, and all else as it was.
fn encode_include(text: &str, file: &Known) -> Result<Vec<u8>, SaveError> {
    let name = file_name(&file.path);
    if !cart::is_cart(&file.bytes, &name) {
        return Ok(cart::text_to_bytes(text, &file.bytes));
    }
    let opened = files::parse_cart(&file.bytes, &file.path)?;
    let format = Format::of_name(&name).unwrap_or(Format::Text);
    let written = cart::write(&Cart { code: text.into(), ..opened.cart }, format, &opened.original);
    written.map_err(|source| SaveError::Unwritable { name, source })
}
