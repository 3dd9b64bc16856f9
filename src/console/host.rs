//! The one door between a running cart and the world.

use super::Program;
use crate::cart::{Picture, Rom};
use crate::lang::Problem;

/// The 64 numbers of `cartdata`, as they lie in RAM.
pub type SaveData = [u8; 256];

/// Year, month, day, hour, minute, second.
pub type Date = [i32; 6];
/// The date of a run that must repeat exactly.
pub const FIXED_DATE: Date = [2025, 1, 1, 12, 0, 0];

/// Why the host would not or could not do something, in words for the author.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// A cart that the running one names.
#[derive(Clone, Copy, Debug)]
pub struct CartName<'a> {
    /// The running cart as `Host::load` named it; `None` for the one that the run began with.
    pub from: Option<&'a str>,
    /// Relative to that cart; `None` for that cart itself.
    pub name: Option<&'a str>,
}

impl CartName<'_> {
    /// What to try after a name. A published cart names its parts as .p8 files, though they are
    /// shared as pictures.
    pub const ENDINGS: [&'static str; 4] = ["", ".p8", ".p8.png", ".png"];
}

#[derive(Clone, Copy, Debug)]
pub struct LogFile<'a> {
    pub name: &'a str,
    pub overwrite: bool,
    pub on_desktop: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard input or output.
    Standard,
    /// The files given to the run for this.
    File,
}

/// What `extcmd` can ask of the recorder. A scale of 0 is the usual one.
#[derive(Clone, Copy, Debug)]
pub enum Capture<'a> {
    Label(&'a Picture),
    Screen { picture: &'a Picture, scale: u8, beside_cart: bool },
    StartVideo,
    Video { scale: u8, beside_cart: bool },
    StartAudio,
    Audio { beside_cart: bool },
    NameNext(&'a str),
}

fn unavailable<T>() -> Result<T, Refusal> {
    Err(Refusal("this player has no files".into()))
}

/// Each method's default is what a world with no files, clock or clipboard would do.
pub trait Host {
    /// A line of `printh`.
    fn print(&mut self, line: &str);

    /// Something that the author should know about a line of the cart. Each comes once.
    fn notice(&mut self, notice: &Problem);

    /// Called after every tick.
    fn observe(&mut self, _picture: &Picture, _samples: &[i16]) {}

    fn log(&mut self, _file: LogFile, _line: &str) -> Result<(), Refusal> {
        unavailable()
    }

    /// Also gives the name to pass as `CartName::from` while that cart runs.
    fn load(&mut self, _cart: CartName) -> Result<(Option<String>, Program), Refusal> {
        unavailable()
    }

    fn read_rom(&mut self, _cart: CartName) -> Result<Box<Rom>, Refusal> {
        unavailable()
    }

    fn write_rom(&mut self, _cart: CartName, _at: usize, _bytes: &[u8]) -> Result<(), Refusal> {
        unavailable()
    }

    /// The carts and folders in a folder, folders with a final `/`.
    fn list(&mut self, _folder: CartName) -> Result<Vec<String>, Refusal> {
        unavailable()
    }

    fn read_save(&mut self, _id: &str) -> Option<SaveData> {
        None
    }

    /// Called at most once a tick, when the data has changed.
    fn write_save(&mut self, _id: &str, _data: &SaveData) {}

    /// Returns how many bytes there were.
    fn read_stream(&mut self, _stream: Stream, _into: &mut [u8]) -> usize {
        0
    }

    fn write_stream(&mut self, _stream: Stream, _bytes: &[u8]) -> Result<(), Refusal> {
        unavailable()
    }

    fn capture(&mut self, _capture: Capture) -> Result<(), Refusal> {
        unavailable()
    }

    fn set_clipboard(&mut self, _text: &str) {}

    fn set_title(&mut self, _title: &str) {}

    fn date(&mut self, _is_local: bool) -> Date {
        FIXED_DATE
    }
}

/// A world with nothing in it.
pub struct Nobody;

impl Host for Nobody {
    fn print(&mut self, _: &str) {}

    fn notice(&mut self, _: &Problem) {}
}
