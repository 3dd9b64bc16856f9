//! The panel under the code: problems, token hints, references and the API reference.

use egui::{
    Align2, Color32, FontId, Frame, Id, Panel, Response, Role, ScrollArea, Sense, Ui, WidgetInfo,
    vec2,
};

use super::navigate::counted;
use super::page::Scroll;
use super::{CodeEditor, hover, notes};
use crate::ide::editor::Bench;
use crate::ide::{icons, theme, widgets};
use crate::lang::analysis::{Finding, Severity};
use crate::lang::{Location, Source, Span, api};

/// How much of a line shows on either side of a reference.
const CONTEXT: u32 = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Shelf {
    Problems,
    Hints,
    References,
    Help,
}

#[derive(Default)]
pub struct Drawer {
    pub open: Option<Shelf>,
    pub references: Vec<Row>,
    /// What the API reference is searched for.
    pub topic: String,
    pub has_keyboard: bool,
    is_shown: bool,
}

pub struct Row {
    pub location: Location,
    text: String,
    place: String,
}

impl Row {
    fn new(source: &Source, span: Span, text: String) -> Row {
        Row { location: source.location(span), text, place: source.place(span.start).to_string() }
    }

    pub fn of_line(source: &Source, span: Span) -> Row {
        let before =
            source.text_of(Span { start: span.start.saturating_sub(CONTEXT), end: span.start });
        let after = source.text_of(Span { start: span.start, end: span.end + CONTEXT });
        let line = before.rsplit('\n').take(1).chain(after.lines().take(1)).collect::<String>();
        Row::new(source, span, line.trim().into())
    }

    fn ui(&self, ui: &mut Ui, mark: Option<(&str, Color32)>, room: f32) -> Response {
        let colours = theme::colours(ui);
        let (rect, response) = ui.allocate_exact_size(
            vec2(ui.available_width() - room, widgets::ROW_HEIGHT),
            Sense::click(),
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &self.text));
        if response.hovered() {
            ui.painter().rect_filled(rect, theme::RADIUS, colours.raised);
        }
        let (mut inside, small) = (rect.shrink2(vec2(8.0, 0.0)), FontId::proportional(12.0));
        let place = ui.painter().text(
            inside.right_center(),
            Align2::RIGHT_CENTER,
            &self.place,
            FontId::proportional(11.0),
            colours.muted,
        );
        inside.max.x = place.left() - 10.0;
        if let Some((icon, colour)) = mark {
            inside.min.x = ui
                .painter()
                .text(inside.left_center(), Align2::LEFT_CENTER, icon, small.clone(), colour)
                .right()
                + 7.0;
        }
        let font = if mark.is_some() { small } else { FontId::monospace(12.0) };
        let width =
            ui.painter().layout_no_wrap(self.text.clone(), font.clone(), colours.text).size().x;
        widgets::clipped_text(ui, inside, &self.text, font, colours.text);
        if width > inside.width() { response.on_hover_text(&self.text) } else { response }
    }
}

impl CodeEditor {
    pub(super) fn drawer_ui(&mut self, ui: &mut Ui, bench: &mut Bench) {
        self.drawer.has_keyboard &= self.drawer.open == Some(Shelf::Help);
        let was_shown = std::mem::replace(&mut self.drawer.is_shown, self.drawer.open.is_some());
        let Some(shelf) = self.drawer.open else { return };
        if !was_shown {
            self.page.scroll.get_or_insert(Scroll::WithMargin);
        }
        let panel = Panel::bottom("code drawer").frame(Frame::new().fill(theme::colours(ui).panel));
        let most = (ui.available_height() - 120.0).max(100.0);
        let shown =
            panel.resizable(true).default_size(200.0).size_range(100.0..=most).show(ui, |ui| {
                ui.take_available_space();
                widgets::header(ui, |ui| self.shelves(ui, shelf));
                match shelf {
                    Shelf::Problems | Shelf::Hints => {
                        self.findings_ui(ui, shelf == Shelf::Hints, bench)
                    }
                    Shelf::References => self.references_ui(ui, bench),
                    Shelf::Help => self.help_ui(ui),
                }
            });
        crate::ide::notices::keep_above(ui, shown.response.rect.height());
    }

    fn shelves(&mut self, ui: &mut Ui, open: Shelf) {
        let count = |severity| self.analysis.count(severity);
        ui.spacing_mut().item_spacing.x = 0.0;
        for (shelf, name, count) in [
            (Shelf::Problems, "Problems", count(Severity::Error) + count(Severity::Warning)),
            (Shelf::Hints, "Hints", count(Severity::Hint)),
            (Shelf::References, "Uses", self.drawer.references.len()),
            (Shelf::Help, "API", 0),
        ] {
            let name = if count > 0 { format!("{name} ({count})") } else { name.into() };
            if widgets::tab(ui, "", &name, shelf == open).clicked() {
                self.drawer.open = Some(shelf);
            }
        }
        if widgets::from_right(ui, |ui| widgets::icon_button(ui, icons::CLOSE, "Close the panel"))
            .clicked()
        {
            self.drawer.open = None;
        }
    }

    fn findings_ui(&mut self, ui: &mut Ui, are_hints: bool, bench: &mut Bench) {
        let (analysis, colours) = (self.analysis.clone(), theme::colours(ui));
        let findings =
            analysis.findings().iter().filter(|it| (it.severity == Severity::Hint) == are_hints);
        let mut findings: Vec<&Finding> = findings.collect();
        findings.sort_by_key(|it| it.severity);
        if findings.is_empty() {
            return widgets::hint(
                ui,
                match (are_hints, analysis.count(Severity::Error)) {
                    (false, _) => "No errors or warnings.",
                    (true, 0) => "No way to save a token was found.",
                    (true, _) => "Hints come back once the errors are mended.",
                },
            );
        }
        if are_hints {
            let saving = findings.iter().flat_map(|it| &it.fix).map(|fix| fix.saving).sum();
            let bar =
                Frame::new().inner_margin(egui::Margin { left: 14, right: 6, top: 6, bottom: 0 });
            bar.show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.label(
                        egui::RichText::new(format!(
                            "The same code in about {} less.",
                            counted(saving, "token")
                        ))
                        .small()
                        .weak(),
                    );
                    if widgets::from_right(ui, |ui| ui.button("Apply all")).clicked() {
                        self.save_tokens(bench);
                    }
                })
            });
        }
        list(ui, findings.len(), None, |ui, index| {
            let Finding { severity, span, message, fix, .. } = findings[index];
            let icon = [icons::ALERT, icons::WARNING, icons::SPARKLES][*severity as usize];
            let row = Row::new(analysis.source(), *span, message.clone());
            ui.horizontal(|ui| {
                if row.ui(ui, Some((icon, notes::colour_of(*severity, &colours))), 40.0).clicked() {
                    self.jump(&row.location, bench.workspace);
                }
                // A fix is for the code as it was analysed.
                if let Some(fix) = fix
                    && ui
                        .link(egui::RichText::new("Fix").small())
                        .accessible_name(&fix.title)
                        .on_hover_text(&fix.title)
                        .clicked()
                    && self.is_current
                    && std::sync::Arc::ptr_eq(&analysis, &self.analysis)
                {
                    self.rewrite("Fix", &analysis.rewrites(fix), bench);
                    self.exact(bench.workspace);
                }
            });
        });
    }

    fn references_ui(&mut self, ui: &mut Ui, bench: &mut Bench) {
        if self.drawer.references.is_empty() {
            let key = crate::ide::commands::Command::FindUses.key_text(ui);
            return widgets::hint(
                ui,
                &format!("Put the caret on a name and press {key} to list its uses."),
            );
        }
        list(ui, self.drawer.references.len(), None, |ui, index| {
            let row = &self.drawer.references[index];
            if row.ui(ui, None, 0.0).clicked() {
                self.jump(&row.location.clone(), bench.workspace);
            }
        });
    }

    fn help_ui(&mut self, ui: &mut Ui) {
        let Drawer { topic, has_keyboard, .. } = &mut self.drawer;
        Frame::new().inner_margin(egui::Margin { left: 12, right: 12, top: 8, bottom: 0 }).show(
            ui,
            |ui| {
                let field =
                    widgets::code_field(topic, Id::unique("topic")).hint_text("Search the API");
                let field = ui.add(field).accessible_name("Search the API");
                *has_keyboard = field.has_focus() || field.is_pointer_button_down_on();
            },
        );
        let sought = topic.trim().to_lowercase();
        let ranked = api::ENTRIES.iter().filter_map(|entry| {
            let is_named = entry.names().any(|name| name == sought);
            let is_about =
                || [&entry.text, entry.topic].iter().any(|it| it.to_lowercase().contains(&sought));
            let in_heading = entry.names().any(|name| name.contains(&sought));
            (in_heading || is_about()).then_some(((!is_named, !in_heading), entry))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        if ranked.is_empty() {
            return widgets::hint(ui, "Nothing in the API matches that.");
        }
        ScrollArea::vertical()
            .id_salt(&sought)
            .auto_shrink(false)
            .content_margin(egui::Margin::symmetric(14, 4))
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                for (_, entry) in ranked {
                    hover::entry(ui, entry.heading, &entry.text, entry.example);
                    ui.add_space(10.0);
                }
            });
    }
}

/// Rows of one height, of which only the visible are made.
pub fn list(ui: &mut Ui, count: usize, reveal: Option<usize>, mut row: impl FnMut(&mut Ui, usize)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = widgets::ROW_HEIGHT;
    let area = ScrollArea::vertical().auto_shrink(false).content_margin(6);
    area.show_rows(ui, widgets::ROW_HEIGHT, count, |ui, visible| {
        if let Some(index) = reveal {
            let below = (index as f32 - visible.start as f32) * widgets::ROW_HEIGHT;
            let top = ui.cursor().min + egui::vec2(0.0, below);
            ui.scroll_to_rect(egui::Rect::from_pos(top).expand(3.0 * widgets::ROW_HEIGHT), None);
        }
        visible.for_each(|index| row(ui, index))
    });
}
