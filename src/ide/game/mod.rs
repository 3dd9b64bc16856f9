//! The running game, as the window sees it. The console itself is on a thread of its own.

mod controls;
mod dropped;
mod gamepads;
mod keyboard;
mod preview;
mod runner;
mod session;
mod view;

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use egui::{Context, TextureHandle};

pub use self::preview::{Answer, Moment, Preview, Steer};
pub use self::runner::{Launch, News};
use self::runner::{Order, Runner};
pub use self::session::Session;
use super::Devices;
use super::settings::Settings;
use crate::cart::Picture;
use crate::console::Status;
use crate::play::Stride;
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
    /// Counts the orders that set it going, so that late news of a halt is known for that.
    starts: u64,
    speed: f32,
    /// The point that the thread is seeking, and the one that has been asked for since.
    seeking: Option<(u64, u64)>,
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
            starts: 0,
            speed: 1.0,
            seeking: None,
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
        (self.last_press, self.seeking) = (None, None);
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

    pub fn steer(&self, steer: Steer) {
        self.order(Order::Steer(steer));
    }

    /// Pauses it, and then steers.
    pub fn hold(&mut self, steer: Steer) {
        self.enter(State::Paused, Order::Hold(steer));
    }

    /// Lets it go until the step is over, without the keyboard.
    pub fn stride(&mut self, stride: Stride) {
        self.steer(Steer::Stride(stride));
        self.resume();
        self.has_keyboard = false;
    }

    /// A drag asks faster than the thread can answer, so only the latest wish waits its turn.
    pub fn seek(&mut self, tick: u64) {
        match &mut self.seeking {
            Some((_, wanted)) => *wanted = tick,
            None => {
                self.seeking = Some((tick, tick));
                self.hold(Steer::Seek(tick));
            }
        }
    }

    pub fn speed(&self) -> f32 {
        self.speed
    }

    pub fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
        self.order(Order::Speed(speed));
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
                News::Moment(moment, Some(starts)) if *starts == self.starts => {
                    if let Some((_, wanted)) =
                        self.seeking.take().filter(|(asked, wanted)| asked != wanted)
                    {
                        self.seek(wanted);
                    }
                    match moment.console.status() {
                        Status::Running | Status::Stopped => State::Paused,
                        Status::Ended | Status::Quit => State::Ended,
                        Status::Failed(_) => State::Failed,
                    }
                }
                _ => continue,
            };
        }
        news
    }

    fn enter(&mut self, state: State, order: Order) {
        (self.state, self.has_keyboard) = (state, state == State::Running);
        if state == State::Running {
            (self.starts, self.seeking) = (self.starts + 1, None);
        }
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
