//! A cart's program as outside tools see it: files, with lines and columns.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::files::{self, FileError};
use crate::cart::{self, Cart};
use crate::lang::analysis::Analysis;
use crate::lang::{Location, Source};

/// The code in one file, and the lines of the file that it is on.
pub struct CodeFile {
    pub path: PathBuf,
    pub code: String,
    pub version: u8,
    /// For each line of the code: its offset there, and its line in the file, from 0.
    lines: Vec<(usize, usize)>,
}

impl CodeFile {
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<CodeFile, FileError> {
        let is_cart = cart::is_cart(bytes, &path.to_string_lossy());
        let Cart { code, version, .. } = match is_cart {
            true => files::parse_cart(bytes, path)?.cart,
            false => Cart { code: files::parse_text(bytes, path)?, ..Cart::default() },
        };
        let in_file = if is_cart { cart::code_lines(bytes) } else { Vec::new() };
        let starts = [0].into_iter().chain(code.match_indices('\n').map(|(at, _)| at + 1));
        let lines =
            starts.enumerate().map(|(row, at)| (at, in_file.get(row).copied().unwrap_or(row)));
        Ok(CodeFile { path: path.into(), lines: lines.collect(), code, version })
    }

    /// The file's line, from 0, for an offset in the code, and what stands before it on that line.
    pub fn line_at(&self, offset: usize) -> (usize, &str) {
        let (start, line) = self.lines[self.lines.partition_point(|it| it.0 <= offset) - 1];
        (line, &self.code[start..offset])
    }

    /// Where a line of the file starts in the code, and its text, if it is code.
    pub fn line(&self, line: usize) -> Option<(usize, &str)> {
        let (start, _) = self.lines[self.lines.binary_search_by_key(&line, |it| it.1).ok()?];
        Some((start, self.code[start..].split('\n').next()?))
    }
}

pub struct Listing {
    /// The cart's own under `None`, and included ones by name.
    pub files: BTreeMap<Option<String>, CodeFile>,
    pub analysis: Analysis,
}

impl Listing {
    /// `read` gives a file's bytes, which an editor may have newer than the disk. A file that
    /// `is_part` may be included by a cart that is not known.
    pub fn read(
        path: &Path,
        is_part: bool,
        read: impl Fn(&Path) -> Result<Vec<u8>, FileError>,
    ) -> Result<Listing, FileError> {
        let own = CodeFile::parse(path, &read(path)?)?;
        let mut found = BTreeMap::new();
        let source = Source::assemble(&own.code, |name| {
            let file =
                files::resolve_include(path, name).and_then(|at| CodeFile::parse(&at, &read(&at)?));
            let file = file.map_err(|error| error.to_string())?;
            Ok(found.entry(Some(name.to_owned())).or_insert(file).code.clone())
        });
        let analyse = if is_part { Analysis::of_part } else { Analysis::of_cart };
        let analysis = analyse(source, own.version);
        found.insert(None, own);
        Ok(Listing { files: found, analysis })
    }

    pub fn file_of(&self, location: &Location) -> &CodeFile {
        &self.files[&location.file]
    }
}
