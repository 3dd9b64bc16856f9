//! Listening outside a game: an sfx or a song, and single notes over it, from a copy of the sound.

use super::{SongPosition, Synth, TICK};
use crate::cart::Rom;
use crate::cart::layout::{MUSIC, ROM_SIZE, SFX_SIZE};
use crate::cart::sound::effect::{DROP, FADE_IN, FADE_OUT, VIBRATO};
use crate::cart::sound::{CHANNELS, Note, ROWS, SFX_COUNT, Sfx};

/// In ticks.
const SHORT_NOTE: u8 = 26;

/// The patterns and sfx of a ROM.
pub type SoundBytes = [u8; ROM_SIZE - MUSIC];

pub fn sound_bytes(rom: &Rom) -> &SoundBytes {
    rom.last_chunk().expect("the sound is the end of the ROM")
}

/// What to play, and from where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Sfx { number: u8, row: usize },
    Song { pattern: u8, ticks: u32 },
}

/// What is being heard.
#[derive(Clone, Copy)]
pub struct Hearing {
    /// The sfx that was cued, and its row.
    pub sfx: Option<(u8, usize)>,
    pub song: Option<SongPosition>,
    /// The row on each channel of a song.
    pub rows: [Option<usize>; CHANNELS],
    pub scopes: [[i16; TICK]; CHANNELS],
    /// The last note struck, while it sounds.
    pub key: Option<u8>,
}

impl Default for Hearing {
    fn default() -> Hearing {
        let (rows, scopes) = ([None; CHANNELS], [[0; TICK]; CHANNELS]);
        Hearing { sfx: None, song: None, rows, scopes, key: None }
    }
}

/// Once made it never allocates, so it can run in a sound device's callback.
pub struct Audition {
    synth: Synth,
    rom: Box<Rom>,
    keys: Synth,
    /// Has the same instruments, and a struck note in each of the last sfx.
    key_rom: Box<Rom>,
    last_key: (usize, u8),
    /// The pitch that is held on each channel of `keys`.
    held: [Option<u8>; CHANNELS],
}

fn key_slot(channel: usize) -> u8 {
    (SFX_COUNT - 1 - channel) as u8
}

impl Default for Audition {
    fn default() -> Audition {
        let (synth, rom) = (Synth::default(), Box::new([0; ROM_SIZE]));
        Audition {
            keys: synth.clone(),
            key_rom: rom.clone(),
            synth,
            rom,
            last_key: (0, 0),
            held: [None; CHANNELS],
        }
    }
}

impl Audition {
    /// What is playing goes on, with the new notes.
    pub fn load(&mut self, sound: &SoundBytes) {
        self.rom[MUSIC..].copy_from_slice(sound);
        let instruments = Sfx::address(0)..Sfx::address(8);
        self.key_rom[instruments.clone()].copy_from_slice(&self.rom[instruments]);
        self.synth.follow_pattern(&self.rom[..]);
    }

    /// `None` stops.
    pub fn cue(&mut self, cue: Option<Cue>) {
        let rom = &self.rom[..];
        self.synth.sfx(rom, -1, -1, 0, 0);
        self.synth.music(rom, -1, 0, 0);
        match cue {
            Some(Cue::Sfx { number, row }) => {
                self.synth.sfx(rom, number.into(), 0, row as i32, 0);
            }
            Some(Cue::Song { pattern, ticks }) => self.synth.music_from(rom, pattern, ticks),
            None => {}
        }
    }

    pub fn release_loop(&mut self) {
        self.synth.sfx(&self.rom[..], -2, -1, 0, 0);
    }

    /// A bit for each channel of the song.
    pub fn mute(&mut self, channels: u8) {
        self.synth.mute_music(channels);
    }

    /// Sounds one short note through an sfx's filter byte. Four can ring together.
    pub fn strike(&mut self, note: Note, filters: u8) {
        if (0..CHANNELS).all(|channel| self.keys.scope(channel).is_none())
            && self.hearing().key.is_none()
        {
            // A fresh synth starts at once, without finishing its tick of silence.
            self.keys = Synth::default();
        }
        let next = |step: usize| (self.last_key.0 + step) % CHANNELS;
        let channel =
            (1..=CHANNELS).map(next).find(|&it| self.held[it].is_none()).unwrap_or(next(1));
        // A slide or an arpeggio needs other rows.
        let effect = if matches!(note.effect, VIBRATO..=FADE_OUT) { note.effect } else { 0 };
        let bytes = self.key_bytes(channel);
        bytes.fill(0);
        bytes[..2].copy_from_slice(&Note { effect, ..note }.to_bytes());
        (bytes[Sfx::FILTERS], bytes[Sfx::SPEED]) = (filters, SHORT_NOTE);
        self.keys.sfx(&self.key_rom[..], key_slot(channel).into(), channel as i32, 0, 0);
        (self.last_key, self.held[channel]) = ((channel, note.pitch), None);
    }

    /// The same, but on until `lift`, unless its effect is to die away.
    pub fn hold(&mut self, note: Note, filters: u8) {
        self.strike(note, filters);
        if matches!(note.effect, DROP | FADE_OUT) {
            return;
        }
        let channel = self.last_key.0;
        let steady = Note { effect: if note.effect == VIBRATO { VIBRATO } else { 0 }, ..note };
        let bytes = self.key_bytes(channel);
        // It does not loop, so that a key whose release is lost ends at last.
        bytes[2..2 * ROWS].as_chunks_mut().0.fill(steady.to_bytes());
        if note.effect != FADE_IN {
            bytes[Sfx::SPEED] = u8::MAX;
        }
        self.held[channel] = Some(note.pitch);
    }

    /// Makes a held note a short one, so that it ends now or, after a mere tap, soon.
    pub fn lift(&mut self, pitch: u8) {
        let Some(channel) = self.held.iter().position(|&it| it == Some(pitch)) else { return };
        let bytes = self.key_bytes(channel);
        bytes[2..2 * ROWS].fill(0);
        bytes[Sfx::SPEED] = SHORT_NOTE;
        self.held[channel] = None;
    }

    fn key_bytes(&mut self, channel: usize) -> &mut [u8] {
        &mut self.key_rom[Sfx::address(key_slot(channel))..][..SFX_SIZE]
    }

    /// Silences the notes that ring.
    pub fn damp(&mut self) {
        self.keys.sfx(&self.key_rom[..], -1, -1, 0, 0);
        self.held = [None; CHANNELS];
    }

    pub fn render(&mut self, out: &mut [i16]) {
        self.synth.render(&self.rom[..], [0; 4], out);
        for chunk in out.chunks_mut(TICK) {
            let keys = &mut [0; TICK][..chunk.len()];
            self.keys.render(&self.key_rom[..], [0; 4], keys);
            chunk.iter_mut().zip(keys).for_each(|(sum, key)| *sum = sum.saturating_add(*key));
        }
    }

    pub fn hearing(&self) -> Hearing {
        let heard = |channel| self.synth.heard(&self.rom[..], channel);
        let (song, (key_channel, key)) = (self.synth.song_position(), self.last_key);
        Hearing {
            sfx: heard(0).filter(|_| song.is_none()).map(|it| (it.sfx, it.row)),
            song,
            rows: std::array::from_fn(|channel| Some(heard(channel)?.row)),
            scopes: std::array::from_fn(|it| self.synth.scope(it).copied().unwrap_or([0; TICK])),
            key: self.keys.heard(&self.key_rom[..], key_channel).map(|_| key),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the last of some ticks is heard.
    fn sounds_after(audition: &mut Audition, ticks: usize) -> bool {
        let mut samples = vec![0; ticks * TICK];
        audition.render(&mut samples);
        samples[(ticks - 1) * TICK..].iter().any(|&it| it != 0)
    }

    #[test]
    fn a_held_note_lasts_until_it_is_lifted_unless_its_effect_dies_away() {
        for effect in 0..8 {
            let mut audition = Audition::default();
            let note = |pitch| Note { pitch, volume: 5, effect, ..Note::default() };
            audition.hold(note(24), 0);
            for tapped in 30..36 {
                audition.hold(note(tapped), 0);
                audition.lift(tapped);
            }
            assert_eq!(sounds_after(&mut audition, 600), ![DROP, FADE_OUT].contains(&effect));
            audition.lift(24);
            assert!(!sounds_after(&mut audition, 4));
            audition.hold(note(24), 0);
            audition.lift(24);
            assert!(sounds_after(&mut audition, 20) && !sounds_after(&mut audition, 10));
        }
    }
}
