//! Where rows and columns are on screen, and the painting of those that are visible.

use std::ops::Range;

use egui::emath::GuiRounding;
use egui::text::LayoutJob;
use egui::{Align2, FontId, Painter, Pos2, Rect, TextFormat, Ui, Vec2, pos2, vec2};

use super::gutter;
use super::page::Page;
use crate::edit::{cells, text};
use crate::ide::fonts::MONOSPACE_ADVANCE;
use crate::ide::settings;
use crate::ide::theme::Colours;

/// As a share of the font's size.
const CELL: Vec2 = vec2(MONOSPACE_ADVANCE, 1.5);
/// Room above the first row, and on either side of the line numbers.
const PADDING: Vec2 = vec2(14.0, 8.0);

pub struct Grid {
    font: FontId,
    /// A whole number of the display's pixels, so that text and glyphs stay crisp.
    pub cell: Vec2,
    pub gutter: f32,
    /// The visible area, gutter included.
    pub frame: Rect,
    pub offset: Vec2,
}

impl Grid {
    pub fn new(ui: &Ui, page: &Page) -> Grid {
        let density = ui.pixels_per_point();
        let cell = (CELL * f32::from(settings::of(ui).font_size)).round_to_pixels(density);
        let digits = (page.lines.all().len().ilog10() + 1).max(3);
        Grid {
            font: FontId::monospace(cell.x / MONOSPACE_ADVANCE),
            cell,
            gutter: (digits as f32 * cell.x + 2.0 * PADDING.x).round_to_pixels(density),
            frame: ui.available_rect_before_wrap(),
            offset: page.offset,
        }
    }

    /// The size of the part that shows text.
    pub fn text_size(&self) -> Vec2 {
        self.frame.size() - vec2(self.gutter, PADDING.y)
    }

    pub fn position(&self, row: usize, column: usize) -> Pos2 {
        let place = vec2(column as f32, row as f32) * self.cell;
        self.frame.min + vec2(self.gutter, PADDING.y) + (place - self.offset)
    }

    /// The row, and the column with its fraction, under a point.
    pub fn place(&self, point: Pos2) -> (usize, f32) {
        let place = (point - self.position(0, 0)) / self.cell;
        (place.y as usize, place.x)
    }

    pub fn caret_rect(&self, page: &Page) -> Rect {
        let (row, column) = page.caret();
        Rect::from_min_size(self.position(row, column) - vec2(1.0, 0.0), vec2(2.0, self.cell.y))
    }

    pub fn paint(&self, ui: &Ui, page: &Page, colours: &Colours, sought: &str, focused: bool) {
        let whole = ui.painter_at(self.frame);
        let code = ui.painter_at(self.frame.with_min_x(self.frame.left() + self.gutter - 1.0));
        let (top, left) = self.place(code.clip_rect().min);
        let (bottom, right) = self.place(self.frame.max);
        let columns = left as usize..right as usize + 1;
        let caret_row = page.lines.row_at(page.selection.head);

        for row in top..page.lines.all().len().min(bottom + 1) {
            let y = self.position(row, 0).y;
            let band = Rect::from_x_y_ranges(self.frame.x_range(), y..=y + self.cell.y);
            let mut number_colour = if row == caret_row { colours.text } else { colours.faint };
            let errors = page.error.iter().map(|error| (error, colours.error));
            let mut remarks =
                errors.chain(page.warnings.iter().map(|warning| (warning, colours.warning)));
            if let Some(((_, message), colour)) = remarks.find(|((at, _), _)| *at == row) {
                number_colour = colour;
                whole.rect_filled(band, 0, colour.gamma_multiply(0.13));
                let x = self.position(row, page.lines.all()[row].width + 3).x;
                let font = FontId::proportional(12.0);
                code.text(pos2(x, band.center().y), Align2::LEFT_CENTER, message, font, colour);
            } else if row == caret_row && page.selection.is_empty() {
                whole.rect_filled(band, 0, colours.current_line);
            }
            gutter::paint_marks(&whole, self, band, page, row, colours);
            let number_end = pos2(self.frame.left() + self.gutter - PADDING.x, band.center().y);
            whole.text(number_end, Align2::RIGHT_CENTER, row + 1, self.font.clone(), number_colour);
            self.paint_matches(&code, row, page.lines.text_of(row), sought, colours);
            self.paint_selection(&code, page, row, colours);
            self.paint_line(&code, page, row, &columns, colours);
        }
        if focused {
            code.rect_filled(self.caret_rect(page), 0, colours.accent);
        }
    }

    /// What an input method is still composing, laid over the text at the caret.
    pub fn paint_composition(&self, ui: &Ui, page: &Page, text: &str, colours: &Colours) {
        let format = TextFormat {
            background: colours.raised,
            underline: egui::Stroke::new(1.0, colours.accent),
            ..TextFormat::simple(self.font.clone(), colours.text)
        };
        let job = LayoutJob::single_section(text.into(), format);
        self.paint_job(&ui.painter_at(self.frame), self.caret_rect(page).right_top(), job);
    }

    fn paint_matches(
        &self,
        painter: &Painter,
        row: usize,
        line: &str,
        sought: &str,
        colours: &Colours,
    ) {
        let mut cells = cells::of(line);
        for found in text::matches(line, sought) {
            let Some(first) = cells.find(|cell| cell.bytes.end > found.start) else { return };
            let end = first.columns.start + cells::width(&line[found]);
            let rect = Rect::from_min_max(
                self.position(row, first.columns.start),
                self.position(row + 1, end),
            );
            if rect.intersects(self.frame) {
                painter.rect_filled(
                    rect.shrink2(vec2(0.0, 1.0)),
                    2,
                    colours.warning.gamma_multiply(0.22),
                );
            }
        }
    }

    fn paint_selection(&self, painter: &Painter, page: &Page, row: usize, colours: &Colours) {
        let (selected, line) = (page.selection.range(), &page.lines.all()[row]);
        if selected.is_empty()
            || selected.start > line.bytes.end
            || selected.end <= line.bytes.start
        {
            return;
        }
        let start = page.lines.column_at(selected.start.max(line.bytes.start));
        let takes_line_feed = selected.end > line.bytes.end;
        let end = if takes_line_feed { line.width + 1 } else { page.lines.column_at(selected.end) };
        let rect = Rect::from_min_max(self.position(row, start), self.position(row + 1, end));
        painter.rect_filled(rect.intersect(self.frame), 0, colours.selection);
    }

    /// Lays out runs of ASCII together. Anything else is placed by itself, so that it cannot push
    /// the rest of the line off the grid.
    fn paint_line(
        &self,
        painter: &Painter,
        page: &Page,
        row: usize,
        columns: &Range<usize>,
        colours: &Colours,
    ) {
        let (text, spans) = (page.lines.text_of(row), &page.lines.all()[row].spans);
        let visible = cells::of(text).skip_while(|cell| cell.columns.end <= columns.start);
        let mut visible = visible.take_while(|cell| cell.columns.start < columns.end).peekable();
        let is_plain =
            |cell: &cells::Cell| matches!(text.as_bytes()[cell.bytes.start], b' '..=b'~');
        let colour_of = |cell: &cells::Cell| {
            let begun = &spans[..spans.partition_point(|span| span.start <= cell.bytes.start)];
            begun.last().map_or(colours.text, |span| span.colour)
        };
        while let Some(first) = visible.next() {
            let (mut bytes, colour) = (first.bytes.clone(), colour_of(&first));
            while let Some(cell) = visible
                .next_if(|cell| is_plain(&first) && is_plain(cell) && colour_of(cell) == colour)
            {
                bytes.end = cell.bytes.end;
            }
            if !text[bytes.clone()].trim_ascii().is_empty() {
                let job =
                    LayoutJob::simple_singleline(text[bytes].into(), self.font.clone(), colour);
                self.paint_job(painter, self.position(row, first.columns.start), job);
            }
        }
    }

    fn paint_job(&self, painter: &Painter, corner: Pos2, job: LayoutJob) {
        let galley = painter.layout_job(job);
        let lead = vec2(0.0, (self.cell.y - galley.size().y) / 2.0);
        painter.galley(corner + lead, galley, egui::Color32::PLACEHOLDER);
    }
}
