//! The window: a shell, with a folder for each editor and one for the game.

mod app;
mod art;
mod art_flow;
mod bars;
mod cartridge;
mod changes;
mod chooser;
mod code;
mod command_palette;
mod commands;
mod compare;
mod conflict;
mod derived;
mod editor;
mod export;
mod file_flow;
mod fonts;
mod game;
mod help;
mod history;
mod icons;
mod import;
mod layout;
mod live;
mod meters;
mod notices;
mod offers;
mod open_cart;
mod player;
mod prompt_flow;
mod settings;
mod sound;
mod speaker;
mod task;
mod theme;
mod welcome;
mod widgets;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use app::App;
pub use game::Session;
pub use player::play;
pub use sound::Player;

use crate::project::Home;

/// Whether to use the desktop's file dialogs, speakers and gamepads. Tests go without.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Devices {
    Real,
    Absent,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot open a window: {0}; with no display, use `cartwright run CART --headless`")]
pub struct WindowError(String);

/// Opens the IDE, on a cart or on the welcome view, and returns when it is closed.
pub fn open(cart: Option<PathBuf>) -> Result<(), WindowError> {
    let home = Home::find();
    run_window(layout::Layout::read(&home).viewport(), |ctx| {
        let app = App::new(ctx, home, Devices::Real, cart.as_deref());
        on_termination(ctx, app.is_terminated.clone());
        app
    })
}

/// SIGTERM and its kin ask the window to back up its work and close.
fn on_termination(ctx: &egui::Context, is_terminated: Arc<AtomicBool>) {
    let ctx = ctx.clone();
    // With no handler, as with a window that does not answer, the journal has the work.
    _ = ctrlc::set_handler(move || {
        is_terminated.store(true, Ordering::Relaxed);
        // On a thread of its own, since a window that is stuck may hold the context's lock.
        let ctx = ctx.clone();
        std::thread::spawn(move || ctx.request_repaint());
        std::thread::sleep(Duration::from_secs(5));
        std::process::exit(1);
    });
}

fn run_window<A: eframe::App>(
    viewport: egui::ViewportBuilder,
    app: impl FnOnce(&egui::Context) -> A,
) -> Result<(), WindowError> {
    let viewport = viewport.with_app_id("cartwright").with_icon(welcome::window_icon());
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let create = Box::new(|creation: &eframe::CreationContext| {
        Ok(Box::new(app(&creation.egui_ctx)) as Box<dyn eframe::App>)
    });
    eframe::run_native("Cartwright", options, create).map_err(|error| {
        // What comes before the cause names a line of winit's source.
        WindowError(
            error.to_string().rsplit(": ").next().unwrap_or_default().trim_end_matches('.').into(),
        )
    })
}
