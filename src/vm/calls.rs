//! Calls and returns in full: varargs, `__call`, builtins' replies and coroutines.

use super::builtins;
use super::bytecode::{Op, Prototype};
use super::detour::Outcome;
use super::error::Fault;
use super::heap::{Event, Heap, MEMORY_LIMIT, size};
use super::native::{Call, Machine, Reply};
use super::thread::{Frame, Position, State, Then, Thread, WINDOW};
use super::value::{Tag, Value};
use super::{Stop, Vm};
use crate::cart::Ram;
use crate::lang::Problem;

/// Before this cart version, `add` had no third parameter.
const FIRST_VERSION_WITH_ADD_INDEX: u8 = 29;
/// A cart that draws notices in a loop is heard only so often.
const NOTICE_LIMIT: usize = 64;

/// What the VM does next.
pub enum Step {
    /// Run the function at `position`.
    Go,
    /// The same after a trap, which must not bring forward any check.
    PassTrap,
    /// Start the call of the top frame, which has this many arguments.
    Enter(usize),
    /// End the call of the top frame with the heap's `results`.
    Return,
    Stop(Stop),
}

impl Vm {
    pub(super) fn prototype(&self, closure: Value) -> Prototype {
        self.code.prototypes[self.heap.closures[closure.payload()].prototype as usize]
    }

    /// Makes room for a window at `slot`.
    pub(super) fn reserve(&mut self, slot: usize) {
        let length = self.stack.len();
        if slot + WINDOW > length {
            let wanted = (slot + WINDOW + 16).max(length + length / 4);
            self.stack.resize(wanted, Value::NIL);
            // An estimate, so that endless recursion brings on the collection that ends it.
            self.heap.account((wanted - length.max(WINDOW)) * size::FRAME);
        }
    }

    /// The first slot above everything in use.
    fn stack_end(&self) -> usize {
        let base = self.position.base as usize;
        let function = self.stack[base];
        let registers =
            if function.is(Tag::Closure) { self.prototype(function).registers } else { 1 };
        let paused = self
            .frames
            .last()
            .map_or(0, |frame| frame.slot as usize + 1 + self.starting.unwrap_or(0));
        (base + usize::from(registers)).max(self.top).max(paused)
    }

    pub(super) fn push_frame(&mut self, slot: usize, then: Then) {
        self.frames.push(Frame { caller: self.position, slot: slot as u32, then });
    }

    /// Sets up a call above everything in use.
    pub(super) fn push_call(&mut self, function: Value, arguments: &[Value], then: Then) {
        let slot = self.stack_end();
        self.reserve(slot + arguments.len());
        self.stack[slot] = function;
        self.stack[slot + 1..][..arguments.len()].copy_from_slice(arguments);
        self.push_frame(slot, then);
    }

    fn callee_slot(&self) -> usize {
        self.frames.last().map_or(0, |frame| frame.slot as usize)
    }

    pub(super) fn tail_call(&mut self, slot: usize, args: usize) -> Step {
        if self.stack[slot].is(Tag::Closure) {
            let to = self.callee_slot();
            self.stack.copy_within(slot..=slot + args, to);
        } else {
            self.push_frame(slot, Then::KeepAll);
        }
        Step::Enter(args)
    }

    pub(super) fn enter(
        &mut self,
        args: usize,
        ram: &mut Ram,
        machine: &mut impl Machine,
    ) -> Outcome {
        let slot = self.callee_slot();
        let function = self.stack[slot];
        match function.tag() {
            Tag::Closure => {
                self.begin(self.prototype(function), slot, args);
                Ok(Step::Go)
            }
            Tag::Native => {
                let (heap, meter) = (&mut self.heap, &mut self.meter);
                let mut call = Call { heap, ram, meter, args: &self.stack[slot + 1..][..args] };
                let reply = builtins::call(function.payload(), &mut call, machine);
                self.act_on(reply, args)
            }
            _ => {
                match self.heap.metamethod(function, Event::Call).filter(|call| call.is_function())
                {
                    Some(handler) => Ok(self.wrap(handler, args)),
                    None => {
                        let is_written =
                            matches!(self.abandon_call(), Some(Then::Keep(_) | Then::KeepAll));
                        Err(self.misuse("call", function, is_written.then_some(0)))
                    }
                }
            }
        }
    }

    /// A function with varargs gets its registers above all the arguments, leaving the extra ones
    /// below.
    fn begin(&mut self, prototype: Prototype, slot: usize, args: usize) {
        let parameters = usize::from(prototype.parameters);
        let end = slot + 1 + args.max(parameters);
        let base = if prototype.has_varargs { end } else { slot };
        self.reserve(base);
        self.stack[slot + 1 + args..end].fill(Value::NIL);
        self.stack.copy_within(slot..=slot + parameters, base);
        self.position = Position { pc: prototype.entry, base: base as u32, spent: 0 };
    }

    /// Makes the callee the first argument of `function`.
    fn wrap(&mut self, function: Value, args: usize) -> Step {
        let slot = self.callee_slot();
        self.reserve(slot + args);
        self.stack.copy_within(slot..=slot + args, slot + 1);
        self.stack[slot] = function;
        Step::Enter(args + 1)
    }

    /// Drops the top frame, so that an error is the caller's.
    fn abandon_call(&mut self) -> Option<Then> {
        self.frames.pop_if(|frame| frame.is_called_by_lua()).map(|f| f.then)
    }

    pub(super) fn return_values(&mut self, values: &[Value]) -> Step {
        self.heap.results.clear();
        self.heap.results.extend(values);
        Step::Return
    }

    pub(super) fn return_stack(&mut self, first: usize, count: usize) -> Step {
        self.heap.results.clear();
        self.heap.results.extend(&self.stack[first..first + count]);
        Step::Return
    }

    /// Carries out the reply of the builtin in the top frame.
    pub(super) fn act_on(&mut self, reply: Reply, args: usize) -> Outcome {
        let slot = self.callee_slot();
        let fault = match reply {
            Reply::Nothing => return Ok(self.return_values(&[])),
            Reply::One(value) => return Ok(self.return_values(&[value])),
            Reply::Many => return Ok(Step::Return),
            Reply::Notice(message) => return Ok(self.notice(self.message(message))),
            Reply::Pause => return Ok(Step::Stop(Stop::Paused)),
            Reply::Forward(function) => {
                self.stack[slot] = function;
                // Builtins that forward to each other must not run for free.
                self.meter.fuel -= 1;
                if self.meter.fuel < 0 && !function.is(Tag::Closure) {
                    self.starting = Some(args);
                    return Ok(Step::Stop(Stop::OutOfFuel));
                }
                return Ok(Step::Enter(args));
            }
            Reply::Wrap(function) => return Ok(self.wrap(function, args)),
            Reply::Resume => return Ok(self.resume(slot + 1, args - 1)),
            Reply::Yield => return Ok(self.yield_values(slot + 1, args)),
            Reply::Trace => {
                let text = self.trace_text(slot + 1..slot + 1 + args);
                return Ok(self.return_values(&[text]));
            }
            Reply::BadIndex if self.version < FIRST_VERSION_WITH_ADD_INDEX => {
                self.notice("add() has an index out of range, an error in PICO-8 0.2.7".into());
                return Ok(Step::Enter(2));
            }
            Reply::BadIndex => "bad argument #3 to 'add' (position out of bounds)".into(),
            Reply::Fail(message) => Fault::Message(self.message(message)),
            Reply::Raise(value) => Fault::Raised(value),
        };
        self.abandon_call();
        Err(fault)
    }

    fn message(&self, text: Value) -> String {
        String::from_utf8_lossy(self.heap.bytes(text).unwrap_or_default()).into()
    }

    fn notice(&mut self, message: String) -> Step {
        if self.notices.len() < NOTICE_LIMIT {
            self.notices.push(Problem { place: self.place(), message });
        }
        Step::Return
    }

    /// Ends the top frame's call with the heap's `results`. Returns whether that was the
    /// machine's own call.
    pub(super) fn deliver(&mut self) -> bool {
        while let Some(Frame { caller, slot, then }) = self.frames.pop() {
            self.position = caller;
            let (slot, first) =
                (slot as usize, self.heap.results.first().copied().unwrap_or_default());
            match then {
                Then::Keep(count) => self.keep(slot, count.into()),
                Then::KeepAll => self.keep(slot, self.heap.results.len()),
                Then::Store(register) => {
                    let to = self.slot_of(register);
                    self.stack[to] = first;
                }
                Then::Branch(when) => _ = self.branch(first.is_truthy() == when),
                Then::Concat(register) => {
                    let to = self.slot_of(register);
                    self.stack[to..to + 2].copy_from_slice(&[first, Value::MARKER]);
                    self.position.pc -= 1;
                }
                Then::Iterate => {
                    if let Op::Iterate { count, .. } = self.code.ops[caller.pc as usize - 1] {
                        self.keep(slot, count.into());
                    }
                    self.stack[slot - 2] = first;
                    self.branch(!first.is_nil());
                }
                Then::RestoreTop(top) => self.top = top as usize,
                Then::EndThread => {
                    self.leave_thread(State::Dead, true);
                    continue;
                }
                Then::Finish(top) => {
                    self.top = top as usize;
                    self.callers.pop();
                    return true;
                }
            }
            return false;
        }
        true
    }

    fn keep(&mut self, slot: usize, count: usize) {
        self.reserve(slot + count);
        let given = count.min(self.heap.results.len());
        self.stack[slot..slot + given].copy_from_slice(&self.heap.results[..given]);
        self.stack[slot + given..slot + count].fill(Value::NIL);
        self.top = slot + count;
    }

    fn current(&mut self) -> &mut Thread {
        &mut self.heap.threads[self.thread.payload()]
    }

    /// Puts the running stack back in its thread, or takes it out again.
    fn swap_stack(&mut self) {
        let thread = &mut self.heap.threads[self.thread.payload()];
        std::mem::swap(&mut thread.stack, &mut self.stack);
        std::mem::swap(&mut thread.frames, &mut self.frames);
    }

    fn switch_to(&mut self, thread: Value, leaving: State) {
        self.current().state = leaving;
        self.swap_stack();
        self.thread = thread;
        self.swap_stack();
        self.current().state = State::Running;
        self.top = 0;
    }

    /// Runs `inspect` with the running thread looking like any other.
    pub(super) fn parked(&mut self, inspect: impl FnOnce(&mut Heap, Value)) {
        self.push_frame(self.stack_end(), Then::Keep(0));
        self.swap_stack();
        inspect(&mut self.heap, self.thread);
        self.swap_stack();
        self.frames.pop();
    }

    pub(super) fn collect_in_passing(&mut self) -> Outcome {
        self.collect();
        if self.heap.memory_used() > MEMORY_LIMIT {
            return Err(Fault::OutOfMemory);
        }
        Ok(Step::Go)
    }

    /// Calls the `__gc` of a table that has become garbage.
    pub(super) fn finalize(&mut self) -> Step {
        let Some(table) = self.heap.doomed.pop() else { return Step::Go };
        match self.heap.metamethod(table, Event::Finalize).filter(|gc| gc.is(Tag::Closure)) {
            Some(handler) => {
                self.push_call(handler, &[table], Then::RestoreTop(self.top as u32));
                Step::Enter(1)
            }
            None => Step::Go,
        }
    }

    /// The thread is in slot `at`, followed by `args` values for it.
    fn resume(&mut self, at: usize, args: usize) -> Step {
        let (thread, resumer) = (self.stack[at], self.thread);
        let state = self.heap.threads[thread.payload()].state;
        if !matches!(state, State::Fresh | State::Suspended) {
            let why: &[u8] = match state {
                State::Dead => b"corolib: cannot resume dead coroutine",
                _ => b"corolib: cannot resume non-suspended coroutine",
            };
            let why = self.heap.text(why);
            return self.return_values(&[Value::FALSE, why]);
        }
        self.return_stack(at + 1, args);
        self.switch_to(thread, State::Waiting);
        self.current().resumer = resumer;
        if state == State::Suspended {
            return Step::Return;
        }
        self.keep(1, args);
        self.position = Position::default();
        self.push_frame(0, Then::EndThread);
        Step::Enter(args)
    }

    /// Whether the running code has a coroutine to yield or fail to.
    pub(super) fn is_in_coroutine(&self) -> bool {
        self.callers.last() != Some(&self.thread)
    }

    fn yield_values(&mut self, first: usize, count: usize) -> Step {
        if !self.is_in_coroutine() {
            return Step::Stop(Stop::Yielded);
        }
        self.return_stack(first, count);
        self.leave_thread(State::Suspended, true);
        Step::Return
    }

    /// Goes back to the resumer, with `succeeded` put before the heap's `results`.
    pub(super) fn leave_thread(&mut self, state: State, succeeded: bool) {
        self.heap.results.insert(0, succeeded.into());
        if state == State::Dead {
            self.stack = Vec::new();
        }
        let resumer = std::mem::take(&mut self.current().resumer);
        self.switch_to(resumer, state);
    }
}
