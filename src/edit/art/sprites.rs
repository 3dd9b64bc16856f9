//! Sprites by number: where they are, which are free, and moving them. A block is an `Area` of
//! the 16x16 sprites.

use super::{Animation, Area, Brush, Grid, Imported, Layer, Mention, Point, Shared};
use crate::cart::Cart;
use crate::cart::layout::FLAGS;
use crate::edit::meta;

pub const SHEET: Area = Area::new((0, 0), (16, 16));

pub fn place(sprite: u8) -> Point {
    (i32::from(sprite % 16), i32::from(sprite / 16))
}

pub fn number((x, y): Point) -> u8 {
    (y * 16 + x) as u8
}

pub fn numbers(block: Area) -> impl Iterator<Item = u8> {
    block.intersection(SHEET).points().map(number)
}

/// A sprite's pixels on the sheet.
pub fn area(sprite: u8) -> Area {
    Area::new(place(sprite), (1, 1)).times(8)
}

pub fn flags(cart: &Cart, sprite: u8) -> u8 {
    cart.rom[FLAGS + usize::from(sprite)]
}

pub fn set_flags(cart: &mut Cart, sprite: u8, flags: u8) {
    cart.rom[FLAGS + usize::from(sprite)] = flags;
}

/// The map cells that show a sprite of the block. Sprite 0 is never shown.
pub fn cells_using(cart: &Cart, block: Area) -> Vec<Point> {
    let map = Shared::of(cart).own_part(Layer::Map, cart);
    map.area()
        .points()
        .filter(|&at| map.get(at) != 0 && block.contains(place(map.get(at))))
        .collect()
}

/// Which sprites can be filled without changing anything else: blank, unflagged, and named by no
/// map cell, animation, brush or call.
pub fn free(cart: &Cart, mentions: &[Mention]) -> [bool; 256] {
    let (sheet, shared) = (Layer::Sheet.read(cart), Shared::of(cart));
    let mut free = std::array::from_fn(|sprite| {
        let area = area(sprite as u8);
        flags(cart, sprite as u8) == 0
            && sheet.crop(area).is_blank()
            && !shared.is_foreign(Layer::Sheet, area.corner())
    });
    let mut named = shared.own_part(Layer::Map, cart).cells().to_vec();
    for animation in meta::all::<Animation>(cart) {
        named.extend(animation.blocks().flat_map(numbers));
    }
    for mut brush in meta::all::<Brush>(cart) {
        named.extend(brush.tiles_mut().into_iter().map(|tile| *tile));
    }
    named.extend(mentions.iter().flat_map(|mention| numbers(mention.block)));
    named.into_iter().for_each(|sprite| free[usize::from(sprite)] = false);
    free
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    #[error("the block would run off the sheet there; choose a place further up or left")]
    OffSheet,
    #[error("sprite {0} shares its bytes with the map or with raw data; choose another place")]
    Shared(u8),
    #[error(
        "the map takes sprite 0 to mean empty, so tiles moved there would vanish; choose another place"
    )]
    ToZero,
    #[error("that would split a frame of the animation \"{0}\"; move its whole block")]
    SplitsFrame(String),
}

/// Moves a block to the sprite at `to`. What was there takes the places that it leaves, and the
/// map, flags, animations, brushes and imports follow both.
pub fn swap(cart: &Cart, block: Area, to: Point) -> Result<Cart, MoveError> {
    let (target, shared) = (Area::new(to, block.size()), Shared::of(cart));
    if target.intersection(SHEET) != target {
        return Err(MoveError::OffSheet);
    }
    let mut touched = numbers(block).chain(numbers(target));
    if let Some(sprite) = touched.find(|&it| shared.is_foreign(Layer::Sheet, area(it).corner())) {
        return Err(MoveError::Shared(sprite));
    }
    let displaced = numbers(target).filter(|&it| !block.contains(place(it)));
    let left = numbers(block).filter(|&it| !target.contains(place(it)));
    let mut table: [u8; 256] = std::array::from_fn(|sprite| sprite as u8);
    for (old, new) in numbers(block).zip(numbers(target)).chain(displaced.zip(left)) {
        table[usize::from(old)] = new;
    }
    let moved = |sprite: u8| table[usize::from(sprite)];
    let as_tile = |tile: u8| if tile == 0 { 0 } else { moved(tile) };
    if shared.own_part(Layer::Map, cart).cells().iter().any(|&it| it != 0 && moved(it) == 0) {
        return Err(MoveError::ToZero);
    }

    let mut animations = meta::all::<Animation>(cart);
    for animation in &mut animations {
        let before: Vec<u8> = animation.blocks().flat_map(numbers).map(moved).collect();
        animation.frames.iter_mut().for_each(|frame| *frame = moved(*frame));
        if !animation.blocks().flat_map(numbers).eq(before) {
            return Err(MoveError::SplitsFrame(animation.name.clone()));
        }
    }

    let mut result = cart.clone();
    let (old, mut sheet) = (Layer::Sheet.read(cart), Grid::new(Layer::Sheet.area().size()));
    for sprite in 0..=255 {
        sheet.paste(&old.crop(area(sprite)), area(moved(sprite)).corner());
        set_flags(&mut result, moved(sprite), flags(cart, sprite));
    }
    Layer::Sheet.write(&mut result, &sheet);
    let (map, shared) = (Layer::Map.read(&result), Shared::of(&result));
    let tile =
        |at| if shared.is_foreign(Layer::Map, at) { map.get(at) } else { as_tile(map.get(at)) };
    Layer::Map.write(&mut result, &Grid::from_fn(map.size(), tile));
    meta::set(&mut result, &animations);
    meta::update(&mut result, |brushes: &mut Vec<Brush>| {
        brushes.iter_mut().flat_map(Brush::tiles_mut).for_each(|tile| *tile = as_tile(*tile));
    });
    meta::update(&mut result, |imports: &mut Vec<Imported>| {
        imports.iter_mut().flat_map(|it| &mut it.slots).for_each(|it| it.sprite = moved(it.sprite));
    });
    Ok(result)
}

/// The picture that some of the map makes. Tile 0 is blank.
pub fn map_picture(map: &Grid, sheet: &Grid, cells: Area) -> Grid {
    let mut picture = Grid::new(cells.times(8).size());
    for (x, y) in cells.points().filter(|&cell| map.get(cell) != 0) {
        picture.paste(&sheet.crop(area(map.get((x, y)))), ((x - cells.x) * 8, (y - cells.y) * 8));
    }
    picture
}
