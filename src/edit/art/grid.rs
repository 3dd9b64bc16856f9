//! A rectangle of cells: pixels or tiles.

pub use crate::raster::Area;
pub use crate::raster::geometry::Point;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Grid<T = u8> {
    size: Point,
    cells: Vec<T>,
}

impl<T: Copy + Default + PartialEq> Grid<T> {
    pub fn new(size: Point) -> Self {
        Self::of(size, Vec::new())
    }

    /// From cells row by row, padded or cut to `size`.
    pub fn of(size: Point, mut cells: Vec<T>) -> Self {
        cells.resize(size.0 as usize * size.1 as usize, T::default());
        Grid { size, cells }
    }

    pub fn from_fn(size: Point, cell: impl FnMut(Point) -> T) -> Self {
        Self::of(size, Area::new((0, 0), size).points().map(cell).collect())
    }

    pub fn size(&self) -> Point {
        self.size
    }

    pub fn area(&self) -> Area {
        Area::new((0, 0), self.size)
    }

    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|&cell| cell == T::default())
    }

    #[inline]
    fn index(&self, (x, y): Point) -> Option<usize> {
        let inside = (x as u32) < self.size.0 as u32 && (y as u32) < self.size.1 as u32;
        inside.then(|| y as usize * self.size.0 as usize + x as usize)
    }

    /// Outside, every cell is blank.
    #[inline]
    pub fn get(&self, point: Point) -> T {
        self.index(point).map_or(T::default(), |index| self.cells[index])
    }

    #[inline]
    pub fn set(&mut self, point: Point, value: T) {
        if let Some(index) = self.index(point) {
            self.cells[index] = value;
        }
    }

    pub fn map<U>(&self, change: impl FnMut(T) -> U) -> Grid<U> {
        Grid { size: self.size, cells: self.cells.iter().copied().map(change).collect() }
    }

    pub fn crop(&self, area: Area) -> Self {
        Self::from_fn(area.size(), |(x, y)| self.get((area.x + x, area.y + y)))
    }

    pub fn paste(&mut self, piece: &Self, at: Point) {
        piece.area().points().for_each(|(x, y)| self.set((at.0 + x, at.1 + y), piece.get((x, y))));
    }

    pub fn clear(&mut self, area: Area) {
        area.intersection(self.area()).points().for_each(|point| self.set(point, T::default()));
    }

    /// Where it differs from a grid of the same size.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Point> + 'a {
        let (width, pairs) = (self.size.0, self.cells.iter().zip(&other.cells).zip(0..));
        pairs.filter(|((a, b), _)| a != b).map(move |(_, at)| (at % width, at / width))
    }

    /// Makes here the changes that turned `old` into `new`.
    pub fn follow(&mut self, old: &Self, new: &Self) {
        old.differences(new).for_each(|at| self.set(at, new.get(at)));
    }

    pub fn flipped_across(&self) -> Self {
        Self::from_fn(self.size, |(x, y)| self.get((self.size.0 - 1 - x, y)))
    }

    pub fn flipped_down(&self) -> Self {
        Self::from_fn(self.size, |(x, y)| self.get((x, self.size.1 - 1 - y)))
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn((self.size.1, self.size.0), |(x, y)| self.get((y, x)))
    }

    /// A quarter turn clockwise.
    pub fn rotated(&self) -> Self {
        self.transposed().flipped_across()
    }

    /// What leaves at one edge comes back at the other.
    pub fn shifted(&self, (dx, dy): Point) -> Self {
        Self::from_fn(self.size, |(x, y)| self.get(self.area().wrap((x - dx, y - dy))))
    }

    pub fn enlarged(&self, scale: i32) -> Self {
        Self::from_fn(self.area().times(scale).size(), |(x, y)| self.get((x / scale, y / scale)))
    }
}
