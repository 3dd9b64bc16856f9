//! Typed views of sfx and music, over a cart's ROM or the console's RAM. Every bit is kept.

use super::layout::{MUSIC, PATTERN_SIZE, SFX, SFX_SIZE};

pub const SFX_COUNT: usize = 64;
pub const PATTERN_COUNT: usize = 64;
pub const ROWS: usize = 32;
pub const CHANNELS: usize = 4;

/// The values of a note's `effect`.
pub mod effect {
    pub const SLIDE: u8 = 1;
    pub const VIBRATO: u8 = 2;
    pub const DROP: u8 = 3;
    pub const FADE_IN: u8 = 4;
    pub const FADE_OUT: u8 = 5;
    pub const FAST_ARPEGGIO: u8 = 6;
    pub const SLOW_ARPEGGIO: u8 = 7;
}

/// One row of an sfx.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Note {
    /// 0-63, in semitones above C0.
    pub pitch: u8,
    /// 0-7.
    pub waveform: u8,
    /// 0-7.
    pub volume: u8,
    /// 0-7.
    pub effect: u8,
    /// Whether `waveform` names one of sfx 0-7 as the instrument.
    pub custom: bool,
}

impl Note {
    #[inline]
    pub fn from_bytes(bytes: [u8; 2]) -> Note {
        let word = u16::from_le_bytes(bytes);
        Note {
            pitch: word as u8 & 63,
            waveform: (word >> 6) as u8 & 7,
            volume: (word >> 9) as u8 & 7,
            effect: (word >> 12) as u8 & 7,
            custom: word >> 15 != 0,
        }
    }

    pub fn to_bytes(self) -> [u8; 2] {
        let word = u16::from(self.pitch & 63)
            | u16::from(self.waveform & 7) << 6
            | u16::from(self.volume & 7) << 9
            | u16::from(self.effect & 7) << 12
            | u16::from(self.custom) << 15;
        word.to_le_bytes()
    }
}

/// An sfx's filter switches. The numbers are levels, 0-2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Filters {
    pub noiz: bool,
    pub buzz: bool,
    pub detune: u8,
    pub reverb: u8,
    pub dampen: u8,
}

/// One sfx: 32 notes, then its filters, speed, loop start and loop end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sfx<'a>(pub &'a [u8; SFX_SIZE]);

impl<'a> Sfx<'a> {
    pub const FILTERS: usize = 64;
    pub const SPEED: usize = 65;
    pub const LOOP_START: usize = 66;
    pub const LOOP_END: usize = 67;

    pub const fn address(number: u8) -> usize {
        SFX + number as usize % SFX_COUNT * SFX_SIZE
    }

    /// An sfx past the end of `memory` is blank.
    #[inline]
    pub fn at(memory: &'a [u8], number: u8) -> Sfx<'a> {
        let bytes = memory.get(Sfx::address(number)..).and_then(<[u8]>::first_chunk);
        Sfx(bytes.unwrap_or(&[0; SFX_SIZE]))
    }

    /// Rows from 32 up are silent.
    #[inline]
    pub fn note(self, row: usize) -> Note {
        if row >= ROWS {
            return Note::default();
        }
        Note::from_bytes([self.0[2 * row], self.0[2 * row + 1]])
    }

    pub fn is_silent(self) -> bool {
        (0..ROWS).all(|row| self.note(row).volume == 0)
    }

    #[inline]
    pub fn filters(self) -> Filters {
        let byte = self.0[Sfx::FILTERS];
        Filters {
            noiz: byte & 2 != 0,
            buzz: byte & 4 != 0,
            detune: byte / 8 % 3,
            reverb: byte / 24 % 3,
            dampen: byte / 72 % 3,
        }
    }

    /// Ticks a row, as played: a stored 0 counts as 1.
    #[inline]
    pub fn speed(self) -> u8 {
        self.0[Sfx::SPEED].max(1)
    }

    /// The rows that repeat, if it loops.
    #[inline]
    pub fn loop_rows(self) -> Option<std::ops::Range<usize>> {
        let rows = usize::from(self.0[Sfx::LOOP_START])..usize::from(self.0[Sfx::LOOP_END]);
        Some(rows).filter(|rows| !rows.is_empty())
    }

    /// Its length in rows, when played without a loop.
    #[inline]
    pub fn rows(self) -> usize {
        match (self.0[Sfx::LOOP_START], self.0[Sfx::LOOP_END]) {
            (length @ 1.., 0) => usize::from(length),
            _ => ROWS,
        }
    }

    /// Whether the notes' bytes are one cycle of a wave instead. Only sfx 0-7 can be played so.
    #[inline]
    pub fn is_waveform(self) -> bool {
        self.0[Sfx::LOOP_START] & 0x80 != 0
    }

    /// Whether a waveform instrument sounds an octave lower.
    #[inline]
    pub fn is_bass(self) -> bool {
        self.0[Sfx::SPEED] & 1 != 0
    }
}

/// One step of a song: an sfx for each channel, and where to go next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern(pub [u8; PATTERN_SIZE]);

impl Pattern {
    pub const BLANK: Pattern = Pattern([0x41, 0x42, 0x43, 0x44]);

    /// A pattern past the last, or past the end of `memory`, is blank.
    pub fn at(memory: &[u8], number: u8) -> Pattern {
        let patterns = memory.get(MUSIC..SFX).unwrap_or_default().as_chunks().0;
        patterns.get(usize::from(number)).map_or(Pattern::BLANK, |&bytes| Pattern(bytes))
    }

    /// The sfx on each channel that is in use.
    pub fn channels(self) -> [Option<u8>; CHANNELS] {
        self.0.map(|byte| (byte & 0x40 == 0).then_some(byte & 63))
    }

    pub fn is_empty(self) -> bool {
        self.channels() == [None; CHANNELS]
    }

    pub fn starts_loop(self) -> bool {
        self.0[0] & 0x80 != 0
    }

    pub fn loops_back(self) -> bool {
        self.0[1] & 0x80 != 0
    }

    pub fn stops(self) -> bool {
        self.0[2] & 0x80 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_keep_every_bit() {
        for bytes in (0..=u16::MAX).map(u16::to_le_bytes) {
            assert_eq!(Note::from_bytes(bytes).to_bytes(), bytes);
        }
        let note = Note { pitch: 24, waveform: 2, volume: 5, effect: 3, custom: true };
        assert_eq!(note.to_bytes(), [0x98, 0xba]);
    }

    #[test]
    fn filters_are_mixed_radix() {
        let mut bytes = [0; SFX_SIZE];
        bytes[Sfx::FILTERS] = 0x61;
        assert_eq!(Sfx(&bytes).filters(), Filters { reverb: 1, dampen: 1, ..Filters::default() });
    }
}
