//! Where rows and columns are on screen, and the painting of those that are visible.

use std::ops::Range;

use egui::emath::GuiRounding;
use egui::text::LayoutJob;
use egui::{Align2, FontId, Painter, Pos2, Rect, TextFormat, Ui, Vec2, pos2, vec2};

use super::folds::Hidden;
use super::page::Page;
use super::{gutter, notes};
use crate::edit::cells;
use crate::ide::fonts::{self, MONOSPACE_ADVANCE};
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
    pub hidden: Hidden,
}

impl Grid {
    pub fn new(ui: &Ui, page: &Page) -> Grid {
        let density = ui.pixels_per_point();
        let settings = settings::of(ui);
        let mut cell = (CELL * f32::from(settings.font_size)).round_to_pixels(density);
        if settings.console_font {
            // The console's own cell, with a little more room between rows.
            cell = vec2(4.0, 8.0) * (cell.x * density / 4.0).round().max(1.0) / density;
        }
        let font = if settings.console_font { fonts::console } else { FontId::monospace };
        let digits = (page.lines.all().len().ilog10() + 1).max(3);
        Grid {
            font: font(cell.x / MONOSPACE_ADVANCE),
            hidden: page.hidden(),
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
        let place = vec2(column as f32, self.hidden.line_of(row) as f32) * self.cell;
        self.frame.min + vec2(self.gutter, PADDING.y) + (place - self.offset)
    }

    /// The row, and the column with its fraction, under a point.
    pub fn place(&self, point: Pos2) -> (usize, f32) {
        let place = (point - self.position(0, 0)) / self.cell;
        (self.hidden.row_of(place.y as usize), place.x)
    }

    pub fn caret_rect(&self, page: &Page) -> Rect {
        self.bar_at(page, page.selection.head)
    }

    fn bar_at(&self, page: &Page, offset: usize) -> Rect {
        let corner = self.position(page.lines.row_at(offset), page.lines.column_at(offset));
        Rect::from_min_size(corner - vec2(1.0, 0.0), vec2(2.0, self.cell.y))
    }

    fn cells_rect(&self, row: usize, columns: Range<usize>) -> Rect {
        Rect::from_min_max(
            self.position(row, columns.start),
            self.position(row, columns.end) + vec2(0.0, self.cell.y),
        )
    }

    /// Around what a range has of its first row, if that is in view.
    pub fn first_rect(&self, page: &Page, range: &Range<usize>) -> Option<Rect> {
        let row = page.lines.row_at(range.start);
        let end = range.end.min(page.lines.all()[row].bytes.end);
        let rect =
            self.cells_rect(row, page.lines.column_at(range.start)..page.lines.column_at(end));
        (self.hidden.row_of(self.hidden.line_of(row)) == row && rect.intersects(self.frame))
            .then_some(rect)
    }

    pub fn rows(&self, page: &Page) -> Vec<usize> {
        let [top, bottom] =
            [self.frame.min, self.frame.max].map(|it| self.hidden.line_of(self.place(it).0));
        (top..=bottom)
            .map(|line| self.hidden.row_of(line))
            .take_while(|&row| row < page.lines.all().len())
            .collect()
    }

    /// From the top left corner to the bottom right.
    pub fn bytes_in_view(&self, page: &Page) -> Range<usize> {
        let [(top, left), (bottom, right)] =
            [self.frame.min, self.frame.max].map(|it| self.place(it));
        page.lines.offset_near(top, left)..page.lines.offset_near(bottom, right + 1.0)
    }

    pub fn paint(
        &self,
        ui: &Ui,
        page: &Page,
        colours: &Colours,
        matches: &[Range<usize>],
        focused: bool,
    ) {
        let whole = ui.painter_at(self.frame);
        let code = ui.painter_at(self.frame.with_min_x(self.frame.left() + self.gutter - 1.0));
        let columns =
            self.place(code.clip_rect().min).1 as usize..self.place(self.frame.max).1 as usize + 1;
        let caret_row = page.lines.row_at(page.selection.head);

        let shown = self.bytes_in_view(page);
        let begun = matches[matches.partition_point(|it| it.end < shown.start)..].iter();
        for rect in
            begun.take_while(|it| it.start <= shown.end).filter_map(|it| self.first_rect(page, it))
        {
            code.rect_filled(rect.shrink2(vec2(0.0, 1.0)), 2, colours.warning.gamma_multiply(0.22));
        }
        for row in self.rows(page) {
            let (y, line) = (self.position(row, 0).y, &page.lines.all()[row]);
            let band = Rect::from_x_y_ranges(self.frame.x_range(), y..=y + self.cell.y);
            let mut number_colour = if row == caret_row { colours.text } else { colours.faint };
            let failure = page
                .error
                .as_ref()
                .filter(|(at, _)| *at == row)
                .map(|(_, message)| (message, colours.error));
            let problem = page
                .notes
                .problem_in(&line.bytes)
                .map(|it| (&it.message, notes::colour_of(it.severity, colours)));
            if failure.is_some() {
                whole.rect_filled(band, 0, colours.error.gamma_multiply(0.13));
            } else if row == caret_row && page.selection.is_empty() {
                whole.rect_filled(band, 0, colours.current_line);
            }
            let mut end = self.position(row, line.width + 1).x;
            if self.hidden.follows(row) {
                let pill = Rect::from_min_size(pos2(end, y + 3.0), vec2(22.0, self.cell.y - 6.0));
                code.rect_filled(pill, 4, colours.hover);
                code.text(
                    pill.center(),
                    Align2::CENTER_CENTER,
                    crate::ide::icons::MORE,
                    FontId::proportional(11.0),
                    colours.muted,
                );
                end = pill.right();
            }
            if let Some((message, colour)) = failure.or(problem) {
                number_colour = colour;
                let room = band.with_min_x(end + 2.0 * self.cell.x).with_max_x(band.right() - 12.0);
                if room.width() > 40.0 && room.left() > code.clip_rect().left() {
                    crate::ide::widgets::clipped_text(
                        ui,
                        room,
                        message,
                        FontId::proportional(12.0),
                        colour.gamma_multiply(0.85),
                    );
                }
            }
            gutter::paint_marks(&whole, self, band, page, row, colours);
            let number = LayoutJob::simple_singleline(
                (row + 1).to_string(),
                self.font.clone(),
                number_colour,
            );
            let digits = number.text.len() as f32 * self.cell.x;
            self.paint_job(
                &whole,
                pos2(self.frame.left() + self.gutter - PADDING.x - digits, y),
                number,
            );
            page.selections()
                .for_each(|it| self.paint_selection(&code, page, it.range(), row, colours));
            self.paint_line(&code, page, row, &columns, colours);
        }
        notes::paint(&code, self, page, colours);
        for selection in page.selections().filter(|_| focused) {
            code.rect_filled(self.bar_at(page, selection.head), 0, colours.accent);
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

    fn paint_selection(
        &self,
        painter: &Painter,
        page: &Page,
        selected: Range<usize>,
        row: usize,
        colours: &Colours,
    ) {
        let line = &page.lines.all()[row];
        if selected.is_empty()
            || selected.start > line.bytes.end
            || selected.end <= line.bytes.start
        {
            return;
        }
        let start = page.lines.column_at(selected.start.max(line.bytes.start));
        let takes_line_feed = selected.end > line.bytes.end;
        let end = if takes_line_feed { line.width + 1 } else { page.lines.column_at(selected.end) };
        let rect = self.cells_rect(row, start..end);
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
        let visible = page.lines.all()[row].columns.cells_from(text, columns.start);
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
