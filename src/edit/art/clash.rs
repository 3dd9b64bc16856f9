//! What drawing on one side of the shared half does to the other, and what the user has allowed.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use super::{Grid, Holder, Layer, Point, Shared};
use crate::edit::sound::number_list;

/// Map rows, sprites or addresses that a change would write on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clash {
    pub holder: Holder,
    /// They hold nothing, though others of their band do.
    pub is_blank: bool,
    numbers: BTreeSet<i32>,
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let (Holder::Data, Some(first)) = (self.holder, self.numbers.first()) {
            return write!(f, "raw data at {first:#06x}");
        }
        let blank = if self.is_blank { "blank " } else { "" };
        let noun = if self.holder == Holder::Map { "map row" } else { "sprite" };
        let plural = if self.numbers.len() == 1 { "" } else { "s" };
        write!(f, "{blank}{noun}{plural} {}", number_list(self.numbers.iter().map(|&it| it as u8)))
    }
}

/// The map row, sprite or address that has the same bytes as a point of `layer`.
fn counterpart(holder: Holder, layer: Layer, (x, y): Point) -> i32 {
    match (holder, layer) {
        (Holder::Map, _) => y / 2,
        (Holder::Sprites, _) => y / 4 * 16 + x % 64 / 4,
        (_, Layer::Map) => y * 128 + x,
        _ => y * 64 + x / 2,
    }
}

/// What one editor may draw over without asking again.
#[derive(Default)]
pub struct Leave {
    /// Each holder, with whether it is only for what is blank.
    given: Vec<(Holder, bool)>,
    /// What it has put on the other side, which makes nothing there worth asking about.
    drawn: HashSet<(Point, u8)>,
}

impl Leave {
    pub fn is_given(&self) -> bool {
        !self.given.is_empty()
    }

    pub fn give(&mut self, clash: &Clash) {
        self.given.push((clash.holder, clash.is_blank));
    }

    /// Notes a change that has been made.
    pub fn note(&mut self, shared: Shared, layer: Layer, old: &Grid, new: &Grid) {
        let foreign = old.differences(new).filter(|&at| shared.is_foreign(layer, at));
        self.drawn.extend(foreign.map(|at| (at, new.get(at))));
    }

    /// The worst thing that changing `layer` from `old` to `new` would do without leave.
    pub fn clash(&self, shared: Shared, layer: Layer, old: &Grid, new: &Grid) -> Option<Clash> {
        let mut found: Vec<Clash> = Vec::new();
        for band in shared.foreign(layer) {
            let (holder, points) = (shared.holder(band), band.area(layer).points());
            let number = |at| counterpart(holder, layer, at);
            let hits = points.clone().filter(|&at| old.get(at) != new.get(at));
            let hits = BTreeSet::from_iter(hits.map(number));
            if hits.is_empty() || self.given.contains(&(holder, false)) {
                continue;
            }
            let is_held =
                |&at: &Point| old.get(at) != 0 && !self.drawn.contains(&(at, old.get(at)));
            let held = BTreeSet::from_iter(points.filter(is_held).map(number));
            for hit in hits {
                let is_blank = holder != Holder::Data && !held.contains(&hit);
                match found.iter_mut().find(|it| (it.holder, it.is_blank) == (holder, is_blank)) {
                    Some(clash) => _ = clash.numbers.insert(hit),
                    None => found.push(Clash { holder, is_blank, numbers: [hit].into() }),
                }
            }
        }
        found.retain(|it| !self.given.contains(&(it.holder, it.is_blank)));
        found.into_iter().min_by_key(|it| it.is_blank)
    }
}

impl Shared {
    /// What changing `layer` from `old` to `new` would overwrite that is not its own.
    pub fn clash(self, layer: Layer, old: &Grid, new: &Grid) -> Option<Clash> {
        Leave::default().clash(self, layer, old, new)
    }
}
