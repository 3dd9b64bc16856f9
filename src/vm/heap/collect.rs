//! The collector: mark everything reachable, free the rest and compact the pools.

use super::table::Node;
use super::{Event, Heap, MEMORY_LIMIT, size, strings};
use crate::vm::value::{TableId, Tag, Value};

struct Marks {
    tables: Vec<bool>,
    closures: Vec<bool>,
    cells: Vec<bool>,
    threads: Vec<bool>,
    strings: Vec<bool>,
    /// Marked, but not yet looked into.
    pending: Vec<Value>,
    weak: Vec<WeakTable>,
}

#[derive(Clone, Copy)]
struct WeakTable {
    id: TableId,
    keys: bool,
    values: bool,
}

impl Marks {
    #[inline(always)]
    fn mark_of(&mut self, value: Value) -> Option<&mut bool> {
        match value.tag() {
            Tag::Table => Some(&mut self.tables[value.index()]),
            Tag::Closure => Some(&mut self.closures[value.index()]),
            Tag::Cell => Some(&mut self.cells[value.index()]),
            Tag::Thread => Some(&mut self.threads[value.index()]),
            _ => None,
        }
    }

    #[inline(always)]
    fn mark(&mut self, value: Value) {
        if value.is(Tag::Number) {
        } else if value.is(Tag::Text) {
            self.strings[strings::index_of(value) as usize] = true;
        } else if self.mark_of(value).is_some_and(|mark| !std::mem::replace(mark, true)) {
            self.pending.push(value);
        }
    }

    fn mark_all(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.mark(value));
    }

    /// Strings, like numbers, are never dropped from a weak table.
    fn is_dead(&mut self, value: Value) -> bool {
        self.mark_of(value).is_some_and(|mark| !*mark)
    }

    #[inline(always)]
    fn mark_unless_weak(&mut self, value: Value, is_weak: bool) {
        if !is_weak || value.is(Tag::Text) {
            self.mark(value);
        }
    }
}

impl Heap {
    /// Frees what `running`, its resumers and the heap's own roots cannot reach.
    pub(in crate::vm) fn collect(&mut self, running: Value) {
        let mut marks = Marks {
            tables: self.tables.unmarked(),
            closures: self.closures.unmarked(),
            cells: self.cells.unmarked(),
            threads: self.threads.unmarked(),
            strings: self.strings.unmarked(),
            pending: Vec::new(),
            weak: Vec::new(),
        };
        marks.mark(running);
        for roots in [&self.slots, &self.slot_names, &self.constants, &self.kept, &self.doomed] {
            marks.mark_all(roots);
        }
        self.results.clear();
        self.trace(&mut marks);
        let unreachable = self.finalizable.extract_if(.., |id| !marks.tables[id.0 as usize]);
        self.doomed.extend(unreachable.map(Value::from));
        marks.mark_all(&self.doomed);
        self.trace(&mut marks);
        self.clear_weak_tables(&mut marks);
        let live = self.sweep(&marks);
        self.plan_collection(live);
    }

    /// The next collection comes when use has doubled, or sooner near the limit.
    pub(super) fn plan_collection(&mut self, live: usize) {
        self.threshold = (2 * live + (128 << 10)).min(MEMORY_LIMIT).max(live + (64 << 10));
        self.headroom = (self.threshold - live) as isize;
    }

    fn trace(&self, marks: &mut Marks) {
        while !marks.pending.is_empty() {
            while let Some(value) = marks.pending.pop() {
                self.look_into(value, marks);
            }
            // A key marked since then keeps its value alive too.
            for index in 0..marks.weak.len() {
                self.mark_entries(marks.weak[index], marks);
            }
        }
    }

    fn look_into(&self, value: Value, marks: &mut Marks) {
        let index = value.payload();
        match value.tag() {
            Tag::Table => {
                let mode = self.metamethod(value, Event::Mode).and_then(|mode| self.bytes(mode));
                let is_weak = |letter| mode.is_some_and(|mode| mode.contains(&letter));
                let table =
                    WeakTable { id: TableId(index), keys: is_weak(b'k'), values: is_weak(b'v') };
                marks.mark(self.tables[index].metatable.into());
                if table.keys || table.values {
                    marks.weak.push(table);
                }
                self.mark_entries(table, marks);
            }
            Tag::Closure => {
                let closure = self.closures[index];
                marks.mark_all(
                    &self.items[closure.upvalues as usize..][..closure.upvalue_count as usize],
                );
            }
            Tag::Thread => {
                let thread = &self.threads[index];
                marks.mark(thread.resumer);
                marks.mark_all(thread.live_stack());
            }
            _ => marks.mark(self.cells[index]),
        }
    }

    #[inline]
    fn mark_entries(&self, weak: WeakTable, marks: &mut Marks) {
        let table = &self.tables[weak.id.0];
        for &item in &self.items[table.array_range()] {
            marks.mark_unless_weak(item, weak.values);
        }
        for node in self.nodes[table.hash_range()].iter().filter(|node| !node.value.is_nil()) {
            marks.mark_unless_weak(node.key(), weak.keys);
            if !(weak.keys && marks.is_dead(node.key())) {
                marks.mark_unless_weak(node.value, weak.values);
            }
        }
    }

    fn clear_weak_tables(&mut self, marks: &mut Marks) {
        for WeakTable { id, .. } in std::mem::take(&mut marks.weak) {
            let table = self.tables[id.0];
            for item in &mut self.items[table.array_range()] {
                if marks.is_dead(*item) {
                    *item = Value::NIL;
                }
            }
            for node in &mut self.nodes[table.hash_range()] {
                if !node.value.is_nil() && (marks.is_dead(node.key()) || marks.is_dead(node.value))
                {
                    node.value = Value::NIL;
                }
            }
            self.recount(id);
        }
    }

    /// Returns the size of what is left.
    fn sweep(&mut self, marks: &Marks) -> usize {
        let mut items = Vec::with_capacity(self.items.len());
        let mut nodes = Vec::with_capacity(self.nodes.len());
        nodes.push(Node::EMPTY);
        let mut live = size::EMPTY_CART + self.code_size + self.slots.len() * size::NODE;
        self.tables.sweep(&marks.tables, |table, marked| {
            if !marked {
                return;
            }
            let (array, hash) = (table.array_range(), table.hash_range());
            live += size::TABLE + array.len() * size::ITEM + hash.len() * size::NODE;
            table.array = items.len() as u32;
            items.extend_from_slice(&self.items[array]);
            if !hash.is_empty() {
                table.hash = nodes.len() as u32;
                nodes.extend_from_slice(&self.nodes[hash]);
            }
        });
        self.closures.sweep(&marks.closures, |closure, marked| {
            if marked {
                let (start, count) = (closure.upvalues as usize, closure.upvalue_count as usize);
                live += size::CLOSURE + count * size::UPVALUE;
                closure.upvalues = items.len() as u32;
                items.extend_from_slice(&self.items[start..][..count]);
            }
        });
        self.cells.sweep(&marks.cells, |_, marked| live += usize::from(marked) * size::CELL);
        self.threads.sweep(&marks.threads, |thread, marked| {
            if marked {
                thread.forget_dead_registers();
                live += size::THREAD + thread.live_stack().len() * size::ITEM;
                live += thread.frames.len() * size::FRAME;
            } else {
                *thread = Default::default();
            }
        });
        (self.items, self.nodes) = (items, nodes);
        live + self.strings.sweep(&marks.strings)
    }
}
