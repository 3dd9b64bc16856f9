//! Completion, signatures and what to say of the thing under the pointer.

use std::collections::HashSet;

use super::names::{Meaning, Use};
use super::typing::OpenCall;
use super::{Analysis, Definition, Typing, tightness};
use crate::lang::Span;
use crate::lang::api::{self, Entry};
use crate::lang::ast::{Expr, ExprKind, LocalId, SuffixKind, Symbol};
use crate::lang::walk::Node;

const KEYWORDS: &str = "and break do else elseif end false for function goto if in local nil not or repeat return then true until while";

/// In the order that they are offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CandidateKind {
    Local,
    Field,
    Function,
    Global,
    Builtin,
    Keyword,
    /// A field that has been seen only on other tables.
    OtherField,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub name: String,
    pub kind: CandidateKind,
    /// A function's parameters.
    pub parameters: Option<String>,
    pub help: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<String>,
    pub active: Option<usize>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    pub span: Span,
    /// As code.
    pub heading: String,
    pub text: String,
    pub example: Option<&'static str>,
}

/// What a number in a call stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asset {
    /// The first sprite, and how many across and down.
    Sprites(u8, (i32, i32)),
    Colour(u8),
    Sfx(u8),
    Music(u8),
}

impl Analysis {
    /// The locals that can be named at `offset`, innermost first.
    fn locals_at(&self, offset: u32) -> Vec<LocalId> {
        let scopes =
            self.names.scopes.iter().filter(|(_, it)| (it.start..=it.end).contains(&offset));
        let mut locals: Vec<LocalId> = scopes.map(|(id, _)| *id).collect();
        locals.sort_by_key(|id| std::cmp::Reverse(id.0));
        locals
    }

    fn symbol(&self, name: &str) -> Option<Symbol> {
        let name = crate::cart::p8scii::from_unicode(name);
        self.parsed.tree.symbols.iter().position(|it| **it == *name).map(|at| Symbol(at as u32))
    }

    /// The best first. The code may have changed a little since this analysis.
    pub fn completions(&self, offset: u32, typing: &Typing) -> Vec<Candidate> {
        use CandidateKind::*;
        let tree = &self.parsed.tree;
        let owner = typing.owner.map(|owner| self.symbol(owner));
        let fitting = tree
            .symbols
            .iter()
            .map(|name| str::from_utf8(name).is_ok_and(|it| tightness(it, typing.word).is_some()));
        let fitting: Vec<bool> = fitting.collect();
        let locals = if owner.is_none() { self.locals_at(offset) } else { Vec::new() };
        let mut found: Vec<(CandidateKind, Symbol, Option<&Definition>)> = Vec::new();
        let is_visible: HashSet<&LocalId> = locals.iter().collect();
        let mut seen = HashSet::new();
        for it in self.names.uses.iter().filter(|it| it.sets && fitting[it.symbol.0 as usize]) {
            let kind = match (it.meaning, owner) {
                (Meaning::Local(id), _) if is_visible.contains(&id) => Local,
                (Meaning::Global | Meaning::Either, None) => Global,
                (Meaning::Field, Some(owner)) if it.owner == owner => Field,
                (Meaning::Field | Meaning::Either, Some(_)) => OtherField,
                (Meaning::Field, None) if self.names.has_env => OtherField,
                _ => continue,
            };
            if seen.insert((it.symbol, kind as u8)) {
                let function = self.function_named(it);
                found.push((
                    if kind == Global && function.is_some() { Function } else { kind },
                    it.symbol,
                    function,
                ));
            }
        }
        // A method's `self` has no use that sets it.
        let unwritten =
            locals.iter().map(|&id| tree.local(id).name).filter(|it| fitting[it.0 as usize]);
        found.extend(unwritten.map(|symbol| (Local, symbol, None)));

        let own = found.into_iter().map(|(kind, symbol, function)| {
            let parameters = function.map(|it| it.parameters.join(", "));
            Candidate { name: self.spell(symbol), kind, parameters, help: "" }
        });
        let builtins = api::ENTRIES.iter().filter(|it| it.is_call()).flat_map(|entry| {
            let parameters = move || Some(entry.parameters().collect::<Vec<_>>().join(", "));
            entry.names().map(move |name| Candidate {
                name: name.into(),
                kind: Builtin,
                parameters: parameters(),
                help: &entry.text,
            })
        });
        let keywords = KEYWORDS
            .split(' ')
            .filter(|it| it.starts_with(typing.word))
            .map(|it| Candidate { name: it.into(), kind: Keyword, parameters: None, help: "" });
        let all = own.chain(builtins.chain(keywords).filter(|_| owner.is_none()));
        let ranked = all.filter_map(|it| {
            Some((
                (it.name != typing.word, tightness(&it.name, typing.word)?, it.kind, it.name.len()),
                it,
            ))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let mut offered = HashSet::new();
        ranked.into_iter().map(|(_, it)| it).filter(|it| offered.insert(it.name.clone())).collect()
    }

    pub fn signature(&self, offset: u32, call: OpenCall) -> Option<Signature> {
        let own = self.symbol(call.name).and_then(|symbol| {
            let local = self
                .locals_at(offset)
                .into_iter()
                .find(|&id| self.parsed.tree.local(id).name == symbol);
            let free = local.map_or(Meaning::Global, Meaning::Local);
            let meaning = if call.owner.is_some() { Meaning::Field } else { free };
            let owner = call.owner.and_then(|owner| self.symbol(owner));
            self.origin_of(&Use { span: Span::default(), symbol, meaning, sets: false, owner })
        });
        let (parameters, text): (Vec<String>, String) = match own {
            Some(own) => {
                let function = self.function_named(own)?;
                let given = function.parameters.iter().skip(usize::from(call.is_method));
                (given.cloned().collect(), self.comment_on(function.span.start))
            }
            None => {
                let entry =
                    api::find(call.name).filter(|it| it.is_call() && call.owner.is_none())?;
                (entry.parameters().map(String::from).collect(), entry.text.clone())
            }
        };
        let rest = parameters.iter().position(|it| it == "...");
        let active = Some(call.argument).filter(|&it| it < parameters.len()).or(rest);
        Some(Signature { name: call.name.into(), parameters, active, text })
    }

    /// The comment lines right above the line at `offset`, or else the comment at its end.
    fn comment_on(&self, offset: u32) -> String {
        let (before, after) = [0, 1]
            .map(|side| {
                let (start, end) =
                    (offset.saturating_sub(1000), (offset + 200).min(self.code().len() as u32));
                self.text([Span { start, end: offset }, Span { start: offset, end }][side])
            })
            .into();
        let words = |comment: &str| comment.trim_start_matches(['-', '/']).trim().to_owned();
        let above = before.rsplit('\n').skip(1).map(str::trim);
        let above = above.take_while(|line| line.starts_with("--") && !line.starts_with("-->8"));
        let mut lines: Vec<String> = above.map(words).collect();
        lines.reverse();
        let beside = after.lines().next().and_then(|line| line.split_once(" --"));
        beside.map_or(lines.join(" "), |(_, comment)| words(comment))
    }

    /// The builtin that is named at `offset`, unless the cart has its own of that name.
    pub fn builtin_at(&self, offset: u32) -> Option<&'static Entry> {
        let it = self
            .names
            .at(offset)
            .filter(|it| matches!(it.meaning, Meaning::Global | Meaning::Either))?;
        let name = self.spell(it.symbol);
        let is_replaced = self.origin_of(it).is_some_and(|it| it.meaning != Meaning::Field);
        api::find(&name).filter(|_| !is_replaced || api::CALLBACKS.contains(&&*name))
    }

    pub fn describe(&self, offset: u32) -> Option<Description> {
        let it = self.names.at(offset)?;
        let (span, name) = (it.span, self.spell(it.symbol));
        if let Some(entry) = self.builtin_at(offset) {
            let heading = if entry.is_call() { entry.heading.into() } else { name };
            return Some(Description {
                span,
                heading,
                text: entry.text.clone(),
                example: entry.example,
            });
        }
        let origin = self.origin_of(it)?;
        let uses = self.names.same_as(it).iter().filter(|it| !it.sets).count();
        let facts = format!(
            "{}, read in {uses} place{}",
            self.source.place(origin.span.start),
            if uses == 1 { "" } else { "s" }
        );
        let (heading, facts) = match (self.function_named(origin), it.meaning) {
            (Some(function), _) => {
                let hidden = usize::from(function.name.contains(':'));
                let heading = format!(
                    "function {}({})",
                    function.name,
                    function.parameters[hidden.min(function.parameters.len())..].join(", ")
                );
                (heading, format!("{} tokens, on {facts}.", self.tokens_in(function.span)))
            }
            (None, Meaning::Local(_)) => (format!("local {name}"), format!("Declared on {facts}.")),
            (None, Meaning::Field) => (format!("field {name}"), format!("First set on {facts}.")),
            (None, _) => (format!("global {name}"), format!("First set on {facts}.")),
        };
        let text = format!("{}\n{facts}", self.comment_on(origin.span.start)).trim().into();
        Some(Description { span, heading, text, example: None })
    }

    /// The sprite, colour or sound that a numeral at `offset` stands for, by the parameter it is for.
    pub fn asset_at(&self, offset: u32) -> Option<(Span, Asset)> {
        let number = |expr: &Expr| match expr.kind {
            ExprKind::Number(value) => Some(value),
            ExprKind::Text(text) => crate::cart::Fix::parse(self.parsed.tree.text(text)),
            _ => None,
        };
        let holds = |span: Span| (span.start..span.end).contains(&offset);
        let mut found = None;
        Node::Function(&self.parsed.tree.main).walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Path(callee, suffixes), span }) = node
                && holds(*span)
                && let SuffixKind::Call(arguments) = &suffixes[0].kind
                && let Some(index) = arguments.iter().position(|it| holds(it.span))
            {
                found = Some((callee, arguments, index));
            }
        });
        let (callee, arguments, index) = found?;
        let entry = self.builtin_at(callee.span.start)?;
        // `16+frame` starts at 16, and `hurt and 8 or 7` is one of the two.
        let mut chosen = &arguments[index];
        loop {
            chosen = match &chosen.kind {
                ExprKind::Binary(first, links)
                    if links.iter().all(|it| it.op.precedence() == 9) =>
                {
                    first
                }
                ExprKind::And(all) => all.last()?,
                ExprKind::Or(all) => all.iter().find(|it| holds(it.span))?,
                _ => break,
            };
        }
        let value = u8::try_from(number(chosen).filter(|_| holds(chosen.span))?.int()).ok()?;
        let size = |index: usize| {
            arguments.get(index).and_then(number).map_or(1, |it| it.ceil().int().clamp(1, 16))
        };
        let is_short = matches!(
            (entry.names().next()?, arguments.len(), index),
            ("print", 2, 1) | ("line", 3, 2)
        );
        let parameter = if is_short {
            "colour"
        } else {
            entry.parameters().nth(index)?.trim_matches(['[', ']'])
        };
        let asset = match parameter {
            "sprite" if entry.heading.starts_with("spr(") => {
                Asset::Sprites(value, (size(3), size(4)))
            }
            "sprite" => Asset::Sprites(value, (1, 1)),
            "colour" => Asset::Colour(value & 15),
            "new_colour" => Asset::Colour(value & 0x8f),
            "sound" if value < 64 => Asset::Sfx(value),
            "song" if value < 64 => Asset::Music(value),
            _ => return None,
        };
        Some((chosen.span, asset))
    }
}
