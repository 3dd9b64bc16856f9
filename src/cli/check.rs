//! `cartwright check`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Failure, open_project, show};
use crate::cart::compressed_size;
use crate::cart::layout::{CHAR_LIMIT, COMPRESSED_LIMIT, TOKEN_LIMIT};
use crate::lang::analysis::{Finding, Severity};
use crate::project::{Home, Listing, files};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .p8, .p8.png, .p8.rom or .lua file
    cart: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also list the ways to save tokens
    #[arg(long)]
    hints: bool,
}

#[derive(Serialize)]
struct Message {
    file: String,
    /// From 1, like the column, which counts Unicode characters. A limit is on no line.
    line: Option<usize>,
    column: Option<usize>,
    severity: &'static str,
    rule: &'static str,
    message: String,
}

#[derive(Serialize)]
struct Report {
    errors: usize,
    warnings: usize,
    /// How many of PICO-8's limits are passed. Such a cart still runs, so they are not errors.
    limits: usize,
    tokens: usize,
    messages: Vec<Message>,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let (path, _) = open_project(&arguments.cart, Home::find())?;
    let listing = Listing::read(&path, false, files::read_bytes)?;
    let findings = listing.analysis.findings().iter();
    let wanted = findings.filter(|it| arguments.hints || it.severity != Severity::Hint);
    let messages: Vec<_> =
        wanted.map(|it| locate(it, &listing)).chain(overruns(&path, &listing)).collect();
    let count = |severity| messages.iter().filter(|it| it.severity == severity).count();
    let [errors, warnings, limits] = ["error", "warning", "limit"].map(count);
    if arguments.json {
        let tokens = listing.analysis.source().tokens();
        let json =
            serde_json::to_string_pretty(&Report { errors, warnings, limits, tokens, messages });
        show(&json.map_err(|error| Failure::at(&path, error))?)?;
    } else {
        for Message { file, line, column, severity, rule, message } in &messages {
            let place = line.zip(*column).map(|(line, column)| format!(":{line}:{column}"));
            show(&format!("{file}{}: {severity}: {message} [{rule}]", place.unwrap_or_default()))?;
        }
    }
    match errors {
        0 if limits > 0 => {
            Err(Failure::at(&path, "too large for PICO-8; `export --minify` may make it fit"))
        }
        0 => Ok(()),
        1 => Err(Failure::at(&path, "1 error")),
        _ => Err(Failure::at(&path, format!("{errors} errors"))),
    }
}

fn locate(finding: &Finding, listing: &Listing) -> Message {
    let location = listing.analysis.source().location(finding.span);
    let file = listing.file_of(&location);
    let (line, before) = file.line_at(location.range.start);
    let here = std::fs::canonicalize(".").unwrap_or_default();
    Message {
        file: file.path.strip_prefix(here).unwrap_or(&file.path).display().to_string(),
        line: Some(line + 1),
        column: Some(before.chars().count() + 1),
        severity: match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Hint => "hint",
        },
        rule: finding.rule,
        message: finding.message.clone(),
    }
}

fn overruns(path: &Path, listing: &Listing) -> impl Iterator<Item = Message> {
    let source = listing.analysis.source();
    let sizes = [
        ("tokens", "tokens", source.tokens(), TOKEN_LIMIT),
        ("chars", "characters", source.chars(), CHAR_LIMIT),
        (
            "compressed",
            "bytes when compressed",
            compressed_size(source.bytes()).unwrap_or(0),
            COMPRESSED_LIMIT,
        ),
    ];
    sizes.into_iter().filter(|(.., used, limit)| used > limit).map(|(rule, unit, used, limit)| {
        Message {
            file: path.display().to_string(),
            line: None,
            column: None,
            severity: "limit",
            rule,
            message: format!(
                "the code has {used} {unit}, {} over PICO-8's limit of {limit}",
                used - limit
            ),
        }
    })
}
