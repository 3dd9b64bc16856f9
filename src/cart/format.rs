//! The three cart formats, and the way in and out of all of them.

use super::layout::VERSION;
use super::{Cart, Packing, ReadError, ReadWarning, WriteError, image, picture, text};
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Png,
    Rom,
}

impl Format {
    /// The format that a file name asks for, in any case.
    pub fn of_name(name: &str) -> Option<Format> {
        let formats = [Format::Text, Format::Png, Format::Rom];
        formats.into_iter().find(|format| has_ending(name, format.ending()))
    }

    pub const fn ending(self) -> &'static str {
        match self {
            Format::Text => ".p8",
            Format::Png => ".p8.png",
            Format::Rom => ".p8.rom",
        }
    }

    /// The format that the bytes themselves declare. A `.p8.rom` declares nothing.
    fn of_content(bytes: &[u8]) -> Option<Format> {
        if bytes.starts_with(picture::SIGNATURE) {
            return Some(Format::Png);
        }
        text::has_header(bytes).then_some(Format::Text)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.ending())
    }
}

fn has_ending(name: &str, ending: &str) -> bool {
    name.to_ascii_lowercase().ends_with(ending)
}

/// The file that a cart came from, so that writing it back changes as little as possible.
/// The default stands for a new file.
#[derive(Clone, Debug, Default)]
pub struct Original(Option<(Format, Arc<[u8]>)>);

impl Original {
    fn bytes_in(&self, wanted: Format) -> Option<&[u8]> {
        self.0.as_ref().filter(|(format, _)| *format == wanted).map(|(_, bytes)| &**bytes)
    }
}

#[derive(Clone, Debug)]
pub struct Opened {
    pub cart: Cart,
    pub original: Original,
    pub warnings: Vec<ReadWarning>,
}

/// Whether a file is a whole cart, as opposed to bare code.
pub fn is_cart(bytes: &[u8], name: &str) -> bool {
    Format::of_content(bytes).is_some() || has_ending(name, ".rom") || text::has_code_section(bytes)
}

/// Reads any cart, or bare code. The content decides the format; the name only marks a ROM.
pub fn read(bytes: &[u8], name: &str) -> Result<Opened, ReadError> {
    if bytes.is_empty() {
        return Err(ReadError::Empty);
    }
    let named = Format::of_name(name);
    let found = match Format::of_content(bytes) {
        Some(format) => format,
        None if has_ending(name, ".rom") => Format::Rom,
        None if has_ending(name, ".png") => return Err(ReadError::Foreign),
        None => Format::Text,
    };
    let mut warnings = Vec::new();
    let cart = match found {
        Format::Text => text::read(bytes, &mut warnings)?,
        Format::Png => picture::read(bytes, &mut warnings)?,
        Format::Rom => image::read(bytes, &mut warnings)?,
    };
    if cart.version > VERSION {
        warnings.push(ReadWarning::FutureVersion(cart.version));
    }
    if let Some(named) = named.filter(|&named| named != found) {
        warnings.push(ReadWarning::Misnamed { found, named });
    }
    let headless = found == Format::Text && !text::has_header(bytes);
    if headless && named.is_some() {
        warnings.push(ReadWarning::NoHeader);
    }
    // A .lua file is no model for the .p8 that it may be saved as.
    let is_model = !headless || named.is_some();
    Ok(Opened { cart, original: Original(is_model.then(|| (found, bytes.into()))), warnings })
}

/// A cart's bytes in `format`. For the two binary formats, expand its includes first.
pub fn write(cart: &Cart, format: Format, original: &Original) -> Result<Vec<u8>, WriteError> {
    match write_packed(cart, format, original, Packing::Usual) {
        Err(WriteError::CodeTooLarge(_)) => write_packed(cart, format, original, Packing::Tightest),
        written => written,
    }
}

pub fn write_packed(
    cart: &Cart,
    format: Format,
    original: &Original,
    packing: Packing,
) -> Result<Vec<u8>, WriteError> {
    let original = original.bytes_in(format);
    match format {
        Format::Text => text::write(cart, original),
        Format::Png => picture::write(cart, original, packing),
        Format::Rom => image::write_rom(cart, original, packing),
    }
}
