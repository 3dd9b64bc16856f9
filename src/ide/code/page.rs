//! The view state of one code tab or included file.

use std::ops::Range;

use egui::Vec2;

use super::lines::Lines;
use super::notes::Notes;
use crate::edit::{Selection, cells, diff, differing, text};
use crate::ide::live::Mark;

/// How to bring the caret into view on the next frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Scroll {
    /// As little as will do, so that text does not move under the pointer.
    Barely,
    WithMargin,
    /// To the middle, unless it is in view already.
    Centred,
}

#[derive(Default)]
pub struct Page {
    pub lines: Lines,
    pub selection: Selection,
    /// The other carets.
    pub extra: Vec<Selection>,
    /// Each folded block, from its opener to its closer.
    pub folds: Vec<Range<usize>>,
    /// The column that Up and Down aim for, across shorter lines.
    pub goal_column: Option<usize>,
    pub offset: Vec2,
    pub scroll: Option<Scroll>,
    pub visible_rows: usize,
    /// A row and what went wrong there. It lasts until the text changes.
    pub error: Option<(usize, String)>,
    pub notes: Notes,
    /// By row, what there is to show of the run.
    pub marks: Vec<(usize, Mark)>,
}

impl Page {
    pub fn text(&self) -> &str {
        self.lines.text()
    }

    pub fn follow(&mut self, text: &str) {
        let Some((removed, _)) = differing(self.text(), text) else { return };
        // A reload can change lines both above and below the caret, which then stays on its own.
        let is_around = removed.start < self.selection.head && self.selection.head < removed.end;
        let (row, column) = self.caret();
        let row = is_around.then(|| diff::row_after(self.text(), text, row));
        let Some(moved) = self.lines.follow(text) else { return };
        self.selection = match row {
            Some(row) => Selection::caret(self.lines.offset_near(row, column as f32)),
            None => self.selection.map(|at| cells::snap(text, moved(at))),
        };
        self.notes.follow(&removed, &moved);
        self.folds.retain(|fold| removed.end <= fold.start || removed.start > fold.end);
        self.folds.iter_mut().for_each(|fold| *fold = moved(fold.start + 1) - 1..moved(fold.end));
        self.extra.clear();
        self.error = None;
    }

    pub fn select(&mut self, selection: Selection, scroll: Scroll) {
        self.selection = selection.map(|at| cells::snap(self.text(), at));
        (self.goal_column, self.scroll) = (None, Some(scroll));
        self.extra.clear();
        let (row, folds) = (self.caret().0, std::mem::take(&mut self.folds));
        self.folds = folds.into_iter().filter(|fold| !self.inside(fold).contains(&row)).collect();
    }

    /// The main one first.
    pub fn selections(&self) -> impl Iterator<Item = Selection> {
        [self.selection].into_iter().chain(self.extra.iter().copied())
    }

    /// Keeps a caret beside the main one, unless it runs into another.
    pub fn keep(&mut self, caret: Selection) {
        let caret = caret.map(|at| cells::snap(self.text(), at));
        let Range { start, end } = caret.range();
        if self
            .selections()
            .all(|it| it.head != caret.head && (it.range().end <= start || end <= it.range().start))
        {
            self.extra.push(caret);
        }
    }

    /// Adds a caret, which becomes the main one.
    pub fn add(&mut self, caret: Selection) {
        let others: Vec<_> = self.selections().collect();
        self.select(caret, Scroll::Barely);
        others.into_iter().for_each(|other| self.keep(other));
    }

    /// Puts the caret on the first word of a line, counted from 1, and returns its row.
    pub fn go_to_line(&mut self, line: usize) -> usize {
        let row = line.clamp(1, self.lines.all().len()) - 1;
        let at = text::home(self.text(), self.lines.all()[row].bytes.start);
        self.select(Selection::caret(at), Scroll::Centred);
        row
    }

    /// The caret's row and column.
    pub fn caret(&self) -> (usize, usize) {
        (self.lines.row_at(self.selection.head), self.lines.column_at(self.selection.head))
    }
}
