//! The inner loop. It does the common case of each instruction and leaves for a `Detour` with
//! anything else, which keeps it small.

use super::Vm;
use super::builtins::{self, math};
use super::bytecode::{Capture, Code, Jump, OPEN, Op, Reg};
use super::costs::system;
use super::detour::Detour;
use super::heap::{Event, Heap};
use super::native::{Call, Machine, Reply};
use super::thread::{Frame, Position, Then, WINDOW};
use super::value::{TableId, Tag, Value};
use crate::cart::{Fix, Ram};
use crate::lang::ast::{BinaryOp, UnaryOp};

type Registers = [Value; WINDOW];

#[inline(always)]
fn window(stack: &mut [Value], base: usize) -> Option<&mut Registers> {
    stack.get_mut(base..)?.first_chunk_mut()
}

#[inline(always)]
pub(super) fn keeping(results: u8) -> Then {
    if results == OPEN { Then::KeepAll } else { Then::Keep(results) }
}

impl Vm {
    #[inline(never)]
    pub(super) fn interpret(&mut self, ram: &mut Ram, machine: &mut impl Machine) -> Detour {
        let Vm { heap, meter, code, armed, is_trapped, stack, frames, position, top, all, .. } =
            self;
        let code: &Code = code;
        // Masking an index needs no bounds test, and so no branch between instructions.
        let ops = armed.as_deref().unwrap_or(&code.runnable);
        let last_op = ops.len().checked_sub(1).expect("the prelude is always there");
        let mut pc = position.pc as usize;
        let mut op = match std::mem::take(is_trapped) {
            true => &code.ops[pc - 1],
            false => {
                pc += 1;
                &ops[pc - 1]
            }
        };
        let mut base = position.base as usize;
        let mut fuel = meter.fuel + i64::from(position.spent);
        let mut registers = window(stack, base).expect("a frame has its window");
        // Set when the loop leaves from the far end of a jump.
        let mut spent_at_exit = None;

        macro_rules! r {
            ($register:expr) => {
                registers[usize::from($register)]
            };
            ($register:expr, $offset:literal) => {
                registers[usize::from($register.wrapping_add($offset))]
            };
        }
        macro_rules! jump {
            ($jump:expr) => {{
                let Jump { target, cost } = $jump;
                fuel -= i64::from(cost);
                pc = target as usize;
            }};
        }

        let detour = 'run: loop {
            macro_rules! leave {
                ($detour:expr) => {{
                    std::hint::cold_path();
                    break 'run $detour;
                }};
            }
            macro_rules! check_fuel {
                ($floor:expr) => {
                    if fuel < i64::from($floor) {
                        spent_at_exit = Some($floor);
                        leave!(Detour::None);
                    }
                };
            }
            macro_rules! check_memory {
                () => {
                    if heap.wants_collection() {
                        leave!(Detour::None);
                    }
                };
            }
            macro_rules! binary {
                ($op:expr, $to:expr, $left:expr, $right:expr, $lenient:expr) => {{
                    let (left, right): (Value, Value) = ($left.into(), $right.into());
                    match $op.apply(left.fix(), right.fix()) {
                        Some(number) if left.both_numbers(right) => r!($to) = number.into(),
                        _ => leave!(Detour::Binary {
                            op: $op,
                            to: $to,
                            left,
                            right,
                            lenient: $lenient
                        }),
                    }
                }};
            }
            macro_rules! commutative {
                ($op:expr, $to:expr, $a:expr, $k:expr, $flipped:expr) => {{
                    let (value, k) = (r!($a), Value::from($k));
                    match $op.apply(value.fix(), $k) {
                        Some(number) if value.is(Tag::Number) => r!($to) = number.into(),
                        _ => {
                            let (left, right) = if $flipped { (k, value) } else { (value, k) };
                            leave!(Detour::Binary { op: $op, to: $to, left, right, lenient: false })
                        }
                    }
                }};
            }
            macro_rules! order {
                ($left:expr, $right:expr, $or_equal:literal, $when:expr, $jump:expr) => {{
                    let (left, right): (Value, Value) = ($left.into(), $right.into());
                    if !left.both_numbers(right) {
                        leave!(Detour::Order { left, right, or_equal: $or_equal, when: $when });
                    }
                    let (left, right) = (left.0 as i64, right.0 as i64);
                    if (if $or_equal { left <= right } else { left < right }) == $when {
                        jump!($jump);
                    }
                }};
            }
            macro_rules! get {
                ($read:ident, $to:expr, $object:expr, $key:expr) => {{
                    let (object, key) = ($object, $key);
                    match $read(heap, object, key) {
                        Some(value) => r!($to) = value,
                        None => leave!(Detour::Index { to: $to, object, key }),
                    }
                }};
            }
            macro_rules! set {
                ($overwrite:ident, $table:expr, $key:expr, $from:expr) => {{
                    let (object, key, value) = (r!($table), $key, r!($from));
                    match object.as_table() {
                        Some(table) if $overwrite(heap, table, key, value) => {}
                        Some(table) if heap.try_assign(table, key, value) => check_memory!(),
                        _ => leave!(Detour::Assign { object, key, value }),
                    }
                }};
            }
            // How many values follow register `$at`, if they all lie in the window.
            macro_rules! arguments {
                ($at:expr, $args:expr, $then:expr) => {{
                    let first = usize::from($at) + 1;
                    let args = if $args == OPEN { *top - base - first } else { usize::from($args) };
                    if first + args > WINDOW {
                        leave!(Detour::Call { at: $at, args, then: $then });
                    }
                    args
                }};
            }
            macro_rules! call_native {
                ($native:expr, $at:expr, $args:expr, $results:expr, $spent:expr) => {{
                    meter.fuel = fuel - i64::from($spent);
                    let args = &registers[usize::from($at) + 1..][..$args];
                    let reply =
                        builtins::call($native, &mut Call { heap, ram, meter, args }, machine);
                    fuel = meter.fuel + i64::from($spent);
                    let results = &mut registers[usize::from($at)..];
                    let count = match reply {
                        Reply::One(value) => {
                            results[0] = value;
                            1
                        }
                        Reply::Nothing => 0,
                        Reply::Many if heap.results.len() <= results.len() => {
                            results
                                .iter_mut()
                                .zip(&heap.results)
                                .for_each(|(to, from)| *to = *from);
                            heap.results.len()
                        }
                        _ => {
                            r!($at) = Value::new(Tag::Native, $native);
                            leave!(Detour::Reply {
                                at: $at,
                                args: $args,
                                then: keeping($results),
                                reply
                            })
                        }
                    };
                    if $results == OPEN {
                        *top = base + usize::from($at) + count;
                    } else if usize::from($results) > count {
                        results[count..usize::from($results)].fill(Value::NIL);
                    }
                    check_memory!();
                }};
            }
            // Starts a Lua function whose `$args` arguments are in place.
            macro_rules! begin {
                ($prototype:expr, $args:expr, $spent:expr) => {{
                    for missing in $args..usize::from($prototype.parameters) {
                        r!(missing as u8, 1) = Value::NIL;
                    }
                    pc = $prototype.entry as usize;
                    fuel -= i64::from($spent);
                    check_fuel!(0);
                }};
            }
            macro_rules! resume_caller {
                ($frame:expr, $spent:expr) => {{
                    let Position { pc: caller_pc, base: caller_base, spent: caller_spent } =
                        $frame.caller;
                    frames.pop();
                    fuel += i64::from(caller_spent - $spent);
                    pc = caller_pc as usize;
                    base = caller_base as usize;
                    registers = window(stack, base).expect("a frame has its window");
                }};
            }

            use BinaryOp::*;
            match *op {
                Op::Move { to, from } => r!(to) = r!(from),
                Op::Load { to, value } => r!(to) = value,
                Op::GetSlot { to, slot } => {
                    let value = heap.slots[slot as usize];
                    if value.is_nil() && heap.metatable(TableId::GLOBALS).is_some() {
                        leave!(Detour::GetSlot { to, slot });
                    }
                    r!(to) = value;
                }
                Op::SetSlot { from, slot } => {
                    if heap.slots[slot as usize].is_nil()
                        && heap.metatable(TableId::GLOBALS).is_some()
                    {
                        leave!(Detour::SetSlot { value: r!(from), slot });
                    }
                    heap.slots[slot as usize] = r!(from);
                }
                Op::GetUpvalue { to, index } => r!(to) = heap.upvalue(r!(0u8), index),
                Op::GetUpvalueCell { to, index } => {
                    r!(to) = heap.cells[heap.upvalue(r!(0u8), index).payload()];
                }
                Op::SetUpvalueCell { from, index } => {
                    let cell = heap.upvalue(r!(0u8), index);
                    heap.cells[cell.payload()] = r!(from);
                }
                Op::NewCell { at } => {
                    r!(at) = heap.new_cell(r!(at));
                    check_memory!();
                }
                Op::GetCell { to, cell } => r!(to) = heap.cells[r!(cell).payload()],
                Op::SetCell { from, cell } => heap.cells[r!(cell).payload()] = r!(from),

                Op::GetField { to, table, key } => get!(read_field, to, r!(table), key),
                Op::GetItem { to, table, key } => get!(read_item, to, r!(table), key),
                Op::GetIndex { to, table, key } => get!(read_item, to, r!(table), r!(key)),
                Op::GetMethod { to, table, key } => {
                    r!(to, 1) = r!(table);
                    get!(read_field, to, r!(table), key);
                }
                Op::SetField { table, from, key } => set!(overwrite_field, table, key, from),
                Op::SetItem { table, from, key } => set!(overwrite_item, table, key, from),
                Op::SetIndex { table, from, key } => set!(overwrite_item, table, r!(key), from),

                Op::NewTable { to, items, keys } => {
                    r!(to) = heap.new_table(items as usize, keys as usize).into();
                    check_memory!();
                }
                Op::FromTemplate { to, items, template } => {
                    r!(to) =
                        heap.instantiate(&code.templates[template as usize], items as usize).into();
                    check_memory!();
                }
                Op::InitNode { table, from, node } => {
                    let first = heap.tables[r!(table).payload()].hash;
                    heap.nodes[(first + node) as usize].value = r!(from);
                }
                Op::InitItems { table, count, before } => {
                    if count == OPEN {
                        leave!(Detour::InitItems { table, before });
                    }
                    let items = &registers[usize::from(table) + 1..][..usize::from(count)];
                    heap.set_items(TableId(r!(table).payload()), before as usize, items);
                }
                Op::Closure { to, prototype } => {
                    r!(to) = make_closure(heap, code, prototype, registers);
                    check_memory!();
                }

                Op::Add { to, a, b } => binary!(Add, to, r!(a), r!(b), false),
                Op::Subtract { to, a, b } => binary!(Subtract, to, r!(a), r!(b), false),
                Op::Multiply { to, a, b } => binary!(Multiply, to, r!(a), r!(b), false),
                Op::Divide { to, a, b } => binary!(Divide, to, r!(a), r!(b), false),
                Op::FloorDivide { to, a, b } => binary!(FloorDivide, to, r!(a), r!(b), false),
                Op::Modulo { to, a, b } => binary!(Modulo, to, r!(a), r!(b), false),
                Op::BitAnd { to, a, b, lenient } => binary!(BitAnd, to, r!(a), r!(b), lenient),
                Op::BitOr { to, a, b, lenient } => binary!(BitOr, to, r!(a), r!(b), lenient),
                Op::Binary { to, a, b, op, lenient } => {
                    let exponent = r!(b).fix();
                    binary!(op, to, r!(a), r!(b), lenient);
                    if op == Power {
                        meter.fuel = fuel;
                        meter.charge(system::power(exponent));
                        fuel = meter.fuel;
                    }
                }
                Op::AddK { to, a, k, flipped } => commutative!(Add, to, a, k, flipped),
                Op::MultiplyK { to, a, k, flipped } => commutative!(Multiply, to, a, k, flipped),
                Op::SubtractK { to, a, k } => binary!(Subtract, to, r!(a), k, false),
                Op::SubtractFromK { to, a, k } => binary!(Subtract, to, k, r!(a), false),
                Op::DivideK { to, a, k } => binary!(Divide, to, r!(a), k, false),
                Op::FloorDivideK { to, a, k } => binary!(FloorDivide, to, r!(a), k, false),
                Op::ModuloK { to, a, k } => binary!(Modulo, to, r!(a), k, false),
                Op::BitAndK { to, a, k, lenient } => binary!(BitAnd, to, r!(a), k, lenient),
                Op::ShiftLeftK { to, a, k, lenient } => binary!(ShiftLeft, to, r!(a), k, lenient),
                Op::ShiftRightK { to, a, k, lenient } => binary!(ShiftRight, to, r!(a), k, lenient),
                Op::Negate { to, a } => match r!(a).as_number() {
                    Some(number) => r!(to) = (-number).into(),
                    None => leave!(Detour::Unary { op: UnaryOp::Negate, to, value: r!(a) }),
                },
                Op::Not { to, a } => r!(to) = (!r!(a).is_truthy()).into(),
                Op::Length { to, a } => match plain_length(heap, r!(a)) {
                    Some(length) => r!(to) = Value::int(length),
                    None => leave!(Detour::Unary { op: UnaryOp::Length, to, value: r!(a) }),
                },
                Op::Peek { to, a, lenient } => match unary_operand(heap, r!(a), lenient) {
                    Some(address) => r!(to) = math::unary(UnaryOp::Peek, address, ram).into(),
                    None => leave!(Detour::Unary { op: UnaryOp::Peek, to, value: r!(a) }),
                },
                Op::Unary { to, a, op, lenient } => match unary_operand(heap, r!(a), lenient) {
                    Some(number) => r!(to) = math::unary(op, number, ram).into(),
                    None => leave!(Detour::Unary { op, to, value: r!(a) }),
                },
                Op::Concat { to, first, count } => leave!(Detour::Concat { to, first, count }),

                Op::Floor { to, a } => r!(to) = heap.number(r!(a)).floor().into(),
                Op::Sine { to, a } => r!(to) = math::sine(heap.number(r!(a))).into(),
                Op::Cosine { to, a } => r!(to) = math::cosine(heap.number(r!(a))).into(),
                Op::Min { to, a, b } => r!(to) = heap.number(r!(a)).min(heap.number(r!(b))).into(),
                Op::Max { to, a, b } => r!(to) = heap.number(r!(a)).max(heap.number(r!(b))).into(),
                Op::Mid { to, a, b, c } => {
                    let (a, b, c) = (heap.number(r!(a)), heap.number(r!(b)), heap.number(r!(c)));
                    r!(to) = math::median(a, b, c).into();
                }
                Op::Poke { address, from } => {
                    ram.poke(
                        heap.number(r!(address)).int() as u16,
                        heap.number(r!(from)).int() as u8,
                    );
                }
                Op::Append { table, from } => {
                    if let Some(table) = r!(table).as_table() {
                        heap.append(table, r!(from));
                        meter.fuel = fuel;
                        meter.charge(system::list(0));
                        fuel = meter.fuel;
                        check_memory!();
                    }
                }

                Op::Jump { jump } => jump!(jump),
                Op::Loop { jump, floor } => {
                    jump!(jump);
                    check_fuel!(floor);
                }
                Op::IfTruthy { a, when, jump } => {
                    if r!(a).is_truthy() == when {
                        jump!(jump);
                    }
                }
                Op::IfEqual { a, b, when, jump } => {
                    let (left, right) = (r!(a), r!(b));
                    if left != right
                        && right.is(Tag::Table)
                        && heap.metamethod(left, Event::Equal).is_some()
                    {
                        leave!(Detour::Equal { left, right, when });
                    }
                    if (left == right) == when {
                        jump!(jump);
                    }
                }
                Op::IfEqualK { a, when, tag, payload, jump } => {
                    if (r!(a) == Value::new(tag, payload)) == when {
                        jump!(jump);
                    }
                }
                Op::IfLess { a, b, when, jump } => order!(r!(a), r!(b), false, when, jump),
                Op::IfLessOrEqual { a, b, when, jump } => order!(r!(a), r!(b), true, when, jump),
                Op::IfLessK { a, when, k, jump } => order!(r!(a), k, false, when, jump),
                Op::IfLessOrEqualK { a, when, k, jump } => order!(r!(a), k, true, when, jump),
                Op::IfGreaterK { a, when, k, jump } => order!(k, r!(a), false, when, jump),
                Op::IfGreaterOrEqualK { a, when, k, jump } => order!(k, r!(a), true, when, jump),

                Op::ForStart { at, jump } => {
                    let (start, limit, step) = (r!(at), r!(at, 1), r!(at, 2));
                    if !start.both_numbers(limit) || !step.is(Tag::Number) {
                        leave!(Detour::ForStart { at });
                    }
                    r!(at, 3) = start;
                    if !is_within(start.fix(), limit.fix(), step.fix()) {
                        jump!(jump);
                    }
                }
                Op::ForUp { at, jump, floor } => {
                    // In 64 bits, a counter that would overflow is past any limit.
                    let counter = (r!(at).0 as i64 >> 32) + (r!(at, 2).0 as i64 >> 32);
                    if counter <= r!(at, 1).0 as i64 >> 32 {
                        r!(at) = Fix(counter as i32).into();
                        r!(at, 3) = Fix(counter as i32).into();
                        jump!(jump);
                        check_fuel!(floor);
                    }
                }
                Op::ForAny { at, jump, floor } => {
                    let (limit, step) = (r!(at, 1).fix(), r!(at, 2).fix());
                    if let Some(counter) = r!(at).fix().0.checked_add(step.0).map(Fix)
                        && is_within(counter, limit, step)
                    {
                        r!(at) = counter.into();
                        r!(at, 3) = counter.into();
                        jump!(jump);
                        check_fuel!(floor);
                    }
                }
                Op::AllStart { at, jump } => {
                    if r!(at) == *all
                        && r!(at, 1).as_table().is_some_and(|list| is_plain(heap, list))
                    {
                        (r!(at), r!(at, 2), r!(at, 3)) = (Value::MARKER, Value::NIL, Value::int(1));
                        fuel -= i64::from(meter.costs.all_step);
                        jump!(jump);
                    }
                }
                Op::Iterate { at, count, jump, floor } => {
                    let (iterator, last, cursor) = (r!(at), r!(at, 2), r!(at, 3));
                    let found = match r!(at, 1).as_table() {
                        Some(list) if iterator == Value::MARKER => {
                            fuel -= i64::from(meter.costs.all_step);
                            let (item, index) = step_all(heap, list, last, cursor.fix().int());
                            (!item.is_nil()).then_some((item, Value::NIL, Value::int(index)))
                        }
                        Some(table)
                            if iterator == builtins::NEXT
                                && let Some(from) =
                                    heap.position_after(table, last, cursor.index()) =>
                        {
                            let entry = heap.next_entry(table, from);
                            entry.map(|(key, value, to)| (key, value, Fix(to as i32).into()))
                        }
                        Some(list) if iterator == builtins::INEXT => {
                            let index = heap.number(last).int() + 1;
                            let item = heap.item(list, index);
                            (!item.is_nil()).then_some((Value::int(index), item, cursor))
                        }
                        _ => leave!(Detour::Iterate { at }),
                    };
                    if let Some((first, second, cursor)) = found {
                        (r!(at, 2), r!(at, 3)) = (first, cursor);
                        (r!(at, 4), r!(at, 5)) = (first, second);
                        for extra in 2..count {
                            r!(at.wrapping_add(extra), 4) = Value::NIL;
                        }
                        jump!(jump);
                        check_fuel!(floor);
                    }
                }

                Op::Call { at, args, results, spent } => {
                    let (function, then) = (r!(at), keeping(results));
                    let args = arguments!(at, args, then);
                    if function.is(Tag::Closure) {
                        let prototype =
                            code.prototypes[heap.closures[function.payload()].prototype as usize];
                        let slot = base + usize::from(at);
                        match window(stack, slot) {
                            Some(callee) if !prototype.has_varargs => registers = callee,
                            _ => leave!(Detour::Call { at, args, then }),
                        }
                        let caller = Position { pc: pc as u32, base: base as u32, spent };
                        frames.push(Frame { caller, slot: slot as u32, then });
                        base = slot;
                        begin!(prototype, args, spent);
                    } else if function.is(Tag::Native) {
                        call_native!(function.payload(), at, args, results, spent);
                    } else {
                        leave!(Detour::Call { at, args, then });
                    }
                }
                Op::CallNative { at, args, results, native, spent } => {
                    r!(at) = Value::new(Tag::Native, native);
                    let args = arguments!(at, args, keeping(results));
                    call_native!(native, at, args, results, spent);
                }
                Op::TailCall { at, args, spent } => {
                    let function = r!(at);
                    let args =
                        if args == OPEN { *top - base - usize::from(at) - 1 } else { args.into() };
                    let fits = usize::from(at) + args < WINDOW;
                    if function.is(Tag::Native) && fits {
                        call_native!(function.payload(), at, args, OPEN, spent);
                    } else if function.is(Tag::Closure)
                        && fits
                        && let prototype =
                            code.prototypes[heap.closures[function.payload()].prototype as usize]
                        && !prototype.has_varargs
                        && frames.last().is_some_and(|frame| frame.slot as usize == base)
                    {
                        for index in 0..=args as Reg {
                            r!(index) = r!(at.wrapping_add(index));
                        }
                        begin!(prototype, args, spent);
                    } else {
                        leave!(Detour::TailCall { at, args });
                    }
                }
                Op::ReturnOne { from, spent } => {
                    let value = r!(from);
                    match frames.last().copied() {
                        Some(
                            frame @ Frame { then: Then::Keep(0 | 1) | Then::KeepAll, slot, .. },
                        ) => {
                            stack[slot as usize] = value;
                            *top = slot as usize + 1;
                            resume_caller!(frame, spent);
                        }
                        _ => leave!(Detour::Return { first: from, count: 1 }),
                    }
                }
                Op::Return { first, count, spent } => {
                    let from = base + usize::from(first);
                    let count = if count == OPEN { *top - from } else { count.into() };
                    match frames.last().copied() {
                        Some(frame @ Frame { then: Then::Keep(0), .. }) => {
                            resume_caller!(frame, spent)
                        }
                        Some(
                            frame @ Frame {
                                then: then @ (Then::Keep(_) | Then::KeepAll), slot, ..
                            },
                        ) => {
                            let wanted = if let Then::Keep(n) = then { n.into() } else { count };
                            for index in 0..wanted {
                                let value =
                                    if index < count { stack[from + index] } else { Value::NIL };
                                stack[slot as usize + index] = value;
                            }
                            *top = slot as usize + wanted;
                            resume_caller!(frame, spent);
                        }
                        _ => leave!(Detour::Return { first, count }),
                    }
                }
                Op::Varargs { to, count } => leave!(Detour::Varargs { to, count }),
                Op::Trap => leave!(Detour::Trap),
            }
            op = &ops[pc & last_op];
            pc += 1;
        };

        let pc = pc as u32;
        let spent = spent_at_exit.unwrap_or_else(|| code.notes[pc as usize - 1].spent);
        *position = Position { pc, base: base as u32, spent };
        meter.fuel = fuel - i64::from(spent);
        detour
    }
}

#[inline(always)]
fn read_field(heap: &Heap, object: Value, key: Value) -> Option<Value> {
    let table = object.as_table()?;
    match heap.find_field(table, key).map(|node| heap.nodes[node].value) {
        Some(value) if !value.is_nil() => Some(value),
        _ => heap.look_up_missing_field(table, key),
    }
}

#[inline(always)]
fn read_item(heap: &Heap, object: Value, key: Value) -> Option<Value> {
    let table = object.as_table()?;
    match heap.find_item(table, key).map(|item| heap.items[item]) {
        Some(value) if !value.is_nil() => Some(value),
        _ => heap.look_up(table, key),
    }
}

#[inline(always)]
fn overwrite_field(heap: &mut Heap, table: TableId, key: Value, value: Value) -> bool {
    match heap.find_field(table, key).map(|node| &mut heap.nodes[node].value) {
        Some(old) if !old.is_nil() => *old = value,
        _ => return false,
    }
    true
}

#[inline(always)]
fn overwrite_item(heap: &mut Heap, table: TableId, key: Value, value: Value) -> bool {
    match heap.find_item(table, key).map(|item| &mut heap.items[item]) {
        Some(old) if !old.is_nil() && !value.is_nil() => *old = value,
        _ => return false,
    }
    true
}

#[inline(always)]
fn plain_length(heap: &Heap, value: Value) -> Option<i32> {
    match value.as_table() {
        Some(table) if heap.metamethod(value, Event::Length).is_none() => Some(heap.length(table)),
        _ => heap.bytes(value).map(|bytes| bytes.len() as i32),
    }
}

#[inline(always)]
fn unary_operand(heap: &Heap, value: Value, lenient: bool) -> Option<Fix> {
    heap.to_number(value).or(lenient.then_some(Fix::ZERO))
}

#[inline(always)]
fn is_within(counter: Fix, limit: Fix, step: Fix) -> bool {
    if step > Fix::ZERO { counter <= limit } else { counter >= limit }
}

#[inline(always)]
fn is_plain(heap: &Heap, list: TableId) -> bool {
    heap.metatable(list).is_none()
}

/// The next element for `all` and its index. The index stays where it is if the last element has
/// gone from it, so that deleting while iterating skips nothing.
#[inline(always)]
fn step_all(heap: &Heap, list: TableId, last: Value, mut index: i32) -> (Value, i32) {
    let mut item = heap.item(list, index);
    if item == last {
        index += 1;
        item = heap.item(list, index);
    }
    if item.is_nil() {
        let length = heap.length(list);
        while item.is_nil() && (1..length).contains(&index) {
            index += 1;
            item = heap.item(list, index);
        }
    }
    (item, index)
}

#[inline(never)]
fn make_closure(heap: &mut Heap, code: &Code, prototype: u32, registers: &Registers) -> Value {
    let upvalues = heap.items.len();
    for &capture in &code.descriptions[prototype as usize].captures {
        let value = match capture {
            Capture::Register(register) => registers[usize::from(register)],
            Capture::Upvalue(index) => heap.upvalue(registers[0], index),
        };
        heap.items.push(value);
    }
    heap.new_closure(prototype, upvalues)
}
