//! The note grid as a tracker: rows of text, and the pointer on them.

use egui::{
    Align, Align2, FontId, Pos2, Rect, Response, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui,
    WidgetInfo, pos2, vec2,
};

use super::{Cell, Grid, Sheet};
use crate::cart::Rom;
use crate::cart::sound::{CHANNELS, ROWS, Sfx};
use crate::edit::sound::block::Field;
use crate::edit::sound::{patterns, sfx};
use crate::ide::sound::paint;
use crate::ide::theme;

/// The width of the row numbers.
pub const GUTTER: f32 = 26.0;
/// A lone sfx is shown in columns of this many rows.
pub const FOLD: usize = 16;
/// Each field's first character and width, within a cell of `CHARACTERS`.
const FIELDS: [(f32, f32); 5] = [(0.0, 2.0), (2.0, 1.0), (4.0, 1.0), (6.0, 1.0), (8.0, 1.0)];
const CHARACTERS: f32 = 9.0;

#[derive(Clone, Copy)]
struct Layout {
    area: Rect,
    is_folded: bool,
    row_height: f32,
    font_size: f32,
}

impl Layout {
    fn column_width(self) -> f32 {
        (self.area.width() - if self.is_folded { 0.0 } else { GUTTER }) / self.columns() as f32
    }

    fn columns(self) -> usize {
        if self.is_folded { ROWS / FOLD } else { CHANNELS }
    }

    fn cell(self, Cell { column, row }: Cell) -> Rect {
        let (across, down) = if self.is_folded { (row / FOLD, row % FOLD) } else { (column, row) };
        let corner =
            vec2(GUTTER + across as f32 * self.column_width(), down as f32 * self.row_height);
        let width = self.column_width() - if self.is_folded { GUTTER } else { 0.0 };
        Rect::from_min_size(self.area.min + corner, vec2(width, self.row_height))
    }

    fn field(self, cell: Cell, field: Field) -> Rect {
        let (rect, character) = (self.cell(cell), 0.6 * self.font_size);
        let (start, width) = FIELDS[field as usize];
        let left = (rect.center().x + (start - CHARACTERS / 2.0) * character).round();
        Rect::from_x_y_ranges(left..=left + width * character, rect.y_range())
    }

    fn hit(self, at: Pos2) -> (Cell, Field) {
        let left = self.area.left() + if self.is_folded { 0.0 } else { GUTTER };
        let across = (((at.x - left) / self.column_width()) as usize).min(self.columns() - 1);
        let down = ((at.y - self.area.top()) / self.row_height) as usize;
        let cell = match self.is_folded {
            true => Cell { column: 0, row: across * FOLD + down.min(FOLD - 1) },
            false => Cell { column: across, row: down.min(ROWS - 1) },
        };
        let distance = |&field: &Field| self.field(cell, field).distance_to_pos(at) as i32;
        (cell, Field::ALL.into_iter().min_by_key(distance).unwrap_or_default())
    }
}

impl Grid {
    /// `playheads` are the rows being heard, by column.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        sheet: Sheet,
        rom: &Rom,
        playheads: &[Option<usize>],
        follows: bool,
    ) -> Response {
        let is_folded = matches!(sheet, Sheet::Sfx(_));
        let rows = if is_folded { FOLD } else { ROWS } as f32;
        let row_height = (ui.available_height() / rows).floor().clamp(14.0, 30.0);
        let shown = ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, |ui| {
            let size = vec2(ui.available_width(), rows * row_height);
            let (area, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(Role::Grid, true, "Tracker"));
            let mut layout = Layout { area, is_folded, row_height, font_size: 0.0 };
            let widest = layout.cell(Cell::default()).width() / (0.6 * (CHARACTERS + 1.5));
            layout.font_size = (row_height - 2.5).min(widest).min(15.0);
            if let Some(at) = response.interact_pointer_pos() {
                let is_primary =
                    ui.input(|it| it.pointer.primary_down() || it.pointer.primary_released());
                if is_primary {
                    self.point(ui, layout.hit(at), response.double_clicked());
                } else if self.anchor.is_none() {
                    (self.cursor, self.field) = layout.hit(at);
                }
            }
            if std::mem::take(&mut self.has_moved) {
                ui.scroll_to_rect(layout.cell(self.cursor).expand(row_height), None);
            } else if let Some(&row) = playheads.iter().flatten().next().filter(|_| follows) {
                ui.scroll_to_rect(layout.cell(Cell { column: 0, row }), Some(Align::Center));
            }
            self.paint(ui, layout, sheet, rom, playheads);
            response
        });
        shown.inner
    }

    fn point(&mut self, ui: &Ui, (cell, field): (Cell, Field), is_double: bool) {
        let (is_new, is_shifted) = ui.input(|it| (it.pointer.any_pressed(), it.modifiers.shift));
        if is_new && !is_shifted {
            (self.anchor, self.field) = (None, field);
        } else if cell != self.cursor || is_double {
            self.anchor.get_or_insert(self.cursor);
        }
        self.cursor = cell;
    }

    fn paint(&self, ui: &Ui, layout: Layout, sheet: Sheet, rom: &Rom, playheads: &[Option<usize>]) {
        let (painter, colours, inks) = (ui.painter(), theme::colours(ui), paint::inks(ui));
        let (font, (columns, rows)) = (FontId::monospace(layout.font_size), self.block());
        let (dim, rule) = (colours.faint.gamma_multiply(0.55), Stroke::new(1.0, colours.border));
        let pace = if let Sheet::Pattern(it) = sheet { patterns::pace(rom, it) } else { None };
        for (column, slot) in sheet.slots(rom).into_iter().enumerate() {
            let sfx = slot.map(|it| Sfx::at(rom, it));
            let played = sfx.map_or(0, |sfx| {
                let own = sfx
                    .loop_rows()
                    .map_or(if layout.is_folded { sfx.rows() } else { ROWS }, |it| it.end);
                let fitting = |(speed, rows): (u8, usize)| {
                    (usize::from(speed) * rows).div_ceil(sfx.speed().into())
                };
                own.min(pace.map_or(ROWS, fitting))
            });
            for row in 0..ROWS {
                let (cell, rect) = (Cell { column, row }, layout.cell(Cell { column, row }));
                let is_selected =
                    self.anchor.is_some() && columns.contains(&column) && rows.contains(&row);
                let fills = [
                    (
                        row % 4 == 0,
                        colours.raised.gamma_multiply(if row % 16 == 0 { 0.9 } else { 0.5 }),
                    ),
                    (row == self.cursor.row, colours.accent.gamma_multiply(0.07)),
                    (is_selected, colours.selection),
                    (playheads.get(column) == Some(&Some(row)), colours.good.gamma_multiply(0.25)),
                ];
                for (_, fill) in fills.into_iter().filter(|it| it.0) {
                    painter.rect_filled(rect, 0, fill);
                }
                painter.vline(rect.left(), rect.y_range(), rule);
                if sfx.and_then(Sfx::loop_rows).is_some_and(|it| it.contains(&row)) {
                    painter.vline(
                        rect.left() + 2.0,
                        rect.y_range(),
                        Stroke::new(2.0, colours.warning.gamma_multiply(0.6)),
                    );
                }
                if column == 0 {
                    let colour = if row % 4 == 0 { colours.muted } else { colours.faint };
                    let at = pos2(rect.left() - 6.0, rect.center().y);
                    painter.text(at, Align2::RIGHT_CENTER, row, FontId::monospace(10.5), colour);
                }
                let write = |field: Field, text: &str, colour: egui::Color32| {
                    let colour = if row < played { colour } else { colour.gamma_multiply(0.4) };
                    painter.text(
                        layout.field(cell, field).left_center(),
                        Align2::LEFT_CENTER,
                        text,
                        font.clone(),
                        colour,
                    );
                };
                let Some(note) = sfx.map(|it| it.note(row)).filter(|it| it.volume > 0) else {
                    write(Field::Pitch, "··· · · ·", dim);
                    continue;
                };
                let digit = |value: u8| &"01234567"[value.into()..][..1];
                write(
                    Field::Pitch,
                    &format!("{:-<2}{}", sfx::letter(note.pitch), note.pitch / 12),
                    colours.text,
                );
                if note.custom {
                    let back = layout.field(cell, Field::Instrument).expand2(vec2(2.0, -1.0));
                    painter.rect_filled(back, 2, inks[8].gamma_multiply(0.25));
                }
                write(Field::Instrument, digit(note.waveform), paint::note_ink(&inks, note));
                write(Field::Volume, digit(note.volume), colours.muted);
                let (effect, colour) = if note.effect > 0 {
                    (digit(note.effect), colours.accent)
                } else {
                    ("·", dim)
                };
                write(Field::Effect, effect, colour);
            }
        }
        let cursor = layout.field(self.cursor, self.field).expand2(vec2(1.0, 0.0));
        painter.rect(
            cursor,
            2,
            colours.accent.gamma_multiply(0.2),
            Stroke::new(1.0, colours.accent),
            StrokeKind::Inside,
        );
    }
}
