//! How two texts differ, line by line.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// Lines of the old text, and those of the new that take their place. They count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// Without their line feeds, so that a last line is like any other.
pub fn lines(text: &str) -> Vec<&str> {
    text.split('\n').collect()
}

pub fn hunks(old: &[&str], new: &[&str]) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let wide = |lines: Range<u32>| lines.start as usize..lines.end as usize;
    diff.hunks().map(|hunk| Hunk { old: wide(hunk.before), new: wide(hunk.after) }).collect()
}

/// The line of `new` that line `row` of `old` became, or the nearest if it is gone.
pub fn row_after(old: &str, new: &str, row: usize) -> usize {
    let hunks = hunks(&lines(old), &lines(new));
    match hunks.iter().rfind(|hunk| hunk.old.start <= row) {
        None => row,
        Some(hunk) if row >= hunk.old.end => hunk.new.end + (row - hunk.old.end),
        Some(hunk) => hunk.new.start + (row - hunk.old.start).min(hunk.new.len().saturating_sub(1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_followed_between_changes_above_and_below_it() {
        let rows = [0, 1, 2, 3].map(|row| row_after("a\nb\nc\nd", "x\ny\na\nB\nc", row));
        assert_eq!(rows, [2, 3, 4, 5]);
    }
}
