//! The Debug tool: steps, watches, the call stack, variables and breakpoints.

use std::sync::Arc;

use egui::{CollapsingHeader, Frame, Id, Margin, RichText, ScrollArea, Ui};

use super::Live;
use super::values::{self, Scope};
use crate::ide::commands::Command;
use crate::ide::editor::Request;
use crate::ide::game::{Game, State};
use crate::ide::{fonts, icons, widgets};

fn group(ui: &mut Ui, name: &str, is_open: bool, contents: impl FnOnce(&mut Ui)) {
    let title = RichText::new(name).font(fonts::strong(12.0)).weak();
    CollapsingHeader::new(title).default_open(is_open).show_unindented(ui, contents);
}

impl Live {
    pub(super) fn debug_ui(&mut self, ui: &mut Ui, game: &mut Game, commands: &mut Vec<Command>) {
        let scope = self.scope.clone().filter(|_| game.state() != State::Idle);
        Frame::new()
            .inner_margin(Margin { left: 6, right: 12, top: 3, bottom: 0 })
            .show(ui, |ui| self.step_buttons(ui, game.state(), commands));
        ScrollArea::vertical().id_salt("debug").auto_shrink(false).min_scrolled_height(0.0).content_margin(Margin { left: 8, right: 12, top: 2, bottom: 8 }).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().interact_size.y = 22.0;
            self.watches.ui(ui, scope.as_ref(), game, &mut self.is_typing);
            ui.add_space(4.0);
            if let Some(scope) = &scope {
                self.variables_ui(ui, scope);
            }
            if self.breakpoints.is_empty() {
                return widgets::hint(ui, "Click left of a line number to stop there. Right-click to give it a condition.");
            }
            group(ui, "Breakpoints", true, |ui| {
                if self.breakpoints.ui(ui, &self.lines.source, &mut self.is_typing, &mut self.requests) {
                    game.steer(self.breakpoints_order());
                }
            });
        });
    }

    fn step_buttons(&mut self, ui: &mut Ui, state: State, commands: &mut Vec<Command>) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (icon, command) in [
                (icons::PLAY, Command::Resume),
                (icons::STEP_OVER, Command::StepOver),
                (icons::STEP_INTO, Command::StepInto),
                (icons::STEP_OUT, Command::StepOut),
            ] {
                let can = self.can(command, state).unwrap_or(state == State::Paused);
                commands.extend(
                    ui.add_enabled_ui(can, |ui| widgets::command_button(ui, icon, command))
                        .inner
                        .clicked()
                        .then_some(command),
                );
            }
            if let Some(place) =
                self.stopped_place().filter(|_| !matches!(state, State::Running | State::Idle))
            {
                widgets::from_right(ui, |ui| {
                    ui.add(
                        egui::Label::new(RichText::new(format!("At {place}")).small().weak())
                            .truncate(),
                    )
                });
            }
        });
    }

    fn variables_ui(&mut self, ui: &mut Ui, scope: &Arc<Scope>) {
        let vm = scope.moment.console.vm();
        if let Some(call) = scope.call() {
            for (name, variables) in [("Locals", vm.locals(call)), ("Upvalues", vm.upvalues(call))]
            {
                if !variables.is_empty() {
                    group(ui, name, true, |ui| {
                        values::list_ui(ui, vm, Id::unique(name), &variables, 0)
                    });
                }
            }
            group(ui, "Call stack", true, |ui| self.stack_ui(ui, scope));
        }
        group(ui, "Globals", false, |ui| {
            values::list_ui(ui, vm, Id::unique("Globals"), &vm.globals(), 0)
        });
    }

    fn stack_ui(&mut self, ui: &mut Ui, scope: &Scope) {
        for (index, call) in scope.calls.iter().enumerate() {
            let Some(at) = scope.moment.console.vm().locate(call.instruction) else { continue };
            if index > 0 && scope.calls[index - 1].coroutines != call.coroutines {
                ui.label(RichText::new("  in a coroutine resumed by").small().weak());
            }
            let place = self
                .lines
                .place_now(at.source, at.line)
                .filter(|_| scope.moment.console.loaded_cart().is_none());
            let shown = place.clone().unwrap_or_else(|| at.source.place_of_line(at.line));
            if widgets::row(ui, at.function, &shown.to_string(), index == scope.chosen).clicked() {
                self.scope = Some(Arc::new(Scope::new(scope.moment.clone(), true, index)));
                self.requests.extend(place.map(Request::ShowCode));
            }
        }
    }
}
