//! PICO-8's own choice of items, quirks included: it decides the size that authors see.

use super::matches::{Index, Match};
use super::pxa::{Recent, Writer, literal_bits};
use std::ops::RangeInclusive;

/// What PICO-8 takes a copy to cost, by distance. These are not the format's true bit counts.
const ASSUMED_BITS: [(RangeInclusive<usize>, usize); 3] =
    [(1..=31, 10), (32..=1023, 16), (1024..=32767, 21)];

/// The match with the most characters per assumed bit, scaled by 256; on a tie, the farthest.
fn best_match(index: &Index, at: usize) -> (usize, Option<Match>) {
    let mut best = (0, None);
    for (distances, bits) in ASSUMED_BITS {
        if let Some(found) = index.longest(at, distances, usize::div_ceil(best.0 * bits, 256)) {
            best = (256 * found.length / bits, Some(found));
        }
    }
    best
}

/// Where the stretch began that may yet be rewritten as a raw run.
#[derive(Default)]
struct Segment {
    at: usize,
    position: usize,
    recent: Recent,
    follows_raw_run: bool,
}

impl Segment {
    fn bytes_written(&self, writer: &Writer) -> usize {
        writer.position() / 8 - self.position / 8
    }

    /// Keeps the segment or rewrites it raw, and starts the next.
    fn close(&mut self, writer: &mut Writer, text: &[u8]) {
        let opening = if self.follows_raw_run { 0 } else { 3 };
        // A zero would end the run.
        let is_raw = self.bytes_written(writer) > text.len() + opening && !text.contains(&0);
        if is_raw {
            writer.rewind(self.position);
            writer.recent = self.recent;
            if self.follows_raw_run { writer.extend_raw_run(text) } else { writer.raw_run(text) }
        }
        *self = Segment {
            at: self.at + text.len(),
            position: writer.position(),
            recent: writer.recent,
            follows_raw_run: is_raw,
        };
    }
}

pub fn encode(text: &[u8]) -> Vec<u8> {
    let index = Index::new(text);
    // Looking ahead asks about a position up to three times.
    let mut remembered = [(usize::MAX, (0, None)); 4];
    let mut best_at = |at: usize| {
        if remembered[at % 4].0 != at {
            remembered[at % 4] = (at, best_match(&index, at));
        }
        remembered[at % 4].1
    };
    let (mut writer, mut segment, mut at) = (Writer::default(), Segment::default(), 0);
    while at < text.len() {
        let (score, found) = best_at(at);
        let beats_literal = score > 256 / literal_bits(writer.recent.index_of(text[at]));
        let mut better_follows = || (1..=2).any(|ahead| best_at(at + ahead).0 > score * 6 / 5);
        match found {
            Some(copy) if beats_literal && (score >= 128 || !better_follows()) => {
                writer.copy(copy);
                at += copy.length;
            }
            _ => {
                writer.literal(text[at]);
                at += 1;
            }
        }
        if segment.bytes_written(&writer) >= 32 || at == text.len() {
            segment.close(&mut writer, &text[segment.at..at]);
        }
    }
    writer.finish(text.len())
}
