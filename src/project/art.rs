//! The files of an import or an export of art.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::files::{self, FileError};
use super::{Home, Project, file_name};
use crate::convert::import::{self, Cause, Destination, ImportError, Options, Source};
use crate::edit::art::{self, Imported};
use crate::edit::meta;
use crate::edit::sound::Calls;

pub fn read_import(path: &Path) -> Result<Source, ImportError> {
    import::read(path, &|path| {
        files::read_up_to(path, import::SIZE_LIMIT).map_err(|error| match error {
            FileError::NotFound { .. } => Cause::Missing,
            FileError::TooLarge { .. } => Cause::TooLarge("32 MiB"),
            FileError::Read { source, .. } => Cause::Unreadable(source.to_string()),
            _ => Cause::Unreadable("it is a folder or a device".into()),
        })
    })
}

/// Writes an export's files to `folder`. What they replace may be somebody's only copy of a
/// drawing, so it goes to the backups first.
pub fn write_export(
    folder: &Path,
    outputs: &[(String, Vec<u8>)],
    home: &Home,
) -> Result<(), FileError> {
    for (name, bytes) in outputs {
        let path = folder.join(name);
        match files::read_up_to(&path, import::SIZE_LIMIT) {
            Ok(old) if old == *bytes && files::touch(&path).is_ok() => continue,
            Ok(old) => _ = home.back_up(&path, &old)?,
            Err(_) if files::write_new(&path, bytes).is_ok() => continue,
            Err(_) => {}
        }
        files::write_atomic(&path, bytes)?;
    }
    Ok(())
}

/// With its folder's links resolved. The file itself may be missing in the middle of a save.
fn real(path: &Path) -> PathBuf {
    let folder = fs::canonicalize(files::folder_of(path));
    folder.map_or_else(|_| path.into(), |folder| folder.join(file_name(path)))
}

/// The way from the folder of `cart` to `file`, with `/` on every platform.
fn relative(cart: &Path, file: &Path) -> String {
    let (cart, file) = (real(cart), real(file));
    let folder = files::folder_of(&cart);
    let common = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    if common == 0 {
        return file.display().to_string();
    }
    let up = folder.components().skip(common).map(|_| "..".into());
    let down = file.components().skip(common).map(|it| it.as_os_str().to_string_lossy());
    Vec::from_iter(up.chain(down)).join("/")
}

impl Project {
    /// The open cart, as the place for `file`. `cart_path` is where it is or will be saved.
    /// With none, the file is known by its name alone, since a whole path would go out with the cart.
    pub fn destination(&self, cart_path: Option<&Path>, file: &Path) -> Destination {
        let (cart, source) = (self.workspace.cart().clone(), self.source());
        let earlier = meta::all::<Imported>(&cart).into_iter().map(|it| it.file);
        let known = earlier.into_iter().find(|name| self.import_path(name) == real(file));
        let named = || cart_path.map_or_else(|| file_name(file), |it| relative(it, file));
        Destination {
            file: known.unwrap_or_else(named),
            cart,
            mentions: art::mentions(&source),
            calls: Calls::of(&source),
        }
    }

    fn import_path(&self, name: &str) -> PathBuf {
        let cart = self.path().map(real).unwrap_or_default();
        real(&files::folder_of(&cart).join(name))
    }

    /// The files to import again whenever they are saved.
    pub fn linked_files(&self) -> BTreeSet<PathBuf> {
        let all = meta::all::<Imported>(self.workspace.cart());
        all.iter()
            .filter(|it| Options::recall(it).link)
            .map(|it| self.import_path(&it.file))
            .collect()
    }
}
