//! A standard MIDI file as parts, bars and a tempo map.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use midly::{Format, MetaMessage, MidiMessage, Timing, TrackEventKind};

use super::timbre;
use crate::convert::import::Cause;

const MOST_EVENTS: usize = 1_000_000;
const MOST_PARTS: usize = 256;
const MOST_BARS: usize = 20_000;
const DRUM_CHANNEL: u8 = 9;
const USUAL_TEMPO: u32 = 500_000;

/// Times are in the file's ticks.
#[derive(Clone, Copy, Debug)]
pub struct Played {
    pub start: u64,
    /// When the key rose.
    pub release: u64,
    /// Later than that under the sustain pedal.
    pub end: u64,
    pub key: u8,
    pub velocity: u8,
}

#[derive(Debug, Default)]
pub struct Part {
    pub name: String,
    pub program: u8,
    pub is_drums: bool,
    /// In order of their starts.
    pub notes: Vec<Played>,
}

pub(super) struct Tempo {
    pub tick: u64,
    seconds: f64,
    pub seconds_a_tick: f64,
}

pub struct Song {
    pub parts: Vec<Part>,
    pub bars: Vec<Range<u64>>,
    pub(super) ticks_a_beat: u64,
    /// Never empty, and the first is at tick 0.
    pub(super) tempos: Vec<Tempo>,
    pub(super) has_bends: bool,
}

/// The notes that one channel has sounding, each as its part and its place in that.
#[derive(Default)]
struct Channel {
    program: u8,
    is_pedalled: bool,
    down: BTreeMap<(usize, u8), VecDeque<(usize, usize)>>,
    ringing: BTreeMap<u8, (usize, usize)>,
}

#[derive(Default)]
struct Reader {
    parts: Vec<Part>,
    /// By track and channel.
    places: BTreeMap<(usize, u8), usize>,
    channels: [Channel; 16],
}

impl Reader {
    fn hear(&mut self, tick: u64, track: usize, number: u8, message: MidiMessage) {
        let (channel, parts) = (&mut self.channels[usize::from(number)], &mut self.parts);
        let mut damp = |(part, note): (usize, usize)| parts[part].notes[note].end = tick;
        match message {
            MidiMessage::NoteOn { key, vel } if vel > 0 => {
                let (key, velocity) = (key.as_int(), vel.as_int());
                channel.ringing.remove(&key).map(damp);
                let part = *self.places.entry((track, number)).or_insert_with(|| {
                    let (program, is_drums) = (channel.program, number == DRUM_CHANNEL);
                    parts.push(Part { program, is_drums, ..Part::default() });
                    parts.len() - 1
                });
                let notes = &mut parts[part].notes;
                channel.down.entry((track, key)).or_default().push_back((part, notes.len()));
                notes.push(Played { start: tick, release: u64::MAX, end: u64::MAX, key, velocity });
            }
            MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
                let down = channel.down.get_mut(&(track, key.as_int()));
                let Some((part, note)) = down.and_then(VecDeque::pop_front) else { return };
                if channel.is_pedalled {
                    channel.ringing.insert(key.as_int(), (part, note)).map(damp);
                } else {
                    damp((part, note));
                }
                parts[part].notes[note].release = tick;
            }
            MidiMessage::Controller { controller, value } if controller == 64 => {
                channel.is_pedalled = value >= 64;
                if !channel.is_pedalled {
                    std::mem::take(&mut channel.ringing).into_values().for_each(damp);
                }
            }
            MidiMessage::ProgramChange { program } => channel.program = program.as_int(),
            _ => {}
        }
    }
}

type Event<'a> = (u64, usize, TrackEventKind<'a>);

/// Every track's events, in order of time, each with its track.
fn events(bytes: &[u8]) -> Result<(Timing, Vec<Event<'_>>), Cause> {
    let damaged = |detail: &str| Cause::damaged("MIDI", detail);
    let explain = |error: midly::Error| damaged(error.kind().message());
    if !bytes.starts_with(b"MThd") && !bytes.starts_with(b"RIFF") {
        return Err(damaged(if bytes.is_empty() {
            "it is empty"
        } else {
            "it has no MIDI header"
        }));
    }
    let (header, mut tracks) = midly::parse(bytes).map_err(explain)?;
    let (mut events, mut tick) = (Vec::new(), 0);
    // What follows the tracks that the header counts is often padding.
    for index in 0..tracks.size_hint().0 {
        let track =
            tracks.next().ok_or_else(|| damaged(&format!("track {} is missing", index + 1)))?;
        tick *= u64::from(header.format == Format::Sequential);
        let (mut track, mut is_ended, mut running) = (track.map_err(explain)?, false, None);
        while !is_ended && !track.unread().is_empty() {
            // By the standard a meta event ends running status, but real files carry it on.
            running = track.running_status().or(running);
            *track.running_status_mut() = running;
            let broken = || damaged(&format!("track {} breaks off", index + 1));
            let event = track.next().ok_or_else(broken)?.map_err(explain)?;
            tick += u64::from(event.delta.as_int());
            is_ended = event.kind == TrackEventKind::Meta(MetaMessage::EndOfTrack);
            events.push((tick, index, event.kind));
            if events.len() > MOST_EVENTS {
                return Err(Cause::TooLarge("a million MIDI events"));
            }
        }
    }
    events.sort_by_key(|event| event.0);
    Ok((header.timing, events))
}

impl Song {
    pub fn read(bytes: &[u8]) -> Result<Song, Cause> {
        let (timing, events) = events(bytes)?;
        let (ticks_a_beat, is_metrical) = match timing {
            Timing::Metrical(ticks) => (u64::from(ticks.as_int()), true),
            Timing::Timecode(rate, parts) => {
                (u64::from(rate.as_int()) * u64::from(parts) / 2, false)
            }
        };
        if ticks_a_beat == 0 {
            return Err(Cause::damaged("MIDI", "its beat has no length"));
        }
        let (mut reader, mut names, mut has_bends) = (Reader::default(), BTreeMap::new(), false);
        let mut tempos = BTreeMap::from([(0, USUAL_TEMPO)]);
        let mut metres = BTreeMap::from([(0, 4 * ticks_a_beat)]);
        for &(tick, track, kind) in &events {
            match kind {
                TrackEventKind::Midi { channel, message } => {
                    has_bends |=
                        matches!(message, MidiMessage::PitchBend { bend } if bend.as_int() != 0);
                    reader.hear(tick, track, channel.as_int(), message);
                }
                TrackEventKind::Meta(MetaMessage::Tempo(tempo)) if is_metrical && tempo > 0 => {
                    tempos.insert(tick, tempo.as_int());
                }
                TrackEventKind::Meta(MetaMessage::TimeSignature(beats @ 1.., unit @ ..8, ..)) => {
                    metres.insert(tick, ((4 * ticks_a_beat * u64::from(beats)) >> unit).max(1));
                }
                TrackEventKind::Meta(MetaMessage::TrackName(name)) => {
                    names.entry(track).or_insert_with(|| plain(name));
                }
                _ => {}
            }
        }
        let (last, mut parts) = (events.last().map_or(0, |event| event.0), reader.parts);
        for (&(track, _), &index) in &reader.places {
            let is_alone = reader.places.range((track, 0)..(track + 1, 0)).count() == 1;
            let (part, name) = (&mut parts[index], names.remove(&track));
            let name = name.filter(|name| is_alone && name.chars().any(char::is_alphabetic));
            part.name = name.unwrap_or_else(|| timbre::family_name(part).into());
            for note in &mut part.notes {
                note.end = note.end.min(last).max(note.start + 1);
                note.release = note.release.clamp(note.start + 1, note.end);
            }
        }
        let in_file_order = reader.places.values().map(|&index| std::mem::take(&mut parts[index]));
        let parts = Vec::from_iter(in_file_order);
        if parts.len() > MOST_PARTS {
            return Err(Cause::TooLarge("256 parts"));
        }
        let ends = parts.iter().flat_map(|part| &part.notes).map(|note| note.end);
        let bars = bars(&metres, ends.max().ok_or(Cause::NoNotes)?, ticks_a_beat);
        if bars.len() == MOST_BARS {
            return Err(Cause::TooLarge("20,000 bars"));
        }
        let tempos = tempo_map(&tempos, ticks_a_beat);
        Ok(Song { parts, bars, ticks_a_beat, tempos, has_bends })
    }

    pub(super) fn tempo_at(&self, tick: u64) -> &Tempo {
        &self.tempos[self.tempos.partition_point(|tempo| tempo.tick <= tick) - 1]
    }

    pub(super) fn seconds_at(&self, tick: u64) -> f64 {
        let tempo = self.tempo_at(tick);
        tempo.seconds + (tick - tempo.tick) as f64 * tempo.seconds_a_tick
    }

    pub fn has_tempo_changes(&self) -> bool {
        self.tempos.iter().any(|tempo| tempo.seconds_a_tick != self.tempos[0].seconds_a_tick)
    }
}

/// A track's name, safe to print.
fn plain(name: &[u8]) -> String {
    let name = String::from_utf8_lossy(name);
    String::from_iter(name.chars().filter(|it| !it.is_control()).take(40)).trim().into()
}

fn tempo_map(changes: &BTreeMap<u64, u32>, ticks_a_beat: u64) -> Vec<Tempo> {
    let mut map: Vec<Tempo> = Vec::new();
    for (&tick, &microseconds) in changes {
        let seconds =
            map.last().map_or(0.0, |it| it.seconds + (tick - it.tick) as f64 * it.seconds_a_tick);
        let seconds_a_tick = f64::from(microseconds) / 1e6 / ticks_a_beat as f64;
        map.push(Tempo { tick, seconds, seconds_a_tick });
    }
    map
}

/// A change of metre starts a bar, which is how files write a pickup. A last note that only just
/// overhangs makes no new one.
fn bars(metres: &BTreeMap<u64, u64>, end: u64, ticks_a_beat: u64) -> Vec<Range<u64>> {
    let (mut bars, mut start) = (Vec::new(), 0);
    while bars.is_empty() || start + ticks_a_beat / 16 < end && bars.len() < MOST_BARS {
        let length = metres.range(..=start).next_back().map_or(1, |metre| *metre.1);
        let change = metres.range(start + 1..).next().map_or(u64::MAX, |metre| *metre.0);
        let next = change.min(start + length);
        bars.push(std::mem::replace(&mut start, next)..next);
    }
    bars
}
