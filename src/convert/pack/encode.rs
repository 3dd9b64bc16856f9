//! The packed stream. `docs/cartridge.md` gives its form, and `UNPACKER` reads it.

use crate::cart::matches::{Index, SHORTEST};

/// The bits of a distance that follow its item's number.
const LOW_BITS: u32 = 4;
const FIRST_COPY: usize = 3;
/// A match this long is simply taken: weighing each position inside it would take quadratic time.
const CLEARLY_BEST: usize = 256;

/// The last item of the cheapest known way to a position.
#[derive(Clone, Copy, Default)]
struct Way {
    bits: usize,
    from: usize,
    is_copy: bool,
    /// Of the latest copy, or 0 before the first.
    distance: usize,
}

fn number_bits(number: usize) -> usize {
    1 + 2 * number.ilog2() as usize
}

/// 1 for new bytes, 2 for a copy from as far back as the last, and more for another distance.
fn item_number(way: Way, before: Way) -> usize {
    match way.is_copy {
        false => 1,
        true if way.distance == before.distance => 2,
        true => FIRST_COPY + (way.distance >> LOW_BITS),
    }
}

fn search(data: &[u8]) -> Vec<Way> {
    let mut ways = vec![Way { bits: usize::MAX, ..Way::default() }; data.len() + 1];
    ways[0].bits = 0;
    let (index, mut at) = (Index::new(data), 0);
    while at < data.len() {
        let here = ways[at];
        let mut consider = |to: usize, mut way: Way| {
            let (before, length) = (ways[way.from], to - way.from);
            let number = item_number(way, before);
            let distance = if number >= FIRST_COPY { LOW_BITS as usize } else { 0 };
            let bytes = if way.is_copy { 0 } else { 8 * length };
            way.bits = before.bits + number_bits(number) + distance + number_bits(length) + bytes;
            if way.bits < ways[to].bits {
                ways[to] = way;
            }
        };
        let run_start = if here.is_copy { at } else { here.from };
        consider(at + 1, Way { from: run_start, is_copy: false, ..here });

        let length_at = |distance: usize| {
            data[at..].iter().zip(&data[at - distance..]).take_while(|(a, b)| a == b).count()
        };
        let mut longest = 0;
        let mut copy = |distance, length| {
            let way = Way { bits: 0, from: at, is_copy: true, distance };
            (longest + 1..=length).for_each(|length| consider(at + length, way));
            longest = longest.max(length);
        };
        // From the cheapest to the dearest. The index has no matches of two bytes, which pay nearby.
        let nearby = [here.distance].into_iter().chain(1..=128).filter(|it| (1..=at).contains(it));
        nearby.for_each(|distance| copy(distance, length_at(distance)));
        for farthest in [512, 2048, data.len()] {
            index.longest(at, 1..=farthest, SHORTEST).inspect(|it| copy(it.distance, it.length));
        }
        at += if longest >= CLEARLY_BEST { longest } else { 1 };
    }
    ways
}

#[derive(Default)]
struct Bits(Vec<bool>);

impl Bits {
    fn push(&mut self, value: usize, count: u32) {
        self.0.extend((0..count).rev().map(|bit| value >> bit & 1 != 0));
    }

    fn push_number(&mut self, number: usize) {
        (0..number.ilog2()).rev().for_each(|bit| self.push(2 | number >> bit & 1, 2));
        self.push(0, 1);
    }
}

pub fn encode(data: &[u8]) -> Vec<u8> {
    let ways = search(data);
    let ends = std::iter::successors(Some(data.len()), |&end| Some(ways[end].from));
    let ends: Vec<_> = ends.take_while(|&end| end > 0).collect();
    let mut bits = Bits::default();
    for &end in ends.iter().rev() {
        let way = ways[end];
        let number = item_number(way, ways[way.from]);
        bits.push_number(number);
        bits.push(way.distance, if number >= FIRST_COPY { LOW_BITS } else { 0 });
        bits.push_number(end - way.from);
        if !way.is_copy {
            data[way.from..end].iter().for_each(|&byte| bits.push(byte.into(), 8));
        }
    }
    let byte = |bits: &[bool]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
    bits.0.chunks(8).map(byte).collect()
}
