//! Writes MIDI files for tests.

pub const BEAT: u32 = 480;

/// One track, on one channel. Events may be added in any order.
#[derive(Default)]
pub struct Track {
    pub channel: u8,
    pub events: Vec<(u32, Vec<u8>)>,
}

impl Track {
    pub fn new(channel: u8, program: u8) -> Track {
        Track { channel, events: vec![(0, vec![0xc0 | channel, program])] }
    }

    /// Each note is its start, its length and its key.
    pub fn notes(mut self, notes: impl IntoIterator<Item = (u32, u32, u8)>) -> Track {
        for (start, length, key) in notes {
            self.events.push((start, vec![0x90 | self.channel, key, 90]));
            self.events.push((start + length, vec![0x80 | self.channel, key, 0]));
        }
        self
    }

    pub fn tempo(mut self, tick: u32, beats_a_minute: u32) -> Track {
        let [_, a, b, c] = (60_000_000 / beats_a_minute).to_be_bytes();
        self.events.push((tick, vec![0xff, 0x51, 3, a, b, c]));
        self
    }
}

pub fn file(tracks: impl IntoIterator<Item = Track>) -> Vec<u8> {
    let (mut chunks, mut count) = (Vec::new(), 0);
    for mut track in tracks {
        track.events.sort_by_key(|(tick, bytes)| (*tick, bytes[0] >> 4 == 9));
        let (mut data, mut now) = (Vec::new(), 0);
        for (tick, bytes) in track.events {
            let delta = tick - std::mem::replace(&mut now, tick);
            data.extend([21, 14, 7].map(|shift| (delta >> shift) as u8 | 0x80));
            data.push(delta as u8 & 0x7f);
            data.extend(bytes);
        }
        data.extend([0, 0xff, 0x2f, 0]);
        chunks.extend([&b"MTrk"[..], &(data.len() as u32).to_be_bytes(), &data].concat());
        count += 1;
    }
    [&b"MThd\0\0\0\x06\0\x01\0"[..], &[count], &(BEAT as u16).to_be_bytes(), &chunks].concat()
}

/// 32 bars at 160 BPM in five parts: a tune in sixteenths, a second voice, chords, bass and drums.
pub fn boss_theme() -> Vec<u8> {
    const RIFF: [u8; 8] = [76, 79, 83, 79, 81, 81, 78, 74];
    let every =
        |length: u32| (0..128 * BEAT / length).map(move |index| (index * length, index as usize));
    let shift = |tick: u32| [0, 0, 3, 5][(tick / (8 * BEAT)) as usize % 4];
    let chords =
        every(4 * BEAT).flat_map(|(at, _)| [55, 59, 62].map(|key| (at, 4 * BEAT, key + shift(at))));
    file([
        Track::new(0, 80)
            .tempo(0, 160)
            .notes(every(120).map(|(at, n)| (at, 120, RIFF[n % 8] + shift(at)))),
        Track::new(1, 56).notes(every(2 * BEAT).map(|(at, n)| (at, BEAT, 64 + 3 * (n as u8 % 2)))),
        Track::new(2, 48).notes(chords),
        Track::new(3, 33).notes(every(240).map(|(at, _)| (at, 240, 40 + shift(at)))),
        Track::new(9, 0).notes(every(BEAT).map(|(at, n)| (at, 60, [36, 38][n % 2]))),
    ])
}
