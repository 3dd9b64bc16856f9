//! Every Lua object, in arenas of plain data that link by index, so that a clone is a few copies.

mod arena;
mod collect;
mod globals;
mod list;
mod strings;
mod table;

pub use globals::Slot;
pub(super) use table::{Node, Template};

use super::thread::Thread;
use super::value::{TableId, Tag, Value};
use crate::cart::Fix;
use arena::Arena;
use strings::Strings;
use table::Table;

/// What PICO-8 allows a cart, in the sizes of `size`.
pub const MEMORY_LIMIT: usize = 2 << 20;

/// What each thing takes in PICO-8's 32-bit Lua. The limit is counted in these, not in ours.
pub(super) mod size {
    pub const EMPTY_CART: usize = 20 << 10;
    pub const INSTRUCTION: usize = 8;
    pub const STRING: usize = 17;
    pub const TABLE: usize = 32;
    pub const ITEM: usize = 8;
    pub const NODE: usize = 20;
    pub const CLOSURE: usize = 16;
    pub const UPVALUE: usize = 4;
    pub const CELL: usize = 16;
    pub const THREAD: usize = 400;
    pub const FRAME: usize = 32;
}

macro_rules! events {
    ($($event:ident $name:literal)*) => {
        /// The keys that a metatable can have.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Event { $($event),* }
        const EVENT_NAMES: &[&str] = &[$($name),*];
    };
}

events! {
    Index "__index" NewIndex "__newindex" Call "__call" Length "__len" Equal "__eq" Less "__lt"
    LessOrEqual "__le" Concat "__concat" Negate "__unm" Add "__add" Subtract "__sub"
    Multiply "__mul" Divide "__div" Modulo "__mod" Power "__pow" FloorDivide "__idiv"
    BitAnd "__and" BitOr "__or" BitXor "__xor" ShiftLeft "__shl" ShiftRight "__shr"
    ShiftRightLogical "__lshr" RotateLeft "__rotl" RotateRight "__rotr" BitNot "__not"
    Peek "__peek" Peek2 "__peek2" Peek4 "__peek4" ToString "__tostring" Pairs "__pairs"
    Ipairs "__ipairs" Metatable "__metatable" Mode "__mode" Finalize "__gc"
}

#[derive(Clone, Copy, Default)]
pub(super) struct Closure {
    pub prototype: u32,
    /// Where its upvalues start in `items`.
    pub upvalues: u32,
    pub upvalue_count: u32,
}

#[derive(Clone)]
pub struct Heap {
    pub(super) tables: Arena<Table>,
    pub(super) closures: Arena<Closure>,
    pub(super) cells: Arena<Value>,
    pub(super) threads: Arena<Thread>,
    strings: Strings,
    /// Array parts and upvalues. Space is only ever appended; a collection compacts it.
    pub(super) items: Vec<Value>,
    /// Hash parts, likewise. Node 0 is the hash part of every table that has none.
    pub(super) nodes: Vec<Node>,
    /// Globals and top-level locals.
    pub(super) slots: Vec<Value>,
    /// By slot, the global's name; nil for a local.
    slot_names: Vec<Value>,
    events: [Value; EVENT_NAMES.len()],
    /// Values that compiled code holds.
    pub(super) constants: Vec<Value>,
    /// The prelude's functions that builtins hand over to.
    pub(super) helpers: Vec<Value>,
    /// Values that the machine holds between calls.
    pub kept: Vec<Value>,
    /// Several values on their way from one function to another.
    pub(super) results: Vec<Value>,
    /// For building strings in.
    pub(super) scratch: Vec<u8>,
    /// Tables with a `__gc`, and those of them whose turn has come.
    finalizable: Vec<TableId>,
    pub(super) doomed: Vec<Value>,
    pub(super) code_size: usize,
    /// The use at which to collect, and how far off it is.
    threshold: usize,
    headroom: isize,
}

impl Heap {
    pub(super) fn new() -> Heap {
        let mut heap = Heap {
            tables: Arena::default(),
            closures: Arena::default(),
            cells: Arena::default(),
            threads: Arena::default(),
            strings: Strings::new(),
            items: Vec::new(),
            nodes: vec![Node::EMPTY],
            slots: Vec::new(),
            slot_names: Vec::new(),
            events: [Value::NIL; EVENT_NAMES.len()],
            constants: Vec::new(),
            helpers: Vec::new(),
            kept: Vec::new(),
            results: Vec::new(),
            scratch: Vec::new(),
            finalizable: Vec::new(),
            doomed: Vec::new(),
            code_size: 0,
            threshold: 0,
            headroom: 0,
        };
        heap.plan_collection(size::EMPTY_CART);
        for reserved in [TableId::NONE, TableId::GLOBALS] {
            let table = heap.new_table(0, 0);
            debug_assert_eq!(table, reserved);
            heap.constants.push(table.into());
        }
        heap.events = std::array::from_fn(|event| heap.constant(EVENT_NAMES[event].as_bytes()));
        heap
    }

    /// Bytes in use, garbage included.
    pub fn memory_used(&self) -> usize {
        self.threshold.saturating_add_signed(-self.headroom)
    }

    /// In our own sizes.
    pub(super) fn bytes_held(&self) -> usize {
        let stacks = self
            .threads
            .all()
            .iter()
            .map(|it| size_of_val(&it.stack[..]) + size_of_val(&it.frames[..]));
        let values =
            self.items.len() + self.cells.all().len() + 2 * self.slots.len() + self.constants.len();
        size_of_val(self.tables.all())
            + size_of_val(self.closures.all())
            + size_of_val(&self.nodes[..])
            + values * size_of::<Value>()
            + stacks.sum::<usize>()
            + self.strings.bytes_held()
            + self.scratch.len()
    }

    #[inline(always)]
    pub(super) fn account(&mut self, bytes: usize) {
        self.headroom -= bytes as isize;
    }

    #[inline(always)]
    pub(super) fn wants_collection(&self) -> bool {
        self.headroom < 0
    }

    /// The string with these bytes. All strings are interned, so equal ones are one value.
    pub fn text(&mut self, bytes: &[u8]) -> Value {
        let (value, is_new) = self.strings.intern(bytes);
        if is_new {
            self.account(size::STRING + bytes.len());
        }
        value
    }

    /// A string that is never collected.
    pub(super) fn constant(&mut self, bytes: &[u8]) -> Value {
        let value = self.text(bytes);
        self.constants.push(value);
        value
    }

    #[inline]
    pub fn bytes(&self, value: Value) -> Option<&[u8]> {
        value.is(Tag::Text).then(|| self.strings.bytes(value))
    }

    /// A number, or a string that spells one.
    #[inline(always)]
    pub fn to_number(&self, value: Value) -> Option<Fix> {
        value.as_number().or_else(|| self.parse_number(value))
    }

    /// As builtins read their arguments: anything else is 0.
    #[inline(always)]
    pub fn number(&self, value: Value) -> Fix {
        self.to_number(value).unwrap_or_default()
    }

    #[cold]
    #[inline(never)]
    fn parse_number(&self, value: Value) -> Option<Fix> {
        Fix::parse(self.bytes(value)?)
    }

    #[inline(always)]
    pub(super) fn event(&self, event: Event) -> Value {
        self.events[event as usize]
    }

    #[inline]
    pub fn metamethod(&self, value: Value, event: Event) -> Option<Value> {
        let metatable = self.metatable(value.as_table()?)?;
        Some(self.field(metatable, self.event(event))).filter(|handler| !handler.is_nil())
    }

    #[inline(always)]
    pub(super) fn metatable(&self, table: TableId) -> Option<TableId> {
        Some(self.tables[table.0].metatable).filter(|&metatable| metatable != TableId::NONE)
    }

    pub(super) fn set_metatable(&mut self, table: TableId, metatable: Option<TableId>) {
        let had_finalizer = self.metamethod(table.into(), Event::Finalize).is_some();
        self.tables[table.0].metatable = metatable.unwrap_or(TableId::NONE);
        if !had_finalizer && self.metamethod(table.into(), Event::Finalize).is_some() {
            self.finalizable.push(table);
        }
    }

    #[inline]
    pub(super) fn new_cell(&mut self, value: Value) -> Value {
        self.account(size::CELL);
        Value::new(Tag::Cell, self.cells.add(value))
    }

    /// Its upvalues are the items from `upvalues` on, which the caller has just pushed.
    pub(super) fn new_closure(&mut self, prototype: u32, upvalues: usize) -> Value {
        let count = self.items.len() - upvalues;
        self.account(size::CLOSURE + count * size::UPVALUE);
        let closure = Closure { prototype, upvalues: upvalues as u32, upvalue_count: count as u32 };
        Value::new(Tag::Closure, self.closures.add(closure))
    }

    #[inline(always)]
    pub(super) fn upvalue(&self, closure: Value, index: u32) -> Value {
        self.items[(self.closures[closure.payload()].upvalues + index) as usize]
    }

    pub(super) fn new_thread(&mut self, thread: Thread) -> Value {
        self.account(size::THREAD);
        Value::new(Tag::Thread, self.threads.add(thread))
    }
}
