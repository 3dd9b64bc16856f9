//! Table constructors.

use super::Compiler;
use crate::lang::ast::{ExprKind, Field};
use crate::vm::bytecode::{OPEN, Op, Reg};
use crate::vm::value::Value;

/// How many items wait in registers before they are stored.
const BATCH: u8 = 50;

impl Compiler<'_> {
    pub(super) fn table(&mut self, fields: &[Field], to: Reg) {
        let table = self.scratch(to);
        let open = fields.last().filter(|last| last.key.is_none() && self.is_open(&last.value));
        let fixed = &fields[..fields.len() - usize::from(open.is_some())];
        let items = fixed.iter().filter(|field| field.key.is_none()).count() as u32;
        self.charge(self.costs.structure);
        let mut nodes = self.new_table(fixed, table, items).into_iter();

        let (mut before, mut count) = (0, 0);
        for Field { key, value } in fixed {
            let Some(key) = key else {
                self.push(value);
                count += 1;
                if count == BATCH || self.function.free > 200 {
                    self.store_items(table, count, before);
                    (before, count) = (before + u32::from(count), 0);
                }
                continue;
            };
            self.with_temporaries(|this| match nodes.next() {
                Some(node) => {
                    let from = this.register(value, None);
                    this.charge(this.costs.access);
                    this.emit(Op::InitNode { table, from, node });
                }
                None => {
                    let place = this.entry(table, None, key, key.span);
                    let from = this.register(value, None);
                    this.write(place, from);
                }
            });
        }
        if let Some(open) = open {
            self.results(&open.value, OPEN);
            count = OPEN;
        }
        if count > 0 {
            self.store_items(table, count, before);
        }
        self.copy(to, table);
    }

    /// If every key is a constant string, returns the node for each.
    fn new_table(&mut self, fields: &[Field], to: Reg, items: u32) -> Vec<u32> {
        let names =
            fields.iter().filter_map(|field| field.key.as_ref()).map(|key| match key.kind {
                ExprKind::Text(name) => Some(self.string(name)),
                _ => None,
            });
        let Some(names) = names.collect::<Option<Vec<Value>>>().filter(|names| !names.is_empty())
        else {
            self.emit(Op::NewTable { to, items, keys: fields.len() as u32 - items });
            return Vec::new();
        };
        let (template, nodes) = self.heap.template(&names);
        self.emit(Op::FromTemplate { to, items, template: self.code.templates.len() as u32 });
        self.code.templates.push(template);
        nodes
    }

    fn store_items(&mut self, table: Reg, count: u8, before: u32) {
        self.charge(self.costs.structure);
        self.emit(Op::InitItems { table, count, before });
        self.function.free = usize::from(table) + 1;
    }
}
