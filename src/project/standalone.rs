//! A game as a program of its own: a copy of this one, with the carts after its last byte.

use super::Home;
use super::files::{self, FileError};
use crate::convert::bundle;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};

/// Ends the file, after the bundle and its length.
const MARK: [u8; 16] = *b"cartwright game1";
const TAIL: usize = size_of::<u64>() + MARK.len();

#[derive(Debug, thiserror::Error)]
pub enum UnpackError {
    #[error("the game in this program is damaged ({0}); download or export it again")]
    Damaged(#[from] io::Error),
    #[error(transparent)]
    File(#[from] FileError),
}

pub fn program(bundle: &[u8]) -> io::Result<Vec<u8>> {
    let own = std::fs::read(std::env::current_exe()?)?;
    Ok([&own, bundle, &(bundle.len() as u64).to_le_bytes(), &MARK].concat())
}

pub fn make_runnable(path: &Path) -> io::Result<()> {
    std::fs::set_permissions(path, std::env::current_exe()?.metadata()?.permissions())
}

/// If this program carries a game, gives the path of its first cart. The carts are put in a folder
/// of their own once, so that what the game stores in them lasts.
pub fn unpack(home: &Home) -> Result<Option<PathBuf>, UnpackError> {
    let Some((mut program, length)) = carried() else { return Ok(None) };
    let mut packed = Vec::new();
    program.seek(SeekFrom::End((-(TAIL as i64)).saturating_sub_unsigned(length)))?;
    program.take(length).read_to_end(&mut packed)?;
    let (folder, carts) = (home.games().join(bundle::edition(&packed)), bundle::unpack(&packed)?);
    for (name, text) in &carts {
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(io::Error::other("a cart's name leads out of its folder").into());
        }
        if !folder.join(name).exists() {
            files::write_with_folders(&folder.join(name), text.as_bytes())?;
        }
    }
    Ok(carts.first().map(|(name, _)| folder.join(name)))
}

/// This program's file and the length of its bundle, if it has one.
fn carried() -> Option<(File, u64)> {
    let mut program = File::open(std::env::current_exe().ok()?).ok()?;
    let mut tail = [0; TAIL];
    program.seek(SeekFrom::End(-(TAIL as i64))).ok()?;
    program.read_exact(&mut tail).ok()?;
    let length = tail.strip_suffix(&MARK)?.try_into().ok()?;
    Some((program, u64::from_le_bytes(length)))
}
