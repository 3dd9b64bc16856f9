//! What an import does, in words.

use crate::edit::sound::number_list;

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Report {
    /// What goes where.
    pub placed: Vec<String>,
    /// What is left out or changed on the way, and why.
    pub lost: Vec<String>,
    /// Whether something is left out only because its place is in use.
    pub needs_overwrite: bool,
}

impl Report {
    pub(super) fn recoloured(&mut self, pixels: usize) {
        if pixels > 0 {
            self.lost.push(format!("{} changed to the nearest colour", count(pixels, "pixel")));
        }
    }

    pub(super) fn in_the_way(&mut self, what: String) {
        self.lost.push(what);
        self.needs_overwrite = true;
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Such as `sprites 4-7, 9`.
pub(super) fn sprite_list(sprites: &[u8]) -> String {
    let plural = if sprites.len() == 1 { "" } else { "s" };
    format!("sprite{plural} {}", number_list(sprites.iter().copied()))
}
