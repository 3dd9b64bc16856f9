//! The past of a run: a few snapshots, and all that is needed to replay from one to the next.

use super::drawing::Tracer;
use super::watcher::Watched;
use super::witness::{Answers, replaying};
use super::{Drawing, Profile, Profiler, Recording};
use crate::cart::Fix;
use crate::console::{CartError, Console, Host, Input, Swapped, TICKS_PER_SECOND};
use crate::lang::Source;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

const BYTE_BUDGET: usize = 192 << 20;
/// Snapshots thin out before the timeline gets shorter than this.
const KEPT_TICKS: u64 = 5 * 60 * TICKS_PER_SECOND as u64;
/// And it never gets longer than this.
const MOST_TICKS: u64 = 6 * KEPT_TICKS;
/// Replaying takes time in proportion to cycles, with this many more for a tick's sound and
/// picture. Spacing snapshots by that bounds both a seek and the share of time spent taking them.
const TICK_WORK: i64 = 8_000;
const WORK_BETWEEN_SNAPSHOTS: i64 = 6_000_000;
/// A cart that shows no frame for this long is treated as having had one.
const LONGEST_FRAME_TICKS: u64 = 30;

/// Something that the author did to the game between two ticks.
#[derive(Clone)]
pub enum Message {
    Patch(usize, Vec<u8>),
    Swap(Arc<Source>),
    Line(String),
    Resume,
}

pub enum Delivered {
    Done,
    Swapped(Swapped),
    Values(String),
}

impl Message {
    pub fn deliver(
        &self,
        console: &mut Console,
        host: &mut dyn Host,
    ) -> Result<Delivered, CartError> {
        match self {
            Message::Patch(at, bytes) => console.patch_rom(*at, bytes),
            Message::Resume => console.resume(),
            Message::Swap(source) => {
                return console.swap_code(source, host).map(Delivered::Swapped);
            }
            Message::Line(line) => return console.execute(line, host).map(Delivered::Values),
        }
        Ok(Delivered::Done)
    }
}

/// The messages before a tick, and the answers that it got.
#[derive(Clone, Default)]
pub(super) struct Entry {
    pub messages: Vec<(Message, Answers)>,
    pub answers: Answers,
}

/// How things stood when a frame had just been shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// How many ticks had passed.
    pub tick: u64,
    /// As a share of PICO-8's CPU.
    pub load: f32,
    pub lua_kib: f32,
}

impl Reading {
    pub fn of(console: &Console) -> Reading {
        let lua_kib = console.vm().heap.memory_used() as f32 / 1024.0;
        Reading { tick: console.ticks(), load: console.cpu_load(), lua_kib }
    }
}

/// A point on it is a number of ticks that have passed, with the messages that came then.
#[derive(Clone)]
pub struct Timeline {
    /// From before the messages at their point.
    snapshots: BTreeMap<u64, Arc<Console>>,
    /// The same for the latest frames, while somebody looks into every frame.
    recent: VecDeque<Arc<Console>>,
    pub(super) keeps_recent: bool,
    pub(super) recording: Arc<Recording>,
    pub(super) entries: BTreeMap<u64, Entry>,
    readings: VecDeque<Reading>,
    end: u64,
    revision: u64,
    /// Since the last snapshot, and the console's counts when last seen.
    work: i64,
    seen: (i64, u64),
}

impl Timeline {
    pub(super) fn new(console: &Console, seed: u32) -> Timeline {
        let mut recording = Recording::default();
        recording.seed = Some(seed);
        Timeline {
            snapshots: [(0, Arc::new(console.clone()))].into(),
            recent: VecDeque::new(),
            keeps_recent: false,
            recording: recording.into(),
            entries: BTreeMap::new(),
            readings: VecDeque::new(),
            end: 0,
            revision: 0,
            work: 0,
            seen: (0, 0),
        }
    }

    /// The first point that can be reached.
    pub fn start(&self) -> u64 {
        self.snapshots.first_key_value().map_or(0, |(&tick, _)| tick)
    }

    pub fn end(&self) -> u64 {
        self.end
    }

    /// Changes whenever a point that it has had comes to mean something else.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// From the very start, however long ago that was.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// Whether the author changed the game as it ran, which its recording does not hold.
    pub fn has_live_changes(&self) -> bool {
        self.entries.values().any(|entry| !entry.messages.is_empty())
    }

    pub fn readings(&self, ticks: Range<u64>) -> impl DoubleEndedIterator<Item = Reading> {
        let index = |tick| self.readings.partition_point(|reading| reading.tick < tick);
        self.readings.range(index(ticks.start)..index(ticks.end.max(ticks.start))).copied()
    }

    /// The point at which the last frame before this point was shown.
    pub fn frame_before(&self, tick: u64) -> u64 {
        self.readings(0..tick).next_back().map_or(0, |reading| reading.tick).max(self.start())
    }

    pub fn frame_after(&self, tick: u64) -> Option<u64> {
        self.readings(tick + 1..u64::MAX).next().map(|reading| reading.tick)
    }

    pub fn bytes_held(&self) -> usize {
        let entry = |entry: &Entry| size_of::<Entry>() + entry.answers.bytes_held();
        self.snapshots.values().map(|console| console.bytes_held()).sum::<usize>()
            + self.entries.values().map(entry).sum::<usize>()
    }

    /// `console` has just finished the tick at the end.
    pub(super) fn extend(&mut self, console: &Console) {
        self.end = console.ticks();
        let (cycles, frames) =
            std::mem::replace(&mut self.seen, (console.cycles(), console.frames()));
        self.work += TICK_WORK + (console.cycles() - cycles).max(0);
        let snapshot = || {
            let mut copy = console.clone();
            copy.disarm();
            Arc::new(copy)
        };
        if console.frames() != frames
            || self.end - self.frame_before(self.end) >= LONGEST_FRAME_TICKS
        {
            self.readings.push_back(Reading::of(console));
            self.recent.truncate(usize::from(self.keeps_recent));
            if self.keeps_recent {
                self.recent.push_front(snapshot());
            }
        }
        if self.work >= WORK_BETWEEN_SNAPSHOTS {
            self.work = 0;
            self.snapshots.insert(self.end, snapshot());
            self.shrink_to_budget();
        }
    }

    fn shrink_to_budget(&mut self) {
        while self.snapshots.len() > 2
            && (self.bytes_held() > BYTE_BUDGET || self.end - self.start() > MOST_TICKS)
        {
            let ticks: Vec<u64> = self.snapshots.keys().copied().collect();
            let closest =
                ticks.windows(3).min_by_key(|three| three[2] - three[0]).map(|three| three[1]);
            // Answers cannot be thinned, so if it is they that fill the budget, the past must go.
            let is_long_enough = self.end - ticks[1] >= KEPT_TICKS || ticks.len() < 16;
            self.snapshots.remove(&closest.filter(|_| !is_long_enough).unwrap_or(ticks[0]));
            let start = self.start();
            self.entries = self.entries.split_off(&start);
            self.readings.drain(..self.readings.partition_point(|reading| reading.tick < start));
        }
    }

    /// Drops all after the point that `console` is at. Gives back the messages that came later.
    pub(super) fn cut(&mut self, console: &Console) -> Vec<Message> {
        self.revision += u64::from(console.ticks() < self.end);
        self.end = console.ticks();
        self.seen = (console.cycles(), console.frames());
        self.snapshots.split_off(&(self.end + 1));
        self.work = WORK_BETWEEN_SNAPSHOTS / 2;
        self.recent.clear();
        self.readings.truncate(self.readings.partition_point(|reading| reading.tick <= self.end));
        Arc::make_mut(&mut self.recording).forget_from(self.end);
        self.entries.entry(self.end).and_modify(|entry| entry.answers = Answers::default());
        let later = self.entries.split_off(&(self.end + 1)).into_values();
        later.flat_map(|entry| entry.messages).map(|(message, _)| message).collect()
    }

    pub fn console_at(&self, tick: u64) -> Console {
        let tick = tick.clamp(self.start(), self.end);
        let recent = self.recent.iter().filter(|console| console.ticks() <= tick);
        let earlier = self.snapshots.range(..=tick).next_back().map(|(_, console)| console);
        let nearest = recent.chain(earlier).max_by_key(|console| console.ticks());
        let mut console = Console::clone(nearest.expect("the start has a snapshot"));
        self.deliver_messages(&mut console);
        self.replay_to(&mut console, tick, Console::tick);
        console
    }

    /// Takes `console` on to a later point, with `tick` doing each tick.
    pub(super) fn replay_to(
        &self,
        console: &mut Console,
        end: u64,
        mut tick: impl FnMut(&mut Console, &Input, &mut dyn Host),
    ) {
        let none = Entry::default();
        for now in console.ticks()..end.min(self.end) {
            let (input, entry) =
                (self.recording.input_at(now), self.entries.get(&now).unwrap_or(&none));
            replaying(now, &entry.answers, &self.recording, |host| tick(console, &input, host));
            self.deliver_messages(console);
        }
    }

    fn deliver_messages(&self, console: &mut Console) {
        let now = console.ticks();
        for (message, answers) in
            self.entries.get(&now).into_iter().flat_map(|entry| &entry.messages)
        {
            // Only messages that worked are kept, and they work the same again.
            _ = replaying(now, answers, &self.recording, |host| message.deliver(console, host));
        }
    }

    /// Shows `visit` the console after each of these ticks.
    pub fn review(&self, ticks: Range<u64>, mut visit: impl FnMut(&Console)) {
        self.replay_to(&mut self.console_at(ticks.start), ticks.end, |console, input, host| {
            console.tick(input, host);
            visit(console);
        });
    }

    pub fn profile(&self, ticks: Range<u64>) -> Profile {
        let mut watched = Watched::new(Profiler::default());
        self.replay_to(&mut self.console_at(ticks.start), ticks.end, |console, input, host| {
            watched.tick(console, input, host)
        });
        watched.watcher.profile()
    }

    /// How the frame that is on show at a point was drawn.
    pub fn drawing(&self, tick: u64) -> Drawing {
        let is_unfinished = tick == self.end && self.readings.is_empty();
        let shown = if is_unfinished { tick } else { self.frame_before(tick + 1) };
        let mut console = self.console_at(self.frame_before(shown));
        let mut watched = Watched::new(Tracer::new(&console));
        self.replay_to(&mut console, shown, |console, input, host| {
            watched.tick(console, input, host)
        });
        watched.watcher.finish(&console)
    }

    /// An expression's value at up to `most` frames spread over these ticks, where it is a number.
    pub fn plot(&self, expression: &str, ticks: Range<u64>, most: usize) -> Vec<(u64, Fix)> {
        let frames: Vec<u64> = self.readings(ticks).map(|reading| reading.tick).collect();
        let mut console = self.console_at(frames.first().copied().unwrap_or(self.end));
        let sample = |&tick: &u64| {
            if self.snapshots.range(console.ticks()..=tick).next().is_some() {
                console = self.console_at(tick);
            }
            self.replay_to(&mut console, tick, Console::tick);
            Some((tick, console.evaluate(expression, None).ok()?.as_plotted()?))
        };
        frames.iter().step_by(frames.len().div_ceil(most).max(1)).filter_map(sample).collect()
    }
}
