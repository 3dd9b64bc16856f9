//! A text file as lines that remember their own bytes, so that a save touches only what changed.

use crate::cart::{ReadError, p8scii};
use imara_diff::{Algorithm, Diff, InternedInput};
use std::borrow::Cow;

const BOM: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub bytes: &'a [u8],
    /// LF, CRLF, or nothing at the end of the file.
    pub ending: &'static [u8],
}

impl<'a> Line<'a> {
    pub fn is_blank(self) -> bool {
        self.bytes.trim_ascii().is_empty()
    }

    /// Bytes that are not UTF-8 are glyphs, as old releases wrote them.
    pub fn text(self) -> Cow<'a, str> {
        if let Ok(text) = str::from_utf8(self.bytes) {
            return text.into();
        }
        let chunks = self.bytes.utf8_chunks();
        chunks
            .map(|chunk| chunk.valid().to_owned() + &p8scii::to_unicode(chunk.invalid()))
            .collect()
    }
}

pub fn split(file: &[u8]) -> impl Iterator<Item = Line<'_>> {
    let lines = file.strip_prefix(BOM).unwrap_or(file).split_inclusive(|&byte| byte == b'\n');
    lines.zip(1..).map(|(line, number)| match line {
        [bytes @ .., b'\r', b'\n'] => Line { number, bytes, ending: b"\r\n" },
        [bytes @ .., b'\n'] => Line { number, bytes, ending: b"\n" },
        bytes => Line { number, bytes, ending: b"" },
    })
}

/// A file being written in the manner of an older one.
pub struct Output {
    bytes: Vec<u8>,
    usual_ending: &'static [u8],
    last_ending: &'static [u8],
}

impl Output {
    pub fn like(original: &[u8]) -> Output {
        let count = |ending: &[u8]| split(original).filter(|line| line.ending == ending).count();
        Output {
            bytes: if original.starts_with(BOM) { BOM.into() } else { Vec::new() },
            usual_ending: if count(b"\r\n") > count(b"\n") { b"\r\n" } else { b"\n" },
            last_ending: b"",
        }
    }

    pub fn keep(&mut self, line: Line) {
        self.replace(line, line.bytes);
    }

    /// New bytes with the old line's ending.
    pub fn replace(&mut self, line: Line, bytes: &[u8]) {
        if line.ending.is_empty() { self.add(bytes) } else { self.push(bytes, line.ending) }
    }

    pub fn add(&mut self, bytes: &[u8]) {
        // A reader would take the line's own last CR for half of a CRLF.
        self.push(bytes, if bytes.ends_with(b"\r") { b"\r\n" } else { self.usual_ending });
    }

    fn push(&mut self, bytes: &[u8], ending: &'static [u8]) {
        self.bytes.extend(bytes);
        self.bytes.extend(ending);
        self.last_ending = if bytes.is_empty() { b"" } else { ending };
    }

    /// Writes `new`, keeping the bytes of each line that `old` already had.
    pub fn merge<'a>(
        &mut self,
        old: &[Line<'a>],
        decode: impl Fn(Line<'a>) -> Cow<'a, str>,
        new: &[&str],
    ) {
        let old_texts: Vec<_> = old.iter().map(|&line| decode(line)).collect();
        let mut input = InternedInput::default();
        input.update_before(old_texts.iter().map(|text| &**text));
        input.update_after(new.iter().copied());
        let diff = Diff::compute(Algorithm::Myers, &input);
        let mut kept = old.iter().zip(0..).filter(|&(_, at)| !diff.is_removed(at));
        for (text, at) in new.iter().zip(0..) {
            match if diff.is_added(at) { None } else { kept.next() } {
                Some((&line, _)) => self.keep(line),
                None => self.add(text.as_bytes()),
            }
        }
    }

    /// An empty last line keeps its ending regardless, being nothing without it.
    pub fn finish(mut self, final_newline: bool) -> Vec<u8> {
        if !final_newline {
            self.bytes.truncate(self.bytes.len() - self.last_ending.len());
        }
        self.bytes
    }
}

/// Like `text_from_bytes`, but refuses a file that would silently turn into other text.
pub fn checked_text(bytes: &[u8]) -> Result<String, ReadError> {
    match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Err(ReadError::Utf16),
        _ if !bytes.contains(&b'\n') && bytes.trim_ascii().contains(&b'\r') => {
            Err(ReadError::BareCarriageReturns)
        }
        _ => Ok(text_from_bytes(bytes)),
    }
}

/// An included file as editable text: no BOM, line feeds only, and raw glyph bytes spelled out.
pub fn text_from_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for line in split(bytes) {
        text += &line.text();
        text += if line.ending.is_empty() { "" } else { "\n" };
    }
    text
}

/// The way back: `text` with the BOM, line endings and untouched lines of the `original` file.
pub fn text_to_bytes(text: &str, original: &[u8]) -> Vec<u8> {
    let mut output = Output::like(original);
    let (old, new): (Vec<_>, Vec<_>) =
        (split(original).collect(), text.split_terminator('\n').collect());
    output.merge(&old, Line::text, &new);
    output.finish(text.ends_with('\n'))
}
