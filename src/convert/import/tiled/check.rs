//! Holds a Tiled file to the limits before anything is made to its sizes, and leaves each layer
//! as CSV with exactly the cells that it claims.

use std::io::Read;

use base64::Engine;

use super::{Cause, Element, damaged};

const MOST_CELLS: u64 = 4_000_000;
/// A tileset's tile takes the memory of this many cells.
const TILE_COST: u64 = 16;

/// Cells so far, in all of a map's files.
#[derive(Default)]
pub struct Budget(u64);

impl Budget {
    fn spend(&mut self, cells: u64) -> Result<(), Cause> {
        self.0 = self.0.saturating_add(cells);
        if self.0 > MOST_CELLS { Err(Cause::TooLarge("4 million cells")) } else { Ok(()) }
    }
}

fn number(element: &Element, name: &str) -> u64 {
    element.attributes.get(name).and_then(|it| it.parse::<u32>().ok()).unwrap_or(0).into()
}

pub fn check(element: &mut Element, budget: &mut Budget) -> Result<(), Cause> {
    match element.name.as_str() {
        "tileset" => {
            budget.spend(number(element, "tilecount") * TILE_COST)?;
            element.children.retain(|child| child.name != "wangsets");
        }
        // Collision shapes are not imported, and through them files could name each other for ever.
        "tile" => element.children.retain(|child| child.name != "objectgroup"),
        "template" => {
            element.children.iter_mut().for_each(|it| drop(it.attributes.remove("template")))
        }
        "layer" => return layer(element, budget),
        _ => {}
    }
    element.children.iter_mut().try_for_each(|child| check(child, budget))
}

fn layer(layer: &mut Element, budget: &mut Budget) -> Result<(), Cause> {
    let name = layer.attributes.get("name").cloned().unwrap_or_default();
    let size = number(layer, "width") * number(layer, "height");
    for data in layer.children.iter_mut().filter(|child| child.name == "data") {
        let encoding = data.attributes.insert("encoding".into(), "csv".into()).unwrap_or_default();
        let compression = data.attributes.remove("compression").unwrap_or_default();
        let mut decode = |holder: &mut Element, size: u64| {
            // However small a chunk is, a whole one is kept for it.
            budget.spend(size.max(256))?;
            let faulty = |fault: String| damaged(format!("layer \"{name}\": {fault}"));
            let cells = cells(holder, &encoding, &compression, size).map_err(faulty)?;
            if cells.len() as u64 != size {
                let more = if cells.len() as u64 > size { "more" } else { "fewer" };
                return Err(faulty(format!("it has {more} than the {size} cells of its size")));
            }
            holder.text = Vec::from_iter(cells.iter().map(u32::to_string)).join(",");
            holder.children.clear();
            Ok(())
        };
        if data.children.iter().any(|child| child.name == "chunk") {
            for chunk in &mut data.children {
                decode(chunk, number(chunk, "width") * number(chunk, "height"))?;
            }
        } else if !data.children.is_empty() || !data.text.trim().is_empty() {
            decode(data, size)?;
        } else {
            // An infinite map's empty layer.
            layer.attributes.extend(["width", "height"].map(|side| (side.into(), "1".into())));
            data.text = "0".into();
        }
    }
    Ok(())
}

/// Reads at most one cell more than `size`, however much the data unpacks to.
fn cells(data: &Element, encoding: &str, compression: &str, size: u64) -> Result<Vec<u32>, String> {
    match encoding {
        "" => return Ok(data.children.iter().map(|tile| number(tile, "gid") as u32).collect()),
        "csv" => {
            let cell = |text: &str| {
                text.parse().map_err(|_| format!("\"{text:.20}\" is not a tile number"))
            };
            return data
                .text
                .trim()
                .trim_end_matches(',')
                .split(',')
                .map(str::trim)
                .map(cell)
                .collect();
        }
        "base64" => {}
        other => return Err(format!("the encoding \"{other}\" is unknown")),
    }
    let text: String = data.text.split_whitespace().collect();
    let packed =
        base64::prelude::BASE64_STANDARD.decode(text).map_err(|error| error.to_string())?;
    let packed = &packed[..];
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::read::GzDecoder::new(packed)),
        "zstd" => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(|it| it.to_string())?)
        }
        other => return Err(format!("the compression \"{other}\" is unknown")),
    };
    let mut bytes = Vec::new();
    reader.take(size * 4 + 4).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}
