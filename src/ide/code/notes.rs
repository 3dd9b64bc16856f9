//! What the last analysis said of one page, which moves with the text until the next, and how it
//! is painted.

use std::ops::Range;

use egui::{Color32, Painter, Rect, Shape, pos2, vec2};

use super::grid::Grid;
use super::page::Page;
use crate::edit::text;
use crate::ide::theme::Colours;
use crate::lang::Span;
use crate::lang::analysis::{Analysis, Severity};

/// A hint is marked only under its start, since nothing is wrong.
const HINT_CELLS: usize = 2;

pub struct Remark {
    pub range: Range<usize>,
    pub severity: Severity,
    pub message: String,
}

#[derive(Default)]
pub struct Notes {
    /// Which analysis they are from.
    pub serial: usize,
    /// Where the page then began in its buffer.
    pub start: usize,
    /// Up to here the text is still as it was.
    pub unchanged: usize,
    pub remarks: Vec<Remark>,
    /// A line whose remarks are held back, because a name is still being typed in it.
    pub unfinished: Option<Range<usize>>,
    /// Openers with their closers, in order.
    pub pairs: Vec<[Range<usize>; 2]>,
}

pub fn colour_of(severity: Severity, colours: &Colours) -> Color32 {
    match severity {
        Severity::Error => colours.error,
        Severity::Warning => colours.warning,
        Severity::Hint => colours.good,
    }
}

impl Notes {
    pub fn of(
        analysis: &Analysis,
        serial: usize,
        file: Option<&str>,
        start: usize,
        text: &str,
    ) -> Notes {
        let within = |span: Span| {
            let location = analysis.source().location(span);
            let at = location.range.start.checked_sub(start).filter(|&at| at <= text.len())?;
            (location.file.as_deref() == file)
                .then(|| at..(location.range.end - start).min(text.len()))
        };
        let remarks = analysis.findings().iter().filter_map(|it| {
            let range = within(it.span)?;
            let range = if range.is_empty() { text::line_at(text, range.start) } else { range };
            Some(Remark { range, severity: it.severity, message: it.message.clone() })
        });
        let pairs =
            analysis.pairs().iter().filter_map(|it| Some([within(it.open)?, within(it.close)?]));
        let mut pairs: Vec<_> = pairs.collect();
        pairs.sort_by_key(|[open, _]| open.start);
        let remarks = remarks.collect();
        Notes { serial, start, unchanged: text.len(), remarks, unfinished: None, pairs }
    }

    /// Those that the change touched are dropped.
    pub fn follow(&mut self, removed: &Range<usize>, moved: impl Fn(usize) -> usize) {
        let carry = |range: &mut Range<usize>| {
            let is_kept = range.end <= removed.start || range.start >= removed.end;
            let start = if range.end <= removed.start {
                range.start
            } else {
                moved(range.end) - range.len().min(moved(range.end))
            };
            *range = start..start + range.len();
            is_kept
        };
        self.unchanged = self.unchanged.min(removed.start);
        self.remarks
            .retain_mut(|remark| remark.range.end != removed.start && carry(&mut remark.range));
        self.pairs.retain_mut(|pair| pair.iter_mut().all(carry));
    }

    /// The bracket or word at `offset`, then the one that goes with it.
    pub fn pair_at(&self, offset: usize) -> Option<[&Range<usize>; 2]> {
        let both_ways = self.pairs.iter().flat_map(|[open, close]| [[open, close], [close, open]]);
        let touched = both_ways.filter(|[own, _]| (own.start..=own.end).contains(&offset));
        touched.max_by_key(|[own, _]| own.start)
    }

    fn shown(&self) -> impl DoubleEndedIterator<Item = &Remark> {
        let is_held = |at| self.unfinished.as_ref().is_some_and(|line| line.contains(at));
        self.remarks.iter().filter(move |it| !is_held(&it.range.start))
    }

    /// The gravest error or warning that begins in a line.
    pub fn problem_in(&self, line: &Range<usize>) -> Option<&Remark> {
        let own = self.shown().filter(|it| (line.start..=line.end).contains(&it.range.start));
        own.filter(|it| it.severity != Severity::Hint).min_by_key(|it| it.severity)
    }
}

pub fn paint(painter: &Painter, grid: &Grid, page: &Page, colours: &Colours) {
    let shown = grid.bytes_in_view(page);
    for Remark { range, severity, .. } in page.notes.shown().rev() {
        if range.end < shown.start || range.start > shown.end {
            continue;
        }
        let Some(rect) = grid.first_rect(page, range) else { continue };
        let (colour, y) = (colour_of(*severity, colours), rect.bottom() - 2.5);
        if *severity == Severity::Hint {
            let ends = [
                pos2(rect.left() + 1.5, y),
                pos2(rect.left() + HINT_CELLS as f32 * grid.cell.x, y),
            ];
            painter.extend(Shape::dotted_line(&ends, colour.gamma_multiply(0.7), 4.0, 1.0));
        } else {
            paint_wave(painter, rect.with_min_x(rect.left().max(grid.frame.left())), y, colour);
        }
    }
    let pair = page.notes.pair_at(page.selection.head).filter(|_| page.selection.is_empty());
    for rect in pair.into_iter().flatten().filter_map(|range| grid.first_rect(page, range)) {
        painter.rect_filled(rect.shrink2(vec2(0.0, 1.0)), 3, colours.text.gamma_multiply(0.14));
    }
}

fn paint_wave(painter: &Painter, rect: Rect, y: f32, colour: Color32) {
    let steps = (rect.right().min(painter.clip_rect().right()) - rect.left()) / 2.5;
    let point = |step: usize| pos2(rect.left() + 2.5 * step as f32, y + [1.0, -1.0][step % 2]);
    painter.line((0..=(steps as usize).max(3)).map(point).collect(), (1.1, colour));
}
