//! The run in the code: breakpoints, the line that it stopped at, heat, and names to look into.

use egui::{CursorIcon, Id, Painter, Rect, Role, Sense, Shape, Ui, WidgetInfo, pos2, vec2};

use super::grid::Grid;
use super::page::Page;
use crate::edit::text;
use crate::ide::live::Mark;
use crate::ide::theme::{self, Colours};

/// The strip left of the line numbers.
const WIDTH: f32 = 20.0;
const DOT: f32 = 4.5;

pub struct Click {
    pub row: usize,
    pub asks_condition: bool,
}

pub fn ui(ui: &Ui, grid: &Grid, page: &Page) -> Option<Click> {
    let strip = grid.frame.with_max_x(grid.frame.left() + WIDTH);
    let response = ui.interact(strip, Id::unique("breakpoints"), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Breakpoint gutter"));
    let row = grid.place(response.hover_pos()?).0;
    if row >= page.lines.all().len() {
        return None;
    }
    let centre = pos2(strip.center().x, grid.position(row, 0).y + grid.cell.y / 2.0);
    ui.painter_at(strip).circle_filled(centre, DOT, theme::colours(ui).error.gamma_multiply(0.35));
    let response = response.on_hover_cursor(CursorIcon::PointingHand);
    let response = response
        .on_hover_text_at_pointer("Click for a breakpoint, right-click for one with a condition");
    (response.clicked() || response.secondary_clicked())
        .then(|| Click { row, asks_condition: response.secondary_clicked() })
}

/// `band` is the whole row, gutter included.
pub fn paint_marks(
    painter: &Painter,
    grid: &Grid,
    band: Rect,
    page: &Page,
    row: usize,
    colours: &Colours,
) {
    let centre = pos2(band.left() + WIDTH / 2.0, band.center().y);
    for &(_, mark) in page.marks.iter().filter(|(at, _)| *at == row) {
        match mark {
            Mark::Breakpoint { has_condition: false } => {
                _ = painter.circle_filled(centre, DOT, colours.error)
            }
            Mark::Breakpoint { has_condition: true } => {
                _ = painter.circle_stroke(centre, DOT - 1.0, (2.0, colours.error))
            }
            Mark::Stopped => {
                painter.rect_filled(band, 0, colours.warning.gamma_multiply(0.16));
                let tip = pos2(band.left() + grid.gutter - 3.0, centre.y);
                let corners = vec![tip, tip + vec2(-7.0, 5.0), tip + vec2(-7.0, -5.0)];
                painter.add(Shape::convex_polygon(corners, colours.warning, egui::Stroke::NONE));
            }
            Mark::Heat(share) => {
                // On a scale of powers, since a line of 1% matters as well as one of 50%.
                let heat = (1.0 + share.log10() / 3.5).clamp(0.08, 1.0);
                let bar = band
                    .with_max_x(band.left() + (grid.gutter - 8.0) * heat)
                    .shrink2(vec2(0.0, 1.0));
                painter.rect_filled(
                    bar,
                    2,
                    colours
                        .warning
                        .lerp_to_gamma(colours.error, heat)
                        .gamma_multiply(0.2 + 0.35 * heat),
                );
                if share >= 0.005 {
                    let at = pos2(band.right() - 16.0, centre.y);
                    painter.text(
                        at,
                        egui::Align2::RIGHT_CENTER,
                        format!("{:.1}%", 100.0 * share),
                        egui::FontId::proportional(11.0),
                        colours.warning,
                    );
                }
            }
        }
    }
}

/// With the fields that lead to it, as in `p.dy`.
pub fn name_at(code: &str, at: usize) -> Option<String> {
    let word = text::word_at(code, at);
    let lead = code[..word.start]
        .trim_end_matches(|it: char| it.is_alphanumeric() || it == '_' || it == '.');
    let name = code[lead.len()..word.end].rsplit("..").next()?;
    let is_name =
        name.starts_with(|it: char| it.is_alphabetic() || it == '_') && !name.ends_with('.');
    is_name.then(|| name.into())
}
