//! The commands that rest on the analysis: going places, renaming, fixing and formatting.

use super::CodeEditor;
use super::ask::Question;
use super::drawer::{Row, Shelf};
use super::page::Scroll;
use crate::edit::art::{Area, Layer, sprites};
use crate::edit::{Buffer, Edit, Selection, Step, Workspace, text, tidy};
use crate::ide::editor::{Bench, Request};
use crate::lang::analysis::{Analysis, Asset, Finding, Severity};
use crate::lang::format::{Style, format};
use crate::lang::{Location, Rewrite, api};

const LONGEST_TRAIL: usize = 100;

/// The finding with a fix that is at `offset`, or failing that on its line. Problems come first.
pub fn fixable_at(analysis: &Analysis, offset: u32) -> Option<&Finding> {
    let line = analysis.source().line_at(offset);
    let holds = |it: &Finding| (it.span.start..=it.span.end).contains(&offset);
    let near = analysis.findings().iter().filter(|it| {
        it.fix.is_some() && (holds(it) || analysis.source().line_at(it.span.start) == line)
    });
    near.min_by_key(|it| (!holds(it), it.severity, it.span.start.abs_diff(offset)))
}

impl CodeEditor {
    fn here(&self, workspace: &Workspace) -> Location {
        let at = self.current.locate(workspace).0 + self.page.selection.head;
        Location { file: self.current.buffer.file().map(String::from), range: at..at }
    }

    /// Notes where the caret is, for Back.
    pub(super) fn leave_trail(&mut self, workspace: &mut Workspace) {
        workspace.close_step();
        self.hear_changes();
        self.back.push(self.here(workspace));
        self.back.dedup();
        self.back.drain(..self.back.len().saturating_sub(LONGEST_TRAIL));
        self.forward.clear();
    }

    pub(super) fn jump(&mut self, to: &Location, workspace: &mut Workspace) {
        self.leave_trail(workspace);
        self.show(to, workspace);
    }

    fn show(&mut self, location: &Location, workspace: &Workspace) {
        self.finder.has_keyboard = false;
        self.select(
            Buffer::of_file(location.file.as_deref()),
            Selection::caret(location.range.start),
            Scroll::Centred,
            workspace,
        );
    }

    pub(super) fn retrace(&mut self, is_back: bool, workspace: &mut Workspace) {
        let here = self.here(workspace);
        let (from, to) = if is_back {
            (&mut self.back, &mut self.forward)
        } else {
            (&mut self.forward, &mut self.back)
        };
        if let Some(location) = from.pop() {
            to.push(here);
            workspace.close_step();
            self.show(&location, workspace);
        }
    }

    /// From a name to where it is made, from there to its uses, and from a number to its editor.
    pub(super) fn go_to_definition(&mut self, at: usize, bench: &mut Bench) {
        let analysis = self.exact(bench.workspace);
        let Some(offset) = self.analysed_offset(at) else { return };
        if let Some((_, asset)) = analysis.asset_at(offset) {
            return self.open_asset(asset);
        }
        self.page.select(Selection::caret(at), Scroll::Barely);
        match analysis.definition(offset) {
            Some(span) if Some(span) == analysis.name_at(offset) => self.list_references(bench),
            Some(span) => self.jump(&analysis.source().location(span), bench.workspace),
            None if analysis.builtin_at(offset).is_some() => self.help(),
            None if analysis.name_at(offset).is_some() => {
                bench.notices.news("That name is not set anywhere.")
            }
            None => {}
        }
    }

    pub(super) fn open_asset(&mut self, asset: Asset) {
        self.request = match asset {
            Asset::Sprites(first, size) => {
                let block = Area::new(sprites::place(first), size).intersection(sprites::SHEET);
                Some(Request::ShowArt(Layer::Sheet, block.times(8)))
            }
            Asset::Colour(colour) => Some(Request::ShowColour(colour & 15)),
            Asset::Sfx(number) => Some(Request::ShowSfx(number)),
            Asset::Music(number) => Some(Request::ShowPattern(number)),
        };
    }

    pub(super) fn list_references(&mut self, bench: &mut Bench) {
        let analysis = self.exact(bench.workspace);
        let spans = self.caret_offset().map(|it| analysis.references(it)).unwrap_or_default();
        self.drawer.references =
            spans.into_iter().map(|span| Row::of_line(analysis.source(), span)).collect();
        self.drawer.open = Some(Shelf::References);
    }

    /// Opens the reference at the builtin under the caret, or at the call that the caret is in.
    pub(super) fn help(&mut self) {
        let (code, caret) = (self.page.text(), self.page.selection.head);
        let call = crate::lang::analysis::Typing::after(&code[..caret]).call.map(|call| call.name);
        let word = &code[text::word_at(code, caret)];
        let name = [Some(word), call].into_iter().flatten().find(|it| api::find(it).is_some());
        self.drawer.topic = name.unwrap_or_default().into();
        self.drawer.open = Some(Shelf::Help);
    }

    pub(super) fn next_problem(&mut self, workspace: &mut Workspace) {
        let (analysis, caret) = (self.exact(workspace), self.caret_offset());
        let mut problems = analysis.findings().iter().filter(|it| it.severity != Severity::Hint);
        if let Some(next) =
            problems.clone().find(|it| Some(it.span.start) > caret).or(problems.next())
        {
            self.jump(&analysis.source().location(next.span), workspace);
        }
    }

    pub(super) fn go_to_match(&mut self, workspace: &mut Workspace) {
        self.exact(workspace);
        let (notes, caret) = (&self.page.notes, self.page.selection.head);
        let around =
            notes.pairs.iter().rfind(|[open, close]| (open.start..close.end).contains(&caret));
        let other = notes.pair_at(caret).map(|[_, other]| other).or(around.map(|[open, _]| open));
        if let Some(at) = other.map(|other| other.start) {
            workspace.close_step();
            self.page.select(Selection::caret(at), Scroll::Centred);
        }
    }

    /// As one undo step. The caret stays on its text.
    pub(super) fn rewrite(&mut self, name: &'static str, rewrites: &[Rewrite], bench: &mut Bench) {
        let here = self.here(bench.workspace);
        let after = tidy::offset_after(rewrites, here.file.as_deref(), here.range.start);
        let mut edit = Edit::new(name, bench.workspace.rewrite_patches(rewrites));
        // Undo shows the file of its last patch, which is the first here.
        edit.patches.sort_by_key(|patch| patch.buffer != self.current.buffer);
        if edit.patches.first().is_some_and(|patch| patch.buffer == self.current.buffer) {
            edit.selections = Some([here.range.start, after].map(Selection::caret));
        }
        bench.apply(edit, Step::Whole);
        self.select(
            self.current.buffer.clone(),
            Selection::caret(after),
            Scroll::Barely,
            bench.workspace,
        );
    }

    pub(super) fn begin_rename(&mut self, bench: &mut Bench) {
        let analysis = self.exact(bench.workspace);
        match analysis.renamable(self.caret_offset().unwrap_or(u32::MAX)) {
            Ok(span) => self.ask(Question::Rename, analysis.source().text_of(span)),
            Err(error) => bench.notices.news(format!("Cannot rename: {error}.")),
        }
    }

    pub(super) fn rename(&mut self, name: &str, bench: &mut Bench) -> Result<(), String> {
        let (analysis, offset) =
            (self.exact(bench.workspace), self.caret_offset().unwrap_or(u32::MAX));
        let rewrites = analysis.rename(offset, name).map_err(|error| error.to_string())?;
        self.rewrite("Rename", &rewrites, bench);
        let doubt = match analysis.may_be_named_by_string(offset) {
            true => " A string also has the old name, and was left as it is.",
            false => "",
        };
        bench.notices.news(format!("Renamed in {}.{doubt}", counted(rewrites.len(), "place")));
        Ok(())
    }

    pub(super) fn quick_fix(&mut self, at: usize, bench: &mut Bench) {
        let analysis = self.exact(bench.workspace);
        let finding = self.analysed_offset(at).and_then(|offset| fixable_at(&analysis, offset));
        match finding.and_then(|it| it.fix.as_ref()) {
            Some(fix) => self.rewrite("Fix", &analysis.rewrites(fix), bench),
            None => bench.notices.news("There is no fix or hint on this line."),
        }
    }

    pub(super) fn save_tokens(&mut self, bench: &mut Bench) {
        if self.exact(bench.workspace).count(Severity::Error) > 0 {
            return bench.notices.news("Mend the errors first: hints need code that can run.");
        }
        let before = bench.workspace.source().tokens();
        tidy::apply_hints(bench.workspace, true).unwrap_or_else(|stale| bench.notices.error(stale));
        bench.notices.news(format!(
            "Saved {}.",
            counted(before.saturating_sub(bench.workspace.source().tokens()), "token")
        ));
        self.catch_up(bench.workspace);
    }

    /// The cart's own code, or the included file in view.
    pub(super) fn format(&mut self, bench: &mut Bench) {
        let code = bench.workspace.text(&self.current.buffer).unwrap_or_default();
        match format(code, bench.workspace.cart().version, &Style::default()) {
            Ok(rewrites) if rewrites.is_empty() => {
                bench.notices.news("The code is already formatted.")
            }
            Ok(mut rewrites) => {
                let file = self.current.buffer.file().map(String::from);
                rewrites.iter_mut().for_each(|it| it.location.file.clone_from(&file));
                self.rewrite("Format", &rewrites, bench);
            }
            Err(problem) => {
                bench.notices.news(format!("Cannot format until this is mended: {problem}"))
            }
        }
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
