//! The pen's two colours and its pattern, and the colours that the art is shown in.

use egui::{
    Color32, Context, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};

use crate::edit::Step;
use crate::edit::art::{Area, Ink, Palette};
use crate::ide::art::viewport::to_vec;
use crate::ide::art::{controls, edit};
use crate::ide::commands::Command;
use crate::ide::editor::Bench;
use crate::ide::{icons, theme, widgets};

const PATTERNS: [(u16, &str); 8] = [
    (0x0000, "Solid"),
    (0x8020, "An eighth"),
    (0xa0a0, "A quarter"),
    (0xa5a5, "Checks"),
    (0xfafa, "Three quarters"),
    (0xf0f0, "Rows"),
    (0xaaaa, "Columns"),
    (0x1248, "Diagonals"),
];

pub struct Pen {
    pub colours: [u8; 2],
    pattern: u16,
}

impl Default for Pen {
    fn default() -> Pen {
        Pen { colours: [7, 0], pattern: 0 }
    }
}

fn swatch(ui: &mut Ui, rect: Rect, colour: u8, name: &str, is_chosen: bool) -> Response {
    let response = ui.interact(rect, ui.scope_id().with(name), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, is_chosen, name));
    ui.painter().rect_filled(rect, 0, widgets::colour(colour));
    if is_chosen || response.hovered() {
        let width = if is_chosen { 2.0 } else { 1.0 };
        ui.painter().rect_stroke(
            rect,
            0,
            Stroke::new(width + 1.0, Color32::BLACK),
            StrokeKind::Inside,
        );
        ui.painter().rect_stroke(rect, 0, Stroke::new(width, Color32::WHITE), StrokeKind::Inside);
    }
    response
}

/// The squares of a table of swatches, row by row.
fn squares(
    ui: &mut Ui,
    columns: usize,
    rows: usize,
    size: Vec2,
) -> impl Iterator<Item = Rect> + use<> {
    let table = Area::new((0, 0), (columns as i32, rows as i32));
    let (rect, _) = ui.allocate_exact_size(to_vec(table.size()) * size, Sense::hover());
    ui.painter().rect_stroke(
        rect,
        0,
        Stroke::new(1.0, theme::colours(ui).hover),
        StrokeKind::Outside,
    );
    table.points().map(move |at| Rect::from_min_size(rect.min + to_vec(at) * size, size))
}

impl Pen {
    pub const HEIGHT: f32 = 56.0;

    pub fn ink(&self) -> Ink {
        Ink::Dither { colours: self.colours, pattern: self.pattern }
    }

    /// `shown` has the colour that each of the pen's stands for: 16, or 32 for the label.
    pub fn ui(&mut self, ui: &mut Ui, shown: &[u8], bench: &mut Bench) {
        self.pair(ui, shown);
        let columns = shown.len() / 2;
        let width = ((ui.available_width() - 36.0) / columns as f32).floor().clamp(8.0, 44.0);
        for ((index, &colour), rect) in
            (0..).zip(shown).zip(squares(ui, columns, 2, vec2(width, Self::HEIGHT / 2.0)))
        {
            let name = format!("Colour {index}");
            let response = swatch(ui, rect, colour, &name, self.colours[0] == index);
            for (pen, is_clicked) in
                self.colours.iter_mut().zip([response.clicked(), response.secondary_clicked()])
            {
                *pen = if is_clicked { index } else { *pen };
            }
            let number = Palette::number(colour);
            let alias =
                if number == index { String::new() } else { format!(", shown as {number}") };
            response.on_hover_text(format!("{name}{alias}. Right-click for the second colour."));
        }
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            let button =
                widgets::lit_button(ui, icons::DITHER, "Dither pattern", self.pattern != 0);
            egui::Popup::menu(&button.on_hover_text("Dither pattern"))
                .show(|ui| self.patterns(ui, shown));
            if shown.len() == 16 {
                let is_changed = Palette::of(bench.workspace.cart()) != Palette::default();
                let button = widgets::lit_button(ui, icons::PALETTE, "Hidden colours", is_changed);
                controls::popup(&button.on_hover_text("Show the art in other colours"), |ui| {
                    self.palette(ui, bench)
                });
            }
        });
    }

    /// The first colour over the second. A click swaps them.
    fn pair(&mut self, ui: &mut Ui, shown: &[u8]) {
        let (rect, response) = ui.allocate_exact_size(vec2(44.0, Self::HEIGHT), Sense::click());
        response
            .widget_info(|| WidgetInfo::labeled(Role::Button, true, Command::SwapColours.name()));
        for (colour, corner) in
            self.colours.into_iter().zip([vec2(0.0, 5.0), vec2(14.0, 21.0)]).rev()
        {
            let (square, rim) = (
                Rect::from_min_size(rect.min + corner, Vec2::splat(30.0)),
                theme::colours(ui).faint,
            );
            ui.painter().rect(
                square,
                4,
                widgets::colour(shown[usize::from(colour)]),
                Stroke::new(1.0, rim),
                StrokeKind::Inside,
            );
        }
        if widgets::with_key_tip(response, Command::SwapColours).clicked() {
            self.colours.reverse();
        }
    }

    fn patterns(&mut self, ui: &mut Ui, shown: &[u8]) {
        controls::note(ui, "Mixes in the second colour");
        ui.horizontal(|ui| {
            for (pattern, name) in PATTERNS {
                let (rect, _) = ui.allocate_exact_size(Vec2::splat(32.0), Sense::hover());
                let response = swatch(ui, rect.expand(3.0), 0, name, self.pattern == pattern);
                for (x, y) in Area::new((0, 0), (8, 8)).points() {
                    let colour = self.colours[usize::from(pattern >> (15 - y % 4 * 4 - x % 4) & 1)];
                    let pixel =
                        Rect::from_min_size(rect.min + to_vec((x, y)) * 4.0, Vec2::splat(4.0));
                    ui.painter().rect_filled(pixel, 0, widgets::colour(shown[usize::from(colour)]));
                }
                if response.on_hover_text(name).clicked() {
                    self.pattern = pattern;
                }
            }
        });
    }

    fn palette(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let (old, index) = (Palette::of(bench.workspace.cart()), self.colours[0]);
        let mut palette = old;
        ui.set_width(320.0);
        ui.label(format!("Show colour {index}"));
        for ((other, colour), rect) in (0..).zip(old.0).zip(squares(ui, 16, 1, vec2(20.0, 24.0))) {
            if swatch(ui, rect, colour, &format!("Slot {other}"), other == index).clicked() {
                self.colours[0] = other;
            }
        }
        ui.label("as");
        for (colour, rect) in (0..32).zip(squares(ui, 16, 2, vec2(20.0, 24.0))) {
            let (number, is_chosen) =
                (Palette::number(colour), old.0[usize::from(index)] == colour);
            if swatch(ui, rect, colour, &format!("Show as {number}"), is_chosen)
                .on_hover_text(number.to_string())
                .clicked()
            {
                palette = old.with(index, colour);
            }
        }
        controls::note(
            ui,
            "No pixel changes. The game shows these colours once it has run this line:",
        );
        ui.label(egui::RichText::new(old.lua()).monospace());
        ui.horizontal(|ui| {
            if ui.button("Copy the line").clicked() {
                copy_line(ui, bench);
            }
            if ui
                .add_enabled(old != Palette::default(), egui::Button::new("Usual colours"))
                .clicked()
            {
                palette = Palette::default();
            }
        });
        if palette != old {
            edit(bench, "Change the colours shown", Step::Whole, |cart| palette.store(cart));
        }
    }
}

pub fn copy_line(ctx: &Context, bench: &mut Bench) {
    let line = Palette::of(bench.workspace.cart()).lua();
    bench.notices.news(format!("Copied {line}"));
    ctx.copy_text(line);
}
