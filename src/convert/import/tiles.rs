//! Puts tiles in sprites, each once, and their cells on the map.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::Plan;
use super::report::{count, sprite_list};
use super::room::{Footprint, Room, checksum};
use crate::edit::art::{Area, Band, Grid, Holder, Layer, Point, Shared, sprites};

pub struct Tile {
    pub art: Grid,
    pub flags: u8,
    /// Stays the same when its art changes, so that it goes back to the same sprite.
    pub key: u32,
    /// The sprite that it was exported from.
    pub home: Option<u8>,
}

#[derive(Default)]
pub struct Tiling {
    pub cells: Grid<Option<usize>>,
    tiles: Vec<Tile>,
    known: HashMap<(Grid, u8, Option<u8>), usize>,
    /// The flags that the file has a say in.
    pub flag_mask: u8,
}

impl Tiling {
    pub fn of_picture(picture: &Grid) -> Tiling {
        let (mut tiling, (width, height)) = (Tiling::default(), picture.size());
        tiling.cells = Grid::from_fn(((width + 7) / 8, (height + 7) / 8), |cell| {
            let art = picture.crop(Area::new(cell, (1, 1)).times(8));
            tiling.add(Tile { key: checksum(art.cells()), art, flags: 0, home: None })
        });
        tiling
    }

    /// What to put in a cell for this tile.
    pub fn add(&mut self, tile: Tile) -> Option<usize> {
        if tile.art.is_blank() && tile.flags == 0 && tile.home.is_none() {
            return None;
        }
        let entry = self.known.entry((tile.art.clone(), tile.flags, tile.home));
        Some(*entry.or_insert_with(|| {
            self.tiles.push(tile);
            self.tiles.len() - 1
        }))
    }

    /// Also returns whether there was space for every cell and tile.
    pub fn place(&self, mut room: Room) -> (Plan, bool) {
        let is_homecoming = self.tiles.iter().any(|tile| tile.home.is_some());
        let mut map = Layer::Map.read(&room.cart);
        clear_earlier(&mut room, &mut map);
        let is_used = Grid::from_fn(map.size(), |at| {
            map.get(at) != 0 || room.shared.is_foreign(Layer::Map, at)
        });
        let search = || if is_homecoming { (0, 0) } else { emptiest(&is_used, self.cells.size()) };
        let corner = *room.options.at.get_or_insert_with(search);
        let area = Area::new(corner, self.cells.size()).intersection(map.area());
        let tile_at = |(x, y): Point| self.cells.get((x - corner.0, y - corner.1));

        let (overwrite, shared) = (room.options.overwrite, room.shared);
        let is_open = |at: Point| match Band::at(Layer::Map, at).map(|band| shared.holder(band)) {
            Some(Holder::Data) => false,
            Some(Holder::Sprites) => overwrite && tile_at(at).is_some(),
            _ => overwrite || !is_used.get(at),
        };
        let open: Vec<Point> = area.points().filter(|&at| is_open(at)).collect();
        let mut uses = vec![0; self.tiles.len()];
        let mut is_map_now = [false; 256];
        for (at, tile) in open.iter().filter_map(|&at| Some((at, tile_at(at)?))) {
            uses[tile] += 1;
            if let Some(band) = Band::at(Layer::Map, at) {
                is_map_now[band.first_sprite()..][..16].fill(true);
            }
        }
        open.iter().for_each(|&at| map.set(at, 0));
        let chosen = self.choose_sprites(&mut room, &uses, &map, is_map_now);

        let (mut placed, mut spriteless) = (0, 0);
        for (at, tile) in open.iter().filter_map(|&at| Some((at, tile_at(at)?))) {
            map.set(at, chosen[tile].unwrap_or(0));
            *(if chosen[tile].is_some() { &mut placed } else { &mut spriteless }) += 1;
        }
        room.write(Layer::Map, &map);
        let differs = |&at: &Point| {
            let wanted = tile_at(at).map(|tile| chosen[tile].or(self.tiles[tile].home));
            !is_open(at) && wanted.is_some_and(|it| it != Some(map.get(at)))
        };
        let in_use = area.points().filter(differs).count();
        let off_map =
            self.cells.cells().iter().flatten().count() - area.points().filter_map(tile_at).count();

        let (report, Area { x, y, width, height }) = (&mut room.report, area);
        if placed > 0 {
            report
                .placed
                .push(format!("{} to the map, {width}x{height} at {x},{y}", count(placed, "cell")));
        }
        if in_use > 0 {
            report.in_the_way(format!(
                "{} left out, because the map is in use there",
                count(in_use, "cell")
            ));
        }
        if off_map > 0 {
            report
                .lost
                .push(format!("{} past the edge of the map left out", count(off_map, "cell")));
        }
        if spriteless > 0 {
            let tiles = uses.iter().zip(&chosen).filter(|(uses, it)| **uses > 0 && it.is_none());
            let (tiles, cells) = (count(tiles.count(), "tile"), count(spriteless, "cell"));
            report
                .lost
                .push(format!("{tiles}, the least used, found no free sprite; {cells} left empty"));
        }
        let is_all_ours = area.points().all(|at| is_open(at) || shared.is_foreign(Layer::Map, at));
        let checksum = is_all_ours.then(|| checksum(shared_free(&room, &map).crop(area).cells()));
        room.footprint = Footprint { size: area.size(), cell: Some(corner), checksum };
        let focus = Some((Layer::Map, area)).filter(|_| !area.is_empty());
        (room.finish(focus, !is_homecoming), off_map + spriteless == 0)
    }

    /// Each needed tile's sprite: the one that it came from or had last time, else one that looks
    /// the same, else a free one.
    fn choose_sprites(
        &self,
        room: &mut Room,
        uses: &[usize],
        map: &Grid,
        is_map_now: [bool; 256],
    ) -> Vec<Option<u8>> {
        let (mut chosen, mut filled, mut kept) = (vec![None; self.tiles.len()], vec![], vec![]);
        let overwrite = room.options.overwrite;
        for (index, tile) in self.tiles.iter().enumerate() {
            let slot = room.earlier_slot(tile.key).filter(|_| uses[index] > 0);
            let Some(sprite) = tile.home.or(slot.map(|slot| slot.sprite)) else { continue };
            let (old, old_flags) = (room.art(sprite), sprites::flags(&room.cart, sprite));
            let flags = old_flags & !self.flag_mask | tile.flags;
            let is_sprite =
                room.holder(sprite) == Holder::Sprites && !is_map_now[usize::from(sprite)];
            let is_unused = old.is_blank() && old_flags == 0;
            if room.taken[usize::from(sprite)] || !is_sprite && !tile.art.is_blank() {
                continue;
            } else if overwrite || is_unused || room.is_ours(sprite) {
                if is_sprite {
                    filled.extend((*old != tile.art || tile.home.is_none()).then_some(sprite));
                    room.fill(sprite, tile.key, &tile.art);
                }
                sprites::set_flags(&mut room.cart, sprite, flags);
            } else if let Some(slot) = slot {
                kept.extend((*old != tile.art).then_some(sprite));
                room.keep(slot);
            } else if is_sprite && *old != tile.art {
                kept.extend((!tile.art.is_blank() && uses[index] == 0).then_some(sprite));
                continue;
            } else if flags != old_flags {
                kept.push(sprite);
            }
            chosen[index] = Some(sprite);
        }

        let (mut looks, mut vacant) = (HashMap::new(), Vec::new());
        for sprite in
            (1..=255).filter(|&it| !room.taken[usize::from(it)] && !is_map_now[usize::from(it)])
        {
            let is_spare = room.is_ours(sprite) && !map.cells().contains(&sprite);
            if room.free[usize::from(sprite)] || is_spare {
                vacant.push(sprite);
            } else if room.holder(sprite) == Holder::Sprites {
                looks
                    .entry((room.art(sprite).clone(), sprites::flags(&room.cart, sprite)))
                    .or_insert(sprite);
            }
        }
        let (mut waiting, mut found) = (Vec::new(), Vec::new());
        for (index, tile) in self.tiles.iter().enumerate().filter(|&(index, _)| uses[index] > 0) {
            if chosen[index].is_none() {
                chosen[index] = looks.get(&(tile.art.clone(), tile.flags)).copied();
                found.extend(chosen[index]);
                waiting.extend(chosen[index].is_none().then_some(index));
            }
        }
        waiting.sort_by_key(|&index| Reverse(uses[index]));
        waiting.truncate(vacant.len());
        waiting.sort_unstable();
        for (index, sprite) in waiting.into_iter().zip(vacant) {
            let tile = &self.tiles[index];
            room.fill(sprite, tile.key, &tile.art);
            sprites::set_flags(&mut room.cart, sprite, tile.flags);
            chosen[index] = Some(sprite);
            filled.push(sprite);
        }

        let report = &mut room.report;
        for (sprites, how) in [(filled, "to"), (found, "already in")] {
            if !sprites.is_empty() {
                report.placed.push(format!(
                    "{} {how} {}",
                    count(sprites.len(), "tile"),
                    sprite_list(&sprites)
                ));
            }
        }
        if !kept.is_empty() {
            report.in_the_way(format!(
                "The file differs from the cart in {}, left as in the cart",
                sprite_list(&kept)
            ));
        }
        chosen
    }
}

/// The map without the bytes that are something else's.
fn shared_free(room: &Room, map: &Grid) -> Grid {
    let (mut map, shared) = (map.clone(), Shared::of(&room.cart));
    shared.foreign(Layer::Map).for_each(|band| map.clear(band.area(Layer::Map)));
    map
}

/// Takes the last import of the file off the map. If the map has been edited there since, only
/// the cells that hold its tiles go.
fn clear_earlier(room: &mut Room, map: &mut Grid) {
    let Some(cell) = room.footprint.cell.filter(|&cell| map.area().contains(cell)) else {
        return room.earlier.clear();
    };
    let (width, height) = room.footprint.size;
    let area = Area::new(cell, (width.clamp(0, 128), height.clamp(0, 64))).intersection(map.area());
    let own = shared_free(room, map);
    let is_untouched = room.footprint.checksum == Some(checksum(own.crop(area).cells()));
    for at in area.points().filter(|&at| own.get(at) != 0) {
        if is_untouched || room.earlier.iter().any(|slot| slot.sprite == own.get(at)) {
            map.set(at, 0);
        }
    }
}

/// The corner at which an area covers the fewest used cells: on a screen's edge if that is as good.
fn emptiest(is_used: &Grid<bool>, (width, height): Point) -> Point {
    let (width, height) = (width.min(128), height.min(64));
    let mut sums = Grid::<i32>::new(is_used.size());
    for (x, y) in is_used.area().points() {
        let before = sums.get((x - 1, y)) + sums.get((x, y - 1)) - sums.get((x - 1, y - 1));
        sums.set((x, y), before + i32::from(is_used.get((x, y))));
    }
    let covered = |&(x, y): &Point| {
        let (right, bottom) = (x + width - 1, y + height - 1);
        let outside =
            sums.get((x - 1, bottom)) + sums.get((right, y - 1)) - sums.get((x - 1, y - 1));
        sums.get((right, bottom)) - outside
    };
    let corners = Area::new((0, 0), (129 - width, 65 - height)).points();
    let on_screens = corners.clone().filter(|(x, y)| x % 16 == 0 && y % 16 == 0);
    on_screens.chain(corners).min_by_key(covered).unwrap_or_default()
}
