//! Sound on its way between carts, and PICO-8's `[sfx]` clipboard text for it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{NoRoom, patterns, sfx};
use crate::cart::Rom;
use crate::cart::layout::SFX_SIZE;
use crate::cart::sound::{Note, Pattern, ROWS, Sfx};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bundle {
    /// By their numbers in the cart that they came from.
    pub sfx: Vec<(u8, sfx::Bytes)>,
    pub patterns: Vec<Pattern>,
}

impl Bundle {
    fn new(rom: &Rom, slots: Vec<u8>, patterns: Vec<Pattern>) -> Bundle {
        Bundle { sfx: slots.into_iter().map(|it| (it, *Sfx::at(rom, it).0)).collect(), patterns }
    }

    /// The sfx, and then its instruments.
    pub fn of_sfx(rom: &Rom, number: u8) -> Bundle {
        Bundle::new(rom, patterns::with_instruments(rom, [number]), Vec::new())
    }

    pub fn of_patterns(rom: &Rom, range: Range<u8>) -> Bundle {
        let slots = patterns::slots(rom, range.clone());
        Bundle::new(rom, slots, range.map(|it| Pattern::at(rom, it)).collect())
    }

    pub fn to_text(&self) -> String {
        let mut digits = format!("{:02x}{:02x}", self.sfx.len(), self.patterns.len());
        digits.extend(self.sfx.iter().map(|(at, bytes)| format!("{at:02x}{}", hex::encode(bytes))));
        digits.extend(self.patterns.iter().map(|Pattern(bytes)| {
            let flags: u8 = (0..3).map(|flag| bytes[flag] >> 7 << flag).sum();
            format!("{}{flags:x}", hex::encode(bytes.map(|byte| byte & 0x7f)))
        }));
        format!("[sfx]{digits}[/sfx]")
    }

    /// Letter case and line breaks do not matter.
    pub fn from_text(text: &str) -> Option<Bundle> {
        let text = text.to_ascii_lowercase();
        let inside = text.split_once("[sfx]")?.1.split_once("[/sfx]")?.0;
        let digits = String::from_iter(inside.split_whitespace());
        let mut rest = digits.as_str();
        let mut take = |count: usize| {
            let (first, after) = rest.split_at_checked(count)?;
            rest = after;
            hex::decode(format!("{first:0>2}")).ok()
        };
        let (counts, mut bundle) = (take(4)?, Bundle::default());
        for _ in 0..counts[0] {
            bundle.sfx.push((take(2)?[0] & 63, take(2 * SFX_SIZE)?.try_into().ok()?));
        }
        for _ in 0..counts[1] {
            let (bytes, flags) = (take(8)?, take(1)?[0]);
            let byte = |at: usize| bytes[at] & 0x7f | ((flags & 7) >> at & 1) << 7;
            bundle.patterns.push(Pattern(std::array::from_fn(byte)));
        }
        (counts.iter().all(|&count| count <= 64) && counts != [0, 0]).then_some(bundle)
    }

    /// Puts its sfx in `free` slots, unless the cart has their like, and its first in `first` if
    /// that is given. Returns its patterns, renumbered. With too little room nothing changes.
    pub fn settle(
        &self,
        rom: &mut Rom,
        free: &[u8],
        first: Option<u8>,
    ) -> Result<Vec<Pattern>, NoRoom> {
        let is_instrument = |number: u8, bytes: &sfx::Bytes| {
            let is_played = |(_, it): &(_, sfx::Bytes)| sfx::instruments(it).any(|it| it == number);
            number < sfx::INSTRUMENTS && Sfx(bytes).is_waveform() || self.sfx.iter().any(is_played)
        };
        let free = Vec::from_iter(free.iter().copied().filter(|&it| Some(it) != first));
        let (mut changed, mut left, mut homes) = (*rom, free.clone(), BTreeMap::new());
        let mut order = Vec::from_iter(self.sfx.iter().enumerate());
        // What is played is numbered before what plays it.
        order.sort_by_key(|(_, (at, bytes))| {
            (!is_instrument(*at, bytes), sfx::instruments(bytes).next().is_some())
        });
        let (mut placed, mut missing) = (Vec::new(), [0, 0]);
        for (index, (number, bytes)) in order {
            let is_low = is_instrument(*number, bytes);
            let fits = |slot: u8| !is_low || slot < sfx::INSTRUMENTS;
            let bytes = renumbered(bytes, &homes);
            let is_twin = |&it: &u8| {
                let is_staying = !left.contains(&it) && Some(it) != first;
                is_staying && fits(it) && sfx::is_same(Sfx::at(&changed, it).0, &bytes)
            };
            if let Some(slot) = first.filter(|&it| index == 0 && fits(it)) {
                placed.push((slot, index));
                homes.insert(*number, slot);
            } else if let Some(twin) = [*number].into_iter().chain(sfx::all()).find(is_twin) {
                homes.insert(*number, twin);
            } else if let Some(at) = left.iter().position(|&it| fits(it)) {
                let slot = left.remove(at);
                *sfx::bytes_mut(&mut changed, slot) = bytes;
                placed.push((slot, index));
                homes.insert(*number, slot);
            } else {
                missing[usize::from(is_low)] += 1;
            }
        }
        match missing {
            [0, 0] => {}
            [more, 0] => return Err(NoRoom::Sfx { needed: free.len() + more, free: free.len() }),
            [_, more] => {
                let free = free.iter().filter(|&&it| it < sfx::INSTRUMENTS).count();
                return Err(NoRoom::Instruments { needed: free + more, free });
            }
        }
        for (slot, index) in placed {
            *sfx::bytes_mut(rom, slot) = renumbered(&self.sfx[index].1, &homes);
        }
        let channel = |byte: u8| match homes.get(&(byte & 0x7f)) {
            Some(home) => byte & 0x80 | home,
            None => byte | 0x40,
        };
        Ok(self.patterns.iter().map(|pattern| Pattern(pattern.0.map(channel))).collect())
    }

    /// Adds it as a song of its own, and returns its first pattern.
    pub fn add_song(&self, rom: &mut Rom, free: &[u8]) -> Result<u8, NoRoom> {
        let gap = patterns::longest_gap(rom);
        if self.patterns.is_empty() || gap.len() < self.patterns.len() {
            return Err(NoRoom::Patterns);
        }
        let song = self.settle(rom, free, None)?;
        patterns::write(rom, gap.start, &song);
        let last = gap.start + song.len() as u8 - 1;
        // Looping back with no start would lead into another song, as would no ending.
        if !Pattern::at(rom, last).loops_back() {
            patterns::set_flag(rom, last, patterns::Flag::Stop, true);
        } else if !song.iter().any(|it| it.starts_loop()) {
            patterns::set_flag(rom, gap.start, patterns::Flag::LoopStart, true);
        }
        Ok(gap.start)
    }
}

fn renumbered(bytes: &sfx::Bytes, homes: &BTreeMap<u8, u8>) -> sfx::Bytes {
    let mut changed = *bytes;
    for row in (0..ROWS).filter(|_| !Sfx(bytes).is_waveform()) {
        let note = Sfx(bytes).note(row);
        if let Some(&waveform) =
            homes.get(&note.waveform).filter(|_| note.custom && note.volume > 0)
        {
            changed[2 * row..][..2].copy_from_slice(&Note { waveform, ..note }.to_bytes());
        }
    }
    changed
}
