//! The options of `cartwright import` for a MIDI file.

use std::ops::RangeInclusive;

use super::Failure;
use crate::convert::midi::{FINEST_GRID, Options, Song};

#[derive(clap::Args)]
#[command(next_help_heading = "MIDI")]
pub struct SongArguments {
    /// Rows to a quarter note: 4 for sixteenths, 3 or 6 for triplets [default: the coarsest that fits]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(FINEST_GRID)))]
    grid: Option<u32>,
    /// The bars to take [default: as many as fit]
    #[arg(long, value_name = "FIRST-LAST", value_parser = bars)]
    bars: Option<RangeInclusive<usize>>,
    /// Channels to leave for the game's sounds
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(..4))]
    spare_channels: u8,
    /// The most sfx to fill [default: all that are free]
    #[arg(long, value_name = "N")]
    slots: Option<usize>,
    /// Leave out a part, by its name or its number from 1
    #[arg(long, value_name = "PART")]
    mute: Vec<String>,
    /// Move a part by octaves
    #[arg(long, value_name = "PART=N", value_parser = octave)]
    octave: Vec<(String, i8)>,
    /// Ignore changes of tempo
    #[arg(long)]
    steady: bool,
    /// Drop a chord's spare notes instead of playing them as an arpeggio
    #[arg(long)]
    no_arpeggios: bool,
    /// Loop the song instead of stopping at its end
    #[arg(long = "loop")]
    loops: bool,
}

fn bars(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.trim().parse().ok().zip(last.trim().parse().ok()).map(|(a, b)| a..=b);
    range.filter(|it| *it.start() > 0 && !it.is_empty()).ok_or("give bars such as 1-16")
}

fn octave(text: &str) -> Result<(String, i8), &'static str> {
    match text.rsplit_once('=').map(|(part, octaves)| (part, octaves.parse())) {
        Some((part, Ok(octaves @ -4..=4))) => Ok((part.into(), octaves)),
        _ => Err("give a part, then =, then -4 to 4"),
    }
}

impl SongArguments {
    pub fn options(&self, song: &Song) -> Result<Options, Failure> {
        let parts = || song.parts.iter().zip(1usize..);
        let find = |name: &str| {
            let place = parts().position(|(it, number)| {
                it.name.eq_ignore_ascii_case(name) || name.parse() == Ok(number)
            });
            place.ok_or_else(|| {
                let all =
                    Vec::from_iter(parts().map(|(it, number)| format!("{number} {}", it.name)));
                Failure::Usage(format!("there is no part \"{name}\"; there are {}", all.join(", ")))
            })
        };
        let octaves = self.octave.iter().map(|(name, octaves)| Ok((find(name)?, *octaves)));
        Ok(Options {
            grid: self.grid,
            bars: self.bars.clone(),
            spare_channels: self.spare_channels.into(),
            slots: self.slots,
            muted: self.mute.iter().map(|name| find(name)).collect::<Result<_, _>>()?,
            octaves: octaves.collect::<Result<_, Failure>>()?,
            is_tempo_steady: self.steady,
            skips_arpeggios: self.no_arpeggios,
            loops: self.loops,
        })
    }
}
