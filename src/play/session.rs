//! A run that the author is steering: played, stopped at lines, rewound and changed.

use super::debugger::{Breakpoint, Debugger, Halt, Stride};
use super::timeline::{Delivered, Message, Timeline};
use super::witness::{Answers, Side, Surroundings, Witness};
use crate::console::{CartError, Console, Host, Input, Options, Program, Status, Swapped};
use crate::lang::{Problem, Source};
use std::sync::Arc;

/// How many conditions to test before letting the caller see to other things.
const CONDITIONS_AT_A_TIME: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    Ticked,
    /// In the middle of a tick, and not meaning to stay there.
    Busy,
    Halted(Halt),
}

pub struct Session {
    console: Console,
    timeline: Timeline,
    surroundings: Surroundings,
    debugger: Debugger,
    options: Options,
    /// Those of the tick that is under way.
    answers: Answers,
    /// Edits of the data that came in the middle of that tick.
    waiting: Vec<Message>,
    /// Whether the timeline goes on past the console, if only into part of a tick.
    is_in_past: bool,
}

impl Session {
    pub fn new(program: Program, options: Options) -> Result<Session, CartError> {
        let console = Console::new(program, options.clone())?;
        let (surroundings, debugger, answers, waiting, is_in_past) = Default::default();
        let timeline = Timeline::new(&console, options.seed);
        Ok(Session {
            console,
            timeline,
            surroundings,
            debugger,
            options,
            answers,
            waiting,
            is_in_past,
        })
    }

    /// A run of `program` that is given this run's input up to the present point, and then the
    /// player's. It writes none of the files again.
    pub fn replay_with(&self, program: Program) -> Result<Session, CartError> {
        let mut session = Session::new(program, self.options.clone())?;
        session.surroundings =
            Surroundings::scripted(self.timeline.recording().clone(), self.console.ticks());
        session.surroundings.quiet_until = self.timeline.end().max(self.surroundings.quiet_until);
        Ok(session)
    }

    pub fn is_replaying(&self) -> bool {
        self.surroundings.is_scripted(self.console.ticks())
    }

    pub fn console(&self) -> &Console {
        &self.console
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Makes `Timeline::drawing` quick enough to ask for every frame.
    pub fn keep_recent_frames(&mut self, keeps: bool) {
        self.timeline.keeps_recent = keeps;
    }

    /// The lines are those of `source`, which need not be the code that is running.
    pub fn set_breakpoints(&mut self, source: Arc<Source>, breakpoints: Vec<Breakpoint>) {
        self.debugger.set_breakpoints(source, breakpoints);
    }

    /// Has `advance` halt after a step, or with `None` only at breakpoints.
    pub fn set_stride(&mut self, stride: Option<Stride>) {
        self.debugger.set_stride(stride, &self.console);
    }

    /// Plays a tick, or more of a halted one. From the past, that drops what came after.
    pub fn advance(&mut self, input: impl FnOnce() -> Input, host: &mut dyn Host) -> Progress {
        self.branch(host);
        self.debugger.arm(&mut self.console);
        let (tick, recording) = (self.console.ticks(), Arc::make_mut(&mut self.timeline.recording));
        let input = (!self.console.is_halted()).then(|| self.surroundings.input(tick, input()));
        input.iter().for_each(|input| recording.record_input(tick, input));
        let side = Side::Live { host, surroundings: &mut self.surroundings, recording };
        let witness = &mut Witness { tick, answers: &mut self.answers, side };
        match input {
            Some(input) => self.console.tick(&input, witness),
            None => self.console.go_on(witness),
        }
        let mut conditions = 0;
        while self.console.is_halted() {
            match self.debugger.judge(&self.console) {
                (Some(halt), _) => {
                    self.set_stride(None);
                    return Progress::Halted(halt);
                }
                (None, true) if conditions == CONDITIONS_AT_A_TIME => return Progress::Busy,
                (None, was_slow) => conditions += usize::from(was_slow),
            }
            self.console.go_on(witness);
        }
        let answers = std::mem::take(&mut self.answers);
        if !answers.is_empty() {
            self.timeline.entries.entry(tick).or_default().answers = answers;
        }
        self.timeline.extend(&self.console);
        for message in std::mem::take(&mut self.waiting) {
            _ = self.send(message, host);
        }
        Progress::Ticked
    }

    /// Shows the game as it was. Nothing is dropped until it is played on or changed from there.
    pub fn seek(&mut self, tick: u64) {
        let (now, end) = (self.console.ticks(), self.timeline.end());
        if self.console.is_halted() {
            self.surroundings.quiet_until = self.surroundings.quiet_until.max(end + 1);
            self.answers = Answers::default();
            let messages = &mut self.timeline.entries.entry(end).or_default().messages;
            messages.extend(self.waiting.drain(..).map(|message| (message, Answers::default())));
            self.console = self.timeline.console_at(tick);
        } else if (now..now + 8).contains(&tick) {
            self.console.disarm();
            self.timeline.replay_to(&mut self.console, tick, Console::tick);
        } else {
            self.console = self.timeline.console_at(tick);
        }
        self.is_in_past = true;
    }

    /// Makes the present point the end. The art and code stay as the editors have them.
    fn branch(&mut self, host: &mut dyn Host) {
        if !std::mem::take(&mut self.is_in_past) {
            return;
        }
        let (now, around) = (self.console.ticks(), &mut self.surroundings);
        around.quiet_until = around.quiet_until.max(self.timeline.end());
        if now < self.timeline.end() {
            around.end_script();
        }
        if around.own_saves.is_none() && around.last_save_tick.is_some_and(|tick| tick >= now) {
            around.own_saves = Some(Default::default());
            let message = "the game had saved after this point, so the rest of this run leaves its save data alone";
            host.notice(&Problem { place: self.console.vm().place(), message: message.into() });
        }
        let later = self.timeline.cut(&self.console);
        let last_swap = later.iter().rposition(|message| matches!(message, Message::Swap(_)));
        for (index, message) in later.into_iter().enumerate() {
            if (matches!(message, Message::Patch(..)) || Some(index) == last_swap)
                && let Err(error) = self.send(message, host)
            {
                let message =
                    format!("the changed code could not be applied this early: {}", error.message);
                host.notice(&Problem { place: error.place, message });
            }
        }
    }

    fn send(&mut self, message: Message, host: &mut dyn Host) -> Result<Delivered, CartError> {
        let (tick, mut answers) = (self.console.ticks(), Answers::default());
        let recording = Arc::make_mut(&mut self.timeline.recording);
        // What the author asks for is done now, even in a tick that is being played again.
        let quiet_until = std::mem::take(&mut self.surroundings.quiet_until);
        let side = Side::Live { host, surroundings: &mut self.surroundings, recording };
        let delivered =
            message.deliver(&mut self.console, &mut Witness { tick, answers: &mut answers, side });
        self.surroundings.quiet_until = quiet_until;
        if delivered.is_ok() {
            self.timeline.entries.entry(tick).or_default().messages.push((message, answers));
        }
        delivered
    }

    /// An edit of the cart's data. Made while the past is on show, it takes effect on playing on.
    pub fn patch_rom(&mut self, at: usize, bytes: &[u8], host: &mut dyn Host) {
        let (message, end) = (Message::Patch(at, bytes.into()), self.timeline.end());
        if self.console.is_halted() {
            self.waiting.push(message);
        } else if self.console.ticks() < end {
            self.timeline
                .entries
                .entry(end)
                .or_default()
                .messages
                .push((message, Answers::default()));
        } else {
            _ = self.send(message, host);
        }
    }

    /// A game that has failed, or is halted, first goes back to before the frame that it was in.
    pub fn swap_code(
        &mut self,
        source: Arc<Source>,
        host: &mut dyn Host,
    ) -> Result<Swapped, CartError> {
        let is_stuck =
            self.console.is_halted() || matches!(self.console.status(), Status::Failed(_));
        let point = match self.console.is_halted() {
            false if is_stuck => self.timeline.frame_before(self.console.ticks()),
            _ => self.console.ticks(),
        };
        // Code that cannot be applied must cost neither the halt nor the future.
        if is_stuck || self.is_in_past {
            let mut trial = self.timeline.console_at(point);
            trial.swap_code(&source, &mut crate::console::Nobody)?;
        }
        if is_stuck {
            self.seek(point);
        }
        self.branch(host);
        match self.send(Message::Swap(source), host)? {
            Delivered::Swapped(swapped) => Ok(swapped),
            _ => Ok(Swapped::default()),
        }
    }

    /// Runs a line of Lua in the game, and gives its values as text. In the past or in the middle
    /// of a tick, it runs on a copy: see `is_at_present`.
    pub fn execute(&mut self, line: &str, host: &mut dyn Host) -> Result<String, CartError> {
        if !self.is_at_present() {
            return Ok(self.console.evaluate(line, self.console.vm().call_stack(1).pop())?.text());
        }
        match self.send(Message::Line(line.into()), host)? {
            Delivered::Values(text) => Ok(text),
            _ => Ok(String::new()),
        }
    }

    pub fn is_at_present(&self) -> bool {
        let has_failed = matches!(self.console.status(), Status::Failed(_));
        !has_failed && !self.console.is_halted() && self.console.ticks() == self.timeline.end()
    }

    /// Goes on after the cart's `stop`.
    pub fn resume(&mut self, host: &mut dyn Host) {
        if *self.console.status() == Status::Stopped {
            self.branch(host);
            _ = self.send(Message::Resume, host);
        }
    }
}
