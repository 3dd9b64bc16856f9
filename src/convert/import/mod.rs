//! Other programs' files into a cart, in two steps. `read` understands a file, once. `plan` works
//! out the cart that it would make with some options, and what would be lost, as often as the
//! options change. A new kind of file is a `Source`, its endings, and any options of its own.

mod blocks;
mod error;
mod level;
mod objects;
mod options;
mod picture;
mod report;
mod room;
#[cfg(test)]
mod tests;
mod tiled;
mod tiles;

use std::path::Path;

pub use error::{Cause, ImportError};
pub use level::Level;
pub use options::{LargeTiles, Options, Target};
pub use picture::Frames;
pub use report::Report;
pub(crate) use report::count;

use super::midi::{Refusal, Song, Summary};
use crate::cart::{Cart, Format};
use crate::edit::art::{Area, Imported, Layer, Mention};
use crate::edit::meta;
use crate::edit::sound::Calls;

pub const SIZE_LIMIT: u64 = 32 << 20;
pub const ENDINGS: &[&str] = &["png", "aseprite", "ase", "tmx", "tmj", "json", "mid", "midi"];

/// Gives a file's bytes, or says why it cannot.
pub type Files<'a> = &'a dyn Fn(&Path) -> Result<Vec<u8>, Cause>;

pub enum Source {
    Picture(Frames),
    Level(Level),
    Song(Song),
}

/// The ending of a file that can be imported. A cart cannot.
fn ending(path: &Path) -> Option<&'static str> {
    let ending = path.extension().filter(|_| Format::of_name(&path.to_string_lossy()).is_none())?;
    ENDINGS.iter().copied().find(|known| ending.eq_ignore_ascii_case(known))
}

pub fn is_importable(path: &Path) -> bool {
    ending(path).is_some()
}

/// Reads the file at `path`, and any that it names.
pub fn read(path: &Path, files: Files) -> Result<Source, ImportError> {
    let bytes = || files(path);
    let picture = match ending(path) {
        Some("png") => bytes().and_then(|bytes| picture::png(&bytes)).map(Frames::still),
        Some("aseprite" | "ase") => bytes().and_then(|bytes| picture::aseprite(&bytes)),
        Some("mid" | "midi") => {
            let song = bytes().and_then(|bytes| Song::read(&bytes));
            return song.map(Source::Song).map_err(|cause| cause.of(path));
        }
        Some(_) => return tiled::read(path, files).map(Source::Level),
        None => Err(Cause::UnknownEnding),
    };
    picture.map(Source::Picture).map_err(|cause| cause.of(path))
}

/// The cart that a file is going into.
#[derive(Clone)]
pub struct Destination {
    pub cart: Cart,
    /// The file's path from the cart's folder, by which an earlier import of it is known.
    pub file: String,
    /// Sprites that the code names are not free, even when blank.
    pub mentions: Vec<Mention>,
    /// Nor are the sfx that it plays.
    pub calls: Calls,
}

impl Destination {
    pub fn earlier(&self) -> Option<Imported> {
        meta::all::<Imported>(&self.cart).into_iter().find(|it| it.file == self.file)
    }

    /// The options of the last import of this file, or the defaults.
    pub fn options(&self) -> Options {
        self.earlier().map_or_else(Options::default, |earlier| Options::recall(&earlier))
    }

    /// The file's name without its folders and ending.
    fn stem(&self) -> String {
        Path::new(&self.file).file_stem().unwrap_or_default().to_string_lossy().into()
    }
}

pub struct Plan {
    /// The cart after the import.
    pub cart: Cart,
    pub report: Report,
    /// The options, with every choice that was left open made.
    pub options: Options,
    /// Where to look to see the result.
    pub focus: Option<(Layer, Area)>,
    /// The sprites that are the import's.
    pub sprites: Vec<u8>,
    /// For a MIDI file.
    pub song: Option<Result<Summary, Refusal>>,
}

pub fn plan(source: &Source, destination: &Destination, options: &Options) -> Plan {
    match source {
        Source::Picture(frames) => frames.plan(destination, options.clone()),
        Source::Song(song) => song.plan(destination, options.clone()),
        Source::Level(level) => level.plan(destination, options.clone()),
    }
}
