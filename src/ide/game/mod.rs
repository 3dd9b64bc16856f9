//! The running game, as the window sees it. The console itself is on a thread of its own.

mod controls;
mod dropped;
mod gamepads;
mod keyboard;
mod output;
mod runner;
mod session;
mod view;

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use egui::{Context, TextureHandle};

pub use self::output::Output;
pub use self::runner::{Launch, News};
use self::runner::{Order, Runner};
pub use self::session::{Preview, Session};
use super::Devices;
use super::settings::Settings;
use crate::cart::Picture;
use crate::console::Status;
use crate::project::Event;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Idle,
    Running,
    Paused,
    Ended,
    Failed,
}

/// The latest picture, until the window takes it.
type Mailbox = Arc<Mutex<Option<Box<Picture>>>>;

pub struct Game {
    state: State,
    has_keyboard: bool,
    was_listening: bool,
    /// When a key was last pressed in this run.
    last_press: Option<f64>,
    /// The settings that the thread has, and whether it is muted.
    configured: (Arc<Settings>, bool),
    texture: Option<TextureHandle>,
    /// Counts the runs, so that late news of one is not taken for the next's.
    run: u64,
    orders: Sender<Order>,
    news: Receiver<(u64, News)>,
    picture: Mailbox,
    thread: Option<JoinHandle<Option<Box<dyn Session>>>>,
}

impl Game {
    pub fn new(ctx: &Context, devices: Devices) -> Game {
        let ((orders, inbox), (outbox, news)) = (channel(), channel());
        let picture = Mailbox::default();
        let (ctx, mailbox) = (ctx.clone(), picture.clone());
        let thread =
            std::thread::spawn(move || Runner::new(ctx, devices, outbox, mailbox).serve(&inbox));
        Game {
            state: State::Idle,
            has_keyboard: false,
            was_listening: false,
            last_press: None,
            configured: Default::default(),
            texture: None,
            run: 0,
            orders,
            news,
            picture,
            thread: Some(thread),
        }
    }

    pub fn state(&self) -> State {
        self.state
    }

    pub fn has_keyboard(&self) -> bool {
        self.has_keyboard
    }

    pub fn release_keyboard(&mut self) {
        self.has_keyboard = false;
    }

    pub fn start(&mut self, launch: Launch) {
        self.run += 1;
        self.last_press = None;
        self.enter(State::Running, Order::Start(self.run, launch));
    }

    /// Leaves the keyboard wherever it is.
    pub fn start_unasked(&mut self, launch: Launch) {
        let had_keyboard = self.has_keyboard;
        self.start(launch);
        self.has_keyboard = had_keyboard;
    }

    pub fn pause(&mut self) {
        self.enter(State::Paused, Order::Pause);
    }

    pub fn resume(&mut self) {
        self.enter(State::Running, Order::Resume);
    }

    pub fn stop(&mut self) {
        self.enter(State::Idle, Order::Stop);
    }

    pub fn configure(&mut self, settings: Arc<Settings>, is_muted: bool) {
        if !Arc::ptr_eq(&self.configured.0, &settings) || self.configured.1 != is_muted {
            self.configured = (settings.clone(), is_muted);
            self.order(Order::Configure { settings, is_muted });
        }
    }

    pub fn drop_file(&self, path: std::path::PathBuf) {
        self.order(Order::Drop(path));
    }

    /// Ends the thread, which may have save data to write, and gives its last session back.
    pub fn finish(&mut self) -> Option<Box<dyn Session>> {
        self.order(Order::Exit);
        self.thread.take()?.join().ok()?
    }

    /// Gives the running game an edit of the cart's data.
    pub fn patch_rom(&self, at: usize, bytes: &[u8]) {
        self.order(Order::Patch(at, bytes.into()));
    }

    /// What has happened since this was last asked.
    pub fn news(&mut self) -> Vec<News> {
        // What an earlier run stored in the cart still counts.
        let counts = |(run, news): &(u64, News)| {
            *run == self.run || matches!(news, News::Event(Event::Stored { .. }))
        };
        let news: Vec<News> = self.news.try_iter().filter(counts).map(|(_, news)| news).collect();
        for news in &news {
            self.state = match news {
                _ if self.state == State::Idle => continue,
                News::Status(Status::Ended | Status::Quit) => State::Ended,
                News::Status(Status::Stopped) => State::Paused,
                News::Status(Status::Failed(_)) => State::Failed,
                _ => continue,
            };
        }
        news
    }

    fn enter(&mut self, state: State, order: Order) {
        (self.state, self.has_keyboard) = (state, state == State::Running);
        self.order(order);
    }

    fn act(&self, action: controls::Action) {
        self.order(Order::Act(action));
    }

    fn order(&self, order: Order) {
        // The thread ends only when this is dropped.
        let _ = self.orders.send(order);
    }

    fn take_picture(&self) -> Option<Box<Picture>> {
        self.picture.lock().ok()?.take()
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        self.finish();
    }
}
