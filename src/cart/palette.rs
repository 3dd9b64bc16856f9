//! The 32 colours. They are Lexaloffle's, released under CC0.

#[rustfmt::skip]
const COLOURS: [u32; 32] = [
    0x000000, 0x1d2b53, 0x7e2553, 0x008751, 0xab5236, 0x5f574f, 0xc2c3c7, 0xfff1e8,
    0xff004d, 0xffa300, 0xffec27, 0x00e436, 0x29adff, 0x83769c, 0xff77a8, 0xffccaa,
    0x291814, 0x111d35, 0x422136, 0x125359, 0x742f29, 0x49333b, 0xa28879, 0xf3ef7d,
    0xbe1250, 0xff6c24, 0xa8e72e, 0x00b543, 0x065ab5, 0x754665, 0xff6e59, 0xff9d81,
];

/// Colours 0-15 are the standard ones, 16-31 the hidden ones that carts call 128-143.
#[inline]
pub const fn rgb(colour: u8) -> [u8; 3] {
    let [_, r, g, b] = COLOURS[colour as usize % 32].to_be_bytes();
    [r, g, b]
}

/// The colour (0-31) that a display palette entry shows.
#[inline]
pub const fn from_display(entry: u8) -> u8 {
    entry & 15 | (entry & 0x80) >> 3
}

/// The index in `colours` of the one that looks most like `wanted`.
pub fn nearest(wanted: [u8; 3], colours: &[u8]) -> usize {
    // The eye tells greens apart best and blues worst.
    let distance = |colour: u8| {
        let square =
            |channel: usize| u32::from(rgb(colour)[channel].abs_diff(wanted[channel])).pow(2);
        3 * square(0) + 4 * square(1) + 2 * square(2)
    };
    (0..colours.len()).min_by_key(|&index| distance(colours[index])).unwrap_or(0)
}
