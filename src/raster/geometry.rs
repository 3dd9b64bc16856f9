//! Which pixels make up a line or a shape, exactly as on PICO-8. Knows no memory or colour, so the
//! drawing tools share it. Coordinates must stay within 2^20 of zero.

use super::surface::overlap;
use std::ops::Range;

pub type Point = (i32, i32);

/// Pixels a 16.16 step apart, always walked downward.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    top: Point,
    step: Point,
    steps: i32,
    /// Whether the walk starts from the second of the two ends given.
    pub is_reversed: bool,
}

impl Line {
    #[inline]
    pub fn new(from: Point, to: Point) -> Line {
        let is_reversed = to.1 < from.1;
        let (top, bottom) = if is_reversed { (to, from) } else { (from, to) };
        let (across, down) = (bottom.0 - top.0, bottom.1 - top.1);
        let steps = across.abs().max(down);
        let step = |distance: i32| match distance {
            0 => 0,
            _ if distance.abs() == steps => distance.signum() << 16,
            _ => ((i64::from(distance) << 16) / i64::from(steps)) as i32,
        };
        Line { top, step: (step(across), step(down)), steps, is_reversed }
    }

    /// The index of the last pixel.
    #[inline]
    pub fn last(&self) -> i32 {
        self.steps
    }

    #[inline]
    pub fn point(&self, index: i32) -> Point {
        let along = |step: i32| ((0x8000 + i64::from(index) * i64::from(step)) >> 16) as i32;
        (self.top.0 + along(self.step.0), self.top.1 + along(self.step.1))
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..=self.steps).map(move |index| self.point(index))
    }

    /// The indices of the pixels inside a rectangle.
    #[inline]
    pub fn within(&self, columns: Range<i32>, rows: Range<i32>) -> Range<i32> {
        let end = self.point(self.steps);
        overlap(
            self.within_axis(self.top.0, end.0, self.step.0, columns),
            self.within_axis(self.top.1, end.1, self.step.1, rows),
        )
    }

    #[inline]
    fn within_axis(&self, start: i32, end: i32, step: i32, bounds: Range<i32>) -> Range<i32> {
        if bounds.contains(&start) && bounds.contains(&end) {
            return 0..self.steps + 1;
        }
        if start.max(end) < bounds.start || start.min(end) >= bounds.end || bounds.is_empty() {
            return 0..0;
        }
        // The first index on the far side of an edge.
        let crossing = |edge: i32| {
            let distance = (i64::from(edge - start) << 16) - 0x8000;
            let before = if step > 0 { distance - 1 } else { -distance };
            (before.div_euclid(i64::from(step.abs())) + 1).clamp(0, i64::from(self.steps) + 1)
                as i32
        };
        let (low, high) = (crossing(bounds.start), crossing(bounds.end));
        low.min(high)..low.max(high)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Outline,
    Filled,
}

/// A box by its edges, all four included.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    left: i32,
    top: i32,
    right: i32,
    bottom: i32,
}

impl Bounds {
    /// From opposite corners, in any order.
    #[inline]
    pub fn new(a: Point, b: Point) -> Bounds {
        Bounds { left: a.0.min(b.0), top: a.1.min(b.1), right: a.0.max(b.0), bottom: a.1.max(b.1) }
    }

    /// Each of `rows` in the box, with its distance from the nearer of top and bottom.
    #[inline]
    fn rows_within(self, rows: Range<i32>) -> impl Iterator<Item = (i32, i32)> {
        overlap(self.top..self.bottom + 1, rows)
            .map(move |y| (y, (y - self.top).min(self.bottom - y)))
    }

    /// One row of a symmetrical shape: `ends` is the part that its outline covers, counted inward
    /// from either side.
    #[inline]
    fn row(self, y: i32, ends: Range<i32>, style: Style, span: &mut impl FnMut(Range<i32>, i32)) {
        let (left, right) = (self.left, self.right + 1);
        if style == Style::Filled || ends.end > (right - left - 1) / 2 {
            span(left + ends.start..right - ends.start, y);
        } else {
            span(left + ends.start..left + ends.end, y);
            span(right - ends.end..right - ends.start, y);
        }
    }
}

/// The end of an outline that runs right across its row.
const ACROSS: i32 = i32::MAX;

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Rect(Bounds),
    RoundRect {
        bounds: Bounds,
        radius: i32,
    },
    /// An even circle is one pixel larger to the right and below.
    Circle {
        centre: Point,
        radius: i32,
        is_even: bool,
    },
    Oval(Bounds),
}

impl Shape {
    /// Calls `span` with the columns and the row of each run of pixels in `rows`. No pixel comes
    /// twice, and a filled shape has at most one run a row.
    #[inline(always)]
    pub fn spans(self, style: Style, rows: Range<i32>, mut span: impl FnMut(Range<i32>, i32)) {
        match self {
            Shape::Rect(bounds) => {
                for (y, depth) in bounds.rows_within(rows) {
                    bounds.row(y, 0..if depth == 0 { ACROSS } else { 1 }, style, &mut span);
                }
            }
            Shape::RoundRect { bounds, radius } => {
                round_rect(bounds, radius, style, rows, &mut span)
            }
            Shape::Circle { centre, radius, is_even } => {
                circle(centre, radius, is_even, style, rows, &mut span);
            }
            Shape::Oval(bounds) => oval(bounds, style, rows, &mut span),
        }
    }
}

/// How far in from its box a circle starts, `depth` rows below its top.
#[inline]
fn circle_inset(radius: i32, depth: i32) -> i32 {
    let (r, row) = (i64::from(radius), i64::from(radius - depth));
    // Exact, since the squares have far fewer than 53 bits.
    let root = |square: i64| (square as f64).sqrt() as i32;
    let is_steep = 2 * row * row - row < r * r;
    let room = r * r - row * row;
    radius - if is_steep { (root(4 * room) + 1) >> 1 } else { root((room + row - 1).max(0)) }
}

fn circle(
    (x, y): Point,
    radius: i32,
    is_even: bool,
    style: Style,
    rows: Range<i32>,
    span: &mut impl FnMut(Range<i32>, i32),
) {
    if radius < 0 {
        return;
    }
    let reach = radius + i32::from(is_even);
    let bounds = Bounds::new((x - radius, y - radius), (x + reach, y + reach));
    let visible = overlap(bounds.top..bounds.bottom + 1, rows);
    if visible.is_empty() {
        return;
    }
    // Each depth serves a row in both halves, and the next depth's outline.
    let shallowest = (visible.start - bounds.top).min(bounds.bottom + 1 - visible.end);
    let deepest = radius.min(visible.end - 1 - bounds.top).min(bounds.bottom - visible.start);
    let mut above = if shallowest == 0 { ACROSS } else { circle_inset(radius, shallowest - 1) };
    for depth in shallowest..=deepest {
        let (inset, upper, under) =
            (circle_inset(radius, depth), bounds.top + depth, bounds.bottom - depth);
        let ends = inset..std::mem::replace(&mut above, inset).max(inset + 1);
        if visible.contains(&upper) {
            bounds.row(upper, ends.clone(), style, span);
        }
        if under != upper && visible.contains(&under) {
            bounds.row(under, ends, style, span);
        }
    }
}

fn round_rect(
    bounds: Bounds,
    radius: i32,
    style: Style,
    rows: Range<i32>,
    span: &mut impl FnMut(Range<i32>, i32),
) {
    let (width, height) = (bounds.right - bounds.left + 1, bounds.bottom - bounds.top + 1);
    let radius = radius.clamp(0, width.min(height) / 2);
    let inset = |depth: i32| match depth < radius {
        true => circle_inset(radius + 1, depth).min((width - 1) / 2),
        false => 0,
    };
    for (y, depth) in bounds.rows_within(rows) {
        let end = if depth == 0 { ACROSS } else { inset(depth - 1).max(inset(depth) + 1) };
        bounds.row(y, inset(depth)..end, style, span);
    }
}

/// Walks a quarter of the outline, from the top of the oval to its side.
fn oval(bounds: Bounds, style: Style, rows: Range<i32>, span: &mut impl FnMut(Range<i32>, i32)) {
    let (a, b) = ((bounds.right - bounds.left) / 2, (bounds.bottom - bounds.top) / 2);
    let Some(deepest) = bounds.rows_within(rows.clone()).map(|(_, depth)| depth).max() else {
        return;
    };
    if a == 0 || b == 0 {
        return bounds
            .rows_within(rows)
            .for_each(|(y, _)| bounds.row(y, 0..1, Style::Filled, span));
    }
    let (a2, b2) = (i64::from(a).pow(2), i64::from(b).pow(2));
    let (a_slack, b_slack) = (a2 / 4 + i64::from(a % 2), b2 / 4 + i64::from(b % 2));
    let (mut u, mut v, mut row_start, mut error) = (0, b, 0, -a2 * i64::from(b));
    while v >= b - deepest && u <= a {
        let (wider, lower) = (b2 * i64::from(u + 1), a2 * i64::from(v - 1));
        let stays_in_row = error + wider + a_slack <= 0 || error + lower + a2 + b_slack <= 0;
        let moves_out = stays_in_row || error - lower + b_slack <= 0;
        if !stays_in_row || u == a {
            let (upper, under) = (bounds.top + b - v, bounds.bottom - b + v);
            for y in [upper, under].into_iter().take(1 + usize::from(upper != under)) {
                if rows.contains(&y) {
                    bounds.row(y, a - u..a - row_start + 1, style, span);
                }
            }
        }
        if moves_out {
            (u, error) = (u + 1, error + 2 * wider);
        }
        if !stays_in_row {
            (v, row_start, error) = (v - 1, u, error - 2 * lower);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn pixels(shape: Shape, style: Style) -> BTreeSet<Point> {
        let mut pixels = BTreeSet::new();
        shape.spans(style, -999..999, |columns, y| {
            columns.for_each(|x| assert!(pixels.insert((x, y))))
        });
        pixels
    }

    fn picture(shape: Shape, style: Style, width: i32, height: i32) -> Vec<String> {
        let pixels = pixels(shape, style);
        let mark = |x, y| if pixels.contains(&(x, y)) { '#' } else { '.' };
        (0..height).map(|y| (0..width).map(|x| mark(x, y)).collect()).collect()
    }

    #[test]
    fn circles_are_eight_mirrored_arcs() {
        for radius in 1..80 {
            let mut expected = BTreeSet::new();
            for j in 0..=radius {
                let Some(i) = (j..=radius).rfind(|i| i * i - i + j * j < radius * radius) else {
                    break;
                };
                for (x, y) in [(i, j), (j, i)] {
                    expected.extend([(x, y), (-x, y), (x, -y), (-x, -y)]);
                }
            }
            let circle = Shape::Circle { centre: (0, 0), radius, is_even: false };
            assert_eq!(pixels(circle, Style::Outline), expected, "radius {radius}");
        }
    }

    #[test]
    fn the_smallest_circles() {
        let count = |radius, is_even| {
            pixels(Shape::Circle { centre: (0, 0), radius, is_even }, Style::Filled).len()
        };
        assert_eq!(
            [count(-1, true), count(0, false), count(0, true), count(1, true)],
            [0, 1, 4, 12]
        );
    }

    #[test]
    fn an_oval_of_even_width() {
        let rows = ["..####..", "##....##", "#......#", "##....##", "..####.."];
        assert_eq!(picture(Shape::Oval(Bounds::new((7, 4), (0, 0))), Style::Outline, 8, 5), rows);
    }

    #[test]
    fn round_corners_are_cut_as_on_pico8() {
        let cuts: [&[usize]; 6] =
            [&[1], &[2, 1], &[3, 1, 1], &[3, 2, 1], &[4, 3, 2, 1], &[5, 3, 2, 1, 1]];
        for (radius, expected) in (1..).zip(cuts) {
            let shape = Shape::RoundRect { bounds: Bounds::new((0, 0), (19, 19)), radius };
            let rows = picture(shape, Style::Filled, 20, 10);
            let cut: Vec<_> =
                rows.iter().filter_map(|row| row.find('#')).filter(|&cut| cut > 0).collect();
            assert_eq!(cut, expected);
        }
    }

    #[test]
    fn clipping_a_line_keeps_exactly_the_pixels_inside() {
        let ends = || [-40, -1, 0, 3, 9, 10, 77].into_iter();
        let points = || ends().flat_map(|x| ends().map(move |y| (x, y)));
        for line in points().flat_map(|from| points().map(move |to| Line::new(from, to))) {
            let inside = line.points().filter(|(x, y)| (0..10).contains(x) && (0..9).contains(y));
            assert!(inside.eq(line.within(0..10, 0..9).map(|index| line.point(index))), "{line:?}");
        }
    }
}
