//! An open cart in the window: its editors, its game and its meters, laid out and kept up to date.

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use egui::{CentralPanel, Context, Frame, Panel, Ui, ViewportCommand};

use super::changes::Changes;
use super::commands::Command;
use super::editor::{self, Bench, Editor, Target};
use super::game::{Game, News, Preview, Session, State, Steer};
use super::import::Links;
use super::live::{Capture, Live, Tool};
use super::meters::Meters;
use super::notices::{Notices, Topic};
use super::{Devices, layout, settings, theme};
use crate::cart::{Cart, Picture};
use crate::console::{Options, Program, Status};
use crate::edit::{Buffer, Edit, Part, Patch, Step};
use crate::play;

use crate::project::files::FileError;
use crate::project::{Conflict, Event, Journal, Patience, Project, Sandbox};

/// How often a file that looks half written is looked at again.
const RETRY: Duration = Duration::from_millis(200);
const LEAST_EDITOR_WIDTH: f32 = 340.0;

pub struct OpenCart {
    pub project: Project,
    pub editors: Vec<Box<dyn Editor>>,
    pub active: usize,
    pub game: Game,
    pub meters: Meters,
    pub live: Live,
    /// Whether the game has the whole window.
    is_game_large: bool,
    changes: Receiver<Patch>,
    on_disk: Changes,
    links: Links,
    journal: Journal,
    journal_errors: Receiver<FileError>,
    has_conflict: bool,
    /// Nobody asked for this run, so its error must not move the caret.
    is_run_unasked: bool,
    /// Counts the warnings gone to.
    warnings_seen: usize,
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
            is_game_large: false,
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
            warnings_seen: 0,
            project,
        };
        cart.code_changed(ctx, notices);
        cart.links.follow(&cart.project, ctx, notices);
        // It may be the very file that was saved on the way here.
        cart.reload(Patience::Wait, ctx, notices);
        cart
    }

    pub fn switch_to(&mut self, editor: usize) {
        self.project.workspace.close_step();
        (self.active, self.is_game_large) = (editor, false);
        self.game.release_keyboard();
    }

    pub fn can(&self, command: Command) -> bool {
        let workspace = &self.project.workspace;
        match command {
            _ if let Some(can) = self.live.can(command, self.game.state()) => can,
            Command::Run | Command::FillWindow => true,
            Command::Resolve => self.has_conflict,
            Command::NextWarning => !self.meters.old_syntax().is_empty(),
            Command::Pause => self.game.state() == State::Running,
            Command::Resume => self.game.state() == State::Paused,
            Command::Stop => {
                matches!(self.game.state(), State::Running | State::Paused | State::Ended)
            }
            // A text field has its own undo and clipboard, and takes plain keys.
            _ if self.live.is_typing || self.is_game_large => false,
            Command::Undo => workspace.undo_name().is_some(),
            Command::Redo => workspace.redo_name().is_some(),
            Command::NextEditor | Command::PreviousEditor => self.editors.len() > 1,
            _ => self.editors[self.active].can(command),
        }
    }

    pub fn is_on(&self, command: Command) -> bool {
        self.live.is_on(command) || command == Command::FillWindow && self.is_game_large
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
            Command::NextWarning => {
                let warnings = self.meters.old_syntax().iter().cycle();
                let place = warnings.map(|it| it.place.clone()).nth(self.warnings_seen);
                place.inspect(|place| self.reveal(&Target::Place(place)));
                self.warnings_seen += 1;
            }
            Command::Pause => self.game.pause(),
            Command::Resume => self.game.resume(),
            Command::Stop => self.game.stop(),
            Command::Undo | Command::Redo => {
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

    /// Returns whether it was one of the commands that leave the keyboard with the game.
    fn perform_on_run(&mut self, command: Command, ctx: &Context, notices: &mut Notices) -> bool {
        use Command::*;
        match command {
            FillWindow => self.is_game_large ^= true,
            Screenshot | CaptureLabel | StartGif | SaveGif | SaveInput => {
                let folder = settings::of(ctx)
                    .capture_folder()
                    .unwrap_or_else(|| self.project.home().captures());
                let stem = folder.join(self.project.name().split('.').next().unwrap_or_default());
                self.live.capture(Capture { command, stem }, &self.game, notices);
            }
            Replay => {
                let launch = self.launch(ctx, notices);
                self.game.steer(Steer::Replay(Box::new(launch)));
                self.live.begin_run();
                self.game.resume();
            }
            _ if self.live.can(command, self.game.state()).is_none() => return false,
            _ => {
                if command == ApplyCode {
                    self.reload(Patience::TakeNow, ctx, notices);
                    self.reveal(&Target::NoError);
                } else if command == Prompt {
                    self.game.release_keyboard();
                }
                self.live.perform(command, &mut self.game);
            }
        }
        true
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
        self.editors.iter_mut().for_each(|editor| editor.warn(self.meters.old_syntax()));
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
            ctx.request_repaint();
        }
    }

    fn launch(&mut self, ctx: &Context, notices: &mut Notices) -> (Program, Sandbox) {
        // Patches still on their way belong to the last run: this one starts with them in.
        self.follow_changes(ctx, notices);
        self.reveal(&Target::NoError);
        let (program, mut sandbox) = self.project.launch();
        if let Some(folder) = settings::of(ctx).capture_folder() {
            sandbox.set_desktop(folder);
        }
        (program, sandbox)
    }

    pub fn run(&mut self, is_unasked: bool, param: String, ctx: &Context, notices: &mut Notices) {
        let ((program, sandbox), orders) = (self.launch(ctx, notices), self.live.begin_run());
        self.is_run_unasked = is_unasked;
        let start = if is_unasked { Game::start_unasked } else { Game::start };
        start(
            &mut self.game,
            Box::new(move || {
                let options = Options { seed: Project::fresh_seed(), param, ..Options::default() };
                let mut preview = Preview::new(play::Session::new(program, options)?, sandbox);
                orders.into_iter().for_each(|order| _ = preview.steer(order));
                Ok(Box::new(preview))
            }),
        );
    }

    fn hear(&mut self, news: News, ctx: &Context, notices: &mut Notices) {
        match news {
            News::Event(event) => self.take_event(event, ctx, notices),
            News::Device(text) => notices.news(text),
            News::Status(Status::Failed(error)) => {
                if !self.is_run_unasked {
                    self.reveal(&Target::Error { place: &error.place, message: &error.message });
                }
                self.live.tool = Tool::Output;
                self.live.output.fail(error);
            }
            News::Moment(moment, held) => {
                self.is_game_large &= moment.halt.is_none();
                self.live.take_moment(moment, held.is_some(), ctx);
            }
            News::Answer(answer) => self.live.hear(answer, notices),
            News::Status(_) | News::Over => {}
        }
    }

    fn take_event(&mut self, event: Event, ctx: &Context, notices: &mut Notices) {
        match event {
            Event::Line(line) => self.live.output.print(&line),
            Event::Bytes(bytes) => {
                self.live.output.print(String::from_utf8_lossy(&bytes).trim_end())
            }
            Event::Notice(notice) => self.live.output.note(&notice.to_string(), Some(notice.place)),
            Event::Trouble(trouble) => notices.error(trouble),
            Event::Stored { at, bytes } => {
                // What the user has drawn meanwhile goes to the game, but not this: it would be put in RAM.
                self.follow_changes(ctx, notices);
                if let Err(error) = self.project.store(at, &bytes) {
                    notices
                        .error(format!("cstore changed the cart here, but not on disk. {error}"));
                }
                self.changes.try_iter().count();
            }
            Event::Label(picture) => self.set_label(picture, notices),
            Event::Clipboard(text) => ctx.copy_text(text),
            Event::Captured(path) => notices.news(format!("Captured {}", path.display())),
            // The title is the cart's file name.
            Event::Title(_) => {}
        }
    }

    fn set_label(&mut self, picture: Box<Picture>, notices: &mut Notices) {
        let workspace = &mut self.project.workspace;
        let cart = Cart { label: Some(picture), ..workspace.cart().clone() };
        let edit = Edit::new("Label", workspace.cart_patches(&cart));
        Bench { workspace, notices, has_keyboard: false }.apply(edit, Step::Whole);
    }

    /// The game with its timeline and, unless it has the whole window, its tools.
    fn game_ui(&mut self, ui: &mut Ui, has_keyboard: bool, commands: &mut Vec<Command>) {
        let label = self.project.workspace.cart().label.as_deref();
        let room = self.live.least_height(!self.is_game_large);
        let screen = self.game.panel(ui, label, has_keyboard, room, commands);
        self.live.over_screen(ui, &screen, self.game.state());
        self.live.timeline_ui(ui, &mut self.game, commands);
        if !self.is_game_large {
            self.live.tools_ui(ui, &mut self.game, commands);
        }
    }

    /// Asks the editor in view first, since several may be able to show the same bytes.
    pub fn reveal(&mut self, target: &Target) {
        let workspace = &self.project.workspace;
        let mut order = [self.active].into_iter().chain(0..self.editors.len());
        if let Some(editor) = order.find(|&it| self.editors[it].reveal(target, workspace)) {
            (self.active, self.is_game_large) = (editor, false);
        }
    }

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
        if self.is_game_large {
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

        let scale = if width < 1050.0 {
            2.0
        } else if width < 1600.0 {
            3.0
        } else {
            4.0
        };
        let panel = Panel::right("game")
            .frame(side)
            .resizable(true)
            .default_size(layout::panel_width(ui, "Game").unwrap_or(Game::panel_width(scale)));
        let widest = (width - navigator_width - LEAST_EDITOR_WIDTH).max(Game::panel_width(2.0));
        let game_panel = panel
            .size_range(Game::panel_width(2.0)..=widest)
            .show(ui, |ui| self.game_ui(ui, has_keyboard, commands));
        layout::note_panel_width(ui, "Game", game_panel.response.rect.width());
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
}
