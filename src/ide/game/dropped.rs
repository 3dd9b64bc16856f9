//! A file dropped on the running game, as `serial` will read it.

use std::io::Cursor;
use std::path::Path;

use png::{Decoder, Transformations};

use crate::console::Dropped;
use crate::project::files::{self, FileError};

/// A cart could not hold a larger picture, and would not finish reading one.
const MOST_PIXELS: usize = 2048 * 2048;

pub fn read(path: &Path) -> Result<Dropped, FileError> {
    let bytes = files::read_bytes(path)?;
    Ok(image(&bytes).unwrap_or(Dropped::File(bytes)))
}

fn image(bytes: &[u8]) -> Option<Dropped> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    let width = u16::try_from(reader.info().width).ok()?;
    let height = u16::try_from(reader.info().height).ok()?;
    if usize::from(width) * usize::from(height) > MOST_PIXELS {
        return None;
    }
    let mut samples = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut samples).ok()?;
    let pixels = samples.chunks_exact(frame.color_type.samples()).map(|pixel| match *pixel {
        [red, green, blue, ..] => [red, green, blue],
        _ => [pixel[0]; 3],
    });
    Some(Dropped::Image { width, height, pixels: pixels.collect() })
}
