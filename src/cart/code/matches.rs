//! Finds earlier copies of the text at a position.
//!
//! The answer must be exact, so no candidate may be skipped, and a string of zeros has tens of
//! thousands. They are therefore tried 64 at a time, as the bits of a word.

use std::ops::{Range, RangeInclusive};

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
    blocks: Vec<u16>,
    /// Which part of `blocks` each hash has.
    lists: Vec<Range<u16>>,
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
        let mut lists = vec![0..0; 1 << BUCKET_BITS];
        text.windows(SHORTEST).for_each(|triple| lists[bucket(triple)].end += 1);
        let mut taken = 0;
        for list in &mut lists {
            (*list, taken) = (taken..taken, taken + list.end);
        }
        let mut blocks = vec![0; text.len()];
        for (at, triple) in text.windows(SHORTEST).enumerate() {
            let (list, block) = (&mut lists[bucket(triple)], (at / 64) as u16);
            if list.start == list.end || blocks[usize::from(list.end) - 1] != block {
                blocks[usize::from(list.end)] = block;
                list.end += 1;
            }
        }
        Index { text, places, blocks, lists }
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
        let list = &self.lists[bucket(wanted.get(..SHORTEST)?)];
        let blocks = &self.blocks[list.start.into()..list.end.into()];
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
