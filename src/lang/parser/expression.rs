use super::{Parse, Parser};
use crate::cart::Fix;
use crate::lang::ast::*;
use crate::lang::lexer::unquote;
use crate::lang::scope::BlockKind;
use crate::lang::token::{Kind, Token};
use crate::lang::{Diagnostic, Span};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parse<Expr> {
        self.tighter_than(0)
    }

    pub(super) fn expressions(&mut self) -> Parse<Vec<Expr>> {
        self.list(Self::expression)
    }

    fn tighter_than(&mut self, precedence: u8) -> Parse<Expr> {
        self.nested(|parser| {
            let mut left = parser.unary()?;
            while let Some(op) = parser.binary_operator().filter(|op| op.precedence() > precedence)
            {
                let op_span = parser.advance().span;
                let groups_right = u8::from(op == BinaryOp::Power);
                let operand = parser.tighter_than(op.precedence() - groups_right)?;
                left = join(left, Link { op, op_span, operand });
            }
            Ok(left)
        })
    }

    fn binary_operator(&self) -> Option<BinaryOp> {
        match self.peek().kind {
            _ if !self.continues() => None,
            Kind::Operator(op) => Some(op),
            Kind::Tilde => Some(BinaryOp::BitXor),
            _ => None,
        }
    }

    fn unary(&mut self) -> Parse<Expr> {
        let op = match self.peek().kind {
            Kind::Operator(BinaryOp::Subtract) => UnaryOp::Negate,
            Kind::Operator(BinaryOp::Modulo) => UnaryOp::Peek2,
            Kind::Not => UnaryOp::Not,
            Kind::Hash => UnaryOp::Length,
            Kind::Tilde => UnaryOp::BitNot,
            Kind::At => UnaryOp::Peek,
            Kind::Dollar => UnaryOp::Peek4,
            _ => return self.operand(),
        };
        let start = self.advance().span;
        let operand = self.tighter_than(BinaryOp::UNARY_PRECEDENCE)?;
        Ok(self.expr_from(start, ExprKind::Unary(op, Box::new(operand))))
    }

    /// An expression that began at `start` and ends with the token just read.
    pub(super) fn expr_from(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: start.to(self.previous().span) }
    }

    fn operand(&mut self) -> Parse<Expr> {
        let token = self.peek();
        let kind = match token.kind {
            Kind::Nil => ExprKind::Nil,
            Kind::True => ExprKind::Boolean(true),
            Kind::False => ExprKind::Boolean(false),
            Kind::Number => {
                let number = Fix::parse(token.span.of(self.code));
                ExprKind::Number(number.ok_or_else(|| self.unexpected("malformed number"))?)
            }
            Kind::Ellipsis if self.has_varargs => ExprKind::Varargs,
            Kind::Ellipsis => {
                return Err(self.unexpected("cannot use '...' outside a vararg function"));
            }
            Kind::Text => return self.text(),
            Kind::OpenBrace => return self.table(),
            Kind::Question => return self.short_print(),
            // A declaration, which must not be taken for the rest of a half-typed line above it.
            Kind::Function
                if token.starts_line && self.tokens[self.next + 1].kind == Kind::Name =>
            {
                let span = self.previous().span;
                let complaint = format!("a value is expected after '{}'", self.spell(span));
                return Err(Diagnostic { span, ..self.unexpected(&complaint) });
            }
            Kind::Function => {
                self.advance();
                let function = self.function(token, None, false)?;
                return Ok(self.expr_from(token.span, ExprKind::Function(function)));
            }
            _ => return self.path(),
        };
        self.advance();
        Ok(Expr { kind, span: token.span })
    }

    fn text(&mut self) -> Parse<Expr> {
        let span = self.advance().span;
        let bytes = unquote(span.of(self.code)).map_err(|offset| {
            let start = span.start + offset as u32;
            let span = Span { start, end: start + 2 };
            let message = format!("invalid escape sequence '{}'", self.spell(span));
            Diagnostic { span, message }
        })?;
        Ok(Expr { kind: ExprKind::Text(self.scopes.intern(&bytes)), span })
    }

    pub(super) fn variable(&mut self, name: Symbol, span: Span) -> Expr {
        Expr { kind: ExprKind::Variable(self.scopes.resolve(name)), span }
    }

    pub(super) fn short_print(&mut self) -> Parse<Expr> {
        let start = self.advance().span;
        let name = self.scopes.intern(b"print");
        let print = self.variable(name, start);
        let arguments = if self.peek().starts_line {
            Vec::new()
        } else {
            self.with_line_stop(true, Self::expressions)?
        };
        let call =
            Suffix { kind: SuffixKind::Call(arguments), span: start.to(self.previous().span) };
        Ok(self.expr_from(start, ExprKind::Path(Box::new(print), vec![call])))
    }

    fn with_line_stop<T>(&mut self, stops: bool, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.stops_at_line_end, stops);
        let result = inner(self);
        self.stops_at_line_end = outer;
        result
    }

    /// Reads the opening bracket that is next, then `inner`, then the closing one.
    fn bracketed<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        let opener = self.advance();
        let result = self.with_line_stop(false, inner)?;
        let closed = match opener.kind {
            Kind::OpenBracket => self.close(Kind::CloseBracket, "]", opener),
            Kind::OpenBrace => self.close(Kind::CloseBrace, "}", opener),
            _ => self.close(Kind::CloseParen, ")", opener),
        };
        match closed {
            // A function in here that lacks an `end` holds the rest of the code, which must stand.
            Err(error) if self.at(Kind::EndOfCode) => self.report(error),
            closed => closed?,
        }
        Ok(result)
    }

    pub(super) fn path(&mut self) -> Parse<Expr> {
        let start = self.peek().span;
        let base = match self.peek().kind {
            Kind::Name => {
                let (name, span) = self.name()?;
                self.variable(name, span)
            }
            Kind::OpenParen => {
                let inner = self.bracketed(Self::expression)?;
                self.expr_from(start, ExprKind::Parenthesised(Box::new(inner)))
            }
            _ => return Err(self.unexpected("unexpected symbol")),
        };
        let mut suffixes = Vec::new();
        while let Some(suffix) = self.suffix()? {
            suffixes.push(suffix);
        }
        Ok(self.path_of(base, suffixes))
    }

    pub(super) fn path_of(&self, base: Expr, suffixes: Vec<Suffix>) -> Expr {
        if suffixes.is_empty() {
            return base;
        }
        self.expr_from(base.span, ExprKind::Path(Box::new(base), suffixes))
    }

    fn suffix(&mut self) -> Parse<Option<Suffix>> {
        let start = self.peek().span;
        let kind = match self.peek().kind {
            _ if !self.continues() => return Ok(None),
            Kind::Dot => return self.field_suffix().map(Some),
            Kind::OpenBracket => SuffixKind::Index(self.bracketed(Self::expression)?),
            Kind::Colon => {
                self.advance();
                SuffixKind::Method(self.name()?.0, self.arguments()?)
            }
            Kind::OpenParen | Kind::OpenBrace | Kind::Text => SuffixKind::Call(self.arguments()?),
            _ => return Ok(None),
        };
        Ok(Some(Suffix { kind, span: start.to(self.previous().span) }))
    }

    /// A dot or colon and the name after it.
    pub(super) fn field_suffix(&mut self) -> Parse<Suffix> {
        let start = self.advance().span;
        let key = self.name_as_text()?;
        Ok(Suffix { span: start.to(key.span), kind: SuffixKind::Index(key) })
    }

    fn name_as_text(&mut self) -> Parse<Expr> {
        let (name, span) = self.name()?;
        Ok(Expr { kind: ExprKind::Text(name), span })
    }

    fn arguments(&mut self) -> Parse<Vec<Expr>> {
        match self.peek().kind {
            Kind::Text => Ok(vec![self.text()?]),
            Kind::OpenBrace => Ok(vec![self.table()?]),
            Kind::OpenParen => self.bracketed(|parser| {
                if parser.at(Kind::CloseParen) { Ok(Vec::new()) } else { parser.expressions() }
            }),
            _ => Err(self.unexpected("function arguments expected")),
        }
    }

    fn table(&mut self) -> Parse<Expr> {
        let start = self.peek().span;
        let fields = self.bracketed(|parser| {
            let mut fields = Vec::new();
            while !parser.at(Kind::CloseBrace) {
                fields.push(parser.field()?);
                if !parser.eat(Kind::Comma) && !parser.eat(Kind::Semicolon) {
                    break;
                }
            }
            Ok(fields)
        })?;
        Ok(self.expr_from(start, ExprKind::Table(fields)))
    }

    fn field(&mut self) -> Parse<Field> {
        let key = match self.peek().kind {
            Kind::Name if self.tokens[self.next + 1].kind == Kind::Assign => self.name_as_text()?,
            Kind::OpenBracket => self.bracketed(Self::expression)?,
            _ => return Ok(Field { key: None, value: self.expression()? }),
        };
        self.expect(Kind::Assign, "=")?;
        let mut value = self.expression()?;
        name_function(&mut value, key.span);
        Ok(Field { key: Some(key), value })
    }

    /// Everything from the parameter list to `end`.
    pub(super) fn function(
        &mut self,
        keyword: Token,
        name: Option<Span>,
        is_method: bool,
    ) -> Parse<Box<Function>> {
        let outer_varargs = std::mem::replace(&mut self.has_varargs, false);
        let result = self.scoped(BlockKind::Function, |parser| {
            let parameters = parser.parameters(is_method)?;
            let body = parser.with_line_stop(false, |parser| parser.body_to_end(keyword))?;
            let span = keyword.span.to(parser.previous().span);
            Ok(Box::new(Function { name, parameters, has_varargs: parser.has_varargs, body, span }))
        });
        self.has_varargs = outer_varargs;
        result
    }

    fn parameters(&mut self, is_method: bool) -> Parse<Vec<LocalId>> {
        let mut parameters = Vec::new();
        if is_method {
            let name = self.scopes.intern(b"self");
            parameters.push(self.scopes.declare(name, self.previous().span));
        }
        if !self.at(Kind::OpenParen) {
            return Err(self.unexpected("'(' expected"));
        }
        self.bracketed(|parser| {
            let mut more = !parser.at(Kind::CloseParen);
            while more {
                parser.has_varargs = parser.eat(Kind::Ellipsis);
                if parser.has_varargs {
                    break;
                }
                let (name, span) = parser.name()?;
                parameters.push(parser.scopes.declare(name, span));
                more = parser.eat(Kind::Comma);
            }
            Ok(parameters)
        })
    }
}

/// An anonymous function goes by what it is assigned to.
pub(super) fn name_function(value: &mut Expr, name: Span) {
    if let ExprKind::Function(function) = &mut value.kind {
        function.name = Some(name);
    }
}

/// `left op right`, extending `left` where it is a chain of the same kind.
pub(super) fn join(mut left: Expr, link: Link) -> Expr {
    use ExprKind::{And, Binary, Concat, Or};
    let span = left.span.to(link.operand.span);
    match (link.op, &mut left.kind) {
        (BinaryOp::And, And(operands))
        | (BinaryOp::Or, Or(operands))
        | (BinaryOp::Concat, Concat(operands)) => operands.push(link.operand),
        (BinaryOp::And, _) => left = Expr { kind: And(vec![left, link.operand]), span },
        (BinaryOp::Or, _) => left = Expr { kind: Or(vec![left, link.operand]), span },
        (BinaryOp::Concat, _) => left = Expr { kind: Concat(vec![left, link.operand]), span },
        (_, Binary(_, links)) => links.push(link),
        _ => left = Expr { kind: Binary(Box::new(left), vec![link]), span },
    }
    Expr { span, ..left }
}
