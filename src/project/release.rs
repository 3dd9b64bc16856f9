//! The exports that hold the game's code: carts for PICO-8, a page and a program.

use super::companions::Companions;
use super::export::{ExportError, Exporter, whole};
use super::{Sandbox, file_name};
use crate::cart::layout::{COMPRESSED_LIMIT, TOKEN_LIMIT};
use crate::cart::{self, Cart, Format, Original, Packing, WriteError, p8scii};
use crate::console::{CartName, Host, Program, builtin_names};
use crate::convert::{bundle, page};
use crate::lang::{self, Source};

/// The three sizes that PICO-8 limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    pub tokens: usize,
    pub chars: usize,
    /// `None` with too many characters.
    pub compressed: Option<usize>,
}

impl Sizes {
    fn of(source: &Source) -> Sizes {
        let compressed = cart::compressed_size(source.bytes());
        Sizes { tokens: source.tokens(), chars: source.chars(), compressed }
    }
}

/// What there is to choose from in an export of the game.
pub struct Survey {
    pub written: Sizes,
    pub minified: Result<Sizes, ExportError>,
    /// The other carts that go with it in any case.
    pub named: Vec<String>,
    /// The rest of those in its folder, if the game works out a cart's name as it runs.
    pub optional: Vec<String>,
}

fn minified(source: &Source, version: u8) -> Result<Source, ExportError> {
    let code = lang::minify(whole(source)?.bytes(), version, &builtin_names());
    let code = code.map_err(|error| ExportError::Unparsed(source.locate(error)))?;
    Ok(Source::standalone(&p8scii::to_unicode(&code)))
}

impl Exporter {
    pub fn survey(&self) -> Result<Survey, ExportError> {
        let (companions, mut sandbox) = self.companions()?;
        let named: Vec<String> = companions.carts.into_iter().map(|(name, _)| name).collect();
        let mut optional = sandbox.list(CartName { from: None, name: None }).unwrap_or_default();
        let is_other = |name: &String| !named.contains(name) && *name != self.cart_name();
        optional.retain(|it| companions.has_computed_names && !it.ends_with('/') && is_other(it));
        let minified = minified(&self.source, self.cart.version).map(|code| Sizes::of(&code));
        Ok(Survey { written: Sizes::of(whole(&self.source)?), minified, named, optional })
    }

    /// With its includes expanded, and minified if that was asked for.
    pub(super) fn final_code(&self, source: &Source, version: u8) -> Result<Source, ExportError> {
        if self.minifies { minified(source, version) } else { whole(source).cloned() }
    }

    /// A cart that PICO-8 can load, or the reason why it could not.
    pub(super) fn release(
        &self,
        format: Format,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<u8>, ExportError> {
        let source = self.final_code(&self.source, self.cart.version)?;
        let cart = Cart { code: source.text().into(), ..self.cart.clone() };
        if format == Format::Text {
            return Ok(cart::write(&cart, format, &self.original)?);
        }
        let (tokens, is_minified) = (source.tokens(), self.minifies);
        if tokens > TOKEN_LIMIT {
            return Err(ExportError::TooManyTokens { tokens, is_minified });
        }
        if let Some(form) =
            lang::parse(source.bytes(), cart.version, &[]).old_syntax.into_iter().next()
        {
            return Err(ExportError::OldSyntax(source.locate(form)));
        }
        let write = |packing| cart::write_packed(&cart, format, &self.original, packing);
        match write(Packing::Usual) {
            Err(WriteError::CodeTooLarge(size)) => warnings.push(format!(
                "PICO-8 compresses this code to {size} bytes, over its {COMPRESSED_LIMIT}; the export \
                 is packed tighter and will load there, but PICO-8 cannot save it as {format} again"
            )),
            Ok(_) if is_minified => {}
            written => return Ok(written?),
        }
        Ok(write(Packing::Tightest)?)
    }

    pub(super) fn page(&self, warnings: &mut Vec<String>) -> Result<Vec<u8>, ExportError> {
        let name = self.cart_name();
        let title = self.cart.title_lines().next().filter(|title| !title.is_empty());
        let title = title.or(name.split('.').next()).unwrap_or_default();
        Ok(page::html(title, self.cart.label.as_deref(), &self.bundle(warnings)?)?.into())
    }

    /// Code and data only: notes and the paths of imported files stay at home.
    pub(super) fn bundle(&self, warnings: &mut Vec<String>) -> Result<Vec<u8>, ExportError> {
        let (companions, _) = self.companions()?;
        if companions.has_computed_names && self.with.is_empty() {
            let names: Vec<_> = companions.carts.iter().map(|(name, _)| name.as_str()).collect();
            let found = if names.is_empty() { "no other cart".into() } else { names.join(", ") };
            warnings.push(format!(
                "the game works out a cart's name as it runs, and goes out with {found}; add any \
                 other that it needs (--with NAME)"
            ));
        }
        let mut carts = Vec::new();
        for (name, program) in
            [(self.cart_name(), self.program())].into_iter().chain(companions.carts)
        {
            let text = self.packed(program).map_err(|error| match carts.is_empty() {
                true => error,
                false => ExportError::InCompanion(name.clone(), error.into()),
            });
            carts.push((name, text?));
        }
        Ok(bundle::pack(&carts)?)
    }

    fn packed(&self, Program { rom, source, version }: Program) -> Result<String, ExportError> {
        let code = self.final_code(&source, version)?.text().into();
        let cart = Cart { rom, code, version, ..Cart::default() };
        let bytes = cart::write(&cart, Format::Text, &Original::default())?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    fn companions(&self) -> Result<(Companions, Sandbox), ExportError> {
        let program = self.program();
        let mut sandbox = Sandbox::new(self.path.as_deref(), program.clone(), &self.home);
        Ok((Companions::find(&program, &self.with, &mut sandbox)?, sandbox))
    }

    fn program(&self) -> Program {
        Program {
            rom: self.cart.rom.clone(),
            source: self.source.clone(),
            version: self.cart.version,
        }
    }

    fn cart_name(&self) -> String {
        self.path.as_deref().map_or("untitled.p8".into(), file_name)
    }
}
