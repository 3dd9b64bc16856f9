//! The files that the editor has open, and the carts that they belong to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ls_types::{
    Diagnostic, DiagnosticSeverity, DiagnosticTag, NumberOrString, PublishDiagnosticsParams, Uri,
};

use super::view::View;
use crate::cart::Format;
use crate::lang::analysis::Severity;
use crate::lang::included_names;
use crate::project::files::{self, FileError};
use crate::project::{CodeFile, Listing};

/// How many folders, from a file's own upward, are searched for a cart that includes it.
const FOLDERS_SEARCHED: usize = 4;

struct Document {
    uri: Uri,
    text: String,
    /// The cart that includes it, or itself.
    root: PathBuf,
}

#[derive(Default)]
pub struct Documents {
    /// By real path, like the listings.
    open: BTreeMap<PathBuf, Document>,
    listings: BTreeMap<PathBuf, Result<Listing, FileError>>,
    /// The files that were last said to have something wrong.
    marked: BTreeSet<PathBuf>,
}

fn path_of(uri: &Uri) -> Option<PathBuf> {
    Some(files::real_path(&uri.to_file_path().filter(|_| uri.scheme().as_str() == "file")?))
}

fn is_cart(path: &Path) -> bool {
    Format::of_name(&path.to_string_lossy()) == Some(Format::Text)
}

impl Documents {
    /// Takes a document's text, or `None` when it is closed.
    pub fn set(&mut self, uri: Uri, text: Option<String>) {
        let Some(path) = path_of(&uri) else { return };
        match (text, self.open.get_mut(&path)) {
            (Some(text), Some(document)) => {
                document.text = text;
                let holds =
                    |listing: &Listing| listing.files.values().any(|file| file.path == path);
                self.listings.retain(|_, listing| listing.as_ref().is_ok_and(|it| !holds(it)));
                return self.fill_in();
            }
            (Some(text), None) => {
                _ = self.open.insert(path.clone(), Document { uri, text, root: path })
            }
            (None, _) => _ = self.open.remove(&path),
        }
        self.read_again();
    }

    pub fn read_again(&mut self) {
        let roots: Vec<PathBuf> = self.open.keys().map(|path| self.root_of(path)).collect();
        self.open.values_mut().zip(roots).for_each(|(document, root)| document.root = root);
        self.listings.clear();
        self.fill_in();
    }

    fn fill_in(&mut self) {
        for Document { root, .. } in self.open.values() {
            if !self.listings.contains_key(root) {
                let listing = Listing::read(root, !is_cart(root), |path| self.read(path));
                self.listings.insert(root.clone(), listing);
            }
        }
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.open.get(path).map_or_else(|| files::read_bytes(path), |it| Ok(it.text.clone().into()))
    }

    fn root_of(&self, path: &Path) -> PathBuf {
        let carts_in = |folder: &Path| {
            let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
            BTreeSet::from_iter(entries.map(|entry| entry.path()))
        };
        let near = path.ancestors().skip(1).take(FOLDERS_SEARCHED).flat_map(carts_in);
        let includes_it = |cart: &PathBuf| {
            let file = self.read(cart).and_then(|bytes| CodeFile::parse(cart, &bytes));
            let names = file.map(|file| included_names(&file.code)).unwrap_or_default();
            names.iter().any(|name| files::resolve_include(cart, name).is_ok_and(|it| it == path))
        };
        let mut carts = self.open.keys().cloned().chain(near).filter(|it| is_cart(it));
        let owner = if is_cart(path) { None } else { carts.find(includes_it) };
        owner.map_or(path.into(), |cart| files::real_path(&cart))
    }

    /// As the editor knows it, which may be by a link.
    pub fn uri_of(&self, path: &Path) -> Option<Uri> {
        self.open.get(path).map(|it| it.uri.clone()).or_else(|| Uri::from_file_path(path))
    }

    pub fn view(&self, uri: &Uri) -> Option<View<'_>> {
        let path = path_of(uri)?;
        let listing = self.listings.get(&self.open.get(&path)?.root)?.as_ref().ok()?;
        let (name, file) = listing.files.iter().find(|(_, file)| file.path == path)?;
        Some(View { documents: self, listing, name: name.as_deref(), file })
    }

    /// For every file that has, or had until now, something wrong. Hints are offered as actions.
    pub fn diagnostics(&mut self) -> Vec<PublishDiagnosticsParams> {
        let was_marked =
            std::mem::take(&mut self.marked).into_iter().chain(self.open.keys().cloned());
        let mut all: BTreeMap<PathBuf, Vec<Diagnostic>> =
            was_marked.map(|path| (path, Vec::new())).collect();
        let ours = |message, severity| Diagnostic {
            message,
            severity: Some(severity),
            source: Some("cartwright".into()),
            ..Diagnostic::default()
        };
        for (root, listing) in &self.listings {
            let listing = match listing {
                Ok(listing) => listing,
                Err(error) => {
                    all.entry(root.clone())
                        .or_default()
                        .push(ours(error.to_string(), DiagnosticSeverity::ERROR));
                    continue;
                }
            };
            for finding in listing.analysis.findings() {
                let severity = match finding.severity {
                    Severity::Error => DiagnosticSeverity::ERROR,
                    Severity::Warning => DiagnosticSeverity::WARNING,
                    Severity::Hint => continue,
                };
                let location = listing.analysis.source().location(finding.span);
                let file = listing.file_of(&location);
                all.entry(file.path.clone()).or_default().push(Diagnostic {
                    range: super::view::range_in(file, location.range),
                    code: Some(NumberOrString::String(finding.rule.into())),
                    tags: finding
                        .rule
                        .starts_with("unused")
                        .then(|| vec![DiagnosticTag::UNNECESSARY]),
                    ..ours(finding.message.clone(), severity)
                });
            }
        }
        self.marked = all
            .iter()
            .filter(|(_, found)| !found.is_empty())
            .map(|(path, _)| path.clone())
            .collect();
        let published = all.into_iter().filter_map(|(path, found)| {
            Some(PublishDiagnosticsParams::new(self.uri_of(&path)?, found, None))
        });
        published.collect()
    }
}
