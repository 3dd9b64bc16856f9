//! Edits as values: what changed, where, and how to take it back.

use std::ops::Range;

/// A run of bytes that patches apply to.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Buffer {
    Rom,
    /// One byte a pixel, or no bytes when the cart has no label.
    Label,
    /// The cart's version and its other sections.
    Meta,
    Code,
    /// An included file, by its name as typed after `#include`.
    Include(String),
}

impl Buffer {
    pub fn is_text(&self) -> bool {
        matches!(self, Buffer::Code | Buffer::Include(_))
    }
}

/// Replaces `old`, which starts at byte `at` of `buffer`, with `new`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    pub buffer: Buffer,
    pub at: usize,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

impl Patch {
    /// The smallest single patch that turns the text `old`, found at `at`, into `new`.
    pub fn of_text(buffer: Buffer, at: usize, old: &str, new: &str) -> Option<Patch> {
        let (removed, inserted) = differing(old, new)?;
        let at = at + removed.start;
        Some(Patch { buffer, at, old: old[removed].into(), new: new[inserted].into() })
    }

    /// One patch for each run of bytes that differs, so that a running game is given only those.
    pub fn of_bytes(buffer: Buffer, at: usize, old: &[u8], new: &[u8]) -> Vec<Patch> {
        if old.len() != new.len() {
            return vec![Patch { buffer, at, old: old.into(), new: new.into() }];
        }
        let changed: Vec<usize> = (0..old.len()).filter(|&i| old[i] != new[i]).collect();
        let runs = changed.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len());
        runs.map(|run| Patch {
            buffer: buffer.clone(),
            at: at + run.start,
            old: old[run.clone()].into(),
            new: new[run].into(),
        })
        .collect()
    }

    pub fn inverse(&self) -> Patch {
        let Patch { buffer, at, old, new } = self.clone();
        Patch { buffer, at, old: new, new: old }
    }

    /// The bytes that the patch replaces.
    pub fn range(&self) -> Range<usize> {
        self.at..self.at + self.old.len()
    }
}

/// Where two texts differ, in each, once their common start and end are taken off.
pub fn differing(old: &str, new: &str) -> Option<(Range<usize>, Range<usize>)> {
    if old == new {
        return None;
    }
    let same = |(a, b): &(u8, u8)| a == b;
    let start = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(same).count());
    let tails = old[start..].bytes().rev().zip(new[start..].bytes().rev());
    let old_end = old.ceil_char_boundary(old.len() - tails.take_while(same).count());
    Some((start..old_end, start..new.len() - (old.len() - old_end)))
}

/// Selected text, as byte offsets. The caret is at `head`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub anchor: usize,
    pub head: usize,
}

impl Selection {
    pub fn caret(at: usize) -> Selection {
        Selection { anchor: at, head: at }
    }

    pub fn range(self) -> Range<usize> {
        self.anchor.min(self.head)..self.anchor.max(self.head)
    }

    pub fn is_empty(self) -> bool {
        self.anchor == self.head
    }

    pub fn map(self, moved: impl Fn(usize) -> usize) -> Selection {
        Selection { anchor: moved(self.anchor), head: moved(self.head) }
    }
}

impl From<Range<usize>> for Selection {
    fn from(range: Range<usize>) -> Selection {
        Selection { anchor: range.start, head: range.end }
    }
}

/// A named change. Each patch applies to the result of the one before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub name: &'static str,
    pub patches: Vec<Patch>,
    /// For an edit of text, the selection before and after it, which undo and redo bring back.
    pub selections: Option<[Selection; 2]>,
}

impl Edit {
    pub fn new(name: &'static str, patches: impl IntoIterator<Item = Patch>) -> Edit {
        Edit { name, patches: patches.into_iter().collect(), selections: None }
    }

    pub fn inverse(&self) -> Edit {
        Edit {
            name: self.name,
            patches: self.patches.iter().rev().map(Patch::inverse).collect(),
            selections: self.selections.map(|[before, after]| [after, before]),
        }
    }

    /// Makes `next` part of this edit.
    pub(super) fn extend(&mut self, next: Edit) {
        self.patches.extend(next.patches);
        self.selections = self.selections.zip(next.selections).map(|(old, new)| [old[0], new[1]]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_patch_never_splits_a_character() {
        let patch = Patch::of_text(Buffer::Code, 10, "aあb", "aいb").unwrap();
        assert_eq!((patch.at, patch.old, patch.new), (11, "あ".into(), "い".into()));
    }

    #[test]
    fn a_byte_patch_holds_only_changed_runs() {
        let patches = Patch::of_bytes(Buffer::Rom, 8, &[1, 2, 3, 4, 5], &[0, 2, 3, 0, 0]);
        assert_eq!(patches.iter().map(Patch::range).collect::<Vec<_>>(), [8..9, 11..13]);
    }
}
