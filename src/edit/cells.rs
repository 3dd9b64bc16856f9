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

/// Finds columns on a line of any length without walking it.
#[derive(Default)]
pub struct Columns {
    /// The offset and column after each cell that is not one byte and one column.
    stops: Vec<(usize, usize)>,
}

impl Columns {
    pub fn of(line: &str) -> Columns {
        let (mut stops, mut at, mut column) = (Vec::new(), 0, 0);
        while let Some(plain) =
            line.as_bytes()[at..].iter().position(|&byte| byte == b'\t' || byte > 0x7f)
        {
            let (length, width) = measure(&line[at + plain..], column + plain).unwrap_or((1, 1));
            (at, column) = (at + plain + length, column + plain + width);
            stops.push((at, column));
        }
        Columns { stops }
    }

    pub fn column_at(&self, offset: usize) -> usize {
        let passed = &self.stops[..self.stops.partition_point(|stop| stop.0 <= offset)];
        passed.last().map_or(offset, |(at, column)| column + offset - at)
    }

    /// The cells of `line`, from the one that holds `column`.
    pub fn cells_from<'a>(
        &self,
        line: &'a str,
        column: usize,
    ) -> impl Iterator<Item = Cell> + use<'a> {
        let passed = self.stops.partition_point(|stop| stop.1 <= column);
        let (start, first) = self.stops[..passed].last().copied().unwrap_or_default();
        // No cell is longer than this, so the skip stays among the plain ones.
        let plain = self
            .stops
            .get(passed)
            .map_or(line.len(), |next| next.0.saturating_sub(8))
            .saturating_sub(start);
        let skipped = plain.min(column - first);
        let (mut at, mut next) = (start + skipped, first + skipped);
        let cells = std::iter::from_fn(move || {
            let (length, width) = measure(&line[at..], next)?;
            let cell = Cell { bytes: at..at + length, columns: next..next + width };
            (at, next) = (cell.bytes.end, cell.columns.end);
            Some(cell)
        });
        cells.skip_while(move |cell| cell.columns.end <= column)
    }

    /// The cell boundary nearest to `column`.
    pub fn offset_near(&self, line: &str, column: f32) -> usize {
        let middle = |cell: &Cell| (cell.columns.start + cell.columns.end) as f32 / 2.0;
        let mut cells = self.cells_from(line, column as usize);
        cells.find(|cell| column < middle(cell)).map_or(line.len(), |cell| cell.bytes.start)
    }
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

    fn width(line: &str) -> usize {
        Columns::of(line).column_at(line.len())
    }

    fn offset_near(line: &str, column: f32) -> usize {
        Columns::of(line).offset_near(line, column)
    }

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
