//! Full-colour pictures, on their way to the console's palette.

use std::collections::HashMap;

use crate::cart::palette;
use crate::edit::art::{Area, Grid, Point};

/// Red, green, blue and straight alpha.
pub type Rgba = Grid<[u8; 4]>;

const BAYER: [[i32; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

pub fn from_bytes(size: Point, bytes: &[u8]) -> Rgba {
    // What colour a clear pixel had must not set it apart from another.
    let pixels =
        bytes.as_chunks().0.iter().map(|&it: &[u8; 4]| if it[3] == 0 { [0; 4] } else { it });
    Grid::of(size, pixels.collect())
}

/// How many times pixel art has been enlarged. Blocky art is taken at its word where shrinking it
/// would leave part sprites, and so is a picture the size of the sheet.
pub fn enlargement(frames: &[Rgba]) -> i32 {
    fn gcd(a: i32, b: i32) -> i32 {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    let (width, height) = frames[0].size();
    let (mut block, mut is_flat) = (gcd(width, height), true);
    for (frame, (x, y)) in frames.iter().flat_map(|it| it.area().points().map(move |at| (it, at))) {
        for (edge, before) in [(x, (x - 1, y)), (y, (x, y - 1))] {
            if edge > 0 && frame.get(before) != frame.get((x, y)) {
                (block, is_flat) = (gcd(block, edge), false);
            }
        }
        if block == 1 {
            break;
        }
    }
    let is_whole = |scale: i32| width / scale % 8 == 0 && height / scale % 8 == 0;
    let suits = |&scale: &i32| {
        let is_too_large = width.max(height) > 128;
        block % scale == 0 && (is_whole(scale) || !is_whole(1) || is_too_large && scale % 8 != 0)
    };
    match (width, height) {
        _ if is_flat => 1,
        (128, 128) => 1,
        _ => (1..=block).rev().find(suits).unwrap_or(1),
    }
}

/// Each new pixel is the mean of those that it covers.
pub fn resized(picture: &Rgba, size: Point) -> Rgba {
    if size == picture.size() {
        return picture.clone();
    }
    let (width, height) = picture.size();
    Grid::from_fn(size, |(x, y)| {
        let (left, top) = (x * width / size.0, y * height / size.1);
        let (right, bottom) = ((x + 1) * width / size.0, (y + 1) * height / size.1);
        let covered = Area::new((left, top), ((right - left).max(1), (bottom - top).max(1)));
        let mut sums = [0u64; 4];
        for [red, green, blue, alpha] in covered.points().map(|at| picture.get(at).map(u64::from)) {
            let weighted = [red * alpha, green * alpha, blue * alpha, alpha];
            sums = std::array::from_fn(|channel| sums[channel] + weighted[channel]);
        }
        let colour = |channel: usize| sums[channel].checked_div(sums[3]).unwrap_or(0) as u8;
        [colour(0), colour(1), colour(2), (sums[3] / (covered.width * covered.height) as u64) as u8]
    })
}

/// `top` over `bottom`.
pub fn over(top: [u8; 4], bottom: [u8; 4]) -> [u8; 4] {
    let upper = u32::from(top[3]) * 255;
    let lower = u32::from(bottom[3]) * (255 - u32::from(top[3]));
    let mixed = |channel: usize| {
        let sum = u32::from(top[channel]) * upper + u32::from(bottom[channel]) * lower;
        sum.checked_div(upper + lower).unwrap_or(0) as u8
    };
    [mixed(0), mixed(1), mixed(2), ((upper + lower) / 255) as u8]
}

/// Turns colours into the nearest of a palette, and counts those that it had to change.
pub struct Fitter {
    colours: Vec<u8>,
    dithers: bool,
    nearest: HashMap<[u8; 3], u8>,
    pub changed_pixels: usize,
}

impl Fitter {
    pub fn new(colours: &[u8], dithers: bool) -> Fitter {
        Fitter { colours: colours.into(), dithers, nearest: HashMap::new(), changed_pixels: 0 }
    }

    /// What is more clear than solid becomes colour 0.
    pub fn fit(&mut self, picture: &Rgba) -> Grid {
        Grid::from_fn(picture.size(), |(x, y)| {
            let [red, green, blue, 128..=255] = picture.get((x, y)) else { return 0 };
            let wanted = [red, green, blue];
            let index = self.nearest(wanted);
            if palette::rgb(self.colours[usize::from(index)]) == wanted {
                return index;
            }
            self.changed_pixels += 1;
            // An ordered pattern, so that equal tiles stay equal.
            let push = (BAYER[y as usize % 4][x as usize % 4] * 2 - 15) * 3;
            let pushed = wanted.map(|channel| (i32::from(channel) + push).clamp(0, 255) as u8);
            if self.dithers { self.nearest(pushed) } else { index }
        })
    }

    fn nearest(&mut self, wanted: [u8; 3]) -> u8 {
        *self.nearest.entry(wanted).or_insert_with(|| palette::nearest(wanted, &self.colours) as u8)
    }
}
