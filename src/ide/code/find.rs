//! The bar under the tabs that finds text in every tab and included file, or goes to a line.

use std::ops::Range;

use egui::{Id, Key, RichText, Ui};

use super::page::Scroll;
use super::{CodeEditor, PageId, strip};
use crate::edit::{Workspace, text};
use crate::ide::commands::Command;
use crate::ide::editor::Bench;
use crate::ide::{icons, theme, widgets};

#[derive(Clone, Copy, PartialEq)]
pub enum Seek {
    /// The match at the selection if there is one, as while the query is typed.
    Here,
    Next,
    Previous,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Find,
    GoToLine,
}

#[derive(Default)]
pub struct Finder {
    open_for: Option<Purpose>,
    query: String,
    line: String,
    /// Which match the last search went to, from 1, and how many there were.
    tally: Option<(usize, usize)>,
    is_fresh: bool,
    pub has_keyboard: bool,
}

impl Finder {
    pub fn open_to_find(&mut self, selected: &str) {
        if !selected.is_empty() && !selected.contains('\n') {
            self.query = selected.into();
        }
        self.open(Purpose::Find);
    }

    pub fn open_to_go(&mut self) {
        self.line.clear();
        self.open(Purpose::GoToLine);
    }

    fn open(&mut self, purpose: Purpose) {
        (self.open_for, self.tally) = (Some(purpose), None);
        (self.is_fresh, self.has_keyboard) = (true, true);
    }

    pub fn has_query(&self) -> bool {
        !self.query.is_empty()
    }

    /// The text to mark wherever it shows.
    pub fn marked(&self) -> &str {
        if self.open_for == Some(Purpose::Find) { &self.query } else { "" }
    }
}

impl CodeEditor {
    /// Selects a match, going on through the other pages and round to the start.
    pub(super) fn find(&mut self, seek: Seek, workspace: &mut Workspace) {
        let pages = strip::pages(workspace);
        let in_page = |(index, id): (usize, &PageId)| {
            let found = text::matches(id.locate(workspace).1, &self.finder.query);
            found.into_iter().map(move |range| (index, range))
        };
        let found: Vec<(usize, Range<usize>)> =
            pages.iter().enumerate().flat_map(in_page).collect();
        if found.is_empty() {
            self.finder.tally = self.finder.has_query().then_some((0, 0));
            return;
        }
        let page = pages.iter().position(|id| *id == self.current).unwrap_or(0);
        let selected = self.page.selection.range();
        let from = if seek == Seek::Next { selected.end } else { selected.start };
        let ahead = found.partition_point(|(index, range)| (*index, range.start) < (page, from));
        let chosen = (ahead + found.len() - usize::from(seek == Seek::Previous)) % found.len();
        let (index, range) = found[chosen].clone();
        self.choose(pages[index].clone(), workspace);
        self.page.select(range.into(), Scroll::Centred);
        self.finder.tally = Some((chosen + 1, found.len()));
    }

    pub(super) fn find_bar(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let Some(purpose) = self.finder.open_for else { return };
        let pressed = |ui: &Ui, key| bench.has_keyboard && ui.input(|input| input.key_pressed(key));
        let is_entered = self.finder.has_keyboard && pressed(ui, Key::Enter);
        let mut closes = pressed(ui, Key::Escape);
        widgets::header(ui, |ui| {
            let is_changed = self.finder.field(ui, purpose, bench.has_keyboard);
            if purpose == Purpose::Find {
                let backwards = ui.input(|input| input.modifiers.shift);
                let entered =
                    is_entered.then_some(if backwards { Seek::Previous } else { Seek::Next });
                let seek = self.finder.buttons(ui).or(is_changed.then_some(Seek::Here)).or(entered);
                seek.into_iter().for_each(|seek| self.find(seek, bench.workspace));
            } else {
                if let Some(line) = self.finder.line.trim().parse().ok().filter(|_| is_changed) {
                    bench.workspace.close_step();
                    self.page.go_to_line(line);
                }
                ui.label(
                    RichText::new(format!("of {}", self.page.lines.all().len())).small().weak(),
                );
                closes |= is_entered;
            }
            closes |= widgets::from_right(ui, |ui| {
                widgets::icon_button(ui, icons::CLOSE, "Close the bar")
            })
            .clicked();
        });
        if closes {
            (self.finder.open_for, self.finder.has_keyboard) = (None, false);
            ui.request_repaint();
        }
    }
}

impl Finder {
    /// Returns whether its text changed.
    fn field(&mut self, ui: &mut Ui, purpose: Purpose, editor_has_keyboard: bool) -> bool {
        let id = Id::unique("find");
        let (text, name) = match purpose {
            Purpose::Find => (&mut self.query, "Find in all tabs"),
            Purpose::GoToLine => (&mut self.line, "Go to line"),
        };
        let is_astray =
            self.has_keyboard && editor_has_keyboard && !ui.memory(|it| it.has_focus(id));
        if std::mem::take(&mut self.is_fresh) || is_astray {
            widgets::focus_field(ui, id, 0..text.chars().count());
        }
        let width = (ui.available_width() - 190.0).clamp(80.0, 280.0);
        let field = widgets::field(text, id).font(egui::TextStyle::Monospace).hint_text(name);
        let field = ui.add(field.desired_width(width)).accessible_name(name);
        self.has_keyboard |= field.is_pointer_button_down_on() || field.clicked();
        field.changed()
    }

    fn buttons(&self, ui: &mut Ui) -> Option<Seek> {
        ui.spacing_mut().item_spacing.x = 2.0;
        let previous = widgets::command_button(ui, icons::CHEVRON_UP, Command::FindPrevious);
        let next = widgets::command_button(ui, icons::CHEVRON_DOWN, Command::FindNext);
        ui.add_space(4.0);
        if let Some((chosen, count)) = self.tally {
            let tally = match count {
                0 => RichText::new("No match").color(theme::colours(ui).warning),
                _ => RichText::new(format!("{chosen} of {count}")).weak(),
            };
            ui.label(tally.small());
        }
        previous.clicked().then_some(Seek::Previous).or(next.clicked().then_some(Seek::Next))
    }
}
