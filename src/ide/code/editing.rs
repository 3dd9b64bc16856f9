//! Keys and text tools into edits, at every caret.

use egui::{Event, ImeEvent, Key, Ui};

use super::keys::{self, Change};
use super::page::Scroll;
use super::{CodeEditor, glyphs};
use crate::edit::text::{self, Replacement};
use crate::edit::{Edit, Patch, Selection, Step, indent};
use crate::ide::editor::Bench;
use crate::ide::settings;

/// A pause in typing this long starts a new undo step.
const BURST_SECONDS: f64 = 1.5;

impl CodeEditor {
    /// At the main caret, which is then the only one.
    pub(super) fn change(&mut self, Change { name, step, replacement }: Change, bench: &mut Bench) {
        self.replace(name, step, vec![replacement], bench);
    }

    pub(super) fn change_each(
        &mut self,
        name: &'static str,
        step: Step,
        bench: &mut Bench,
        tool: impl Fn(&str, Selection) -> Replacement,
    ) {
        let replacements = self.page.selections().map(|it| tool(self.page.text(), it)).collect();
        self.replace(name, step, replacements, bench);
    }

    /// The first is the main caret's. Where two overlap, as on one line, only one is made.
    fn replace(
        &mut self,
        name: &'static str,
        step: Step,
        replacements: Vec<Replacement>,
        bench: &mut Bench,
    ) {
        let (start, text) = self.current.locate(bench.workspace);
        let buffer = self.current.buffer.clone();
        let mut ordered: Vec<_> = replacements.into_iter().enumerate().collect();
        ordered.sort_by_key(|(index, it)| (it.range.start, *index));
        ordered.dedup_by(|(_, next), (_, kept)| {
            next.range.start < kept.range.end || next.range == kept.range
        });
        let (mut shift, mut patches, mut carets) = (0, Vec::new(), Vec::new());
        for (index, Replacement { range, text: new, selection }) in ordered {
            let moved = |at: usize| at.saturating_add_signed(shift);
            patches.extend(Patch::of_text(
                buffer.clone(),
                start + moved(range.start),
                &text[range.clone()],
                &new,
            ));
            carets.push((index, selection.map(moved)));
            shift += new.len() as isize - range.len() as isize;
        }
        carets.sort_by_key(|(index, _)| *index);
        let selections = [self.page.selection, carets[0].1].map(|it| it.map(|at| start + at));
        let length = text.len().saturating_add_signed(shift);
        bench.apply(Edit { selections: Some(selections), ..Edit::new(name, patches) }, step);
        self.select(buffer, selections[1], Scroll::WithMargin, bench.workspace);
        // Unless the tab has just been split.
        if self.page.text().len() == length {
            carets[1..].iter().for_each(|(_, caret)| self.page.keep(*caret));
        }
    }

    pub(super) fn handle(&mut self, event: &Event, ui: &Ui, bench: &mut Bench) {
        if matches!(event, Event::Key { pressed: true, .. } | Event::Text(_)) {
            self.hover = None;
        }
        match event {
            Event::Copy | Event::Cut => ui.copy_text(keys::copied_text(&self.page)),
            Event::Ime(ImeEvent::Preedit { text, .. }) => self.view.composition.clone_from(text),
            Event::Ime(ImeEvent::Commit(_)) => self.view.composition.clear(),
            // While an input method composes, the keys are its own.
            Event::Key { .. } if !self.view.composition.is_empty() => return,
            _ if self.steer_suggestions(event, bench) => return,
            Event::Key { key: Key::Escape, pressed: true, .. } => {
                if !self.suggestions.is_open()
                    && self.page.extra.is_empty()
                    && !self.finder.is_open()
                {
                    self.drawer.open = None;
                }
                self.page.extra.clear();
                self.suggestions = Default::default();
            }
            Event::Key { key: Key::Enter, pressed: true, .. } if self.page.extra.is_empty() => {
                let code = self.page.text();
                let unit = indent::unit(&[code, &bench.workspace.cart().code]);
                if let Some(replacement) = indent::align_closer(code, self.page.selection, unit) {
                    self.change(Change { name: "Typing", step: Step::Open, replacement }, bench);
                }
            }
            &Event::Key { key, pressed: true, modifiers, .. }
                if keys::move_carets(&mut self.page, key, modifiers) =>
            {
                (self.suggestions, self.romaji) = Default::default();
                bench.workspace.close_step()
            }
            _ => {}
        }
        self.type_in(event, ui, bench);
    }

    fn type_in(&mut self, event: &Event, ui: &Ui, bench: &mut Bench) {
        let code = self.page.text();
        let unit = indent::unit(&[code, &bench.workspace.cart().code]);
        let changes = self.page.selections().map(|selection| {
            let mut change = keys::change(event, code, selection, unit)?;
            if let Event::Text(typed) = event {
                let romaji = if code[..selection.range().start].ends_with(&self.romaji) {
                    &self.romaji
                } else {
                    ""
                };
                let other = glyphs::translate(
                    typed,
                    self.mode,
                    settings::of(ui).shift_glyphs,
                    romaji,
                    selection,
                );
                change.replacement = other.unwrap_or(change.replacement);
            }
            Some(change)
        });
        let Some(changes) = changes.collect::<Option<Vec<Change>>>() else { return };
        if ui.time() - std::mem::replace(&mut self.last_typed, ui.time()) > BURST_SECONDS {
            bench.workspace.close_step();
        }
        let Change { name, step, replacement } = &changes[0];
        let (name, step) = (*name, *step);
        let is_kana = matches!(self.mode, Some(glyphs::Mode::Kana(_)));
        let letters = replacement.text.bytes().rev().take_while(u8::is_ascii_lowercase).count();
        if !is_kana || letters < replacement.text.len() || letters == 0 {
            self.romaji.clear();
        }
        self.romaji.extend(is_kana.then(|| &replacement.text[replacement.text.len() - letters..]));
        self.replace(name, step, changes.into_iter().map(|it| it.replacement).collect(), bench);
        match event {
            Event::Text(_) if !is_kana => self.suggestions.text_changed(),
            Event::Key { key: Key::Backspace, .. } if self.suggestions.is_open() => {
                self.suggestions.text_changed()
            }
            _ => self.suggestions = Default::default(),
        }
    }

    /// Above the highest caret, or below the lowest.
    pub(super) fn add_caret(&mut self, rows: isize) {
        let page = &mut self.page;
        let taken = page.selections().map(|it| page.lines.row_at(it.head));
        let edge = if rows < 0 { taken.min() } else { taken.max() };
        if let Some(row) = edge
            .and_then(|row| row.checked_add_signed(rows))
            .filter(|&row| row < page.lines.all().len())
        {
            let column = page.goal_column.unwrap_or(page.caret().1);
            page.add(Selection::caret(page.lines.offset_near(row, column as f32)));
            page.goal_column = Some(column);
        }
    }

    /// Selects the word at the caret, and after that each further place that has the same text.
    pub(super) fn select_next_alike(&mut self) {
        let (code, selected) = (self.page.text(), self.page.selection.range());
        if selected.is_empty() {
            return self
                .page
                .select(text::word_at(code, selected.start).into(), Scroll::WithMargin);
        }
        let is_word = text::word_at(code, selected.start) == selected;
        let found = code.match_indices(&code[selected.clone()]).map(|(at, it)| at..at + it.len());
        let free = found.filter(|it| {
            (!is_word || text::word_at(code, it.start) == *it)
                && self.page.selections().all(|own| own.range() != *it)
        });
        if let Some(next) = free.min_by_key(|it| it.start < selected.start) {
            self.page.add(next.into());
        }
    }
}
