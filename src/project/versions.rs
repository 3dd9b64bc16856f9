//! Earlier versions of the open cart and its included files: keeping, listing and restoring them.

use std::path::PathBuf;

use super::backups::{Backup, Reason};
use super::files::{self, FileError};
use super::{Project, SaveError, file_name};
use crate::cart::{self, Cart, Format};
use crate::edit::{Buffer, Edit, Part, Step};

const CODE_ONLY: &str = ".lua";

/// A backup, read and compared with the work as it was when it was asked for.
pub struct Version {
    pub backup: Backup,
    pub buffer: Buffer,
    pub name: String,
    pub cart: Cart,
    pub differs: Vec<Part>,
}

impl Project {
    /// Writes unsaved work to the backups: the cart as a plain `.p8`, and each changed include.
    pub fn back_up_unsaved(&self) -> Result<(), SaveError> {
        let mut unsaved = self.workspace.files().filter(|file| self.workspace.is_unsaved(file));
        unsaved
            .try_for_each(|file| self.back_up(&file, &self.workspace.file(&file), Reason::Unsaved))
    }

    /// Keeps `cart` as a version of the file that holds `buffer`.
    pub(super) fn back_up(
        &self,
        buffer: &Buffer,
        cart: &Cart,
        reason: Reason,
    ) -> Result<(), SaveError> {
        let file = self.path_of(buffer);
        let keep =
            |ending, bytes: &[u8]| Ok(self.home.keep(&file, reason, ending, bytes).map(drop)?);
        if *buffer != Buffer::Code {
            return keep(CODE_ONLY, cart.code.as_bytes());
        }
        let as_text = |cart: &Cart| cart::write(cart, Format::Text, &self.original);
        if let Ok(bytes) = as_text(cart) {
            return keep(Format::Text.ending(), &bytes);
        }
        // Code that no .p8 can hold goes beside one.
        keep(CODE_ONLY, cart.code.as_bytes())?;
        let bytes = as_text(&Cart { code: String::new(), ..cart.clone() });
        keep(
            Format::Text.ending(),
            &bytes.map_err(|source| SaveError::Unwritable { name: self.name(), source })?,
        )
    }

    /// What backups know a file by.
    fn path_of(&self, buffer: &Buffer) -> PathBuf {
        match (self.known.get(buffer), buffer) {
            (Some(file), _) => file.path.clone(),
            (None, Buffer::Include(name)) => {
                self.path().map_or(name.into(), |cart| cart.with_file_name(name))
            }
            (None, _) => self.name().into(),
        }
    }

    /// Gives the work of reading every version, the latest first, to be done on another thread.
    pub fn versions(&self) -> impl FnOnce() -> Vec<Result<Version, FileError>> + Send + use<> {
        let facts = |buffer: Buffer| (self.path_of(&buffer), self.workspace.file(&buffer), buffer);
        let (home, files) =
            (self.home.clone(), self.workspace.files().map(facts).collect::<Vec<_>>());
        move || {
            let backups = files
                .iter()
                .flat_map(|file| home.backups_of(&file.0).into_iter().map(move |it| (it, file)));
            let mut backups: Vec<_> = backups.collect();
            backups.sort_by_key(|(backup, _)| std::cmp::Reverse(backup.time));
            let read = backups.into_iter().map(|(backup, (path, now, buffer))| {
                let cart = read_version(&backup, buffer, now)?;
                let differs = Part::differing(&cart, now);
                Ok(Version { backup, buffer: buffer.clone(), name: file_name(path), cart, differs })
            });
            read.collect()
        }
    }

    /// One edit, which can be undone.
    pub fn restore(&mut self, version: &Version, parts: &[Part]) {
        let mut cart = self.workspace.file(&version.buffer);
        parts.iter().for_each(|part| part.copy(&version.cart, &mut cart));
        self.change_to("Restore", &version.buffer, &cart);
        self.load_includes();
    }

    pub(super) fn change_to(&mut self, name: &'static str, buffer: &Buffer, cart: &Cart) {
        let edit = Edit::new(name, self.workspace.file_patches(buffer, cart));
        self.workspace.apply(edit, Step::Whole).expect("the patches were just made from it");
    }
}

fn read_version(backup: &Backup, buffer: &Buffer, now: &Cart) -> Result<Cart, FileError> {
    let bytes = files::read_bytes(&backup.path)?;
    if file_name(&backup.path).ends_with(CODE_ONLY) {
        Ok(Cart { code: cart::text_from_bytes(&bytes), ..now.clone() })
    } else if *buffer == Buffer::Code {
        Ok(files::parse_cart(&bytes, &backup.path)?.cart)
    } else {
        Ok(Cart { code: files::parse_include(&bytes, &backup.path)?, ..now.clone() })
    }
}
