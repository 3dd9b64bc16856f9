//! The sfx and music editors, and the note grid, pen and player that they share.

mod channels;
mod dialogs;
mod graph;
mod grid;
mod music;
mod paint;
mod pen;
pub mod piano;
mod player;
mod roll;
mod sfx;
mod sfx_settings;
mod slots;
mod strip;

use std::cell::RefCell;
use std::rc::Rc;

use egui::{Button, Context, Id, Popup, Ui};

pub use dialogs::SoundDialog;
pub use paint::song_overview;
pub use player::Player;

use super::art::{controls, edit};
use super::commands::{Command, Menu};
use super::editor::{Bench, Editor, Request, hold_focus};
use super::{icons, widgets};
use crate::cart::layout::{MUSIC, SFX};
use crate::cart::{Cart, Rom};
use crate::edit::sound::{Calls, NoRoom, free_slots};
use crate::edit::{Buffer, Edit, Step, Workspace};
use grid::Grid;
use pen::Pen;
use piano::Keyboard;

const NOT_SOUND: &str = "The clipboard holds no notes, sfx or patterns, or only part of some.";

/// What the two editors have in common.
struct Desk {
    ctx: Context,
    player: Player,
    pen: Pen,
    keyboard: Keyboard,
    /// With a checksum of the code that they were found in.
    calls: (Rc<Calls>, u64),
    request: Option<Request>,
    /// A text field has the keyboard.
    is_typing: bool,
    is_recording: bool,
    /// The press that is going on only closed a menu, or Esc has taken its drag back.
    is_drag_cancelled: bool,
}

type SharedDesk = Rc<RefCell<Desk>>;

pub fn editors(ctx: &Context) -> [Box<dyn Editor>; 2] {
    Player::of(ctx).stop();
    let desk = Rc::new(RefCell::new(Desk {
        ctx: ctx.clone(),
        player: Player::of(ctx),
        pen: Pen::default(),
        keyboard: Keyboard::default(),
        calls: Default::default(),
        request: None,
        is_typing: false,
        is_recording: false,
        is_drag_cancelled: false,
    }));
    [Box::new(sfx::SfxEditor::new(desk.clone())), Box::new(music::MusicEditor::new(desk))]
}

impl Desk {
    fn calls(&mut self, workspace: &Workspace) -> Rc<Calls> {
        if self.calls.1 != workspace.code_checksum() {
            self.calls = (Rc::new(Calls::of(&workspace.source())), workspace.code_checksum());
        }
        self.calls.0.clone()
    }

    fn free_slots(&mut self, workspace: &Workspace) -> Vec<u8> {
        free_slots(workspace.cart(), &self.calls(workspace))
    }

    /// Makes an edit that is given the free sfx and may find too few. Then it says so instead.
    fn try_edit<T>(
        &mut self,
        bench: &mut Bench,
        name: &'static str,
        step: Step,
        change: impl FnOnce(&mut Rom, &[u8]) -> Result<T, NoRoom>,
    ) -> Option<T> {
        let (changed, result) = self.attempt(bench, change)?;
        edit_rom(bench, name, step, |rom| *rom = changed);
        Some(result)
    }

    /// The same change, made to a copy of the ROM.
    fn attempt<T>(
        &mut self,
        bench: &mut Bench,
        change: impl FnOnce(&mut Rom, &[u8]) -> Result<T, NoRoom>,
    ) -> Option<(Rom, T)> {
        let mut copy = *rom(bench);
        let result = change(&mut copy, &self.free_slots(bench.workspace));
        let refuse = |why| bench.notices.news(format!("Nothing was changed: {why}."));
        result.map_err(refuse).ok().map(|result| (copy, result))
    }

    /// Starts an editor's frame. Returns the events that are the editor's to act on.
    fn begin(&mut self, ui: &Ui, bench: &mut Bench) -> Vec<egui::Event> {
        self.player.prepare();
        let id = Id::unique("sound keys");
        self.is_typing = ui.ctx().text_edit_focused();
        if ui.input(|input| input.pointer.any_pressed()) {
            bench.workspace.close_step();
            self.is_drag_cancelled = Popup::is_any_open(ui);
        } else if ui.input(|it| it.pointer.any_down() && it.key_pressed(egui::Key::Escape)) {
            bench.workspace.cancel_step();
            self.is_drag_cancelled = true;
        }
        if !bench.has_keyboard || self.is_typing {
            return Vec::new();
        }
        ui.interact(
            egui::Rect::from_min_size(ui.cursor().min, egui::Vec2::ZERO),
            id,
            egui::Sense::FOCUSABLE,
        )
        .accessible_name("Sound editor");
        if !ui.input(|input| input.pointer.any_down() || input.pointer.any_released()) {
            hold_focus(ui, id);
        }
        ui.input(|input| input.events.clone())
    }

    /// Whether both editors have a use for a command.
    fn can(&self, command: Command) -> bool {
        use Command::*;
        !self.is_typing
            && (matches!(command, Cut | Copy | Paste | SelectAll)
                || Menu::Sound.holds(command)
                || Menu::Notes.holds(command))
    }

    /// Returns whether it was one that means the same in both editors.
    fn perform(&mut self, command: Command) -> bool {
        match command {
            Command::Record => self.is_recording ^= true,
            Command::ReleaseLoop => self.player.release_loop(),
            _ => return self.pen.perform(command),
        }
        true
    }

    /// The tabs that choose between the rows and `drawn`, a view to draw in.
    fn view_tabs(ui: &mut Ui, grid: &mut Grid, drawn: &str) {
        ui.add_space(6.0);
        for (is_hidden, name) in [(false, "Rows"), (true, drawn)] {
            let tab = widgets::tab(ui, "", name, grid.is_hidden == is_hidden);
            if widgets::with_key_tip(tab, Command::SwitchView).clicked() {
                grid.switch_view(is_hidden);
            }
        }
    }

    fn transport(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let is_playing = self.player.cue().is_some();
        let icon = if is_playing { icons::STOP } else { icons::PLAY };
        controls::command(ui, icon, Command::PlaySound, is_playing, commands);
        controls::command(ui, icons::RESUME, Command::PlayFromCursor, false, commands);
        controls::command(ui, icons::CIRCLE, Command::Record, self.is_recording, commands);
    }

    /// The sound commands that `can` allows, and the shell's that concern sound.
    fn more_menu(
        &mut self,
        ui: &mut Ui,
        can: impl Fn(Command) -> bool,
        commands: &mut Vec<Command>,
    ) {
        Popup::menu(&widgets::icon_button(ui, icons::MORE, "More")).show(|ui| {
            ui.set_width(250.0);
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.menu_button("Notes", |ui| {
                ui.set_width(270.0);
                ui.spacing_mut().item_spacing.y = 0.0;
                controls::menu_items(ui, Menu::Notes, &can, commands);
            });
            controls::menu_items(ui, Menu::Sound, &can, commands);
            ui.add(egui::Separator::default().spacing(9.0));
            use Command::{ExportSound, Import, TakeSong, TidySound};
            for command in [Import, TakeSong, TidySound, ExportSound] {
                let name = if command == Import { "Import MIDI…" } else { command.name() };
                if ui.add(Button::new(name).shortcut_text(command.key_text(ui))).clicked() {
                    self.request = Some(Request::Perform(command));
                }
            }
        });
    }
}

fn rom<'a>(bench: &'a Bench) -> &'a Rom {
    &bench.workspace.cart().rom
}

fn edit_rom(bench: &mut Bench, name: &'static str, step: Step, change: impl FnOnce(&mut Rom)) {
    edit(bench, name, step, |cart: &mut Cart| change(&mut cart.rom));
}

/// The first pattern and the first sfx that an edit changed.
fn changed_sound(edit: &Edit) -> (Option<u8>, Option<u8>) {
    use crate::cart::layout::{PATTERN_SIZE, SFX_SIZE};
    let bytes =
        || edit.patches.iter().filter(|it| it.buffer == Buffer::Rom).flat_map(|it| it.range());
    let pattern = bytes().filter(|at| (MUSIC..SFX).contains(at)).min();
    let sfx = bytes().filter(|&at| at >= SFX).min();
    (
        pattern.map(|at| ((at - MUSIC) / PATTERN_SIZE) as u8),
        sfx.map(|at| ((at - SFX) / SFX_SIZE) as u8),
    )
}
