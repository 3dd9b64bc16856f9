//! What the art editors keep in the cart's meta section.

use std::str::FromStr;

use super::{Area, Point, sprites, terrain};
use crate::cart::{Cart, palette};
use crate::edit::meta::{self, Entry};

fn numbers<T: FromStr>(words: &[String]) -> Option<Vec<T>> {
    words.iter().map(|word| word.parse().ok()).collect()
}

fn strings<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Animation {
    pub name: String,
    pub fps: u8,
    /// Of each frame, in sprites.
    pub size: Point,
    /// Each frame's top left sprite. Never empty.
    pub frames: Vec<u8>,
}

impl Animation {
    pub const FASTEST: u8 = 60;

    /// The block of a frame, counted round and round.
    pub fn block(&self, frame: usize) -> Area {
        Area::new(sprites::place(self.frames[frame % self.frames.len()]), self.size)
    }

    pub fn blocks(&self) -> impl Iterator<Item = Area> {
        (0..self.frames.len()).map(|frame| self.block(frame))
    }
}

impl Entry for Animation {
    const KIND: &'static str = "animation";

    fn from_words(words: &[String]) -> Option<Animation> {
        let (name, rest) = words.split_first()?;
        match numbers::<u8>(rest)?[..] {
            [fps @ 1..=Self::FASTEST, width @ 1..=16, height @ 1..=16, ref frames @ ..]
                if !frames.is_empty() =>
            {
                let size = (width.into(), height.into());
                Some(Animation { name: name.clone(), fps, size, frames: frames.into() })
            }
            _ => None,
        }
    }

    fn words(&self) -> Vec<String> {
        let shape = strings([self.fps.into(), self.size.0, self.size.1]);
        [vec![self.name.clone()], shape, strings(&self.frames)].concat()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlagName {
    flag: usize,
    name: String,
}

impl FlagName {
    /// An unnamed flag's is empty.
    pub fn all(cart: &Cart) -> [String; 8] {
        let mut names: [String; 8] = Default::default();
        meta::all(cart).into_iter().for_each(|FlagName { flag, name }| names[flag] = name);
        names
    }

    pub fn set(cart: &mut Cart, flag: usize, name: &str) {
        meta::update(cart, |names: &mut Vec<FlagName>| {
            names.retain(|it| it.flag != flag);
            names.extend((!name.is_empty()).then(|| FlagName { flag, name: name.into() }));
            names.sort_by_key(|it| it.flag);
        });
    }
}

impl Entry for FlagName {
    const KIND: &'static str = "flag";

    fn from_words(words: &[String]) -> Option<FlagName> {
        let flag = words.first()?.parse().ok().filter(|&flag| flag < 8)?;
        Some(FlagName { flag, name: words.get(1)?.clone() })
    }

    fn words(&self) -> Vec<String> {
        vec![self.flag.to_string(), self.name.clone()]
    }
}

/// The colour, 0-31, in which each of the sixteen is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette(pub [u8; 16]);

impl Default for Palette {
    fn default() -> Palette {
        Palette(std::array::from_fn(|index| index as u8))
    }
}

impl Palette {
    pub fn of(cart: &Cart) -> Palette {
        meta::first(cart).unwrap_or_default()
    }

    pub fn store(self, cart: &mut Cart) {
        meta::set(cart, (self != Palette::default()).then_some(self).as_slice());
    }

    /// Shows `index` as `colour`. Whichever had that colour takes the old one, so all stay distinct.
    pub fn with(mut self, index: u8, colour: u8) -> Palette {
        match self.0.iter().position(|&it| it == colour) {
            Some(other) => self.0.swap(other, index.into()),
            None => self.0[usize::from(index)] = colour,
        }
        self
    }

    /// What a cart calls a colour: 0-15 or 128-143.
    pub fn number(colour: u8) -> u8 {
        colour & 15 | (colour & 16) << 3
    }

    /// The line of Lua that makes the screen show these colours.
    pub fn lua(self) -> String {
        let changed = (0..).zip(self.0).filter(|(index, colour)| index != colour);
        let changed: Vec<_> = changed.map(|(index, it)| (index, Palette::number(it))).collect();
        match changed[..] {
            [] => "pal()".into(),
            [(index, number)] => format!("pal({index},{number},1)"),
            _ => format!("pal({{[0]={}}},1)", self.words().join(",")),
        }
    }
}

impl Entry for Palette {
    const KIND: &'static str = "palette";

    fn from_words(words: &[String]) -> Option<Palette> {
        let numbers: [u8; 16] = numbers(words)?.try_into().ok()?;
        Some(Palette(numbers.map(palette::from_display)))
    }

    fn words(&self) -> Vec<String> {
        strings(self.0.map(Palette::number))
    }
}

/// A map brush that chooses its own tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Brush {
    pub name: String,
    pub kind: BrushKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BrushKind {
    /// Tiles with their relative weights. Tile 0 is empty.
    Random(Vec<(u8, u8)>),
    /// 16 or 47 tiles, in the order of `terrain::shapes`.
    Terrain(Vec<u8>),
}

impl Brush {
    pub fn tiles_mut(&mut self) -> Vec<&mut u8> {
        match &mut self.kind {
            BrushKind::Random(tiles) => tiles.iter_mut().map(|(tile, _)| tile).collect(),
            BrushKind::Terrain(tiles) => tiles.iter_mut().collect(),
        }
    }
}

impl Entry for Brush {
    const KIND: &'static str = "brush";

    fn from_words(words: &[String]) -> Option<Brush> {
        let [name, kind, rest @ ..] = words else { return None };
        let kind = match (kind.as_str(), numbers::<u8>(rest)?) {
            ("random", pairs) if pairs.len() % 2 == 0 => {
                BrushKind::Random(pairs.chunks(2).map(|pair| (pair[0], pair[1])).collect())
            }
            ("terrain", tiles) if terrain::SIZES.contains(&tiles.len()) => {
                BrushKind::Terrain(tiles)
            }
            _ => return None,
        };
        Some(Brush { name: name.clone(), kind })
    }

    fn words(&self) -> Vec<String> {
        let (kind, numbers) = match &self.kind {
            BrushKind::Random(tiles) => {
                ("random", strings(tiles.iter().flat_map(|it| [it.0, it.1])))
            }
            BrushKind::Terrain(tiles) => ("terrain", strings(tiles)),
        };
        [vec![self.name.clone(), kind.into()], numbers].concat()
    }
}

/// Where a file was imported to, so that importing it again updates it in place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Imported {
    /// From the cart's folder.
    pub file: String,
    /// The importer's own options, each `name=value`.
    pub settings: Vec<String>,
    pub slots: Vec<Slot>,
}

/// A sprite that an import filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub sprite: u8,
    /// Which part of the file it holds.
    pub key: u32,
    /// Of the pixels as they were imported, by which later drawing is noticed.
    pub checksum: u32,
}

impl Entry for Imported {
    const KIND: &'static str = "import";

    fn from_words(words: &[String]) -> Option<Imported> {
        let (file, rest) = words.split_first()?;
        let (settings, slots): (Vec<_>, Vec<_>) = rest.iter().partition(|it| it.contains('='));
        let slot = |word: &String| {
            let (sprite, rest) = word.split_once(':')?;
            let (key, checksum) = rest.split_once(':')?;
            let [key, checksum] = [key, checksum].map(|it| u32::from_str_radix(it, 16).ok());
            Some(Slot { sprite: sprite.parse().ok()?, key: key?, checksum: checksum? })
        };
        let slots = slots.into_iter().map(slot).collect::<Option<_>>()?;
        Some(Imported { file: file.clone(), settings: strings(settings), slots })
    }

    fn words(&self) -> Vec<String> {
        let slots =
            self.slots.iter().map(|it| format!("{}:{:x}:{:x}", it.sprite, it.key, it.checksum));
        [vec![self.file.clone()], self.settings.clone(), slots.collect()].concat()
    }
}
