//! Any bytes as a cart file. What is read must survive being written as a new `.p8`.
#![no_main]

use cartwright::cart::{self, Format, Original};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(opened) = cart::read(bytes, "a.p8") else { return };
    if let Ok(written) = cart::write(&opened.cart, Format::Text, &Original::default()) {
        assert_eq!(cart::read(&written, "a.p8").unwrap().cart.rom, opened.cart.rom);
    }
    _ = cart::write(&opened.cart, Format::Text, &opened.original);
});
