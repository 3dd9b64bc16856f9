//! The panel on the left: every tab and included file, their functions, and what each costs.

use std::collections::HashSet;

use egui::{RichText, Ui};

use super::{CodeEditor, PageId, drawer, strip};
use crate::edit::Workspace;
use crate::ide::editor::Bench;
use crate::ide::{icons, theme, widgets};
use crate::lang::{Location, Span};

const INDENT: f32 = 10.0;

#[derive(Default)]
pub struct Outline {
    /// Which analysis the entries are from.
    serial: usize,
    entries: Vec<Entry>,
    by_cost: bool,
    /// The entry that the list last scrolled to.
    followed: Option<usize>,
}

struct Entry {
    page: PageId,
    name: String,
    tokens: usize,
    span: Span,
    /// A page's own entry has none.
    function: Option<Function>,
}

struct Function {
    location: Location,
    depth: usize,
    is_unused: bool,
}

impl CodeEditor {
    fn list_entries(&self, workspace: &Workspace) -> Vec<Entry> {
        let (analysis, source) = (&self.analysis, self.analysis.source());
        let unused = analysis.findings().iter().filter(|it| it.rule == "unused-function");
        let unused: HashSet<u32> = unused.map(|it| it.span.start).collect();
        let mut entries = Vec::new();
        for page in strip::pages(workspace) {
            let (start, text) = page.locate(workspace);
            let (file, (prefix, name)) = (page.buffer.file(), strip::title(&page, workspace));
            let span = source.extent(file, start..start + text.len()).unwrap_or_default();
            let name = if name.is_empty() { format!("Tab {prefix}") } else { name };
            entries.push(Entry {
                page: page.clone(),
                name,
                tokens: analysis.tokens_in(span),
                span,
                function: None,
            });
            let all = analysis.outline();
            let begun = all[all.partition_point(|it| it.span.start < span.start)..].iter();
            let own = begun.take_while(|it| it.span.start < span.end).filter_map(|it| {
                let location =
                    Some(source.location(it.name_span)).filter(|it| it.file.as_deref() == file)?;
                let function = Function {
                    location,
                    depth: it.depth,
                    is_unused: unused.contains(&it.name_span.start),
                };
                Some(Entry {
                    page: page.clone(),
                    name: it.name.clone(),
                    tokens: analysis.tokens_in(it.span),
                    span: it.span,
                    function: Some(function),
                })
            });
            entries.extend(own);
        }
        if self.outline.by_cost {
            entries.retain(|it| it.function.is_some());
            entries.sort_by_key(|it| std::cmp::Reverse(it.tokens));
        }
        entries
    }

    pub(super) fn outline_ui(&mut self, ui: &mut Ui, bench: &mut Bench) {
        widgets::header(ui, |ui| {
            widgets::caption(ui, "Outline");
            widgets::from_right(ui, |ui| {
                const SORT: &str = "Costliest functions first";
                if widgets::lit_button(ui, icons::CHART, SORT, self.outline.by_cost)
                    .on_hover_text(SORT)
                    .clicked()
                {
                    (self.outline.by_cost, self.outline.serial) = (!self.outline.by_cost, 0);
                    self.exact(bench.workspace);
                }
                if ui.available_width() > 50.0 {
                    ui.label(RichText::new("tokens").small().color(theme::colours(ui).faint));
                }
            });
        });
        if self.is_current && self.outline.serial != self.serial {
            (self.outline.entries, self.outline.serial) =
                (self.list_entries(bench.workspace), self.serial);
        }
        let caret = self.caret_offset().unwrap_or(0);
        let Outline { entries, by_cost, followed, .. } = &mut self.outline;
        if self.is_current && self.analysis.outline().is_empty() && entries.len() < 2 {
            return widgets::hint(
                ui,
                "Functions that you declare are listed here, with what they cost in tokens.",
            );
        }
        let holds_caret = |it: &Entry| {
            it.page == self.current
                && it.function.is_some()
                && (it.span.start..=it.span.end).contains(&caret)
        };
        let (selected, mut chosen) = (entries.iter().rposition(holds_caret), None);
        // Between functions the list stays where it is, unless that is in another tab.
        let stay = followed.filter(|&it| entries.get(it).is_some_and(|it| it.page == self.current));
        let here =
            selected.or(stay).or_else(|| entries.iter().position(|it| it.page == self.current));
        let reveal = here.filter(|_| std::mem::replace(followed, here) != here && !*by_cost);
        drawer::list(ui, entries.len(), reveal, |ui, index| {
            if entry_ui(ui, &entries[index], *by_cost, selected == Some(index)) {
                chosen = Some(index);
            }
        });
        match chosen.map(|index| &self.outline.entries[index]) {
            Some(Entry { function: Some(function), .. }) => {
                self.jump(&function.location.clone(), bench.workspace)
            }
            Some(Entry { page, .. }) => self.choose(page.clone(), bench.workspace),
            None => {}
        }
    }
}

/// Returns whether it was clicked.
fn entry_ui(
    ui: &mut Ui,
    Entry { name, tokens, function, .. }: &Entry,
    is_flat: bool,
    is_selected: bool,
) -> bool {
    let colours = theme::colours(ui);
    let (rect, response) = ui.allocate_exact_size(
        egui::vec2(ui.available_width(), widgets::ROW_HEIGHT),
        egui::Sense::click(),
    );
    let is_unused = function.as_ref().is_some_and(|it| it.is_unused);
    let label =
        || format!("{name}: {tokens} tokens{}", if is_unused { ", never used" } else { "" });
    response
        .widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_selected, label()));
    if is_selected || response.hovered() {
        ui.painter().rect_filled(rect, theme::RADIUS, colours.raised);
    }
    let (font, colour, depth) = match function {
        None => (crate::ide::fonts::strong(12.5), colours.text, 0),
        Some(it) => {
            let colour = if is_unused {
                colours.warning
            } else if is_selected {
                colours.text
            } else {
                colours.muted
            };
            (
                egui::FontId::proportional(13.0),
                colour,
                if is_flat { 0 } else { 1 + it.depth.min(3) },
            )
        }
    };
    let inside = rect.shrink2(egui::vec2(8.0, 0.0));
    let cost_colour = if function.is_some() { colours.faint } else { colours.muted };
    let cost = ui.painter().text(
        inside.right_center(),
        egui::Align2::RIGHT_CENTER,
        tokens,
        egui::FontId::proportional(11.0),
        cost_colour,
    );
    let room =
        inside.with_min_x(inside.left() + INDENT * depth as f32).with_max_x(cost.left() - 6.0);
    widgets::clipped_text(ui, room, name, font, colour);
    response.on_hover_ui(|ui| _ = ui.label(label())).clicked()
}
