//! A layered map from another editor, flattened and cut to the console's tiles.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::objects::{self, Object};
use super::room::{Room, checksum};
use super::tiles::{Tile, Tiling};
use super::{Destination, LargeTiles, Options, Plan};
use crate::cart::Cart;
use crate::convert::rgba::{self, Fitter, Rgba};
use crate::edit::art::{Area, FlagName, Grid, Palette, Point, sprites};

/// A tile of a tileset as a layer shows it, or a picture layer.
pub(super) struct Image {
    pub pixels: Rgba,
    /// Its class, and its properties that are true.
    pub properties: BTreeSet<String>,
    pub key: u32,
    pub home: Option<u8>,
}

/// An image laid over a cell, or over another stack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Stack {
    pub below: Option<usize>,
    pub image: usize,
    /// The image's pixel at the cell's corner.
    pub offset: Point,
    pub opacity: u8,
}

#[derive(Default)]
pub struct Level {
    pub(super) tile_size: Point,
    /// Each cell's top stack.
    pub(super) cells: Grid<Option<usize>>,
    pub(super) stacks: Vec<Stack>,
    pub(super) images: Vec<Image>,
    /// The colours of the cart that it was exported from.
    pub(super) palette: Option<Palette>,
    pub(super) objects: Vec<Object>,
    pub(super) lost: Vec<String>,
}

impl Level {
    pub fn has_large_tiles(&self) -> bool {
        self.split() != (1, 1)
    }

    pub fn has_objects(&self) -> bool {
        !self.objects.is_empty()
    }

    /// The tile properties that may become flags.
    pub fn properties(&self) -> BTreeSet<&str> {
        self.images.iter().flat_map(|image| &image.properties).map(String::as_str).collect()
    }

    fn split(&self) -> Point {
        (((self.tile_size.0 + 4) / 8).max(1), ((self.tile_size.1 + 4) / 8).max(1))
    }

    /// Large tiles are split if all of that fits, and otherwise scaled.
    pub(super) fn plan(&self, destination: &Destination, options: Options) -> Plan {
        let attempt = |tiles| self.plan_with(destination, Options { tiles, ..options.clone() });
        if options.tiles.is_some() || !self.has_large_tiles() {
            return attempt(options.tiles).0;
        }
        match attempt(Some(LargeTiles::Split)) {
            (plan, true) => plan,
            _ => attempt(Some(LargeTiles::Scale)).0,
        }
    }

    fn plan_with(&self, destination: &Destination, options: Options) -> (Plan, bool) {
        let parts = if options.tiles == Some(LargeTiles::Scale) { (1, 1) } else { self.split() };
        let colours = self.palette.unwrap_or_else(|| Palette::of(&destination.cart));
        let mut fitter = Fitter::new(&colours.0, options.dither);
        let mut room = Room::new(destination, options);
        self.choose_flags(&mut room);
        let tiling = self.tiling(parts, &room.options.flags, &mut fitter);

        let ((width, height), report) = (self.tile_size, &mut room.report);
        if parts != (1, 1) {
            report.placed.push(format!(
                "Each {width}x{height} tile is split into {}x{} sprites",
                parts.0, parts.1
            ));
        }
        if (width, height) != (parts.0 * 8, parts.1 * 8) {
            report.lost.push(format!(
                "Each {width}x{height} tile is scaled to {}x{} pixels",
                parts.0 * 8,
                parts.1 * 8
            ));
        }
        report.lost.extend_from_slice(&self.lost);
        report.recoloured(fitter.changed_pixels);
        let (mut plan, has_space) = tiling.place(room);
        if self.palette.is_some() && destination.cart.rom == Cart::default().rom {
            colours.store(&mut plan.cart);
        }
        if !plan.options.skip_objects {
            let (x, y) = plan.options.at.unwrap_or_default();
            let scale = [parts.0 as f32 * 8.0 / width as f32, parts.1 as f32 * 8.0 / height as f32];
            objects::write(
                &mut plan,
                &destination.stem(),
                &self.objects,
                [x as f32 * 8.0, y as f32 * 8.0],
                scale,
            );
        }
        (plan, has_space)
    }

    /// A property takes the flag asked for, else the flag of its name, else one that is unused.
    fn choose_flags(&self, room: &mut Room) {
        let (names, asked) = (FlagName::all(&room.cart), std::mem::take(&mut room.options.flags));
        let mut used = (0..=255).fold(0, |used, sprite| used | sprites::flags(&room.cart, sprite));
        let mut known = BTreeMap::new();
        for property in self.properties() {
            let is_it = |name: &str| name.eq_ignore_ascii_case(property);
            let named = (0..8)
                .find(|&flag| is_it(&format!("flag{flag}")) || is_it(&names[usize::from(flag)]));
            let asked = asked.get(property).or(asked.iter().find(|it| is_it(it.0)).map(|it| it.1));
            let flag = asked.map(|flag| flag.filter(|&it| it < 8)).or(named.map(Some));
            used |= flag.flatten().map_or(0, |flag| 1 << flag);
            known.insert(property, flag);
        }
        let mut unused =
            (0..8).filter(|&flag| used >> flag & 1 == 0 && names[usize::from(flag)].is_empty());
        for (property, known) in known {
            let flag = known.unwrap_or_else(|| unused.next());
            room.options.flags.insert(property.into(), flag);
            match flag {
                Some(flag) if property == format!("flag{flag}") => {}
                Some(flag) => {
                    room.report.placed.push(format!("{property} becomes flag {flag}"));
                    if FlagName::all(&room.cart)[usize::from(flag)].is_empty() {
                        FlagName::set(&mut room.cart, flag.into(), property);
                    }
                }
                None => room.report.lost.push(format!("{property} gets no flag")),
            }
        }
    }

    fn tiling(
        &self,
        parts: Point,
        flags: &BTreeMap<String, Option<u8>>,
        fitter: &mut Fitter,
    ) -> Tiling {
        let bits = |names: &mut dyn Iterator<Item = &String>| {
            names.filter_map(|name| flags[name]).fold(0, |bits, flag| bits | 1 << flag)
        };
        let mut tiling = Tiling::default();
        tiling.flag_mask = if self.palette.is_some() { 0xff } else { bits(&mut flags.keys()) };
        for image in
            self.images.iter().filter(|image| image.home.is_some() && self.tile_size == (8, 8))
        {
            let (art, flags) = (fitter.fit(&image.pixels), bits(&mut image.properties.iter()));
            tiling.add(Tile { art, flags, key: image.key, home: image.home });
        }
        let (width, height) = self.cells.size();
        let mut cells = Grid::new((width * parts.0, height * parts.1));
        let mut made: HashMap<usize, Grid<Option<usize>>> = HashMap::new();
        for ((x, y), top) in
            self.cells.area().points().filter_map(|at| Some((at, self.cells.get(at)?)))
        {
            let tiles = made.entry(top).or_insert_with(|| {
                let below = |stack: &Stack| Some(self.stacks[stack.below?]);
                let stacks: Vec<Stack> =
                    std::iter::successors(Some(self.stacks[top]), below).collect();
                let images = || stacks.iter().map(|stack| &self.images[stack.image]);
                let flags = bits(&mut images().flat_map(|image| &image.properties));
                let art =
                    fitter.fit(&rgba::resized(&self.flatten(&stacks), (parts.0 * 8, parts.1 * 8)));
                let home = match stacks[..] {
                    [Stack { image, offset: (0, 0), opacity: 255, .. }]
                        if self.tile_size == (8, 8) =>
                    {
                        self.images[image].home
                    }
                    _ => None,
                };
                let identity =
                    Vec::from_iter(images().zip(&stacks).map(|(image, it)| (image.key, it.offset)));
                Grid::from_fn(parts, |part| {
                    let key = checksum(format!("{identity:?}{part:?}{parts:?}").as_bytes());
                    tiling.add(Tile {
                        art: art.crop(Area::new(part, (1, 1)).times(8)),
                        flags,
                        key,
                        home,
                    })
                })
            });
            cells.paste(tiles, (x * parts.0, y * parts.1));
        }
        tiling.cells = cells;
        tiling
    }

    /// `stacks` runs from the top down.
    fn flatten(&self, stacks: &[Stack]) -> Rgba {
        Grid::from_fn(self.tile_size, |(x, y)| {
            stacks.iter().rev().fold([0; 4], |below, stack| {
                let mut pixel =
                    self.images[stack.image].pixels.get((stack.offset.0 + x, stack.offset.1 + y));
                pixel[3] = (u16::from(pixel[3]) * u16::from(stack.opacity) / 255) as u8;
                rgba::over(pixel, below)
            })
        })
    }
}
