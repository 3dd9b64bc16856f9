//! The game's thread: ticks a session by real time, feeds the speaker and reports back.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::controls::{Action, Controls};
use super::gamepads::Gamepads;
use super::{Answer, Mailbox, Moment, Session, Steer, dropped};
use crate::cart::Picture;
use crate::console::{CartError, Status, TICKS_PER_SECOND};
use crate::ide::Devices;
use crate::ide::settings::Settings;
use crate::ide::speaker::Speaker;
use crate::play::Progress;
use crate::project::Event;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// After a stall longer than this the game goes on from now, instead of racing to catch up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(100);
/// How often the tools hear of a running game.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// Makes the session, on the game's thread, since compiling takes time.
pub type Launch = Box<dyn FnOnce() -> Result<Box<dyn Session>, CartError> + Send>;

pub enum Order {
    /// With the run's number, which its news will carry.
    Start(u64, Launch),
    Pause,
    Resume,
    Stop,
    Configure {
        settings: Arc<Settings>,
        is_muted: bool,
    },
    Act(Action),
    Drop(PathBuf),
    Patch(usize, Vec<u8>),
    Steer(Steer),
    /// Pauses first.
    Hold(Steer),
    Speed(f32),
    Exit,
}

pub enum News {
    Event(Event),
    /// About the speaker or a gamepad.
    Device(String),
    /// The console's status has changed, or the code did not compile.
    Status(Status),
    /// If the game is standing still, with the number of the order that last set it going.
    Moment(Arc<Moment>, Option<u64>),
    Answer(Answer),
    /// The session takes no more ticks.
    Over,
}

pub struct Runner {
    ctx: egui::Context,
    devices: Devices,
    news: Sender<(u64, News)>,
    mailbox: Mailbox,
    run: u64,
    session: Option<Box<dyn Session>>,
    /// `None` while nothing runs, when the thread sleeps until its next order.
    next_tick: Option<Instant>,
    shown: Option<Box<Picture>>,
    controls: Controls,
    gamepads: Option<Gamepads>,
    speaker: Option<Speaker>,
    volume: f32,
    speed: f32,
    /// How many `Start`s and `Resume`s there have been.
    starts: u64,
    /// When the window was last sent a moment, and the frame that it was of.
    reported: (Instant, u64),
}

/// Whether this process has said that it has no sound.
static SAID_SILENT: std::sync::Once = std::sync::Once::new();

impl Runner {
    pub fn new(
        ctx: egui::Context,
        devices: Devices,
        news: Sender<(u64, News)>,
        mailbox: Mailbox,
    ) -> Runner {
        Runner {
            ctx,
            devices,
            news,
            mailbox,
            run: 0,
            session: None,
            next_tick: None,
            shown: None,
            controls: Controls::default(),
            gamepads: None,
            speaker: None,
            volume: 1.0,
            speed: 1.0,
            starts: 0,
            reported: (Instant::now(), 0),
        }
    }

    /// Gives the last session back.
    pub fn serve(mut self, orders: &Receiver<Order>) -> Option<Box<dyn Session>> {
        loop {
            let order = match self.next_tick {
                Some(due) => orders.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => orders.recv().map_err(RecvTimeoutError::from),
            };
            match order {
                Err(RecvTimeoutError::Timeout) => self.tick(),
                Ok(Order::Start(run, launch)) => self.start(run, launch),
                Ok(Order::Pause) => self.hold(Steer::Report),
                Ok(Order::Hold(steer)) => self.hold(steer),
                Ok(Order::Steer(steer)) => self.steer(steer),
                Ok(Order::Speed(speed)) => self.speed = speed,
                Ok(Order::Resume) => {
                    self.starts += 1;
                    self.resume();
                }
                Ok(Order::Stop) => self.stop(),
                Ok(Order::Configure { settings, is_muted }) => {
                    self.volume = if is_muted { 0.0 } else { f32::from(settings.volume) / 100.0 };
                    self.controls.key_map = settings.key_map();
                }
                Ok(Order::Act(action)) => self.controls.act(action),
                Ok(Order::Drop(path)) => match dropped::read(&path) {
                    Ok(file) => self.controls.act(Action::Dropped(file)),
                    Err(error) => self.tell(News::Event(Event::Trouble(error.to_string()))),
                },
                Ok(Order::Patch(at, bytes)) => {
                    self.session.iter_mut().for_each(|it| it.patch_rom(at, &bytes))
                }
                Ok(Order::Exit) | Err(RecvTimeoutError::Disconnected) => {
                    self.stop();
                    return self.session;
                }
            }
        }
    }

    fn start(&mut self, run: u64, launch: Launch) {
        self.stop();
        (self.run, self.session, self.starts) = (run, None, self.starts + 1);
        match launch() {
            Ok(session) => {
                self.session = Some(session);
                self.resume();
            }
            Err(error) => self.tell(News::Status(Status::Failed(error))),
        }
    }

    fn resume(&mut self) {
        let Some(session) = &mut self.session else { return };
        session.resume();
        if self.devices == Devices::Real {
            self.gamepads = self.gamepads.take().or_else(Gamepads::open);
            if self.speaker.is_none() {
                self.open_speaker();
            }
        }
        self.controls.act(Action::ReleaseAll);
        self.next_tick = Some(Instant::now());
    }

    fn hold(&mut self, steer: Steer) {
        self.next_tick = None;
        self.steer(steer);
    }

    fn steer(&mut self, steer: Steer) {
        let Some(session) = &mut self.session else { return };
        let (before, is_quiet) = (
            session.console().status().clone(),
            matches!(steer, Steer::Stride(_) | Steer::Breakpoints(..)),
        );
        let answer = session.steer(steer);
        self.publish(&before);
        answer.into_iter().for_each(|answer| self.tell(News::Answer(answer)));
        if !is_quiet {
            self.report();
        }
    }

    fn report(&mut self) {
        let Some(moment) = self.session.as_ref().and_then(|session| session.moment()) else {
            return;
        };
        self.reported = (Instant::now(), moment.console.frames());
        self.tell(News::Moment(Arc::new(moment), self.next_tick.is_none().then_some(self.starts)));
    }

    fn stop(&mut self) {
        self.next_tick = None;
        self.session.iter_mut().for_each(|session| session.flush());
        self.pass_on_events();
    }

    fn open_speaker(&mut self) {
        self.speaker = None;
        match Speaker::open() {
            Ok(speaker) => self.speaker = Some(speaker),
            Err(error) => SAID_SILENT
                .call_once(|| self.tell(News::Device(format!("Playing silently: {error}.")))),
        }
    }

    fn tick(&mut self) {
        if self.speaker.as_ref().is_some_and(Speaker::is_lost) {
            self.open_speaker();
        }
        for plugged_in in self.gamepads.as_mut().map(Gamepads::poll).unwrap_or_default() {
            self.tell(News::Device(plugged_in));
        }
        let Some(session) = &mut self.session else { return };
        let before = session.console().status().clone();
        let goes_on =
            session.tick(self.controls.take(self.gamepads.iter().flat_map(Gamepads::held)));
        let (console, progress) = (session.console(), session.progress());
        let is_heard = self.volume > 0.0 && self.speed == 1.0 && progress == Progress::Ticked;
        if let Some(speaker) = self.speaker.as_mut().filter(|_| is_heard) {
            speaker.play(console.samples(), self.volume);
        }
        let (now, tick) = (Instant::now(), TICK.div_f32(self.speed));
        self.next_tick = match progress {
            _ if !goes_on || *console.status() == Status::Stopped && before == Status::Running => {
                None
            }
            Progress::Ticked => self
                .next_tick
                .map(|due| if now > due + LONGEST_CATCH_UP { now } else { due + tick }),
            Progress::Busy => Some(now),
            Progress::Halted(_) => None,
        };
        let is_wanted = session.reports_every_frame() && console.frames() != self.reported.1;
        let is_due = before == Status::Running
            && progress == Progress::Ticked
            && (is_wanted || now > self.reported.0 + REPORT_INTERVAL);
        let has_changed = *console.status() != before || console.ticks() == 1;
        self.publish(&before);
        if is_due || has_changed || self.next_tick.is_none() {
            self.report();
        }
        if !goes_on {
            self.stop();
            self.tell(News::Over);
        }
    }

    /// Sends the picture, the events, and the status if it is no longer `before`.
    fn publish(&mut self, before: &Status) {
        let Some(session) = &self.session else { return };
        let console = session.console();
        let unfinished =
            matches!(session.progress(), Progress::Halted(_)).then(|| console.unfinished_picture());
        let picture = unfinished.as_deref().unwrap_or(console.picture());
        // A picture that stands still does not wake the window.
        if self.shown.as_deref() != Some(picture) {
            self.shown = Some(Box::new(*picture));
            if let Ok(mut mailbox) = self.mailbox.lock() {
                mailbox.clone_from(&self.shown);
            }
            self.ctx.request_repaint();
        }
        let status = Some(console.status().clone()).filter(|status| status != before);
        self.pass_on_events();
        status.into_iter().for_each(|status| self.tell(News::Status(status)));
    }

    fn pass_on_events(&mut self) {
        for event in self.session.as_mut().map(|session| session.events()).unwrap_or_default() {
            self.tell(News::Event(event));
        }
    }

    fn tell(&self, news: News) {
        if self.news.send((self.run, news)).is_ok() {
            self.ctx.request_repaint();
        }
    }
}
