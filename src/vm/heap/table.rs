//! Tables, laid out as in Lua 5.2: an array part and a chained hash part. Carts depend on the
//! order of `pairs` and on the `#` of lists with holes, and both follow from this layout.

use super::{Event, Heap, size};
use crate::vm::value::{TableId, Tag, Value};

/// Key 32768 would be -32768.
pub const ARRAY_LIMIT: usize = 32767;
/// The `filled` of an array part that may have holes.
pub const HOLEY: u32 = u32::MAX;
const LINK_MASK: u64 = (1 << 24) - 1;
/// How many `__index` tables the quick lookup follows.
const QUICK_INHERITANCE: usize = 32;

#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Table {
    /// Where the array part starts in the heap's items, and its size.
    pub array: u32,
    pub array_size: u32,
    /// n if the array part is n values followed by nothing but nil; else `HOLEY`.
    pub filled: u32,
    /// Where the hash part starts in the heap's nodes; 0 if there is none.
    pub hash: u32,
    pub mask: u32,
    /// No node from here up has always been empty.
    pub spare: u32,
    pub metatable: TableId,
}

impl Table {
    pub fn hash_size(&self) -> usize {
        if self.hash == 0 { 0 } else { self.mask as usize + 1 }
    }

    pub fn array_range(&self) -> std::ops::Range<usize> {
        self.array as usize..(self.array + self.array_size) as usize
    }

    pub fn hash_range(&self) -> std::ops::Range<usize> {
        self.hash as usize..self.hash as usize + self.hash_size()
    }

    #[inline(always)]
    fn home(&self, key: Value) -> u32 {
        match key.as_number() {
            Some(number) => (number.0.unsigned_abs() % (1 << 31)) % (self.mask | 1),
            None => key.payload() & self.mask,
        }
    }
}

/// A key stays in its node when its value becomes nil, and the collector ignores it then. That is
/// safe because a key's home depends only on its bits.
#[derive(Clone, Copy)]
pub struct Node {
    /// The key, with 1 + the next node of its chain (or 0) in the low bits.
    linked_key: u64,
    pub value: Value,
}

impl Node {
    pub const EMPTY: Node = Node { linked_key: Value::NIL.0, value: Value::NIL };

    #[inline(always)]
    pub fn key(&self) -> Value {
        Value(self.linked_key & !LINK_MASK)
    }

    #[inline(always)]
    fn link(&self) -> u32 {
        (self.linked_key & LINK_MASK) as u32
    }

    fn set(&mut self, key: Value, link: u32) {
        self.linked_key = key.0 | u64::from(link);
    }
}

/// The hash part for a constructor whose keys are known, with each key in place.
#[derive(Clone)]
pub struct Template {
    nodes: Box<[Node]>,
    spare: u32,
}

impl Heap {
    #[inline]
    pub fn new_table(&mut self, items: usize, keys: usize) -> TableId {
        let array_size = items.min(ARRAY_LIMIT);
        let array = self.items.len();
        self.items.resize(array + array_size, Value::NIL);
        self.account(size::TABLE + array_size * size::ITEM);
        let (hash, mask, spare) = self.new_hash(keys);
        let (array, array_size) = (array as u32, array_size as u32);
        let metatable = TableId::NONE;
        TableId(self.tables.add(Table {
            array,
            array_size,
            filled: 0,
            hash,
            mask,
            spare,
            metatable,
        }))
    }

    /// The `hash`, `mask` and `spare` of an empty hash part.
    #[inline]
    fn new_hash(&mut self, keys: usize) -> (u32, u32, u32) {
        if keys == 0 {
            return (0, 0, 0);
        }
        let (start, count) = (self.nodes.len(), keys.next_power_of_two());
        self.nodes.resize(start + count, Node::EMPTY);
        self.account(count * size::NODE);
        (start as u32, count as u32 - 1, count as u32)
    }

    /// Also gives the node of each key. `keys` must not be empty.
    pub(in crate::vm) fn template(&mut self, keys: &[Value]) -> (Template, Vec<u32>) {
        let id = self.new_table(0, keys.len());
        for &key in keys {
            self.set(id, key, Value::TRUE);
        }
        let table = self.tables[id.0];
        let places = keys.iter().filter_map(|&key| self.find(id, key));
        let places = places.map(|node| node as u32 - table.hash).collect();
        let nodes = self.nodes[table.hash_range()].iter();
        let nodes = nodes.map(|&node| Node { value: Value::NIL, ..node }).collect();
        (Template { nodes, spare: table.spare }, places)
    }

    #[inline]
    pub(in crate::vm) fn instantiate(&mut self, template: &Template, items: usize) -> TableId {
        let id = self.new_table(items, 0);
        let table = &mut self.tables[id.0];
        table.hash = self.nodes.len() as u32;
        table.mask = template.nodes.len() as u32 - 1;
        table.spare = template.spare;
        self.nodes.extend_from_slice(&template.nodes);
        self.account(template.nodes.len() * size::NODE);
        id
    }

    #[inline(always)]
    fn follow_chain(&self, table: &Table, home: u32, key: Value) -> Option<usize> {
        let mut at = (table.hash + home) as usize;
        loop {
            let node = &self.nodes[at];
            if node.linked_key ^ key.0 <= LINK_MASK {
                return Some(at);
            }
            if node.link() == 0 {
                return None;
            }
            at = (table.hash + node.link() - 1) as usize;
        }
    }

    /// The node that holds a key which is not a number.
    #[inline(always)]
    pub(in crate::vm) fn find_field(&self, table: TableId, key: Value) -> Option<usize> {
        let table = &self.tables[table.0];
        self.follow_chain(table, key.payload() & table.mask, key)
    }

    #[inline(always)]
    fn find(&self, table: TableId, key: Value) -> Option<usize> {
        let table = &self.tables[table.0];
        self.follow_chain(table, table.home(key), key)
    }

    /// Where a key is in the heap's items, if it belongs to the array part.
    #[inline(always)]
    pub(in crate::vm) fn find_item(&self, table: TableId, key: Value) -> Option<usize> {
        let (table, index) = (&self.tables[table.0], key.array_index());
        (index < u64::from(table.array_size)).then(|| table.array as usize + index as usize)
    }

    /// `get` for a string key.
    #[inline(always)]
    pub(in crate::vm) fn field(&self, table: TableId, key: Value) -> Value {
        match self.slot_of(table, key) {
            Some(slot) => self.slots[slot],
            None => self.find_field(table, key).map_or(Value::NIL, |node| self.nodes[node].value),
        }
    }

    /// Without metamethods.
    #[inline(always)]
    pub fn get(&self, table: TableId, key: Value) -> Value {
        if let Some(item) = self.find_item(table, key) {
            return self.items[item];
        }
        match self.slot_of(table, key) {
            Some(slot) => self.slots[slot],
            None => self.find(table, key).map_or(Value::NIL, |node| self.nodes[node].value),
        }
    }

    /// `table[key]` through `__index` tables; `None` if that takes a call or too many steps.
    #[inline(never)]
    pub(in crate::vm) fn look_up(&self, table: TableId, key: Value) -> Option<Value> {
        match self.get(table, key) {
            Value::NIL => self.inherit(table, |parent| self.get(parent, key)),
            value => Some(value),
        }
    }

    /// `look_up` for a string key that the table's own hash part lacks.
    #[inline(never)]
    pub(in crate::vm) fn look_up_missing_field(&self, table: TableId, key: Value) -> Option<Value> {
        match self.slot_of(table, key).map(|slot| self.slots[slot]) {
            None | Some(Value::NIL) => self.inherit(table, |parent| self.field(parent, key)),
            value => value,
        }
    }

    #[inline(always)]
    fn inherit(&self, mut table: TableId, read: impl Fn(TableId) -> Value) -> Option<Value> {
        for _ in 0..QUICK_INHERITANCE {
            let Some(metatable) = self.metatable(table) else { return Some(Value::NIL) };
            let parent = self.field(metatable, self.event(Event::Index));
            if parent.is_nil() {
                return Some(Value::NIL);
            }
            table = parent.as_table()?;
            let value = read(table);
            if !value.is_nil() {
                return Some(value);
            }
        }
        None
    }

    /// `table[key] = value`, unless that takes a metamethod or is an error.
    #[inline(never)]
    pub(in crate::vm) fn try_assign(&mut self, table: TableId, key: Value, value: Value) -> bool {
        let is_diverted = || {
            self.metamethod(table.into(), Event::NewIndex).is_some()
                && self.get(table, key).is_nil()
        };
        if key.is_nil() || is_diverted() {
            return false;
        }
        self.set(table, key, value);
        true
    }

    /// Without metamethods. The key must not be nil.
    #[inline]
    pub fn set(&mut self, table: TableId, key: Value, value: Value) {
        if let Some(item) = self.find_item(table, key) {
            self.set_item(table, item, value);
        } else if let Some(slot) = self.slot_of(table, key) {
            self.slots[slot] = value;
        } else if let Some(node) = self.find(table, key) {
            self.nodes[node].value = value;
        } else {
            self.insert(table, key, value);
        }
    }

    #[inline]
    fn set_item(&mut self, table: TableId, item: usize, value: Value) {
        let old = std::mem::replace(&mut self.items[item], value);
        if old.is_nil() != value.is_nil() {
            let table = &mut self.tables[table.0];
            let index = item as u32 - table.array;
            table.filled = match old.is_nil() {
                true if table.filled == index => index + 1,
                false if table.filled == index + 1 => index,
                _ => HOLEY,
            };
        }
    }

    fn insert(&mut self, id: TableId, key: Value, value: Value) {
        if !self.try_insert(id, key, value) {
            self.rehash(id, key);
            self.set(id, key, value);
        }
    }

    fn try_insert(&mut self, id: TableId, key: Value, value: Value) -> bool {
        let table = &mut self.tables[id.0];
        if table.hash == 0 {
            return false;
        }
        let nodes = &mut self.nodes[table.hash_range()];
        let mut place = table.home(key) as usize;
        let occupant = nodes[place];
        let mut link = occupant.link();
        if !occupant.value.is_nil() {
            let unused = nodes[..table.spare as usize].iter().rposition(|node| node.key().is_nil());
            let Some(spare) = unused else { return false };
            table.spare = spare as u32;
            let mut before = table.home(occupant.key()) as usize;
            if before == place {
                nodes[place].set(occupant.key(), spare as u32 + 1);
                place = spare;
            } else {
                while nodes[before].link() as usize != place + 1 {
                    before = nodes[before].link() as usize - 1;
                }
                nodes[before].set(nodes[before].key(), spare as u32 + 1);
                nodes[spare] = occupant;
                link = 0;
            }
        }
        nodes[place].set(key, link);
        nodes[place].value = value;
        true
    }

    /// Resizes both parts to fit the live keys and `new_key`.
    fn rehash(&mut self, id: TableId, new_key: Value) {
        let table = self.tables[id.0];
        let live = self.nodes[table.hash_range()].iter().filter(|node| !node.value.is_nil());
        // By p: how many keys outside the array part are above 2^(p-1) and at most 2^p.
        let mut integers = [0; 16];
        let mut keys = 0;
        for key in live.map(Node::key).chain([new_key]) {
            keys += 1;
            if key.array_index() < ARRAY_LIMIT as u64 {
                integers[(key.array_index() + 1).next_power_of_two().ilog2() as usize] += 1;
            }
        }
        let mut array_size = table.array_size as usize;
        if integers != [0; 16] {
            let in_array = match table.filled {
                HOLEY => self.items[table.array_range()].iter().filter(|v| !v.is_nil()).count(),
                filled => filled as usize,
            };
            let (mut present, mut moved) = (0, 0);
            for (p, count) in integers.into_iter().enumerate() {
                present += count;
                if 1 << p > array_size && in_array + present > (1 << p) / 2 {
                    (array_size, moved) = (1 << p, present);
                }
            }
            keys -= moved;
        }
        self.grow_array(id, array_size);
        let (hash, mask, spare) = self.new_hash(keys);
        let resized = &mut self.tables[id.0];
        (resized.hash, resized.mask, resized.spare) = (hash, mask, spare);
        let mut array_took_keys = false;
        for old in table.hash_range().rev() {
            let node = self.nodes[old];
            match self.find_item(id, node.key()) {
                _ if node.value.is_nil() => {}
                Some(item) => (self.items[item], array_took_keys) = (node.value, true),
                None => _ = self.try_insert(id, node.key(), node.value),
            }
        }
        if array_took_keys || (table.filled == HOLEY && array_size > table.array_size as usize) {
            self.recount(id);
        }
    }

    /// The array part never shrinks. Keys in the hash part are the caller's to move.
    pub(super) fn grow_array(&mut self, id: TableId, wanted: usize) {
        let table = &mut self.tables[id.0];
        let (old, wanted) = (table.array_range(), wanted.min(ARRAY_LIMIT));
        if wanted <= old.len() {
            return;
        }
        if old.end != self.items.len() {
            table.array = self.items.len() as u32;
            self.items.extend_from_within(old.clone());
        }
        table.array_size = wanted as u32;
        self.items.resize(table.array as usize + wanted, Value::NIL);
        self.account((wanted - old.len()) * size::ITEM);
    }

    pub(super) fn recount(&mut self, id: TableId) {
        let table = &mut self.tables[id.0];
        let items = &self.items[table.array_range()];
        let filled = items.iter().take_while(|item| !item.is_nil()).count();
        let has_holes = items[filled..].iter().any(|item| !item.is_nil());
        table.filled = if has_holes { HOLEY } else { filled as u32 };
    }

    /// The entry at a position of the walk: the array part, the hash part, then any slots.
    #[inline(always)]
    fn entry(&self, id: TableId, position: usize) -> Option<(Value, Value)> {
        let table = &self.tables[id.0];
        let Some(node) = position.checked_sub(table.array_size as usize) else {
            return Some((
                Value::int(position as i32 + 1),
                self.items[table.array as usize + position],
            ));
        };
        let Some(slot) = node.checked_sub(table.hash_size()) else {
            let node = &self.nodes[table.hash as usize + node];
            return Some((node.key(), node.value));
        };
        let name = *self.slot_names.get(slot).filter(|_| id == TableId::GLOBALS)?;
        Some((name, if name.is(Tag::Text) { self.slots[slot] } else { Value::NIL }))
    }

    /// The first key with a value at or after a position, that value, and the position after it.
    #[inline(always)]
    pub fn next_entry(&self, id: TableId, mut position: usize) -> Option<(Value, Value, usize)> {
        loop {
            let (key, value) = self.entry(id, position)?;
            position += 1;
            if !value.is_nil() {
                return Some((key, value, position));
            }
        }
    }

    /// Where a walk goes on after `key`; `None` if the table lacks it. A right `guess` saves the
    /// search.
    #[inline(always)]
    pub(in crate::vm) fn position_after(
        &self,
        id: TableId,
        key: Value,
        guess: usize,
    ) -> Option<usize> {
        if key.is_nil() {
            return Some(0);
        }
        if self.entry(id, guess.wrapping_sub(1)).is_some_and(|(last, _)| last == key) {
            return Some(guess);
        }
        self.search_position(id, key).map(|position| position + 1)
    }

    fn search_position(&self, id: TableId, key: Value) -> Option<usize> {
        let table = &self.tables[id.0];
        if let Some(item) = self.find_item(id, key) {
            return Some(item - table.array as usize);
        }
        let after_array = match self.slot_of(id, key) {
            Some(slot) => table.hash_size() + slot,
            None => self.find(id, key)? - table.hash as usize,
        };
        Some(table.array_size as usize + after_array)
    }
}
