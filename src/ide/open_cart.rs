//! An open cart in the window: its editors, its game and its meters, laid out and kept up to date.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};

use egui::{CentralPanel, Context, Frame, Panel, Ui, ViewportCommand};

use super::commands::Command;
use super::editor::{self, Bench, Editor, Target};
use super::game::{Game, News, Output, Preview, State};
use super::meters::Meters;
use super::notices::Notices;
use super::{Devices, theme};
use crate::cart::Cart;
use crate::console::{Console, Options, Status};
use crate::edit::{Buffer, Edit, Patch, Step};

use crate::project::{Event, OnConflict, Project, Watch};

/// A file is read once it has been left alone this long, so that it is not caught half written.
const SETTLE_SECONDS: f64 = 0.08;
const LEAST_EDITOR_WIDTH: f32 = 340.0;

pub struct OpenCart {
    pub project: Project,
    pub editors: Vec<Box<dyn Editor>>,
    pub active: usize,
    pub game: Game,
    pub meters: Meters,
    output: Output,
    changes: Receiver<Patch>,
    watched: BTreeSet<PathBuf>,
    watch: Option<(Watch, Receiver<()>)>,
    reload_at: Option<f64>,
}

impl OpenCart {
    pub fn new(
        ctx: &Context,
        mut project: Project,
        devices: Devices,
        notices: &mut Notices,
    ) -> OpenCart {
        let mut cart = OpenCart {
            editors: editor::all(ctx, &mut project.workspace),
            active: 0,
            game: Game::new(ctx, devices),
            meters: Meters::default(),
            output: Output::default(),
            changes: project.workspace.follow(),
            watched: BTreeSet::new(),
            watch: None,
            reload_at: None,
            project,
        };
        cart.code_changed(ctx, notices);
        cart
    }

    pub fn switch_to(&mut self, editor: usize) {
        self.project.workspace.close_step();
        self.active = editor;
        self.game.release_keyboard();
    }

    pub fn can(&self, command: Command) -> bool {
        let workspace = &self.project.workspace;
        match command {
            Command::Run => true,
            Command::Pause => self.game.state() == State::Running,
            Command::Resume => self.game.state() == State::Paused,
            Command::Stop => {
                matches!(self.game.state(), State::Running | State::Paused | State::Ended)
            }
            Command::Undo => workspace.undo_name().is_some(),
            Command::Redo => workspace.redo_name().is_some(),
            Command::NextEditor | Command::PreviousEditor => self.editors.len() > 1,
            _ => self.editors[self.active].can(command),
        }
    }

    pub fn perform(&mut self, command: Command, ctx: &Context, notices: &mut Notices) {
        let count = self.editors.len();
        // An edit shows where the user is working, so the keyboard goes there too.
        self.game.release_keyboard();
        match command {
            Command::Run => self.run(ctx, notices),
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

    /// Takes in what has happened since the last frame: on disk, in the game and in the workspace.
    pub fn keep_up(&mut self, ctx: &Context, notices: &mut Notices) {
        if self.watch.as_ref().is_some_and(|(_, events)| events.try_iter().count() > 0) {
            self.reload_at = Some(ctx.time() + SETTLE_SECONDS);
        }
        if self.reload_at.take_if(|time| *time <= ctx.time()).is_some() {
            // A file that cannot be read may be in the middle of a checkout. Run reports it.
            self.reload(OnConflict::Leave, ctx, notices);
        } else if let Some(time) = self.reload_at {
            ctx.request_repaint_after_secs((time - ctx.time()) as f32);
        }
        for news in self.game.news() {
            self.hear(news, ctx, notices);
        }
        self.follow_changes(ctx, notices);
        self.meters.keep_up(ctx);
    }

    /// Returns why the cart's file could not be read, if it could not.
    pub fn reload(
        &mut self,
        on_conflict: OnConflict,
        ctx: &Context,
        notices: &mut Notices,
    ) -> Option<String> {
        let reloaded = self.project.reload(on_conflict);
        if !reloaded.taken.is_empty() {
            notices.news(format!("Reloaded {}, which changed on disk.", reloaded.taken.join(", ")));
        }
        for name in reloaded.conflicts {
            notices.news(format!(
                "{name} changed on disk, but has unsaved work here. Saving will ask which to keep."
            ));
        }
        self.code_changed(ctx, notices);
        reloaded.error.map(|error| error.to_string())
    }

    /// Reads, counts and watches what the code now includes.
    pub fn code_changed(&mut self, ctx: &Context, notices: &mut Notices) {
        self.project.load_includes();
        self.meters.count(ctx, self.project.source());
        let files = self.project.files();
        if files != self.watched {
            self.watched.clone_from(&files);
            let (ctx, (sender, events)) = (ctx.clone(), channel());
            let watch = Watch::new(files, move || {
                if sender.send(()).is_ok() {
                    ctx.request_repaint();
                }
            });
            let unwatched = |error: &_| {
                notices.news(format!("Outside changes will be seen only on Run: {error}"))
            };
            self.watch = watch.inspect_err(unwatched).ok().map(|watch| (watch, events));
        }
    }

    fn follow_changes(&mut self, ctx: &Context, notices: &mut Notices) {
        let changes: Vec<Patch> = self.changes.try_iter().collect();
        for patch in changes.iter().filter(|patch| patch.buffer == Buffer::Rom) {
            self.game.patch_rom(patch.at, &patch.new);
        }
        if changes.iter().any(|patch| patch.buffer.is_text()) {
            self.code_changed(ctx, notices);
        }
        if !changes.is_empty() {
            ctx.request_repaint();
        }
    }

    fn run(&mut self, ctx: &Context, notices: &mut Notices) {
        if let Some(error) = self.reload(OnConflict::Leave, ctx, notices) {
            notices.error(format!("Running the cart as it is here. {error}"));
        }
        // Patches still on their way belong to the last run: this one starts with them in.
        self.follow_changes(ctx, notices);
        self.reveal(&Target::NoError);
        self.output = Output::default();
        let (program, sandbox) = self.project.launch();
        self.game.start(Box::new(move || {
            let options = Options { seed: Project::fresh_seed(), ..Options::default() };
            Ok(Box::new(Preview { console: Console::new(program, options)?, sandbox }))
        }));
    }

    fn hear(&mut self, news: News, ctx: &Context, notices: &mut Notices) {
        match news {
            News::Event(event) => self.take_event(event, ctx, notices),
            News::Silent(text) => notices.news(text),
            News::Status(Status::Failed(error)) => {
                self.reveal(&Target::Error { place: &error.place, message: &error.message });
                self.output.fail(error);
            }
            News::Status(_) | News::Over => {}
        }
    }

    fn take_event(&mut self, event: Event, ctx: &Context, notices: &mut Notices) {
        match event {
            Event::Line(line) => self.output.print(&line),
            Event::Bytes(bytes) => self.output.print(String::from_utf8_lossy(&bytes).trim_end()),
            Event::Notice(notice) => self.output.note(&notice.to_string()),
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
            Event::Label(picture) => {
                let workspace = &mut self.project.workspace;
                let cart = Cart { label: Some(picture), ..workspace.cart().clone() };
                let edit = Edit::new("Label", workspace.cart_patches(&cart));
                Bench { workspace, notices, has_keyboard: false }.apply(edit, Step::Whole);
            }
            Event::Clipboard(text) => ctx.copy_text(text),
            Event::Captured(path) => notices.news(format!("Captured {}", path.display())),
            // The title is the cart's file name.
            Event::Title(_) => {}
        }
    }

    /// Asks the editor in view first, since several may be able to show the same bytes.
    fn reveal(&mut self, target: &Target) {
        let workspace = &self.project.workspace;
        let mut order = [self.active].into_iter().chain(0..self.editors.len());
        if let Some(editor) = order.find(|&it| self.editors[it].reveal(target, workspace)) {
            self.active = editor;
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
        let panel =
            Panel::right("game").frame(side).resizable(true).default_size(Game::panel_width(scale));
        let widest = (width - navigator_width - LEAST_EDITOR_WIDTH).max(Game::panel_width(2.0));
        let game_panel = panel.size_range(Game::panel_width(2.0)..=widest).show(ui, |ui| {
            let label = self.project.workspace.cart().label.as_deref();
            self.game.panel(ui, label, has_keyboard, commands);
            self.output.ui(ui)
        });
        if let Some((place, message)) = game_panel.inner {
            self.game.release_keyboard();
            self.reveal(&Target::Error { place: &place, message: &message });
        }
        let pressed =
            ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
        if has_keyboard && pressed.is_some_and(|at| ui.available_rect_before_wrap().contains(at)) {
            self.game.release_keyboard();
        }

        let editor = &mut self.editors[self.active];
        let has_keyboard = has_keyboard && !self.game.has_keyboard();
        let mut bench = Bench { workspace: &mut self.project.workspace, notices, has_keyboard };
        let navigator = Panel::left(editor.name()).frame(side).resizable(true);
        navigator.default_size(navigator_width).size_range(120.0..=width / 3.0).show(ui, |ui| {
            ui.take_available_space();
            editor.navigator(ui, &mut bench);
        });
        let middle = CentralPanel::no_frame().frame(Frame::new().fill(colours.surface));
        middle.show(ui, |ui| editor.ui(ui, &mut bench));
        self.follow_changes(ui, notices);
    }
}
