//! Any bytes as the stored code of a `.p8.rom`, for both decompressors.
#![no_main]

use cartwright::cart::{self, layout::ROM_SIZE};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = [&[0; ROM_SIZE], bytes].concat();
    file.resize(0x8000, 0);
    _ = cart::read(&file, "a.p8.rom");
});
