//! Every node of a tree, parents first and in the order of the code.

use super::ast::*;

#[derive(Clone, Copy)]
pub enum Node<'a> {
    /// With the offset up to which its locals are in scope.
    Block(&'a Block, u32),
    Statement(&'a Statement),
    Expr(&'a Expr),
    Function(&'a Function),
}

impl<'a> Node<'a> {
    pub fn walk(self, visit: &mut impl FnMut(Node<'a>)) {
        visit(self);
        self.children(&mut |child| child.walk(visit));
    }

    pub fn children(self, each: &mut dyn FnMut(Node<'a>)) {
        match self {
            Node::Block(block, _) => block.iter().map(Node::Statement).for_each(each),
            Node::Function(function) => each(Node::Block(&function.body, function.span.end)),
            Node::Statement(statement) => statement_parts(statement, each),
            Node::Expr(expr) => expr_parts(expr, each),
        }
    }
}

fn statement_parts<'a>(statement: &'a Statement, each: &mut dyn FnMut(Node<'a>)) {
    use StatementKind::*;
    let body = |block| Node::Block(block, statement.span.end);
    match &statement.kind {
        Local(_, values) | Return(values) => values.iter().map(Node::Expr).for_each(each),
        LocalFunction(_, function) => each(Node::Function(function)),
        Assign(targets, values) => targets.iter().chain(values).map(Node::Expr).for_each(each),
        Compound(target, _, value) => [target, value].map(Node::Expr).into_iter().for_each(each),
        Call(call) => each(Node::Expr(call)),
        Do(block) => each(body(block)),
        If(branches, otherwise) => {
            let last = otherwise.iter().flatten().next().map(|first| first.span.start);
            for (index, (condition, block)) in branches.iter().enumerate() {
                let next = branches.get(index + 1).map(|(next, _)| next.span.start);
                each(Node::Expr(condition));
                each(Node::Block(block, next.or(last).unwrap_or(statement.span.end)));
            }
            otherwise.iter().map(body).for_each(each);
        }
        While(condition, block) => [Node::Expr(condition), body(block)].into_iter().for_each(each),
        Repeat(block, condition) => [body(block), Node::Expr(condition)].into_iter().for_each(each),
        NumericFor(_, values, block) | GenericFor(_, values, block) => {
            values.iter().map(Node::Expr).chain([body(block)]).for_each(each)
        }
        Break | Goto(_) | Label(_) => {}
    }
}

fn expr_parts<'a>(expr: &'a Expr, each: &mut dyn FnMut(Node<'a>)) {
    use ExprKind::*;
    match &expr.kind {
        Nil | Boolean(_) | Number(_) | Text(_) | Varargs | Variable(_) => {}
        Function(function) => each(Node::Function(function)),
        Table(fields) => {
            let parts = fields.iter().flat_map(|field| field.key.iter().chain([&field.value]));
            parts.map(Node::Expr).for_each(each)
        }
        Parenthesised(inner) | Unary(_, inner) => each(Node::Expr(inner)),
        Binary(first, links) => {
            each(Node::Expr(first));
            links.iter().map(|link| Node::Expr(&link.operand)).for_each(each)
        }
        Concat(operands) | And(operands) | Or(operands) => {
            operands.iter().map(Node::Expr).for_each(each)
        }
        Path(base, suffixes) => {
            each(Node::Expr(base));
            let parts = suffixes.iter().flat_map(|suffix| match &suffix.kind {
                SuffixKind::Index(key) => std::slice::from_ref(key),
                SuffixKind::Call(arguments) | SuffixKind::Method(_, arguments) => arguments,
            });
            parts.map(Node::Expr).for_each(each)
        }
    }
}
