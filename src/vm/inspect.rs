//! Looking into a VM that is standing still: its calls, variables and values.

use super::builtins::text_of;
use super::bytecode::{OPEN, Op, Storage};
use super::thread::{Position, State, Thread};
use super::value::{TableId, Tag, Value};
use super::{Vm, builtins};
use crate::cart::p8scii;

/// A string is shown up to this many characters.
const SHOWN_LENGTH: usize = 200;

/// One of the cart's functions in the middle of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Activation {
    /// The one that it is running.
    pub instruction: u32,
    /// How many coroutines deep it is.
    pub coroutines: usize,
    thread: Value,
    base: usize,
}

pub type Named = (String, Value);

impl Vm {
    /// The threads that are waiting for the running one, nearest first.
    pub(super) fn resumers(&self) -> impl Iterator<Item = &Thread> {
        self.thread_chain().skip(1).map(|thread| &self.heap.threads[thread.payload()])
    }

    fn thread_chain(&self) -> impl Iterator<Item = Value> {
        let resumer = |thread: &Value| {
            Some(self.heap.threads[thread.payload()].resumer).filter(|it| !it.is_nil())
        };
        std::iter::successors(Some(self.thread), resumer)
    }

    /// The innermost calls under way, through the coroutines that led to them.
    pub fn call_stack(&self, most: usize) -> Vec<Activation> {
        let threads: Vec<Value> = self.thread_chain().collect();
        let of_thread =
            |(index, &thread): (usize, &Value)| self.activations(thread, threads.len() - 1 - index);
        threads.iter().enumerate().flat_map(of_thread).take(most).collect()
    }

    fn activations(&self, thread: Value, coroutines: usize) -> impl Iterator<Item = Activation> {
        let is_running = thread == self.thread;
        let frames =
            if is_running { &self.frames } else { &self.heap.threads[thread.payload()].frames };
        let own =
            (is_running && !frames.is_empty() && self.starting.is_none()).then_some(self.position);
        let mut last_base = None;
        let positions = own.into_iter().chain(
            frames
                .iter()
                .rev()
                .take_while(|frame| frame.is_called_by_lua())
                .map(|frame| frame.caller),
        );
        // A builtin's frame repeats the position of the function that is calling it.
        let positions = positions
            .filter(move |position| last_base.replace(position.base) != Some(position.base));
        positions.filter_map(move |Position { pc, base, .. }| {
            let closure =
                self.stack_of(thread).get(base as usize).filter(|it| it.is(Tag::Closure))?;
            let instruction = pc.saturating_sub(1).max(self.prototype(*closure).entry);
            self.code.function_at(instruction).source.as_ref()?;
            Some(Activation { instruction, coroutines, thread, base: base as usize })
        })
    }

    fn stack_of(&self, thread: Value) -> &[Value] {
        if thread == self.thread { &self.stack } else { &self.heap.threads[thread.payload()].stack }
    }

    fn out_of_cell(&self, value: Value) -> Value {
        if value.is(Tag::Cell) { self.heap.cells[value.payload()] } else { value }
    }

    /// In the order declared; a later one hides an earlier of its name.
    pub fn locals(&self, call: Activation) -> Vec<Named> {
        let function = self.code.function_at(call.instruction);
        let index = call.instruction
            - self.code.prototypes[self.code.function_index(call.instruction)].entry;
        let registers = &self.stack_of(call.thread)[call.base..];
        let alive = function.locals.iter().filter(|local| local.alive.contains(&index));
        alive
            .map(|local| {
                (
                    p8scii::to_unicode(&local.name),
                    self.out_of_cell(registers[usize::from(local.register)]),
                )
            })
            .collect()
    }

    pub fn upvalues(&self, call: Activation) -> Vec<Named> {
        self.captured_by(self.stack_of(call.thread)[call.base])
    }

    fn captured_by(&self, closure: Value) -> Vec<Named> {
        let function =
            &self.code.descriptions[self.heap.closures[closure.payload()].prototype as usize];
        let named = |((name, _), index): (&(Box<[u8]>, Storage), u32)| {
            (p8scii::to_unicode(name), self.out_of_cell(self.heap.upvalue(closure, index)))
        };
        function.upvalues.iter().zip(0..).map(named).collect()
    }

    pub fn initial_global_names(&self) -> Vec<Vec<u8>> {
        let names = (0..self.initial_globals.len()).map(|slot| self.heap.slot_name(slot as u32));
        names.filter_map(|name| Some(self.heap.bytes(name)?.into())).collect()
    }

    /// The cart's own globals and top-level locals, by name.
    pub fn globals(&self) -> Vec<Named> {
        let is_ours = |slot: usize| self.initial_globals.get(slot) == Some(&self.heap.slots[slot]);
        let mut all = self.children(TableId::GLOBALS.into(), usize::MAX);
        let initial: Vec<Value> = (0..self.initial_globals.len())
            .filter(|&slot| is_ours(slot))
            .map(|slot| self.heap.slot_name(slot as u32))
            .collect();
        let hidden: std::collections::BTreeSet<String> =
            initial.into_iter().map(|name| self.key_text(name)).collect();
        all.retain(|(name, _)| !hidden.contains(name) && name != "_pausemenu");
        let locals = self
            .code
            .top_locals
            .iter()
            .map(|(name, slot)| (p8scii::to_unicode(name), self.heap.slots[*slot as usize]));
        all.extend(locals);
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all
    }

    fn key_text(&self, key: Value) -> String {
        match self.heap.bytes(key) {
            Some(name) => p8scii::to_unicode(&name[..name.len().min(SHOWN_LENGTH)]),
            None => format!("[{}]", self.describe(key)),
        }
    }

    /// What a value holds: a table's first entries, a function's upvalues, a coroutine's locals.
    pub fn children(&self, value: Value, most: usize) -> Vec<Named> {
        match value.tag() {
            Tag::Table => {
                let table = TableId(value.payload());
                let first = self.heap.next_entry(table, 0);
                let entries =
                    std::iter::successors(first, |&(_, _, next)| self.heap.next_entry(table, next));
                let mut entries: Vec<_> = entries
                    .take(most)
                    .map(|(key, value, _)| (key.as_number(), self.key_text(key), value))
                    .collect();
                entries.sort_by(|a, b| (a.0.is_none(), a.0, &a.1).cmp(&(b.0.is_none(), b.0, &b.1)));
                let metatable = self
                    .heap
                    .metatable(table)
                    .map(|metatable| ("(metatable)".into(), metatable.into()));
                entries.into_iter().map(|(_, key, value)| (key, value)).chain(metatable).collect()
            }
            Tag::Closure => self.captured_by(value),
            Tag::Thread => {
                self.activations(value, 0).next().map(|call| self.locals(call)).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    /// One line about a value. It runs no metamethod.
    pub fn describe(&self, value: Value) -> String {
        match value.tag() {
            Tag::Nil | Tag::Cell | Tag::Marker => "nil".into(),
            Tag::Text => {
                let text = self.heap.bytes(value).unwrap_or_default();
                let more = if text.len() > SHOWN_LENGTH { "…" } else { "" };
                format!("\"{}\"{more}", self.key_text(value).replace('\n', "\\n"))
            }
            Tag::Table => match self.heap.length(TableId(value.payload())) {
                0 => "table".into(),
                length => format!("table of {length}"),
            },
            Tag::Closure => {
                let function =
                    &self.code.descriptions[self.heap.closures[value.payload()].prototype as usize];
                match &function.source {
                    Some(source) => format!("function at {}", source.place(function.span.start)),
                    None => "builtin".into(),
                }
            }
            Tag::Native => "builtin".into(),
            Tag::Thread => {
                let call = self
                    .activations(value, 0)
                    .next()
                    .and_then(|call| self.locate(call.instruction));
                match (self.heap.threads[value.payload()].state, call) {
                    (State::Dead, _) => "coroutine, dead".into(),
                    (_, Some(at)) => format!("coroutine at {}", at.source.place_of_line(at.line)),
                    _ => "coroutine, not started".into(),
                }
            }
            _ => p8scii::to_unicode(&text_of(&self.heap, value)),
        }
    }

    /// If the trapped instruction calls one of the machine's builtins: its index and arguments.
    pub fn machine_call_ahead(&self) -> Option<(usize, &[Value])> {
        let base = self.position.base as usize;
        let (at, args, function) = match self.code.ops[self.trapped_at()? as usize] {
            Op::Call { at, args, .. } | Op::TailCall { at, args, .. } => {
                (at, args, self.stack[base + usize::from(at)])
            }
            Op::CallNative { at, args, native, .. } => (at, args, Value::new(Tag::Native, native)),
            _ => return None,
        };
        let index = function
            .index()
            .checked_sub(builtins::BUILTINS.len())
            .filter(|_| function.is(Tag::Native))?;
        let first = base + usize::from(at) + 1;
        Some((
            index,
            &self.stack[first..if args == OPEN { self.top } else { first + usize::from(args) }],
        ))
    }
}
