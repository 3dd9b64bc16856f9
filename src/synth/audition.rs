//! Listening outside a game: an sfx or a song, and single notes over it, from a copy of the sound.

use super::{SongPosition, Synth, TICK};
use crate::cart::Rom;
use crate::cart::layout::{MUSIC, ROM_SIZE, SFX_SIZE};
use crate::cart::sound::{CHANNELS, Note, SFX_COUNT, Sfx};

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
}

impl Default for Audition {
    fn default() -> Audition {
        let (synth, rom) = (Synth::default(), Box::new([0; ROM_SIZE]));
        Audition { keys: synth.clone(), key_rom: rom.clone(), synth, rom, last_key: (0, 0) }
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

    /// Sounds one note through an sfx's filter byte. Four can ring together.
    pub fn strike(&mut self, note: Note, filters: u8) {
        const TICKS: u8 = 26;
        if (0..CHANNELS).all(|channel| self.keys.scope(channel).is_none())
            && self.hearing().key.is_none()
        {
            // A fresh synth starts at once, without finishing its tick of silence.
            self.keys = Synth::default();
        }
        let channel = (self.last_key.0 + 1) % CHANNELS;
        let slot = (SFX_COUNT - 1 - channel) as u8;
        // A slide or an arpeggio needs other rows.
        let effect = if matches!(note.effect, 2..=5) { note.effect } else { 0 };
        let mut bytes = [0; SFX_SIZE];
        bytes[..2].copy_from_slice(&Note { effect, ..note }.to_bytes());
        (bytes[Sfx::FILTERS], bytes[Sfx::SPEED]) = (filters, TICKS);
        self.key_rom[Sfx::address(slot)..][..SFX_SIZE].copy_from_slice(&bytes);
        self.keys.sfx(&self.key_rom[..], slot.into(), channel as i32, 0, 0);
        self.last_key = (channel, note.pitch);
    }

    /// Silences the notes that ring.
    pub fn damp(&mut self) {
        self.keys.sfx(&self.key_rom[..], -1, -1, 0, 0);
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
