//! The syntax tree, with every name already resolved.
//!
//! Chains of operators, calls and `elseif` are flat lists, so a tree is never deeper than the
//! parser's nesting limit and any walk may recurse.

use super::Span;
use crate::cart::Fix;

#[derive(Debug)]
pub struct Tree {
    pub main: Function,
    /// Returns the variables that `parse` was asked to export, as the end of the code sees them.
    pub exports: Function,
    pub locals: Vec<Local>,
    /// The label that each `goto` leads to.
    pub goto_targets: Vec<LabelId>,
    pub symbols: Vec<Box<[u8]>>,
}

impl Tree {
    pub fn text(&self, symbol: Symbol) -> &[u8] {
        &self.symbols[symbol.0 as usize]
    }

    pub fn local(&self, id: LocalId) -> &Local {
        &self.locals[id.0 as usize]
    }
}

/// A name or string; equal texts have equal symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocalId(pub u32);

impl LocalId {
    /// The chunk's own `_ENV`, which starts as the global table.
    pub const ENV: LocalId = LocalId(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LabelId(pub u32);

#[derive(Debug)]
pub struct Local {
    pub name: Symbol,
    pub span: Span,
    pub kind: LocalKind,
    /// How many functions enclose it; the top level is 0.
    pub depth: usize,
    /// Whether an inner function uses it.
    pub captured: bool,
    /// Whether its value can change after an inner function has seen it.
    pub assigned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalKind {
    /// `_ENV` or a builtin, declared ahead of the code.
    Predeclared,
    /// Declared at the top level, where it can come into being only once.
    TopLevel,
    Inner,
}

#[derive(Clone, Copy, Debug)]
pub enum Variable {
    Local(LocalId),
    /// A field of the `_ENV` in scope.
    Free {
        name: Symbol,
        env: LocalId,
    },
}

#[derive(Debug, Default)]
pub struct Function {
    /// The text that it is declared as or assigned to.
    pub name: Option<Span>,
    pub parameters: Vec<LocalId>,
    pub has_varargs: bool,
    pub body: Block,
    pub span: Span,
}

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Local(Vec<LocalId>, Vec<Expr>),
    LocalFunction(LocalId, Box<Function>),
    /// Also `function name() ... end`.
    Assign(Vec<Expr>, Vec<Expr>),
    Compound(Expr, BinaryOp, Expr),
    Call(Expr),
    Do(Block),
    If(Vec<(Expr, Block)>, Option<Block>),
    While(Expr, Block),
    Repeat(Block, Expr),
    /// Start, limit and perhaps a step.
    NumericFor(LocalId, Vec<Expr>, Block),
    GenericFor(Vec<LocalId>, Vec<Expr>, Block),
    Return(Vec<Expr>),
    Break,
    /// An index into `Tree::goto_targets`.
    Goto(usize),
    Label(LabelId),
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Nil,
    Boolean(bool),
    Number(Fix),
    Text(Symbol),
    Varargs,
    Variable(Variable),
    Function(Box<Function>),
    Table(Vec<Field>),
    Parenthesised(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    /// Folded from the left. Never holds `and`, `or` or `..`.
    Binary(Box<Expr>, Vec<Link>),
    Concat(Vec<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// `a.b[c]:d(e)`. The `?` shorthand is a call to `print`.
    Path(Box<Expr>, Vec<Suffix>),
}

#[derive(Debug)]
pub struct Link {
    pub op: BinaryOp,
    pub op_span: Span,
    pub operand: Expr,
}

#[derive(Debug)]
pub struct Suffix {
    pub kind: SuffixKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum SuffixKind {
    /// `[key]`, or `.name` with the name as a string.
    Index(Expr),
    Call(Vec<Expr>),
    Method(Symbol, Vec<Expr>),
}

/// An item of a table constructor. `name=value` has the name as a string key.
#[derive(Debug)]
pub struct Field {
    pub key: Option<Expr>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Length,
    BitNot,
    Peek,
    Peek2,
    Peek4,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightLogical,
    RotateLeft,
    RotateRight,
    Concat,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
}

impl BinaryOp {
    /// Unary operators bind this tightly: more than all but `^`.
    pub const UNARY_PRECEDENCE: u8 = 11;

    pub fn precedence(self) -> u8 {
        use BinaryOp::*;
        match self {
            Or => 1,
            And => 2,
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => 3,
            BitOr => 4,
            BitXor => 5,
            BitAnd => 6,
            ShiftLeft | ShiftRight | ShiftRightLogical | RotateLeft | RotateRight => 7,
            Concat => 8,
            Add | Subtract => 9,
            Multiply | Divide | FloorDivide | Modulo => 10,
            Power => 12,
        }
    }

    pub fn is_comparison(self) -> bool {
        self.precedence() == BinaryOp::Equal.precedence()
    }

    /// The result on two numbers, for the operators that give a number.
    #[inline(always)]
    pub fn apply(self, a: Fix, b: Fix) -> Option<Fix> {
        use BinaryOp::*;
        Some(match self {
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide => a / b,
            FloorDivide => (a / b).floor(),
            Modulo => a % b,
            Power => a.pow(b),
            BitAnd => Fix(a.0 & b.0),
            BitOr => Fix(a.0 | b.0),
            BitXor => Fix(a.0 ^ b.0),
            ShiftLeft => a.shift_left(b),
            ShiftRight => a.shift_right(b),
            ShiftRightLogical => a.shift_right_logical(b),
            RotateLeft => a.rotate_left(b),
            RotateRight => a.rotate_right(b),
            _ => return None,
        })
    }
}

impl Expr {
    pub fn is_call(&self) -> bool {
        self.last_suffix().is_some_and(|last| !matches!(last, SuffixKind::Index(_)))
    }

    /// Whether it may stand for any number of values at the end of a list.
    pub fn has_many_values(&self) -> bool {
        self.is_call() || matches!(self.kind, ExprKind::Varargs)
    }

    pub fn is_assignable(&self) -> bool {
        matches!(self.kind, ExprKind::Variable(_))
            || matches!(self.last_suffix(), Some(SuffixKind::Index(_)))
    }

    fn last_suffix(&self) -> Option<&SuffixKind> {
        match &self.kind {
            ExprKind::Path(_, suffixes) => suffixes.last().map(|last| &last.kind),
            _ => None,
        }
    }
}
