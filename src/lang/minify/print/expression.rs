use super::super::literals::{self, is_name};
use super::Printer;
use crate::cart::Fix;
use crate::lang::ast::*;

/// Tighter than any operator.
const ATOM: u8 = u8::MAX;

fn precedence(expr: &Expr) -> u8 {
    match &expr.kind {
        ExprKind::Or(_) => BinaryOp::Or.precedence(),
        ExprKind::And(_) => BinaryOp::And.precedence(),
        ExprKind::Concat(_) => BinaryOp::Concat.precedence(),
        ExprKind::Binary(_, links) => links.last().map_or(ATOM, |last| last.op.precedence()),
        ExprKind::Unary(..) => BinaryOp::UNARY_PRECEDENCE,
        _ => ATOM,
    }
}

pub fn spelling(op: BinaryOp) -> &'static str {
    use BinaryOp::*;
    match op {
        Add => "+",
        Subtract => "-",
        Multiply => "*",
        Divide => "/",
        FloorDivide => "\\",
        Modulo => "%",
        Power => "^",
        BitAnd => "&",
        BitOr => "|",
        BitXor => "^^",
        ShiftLeft => "<<",
        ShiftRight => ">>",
        ShiftRightLogical => ">>>",
        RotateLeft => "<<>",
        RotateRight => ">><",
        Concat => "..",
        Equal => "==",
        NotEqual => "~=",
        Less => "<",
        LessOrEqual => "<=",
        Greater => ">",
        GreaterOrEqual => ">=",
        And => "and",
        Or => "or",
    }
}

fn unary_spelling(op: UnaryOp) -> &'static str {
    match op {
        UnaryOp::Negate => "-",
        UnaryOp::Not => "not",
        UnaryOp::Length => "#",
        UnaryOp::BitNot => "~",
        UnaryOp::Peek => "@",
        UnaryOp::Peek2 => "%",
        UnaryOp::Peek4 => "$",
    }
}

/// Whether it can stand before a suffix with no brackets.
pub fn is_prefix(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Variable(_) | ExprKind::Path(..) => true,
        ExprKind::Parenthesised(inner) => is_prefix(inner),
        _ => false,
    }
}

impl<'a> Printer<'a> {
    /// `is_open` if further values of the last one would be taken.
    pub(super) fn values(&mut self, values: &[Expr], is_open: bool) {
        self.list(values, |printer, value, is_last| printer.value(value, is_open && is_last));
    }

    fn value(&mut self, value: &Expr, is_open: bool) {
        self.bracketed_if(is_open && matches!(value.kind, ExprKind::Parenthesised(_)), value);
    }

    pub(super) fn bracketed_if(&mut self, is_needed: bool, expr: &Expr) {
        if is_needed {
            self.token("(");
            self.expr(expr);
            self.token(")");
        } else {
            self.expr(expr);
        }
    }

    /// A key that can be written as a name.
    pub(super) fn as_name(&self, key: &Expr) -> Option<&'a [u8]> {
        let ExprKind::Text(symbol) = key.kind else { return None };
        Some(self.tree.text(symbol)).filter(|text| is_name(text))
    }

    /// Where one value is wanted, and anything may stand.
    pub(super) fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Nil => self.token("nil"),
            ExprKind::Boolean(value) => self.token(value.to_string()),
            ExprKind::Number(value) => self.number(*value, true),
            ExprKind::Text(symbol) => {
                self.token(literals::text(self.tree.text(*symbol), expr.span.of(self.code)))
            }
            ExprKind::Varargs => self.token("..."),
            ExprKind::Variable(variable) => self.token(self.name_of(*variable)),
            ExprKind::Function(function) => {
                self.token("function");
                self.function(function, 0);
            }
            ExprKind::Table(fields) => self.table(fields),
            ExprKind::Parenthesised(inner) => self.expr(inner),
            ExprKind::Unary(op, operand) => {
                self.token(unary_spelling(*op));
                self.bracketed_if(precedence(operand) < BinaryOp::UNARY_PRECEDENCE, operand);
            }
            ExprKind::Binary(first, links) => self.binary(first, links),
            ExprKind::Concat(operands) => self.chain(BinaryOp::Concat, operands),
            ExprKind::And(operands) => self.chain(BinaryOp::And, operands),
            ExprKind::Or(operands) => self.chain(BinaryOp::Or, operands),
            ExprKind::Path(base, suffixes) => {
                self.bracketed_if(!is_prefix(base), base);
                suffixes.iter().for_each(|suffix| self.suffix(&suffix.kind));
            }
        }
    }

    fn number(&mut self, value: Fix, may_have_sign: bool) {
        let text = literals::number(value, may_have_sign);
        if text.starts_with('-') {
            self.token("-");
        }
        self.token(text.trim_start_matches('-'));
    }

    fn binary(&mut self, first: &Expr, links: &[Link]) {
        // `^` groups to the right, and binds more tightly than a sign on its left.
        match (links[0].op, &first.kind) {
            (BinaryOp::Power, ExprKind::Number(value)) => self.number(*value, false),
            (BinaryOp::Power, _) => self.bracketed_if(precedence(first) < ATOM, first),
            (op, _) => self.bracketed_if(precedence(first) < op.precedence(), first),
        }
        for Link { op, operand, .. } in links {
            self.token(spelling(*op));
            let loosest = (op.precedence() + 1).min(BinaryOp::UNARY_PRECEDENCE);
            self.bracketed_if(precedence(operand) < loosest, operand);
        }
    }

    fn chain(&mut self, op: BinaryOp, operands: &[Expr]) {
        for (index, operand) in operands.iter().enumerate() {
            if index > 0 {
                self.token(spelling(op));
            }
            // A metamethod can tell how `..` was grouped.
            let keeps_group = op == BinaryOp::Concat && index + 1 < operands.len();
            self.bracketed_if(
                precedence(operand) < op.precedence() + u8::from(keeps_group),
                operand,
            );
        }
    }

    fn table(&mut self, fields: &[Field]) {
        self.token("{");
        self.list(fields, |printer, Field { key, value }, is_last| {
            if let Some(key) = key {
                printer.key(key, "");
                printer.token("=");
            }
            printer.value(value, is_last && key.is_none());
        });
        self.token("}");
    }

    fn key(&mut self, key: &Expr, before_name: &str) {
        if let Some(name) = self.as_name(key) {
            self.token([before_name.as_bytes(), name].concat());
            self.last_token += before_name.len();
        } else {
            self.token("[");
            self.expr(key);
            self.token("]");
        }
    }

    pub(super) fn suffix(&mut self, suffix: &SuffixKind) {
        match suffix {
            SuffixKind::Index(key) => self.key(key, "."),
            SuffixKind::Call(arguments) => self.arguments(arguments),
            SuffixKind::Method(name, arguments) => {
                self.token(":");
                self.token(self.tree.text(*name));
                self.arguments(arguments);
            }
        }
    }

    fn arguments(&mut self, arguments: &[Expr]) {
        if let [only @ Expr { kind: ExprKind::Text(_) | ExprKind::Table(_), .. }] = arguments {
            return self.expr(only);
        }
        self.token("(");
        self.values(arguments, true);
        self.token(")");
    }
}
