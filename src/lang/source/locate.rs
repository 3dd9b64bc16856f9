//! Between spans of the assembled P8SCII code and the Unicode text of the files that it came from.

use std::ops::Range;

use super::Source;
use crate::cart::p8scii;
use crate::lang::Span;

#[derive(Clone, Debug)]
pub(super) struct Origin {
    /// In the assembled text.
    pub text: Range<usize>,
    /// Where that starts in the code of its file.
    pub at: usize,
}

/// A stretch of the cart's own code or of an included file's, in UTF-8 bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: Option<String>,
    pub range: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    pub location: Location,
    pub text: String,
}

/// `code` after its rewrites, which are in order and apart.
pub fn rewritten(code: &str, rewrites: &[Rewrite]) -> String {
    let (mut result, mut at) = (String::with_capacity(code.len()), 0);
    for Rewrite { location, text } in rewrites {
        result += &code[at..location.range.start];
        result += text;
        at = location.range.end;
    }
    result + &code[at..]
}

impl Source {
    fn glyph_ends(&self) -> &[(usize, usize)] {
        self.glyph_ends.get_or_init(|| {
            let starts = p8scii::bytes_with_offsets(&self.text).map(|(at, _)| at);
            let (mut ends, mut surplus) = (Vec::new(), 0);
            for (offset, at) in starts.chain([self.text.len()]).enumerate() {
                if at - offset != std::mem::replace(&mut surplus, at - offset) {
                    ends.push((offset, at));
                }
            }
            ends
        })
    }

    fn text_offset(&self, offset: u32) -> usize {
        let (ends, offset) = (self.glyph_ends(), offset as usize);
        let (byte, at) =
            ends[..ends.partition_point(|end| end.0 <= offset)].last().unwrap_or(&(0, 0));
        self.text.floor_char_boundary(at + offset - byte)
    }

    fn stretch_at(&self, offset: u32) -> usize {
        self.stretches.partition_point(|(start, _)| *start <= offset as usize).saturating_sub(1)
    }

    /// As it is written.
    pub fn text_of(&self, span: Span) -> &str {
        &self.text[self.text_offset(span.start)..self.text_offset(span.end.max(span.start))]
    }

    /// Whether it lies in one tab or included file, with no `#include` in it.
    pub fn is_one_piece(&self, span: Span) -> bool {
        self.stretch_at(span.start) == self.stretch_at(span.end.saturating_sub(1).max(span.start))
    }

    /// A span that runs on into another file is cut short.
    pub fn location(&self, span: Span) -> Location {
        let first = self.stretch_at(span.start);
        let Some((_, place)) = self.stretches.get(first) else {
            return Location { file: None, range: 0..0 };
        };
        let last = self.stretch_at(span.end.saturating_sub(1).max(span.start));
        let last = if place.file.is_none() && self.stretches[last].1.file.is_none() {
            last
        } else {
            first
        };
        let within = |stretch: usize, offset| {
            let Origin { text, at } = &self.origins[stretch];
            at + self.text_offset(offset).clamp(text.start, text.end) - text.start
        };
        Location {
            file: place.file.clone(),
            range: within(first, span.start)..within(last, span.end),
        }
    }

    /// The offset in the assembled code for one in a file's. `None` if that part is not included.
    pub fn offset_of(&self, file: Option<&str>, offset: usize) -> Option<u32> {
        let stretches = self.stretches.iter().zip(&self.origins).rev();
        let mut origins = stretches.filter(|((_, place), _)| place.file.as_deref() == file);
        let (_, origin) =
            origins.find(|(_, it)| (it.at..=it.at + it.text.len()).contains(&offset))?;
        let (ends, wanted) = (self.glyph_ends(), origin.text.start + offset - origin.at);
        let (byte, at) =
            ends[..ends.partition_point(|end| end.1 <= wanted)].last().unwrap_or(&(0, 0));
        Some((byte + wanted - at).min(self.bytes.len()) as u32)
    }

    /// What the assembled code has of a tab or a file, with all that it includes.
    pub fn extent(&self, file: Option<&str>, range: Range<usize>) -> Option<Span> {
        let own = self
            .stretches
            .iter()
            .zip(&self.origins)
            .filter(|((_, place), _)| place.file.as_deref() == file);
        let mut shared = own
            .map(|(_, it)| it.at.max(range.start)..(it.at + it.text.len()).min(range.end))
            .filter(|it| it.start <= it.end);
        let first = shared.next()?;
        let last = shared.next_back().unwrap_or(first.clone());
        Some(Span {
            start: self.offset_of(file, first.start)?,
            end: self.offset_of(file, last.end)?,
        })
    }

    /// By file, and in order. A file that is included twice is rewritten once.
    pub fn rewrites(&self, changes: impl IntoIterator<Item = (Span, String)>) -> Vec<Rewrite> {
        let located =
            changes.into_iter().map(|(span, text)| Rewrite { location: self.location(span), text });
        let mut rewrites: Vec<_> = located.collect();
        rewrites.sort_by(|Rewrite { location: a, .. }, Rewrite { location: b, .. }| {
            (&a.file, a.range.start).cmp(&(&b.file, b.range.start))
        });
        rewrites.dedup_by(|Rewrite { location: next, .. }, Rewrite { location: kept, .. }| {
            next == kept || next.file == kept.file && next.range.start < kept.range.end
        });
        rewrites
    }
}
