//! What a run has to say: `printh` lines, notices and its error, and the prompt's answers.

use std::collections::VecDeque;

use egui::{Frame, Id, Label, RichText, ScrollArea, Sense, Ui};

use crate::console::CartError;
use crate::ide::editor::Request;
use crate::ide::{icons, theme, widgets};
use crate::lang::Place;

const MOST_LINES: usize = 2000;
const FONT_SIZE: f32 = 12.0;
const LONGEST_LINE: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Printed,
    Note,
    Echo,
    Answer,
    Refusal,
}

struct Line {
    text: String,
    kind: Kind,
    place: Option<Place>,
    /// How many times in a row it came.
    count: u64,
}

#[derive(Default)]
pub struct Output {
    lines: VecDeque<Line>,
    error: Option<CartError>,
    /// While its field is open.
    filter: Option<String>,
    is_filter_new: bool,
}

impl Output {
    pub fn print(&mut self, text: &str) {
        self.add(text, Kind::Printed, None);
    }

    /// A click on it goes to `place`.
    pub fn note(&mut self, text: &str, place: Option<Place>) {
        self.add(text, Kind::Note, place);
    }

    pub fn echo(&mut self, line: &str) {
        self.add(&format!("> {line}"), Kind::Echo, None);
    }

    pub fn answer(&mut self, text: &str, is_refusal: bool) {
        if !text.is_empty() {
            self.add(text, if is_refusal { Kind::Refusal } else { Kind::Answer }, None);
        }
    }

    pub fn fail(&mut self, error: CartError) {
        self.error = Some(error);
    }

    pub fn forget_error(&mut self) {
        self.error = None;
    }

    pub fn clear(&mut self) {
        (self.lines, self.error) = Default::default();
    }

    fn add(&mut self, text: &str, kind: Kind, place: Option<Place>) {
        for line in text.split('\n') {
            let text = &line[..line.floor_char_boundary(LONGEST_LINE)];
            match self.lines.back_mut().filter(|last| last.text == text && last.kind == kind) {
                Some(last) => last.count += 1,
                None => self.lines.push_back(Line {
                    text: text.into(),
                    kind,
                    place: place.clone(),
                    count: 1,
                }),
            }
        }
        self.lines.drain(..self.lines.len().saturating_sub(MOST_LINES));
    }

    /// From right to left, at the end of the row of tabs.
    pub fn buttons(&mut self, ui: &mut Ui) {
        if widgets::icon_button(ui, icons::ERASER, "Clear the output").clicked() {
            self.clear();
        }
        if widgets::icon_button(ui, icons::SEARCH, "Filter the output").clicked() {
            self.filter = self.filter.is_none().then(String::new);
            self.is_filter_new = true;
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, is_typing: &mut bool) -> Option<Request> {
        if let Some(filter) = &mut self.filter {
            let field = widgets::code_field(filter, Id::unique("output filter"))
                .hint_text("Only lines with…");
            let field = Frame::new()
                .inner_margin(egui::Margin { bottom: 0, ..egui::Margin::same(8) })
                .show(ui, |ui| ui.add(field));
            let field = field.inner.accessible_name("Output filter");
            if std::mem::take(&mut self.is_filter_new) {
                field.request_focus();
            }
            *is_typing |= field.has_focus();
        }
        let clicked = self.error.as_ref().and_then(|error| Some((error, error_card(ui, error)?)));
        let mut request = clicked.map(|(error, place)| {
            Request::ShowError(Box::new(CartError { place, ..error.clone() }))
        });
        if self.lines.is_empty() && self.error.is_none() {
            widgets::hint(ui, "Errors, and what the cart writes with printh(), show here.");
        }
        let filter = self.filter.as_deref().unwrap_or_default().to_lowercase();
        let font = egui::FontId::monospace(FONT_SIZE);
        let (width, height) =
            ui.fonts_mut(|fonts| (fonts.glyph_width(&font, '0'), fonts.row_height(&font)));
        let columns = ((ui.available_width() - 28.0) / width).max(8.0) as usize;
        let lines = self
            .lines
            .iter()
            .filter(|line| filter.is_empty() || line.text.to_lowercase().contains(&filter));
        let rows: Vec<(&Line, &str)> = lines
            .flat_map(|line| wrapped(&line.text, columns).map(move |row| (line, row)))
            .collect();
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (2.0, height);
        let list = ScrollArea::vertical()
            .id_salt("output")
            .auto_shrink(false)
            .stick_to_bottom(true)
            .min_scrolled_height(0.0);
        list.content_margin(egui::Margin::symmetric(12, 6)).show_rows(
            ui,
            height,
            rows.len(),
            |ui, visible| {
                for &(line, text) in &rows[visible] {
                    if ui.horizontal(|ui| row_ui(ui, line, text)).inner {
                        request = line.place.clone().map(Request::ShowCode);
                    }
                }
            },
        );
        request
    }
}

/// Rows of equal height can be skipped without being laid out, so long lines are cut up here.
fn wrapped(line: &str, columns: usize) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let limit = (text.len() > columns).then(|| text.char_indices().nth(columns)).flatten();
        let Some((limit, _)) = limit else { return Some(text) };
        let (row, more) = text.split_at(text[..limit].rfind(' ').map_or(limit, |space| space + 1));
        rest = Some(more);
        Some(row)
    })
}

/// Returns whether it was clicked.
fn row_ui(ui: &mut Ui, line: &Line, text: &str) -> bool {
    let colours = theme::colours(ui);
    let colour = [colours.text, colours.warning, colours.muted, colours.good, colours.error]
        [line.kind as usize];
    let label = Label::new(RichText::new(text).monospace().size(FONT_SIZE).color(colour)).extend();
    let label = match line.place {
        Some(_) => ui
            .add(label.selectable(false).sense(Sense::click()))
            .on_hover_cursor(egui::CursorIcon::PointingHand),
        None => ui.add(label.selectable(true)),
    };
    if line.count > 1 && line.text.ends_with(text) {
        ui.label(RichText::new(format!("×{}", line.count)).small().color(colours.accent));
    }
    label.clicked() && line.place.is_some()
}

fn error_card(ui: &mut Ui, error: &CartError) -> Option<Place> {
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
                        clicked = Some(place.clone());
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
