//! `.p8.png`: a picture of a cartridge, with the cart in the two low bits of every channel.

mod artwork;

use super::{Cart, Packing, Picture, ReadError, ReadWarning, WriteError, image, palette};
use artwork::{HEIGHT, WIDTH};

pub const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

type Rgba = [u8; 4];

/// Where red, green, blue and alpha each keep their two bits of a byte.
const SHIFTS: [u8; 4] = [4, 2, 0, 6];

fn visible(pixel: Rgba) -> Rgba {
    pixel.map(|channel| channel & !3)
}

fn looks_same(a: impl IntoIterator<Item = Rgba>, b: impl IntoIterator<Item = Rgba>) -> bool {
    a.into_iter().map(visible).eq(b.into_iter().map(visible))
}

fn hidden_bytes(pixels: &[Rgba]) -> Vec<u8> {
    pixels.iter().map(|pixel| (0..4).map(|c| (pixel[c] & 3) << SHIFTS[c]).sum()).collect()
}

pub fn read(bytes: &[u8], warnings: &mut Vec<ReadWarning>) -> Result<Cart, ReadError> {
    cart_in(&decode(bytes)?, warnings)
}

fn cart_in(pixels: &[Rgba], warnings: &mut Vec<ReadWarning>) -> Result<Cart, ReadError> {
    Ok(Cart { label: label_in(pixels), ..image::read(&hidden_bytes(pixels), warnings)? })
}

fn label_in(pixels: &[Rgba]) -> Option<Box<Picture>> {
    let shown = || artwork::label_places().map(|at| pixels[at]);
    if looks_same(shown(), artwork::label_pixels(None)) {
        return None;
    }
    let mut label = Box::new([0; 128 * 128]);
    let mut previous = ([0; 4], 0);
    for (colour, pixel) in label.iter_mut().zip(shown().map(visible)) {
        if pixel != previous.0 {
            previous = (pixel, nearest_colour(pixel));
        }
        *colour = previous.1;
    }
    Some(label)
}

fn nearest_colour(pixel: Rgba) -> u8 {
    let distance = |&colour: &u8| -> u32 {
        let channels = palette::rgb(colour).into_iter().zip(pixel);
        channels.map(|(a, b)| u32::from((a & !3).abs_diff(b)).pow(2)).sum()
    };
    (0..32).min_by_key(distance).unwrap_or(0)
}

/// The width and the pixels of the picture that a cart gets when it has none of its own.
pub fn cartridge(cart: &Cart) -> (usize, Vec<Rgba>) {
    (WIDTH, artwork::cartridge(cart))
}

pub fn write(
    cart: &Cart,
    original: Option<&[u8]>,
    packing: Packing,
) -> Result<Vec<u8>, WriteError> {
    let opened = original.and_then(|bytes| {
        let pixels = decode(bytes).ok()?;
        Some((bytes, cart_in(&pixels, &mut Vec::new()).ok()?, pixels))
    });
    let (mut pixels, old_image) = match opened {
        Some((bytes, old, _)) if old == *cart => return Ok(bytes.into()),
        Some((_, old, pixels)) => {
            let old_image = hidden_bytes(&pixels);
            (update_picture(pixels, &old, cart), Some(old_image))
        }
        None => (artwork::cartridge(cart), None),
    };
    for (pixel, byte) in pixels.iter_mut().zip(image::write(cart, old_image.as_deref(), packing)?) {
        *pixel = std::array::from_fn(|c| pixel[c] & !3 | byte >> SHIFTS[c] & 3);
    }
    encode(&pixels).map_err(|error| WriteError::Png(error.to_string()))
}

/// Our own picture follows the title too. Anyone else's is kept, but for a changed label.
fn update_picture(mut pixels: Vec<Rgba>, old: &Cart, new: &Cart) -> Vec<Rgba> {
    if looks_same(pixels.iter().copied(), artwork::cartridge(old)) {
        return artwork::cartridge(new);
    }
    if old.label != new.label {
        artwork::draw_label(&mut pixels, new.label.as_deref());
    }
    pixels
}

fn decode(bytes: &[u8]) -> Result<Vec<Rgba>, ReadError> {
    let damaged = |error: png::DecodingError| ReadError::DamagedPng(error.to_string());
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (width, height) = reader.info().size();
    if (width as usize, height as usize) != (WIDTH, HEIGHT) {
        return Err(ReadError::NotCartSized { width, height });
    }
    if reader.output_color_type().0 != png::ColorType::Rgba {
        return Err(ReadError::Foreign);
    }
    let mut pixels = vec![[0; 4]; WIDTH * HEIGHT];
    reader.next_frame(pixels.as_flattened_mut()).map_err(damaged)?;
    // With every alpha at 255, each byte would be 192 or more: this picture hides nothing.
    if pixels.iter().all(|pixel| pixel[3] == 255) {
        return Err(ReadError::Flattened);
    }
    Ok(pixels)
}

fn encode(pixels: &[Rgba]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(1));
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(cart: &Cart, original: Option<&[u8]>) -> Result<Vec<u8>, WriteError> {
        super::write(cart, original, Packing::Usual)
    }

    fn titled(title: &str) -> Cart {
        Cart { code: format!("-- {title}\n-- by us\nprint('♥')"), ..Cart::starter() }
    }

    fn labelled() -> Cart {
        Cart { label: Some(Box::new(std::array::from_fn(|at| (at % 32) as u8))), ..titled("a") }
    }

    #[test]
    fn a_pixel_hides_a_byte() {
        assert_eq!(hidden_bytes(&[[0x1d, 0x2a, 0x53, 0xfc]]), [0x1b]);
    }

    #[test]
    fn carts_survive_with_or_without_a_label() {
        for cart in [labelled(), titled("a")] {
            let mut warnings = Vec::new();
            assert_eq!(read(&write(&cart, None).unwrap(), &mut warnings).unwrap(), cart);
            assert_eq!(warnings, []);
        }
    }

    #[test]
    fn our_picture_follows_the_title() {
        let first = write(&titled("a"), None).unwrap();
        assert_eq!(write(&titled("b"), Some(&first)), write(&titled("b"), None));
    }

    #[test]
    fn another_picture_is_kept_around_a_new_label() {
        let mut pixels = decode(&write(&titled("a"), None).unwrap()).unwrap();
        pixels[0][0] ^= 0x80;
        let saved = write(&labelled(), Some(&encode(&pixels).unwrap())).unwrap();
        assert_eq!(decode(&saved).unwrap()[0], pixels[0]);
        assert_eq!(read(&saved, &mut Vec::new()).unwrap(), labelled());
    }

    #[test]
    fn damage_is_reported() {
        let bytes = write(&labelled(), None).unwrap();
        let mut warnings = Vec::new();
        let cut = read(&bytes[..bytes.len() / 2], &mut warnings);
        assert!(matches!(cut, Err(ReadError::DamagedPng(_))));
        let mut pixels = decode(&bytes).unwrap();
        pixels[0][0] ^= 1;
        read(&encode(&pixels).unwrap(), &mut warnings).unwrap();
        assert_eq!(warnings, [ReadWarning::WrongChecksum]);
        pixels.iter_mut().for_each(|pixel| pixel[3] = 255);
        assert_eq!(read(&encode(&pixels).unwrap(), &mut warnings), Err(ReadError::Flattened));
    }
}
