//! Points, lines and shapes, in the pen's colour. Each returns the number of pixels it covered.

use super::Area;
use super::geometry::{Bounds, Line, Point, Shape, Style};
use super::ink::Ink;
use super::surface::{Outside, Surface, Switch, coordinate, is_on_page, overlap, pixel};
use crate::cart::ram::reg;
use crate::cart::{Fix, Ram};

/// Which pixels of a shape are painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    Outline,
    Inside,
    Outside,
}

impl Fill {
    /// What one of the `fill` calls paints, given its colour argument.
    #[inline]
    pub fn for_colour(ram: &Ram, colour: Option<Fix>) -> Fill {
        let is_asked = colour.is_some_and(|colour| colour.int() & 0x1800 == 0x1800);
        if is_asked && ram[reg::COLOUR_MODE] & 2 != 0 { Fill::Outside } else { Fill::Inside }
    }
}

#[inline]
pub fn pset(ram: &mut Ram, x: i32, y: i32) {
    let surface = Surface::of(ram);
    let (x, y) = surface.place(x, y);
    if surface.shows(x, y) {
        Ink::of(ram).plot(ram, &surface, x, y);
    }
}

#[inline]
pub fn pget(ram: &Ram, x: i32, y: i32) -> u8 {
    let surface = Surface::of(ram);
    let (x, y) = surface.place(x, y);
    if is_on_page(x, y) { pixel(ram, surface.base, x, y) } else { Outside::Screen.value(ram) }
}

pub fn line(ram: &mut Ram, from: Point, to: Point) -> u32 {
    remember_line_end(ram, to);
    let (surface, ink) = (Surface::of(ram), Ink::of(ram));
    let (from, to) = (surface.place(from.0, from.1), surface.place(to.0, to.1));
    if from.1 == to.1 && surface.rows.contains(&from.1) {
        let columns = overlap(from.0.min(to.0)..from.0.max(to.0) + 1, surface.columns.clone());
        return ink.span(ram, &surface, columns, from.1);
    }
    if from.0 == to.0 && surface.columns.contains(&from.0) {
        let rows = overlap(from.1.min(to.1)..from.1.max(to.1) + 1, surface.rows.clone());
        rows.clone().for_each(|y| ink.plot(ram, &surface, from.0, y));
        return rows.len() as u32;
    }
    let line = Line::new(from, to);
    let visible = line.within(surface.columns.clone(), surface.rows.clone());
    for (x, y) in visible.clone().map(|index| line.point(index)) {
        ink.plot(ram, &surface, x, y);
    }
    visible.len() as u32
}

/// Carries on from where the last line ended, if one has. Returns that point too.
pub fn line_to(ram: &mut Ram, to: Point) -> Option<(Point, u32)> {
    if ram[reg::NO_LINE_END] & 1 != 0 {
        remember_line_end(ram, to);
        return None;
    }
    let from = (ram.word(reg::LINE_END_X).into(), ram.word(reg::LINE_END_Y).into());
    Some((from, line(ram, from, to)))
}

pub fn forget_line_end(ram: &mut Ram) {
    ram[reg::NO_LINE_END] = 1;
}

fn remember_line_end(ram: &mut Ram, (x, y): Point) {
    ram[reg::NO_LINE_END] = 0;
    ram.set_word(reg::LINE_END_X, x as i16);
    ram.set_word(reg::LINE_END_Y, y as i16);
}

pub fn rect(ram: &mut Ram, a: Point, b: Point, fill: Fill) -> u32 {
    let surface = Surface::of(ram);
    let bounds = Bounds::new(surface.place(a.0, a.1), surface.place(b.0, b.1));
    paint(ram, &surface, Some(Shape::Rect(bounds)), fill)
}

pub fn oval(ram: &mut Ram, a: Point, b: Point, fill: Fill) -> u32 {
    let surface = Surface::of(ram);
    let bounds = Bounds::new(surface.place(a.0, a.1), surface.place(b.0, b.1));
    paint(ram, &surface, Some(Shape::Oval(bounds)), fill)
}

/// The radius keeps its fraction, which can ask for an even diameter.
pub fn circle(ram: &mut Ram, (x, y): Point, radius: Fix, fill: Fill) -> u32 {
    let surface = Surface::of(ram);
    let is_even = Switch::EvenCircles.is_on(ram) && radius.0 & 0x8000 != 0;
    let shape = Shape::Circle { centre: surface.place(x, y), radius: radius.int(), is_even };
    paint(ram, &surface, Some(shape), fill)
}

pub fn round_rect(ram: &mut Ram, area: Area, radius: i32, fill: Fill) -> u32 {
    let surface = Surface::of(ram);
    let (x, y) = surface.place(area.x, area.y);
    let (width, height) = (coordinate(area.width), coordinate(area.height));
    let bounds = Bounds::new((x, y), (x + width - 1, y + height - 1));
    let shape = (width > 0 && height > 0).then_some(Shape::RoundRect { bounds, radius });
    paint(ram, &surface, shape, fill)
}

/// Inlined so that each call above keeps only its own shape's code.
#[inline(always)]
fn paint(ram: &mut Ram, surface: &Surface, shape: Option<Shape>, fill: Fill) -> u32 {
    let style = match fill {
        Fill::Outline => Style::Outline,
        Fill::Inside => Style::Filled,
        Fill::Outside => return paint_outside(ram, surface, shape),
    };
    let (ink, mut pixels) = (Ink::of(ram), 0);
    if let Some(shape) = shape {
        shape.spans(style, surface.rows.clone(), |columns, y| {
            pixels += ink.span(ram, surface, overlap(columns, surface.columns.clone()), y);
        });
    }
    pixels
}

fn paint_outside(ram: &mut Ram, surface: &Surface, shape: Option<Shape>) -> u32 {
    let mut spared = [const { 0..0 }; 128];
    if let Some(shape) = shape {
        shape.spans(Style::Filled, surface.rows.clone(), |columns, y| spared[y as usize] = columns);
    }
    let (ink, mut pixels) = (Ink::of(ram), 0);
    for y in surface.rows.clone() {
        let gap = &spared[y as usize];
        for side in [0..gap.start, gap.end..128] {
            pixels += ink.span(ram, surface, overlap(side, surface.columns.clone()), y);
        }
    }
    pixels
}
