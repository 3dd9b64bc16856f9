//! Sprites 128-255 and map rows 32-63 are the same bytes. This says which of the two they hold.

use super::{Area, Grid, Layer, Point};
use crate::cart::Cart;
use crate::cart::layout::{FLAGS, MAP, SHARED};
use crate::edit::meta::{self, Entry};

const BAND_SIZE: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Nothing,
    Sprites,
    Map,
    /// Bytes that the code reads for itself, such as packed levels.
    Data,
}

impl Holder {
    const LETTERS: [(Holder, char); 3] =
        [(Holder::Sprites, 's'), (Holder::Map, 'm'), (Holder::Data, 'd')];

    fn of(layer: Layer) -> Holder {
        if layer == Layer::Map { Holder::Map } else { Holder::Sprites }
    }
}

/// An eighth of the shared half: one row of sprites, and four rows of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Band(usize);

impl Band {
    pub fn all() -> impl Iterator<Item = Band> {
        (0..8).map(Band)
    }

    pub fn at(layer: Layer, point: Point) -> Option<Band> {
        Band::all().find(|band| band.area(layer).contains(point))
    }

    pub fn area(self, layer: Layer) -> Area {
        let index = self.0 as i32;
        match layer {
            Layer::Sheet => Area::new((0, 64 + 8 * index), (128, 8)),
            Layer::Map => Area::new((0, 32 + 4 * index), (128, 4)),
            Layer::Label => Area::default(),
        }
    }

    pub fn first_sprite(self) -> usize {
        128 + 16 * self.0
    }

    fn bytes(self, cart: &Cart) -> &[u8] {
        &cart.rom[SHARED + self.0 * BAND_SIZE..][..BAND_SIZE]
    }

    fn guess(self, cart: &Cart, on_map: &[bool; 256]) -> Holder {
        let bytes = self.bytes(cart);
        let filled = bytes.iter().filter(|&&byte| byte != 0).count();
        if filled == 0 {
            return Holder::Nothing;
        }
        // Art is most like the row below it, which is 64 bytes on for sprites and 128 for a map.
        // In dithered art it is the pixel below and to one side, in the byte's other half.
        let alike = |step: usize, turn: u32| {
            let same = |a: u8, b: u8, half: u8| usize::from(a & half != 0 && (a ^ b) & half == 0);
            let pairs = bytes.iter().zip(&bytes[step..]).take(BAND_SIZE - 128);
            let pairs = pairs.map(|(&a, &b)| (a, b.rotate_left(turn)));
            pairs.map(|(a, b)| same(a, b, 0x0f) + same(a, b, 0xf0)).sum::<usize>()
        };
        let (as_sprites, as_map) = (alike(64, 0).max(alike(64, 4)), alike(128, 0));
        let is_dithered = alike(64, 4) > alike(64, 0) * 2;
        let known = bytes.iter().filter(|&&byte| byte != 0 && on_map[usize::from(byte)]).count();
        let is_noise = filled > BAND_SIZE / 2 && as_sprites.max(as_map) < filled / 5;
        let sprites = self.first_sprite()..self.first_sprite() + 16;
        let is_drawn_with = sprites.into_iter().any(|sprite| on_map[sprite]);
        match () {
            () if is_noise => Holder::Data,
            () if as_map > as_sprites * 2 && !is_drawn_with => Holder::Map,
            () if as_map >= as_sprites && !is_dithered && known * 10 >= filled * 8 => Holder::Map,
            () => Holder::Sprites,
        }
    }
}

/// What the user has said or shown that each band holds, where a guess would differ.
#[derive(Clone, Copy, Default, PartialEq)]
struct Claims([Option<Holder>; 8]);

impl Entry for Claims {
    const KIND: &'static str = "shared";

    fn from_words(words: &[String]) -> Option<Claims> {
        let holder = |letter| Holder::LETTERS.iter().find(|it| it.1 == letter).map(|it| it.0);
        words.first()?.chars().map(holder).collect::<Vec<_>>().try_into().ok().map(Claims)
    }

    fn words(&self) -> Vec<String> {
        let letter = |held| Holder::LETTERS.iter().find(|it| Some(it.0) == held).map(|it| it.1);
        vec![self.0.iter().map(|&held| letter(held).unwrap_or('-')).collect()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shared([Holder; 8]);

impl Shared {
    pub fn of(cart: &Cart) -> Shared {
        let (Shared(guesses), claims) = (Shared::guess(cart), meta::first(cart));
        let Claims(claims) = claims.unwrap_or_default();
        Shared(std::array::from_fn(|band| match (claims[band], guesses[band]) {
            (Some(claim), guess) if guess != Holder::Nothing || claim == Holder::Data => claim,
            (_, guess) => guess,
        }))
    }

    fn guess(cart: &Cart) -> Shared {
        let mut on_map = [false; 256];
        cart.rom[MAP..FLAGS].iter().for_each(|&tile| on_map[usize::from(tile)] = true);
        Shared(std::array::from_fn(|band| Band(band).guess(cart, &on_map)))
    }

    pub fn holder(self, band: Band) -> Holder {
        self.0[band.0]
    }

    pub fn claim(cart: &mut Cart, band: Band, holder: Holder) {
        let mut shared = Shared::of(cart);
        shared.0[band.0] = holder;
        shared.record(cart);
    }

    /// Keeps each band with its holder after `layer` was drawn on, and gives it the empty ones.
    pub(super) fn carry_over(self, cart: &mut Cart, layer: Layer) {
        let kept = |holder| if holder == Holder::Nothing { Holder::of(layer) } else { holder };
        Shared(self.0.map(kept)).record(cart);
    }

    pub(super) fn record(self, cart: &mut Cart) {
        let (Shared(guesses), Claims(old)) =
            (Shared::guess(cart), meta::first(cart).unwrap_or_default());
        let claims = Claims(std::array::from_fn(|band| {
            let (holder, guess) = (self.0[band], guesses[band]);
            let needs_saying = holder != guess || old[band] == Some(holder);
            let has_bytes = guess != Holder::Nothing || holder == Holder::Data;
            (needs_saying && has_bytes).then_some(holder)
        }));
        meta::set(cart, (claims != Claims::default()).then_some(claims).as_slice());
    }

    /// The bands that hold something other than `layer`.
    pub fn foreign(self, layer: Layer) -> impl Iterator<Item = Band> {
        let is_own = move |holder| holder == Holder::Nothing || holder == Holder::of(layer);
        Band::all().filter(move |&band| layer != Layer::Label && !is_own(self.holder(band)))
    }

    pub fn is_foreign(self, layer: Layer, point: Point) -> bool {
        self.foreign(layer).any(|band| band.area(layer).contains(point))
    }

    /// A layer with what is not its own left blank.
    pub fn own_part(self, layer: Layer, cart: &Cart) -> Grid {
        let mut grid = layer.read(cart);
        self.foreign(layer).for_each(|band| grid.clear(band.area(layer)));
        grid
    }
}
