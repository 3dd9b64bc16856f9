//! An open cart in the window: its editors, its game and its meters, kept up to date.

mod panels;
mod running;

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use egui::{Context, ViewportCommand};

use self::panels::GameSize;
use super::changes::Changes;
use super::commands::Command;
use super::editor::{self, Bench, Editor, Target};
use super::game::{Game, State};
use super::import::Links;
use super::live::Live;
use super::meters::Meters;
use super::notices::{Notices, Topic};
use super::{Devices, settings};
use crate::edit::{Buffer, Part, Patch};

use crate::project::files::FileError;
use crate::project::{Conflict, Journal, Patience, Project};

/// How often a file that looks half written is looked at again.
const RETRY: Duration = Duration::from_millis(200);

pub struct OpenCart {
    pub project: Project,
    pub editors: Vec<Box<dyn Editor>>,
    pub active: usize,
    pub game: Game,
    pub meters: Meters,
    pub live: Live,
    game_size: GameSize,
    changes: Receiver<Patch>,
    on_disk: Changes,
    links: Links,
    journal: Journal,
    journal_errors: Receiver<FileError>,
    has_conflict: bool,
    /// Nobody asked for this run, so its error must not move the caret.
    is_run_unasked: bool,
    /// When the cart was last edited, unless the game has been given an order since.
    edited_at: Option<f64>,
}

impl OpenCart {
    pub fn new(
        ctx: &Context,
        mut project: Project,
        devices: Devices,
        notices: &mut Notices,
    ) -> OpenCart {
        let (waker, (failures, journal_errors)) = (ctx.clone(), channel());
        let mut cart = OpenCart {
            editors: editor::all(ctx, &mut project.workspace),
            active: 0,
            game: Game::new(ctx, devices),
            meters: Meters::default(),
            live: Live::default(),
            game_size: GameSize::Docked,
            changes: project.workspace.follow(),
            on_disk: Changes::default(),
            links: Links::default(),
            journal: Journal::new(project.home(), move |error| {
                if failures.send(error).is_ok() {
                    waker.request_repaint();
                }
            }),
            journal_errors,
            has_conflict: false,
            is_run_unasked: false,
            edited_at: None,
            project,
        };
        cart.code_changed(ctx, notices);
        cart.links.follow(&cart.project, ctx, notices);
        // It may be the very file that was saved on the way here.
        cart.reload(Patience::Wait, ctx, notices);
        cart
    }

    pub fn switch_to(&mut self, editor: usize) {
        self.editors[self.active].leave();
        self.project.workspace.close_step();
        self.show_editor(editor);
        self.game.release_keyboard();
    }

    fn show_editor(&mut self, editor: usize) {
        self.active = editor;
        self.game_size.leave(GameSize::Large);
    }

    pub fn can(&self, command: Command) -> bool {
        let workspace = &self.project.workspace;
        match command {
            _ if let Some(can) = self.live.can(command, self.game.state()) => can,
            Command::Run | Command::FillWindow | Command::HideGame => true,
            Command::Resolve => self.has_conflict,
            Command::ShowProblems => true,
            Command::Pause => self.game.state() == State::Running,
            Command::Resume => self.game.state() == State::Paused,
            Command::Stop => {
                matches!(self.game.state(), State::Running | State::Paused | State::Ended)
            }
            // A text field has its own undo and clipboard, and takes plain keys.
            _ if self.live.is_typing || self.game_size == GameSize::Large => false,
            Command::Undo => workspace.undo_name().is_some(),
            Command::Redo => workspace.redo_name().is_some(),
            Command::NextEditor | Command::PreviousEditor => self.editors.len() > 1,
            _ => self.editors[self.active].can(command),
        }
    }

    pub fn is_on(&self, command: Command) -> bool {
        self.live.is_on(command)
            || self.editors[self.active].is_on(command)
            || command == Command::FillWindow && self.game_size == GameSize::Large
            || command == Command::HideGame && self.game_size == GameSize::Hidden
    }

    pub fn perform(&mut self, command: Command, ctx: &Context, notices: &mut Notices) {
        if self.perform_on_run(command, ctx, notices) {
            return;
        }
        let count = self.editors.len();
        // An edit shows where the user is working, so the keyboard goes there too.
        self.game.release_keyboard();
        match command {
            Command::Run => {
                if self.editors[self.active].is_large() {
                    self.perform(Command::LargeView, ctx, notices);
                }
                self.reload(Patience::TakeNow, ctx, notices);
                self.run(false, String::new(), ctx, notices);
            }
            Command::ShowProblems if !self.editors[self.active].can(command) => {
                self.switch_to(0);
                self.perform(command, ctx, notices);
            }
            Command::Pause => self.game.pause(),
            Command::Resume => {
                self.edited_at = None;
                self.game_size.leave(GameSize::Hidden);
                self.game.resume()
            }
            Command::Stop => self.game.stop(),
            Command::Undo | Command::Redo => {
                notices.drop_news();
                let workspace = &mut self.project.workspace;
                let edit =
                    if command == Command::Undo { workspace.undo() } else { workspace.redo() };
                edit.inspect(|edit| self.reveal(&Target::Edit(edit)));
            }
            Command::NextEditor => self.switch_to((self.active + 1) % count),
            Command::PreviousEditor => self.switch_to((self.active + count - 1) % count),
            Command::Cut => ctx.send_viewport_cmd(ViewportCommand::RequestCut),
            Command::Copy => ctx.send_viewport_cmd(ViewportCommand::RequestCopy),
            Command::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            _ => {
                let workspace = &mut self.project.workspace;
                let mut bench = Bench { workspace, notices, has_keyboard: true };
                self.editors[self.active].perform(command, &mut bench);
            }
        }
    }

    /// Takes in what has happened since the last frame: on disk, in the game and in the workspace.
    pub fn keep_up(&mut self, ctx: &Context, notices: &mut Notices) {
        if settings::of(ctx).auto_reload && self.on_disk.have_come(ctx, notices) {
            let problems = self.meters.source().problems().to_vec();
            let (has_taken, _) = self.reload(Patience::Wait, ctx, notices);
            let has_changed = has_taken || problems != self.meters.source().problems();
            if has_changed && settings::of(ctx).run_on_change {
                self.run(true, String::new(), ctx, notices);
            }
        }
        for news in self.game.news() {
            self.hear(news, ctx, notices);
        }
        if let Some(picture) = self.live.finished_captures(notices) {
            self.set_label(picture, notices);
            notices.news("The label is now this picture.");
        }
        self.links.keep_up(&mut self.project, ctx, notices);
        self.follow_changes(ctx, notices);
        self.meters.keep_up(ctx);
        if let Some(analysis) = self.meters.current_analysis() {
            self.editors.iter_mut().for_each(|editor| editor.learn(analysis));
        }
        self.update_journal();
        if let Some(error) = self.journal_errors.try_iter().last() {
            notices.set(
                Topic::Journal,
                Some(format!("A crash would lose unsaved work. {error}")),
                Some(Command::Save),
            );
        }
    }

    pub fn update_journal(&mut self) {
        self.journal.record(&self.project);
    }

    /// The user is done with it, and with any work that is still unsaved.
    pub fn close(&mut self, ctx: &Context, notices: &mut Notices) {
        self.game.finish();
        for news in self.game.news() {
            self.hear(news, ctx, notices);
        }
        self.journal.decline(&self.project);
        for topic in [Topic::Conflict, Topic::Disk, Topic::Include, Topic::Journal, Topic::Save] {
            notices.clear(topic);
        }
    }

    /// Returns whether anything was taken in, and a file that could not be.
    pub fn reload(
        &mut self,
        patience: Patience,
        ctx: &Context,
        notices: &mut Notices,
    ) -> (bool, Option<Conflict>) {
        let reloaded = self.project.reload(patience);
        let taken = reloaded.taken.iter().map(|(name, parts)| match *name == self.project.name() {
            true => format!("{name} ({})", Part::list(parts)),
            false => name.clone(),
        });
        if !reloaded.taken.is_empty() {
            notices.news(format!("Reloaded {}.", taken.collect::<Vec<_>>().join(", ")));
        }
        if reloaded.is_unsettled {
            self.on_disk.ask_again_in(RETRY, ctx);
        }
        let conflict = reloaded.conflicts.into_iter().next();
        self.has_conflict = conflict.is_some();
        let clash = conflict.as_ref().map(|it| {
            format!("{} has changed on disk in a place that has unsaved work here.", it.name)
        });
        notices.set(Topic::Conflict, clash, Some(Command::Resolve));
        notices.set(
            Topic::Disk,
            reloaded.error.map(|error| format!("Keeping the cart as it is here. {error}")),
            None,
        );
        notices.set(
            Topic::Backup,
            reloaded.backup_error.map(|error| format!("History cannot be kept. {error}")),
            None,
        );
        self.code_changed(ctx, notices);
        notices.set(
            Topic::Include,
            self.meters.source().problems().first().map(ToString::to_string),
            None,
        );
        (!reloaded.taken.is_empty(), conflict)
    }

    /// Reads, counts and watches what the code now includes.
    fn code_changed(&mut self, ctx: &Context, notices: &mut Notices) {
        self.project.load_includes();
        self.meters.count(ctx, self.project.source(), self.project.workspace.cart().version);
        self.live.follow_code(self.meters.source(), &self.game);
        if self.meters.source().problems().is_empty() {
            notices.clear(Topic::Include);
        }
        self.on_disk.follow(self.project.files(), ctx, notices);
    }

    fn follow_changes(&mut self, ctx: &Context, notices: &mut Notices) {
        let changes: Vec<Patch> = self.changes.try_iter().collect();
        for patch in changes.iter().filter(|patch| patch.buffer == Buffer::Rom) {
            self.game.patch_rom(patch.at, &patch.new);
        }
        if changes.iter().any(|patch| patch.buffer.is_text()) {
            self.code_changed(ctx, notices);
        }
        if changes.iter().any(|patch| patch.buffer == Buffer::Meta) {
            self.links.follow(&self.project, ctx, notices);
        }
        if !changes.is_empty() {
            self.edited_at = Some(ctx.time());
            ctx.request_repaint();
        }
    }

    /// Asks the editor in view first, since several may be able to show the same bytes.
    pub fn reveal(&mut self, target: &Target) {
        let workspace = &self.project.workspace;
        let mut order = [self.active].into_iter().chain(0..self.editors.len());
        if let Some(editor) = order.find(|&it| self.editors[it].reveal(target, workspace)) {
            self.show_editor(editor);
        }
    }
}
