//! Compresses part of a cart's data, and writes the Lua that brings it back.

mod encode;

use crate::cart::layout::{FLAGS, MAP, MUSIC, ROM_SIZE, SFX, SFX_SIZE, SHARED, SHEET};
use crate::cart::tabs::TAB_BREAK;
use crate::cart::{Cart, p8scii};
use crate::console::{Console, Input, Nobody, Options, Program, Status};
use crate::edit::sound::patterns;
use crate::lang::{self, Source};
use std::ops::Range;

/// `from` counts in eighths, so its fraction picks the bit.
const UNPACKER: &str = "function NAME(SOURCE,to,stop)
 local function bits(count,n)
  for i=1,count do
   n+=n+(BYTE>>from%1*8&1)
   from+=.125
  end
  return n
 end
 local function number()
  local n=1
  while (bits(1,0)>0) n=bits(1,n)
  return n
 end
 local back
 while to<stop do
  local item=number()
  if (item>2) back=bits(4,item-3)
  for i=1,number() do
   poke(to,item>1 and @(to-back) or bits(8,0))
   to+=1
  end
 end
end
";

const SPRITE_ROW: usize = 512;
const MAP_ROW: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Sprites,
    Map,
    Sfx,
    /// The patterns and every sfx.
    Sound,
}

impl Region {
    /// What a range of it is counted in: the first address, the bytes of each, and how many.
    pub fn units(self) -> (usize, usize, usize) {
        match self {
            Region::Sprites => (SHEET, SPRITE_ROW, 16),
            Region::Map => (MAP, MAP_ROW, 32),
            Region::Sfx => (SFX, SFX_SIZE, 64),
            Region::Sound => (MUSIC, ROM_SIZE - MUSIC, 1),
        }
    }

    pub fn bytes(self, units: Range<usize>) -> Range<usize> {
        let (start, size, _) = self.units();
        start + units.start * size..start + units.end * size
    }
}

/// Some bytes of a cart's data, as an author would name them.
pub fn describe(bytes: &Range<usize>) -> String {
    let among = |start, size| ((bytes.start - start) / size, (bytes.end - 1 - start) / size);
    match (bytes.start, bytes.end) {
        (..MAP, _) => {
            let (first, last) = among(SHEET, SPRITE_ROW);
            format!("sprites {}-{}", first * 16, last * 16 + 15)
        }
        (..FLAGS, _) => {
            let (first, last) = among(MAP, MAP_ROW);
            format!("map rows {first}-{last}")
        }
        (..SFX, _) => "the music and sfx".into(),
        _ => {
            let (first, last) = among(SFX, SFX_SIZE);
            format!("sfx {first}-{last}")
        }
    }
}

/// The unused end of each region, outside `packed`. A gap further in is likely to be sky or silence.
pub fn spare_stretches(cart: &Cart, packed: &Range<usize>) -> Vec<Range<usize>> {
    let (blank, played) = (Cart::default().rom, patterns::slots(&cart.rom, patterns::all()));
    let regions = [
        (SHEET..SHARED, SPRITE_ROW),
        (SHARED..MAP, SPRITE_ROW),
        (MAP..FLAGS, MAP_ROW),
        (SFX..ROM_SIZE, SFX_SIZE),
    ];
    let unused_end = |(region, size): (Range<usize>, usize)| {
        let is_unused = |&at: &usize| {
            let is_played = at >= SFX && played.contains(&(((at - SFX) / SFX_SIZE) as u8));
            cart.rom[at..at + size] == blank[at..at + size] && !is_played && !packed.contains(&at)
        };
        Some(region.clone().step_by(size).rev().take_while(is_unused).last()?..region.end)
    };
    regions.into_iter().filter_map(unused_end).collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub bytes: Range<usize>,
    /// Spare memory to hold it. With none, a string does.
    pub room: Option<Range<usize>>,
    /// Of the function that brings it back.
    pub name: String,
    pub clears_original: bool,
}

#[derive(Debug)]
pub struct Packed {
    pub cart: Cart,
    pub size: usize,
    pub added_tokens: usize,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PackError {
    #[error("\"{0}\" cannot name a function; use letters, digits and _, with no digit first")]
    BadName(String),
    #[error("\"{0}\" already has a meaning in this cart; choose another name")]
    TakenName(String),
    #[error("it packs to {size} bytes and that room holds {room}; pack less, or choose a string")]
    NoRoom { size: usize, room: usize },
    #[error("the packed data did not come back whole, so nothing was changed; please report this")]
    Unverified,
}

/// `source` is the cart's code with its includes.
pub fn pack(cart: &Cart, source: &Source, request: &Request) -> Result<Packed, PackError> {
    let Request { bytes, room, name, clears_original } = request;
    let symbols = lang::parse(source.bytes(), cart.version, &[]).tree.symbols;
    let is_known = |name: &str| symbols.iter().any(|known| **known == *p8scii::from_unicode(name));
    if !lang::is_name(&p8scii::from_unicode(name)) {
        return Err(PackError::BadName(name.clone()));
    }
    let is_builtin = crate::console::builtin_names().contains(&p8scii::from_unicode(name));
    if is_known(name) || is_builtin || name.starts_with("unpack_from_") {
        return Err(PackError::TakenName(name.clone()));
    }
    let (stream, mut result) = (encode::encode(&cart.rom[bytes.clone()]), cart.clone());
    let (unpacker_name, parameters, byte, origin) = match room {
        None => {
            let text = p8scii::to_unicode(&lang::quote(&stream));
            ("unpack_from_string", "text,from", "ord(text,from)", format!("{text},1"))
        }
        Some(room) if stream.len() > room.len() => {
            return Err(PackError::NoRoom { size: stream.len(), room: room.len() });
        }
        Some(room) => {
            result.rom[room.start..][..stream.len()].copy_from_slice(&stream);
            ("unpack_from_memory", "from", "@from", format!("{:#06x}", room.start))
        }
    };
    let unpacker =
        UNPACKER.replace("NAME", unpacker_name).replace("SOURCE", parameters).replace("BYTE", byte);
    let loader = format!(
        "-- puts back {}\nfunction {name}()\n {unpacker_name}({origin},{:#06x},{:#06x})\nend\n",
        describe(bytes),
        bytes.start,
        bytes.end
    );
    if !comes_back(&result, &format!("{unpacker}{loader}{name}()"), bytes) {
        return Err(PackError::Unverified);
    }
    if *clears_original {
        result.rom[bytes.clone()].copy_from_slice(&Cart::default().rom[bytes.clone()]);
    }
    let addition = if is_known(unpacker_name) { loader } else { format!("{loader}\n{unpacker}") };
    result.code = format!(
        "{}{TAB_BREAK}-- {name}

{addition}",
        cart.code
    );
    let added_tokens = lang::count_tokens(&p8scii::from_unicode(&addition));
    Ok(Packed { cart: result, size: stream.len(), added_tokens })
}

/// Whether `code` restores those bytes in the console, and touches no other data.
fn comes_back(cart: &Cart, code: &str, bytes: &Range<usize>) -> bool {
    let mut rom = cart.rom.clone();
    rom[bytes.clone()].iter_mut().for_each(|byte| *byte = !*byte);
    let program = Program { rom, source: Source::standalone(code), version: cart.version };
    let Ok(mut console) = Console::new(program, Options::default()) else { return false };
    while *console.status() == Status::Running && console.ticks() < 600 {
        console.tick(&Input::default(), &mut Nobody);
    }
    *console.status() == Status::Ended && console.ram()[..ROM_SIZE] == cart.rom[..]
}

#[cfg(test)]
mod tests;
