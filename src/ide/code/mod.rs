//! The code editor. It lays out only the rows and columns that are visible.

mod ask;
mod drawer;
mod editing;
mod find;
mod folds;
mod glyphs;
mod grid;
mod gutter;
mod hover;
mod insight;
mod keys;
mod lines;
mod navigate;
mod notes;
mod outline;
mod page;
mod perform;
mod search;
mod strip;
mod suggest;
mod syntax;
mod view;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use egui::{Align2, CursorIcon, Id, InnerResponse, PointerButton, Pos2, Response, Ui};

use self::ask::Ask;
use self::drawer::{Drawer, Shelf};
use self::find::Finder;
use self::glyphs::Mode;
use self::grid::Grid;
use self::hover::Hover;
use self::outline::Outline;
use self::page::{Page, Scroll};
use self::suggest::Suggestions;
use self::syntax::Syntax;
use self::view::View;
use super::commands::Command;
use super::editor::{Bench, Editor, Request, Target, hold_focus};
use super::live::RunView;
use super::{icons, settings, theme, widgets};
use crate::cart::{p8scii, tabs};
use crate::edit::{Buffer, Patch, Selection, Workspace, text};
use crate::lang::analysis::Analysis;
use crate::lang::{Location, Place, Source, count_tokens};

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
    ctx: egui::Context,
    changes: Receiver<Patch>,
    analysis: Arc<Analysis>,
    /// Counts the analyses, so that what is made from one is made once.
    serial: usize,
    /// Whether the code is still as it was analysed.
    is_current: bool,
    tab_count: usize,
    back: Vec<Location>,
    forward: Vec<Location>,
    outline: Outline,
    drawer: Drawer,
    suggestions: Suggestions,
    hover: Option<Hover>,
    asking: Option<Ask>,
    mode: Option<Mode>,
    /// What has been typed of the next kana.
    romaji: String,
    request: Option<Request>,
    run: RunView,
    last_typed: f64,
}

impl CodeEditor {
    pub fn new(ctx: &egui::Context, workspace: &mut Workspace) -> CodeEditor {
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
            ctx: ctx.clone(),
            changes: workspace.follow(),
            analysis: Arc::new(Analysis::of_cart(Source::default(), workspace.cart().version)),
            serial: 0,
            is_current: false,
            tab_count: 1,
            back: Vec::new(),
            forward: Vec::new(),
            outline: Outline::default(),
            drawer: Drawer::default(),
            suggestions: Suggestions::default(),
            hover: None,
            asking: None,
            mode: None,
            romaji: String::new(),
            request: None,
            run: RunView::default(),
            last_typed: 0.0,
        }
    }

    /// Shows a page, or the last of its buffer if it is gone, as the workspace now has it.
    fn turn_to(&mut self, mut id: PageId, workspace: &Workspace) {
        let count = page_ranges(&id.buffer, workspace).len();
        id.tab = id.tab.min(count - 1);
        self.tab_count = count;
        if id != self.current {
            (self.suggestions, self.hover) = Default::default();
            let fresh = || Page { scroll: Some(Scroll::Barely), ..Page::default() };
            let page = self.others.remove(&id).unwrap_or_else(fresh);
            let left = std::mem::replace(&mut self.current, id);
            self.others.insert(left, std::mem::replace(&mut self.page, page));
        }
        let (text, length) = (self.current.locate(workspace).1, self.page.text().len());
        self.page.follow(text);
        if text.len() != length {
            self.hover = None;
        }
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

    /// With Ctrl held, what a click would follow is underlined.
    fn offer_link(&self, ui: &Ui, grid: &Grid) {
        let Some(at) = self
            .view
            .pointed
            .filter(|_| self.is_current && ui.input(|input| input.modifiers.command))
        else {
            return;
        };
        let leads_on = self.analysed_offset(at).is_some_and(|it| {
            self.analysis.name_at(it).is_some_and(|name| it < name.end)
                || self.analysis.asset_at(it).is_some()
        });
        if let Some(rect) =
            grid.first_rect(&self.page, &text::word_at(self.page.text(), at)).filter(|_| leads_on)
        {
            ui.painter().hline(
                rect.x_range(),
                rect.bottom() - 2.0,
                (1.0, theme::colours(ui).accent),
            );
            ui.set_cursor_icon(CursorIcon::PointingHand);
        }
    }

    /// What the pointer does beyond selecting, and the cards that lie over the text.
    fn over_text(&mut self, ui: &Ui, response: &Response, grid: &Grid, bench: &mut Bench) {
        use Command::*;
        self.offer_link(ui, grid);
        response.context_menu(|ui| {
            self.menu(
                ui,
                &[GoToDefinition, FindUses, RenameSymbol, QuickFix, ApiHelp, FormatCode],
                bench,
            )
        });
        let caret = grid.caret_rect(&self.page);
        if bench.has_keyboard && grid.frame.intersects(caret) && self.asking.is_none() {
            self.suggestions_ui(ui, caret, grid.cell.x, bench);
        }
        if self.asking.is_none() && !egui::Popup::is_any_open(ui) {
            self.hover_ui(ui, grid, bench);
        }
        self.ask_ui(ui, grid.frame, caret, bench);
        if let Some(at) = self.view.followed.take() {
            self.hover = None;
            self.go_to_definition(at, bench);
        }
        for (button, is_back) in [(PointerButton::Extra1, true), (PointerButton::Extra2, false)] {
            if response.clicked_by(button) {
                self.retrace(is_back, bench.workspace);
            }
        }
    }
}

/// A raised box over the code, which takes no keys.
fn card<R>(
    ui: &Ui,
    name: &str,
    pivot: Align2,
    at: Pos2,
    contents: impl FnOnce(&mut Ui) -> R,
) -> InnerResponse<R> {
    let area = egui::Area::new(Id::unique(name)).order(egui::Order::Foreground).fade_in(false);
    area.pivot(pivot).fixed_pos(at).show(ui, |ui| {
        ui.style_mut().interaction.selectable_labels = false;
        ui.spacing_mut().item_spacing.y = 5.0;
        egui::Frame::popup(ui.style()).inner_margin(8).show(ui, contents).inner
    })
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
        self.take_notes(bench.workspace);
        self.outline_ui(ui, bench);
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Bench) {
        self.catch_up(bench.workspace);
        let is_elsewhere =
            |it: &Self| it.finder.has_keyboard || it.drawer.has_keyboard || it.asking.is_some();
        let focused = bench.has_keyboard && !is_elsewhere(self);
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
        self.drawer_ui(ui, bench);
        self.take_notes(bench.workspace);
        self.page.notes.unfinished = (self.suggestions.is_open())
            .then(|| text::line_at(self.page.text(), self.page.selection.head));
        self.page.marks = self
            .run
            .marks
            .iter()
            .filter_map(|(place, mark)| Some((self.row_of(place)?, *mark)))
            .collect();
        if !self.page.lines.colour(&self.syntax) {
            ui.request_repaint_after(COLOUR_POLL);
        }
        let matches = self.finder.marked(&self.current, self.page.text());
        let (response, grid) =
            self.view.ui(ui, &mut self.page, Id::unique(&self.current), matches, focused);
        let pressed = response.is_pointer_button_down_on() || response.clicked();
        if pressed {
            bench.workspace.close_step();
            (self.suggestions, self.hover) = Default::default();
        }
        if pressed || focused && !is_elsewhere(self) {
            self.finder.has_keyboard = false;
            hold_focus(ui, View::id());
        }
        self.over_text(ui, &response, &grid, bench);
        // The navigator and the status bar were drawn before this frame's keys.
        if before != (self.current.clone(), self.page.selection) {
            ui.request_repaint();
        }
    }

    fn status(&self) -> String {
        let (row, column) = self.page.caret();
        let mut status = format!("Line {}, column {}", row + 1, column + 1);
        let selected = self
            .page
            .selections()
            .map(|it| &self.page.text()[it.range()])
            .filter(|it| !it.is_empty());
        if let Some(tokens) =
            selected.map(|it| count_tokens(&p8scii::from_unicode(it))).reduce(|a, b| a + b)
        {
            status = format!("{} selected · {status}", navigate::counted(tokens, "token"));
        }
        if !self.page.extra.is_empty() {
            status += &format!(" · {} carets", self.page.extra.len() + 1);
        }
        self.mode.map_or(status.clone(), |mode| format!("Typing {} · {status}", mode.name()))
    }

    fn can(&self, command: Command) -> bool {
        self.can_do(command)
    }

    fn is_on(&self, command: Command) -> bool {
        match command {
            Command::ShiftGlyphs => settings::of(&self.ctx).shift_glyphs,
            Command::ConsoleFont => settings::of(&self.ctx).console_font,
            Command::ShowHints => self.drawer.open == Some(Shelf::Hints),
            _ => self.mode.is_some() && self.mode == Mode::of(command),
        }
    }

    fn perform(&mut self, command: Command, bench: &mut Bench) {
        self.carry_out(command, bench);
    }

    fn show_run(&mut self, run: &RunView) {
        self.run = run.clone();
    }

    fn take_request(&mut self) -> Option<Request> {
        let Some(gutter::Click { row, asks_condition }) = self.view.gutter_click.take() else {
            return self.request.take();
        };
        let file = self.current.buffer.file().map(String::from);
        let place = Place { file, tab: self.current.tab, line: row as u32 + 1, column: 1 };
        Some(if asks_condition {
            Request::BreakpointCondition(place)
        } else {
            Request::ToggleBreakpoint(place)
        })
    }

    fn learn(&mut self, analysis: &Arc<Analysis>) {
        self.adopt(analysis);
    }

    fn leave(&mut self) {
        (self.suggestions, self.hover, self.asking) = Default::default();
    }

    fn reveal(&mut self, target: &Target, workspace: &Workspace) -> bool {
        (self.suggestions, self.hover) = Default::default();
        match *target {
            Target::Edit(edit) => {
                let Some(patch) = edit.patches.iter().rfind(|patch| patch.buffer.is_text()) else {
                    return false;
                };
                // A change to several files has its selection in the one that was in view.
                let own = edit.patches.iter().find(|it| it.buffer == self.current.buffer);
                let patch = own.filter(|it| it.buffer != patch.buffer).unwrap_or(patch);
                let selection =
                    edit.selections.map_or(Selection::caret(patch.at), |[_, after]| after);
                self.select(patch.buffer.clone(), selection, Scroll::Centred, workspace);
            }
            Target::Error { place, .. } | Target::Place(place) => {
                let buffer = Buffer::of_file(place.file.as_deref());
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
            Target::Art(..) | Target::Colour(_) | Target::Sfx(_) | Target::Pattern(_) => {
                return false;
            }
            Target::NoError => {
                self.others.values_mut().chain([&mut self.page]).for_each(|page| page.error = None);
                return false;
            }
        }
        true
    }
}
