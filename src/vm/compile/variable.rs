//! Where variables and fields live, and how they are read and written.

use super::Compiler;
use super::expression::Operand;
use crate::lang::Span;
use crate::lang::ast::{Expr, ExprKind, LocalId, LocalKind, Suffix, SuffixKind, Variable};
use crate::vm::bytecode::{LocalName, Op, Origin, Reg};
use crate::vm::heap::Slot;
use crate::vm::value::{TableId, Tag, Value};

#[derive(Clone, Copy)]
pub enum Home {
    Register(Reg),
    /// A cell held in this register.
    Cell(Reg),
    Upvalue(u32),
    UpvalueCell(u32),
    Slot(Slot),
    /// A predeclared local that the code never assigns.
    Constant(Value),
}

/// Something that can be assigned, with its table and key already worked out.
#[derive(Clone, Copy)]
pub enum Place {
    /// `is_own` if PICO-8 would keep it in a register of this function.
    Variable {
        home: Home,
        is_own: bool,
    },
    Entry {
        table: Reg,
        key: Operand,
        origin: Option<Origin>,
        span: Span,
    },
}

impl Compiler<'_> {
    /// Makes the value in `register` a new local. Tells whether it stays in that register.
    pub(super) fn declare(&mut self, id: LocalId, register: Reg) -> bool {
        let local = self.tree.local(id);
        let home = if local.kind == LocalKind::TopLevel {
            let slot = self.top_level_slot(self.tree.text(local.name));
            self.emit(Op::SetSlot { from: register, slot });
            Home::Slot(slot)
        } else if local.captured && local.assigned {
            self.emit(Op::NewCell { at: register });
            Home::Cell(register)
        } else {
            Home::Register(register)
        };
        self.homes[id.0 as usize] = Some(home);
        if let Home::Slot(_) = home {
            return false;
        }
        let alive = self.function.length() as u32..u32::MAX;
        self.function.in_scope.push(self.function.locals.len());
        self.function.locals.push(LocalName {
            name: self.tree.text(local.name).into(),
            register,
            alive,
        });
        true
    }

    /// Changed code takes over the slots of the locals that it still has.
    fn top_level_slot(&mut self, name: &[u8]) -> Slot {
        let kept = self.earlier_locals.get_mut(name).and_then(Vec::pop);
        let slot = kept.unwrap_or_else(|| self.heap.local_slot(Value::NIL));
        self.top_locals.push((name.into(), slot));
        slot
    }

    pub(super) fn home(&mut self, id: LocalId) -> Home {
        let is_own = self.is_own(id);
        match self.homes[id.0 as usize] {
            Some(Home::Register(_)) if !is_own => Home::Upvalue(self.function.upvalue(id)),
            Some(Home::Cell(_)) if !is_own => Home::UpvalueCell(self.function.upvalue(id)),
            Some(home) => home,
            None => self.predeclare(id),
        }
    }

    fn predeclare(&mut self, id: LocalId) -> Home {
        let local = self.tree.local(id);
        let value = match id {
            LocalId::ENV => TableId::GLOBALS.into(),
            _ => self.heap.global(self.tree.text(local.name)),
        };
        let name = self.tree.text(local.name);
        let home = match self.bound.get(name) {
            Some(&slot) => Home::Slot(slot),
            None if local.assigned => Home::Slot(self.heap.local_slot(value)),
            None => Home::Constant(value),
        };
        if let Home::Slot(slot) = home {
            self.changed_builtins.push((name.into(), slot));
        }
        self.homes[id.0 as usize] = Some(home);
        home
    }

    fn is_own(&self, id: LocalId) -> bool {
        id != LocalId::ENV && self.tree.local(id).depth == self.function.depth
    }

    /// The local of this function that an expression names.
    pub(super) fn own_local(&self, expr: &Expr) -> Option<LocalId> {
        match expr.kind {
            ExprKind::Variable(Variable::Local(id)) if self.is_own(id) => Some(id),
            _ => None,
        }
    }

    /// A local in a register, at no cost: PICO-8 indexes an upvalue in one instruction too.
    pub(super) fn local_in_register(&mut self, id: LocalId, spare: Option<Reg>) -> Reg {
        match self.home(id) {
            Home::Register(register) => register,
            home => {
                let to = spare.unwrap_or_else(|| self.temporary());
                self.load_home(home, to);
                to
            }
        }
    }

    /// `spare` is a register that the `_ENV` may be loaded into.
    pub(super) fn variable(&mut self, variable: Variable, span: Span, spare: Option<Reg>) -> Place {
        let (name, env) = match variable {
            Variable::Local(id) => {
                return Place::Variable { home: self.home(id), is_own: self.is_own(id) };
            }
            Variable::Free { name, env: LocalId::ENV }
                if let Some(&slot) = self.bound.get(self.tree.text(name)) =>
            {
                return Place::Variable { home: Home::Slot(slot), is_own: false };
            }
            Variable::Free { name, env } => (self.string(name), env),
        };
        if let Home::Constant(_) = self.home(env) {
            let home = match self.source {
                Some(_) => Home::Slot(self.heap.global_slot(name)),
                None => Home::Constant(self.heap.get(TableId::GLOBALS, name)),
            };
            return Place::Variable { home, is_own: false };
        }
        let origin = Some(self.variable_origin(Variable::Local(env)));
        let table = self.local_in_register(env, spare);
        Place::Entry { table, key: Operand::Constant(name), origin, span }
    }

    /// Works out an assignable expression's table and key.
    pub(super) fn target(&mut self, expr: &Expr) -> Place {
        match &expr.kind {
            ExprKind::Variable(variable) => self.variable(*variable, expr.span, None),
            ExprKind::Path(base, suffixes) => {
                let work = self.temporary();
                let (last, before) = suffixes.split_last().expect("a path has a suffix");
                let (table, origin) = self.path_prefix(base, before, work);
                let SuffixKind::Index(key) = &last.kind else {
                    unreachable!("the parser refuses to assign to a call")
                };
                self.entry(table, origin, key, last.span)
            }
            _ => unreachable!("the parser refuses to assign to a value"),
        }
    }

    pub(super) fn entry(
        &mut self,
        table: Reg,
        origin: Option<Origin>,
        key: &Expr,
        span: Span,
    ) -> Place {
        let key = match self.operand(key, None) {
            Operand::Constant(key) if key.is(Tag::Text) || key.is(Tag::Number) => {
                Operand::Constant(key)
            }
            other => Operand::Register(self.in_register(other)),
        };
        Place::Entry { table, key, origin, span }
    }

    fn access_cost(&self, is_own: bool) -> i32 {
        if is_own { self.costs.copy } else { self.costs.access }
    }

    pub(super) fn read(&mut self, place: Place, to: Reg) {
        match place {
            Place::Variable { home, is_own } => {
                self.charge(self.access_cost(is_own));
                self.load_home(home, to);
            }
            Place::Entry { table, key, origin, span } => {
                self.charge(self.costs.access);
                let op = match key {
                    Operand::Register(key) => Op::GetIndex { to, table, key },
                    Operand::Constant(key) if key.is(Tag::Text) => Op::GetField { to, table, key },
                    Operand::Constant(key) => Op::GetItem { to, table, key },
                };
                self.emit_at(span, &[origin], op);
            }
        }
    }

    fn load_home(&mut self, home: Home, to: Reg) {
        match home {
            Home::Register(from) => self.copy(to, from),
            Home::Cell(cell) => self.emit(Op::GetCell { to, cell }),
            Home::Upvalue(index) => self.emit(Op::GetUpvalue { to, index }),
            Home::UpvalueCell(index) => self.emit(Op::GetUpvalueCell { to, index }),
            Home::Slot(slot) => self.emit(Op::GetSlot { to, slot }),
            Home::Constant(value) => self.emit(Op::Load { to, value }),
        }
    }

    /// Writing a function's own local costs nothing beyond working out the value.
    pub(super) fn write(&mut self, place: Place, from: Reg) {
        if !matches!(place, Place::Variable { is_own: true, .. }) {
            self.charge(self.costs.access);
        }
        match place {
            Place::Variable { home, .. } => match home {
                Home::Register(to) => self.copy(to, from),
                Home::Cell(cell) => self.emit(Op::SetCell { from, cell }),
                Home::UpvalueCell(index) => self.emit(Op::SetUpvalueCell { from, index }),
                Home::Slot(slot) => self.emit(Op::SetSlot { from, slot }),
                Home::Upvalue(_) | Home::Constant(_) => {
                    unreachable!("only a variable that is never assigned is held by value")
                }
            },
            Place::Entry { table, key, origin, span } => {
                let op = match key {
                    Operand::Register(key) => Op::SetIndex { table, from, key },
                    Operand::Constant(key) if key.is(Tag::Text) => {
                        Op::SetField { table, from, key }
                    }
                    Operand::Constant(key) => Op::SetItem { table, from, key },
                };
                self.emit_at(span, &[origin], op);
            }
        }
    }

    /// How an error describes the value of an expression.
    pub(super) fn origin(&mut self, expr: &Expr) -> Option<Origin> {
        match &expr.kind {
            ExprKind::Variable(variable) => Some(self.variable_origin(*variable)),
            ExprKind::Parenthesised(inner) => self.origin(inner),
            ExprKind::Path(_, suffixes) => self.suffix_origin(suffixes.last()?),
            _ => None,
        }
    }

    pub(super) fn suffix_origin(&mut self, suffix: &Suffix) -> Option<Origin> {
        let SuffixKind::Index(key) = &suffix.kind else { return None };
        let name = match key.kind {
            ExprKind::Text(name) => self.string(name),
            _ => self.heap.text(b"?"),
        };
        Some(Origin { kind: "field", name })
    }

    fn variable_origin(&mut self, variable: Variable) -> Origin {
        let (kind, name) = match variable {
            Variable::Free { name, .. } => ("global", name),
            Variable::Local(id) if self.is_own(id) => ("local", self.tree.local(id).name),
            Variable::Local(id) => ("upvalue", self.tree.local(id).name),
        };
        Origin { kind, name: self.string(name) }
    }
}
