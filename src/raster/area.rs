//! A rectangle of pixels or tiles.

use super::geometry::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Area {
    /// The whole screen, or the whole sheet.
    pub const PAGE: Area = Area::new((0, 0), (128, 128));

    pub const fn new((x, y): Point, (width, height): Point) -> Area {
        Area { x, y, width, height }
    }

    /// From opposite corners, both included, in any order.
    pub fn between(a: Point, b: Point) -> Area {
        Area::new((a.0.min(b.0), a.1.min(b.1)), ((a.0 - b.0).abs() + 1, (a.1 - b.1).abs() + 1))
    }

    /// The smallest area that holds all of `points`.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Option<Area> {
        points.into_iter().map(|point| Area::new(point, (1, 1))).reduce(Area::union)
    }

    pub fn corner(self) -> Point {
        (self.x, self.y)
    }

    pub fn last(self) -> Point {
        (self.x + self.width - 1, self.y + self.height - 1)
    }

    pub fn size(self) -> Point {
        (self.width, self.height)
    }

    pub fn is_empty(self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    #[inline]
    pub fn contains(self, (x, y): Point) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }

    pub fn union(self, other: Area) -> Area {
        let (a, b) = (self.last(), other.last());
        Area::between((self.x.min(other.x), self.y.min(other.y)), (a.0.max(b.0), a.1.max(b.1)))
    }

    pub fn intersection(self, other: Area) -> Area {
        let (x, y, a, b) = (self.x.max(other.x), self.y.max(other.y), self.last(), other.last());
        Area::new((x, y), ((a.0.min(b.0) - x + 1).max(0), (a.1.min(b.1) - y + 1).max(0)))
    }

    pub fn moved(self, (dx, dy): Point) -> Area {
        Area::new((self.x + dx, self.y + dy), self.size())
    }

    /// Moved the least that puts it inside `bounds`.
    pub fn kept_in(self, bounds: Area) -> Area {
        let x = self.x.min(bounds.x + bounds.width - self.width).max(bounds.x);
        let y = self.y.min(bounds.y + bounds.height - self.height).max(bounds.y);
        Area::new((x, y), self.size())
    }

    pub fn times(self, factor: i32) -> Area {
        Area::new((self.x * factor, self.y * factor), (self.width * factor, self.height * factor))
    }

    /// The point inside that `point` stands for when the area repeats for ever.
    pub fn wrap(self, (x, y): Point) -> Point {
        (
            self.x + (x - self.x).rem_euclid(self.width),
            self.y + (y - self.y).rem_euclid(self.height),
        )
    }

    /// Row by row.
    pub fn points(self) -> impl Iterator<Item = Point> + Clone {
        let columns = self.x..self.x + self.width;
        (self.y..self.y + self.height).flat_map(move |y| columns.clone().map(move |x| (x, y)))
    }
}
