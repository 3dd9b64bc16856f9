//! A run of the open cart, as its thread steers it for the window.

use std::sync::Arc;

use super::Session;
use crate::console::{CartError, Console, Input, Program, Status, Swapped};
use crate::lang::Source;
use crate::play::{self, Breakpoint, Halt, Progress, Stride, Timeline};
use crate::project::{Event, Sandbox};

/// A step forward gives up on a frame that takes longer than this.
const LONGEST_FRAME_TICKS: u32 = 30;

/// What the window can ask of a run, beyond playing it.
pub enum Steer {
    Seek(u64),
    FrameBack,
    FrameForward,
    Stride(Stride),
    Breakpoints(Arc<Source>, Vec<Breakpoint>),
    Swap(Arc<Source>),
    Line(String),
    Replay(Box<(Program, Sandbox)>),
    /// Whether the window looks into every frame.
    EveryFrame(bool),
    /// Only asks for a `Moment`.
    Report,
}

pub enum Answer {
    Swapped(Result<Swapped, CartError>),
    /// With whether it ran in the game itself, and not on a copy.
    Values(Result<String, CartError>, bool),
    NoReplay(CartError),
}

/// The run as it stood, for the window to look into at its leisure.
pub struct Moment {
    pub console: Console,
    pub timeline: Timeline,
    pub halt: Option<Halt>,
    pub is_replaying: bool,
}

pub struct Preview {
    session: play::Session,
    sandbox: Sandbox,
    progress: Progress,
    breakpoints: (Arc<Source>, Vec<Breakpoint>),
    reports_every_frame: bool,
}

impl Preview {
    pub fn new(session: play::Session, sandbox: Sandbox) -> Preview {
        let (breakpoints, reports_every_frame) = Default::default();
        Preview { session, sandbox, progress: Progress::Ticked, breakpoints, reports_every_frame }
    }

    fn seek(&mut self, tick: u64) {
        self.session.seek(tick);
        self.progress = Progress::Ticked;
    }

    fn frame_forward(&mut self) {
        let (now, frames) = (self.console().ticks(), self.console().frames());
        let timeline = self.session.timeline();
        if now < timeline.end() {
            return self.seek(timeline.frame_after(now).unwrap_or(timeline.end()));
        }
        self.resume();
        for _ in 0..LONGEST_FRAME_TICKS {
            let is_over =
                *self.console().status() != Status::Running || self.console().frames() != frames;
            if is_over
                || !self.tick(Input::default())
                || matches!(self.progress, Progress::Halted(_))
            {
                break;
            }
        }
    }

    fn pass_on_settings(&mut self) {
        self.session.set_breakpoints(self.breakpoints.0.clone(), self.breakpoints.1.clone());
        self.session.keep_recent_frames(self.reports_every_frame);
    }
}

impl Session for Preview {
    fn tick(&mut self, input: Input) -> bool {
        let is_over =
            |console: &Console| matches!(console.status(), Status::Quit | Status::Failed(_));
        if !is_over(self.console()) {
            self.progress = self.session.advance(|| input, &mut self.sandbox);
        }
        // The sound of a cart that has ended plays on.
        !is_over(self.console())
    }

    fn console(&self) -> &Console {
        self.session.console()
    }

    fn progress(&self) -> Progress {
        self.progress.clone()
    }

    fn events(&mut self) -> Vec<Event> {
        self.sandbox.drain().collect()
    }

    fn resume(&mut self) {
        self.session.resume(&mut self.sandbox);
    }

    fn patch_rom(&mut self, at: usize, bytes: &[u8]) {
        self.session.patch_rom(at, bytes, &mut self.sandbox);
        self.sandbox.patch_rom(at, bytes);
    }

    fn flush(&mut self) {
        self.sandbox.flush();
    }

    fn steer(&mut self, steer: Steer) -> Option<Answer> {
        let now = self.console().ticks();
        match steer {
            Steer::Seek(tick) => self.seek(tick),
            Steer::FrameBack => self.seek(
                self.session.timeline().frame_before(now + u64::from(self.console().is_halted())),
            ),
            Steer::FrameForward => self.frame_forward(),
            Steer::Stride(stride) => self.session.set_stride(Some(stride)),
            Steer::Breakpoints(source, breakpoints) => {
                self.breakpoints = (source, breakpoints);
                self.pass_on_settings();
            }
            Steer::EveryFrame(is_on) => {
                self.reports_every_frame = is_on;
                self.session.keep_recent_frames(is_on);
            }
            Steer::Swap(source) => {
                let swapped = self.session.swap_code(source.clone(), &mut self.sandbox);
                if swapped.is_ok() {
                    self.sandbox.swap_source(&source);
                    self.progress = Progress::Ticked;
                }
                return Some(Answer::Swapped(swapped));
            }
            Steer::Line(line) => {
                let is_kept = self.session.is_at_present();
                return Some(Answer::Values(
                    self.session.execute(&line, &mut self.sandbox),
                    is_kept,
                ));
            }
            Steer::Replay(launch) => match self.session.replay_with(launch.0) {
                Ok(session) => {
                    (self.session, self.sandbox, self.progress) =
                        (session, launch.1, Progress::Ticked);
                    self.pass_on_settings();
                }
                Err(error) => return Some(Answer::NoReplay(error)),
            },
            Steer::Report => {}
        }
        None
    }

    fn reports_every_frame(&self) -> bool {
        self.reports_every_frame
    }

    fn moment(&self) -> Option<Moment> {
        Some(Moment {
            console: self.console().clone(),
            timeline: self.session.timeline().clone(),
            halt: if let Progress::Halted(halt) = &self.progress {
                Some(halt.clone())
            } else {
                None
            },
            is_replaying: self.session.is_replaying(),
        })
    }
}
