//! The console's pictures as PNG and GIF files.

use crate::cart::{Picture, palette};
use crate::console::TICKS_PER_SECOND;
use std::collections::VecDeque;
use std::io::Write;
use std::sync::Arc;

/// Players treat a shorter delay as a much longer one, so a GIF shows at most 50 frames a second.
const SHORTEST_DELAY: u64 = 2;

fn colour_table() -> Vec<u8> {
    (0..32).flat_map(palette::rgb).collect()
}

fn enlarged(picture: &Picture, scale: usize) -> Vec<u8> {
    let widened = |row: &[u8]| {
        row.iter().flat_map(|&pixel| std::iter::repeat_n(pixel, scale)).collect::<Vec<_>>()
    };
    picture.chunks(128).flat_map(|row| widened(row).repeat(scale)).collect()
}

pub fn png(picture: &Picture, scale: u8) -> Result<Vec<u8>, png::EncodingError> {
    let (mut bytes, side) = (Vec::new(), 128 * u32::from(scale));
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(colour_table());
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&enlarged(picture, scale.into()))?;
    writer.finish()?;
    Ok(bytes)
}

/// Writes a picture for each tick as a GIF that lasts as long as they did.
pub struct GifWriter<W: Write> {
    encoder: gif::Encoder<W>,
    scale: u8,
    /// The picture being shown, and the hundredth of a second at which it began.
    showing: Option<(Box<Picture>, u64)>,
    ticks: u64,
}

impl<W: Write> GifWriter<W> {
    pub fn new(out: W, scale: u8) -> Result<Self, gif::EncodingError> {
        let side = 128 * u16::from(scale);
        let mut encoder = gif::Encoder::new(out, side, side, &colour_table())?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(GifWriter { encoder, scale, showing: None, ticks: 0 })
    }

    fn now(&self) -> u64 {
        self.ticks * 100 / u64::from(TICKS_PER_SECOND)
    }

    pub fn push(&mut self, picture: &Picture) -> Result<(), gif::EncodingError> {
        let now = self.now();
        match &mut self.showing {
            Some((shown, since)) if now - *since < SHORTEST_DELAY => **shown = *picture,
            Some((shown, since)) if **shown == *picture && now - *since < 60_000 => {}
            _ => {
                self.write_shown()?;
                self.showing = Some((Box::new(*picture), now));
            }
        }
        self.ticks += 1;
        Ok(())
    }

    fn write_shown(&mut self) -> Result<(), gif::EncodingError> {
        let Some((picture, since)) = self.showing.take() else { return Ok(()) };
        let (side, pixels) = (128 * u16::from(self.scale), enlarged(&picture, self.scale.into()));
        let mut frame = gif::Frame::from_indexed_pixels(side, side, pixels, None);
        frame.delay = (self.now() - since).max(SHORTEST_DELAY) as u16;
        self.encoder.write_frame(&frame)
    }

    pub fn finish(mut self) -> Result<W, gif::EncodingError> {
        self.write_shown()?;
        self.encoder.into_inner()
    }
}

/// The pictures of the latest ticks. A picture that stands still is kept once.
#[derive(Clone)]
pub struct Reel {
    pictures: VecDeque<Arc<Picture>>,
    ticks: usize,
}

impl Reel {
    pub fn new(ticks: usize) -> Reel {
        Reel { pictures: VecDeque::new(), ticks }
    }

    pub fn is_empty(&self) -> bool {
        self.pictures.is_empty()
    }

    pub fn push(&mut self, picture: &Picture) {
        let same = self.pictures.back().filter(|last| ***last == *picture).cloned();
        self.pictures.push_back(same.unwrap_or_else(|| Arc::new(*picture)));
        if self.pictures.len() > self.ticks {
            self.pictures.pop_front();
        }
    }

    pub fn gif(&self, scale: u8) -> Result<Vec<u8>, gif::EncodingError> {
        let mut writer = GifWriter::new(Vec::new(), scale)?;
        self.pictures.iter().try_for_each(|picture| writer.push(picture))?;
        writer.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gif_lasts_as_long_as_its_ticks_and_keeps_hidden_colours() {
        let mut writer = GifWriter::new(Vec::new(), 1).unwrap();
        for tick in 0..120 {
            writer.push(&[if tick < 60 { tick % 16 } else { 31 }; 128 * 128]).unwrap();
        }
        let bytes = writer.finish().unwrap();
        let frames: Vec<_> = gif::Decoder::new(&bytes[..]).unwrap().into_iter().flatten().collect();
        assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), 200);
        assert!(frames.iter().all(|frame| frame.delay >= 2));
        assert_eq!(frames.last().unwrap().buffer[0], 31);
    }
}
