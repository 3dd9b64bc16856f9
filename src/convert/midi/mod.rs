//! MIDI files into patterns. `read` gives the song; for each grid worth trying, `timeline` cuts
//! it into rows and patterns, `voices` shares the channels out, and `arrange` fills free slots.

mod arrange;
mod read;
mod report;
mod timbre;
mod timeline;
mod voices;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

pub use arrange::arrange;
pub use read::{Part, Song};

use crate::edit::sound::NoRoom;

/// `None` leaves a choice to the importer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Rows to a quarter note.
    pub grid: Option<u32>,
    /// Counted from 1.
    pub bars: Option<RangeInclusive<usize>>,
    /// Channels to leave for the game's sounds.
    pub spare_channels: usize,
    /// The most sfx to fill.
    pub slots: Option<usize>,
    /// By their places in the song's list, as are `octaves`.
    pub muted: BTreeSet<usize>,
    pub octaves: BTreeMap<usize, i8>,
    pub is_tempo_steady: bool,
    pub skips_arpeggios: bool,
    pub loops: bool,
}

/// The MIDI key of the console's lowest pitch.
pub const LOWEST_KEY: i32 = 36;
pub const FINEST_GRID: u32 = 32;

pub fn grid_name(rows: u32) -> String {
    match rows {
        1 => "Quarter notes".into(),
        2 => "Eighth notes".into(),
        3 => "Eighth triplets".into(),
        4 => "Sixteenth notes".into(),
        6 => "Sixteenth triplets".into(),
        8 => "32nd notes".into(),
        12 => "32nd triplets".into(),
        16 => "64th notes".into(),
        _ => format!("{rows} rows a beat"),
    }
}

/// Why nothing can be imported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("its first bar does not fit: {0}")]
    NoRoom(#[from] NoRoom),
    #[error("the chosen parts and bars have no notes; choose others")]
    Silent,
}

/// Of the notes in the bars imported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Tally {
    pub kept: usize,
    /// Of those kept, how many start audibly early or late.
    pub moved: usize,
    /// Of those kept, how many changed octave to be in range.
    pub folded: usize,
    pub dropped: usize,
}

/// What an import comes to.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Summary {
    pub grid: u32,
    /// The speed of most patterns, what it plays at, and what the file asks for there.
    pub speed: u8,
    pub bpm: f64,
    pub file_bpm: f64,
    /// How much longer than the file it plays, as a fraction.
    pub length_error: f64,
    pub bars: RangeInclusive<usize>,
    /// How many of them pass before the first note.
    pub empty_bars: usize,
    /// Whether room ran out before the last bar asked for.
    pub is_cut: bool,
    pub patterns: Range<u8>,
    pub slots: Vec<u8>,
    /// How many sfx there were to fill.
    pub budget: usize,
    pub notes: Tally,
    pub parts: Vec<Tally>,
    /// How many octaves each part was moved.
    pub octaves: Vec<i8>,
}
