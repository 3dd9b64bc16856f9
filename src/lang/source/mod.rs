//! A cart's code with its includes expanded, and the way back to where each line came from.

mod locate;

pub use locate::{Location, Rewrite, rewritten};

use self::locate::Origin;
use super::include::{self, Directive};
use super::{Diagnostic, Span, count_tokens};
use crate::cart::{p8scii, tabs};
use std::fmt;
use std::sync::OnceLock;

/// The most code that a cart may have once its includes are in.
const CODE_LIMIT: usize = 1 << 20;

/// Where something is, in the author's own terms. Lines and columns count from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The included file, named as its `#include` line names it.
    pub file: Option<String>,
    /// The cart's tab; for an included file, the tab that includes it.
    pub tab: usize,
    /// Within the included file's code if there is one, else within the tab.
    pub line: u32,
    /// In P8SCII characters.
    pub column: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.file {
            Some(file) => write!(f, "{file} line {}", self.line),
            None => write!(f, "tab {} line {}", self.tab, self.line),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {message}")]
pub struct Problem {
    pub place: Place,
    pub message: String,
}

#[derive(Clone, Debug, Default)]
pub struct Source {
    text: String,
    bytes: Vec<u8>,
    /// Each run of lines that has one origin: its offset in `bytes` and its first line's place.
    stretches: Vec<(usize, Place)>,
    /// For each stretch, where its text is.
    origins: Vec<Origin>,
    problems: Vec<Problem>,
    /// For each problem, where in `bytes` it is.
    problem_spans: Vec<Span>,
    /// Where each glyph ends, in `bytes` and in `text`, once somebody has asked.
    glyph_ends: OnceLock<Vec<(usize, usize)>>,
    /// The offset of every line feed, once somebody has asked for a line.
    line_ends: OnceLock<Vec<u32>>,
}

impl Source {
    /// `read` gives the whole code of an included file, or says why it cannot. An include that
    /// fails is left out and listed in `problems`.
    pub fn assemble(code: &str, mut read: impl FnMut(&str) -> Result<String, String>) -> Source {
        let mut source = Source::default();
        let mut directives = include::directives(code).into_iter().peekable();
        let tabs = tabs::ranges(code);
        for (tab, range) in tabs.iter().enumerate() {
            let end = tabs.get(tab + 1).map_or(code.len(), |next| next.start);
            let mut at = range.start;
            let mut place = Place { file: None, tab, line: 1, column: 1 };
            while let Some(directive) = directives.next_if(|next| next.range.start < end) {
                let before = &code[at..directive.range.start];
                source.push(before, at, place.clone());
                place.line += line_breaks(before.as_bytes());
                if let Err(cause) = source.include(&directive, tab, &mut read) {
                    let message = format!("cannot include \"{}\": {cause}", directive.name);
                    source.problems.push(Problem { place: place.clone(), message });
                    let end = source.bytes.len() as u32;
                    source.problem_spans.push(Span { start: end, end });
                }
                at = directive.range.end;
            }
            source.push(&code[at..end], at, place);
        }
        if source.is_too_long() {
            source
                .problem_spans
                .insert(0, Span { start: CODE_LIMIT as u32, end: CODE_LIMIT as u32 });
            let message = "the code passes 1 MiB here, the most that a cart may have".into();
            source.problems.insert(0, Problem { place: source.place(CODE_LIMIT as u32), message });
        }
        source
    }

    /// Code that may include nothing.
    pub fn standalone(code: &str) -> Source {
        Source::assemble(code, |_| Err("this cart has no folder; save it first".into()))
    }

    fn include(
        &mut self,
        directive: &Directive,
        tab: usize,
        read: &mut impl FnMut(&str) -> Result<String, String>,
    ) -> Result<(), String> {
        if self.is_too_long() {
            return Err("the code is over 1 MiB already".into());
        }
        let text = read(directive.name)?;
        let range = match directive.tab {
            Some(wanted) => {
                let tabs = tabs::ranges(&text);
                let missing = || format!("it has no tab {wanted}; its last is {}", tabs.len() - 1);
                tabs.get(wanted).ok_or_else(missing)?.clone()
            }
            None => 0..text.len(),
        };
        let line = 1 + line_breaks(&text.as_bytes()[..range.start]);
        self.push(
            &text[range.clone()],
            range.start,
            Place { file: Some(directive.name.into()), tab, line, column: 1 },
        );
        Ok(())
    }

    /// `at` is where `text` starts in the code of its file.
    fn push(&mut self, text: &str, at: usize, place: Place) {
        self.origins.push(Origin { text: self.text.len()..self.text.len() + text.len(), at });
        self.stretches.push((self.bytes.len(), place));
        self.text.push_str(text);
        self.bytes.extend(p8scii::from_unicode(text));
    }

    /// As Unicode.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// As P8SCII.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn tokens(&self) -> usize {
        count_tokens(&self.bytes)
    }

    pub fn chars(&self) -> usize {
        self.bytes.len()
    }

    /// What kept the code from being assembled whole.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub(super) fn problem_spans(&self) -> &[Span] {
        &self.problem_spans
    }

    pub(super) fn is_too_long(&self) -> bool {
        self.bytes.len() > CODE_LIMIT
    }

    /// How many blanks start the line that holds the byte at `offset`.
    pub(super) fn indentation_at(&self, offset: u32) -> u32 {
        let line = &self.bytes[self.line_start(self.line_at(offset)) as usize..];
        line.iter().take_while(|byte| b" \t".contains(byte)).count() as u32
    }

    /// Where the byte at `offset` came from.
    pub fn place(&self, offset: u32) -> Place {
        let offset = self.bytes.len().min(offset as usize);
        let following = self.stretches.partition_point(|(start, _)| *start <= offset);
        let Some((start, first)) = self.stretches[..following].last() else {
            return Place { line: 1, column: 1, ..Place::default() };
        };
        let (line, start) = (self.line_at(offset as u32), *start as u32);
        let column = offset as u32 - self.line_start(line).max(start) + 1;
        Place { line: first.line + line - self.line_at(start), column, ..first.clone() }
    }

    fn line_ends(&self) -> &[u32] {
        self.line_ends
            .get_or_init(|| memchr::memchr_iter(b'\n', &self.bytes).map(|at| at as u32).collect())
    }

    /// The line of the whole program, from 0, that holds the byte at `offset`.
    pub fn line_at(&self, offset: u32) -> u32 {
        self.line_ends().partition_point(|&end| end < offset) as u32
    }

    fn line_start(&self, line: u32) -> u32 {
        let Some(before) = line.checked_sub(1) else { return 0 };
        self.line_ends().get(before as usize).map_or(self.bytes.len() as u32, |end| end + 1)
    }

    /// Where the code on a line of the whole program came from.
    pub fn place_of_line(&self, line: u32) -> Place {
        // An indented `#include` leaves its indentation before the file's first line.
        let start = self.line_start(line);
        self.place(start + self.indentation_at(start))
    }

    /// The line of the whole program for one of an included file or, without a file, of a tab.
    pub fn line_of(&self, Place { file, tab, line, .. }: &Place) -> Option<u32> {
        let is_here = |place: &Place| place.file == *file && (file.is_some() || place.tab == *tab);
        let stretches =
            self.stretches.iter().filter(|(_, first)| is_here(first) && first.line <= *line);
        let mut lines =
            stretches.map(|(start, first)| self.line_at(*start as u32) + line - first.line);
        lines.find(|&found| {
            let place = self.place_of_line(found);
            is_here(&place) && place.line == *line
        })
    }

    pub fn locate(&self, diagnostic: Diagnostic) -> Problem {
        Problem { place: self.place(diagnostic.span.start), message: diagnostic.message }
    }
}

fn line_breaks(text: &[u8]) -> u32 {
    memchr::memchr_iter(b'\n', text).count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assemble(code: &str) -> Source {
        Source::assemble(code, |name| match name {
            "lib.lua" => Ok("one=1\ntwo=2".into()),
            "fx.p8" => Ok("a=1\n-->8\nb=2".into()),
            _ => Err("no such file".into()),
        })
    }

    fn place_of(source: &Source, word: &str) -> String {
        source.place(source.text().find(word).unwrap() as u32).to_string()
    }

    #[test]
    fn lines_map_back_to_their_tab_or_file() {
        let source = assemble("x=0\n-->8\ny=0\n #include lib.lua\n#include fx.p8:1 -- tab\nz=0");
        assert_eq!(source.text(), "x=0\n-->8\ny=0\n one=1\ntwo=2\nb=2\nz=0");
        assert_eq!(place_of(&source, "y="), "tab 1 line 1");
        assert_eq!(place_of(&source, "two"), "lib.lua line 2");
        assert_eq!(place_of(&source, "b="), "fx.p8 line 3");
        assert_eq!(place_of(&source, "z="), "tab 1 line 4");
    }

    #[test]
    fn directives_in_comments_and_strings_are_text() {
        let code = "--[[\n#include a\n]]s=[[\n#include b\n]] x=#include";
        assert_eq!(assemble(code).text(), code);
        assert!(assemble(code).problems().is_empty());
    }

    #[test]
    fn a_missing_file_or_tab_is_named_with_its_line() {
        let source = assemble("\n#include gone.lua\n#include fx.p8:2");
        let said: Vec<_> = source.problems().iter().map(Problem::to_string).collect();
        assert_eq!(
            said,
            [
                "tab 0 line 2: cannot include \"gone.lua\": no such file",
                "tab 0 line 3: cannot include \"fx.p8\": it has no tab 2; its last is 1"
            ]
        );
    }
}
