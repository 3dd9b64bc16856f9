//! Errors: their wording, their place and the calls that led there.

use super::builtins::text_of;
use super::calls::Step;
use super::thread::{Frame, State, Then};
use super::value::{Tag, Value};
use super::{Stop, Vm};
use crate::cart::p8scii;
use crate::lang::{Place, Problem};
use std::fmt;

/// A longer traceback keeps this many calls at each end.
const TRACEBACK_ENDS: usize = 10;

/// Why a cart stopped, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CartError {
    pub stage: Stage,
    pub message: String,
    pub place: Place,
    /// Innermost call first. Empty unless the cart was running.
    pub traceback: Vec<TraceLine>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Include,
    Syntax,
    Runtime,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceLine {
    pub function: String,
    pub place: Place,
    /// How many calls were left out before this one.
    pub skipped: usize,
}

impl CartError {
    pub(super) fn before_running(stage: Stage, Problem { place, message }: Problem) -> CartError {
        CartError { stage, message, place, traceback: Vec::new() }
    }
}

impl std::error::Error for CartError {}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Stage::Include => "include error",
            Stage::Syntax => "syntax error",
            Stage::Runtime => "runtime error",
        })
    }
}

impl fmt::Display for CartError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}: {}", self.place, self.stage, self.message)?;
        self.traceback.iter().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl fmt::Display for TraceLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.skipped > 0 {
            write!(f, "({} more calls) ", self.skipped)?;
        }
        write!(f, "in {}, {}", self.function, self.place)
    }
}

/// An error on its way to a `coresume` or the machine.
pub enum Fault {
    /// Gets its place put in front when a cart catches it.
    Message(String),
    Raised(Value),
    OutOfMemory,
}

impl From<&str> for Fault {
    fn from(message: &str) -> Fault {
        Fault::Message(message.into())
    }
}

impl Vm {
    /// `operand` says which operand of the instruction held the value, if one did.
    pub(super) fn misuse(&self, action: &str, value: Value, operand: Option<u8>) -> Fault {
        let kind = value.type_name();
        let pc = self.position.pc.saturating_sub(1);
        let is_cart_code = self.code.function_at(pc).source.is_some();
        let origin =
            operand.filter(|_| is_cart_code).and_then(|operand| self.code.origin(pc, operand));
        Fault::Message(match origin {
            Some(origin) => {
                let name = p8scii::to_unicode(self.heap.bytes(origin.name).unwrap_or_default());
                format!("attempt to {action} {} '{name}' (a {kind} value)", origin.kind)
            }
            None => format!("attempt to {action} a {kind} value"),
        })
    }

    pub(super) fn raise(&mut self, fault: Fault) -> Step {
        let message = match &fault {
            Fault::Message(message) => message.clone(),
            Fault::Raised(value) => p8scii::to_unicode(&text_of(&self.heap, *value)),
            Fault::OutOfMemory => "out of memory".into(),
        };
        if !self.is_in_coroutine() {
            let (place, traceback) = (self.place(), self.traceback());
            return Step::Stop(Stop::Failed(CartError {
                stage: Stage::Runtime,
                message,
                place,
                traceback,
            }));
        }
        let value = match fault {
            Fault::Raised(value) => value,
            Fault::OutOfMemory => self.heap.text(message.as_bytes()),
            Fault::Message(_) => {
                self.heap.text(&p8scii::from_unicode(&format!("{}: {message}", self.place())))
            }
        };
        // The dead thread keeps its innermost frames, for `trace`.
        self.push_frame(0, Then::Keep(0));
        self.frames = self.frames.split_off(self.frames.len().saturating_sub(2 * TRACEBACK_ENDS));
        self.return_values(&[value]);
        self.leave_thread(State::Dead, false);
        Step::Return
    }

    pub(super) fn traceback(&self) -> Vec<TraceLine> {
        self.trace_lines(&self.running_calls().collect::<Vec<_>>())
    }

    /// Where the cart is, for a message.
    pub fn place(&self) -> Place {
        let innermost = self.running_calls().find_map(|pc| self.trace_line(pc, 0));
        innermost.map(|line| line.place).unwrap_or_default()
    }

    /// The position in each function under way, innermost first.
    fn running_calls(&self) -> impl Iterator<Item = u32> {
        // A builtin's frame repeats the position of the function that is calling it.
        let is_builtin = |frame: &Frame| frame.caller.base == self.position.base;
        let own = self.frames.len() - usize::from(self.frames.last().is_some_and(is_builtin));
        std::iter::once(self.position.pc).chain(callers(&self.frames[..own]))
    }

    fn trace_lines(&self, calls: &[u32]) -> Vec<TraceLine> {
        let skipped = calls.len().saturating_sub(2 * TRACEBACK_ENDS);
        let gap = TRACEBACK_ENDS..TRACEBACK_ENDS + skipped;
        let shown = calls.iter().enumerate().filter(|(depth, _)| !gap.contains(depth));
        shown
            .filter_map(|(depth, &pc)| {
                self.trace_line(pc, if depth == gap.end { skipped } else { 0 })
            })
            .collect()
    }

    /// `None` inside the builtins written in Lua.
    fn trace_line(&self, next_pc: u32, skipped: usize) -> Option<TraceLine> {
        // Just after a call begins, the instruction before belongs to another function.
        let is_entry =
            self.code.prototypes.binary_search_by_key(&next_pc, |next| next.entry).is_ok();
        let pc = next_pc - u32::from(!is_entry);
        let function = self.code.function_at(pc);
        let place = function.source.as_ref()?.place(self.code.notes[pc as usize].offset);
        Some(TraceLine { function: function.name.clone(), place, skipped })
    }

    /// The result of `trace([thread], [message], [skip])`, whose arguments are in these slots.
    pub(super) fn trace_text(&mut self, slots: std::ops::Range<usize>) -> Value {
        let (calls, arguments): (Vec<u32>, _) = match self.stack[slots.clone()] {
            [thread, ref rest @ ..] if thread.is(Tag::Thread) && thread != self.thread => {
                (callers(&self.heap.threads[thread.payload()].frames).collect(), rest)
            }
            [thread, ref rest @ ..] if thread.is(Tag::Thread) => {
                (self.running_calls().collect(), rest)
            }
            ref all => (self.running_calls().collect(), all),
        };
        let mut text = Vec::new();
        if let Some(&message) = arguments.first().filter(|message| !message.is_nil()) {
            text.extend(text_of(&self.heap, message).iter().chain(b"\n"));
        }
        text.extend(b"stack traceback:");
        let skip = arguments.get(1).map_or(0, |&level| self.heap.number(level).int() - 1);
        for line in self.trace_lines(calls.get(skip.max(0) as usize..).unwrap_or_default()) {
            text.extend(p8scii::from_unicode(&format!("\n {line}")));
        }
        self.heap.text(&text)
    }
}

fn callers(frames: &[Frame]) -> impl Iterator<Item = u32> {
    frames.iter().rev().take_while(|frame| frame.is_called_by_lua()).map(|frame| frame.caller.pc)
}
