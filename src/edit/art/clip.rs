//! Pixels and tiles as clipboard text. `[gfx]` is PICO-8's; `[map]` and `[label]` are ours, and
//! are the same with two digits a cell.

use std::fmt::Write;

use super::{Grid, Layer};

fn tag(layer: Layer) -> (&'static str, usize) {
    match layer {
        Layer::Sheet => ("gfx", 1),
        Layer::Map => ("map", 2),
        Layer::Label => ("label", 2),
    }
}

pub fn to_text(layer: Layer, piece: &Grid) -> String {
    let ((tag, digits), (width, height)) = (tag(layer), piece.size());
    let mut text = format!("[{tag}]{width:02x}{height:02x}");
    piece.cells().iter().for_each(|cell| _ = write!(text, "{cell:0digits$x}"));
    text + "[/" + tag + "]"
}

/// The first piece in `text`, and the layer that it was copied from.
pub fn from_text(text: &str) -> Option<(Layer, Grid)> {
    [Layer::Sheet, Layer::Map, Layer::Label].into_iter().find_map(|layer| {
        let (tag, digits) = tag(layer);
        let body = text.split_once(&format!("[{tag}]"))?.1;
        let (size, rest) = body.split_once("[/").map_or(body, |it| it.0).split_at_checked(4)?;
        let [width, height] = u16::from_str_radix(size, 16).ok()?.to_be_bytes().map(i32::from);
        // As in PICO-8, any other character counts as 0.
        let values = rest.chars().take(2 * 128 * 128).map(|it| it.to_digit(16).unwrap_or(0) as u8);
        let values: Vec<u8> = values.collect();
        let cells = values.chunks(digits).map(|cell| cell.iter().fold(0, |sum, it| sum << 4 | it));
        let fits = (1..=128).contains(&width) && (1..=128).contains(&height);
        fits.then(|| (layer, Grid::of((width, height), cells.collect())))
    })
}
