//! A stretch of a song cut into rows, and the rows into patterns, each with its own speed.

use std::ops::Range;

use super::Song;
use crate::cart::sound::ROWS;
use crate::synth::TICKS_A_SECOND;

/// A change of tempo within a bar gets a pattern of its own if it is by more than this ratio.
const SUDDEN: f64 = 1.12;
/// How far the length may stray before a pattern takes the next speed to make up for it.
const MOST_DRIFT: f64 = 0.04;

/// Evenly spaced rows: a bar, or part of one.
struct Stretch {
    ticks: Range<u64>,
    rows: Range<usize>,
    seconds: f64,
}

/// One pattern's share of the song.
pub struct Page {
    pub rows: Range<usize>,
    pub speed: u8,
    /// As the file has it.
    pub seconds: f64,
    /// The bar that it completes, if it ends at a bar line.
    pub last_bar: Option<usize>,
}

impl Page {
    fn exact_speed(&self) -> f64 {
        self.seconds * TICKS_A_SECOND / self.rows.len() as f64
    }

    pub fn played_seconds(&self) -> f64 {
        self.rows.len() as f64 * f64::from(self.speed) / TICKS_A_SECOND
    }
}

pub struct Timeline {
    stretches: Vec<Stretch>,
    pub pages: Vec<Page>,
}

pub struct Layout {
    pub bars: Range<usize>,
    /// Where the last note ends.
    pub end: u64,
    pub grid: u32,
    /// The seconds in a tick, if the tempo map is to be ignored.
    pub steady: Option<f64>,
    pub most_pages: usize,
}

impl Timeline {
    pub fn new(song: &Song, layout: &Layout) -> Timeline {
        let mut timeline = Timeline { stretches: Vec::new(), pages: Vec::new() };
        for bar in layout.bars.clone() {
            let ticks = song.bars[bar].start..song.bars[bar].end.min(layout.end);
            if ticks.is_empty() || timeline.pages.len() > layout.most_pages {
                break;
            }
            for piece in pieces(song, layout, ticks.clone()) {
                let last_bar = (piece.end == ticks.end).then_some(bar);
                timeline.add(song, layout, piece, last_bar);
            }
        }
        timeline.pages.truncate(layout.most_pages);
        timeline.keep_time();
        timeline
    }

    fn add(&mut self, song: &Song, layout: &Layout, ticks: Range<u64>, last_bar: Option<usize>) {
        let length = (ticks.end - ticks.start) as f64;
        let count = (length * f64::from(layout.grid) / song.ticks_a_beat as f64).round() as usize;
        let first = self.pages.last().map_or(0, |page| page.rows.end);
        let rows = first..first + count.clamp(1, ROWS);
        let mapped = || song.seconds_at(ticks.end) - song.seconds_at(ticks.start);
        let seconds = layout.steady.map_or_else(mapped, |it| it * length);
        self.stretches.push(Stretch { ticks, rows: rows.clone(), seconds });
        let mut page = Page { rows, speed: 0, seconds, last_bar };
        page.speed = page.exact_speed().round().clamp(1.0, 255.0) as u8;
        // A scrap of a few rows is not worth a pattern for the sake of its speed.
        let joins = |open: &Page| {
            let is_alike = open.speed == page.speed || page.rows.len() <= 2;
            // A pattern that starts a bar should hold all of it, so that a cut can fall between.
            let keeps_bar_line = open.last_bar.is_none() || page.last_bar.is_some();
            is_alike && keeps_bar_line && open.rows.len() + page.rows.len() <= ROWS
        };
        match self.pages.last_mut().filter(|open| joins(open)) {
            Some(open) => {
                (open.rows.end, open.last_bar) = (page.rows.end, last_bar);
                open.seconds += seconds;
            }
            None => self.pages.push(page),
        }
    }

    /// Speeds are whole numbers, so some tempos can be kept only on average.
    fn keep_time(&mut self) {
        let (mut played, mut wanted) = (0.0, 0.0);
        for page in &mut self.pages {
            wanted += page.seconds;
            let drift = |page: &Page| ((played + page.played_seconds()) / wanted - 1.0).abs();
            let (nearest, off, exact) = (page.speed, drift(page), page.exact_speed());
            if off > MOST_DRIFT {
                let other = if exact > f64::from(nearest) { exact.ceil() } else { exact.floor() };
                page.speed = other.clamp(1.0, 255.0) as u8;
                if drift(page) >= off {
                    page.speed = nearest;
                }
            }
            played += page.played_seconds();
        }
    }

    pub fn rows(&self) -> usize {
        self.pages.last().map_or(0, |page| page.rows.end)
    }

    /// The nearest row to a tick, and how many seconds away it is. It may be past the last.
    pub fn row_at(&self, tick: u64) -> (usize, f64) {
        let after = self.stretches.partition_point(|it| it.ticks.start <= tick);
        let Some(Stretch { ticks, rows, seconds }) = self.stretches.get(after.saturating_sub(1))
        else {
            return (0, 0.0);
        };
        let along = tick.saturating_sub(ticks.start) as f64 / (ticks.end - ticks.start) as f64;
        let exact = along * rows.len() as f64;
        let off = (exact - exact.round()).abs() * seconds / rows.len() as f64;
        (rows.start.saturating_add(exact.round() as usize), off)
    }
}

/// A bar in pieces that each fit a pattern and have about one tempo.
fn pieces(song: &Song, layout: &Layout, bar: Range<u64>) -> Vec<Range<u64>> {
    let beat = song.ticks_a_beat;
    let mut cuts = vec![bar.start];
    for tick in (bar.start..bar.end).step_by(beat as usize).filter(|_| layout.steady.is_none()) {
        let pace = |tick: u64| song.seconds_at(tick + beat) - song.seconds_at(tick);
        let ratio = pace(tick) / pace(cuts[cuts.len() - 1]);
        cuts.extend((!(1.0 / SUDDEN..SUDDEN).contains(&ratio)).then_some(tick));
    }
    cuts.push(bar.end);
    let most_beats = (ROWS as u64 / u64::from(layout.grid)).max(1);
    let split = |pair: &[u64]| {
        let (start, end) = (pair[0], pair[1]);
        let beats = (end - start).div_ceil(beat);
        let length = beats.div_ceil(beats.div_ceil(most_beats)) * beat;
        (start..end).step_by(length as usize).map(move |tick| tick..end.min(tick + length))
    };
    cuts.windows(2).flat_map(split).collect()
}
