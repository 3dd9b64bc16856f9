//! MIDI import, judged by playing the patterns that it makes.

use cartwright::cart::sound::{Note, Sfx, effect};
use cartwright::cart::{Cart, Rom};
use cartwright::convert::midi::{Options, Refusal, Song, Summary, arrange};
use cartwright::edit::sound::{Calls, free_slots, sfx};
use cartwright::synth::{Synth, TICK, TICKS_A_SECOND};

use super::files::Folder;
use super::midi_file::{BEAT, Track, boss_theme, file};

struct Played {
    /// When each note starts, in seconds, with its first row.
    notes: Vec<(f64, Note)>,
    seconds: f64,
    summary: Summary,
}

impl Played {
    fn of(file: &[u8], options: Options) -> Played {
        let mut cart = Cart::default();
        let free = free_slots(&cart, &Calls::default());
        let summary = arrange(&Song::read(file).unwrap(), &options, &mut cart.rom, &free).unwrap();
        let (rom, mut synth): (&Rom, _) = (&cart.rom, Synth::default());
        synth.music(rom, summary.patterns.start.into(), 0, 0);
        let (mut notes, mut ticks, mut last) = (Vec::new(), 0.0, [(None, Note::default()); 4]);
        while let Some(position) = synth.song_position() {
            for (channel, (place, before)) in last.iter_mut().enumerate() {
                let heard = synth.heard(rom, channel);
                let note = heard.map_or(Note::default(), |it| Sfx::at(rom, it.sfx).note(it.row));
                let now = heard.map(|it| (position.pattern, it.row));
                let is_new = before.volume == 0
                    || before.pitch != note.pitch
                    || matches!(before.effect, effect::FADE_OUT | effect::DROP);
                if std::mem::replace(place, now) != now && note.volume > 0 && is_new {
                    notes.push((ticks / TICKS_A_SECOND, note));
                }
                *before = note;
            }
            synth.render(rom, [0; 4], &mut [0; TICK]);
            ticks += 1.0;
        }
        Played { notes, seconds: ticks / TICKS_A_SECOND, summary }
    }

    fn keys(&self) -> Vec<u8> {
        self.notes.iter().map(|(_, note)| note.pitch + 36).collect()
    }

    #[track_caller]
    fn lasts(&self, seconds: f64) {
        assert!((self.seconds / seconds - 1.0).abs() < 0.05, "{} s, not {seconds}", self.seconds);
    }
}

/// Notes one after another, each as long as given.
fn line(lengths: &[u32], count: usize) -> Vec<(u32, u32, u8)> {
    let steps = lengths.iter().cycle().zip([60, 62, 62, 65, 67].into_iter().cycle()).take(count);
    steps
        .scan(0, |at, (&length, key)| Some((std::mem::replace(at, *at + length), length, key)))
        .collect()
}

fn metre(mut track: Track, tick: u32, beats: u8, unit: u8) -> Track {
    track.events.push((tick, vec![0xff, 0x58, 4, beats, unit.ilog2() as u8, 24, 8]));
    track
}

#[test]
fn any_metre_rhythm_and_tempo_keeps_every_note_and_the_length() {
    let rhythms: [&[u32]; 4] =
        [&[240, 120, 120], &[160], &[160, 160, 160, 120, 360], &[60, 60, 360]];
    for (beats, unit, tempo) in [(4, 4, 120), (7, 8, 203), (5, 4, 66), (12, 8, 171), (11, 16, 140)]
    {
        for rhythm in rhythms {
            let notes = line(rhythm, 45);
            // A pickup of one beat.
            let track = metre(metre(Track::new(0, 0), 0, 1, 4), BEAT, beats, unit);
            let played =
                Played::of(&file([track.tempo(0, tempo).notes(notes.clone())]), Options::default());
            assert_eq!(
                played.keys(),
                Vec::from_iter(notes.iter().map(|it| it.2)),
                "{beats}/{unit} {rhythm:?}"
            );
            played.lasts(
                f64::from(notes[44].0 + notes[44].1) / f64::from(BEAT) * 60.0 / f64::from(tempo),
            );
        }
    }
}

#[test]
fn tempo_changes_are_followed_even_within_a_bar_or_ignored() {
    let song =
        || file([Track::new(0, 0).tempo(0, 120).tempo(10 * BEAT, 60).notes(line(&[BEAT], 16))]);
    let played = Played::of(&song(), Options::default());
    played.lasts(11.0);
    assert!((played.notes[11].0 - 6.0).abs() < 0.06, "{:?}", played.notes[11]);
    Played::of(&song(), Options { is_tempo_steady: true, ..Options::default() }).lasts(8.0);
}

#[test]
fn a_free_performance_keeps_its_timing() {
    let notes = line(&[431, 277, 519, 190, 368, 612, 133], 30);
    let played = Played::of(&file([Track::new(0, 0).notes(notes.clone())]), Options::default());
    assert_eq!(played.notes.len(), 30);
    let scale = 1.0 + played.summary.length_error;
    for ((seconds, _), (tick, ..)) in played.notes.iter().zip(notes) {
        assert!((seconds / scale - f64::from(tick) / 960.0).abs() < 0.04);
    }
}

#[test]
fn the_pedal_holds_notes_but_never_keeps_a_new_one_out() {
    let mut track = Track::new(0, 16).notes((0..8).map(|it| (it * BEAT, 100, 72 - it as u8)));
    track.events.extend([(0, vec![0xb0, 64, 127]), (12 * BEAT, vec![0xb0, 64, 0])]);
    let played = Played::of(&file([track]), Options::default());
    assert_eq!(played.keys(), Vec::from_iter((65..=72).rev()));
    played.lasts(6.0);
}

#[test]
fn a_dense_song_keeps_its_tune_and_bass_and_shares_its_phrases() {
    for spare_channels in [0, 2] {
        let played = Played::of(&boss_theme(), Options { spare_channels, ..Options::default() });
        let count = |waveform| {
            played
                .notes
                .iter()
                .filter(|it| it.1.waveform == waveform && it.1.effect != effect::DROP)
                .count()
        };
        assert_eq!((count(sfx::wave::SQUARE), count(sfx::wave::TRIANGLE)), (512, 256));
        played.lasts(48.0);
        assert!(played.summary.slots.len() <= 12, "{:?}", played.summary.slots);
    }
}

#[test]
fn a_chord_with_too_few_channels_becomes_an_arpeggio_and_far_notes_fold() {
    let chord = [110, 67, 64, 60, 21].map(|key| (0, 4 * BEAT, key));
    let options = Options { spare_channels: 1, grid: Some(4), ..Options::default() };
    let played = Played::of(
        &file([Track::new(0, 16).notes(chord)]),
        Options { octaves: [(0, 0)].into(), ..options },
    );
    let heard = std::collections::BTreeSet::from_iter(played.keys());
    assert_eq!(heard, [45, 60, 64, 67, 98].into());
    assert!(played.notes.iter().any(|it| it.1.effect == effect::FAST_ARPEGGIO));
}

#[test]
fn a_long_song_is_cut_at_a_bar_line_and_one_with_no_room_is_refused() {
    let notes = (0..2000).map(|it| (it * 120, 120, 48 + (it * it % 41) as u8));
    let song = file([metre(Track::new(0, 0), 0, 9, 4).notes(notes)]);
    let played = Played::of(&song, Options { slots: Some(7), ..Options::default() });
    assert_eq!((played.summary.bars.clone(), played.summary.is_cut), (1..=3, true));
    assert_eq!(played.notes.len(), 3 * 36);

    let mut cart = Cart::default();
    let refusal = arrange(&Song::read(&song).unwrap(), &Options::default(), &mut cart.rom, &[9]);
    assert!(matches!(refusal, Err(Refusal::NoRoom(_))));
    assert_eq!(cart, Cart::default());
}

#[test]
fn no_damage_to_a_file_panics_and_a_cut_one_is_refused() {
    let song = file([metre(Track::new(0, 0), 0, 3, 4).tempo(0, 90).notes(line(&[160], 3))]);
    for at in 0..song.len() {
        assert!(Song::read(&song[..at]).is_err(), "cut at {at}");
        for byte in [0, 1, 0x7f, 0xff] {
            let mut damaged = song.clone();
            damaged[at] = byte;
            if let Ok(song) = Song::read(&damaged) {
                _ = arrange(&song, &Options::default(), &mut Cart::default().rom, &[8, 9, 10]);
            }
        }
    }
    assert!(Song::read(&[&song[..], &[0x1a; 5]].concat()).is_ok());
}

#[test]
fn the_command_line_imports_a_song_exports_its_sfx_and_says_why_not() {
    let folder = Folder::with_game("sfx(8)");
    folder.write("boss.MID", boss_theme());
    folder.write("none.mid", file([Track::new(0, 0)]));
    let before = folder.read("game.p8");
    assert!(folder.run("import game none.mid", 1).contains("no notes"));
    assert!(folder.run("import game boss.MID --slots 1", 1).contains("free sfx"));
    assert!(folder.run("import game boss.MID --mute tuba", 2).contains("5 Drums"));
    assert_eq!(folder.read("game.p8"), before);
    let report = folder.run("import game boss.MID --bars 1-2 --mute drums --spare-channels 2", 0);
    assert!(report.contains("2 of 63 free sfx: 9-10"), "{report}");
    folder.run("export game s%d.wav", 0);
    folder.run("export game one.wav --sfx 10", 0);
    assert!(folder.read("s10.wav") == folder.read("one.wav"));
}
