//! Lines of a whole program, counted from 0 across its tabs and includes, and what an edit of the
//! program does to them.

use super::Source;
use imara_diff::{Algorithm, Diff, InternedInput};
use std::ops::Range;

/// Where the lines of one version of a program are in another.
pub struct LineMap {
    /// Each stretch that differs, in the first version and in the second.
    changes: Vec<(Range<u32>, Range<u32>)>,
}

impl LineMap {
    pub fn between(from: &Source, to: &Source) -> LineMap {
        if from.text() == to.text() {
            return LineMap { changes: Vec::new() };
        }
        let diff = Diff::compute(Algorithm::Histogram, &InternedInput::new(from.text(), to.text()));
        LineMap { changes: diff.hunks().map(|hunk| (hunk.before, hunk.after)).collect() }
    }

    /// A reworded line is found by its place among those changed with it. `None` if it is gone.
    pub fn find(&self, line: u32) -> Option<u32> {
        let reached = self.changes.partition_point(|(from, _)| from.start <= line);
        let Some((from, to)) = self.changes[..reached].last() else { return Some(line) };
        match line.checked_sub(from.end) {
            Some(past) => Some(to.end + past),
            None => Some(to.start + (line - from.start)).filter(|line| to.contains(line)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_follow_insertions_rewordings_and_deletions() {
        let [from, to] = ["a\nb\nc\nd\ne\n", "new\na\nb2\nc\ne\n"].map(Source::standalone);
        let map = LineMap::between(&from, &to);
        assert_eq!(
            [0, 1, 2, 3, 4].map(|line| map.find(line)),
            [Some(1), Some(2), Some(3), None, Some(4)]
        );
    }
}
