//! The code editor. It lays out only the rows and columns that are visible.

mod find;
mod grid;
mod gutter;
mod keys;
mod lines;
mod page;
mod strip;
mod syntax;
mod view;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use egui::{Event, Id, ImeEvent, Key, ScrollArea, Ui};

use self::find::{Finder, Seek};
use self::keys::Change;
use self::page::{Page, Scroll};
use self::syntax::Syntax;
use self::view::View;
use super::commands::Command;
use super::editor::{Bench, Editor, Request, Target, hold_focus};
use super::live::RunView;
use super::{icons, theme, widgets};
use crate::cart::tabs;
use crate::edit::{Buffer, Edit, Patch, Selection, Step, Workspace, text};
use crate::lang::{Place, Problem};

/// A pause in typing this long starts a new undo step.
const BURST_SECONDS: f64 = 1.5;
/// How often to look for colours from the other thread.
const COLOUR_POLL: Duration = Duration::from_millis(30);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct PageId {
    buffer: Buffer,
    tab: usize,
}

impl PageId {
    /// Where the page starts in its buffer, and its text.
    fn locate<'a>(&self, workspace: &'a Workspace) -> (usize, &'a str) {
        let text = workspace.text(&self.buffer).unwrap_or_default();
        let range =
            page_ranges(&self.buffer, workspace).into_iter().nth(self.tab).unwrap_or_default();
        (range.start, &text[range])
    }
}

/// The cart's code has a page for each tab. An included file is one page.
fn page_ranges(buffer: &Buffer, workspace: &Workspace) -> Vec<Range<usize>> {
    let text = workspace.text(buffer).unwrap_or_default();
    match buffer {
        Buffer::Code => tabs::ranges(text),
        _ => std::iter::once(0..text.len()).collect(),
    }
}

pub struct CodeEditor {
    current: PageId,
    page: Page,
    others: HashMap<PageId, Page>,
    /// The tab that the strip last brought into view.
    scrolled_to: Option<PageId>,
    tabs_overflow: bool,
    view: View,
    finder: Finder,
    theme: Arc<theme::Theme>,
    syntax: Arc<Syntax>,
    warnings: Vec<Problem>,
    run: RunView,
    last_typed: f64,
}

impl CodeEditor {
    pub fn new(ctx: &egui::Context) -> CodeEditor {
        CodeEditor {
            current: PageId { buffer: Buffer::Code, tab: 0 },
            page: Page { scroll: Some(Scroll::Barely), ..Page::default() },
            others: HashMap::new(),
            scrolled_to: None,
            tabs_overflow: false,
            view: View::default(),
            finder: Finder::default(),
            theme: theme::of(ctx),
            syntax: Arc::new(Syntax::new(&theme::of(ctx))),
            warnings: Vec::new(),
            run: RunView::default(),
            last_typed: 0.0,
        }
    }

    /// Shows a page, or the last of its buffer if it is gone, as the workspace now has it.
    fn turn_to(&mut self, mut id: PageId, workspace: &Workspace) {
        let count = page_ranges(&id.buffer, workspace).len();
        id.tab = id.tab.min(count - 1);
        if id != self.current {
            let fresh = || Page { scroll: Some(Scroll::Barely), ..Page::default() };
            let page = self.others.remove(&id).unwrap_or_else(fresh);
            let left = std::mem::replace(&mut self.current, id);
            self.others.insert(left, std::mem::replace(&mut self.page, page));
        }
        self.page.follow(self.current.locate(workspace).1);
    }

    fn catch_up(&mut self, workspace: &Workspace) {
        self.turn_to(self.current.clone(), workspace);
    }

    /// Selects by offsets in the whole buffer, turning to the tab that they are in.
    fn select(
        &mut self,
        buffer: Buffer,
        selection: Selection,
        scroll: Scroll,
        workspace: &Workspace,
    ) {
        let tabs = page_ranges(&buffer, workspace);
        let tab = tabs.partition_point(|tab| tab.end < selection.head).min(tabs.len() - 1);
        self.turn_to(PageId { buffer, tab }, workspace);
        self.page.select(selection.map(|at| at.saturating_sub(tabs[tab].start)), scroll);
    }

    fn change(&mut self, Change { name, step, replacement }: Change, bench: &mut Bench) {
        let (start, text) = self.current.locate(bench.workspace);
        let buffer = self.current.buffer.clone();
        let at = start + replacement.range.start;
        let patch = Patch::of_text(buffer.clone(), at, &text[replacement.range], &replacement.text);
        let selections =
            [self.page.selection, replacement.selection].map(|it| it.map(|at| start + at));
        bench.apply(Edit { selections: Some(selections), ..Edit::new(name, patch) }, step);
        self.select(buffer, selections[1], Scroll::WithMargin, bench.workspace);
    }

    fn handle(&mut self, event: &Event, ui: &Ui, bench: &mut Bench) {
        match event {
            Event::Copy | Event::Cut => {
                ui.copy_text(self.page.text()[keys::copied(&self.page)].into())
            }
            Event::Ime(ImeEvent::Preedit { text, .. }) => self.view.composition.clone_from(text),
            Event::Ime(ImeEvent::Commit(_)) => self.view.composition.clear(),
            // While an input method composes, the keys are its own.
            Event::Key { .. } if !self.view.composition.is_empty() => return,
            Event::Key { key: Key::Enter, pressed: true, .. } => {
                if let Some(replacement) = text::align_closer(self.page.text(), self.page.selection)
                {
                    self.change(Change { name: "Typing", step: Step::Open, replacement }, bench);
                }
            }
            &Event::Key { key, pressed: true, modifiers, .. }
                if keys::move_caret(&mut self.page, key, modifiers) =>
            {
                bench.workspace.close_step()
            }
            _ => {}
        }
        if let Some(change) = keys::change(event, &self.page) {
            if ui.time() - std::mem::replace(&mut self.last_typed, ui.time()) > BURST_SECONDS {
                bench.workspace.close_step();
            }
            self.change(change, bench);
        }
    }

    fn follow_theme(&mut self, ctx: &egui::Context) {
        if !Arc::ptr_eq(&self.theme, &theme::of(ctx)) {
            self.theme = theme::of(ctx);
            self.syntax = Arc::new(Syntax::new(&self.theme));
            self.others
                .values_mut()
                .chain([&mut self.page])
                .for_each(|page| page.lines.forget_colours());
        }
    }

    /// The row of a place that is on the page in view.
    fn row_of(&self, place: &Place) -> Option<usize> {
        let is_here = match (&self.current.buffer, &place.file) {
            (Buffer::Include(name), Some(file)) => name == file,
            (Buffer::Code, None) => self.current.tab == place.tab,
            _ => false,
        };
        (place.line as usize).checked_sub(1).filter(|_| is_here)
    }

    fn warnings_in_view(&self) -> Vec<(usize, String)> {
        self.warnings
            .iter()
            .filter_map(|it| Some((self.row_of(&it.place)?, it.message.clone())))
            .collect()
    }

    fn add_tab(&mut self, bench: &mut Bench) {
        let end = bench.workspace.cart().code.len();
        let selections = [end, end + tabs::TAB_BREAK.len()].map(Selection::caret);
        let patch = Patch::of_text(Buffer::Code, end, "", tabs::TAB_BREAK);
        bench.apply(
            Edit { selections: Some(selections), ..Edit::new("New tab", patch) },
            Step::Whole,
        );
        self.select(Buffer::Code, selections[1], Scroll::WithMargin, bench.workspace);
    }

    fn cycle_tabs(&mut self, forward: bool, workspace: &mut Workspace) {
        let mut pages = strip::pages(workspace);
        let at = pages.iter().position(|id| *id == self.current).unwrap_or(0);
        let next = (at + if forward { 1 } else { pages.len() - 1 }) % pages.len();
        self.choose(pages.swap_remove(next), workspace);
    }

    fn choose(&mut self, id: PageId, workspace: &mut Workspace) {
        workspace.close_step();
        self.turn_to(id, workspace);
    }
}

impl Editor for CodeEditor {
    fn name(&self) -> &'static str {
        "Code"
    }

    fn icon(&self) -> &'static str {
        icons::CODE
    }

    fn navigator(&mut self, ui: &mut Ui, bench: &mut Bench) {
        self.catch_up(bench.workspace);
        widgets::header(ui, |ui| widgets::caption(ui, "Functions"));
        let functions: Vec<_> = text::functions(self.page.text()).collect();
        if functions.is_empty() {
            return widgets::hint(ui, "Functions that you declare in this tab are listed here.");
        }
        let row_of = |at| self.page.lines.row_at(at);
        let caret_row = row_of(self.page.selection.head);
        let above_caret = functions.partition_point(|&(at, _)| row_of(at) <= caret_row);
        let mut chosen = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = ScrollArea::vertical().auto_shrink(false).content_margin(6);
        list.show_rows(ui, widgets::ROW_HEIGHT, functions.len(), |ui, visible| {
            for index in visible {
                let (at, name) = functions[index];
                let line = (row_of(at) + 1).to_string();
                if widgets::row(ui, name, &line, index + 1 == above_caret).clicked() {
                    chosen = Some(at);
                }
            }
        });
        if let Some(at) = chosen {
            bench.workspace.close_step();
            self.page.select(Selection::caret(at), Scroll::Centred);
        }
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Bench) {
        self.catch_up(bench.workspace);
        let focused = bench.has_keyboard && !self.finder.has_keyboard;
        let before = (self.current.clone(), self.page.selection);
        if focused {
            for event in ui.input(|input| input.events.clone()) {
                self.handle(&event, ui, bench);
            }
        } else {
            self.view.composition.clear();
        }
        widgets::header(ui, |ui| self.strip(ui, bench));
        self.find_bar(ui, bench);
        self.follow_theme(ui);
        self.page.warnings = self.warnings_in_view();
        self.page.marks = self
            .run
            .marks
            .iter()
            .filter_map(|(place, mark)| Some((self.row_of(place)?, *mark)))
            .collect();
        if !self.page.lines.colour(&self.syntax) {
            ui.request_repaint_after(COLOUR_POLL);
        }
        let response = self.view.ui(
            ui,
            &mut self.page,
            Id::unique(&self.current),
            self.finder.marked(),
            focused,
        );
        if let Some(value) = self.view.hovered.as_ref().and_then(|name| self.run.value_of(name)) {
            response.clone().on_hover_ui_at_pointer(|ui| _ = ui.monospace(value));
        }
        let pressed = response.is_pointer_button_down_on() || response.clicked();
        if pressed {
            bench.workspace.close_step();
        }
        if pressed || focused && !self.finder.has_keyboard {
            self.finder.has_keyboard = false;
            hold_focus(ui, View::id());
        }
        // The navigator and the status bar were drawn before this frame's keys.
        if before != (self.current.clone(), self.page.selection) {
            ui.request_repaint();
        }
    }

    fn status(&self) -> String {
        let (row, column) = self.page.caret();
        format!("Line {}, column {}", row + 1, column + 1)
    }

    fn can(&self, command: Command) -> bool {
        use Command::*;
        match command {
            ToggleBreakpoint => true,
            Cut | Copy | Paste | NewTab | NextTab | PreviousTab | Find | GoToLine => true,
            SelectAll | ToggleComment | DuplicateLine => !self.finder.has_keyboard,
            FindNext | FindPrevious => self.finder.has_query(),
            _ => false,
        }
    }

    fn perform(&mut self, command: Command, bench: &mut Bench) {
        self.catch_up(bench.workspace);
        let (text, selection) = (self.page.text(), self.page.selection);
        let tool = match command {
            Command::ToggleComment => text::toggle_comment,
            Command::DuplicateLine => text::duplicate_lines,
            Command::Find => return self.finder.open_to_find(&text[selection.range()]),
            Command::GoToLine => return self.finder.open_to_go(),
            Command::FindNext => return self.find(Seek::Next, bench.workspace),
            Command::FindPrevious => return self.find(Seek::Previous, bench.workspace),
            Command::ToggleBreakpoint => {
                self.view.gutter_click =
                    Some(gutter::Click { row: self.page.caret().0, asks_condition: false });
                return;
            }
            Command::NewTab => return self.add_tab(bench),
            Command::NextTab => return self.cycle_tabs(true, bench.workspace),
            Command::PreviousTab => return self.cycle_tabs(false, bench.workspace),
            Command::SelectAll => {
                self.page.selection = (0..text.len()).into();
                return bench.workspace.close_step();
            }
            _ => return,
        };
        self.change(Change::whole(command.name(), tool(text, selection)), bench);
    }

    fn show_run(&mut self, run: &RunView) {
        self.run = run.clone();
    }

    fn take_request(&mut self) -> Option<Request> {
        let gutter::Click { row, asks_condition } = self.view.gutter_click.take()?;
        let file = if let Buffer::Include(name) = &self.current.buffer {
            Some(name.clone())
        } else {
            None
        };
        let place = Place { file, tab: self.current.tab, line: row as u32 + 1, column: 1 };
        Some(if asks_condition {
            Request::BreakpointCondition(place)
        } else {
            Request::ToggleBreakpoint(place)
        })
    }

    fn warn(&mut self, warnings: &[Problem]) {
        self.warnings = warnings.into();
    }

    fn reveal(&mut self, target: &Target, workspace: &Workspace) -> bool {
        match *target {
            Target::Edit(edit) => {
                let Some(patch) = edit.patches.iter().rfind(|patch| patch.buffer.is_text()) else {
                    return false;
                };
                let selection =
                    edit.selections.map_or(Selection::caret(patch.at), |[_, after]| after);
                self.select(patch.buffer.clone(), selection, Scroll::Centred, workspace);
            }
            Target::Error { place, .. } | Target::Place(place) => {
                let buffer = place.file.clone().map_or(Buffer::Code, Buffer::Include);
                if workspace.text(&buffer).is_none() {
                    return false;
                }
                self.turn_to(PageId { buffer, tab: place.tab }, workspace);
                self.finder.has_keyboard = false;
                let row = self.page.go_to_line(place.line as usize);
                if let Target::Error { message, .. } = target {
                    self.page.error =
                        Some((row, message.lines().next().unwrap_or_default().into()));
                }
            }
            Target::Art(..) | Target::Sfx(_) | Target::Pattern(_) => return false,
            Target::NoError => {
                self.others.values_mut().chain([&mut self.page]).for_each(|page| page.error = None);
                return false;
            }
        }
        true
    }
}
