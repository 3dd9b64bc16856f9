//! Finds earlier copies of the text at a position.
//!
//! The answer must be exact, so no candidate may be skipped, and a string of zeros has tens of
//! thousands. They are therefore tried 64 at a time, as the bits of a word.

use std::ops::RangeInclusive;

pub const SHORTEST: usize = 3;
const BUCKET_BITS: u32 = 13;

#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub length: usize,
    pub distance: usize,
}

pub struct Index<'a> {
    text: &'a [u8],
    /// For each character, a bit for each position that holds it.
    places: Vec<Vec<u64>>,
    /// For each hash of three characters, the blocks of 64 positions where it starts, in order.
    blocks: Vec<Vec<u16>>,
}

fn bucket(triple: &[u8]) -> usize {
    let key = u32::from_le_bytes([triple[0], triple[1], triple[2], 0]);
    (key.wrapping_mul(0x9e37_79b1) >> (32 - BUCKET_BITS)) as usize
}

impl<'a> Index<'a> {
    /// `text` has at most 65,535 characters.
    pub fn new(text: &'a [u8]) -> Self {
        let mut places = vec![Vec::new(); 256];
        for (at, &character) in text.iter().enumerate() {
            let bits = &mut places[usize::from(character)];
            bits.resize(text.len() / 64 + 2, 0);
            bits[at / 64] |= 1 << (at % 64);
        }
        let mut blocks = vec![Vec::new(); 1 << BUCKET_BITS];
        for (at, triple) in text.windows(SHORTEST).enumerate() {
            let (list, block) = (&mut blocks[bucket(triple)], (at / 64) as u16);
            if list.last() != Some(&block) {
                list.push(block);
            }
        }
        Index { text, places, blocks }
    }

    /// Which of the 64 positions from `start` hold `character`.
    #[inline]
    fn holding(&self, character: u8, start: usize) -> u64 {
        let words = &self.places[usize::from(character)][start / 64..][..2];
        ((u128::from(words[1]) << 64 | u128::from(words[0])) >> (start % 64)) as u64
    }

    /// The longest match of `at_least` characters or more within `distances`; of several, the
    /// farthest.
    pub fn longest(
        &self,
        at: usize,
        distances: RangeInclusive<usize>,
        at_least: usize,
    ) -> Option<Match> {
        let (first, last) =
            (at.saturating_sub(*distances.end()), at.checked_sub(*distances.start())?);
        let wanted = self.text.get(at..)?;
        let blocks = &self.blocks[bucket(wanted.get(..SHORTEST)?)];
        let skipped = blocks.partition_point(|&block| usize::from(block) < first / 64);
        let (mut best, mut to_beat) = (None, at_least.max(SHORTEST) - 1);
        for start in blocks[skipped..].iter().map(|&block| usize::from(block) * 64) {
            if start > last || to_beat >= wanted.len() {
                break;
            }
            let in_range = u64::MAX << first.saturating_sub(start)
                & u64::MAX >> (start + 63).saturating_sub(last);
            // The two ends of a better match rule most blocks out at once, with a single branch.
            let holds = |offset: usize| self.holding(wanted[offset], start + offset);
            let mut alive = in_range & holds(0) & holds(1) & holds(to_beat - 1) & holds(to_beat);
            if alive == 0 {
                continue;
            }
            let mut length = 2;
            while let Some(&character) = wanted.get(length) {
                match alive & self.holding(character, start + length) {
                    0 => break,
                    survivors => (alive, length) = (survivors, length + 1),
                }
            }
            if length > to_beat {
                to_beat = length;
                best =
                    Some(Match { length, distance: at - start - alive.trailing_zeros() as usize });
            }
        }
        best
    }
}
