//! Compiled code. It only ever grows, so a position in it stays good when a chunk is added.

use super::heap::{Slot, Template};
use super::value::{Tag, Value};
use crate::cart::Fix;
use crate::lang::ast::{BinaryOp, UnaryOp};
use crate::lang::{Source, Span};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

pub type Reg = u8;

/// As a count of arguments or results: all that there are, up to the VM's `top`.
pub const OPEN: u8 = u8::MAX;

/// Cycles are not counted instruction by instruction. Each place in a function has a running
/// cost, `spent`: the sum for all the code before it. The interpreter holds the true fuel plus
/// that sum, which straight code leaves unchanged, and a jump corrects it by `cost`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jump {
    pub target: u32,
    /// `spent` after the jump instruction, less `spent` at the target.
    pub cost: i32,
}

/// Only `Loop`, `ForUp`, `ForAny` and `Iterate` jump backwards. They, and calls, test the fuel;
/// their `floor` is the running cost at the target.
///
/// `lenient` marks an operator that stands for a builtin, which reads a non-number as 0.
/// `flipped` means that the constant was written first, which a metamethod can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Op {
    Move { to: Reg, from: Reg },
    Load { to: Reg, value: Value },
    GetSlot { to: Reg, slot: Slot },
    SetSlot { from: Reg, slot: Slot },
    /// An upvalue that never changes is held by value; any other is a cell.
    GetUpvalue { to: Reg, index: u32 },
    GetUpvalueCell { to: Reg, index: u32 },
    SetUpvalueCell { from: Reg, index: u32 },
    /// Moves the register's value into a new cell, and leaves the cell there.
    NewCell { at: Reg },
    GetCell { to: Reg, cell: Reg },
    SetCell { from: Reg, cell: Reg },

    /// A `Field` key is a constant string, an `Item` key a constant number.
    GetField { to: Reg, table: Reg, key: Value },
    GetItem { to: Reg, table: Reg, key: Value },
    GetIndex { to: Reg, table: Reg, key: Reg },
    SetField { table: Reg, from: Reg, key: Value },
    SetItem { table: Reg, from: Reg, key: Value },
    SetIndex { table: Reg, from: Reg, key: Reg },
    /// `GetField`, with the table copied to the register after `to`.
    GetMethod { to: Reg, table: Reg, key: Value },

    NewTable { to: Reg, items: u32, keys: u32 },
    FromTemplate { to: Reg, items: u32, template: u32 },
    /// Fills a node of a table just made from a template.
    InitNode { table: Reg, from: Reg, node: u32 },
    /// Stores the `count` registers after `table`, following `before` earlier items.
    InitItems { table: Reg, count: u8, before: u32 },
    Closure { to: Reg, prototype: u32 },

    Add { to: Reg, a: Reg, b: Reg },
    Subtract { to: Reg, a: Reg, b: Reg },
    Multiply { to: Reg, a: Reg, b: Reg },
    Divide { to: Reg, a: Reg, b: Reg },
    FloorDivide { to: Reg, a: Reg, b: Reg },
    Modulo { to: Reg, a: Reg, b: Reg },
    BitAnd { to: Reg, a: Reg, b: Reg, lenient: bool },
    BitOr { to: Reg, a: Reg, b: Reg, lenient: bool },
    /// Any arithmetic or bit operator.
    Binary { to: Reg, a: Reg, b: Reg, op: BinaryOp, lenient: bool },
    AddK { to: Reg, a: Reg, k: Fix, flipped: bool },
    SubtractK { to: Reg, a: Reg, k: Fix },
    /// `k - a`.
    SubtractFromK { to: Reg, a: Reg, k: Fix },
    MultiplyK { to: Reg, a: Reg, k: Fix, flipped: bool },
    DivideK { to: Reg, a: Reg, k: Fix },
    FloorDivideK { to: Reg, a: Reg, k: Fix },
    ModuloK { to: Reg, a: Reg, k: Fix },
    BitAndK { to: Reg, a: Reg, k: Fix, lenient: bool },
    ShiftLeftK { to: Reg, a: Reg, k: Fix, lenient: bool },
    ShiftRightK { to: Reg, a: Reg, k: Fix, lenient: bool },
    Negate { to: Reg, a: Reg },
    Not { to: Reg, a: Reg },
    Length { to: Reg, a: Reg },
    Peek { to: Reg, a: Reg, lenient: bool },
    /// `~`, `%` or `$`.
    Unary { to: Reg, a: Reg, op: UnaryOp, lenient: bool },
    Concat { to: Reg, first: Reg, count: u8 },

    // Builtins that the code never reassigns.
    Floor { to: Reg, a: Reg },
    Sine { to: Reg, a: Reg },
    Cosine { to: Reg, a: Reg },
    Min { to: Reg, a: Reg, b: Reg },
    Max { to: Reg, a: Reg, b: Reg },
    Mid { to: Reg, a: Reg, b: Reg, c: Reg },
    Poke { address: Reg, from: Reg },
    Append { table: Reg, from: Reg },

    Jump { jump: Jump },
    Loop { jump: Jump, floor: i32 },
    /// These jump when their test comes out as `when`.
    IfTruthy { a: Reg, when: bool, jump: Jump },
    IfEqual { a: Reg, b: Reg, when: bool, jump: Jump },
    IfEqualK { a: Reg, when: bool, tag: Tag, payload: u32, jump: Jump },
    IfLess { a: Reg, b: Reg, when: bool, jump: Jump },
    IfLessOrEqual { a: Reg, b: Reg, when: bool, jump: Jump },
    IfLessK { a: Reg, when: bool, k: Fix, jump: Jump },
    IfLessOrEqualK { a: Reg, when: bool, k: Fix, jump: Jump },
    IfGreaterK { a: Reg, when: bool, k: Fix, jump: Jump },
    IfGreaterOrEqualK { a: Reg, when: bool, k: Fix, jump: Jump },

    /// From `at`: counter, limit, step, variable. Jumps if the loop has no pass.
    ForStart { at: Reg, jump: Jump },
    /// For a step known to be positive.
    ForUp { at: Reg, jump: Jump, floor: i32 },
    ForAny { at: Reg, jump: Jump, floor: i32 },
    /// If `at` holds the builtin `all` and the next register a plain table, sets the loop up to
    /// run with no iterator and jumps over the call that follows.
    AllStart { at: Reg, jump: Jump },
    /// From `at`: iterator, state, control, cursor, then `count` variables.
    Iterate { at: Reg, count: u8, jump: Jump, floor: i32 },

    /// The function is in `at` and its arguments follow; results replace them.
    Call { at: Reg, args: u8, results: u8, spent: i32 },
    CallNative { at: Reg, args: u8, results: u8, native: u32, spent: i32 },
    /// Replaces the frame if it calls a Lua function; else goes on to the `Return` after it.
    TailCall { at: Reg, args: u8, spent: i32 },
    ReturnOne { from: Reg, spent: i32 },
    Return { first: Reg, count: u8, spent: i32 },
    Varargs { to: Reg, count: u8 },

    /// Stands in for an instruction that a tool wants to stop before.
    Trap,
}

const _: () = assert!(size_of::<Op>() == 16);

impl Op {
    /// Its jump, and its `floor` if it has one.
    pub fn jump_mut(&mut self) -> Option<(&mut Jump, Option<&mut i32>)> {
        match self {
            Op::Loop { jump, floor }
            | Op::ForUp { jump, floor, .. }
            | Op::ForAny { jump, floor, .. }
            | Op::Iterate { jump, floor, .. } => Some((jump, Some(floor))),
            Op::Jump { jump }
            | Op::IfTruthy { jump, .. }
            | Op::IfEqual { jump, .. }
            | Op::IfEqualK { jump, .. }
            | Op::IfLess { jump, .. }
            | Op::IfLessOrEqual { jump, .. }
            | Op::IfLessK { jump, .. }
            | Op::IfLessOrEqualK { jump, .. }
            | Op::IfGreaterK { jump, .. }
            | Op::IfGreaterOrEqualK { jump, .. }
            | Op::ForStart { jump, .. }
            | Op::AllStart { jump, .. } => Some((jump, None)),
            _ => None,
        }
    }
}

/// What a call needs to know about a function.
#[derive(Clone, Copy)]
pub struct Prototype {
    pub entry: u32,
    pub parameters: u8,
    pub has_varargs: bool,
    pub registers: u8,
}

/// Where a new closure finds one of its upvalues.
#[derive(Clone, Copy)]
pub enum Capture {
    Register(Reg),
    Upvalue(u32),
}

/// The rest of what is known about a function.
#[derive(Clone)]
pub struct Description {
    pub captures: Vec<Capture>,
    pub name: String,
    /// `None` for the builtins written in Lua.
    pub source: Option<Arc<Source>>,
    pub span: Span,
    /// In instructions. Those below are counted from the function's first.
    pub length: u32,
    /// Each statement's first instruction and its offset in the source.
    pub statements: Vec<(u32, u32)>,
    pub locals: Vec<LocalName>,
    pub upvalues: Vec<(Box<[u8]>, Storage)>,
    /// The functions written directly inside it.
    pub inner: Vec<u32>,
}

#[derive(Clone)]
pub struct LocalName {
    pub name: Box<[u8]>,
    pub register: Reg,
    pub alive: Range<u32>,
}

/// How a closure holds an upvalue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Value,
    Cell,
}

/// Kept for each instruction.
#[derive(Clone, Copy)]
pub struct Note {
    /// Where it comes from in its source.
    pub offset: u32,
    /// The running cost once it has run.
    pub spent: i32,
}

/// The variable that an operand was read from, such as `global 'x'`.
#[derive(Clone, Copy)]
pub struct Origin {
    pub kind: &'static str,
    pub name: Value,
}

#[derive(Clone, Default)]
pub struct Code {
    pub ops: Vec<Op>,
    /// What the interpreter runs: `ops`, padded to a power of two.
    pub runnable: Vec<Op>,
    pub notes: Vec<Note>,
    /// By instruction and operand number, in order.
    pub origins: Vec<((u32, u8), Origin)>,
    /// In the order of their entries.
    pub prototypes: Vec<Prototype>,
    pub descriptions: Vec<Arc<Description>>,
    pub templates: Vec<Template>,
    /// The function that is the cart's latest top level, and the slots of its locals.
    pub top_level: u32,
    pub top_locals: Vec<(Box<[u8]>, Slot)>,
    /// The slots of the predeclared locals that it assigns.
    pub changed_builtins: Vec<(Box<[u8]>, Slot)>,
    /// For a function of an earlier version of the code, the one that took its place.
    pub successors: BTreeMap<u32, u32>,
}

impl Code {
    /// Call after adding to `ops`.
    pub fn prepare(&mut self) {
        self.runnable.clone_from(&self.ops);
        self.runnable.resize(self.ops.len().next_power_of_two(), Op::Move { to: 0, from: 0 });
    }

    pub fn function_index(&self, pc: u32) -> usize {
        self.prototypes.partition_point(|next| next.entry <= pc) - 1
    }

    pub fn function_at(&self, pc: u32) -> &Description {
        &self.descriptions[self.function_index(pc)]
    }

    pub fn origin(&self, pc: u32, operand: u8) -> Option<Origin> {
        let found = self.origins.binary_search_by_key(&(pc, operand), |&(key, _)| key);
        found.ok().map(|index| self.origins[index].1)
    }
}
