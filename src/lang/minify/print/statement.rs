use super::super::names::short_names;
use super::Printer;
use super::expression::{is_prefix, spelling};
use crate::lang::ast::*;

/// Whether it is written with a bracket first, which would carry on the statement before.
fn opens_with_bracket(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Path(inner, _) => !is_prefix(inner) || opens_with_bracket(inner),
        ExprKind::Parenthesised(inner) => opens_with_bracket(inner),
        _ => false,
    }
}

impl Printer<'_> {
    pub(super) fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(&statement.kind));
    }

    /// From the parameters to `end`, leaving out the first `implied` of them.
    pub(super) fn function(&mut self, function: &Function, implied: usize) {
        let parameters = &function.parameters[implied..];
        self.token("(");
        self.locals(parameters);
        if function.has_varargs {
            if !parameters.is_empty() {
                self.token(",");
            }
            self.token("...");
        }
        self.token(")");
        let outer = std::mem::take(&mut self.labels);
        self.block(&function.body);
        self.labels = outer;
        self.token("end");
    }

    fn statement(&mut self, statement: &StatementKind) {
        use StatementKind::*;
        match statement {
            Local(locals, values) => {
                self.token("local");
                self.locals(locals);
                if !values.is_empty() {
                    self.token("=");
                    self.values(values, values.len() < locals.len());
                }
            }
            LocalFunction(local, function) => {
                self.token("local");
                self.token("function");
                self.locals(&[*local]);
                self.function(function, 0);
            }
            Assign(targets, values) => self.assignment(targets, values),
            Compound(target, op, value) => {
                self.opening(target);
                self.token(format!("{}=", spelling(*op)));
                self.expr(value);
            }
            Call(call) => self.call(call),
            Do(body) => self.loop_body(body),
            If(branches, otherwise) => self.conditional(branches, otherwise.as_deref()),
            While(condition, body) => {
                self.token("while");
                self.expr(condition);
                self.loop_body(body);
            }
            Repeat(body, condition) => {
                self.token("repeat");
                self.block(body);
                self.token("until");
                self.expr(condition);
            }
            NumericFor(local, values, body) => self.for_loop(&[*local], "=", values, body),
            GenericFor(locals, values, body) => self.for_loop(locals, "in", values, body),
            Return(values) => {
                self.token("return");
                self.values(values, true);
            }
            Break => self.token("break"),
            Goto(index) => {
                self.token("goto");
                self.label(self.tree.goto_targets[*index]);
            }
            Label(label) => {
                self.token("::");
                self.label(*label);
                self.token("::");
            }
        }
    }

    fn opening(&mut self, expr: &Expr) {
        if opens_with_bracket(expr) {
            self.token(";");
        }
        self.expr(expr);
    }

    fn assignment(&mut self, targets: &[Expr], values: &[Expr]) {
        if let ([target], [Expr { kind: ExprKind::Function(function), .. }]) = (targets, values)
            && self.try_definition(target, function)
        {
            return;
        }
        self.opening(&targets[0]);
        for target in &targets[1..] {
            self.token(",");
            self.expr(target);
        }
        self.token("=");
        self.values(values, values.len() < targets.len());
    }

    /// `function a.b()`, if the target is made of names.
    fn try_definition(&mut self, target: &Expr, function: &Function) -> bool {
        let (base, suffixes) = match &target.kind {
            ExprKind::Path(base, suffixes) => (&**base, &suffixes[..]),
            _ => (target, &[][..]),
        };
        let name = |suffix: &Suffix| match &suffix.kind {
            SuffixKind::Index(key) => self.as_name(key),
            _ => None,
        };
        let names: Option<Vec<_>> = suffixes.iter().map(name).collect();
        let (ExprKind::Variable(_), Some(names)) = (&base.kind, names) else { return false };
        let is_self = |first: &LocalId| self.names[first.0 as usize] == b"self";
        let is_method = !names.is_empty() && function.parameters.first().is_some_and(is_self);
        self.token("function");
        self.expr(base);
        for (index, name) in names.iter().enumerate() {
            self.token(if is_method && index + 1 == names.len() { ":" } else { "." });
            self.token(name);
        }
        self.function(function, is_method.into());
        true
    }

    fn call(&mut self, call: &Expr) {
        let is_short = self.printed_values(call).is_some_and(|values| {
            self.try_shorthand(|printer| {
                printer.token("?");
                printer.values(values, true);
            })
        });
        if !is_short {
            self.opening(call);
        }
    }

    /// The arguments of a call that `?` can stand for.
    fn printed_values<'e>(&self, call: &'e Expr) -> Option<&'e [Expr]> {
        let ExprKind::Path(base, suffixes) = &call.kind else { return None };
        match (&base.kind, &suffixes[..]) {
            (ExprKind::Variable(callee), [Suffix { kind: SuffixKind::Call(values), .. }])
                if self.name_of(*callee) == b"print" && !values.is_empty() =>
            {
                Some(values)
            }
            _ => None,
        }
    }

    fn conditional(&mut self, branches: &[(Expr, Block)], otherwise: Option<&[Statement]>) {
        let is_flat = |statement: &Statement| match &statement.kind {
            StatementKind::Call(call) => self.printed_values(call).is_none(),
            StatementKind::Assign(_, values) => {
                !values.iter().any(|value| matches!(value.kind, ExprKind::Function(_)))
            }
            StatementKind::Compound(..) | StatementKind::Return(_) | StatementKind::Break => true,
            _ => false,
        };
        if let [(condition, body)] = branches
            && self.style.short_ifs
            && !body.is_empty()
            && body.iter().chain(otherwise.unwrap_or_default()).all(is_flat)
            && self.try_shorthand(|printer| {
                printer.token("if");
                printer.bracketed_if(true, condition);
                printer.block(body);
                printer.otherwise(otherwise);
            })
        {
            return;
        }
        for (index, (condition, body)) in branches.iter().enumerate() {
            self.token(if index == 0 { "if" } else { "elseif" });
            self.expr(condition);
            self.token("then");
            self.block(body);
        }
        self.otherwise(otherwise);
        self.token("end");
    }

    fn otherwise(&mut self, body: Option<&[Statement]>) {
        if let Some(body) = body {
            self.token("else");
            self.block(body);
        }
    }

    fn for_loop(&mut self, locals: &[LocalId], word: &str, values: &[Expr], body: &[Statement]) {
        self.token("for");
        self.locals(locals);
        self.token(word);
        self.values(values, word == "in");
        self.loop_body(body);
    }

    fn loop_body(&mut self, body: &[Statement]) {
        self.token("do");
        self.block(body);
        self.token("end");
    }

    fn label(&mut self, label: LabelId) {
        let index = self.labels.iter().position(|&known| known == label).unwrap_or_else(|| {
            self.labels.push(label);
            self.labels.len() - 1
        });
        self.token(&short_names(index + 1)[index]);
    }
}
