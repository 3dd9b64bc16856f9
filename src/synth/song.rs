//! The order and length of patterns, and fades.

use super::player::rows_of;
use super::{SAMPLE_RATE, TICK};
use crate::cart::sound::{PATTERN_COUNT, Pattern, ROWS, Sfx};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SongPosition {
    pub pattern: u8,
    /// Since the music was started.
    pub patterns_played: u32,
    /// Into this pattern.
    pub ticks: u32,
}

/// The channel that decides how long a pattern lasts, and for how many ticks.
pub fn pattern_timing(memory: &[u8], pattern: u8) -> Option<(usize, u32)> {
    let channels = Pattern::at(memory, pattern).channels();
    let used =
        || channels.into_iter().enumerate().filter_map(|(channel, sfx)| Some((channel, sfx?)));
    let timing = |channel, sfx, rows: usize| {
        (channel, rows as u32 * u32::from(Sfx::at(memory, sfx).speed()))
    };
    let ends = |&(_, sfx): &(usize, u8)| {
        Sfx::at(memory, sfx).loop_rows().is_none() && rows_of(memory, sfx) > 0
    };
    match used().find(ends) {
        Some((channel, sfx)) => Some(timing(channel, sfx, rows_of(memory, sfx))),
        None => {
            used().map(|(channel, sfx)| timing(channel, sfx, ROWS)).max_by_key(|&(_, ticks)| ticks)
        }
    }
}

/// Where the flags lead. The pattern there may be empty, which ends the song.
pub fn next_pattern(memory: &[u8], number: u8) -> Option<u8> {
    match Pattern::at(memory, number) {
        pattern if pattern.stops() => None,
        pattern if pattern.loops_back() => Some(
            (0..=number).rfind(|&earlier| Pattern::at(memory, earlier).starts_loop()).unwrap_or(0),
        ),
        _ => Some(number + 1),
    }
}

/// How long the song from pattern `first` lasts, until it stops or would repeat a pattern.
pub fn song_ticks(memory: &[u8], first: u8) -> u32 {
    let mut played = [false; PATTERN_COUNT];
    let (mut next, mut total) = (Some(first), 0);
    while let Some(pattern) = next
        && let Some((_, ticks)) = pattern_timing(memory, pattern)
        && !std::mem::replace(&mut played[usize::from(pattern)], true)
    {
        (next, total) = (next_pattern(memory, pattern), total + ticks);
    }
    total
}

/// The music's level, on a straight line to full or to nothing.
#[derive(Clone, Copy)]
pub struct Fade {
    from: i32,
    to: i32,
    elapsed: i32,
    ticks: i32,
}

impl Fade {
    const FULL: i32 = 1 << 16;

    fn new(from: i32, to: i32, milliseconds: i32) -> Fade {
        let ticks =
            milliseconds.clamp(0, i16::MAX.into()) * SAMPLE_RATE as i32 / (1000 * TICK as i32);
        Fade { from, to, elapsed: 0, ticks }
    }

    pub fn rising(milliseconds: i32) -> Fade {
        Fade::new(0, Fade::FULL, milliseconds)
    }

    pub fn falling(self, milliseconds: i32) -> Fade {
        Fade::new(self.level(), 0, milliseconds)
    }

    fn level(self) -> i32 {
        if self.elapsed == self.ticks {
            self.to
        } else {
            self.from + (self.to - self.from) * self.elapsed / self.ticks
        }
    }

    pub fn scale(self, amplitude: i32) -> i32 {
        amplitude * self.level() / Fade::FULL
    }

    pub fn advance(&mut self) {
        self.elapsed = (self.elapsed + 1).min(self.ticks);
    }

    pub fn has_died_away(self) -> bool {
        self.to == 0 && self.elapsed == self.ticks
    }
}
