//! From a name to its definition and its other uses, and renaming them all.

use super::names::{Meaning, Names, Use};
use super::{Analysis, Definition};
use crate::cart::p8scii;
use crate::lang::is_name;
use crate::lang::token::Kind;
use crate::lang::{Place, Rewrite, Span, api, parse};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenameError {
    #[error("there is no name here to rename")]
    NoName,
    #[error("'{0}' is a name of PICO-8's, so it must stay as it is")]
    Builtin(String),
    #[error(
        "'{0}' cannot be a name: use letters, digits and _, with no digit first and no keyword"
    )]
    NotAName(String),
    #[error("'{0}' already means something else there; choose another name")]
    Taken(String),
    #[error("the name is also on {0}, which has a syntax error; mend that first")]
    Unparsed(Place),
    #[error("an included file cannot be read, and may use the name; mend that first")]
    Incomplete,
}

impl Analysis {
    pub fn name_at(&self, offset: u32) -> Option<Span> {
        Some(self.names.at(offset)?.span)
    }

    /// Every use of the name at `offset`, in order, those that set it included.
    pub fn references(&self, offset: u32) -> Vec<Span> {
        let uses = self.names.at(offset).map(|it| self.names.same_as(it)).unwrap_or_default();
        let mut spans: Vec<Span> = uses.iter().map(|it| it.span).collect();
        spans.dedup();
        spans
    }

    /// Where the name at `offset` is declared, is given its function, or is first set.
    pub fn definition(&self, offset: u32) -> Option<Span> {
        Some(self.origin_of(self.names.at(offset)?)?.span)
    }

    pub(super) fn origin_of(&self, of: &Use) -> Option<&Use> {
        let setters = self.names.same_as(of).into_iter().filter(|it| it.sets);
        let is_local = matches!(of.meaning, Meaning::Local(_));
        setters
            .min_by_key(|it| (it.owner != of.owner, !is_local && self.function_named(it).is_none()))
    }

    /// The function that is assigned at this use.
    pub(super) fn function_named(&self, at: &Use) -> Option<&Definition> {
        let all = &self.names.definitions;
        let begun = &all[..all.partition_point(|it| it.span.start <= at.span.start)];
        begun.last().filter(|it| it.name_span.end == at.span.end)
    }

    /// Whether a string holds the name too, which the cart may use to reach it.
    pub fn may_be_named_by_string(&self, offset: u32) -> bool {
        self.names.at(offset).is_some_and(|it| {
            let is_reachable = match it.meaning {
                Meaning::Local(_) => false,
                meaning => meaning != Meaning::Global || self.names.has_env,
            };
            is_reachable && self.names.words.contains(self.parsed.tree.text(it.symbol))
        })
    }

    /// The name at `offset`, if it is the cart's to rename.
    pub fn renamable(&self, offset: u32) -> Result<Span, RenameError> {
        let it = self.names.at(offset).ok_or(RenameError::NoName)?;
        let (name, uses) = (self.spell(it.symbol), self.names.same_as(it));
        let is_free = uses.iter().any(|it| matches!(it.meaning, Meaning::Global | Meaning::Either));
        let is_local = matches!(it.meaning, Meaning::Local(_));
        let is_ours = match &*name {
            "_ENV" => false,
            "self" if is_local => uses.iter().any(|it| it.sets),
            _ if api::CALLBACKS.contains(&&*name) => it.meaning == Meaning::Field,
            _ if is_free && api::is_builtin(&name) => {
                uses.iter().any(|it| self.function_named(it).is_some())
            }
            _ => is_local || !name.starts_with("__"),
        };
        if !is_ours || uses.iter().any(|it| self.text(it.span) == "?") {
            return Err(RenameError::Builtin(name));
        }
        if !is_local && !self.source.problems().is_empty() {
            return Err(RenameError::Incomplete);
        }
        let alike = self
            .parsed
            .tokens
            .iter()
            .filter(|token| token.kind == Kind::Name && self.text(token.span) == name);
        let mut unread = alike.filter(|token| self.names.at(token.span.start).is_none());
        match unread.next().filter(|_| !self.parsed.errors.is_empty()) {
            Some(token) => Err(RenameError::Unparsed(self.source.place(token.span.start))),
            None => Ok(it.span),
        }
    }

    pub fn rename(&self, offset: u32, name: &str) -> Result<Vec<Rewrite>, RenameError> {
        let old = self.renamable(offset)?;
        let (bytes, spans) = (p8scii::from_unicode(name), self.references(offset));
        if !is_name(&bytes) {
            return Err(RenameError::NotAName(name.into()));
        }
        if name != self.text(old) && !self.keeps_meaning(&spans, &bytes, name) {
            return Err(RenameError::Taken(name.into()));
        }
        Ok(self.source.rewrites(spans.into_iter().map(|span| (span, name.into()))))
    }

    /// Tries it: every name must resolve as it did, and these must have no new company.
    fn keeps_meaning(&self, spans: &[Span], bytes: &[u8], name: &str) -> bool {
        let (mut code, mut at) = (Vec::new(), 0);
        for span in spans {
            code.extend([&self.code()[at..span.start as usize], bytes].concat());
            at = span.end as usize;
        }
        code.extend(&self.code()[at..]);
        let (old, new) = (&self.names, Names::of(&parse(&code, self.version, &[]), &code));
        // `1e` is a numeral and a name, but `0x1e` is one numeral.
        let Some((before, after)) = old.at(spans[0].start).zip(new.at(spans[0].start)) else {
            return false;
        };
        let is_free = old
            .same_as(before)
            .iter()
            .any(|it| matches!(it.meaning, Meaning::Global | Meaning::Either));
        old.uses.iter().map(|it| it.meaning).eq(new.uses.iter().map(|it| it.meaning))
            && old.same_as(before).len() == new.same_as(after).len()
            && !(is_free && api::find(name).is_some())
    }
}
