//! A slower encoder, a few percent tighter than PICO-8's, for code that would not fit otherwise.
//!
//! It keeps the cheapest known way to each position, with the move-to-front list that way leaves.

use super::matches::{Index, Match, SHORTEST};
use super::pxa::{RAW_OPENING_BITS, Recent, Writer, copy_bits, literal_bits};
use std::ops::RangeInclusive;

const DISTANCES: [RangeInclusive<usize>; 3] = [1..=32, 33..=1024, 1025..=32768];
/// A match this long is simply taken: weighing each position inside it would take quadratic time.
const CLEARLY_BEST: usize = 200;

#[derive(Clone, Copy)]
enum Item {
    Literal,
    Copy { distance: usize },
    RawRun,
}

/// The last item of the cheapest way to a position.
#[derive(Clone, Copy)]
struct Way {
    bits: usize,
    from: usize,
    item: Item,
}

const NO_WAY: Way = Way { bits: usize::MAX / 2, from: 0, item: Item::Literal };

impl Way {
    fn consider(&mut self, other: Way) {
        if other.bits < self.bits {
            *self = other;
        }
    }
}

pub fn encode(text: &[u8]) -> Vec<u8> {
    // Raw runs teach the list nothing, so allowing them can cost more than the search sees.
    let index = Index::new(text);
    let [with, without] = [true, false].map(|raw| write(text, &search(text, &index, raw)));
    std::cmp::min_by_key(with, without, Vec::len)
}

fn search(text: &[u8], index: &Index, allow_raw_runs: bool) -> Vec<Way> {
    let mut ways = vec![NO_WAY; text.len() + 1];
    ways[0].bits = 0;
    let mut lists = vec![Recent::default(); text.len()];
    let (mut raw_run, mut at) = (NO_WAY, 0);
    while at < text.len() {
        let Way { bits, from, item } = ways[at];
        lists[at] = lists[from];
        if at > 0 && matches!(item, Item::Literal) {
            let used = lists[at].index_of(text[from]);
            lists[at].take(used);
        }
        // A rare character is cheaper than it looks, because it moves to the front.
        let place = lists[at].index_of(text[at]);
        let literal = literal_bits(place) - usize::from(place >= 16);
        ways[at + 1].consider(Way { bits: bits + literal, from: at, item: Item::Literal });
        if allow_raw_runs {
            raw_run.consider(Way {
                bits: bits + RAW_OPENING_BITS + 8,
                from: at,
                item: Item::RawRun,
            });
            raw_run.bits += 8;
            ways[at + 1].consider(raw_run);
        }
        let mut longest = SHORTEST - 1;
        for distances in DISTANCES {
            let Some(found) = index.longest(at, distances, longest + 1) else { continue };
            for length in longest + 1..=found.length {
                let (bits, distance) =
                    (bits + copy_bits(Match { length, ..found }), found.distance);
                ways[at + length].consider(Way { bits, from: at, item: Item::Copy { distance } });
            }
            longest = found.length;
        }
        if longest >= CLEARLY_BEST {
            (raw_run, at) = (NO_WAY, at + longest);
        } else {
            at += 1;
        }
    }
    ways
}

fn write(text: &[u8], ways: &[Way]) -> Vec<u8> {
    let ends = std::iter::successors(Some(text.len()), |&end| Some(ways[end].from));
    let ends: Vec<_> = ends.take_while(|&end| end > 0).collect();
    let mut writer = Writer::default();
    for &end in ends.iter().rev() {
        let Way { from, item, .. } = ways[end];
        match item {
            Item::Literal => writer.literal(text[from]),
            Item::Copy { distance } => writer.copy(Match { length: end - from, distance }),
            Item::RawRun => writer.raw_run(&text[from..end]),
        }
    }
    writer.finish(text.len())
}
