//! The breakpoints, which stay on their lines through edits, and their list.

use egui::{Id, Ui};

use crate::ide::editor::Request;
use crate::ide::{icons, widgets};
use crate::lang::{LineMap, Source};
use crate::play::Breakpoint;

#[derive(Default)]
pub struct Breakpoints {
    /// In the order of their lines.
    all: Vec<Breakpoint>,
    /// The line whose condition is to get the keyboard.
    asked: Option<u32>,
}

impl Breakpoints {
    pub fn all(&self) -> &[Breakpoint] {
        &self.all
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn follow(&mut self, old: &Source, new: &Source) {
        if !self.is_empty() {
            let map = LineMap::between(old, new);
            self.all.retain_mut(|it| map.find(it.line).inspect(|&line| it.line = line).is_some());
        }
    }

    pub fn toggle(&mut self, line: u32) {
        match self.all.binary_search_by_key(&line, |it| it.line) {
            Ok(index) => _ = self.all.remove(index),
            Err(index) => self.all.insert(index, Breakpoint { line, condition: String::new() }),
        }
    }

    pub fn ask_condition(&mut self, line: u32) {
        if self.all.iter().all(|it| it.line != line) {
            self.toggle(line);
        }
        self.asked = Some(line);
    }

    /// Returns whether one was changed.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        source: &Source,
        is_typing: &mut bool,
        requests: &mut Vec<Request>,
    ) -> bool {
        let mut has_changed = false;
        let mut index = 0;
        self.all.retain_mut(|breakpoint| {
            let (place, id) =
                (source.place_of_line(breakpoint.line), Id::unique(("condition", index)));
            index += 1;
            let row = ui.horizontal(|ui| {
                if ui.link(place.to_string()).clicked() {
                    requests.push(Request::ShowCode(place.clone()));
                }
                widgets::from_right(ui, |ui| {
                    let is_removed =
                        widgets::icon_button(ui, icons::CLOSE, "Remove the breakpoint").clicked();
                    let field = widgets::code_field(&mut breakpoint.condition, id)
                        .hint_text("always, or if…");
                    let field = ui.add(field).accessible_name("Breakpoint condition");
                    if self.asked.take_if(|line| *line == breakpoint.line).is_some() {
                        field.request_focus();
                        field.scroll_to_me(None);
                    }
                    *is_typing |= field.has_focus();
                    has_changed |= is_removed || field.changed();
                    !is_removed
                })
            });
            row.inner
        });
        has_changed
    }
}
