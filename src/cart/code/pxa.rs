//! The PXA bit stream: literals from a move-to-front list, copies of earlier text and raw runs.

use super::matches::{Match, SHORTEST};
use super::{CodeDamage, copy};

pub const MAGIC: &[u8; 4] = b"\0pxa";
/// The bits that open a raw run; 8 more close it.
pub const RAW_OPENING_BITS: usize = 13;

/// The 256 characters, the one most recently used as a literal first.
#[derive(Clone, Copy)]
pub struct Recent([u8; 256]);

impl Default for Recent {
    fn default() -> Self {
        Recent(std::array::from_fn(|index| index as u8))
    }
}

impl Recent {
    pub fn index_of(&self, character: u8) -> usize {
        memchr::memchr(character, &self.0).expect("the list holds every byte")
    }

    /// The character at `index`, which moves to the front.
    pub fn take(&mut self, index: usize) -> u8 {
        let character = self.0[index];
        self.0.copy_within(..index, 1);
        self.0[0] = character;
        character
    }
}

/// How many bits beyond 4 a literal's index takes.
fn extra_bits(index: usize) -> usize {
    (index / 16 + 1).ilog2() as usize
}

pub fn literal_bits(index: usize) -> usize {
    6 + 2 * extra_bits(index)
}

/// A copy's prefix, the prefix's width, and the width of its distance.
fn distance_form(distance: usize) -> (usize, usize, usize) {
    match distance {
        ..=32 => (0b110, 3, 5),
        33..=1024 => (0b010, 3, 10),
        _ => (0b00, 2, 15),
    }
}

pub fn copy_bits(copy: Match) -> usize {
    let (_, prefix, distance) = distance_form(copy.distance);
    prefix + distance + 3 * (1 + (copy.length - SHORTEST) / 7)
}

#[derive(Default)]
pub struct Writer {
    bytes: Vec<u8>,
    bits: usize,
    pub recent: Recent,
}

impl Writer {
    /// The number of bits written.
    pub fn position(&self) -> usize {
        self.bits
    }

    pub fn rewind(&mut self, position: usize) {
        self.bits = position;
        self.bytes.truncate(position.div_ceil(8));
        if let Some(partial) = self.bytes.get_mut(position / 8) {
            *partial &= (1 << (position % 8)) - 1;
        }
    }

    fn put(&mut self, value: usize, width: usize) {
        let (first, shifted) = (self.bits / 8, value << (self.bits % 8));
        self.bits += width;
        self.bytes.resize(self.bits.div_ceil(8), 0);
        for (byte, part) in self.bytes[first..].iter_mut().zip(shifted.to_le_bytes()) {
            *byte |= part;
        }
    }

    pub fn literal(&mut self, character: u8) {
        let index = self.recent.index_of(character);
        self.recent.take(index);
        let extra = extra_bits(index);
        self.put((2 << extra) - 1, extra + 2);
        self.put(index + 16 - (16 << extra), 4 + extra);
    }

    pub fn copy(&mut self, copy: Match) {
        let (prefix, prefix_width, width) = distance_form(copy.distance);
        self.put(prefix, prefix_width);
        self.put(copy.distance - 1, width);
        let beyond = copy.length - SHORTEST;
        for _ in 0..beyond / 7 {
            self.put(7, 3);
        }
        self.put(beyond % 7, 3);
    }

    pub fn raw_run(&mut self, text: &[u8]) {
        self.put(0b010, RAW_OPENING_BITS);
        self.put(0, 8);
        self.extend_raw_run(text);
    }

    /// Adds to the raw run that the stream ends with.
    pub fn extend_raw_run(&mut self, text: &[u8]) {
        self.rewind(self.bits - 8);
        for &character in text {
            self.put(character.into(), 8);
        }
        self.put(0, 8);
    }

    /// The stream behind its header.
    pub fn finish(self, text_length: usize) -> Vec<u8> {
        let lengths = [text_length, 8 + self.bytes.len()].map(|n| (n as u16).to_be_bytes());
        [MAGIC, lengths.as_flattened(), &self.bytes].concat()
    }
}

struct Reader<'a> {
    stream: &'a [u8],
    bit: usize,
}

impl Reader<'_> {
    fn take(&mut self, width: usize) -> Result<usize, CodeDamage> {
        let span = self.bit / 8..(self.bit + width).div_ceil(8);
        let bytes = self.stream.get(span).ok_or(CodeDamage::CutShort)?;
        let word = bytes.iter().rfold(0, |word, &byte| word << 8 | usize::from(byte));
        let value = word >> (self.bit % 8) & ((1 << width) - 1);
        self.bit += width;
        Ok(value)
    }

    fn literal_index(&mut self) -> Result<usize, CodeDamage> {
        let mut extra = 0;
        while extra <= 4 && self.take(1)? == 1 {
            extra += 1;
        }
        let index = self.take(4 + extra)? + (16 << extra) - 16;
        if index < 256 { Ok(index) } else { Err(CodeDamage::NoSuchCharacter) }
    }

    fn copy_length(&mut self) -> Result<usize, CodeDamage> {
        let mut length = SHORTEST;
        loop {
            let part = self.take(3)?;
            length += part;
            if part < 7 {
                return Ok(length);
            }
        }
    }
}

pub fn decode(stream: &[u8], length: usize, code: &mut Vec<u8>) -> Result<(), CodeDamage> {
    let mut bits = Reader { stream, bit: 0 };
    let mut recent = Recent::default();
    while code.len() < length {
        if bits.take(1)? == 1 {
            code.push(recent.take(bits.literal_index()?));
            continue;
        }
        let width = if bits.take(1)? == 0 { 15 } else { 10 - 5 * bits.take(1)? };
        match (width, bits.take(width)?) {
            (10, 0) => {
                while code.len() < length
                    && let character @ 1.. = bits.take(8)?
                {
                    code.push(character as u8);
                }
            }
            (_, back) => copy(code, back + 1, bits.copy_length()?)?,
        }
    }
    code.truncate(length);
    Ok(())
}
