//! The 32 KiB image that both binary formats carry, and the trailer that may follow it.

use super::Packing;
use super::layout::{COMPRESSED_LIMIT, ROM_SIZE};
use super::{Cart, ReadError, ReadWarning, WriteError, code, p8scii};
use sha1::{Digest, Sha1};
use std::ops::Range;

const IMAGE_SIZE: usize = 0x8000;
const SIZE_WITH_TRAILER: usize = IMAGE_SIZE + 32;
const CHECKSUM: Range<usize> = IMAGE_SIZE + 6..IMAGE_SIZE + 26;
/// Release 0.2.7, for Linux, with no release letter.
const RELEASE: [u8; 5] = [0, 2, 7, b'l', 0];

/// Reads an image, with or without its trailer, or a tiny cart that is only the code area.
pub fn read(bytes: &[u8], warnings: &mut Vec<ReadWarning>) -> Result<Cart, ReadError> {
    if bytes.len() > SIZE_WITH_TRAILER {
        return Err(ReadError::RomTooLong(bytes.len()));
    }
    let mut cart = Cart::default();
    let is_tiny = bytes.len() <= COMPRESSED_LIMIT;
    let mut image = vec![0; SIZE_WITH_TRAILER];
    image[if is_tiny { ROM_SIZE } else { 0 }..][..bytes.len()].copy_from_slice(bytes);
    if !is_tiny {
        cart.rom.copy_from_slice(&image[..ROM_SIZE]);
    }
    if bytes.len() == SIZE_WITH_TRAILER {
        cart.version = image[IMAGE_SIZE];
        let stated = &image[CHECKSUM];
        if stated != [0; 20] && *stated != Sha1::digest(&image[..IMAGE_SIZE])[..] {
            warnings.push(ReadWarning::WrongChecksum);
        }
    }
    cart.code = p8scii::to_unicode(&code::load(&image[ROM_SIZE..IMAGE_SIZE])?);
    Ok(cart)
}

/// The image and its trailer. Unchanged code stays as `original` stored it, which may be tighter
/// than we could.
pub fn write(
    cart: &Cart,
    original: Option<&[u8]>,
    packing: Packing,
) -> Result<Vec<u8>, WriteError> {
    let characters = p8scii::from_unicode(&cart.code);
    let mut image = cart.rom.to_vec();
    match original.and_then(|original| original.get(ROM_SIZE..IMAGE_SIZE)) {
        Some(area) if code::load(area).is_ok_and(|old| old == characters) => image.extend(area),
        _ => image.extend(code::store(&characters, packing)?),
    }
    image.resize(IMAGE_SIZE, 0);
    let checksum = Sha1::digest(&image);
    image.push(cart.version);
    image.extend(RELEASE);
    image.extend(&checksum[..]);
    image.resize(SIZE_WITH_TRAILER, 0);
    Ok(image)
}

/// A `.p8.rom` file.
pub fn write_rom(
    cart: &Cart,
    original: Option<&[u8]>,
    packing: Packing,
) -> Result<Vec<u8>, WriteError> {
    if let Some(original) = original
        && read(original, &mut Vec::new()).is_ok_and(|old| old == *cart)
    {
        return Ok(original.into());
    }
    let mut image = write(cart, original, packing)?;
    image.truncate(IMAGE_SIZE);
    Ok(image)
}
