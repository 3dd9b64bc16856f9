//! A cart's art as PNG, GIF and Tiled files, in the colours that its editors show.

use std::error::Error;

use super::tmx;
use crate::cart::{Cart, palette};
use crate::edit::art::{Animation, Area, Grid, Layer, Palette, Shared, sprites};
use crate::edit::meta;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    Sheet,
    Label,
    Map,
    Tiled,
    /// By name, or the only one.
    Animation(Option<String>),
}

#[derive(Debug, thiserror::Error)]
pub enum ArtError {
    #[error("it has no label; draw or capture one first")]
    NoLabel,
    #[error("it has no animation; mark one in the sprite editor")]
    NoAnimation,
    #[error("say which animation to export: {}", .0.join(", "))]
    WhichAnimation(Vec<String>),
    #[error("cannot encode the picture: {0}")]
    Encoding(Box<dyn Error + Send + Sync>),
}

impl Output {
    pub const LARGEST_SCALE: u8 = 8;

    /// The output that a file name asks for. Carts end in `.png` too, so ask `Format` first.
    pub fn of_name(name: &str) -> Option<Output> {
        let all =
            [Output::Label, Output::Map, Output::Sheet, Output::Tiled, Output::Animation(None)];
        all.into_iter().find(|output| name.to_ascii_lowercase().ends_with(output.ending()))
    }

    pub fn ending(&self) -> &'static str {
        match self {
            Output::Sheet => ".png",
            Output::Label => ".label.png",
            Output::Map => ".map.png",
            Output::Tiled => ".tmx",
            Output::Animation(_) => ".gif",
        }
    }

    /// The file called `name`, and any that go beside it, each with its name.
    pub fn files(
        &self,
        cart: &Cart,
        name: &str,
        scale: u8,
    ) -> Result<Vec<(String, Vec<u8>)>, ArtError> {
        let (colours, sheet) = (Palette::of(cart).0, Layer::Sheet.read(cart));
        let enlarged =
            |picture: &Grid, colours: &[u8]| png(&picture.enlarged(scale.into()), colours);
        let bytes = match self {
            Output::Sheet => enlarged(&sheet, &colours)?,
            Output::Label if cart.label.is_none() => return Err(ArtError::NoLabel),
            Output::Label => enlarged(&Layer::Label.read(cart), &Vec::from_iter(0..32))?,
            Output::Map => {
                let map = Shared::of(cart).own_part(Layer::Map, cart);
                enlarged(&sprites::map_picture(&map, &sheet, map.area()), &colours)?
            }
            Output::Tiled => {
                let tiles = format!("{}.tiles.png", name.rsplit_once('.').map_or(name, |it| it.0));
                let picture = png(&Shared::of(cart).own_part(Layer::Sheet, cart), &colours)?;
                let map = tmx::write(cart, &tiles).into();
                return Ok(vec![(tiles, picture), (name.into(), map)]);
            }
            Output::Animation(name) => {
                let animation = animation(cart, name.as_deref())?;
                gif(&animation, &sheet, &colours, scale)
                    .map_err(|it| ArtError::Encoding(it.into()))?
            }
        };
        Ok(vec![(name.into(), bytes)])
    }
}

fn animation(cart: &Cart, name: Option<&str>) -> Result<Animation, ArtError> {
    let all = meta::all::<Animation>(cart);
    let chosen = all.iter().find(|it| name.map_or(all.len() == 1, |name| it.name == name));
    chosen.cloned().ok_or_else(|| match all.is_empty() {
        true => ArtError::NoAnimation,
        false => ArtError::WhichAnimation(all.iter().map(|it| it.name.clone()).collect()),
    })
}

fn colour_table(colours: &[u8]) -> Vec<u8> {
    colours.iter().copied().flat_map(palette::rgb).collect()
}

fn png(picture: &Grid, colours: &[u8]) -> Result<Vec<u8>, ArtError> {
    let (mut bytes, (width, height)) = (Vec::new(), picture.size());
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(colour_table(colours));
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(picture.cells())?;
        writer.finish()
    });
    written.map_err(|error| ArtError::Encoding(error.into()))?;
    Ok(bytes)
}

/// Colour 0 is clear, as `spr` draws it.
fn gif(
    animation: &Animation,
    sheet: &Grid,
    colours: &[u8],
    scale: u8,
) -> Result<Vec<u8>, gif::EncodingError> {
    let Area { width, height, .. } = animation.block(0).times(8 * i32::from(scale));
    let (width, height) = (width as u16, height as u16);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &colour_table(colours))?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    // Delays are whole hundredths, so each frame takes up the rounding of those before.
    let start = |frame: usize| frame * 100 / usize::from(animation.fps);
    for (index, block) in animation.blocks().enumerate() {
        let pixels = sheet.crop(block.times(8)).enlarged(scale.into());
        let mut frame = gif::Frame::from_indexed_pixels(width, height, pixels.cells(), Some(0));
        frame.delay = (start(index + 1) - start(index)).max(2) as u16;
        frame.dispose = gif::DisposalMethod::Background;
        encoder.write_frame(&frame)?;
    }
    encoder.into_inner()
}
