//! Where patterns went in a rearrangement, and keeping the code's `music()` calls on their songs.

use std::ops::Range;

use super::{Call, Callee, Calls, patterns};
use crate::cart::Rom;
use crate::cart::sound::PATTERN_COUNT;
use crate::lang::{Rewrite, Source};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moves {
    /// For each pattern, the number that it had before. `None` for a new one.
    pub(super) origins: [Option<u8>; PATTERN_COUNT],
    /// By their old numbers. A song does not follow a part that is dragged out of it.
    pub(super) dragged: Range<u8>,
}

impl Default for Moves {
    fn default() -> Moves {
        Moves { origins: std::array::from_fn(|it| Some(it as u8)), dragged: 0..0 }
    }
}

/// What a rearrangement means for the code.
#[derive(Default)]
pub struct Renumbering<'a> {
    pub rewrites: Vec<Rewrite>,
    /// Each old number with its new one.
    pub changes: Vec<(u8, u8)>,
    /// Calls whose patterns are gone, or that work out a number while songs have moved.
    pub doubtful: Vec<&'a Call>,
}

impl Moves {
    pub fn then(self, next: Moves) -> Moves {
        Moves { origins: next.origins.map(|it| self.origins[usize::from(it?)]), ..self }
    }

    fn place_of(&self, old: u8) -> Option<u8> {
        self.origins.iter().position(|&it| it == Some(old)).map(|it| it as u8)
    }

    /// The number that now plays what `music(old)` played. `None` if all of that is gone.
    pub fn entry(&self, before: &Rom, after: &Rom, old: u8) -> Option<u8> {
        let Some(song) = patterns::song_around(before, old) else { return Some(old) };
        if old != song.start {
            return (old..song.end).find_map(|it| self.place_of(it));
        }
        let head = |song: Range<u8>| {
            let left = song.clone().filter(|it| !self.dragged.contains(it));
            left.chain(song).find_map(|it| self.place_of(it))
        };
        // What was put in front of a song is its new opening, unless it is another song.
        let own = head(song)?;
        let start = patterns::song_around(after, own).map_or(own, |it| it.start);
        let mut heads = patterns::songs(before).into_iter().filter_map(head);
        Some(if own == old || heads.any(|it| (start..own).contains(&it)) { own } else { start })
    }

    pub fn renumber<'a>(
        &self,
        [before, after]: [&Rom; 2],
        source: &Source,
        calls: &'a Calls,
    ) -> Renumbering<'a> {
        let (mut result, mut literals) = (Renumbering::default(), Vec::new());
        let entry = |old| self.entry(before, after, old);
        let has_moved = patterns::songs(before).iter().any(|it| entry(it.start) != Some(it.start));
        for call in calls.0.iter().filter(|it| it.callee == Callee::Music) {
            match call.number.zip(call.literal).map(|(old, span)| (old, entry(old), span)) {
                Some((old, Some(new), _)) if old == new => {}
                Some((old, Some(new), span)) => {
                    let quote = source.text_of(span).matches(['"', '\'']).next().unwrap_or("");
                    literals.push((span, format!("{quote}{new}{quote}")));
                    result.changes.push((old, new));
                }
                Some((_, None, _)) => result.doubtful.push(call),
                None => result.doubtful.extend(has_moved.then_some(call)),
            }
        }
        result.changes.sort_unstable();
        result.changes.dedup();
        Renumbering { rewrites: source.rewrites(literals), ..result }
    }
}
