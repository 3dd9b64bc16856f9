//! Starting a run of the open cart, and taking in what it does.

use super::{GameSize, OpenCart};
use crate::cart::{Cart, Picture};
use crate::console::{Options, Program, Status};
use crate::edit::{Edit, Step};
use crate::ide::commands::Command;
use crate::ide::editor::{Bench, Target};
use crate::ide::game::{Game, News, Preview, Session, State, Steer};
use crate::ide::live::{Capture, Tool};
use crate::ide::notices::Notices;
use crate::ide::settings;
use crate::ide::sound::Player;
use crate::play;
use crate::project::{Event, Patience, Project, Sandbox};
use egui::Context;

/// For this long after an edit, the user is taken to be in the middle of the next.
const BUSY_SECONDS: f64 = 5.0;

impl OpenCart {
    /// A game that stops by itself must then leave the caret and the keyboard where they are.
    fn is_user_busy(&self, ctx: &Context) -> bool {
        let is_editing = self.edited_at.is_some_and(|time| ctx.time() < time + BUSY_SECONDS);
        !self.game.has_keyboard() && (is_editing || self.live.is_typing)
    }

    /// Returns whether it was one of the commands that leave the keyboard with the game.
    pub(super) fn perform_on_run(
        &mut self,
        command: Command,
        ctx: &Context,
        notices: &mut Notices,
    ) -> bool {
        use Command::*;
        match command {
            FillWindow => self.game_size.toggle(GameSize::Large),
            HideGame => {
                self.game_size.toggle(GameSize::Hidden);
                if self.game.state() == State::Running {
                    self.game.pause();
                }
            }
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
                self.game_size.leave(GameSize::Hidden);
                self.edited_at = None;
                self.live.perform(command, &mut self.game);
            }
        }
        true
    }

    pub(super) fn launch(&mut self, ctx: &Context, notices: &mut Notices) -> (Program, Sandbox) {
        self.game_size.leave(GameSize::Hidden);
        // Patches still on their way belong to the last run: this one starts with them in.
        self.follow_changes(ctx, notices);
        self.edited_at = None;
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
        if !is_unasked {
            Player::of(ctx).stop();
        }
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

    pub(super) fn hear(&mut self, news: News, ctx: &Context, notices: &mut Notices) {
        let is_user_busy = self.is_user_busy(ctx);
        match news {
            News::Event(event) => self.take_event(event, ctx, notices),
            News::Device(text) => notices.news(text),
            News::Status(Status::Failed(error)) => {
                if !self.is_run_unasked && !is_user_busy {
                    self.reveal(&Target::Error { place: &error.place, message: &error.message });
                }
                if !(is_user_busy && self.live.is_typing) {
                    self.live.tool = Tool::Output;
                }
                self.live.output.fail(error);
            }
            News::Moment(moment, held) => {
                if moment.halt.is_some() {
                    self.game_size.leave(GameSize::Large);
                }
                self.live.take_moment(moment, held.is_some(), is_user_busy, ctx);
            }
            News::Answer(answer) => self.live.hear(answer, notices),
            News::Status(_) | News::Over => {}
        }
    }

    pub(super) fn take_event(&mut self, event: Event, ctx: &Context, notices: &mut Notices) {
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

    pub(super) fn set_label(&mut self, picture: Box<Picture>, notices: &mut Notices) {
        let workspace = &mut self.project.workspace;
        let cart = Cart { label: Some(picture), ..workspace.cart().clone() };
        let edit = Edit::new("Label", workspace.cart_patches(&cart));
        Bench { workspace, notices, has_keyboard: false }.apply(edit, Step::Whole);
    }
}
