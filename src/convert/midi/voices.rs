//! Which notes get a channel, and the rows that they become.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::read::Played;
use super::timeline::Timeline;
use super::{LOWEST_KEY, Song, timbre};
use crate::cart::sound::{Note, effect};
use crate::edit::sound::block::folded;
use crate::edit::sound::sfx::HIGHEST_PITCH;

/// A start this many seconds out is heard as out.
const AUDIBLE: f64 = 0.025;

/// The first have first claim on a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The highest note held when it starts.
    Melody,
    Bass,
    /// The highest of those that start together, under a held melody.
    Counter,
    Drum,
    Inner,
}

#[derive(Clone, Copy)]
pub struct Wanted {
    pub part: usize,
    pub played: Played,
    pub role: Role,
    /// Its own role or, in a part of single notes, the one that the part mostly has.
    line: Role,
    pub is_folded: bool,
    note: Note,
    decays: bool,
    /// Among those of its role that start together.
    place: u8,
}

/// The notes to be played, in order, and the most that are ever held at once.
pub struct Score {
    pub notes: Vec<Wanted>,
    pub voices: usize,
    /// Highest first, and drums last.
    parts: Vec<usize>,
}

/// The octaves that bring most of a part into range, if much of it is outside.
pub fn fitting_octave(notes: &[Played]) -> i8 {
    let outside = |octaves: i8| {
        let pitch = |note: &Played| i32::from(note.key) - LOWEST_KEY + 12 * i32::from(octaves);
        notes.iter().filter(|it| !(0..=HIGHEST_PITCH.into()).contains(&pitch(it))).count()
    };
    let is_astray = 3 * outside(0) > notes.len();
    [0, 1, -1, 2, -2].into_iter().filter(|_| is_astray).min_by_key(|&it| outside(it)).unwrap_or(0)
}

fn median(values: impl Iterator<Item = u8>) -> u8 {
    let mut sorted = Vec::from_iter(values);
    sorted.sort_unstable();
    sorted.get(sorted.len() / 2).copied().unwrap_or(0)
}

impl Score {
    pub fn new(song: &Song, mut parts: Vec<usize>, octaves: &[i8], ticks: Range<u64>) -> Score {
        let mut notes = Vec::new();
        for &index in &parts {
            let part = &song.parts[index];
            let usual = i32::from(median(part.notes.iter().map(|note| note.velocity)));
            let (waveform, decays) = timbre::voice(part.program);
            for &played in part.notes.iter().filter(|note| ticks.contains(&note.start)) {
                let exact = i32::from(played.key) - LOWEST_KEY + 12 * i32::from(octaves[index]);
                // Only clear accents count, or no two phrases that were played in would be equal.
                let accent = ((i32::from(played.velocity) - usual) / 24).clamp(-2, 1) as i8;
                let tone = Note { pitch: folded(exact), waveform, volume: 4, ..Note::default() };
                let ((mut note, place), role) = match part.is_drums {
                    true => (timbre::drum(played.key), Role::Drum),
                    false => ((tone, 127 - played.key), Role::Inner),
                };
                note.volume = note.volume.saturating_add_signed(accent).clamp(1, 7);
                let is_folded = !part.is_drums && i32::from(note.pitch) != exact;
                notes.push(Wanted {
                    part: index,
                    played,
                    role,
                    line: role,
                    is_folded,
                    note,
                    decays,
                    place,
                });
            }
        }
        notes.sort_by_key(|it| (it.played.start, Reverse(it.played.key)));
        parts.sort_by_cached_key(|&index| {
            let part = &song.parts[index];
            (part.is_drums, Reverse(median(part.notes.iter().map(|note| note.key))))
        });
        let voices = cast(&mut notes);
        parts.iter().for_each(|&part| settle_line(&mut notes, part));
        Score { voices, notes, parts }
    }
}

/// Gives each note its role. Returns the most that are held at once.
fn cast(notes: &mut [Wanted]) -> usize {
    let (mut releases, mut held, mut most) = (BTreeSet::new(), [0usize; 128], 0);
    for chord in notes.chunk_by_mut(|a, b| a.played.start == b.played.start) {
        let now = chord[0].played.start;
        while let Some(&(_, key, ..)) = releases.first().filter(|it: &&(u64, _, _, _)| it.0 <= now)
        {
            releases.pop_first();
            if let Some(key) = key {
                held[key] -= 1;
            }
        }
        for (index, wanted) in chord.iter().enumerate() {
            let key: Option<usize> =
                (wanted.role != Role::Drum).then_some(wanted.played.key.into());
            key.inspect(|&key| held[key] += 1);
            releases.insert((wanted.played.release, key, now, index));
        }
        most = most.max(releases.len());
        let mut lowest = held.iter().position(|&count| count > 0);
        let highest = held.iter().rposition(|&count| count > 0);
        for (index, wanted) in chord.iter_mut().filter(|it| it.role != Role::Drum).enumerate() {
            let key = Some(usize::from(wanted.played.key));
            if index == 0 && key == highest {
                wanted.role = Role::Melody;
            } else if key == lowest {
                (wanted.role, lowest) = (Role::Bass, None);
            } else if index == 0 {
                wanted.role = Role::Counter;
            }
        }
    }
    most
}

/// A bass is still a bass while the tune rests, and should stay in its channel.
fn settle_line(notes: &mut [Wanted], part: usize) {
    let own = Vec::from_iter(notes.iter_mut().filter(|it| it.part == part));
    let chords = own.windows(2).filter(|pair| pair[0].played.start == pair[1].played.start).count();
    let usual = commonest(own.iter().map(|it| it.role)).filter(|_| 10 * chords < own.len());
    own.into_iter().for_each(|it| it.line = usual.unwrap_or(it.role));
}

pub fn commonest<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts.into_iter().max_by_key(|it| it.1).map(|it| it.0)
}

/// What became of a note.
pub struct Fate {
    pub rows: Range<usize>,
    /// The row at which only the pedal holds it.
    release: usize,
    pub is_moved: bool,
    pub is_kept: bool,
    channel: Option<usize>,
}

/// Shares the channels out, a row at a time. The fates are in the order of the score's notes,
/// and stop where the timeline does.
pub fn allot(score: &Score, timeline: &Timeline, channels: usize, is_whole: bool) -> Vec<Fate> {
    let total = timeline.rows();
    let mut fates = Vec::from_iter(score.notes.iter().map_while(|wanted| {
        let (start, off) = timeline.row_at(wanted.played.start);
        let start = if is_whole { start.min(total.checked_sub(1)?) } else { start };
        let until = |tick| match wanted.role {
            Role::Drum => start + 1,
            _ => timeline.row_at(tick).0.min(total).max(start + 1),
        };
        let (rows, release) = (start..until(wanted.played.end), until(wanted.played.release));
        let fate = Fate { rows, release, is_moved: off > AUDIBLE, is_kept: false, channel: None };
        (start < total).then_some(fate)
    }));
    let is_dense = score.voices > channels;
    let has_drums = score.notes.iter().any(|it| it.role == Role::Drum);
    // A line that keeps to one channel repeats exactly, and so can share its phrases.
    let home = |wanted: &Wanted| match wanted.line {
        _ if !is_dense => score.parts.iter().position(|&it| it == wanted.part).unwrap_or(0),
        Role::Melody => 0,
        Role::Bass => 1,
        Role::Drum => 3,
        Role::Inner if !has_drums => 3,
        Role::Counter | Role::Inner => 2,
    };
    let mut order = Vec::from_iter(0..fates.len());
    order.sort_by_key(|&it| (fates[it].rows.start, score.notes[it].role, score.notes[it].place));
    let mut holders: Vec<Option<usize>> = vec![None; channels];
    for index in order {
        let (wanted, row) = (&score.notes[index], fates[index].rows.start);
        holders.iter_mut().for_each(|it| _ = it.take_if(|it| fates[*it].rows.end <= row));
        let begun = || holders.iter().flatten().filter(|&&it| fates[it].rows.start == row);
        let doubled = begun().find(|&&it| {
            let other = &score.notes[it];
            (other.role == Role::Drum, other.note.pitch)
                == (wanted.role == Role::Drum, wanted.note.pitch)
        });
        let is_doubled = doubled.is_some();
        let is_second_drum =
            wanted.role == Role::Drum && begun().any(|&it| score.notes[it].role == Role::Drum);
        let own = home(wanted).min(channels - 1);
        // The least harm: an idle channel, then a note that only rings on, then a lesser one.
        let harm = |channel: usize| {
            let Some(held) = holders[channel] else { return Some((0, Reverse(Role::Inner))) };
            let (fate, role) = (&fates[held], score.notes[held].role);
            let is_own_line = channel == own && score.notes[held].part == wanted.part;
            match () {
                _ if fate.rows.start == row => None,
                _ if fate.release <= row => Some((1, Reverse(Role::Inner))),
                _ if is_own_line && role >= wanted.role && is_dense => Some((0, Reverse(role))),
                _ if role >= wanted.role || !is_dense => Some((2, Reverse(role))),
                _ => None,
            }
        };
        let choices = (0..channels).filter(|_| !(is_dense && (is_doubled || is_second_drum)));
        let chosen = choices.filter_map(|it| Some((harm(it)?, it.abs_diff(own), it))).min();
        fates[index].is_kept = is_doubled || chosen.is_some();
        if let Some((.., channel)) = chosen {
            holders[channel].replace(index).inspect(|&ousted| fates[ousted].rows.end = row);
            fates[index].channel = Some(channel);
        }
    }
    fates
}

/// Each channel's rows. With `arpeggios`, a chord that lost notes gets them back in turn.
pub fn write(
    score: &Score,
    timeline: &Timeline,
    fates: &mut [Fate],
    channels: usize,
    arpeggios: bool,
) -> Vec<Vec<Note>> {
    let mut tracks = vec![vec![Note::default(); timeline.rows()]; channels];
    for (index, wanted) in score.notes[..fates.len()].iter().enumerate() {
        let (Some(channel), rows) = (fates[index].channel, fates[index].rows.clone()) else {
            continue;
        };
        let loudness = wanted.note.volume + u8::from(wanted.line <= Role::Bass);
        for (age, row) in tracks[channel][rows.clone()].iter_mut().enumerate() {
            let faded = if wanted.decays { (age / 4).min(2) as u8 } else { 0 };
            *row = Note { volume: loudness.saturating_sub(faded).clamp(1, 7), ..wanted.note };
        }
        if arpeggios && matches!(wanted.role, Role::Counter | Role::Inner) {
            arpeggiate(score, timeline, fates, index, &mut tracks[channel]);
        }
    }
    for fate in fates.iter().filter(|fate| fate.rows.start > 0) {
        let Some(track) = fate.channel.map(|channel| &mut tracks[channel]) else { continue };
        let (next, before) = (track[fate.rows.start], &mut track[fate.rows.start - 1]);
        if before.volume > 0 && before.pitch == next.pitch && before.effect == 0 {
            before.effect = effect::FADE_OUT;
        }
    }
    tracks
}

/// The effect plays the pitches of a group of four rows, so only whole groups can have it.
fn arpeggiate(
    score: &Score,
    timeline: &Timeline,
    fates: &mut [Fate],
    lead: usize,
    track: &mut [Note],
) {
    let rows = fates[lead].rows.clone();
    let together = fates.partition_point(|it| it.rows.start < rows.start)
        ..fates.partition_point(|it| it.rows.start <= rows.start);
    let is_lost = |&it: &usize| {
        let is_pitched = score.notes[it].role != Role::Drum;
        !fates[it].is_kept && is_pitched && fates[it].rows.len() >= 4
    };
    let lost = Vec::from_iter(together.filter(is_lost).take(3));
    let chord = Vec::from_iter([lead].iter().chain(&lost).map(|&it| score.notes[it].note.pitch));
    let Some(end) = lost.iter().map(|&it| fates[it].rows.end.min(rows.end)).min() else { return };
    let groups = timeline.pages.iter().flat_map(|page| {
        page.rows.clone().step_by(4).filter(move |group| group + 4 <= page.rows.end.min(end))
    });
    for group in groups.filter(|&group| group >= rows.start) {
        for (note, &pitch) in track[group..group + 4].iter_mut().zip(chord.iter().cycle()) {
            (note.pitch, note.effect) = (pitch, effect::FAST_ARPEGGIO);
        }
        lost.iter().for_each(|&it| fates[it].is_kept = true);
    }
}
