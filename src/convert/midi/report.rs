//! A song's import as a plan, with its summary in words.

use super::{Song, Summary, arrange, grid_name};
use crate::convert::import::{Destination, Options, Plan, Report, count};
use crate::edit::sound::{duration_text, free_slots, number_list};
use crate::synth::song_ticks;

impl Song {
    pub fn plan(&self, destination: &Destination, options: Options) -> Plan {
        let mut cart = destination.cart.clone();
        let free = free_slots(&cart, &destination.calls);
        let song = arrange(self, &options.song, &mut cart.rom, &free);
        let report = match &song {
            Ok(it) => self.report(it, song_ticks(&cart.rom[..], it.patterns.start), free.len()),
            Err(why) => {
                Report { lost: vec![format!("Nothing is imported: {why}")], ..Report::default() }
            }
        };
        Plan { cart, report, options, focus: None, sprites: Vec::new(), song: Some(song) }
    }

    fn report(&self, summary: &Summary, ticks: u32, free: usize) -> Report {
        let Summary { notes, bars, patterns, slots, speed, bpm, file_bpm, .. } = summary;
        let mut placed = vec![
            format!(
                "Bars {}-{} go to pattern{} {} and last {}; play them with music({})",
                bars.start(),
                bars.end(),
                if patterns.len() == 1 { "" } else { "s" },
                number_list(patterns.clone()),
                duration_text(ticks),
                patterns.start,
            ),
            format!("{} of {free} free sfx: {}", slots.len(), number_list(slots.iter().copied())),
            format!(
                "{} at speed {speed}: {bpm:.0} BPM against {file_bpm:.0}, length {:+.1}%",
                grid_name(summary.grid),
                100.0 * summary.length_error,
            ),
            format!(
                "{} kept, {} moved in time, {} dropped",
                count(notes.kept, "note"),
                notes.moved,
                notes.dropped
            ),
        ];
        if summary.empty_bars > 0 {
            let (empty, first) = (summary.empty_bars, bars.start() + summary.empty_bars);
            placed.push(format!(
                "It opens with {}; the notes start in bar {first}",
                count(empty, "empty bar")
            ));
        }
        let mut lost = Vec::new();
        if summary.is_cut {
            let (last, all) = (bars.end(), self.bars.len());
            lost.push(format!("Cut after bar {last} of {all}: there is no room for the next"));
        }
        let parts = self.parts.iter().zip(&summary.parts).filter(|it| it.1.dropped > 0);
        let parts =
            Vec::from_iter(parts.map(|(part, it)| format!("{} ({})", part.name, it.dropped)));
        if !parts.is_empty() {
            lost.push(format!("Notes dropped for want of a channel: {}", parts.join(", ")));
        }
        if notes.folded > 0 {
            lost.push(format!("{} moved by octaves into range", count(notes.folded, "note")));
        }
        lost.extend(self.has_bends.then(|| "Pitch bends are left out".into()));
        Report { placed, lost, needs_overwrite: false }
    }
}
