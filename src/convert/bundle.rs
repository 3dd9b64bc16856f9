//! A game's carts as one block of bytes, for a page or a stand-alone program to carry.

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use std::io;

/// Each cart's path from the first one's folder, and its `.p8` text with the includes expanded.
pub type Carts = Vec<(String, String)>;

pub fn pack(carts: &Carts) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    io::Write::write_all(&mut encoder, &serde_json::to_vec(carts)?)?;
    encoder.finish()
}

pub fn unpack(bundle: &[u8]) -> io::Result<Carts> {
    Ok(serde_json::from_str(&io::read_to_string(GzDecoder::new(bundle))?)?)
}

/// Tells one export of a game from the next.
pub fn edition(bundle: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bundle))
}
