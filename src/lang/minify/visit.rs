//! A walk of the tree, in the order of the text, that may change it.

use crate::lang::ast::*;

pub trait Visitor: Sized {
    fn function(&mut self, function: &mut Function) {
        self.block(&mut function.body);
    }

    fn block(&mut self, block: &mut Block) {
        block.iter_mut().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &mut Statement) {
        within_statement(self, statement);
    }

    fn expr(&mut self, expr: &mut Expr) {
        within_expr(self, expr);
    }

    fn exprs(&mut self, exprs: &mut [Expr]) {
        exprs.iter_mut().for_each(|expr| self.expr(expr));
    }

    /// What an assignment stores to.
    fn target(&mut self, target: &mut Expr) {
        self.expr(target);
    }
}

pub fn within_statement(visitor: &mut impl Visitor, statement: &mut Statement) {
    use StatementKind::*;
    match &mut statement.kind {
        Local(_, values) | Return(values) => visitor.exprs(values),
        LocalFunction(_, function) => visitor.function(function),
        Assign(targets, values) => {
            targets.iter_mut().for_each(|target| visitor.target(target));
            visitor.exprs(values);
        }
        Compound(target, _, value) => {
            visitor.target(target);
            visitor.expr(value);
        }
        Call(call) => visitor.expr(call),
        Do(body) => visitor.block(body),
        If(branches, otherwise) => {
            for (condition, body) in branches {
                visitor.expr(condition);
                visitor.block(body);
            }
            otherwise.iter_mut().for_each(|body| visitor.block(body));
        }
        While(condition, body) => {
            visitor.expr(condition);
            visitor.block(body);
        }
        Repeat(body, condition) => {
            visitor.block(body);
            visitor.expr(condition);
        }
        NumericFor(_, values, body) | GenericFor(_, values, body) => {
            visitor.exprs(values);
            visitor.block(body);
        }
        Break | Goto(_) | Label(_) => {}
    }
}

pub fn within_expr(visitor: &mut impl Visitor, expr: &mut Expr) {
    use ExprKind::*;
    match &mut expr.kind {
        Nil | Boolean(_) | Number(_) | Text(_) | Varargs | Variable(_) => {}
        Function(function) => visitor.function(function),
        Table(fields) => {
            for Field { key, value } in fields {
                key.iter_mut().chain([value]).for_each(|expr| visitor.expr(expr));
            }
        }
        Parenthesised(inner) | Unary(_, inner) => visitor.expr(inner),
        Binary(first, links) => {
            visitor.expr(first);
            links.iter_mut().for_each(|link| visitor.expr(&mut link.operand));
        }
        Concat(operands) | And(operands) | Or(operands) => visitor.exprs(operands),
        Path(base, suffixes) => {
            visitor.expr(base);
            for suffix in suffixes {
                match &mut suffix.kind {
                    SuffixKind::Index(key) => visitor.expr(key),
                    SuffixKind::Call(values) | SuffixKind::Method(_, values) => {
                        visitor.exprs(values)
                    }
                }
            }
        }
    }
}

/// Whether `is_wanted` holds for `expr` or anything in it, inner functions included.
pub fn contains(expr: &mut Expr, is_wanted: impl FnMut(&Expr) -> bool) -> bool {
    struct Search<F>(F, bool);
    impl<F: FnMut(&Expr) -> bool> Visitor for Search<F> {
        fn expr(&mut self, expr: &mut Expr) {
            self.1 = self.1 || self.0(expr);
            if !self.1 {
                within_expr(self, expr);
            }
        }
    }
    let mut search = Search(is_wanted, false);
    search.expr(expr);
    search.1
}

pub fn take(expr: &mut Expr) -> Expr {
    Expr { kind: std::mem::replace(&mut expr.kind, ExprKind::Nil), span: expr.span }
}

/// Whether it can give any number of values, at the end of a list.
pub fn is_open(expr: &Expr) -> bool {
    expr.is_call() || matches!(expr.kind, ExprKind::Varargs)
}

/// Whether evaluating this node, leaving aside its operands, calls a function.
pub fn makes_call(expr: &Expr) -> bool {
    let is_call = |suffix: &Suffix| !matches!(suffix.kind, SuffixKind::Index(_));
    matches!(&expr.kind, ExprKind::Path(_, suffixes) if suffixes.iter().any(is_call))
}
