//! The carts that a running one loads, reads and stores into.

use super::root::Root;
use super::{Event, refuse};
use crate::cart::{self, Cart, Format, Opened, Rom};
use crate::console::{CartName, Program, Refusal};
use crate::project::files::{self, FileError};
use crate::project::{Home, SaveError, file_name};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const STORED_FILE_LIMIT: usize = 64;
const CACHED_ROM_LIMIT: usize = 256;

pub struct Carts {
    /// The open cart as the run was given it, unsaved edits and all.
    pub open: Program,
    home: Home,
    stored: BTreeSet<PathBuf>,
    /// Some carts `reload` from a file many times a frame.
    roms: BTreeMap<PathBuf, (Option<SystemTime>, Box<Rom>)>,
}

impl Carts {
    pub fn new(open: Program, home: Home) -> Carts {
        Carts { open, home, stored: BTreeSet::new(), roms: BTreeMap::new() }
    }

    pub fn patch_open(&mut self, at: usize, bytes: &[u8]) {
        if let Some(old) = self.open.rom.get_mut(at..at + bytes.len()) {
            old.copy_from_slice(bytes);
        }
    }

    pub fn load(&self, root: &Root, cart: CartName) -> Result<(Option<String>, Program), Refusal> {
        let Some(path) = find(root, cart)? else { return Ok((None, self.open.clone())) };
        let Cart { rom, code, version, .. } = read(root, &path)?.cart;
        // The user chose to trust the open cart's includes, not those of any that it can name.
        let source = crate::lang::Source::assemble(&code, |name| {
            root.resolve(Some(&root.name_of(&path)), name).map_err(|refusal| refusal.0)?;
            files::read_include(&path, name).map_err(|error| error.to_string())
        });
        Ok((Some(root.name_of(&path)), Program { rom, source, version }))
    }

    pub fn read_rom(&mut self, root: &Root, cart: CartName) -> Result<Box<Rom>, Refusal> {
        let Some(path) = find(root, cart)? else { return Ok(self.open.rom.clone()) };
        let modified = fs::metadata(&path).and_then(|file| file.modified()).ok();
        if let Some((_, rom)) = self.roms.get(&path).filter(|(then, _)| *then == modified) {
            return Ok(rom.clone());
        }
        let rom = read(root, &path)?.cart.rom;
        if self.roms.len() == CACHED_ROM_LIMIT {
            self.roms.clear();
        }
        self.roms.insert(path, (modified, rom.clone()));
        Ok(rom)
    }

    /// The open cart is the project's to write, so a store into it comes back as an event.
    pub fn write_rom(
        &mut self,
        root: &Root,
        cart: CartName,
        at: usize,
        bytes: &[u8],
    ) -> Result<Option<Event>, Refusal> {
        let path = match (find(root, cart), cart.name) {
            (Ok(Some(path)), _) => path,
            (Ok(None), _) => {
                self.patch_open(at, bytes);
                return Ok(Some(Event::Stored { at, bytes: bytes.into() }));
            }
            (Err(_), Some(name)) if is_cart_name(name) => root.resolve(cart.from, name)?,
            (Err(_), Some(name)) => root.resolve(cart.from, &format!("{name}.p8"))?,
            (Err(refusal), None) => return Err(refusal),
        };
        let is_first = !self.stored.contains(&path);
        if !is_cart_name(&file_name(&path)) {
            return Err(refuse("that name leads to a file that is no cart"));
        }
        if is_first && self.stored.len() == STORED_FILE_LIMIT {
            return Err(refuse("a run may store into at most 64 files"));
        }
        self.roms.remove(&path);
        if store_in_file(&path, at, bytes, is_first.then_some(&self.home))
            .map_err(refuse)?
            .is_some()
        {
            self.stored.insert(path);
        }
        Ok(None)
    }
}

/// Changes only those bytes of a cart's data on disk, making the cart if there is none. If that
/// changes anything, gives the file as it was and as it is, having backed it up in `home`.
pub fn store_in_file(
    path: &Path,
    at: usize,
    bytes: &[u8],
    home: Option<&Home>,
) -> Result<Option<[Vec<u8>; 2]>, SaveError> {
    let name = file_name(path);
    let (old, mut cart, original) = match files::read_bytes(path) {
        Err(FileError::NotFound { .. }) => Default::default(),
        read => {
            let old = read?;
            let Opened { cart, original, .. } = files::parse_cart(&old, path)?;
            (old, cart, original)
        }
    };
    let stretch = &mut cart.rom[at..][..bytes.len()];
    if stretch == bytes && !old.is_empty() {
        return Ok(None);
    }
    stretch.copy_from_slice(bytes);
    let format = Format::of_name(&name).ok_or(SaveError::NeedsName)?;
    let new = cart::write(&cart, format, &original);
    if let Some(home) = home.filter(|_| !old.is_empty()) {
        home.back_up(path, &old)?;
    }
    let new = new.map_err(|source| SaveError::Unwritable { name, source })?;
    files::write_atomic(path, &new)?;
    Ok(Some([old, new]))
}

fn is_cart_name(name: &str) -> bool {
    Format::of_name(name).is_some()
}

/// `None` is the open cart.
fn find(root: &Root, CartName { from, name }: CartName) -> Result<Option<PathBuf>, Refusal> {
    let Some(name) = name else { return from.map(|own| root.resolve(None, own)).transpose() };
    for ending in CartName::ENDINGS {
        let path = root.resolve(from, &format!("{name}{ending}"))?;
        if path.is_file() && is_cart_name(&file_name(&path)) {
            return Ok(Some(path).filter(|path| !root.is_open_cart(path)));
        }
    }
    Err(refuse(format!("there is no cart \"{name:.80}\" beside this one")))
}

fn read(root: &Root, path: &Path) -> Result<Opened, Refusal> {
    let bytes = files::read_bytes(path).map_err(refuse)?;
    files::parse_cart(&bytes, Path::new(&root.name_of(path))).map_err(refuse)
}

pub fn list(root: &Root, CartName { from, name }: CartName) -> Result<Vec<String>, Refusal> {
    let entries = fs::read_dir(root.resolve(from, name.unwrap_or("."))?).map_err(refuse)?;
    let listed = |path: PathBuf| match file_name(&path) {
        name if name.starts_with('.') => None,
        name if path.is_dir() => Some(name + "/"),
        name => is_cart_name(&name).then_some(name),
    };
    let mut names: Vec<String> =
        entries.flatten().filter_map(|entry| listed(entry.path())).collect();
    names.sort();
    Ok(names)
}
