//! A Lua value in one word.

use crate::cart::Fix;

/// The payload is the high half and the tag the byte below it. Numbers have tag 0, so one `or`
/// checks two operands. The low 24 bits are zero; a table node keeps its link there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value(pub(super) u64);

/// The two odd tags are the false ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Tag {
    Number = 0,
    Nil = 1,
    True = 2,
    False = 3,
    Text = 4,
    Table = 6,
    Closure = 8,
    Native = 10,
    Thread = 12,
    /// Holds a local that closures share. Never seen by a cart.
    Cell = 14,
    /// The interpreter's own note in a register. Never seen by a cart.
    Marker = 16,
}

/// An index into the heap's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableId(pub(super) u32);

impl TableId {
    /// Stands for "no metatable"; the table there stays empty.
    pub(super) const NONE: TableId = TableId(0);
    pub const GLOBALS: TableId = TableId(1);
}

impl Default for Value {
    fn default() -> Self {
        Value::NIL
    }
}

impl Value {
    pub const NIL: Value = Value::new(Tag::Nil, 0);
    pub const TRUE: Value = Value::new(Tag::True, 0);
    pub const FALSE: Value = Value::new(Tag::False, 0);
    pub(super) const MARKER: Value = Value::new(Tag::Marker, 0);

    #[inline(always)]
    pub(super) const fn new(tag: Tag, payload: u32) -> Value {
        Value((payload as u64) << 32 | (tag as u64) << 24)
    }

    #[inline(always)]
    pub const fn int(n: i32) -> Value {
        Value::new(Tag::Number, Fix::from_int(n).0 as u32)
    }

    #[inline(always)]
    pub(super) const fn payload(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub(super) const fn index(self) -> usize {
        self.payload() as usize
    }

    #[inline(always)]
    pub const fn is(self, tag: Tag) -> bool {
        self.0 as u32 == (tag as u32) << 24
    }

    pub fn tag(self) -> Tag {
        match (self.0 >> 24) as u8 {
            0 => Tag::Number,
            1 => Tag::Nil,
            2 => Tag::True,
            3 => Tag::False,
            4 => Tag::Text,
            6 => Tag::Table,
            8 => Tag::Closure,
            10 => Tag::Native,
            12 => Tag::Thread,
            14 => Tag::Cell,
            _ => Tag::Marker,
        }
    }

    #[inline(always)]
    pub const fn is_nil(self) -> bool {
        self.is(Tag::Nil)
    }

    #[inline(always)]
    pub const fn is_truthy(self) -> bool {
        self.0 & 1 << 24 == 0
    }

    pub const fn is_function(self) -> bool {
        self.is(Tag::Closure) || self.is(Tag::Native)
    }

    #[inline(always)]
    pub fn as_number(self) -> Option<Fix> {
        self.is(Tag::Number).then_some(self.fix())
    }

    /// For a value known to be a number.
    #[inline(always)]
    pub(super) const fn fix(self) -> Fix {
        Fix(self.payload() as i32)
    }

    #[inline(always)]
    pub(super) const fn both_numbers(self, other: Value) -> bool {
        (self.0 | other.0) as u32 == 0
    }

    #[inline(always)]
    pub fn as_table(self) -> Option<TableId> {
        self.is(Tag::Table).then_some(TableId(self.payload()))
    }

    /// Where this key would be in an array part: far out of range unless a positive integer.
    #[inline(always)]
    pub(super) const fn array_index(self) -> u64 {
        self.0.rotate_right(48).wrapping_sub(1)
    }

    pub fn type_name(self) -> &'static str {
        match self.tag() {
            Tag::Number => "number",
            Tag::Nil | Tag::Cell | Tag::Marker => "nil",
            Tag::True | Tag::False => "boolean",
            Tag::Text => "string",
            Tag::Table => "table",
            Tag::Closure | Tag::Native => "function",
            Tag::Thread => "thread",
        }
    }
}

impl From<Fix> for Value {
    #[inline(always)]
    fn from(number: Fix) -> Value {
        Value::new(Tag::Number, number.0 as u32)
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(truth: bool) -> Value {
        if truth { Value::TRUE } else { Value::FALSE }
    }
}

impl From<TableId> for Value {
    #[inline(always)]
    fn from(table: TableId) -> Value {
        Value::new(Tag::Table, table.0)
    }
}
