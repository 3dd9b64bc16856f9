//! A cart's sizes against PICO-8's limits, and what is in use.

use super::Project;
use super::export::{ExportError, whole};
use crate::cart::layout::{CHAR_LIMIT, COMPRESSED_LIMIT, FLAGS, MAP, SHEET, TOKEN_LIMIT};
use crate::cart::sound::{PATTERN_COUNT, Pattern, SFX_COUNT, Sfx};
use crate::cart::{self, Cart, tabs};
use crate::lang::{self, Source};
use serde::Serialize;
use std::fmt;

#[derive(Serialize)]
pub struct Report {
    file: String,
    title: Vec<String>,
    version: u8,
    tokens: usize,
    chars: usize,
    compressed: Option<usize>,
    tabs: usize,
    includes: Vec<String>,
    sprites: usize,
    map_cells: usize,
    sfx: usize,
    patterns: usize,
    label: bool,
}

impl Report {
    fn new(file: String, cart: &Cart, source: &Source) -> Report {
        let rom = &*cart.rom;
        let is_drawn = |sprite: &usize| {
            (0..8)
                .any(|y| rom[SHEET + sprite / 16 * 512 + sprite % 16 * 4 + y * 64..][..4] != [0; 4])
        };
        Report {
            file,
            title: cart.title_lines().map(String::from).collect(),
            version: cart.version,
            tokens: source.tokens(),
            chars: source.chars(),
            compressed: cart::compressed_size(source.bytes()),
            tabs: tabs::ranges(&cart.code).len(),
            includes: lang::included_names(&cart.code),
            sprites: (0..256).filter(is_drawn).count(),
            map_cells: rom[MAP..FLAGS].iter().filter(|&&tile| tile != 0).count(),
            sfx: (0..SFX_COUNT as u8).filter(|&number| !Sfx::at(rom, number).is_silent()).count(),
            patterns: (0..PATTERN_COUNT as u8)
                .filter(|&number| !Pattern::at(rom, number).is_empty())
                .count(),
            label: cart.label.is_some(),
        }
    }
}

fn meter(f: &mut fmt::Formatter, name: &str, used: usize, limit: usize) -> fmt::Result {
    write!(f, "\n{name:<11}{used:>6} / {limit:<5} {:>3}%", 100 * used / limit)?;
    if used > limit { write!(f, "  over by {}", used - limit) } else { Ok(()) }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} (cart version {})", self.file, self.version)?;
        self.title.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        meter(f, "tokens", self.tokens, TOKEN_LIMIT)?;
        meter(f, "characters", self.chars, CHAR_LIMIT)?;
        match self.compressed {
            Some(size) => meter(f, "compressed", size, COMPRESSED_LIMIT)?,
            None => write!(f, "\ncompressed  too many characters to compress")?,
        }
        writeln!(f)?;
        meter(f, "sprites", self.sprites, 256)?;
        meter(f, "map cells", self.map_cells, FLAGS - MAP)?;
        meter(f, "sfx", self.sfx, SFX_COUNT)?;
        meter(f, "patterns", self.patterns, PATTERN_COUNT)?;
        write!(
            f,
            "\n\ncode tabs  {:>6}\nlabel      {:>6}",
            self.tabs,
            if self.label { "yes" } else { "no" }
        )?;
        self.includes.iter().try_for_each(|name| write!(f, "\nincludes    {name}"))
    }
}

impl Project {
    /// `file` is what to call it.
    pub fn info(&self, file: String) -> Result<Report, ExportError> {
        Ok(Report::new(file, self.workspace.cart(), whole(&self.source())?))
    }
}
