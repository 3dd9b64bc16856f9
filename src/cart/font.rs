//! The built-in font, read from `assets/font.txt` at compile time. It is Lexaloffle's, under CC0.

/// The rows of a glyph that can hold ink.
pub const HEIGHT: usize = 5;

static GLYPHS: [[u8; 8]; 256] = parse(include_bytes!("../../assets/font.txt"));

/// A byte a row, top first, with bit 0 leftmost, like a custom font. Characters 0-15 are blank.
#[inline]
pub fn glyph(character: u8) -> [u8; 8] {
    GLYPHS[usize::from(character)]
}

/// The width of a character's cell, its one blank column included.
#[inline]
pub const fn advance(character: u8) -> usize {
    if character < 128 { 4 } else { 8 }
}

/// The inked pixels of a character, as columns and rows.
pub fn pixels(character: u8) -> impl Iterator<Item = (usize, usize)> {
    let rows = glyph(character);
    (0..HEIGHT * 8).map(|at| (at % 8, at / 8)).filter(move |&(x, y)| rows[y] >> x & 1 != 0)
}

/// Indented lines are rows of 16 glyphs; the others are captions.
const fn parse(mut table: &[u8]) -> [[u8; 8]; 256] {
    let mut glyphs = [[0; 8]; 256];
    let (mut rows_read, mut character, mut column, mut in_row) = (0, 0, 0, false);
    while let [byte, rest @ ..] = table {
        match (*byte, rest) {
            (b'\n', _) => {
                rows_read += in_row as usize;
                in_row = matches!(rest, [b' ', ..]);
                (character, column) = (16 + rows_read / HEIGHT * 16, 0);
            }
            (b' ', _) if in_row && column > 0 => (character, column) = (character + 1, 0),
            (b'#' | b'.', _) if in_row => {
                glyphs[character][rows_read % HEIGHT] |= ((*byte == b'#') as u8) << column;
                column += 1;
            }
            _ => {}
        }
        table = rest;
    }
    glyphs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn glyphs_sit_at_their_codes() {
        assert_eq!(glyph(b'f'), [0b111, 0b001, 0b011, 0b001, 0b001, 0, 0, 0]);
        assert_eq!(glyph(0x80), [0x7f, 0x7f, 0x7f, 0x7f, 0x7f, 0, 0, 0]);
    }

    #[test]
    fn every_printable_character_has_ink_inside_its_cell() {
        for character in (16..=255).filter(|&character| character != b' ') {
            let right = pixels(character).map(|(x, _)| x).max();
            assert!(right.is_some_and(|x| x < advance(character) - 1), "{character}");
        }
    }
}
