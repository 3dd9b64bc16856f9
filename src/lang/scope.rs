//! What each name and `goto` refers to, worked out as the parser goes.

use super::ast::{LabelId, Local, LocalId, LocalKind, Symbol, Variable};
use super::{Diagnostic, Span};
use crate::cart::p8scii;
use std::collections::HashMap;

/// PICO-8 declares these as locals ahead of a cart's code, so they outlive a change of `_ENV`.
#[rustfmt::skip]
pub const LOCAL_BUILTINS: [&str; 58] = [
    "time", "sub", "chr", "ord", "tostr", "tonum", "add", "del", "deli", "clip", "color", "pal",
    "palt", "fillp", "pget", "pset", "sget", "sset", "fget", "fset", "circ", "circfill", "rect",
    "rectfill", "oval", "ovalfill", "line", "spr", "sspr", "mget", "mset", "tline", "peek", "poke",
    "peek2", "poke2", "peek4", "poke4", "memcpy", "memset", "max", "min", "mid", "flr", "ceil",
    "cos", "sin", "atan2", "srand", "band", "bor", "bxor", "bnot", "shl", "shr", "lshr", "rotl",
    "rotr",
];

const ENV_SYMBOL: Symbol = Symbol(0);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    Function,
    Loop,
    Plain,
}

struct Block {
    kind: BlockKind,
    /// How many locals were in scope when it began.
    outer_locals: usize,
    labels: HashMap<Symbol, LabelId>,
    /// Those that have yet to find their label, by its name.
    gotos: HashMap<Symbol, Vec<PendingGoto>>,
}

struct PendingGoto {
    index: usize,
    span: Span,
    locals_in_scope: usize,
}

#[derive(Default)]
pub struct Scopes {
    pub symbols: Vec<Box<[u8]>>,
    pub locals: Vec<Local>,
    pub goto_targets: Vec<LabelId>,
    pub errors: Vec<Diagnostic>,
    symbol_ids: HashMap<Box<[u8]>, Symbol>,
    /// By symbol, the local that it now names.
    bindings: Vec<Option<LocalId>>,
    /// The locals in scope, each with the one that it hides.
    active: Vec<(LocalId, Option<LocalId>)>,
    blocks: Vec<Block>,
    depth: usize,
    labels: u32,
}

impl Scopes {
    /// Open at the top level, with `_ENV` and the builtins declared.
    pub fn new() -> Scopes {
        let mut scopes = Scopes::default();
        for name in ["_ENV"].iter().chain(&LOCAL_BUILTINS) {
            let symbol = scopes.intern(name.as_bytes());
            scopes.declare(symbol, Span::default());
        }
        scopes.enter(BlockKind::Function);
        scopes
    }

    pub fn intern(&mut self, text: &[u8]) -> Symbol {
        if let Some(&symbol) = self.symbol_ids.get(text) {
            return symbol;
        }
        let symbol = Symbol(self.symbols.len() as u32);
        self.symbols.push(text.into());
        self.symbol_ids.insert(text.into(), symbol);
        self.bindings.push(None);
        symbol
    }

    pub fn enter(&mut self, kind: BlockKind) {
        self.depth += usize::from(kind == BlockKind::Function && !self.blocks.is_empty());
        let (labels, gotos) = Default::default();
        self.blocks.push(Block { kind, outer_locals: self.active.len(), labels, gotos });
    }

    pub fn leave(&mut self) {
        let Some(block) = self.blocks.pop() else { return };
        for (local, hidden) in self.active.drain(block.outer_locals..).rev() {
            self.bindings[self.locals[local.0 as usize].name.0 as usize] = hidden;
        }
        for (name, gotos) in block.gotos {
            for goto in gotos {
                if block.kind == BlockKind::Function {
                    let message = format!("no visible label '{}' for goto", self.spell(name));
                    self.errors.push(Diagnostic { span: goto.span, message });
                } else {
                    self.seek_label(
                        name,
                        PendingGoto { locals_in_scope: block.outer_locals, ..goto },
                    );
                }
            }
        }
        if block.kind == BlockKind::Function {
            self.depth = self.depth.saturating_sub(1);
        }
    }

    pub fn in_loop(&self) -> bool {
        let mut kinds = self.blocks.iter().rev().map(|block| block.kind);
        kinds.find(|&kind| kind != BlockKind::Plain) == Some(BlockKind::Loop)
    }

    pub fn declare(&mut self, name: Symbol, span: Span) -> LocalId {
        let kind = match &self.blocks[..] {
            [] => LocalKind::Predeclared,
            [top] if top.labels.is_empty() => LocalKind::TopLevel,
            _ => LocalKind::Inner,
        };
        let id = LocalId(self.locals.len() as u32);
        let depth = self.depth;
        self.locals.push(Local { name, span, kind, depth, captured: false, assigned: false });
        self.active.push((id, self.bindings[name.0 as usize].replace(id)));
        id
    }

    pub fn resolve(&mut self, name: Symbol) -> Variable {
        let binding = self.bindings[name.0 as usize];
        let id = binding.or(self.bindings[ENV_SYMBOL.0 as usize]).unwrap_or(LocalId::ENV);
        let local = &mut self.locals[id.0 as usize];
        local.captured |= local.depth != self.depth;
        if binding.is_some() { Variable::Local(id) } else { Variable::Free { name, env: id } }
    }

    pub fn goto(&mut self, name: Symbol, span: Span) -> usize {
        let index = self.goto_targets.len();
        self.goto_targets.push(LabelId(0));
        self.seek_label(name, PendingGoto { index, span, locals_in_scope: self.active.len() });
        index
    }

    fn seek_label(&mut self, name: Symbol, goto: PendingGoto) {
        let Some(block) = self.blocks.last_mut() else { return };
        match block.labels.get(&name) {
            Some(&label) => self.goto_targets[goto.index] = label,
            None => block.gotos.entry(name).or_default().push(goto),
        }
    }

    /// A label that `ends_block` lies outside the scope of that block's locals.
    pub fn label(&mut self, name: Symbol, span: Span, ends_block: bool) -> LabelId {
        let label = LabelId(self.labels);
        self.labels += 1;
        let Some(block) = self.blocks.last_mut() else { return label };
        let locals_in_scope = if ends_block { block.outer_locals } else { self.active.len() };
        let gotos = block.gotos.remove(&name).unwrap_or_default();
        if block.labels.insert(name, label).is_some() {
            let message = format!("label '{}' is already defined", self.spell(name));
            self.errors.push(Diagnostic { span, message });
        }
        for goto in gotos {
            self.goto_targets[goto.index] = label;
            if goto.locals_in_scope < locals_in_scope {
                let (skipped, _) = self.active[goto.locals_in_scope];
                let local = self.spell(self.locals[skipped.0 as usize].name);
                let name = self.spell(name);
                let message = format!("'goto {name}' jumps into the scope of local '{local}'");
                self.errors.push(Diagnostic { span: goto.span, message });
            }
        }
        label
    }

    fn spell(&self, name: Symbol) -> String {
        p8scii::to_unicode(&self.symbols[name.0 as usize])
    }
}
