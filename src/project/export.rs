//! A cart as a release that PICO-8 can load, or the reason why it could not.

use super::files::{self, resolve_include};
use crate::cart::layout::TOKEN_LIMIT;
use crate::cart::{self, Cart, Format, Original, WriteError};
use crate::lang::{self, Problem, Source};
use std::fs;
use std::path::{Path, PathBuf};
use thiserror::Error;

#[derive(Debug, Error)]
pub enum ExportError {
    #[error(transparent)]
    Incomplete(Problem),
    #[error("the code has {0} tokens and PICO-8 runs {TOKEN_LIMIT}; shorten it, or export as .p8")]
    TooManyTokens(usize),
    #[error("{0}; change that, or export as .p8")]
    OldSyntax(Problem),
    #[error(transparent)]
    Unwritable(#[from] WriteError),
    #[error("exporting to {} would overwrite the cart or a file it includes; choose another name", .0.display())]
    OverwritesSource(PathBuf),
}

/// The code of the cart at `path`, with every include in place.
pub fn whole_source(path: &Path, cart: &Cart) -> Result<Source, ExportError> {
    let source = files::assemble(path, &cart.code);
    match source.problems() {
        [] => Ok(source),
        [problem, ..] => Err(ExportError::Incomplete(problem.clone())),
    }
}

/// The bytes of a `.p8.png` or `.p8.rom` that holds `source` as its code.
pub fn release(
    cart: &Cart,
    source: &Source,
    format: Format,
    original: &Original,
) -> Result<Vec<u8>, ExportError> {
    let tokens = source.tokens();
    if tokens > TOKEN_LIMIT {
        return Err(ExportError::TooManyTokens(tokens));
    }
    if let Some(form) = lang::parse(source.bytes(), cart.version, &[]).old_syntax.into_iter().next()
    {
        return Err(ExportError::OldSyntax(source.locate(form)));
    }
    Ok(cart::write(&Cart { code: source.text().into(), ..cart.clone() }, format, original)?)
}

/// Refuses a `target` that is the cart at `path` or one of its includes, by any name.
pub fn check_target(path: &Path, cart: &Cart, target: &Path) -> Result<(), ExportError> {
    let Ok(real) = fs::canonicalize(target) else { return Ok(()) };
    let names = lang::included_names(&cart.code);
    let includes = names.iter().filter_map(|name| resolve_include(path, name).ok());
    if includes.chain(fs::canonicalize(path)).any(|source| source == real) {
        return Err(ExportError::OverwritesSource(target.into()));
    }
    Ok(())
}
