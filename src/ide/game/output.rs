//! What a run has to say: `printh` lines, notices and its error.

use std::collections::VecDeque;

use egui::{Frame, Label, RichText, ScrollArea, TextStyle, Ui};

use crate::console::CartError;
use crate::ide::{icons, theme, widgets};
use crate::lang::Place;

const MOST_LINES: usize = 2000;
const LONGEST_LINE: usize = 500;

struct Line {
    text: String,
    is_notice: bool,
}

#[derive(Default)]
pub struct Output {
    lines: VecDeque<Line>,
    error: Option<CartError>,
}

impl Output {
    pub fn print(&mut self, text: &str) {
        self.add(text, false);
    }

    pub fn note(&mut self, text: &str) {
        self.add(text, true);
    }

    pub fn fail(&mut self, error: CartError) {
        self.error = Some(error);
    }

    fn add(&mut self, text: &str, is_notice: bool) {
        for line in text.split('\n') {
            let text = line[..line.floor_char_boundary(LONGEST_LINE)].into();
            self.lines.push_back(Line { text, is_notice });
        }
        self.lines.drain(..self.lines.len().saturating_sub(MOST_LINES));
    }

    /// Returns a place that was clicked, with what went wrong there.
    pub fn ui(&mut self, ui: &mut Ui) -> Option<(Place, String)> {
        let colours = theme::colours(ui);
        ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top() - 0.5, (1.0, colours.border));
        widgets::header(ui, |ui| {
            widgets::caption(ui, "Output");
            let clear = |ui: &mut Ui| widgets::icon_button(ui, icons::ERASER, "Clear the output");
            if widgets::from_right(ui, clear).clicked() {
                *self = Output::default();
            }
        });
        let clicked = self.error.as_ref().and_then(|error| error_card(ui, error));
        if self.lines.is_empty() && self.error.is_none() {
            widgets::hint(ui, "Errors, and what the cart writes with printh(), show here.");
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        let height = ui.text_style_height(&TextStyle::Monospace);
        let list =
            ScrollArea::both().auto_shrink(false).stick_to_bottom(true).min_scrolled_height(0.0);
        list.content_margin(egui::Margin::symmetric(12, 8)).show_rows(
            ui,
            height,
            self.lines.len(),
            |ui, rows| {
                for line in self.lines.range(rows) {
                    let colour = if line.is_notice { colours.warning } else { colours.text };
                    let text = RichText::new(&line.text).monospace().color(colour);
                    ui.add(Label::new(text).extend().selectable(true));
                }
            },
        );
        clicked
    }
}

fn error_card(ui: &mut Ui, error: &CartError) -> Option<(Place, String)> {
    let colours = theme::colours(ui);
    let card = Frame::new().fill(colours.error.gamma_multiply(0.1)).corner_radius(theme::RADIUS);
    let mut clicked = None;
    let tallest = (ui.available_height() - 60.0).max(40.0);
    card.outer_margin(egui::Margin { bottom: 0, ..egui::Margin::same(12) }).inner_margin(10).show(
        ui,
        |ui| {
            let area = ScrollArea::vertical()
                .id_salt("error")
                .max_height(tallest)
                .min_scrolled_height(0.0);
            area.auto_shrink([false, true]).show(ui, |ui| {
                ui.add(
                    Label::new(RichText::new(&error.message).color(colours.error)).selectable(true),
                );
                for (place, text) in places(error) {
                    if ui.link(RichText::new(text).small().color(colours.muted)).clicked() {
                        clicked = Some((place.clone(), error.message.clone()));
                    }
                }
            });
        },
    );
    clicked
}

/// Where it went wrong, and the calls that led there.
fn places(error: &CartError) -> Vec<(&Place, String)> {
    if error.traceback.is_empty() {
        return vec![(&error.place, format!("{}, {}", error.stage, error.place))];
    }
    error.traceback.iter().map(|line| (&line.place, line.to_string())).collect()
}
