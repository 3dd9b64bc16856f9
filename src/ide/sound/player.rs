//! The window's one preview player. It plays a copy of the sound, so listening changes no cart.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use egui::{Context, Id};
use rtrb::{Consumer, Producer, RingBuffer};

use super::piano::{Fingers, Hold};
use crate::cart::Rom;
use crate::cart::sound::Note;
use crate::ide::Devices;
use crate::ide::notices::Notices;
use crate::ide::speaker::{Monitor, SpeakerError};
use crate::ide::task::Task;
use crate::synth::{Audition, Cue, Hearing, SAMPLE_RATE, SongPosition, SoundBytes, sound_bytes};

/// Often enough for playheads and scopes, while leaving time for the sound itself.
const REDRAW: Duration = Duration::from_millis(45);

#[expect(clippy::large_enum_variant, reason = "a box would be freed in the device's callback")]
enum Order {
    Load(SoundBytes),
    Cue(Option<Cue>),
    ReleaseLoop,
    Mute(u8),
    Volume(f32),
    Strike(Note, u8),
    Hold(Note, u8),
    Lift(u8),
    Damp,
}

/// The device's end. It never waits for the window.
struct Engine {
    audition: Audition,
    orders: Consumer<Order>,
    obeyed: u64,
    volume: f32,
    report: Arc<Mutex<(u64, Hearing)>>,
}

impl Engine {
    fn render(&mut self, out: &mut [i16]) {
        while let Ok(order) = self.orders.pop() {
            self.obeyed += 1;
            match order {
                Order::Load(sound) => self.audition.load(&sound),
                Order::Cue(cue) => self.audition.cue(cue),
                Order::ReleaseLoop => self.audition.release_loop(),
                Order::Mute(channels) => self.audition.mute(channels),
                Order::Volume(volume) => self.volume = volume,
                Order::Strike(note, filters) => self.audition.strike(note, filters),
                Order::Hold(note, filters) => self.audition.hold(note, filters),
                Order::Lift(pitch) => self.audition.lift(pitch),
                Order::Damp => self.audition.damp(),
            }
        }
        self.audition.render(out);
        out.iter_mut().for_each(|sample| *sample = (f32::from(*sample) * self.volume) as i16);
        if let Ok(mut report) = self.report.try_lock() {
            *report = (self.obeyed, self.audition.hearing());
        }
    }
}

enum Output {
    Unopened,
    Opening(Task<Result<Monitor, SpeakerError>>),
    Device(Monitor),
    /// Playheads still move, by the window's clock, which stood at this time.
    Silent(f64),
}

struct State {
    /// Locked only by whatever drives it: the device or, with none, the window.
    engine: Arc<Mutex<Engine>>,
    orders: Producer<Order>,
    sent: u64,
    report: Arc<Mutex<(u64, Hearing)>>,
    output: Output,
    loaded: Option<Box<SoundBytes>>,
    /// It has sound that is not the open cart's, such as an import's.
    is_lent: bool,
    volume: f32,
    muted: u8,
    cue: Option<Cue>,
    fingers: Fingers,
    /// The pitches that sound until their keys rise.
    held: Vec<(u8, Hold)>,
    /// Why there is no device, until the user first tries to listen.
    trouble: Option<SpeakerError>,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    fn send(&mut self, order: Order) -> bool {
        let is_sent = self.orders.push(order).is_ok();
        self.sent += u64::from(is_sent);
        is_sent
    }

    fn load(&mut self, rom: &Rom) {
        let sound = sound_bytes(rom);
        if self.loaded.as_deref() != Some(sound) && self.send(Order::Load(*sound)) {
            self.loaded = Some(Box::new(*sound));
        }
    }

    fn lift_risen_keys(&mut self) {
        let mut held = std::mem::take(&mut self.held);
        held.retain(|(pitch, hold)| hold.strong_count() > 0 || !self.send(Order::Lift(*pitch)));
        self.held = held;
    }

    fn cue(&mut self, cue: Option<Cue>) {
        self.cue = cue;
        self.send(Order::Cue(cue));
    }
}

pub struct Player {
    ctx: Context,
    state: Arc<Mutex<State>>,
}

impl Player {
    pub fn install(ctx: &Context, devices: Devices) {
        let ((orders, queue), report) = (RingBuffer::new(128), Arc::<Mutex<_>>::default());
        let audition = Audition::default();
        let engine =
            Engine { audition, orders: queue, obeyed: 0, volume: 1.0, report: report.clone() };
        let state = State {
            engine: Arc::new(Mutex::new(engine)),
            orders,
            sent: 0,
            report,
            output: if devices == Devices::Real { Output::Unopened } else { Output::Silent(0.0) },
            loaded: None,
            is_lent: false,
            volume: 1.0,
            muted: 0,
            cue: None,
            fingers: Fingers::default(),
            held: Vec::new(),
            trouble: None,
        };
        ctx.data_mut(|data| data.insert_temp(Id::unique("player"), Arc::new(Mutex::new(state))));
    }

    pub fn of(ctx: &Context) -> Player {
        let state = ctx.data(|data| data.get_temp(Id::unique("player")));
        Player { ctx: ctx.clone(), state: state.expect("the window installs a player") }
    }

    /// Opens the device ahead of the first sound, which would otherwise be late.
    pub fn prepare(&self) {
        let mut state = lock(&self.state);
        if matches!(state.output, Output::Unopened) {
            let engine = state.engine.clone();
            let open = move || Monitor::open(move |out| lock(&engine).render(out));
            state.output = Output::Opening(Task::spawn(&self.ctx, open));
        }
    }

    fn act(&self, action: impl FnOnce(&mut State)) {
        self.prepare();
        action(&mut lock(&self.state));
        self.ctx.request_repaint();
    }

    /// Plays from the open cart, whose edits are then heard as they are made.
    pub fn play(&self, rom: &Rom, cue: Cue) {
        self.act(|state| {
            state.is_lent = false;
            state.load(rom);
            state.cue(Some(cue));
        });
    }

    /// Plays from some other ROM. With no cue, what is playing goes on in that ROM.
    pub fn play_other(&self, rom: &Rom, cue: Option<Cue>) {
        self.mute(0);
        self.act(|state| {
            state.is_lent = true;
            state.load(rom);
            cue.inspect(|&cue| state.cue(Some(cue)));
        });
    }

    pub fn stop(&self) {
        let mut state = lock(&self.state);
        if state.cue.is_some() {
            state.cue(None);
        }
    }

    pub fn release_loop(&self) {
        self.act(|state| _ = state.send(Order::ReleaseLoop));
    }

    /// A bit for each channel of a song.
    pub fn mute(&self, channels: u8) {
        let mut state = lock(&self.state);
        if state.muted != channels && state.send(Order::Mute(channels)) {
            state.muted = channels;
        }
    }

    /// Sounds a note through an sfx's filter byte, over the last notes or instead of them.
    pub fn strike(&self, note: Note, filters: u8, is_alone: bool) {
        self.act(|state| {
            if is_alone {
                state.send(Order::Damp);
            }
            state.send(Order::Strike(note, filters));
        });
    }

    /// Sounds a note until its key rises.
    pub(super) fn hold(&self, note: Note, filters: u8, hold: Hold) {
        self.act(|state| {
            state.send(Order::Hold(note, filters));
            state.held.push((note.pitch, hold));
        });
    }

    /// Of the computer key that went down in `event`.
    pub(super) fn hold_of(&self, event: &egui::Event) -> Hold {
        lock(&self.state).fingers.hold_of(event)
    }

    /// What was started, until it ends or is stopped.
    pub fn cue(&self) -> Option<Cue> {
        lock(&self.state).cue
    }

    pub fn is_playing_other(&self) -> bool {
        let state = lock(&self.state);
        state.is_lent && state.cue.is_some()
    }

    /// Of the open cart.
    pub fn hearing(&self) -> Hearing {
        let state = lock(&self.state);
        if state.is_lent { Hearing::default() } else { lock(&state.report).1 }
    }

    /// Where a song from some other ROM has got to.
    pub fn other_position(&self) -> Option<SongPosition> {
        let state = lock(&self.state);
        lock(&state.report).1.song.filter(|_| state.is_lent)
    }

    /// Called each frame, with the open cart's ROM. `volume` is from 0 to 1.
    pub fn keep_up(&self, rom: Option<&Rom>, volume: f32, notices: &mut Notices) {
        let mut state = lock(&self.state);
        self.ctx.input(|input| state.fingers.follow(&input.raw.events));
        state.lift_risen_keys();
        drop(state);
        let Some(rom) = rom else { return self.stop() };
        let (state, now) = (&mut *lock(&self.state), self.ctx.input(|input| input.time));
        match &mut state.output {
            Output::Unopened => return,
            Output::Opening(task) => match task.result() {
                Some(Ok(monitor)) => state.output = Output::Device(monitor),
                Some(Err(error)) => {
                    (state.output, state.trouble) = (Output::Silent(now), Some(error));
                }
                None => {}
            },
            Output::Device(monitor) if monitor.is_lost() => {
                (state.output, state.cue) = (Output::Unopened, None);
                return state.cue(None);
            }
            Output::Device(_) => {}
            Output::Silent(then) => {
                let seconds = (now - std::mem::replace(then, now)).clamp(0.0, 0.1);
                lock(&state.engine).render(&mut vec![0; (seconds * SAMPLE_RATE as f64) as usize]);
            }
        }
        let (obeyed, hearing) = *lock(&state.report);
        let is_behind = obeyed < state.sent;
        if !is_behind && hearing.sfx.is_none() && hearing.song.is_none() {
            (state.cue, state.is_lent) = (None, false);
        }
        if state.cue.is_some() || hearing.key.is_some() {
            state.trouble.take().inspect(|it| notices.news(format!("Nothing is heard: {it}.")));
        }
        if is_behind || state.cue.is_some() || hearing.key.is_some() || !state.held.is_empty() {
            self.ctx.request_repaint_after(REDRAW);
        }
        if !state.is_lent {
            state.load(rom);
        }
        if state.volume != volume && state.send(Order::Volume(volume)) {
            state.volume = volume;
        }
    }
}
