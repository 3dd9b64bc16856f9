//! The window of `cartwright run CART`: the game alone.

use std::any::Any;

use egui::{Align2, Color32, Context, FontId, Ui, ViewportBuilder, ViewportCommand};

use super::app::toggle_fullscreen;
use super::commands::{Command, Shortcuts};
use super::game::{Game, News, Session, State};
use super::notices::Notices;
use super::settings::{self, SettingsFile};
use super::{Devices, WindowError, run_window};
use crate::project::{Event, Home};

/// Plays until the session is over or the window is closed, and gives the session back.
pub fn play<S: Session>(session: S) -> Result<S, WindowError> {
    let viewport =
        ViewportBuilder::default().with_inner_size([640.0; 2]).with_min_inner_size([128.0; 2]);
    let mut game = None;
    run_window(viewport, |ctx| {
        let mut notices = Notices::default();
        let settings = SettingsFile::open(ctx, Home::find(), &mut notices);
        let game = game.insert(Game::new(ctx, Devices::Real));
        game.start(Box::new(move || Ok(Box::new(session))));
        Player { game, shortcuts: Shortcuts::default(), notices, settings, is_muted: false }
    })?;
    let session =
        game.and_then(|mut game| game.finish()).ok_or(WindowError("it closed at once".into()))?;
    Ok(*(session as Box<dyn Any>).downcast().expect("it is the session that was started"))
}

struct Player<'a> {
    game: &'a mut Game,
    shortcuts: Shortcuts,
    notices: Notices,
    settings: SettingsFile,
    is_muted: bool,
}

impl eframe::App for Player<'_> {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.settings.keep_up(ctx, &mut self.notices);
        self.game.configure(settings::of(ctx), self.is_muted);
        for news in self.game.news() {
            match news {
                News::Over => ctx.send_viewport_cmd(ViewportCommand::Close),
                News::Device(text) | News::Event(Event::Trouble(text)) => self.notices.news(text),
                News::Event(Event::Clipboard(text)) => ctx.copy_text(text),
                News::Event(Event::Title(title)) => {
                    ctx.send_viewport_cmd(ViewportCommand::Title(title))
                }
                News::Event(_) | News::Status(_) | News::Moment(..) | News::Answer(_) => {}
            }
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        use Command::*;
        let is_paused = self.game.state() == State::Paused;
        match self
            .shortcuts
            .take(ui, true, |it| matches!(it, Quit | Fullscreen | Mute | Pause | Resume))
        {
            Some(Quit) => ui.send_viewport_cmd(ViewportCommand::Close),
            Some(Fullscreen) => toggle_fullscreen(ui),
            Some(Mute) => self.is_muted = !self.is_muted,
            Some(Pause | Resume) if is_paused => self.game.resume(),
            Some(Pause) => self.game.pause(),
            _ => {}
        }
        if let Some(file) =
            ui.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()))
        {
            self.game.drop_file(file);
        }
        let space = ui.max_rect();
        ui.painter().rect_filled(space, 0, Color32::BLACK);
        self.game.screen(ui, space, true);
        if is_paused {
            ui.painter().rect_filled(space, 0, Color32::from_black_alpha(160));
            let text = format!("Paused. {} resumes.", Pause.key_text(ui));
            let font = FontId::proportional(16.0);
            ui.painter().text(space.center(), Align2::CENTER_CENTER, text, font, Color32::WHITE);
        }
        self.notices.ui(ui);
    }
}
