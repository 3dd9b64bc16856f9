//! Choosing a grid, and filling the free slots with as much of the song as they hold.

use super::timeline::{Layout, Page, Timeline};
use super::voices::{self, Fate, Role, Score, commonest};
use super::{FINEST_GRID, Options, Refusal, Song, Summary, Tally};
use crate::cart::Rom;
use crate::cart::sound::{CHANNELS, Note, Pattern, Sfx};
use crate::edit::sound::{Bundle, NoRoom, patterns, sfx};

/// Rows to a beat, from the most welcome. The odd ones fit no written rhythm, but can suit a
/// tempo or a free performance.
const GRIDS: [u32; 16] = [2, 3, 4, 6, 8, 12, 16, 24, 32, 5, 7, 9, 10, 11, 14, 20];

struct Job<'a> {
    song: &'a Song,
    options: &'a Options,
    score: Score,
    layout: Layout,
    octaves: Vec<i8>,
    free: &'a [u8],
}

struct Attempt {
    bundle: Bundle,
    summary: Summary,
    /// How unlike the file it is. Below 1, few would notice.
    fault: f64,
}

/// Adds the song to `rom`, in `free` sfx and empty patterns. If it is refused nothing changes.
pub fn arrange(
    song: &Song,
    options: &Options,
    rom: &mut Rom,
    free: &[u8],
) -> Result<Summary, Refusal> {
    let chosen = options.bars.clone().unwrap_or(1..=usize::MAX);
    let bars = chosen.start().saturating_sub(1)..song.bars.len().min(*chosen.end());
    let in_range = song.bars.get(bars.clone()).unwrap_or_default();
    let (first, last) = in_range.first().zip(in_range.last()).ok_or(Refusal::Silent)?;
    let octaves = Vec::from_iter(song.parts.iter().enumerate().map(|(index, part)| {
        let fitting = || if part.is_drums { 0 } else { voices::fitting_octave(&part.notes) };
        options.octaves.get(&index).copied().unwrap_or_else(fitting)
    }));
    let parts = (0..song.parts.len()).filter(|it| !options.muted.contains(it)).collect();
    let score = Score::new(song, parts, &octaves, first.start..last.end);
    let last_sound = score.notes.iter().map(|it| it.played.end).max().ok_or(Refusal::Silent)?;
    // A loop needs its whole last bar, and a short rest is worth keeping for a whole pattern.
    let is_short_rest = 50 * last.end.saturating_sub(last_sound) < last.end - first.start;
    let end = if options.loops || is_short_rest { last.end } else { last_sound };
    let steady = options.is_tempo_steady.then(|| usual_tempo(song, end));
    let most_pages = patterns::longest_gap(rom).len();
    let layout = Layout { bars, end, grid: 0, steady, most_pages };
    let free = &free[..options.slots.unwrap_or(usize::MAX).min(free.len())];
    let mut job = Job { song, options, score, layout, octaves, free };

    let grids = options.grid.map_or(GRIDS.into(), |grid| vec![grid.clamp(1, FINEST_GRID)]);
    let mut best = job.attempt(grids[0]);
    for &grid in &grids[1..] {
        if best.as_ref().is_ok_and(|it| it.fault < 1.0) {
            break;
        }
        // A finer grid holds less of the song, so it must be clearly better.
        if let Ok(next) = job.attempt(grid)
            && !best.as_ref().is_ok_and(|it| next.fault >= 1.0 && next.fault > 0.7 * it.fault)
        {
            best = Ok(next);
        }
    }
    let Attempt { bundle, mut summary, .. } = best?;
    let start = bundle.add_song(rom, free)?;
    summary.patterns = start..start + bundle.patterns.len() as u8;
    summary.slots = patterns::slots(rom, summary.patterns.clone());
    Ok(summary)
}

/// The tempo in force at the most bar lines.
fn usual_tempo(song: &Song, end: u64) -> f64 {
    let bars = song.bars.iter().filter(|bar| bar.start < end);
    let paces = bars.map(|bar| song.tempo_at(bar.start).seconds_a_tick.to_bits());
    commonest(paces).map_or(song.tempo_at(0).seconds_a_tick, f64::from_bits)
}

impl Job<'_> {
    fn attempt(&mut self, grid: u32) -> Result<Attempt, Refusal> {
        self.layout.grid = grid;
        let timeline = Timeline::new(self.song, &self.layout);
        let channels = CHANNELS.saturating_sub(self.options.spare_channels).max(1);
        let is_final = |page: Option<&Page>| {
            let bar = page.and_then(|page| page.last_bar);
            bar.is_some_and(|bar| {
                self.song.bars[bar].end >= self.layout.end || bar + 1 == self.layout.bars.end
            })
        };
        let mut fates =
            voices::allot(&self.score, &timeline, channels, is_final(timeline.pages.last()));
        let arpeggios = !self.options.skips_arpeggios;
        let tracks = voices::write(&self.score, &timeline, &mut fates, channels, arpeggios);
        let mut bundle = self.pack(&timeline.pages, &tracks)?;
        let pages = &timeline.pages[..bundle.patterns.len()];
        let last = &pages[pages.len() - 1];
        if self.options.loops {
            bundle.patterns[pages.len() - 1].0[patterns::Flag::LoopBack as usize] |= 0x80;
        }
        fates.truncate(fates.partition_point(|fate| fate.rows.start < last.rows.end));

        let speed = commonest(pages.iter().map(|page| page.speed)).unwrap_or(last.speed);
        let usual = pages.iter().find(|page| page.speed == speed).unwrap_or(last);
        let total = |of: &dyn Fn(&Page) -> f64| pages.iter().map(of).sum::<f64>();
        let seconds = total(&|page| page.seconds);
        let tally = |counts: &dyn Fn(usize, Role) -> bool| self.tally(&fates, counts);
        let first_note = self.score.notes.iter().map(|it| it.played.start).min().unwrap_or(0);
        let bars = &self.song.bars[self.layout.bars.clone()];
        let summary = Summary {
            grid,
            speed,
            bpm: sfx::beats_a_minute(speed, grid),
            file_bpm: 60.0 * usual.rows.len() as f64 / f64::from(grid) / usual.seconds,
            length_error: total(&Page::played_seconds) / seconds - 1.0,
            bars: self.layout.bars.start + 1..=last.last_bar.unwrap_or(0) + 1,
            empty_bars: bars.partition_point(|bar| bar.end <= first_note),
            is_cut: !is_final(Some(last)),
            patterns: 0..0,
            slots: Vec::new(),
            budget: self.free.len(),
            notes: tally(&|_, _| true),
            parts: (0..self.song.parts.len()).map(|it| tally(&|part, _| part == it)).collect(),
            octaves: self.octaves.clone(),
        };
        // Where there are too many voices, the tune is what counts.
        let is_dense = self.score.voices > channels;
        let judged = tally(&|_, role| !is_dense || role <= Role::Bass);
        let share = |count: usize| count as f64 / (judged.kept + judged.dropped).max(1) as f64;
        let unsteadiness = total(&|page| (page.played_seconds() - page.seconds).abs()) / seconds;
        let faults = [
            share(judged.dropped) / if is_dense { 0.03 } else { 0.005 },
            share(judged.moved) / 0.03,
            (unsteadiness / 0.04).powi(2),
            if summary.length_error.abs() > 0.045 { 100.0 } else { 0.0 },
        ];
        Ok(Attempt { bundle, summary, fault: faults.into_iter().fold(0.0, f64::max) })
    }

    fn tally(&self, fates: &[Fate], counts: &dyn Fn(usize, Role) -> bool) -> Tally {
        let mut tally = Tally::default();
        for (fate, wanted) in fates.iter().zip(&self.score.notes) {
            if counts(wanted.part, wanted.role) {
                tally.kept += usize::from(fate.is_kept);
                tally.dropped += usize::from(!fate.is_kept);
                tally.moved += usize::from(fate.is_kept && fate.is_moved);
                tally.folded += usize::from(fate.is_kept && wanted.is_folded);
            }
        }
        tally
    }

    /// As many whole bars as there are slots for, with equal phrases kept once.
    fn pack(&self, pages: &[Page], tracks: &[Vec<Note>]) -> Result<Bundle, NoRoom> {
        let (mut bundle, mut whole) = (Bundle::default(), Err(NoRoom::Patterns));
        for page in pages {
            let mut pattern = Pattern::BLANK;
            let is_heard =
                |track: &Vec<Note>| track[page.rows.clone()].iter().any(|it| it.volume > 0);
            let is_rest = !tracks.iter().any(is_heard);
            for (channel, track) in tracks.iter().enumerate() {
                // A pattern of rests needs one sfx to time it.
                if is_heard(track) || is_rest && channel == 0 {
                    let mut bytes =
                        sfx::compose(&track[page.rows.clone()], page.speed, page.rows.len());
                    // PICO-8 then opens it as a tracker.
                    bytes[Sfx::FILTERS] = 1;
                    let known = bundle.sfx.iter().position(|it| it.1 == bytes);
                    let number = known.unwrap_or(bundle.sfx.len()) as u8;
                    bundle.sfx.extend(known.is_none().then_some((number, bytes)));
                    pattern.0[channel] = number;
                }
            }
            bundle.patterns.push(pattern);
            let (needed, free) = (bundle.sfx.len(), self.free.len());
            if needed > free {
                whole = whole.or(Err(NoRoom::Sfx { needed, free }));
                break;
            }
            if page.last_bar.is_some() {
                whole = Ok((needed, bundle.patterns.len()));
            }
        }
        let (sfx, patterns) = whole?;
        bundle.sfx.truncate(sfx);
        bundle.patterns.truncate(patterns);
        Ok(bundle)
    }
}
