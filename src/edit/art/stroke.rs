//! A stroke is a tool, an ink and the path of the pointer. Drawing it is a pure function, so the
//! same call gives the preview under the pointer and the edit.

use super::{Area, Grid, Point, terrain};
use crate::raster::geometry::{Bounds, Line, Shape, Style};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Pencil,
    Fill,
    /// Every cell like the first, joined to it or not.
    Replace,
    Line,
    Rectangle,
    Oval,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ink {
    Plain(u8),
    /// As `fillp` has it: a set bit takes the second colour.
    Dither {
        colours: [u8; 2],
        pattern: u16,
    },
    /// A stamp or a multi-tile brush, which repeats from where the stroke began.
    Block {
        cells: Grid,
        skips_blanks: bool,
    },
    /// Tiles with weights. The seed and the place alone decide each tile.
    Random {
        tiles: Vec<(u8, u8)>,
        seed: u64,
    },
    Terrain {
        tiles: Vec<u8>,
        erases: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stroke {
    pub tool: Tool,
    pub ink: Ink,
    /// Where the pointer has been, however far apart. Never empty.
    pub path: Vec<Point>,
    pub size: i32,
    pub is_filled: bool,
    /// A square, a circle, or a line at a tidy slope.
    pub is_snapped: bool,
    /// Leaves out the corner of each L in a thin freehand line.
    pub is_pixel_perfect: bool,
    /// Across and down, about the middle of `axis`.
    pub mirrors: [bool; 2],
    pub axis: Area,
    /// Nothing outside changes.
    pub bounds: Area,
    /// What leaves the bounds comes back at the other side.
    pub wraps: bool,
}

impl Stroke {
    pub fn new(tool: Tool, ink: Ink, start: Point, bounds: Area) -> Stroke {
        Stroke {
            tool,
            ink,
            path: vec![start],
            size: 1,
            is_filled: false,
            is_snapped: false,
            is_pixel_perfect: false,
            mirrors: [false; 2],
            axis: bounds,
            bounds,
            wraps: false,
        }
    }

    pub fn extend(&mut self, to: Point) {
        if self.tool != Tool::Pencil {
            self.path.truncate(1);
        }
        if self.path.last() != Some(&to) {
            self.path.push(to);
        }
    }

    pub fn draw(&self, base: &Grid) -> Grid {
        let (mut result, mut is_done, mut painted) =
            (base.clone(), Grid::<bool>::new(base.size()), vec![]);
        let Area { x: left, y: top, width, height } = self.axis;
        let anchor = self.anchor();
        self.cover(base, &mut |(x, y)| {
            let (across, down) = (2 * left + width - 1 - x, 2 * top + height - 1 - y);
            let (xs, ys) = ([x, across], [y, down]);
            for &y_image in &ys[..1 + usize::from(self.mirrors[1])] {
                for &x_image in &xs[..1 + usize::from(self.mirrors[0])] {
                    let cell = self.wrapped((x_image, y_image));
                    if self.bounds.contains(cell) && !is_done.get(cell) {
                        is_done.set(cell, true);
                        painted.push(cell);
                        if let Some(value) = self.ink.at(cell, (x - anchor.0, y - anchor.1)) {
                            result.set(cell, value);
                        }
                    }
                }
            }
        });
        if let Ink::Terrain { tiles, erases } = &self.ink {
            terrain::paint(&mut result, &painted, tiles, *erases);
        }
        result
    }

    fn wrapped(&self, point: Point) -> Point {
        if self.wraps { self.bounds.wrap(point) } else { point }
    }

    fn anchor(&self) -> Point {
        let (start, end) = self.ends();
        let is_box = matches!(self.tool, Tool::Rectangle | Tool::Oval);
        if is_box { Area::between(start, end).corner() } else { start }
    }

    pub fn ends(&self) -> (Point, Point) {
        let (start, end) = (self.path[0], self.path[self.path.len() - 1]);
        let (dx, dy) = (end.0 - start.0, end.1 - start.1);
        let (long, short) = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
        let short = match self.tool {
            _ if !self.is_snapped => short,
            Tool::Line if short * 4 < long => 0,
            Tool::Line if short * 4 < long * 3 => long / 2,
            _ => long,
        };
        let (width, height) = if dx.abs() >= dy.abs() { (long, short) } else { (short, long) };
        let toward = |delta: i32, length: i32| if delta < 0 { -length } else { length };
        (start, (start.0 + toward(dx, width), start.1 + toward(dy, height)))
    }

    /// Calls `paint` for each cell under the stroke, perhaps more than once.
    fn cover(&self, base: &Grid, paint: &mut dyn FnMut(Point)) {
        let (start, end) = self.ends();
        match self.tool {
            Tool::Pencil => self.dab_along(self.freehand(), paint),
            Tool::Line => self.dab_along(line(start, end), paint),
            Tool::Fill => self.flood(base, paint),
            Tool::Replace if self.bounds.contains(self.wrapped(start)) => {
                let old = base.get(self.wrapped(start));
                self.bounds.points().filter(|&cell| base.get(cell) == old).for_each(paint);
            }
            Tool::Replace => {}
            Tool::Rectangle | Tool::Oval => {
                let (bounds, area) = (Bounds::new(start, end), Area::between(start, end));
                let shape = if self.tool == Tool::Oval { Shape::Oval } else { Shape::Rect };
                let style = if self.is_filled { Style::Filled } else { Style::Outline };
                let size = if self.is_filled { 1 } else { self.size };
                shape(bounds).spans(style, area.y..area.y + area.height, |columns, y| {
                    columns.for_each(|x| dab((x, y), size, paint));
                });
            }
        }
    }

    fn freehand(&self) -> Vec<Point> {
        let trims = self.is_pixel_perfect && self.size == 1;
        let mut points = vec![self.path[0]];
        for point in
            self.path.windows(2).flat_map(|pair| line(pair[0], pair[1]).into_iter().skip(1))
        {
            if let [.., before, corner] = points[..]
                && trims
                && (before.0 - point.0).abs() == 1
                && (before.1 - point.1).abs() == 1
                && (corner.0 == before.0 || corner.1 == before.1)
            {
                points.pop();
            }
            // Terrain joins only side to side, so its path takes no diagonal steps.
            if let (Ink::Terrain { .. }, Some(&(_, y))) = (&self.ink, points.last()) {
                points.push((point.0, y));
            }
            points.push(point);
        }
        points
    }

    fn dab_along(&self, mut points: Vec<Point>, paint: &mut dyn FnMut(Point)) {
        let Ink::Block { cells, .. } = &self.ink else {
            return points.into_iter().for_each(|point| dab(point, self.size, paint));
        };
        // Blocks go side by side, never over each other.
        let first = Area::new(self.path[0], cells.size());
        for point in &mut points {
            let inside = first.wrap(*point);
            *point = (point.0 - inside.0, point.1 - inside.1);
        }
        points.dedup();
        points.into_iter().flat_map(|offset| first.moved(offset).points()).for_each(paint);
    }

    fn flood(&self, base: &Grid, paint: &mut dyn FnMut(Point)) {
        let start = self.wrapped(self.path[0]);
        let (old, mut is_seen, mut waiting) =
            (base.get(start), Grid::<bool>::new(base.size()), vec![start]);
        let bounds = self.bounds.intersection(base.area());
        while let Some(cell @ (x, y)) = waiting.pop() {
            if bounds.contains(cell) && !is_seen.get(cell) && base.get(cell) == old {
                is_seen.set(cell, true);
                paint(cell);
                waiting.extend(
                    [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].map(|it| self.wrapped(it)),
                );
            }
        }
    }
}

impl Ink {
    /// What goes in `cell`, which is `offset` from where the stroke began.
    fn at(&self, cell: Point, offset: Point) -> Option<u8> {
        match self {
            Ink::Plain(value) => Some(*value),
            Ink::Dither { colours, pattern } => {
                Some(colours[usize::from(pattern >> (15 - (cell.1 & 3) * 4 - (cell.0 & 3)) & 1)])
            }
            Ink::Block { cells, skips_blanks } => {
                Some(cells.get(cells.area().wrap(offset))).filter(|&it| it != 0 || !skips_blanks)
            }
            Ink::Random { tiles, seed } => {
                let place = (cell.1 * 128 + cell.0).to_le_bytes();
                let total: u64 = tiles.iter().map(|&(_, weight)| u64::from(weight)).sum();
                let mut roll =
                    xxhash_rust::xxh3::xxh3_64_with_seed(&place, *seed).checked_rem(total)?;
                let is_hit = |&&(_, weight): &&(u8, u8)| {
                    roll.checked_sub(weight.into()).map(|rest| roll = rest).is_none()
                };
                tiles.iter().find(is_hit).map(|&(tile, _)| tile)
            }
            Ink::Terrain { .. } => None,
        }
    }
}

fn line(from: Point, to: Point) -> Vec<Point> {
    let line = Line::new(from, to);
    let mut points: Vec<Point> = line.points().collect();
    if line.is_reversed {
        points.reverse();
    }
    points
}

/// A round pencil tip, `size` across.
fn dab(centre: Point, size: i32, paint: &mut dyn FnMut(Point)) {
    if size == 1 {
        return paint(centre);
    }
    let from_middle = |at: i32| (2 * at + 1 - size).pow(2);
    for (x, y) in Area::new((0, 0), (size, size)).points() {
        if from_middle(x) + from_middle(y) <= size * size - 2 {
            paint((centre.0 + x - size / 2, centre.1 + y - size / 2));
        }
    }
}
