//! The uncommon cases of instructions: coercions, metamethods and errors.

use super::Vm;
use super::builtins::write_number;
use super::bytecode::{OPEN, Reg};
use super::calls::Step;
use super::costs::system;
use super::error::Fault;
use super::heap::{Event, MEMORY_LIMIT, Slot};
use super::native::Reply;
use super::thread::Then;
use super::value::{TableId, Tag, Value};
use crate::lang::ast::{BinaryOp, UnaryOp};

/// As in Lua 5.2.
const METATABLE_CHAIN_LIMIT: usize = 100;

/// What is left to do of the instruction that the inner loop has just fetched.
pub enum Detour {
    /// Nothing: it left so that fuel and memory could be looked at.
    None,
    /// All of it, once the tool that set the trap has had its look.
    Trap,
    GetSlot {
        to: Reg,
        slot: Slot,
    },
    SetSlot {
        value: Value,
        slot: Slot,
    },
    Index {
        to: Reg,
        object: Value,
        key: Value,
    },
    Assign {
        object: Value,
        key: Value,
        value: Value,
    },
    InitItems {
        table: Reg,
        before: u32,
    },
    Binary {
        op: BinaryOp,
        to: Reg,
        left: Value,
        right: Value,
        lenient: bool,
    },
    Unary {
        op: UnaryOp,
        to: Reg,
        value: Value,
    },
    Concat {
        to: Reg,
        first: Reg,
        count: u8,
    },
    Equal {
        left: Value,
        right: Value,
        when: bool,
    },
    Order {
        left: Value,
        right: Value,
        or_equal: bool,
        when: bool,
    },
    ForStart {
        at: Reg,
    },
    Iterate {
        at: Reg,
    },
    Call {
        at: Reg,
        args: usize,
        then: Then,
    },
    TailCall {
        at: Reg,
        args: usize,
    },
    /// A builtin has run, and its reply is not a plain one.
    Reply {
        at: Reg,
        args: usize,
        then: Then,
        reply: Reply,
    },
    Return {
        first: Reg,
        count: usize,
    },
    Varargs {
        to: Reg,
        count: u8,
    },
}

pub type Outcome = Result<Step, Fault>;

impl Vm {
    pub(super) fn slot_of(&self, register: Reg) -> usize {
        self.position.base as usize + usize::from(register)
    }

    fn store(&mut self, to: Reg, value: Value) -> Outcome {
        let slot = self.slot_of(to);
        self.stack[slot] = value;
        Ok(Step::Go)
    }

    fn invoke(&mut self, handler: Value, arguments: &[Value], then: Then) -> Outcome {
        // No open results await an instruction that has metamethods.
        self.top = 0;
        self.push_call(handler, arguments, then);
        Ok(Step::Enter(arguments.len()))
    }

    #[inline]
    pub(super) fn take_detour(&mut self, detour: Detour) -> Outcome {
        match detour {
            Detour::None => Ok(Step::Go),
            Detour::Trap => {
                self.is_trapped = true;
                Ok(Step::Stop(super::Stop::Trapped))
            }
            Detour::GetSlot { to, slot } => match self.heap.slot_name(slot) {
                Value::NIL => self.store(to, Value::NIL),
                name => self.index(to, TableId::GLOBALS.into(), name),
            },
            Detour::SetSlot { value, slot } => match self.heap.slot_name(slot) {
                Value::NIL => {
                    self.heap.slots[slot as usize] = value;
                    Ok(Step::Go)
                }
                name => self.assign(TableId::GLOBALS.into(), name, value),
            },
            Detour::Index { to, object, key } => self.index(to, object, key),
            Detour::Assign { object, key, value } => self.assign(object, key, value),
            Detour::InitItems { table, before } => {
                let slot = self.slot_of(table);
                let table = TableId(self.stack[slot].payload());
                self.heap.set_items(table, before as usize, &self.stack[slot + 1..self.top]);
                Ok(Step::Go)
            }
            Detour::Binary { op, to, left, right, lenient } => {
                self.binary(op, to, [left, right], lenient)
            }
            Detour::Unary { op, to, value } => self.unary(op, to, value),
            Detour::Concat { to, first, count } => self.concat(to, first, count),
            Detour::Equal { left, right, when } => self.equal(left, right, when),
            Detour::Order { left, right, or_equal, when } => {
                self.order(left, right, or_equal, when)
            }
            Detour::ForStart { at } => self.convert_range(at),
            Detour::Iterate { at } => {
                let slot = self.slot_of(at);
                self.stack.copy_within(slot..slot + 3, slot + 4);
                self.push_frame(slot + 4, Then::Iterate);
                Ok(Step::Enter(2))
            }
            Detour::Call { at, args, then } => {
                self.push_frame(self.slot_of(at), then);
                Ok(Step::Enter(args))
            }
            Detour::TailCall { at, args } => Ok(self.tail_call(self.slot_of(at), args)),
            Detour::Reply { at, args, then, reply } => {
                self.push_frame(self.slot_of(at), then);
                self.act_on(reply, args)
            }
            Detour::Return { first, count } => Ok(self.return_stack(self.slot_of(first), count)),
            Detour::Varargs { to, count } => self.varargs(to, count),
        }
    }

    fn index(&mut self, to: Reg, mut object: Value, key: Value) -> Outcome {
        for step in 0..METATABLE_CHAIN_LIMIT {
            if let Some(text) = self.heap.bytes(object) {
                let byte = self.heap.to_number(key).and_then(|index| character(text, index.int()));
                let value = byte.map_or(Value::NIL, |byte| self.heap.text(&[byte]));
                return self.store(to, value);
            }
            let Some(table) = object.as_table() else {
                return Err(self.misuse("index", object, (step == 0).then_some(0)));
            };
            let value = self.heap.get(table, key);
            match self.heap.metamethod(object, Event::Index).filter(|_| value.is_nil()) {
                None => return self.store(to, value),
                Some(handler) if handler.is_function() => {
                    return self.invoke(handler, &[object, key], Then::Store(to));
                }
                Some(parent) => object = parent,
            }
        }
        Err("loop in gettable".into())
    }

    fn assign(&mut self, mut object: Value, key: Value, value: Value) -> Outcome {
        for step in 0..METATABLE_CHAIN_LIMIT {
            let Some(table) = object.as_table() else {
                return Err(self.misuse("index", object, (step == 0).then_some(0)));
            };
            if self.heap.try_assign(table, key, value) {
                return Ok(Step::Go);
            }
            match self.heap.metamethod(object, Event::NewIndex) {
                None => return Err("table index is nil".into()),
                Some(handler) if handler.is_function() => {
                    return self.invoke(handler, &[object, key, value], Then::Keep(0));
                }
                Some(parent) => object = parent,
            }
        }
        Err("loop in settable".into())
    }

    fn handler(&self, operands: [Value; 2], event: Event) -> Option<Value> {
        operands.into_iter().find_map(|operand| self.heap.metamethod(operand, event))
    }

    fn binary(&mut self, op: BinaryOp, to: Reg, operands: [Value; 2], lenient: bool) -> Outcome {
        let [left, right] = operands.map(|operand| match lenient {
            true => Some(self.heap.number(operand)),
            false => self.heap.to_number(operand),
        });
        if let Some(number) = left.zip(right).and_then(|(left, right)| op.apply(left, right)) {
            return self.store(to, number.into());
        }
        if let Some(handler) = self.handler(operands, binary_event(op)) {
            return self.invoke(handler, &operands, Then::Store(to));
        }
        let culprit = u8::from(left.is_some());
        Err(self.misuse("perform arithmetic on", operands[usize::from(culprit)], Some(culprit)))
    }

    fn unary(&mut self, op: UnaryOp, to: Reg, value: Value) -> Outcome {
        let event = match op {
            UnaryOp::Negate if let Some(number) = self.heap.to_number(value) => {
                return self.store(to, (-number).into());
            }
            UnaryOp::Negate => Event::Negate,
            UnaryOp::Length => Event::Length,
            UnaryOp::BitNot | UnaryOp::Not => Event::BitNot,
            UnaryOp::Peek => Event::Peek,
            UnaryOp::Peek2 => Event::Peek2,
            UnaryOp::Peek4 => Event::Peek4,
        };
        let action = if op == UnaryOp::Length { "get length of" } else { "perform arithmetic on" };
        let handler = self
            .heap
            .metamethod(value, event)
            .ok_or_else(|| self.misuse(action, value, Some(0)))?;
        self.invoke(handler, &[value, value], Then::Store(to))
    }

    /// Joins from the right. Operands already used up by a metamethod are markers.
    fn concat(&mut self, to: Reg, first: Reg, count: u8) -> Outcome {
        let start = self.slot_of(first);
        let operands = &self.stack[start..][..usize::from(count)];
        let count = operands.iter().take_while(|&&operand| operand != Value::MARKER).count();
        let is_text = |operand: &Value| operand.is(Tag::Text) || operand.is(Tag::Number);
        let texts = operands[..count].iter().rev().take_while(|operand| is_text(operand)).count();
        let mut last = count - 1;
        if texts > 1 {
            last = count - texts;
            self.stack[start + last] = self.join(start + last..start + count)?;
        }
        if last == 0 {
            return self.store(to, self.stack[start]);
        }
        self.stack[start + last + 1..start + count].fill(Value::MARKER);
        let pair = [self.stack[start + last - 1], self.stack[start + last]];
        let Some(handler) = self.handler(pair, Event::Concat) else {
            let culprit = last - usize::from(!is_text(&pair[0]));
            return Err(self.misuse(
                "concatenate",
                self.stack[start + culprit],
                Some(culprit as u8),
            ));
        };
        self.invoke(handler, &pair, Then::Concat(first + last as u8 - 1))
    }

    fn join(&mut self, slots: std::ops::Range<usize>) -> Result<Value, Fault> {
        let mut joined = std::mem::take(&mut self.heap.scratch);
        joined.clear();
        for &operand in &self.stack[slots] {
            match self.heap.bytes(operand) {
                Some(bytes) if joined.len() + bytes.len() > MEMORY_LIMIT => {
                    return Err(Fault::OutOfMemory);
                }
                Some(bytes) => joined.extend_from_slice(bytes),
                None => write_number(&mut joined, operand.fix()),
            }
        }
        self.meter.charge(system::bulk(joined.len()));
        let text = self.heap.text(&joined);
        self.heap.scratch = joined;
        Ok(text)
    }

    fn equal(&mut self, left: Value, right: Value, when: bool) -> Outcome {
        let [first, second] = [left, right].map(|side| self.heap.metamethod(side, Event::Equal));
        match first.filter(|_| first == second) {
            Some(handler) => self.invoke(handler, &[left, right], Then::Branch(when)),
            None => Ok(self.branch(!when)),
        }
    }

    fn order(&mut self, left: Value, right: Value, or_equal: bool, when: bool) -> Outcome {
        if let Some((left, right)) = self.heap.bytes(left).zip(self.heap.bytes(right)) {
            let holds = if or_equal { left <= right } else { left < right };
            self.meter.charge(system::bulk(left.len().min(right.len())));
            return Ok(self.branch(holds == when));
        }
        let event = if or_equal { Event::LessOrEqual } else { Event::Less };
        if let Some(handler) = self.handler([left, right], event) {
            return self.invoke(handler, &[left, right], Then::Branch(when));
        }
        if let Some(handler) = self.handler([right, left], Event::Less) {
            return self.invoke(handler, &[right, left], Then::Branch(!when));
        }
        Err(Fault::Message(match (left.type_name(), right.type_name()) {
            (left, right) if left == right => format!("attempt to compare two {left} values"),
            (left, right) => format!("attempt to compare {left} with {right}"),
        }))
    }

    /// Takes the jump of the instruction just run, or not.
    pub(super) fn branch(&mut self, is_taken: bool) -> Step {
        let mut op = self.code.ops[self.position.pc as usize - 1];
        if is_taken && let Some((jump, _)) = op.jump_mut() {
            self.position.pc = jump.target;
            self.position.spent -= jump.cost;
        }
        Step::Go
    }

    fn convert_range(&mut self, at: Reg) -> Outcome {
        for (slot, part) in (self.slot_of(at)..).zip(["initial value", "limit", "step"]) {
            let number = self.heap.to_number(self.stack[slot]);
            let refusal = || Fault::Message(format!("'for' {part} must be a number"));
            self.stack[slot] = number.ok_or_else(refusal)?.into();
        }
        self.position.pc -= 1;
        Ok(Step::Go)
    }

    /// The extra arguments lie just below the function's registers.
    fn varargs(&mut self, to: Reg, count: u8) -> Outcome {
        let (base, to) = (self.position.base as usize, self.slot_of(to));
        let parameters = self.prototype(self.stack[base]).parameters;
        let first = self
            .frames
            .last()
            .map_or(base, |frame| frame.slot as usize + 1 + usize::from(parameters));
        let given = base - first;
        let wanted = if count == OPEN { given } else { count.into() };
        self.reserve(to + wanted);
        self.stack.copy_within(first..first + given.min(wanted), to);
        self.stack[to + given.min(wanted)..to + wanted].fill(Value::NIL);
        self.meter.charge(system::bulk(wanted));
        self.top = to + wanted;
        Ok(Step::Go)
    }
}

/// A negative index counts from the end.
fn character(text: &[u8], index: i32) -> Option<u8> {
    let from_start = if index < 0 { text.len() as i32 + index } else { index - 1 };
    text.get(usize::try_from(from_start).ok()?).copied()
}

fn binary_event(op: BinaryOp) -> Event {
    match op {
        BinaryOp::Add => Event::Add,
        BinaryOp::Subtract => Event::Subtract,
        BinaryOp::Multiply => Event::Multiply,
        BinaryOp::Divide => Event::Divide,
        BinaryOp::FloorDivide => Event::FloorDivide,
        BinaryOp::Modulo => Event::Modulo,
        BinaryOp::Power => Event::Power,
        BinaryOp::BitAnd => Event::BitAnd,
        BinaryOp::BitOr => Event::BitOr,
        BinaryOp::BitXor => Event::BitXor,
        BinaryOp::ShiftLeft => Event::ShiftLeft,
        BinaryOp::ShiftRight => Event::ShiftRight,
        BinaryOp::ShiftRightLogical => Event::ShiftRightLogical,
        BinaryOp::RotateLeft => Event::RotateLeft,
        BinaryOp::RotateRight => Event::RotateRight,
        _ => Event::Concat,
    }
}
