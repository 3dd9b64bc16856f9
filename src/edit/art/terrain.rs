//! Tiles that join up. A shape has a bit for each neighbour of the same terrain, clockwise from
//! north. A corner counts only between two joined sides, which leaves 47 shapes, or 16 with no
//! corners at all.

use super::{Area, Grid, Point};

pub const SIZES: [usize; 2] = [16, 47];
pub const NEIGHBOURS: [Point; 8] =
    [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
const SIDES: u8 = 0b0101_0101;

/// How a set is laid out on the sheet. The first four columns are the set of 16.
#[rustfmt::skip]
const TEMPLATE: [[i16; 12]; 4] = [
    [16, 20, 84, 80, 213,  92, 116,  87, 28, 125, 124, 112],
    [17, 21, 85, 81,  29, 127, 253, 113, 31, 119,  -1, 245],
    [ 1,  5, 69, 65,  23, 223, 247, 209, 95, 255, 221, 241],
    [ 0,  4, 68, 64, 117,  71, 197,  93,  7, 199, 215, 193],
];

/// The shapes of a set of `size` tiles, each with its place in the template.
pub fn shapes(size: usize) -> impl Iterator<Item = (Point, u8)> {
    let template = Area::new((0, 0), (if size == 16 { 4 } else { 12 }, 4));
    let shape = |(x, y): Point| u8::try_from(TEMPLATE[y as usize][x as usize]).ok();
    template.points().filter_map(move |place| Some((place, shape(place)?)))
}

/// Where a shape's tile is in a 3x3 block of corners, edges and a middle. A strip one tile high
/// takes the top row, which is the surface.
pub fn place_in_box(shape: u8) -> Point {
    let [north, east, south, west] = [0, 2, 4, 6].map(|bit| i32::from(shape >> bit & 1));
    (1 + west - east, north * (2 - south))
}

/// A shape's own tile or, if its slot is empty, that of the most like it. 0 if all are empty.
pub fn tile_for(tiles: &[u8], shape: u8) -> u8 {
    let filled = shapes(tiles.len()).zip(tiles).filter(|&(_, &tile)| tile != 0);
    // Sides count before corners and, of two sides, the top shows more.
    let distance = |other: u8| {
        let wrong = shape ^ other;
        ((wrong & SIDES).count_ones(), wrong & 1, wrong.count_ones())
    };
    filled.min_by_key(|&((_, other), _)| distance(other)).map_or(0, |(_, &tile)| tile)
}

/// Makes `cells` terrain, or empty, and gives them and their neighbours the tiles that fit.
pub fn paint(map: &mut Grid, cells: &[Point], tiles: &[u8], erases: bool) {
    let mut tile_of = [0; 256];
    shapes(tiles.len()).for_each(|(_, it)| tile_of[usize::from(it)] = tile_for(tiles, it));
    let mut is_member = [false; 256];
    tiles.iter().for_each(|&tile| is_member[usize::from(tile)] = tile != 0);
    let mut is_terrain = map.map(|tile| is_member[usize::from(tile)]);
    let mut is_near = Grid::new(map.size());
    for &(x, y) in cells {
        map.set((x, y), 0);
        is_terrain.set((x, y), !erases);
        Area::new((x - 1, y - 1), (3, 3)).points().for_each(|near| is_near.set(near, true));
    }
    let area = map.area();
    for (x, y) in area.points().filter(|&cell| is_near.get(cell) && is_terrain.get(cell)) {
        // Terrain runs on past the edge of the map.
        let joins = |(dx, dy): Point| {
            is_terrain.get(Area::new((x + dx, y + dy), (1, 1)).kept_in(area).corner())
        };
        let around = NEIGHBOURS.iter().rev().fold(0, |bits, &it| bits << 1 | u8::from(joins(it)));
        let sides = around & SIDES;
        let corners = around & sides.rotate_left(1) & sides.rotate_right(1);
        let shape = if tiles.len() == 16 { sides } else { sides | corners };
        map.set((x, y), tile_of[usize::from(shape)]);
    }
}
