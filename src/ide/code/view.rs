//! The scrolling text area: the pointer, scrolling to the caret, and what screen readers and
//! input methods are told.

use std::ops::Range;

use egui::emath::GuiRounding;
use egui::{CursorIcon, Id, Pos2, Response, Role, ScrollArea, Sense, Ui, Vec2, WidgetInfo, vec2};

use super::grid::Grid;
use super::page::{Page, Scroll};
use super::{folds, gutter};
use crate::edit::{Selection, cells, text};
use crate::ide::theme;

const MULTI_CLICK_SECONDS: f64 = 0.4;
const MULTI_CLICK_DISTANCE: f32 = 4.0;

/// What one, two and three clicks select, and what a drag from them then grows by.
#[derive(Clone, Copy)]
enum Unit {
    Cell,
    Word,
    Line,
}

struct Press {
    time: f64,
    point: Pos2,
    unit: Unit,
    selected: Range<usize>,
    /// The carets that stay, for a press with Alt.
    others: Vec<Selection>,
}

#[derive(Default)]
pub struct View {
    press: Option<Press>,
    /// What an input method is still composing.
    pub composition: String,
    pub gutter_click: Option<gutter::Click>,
    /// The offset of the character under the pointer.
    pub pointed: Option<usize>,
    /// The same, when it has just been clicked with Ctrl.
    pub followed: Option<usize>,
}

impl View {
    pub fn id() -> Id {
        Id::unique("code")
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        page: &mut Page,
        salt: Id,
        matches: &[Range<usize>],
        focused: bool,
    ) -> (Response, Grid) {
        let mut grid = Grid::new(ui, page);
        page.visible_rows = (grid.text_size().y / grid.cell.y) as usize;
        let widest = page.lines.all().iter().map(|line| line.width).max().unwrap_or(0);
        let extent = vec2(
            widest as f32 + 6.0,
            (grid.hidden.line_of(page.lines.all().len()) + page.visible_rows / 2) as f32,
        );
        let content = (extent * grid.cell + vec2(grid.gutter, 0.0)).max(grid.frame.size());

        let mut area = ScrollArea::both().id_salt(salt).auto_shrink(false);
        if let Some(scroll) = page.scroll.take() {
            let offset = offset_for_caret(&grid, page, scroll);
            area = area.scroll_offset(offset.clamp(Vec2::ZERO, content - grid.frame.size()));
        }
        let shown = area.show_viewport(ui, |ui, viewport| {
            ui.set_min_size(content);
            page.offset = viewport.min.to_vec2().round_to_pixels(ui.pixels_per_point());
            grid.offset = page.offset;
            let response = ui.interact(grid.frame, View::id(), Sense::click_and_drag());
            self.pointed = response.hover_pos().and_then(|point| character_at(&grid, page, point));
            self.point(ui, &response, &grid, page);
            folds::ui(ui, &grid, page);
            grid.hidden = page.hidden();
            self.gutter_click = gutter::ui(ui, &grid, page);

            let colours = theme::colours(ui);
            grid.paint(ui, page, &colours, matches, focused);
            if focused {
                grid.paint_composition(ui, page, &self.composition, &colours);
                invite_input_method(ui, &grid, page);
            }
            response
        });
        let mut response = shown.inner.on_hover_cursor(CursorIcon::Text);
        // The message beside a line may not fit.
        let row = response
            .hover_pos()
            .map(|point| grid.place(point).0)
            .filter(|_| self.pointed.is_none());
        let failure =
            page.error.as_ref().filter(|(at, _)| Some(*at) == row).map(|(_, message)| message);
        let problem = || Some(&page.notes.problem_in(&page.lines.all().get(row?)?.bytes)?.message);
        if let Some(message) = failure.or_else(problem) {
            response = response.on_hover_text_at_pointer(message);
        }
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(page.text().into()),
            ..WidgetInfo::labeled(Role::MultilineTextInput, true, "Code text")
        });
        (response, grid)
    }

    fn point(&mut self, ui: &Ui, response: &Response, grid: &Grid, page: &mut Page) {
        let Some(point) = response.interact_pointer_pos() else { return };
        let (pressed, down, shift, time) = ui.input(|input| {
            let pointer = &input.pointer;
            (pointer.primary_pressed(), pointer.primary_down(), input.modifiers.shift, input.time)
        });
        let held = ui.input(|input| input.modifiers);
        if held.command {
            self.followed = character_at(grid, page, point).filter(|_| response.clicked());
            self.press = None;
            return;
        }
        // A menu for the text is about what was clicked, unless that is in the selection.
        if let Some(at) = self
            .pointed
            .filter(|at| response.secondary_clicked() && !page.selection.range().contains(at))
        {
            page.select(Selection::caret(at), Scroll::Barely);
        }
        let under = |point, unit| {
            let (row, column) = grid.place(point);
            let past_end = row >= page.lines.all().len();
            let at = if past_end { page.text().len() } else { page.lines.offset_near(row, column) };
            match unit {
                Unit::Cell => at..at,
                Unit::Word => text::word_at(page.text(), at),
                Unit::Line => {
                    let line = text::line_at(page.text(), at);
                    line.start..cells::next(page.text(), line.end)
                }
            }
        };
        if pressed {
            let point = ui.input(|input| input.pointer.press_origin()).unwrap_or(point);
            let repeated = self.press.take().filter(|last| {
                time - last.time < MULTI_CLICK_SECONDS
                    && last.point.distance(point) < MULTI_CLICK_DISTANCE
            });
            let unit = match repeated.map(|last| last.unit) {
                _ if point.x < grid.frame.left() + grid.gutter - grid.cell.x => Unit::Line,
                Some(Unit::Cell) => Unit::Word,
                Some(Unit::Word) => Unit::Line,
                Some(Unit::Line) | None => Unit::Cell,
            };
            let anchor = page.selection.anchor;
            let selected = if shift { anchor..anchor } else { under(point, unit) };
            let others = page.selections().filter(|_| held.alt).collect();
            self.press = Some(Press { time, point, unit, selected, others });
        }
        if let Some(Press { unit, selected, others, .. }) =
            self.press.as_ref().filter(|_| pressed || down)
        {
            let reached = under(point, *unit);
            let selection = if reached.start < selected.start {
                Selection { anchor: selected.end, head: reached.start }
            } else {
                Selection { anchor: selected.start, head: reached.end.max(selected.end) }
            };
            page.select(selection, Scroll::Barely);
            others.iter().for_each(|other| page.keep(*other));
            // A drag that is held past the edge keeps scrolling.
            ui.request_repaint();
        }
    }
}

fn character_at(grid: &Grid, page: &Page, point: Pos2) -> Option<usize> {
    let (row, column) = grid.place(point);
    let is_text = point.x >= grid.frame.left() + grid.gutter && column >= 0.0;
    let line = page.lines.all().get(row).filter(|_| is_text)?;
    let cell = line.columns.cells_from(page.lines.text_of(row), column as usize).next()?;
    Some(line.bytes.start + cell.bytes.start)
}

fn offset_for_caret(grid: &Grid, page: &Page, scroll: Scroll) -> Vec2 {
    let (row, column) = page.caret();
    let caret = vec2(column as f32, grid.hidden.line_of(row) as f32) * grid.cell;
    let room = grid.text_size() - grid.cell;
    let margin = if scroll == Scroll::Barely { Vec2::ZERO } else { vec2(4.0, 2.0) * grid.cell };
    // A jump starts from the left margin, and a step from where the view is.
    let start = if scroll == Scroll::Centred { vec2(0.0, page.offset.y) } else { page.offset };
    let mut offset = start.max(caret + margin - room).min(caret - margin);
    if scroll == Scroll::Centred && offset.y != page.offset.y {
        offset.y = caret.y - room.y / 2.0;
    }
    offset
}

fn invite_input_method(ui: &Ui, grid: &Grid, page: &Page) {
    // Both rectangles are the caret's, so that the candidates open beside it.
    let caret = grid.caret_rect(page);
    ui.output_mut(|output| {
        output.ime = Some(egui::output::IMEOutput {
            purpose: egui::IMEPurpose::Normal,
            rect: caret,
            cursor_rect: caret,
            should_interrupt_composition: false,
        });
    });
}
