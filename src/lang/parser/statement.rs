use super::expression::{join, name_function};
use super::{Parse, Parser};
use crate::lang::ast::*;
use crate::lang::scope::BlockKind;
use crate::lang::token::{Kind, Token};
use crate::lang::{Diagnostic, Span};

/// The line that a short `if` or `while` confines its body to.
type ShortLine = Option<u32>;

impl Parser<'_> {
    pub(super) fn statements(&mut self, short_line: ShortLine) -> Block {
        let mut block = Vec::new();
        while !self.at_block_end(short_line) {
            if self.eat(Kind::Semicolon) {
                continue;
            }
            if let Some(Statement { kind: StatementKind::Return(_), .. }) = block.last() {
                self.report(
                    self.unexpected("'return' must be last in its block, but more follows"),
                );
            }
            let (first, start) = (self.next, self.peek().span);
            match self.statement(short_line) {
                Ok(kind) => block.push(Statement { kind, span: start.to(self.previous().span) }),
                Err(error) => {
                    self.report(error);
                    self.recover(first);
                }
            }
        }
        block
    }

    fn at_block_end(&self, short_line: ShortLine) -> bool {
        self.peek().kind.ends_block() || !self.on_line(short_line)
    }

    fn on_line(&self, short_line: ShortLine) -> bool {
        short_line.is_none_or(|line| self.lines[self.next] == line)
    }

    /// Skips to where a statement may begin, past the one that began at token `first`.
    fn recover(&mut self, first: usize) {
        use Kind::*;
        if self.next == first {
            self.advance();
        }
        loop {
            match self.peek().kind {
                If | While | For | Repeat | Do | Function | Local | Return => return,
                Name | Question | Goto | DoubleColon if self.peek().starts_line => return,
                kind if kind.ends_block() => return,
                _ => self.advance(),
            };
        }
    }

    pub(super) fn scoped<T>(&mut self, kind: BlockKind, inner: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.enter(kind);
        let result = inner(self);
        self.scopes.leave();
        result
    }

    fn block(&mut self, kind: BlockKind, short_line: ShortLine) -> Parse<Block> {
        self.scoped(kind, |parser| parser.nested(|parser| Ok(parser.statements(short_line))))
    }

    /// Statements and their `end`, in the scope that is open.
    pub(super) fn body_to_end(&mut self, opener: Token) -> Parse<Block> {
        let body = self.nested(|parser| Ok(parser.statements(None)))?;
        self.end(opener);
        Ok(body)
    }

    /// A missing `end` is reported, but the block stands.
    fn end(&mut self, opener: Token) {
        if let Err(error) = self.close(Kind::End, "end", opener) {
            self.report(error);
        }
    }

    fn statement(&mut self, short_line: ShortLine) -> Parse<StatementKind> {
        let read: fn(&mut Self, Token) -> Parse<StatementKind> = match self.peek().kind {
            Kind::If => Self::conditional,
            Kind::While => Self::while_loop,
            Kind::For => Self::for_loop,
            Kind::Repeat => Self::repeat_loop,
            Kind::Do => Self::do_block,
            Kind::Function => Self::function_statement,
            Kind::Local => Self::local,
            Kind::Break => Self::break_statement,
            Kind::Goto => Self::goto,
            Kind::DoubleColon => Self::label,
            Kind::Return => return self.return_statement(short_line),
            Kind::Question => return Ok(StatementKind::Call(self.short_print()?)),
            _ => return self.assignment_or_call(),
        };
        let keyword = self.advance();
        read(self, keyword)
    }

    /// A condition and the word after it, or the line of a short body.
    fn condition(&mut self, words: &[Kind], spelling: &str) -> Parse<(Expr, ShortLine)> {
        let opens_with_paren = self.at(Kind::OpenParen);
        let condition = self.expression()?;
        if words.iter().any(|&word| self.eat(word)) {
            return Ok((condition, None));
        }
        if opens_with_paren || self.previous().kind == Kind::CloseParen {
            self.short_conditions.push(condition.span.end);
            return Ok((condition, Some(self.lines[self.next - 1])));
        }
        self.report(self.unexpected(&format!("'{spelling}' expected")));
        Ok((condition, None))
    }

    fn conditional(&mut self, keyword: Token) -> Parse<StatementKind> {
        let (condition, short_line) = self.condition(&[Kind::Then, Kind::Do], "then")?;
        let mut branches = vec![(condition, self.block(BlockKind::Plain, short_line)?)];
        while self.on_line(short_line) && self.eat(Kind::Elseif) {
            let condition = self.expression()?;
            if !self.eat(Kind::Do) {
                self.expect(Kind::Then, "then")?;
            }
            branches.push((condition, self.block(BlockKind::Plain, short_line)?));
        }
        let has_else = self.on_line(short_line) && self.eat(Kind::Else);
        let otherwise = has_else.then(|| self.block(BlockKind::Plain, short_line)).transpose()?;
        if short_line.is_none() {
            self.end(keyword);
        }
        Ok(StatementKind::If(branches, otherwise))
    }

    fn while_loop(&mut self, keyword: Token) -> Parse<StatementKind> {
        let (condition, short_line) = self.condition(&[Kind::Do], "do")?;
        let body = self.block(BlockKind::Loop, short_line)?;
        if short_line.is_none() {
            self.end(keyword);
        }
        Ok(StatementKind::While(condition, body))
    }

    fn for_loop(&mut self, keyword: Token) -> Parse<StatementKind> {
        let names = self.list(Self::name)?;
        let is_numeric = names.len() == 1 && self.eat(Kind::Assign);
        if !is_numeric && !self.eat(Kind::In) {
            return Err(self.unexpected("'=' or 'in' expected"));
        }
        let values = self.expressions()?;
        if is_numeric && !(2..=3).contains(&values.len()) {
            return Err(self.unexpected("a start, a limit and perhaps a step are expected"));
        }
        self.expect(Kind::Do, "do")?;
        self.scoped(BlockKind::Loop, |parser| {
            let locals = parser.declare(&names);
            let body = parser.scoped(BlockKind::Plain, |parser| parser.body_to_end(keyword))?;
            Ok(if is_numeric {
                StatementKind::NumericFor(locals[0], values, body)
            } else {
                StatementKind::GenericFor(locals, values, body)
            })
        })
    }

    fn declare(&mut self, names: &[(Symbol, Span)]) -> Vec<LocalId> {
        names.iter().map(|&(name, span)| self.scopes.declare(name, span)).collect()
    }

    fn repeat_loop(&mut self, keyword: Token) -> Parse<StatementKind> {
        self.scoped(BlockKind::Loop, |parser| {
            let body = parser.nested(|parser| Ok(parser.statements(None)))?;
            parser.close(Kind::Until, "until", keyword)?;
            Ok(StatementKind::Repeat(body, parser.expression()?))
        })
    }

    fn do_block(&mut self, keyword: Token) -> Parse<StatementKind> {
        self.scoped(BlockKind::Plain, |parser| parser.body_to_end(keyword)).map(StatementKind::Do)
    }

    fn function_statement(&mut self, keyword: Token) -> Parse<StatementKind> {
        let (name, span) = self.name()?;
        let base = self.variable(name, span);
        let mut suffixes = Vec::new();
        let mut is_method = false;
        while !is_method && (self.at(Kind::Dot) || self.at(Kind::Colon)) {
            is_method = self.at(Kind::Colon);
            suffixes.push(self.field_suffix()?);
        }
        let target = self.path_of(base, suffixes);
        self.note_assignment(&target)?;
        let function = self.function(keyword, Some(target.span), is_method)?;
        let value = self.expr_from(keyword.span, ExprKind::Function(function));
        Ok(StatementKind::Assign(vec![target], vec![value]))
    }

    fn local(&mut self, _: Token) -> Parse<StatementKind> {
        if self.at(Kind::Function) {
            return self.local_function();
        }
        let names = self.list(Self::name)?;
        let mut values = Vec::new();
        if let Kind::Compound(op) = self.peek().kind {
            let (name, span) = names[names.len() - 1];
            let old = self.variable(name, span);
            values = self.old_compound(old, op, "write 'local x=x+y' in full")?;
        } else if self.eat(Kind::Assign) {
            values = self.expressions()?;
        }
        for (value, &(_, span)) in values.iter_mut().zip(&names) {
            name_function(value, span);
        }
        Ok(StatementKind::Local(self.declare(&names), values))
    }

    fn local_function(&mut self) -> Parse<StatementKind> {
        let keyword = self.advance();
        let (name, span) = self.name()?;
        let id = self.scopes.declare(name, span);
        let function = self.function(keyword, Some(span), false)?;
        // A function that calls itself sees its variable before that has a value.
        let local = &mut self.scopes.locals[id.0 as usize];
        local.assigned |= local.captured;
        Ok(StatementKind::LocalFunction(id, function))
    }

    /// The values of a compound assignment that only the old text substitution allowed.
    fn old_compound(&mut self, target: Expr, op: BinaryOp, advice: &str) -> Parse<Vec<Expr>> {
        let op_span = self.advance().span;
        let message = format!("PICO-8 0.2.7 refuses '{}' here; {advice}", self.spell(op_span));
        self.old_syntax.push(Diagnostic { span: op_span, message });
        let mut values = self.expressions()?;
        let operand = values.remove(0);
        values.insert(0, join(target, Link { op, op_span, operand }));
        Ok(values)
    }

    fn assignment_or_call(&mut self) -> Parse<StatementKind> {
        let mut last_start = self.next;
        let mut targets = vec![self.path()?];
        if !matches!(self.peek().kind, Kind::Assign | Kind::Comma | Kind::Compound(_)) {
            let call = targets.pop().filter(Expr::is_call);
            return call.map(StatementKind::Call).ok_or_else(|| self.stray_expression(last_start));
        }
        while self.eat(Kind::Comma) {
            last_start = self.next;
            targets.push(self.path()?);
        }
        targets.iter().try_for_each(|target| self.note_assignment(target))?;
        let mut values = match self.peek().kind {
            Kind::Compound(op) if targets.len() == 1 => {
                self.advance();
                return Ok(StatementKind::Compound(targets.remove(0), op, self.expression()?));
            }
            Kind::Compound(op) => {
                let last = self.reread_target(last_start)?;
                self.old_compound(last, op, "give each target a statement of its own")?
            }
            _ => {
                self.expect(Kind::Assign, "=")?;
                self.expressions()?
            }
        };
        for (value, target) in values.iter_mut().zip(&targets) {
            name_function(value, target.span);
        }
        Ok(StatementKind::Assign(targets, values))
    }

    /// A second copy of the target that began at token `start` and has just been read.
    fn reread_target(&mut self, start: usize) -> Parse<Expr> {
        // Statements inside it would be read twice at every level.
        if self.tokens[start..self.next].iter().any(|token| token.kind == Kind::Function) {
            return Err(self.unexpected("'=' expected"));
        }
        self.next = start;
        self.path()
    }

    /// Points at the expression, since what follows it is often on a later line.
    fn stray_expression(&self, start: usize) -> Diagnostic {
        let span = self.tokens[start].span.to(self.previous().span);
        let complaint = format!("'=' or a call is expected after '{}'", self.spell(span));
        Diagnostic { span, ..self.unexpected(&complaint) }
    }

    fn note_assignment(&mut self, target: &Expr) -> Parse<()> {
        if !target.is_assignable() {
            let message = format!("cannot assign to '{}'", self.spell(target.span));
            return Err(Diagnostic { span: target.span, message });
        }
        if let ExprKind::Variable(Variable::Local(id)) = target.kind {
            self.scopes.locals[id.0 as usize].assigned = true;
        }
        Ok(())
    }

    fn return_statement(&mut self, short_line: ShortLine) -> Parse<StatementKind> {
        self.advance();
        let is_bare = self.at_block_end(short_line) || self.at(Kind::Semicolon);
        Ok(StatementKind::Return(if is_bare { Vec::new() } else { self.expressions()? }))
    }

    fn break_statement(&mut self, keyword: Token) -> Parse<StatementKind> {
        if !self.scopes.in_loop() {
            let message = "'break' is not inside a loop".into();
            return Err(Diagnostic { span: keyword.span, message });
        }
        Ok(StatementKind::Break)
    }

    fn goto(&mut self, keyword: Token) -> Parse<StatementKind> {
        let (name, span) = self.name()?;
        Ok(StatementKind::Goto(self.scopes.goto(name, keyword.span.to(span))))
    }

    fn label(&mut self, _: Token) -> Parse<StatementKind> {
        let (name, span) = self.name()?;
        self.expect(Kind::DoubleColon, "::")?;
        Ok(StatementKind::Label(self.scopes.label(name, span, self.only_labels_remain())))
    }

    /// `until` does not count as an end, since its condition sees the block's locals.
    fn only_labels_remain(&self) -> bool {
        let mut rest = self.tokens[self.next..].iter().map(|token| token.kind);
        for _ in 0..super::NESTING_LIMIT {
            match rest.next() {
                Some(Kind::Semicolon) => {}
                Some(Kind::DoubleColon) => _ = rest.nth(1),
                other => return other.is_some_and(|kind| kind.ends_block() && kind != Kind::Until),
            }
        }
        false
    }
}
