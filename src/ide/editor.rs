//! What the shell asks of an editor, and what it gives one.

use std::sync::Arc;

use egui::Ui;

use super::cartridge::Cartridge;
use super::code::CodeEditor;
use super::commands::Command;
use super::live::{RunView, Typed};
use super::notices::Notices;
use crate::console::CartError;
use crate::edit::art::{Area, Layer};
use crate::edit::{Edit, Step, Workspace};
use crate::lang::Place;
use crate::lang::analysis::Analysis;

/// The editors of a cart just opened, in the order of their tabs. One that caches anything takes
/// `workspace.follow()` here.
pub fn all(ctx: &egui::Context, workspace: &mut Workspace) -> Vec<Box<dyn Editor>> {
    let [sprites, map] = super::art::editors(ctx);
    let [sfx, music] = super::sound::editors(ctx);
    vec![
        Box::new(CodeEditor::new(ctx, workspace)),
        sprites,
        map,
        sfx,
        music,
        Box::new(Cartridge::default()),
    ]
}

/// An editor keeps only view state. It reads the cart from the workspace each frame.
pub trait Editor {
    fn name(&self) -> &'static str;

    fn icon(&self) -> &'static str;

    /// The panel on the left.
    fn navigator(&mut self, ui: &mut Ui, bench: &mut Bench);

    /// How wide that panel is until the user drags it.
    fn navigator_width(&self) -> f32 {
        190.0
    }

    /// Whether it has the whole window to itself for now.
    fn is_large(&self) -> bool {
        false
    }

    /// What it has come to want of the shell.
    fn take_request(&mut self) -> Option<Request> {
        None
    }

    /// The middle of the window.
    fn ui(&mut self, ui: &mut Ui, bench: &mut Bench);

    /// Where the cursor is, for the status bar.
    fn status(&self) -> String;

    /// Whether it has a use for one of the commands that the shell leaves to editors. Cut, Copy
    /// and Paste are then not performed, but arrive in `ui` as egui's events.
    fn can(&self, command: Command) -> bool;

    /// Whether a command that switches something has it on.
    fn is_on(&self, _command: Command) -> bool {
        false
    }

    fn perform(&mut self, command: Command, bench: &mut Bench);

    /// Takes what there is to show of the run, before each frame in which it is in view.
    fn show_run(&mut self, _run: &RunView) {}

    /// Takes the analysis of the code, in each frame that has one of the code as it is.
    fn learn(&mut self, _analysis: &Arc<Analysis>) {}

    /// Another editor is about to take its place.
    fn leave(&mut self) {}

    /// The sfx or pattern that it has open.
    fn sound(&self) -> Option<crate::synth::Cue> {
        None
    }

    /// Shows a place if it is this editor's to show, and returns whether it was.
    fn reveal(&mut self, target: &Target, workspace: &Workspace) -> bool;
}

pub enum Request {
    ShowCode(Place),
    ShowArt(Layer, Area),
    ShowColour(u8),
    ShowSfx(u8),
    ShowPattern(u8),
    /// A command of the shell's, from a button in the editor.
    Perform(Command),
    ShowError(Box<CartError>),
    ExportAnimation(String),
    ToggleBreakpoint(Place),
    BreakpointCondition(Place),
    /// A line from the prompt.
    Typed(Typed),
}

pub enum Target<'a> {
    /// What undo or redo has just changed.
    Edit(&'a Edit),
    Error {
        place: &'a Place,
        message: &'a str,
    },
    Place(&'a Place),
    Art(Layer, Area),
    Colour(u8),
    Sfx(u8),
    Pattern(u8),
    /// The cart runs again, so the last error no longer holds.
    NoError,
}

/// What an editor works with during a frame.
pub struct Bench<'a> {
    pub workspace: &'a mut Workspace,
    pub notices: &'a mut Notices,
    /// False while the game, a menu or a dialog has it.
    pub has_keyboard: bool,
}

impl Bench<'_> {
    pub fn apply(&mut self, edit: Edit, step: Step) {
        if let Err(stale) = self.workspace.apply(edit, step) {
            self.notices.error(stale);
        }
    }
}

/// Makes `id` the focused widget and keeps Tab, the arrows and Esc from moving the focus on.
pub fn hold_focus(ui: &Ui, id: egui::Id) {
    let all = egui::EventFilter {
        tab: true,
        horizontal_arrows: true,
        vertical_arrows: true,
        escape: true,
    };
    ui.memory_mut(|memory| {
        if !memory.has_focus(id) {
            memory.request_focus(id);
        }
        memory.set_focus_lock_filter(id, all);
        memory.move_focus(egui::FocusDirection::None);
    });
}
