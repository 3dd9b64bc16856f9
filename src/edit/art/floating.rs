//! A selection that has been lifted or pasted. It keeps what lies under it, so it can be moved
//! and turned any number of times and spoil nothing.

use super::{Area, Grid, Point};

#[derive(Clone, Debug)]
pub struct Floating {
    under: Grid,
    piece: Grid,
    pub at: Point,
    /// Whether what is under shows through its blank cells.
    pub skips_blanks: bool,
}

impl Floating {
    pub fn lift(grid: &Grid, area: Area) -> Floating {
        let mut under = grid.clone();
        under.clear(area);
        Floating { under, piece: grid.crop(area), at: area.corner(), skips_blanks: true }
    }

    pub fn paste(grid: &Grid, piece: Grid, at: Point) -> Floating {
        Floating { under: grid.clone(), piece, at, skips_blanks: false }
    }

    pub fn area(&self) -> Area {
        Area::new(self.at, self.piece.size())
    }

    pub fn piece(&self) -> &Grid {
        &self.piece
    }

    pub fn under(&self) -> &Grid {
        &self.under
    }

    /// Changes the piece, keeping its middle where it was.
    pub fn transform(&mut self, change: impl FnOnce(&Grid) -> Grid) {
        let old = self.piece.size();
        self.piece = change(&self.piece);
        let new = self.piece.size();
        self.at = (self.at.0 + (old.0 - new.0) / 2, self.at.1 + (old.1 - new.1) / 2);
    }

    /// The whole grid with the piece set down, as much of it as is inside `bounds`.
    pub fn result(&self, bounds: Area) -> Grid {
        let mut grid = self.under.clone();
        for (x, y) in self.area().intersection(bounds).points() {
            let value = self.piece.get((x - self.at.0, y - self.at.1));
            if value != 0 || !self.skips_blanks {
                grid.set((x, y), value);
            }
        }
        grid
    }
}
