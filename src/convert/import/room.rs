//! The sheet during an import: which sprites it may fill, and which it has.

use serde::{Deserialize, Serialize};

use super::{Destination, Options, Plan, Report, options};
use crate::cart::Cart;
use crate::edit::art::{
    Area, Band, Grid, Holder, Imported, Layer, Mention, Point, Shared, Slot, sprites,
};
use crate::edit::meta;

/// What the next import of the file must know of this one, besides its options and sprites.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Footprint {
    /// In map cells, or of each frame in sprites.
    pub size: Point,
    /// The map cell at its top left.
    pub cell: Option<Point>,
    /// Of those cells, if all of them were the import's.
    pub checksum: Option<u32>,
}

pub fn checksum(bytes: &[u8]) -> u32 {
    xxhash_rust::xxh3::xxh3_64(bytes) as u32 >> 8
}

pub struct Room<'a> {
    pub destination: &'a Destination,
    /// The cart that is being made.
    pub cart: Cart,
    pub options: Options,
    pub report: Report,
    pub earlier: Vec<Slot>,
    pub footprint: Footprint,
    pub shared: Shared,
    pub free: [bool; 256],
    pub taken: [bool; 256],
    art: Vec<Grid>,
    filled: Vec<(u8, Grid)>,
    slots: Vec<Slot>,
}

impl<'a> Room<'a> {
    pub fn new(destination: &'a Destination, options: Options) -> Room<'a> {
        let (cart, earlier) = (&destination.cart, destination.earlier().unwrap_or_default());
        let (sheet, shared) = (Layer::Sheet.read(cart), Shared::of(cart));
        let is_sprite =
            |it: &Slot| !shared.is_foreign(Layer::Sheet, sprites::area(it.sprite).corner());
        Room {
            destination,
            cart: cart.clone(),
            options,
            report: Report::default(),
            footprint: options::recall(&earlier),
            earlier: earlier.slots.into_iter().filter(is_sprite).collect(),
            shared,
            free: sprites::free(cart, &destination.mentions),
            taken: [false; 256],
            art: (0..=255).map(|sprite| sheet.crop(sprites::area(sprite))).collect(),
            filled: Vec::new(),
            slots: Vec::new(),
        }
    }

    /// A sprite as it was before the import.
    pub fn art(&self, sprite: u8) -> &Grid {
        &self.art[usize::from(sprite)]
    }

    pub fn holder(&self, sprite: u8) -> Holder {
        let band = Band::at(Layer::Sheet, sprites::area(sprite).corner());
        let holder = band.map_or(Holder::Nothing, |band| self.shared.holder(band));
        if holder == Holder::Nothing { Holder::Sprites } else { holder }
    }

    /// Whether the last import of this file filled a sprite, and nobody has drawn on it since.
    pub fn is_ours(&self, sprite: u8) -> bool {
        let is_same = |slot: &Slot| slot.checksum == checksum(self.art(sprite).cells());
        self.earlier.iter().any(|slot| slot.sprite == sprite && is_same(slot))
    }

    pub fn earlier_slot(&self, key: u32) -> Option<Slot> {
        self.earlier.iter().copied().find(|slot| slot.key == key)
    }

    pub fn fill(&mut self, sprite: u8, key: u32, art: &Grid) {
        self.filled.push((sprite, art.clone()));
        self.keep(Slot { sprite, key, checksum: checksum(art.cells()) });
    }

    pub fn keep(&mut self, slot: Slot) {
        self.taken[usize::from(slot.sprite)] = true;
        self.slots.push(slot);
    }

    /// Stores a layer, and gives it each band of the shared half that it has overwritten.
    pub fn write(&mut self, layer: Layer, new: &Grid) {
        let (old, shared) = (layer.read(&self.cart), Shared::of(&self.cart));
        if let Some(clash) = shared.clash(layer, &old, new) {
            self.report.lost.push(format!("Overwrites {clash}, in the shared half"));
        }
        layer.write(&mut self.cart, new);
        for band in
            shared.foreign(layer).filter(|it| old.crop(it.area(layer)) != new.crop(it.area(layer)))
        {
            let holder = if layer == Layer::Map { Holder::Map } else { Holder::Sprites };
            Shared::claim(&mut self.cart, band, holder);
        }
    }

    /// Stores the sprites, blanks those of the last import that nothing needs now, and notes where
    /// everything went.
    pub fn finish(mut self, focus: Option<(Layer, Area)>, is_remembered: bool) -> Plan {
        let (mut sheet, shared) = (Layer::Sheet.read(&self.cart), Shared::of(&self.cart));
        let map = shared.own_part(Layer::Map, &self.cart);
        for slot in self.earlier.clone() {
            let (sprite, area) = (slot.sprite, sprites::area(slot.sprite));
            if self.taken[usize::from(sprite)] || !self.is_ours(sprite) {
                continue;
            }
            let is_named = |it: &Mention| it.block.contains(sprites::place(sprite));
            let is_wanted =
                self.options.sprite.is_none() && self.destination.mentions.iter().any(is_named);
            if !is_wanted
                && (sprite == 0 || !map.cells().contains(&sprite))
                && !shared.is_foreign(Layer::Sheet, area.corner())
            {
                sheet.clear(area);
                sprites::set_flags(&mut self.cart, sprite, 0);
            }
        }
        self.filled
            .iter()
            .for_each(|(sprite, art)| sheet.paste(art, sprites::area(*sprite).corner()));
        self.write(Layer::Sheet, &sheet);

        let Room { mut cart, options, report, footprint, slots, destination, .. } = self;
        let settings = [options::settings(&options), options::settings(&footprint)].concat();
        let sprites = slots.iter().map(|slot| slot.sprite).collect();
        let record = Imported { file: destination.file.clone(), settings, slots };
        let is_remembered = is_remembered && focus.is_some() || options.link;
        meta::update(&mut cart, |all: &mut Vec<Imported>| {
            let place = all.iter().position(|it| it.file == record.file);
            all.retain(|it| it.file != record.file);
            if is_remembered {
                all.insert(place.unwrap_or(all.len()), record);
            }
        });
        Plan { cart, report, options, focus, sprites, song: None }
    }
}
