//! A frame taken apart into the calls that drew it.

use super::watcher::Watcher;
use crate::cart::layout::{PAGE_SIZE, SCREEN};
use crate::cart::ram::reg;
use crate::cart::{Picture, Ram};
use crate::console::Console;
use crate::lang::Source;
use crate::raster::{self, Area};
use crate::vm::{Site, Value};
use std::sync::Arc;

#[rustfmt::skip]
const DRAWING_CALLS: [&str; 19] = [
    "cls", "pset", "line", "rect", "rectfill", "circ", "circfill", "oval", "ovalfill", "rrect",
    "rrectfill", "spr", "sspr", "map", "mapdraw", "tline", "print", "memcpy", "memset",
];
/// A frame that draws more than this is traced no further.
const PIXEL_LIMIT: usize = 4 << 20;

type Screen = [u8; PAGE_SIZE];

/// A cell that a `map` call showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub cell: (i32, i32),
    pub sprite: u8,
    pub flags: u8,
    /// Its top left corner on the screen.
    pub at: (i32, i32),
}

/// What on the sheet or map a call drew from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    None,
    /// With the place on the screen that it was drawn into.
    Sprite(u8, Area),
    Map(Vec<Tile>),
}

#[derive(Clone)]
pub struct Stroke {
    /// The call with its arguments' values.
    pub call: String,
    pub source: Arc<Source>,
    pub line: u32,
    pub origin: Origin,
    /// Each pixel that it wrote, and the colour.
    pixels: Vec<(u16, u8)>,
}

impl Stroke {
    pub fn pixels(&self) -> impl Iterator<Item = (i32, i32)> {
        self.pixels.iter().map(|&(index, _)| (i32::from(index % 128), i32::from(index / 128)))
    }

    pub fn tile_at(&self, (x, y): (i32, i32)) -> Option<Tile> {
        let Origin::Map(tiles) = &self.origin else { return None };
        tiles
            .iter()
            .copied()
            .find(|tile| (0..8).contains(&(x - tile.at.0)) && (0..8).contains(&(y - tile.at.1)))
    }
}

#[derive(Clone)]
pub struct Drawing {
    pub strokes: Vec<Stroke>,
    /// The registers as the frame ended, with the screen as it began.
    ram: Ram,
}

impl Drawing {
    /// The picture after the first `strokes`.
    pub fn picture(&self, strokes: usize) -> Box<Picture> {
        let (mut ram, mut picture) = (self.ram.clone(), Box::new([0; 128 * 128]));
        for &(index, colour) in self.strokes.iter().take(strokes).flat_map(|stroke| &stroke.pixels)
        {
            let (byte, shift) = (&mut ram[SCREEN + usize::from(index / 2)], index % 2 * 4);
            *byte = *byte & (0xf0 >> shift) | colour << shift;
        }
        raster::present(&ram, &mut picture);
        picture
    }

    /// The screen pixel that a pixel of the picture shows, which a screen mode may have moved.
    pub fn screen_pixel(&self, (x, y): (i32, i32)) -> (i32, i32) {
        raster::shown_pixel(&self.ram, x, y)
    }

    /// Which of the first `strokes` last wrote a screen pixel.
    pub fn stroke_at(&self, (x, y): (i32, i32), strokes: usize) -> Option<usize> {
        let wanted = u16::try_from(y * 128 + x).ok()?;
        let wrote = |stroke: &Stroke| stroke.pixels.iter().any(|&(index, _)| index == wanted);
        self.strokes[..strokes.min(self.strokes.len())].iter().rposition(wrote)
    }
}

fn screen(ram: &Ram) -> &Screen {
    &ram.as_chunks().0[SCREEN / PAGE_SIZE]
}

/// The pixels of `after` for which `differences` gives a nibble that is not zero.
fn written(after: &Screen, differences: impl Fn(usize) -> u64) -> Vec<(u16, u8)> {
    let mut pixels = Vec::new();
    for (word, bits) in
        (0..PAGE_SIZE / 8).map(|word| (word, differences(word))).filter(|(_, bits)| *bits != 0)
    {
        let colours = eight_bytes(after, word);
        let nibbles = (0..16).filter(|nibble| bits >> (4 * nibble) & 15 != 0);
        pixels.extend(
            nibbles
                .map(|nibble| ((16 * word + nibble) as u16, (colours >> (4 * nibble) & 15) as u8)),
        );
    }
    pixels
}

fn eight_bytes(screen: &Screen, word: usize) -> u64 {
    u64::from_le_bytes(screen.as_chunks().0[word])
}

pub struct Tracer {
    strokes: Vec<Stroke>,
    pixels: usize,
    first_screen: Box<Screen>,
    /// What the strokes so far add up to.
    known: Box<Screen>,
    last_line: Option<(Arc<Source>, u32)>,
    scratch: [Ram; 2],
}

impl Tracer {
    pub fn new(console: &Console) -> Tracer {
        let known = Box::new(*screen(console.ram()));
        Tracer {
            strokes: Vec::new(),
            pixels: 0,
            first_screen: known.clone(),
            known,
            last_line: None,
            scratch: Default::default(),
        }
    }

    pub fn finish(self, console: &Console) -> Drawing {
        let mut ram = console.ram().clone();
        ram[SCREEN..][..PAGE_SIZE].copy_from_slice(&self.first_screen[..]);
        Drawing { strokes: self.strokes, ram }
    }

    fn add(&mut self, call: String, origin: Origin, pixels: Vec<(u16, u8)>) {
        let Some((source, line)) = self.last_line.clone().filter(|_| !pixels.is_empty()) else {
            return;
        };
        self.pixels += pixels.len();
        match self.strokes.last_mut() {
            Some(last) if last.line == line && call == POKE && last.call == POKE => {
                last.pixels.extend(pixels)
            }
            _ => self.strokes.push(Stroke { call, source, line, origin, pixels }),
        }
    }

    /// Whatever has changed without a drawing call was poked by the line that has just run.
    fn note_pokes(&mut self, ram: &Ram) {
        if screen(ram) != &*self.known {
            let pixels = written(screen(ram), |word| {
                eight_bytes(screen(ram), word) ^ eight_bytes(&self.known, word)
            });
            self.add(POKE.into(), Origin::None, pixels);
            *self.known = *screen(ram);
        }
    }

    /// A pixel drawn in the colour that it had shows no change, so the call is also tried on the
    /// screen's negative.
    fn rehearse(&mut self, console: &mut Console) -> Vec<(u16, u8)> {
        let [plain, negative] = &mut self.scratch;
        plain.copy_from_slice(&console.ram()[..]);
        negative.copy_from_slice(&console.ram()[..]);
        negative[SCREEN..][..PAGE_SIZE].iter_mut().for_each(|byte| *byte = !*byte);
        console.rehearse(plain);
        console.rehearse(negative);
        let pixels = written(screen(plain), |word| {
            let before = eight_bytes(&self.known, word);
            eight_bytes(screen(plain), word) ^ before
                | eight_bytes(screen(negative), word) ^ !before
        });
        *self.known = *screen(plain);
        pixels
    }
}

const POKE: &str = "poke";

impl Watcher for Tracer {
    fn wants(_: Site) -> bool {
        true
    }

    fn visit(&mut self, console: &mut Console, instruction: u32) {
        if self.pixels > PIXEL_LIMIT {
            return;
        }
        self.note_pokes(console.ram());
        self.last_line = console.vm().locate(instruction).map(|at| (at.source.clone(), at.line));
        if let Some((name, arguments)) =
            console.call_ahead().filter(|(name, _)| DRAWING_CALLS.contains(name))
        {
            let values: Vec<String> =
                arguments.iter().take(12).map(|&value| console.vm().describe(value)).collect();
            let (call, origin) =
                (format!("{name}({})", values.join(",")), origin(console, name, arguments));
            let pixels = self.rehearse(console);
            self.add(call, origin, pixels);
        }
    }

    fn end_tick(&mut self, console: &Console) {
        self.note_pokes(console.ram());
    }
}

fn origin(console: &Console, name: &str, arguments: &[Value]) -> Origin {
    let ram = console.ram();
    let given = |index: usize| {
        arguments.get(index).filter(|it| !it.is_nil()).map(|&value| console.number(value))
    };
    let int = |index, usual| given(index).map_or(usual, |number| number.int());
    let place = |index| {
        (
            int(index, 0) - i32::from(ram.word(reg::CAMERA_X)),
            int(index + 1, 0) - i32::from(ram.word(reg::CAMERA_Y)),
        )
    };
    let area = |(x, y), width: i32, height: i32| Area {
        x: x + width.min(0),
        y: y + height.min(0),
        width: width.abs(),
        height: height.abs(),
    };
    match name {
        "spr" => {
            let [width, height] = [3, 4].map(|index| given(index).map_or(8, |tiles| tiles.0 >> 13));
            Origin::Sprite(int(0, 0) as u8, area(place(1), width, height))
        }
        "sspr" => Origin::Sprite(
            (int(1, 0) / 8 * 16 + int(0, 0) / 8) as u8,
            area(place(4), int(6, int(2, 0)), int(7, int(3, 0))),
        ),
        "map" | "mapdraw" => {
            let ((left, top), (width, height), layers) =
                (place(2), raster::map_size(ram), int(6, 0) as u8);
            let in_view =
                |origin: i32, count: i32| (-origin >> 3).max(0)..((135 - origin) >> 3).min(count);
            let cells = in_view(top, int(5, height))
                .flat_map(|j| in_view(left, int(4, width)).map(move |i| (i, j)));
            let tiles = cells.map(|(i, j)| {
                let cell = (int(0, 0) + i, int(1, 0) + j);
                let sprite = raster::mget(ram, cell.0, cell.1);
                Tile {
                    cell,
                    sprite,
                    flags: raster::fget(ram, sprite.into()),
                    at: (left + 8 * i, top + 8 * j),
                }
            });
            Origin::Map(tiles.filter(|tile| layers == 0 || tile.flags & layers != 0).collect())
        }
        _ => Origin::None,
    }
}
