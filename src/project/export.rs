//! The cart in other forms. The window and the command line both export through here.

use super::art::write_export;
use super::files::{self, FileError, resolve_include};
use super::{Home, Project, file_name, standalone};
use crate::cart::layout::TOKEN_LIMIT;
use crate::cart::{self, Cart, Format, Original, WriteError};
use crate::console::Refusal;
use crate::convert::{art, wav};
use crate::lang::{self, Problem, Source};
use std::fs;
use std::path::{Path, PathBuf};
use thiserror::Error;

#[derive(Debug, Error)]
pub enum ExportError {
    #[error(transparent)]
    Incomplete(Problem),
    #[error(
        "the code has {tokens} tokens and PICO-8 runs {TOKEN_LIMIT}; {} it, or export as .p8",
        if *is_minified { "shorten" } else { "minify or shorten" }
    )]
    TooManyTokens { tokens: usize, is_minified: bool },
    #[error("{0}; the code cannot be minified until that is mended")]
    Unparsed(Problem),
    #[error("in {0}: {1}")]
    InCompanion(String, Box<ExportError>),
    #[error(transparent)]
    NoSuchCompanion(#[from] Refusal),
    #[error(
        "this build has no window, so a program made from it could show nothing; build with the `ide` feature"
    )]
    NoWindow,
    #[error("cannot make the export: {0}")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Picture(#[from] png::EncodingError),
    #[error("{0}; change that, minify, or export as .p8")]
    OldSyntax(Problem),
    #[error(transparent)]
    Unwritable(#[from] WriteError),
    #[error("exporting to {} would overwrite the cart or a file it includes; choose another name", .0.display())]
    OverwritesSource(PathBuf),
    #[error("pattern {0} is empty; start at one that plays")]
    EmptyPattern(u8),
    #[error("every sfx is silent, so there is nothing to export")]
    NoSfx,
    #[error(transparent)]
    Art(#[from] art::ArtError),
    #[error(transparent)]
    Sound(#[from] hound::Error),
    #[error(transparent)]
    File(#[from] FileError),
}

#[derive(Clone)]
pub enum Form {
    Cart(Format),
    Code,
    Page,
    /// For the system that this runs on.
    Program,
    /// With how many times to enlarge it.
    Art(art::Output, u8),
    Sfx(u8),
    /// Each sfx that has a note, with its number for the `%d` in the name.
    AllSfx,
    Music(u8),
}

impl Form {
    pub const ENDINGS: &str = ".p8, .p8.png, .p8.rom, .html, .bin, .lua, .png, .gif, .tmx or .wav";
    /// Windows runs a program only by this one. `.bin` is taken everywhere.
    pub const PROGRAM_ENDING: &str = if cfg!(windows) { "exe" } else { "bin" };

    pub fn holds_code(&self) -> bool {
        matches!(self, Form::Cart(_) | Form::Code | Form::Page | Form::Program)
    }

    /// What a name's ending stands for, with the first sfx for a `.wav`.
    pub fn of_name(name: &str) -> Option<Form> {
        let name = name.to_ascii_lowercase();
        match name.rsplit('.').next() {
            Some("lua") => Some(Form::Code),
            Some("wav") if name.contains("%d") => Some(Form::AllSfx),
            Some("html") => Some(Form::Page),
            Some(ending) if ["bin", Form::PROGRAM_ENDING].contains(&ending) => Some(Form::Program),
            Some("wav") => Some(Form::Sfx(0)),
            Some("gif") => Some(Form::Art(art::Output::Animation(None), 1)),
            _ => Format::of_name(&name)
                .map(Form::Cart)
                .or_else(|| Some(Form::Art(art::Output::of_name(&name)?, 1))),
        }
    }
}

/// All that an export needs of a project, so that it can be done on another thread.
pub struct Exporter {
    pub minifies: bool,
    /// Carts to put in a page or a program beside those that the code names.
    pub with: Vec<String>,
    pub(super) cart: Cart,
    pub(super) source: Source,
    pub(super) original: Original,
    pub(super) path: Option<PathBuf>,
    pub(super) home: Home,
}

#[derive(Debug, Default)]
pub struct Exported {
    pub files: Vec<String>,
    pub warnings: Vec<String>,
}

impl Project {
    /// For the cart as it stands here, saved or not.
    pub fn exporter(&self) -> Exporter {
        Exporter {
            minifies: false,
            with: Vec::new(),
            cart: self.workspace.cart().clone(),
            source: self.source(),
            original: self.original.clone(),
            path: self.path().map(PathBuf::from),
            home: self.home.clone(),
        }
    }
}

/// Refuses code that lacks one of its includes.
pub(super) fn whole(source: &Source) -> Result<&Source, ExportError> {
    source
        .problems()
        .first()
        .map_or(Ok(source), |problem| Err(ExportError::Incomplete(problem.clone())))
}

impl Exporter {
    /// What it replaces goes to the backups first.
    pub fn write(&self, form: &Form, out: &Path) -> Result<Exported, ExportError> {
        let (name, folder, mut warnings) = (file_name(out), files::folder_of(out), Vec::new());
        let only = |bytes| vec![(name.clone(), bytes)];
        let outputs = match *form {
            Form::Cart(Format::Text) if !self.minifies => only(self.text_cart(out, &mut warnings)?),
            Form::Cart(format) => only(self.release(format, &mut warnings)?),
            Form::Code => only(cart::text_to_bytes(
                self.final_code(&self.source, self.cart.version)?.text(),
                b"",
            )),
            Form::Page => only(self.page(&mut warnings)?),
            Form::Program if !cfg!(feature = "ide") => return Err(ExportError::NoWindow),
            Form::Program => only(standalone::program(&self.bundle(&mut warnings)?)?),
            Form::Art(ref output, scale) => output.files(&self.cart, &name, scale)?,
            Form::Sfx(number) => only(wav::encode(&wav::sfx_samples(&self.cart.rom, number))?),
            Form::AllSfx => self.all_sfx(&name)?,
            Form::Music(pattern) => match &wav::music_samples(&self.cart.rom, pattern)[..] {
                [] => return Err(ExportError::EmptyPattern(pattern)),
                samples => only(wav::encode(samples)?),
            },
        };
        outputs.iter().try_for_each(|(name, _)| self.check_target(&folder.join(name)))?;
        write_export(folder, &outputs, &self.home)?;
        if matches!(form, Form::Program) {
            standalone::make_runnable(out)?;
        }
        Ok(Exported { files: outputs.into_iter().map(|(name, _)| name).collect(), warnings })
    }

    fn all_sfx(&self, name: &str) -> Result<Vec<(String, Vec<u8>)>, ExportError> {
        let (stem, ending) = name.rsplit_once('.').unwrap_or((name, "wav"));
        let mark = if stem.contains("%d") { "" } else { "%d" };
        let mut files = Vec::new();
        for (number, samples) in wav::every_sfx(&self.cart.rom).enumerate() {
            if samples.iter().any(|&sample| sample != 0) {
                let name = format!("{stem}{mark}.{ending}").replace("%d", &number.to_string());
                files.push((name, wav::encode(&samples)?));
            }
        }
        if files.is_empty() { Err(ExportError::NoSfx) } else { Ok(files) }
    }

    /// A `.p8` keeps its `#include` lines, which may lead elsewhere from its new folder.
    fn text_cart(&self, out: &Path, warnings: &mut Vec<String>) -> Result<Vec<u8>, ExportError> {
        let is_found = |cart: &Path, name: &str| resolve_include(cart, name).is_ok();
        for name in lang::included_names(&self.cart.code) {
            if !is_found(out, &name) && self.path.as_ref().is_some_and(|path| is_found(path, &name))
            {
                warnings.push(format!(
                    "it includes \"{name}\", which is not in its folder; copy that too"
                ));
            }
        }
        Ok(cart::write(&self.cart, Format::Text, &self.original)?)
    }

    /// Refuses a `target` that is the cart or one of its includes, by any name.
    pub fn check_target(&self, target: &Path) -> Result<(), ExportError> {
        let (Some(path), Ok(real)) = (&self.path, fs::canonicalize(target)) else { return Ok(()) };
        let names = lang::included_names(&self.cart.code);
        let includes = names.iter().filter_map(|name| resolve_include(path, name).ok());
        if includes.chain(fs::canonicalize(path)).any(|source| source == real) {
            return Err(ExportError::OverwritesSource(target.into()));
        }
        Ok(())
    }
}
