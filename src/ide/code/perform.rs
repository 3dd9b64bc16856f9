//! The commands that the code editor does.

use super::ask::Question;
use super::drawer::Shelf;
use super::find::{Purpose, Seek};
use super::glyphs::Mode;
use super::page::Scroll;
use super::suggest::Suggestions;
use super::{CodeEditor, PageId, gutter, strip};
use crate::cart::tabs;
use crate::edit::tidy::{self, TabChange};
use crate::edit::{Buffer, Edit, Patch, Selection, Step, Workspace, text};
use crate::ide::commands::{Command, Menu};
use crate::ide::editor::Bench;
use crate::ide::settings;
use crate::lang::analysis::Severity;

impl CodeEditor {
    pub(super) fn can_do(&self, command: Command) -> bool {
        use Command::*;
        let is_in_text =
            !self.finder.has_keyboard && !self.drawer.has_keyboard && self.asking.is_none();
        let is_tab = self.current.buffer == Buffer::Code;
        match command {
            Cut | Copy | Paste | NewTab | NextTab | PreviousTab | Find | FindAndReplace
            | GoToLine => true,
            ToggleBreakpoint | GoToFunction | ShowProblems | ShowHints | ApiHelp => true,
            FindNext | FindPrevious => self.finder.search().is_some(),
            GoBack => !self.back.is_empty(),
            GoForward => !self.forward.is_empty(),
            NextWarning => self.analysis.findings().iter().any(|it| it.severity != Severity::Hint),
            NameTab => is_tab,
            DeleteTab => is_tab && self.tab_count > 1,
            MoveTabLeft => is_tab && self.current.tab > 0,
            MoveTabRight => is_tab && self.current.tab + 1 < self.tab_count,
            SelectAll | ToggleComment | DuplicateLine | MoveLinesUp | MoveLinesDown => is_in_text,
            _ => {
                is_in_text
                    && [Menu::Source, Menu::Text]
                        .iter()
                        .flat_map(|it| it.groups())
                        .any(|it| it.contains(&command))
            }
        }
    }

    pub(super) fn carry_out(&mut self, command: Command, bench: &mut Bench) {
        use Command::*;
        self.catch_up(bench.workspace);
        (self.suggestions, self.hover) = Default::default();
        let (code, selection, tab) = (self.page.text(), self.page.selection, self.current.tab);
        let (selected, name) = (&code[selection.range()], command.name());
        match command {
            ToggleComment => self.change_each(name, Step::Whole, bench, text::toggle_comment),
            DuplicateLine => self.change_each(name, Step::Whole, bench, text::duplicate_lines),
            MoveLinesUp | MoveLinesDown => {
                let moved = text::move_lines(code, selection, command == MoveLinesDown);
                self.change(super::keys::Change::whole(name, moved), bench)
            }
            SelectAll => {
                (self.page.selection, self.page.extra) = ((0..code.len()).into(), Vec::new());
                bench.workspace.close_step();
            }
            CaretAbove => self.add_caret(-1),
            CaretBelow => self.add_caret(1),
            SelectNextAlike => self.select_next_alike(),
            Find => self.finder.open(Purpose::Find, selected),
            FindAndReplace => self.finder.open(Purpose::Replace, selected),
            GoToLine => {
                self.leave_trail(bench.workspace);
                self.finder.open(Purpose::GoToLine, "")
            }
            FindNext => self.find(Seek::Next, bench.workspace),
            FindPrevious => self.find(Seek::Previous, bench.workspace),
            GoToDefinition => self.go_to_definition(selection.head, bench),
            GoToFunction => self.ask(Question::Function, ""),
            GoToMatch => self.go_to_match(bench.workspace),
            GoBack | GoForward => self.retrace(command == GoBack, bench.workspace),
            NextWarning => self.next_problem(bench.workspace),
            FindUses => self.list_references(bench),
            RenameSymbol => self.begin_rename(bench),
            Complete => self.suggestions = Suggestions::asked_for(),
            QuickFix => self.quick_fix(selection.head, bench),
            SaveTokens => self.save_tokens(bench),
            FormatCode => self.format(bench),
            ShowProblems => self.toggle_shelf(Shelf::Problems),
            ShowHints => self.toggle_shelf(Shelf::Hints),
            ApiHelp => self.help(),
            ToggleFold | FoldAll => {
                self.exact(bench.workspace);
                if command == FoldAll {
                    self.page.fold_all()
                } else {
                    self.page.toggle_fold(self.page.caret().0)
                }
            }
            UnfoldAll => self.page.folds.clear(),
            ToggleBreakpoint => {
                self.view.gutter_click =
                    Some(gutter::Click { row: self.page.caret().0, asks_condition: false })
            }
            NewTab => self.add_tab(bench),
            NextTab | PreviousTab => self.cycle_tabs(command == NextTab, bench.workspace),
            NameTab => {
                self.ask(Question::TabName, &String::from(tabs::name(code).unwrap_or_default()))
            }
            MoveTabLeft => self.change_tab(TabChange::MoveTo(tab.saturating_sub(1)), bench),
            MoveTabRight => self.change_tab(TabChange::MoveTo(tab + 1), bench),
            DeleteTab => {
                self.change_tab(TabChange::Delete, bench);
                bench.notices.news(format!(
                    "Deleted tab {tab}. {} brings it back.",
                    Undo.key_text(&self.ctx)
                ));
            }
            ShiftGlyphs => settings::change(&self.ctx, |it| it.shift_glyphs ^= true),
            ConsoleFont => settings::change(&self.ctx, |it| it.console_font ^= true),
            PunyMode | HiraganaMode | KatakanaMode => {
                self.mode = Mode::of(command).filter(|&it| self.mode != Some(it))
            }
            _ => {}
        }
    }

    fn toggle_shelf(&mut self, shelf: Shelf) {
        self.drawer.open = Some(shelf).filter(|&it| self.drawer.open != Some(it));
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

    /// Changes the tab in view, and follows it.
    pub(super) fn change_tab(&mut self, change: TabChange, bench: &mut Bench) {
        let (old, from) = (&bench.workspace.cart().code, self.current.tab);
        let (name, to) = match change {
            TabChange::Name(_) => ("Name tab", from),
            TabChange::MoveTo(place) => ("Move tab", place),
            TabChange::Delete => ("Delete tab", from),
        };
        let new = tidy::change_tab(old, from, change);
        let start_of = |code, tab: usize| {
            tabs::ranges(code).iter().take(tab + 1).next_back().map_or(0, |it| it.start)
        };
        let selections = [start_of(old, from), start_of(&new, to)].map(Selection::caret);
        bench.apply(
            Edit {
                selections: Some(selections),
                ..Edit::new(name, Patch::of_text(Buffer::Code, 0, old, &new))
            },
            Step::Whole,
        );
        self.select(Buffer::Code, selections[1], Scroll::Barely, bench.workspace);
    }

    fn cycle_tabs(&mut self, forward: bool, workspace: &mut Workspace) {
        let mut pages = strip::pages(workspace);
        let at = pages.iter().position(|id| *id == self.current).unwrap_or(0);
        let next = (at + if forward { 1 } else { pages.len() - 1 }) % pages.len();
        self.choose(pages.swap_remove(next), workspace);
    }

    pub(super) fn choose(&mut self, id: PageId, workspace: &mut Workspace) {
        workspace.close_step();
        self.turn_to(id, workspace);
    }
}
