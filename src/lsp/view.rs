//! One document within its cart, and between the protocol's positions and ours.

use std::collections::HashMap;

use ls_types::{Location, Position, Range, TextEdit, WorkspaceEdit};

use super::documents::Documents;
use crate::lang::analysis::{Analysis, Typing};
use crate::lang::{Rewrite, Span};
use crate::project::{CodeFile, Listing};

pub struct View<'a> {
    pub documents: &'a Documents,
    pub listing: &'a Listing,
    /// As its `#include` line has it.
    pub name: Option<&'a str>,
    pub file: &'a CodeFile,
}

/// The protocol counts columns in UTF-16, where a glyph can take one, two or three.
pub fn range_in(file: &CodeFile, range: std::ops::Range<usize>) -> Range {
    let [start, end] = [range.start, range.end].map(|offset| {
        let (line, before) = file.line_at(offset);
        Position::new(line as u32, before.encode_utf16().count() as u32)
    });
    Range { start, end }
}

impl<'a> View<'a> {
    pub fn analysis(&self) -> &'a Analysis {
        &self.listing.analysis
    }

    /// In the file's own code. `None` outside the code section.
    fn local_offset(&self, position: Position) -> Option<usize> {
        let (start, line) = self.file.line(position.line as usize)?;
        let mut units = 0;
        let reached = line.char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units > position.character as usize
        });
        Some(start + reached.map_or(line.len(), |(at, _)| at))
    }

    pub fn offset(&self, position: Position) -> Option<u32> {
        self.analysis().source().offset_of(self.name, self.local_offset(position)?)
    }

    pub fn typing(&self, position: Position) -> Option<(u32, Typing<'a>)> {
        Some((
            self.offset(position)?,
            Typing::after(&self.file.code[..self.local_offset(position)?]),
        ))
    }

    /// `None` if it is in another file.
    pub fn range(&self, span: Span) -> Option<Range> {
        let location = self.analysis().source().location(span);
        (location.file.as_deref() == self.name).then(|| range_in(self.file, location.range))
    }

    pub fn location(&self, span: Span) -> Option<Location> {
        let location = self.analysis().source().location(span);
        let file = self.listing.file_of(&location);
        Some(Location::new(self.documents.uri_of(&file.path)?, range_in(file, location.range)))
    }

    pub fn edit(&self, rewrites: Vec<Rewrite>) -> WorkspaceEdit {
        let mut changes = HashMap::<_, Vec<_>>::new();
        for Rewrite { location, text } in rewrites {
            let file = self.listing.file_of(&location);
            if let Some(uri) = self.documents.uri_of(&file.path) {
                changes
                    .entry(uri)
                    .or_default()
                    .push(TextEdit::new(range_in(file, location.range), text));
            }
        }
        WorkspaceEdit::new(changes)
    }
}
