//! Holds the word-wide drawing to a model that goes one pixel at a time.

use super::geometry::{Bounds, Line, Shape};
use super::surface::{is_on_page, pixel, put_pixel};
use super::*;
use crate::cart::layout::{ROM_SIZE, SCREEN};
use crate::cart::ram::reg;
use crate::cart::{Fix, Ram};
use std::ops::Range;

pub fn fresh() -> Ram {
    let mut ram = Ram::default();
    reset(&mut ram);
    ram
}

/// The screen's top left corner as rows of hex digits, with dots for 0.
pub fn picture(ram: &Ram, width: i32, height: i32) -> String {
    let digit = |x, y| char::from(b".123456789abcdef"[usize::from(pixel(ram, SCREEN, x, y))]);
    let rows: Vec<String> =
        (0..height).map(|y| (0..width).map(|x| digit(x, y)).collect()).collect();
    rows.join(" ")
}

pub struct Noise(pub u64);

impl Noise {
    pub fn any(&mut self) -> i32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 32) as i32
    }

    pub fn within(&mut self, range: Range<i32>) -> i32 {
        range.start + self.any().rem_euclid(range.end - range.start)
    }

    fn chance(&mut self) -> bool {
        self.within(0..3) == 0
    }

    fn point(&mut self) -> (i32, i32) {
        (self.within(-30..150), self.within(-30..150))
    }

    fn area(&mut self, sizes: Range<i32>) -> Area {
        let (x, y) = self.point();
        Area { x, y, width: self.within(sizes.clone()), height: self.within(sizes) }
    }

    /// Random data, with some of the drawing registers scrambled.
    pub fn machine(&mut self) -> Ram {
        let mut ram = fresh();
        for word in ram[..ROM_SIZE].as_chunks_mut().0 {
            *word = self.any().to_le_bytes();
        }
        ram.copy_within(0x1000..0x3000, SCREEN);
        for (register, size) in [
            (reg::FILL_PATTERN, 3),
            (reg::BITPLANES, 1),
            (reg::PEN, 1),
            (reg::MISC_FLAGS, 1),
            (reg::PRINT_FLAGS, 4),
            (reg::MAP_PAGE, 2),
        ] {
            if self.chance() {
                ram[register..][..size].copy_from_slice(&self.any().to_le_bytes()[..size]);
            }
        }
        if self.chance() {
            pal(&mut ram, Palette::Draw, self.any(), self.any());
        }
        if self.chance() {
            palt_all(
                &mut ram,
                if self.chance() { self.any() as u16 } else { 1 << self.within(0..16) },
            );
        }
        if self.chance() {
            clip(&mut ram, self.area(0..128), false);
        }
        camera(&mut ram, self.within(-9..9), self.within(-9..9));
        ram
    }
}

/// One pixel through the whole pipeline: a sprite's colour, or the pen for `None`.
fn model_plot(ram: &mut Ram, x: i32, y: i32, sprite: Option<u8>) {
    let (x, y) = (x - i32::from(ram.word(reg::CAMERA_X)), y - i32::from(ram.word(reg::CAMERA_Y)));
    let [left, top, right, bottom] = [0, 1, 2, 3].map(|edge| i32::from(ram[reg::CLIP + edge]));
    let entry = |colour: u8| ram[reg::DRAW_PALETTE + usize::from(colour & 15)];
    if x < left || x >= right || y < top || y >= bottom || sprite.is_some_and(|c| entry(c) > 15) {
        return;
    }
    let (flags, pen, planes) = (ram[reg::PATTERN_FLAGS], ram[reg::PEN], ram[reg::BITPLANES]);
    let takes_pattern = sprite.is_none() || flags & 2 != 0;
    let bit =
        u8::from(takes_pattern && ram.word(reg::FILL_PATTERN) >> (15 - y % 4 * 4 - x % 4) & 1 != 0);
    let secondary =
        |colour| ram[reg::SECONDARY_PALETTE + usize::from(entry(colour) & 15)] >> (4 * bit);
    let colour = match sprite {
        Some(colour) if takes_pattern => secondary(colour),
        Some(colour) => entry(colour),
        None if flags & 4 != 0 => secondary(pen),
        None => entry(pen >> (4 * bit)),
    };
    if bit & flags == 0 {
        put_pixel(ram, ram.screen_base(), x, y, colour & planes >> 4, planes & 15);
    }
}

/// Runs `case` on many machines, giving it one to draw on and one to model on.
fn agrees(case: impl Fn(&mut Noise, &mut Ram, &mut Ram)) {
    let mut noise = Noise(1);
    for round in 0..200 {
        let mut drawn = noise.machine();
        let mut modelled = drawn.clone();
        case(&mut noise, &mut drawn, &mut modelled);
        assert!(
            drawn[..0x5f00] == modelled[..0x5f00] && drawn[SCREEN..] == modelled[SCREEN..],
            "round {round}"
        );
    }
}

fn grid(width: i32, height: i32) -> impl Iterator<Item = (i32, i32)> {
    (0..height).flat_map(move |j| (0..width).map(move |i| (i, j)))
}

fn model_sspr(ram: &mut Ram, source: Area, target: Area, flip: Flip) {
    let before = ram.clone();
    let along = |index: i32, size: i32, source_size: i32, flip: bool| {
        let step = 65536 * source_size / size.abs();
        let walked = step / 2 + step * index;
        (if flip != (size < 0) { 65536 * source_size - walked } else { walked }) >> 16
    };
    for (i, j) in grid(target.width.abs(), target.height.abs()) {
        let u = source.x + along(i, target.width, source.width, flip.x);
        let v = source.y + along(j, target.height, source.height, flip.y);
        if is_on_page(u, v) {
            let (x, y) = (target.x + target.width.min(0) + i, target.y + target.height.min(0) + j);
            model_plot(ram, x, y, Some(sget(&before, u, v)));
        }
    }
}

fn sprite_area(number: i32, width: i32, height: i32) -> Area {
    Area { x: number % 16 * 8, y: number / 16 * 8, width, height }
}

fn shown_tile(ram: &Ram, x: i32, y: i32, layers: u8) -> Option<Area> {
    let tile = i32::from(mget(ram, x, y));
    let is_shown = (tile != 0 || ram[reg::MISC_FLAGS] & 8 != 0)
        && (layers == 0 || fget(ram, tile) & layers != 0);
    is_shown.then(|| sprite_area(tile, 8, 8))
}

#[test]
fn shapes_and_lines_match_the_model() {
    agrees(|noise, drawn, modelled| {
        let (a, b, c) = (noise.point(), noise.point(), noise.point());
        let (fill, style) = if noise.chance() {
            (Fill::Outline, Style::Outline)
        } else {
            (Fill::Inside, Style::Filled)
        };
        oval(drawn, a, b, fill);
        line(drawn, b, c);
        pset(drawn, a.0, a.1);
        Shape::Oval(Bounds::new(a, b)).spans(style, -99..200, |columns, y| {
            columns.for_each(|x| model_plot(modelled, x, y, None));
        });
        Line::new(b, c).points().chain([a]).for_each(|(x, y)| model_plot(modelled, x, y, None));
    });
}

#[test]
fn sprites_match_the_model_even_when_drawn_from_the_screen() {
    agrees(|noise, drawn, modelled| {
        if noise.chance() {
            (drawn[reg::SHEET_PAGE], modelled[reg::SHEET_PAGE]) = (0x60, 0x60);
        }
        let flip = Flip { x: noise.chance(), y: noise.chance() };
        let (number, area) = (noise.within(0..256), noise.area(0..30));
        spr(drawn, number, area, flip);
        model_sspr(modelled, sprite_area(number, area.width, area.height), area, flip);
        let (source, mut target) = (noise.area(1..50), noise.area(-50..50));
        if noise.chance() {
            target.width = source.width;
        }
        sspr(drawn, source, target, flip);
        model_sspr(modelled, source, target, flip);
    });
}

#[test]
fn maps_and_textured_lines_match_the_model() {
    agrees(|noise, drawn, modelled| {
        let cells = Area { x: noise.within(-2..126), y: noise.within(-2..63), width: 4, height: 3 };
        let (from, to, layers) = (noise.point(), noise.point(), noise.within(0..3) as u8);
        map(drawn, cells, from, layers);
        for (i, j) in grid(cells.width, cells.height) {
            if let Some(tile) = shown_tile(modelled, cells.x + i, cells.y + j, layers) {
                let target = Area { x: from.0 + 8 * i, y: from.1 + 8 * j, ..tile };
                model_sspr(modelled, tile, target, Flip::default());
            }
        }
        let [u, v, du, dv] = [22, 21, 15, 15].map(|bits| noise.within(-(1 << 13)..1 << bits));
        tline(
            drawn,
            from,
            to,
            Texture { start: (Fix(u), Fix(v)), step: (Fix(du), Fix(dv)), precision: 13, layers },
        );
        let line = Line::new(from, to);
        for (index, (x, y)) in (0..).zip(line.points()) {
            let k = if to.1 < from.1 { line.last() - index } else { index };
            let (u, v) = ((u + k * du) >> 13, (v + k * dv) >> 13);
            if let Some(tile) = shown_tile(modelled, u >> 3 & 255, v >> 3 & 255, layers) {
                model_plot(
                    modelled,
                    x,
                    y,
                    Some(sget(modelled, tile.x + (u & 7), tile.y + (v & 7))),
                );
            }
        }
    });
}

#[test]
fn wild_arguments_stay_on_the_screen() {
    agrees(|noise, ram, untouched| {
        let mut wild = || {
            [i32::MIN, -32768, 32767, i32::MAX, noise.any(), noise.within(-9..140)]
                [noise.within(0..6) as usize]
        };
        let mut area = || Area { x: wild(), y: wild(), width: wild(), height: wild() };
        let [one, two, eye] = [area(), area(), area()];
        let (a, b, n) = ((one.x, one.y), (two.x, two.y), eye.width);
        camera(ram, eye.x, eye.y);
        let texture = Texture {
            start: (Fix(n), Fix(n)),
            step: (Fix(n), Fix(a.0)),
            precision: n as u8,
            layers: 0,
        };
        let flip = Flip { x: n & 1 == 0, y: n & 2 == 0 };
        let fill = [Fill::Outline, Fill::Inside, Fill::Outside][n.rem_euclid(3) as usize];
        let covered = [
            line(ram, a, b),
            rect(ram, a, b, fill),
            oval(ram, a, b, fill),
            circle(ram, a, Fix(n), fill),
            round_rect(ram, one, n, fill),
            spr(ram, n & 255, one, flip),
            sspr(ram, Area { width: 128, height: 1, ..two }, one, flip),
            map(ram, one, b, 0),
            tline(ram, a, b, texture),
        ];
        assert!(covered.iter().all(|&pixels| pixels <= 128 * 128));
        untouched[SCREEN..0x8000].copy_from_slice(&ram[SCREEN..0x8000]);
    });
}

#[test]
fn an_inverted_fill_paints_the_rest() {
    let mut ram = fresh();
    ram[reg::COLOUR_MODE] = 2;
    let fill = Fill::for_colour(&ram, Some(Fix::from_int(0x1806)));
    assert_eq!(circle(&mut ram, (1, 1), Fix::ONE, fill), 128 * 128 - 5);
    assert_eq!(picture(&ram, 4, 3), "6.66 ...6 6.66");
}

#[test]
fn the_map_runs_on_into_the_sheet_or_moves_up() {
    let mut ram = fresh();
    mset(&mut ram, 1, 32, 7);
    assert_eq!((ram[0x1001], map_size(&ram)), (7, (128, 64)));
    (ram[reg::MAP_PAGE], ram[reg::MAP_WIDTH]) = (0x80, 0);
    mset(&mut ram, 255, 127, 9);
    assert_eq!((ram[0xffff], map_size(&ram), mget(&ram, 0, 128)), (9, (256, 128), 0));
}

#[test]
fn state_calls_return_what_they_replace() {
    let mut ram = fresh();
    assert_eq!(palt_all(&mut ram, 1), DEFAULT_TRANSPARENCY);
    assert_eq!((pal(&mut ram, Palette::Draw, 15, 3), ram[reg::DRAW_PALETTE + 15]), (15, 0x13));
    fillp(&mut ram, Fix(0x5a5a_c000));
    assert_eq!((ram[reg::PATTERN_FLAGS], fillp(&mut ram, Fix::ZERO)), (3, Fix(0x5a5a_c000)));
    clip(&mut ram, Area { x: -4, y: 120, width: 10, height: 20 }, false);
    assert_eq!(clip(&mut ram, Area::PAGE, false), Area { x: 0, y: 120, width: 6, height: 8 });
}

#[test]
fn presenting_applies_modes_and_palettes() {
    let (mut ram, mut shown) = (fresh(), [0; 128 * 128]);
    pset(&mut ram, 1, 0);
    pal(&mut ram, Palette::Display, 6, 130);
    present(&ram, &mut shown);
    assert_eq!(shown[..3], [0, 18, 0]);
    (ram[reg::SCREEN_MODE], ram[reg::SCANLINE_MODE], ram[reg::SCANLINE_BITS]) = (1, 0x10, 1);
    present(&ram, &mut shown);
    assert_eq!(shown[..5], [0, 0, 22, 22, 0]);
}
