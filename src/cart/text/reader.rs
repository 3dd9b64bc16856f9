//! From the text of a `.p8` file, or bare code, to a cart.

use super::lines::{self, checked_text};
use super::outline::{self, Kind, Outline};
use super::rows::Data;
use crate::cart::{Cart, ReadError, ReadWarning, Section};

pub fn read(file: &[u8], warnings: &mut Vec<ReadWarning>) -> Result<Cart, ReadError> {
    if outline::is_bare(file) {
        return match (checked_text(file), file.contains(&0)) {
            (Err(ReadError::Utf16), _) => Err(ReadError::Utf16),
            (_, true) => Err(ReadError::Foreign),
            (code, false) => Ok(Cart { code: code?, ..Cart::default() }),
        };
    }
    if lines::split(file).any(|line| outline::is_first_line(line) && line.text().contains("\r__")) {
        return Err(ReadError::BareCarriageReturns);
    }
    Ok(decode(&Outline::of(file), warnings))
}

pub fn decode(outline: &Outline, warnings: &mut Vec<ReadWarning>) -> Cart {
    let code: Vec<_> = outline.code_lines().map(|line| outline.code_text(line)).collect();
    let mut cart = Cart { code: code.join("\n"), version: outline.version, ..Cart::default() };
    let stray = outline.preamble.iter().find(|&&line| {
        !line.is_blank() && !outline::is_first_line(line) && outline::stated_version(line).is_none()
    });
    warnings.extend(stray.map(|line| ReadWarning::StrayText { line: line.number }));
    let repaired = outline.code_lines().zip(&code).find(|(line, text)| line.text() != **text);
    warnings.extend(repaired.map(|(line, _)| ReadWarning::ReencodedGlyphs { line: line.number }));
    decode_data(outline, &mut cart, warnings);
    for block in &outline.blocks {
        if let (Kind::Unknown(name), Some(header)) = (block.kind, block.header) {
            warnings.push(ReadWarning::UnknownSection { line: header.number, name: name.into() });
        }
        if let Kind::Meta(name) | Kind::Unknown(name) = block.kind {
            let text = block.lines.iter().map(|line| line.text() + "\n").collect();
            cart.sections.push(Section { name: name.into(), text });
        }
    }
    cart
}

fn decode_data(outline: &Outline, cart: &mut Cart, warnings: &mut Vec<ReadWarning>) {
    let mut rows_seen = [0; Data::ALL.len()];
    let (mut first_bad, mut count) = (None, 0);
    for block in &outline.blocks {
        let Kind::Data(data) = block.kind else { continue };
        let (section, row) = (data.name(), &mut rows_seen[data as usize]);
        for line in block.lines.iter().filter(|line| !line.is_blank()).take(data.rows_read() - *row)
        {
            let faults = data.read(line.bytes, cart, *row);
            *row += 1;
            if faults.bad_digits > 0 {
                first_bad.get_or_insert((line.number, section));
                count += faults.bad_digits;
            }
            if faults.is_short && line.ending.is_empty() {
                warnings.push(ReadWarning::EndsMidRow { line: line.number, section });
            }
        }
    }
    warnings.extend(first_bad.map(|(line, section)| ReadWarning::BadDigits {
        line,
        section,
        count,
    }));
}
