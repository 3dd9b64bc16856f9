//! The data sections of a `.p8` file: how each row's bytes are spelled in digits.

use crate::cart::Cart;
use crate::cart::layout::{FLAGS, MAP, MUSIC, PATTERN_SIZE, SFX, SFX_SIZE, SHARED, SHEET};
use crate::cart::sound::Note;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Data {
    Gfx,
    Label,
    Flags,
    Map,
    Sfx,
    Music,
}

fn high_first(byte: &u8) -> [u8; 2] {
    [byte >> 4, byte & 15]
}

fn join(&[high, low]: &[u8; 2]) -> u8 {
    high << 4 | low
}

impl Data {
    /// In the order that PICO-8 writes them.
    pub const ALL: [Data; 6] =
        [Data::Gfx, Data::Label, Data::Flags, Data::Map, Data::Sfx, Data::Music];

    pub fn name(self) -> &'static str {
        ["gfx", "label", "gff", "map", "sfx", "music"][self as usize]
    }

    /// The rows that PICO-8 writes at most.
    pub fn rows_written(self) -> usize {
        [128, 128, 2, 32, 64, 64][self as usize]
    }

    /// Other tools also write the map's lower half as rows of the map.
    pub fn rows_read(self) -> usize {
        if self == Data::Map { 64 } else { self.rows_written() }
    }

    pub fn ends_with_blank_line(self) -> bool {
        matches!(self, Data::Label | Data::Music)
    }

    /// Where a row is, in the label or the ROM.
    fn span(self, row: usize) -> Range<usize> {
        let (start, size) = match self {
            Data::Gfx => (SHEET, 64),
            Data::Label => (0, 128),
            Data::Flags => (FLAGS, 128),
            Data::Map if row >= 32 => (SHARED - 32 * 128, 128),
            Data::Map => (MAP, 128),
            Data::Sfx => (SFX, SFX_SIZE),
            Data::Music => (MUSIC, PATTERN_SIZE),
        };
        start + row * size..start + (row + 1) * size
    }

    /// Empty for a label that the cart lacks.
    pub fn bytes(self, cart: &Cart, row: usize) -> &[u8] {
        match self {
            Data::Label => cart.label.as_ref().map_or(&[], |label| &label[self.span(row)]),
            _ => &cart.rom[self.span(row)],
        }
    }

    fn digits(self, bytes: &[u8]) -> Vec<u8> {
        match self {
            Data::Gfx => bytes.iter().flat_map(|byte| [byte & 15, byte >> 4]).collect(),
            Data::Label => bytes.into(),
            Data::Flags | Data::Map => bytes.iter().flat_map(high_first).collect(),
            Data::Sfx => {
                let (notes, settings) = bytes.split_at(64);
                let notes = notes.as_chunks().0.iter().flat_map(|&bytes| {
                    let Note { pitch, waveform, volume, effect, custom } = Note::from_bytes(bytes);
                    [pitch >> 4, pitch & 15, waveform + 8 * u8::from(custom), volume, effect]
                });
                settings.iter().flat_map(high_first).chain(notes).collect()
            }
            Data::Music => {
                let flags = bytes.iter().rfold(0, |flags, byte| flags << 1 | byte >> 7);
                let channels = bytes.iter().flat_map(|byte| high_first(&(byte & 0x7f)));
                [0, flags].into_iter().chain(channels).collect()
            }
        }
    }

    fn bytes_from(self, digits: &[u8]) -> Vec<u8> {
        let pairs = digits.as_chunks::<2>().0;
        match self {
            Data::Gfx => pairs.iter().map(|&[low, high]| join(&[high, low])).collect(),
            Data::Label => digits.into(),
            Data::Flags | Data::Map => pairs.iter().map(join).collect(),
            Data::Sfx => {
                let notes = digits[8..].as_chunks().0.iter();
                let notes = notes.flat_map(|&[high, low, waveform, volume, effect]| {
                    let pitch = join(&[high, low]);
                    Note { pitch, waveform, volume, effect, custom: waveform >= 8 }.to_bytes()
                });
                notes.chain(pairs[..4].iter().map(join)).collect()
            }
            Data::Music => {
                (0..4).map(|k| join(&pairs[1 + k]) | (digits[1] >> k & 1) << 7).collect()
            }
        }
    }

    pub fn spell(self, cart: &Cart, row: usize) -> Vec<u8> {
        let mut line = self.digits(self.bytes(cart, row));
        for digit in &mut line {
            *digit = b"0123456789abcdefghijklmnopqrstuv"[usize::from(*digit % 32)];
        }
        if self == Data::Music {
            line.insert(2, b' ');
        }
        line
    }

    /// Lays a line over a row; what a short line leaves out stays as it was.
    pub fn read(self, line: &[u8], cart: &mut Cart, row: usize) -> RowFaults {
        let (memory, radix): (&mut [u8], _) = match self {
            Data::Label => (&mut **cart.label.get_or_insert_with(|| Box::new([0; _])), 32),
            _ => (&mut *cart.rom, 16),
        };
        let bytes = &mut memory[self.span(row)];
        let mut digits = self.digits(bytes);
        let is_gap = |c: &&u8| self == Data::Music && c.is_ascii_whitespace();
        let mut characters = line.trim_ascii().iter().filter(|c| !is_gap(c));
        let mut faults = RowFaults::default();
        for digit in &mut digits {
            let Some(&character) = characters.next() else {
                faults.is_short = true;
                break;
            };
            let value = char::from(character).to_digit(radix);
            faults.bad_digits += usize::from(value.is_none());
            *digit = value.unwrap_or(0) as u8;
        }
        bytes.copy_from_slice(&self.bytes_from(&digits));
        faults
    }
}

#[derive(Default)]
pub struct RowFaults {
    pub bad_digits: usize,
    pub is_short: bool,
}
