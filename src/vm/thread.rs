//! A coroutine's stack. Lua calls live here and never on Rust's, so any of them can be suspended.

use super::value::Value;

/// A function sees this many stack slots as its registers; register 0 holds the function itself.
pub const WINDOW: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    /// Its function is in slot 0, not yet called.
    Fresh,
    Suspended,
    Running,
    /// It has resumed another.
    Waiting,
    #[default]
    Dead,
}

/// Where a function is in its code.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    /// The next instruction.
    pub pc: u32,
    /// The stack slot of register 0.
    pub base: u32,
    /// The function's running cost here; see `bytecode::Jump`.
    pub spent: i32,
}

/// A call in progress, by what its caller does next.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub caller: Position,
    /// The stack slot that held the function, where its results go.
    pub slot: u32,
    pub then: Then,
}

impl Frame {
    /// Whether `caller` is a position in a function, and not the machine or a coroutine's start.
    pub fn is_called_by_lua(&self) -> bool {
        !matches!(self.then, Then::Finish(_) | Then::EndThread)
    }
}

/// What becomes of a call's results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Then {
    /// That many stay, padded with nil.
    Keep(u8),
    /// All stay, and the VM's `top` marks their end.
    KeepAll,
    /// A metamethod's result goes to this register.
    Store(u8),
    /// The instruction jumps if the result's truth is this.
    Branch(bool),
    /// The result replaces this register and the next, and the instruction runs again.
    Concat(u8),
    /// They are the variables of a `for ... in`.
    Iterate,
    /// They are dropped. The call came between two instructions, and `top` was this.
    RestoreTop(u32),
    /// The coroutine ends with them.
    EndThread,
    /// They go to the machine, which made the call when `top` was this.
    Finish(u32),
}

#[derive(Clone, Default)]
pub struct Thread {
    pub stack: Vec<Value>,
    /// A thread that is not running is always inside the call on top.
    pub frames: Vec<Frame>,
    pub state: State,
    /// The thread to go back to, while this one runs or waits.
    pub resumer: Value,
}

impl Thread {
    pub fn new(function: Value) -> Thread {
        Thread { stack: vec![function], state: State::Fresh, ..Thread::default() }
    }

    pub fn live_stack(&self) -> &[Value] {
        let live = self.frames.last().map_or(1, |frame| frame.slot as usize);
        &self.stack[..live.min(self.stack.len())]
    }

    /// What lies above the live stack may name freed objects, and a later call could uncover it.
    pub fn forget_dead_registers(&mut self) {
        let live = self.live_stack().len();
        let ample = 2 * (live + WINDOW);
        if self.stack.len() > 2 * ample {
            self.stack.truncate(ample);
            self.stack.shrink_to_fit();
        }
        self.stack[live..].fill(Value::NIL);
    }
}
