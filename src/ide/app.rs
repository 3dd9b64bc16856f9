//! The shell: what is open, which commands can be done, and doing them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use egui::{CentralPanel, Context, Frame, Ui, ViewportCommand};

use super::command_palette::CommandPalette;
use super::commands::{Command, Shortcuts};
use super::editor::{Request, Target};
use super::export::ExportDialog;
use super::file_flow::{Dialog, Next};
use super::history::History;
use super::layout::Layout;
use super::notices::Notices;
use super::open_cart::OpenCart;
use super::settings::{self, SettingsDialog, SettingsFile};
use super::sound::Player;
use super::welcome::{Choice, Welcome};
use super::{Devices, bars, theme};
use crate::cart::{Cart, Format};
use crate::convert::art::Output;
use crate::convert::import::is_importable;
use crate::edit::Workspace;
use crate::project::{Home, Offer, OnConflict, Project, files};

pub struct App {
    pub(super) ctx: Context,
    pub(super) home: Home,
    pub(super) devices: Devices,
    pub(super) view: View,
    pub(super) dialog: Option<Dialog>,
    pub(super) notices: Notices,
    /// Unsaved work has been dealt with, so the window may close.
    pub(super) may_close: bool,
    pub(super) is_muted: bool,
    pub(super) offers: Vec<Offer>,
    /// Set by a signal, when there is nobody to ask.
    pub(super) is_terminated: Arc<AtomicBool>,
    settings: SettingsFile,
    shortcuts: Shortcuts,
    title: String,
}

pub(super) enum View {
    Welcome(Welcome),
    Cart(Box<OpenCart>),
}

impl App {
    pub fn new(ctx: &Context, home: Home, devices: Devices, cart: Option<&Path>) -> App {
        let mut notices = Notices::default();
        let settings = SettingsFile::open(ctx, home.clone(), &mut notices);
        Layout::read(&home).install(ctx);
        Player::install(ctx, devices);
        ctx.options_mut(|options| {
            // These keys are in the table of commands.
            options.zoom_with_keyboard = false;
            options.quit_shortcuts.clear();
        });
        let mut app = App {
            ctx: ctx.clone(),
            view: View::Welcome(Welcome::new(&home)),
            home,
            devices,
            dialog: None,
            notices,
            settings,
            offers: Vec::new(),
            is_terminated: Arc::default(),
            may_close: false,
            is_muted: false,
            shortcuts: Shortcuts::default(),
            title: String::new(),
        };
        if let Some(path) = cart {
            app.open_path(path);
        }
        if app.cart().is_none() {
            app.find_offers();
        }
        app
    }

    /// The open cart's workspace, if a cart is open.
    pub fn workspace(&self) -> Option<&Workspace> {
        Some(&self.cart()?.project.workspace)
    }

    pub(super) fn cart(&self) -> Option<&OpenCart> {
        match &self.view {
            View::Cart(cart) => Some(cart),
            View::Welcome(_) => None,
        }
    }

    pub(super) fn can(&self, command: Command) -> bool {
        use Command::*;
        match command {
            New | Open | Quit | ZoomIn | ZoomOut | ZoomReset | Fullscreen | Mute | Shortcuts => {
                true
            }
            Palette | Settings | AutoReload | RunOnChange => true,
            ExportSound | TakeSong | TidySound => self.cart().is_some(),
            Save | SaveAs | Import | Export | ExportArt | History | Close => self.cart().is_some(),
            _ => self.cart().is_some_and(|cart| cart.can(command)),
        }
    }

    /// Whether a command that switches something has it on.
    pub(super) fn is_on(&self, command: Command) -> bool {
        match command {
            Command::AutoReload => settings::of(&self.ctx).auto_reload,
            Command::RunOnChange => settings::of(&self.ctx).run_on_change,
            _ => self.cart().is_some_and(|cart| cart.is_on(command)),
        }
    }

    pub(super) fn perform(&mut self, command: Command) {
        let ctx = &self.ctx.clone();
        ctx.request_repaint();
        match command {
            Command::New => self.open_untitled(Cart::starter(), "untitled.p8"),
            Command::Open => self.choose_cart_to_open(),
            Command::Save => self.save(None, OnConflict::Leave, None),
            Command::SaveAs => self.choose_where_to_save(None),
            Command::Import => self.choose_import(),
            Command::Export => {
                let dialog = self.cart().map(|cart| ExportDialog::new(ctx, &cart.project));
                self.dialog = dialog.map(|dialog| Dialog::Export(dialog.into()));
            }
            Command::ExportArt => self.export_art(Output::Sheet),
            Command::ExportSound | Command::TakeSong | Command::TidySound => {
                self.open_sound_dialog(command)
            }
            Command::Close => self.leave(Next::Welcome),
            Command::Quit => self.leave(Next::Quit),
            Command::ZoomIn => settings::change(ctx, |it| it.step_scale(1)),
            Command::ZoomOut => settings::change(ctx, |it| it.step_scale(-1)),
            Command::ZoomReset => settings::change(ctx, |it| it.scale = 100),
            Command::AutoReload => self.switch(command, |it| &mut it.auto_reload),
            Command::RunOnChange => self.switch(command, |it| &mut it.run_on_change),
            Command::Settings => {
                self.dialog = Some(Dialog::Settings(SettingsDialog::new(&self.home)))
            }
            Command::Palette => {
                self.dialog = Some(Dialog::Commands(CommandPalette::new(|it| self.can(it))))
            }
            Command::History => {
                self.dialog =
                    self.cart().map(|cart| Dialog::History(History::new(ctx, &cart.project)))
            }
            Command::Resolve => self.ask_about_conflict(),
            Command::Fullscreen => toggle_fullscreen(ctx),
            Command::Mute => self.is_muted = !self.is_muted,
            Command::Shortcuts => self.dialog = Some(Dialog::Shortcuts),
            _ => {
                if let View::Cart(cart) = &mut self.view {
                    cart.perform(command, ctx, &mut self.notices);
                }
            }
        }
    }

    fn switch(&mut self, command: Command, setting: fn(&mut settings::Settings) -> &mut bool) {
        settings::change(&self.ctx, |settings| *setting(settings) ^= true);
        let state = if self.is_on(command) { "on" } else { "off" };
        self.notices.news(format!("{} is {state}.", command.name()));
    }

    fn open_untitled(&mut self, cart: Cart, name: &str) {
        self.leave(Next::Cart(Box::new(Project::untitled(cart, name, self.home.clone()))));
    }

    fn main_ui(&mut self, ui: &mut Ui, has_keyboard: bool, commands: &mut Vec<Command>) {
        let choice = match &mut self.view {
            View::Cart(cart) => return cart.ui(ui, &mut self.notices, has_keyboard, commands),
            View::Welcome(welcome) => {
                let frame = Frame::new().fill(theme::colours(ui).panel);
                CentralPanel::no_frame().frame(frame).show(ui, |ui| welcome.ui(ui)).inner
            }
        };
        match choice {
            Some(Choice::Command(command)) => commands.push(command),
            Some(Choice::Recent(path)) => self.open_path(&path),
            Some(Choice::Example(cart, name)) => self.open_untitled(cart, name),
            None => {}
        }
    }

    fn take_request(&mut self) {
        let View::Cart(cart) = &mut self.view else { return };
        let Some(request) =
            cart.editors[cart.active].take_request().or_else(|| cart.live.requests.pop())
        else {
            return;
        };
        match request {
            Request::ShowCode(place) => cart.reveal(&Target::Place(&place)),
            Request::ShowArt(layer, area) => cart.reveal(&Target::Art(layer, area)),
            Request::ShowColour(colour) => cart.reveal(&Target::Colour(colour)),
            Request::ShowSfx(number) => cart.reveal(&Target::Sfx(number)),
            Request::ShowPattern(number) => cart.reveal(&Target::Pattern(number)),
            Request::Perform(command) => self.perform(command),
            Request::ShowError(error) => {
                cart.reveal(&Target::Error { place: &error.place, message: &error.message })
            }
            Request::ExportAnimation(name) => self.export_art(Output::Animation(Some(name))),
            Request::ToggleBreakpoint(place) => {
                cart.live.toggle_breakpoint(&place, false, &cart.game)
            }
            Request::BreakpointCondition(place) => {
                cart.live.toggle_breakpoint(&place, true, &cart.game)
            }
            Request::Typed(typed) => self.obey(typed),
        }
        self.ctx.request_repaint();
    }

    /// A cart opens. Any other file goes to the game, if that is being played, or is imported.
    fn take_dropped(&mut self, path: PathBuf) {
        // A browser may save a cart as a plain `.png`.
        let is_picture_cart =
            || path.extension().is_some_and(|it| it == "png") && files::read_cart(&path).is_ok();
        let is_cart = Format::of_name(&path.to_string_lossy()).is_some() || is_picture_cart();
        match self.cart() {
            Some(cart) if !is_cart && cart.game.has_keyboard() => cart.game.drop_file(path),
            Some(_) if !is_cart && is_importable(&path) => self.import(path),
            None if !is_cart && is_importable(&path) => {
                self.open_untitled(Cart::starter(), "untitled.p8");
                self.import(path);
            }
            _ => self.open_path(&path),
        }
    }

    fn update_title(&mut self) {
        let title = self.cart().map_or("Cartwright".into(), |cart| {
            let mark = if cart.project.workspace.has_unsaved_work() { "• " } else { "" };
            format!("{mark}{} — Cartwright", cart.project.name())
        });
        if title != self.title {
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

pub(super) fn toggle_fullscreen(ctx: &Context) {
    let is_fullscreen = ctx.input(|input| input.viewport().fullscreen) == Some(true);
    ctx.send_viewport_cmd(ViewportCommand::Fullscreen(!is_fullscreen));
}

impl eframe::App for App {
    /// Runs while the window is hidden too, when a close must still not lose work.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.may_close {
            self.leave(Next::Quit);
            if !self.may_close {
                ctx.send_viewport_cmd(ViewportCommand::CancelClose);
                ctx.send_viewport_cmd(ViewportCommand::Focus);
            }
        }
        if self.is_terminated.swap(false, Ordering::Relaxed) {
            self.quit_unasked();
        }
        self.settings.keep_up(ctx, &mut self.notices);
        if let View::Cart(cart) = &mut self.view {
            cart.game.configure(settings::of(ctx), self.is_muted);
            cart.keep_up(ctx, &mut self.notices);
        }
        let rom = match &self.view {
            View::Cart(cart) => Some(&*cart.project.workspace.cart().rom),
            View::Welcome(_) => None,
        };
        let volume = if self.is_muted { 0.0 } else { f32::from(settings::of(ctx).volume) / 100.0 };
        Player::of(ctx).keep_up(rom, volume, &mut self.notices);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let has_keyboard = self.dialog.is_none() && !egui::Popup::is_any_open(ui);
        let mut shortcuts = std::mem::take(&mut self.shortcuts);
        let is_played = self.cart().is_some_and(|cart| cart.game.has_keyboard());
        let mut commands =
            Vec::from_iter(shortcuts.take(ui, is_played, |it| has_keyboard && self.can(it)));
        self.shortcuts = shortcuts;

        bars::menu_bar(self, ui, &mut commands);
        if let Some(cart) = self.cart() {
            bars::status_bar(cart, ui, &mut commands);
        }
        self.offers_ui(ui);
        self.main_ui(ui, has_keyboard, &mut commands);
        self.dialog_ui();
        commands.extend(self.notices.ui(ui));

        for command in commands {
            self.perform(command);
        }
        self.take_request();
        if has_keyboard && self.dialog.is_some() {
            // egui keeps a tooltip up, over the new dialog, for as long as the pointer is in place.
            ui.input_mut(|input| input.pointer = Default::default());
        }
        if let Some(path) =
            ui.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()))
        {
            self.take_dropped(path);
        }
        if let View::Cart(cart) = &mut self.view {
            cart.update_journal();
        }
        self.update_title();
    }
}
