//! Globals that code names live in numbered slots. The global table is a view onto them, and
//! keeps any other key as an ordinary table does.

use super::{Heap, size};
use crate::vm::value::{TableId, Tag, Value};

pub type Slot = u32;

impl Heap {
    /// The slot for a global, made if need be.
    pub(in crate::vm) fn global_slot(&mut self, name: Value) -> Slot {
        if let Some(slot) = self.slot_of(TableId::GLOBALS, name) {
            return slot as Slot;
        }
        let value = self.get(TableId::GLOBALS, name);
        if !value.is_nil() {
            self.set(TableId::GLOBALS, name, Value::NIL);
        }
        let slot = self.add_slot(name, value);
        self.strings.set_slot(name, slot);
        slot
    }

    /// A slot that the global table does not show.
    pub(in crate::vm) fn local_slot(&mut self, value: Value) -> Slot {
        self.add_slot(Value::NIL, value)
    }

    fn add_slot(&mut self, name: Value, value: Value) -> Slot {
        self.account(size::NODE);
        self.slots.push(value);
        self.slot_names.push(name);
        self.slots.len() as Slot - 1
    }

    /// Nil for a local's slot.
    pub(in crate::vm) fn slot_name(&self, slot: Slot) -> Value {
        self.slot_names[slot as usize]
    }

    /// The slot that stands in for this key of this table, if one does.
    #[inline(always)]
    pub(super) fn slot_of(&self, table: TableId, key: Value) -> Option<usize> {
        if table != TableId::GLOBALS || !key.is(Tag::Text) {
            return None;
        }
        Some(self.strings.slot(key)).filter(|&slot| slot < self.slots.len())
    }

    pub fn global(&mut self, name: &[u8]) -> Value {
        let name = self.text(name);
        self.get(TableId::GLOBALS, name)
    }

    pub fn set_global(&mut self, name: &[u8], value: Value) {
        let name = self.text(name);
        let slot = self.global_slot(name);
        self.slots[slot as usize] = value;
    }
}
