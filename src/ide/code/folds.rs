//! Folded blocks: which rows are hidden, and the arrows that fold them.

use std::ops::Range;

use egui::{Align2, CursorIcon, FontId, Id, Rect, Role, Sense, Ui, WidgetInfo, pos2};

use super::grid::Grid;
use super::page::Page;
use crate::ide::{icons, theme};

const WIDTH: f32 = 13.0;

/// Runs of rows, in order and apart. A line is a row's place among those that show.
#[derive(Clone, Default)]
pub struct Hidden(Vec<Range<usize>>);

impl Hidden {
    pub fn line_of(&self, row: usize) -> usize {
        let above = self.0.iter().take_while(|run| run.start <= row);
        row - above.map(|run| run.end.min(row + 1) - run.start).sum::<usize>()
    }

    pub fn row_of(&self, line: usize) -> usize {
        self.0.iter().fold(
            line,
            |row, run| if run.start <= row { row.saturating_add(run.len()) } else { row },
        )
    }

    pub fn follows(&self, row: usize) -> bool {
        self.0.iter().any(|run| run.start == row + 1)
    }
}

impl Page {
    /// The rows between the first and last of a block.
    pub fn inside(&self, block: &Range<usize>) -> Range<usize> {
        self.lines.row_at(block.start) + 1..self.lines.row_at(block.end)
    }

    pub fn hidden(&self) -> Hidden {
        let mut runs: Vec<_> =
            self.folds.iter().map(|it| self.inside(it)).filter(|it| !it.is_empty()).collect();
        runs.sort_by_key(|run| (run.start, std::cmp::Reverse(run.end)));
        runs.dedup_by(|inner, outer| inner.start <= outer.end);
        Hidden(runs)
    }

    /// The largest block that opens on a row and has rows inside it.
    fn block_on(&self, row: usize) -> Option<Range<usize>> {
        let (line, below) = (&self.lines.all()[row].bytes, &self.lines.all().get(row + 1)?.bytes);
        let pairs = &self.notes.pairs
            [self.notes.pairs.partition_point(|[open, _]| open.start < line.start)..];
        let mut own = pairs.iter().take_while(|[open, _]| open.start < line.end);
        own.find(|[_, close]| close.start > below.end).map(|[open, close]| open.start..close.start)
    }

    /// Unfolds the block that opens on a row or else folds it, or the one that the row is in.
    pub fn toggle_fold(&mut self, row: usize) {
        if let Some(index) = self.folds.iter().position(|it| self.inside(it).start == row + 1) {
            self.folds.remove(index);
            return;
        }
        let mut blocks = (0..=row).rev().filter_map(|row| self.block_on(row));
        if let Some(block) = blocks.find(|block| row <= self.inside(block).end) {
            self.fold(block);
        }
    }

    pub fn fold_all(&mut self) {
        self.folds.clear();
        let mut row = 0;
        while row < self.lines.all().len() {
            let block = self.block_on(row);
            row = block.as_ref().map_or(row + 1, |block| self.inside(block).end);
            block.into_iter().for_each(|block| self.fold(block));
        }
    }

    fn fold(&mut self, block: Range<usize>) {
        if self.inside(&block).contains(&self.caret().0) {
            self.selection = (block.start..block.start).into();
        }
        self.extra.clear();
        self.folds.push(block);
    }
}

/// The arrows show while the pointer is over the gutter, and on folded rows.
pub fn ui(ui: &Ui, grid: &Grid, page: &mut Page) {
    let right = grid.frame.left() + grid.gutter - 1.0;
    let strip = Rect::from_x_y_ranges(right - WIDTH..=right, grid.frame.y_range());
    let response = ui.interact(strip, Id::unique("folds"), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Fold gutter"));
    let is_near = ui.rect_contains_pointer(grid.frame.with_max_x(right));
    for row in grid.rows(page) {
        let is_folded = grid.hidden.follows(row);
        if is_folded || is_near && page.block_on(row).is_some() {
            let icon = if is_folded { icons::CHEVRON_RIGHT } else { icons::CHEVRON_DOWN };
            let centre = pos2(strip.center().x, grid.position(row, 0).y + grid.cell.y / 2.0);
            ui.painter_at(strip).text(
                centre,
                Align2::CENTER_CENTER,
                icon,
                FontId::proportional(11.0),
                theme::colours(ui).muted,
            );
        }
    }
    let row = response
        .hover_pos()
        .map(|point| grid.place(point).0)
        .filter(|&row| row < page.lines.all().len());
    if let Some(row) = row.filter(|&row| grid.hidden.follows(row) || page.block_on(row).is_some())
        && response.on_hover_cursor(CursorIcon::PointingHand).clicked()
    {
        page.toggle_fold(row);
    }
}
