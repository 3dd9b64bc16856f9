//! The bar under the tabs that finds and replaces in every tab and included file, or goes to a line.

use std::ops::Range;

use egui::{Id, Key, RichText, Ui};

use super::navigate::counted;
use super::page::Scroll;
use super::search::{Query, Search};
use super::{CodeEditor, PageId, strip};
use crate::edit::{Workspace, text};
use crate::ide::commands::Command;
use crate::ide::editor::Bench;
use crate::ide::{icons, theme, widgets};
use crate::lang::{Location, Rewrite};

#[derive(Clone, Copy, PartialEq)]
pub enum Seek {
    /// The match at the selection if there is one, as while the query is typed.
    Here,
    Next,
    Previous,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Find,
    Replace,
    GoToLine,
}

#[derive(Default)]
pub struct Finder {
    open_for: Option<Purpose>,
    query: Query,
    search: Option<Result<Search, regex::Error>>,
    /// Those of one page, until its text or the query changes.
    matches: Option<(PageId, Vec<Range<usize>>)>,
    substitute: String,
    line: String,
    /// Which match the last search went to, from 1, and how many there were.
    tally: Option<(usize, usize)>,
    is_fresh: bool,
    is_in_substitute: bool,
    pub has_keyboard: bool,
}

impl Finder {
    pub fn open(&mut self, purpose: Purpose, selected: &str) {
        if purpose != Purpose::GoToLine
            && !selected.is_empty()
            && !selected.contains('\n')
            && !self.has_keyboard
        {
            self.query.text =
                if self.query.is_regex { regex::escape(selected) } else { selected.into() };
            self.query_changed();
        }
        self.line.clear();
        (self.open_for, self.tally) = (Some(purpose), None);
        (self.is_fresh, self.has_keyboard, self.is_in_substitute) = (true, true, false);
    }

    fn query_changed(&mut self) {
        (self.search, self.matches) = (self.query.search(), None);
    }

    pub fn forget_matches(&mut self) {
        self.matches = None;
    }

    pub fn is_open(&self) -> bool {
        self.open_for.is_some()
    }

    pub fn search(&self) -> Option<&Search> {
        self.search.as_ref()?.as_ref().ok()
    }

    /// What to mark on a page.
    pub fn marked(&mut self, page: &PageId, text: &str) -> &[Range<usize>] {
        if !matches!(self.open_for, Some(Purpose::Find | Purpose::Replace)) {
            return &[];
        }
        let kept = self.matches.take().filter(|(id, _)| id == page);
        let matches = kept.unwrap_or_else(|| {
            (page.clone(), self.search().map(|it| it.matches(text)).unwrap_or_default())
        });
        &self.matches.insert(matches).1
    }
}

impl CodeEditor {
    /// Selects a match, going on through the other pages and round to the start.
    pub(super) fn find(&mut self, seek: Seek, workspace: &mut Workspace) {
        let Some(search) = self.finder.search() else { return self.finder.tally = None };
        let pages = strip::pages(workspace);
        let in_page = |(index, id): (usize, &PageId)| {
            search.matches(id.locate(workspace).1).into_iter().map(move |range| (index, range))
        };
        let found: Vec<(usize, Range<usize>)> =
            pages.iter().enumerate().flat_map(in_page).collect();
        if found.is_empty() {
            return self.finder.tally = Some((0, 0));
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

    /// Replaces the selection if it is a match, and goes to the next.
    fn replace_one(&mut self, bench: &mut Bench) {
        let (code, selected) = (self.page.text(), self.page.selection.range());
        if let Some(search) = self.finder.search().filter(|it| it.matches(code).contains(&selected))
        {
            let new = text::clean_paste(&search.replacement(
                code,
                selected.start,
                &self.finder.substitute,
            ));
            self.change(
                super::keys::Change::whole("Replace", text::replace(selected, &new)),
                bench,
            );
        }
        self.find(Seek::Here, bench.workspace);
    }

    fn replace_all(&mut self, bench: &mut Bench) {
        let Some(search) = self.finder.search() else { return };
        let mut rewrites = Vec::new();
        for page in strip::pages(bench.workspace) {
            let (start, code) = page.locate(bench.workspace);
            rewrites.extend(search.matches(code).into_iter().map(|found| Rewrite {
                text: text::clean_paste(&search.replacement(
                    code,
                    found.start,
                    &self.finder.substitute,
                )),
                location: Location {
                    file: page.buffer.file().map(String::from),
                    range: start + found.start..start + found.end,
                },
            }));
        }
        self.rewrite("Replace all", &rewrites, bench);
        self.finder.tally = None;
        bench.notices.news(format!("Replaced in {}.", counted(rewrites.len(), "place")));
    }

    pub(super) fn find_bar(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let Some(purpose) = self.finder.open_for else { return };
        let pressed = |key| {
            bench.has_keyboard && self.asking.is_none() && ui.input(|input| input.key_pressed(key))
        };
        let is_entered = self.finder.has_keyboard && pressed(Key::Enter);
        let mut closes = pressed(Key::Escape);
        self.finder.is_in_substitute ^= self.finder.has_keyboard && pressed(Key::Tab);
        self.finder.is_in_substitute &= purpose == Purpose::Replace;
        let width = (ui.available_width() - 300.0).clamp(70.0, 280.0);
        widgets::header(ui, |ui| {
            let before = self.finder.query.clone();
            let is_changed =
                self.finder.field(ui, purpose.first_field(), width, bench.has_keyboard);
            if purpose == Purpose::GoToLine {
                if let Some(line) = self.finder.line.trim().parse().ok().filter(|_| is_changed) {
                    self.page.go_to_line(line);
                }
                ui.label(
                    RichText::new(format!("of {}", self.page.lines.all().len())).small().weak(),
                );
                closes |= is_entered;
            } else {
                let backwards = ui.input(|input| input.modifiers.shift);
                let entered = (is_entered && !self.finder.is_in_substitute)
                    .then_some(if backwards { Seek::Previous } else { Seek::Next });
                let mut seek = self.finder.buttons(ui).or(entered);
                if before != self.finder.query {
                    self.finder.query_changed();
                    seek = Some(Seek::Here);
                }
                seek.into_iter().for_each(|seek| self.find(seek, bench.workspace));
            }
            closes |= widgets::from_right(ui, |ui| {
                widgets::icon_button(ui, icons::CLOSE, "Close the bar")
            })
            .clicked();
        });
        if purpose == Purpose::Replace {
            widgets::header(ui, |ui| {
                self.finder.field(ui, purpose, width, bench.has_keyboard);
                if ui.button("Replace").clicked() || is_entered && self.finder.is_in_substitute {
                    self.replace_one(bench);
                }
                if ui.button("Replace all").clicked() {
                    self.replace_all(bench);
                }
            });
        }
        if closes {
            (self.finder.open_for, self.finder.has_keyboard) = (None, false);
            ui.request_repaint();
        }
    }
}

impl Purpose {
    /// The field that its bar starts with.
    fn first_field(self) -> Purpose {
        if self == Purpose::Replace { Purpose::Find } else { self }
    }
}

impl Finder {
    /// Returns whether its text changed.
    fn field(
        &mut self,
        ui: &mut Ui,
        purpose: Purpose,
        width: f32,
        editor_has_keyboard: bool,
    ) -> bool {
        let is_substitute = purpose == Purpose::Replace;
        let id = Id::unique(("find", is_substitute));
        let (text, name) = match purpose {
            Purpose::Find => (&mut self.query.text, "Find in all tabs"),
            Purpose::Replace => (&mut self.substitute, "Replace with"),
            Purpose::GoToLine => (&mut self.line, "Go to line"),
        };
        if self.has_keyboard && editor_has_keyboard && is_substitute == self.is_in_substitute {
            if std::mem::take(&mut self.is_fresh) || !ui.memory(|it| it.has_focus(id)) {
                widgets::focus_field(ui, id, 0..text.chars().count());
            }
            crate::ide::editor::hold_focus(ui, id);
        }
        let field = widgets::field(text, id).font(egui::TextStyle::Monospace).hint_text(name);
        let field = ui.add(field.desired_width(width)).accessible_name(name);
        if field.is_pointer_button_down_on() || field.clicked() {
            (self.has_keyboard, self.is_in_substitute) = (true, is_substitute);
        }
        field.changed()
    }

    fn buttons(&mut self, ui: &mut Ui) -> Option<Seek> {
        ui.spacing_mut().item_spacing.x = 0.0;
        let mut is_replacing = self.open_for == Some(Purpose::Replace);
        let Query { minds_case, is_word, is_regex, .. } = &mut self.query;
        for (face, name, is_on) in [
            ("Aa", "Match case", minds_case),
            ("ab", "Whole words", is_word),
            (".*", "Regular expression", is_regex),
            (icons::SWAP, "Show replace", &mut is_replacing),
        ] {
            *is_on ^= widgets::lit_button(ui, face, name, *is_on).on_hover_text(name).clicked();
        }
        self.open_for = Some(if is_replacing { Purpose::Replace } else { Purpose::Find });
        let previous = widgets::command_button(ui, icons::CHEVRON_UP, Command::FindPrevious);
        let next = widgets::command_button(ui, icons::CHEVRON_DOWN, Command::FindNext);
        ui.add_space(4.0);
        let colours = theme::colours(ui);
        match (&self.search, self.tally) {
            (Some(Err(error)), _) => {
                let label = ui.label(RichText::new("Bad regex").small().color(colours.error));
                label.on_hover_text(RichText::new(error.to_string()).monospace());
            }
            (_, Some((_, 0))) => {
                _ = ui.label(RichText::new("No match").small().color(colours.warning))
            }
            (_, Some((chosen, count))) => {
                _ = ui.label(RichText::new(format!("{chosen} of {count}")).small().weak())
            }
            _ => {}
        }
        previous.clicked().then_some(Seek::Previous).or(next.clicked().then_some(Seek::Next))
    }
}
