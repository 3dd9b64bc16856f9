//! The other carts that a game loads or reads, which must go out with it.

use super::Sandbox;
use crate::cart::p8scii;
use crate::console::{CartName, Host, Program, Refusal};
use crate::lang::lexer::{Dialect, Lexer, unquote};
use crate::lang::token::{Kind, Token};

#[derive(Default)]
pub struct Companions {
    /// By path from the first cart's folder.
    pub carts: Vec<(String, Program)>,
    /// Whether some name is worked out as the game runs, so that a cart may be missing.
    pub has_computed_names: bool,
}

impl Companions {
    /// Those in `chosen`, those that the game names, and those that they name in turn.
    pub fn find(
        first: &Program,
        chosen: &[String],
        sandbox: &mut Sandbox,
    ) -> Result<Self, Refusal> {
        let mut found = Companions::default();
        chosen.iter().try_for_each(|name| found.add(None, name, sandbox))?;
        found.add_named(None, first.source.bytes(), sandbox);
        let mut next = 0;
        while let Some((name, program)) = found.carts.get(next).cloned() {
            found.add_named(Some(&name), program.source.bytes(), sandbox);
            next += 1;
        }
        Ok(found)
    }

    fn add(
        &mut self,
        from: Option<&str>,
        name: &str,
        sandbox: &mut Sandbox,
    ) -> Result<(), Refusal> {
        if let (Some(path), program) = sandbox.load(CartName { from, name: Some(name) })?
            && self.carts.iter().all(|(known, _)| *known != path)
        {
            self.carts.push((path, program));
        }
        Ok(())
    }

    fn add_named(&mut self, from: Option<&str>, code: &[u8], sandbox: &mut Sandbox) {
        let tokens = Lexer::new(code, Dialect::default()).filter(|it| it.kind != Kind::Comment);
        let tokens: Vec<Token> = tokens.collect();
        let arguments: Vec<_> =
            (0..tokens.len()).filter_map(|at| cart_argument(code, &tokens, at)).collect();
        let is_computed =
            arguments.iter().any(|it| !matches!(it, [Token { kind: Kind::Text, .. }]));
        self.has_computed_names |= is_computed;
        // A computed name is often a choice among strings elsewhere in the code.
        let candidates = if is_computed { tokens.clone() } else { arguments.concat() };
        let texts = candidates.iter().filter(|token| token.kind == Kind::Text);
        let mut names: Vec<_> = texts
            .flat_map(|token| unquote(token.span.of(code)))
            .map(|it| p8scii::to_unicode(&it))
            .collect();
        names.sort();
        names.dedup();
        if is_computed {
            let beside = sandbox.list(CartName { from, name: None }).unwrap_or_default();
            let is_numbered = |file: &String| names.iter().any(|name| is_one_of_series(file, name));
            let series: Vec<_> = beside.into_iter().filter(is_numbered).collect();
            names.extend(series);
        }
        for name in names {
            // A game may name a cart that it has yet to make, or one that it can do without.
            _ = self.add(from, name.trim_start_matches('#'), sandbox);
        }
    }
}

/// Whether `file` is `name` and a number, as `level_2.p8` is for `level`.
fn is_one_of_series(file: &str, name: &str) -> bool {
    let rest = file.split('.').next().and_then(|stem| stem.strip_prefix(name));
    let number = rest.map(|rest| rest.trim_start_matches(['_', '-']));
    !name.is_empty() && number.is_some_and(|number| number.parse::<u16>().is_ok())
}

/// If a call that takes a cart's name starts at token `at`, the tokens of that name.
fn cart_argument<'t>(code: &[u8], tokens: &'t [Token], at: usize) -> Option<&'t [Token]> {
    let position = match tokens[at].span.of(code) {
        b"load" => 0,
        b"reload" => 3,
        _ => return None,
    };
    let before = at.checked_sub(1).map(|before| tokens[before].kind);
    if matches!(before, Some(Kind::Dot | Kind::Colon | Kind::Function)) {
        return None;
    }
    let rest = &tokens[at + 1..];
    match rest.first()?.kind {
        Kind::Text if position == 0 => Some(&rest[..1]),
        Kind::OpenParen => arguments(&rest[1..]).nth(position).filter(|name| !name.is_empty()),
        _ => None,
    }
}

/// The arguments of a call, given the tokens after its opening bracket.
fn arguments(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let nesting = |token: &Token| match token.kind {
        Kind::OpenParen | Kind::OpenBrace | Kind::OpenBracket => 1,
        Kind::CloseParen | Kind::CloseBrace | Kind::CloseBracket => -1,
        _ => 0,
    };
    let depths = tokens.iter().scan(0, |depth, token| {
        *depth += nesting(token);
        (*depth >= 0).then_some(())
    });
    let mut depth = 0;
    tokens[..depths.count()].split(move |token| {
        depth += nesting(token);
        depth == 0 && token.kind == Kind::Comma
    })
}
