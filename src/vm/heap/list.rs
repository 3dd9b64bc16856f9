//! A table used as a list: its length, and moving its elements.

use super::Heap;
use super::table::{ARRAY_LIMIT, HOLEY};
use crate::vm::value::{TableId, Value};

impl Heap {
    pub fn new_list(&mut self, values: &[Value]) -> TableId {
        let table = self.new_table(values.len(), 0);
        self.set_items(table, 0, values);
        table
    }

    /// Stores `values` from index `before + 1` on, as a constructor does.
    #[inline]
    pub(in crate::vm) fn set_items(&mut self, id: TableId, before: usize, values: &[Value]) {
        let end = before + values.len();
        let table = &mut self.tables[id.0];
        if end > table.array_size as usize {
            return self.set_items_past_array(id, before, values);
        }
        let mut is_unbroken = table.filled as usize == before;
        for (item, &value) in self.items[table.array as usize + before..].iter_mut().zip(values) {
            *item = value;
            is_unbroken &= !value.is_nil();
        }
        table.filled = if is_unbroken { end as u32 } else { HOLEY };
    }

    fn set_items_past_array(&mut self, id: TableId, before: usize, values: &[Value]) {
        self.grow_array(id, before + values.len());
        for node in self.tables[id.0].hash_range() {
            if self.find_item(id, self.nodes[node].key()).is_some() {
                self.nodes[node].value = Value::NIL;
            }
        }
        for (index, &value) in (before + 1..).zip(values) {
            self.set(id, Value::int(index as i32), value);
        }
    }

    /// `t[index]`, without metamethods.
    #[inline(always)]
    pub fn item(&self, table: TableId, index: i32) -> Value {
        let key = Value::int(index);
        match self.find_item(table, key) {
            Some(item) => self.items[item],
            None => self.get(table, key),
        }
    }

    /// `#t`, without metamethods.
    #[inline(always)]
    pub fn length(&self, id: TableId) -> i32 {
        let table = &self.tables[id.0];
        if table.filled < table.array_size || (table.filled != HOLEY && table.hash == 0) {
            return table.filled as i32;
        }
        self.find_border(id)
    }

    /// Lua 5.2's search, whose answer carts rely on where a list has holes.
    #[inline(never)]
    fn find_border(&self, id: TableId) -> i32 {
        let is_set = |index: i32| index <= ARRAY_LIMIT as i32 && !self.item(id, index).is_nil();
        let (mut low, mut high) = (0, self.tables[id.0].array_size as i32);
        if high == 0 || is_set(high) {
            (low, high) = (high, high + 1);
            while is_set(high) {
                (low, high) = (high, high * 2);
            }
        }
        while high - low > 1 {
            let middle = (low + high) / 2;
            if is_set(middle) { low = middle } else { high = middle }
        }
        low
    }

    #[inline]
    pub(in crate::vm) fn append(&mut self, table: TableId, value: Value) {
        match &mut self.tables[table.0] {
            table if table.filled < table.array_size && !value.is_nil() => {
                self.items[(table.array + table.filled) as usize] = value;
                table.filled += 1;
            }
            _ => self.set(table, Value::int(self.length(table) + 1), value),
        }
    }

    /// The list's elements, if they are the unbroken start of the array part.
    fn unbroken(&self, id: TableId, length: i32) -> Option<std::ops::Range<usize>> {
        let table = &self.tables[id.0];
        (table.filled == length as u32)
            .then(|| table.array as usize..(table.array + table.filled) as usize)
    }

    /// The index of the first element that is `value`.
    pub(in crate::vm) fn index_of(&self, id: TableId, value: Value) -> Option<i32> {
        let length = self.length(id);
        match self.unbroken(id, length) {
            Some(range) => {
                self.items[range].iter().position(|&v| v == value).map(|at| at as i32 + 1)
            }
            None => (1..=length).find(|&index| self.item(id, index) == value),
        }
    }

    /// `index` is within `1..=length + 1`.
    pub(in crate::vm) fn insert_item(&mut self, id: TableId, index: i32, value: Value) {
        let length = self.length(id);
        for from in (index..=length).rev() {
            self.set(id, Value::int(from + 1), self.item(id, from));
        }
        self.set(id, Value::int(index), value);
    }

    /// `index` is within `1..=length`.
    pub(in crate::vm) fn remove_item(&mut self, id: TableId, index: i32) -> Value {
        let (length, removed) = (self.length(id), self.item(id, index));
        match self.unbroken(id, length) {
            Some(range) => self.items[range].copy_within(index as usize.., index as usize - 1),
            None => {
                (index..length).for_each(|to| self.set(id, Value::int(to), self.item(id, to + 1)))
            }
        }
        self.set(id, Value::int(length), Value::NIL);
        removed
    }
}
