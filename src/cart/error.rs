//! What can go wrong with a cart's bytes. Callers put the file's name in front of each message.

use super::Format;
use super::layout::{CHAR_LIMIT, COMPRESSED_LIMIT, VERSION};
use thiserror::Error;

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum ReadError {
    #[error("the file is empty; if another program is still writing it, try again")]
    Empty,
    #[error("not a PICO-8 cart; open a .p8, .p8.png, .p8.rom or .lua file")]
    Foreign,
    #[error("the text is UTF-16, which PICO-8 cannot read; save it as UTF-8")]
    Utf16,
    #[error("its lines end in a bare CR, which PICO-8 cannot read; save it with LF or CRLF")]
    BareCarriageReturns,
    #[error("the PNG is damaged or cut short ({0}); get a fresh copy of the file")]
    DamagedPng(String),
    #[error(
        "a {width}x{height} picture, not a cart; a cart is 160x205, so look for the file \
         as it was before it was resized"
    )]
    NotCartSized { width: u32, height: u32 },
    #[error(
        "the picture holds no cart: it is a screenshot, or an image tool has flattened it; \
         get the file as PICO-8 saved it"
    )]
    Flattened,
    #[error("{0} bytes is too long for a .p8.rom, which has 32768; check that it is a cart")]
    RomTooLong(usize),
    #[error(
        "the stored code is damaged after {decoded} characters: {damage}; \
         get a fresh copy of the file"
    )]
    DamagedCode { decoded: usize, damage: CodeDamage },
}

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum CodeDamage {
    #[error("it ends too soon")]
    CutShort,
    #[error("it repeats text from before its start")]
    CopyFromNowhere,
    #[error("it names a character past 255")]
    NoSuchCharacter,
}

/// Something odd about a file that was read all the same. Lines count from 1.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum ReadWarning {
    #[error("cart version {0} is newer than {VERSION} (PICO-8 0.2.7); it may use later features")]
    FutureVersion(u8),
    #[error("the file has no `pico-8 cartridge` header, which PICO-8 needs to load a .p8")]
    NoHeader,
    #[error("line {line}: text before the first section is ignored; code goes under __lua__")]
    StrayText { line: usize },
    #[error("line {line}: __{name}__ is not a section that PICO-8 reads; it is kept as it is")]
    UnknownSection { line: usize, name: String },
    #[error(
        "line {line}: a character in __{section}__ is not a digit and reads as 0 \
         ({count} such in the file)"
    )]
    BadDigits { line: usize, section: &'static str, count: usize },
    #[error("line {line}: the file ends in the middle of a __{section}__ row; it may be cut short")]
    EndsMidRow { line: usize, section: &'static str },
    #[error("line {line}: glyphs were re-encoded by a text editor; they are read as glyphs")]
    ReencodedGlyphs { line: usize },
    #[error("the file holds a {found} cart but is named {named}; a save will follow the name")]
    Misnamed { found: Format, named: Format },
    #[error("the checksum is wrong: an image tool may have corrupted the cart; get a fresh copy")]
    WrongChecksum,
}

/// Lines count from 1, within the code or the section named.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum WriteError {
    #[error(
        "the code has {0} characters and PICO-8 takes {CHAR_LIMIT}; \
         shorten it, or save as .p8"
    )]
    TooManyCharacters(usize),
    #[error(
        "the code compresses to {0} bytes and this format holds {COMPRESSED_LIMIT}; \
         shorten it (comments count), or save as .p8"
    )]
    CodeTooLarge(usize),
    #[error("line {line} of the code holds a zero byte, which would end it; write it as \\0")]
    ZeroByte { line: usize },
    #[error(
        "line {line} of __{section}__ is `{text}`, which would start a new section; \
         put a space before it"
    )]
    LineLikeHeader { section: String, line: usize, text: String },
    #[error("the picture could not be encoded ({0}); save as .p8")]
    Png(String),
}
