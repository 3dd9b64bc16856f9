//! All that is known of one version of a program, for the editor, `check` and the language server.

mod assist;
mod hints;
mod lints;
mod names;
mod navigate;
#[cfg(test)]
mod tests;
mod typing;

pub use assist::{Asset, Candidate, CandidateKind, Description, Signature};
pub use names::Definition;
pub use navigate::RenameError;
pub use typing::{OpenCall, Typing, tightness};

use self::names::Names;
use super::ast::Symbol;
use super::count::counted;
use super::token::Token;
use super::{Pair, Parsed, Rewrite, Source, Span, parse};
use crate::cart::p8scii;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    /// A way to say the same in fewer tokens.
    Hint,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub severity: Severity,
    /// The name of the rule, for scripts.
    pub rule: &'static str,
    pub span: Span,
    pub message: String,
    pub fix: Option<Remedy>,
}

impl Finding {
    fn new(severity: Severity, rule: &'static str, span: Span, message: String) -> Finding {
        Finding { severity, rule, span, message, fix: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    pub title: String,
    pub saving: usize,
    changes: Vec<(Span, String)>,
}

pub struct Analysis {
    source: Source,
    version: u8,
    parsed: Parsed,
    names: Names,
    /// Where each token that counts begins.
    counted: Vec<u32>,
    findings: Vec<Finding>,
}

impl Analysis {
    pub fn of_cart(source: Source, version: u8) -> Analysis {
        let is_whole = source.problems().is_empty();
        Analysis::new(source, version, is_whole)
    }

    /// For a file whose cart is not known, so that any global may be set or used elsewhere.
    pub fn of_part(source: Source, version: u8) -> Analysis {
        Analysis::new(source, version, false)
    }

    fn new(source: Source, version: u8, is_whole: bool) -> Analysis {
        let code = if source.is_too_long() { &[] } else { source.bytes() };
        let parsed = parse(code, version, &[]);
        let names = Names::of(&parsed, code);
        let counted = counted(code).map(|token| token.span.start).collect();
        let mut analysis =
            Analysis { source, version, parsed, names, counted, findings: Vec::new() };
        let mut findings = lints::find(&analysis, is_whole);
        if analysis.parsed.errors.is_empty() {
            findings.extend(hints::find(&analysis, is_whole));
        }
        findings.sort_by_key(|finding| (finding.span.start, finding.severity));
        analysis.findings = findings;
        analysis
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// In the order of the code.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// The functions that have names, in the order of the code.
    pub fn outline(&self) -> &[Definition] {
        &self.names.definitions
    }

    pub fn pairs(&self) -> &[Pair] {
        &self.parsed.pairs
    }

    pub fn tokens_in(&self, span: Span) -> usize {
        let before = |offset| self.counted.partition_point(|&start| start < offset);
        before(span.end).saturating_sub(before(span.start))
    }

    pub fn rewrites(&self, remedy: &Remedy) -> Vec<Rewrite> {
        self.source.rewrites(remedy.changes.iter().cloned())
    }

    /// Every hint that touches no other. The result may have further hints.
    pub fn all_hints(&self) -> Vec<Rewrite> {
        let mut reached = None;
        let hints = self.findings.iter().filter(|finding| finding.severity == Severity::Hint);
        let apart = hints.filter(|hint| {
            let is_apart = reached < Some(hint.span.start);
            reached = if is_apart { Some(hint.span.end) } else { reached };
            is_apart
        });
        self.source.rewrites(apart.flat_map(|hint| &hint.fix).flat_map(|fix| fix.changes.clone()))
    }

    fn code(&self) -> &[u8] {
        self.source.bytes()
    }

    fn text(&self, span: Span) -> &str {
        self.source.text_of(span)
    }

    fn spell(&self, symbol: Symbol) -> String {
        p8scii::to_unicode(self.parsed.tree.text(symbol))
    }

    /// The first token that begins at `offset` or later.
    fn token_from(&self, offset: u32) -> Token {
        self.parsed.token_from(offset)
    }

    /// The last token that begins before `offset`, or the very first.
    fn token_before(&self, offset: u32) -> Token {
        let tokens = &self.parsed.tokens;
        tokens[tokens.partition_point(|token| token.span.start < offset).saturating_sub(1)]
    }
}
