//! Code on a grid. A cell is what the caret steps over: one character, or one PICO-8 glyph,
//! which may be two code points and two columns.

use std::ops::Range;

use crate::cart::p8scii;

pub const TAB_WIDTH: usize = 2;

pub struct Cell {
    pub bytes: Range<usize>,
    pub columns: Range<usize>,
}

/// The length in bytes and the width of the cell that `text` starts with.
#[inline]
fn measure(text: &str, column: usize) -> Option<(usize, usize)> {
    Some(match text.chars().next()? {
        '\t' => (1, TAB_WIDTH - column % TAB_WIDTH),
        ..='\x7f' => (1, 1),
        other => match p8scii::leading_glyph(text) {
            Some((glyph, length)) => (length, 1 + usize::from(glyph >= 128)),
            None => (other.len_utf8(), 1),
        },
    })
}

pub fn of(line: &str) -> impl Iterator<Item = Cell> {
    let (mut at, mut column) = (0, 0);
    std::iter::from_fn(move || {
        let (length, width) = measure(&line[at..], column)?;
        let cell = Cell { bytes: at..at + length, columns: column..column + width };
        (at, column) = (cell.bytes.end, cell.columns.end);
        Some(cell)
    })
}

pub fn width(line: &str) -> usize {
    of(line).last().map_or(0, |cell| cell.columns.end)
}

/// The cell boundary nearest to `column`.
pub fn offset_near(line: &str, column: f32) -> usize {
    let middle = |cell: &Cell| (cell.columns.start + cell.columns.end) as f32 / 2.0;
    of(line).find(|cell| column < middle(cell)).map_or(line.len(), |cell| cell.bytes.start)
}

pub fn next(text: &str, at: usize) -> usize {
    at + measure(&text[at..], 0).map_or(0, |(length, _)| length)
}

pub fn previous(text: &str, at: usize) -> usize {
    snap(text, at.saturating_sub(1))
}

/// The start of the cell that holds byte `at`, or the end of the text.
pub fn snap(text: &str, at: usize) -> usize {
    let at = text.floor_char_boundary(at);
    let before = text.floor_char_boundary(at.saturating_sub(1));
    if next(text, before) > at { before } else { at }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glyph_of_two_code_points_is_one_cell() {
        let text = "a⬅\u{fe0f}b";
        assert_eq!((next(text, 1), previous(text, 7), snap(text, 4)), (7, 1, 1));
        assert_eq!((width(text), offset_near(text, 1.9), offset_near(text, 2.1)), (4, 1, 7));
    }

    #[test]
    fn tabs_reach_the_next_stop() {
        assert_eq!((width("\t"), width("a\t"), width("ab\té")), (2, 2, 5));
    }
}
