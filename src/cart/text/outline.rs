//! A `.p8` file cut into its sections, with nothing decoded yet.

use super::lines::{self, Line};
use super::rows::Data;
use crate::cart::layout::VERSION;
use crate::cart::p8scii;
use std::borrow::Cow;

pub const FIRST_LINE: &str = "pico-8 cartridge // http://www.pico-8.com";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind<'a> {
    Code,
    Data(Data),
    Meta(&'a str),
    Unknown(&'a str),
}

impl<'a> Kind<'a> {
    pub fn named(name: &'a str) -> Kind<'a> {
        match Data::ALL.into_iter().find(|data| data.name() == name) {
            Some(data) => Kind::Data(data),
            None if name == "lua" => Kind::Code,
            None if name.starts_with("meta:") => Kind::Meta(name),
            None => Kind::Unknown(name),
        }
    }

    pub fn name(self) -> &'a str {
        match self {
            Kind::Code => "lua",
            Kind::Data(data) => data.name(),
            Kind::Meta(name) | Kind::Unknown(name) => name,
        }
    }

    /// The section that `line` starts, if any. Code may hold lines that only look like headers.
    pub fn started_by(line: &'a [u8], inside: Option<Kind>) -> Option<Kind<'a>> {
        let name = line.trim_ascii_end().strip_prefix(b"__")?.strip_suffix(b"__")?;
        match Kind::named(str::from_utf8(name).ok()?) {
            Kind::Unknown(_) if inside == Some(Kind::Code) => None,
            Kind::Unknown(name) if !name.starts_with(char::is_alphanumeric) => None,
            kind => Some(kind),
        }
    }
}

pub struct Block<'a> {
    pub kind: Kind<'a>,
    /// `None` for a section that is yet to be written.
    pub header: Option<Line<'a>>,
    pub lines: Vec<Line<'a>>,
}

pub struct Outline<'a> {
    /// The lines before the first section.
    pub preamble: Vec<Line<'a>>,
    pub blocks: Vec<Block<'a>>,
    pub version: u8,
}

impl<'a> Outline<'a> {
    pub fn of(file: &'a [u8]) -> Outline<'a> {
        let (mut preamble, mut blocks) = (Vec::new(), Vec::<Block>::new());
        for line in lines::split(file) {
            match Kind::started_by(line.bytes, blocks.last().map(|block| block.kind)) {
                Some(kind) => blocks.push(Block { kind, header: Some(line), lines: Vec::new() }),
                None => {
                    blocks.last_mut().map_or(&mut preamble, |block| &mut block.lines).push(line)
                }
            }
        }
        let version = preamble.iter().find_map(|&line| stated_version(line)).unwrap_or(VERSION);
        Outline { preamble, blocks, version }
    }

    /// A repeated section continues the earlier one.
    pub fn code_lines(&self) -> impl Iterator<Item = Line<'a>> {
        let code = self.blocks.iter().filter(|block| block.kind == Kind::Code);
        code.flat_map(|block| &block.lines).copied()
    }

    /// Text editors turned the one-byte glyphs of old carts into U+0080 to U+0099.
    pub fn code_text(&self, line: Line<'a>) -> Cow<'a, str> {
        let is_glyph = |c| ('\u{80}'..='\u{99}').contains(&c);
        let text = line.text();
        if self.version >= 19 || !text.contains(is_glyph) {
            return text;
        }
        let spell =
            |c| if is_glyph(c) { p8scii::spelling(c as u8).into() } else { String::from(c) };
        text.chars().map(spell).collect()
    }
}

fn after_word<'a>(line: &'a [u8], word: &str) -> Option<&'a [u8]> {
    let (start, rest) = line.trim_ascii_start().split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word.as_bytes()).then_some(rest)
}

pub fn stated_version(line: Line) -> Option<u8> {
    let number: u32 =
        str::from_utf8(after_word(line.bytes, "version")?).ok()?.trim().parse().ok()?;
    Some(u8::try_from(number).unwrap_or(u8::MAX))
}

pub fn is_first_line(line: Line) -> bool {
    after_word(line.bytes, "pico-8").and_then(|rest| after_word(rest, "cartridge")).is_some()
}

pub fn has_header(file: &[u8]) -> bool {
    lines::split(file).find(|line| !line.is_blank()).is_some_and(is_first_line)
}

pub fn has_code_section(file: &[u8]) -> bool {
    lines::split(file).any(|line| Kind::started_by(line.bytes, None) == Some(Kind::Code))
}

/// The lines of a `.p8` file, from 0, that its code is on.
pub fn code_lines(file: &[u8]) -> Vec<usize> {
    Outline::of(file).code_lines().map(|line| line.number - 1).collect()
}

/// Whether the file is code and nothing else.
pub fn is_bare(file: &[u8]) -> bool {
    !has_header(file) && !has_code_section(file)
}
