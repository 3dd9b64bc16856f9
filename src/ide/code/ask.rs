//! A field over the code that asks for one thing: a new name, a tab's name, or a function to go to.

use egui::{Align2, Id, Key, Modifiers, Rect, RichText, Ui, vec2};

use super::{CodeEditor, card};
use crate::edit::tidy::TabChange;
use crate::ide::editor::{Bench, hold_focus};
use crate::ide::{theme, widgets};
use crate::lang::analysis::tightness;

const MOST_ROWS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Rename,
    TabName,
    Function,
}

pub struct Ask {
    question: Question,
    answer: String,
    selected: usize,
    refusal: Option<String>,
    is_fresh: bool,
}

impl CodeEditor {
    pub(super) fn ask(&mut self, question: Question, answer: &str) {
        self.finder.has_keyboard = false;
        self.asking = Some(Ask {
            question,
            answer: answer.into(),
            selected: 0,
            refusal: None,
            is_fresh: true,
        });
    }

    /// `frame` is the text area, and `caret` the caret in it.
    pub(super) fn ask_ui(&mut self, ui: &Ui, frame: Rect, caret: Rect, bench: &mut Bench) {
        // One asked from a menu waits for that to close.
        if !bench.has_keyboard {
            self.asking.take_if(|ask| !ask.is_fresh);
            return;
        }
        let Some(mut ask) = self.asking.take() else { return };
        let top = frame.center_top() + vec2(0.0, 8.0);
        let (name, pivot, at, width) = match ask.question {
            Question::Rename => {
                ("New name", Align2::LEFT_TOP, caret.left_bottom() + vec2(-16.0, 2.0), 240.0)
            }
            Question::TabName => ("Name of the tab", Align2::CENTER_TOP, top, 280.0),
            Question::Function => ("Function to go to", Align2::CENTER_TOP, top, 380.0),
        };
        let count = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let steps = count(Key::ArrowDown) as isize - count(Key::ArrowUp) as isize;
        let (mut is_entered, is_escaped) = (count(Key::Enter) > 0, count(Key::Escape) > 0);
        let (analysis, was_fresh) = (self.exact(bench.workspace), ask.is_fresh);
        let shown = card(ui, "ask", pivot, at, |ui| {
            ui.set_width(width);
            let id = Id::unique("answer");
            // The first frame of a card only measures it.
            if ask.is_fresh {
                widgets::focus_field(ui, id, 0..ask.answer.chars().count());
                ask.is_fresh = ui.is_sizing_pass();
            }
            hold_focus(ui, id);
            if ui
                .add(widgets::code_field(&mut ask.answer, id).hint_text(name))
                .accessible_name(name)
                .changed()
            {
                (ask.selected, ask.refusal) = (0, None);
            }
            if ask.question != Question::Function {
                let note = ask
                    .refusal
                    .as_ref()
                    .map(|it| RichText::new(it).color(theme::colours(ui).error));
                ui.label(
                    note.unwrap_or(RichText::new("Enter to rename, Esc to leave it").weak())
                        .small(),
                );
                return None;
            }
            let ranked = analysis.outline().iter().filter_map(|it| {
                Some((
                    if ask.answer.is_empty() { 0 } else { tightness(&it.name, ask.answer.trim())? },
                    it,
                ))
            });
            let mut ranked: Vec<_> = ranked.collect();
            ranked.sort_by_key(|(rank, _)| *rank);
            ask.selected =
                (ask.selected as isize + steps).rem_euclid(ranked.len().max(1) as isize) as usize;
            ui.spacing_mut().item_spacing.y = 0.0;
            if ranked.is_empty() {
                widgets::hint(ui, "No function has a name like that.");
            }
            let first = ask.selected.saturating_sub(MOST_ROWS - 1);
            for (index, (_, it)) in ranked.iter().enumerate().skip(first).take(MOST_ROWS) {
                let place = analysis.source().place(it.span.start).to_string();
                if widgets::row(ui, &it.name, &place, index == ask.selected).clicked() {
                    (ask.selected, is_entered) = (index, true);
                }
            }
            ranked.get(ask.selected).map(|(_, it)| analysis.source().location(it.name_span))
        });
        let is_left = is_escaped || !was_fresh && shown.response.clicked_elsewhere();
        if is_entered {
            match ask.question {
                Question::Rename => ask.refusal = self.rename(ask.answer.trim(), bench).err(),
                Question::TabName => self.change_tab(TabChange::Name(ask.answer.trim()), bench),
                Question::Function => {
                    shown.inner.iter().for_each(|to| self.jump(to, bench.workspace))
                }
            }
        }
        if is_left || is_entered {
            ui.request_repaint();
        }
        self.asking = (!is_left && (!is_entered || ask.refusal.is_some())).then_some(ask);
    }
}
