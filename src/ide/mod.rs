//! The window: a shell, with a folder for each editor and one for the game.

mod app;
mod bars;
mod chooser;
mod code;
mod commands;
mod editor;
mod file_flow;
mod fonts;
mod game;
mod help;
mod icons;
mod meters;
mod notices;
mod open_cart;
mod player;
mod speaker;
mod task;
mod theme;
mod welcome;
mod widgets;

use std::path::PathBuf;

pub use app::App;
pub use game::Session;
pub use player::play;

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
    let viewport = egui::ViewportBuilder::default().with_inner_size([1360.0, 840.0]);
    run_window(viewport.with_min_inner_size([860.0, 540.0]), |ctx| {
        App::new(ctx, Home::find(), Devices::Real, cart.as_deref())
    })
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
    eframe::run_native("Cartwright", options, create)
        .map_err(|error| WindowError(error.to_string()))
}
