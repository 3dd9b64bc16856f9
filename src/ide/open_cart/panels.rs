//! Where the navigator, the editor and the game go.

use super::OpenCart;
use crate::ide::commands::Command;
use crate::ide::editor::Bench;
use crate::ide::game::Game;
use crate::ide::notices::{self, Notices};
use crate::ide::{layout, theme};
use egui::{CentralPanel, Frame, Panel, Ui};

const LEAST_EDITOR_WIDTH: f32 = 340.0;

#[derive(Clone, Copy, PartialEq)]
pub enum GameSize {
    Hidden,
    Docked,
    /// It has the whole window.
    Large,
}

impl GameSize {
    pub fn toggle(&mut self, size: GameSize) {
        *self = if *self == size { GameSize::Docked } else { size };
    }

    pub fn leave(&mut self, size: GameSize) {
        if *self == size {
            *self = GameSize::Docked;
        }
    }
}

impl OpenCart {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        notices: &mut Notices,
        has_keyboard: bool,
        commands: &mut Vec<Command>,
    ) {
        let colours = theme::colours(ui);
        let middle = CentralPanel::no_frame().frame(Frame::new().fill(colours.surface));
        self.live.is_typing = false;
        if self.game_size == GameSize::Large {
            middle.show(ui, |ui| self.game_ui(ui, has_keyboard, commands));
            return;
        }
        self.editors[self.active].show_run(&self.live.view(self.game.state()));
        if self.editors[self.active].is_large() {
            self.game.release_keyboard();
            let mut bench = Bench { workspace: &mut self.project.workspace, notices, has_keyboard };
            middle.show(ui, |ui| self.editors[self.active].ui(ui, &mut bench));
            return self.follow_changes(ui, notices);
        }
        let side = Frame::new().fill(colours.panel);
        let width = ui.available_width();
        let navigator_width = self.editors[self.active].navigator_width();

        if self.game_size == GameSize::Docked {
            self.dock_game(ui, width - navigator_width, has_keyboard, commands);
        } else {
            self.game.release_keyboard();
        }
        let pressed =
            ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
        if has_keyboard && pressed.is_some_and(|at| ui.available_rect_before_wrap().contains(at)) {
            self.game.release_keyboard();
        }

        let editor = &mut self.editors[self.active];
        let has_keyboard = has_keyboard && !self.game.has_keyboard() && !self.live.is_typing;
        let mut bench = Bench { workspace: &mut self.project.workspace, notices, has_keyboard };
        let navigator = Panel::left(editor.name()).frame(side).resizable(true);
        let navigator = navigator
            .default_size(layout::panel_width(ui, editor.name()).unwrap_or(navigator_width));
        let navigator = navigator.size_range(120.0..=width / 3.0).show(ui, |ui| {
            ui.take_available_space();
            editor.navigator(ui, &mut bench);
        });
        layout::note_panel_width(ui, editor.name(), navigator.response.rect.width());
        middle.show(ui, |ui| editor.ui(ui, &mut bench));
        self.follow_changes(ui, notices);
    }

    /// `room` is the width that it shares with the editor.
    fn dock_game(
        &mut self,
        ui: &mut Ui,
        room: f32,
        has_keyboard: bool,
        commands: &mut Vec<Command>,
    ) {
        let width = ui.available_width();
        let scale = if width < 1050.0 {
            2.0
        } else if width < 1600.0 {
            3.0
        } else {
            4.0
        };
        let panel = Panel::right("game")
            .frame(Frame::new().fill(theme::colours(ui).panel))
            .resizable(true)
            .default_size(layout::panel_width(ui, "Game").unwrap_or(Game::panel_width(scale)));
        let widest = (room - LEAST_EDITOR_WIDTH).max(Game::panel_width(2.0));
        let game_panel = panel
            .size_range(Game::panel_width(2.0)..=widest)
            .show(ui, |ui| self.game_ui(ui, has_keyboard, commands));
        notices::keep_beside(ui, game_panel.response.rect.width());
        layout::note_panel_width(ui, "Game", game_panel.response.rect.width());
    }

    /// The game with its timeline and, unless it has the whole window, its tools.
    pub(super) fn game_ui(&mut self, ui: &mut Ui, has_keyboard: bool, commands: &mut Vec<Command>) {
        let label = self.project.workspace.cart().label.as_deref();
        let room = self.live.least_height(self.game_size == GameSize::Docked);
        let screen = self.game.panel(ui, label, has_keyboard, room, commands);
        self.live.over_screen(ui, &screen, self.game.state());
        self.live.timeline_ui(ui, &mut self.game, commands);
        if self.game_size == GameSize::Docked {
            self.live.tools_ui(ui, &mut self.game, commands);
        }
    }
}
