//! The order of patterns: songs, flags, and making room without disturbing other songs.

use std::ops::Range;

use super::{Moves, NoRoom, sfx};
use crate::cart::Rom;
use crate::cart::layout::{MUSIC, SFX};
use crate::cart::sound::{CHANNELS, PATTERN_COUNT, Pattern, ROWS, Sfx};
use crate::synth::pattern_timing;

const COUNT: u8 = PATTERN_COUNT as u8;

/// In the order of the bytes that hold them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    LoopStart,
    LoopBack,
    Stop,
}

impl Flag {
    pub fn is_on(self, pattern: Pattern) -> bool {
        pattern.0[self as usize] & 0x80 != 0
    }
}

pub fn all() -> Range<u8> {
    0..COUNT
}

fn table(rom: &mut Rom) -> &mut [[u8; CHANNELS]] {
    rom[MUSIC..SFX].as_chunks_mut().0
}

pub fn set_channel(rom: &mut Rom, pattern: u8, channel: usize, sfx: Option<u8>) {
    let byte = &mut table(rom)[usize::from(pattern)][channel];
    *byte = sfx.map_or(*byte | 0x40, |sfx| *byte & 0x80 | sfx);
}

pub fn set_flag(rom: &mut Rom, pattern: u8, flag: Flag, is_on: bool) {
    let byte = &mut table(rom)[usize::from(pattern)][flag as usize];
    *byte = *byte & 0x7f | u8::from(is_on) << 7;
}

/// Whether nothing runs on from it into the next pattern.
fn is_last(pattern: Pattern) -> bool {
    pattern.is_empty() || pattern.stops() || pattern.loops_back()
}

/// Each run of patterns that play one into the next.
pub fn songs(rom: &Rom) -> Vec<Range<u8>> {
    let used = Vec::from_iter(all().filter(|&it| !Pattern::at(rom, it).is_empty()));
    let runs = used.chunk_by(|&a, &b| a + 1 == b && !is_last(Pattern::at(rom, a)));
    runs.map(|run| run[0]..run[0] + run.len() as u8).collect()
}

pub fn song_around(rom: &Rom, pattern: u8) -> Option<Range<u8>> {
    songs(rom).into_iter().find(|song| song.contains(&pattern))
}

/// The sfx of these patterns and their instruments, each once.
pub fn slots(rom: &Rom, patterns: Range<u8>) -> Vec<u8> {
    with_instruments(rom, patterns.flat_map(|it| Pattern::at(rom, it).channels()).flatten())
}

pub(super) fn with_instruments(rom: &Rom, numbers: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let (mut found, mut waiting) = (Vec::new(), std::collections::VecDeque::from_iter(numbers));
    while let Some(number) = waiting.pop_front() {
        if !found.contains(&number) {
            found.push(number);
            waiting.extend(sfx::instruments(Sfx::at(rom, number).0));
        }
    }
    found
}

/// The speed and rows of the sfx that times a pattern.
pub fn pace(rom: &Rom, pattern: u8) -> Option<(u8, usize)> {
    let (channel, ticks) = pattern_timing(rom, pattern)?;
    let speed = Sfx::at(rom, Pattern::at(rom, pattern).channels()[channel]?).speed();
    Some((speed, (ticks / u32::from(speed)) as usize))
}

/// The longest run of empty patterns that no song would play on into.
pub fn longest_gap(rom: &Rom) -> Range<u8> {
    let is_free = |&it: &u8| {
        Pattern::at(rom, it).is_empty() && (it == 0 || is_last(Pattern::at(rom, it - 1)))
    };
    let free = Vec::from_iter(all().filter(is_free));
    let longest = free.chunk_by(|a, b| a + 1 == *b).rev().max_by_key(|run| run.len());
    longest.map_or(0..0, |run| run[0]..run[0] + run.len() as u8)
}

pub fn write(rom: &mut Rom, at: u8, patterns: &[Pattern]) {
    table(rom)[at.into()..].iter_mut().zip(patterns).for_each(|(old, new)| *old = new.0);
}

/// Later patterns move up only as far as the first empty one that can be spared.
pub fn insert(rom: &mut Rom, at: u8, patterns: &[Pattern]) -> Result<Moves, NoRoom> {
    let (mut changed, mut moves) = (*rom, Moves::default());
    for (at, &new) in (at..).zip(patterns) {
        let can_spare = |&it: &u8| {
            let before = if it == at { new } else { Pattern::at(&changed, it - 1) };
            let is_needless = is_last(before) || Pattern::at(&changed, it + 1).is_empty();
            Pattern::at(&changed, it).is_empty() && is_needless
        };
        let spare = (at..COUNT).find(can_spare).ok_or(NoRoom::Patterns)?;
        table(&mut changed)[at.into()..=spare.into()].rotate_right(1);
        write(&mut changed, at, &[new]);
        moves.origins[at.into()..=spare.into()].rotate_right(1);
        moves.origins[usize::from(at)] = None;
    }
    *rom = changed;
    Ok(moves)
}

/// Copies follow the originals, and take over the ending of the song.
pub fn duplicate(rom: &mut Rom, patterns: Range<u8>) -> Result<Moves, NoRoom> {
    let copies = Vec::from_iter(patterns.clone().map(|it| Pattern::at(rom, it)));
    let moves = insert(rom, patterns.end, &copies)?;
    for (original, copy) in patterns.clone().zip(patterns.end..) {
        set_flag(rom, copy, Flag::LoopStart, false);
        set_flag(rom, original, Flag::LoopBack, false);
        set_flag(rom, original, Flag::Stop, false);
    }
    Ok(moves)
}

/// A pattern of one silent channel, at the same pace: after this one or, if it is empty, in it.
pub fn add_after(rom: &mut Rom, pattern: u8, free: &[u8]) -> Result<(u8, Moves), NoRoom> {
    let new = pattern + u8::from(!Pattern::at(rom, pattern).is_empty());
    let mut moves = Moves::default();
    if new > pattern {
        moves = duplicate(rom, pattern..new)?;
        (0..CHANNELS).for_each(|channel| set_channel(rom, new, channel, None));
    }
    own_phrase(rom, new, 0, free).map(|_| (new, moves))
}

/// The rest of its song closes up, and keeps its flags. Other songs stay where they are.
pub fn delete(rom: &mut Rom, pattern: u8) -> Moves {
    let mut moves = Moves::default();
    let Some(song) = song_around(rom, pattern) else { return moves };
    let old = Pattern::at(rom, pattern);
    for flag in [Flag::LoopStart, Flag::LoopBack, Flag::Stop] {
        let heir = if flag == Flag::LoopStart { pattern + 1 } else { pattern.wrapping_sub(1) };
        let is_own_loop = old.starts_loop() && old.loops_back();
        if flag.is_on(old) && song.contains(&heir) && !is_own_loop {
            set_flag(rom, heir, flag, true);
        }
    }
    table(rom)[pattern.into()..song.end.into()].rotate_left(1);
    write(rom, song.end - 1, &[Pattern::BLANK]);
    moves.origins[usize::from(pattern)] = None;
    moves.origins[pattern.into()..song.end.into()].rotate_left(1);
    moves
}

/// Moves patterns so that the first is at `to`. Within one song its flags stay where they are,
/// so that it keeps its shape.
pub fn reorder(rom: &mut Rom, patterns: Range<u8>, to: u8) -> Moves {
    let count = patterns.len();
    let span = patterns.start.min(to)..patterns.end.max(to + count as u8);
    let is_one_song = song_around(rom, span.start).is_some_and(|song| span.end <= song.end);
    let moved = &mut table(rom)[span.start.into()..span.end.into()];
    let before = moved.to_vec();
    let turn = if to < patterns.start { span.len() - count } else { count };
    moved.rotate_left(turn);
    if is_one_song {
        let bytes = moved.as_flattened_mut().iter_mut().zip(before.as_flattened());
        bytes.for_each(|(new, old)| *new = *new & 0x7f | old & 0x80);
    }
    let mut moves = Moves { dragged: patterns, ..Moves::default() };
    moves.origins[span.start.into()..span.end.into()].rotate_left(turn);
    moves
}

/// Gives a channel a free sfx: a copy of the one that it has or, with none, a silent one that
/// keeps time with the pattern or the one before it.
pub fn own_phrase(rom: &mut Rom, pattern: u8, channel: usize, free: &[u8]) -> Result<u8, NoRoom> {
    let &slot = free.first().ok_or(NoRoom::Sfx { needed: 1, free: 0 })?;
    let bytes = match Pattern::at(rom, pattern).channels()[channel] {
        Some(shared) => *Sfx::at(rom, shared).0,
        None => {
            let pace = pace(rom, pattern).or_else(|| pace(rom, pattern.checked_sub(1)?));
            let (speed, rows) = pace.unwrap_or((sfx::USUAL_SPEED, ROWS));
            sfx::compose(&[], speed, rows.min(ROWS))
        }
    };
    *sfx::bytes_mut(rom, slot) = bytes;
    set_channel(rom, pattern, channel, Some(slot));
    Ok(slot)
}
