//! The P8 Lua virtual machine: a register interpreter that counts PICO-8's cycles, can stop at
//! any call or loop pass, and is a plain value that can be cloned. It knows no pixels.

mod builtins;
mod bytecode;
mod calls;
mod compile;
mod costs;
mod detour;
mod error;
mod heap;
mod inspect;
mod interpreter;
mod live;
mod native;
mod prelude;
mod thread;
mod traps;
mod value;

pub use builtins::{seed_random, text_of};
pub use costs::{Costs, Meter, system};
pub use error::{CartError, Stage, TraceLine};
pub use heap::{Heap, MEMORY_LIMIT};
pub use inspect::{Activation, Named};
pub use live::Swapped;
pub use native::{Call, Machine, Reply};
pub use traps::{Location, Site, SiteKind, Traps};
pub use value::{TableId, Tag, Value};

use crate::cart::Ram;
use crate::lang::{Problem, Source};
use bytecode::{Code, Op};
use calls::Step;
use compile::Role;
use std::sync::Arc;
use thread::{Frame, Position, State, Then, Thread};

/// Why `run` came back.
#[derive(Debug, PartialEq, Eq)]
pub enum Stop {
    /// The function given to `call` returned; see `results`.
    Returned,
    OutOfFuel,
    /// A builtin paused, and is waiting for `answer`.
    Paused,
    /// The cart yielded outside any coroutine, and is waiting for `answer`.
    Yielded,
    /// It has come to one of its `Traps`.
    Trapped,
    Failed(CartError),
}

#[derive(Clone)]
pub struct Vm {
    pub heap: Heap,
    pub meter: Meter,
    /// What builtins have had to say about the cart, for the machine to take.
    pub notices: Vec<Problem>,
    code: Arc<Code>,
    /// What to run instead of the code's own instructions, while traps are set.
    armed: Option<Arc<[Op]>>,
    is_trapped: bool,
    /// By slot, what the globals held before the cart ran.
    initial_globals: Arc<[Value]>,
    /// The running thread, whose stack and frames are out here while it runs.
    thread: Value,
    stack: Vec<Value>,
    frames: Vec<Frame>,
    position: Position,
    /// The end of the last `OPEN` results.
    top: usize,
    /// The thread of each `call` that has not returned.
    callers: Vec<Value>,
    calls_made: u64,
    /// The argument count of a `call` that has yet to start.
    starting: Option<usize>,
    /// The one function whose loops need no iterator.
    all: Value,
    /// Old carts may `add` at any index.
    version: u8,
}

impl Vm {
    /// `natives` are the machine's builtins, which `Machine::call` gets by their index here.
    pub fn new<'a>(natives: impl Iterator<Item = &'a str>, costs: Costs, version: u8) -> Vm {
        let mut heap = Heap::new();
        let language = builtins::BUILTINS.iter().map(|&(name, _)| name);
        for (index, name) in (0..).zip(language.chain(natives)) {
            heap.set_global(name.as_bytes(), Value::new(Tag::Native, index));
        }
        let mut code = Code::default();
        prelude::install(&mut heap, &mut code, costs);
        code.prepare();
        Vm {
            meter: Meter { fuel: 0, system: 0, costs },
            notices: Vec::new(),
            code: Arc::new(code),
            armed: None,
            is_trapped: false,
            initial_globals: heap.slots[..].into(),
            thread: heap.new_thread(Thread { state: State::Running, ..Thread::default() }),
            stack: vec![Value::NIL],
            frames: Vec::new(),
            position: Position::default(),
            top: 0,
            callers: Vec::new(),
            calls_made: 0,
            starting: None,
            all: heap.global(b"all"),
            version,
            heap,
        }
    }

    /// Compiles code to a function. Once that has been called, `exports` gives a second function,
    /// which returns the present values of the variables named here.
    pub fn load(&mut self, source: &Arc<Source>, exports: &[&str]) -> Result<Value, CartError> {
        self.compile(&self.parse(source, exports)?, source, Role::Cart)
    }

    /// After a loaded function has returned: its exports, unless it left by a `return`.
    pub fn exports(&self) -> Option<Value> {
        match *self.results() {
            [Value::MARKER, exports] => Some(exports),
            _ => None,
        }
    }

    /// Has the next `run` call a function. Whatever was running waits until that returns.
    pub fn call(&mut self, function: Value, arguments: &[Value]) {
        self.callers.push(self.thread);
        self.calls_made += 1;
        self.push_call(function, arguments, Then::Finish(self.top as u32));
        self.starting = Some(arguments.len());
    }

    /// What the last `call` returned.
    pub fn results(&self) -> &[Value] {
        &self.heap.results
    }

    /// Gives a paused builtin its results. Returns whether that ended the last `call`.
    pub fn answer(&mut self, results: &[Value]) -> bool {
        self.heap.results.clear();
        self.heap.results.extend(results);
        self.deliver()
    }

    pub fn run(&mut self, ram: &mut Ram, machine: &mut impl Machine) -> Stop {
        let go_on = if self.is_trapped { Step::PassTrap } else { Step::Go };
        let mut step = self.starting.take().map_or(go_on, Step::Enter);
        loop {
            let next = match step {
                Step::Stop(stop) => return stop,
                Step::Go if self.heap.wants_collection() => self.collect_in_passing(),
                Step::Go if self.meter.fuel < 0 => return Stop::OutOfFuel,
                Step::Go if !self.heap.doomed.is_empty() => Ok(self.finalize()),
                Step::Go | Step::PassTrap => {
                    let detour = self.interpret(ram, machine);
                    self.take_detour(detour)
                }
                Step::Enter(args) => self.enter(args, ram, machine),
                Step::Return if self.deliver() => return Stop::Returned,
                Step::Return => Ok(Step::Go),
            };
            step = next.unwrap_or_else(|fault| self.raise(fault));
        }
    }

    /// Roughly what a clone takes, apart from the code that it shares.
    pub fn bytes_held(&self) -> usize {
        self.heap.bytes_held() + size_of_val(&self.stack[..]) + size_of_val(&self.frames[..])
    }

    /// Frees all garbage. `Heap::memory_used` is then exact.
    pub fn collect(&mut self) {
        self.parked(|heap, thread| heap.collect(thread));
    }
}
