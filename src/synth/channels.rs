//! The four channels, each with a voice for `sfx` and one for `music`, and the calls on them.

use super::mixer::{mix, widen};
use super::oscillator::Dice;
use super::pcm::Pcm;
use super::player::Player;
use super::song::{Fade, SongPosition, next_pattern, pattern_timing};
use super::tone::Tone;
use super::voice::{Effects, Voice};
use super::{Block, TICK};
use crate::cart::Jingle;
use crate::cart::layout::SFX_SIZE;
use crate::cart::ram::reg;
use crate::cart::sound::{CHANNELS, Pattern, ROWS, SFX_COUNT, Sfx};

const FULL_VOLUME: u16 = 256;
/// How many PCM samples a cart should keep queued.
const PCM_WANTED: i32 = 512;
const PCM_UNFILTERED: u8 = 32;

#[derive(Clone, Default)]
struct Channel {
    sfx: Option<Player>,
    music: Option<Player>,
    sfx_voice: Voice,
    music_voice: Voice,
    /// Only an editor mutes.
    is_muted: bool,
}

impl Channel {
    fn tick(&mut self, memory: &[u8], effects: Effects, fade: Option<Fade>, dice: &mut Dice) {
        let transpose = if effects.octave_down { -12 } else { 0 };
        self.sfx.take_if(|player| player.is_over_as_sfx(memory));
        let sfx = self.sfx.as_mut().map(|player| player.tick(memory, transpose));
        // Under an sfx the music runs on unheard, so that it comes back in the right place.
        let music = self
            .music
            .as_mut()
            .map(|player| player.tick(memory, transpose))
            .filter(|_| sfx.is_none() && !self.is_muted);
        let faded = music
            .zip(fade)
            .map(|(tone, fade)| Tone { amplitude: fade.scale(tone.amplitude), ..tone });
        self.sfx_voice.tick(sfx, effects, dice);
        self.music_voice.tick(faded, effects, dice);
        self.sfx.take_if(|player| player.is_over_as_sfx(memory));
        self.music.take_if(|player| player.is_over_in_music(memory));
    }

    fn stop_sfx(&mut self, number: u8) {
        self.sfx.take_if(|player| player.number() == number);
    }
}

#[derive(Clone, Copy)]
struct Song {
    position: SongPosition,
    /// The channel that times this pattern, and its ticks.
    timing: (usize, u32),
    slots: [Option<u8>; CHANNELS],
    fade: Fade,
    /// A bit for each channel that `sfx` should not choose by itself.
    reserved: u8,
}

/// What a channel is playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Heard {
    pub sfx: u8,
    pub row: usize,
}

/// The whole state of the sound. The default is silence.
#[derive(Clone)]
pub struct Synth {
    channels: [Channel; CHANNELS],
    song: Option<Song>,
    pcm: Pcm,
    dice: Dice,
    volume: u16,
    /// Channels at half clock move on only in even ticks.
    is_odd_tick: bool,
    mixed: [i16; TICK],
    /// How much of `mixed` has been handed out.
    taken: usize,
}

impl Default for Synth {
    fn default() -> Self {
        Synth {
            channels: Default::default(),
            song: None,
            pcm: Pcm::default(),
            dice: Dice::default(),
            volume: FULL_VOLUME,
            is_odd_tick: false,
            mixed: [0; TICK],
            taken: TICK,
        }
    }
}

impl Synth {
    /// The cart's `sfx` call; pass -1, 0 and 0 for missing arguments. Returns the channel if a
    /// sound started.
    pub fn sfx(
        &mut self,
        memory: &[u8],
        number: i32,
        channel: i32,
        offset: i32,
        length: i32,
    ) -> Option<u8> {
        let named =
            self.channels.iter_mut().zip(0..).filter(|&(_, index)| channel < 0 || channel == index);
        match (number, channel) {
            (-1, _) => named.for_each(|(named, _)| named.sfx = None),
            (-2, _) => named.filter_map(|(named, _)| named.sfx.as_mut()).for_each(Player::release),
            (0..64, -2) => named.for_each(|(named, _)| named.stop_sfx(number as u8)),
            (0..64, -1..4) => {
                self.channels.iter_mut().for_each(|other| other.stop_sfx(number as u8));
                let chosen =
                    usize::try_from(channel).ok().or_else(|| self.choose_channel(memory))?;
                self.channels[chosen].music.take_if(|player| player.number() == number as u8);
                let (first_row, rows) =
                    (offset.clamp(0, ROWS as i32 - 1), (length > 0).then_some(length as usize));
                self.channels[chosen].sfx =
                    Some(Player::new(memory, number as u8, first_row as usize, rows));
                return Some(chosen as u8);
            }
            _ => {}
        }
        None
    }

    fn choose_channel(&self, memory: &[u8]) -> Option<usize> {
        let reserved = self.song.map_or(0, |song| song.reserved);
        let open =
            || self.channels.iter().enumerate().filter(|(index, _)| reserved >> index & 1 == 0);
        let free = || open().filter(|(_, channel)| channel.sfx.is_none());
        let speed = |channel: &Channel| {
            channel.sfx.as_ref().map(|sfx| Sfx::at(memory, sfx.number()).speed())
        };
        let chosen = (free().find(|(_, channel)| channel.music.is_none()))
            .or_else(|| free().next())
            .or_else(|| open().rev().min_by_key(|(_, channel)| speed(channel)));
        chosen.map(|(index, _)| index)
    }

    /// Plays a sound from a printed string, first storing it in its own slot or an idle one of
    /// the last four.
    pub fn jingle(&mut self, memory: &mut [u8], jingle: &Jingle) {
        let last = SFX_COUNT as u8 - 1;
        let playing = || self.channels.iter().flat_map(|channel| &channel.sfx).map(Player::number);
        let idle = || (last - 3..=last).find(|&slot| playing().all(|number| number != slot));
        let slot = jingle.slot.or_else(idle).unwrap_or(last);
        if let Some((sfx, place)) =
            jingle.sfx.zip(memory.get_mut(Sfx::address(slot)..Sfx::address(slot) + SFX_SIZE))
        {
            place.copy_from_slice(&sfx);
        }
        self.sfx(memory, slot.into(), -1, 0, 0);
    }

    /// The cart's `music` call; pass 0 for missing arguments.
    pub fn music(&mut self, memory: &[u8], pattern: i32, fade_ms: i32, reserved: u8) {
        match (pattern, &mut self.song) {
            (0..64, _) => {
                let position =
                    SongPosition { pattern: pattern as u8, patterns_played: 0, ticks: 0 };
                self.start_pattern(memory, position, Fade::rising(fade_ms), reserved);
            }
            (..0, Some(song)) if fade_ms > 0 => song.fade = song.fade.falling(fade_ms),
            (..0, _) => self.stop_music(),
            _ => {}
        }
    }

    /// Starts the music some way into a pattern.
    pub fn music_from(&mut self, memory: &[u8], pattern: u8, ticks: u32) {
        let position = SongPosition { pattern, patterns_played: 0, ticks };
        self.start_pattern(memory, position, Fade::rising(0), 0);
        for player in self.channels.iter_mut().filter_map(|channel| channel.music.as_mut()) {
            (0..ticks).for_each(|_| _ = player.tick(memory, 0));
        }
    }

    /// Takes up new channels or a new length in the pattern being played, as far through it.
    pub fn follow_pattern(&mut self, memory: &[u8]) {
        let Some(Song { position, timing, slots, .. }) = self.song else { return };
        let now = pattern_timing(memory, position.pattern);
        if now != Some(timing) || slots != Pattern::at(memory, position.pattern).channels() {
            let ticks = position.ticks * now.map_or(0, |it| it.1) / timing.1.max(1);
            self.music_from(memory, position.pattern, ticks);
        }
    }

    /// A bit for each channel whose music is to run on unheard.
    pub fn mute_music(&mut self, channels: u8) {
        for (index, channel) in self.channels.iter_mut().enumerate() {
            channel.is_muted = channels >> index & 1 != 0;
        }
    }

    /// A channel's last tick, unless it was silent.
    pub fn scope(&self, channel: usize) -> Option<&[i16; TICK]> {
        let channel = self.channels.get(channel)?;
        channel.sfx_voice.output().or(channel.music_voice.output())
    }

    fn start_pattern(&mut self, memory: &[u8], position: SongPosition, fade: Fade, reserved: u8) {
        let slots = Pattern::at(memory, position.pattern).channels();
        self.song = pattern_timing(memory, position.pattern).map(|timing| Song {
            position,
            slots,
            timing,
            fade,
            reserved,
        });
        for (channel, sfx) in self.channels.iter_mut().zip(slots) {
            channel.music = sfx.map(|sfx| Player::new(memory, sfx, 0, None));
        }
    }

    fn stop_music(&mut self) {
        self.song = None;
        self.channels.iter_mut().for_each(|channel| channel.music = None);
    }

    /// Queues unsigned 8-bit samples, and returns how many fitted.
    pub fn queue_pcm(&mut self, samples: &[u8]) -> usize {
        self.pcm.push(samples)
    }

    /// The master volume, 0-256.
    pub fn set_volume(&mut self, volume: u16) {
        self.volume = volume.min(FULL_VOLUME);
    }

    pub fn heard(&self, memory: &[u8], channel: usize) -> Option<Heard> {
        let channel = self.channels.get(channel)?;
        let player = channel.sfx.as_ref().or(channel.music.as_ref())?;
        Some(Heard { sfx: player.number(), row: player.row(memory) })
    }

    /// `stat(57)` is whether there is one.
    pub fn song_position(&self) -> Option<SongPosition> {
        self.song.map(|song| song.position)
    }

    /// The numbers that `stat` gives about sound; `None` for any other id.
    pub fn stat(&self, memory: &[u8], id: i32) -> Option<i32> {
        let heard = |channel: i32| self.heard(memory, channel as usize);
        let value = match id {
            46..=56 => return self.stat(memory, id - 30),
            16..=19 => heard(id - 16).map(|heard| heard.sfx.into()),
            20..=23 => heard(id - 20).map(|heard| heard.row as i32),
            24 => self.song_position().map(|position| position.pattern.into()),
            25 => self.song_position().map(|position| position.patterns_played as i32),
            26 => self.song_position().map(|position| position.ticks as i32),
            108 => Some(self.pcm.queued() as i32),
            109 | 111 => Some(PCM_WANTED),
            _ => return None,
        };
        Some(value.unwrap_or(-1))
    }

    /// Fills `out`, of any length. `effects` are the four audio registers.
    pub fn render(&mut self, memory: &[u8], effects: [u8; 4], out: &mut [i16]) {
        let mut filled = 0;
        while filled < out.len() {
            if self.taken == TICK {
                self.tick(memory, effects);
            }
            let count = (out.len() - filled).min(TICK - self.taken);
            out[filled..][..count].copy_from_slice(&self.mixed[self.taken..][..count]);
            (filled, self.taken) = (filled + count, self.taken + count);
        }
        let is_filtered =
            memory.get(reg::MISC_FLAGS).is_none_or(|flags| flags & PCM_UNFILTERED == 0);
        self.pcm.add_to(out, is_filtered, self.volume.into());
    }

    fn tick(&mut self, memory: &[u8], registers: [u8; 4]) {
        let effects: [_; CHANNELS] =
            std::array::from_fn(|channel| Effects::of_channel(registers, channel));
        let moves = effects.map(|effects| !(effects.half_clock && self.is_odd_tick));
        for (index, channel) in
            self.channels.iter_mut().enumerate().filter(|&(index, _)| moves[index])
        {
            channel.tick(memory, effects[index], self.song.map(|song| song.fade), &mut self.dice);
        }
        let sum =
            mix(self.four(&effects, |c| &c.sfx_voice), self.four(&effects, |c| &c.music_voice));
        let volume = i32::from(self.volume);
        self.mixed = sum.map_or([0; TICK], |sum| {
            sum.map(|sample| ((sample * volume) >> 8).clamp(-32768, 32767) as i16)
        });
        (self.taken, self.is_odd_tick) = (0, !self.is_odd_tick);
        self.advance_song(memory, moves);
    }

    fn four(
        &self,
        effects: &[Effects; CHANNELS],
        voice: impl Fn(&Channel) -> &Voice,
    ) -> Option<Block> {
        let block = |index: usize| {
            let half = effects[index].half_clock.then_some(usize::from(self.is_odd_tick));
            voice(&self.channels[index]).output().map(|samples| widen(samples, half))
        };
        mix(mix(block(0), block(1)), mix(block(2), block(3)))
    }

    fn advance_song(&mut self, memory: &[u8], moved: [bool; CHANNELS]) {
        let Some(song) = &mut self.song else { return };
        let (leader, length) = song.timing;
        song.fade.advance();
        song.position.ticks += u32::from(moved[leader]);
        let Song { position, fade, reserved, .. } = *song;
        if fade.has_died_away() {
            return self.stop_music();
        }
        if position.ticks >= length {
            let Some(pattern) = next_pattern(memory, position.pattern) else {
                return self.stop_music();
            };
            let patterns_played = position.patterns_played.wrapping_add(1);
            self.start_pattern(
                memory,
                SongPosition { pattern, patterns_played, ticks: 0 },
                fade,
                reserved,
            );
        }
    }
}
