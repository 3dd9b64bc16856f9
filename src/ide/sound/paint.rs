//! How sound is drawn: colours, the shapes of waveforms and effects, and small overviews.

use std::ops::Range;

use egui::{Color32, Context, Mesh, Painter, Pos2, Rect, Shape, Stroke, pos2, vec2};

use crate::cart::Rom;
use crate::cart::sound::{Note, Pattern, ROWS, Sfx};
use crate::edit::sound::{phrase, sfx};
use crate::ide::{theme, widgets};
use crate::synth::pattern_timing;

/// A palette colour, darkened where the theme is light.
pub fn ink(ctx: &Context, index: u8) -> Color32 {
    let is_light = theme::colours(ctx).surface.intensity() > 0.5;
    widgets::colour(index).lerp_to_gamma(Color32::BLACK, if is_light { 0.35 } else { 0.0 })
}

/// The eight waveforms' colours, then the sfx instruments'.
pub fn inks(ctx: &Context) -> [Color32; 9] {
    [12, 11, 10, 9, 8, 14, 6, 13, 15].map(|index| ink(ctx, index))
}

pub fn note_ink(inks: &[Color32; 9], note: Note) -> Color32 {
    inks[if note.custom { 8 } else { note.waveform.into() }]
}

/// Lines through a square ten units wide.
#[rustfmt::skip]
pub const WAVEFORMS: [&[(u8, u8)]; 8] = [
    &[(0, 9), (5, 1), (10, 9)],
    &[(0, 9), (8, 1), (10, 9)],
    &[(0, 9), (5, 1), (5, 9), (10, 1), (10, 9)],
    &[(0, 9), (0, 1), (5, 1), (5, 9), (10, 9), (10, 1)],
    &[(0, 9), (2, 9), (2, 1), (4, 1), (4, 9), (10, 9)],
    &[(0, 9), (3, 1), (5, 9), (8, 5), (10, 9)],
    &[(0, 5), (1, 2), (3, 9), (4, 4), (5, 7), (7, 1), (8, 8), (10, 4)],
    &[(0, 9), (3, 1), (6, 9), (4, 9), (7, 1), (10, 9)],
];

#[rustfmt::skip]
pub const EFFECTS: [&[(u8, u8)]; 8] = [
    &[(0, 5), (10, 5)],
    &[(0, 8), (3, 8), (7, 2), (10, 2)],
    &[(0, 5), (1, 3), (4, 7), (6, 3), (9, 7), (10, 5)],
    &[(0, 1), (4, 1), (7, 3), (9, 6), (10, 10)],
    &[(0, 9), (10, 1), (10, 9), (0, 9)],
    &[(0, 1), (10, 9), (0, 9), (0, 1)],
    &[(0, 9), (2, 9), (2, 5), (4, 5), (4, 1), (6, 1), (6, 9), (8, 9), (8, 5), (10, 5)],
    &[(0, 9), (3, 9), (3, 5), (7, 5), (7, 1), (10, 1)],
];

pub fn shape(painter: &Painter, rect: Rect, points: &[(u8, u8)], colour: Color32) {
    let place = |&(x, y): &(u8, u8)| rect.lerp_inside(vec2(x.into(), y.into()) / 10.0);
    for pair in points.windows(2) {
        painter.line_segment([place(&pair[0]), place(&pair[1])], Stroke::new(1.3, colour));
    }
}

/// Levels from -1 to 1, across `rect`.
pub fn trace(
    painter: &Painter,
    rect: Rect,
    levels: impl ExactSizeIterator<Item = f32>,
    colour: Color32,
) {
    let step = rect.width() / (levels.len() - 1) as f32;
    let place = |(index, level): (usize, f32)| -> Pos2 {
        rect.left_center()
            + vec2(index as f32 * step, -level.clamp(-1.0, 1.0) * rect.height() / 2.0)
    };
    painter.add(Shape::line(levels.enumerate().map(place).collect(), Stroke::new(1.0, colour)));
}

/// Each note as a dash at its pitch.
fn dashes(mesh: &mut Mesh, inks: &[Color32; 9], rect: Rect, rows: &[Note], thickness: f32) {
    let step = rect.width() / rows.len() as f32;
    for span in phrase::spans(rows) {
        let note = rows[span.start];
        let y =
            rect.bottom() - thickness - f32::from(note.pitch) / 63.0 * (rect.height() - thickness);
        let corner = pos2(rect.left() + span.start as f32 * step, y.round());
        let size = vec2((span.len() as f32 * step).max(1.0), thickness);
        mesh.add_colored_rect(Rect::from_min_size(corner, size), note_ink(inks, note));
    }
}

pub fn thumbnail(painter: &Painter, inks: &[Color32; 9], rect: Rect, rom: &Rom, number: u8) {
    if sfx::is_drawn(rom, number) {
        let levels =
            Sfx::at(rom, number).0[..2 * ROWS].iter().map(|&it| f32::from(it as i8) / 128.0);
        return trace(painter, rect, levels, inks[8]);
    }
    let mut mesh = Mesh::default();
    dashes(&mut mesh, inks, rect, &sfx::notes(rom, number), 1.5);
    painter.add(mesh);
}

/// Some patterns from left to right, as long as each lasts. Returns where each is.
pub fn song_overview(painter: &Painter, rect: Rect, rom: &Rom, patterns: Range<u8>) -> Vec<Rect> {
    let (inks, colours) = (inks(painter.ctx()), theme::colours(painter.ctx()));
    let ticks = |it: u8| pattern_timing(rom, it).map_or(0, |timing| timing.1) as f32;
    let scale = rect.width() / patterns.clone().map(ticks).sum::<f32>().max(1.0);
    let (mut mesh, mut left, mut places) = (Mesh::default(), rect.left(), Vec::new());
    for pattern in patterns {
        let place = Rect::from_x_y_ranges(left..=left + ticks(pattern) * scale, rect.y_range());
        if left > rect.left() {
            painter.vline(left, rect.y_range(), Stroke::new(1.0, colours.border));
        }
        for slot in Pattern::at(rom, pattern).channels().into_iter().flatten() {
            let rows = ticks(pattern) as usize / usize::from(Sfx::at(rom, slot).speed());
            dashes(&mut mesh, &inks, place, &sfx::notes(rom, slot)[..rows.clamp(1, ROWS)], 2.0);
        }
        left = place.right();
        places.push(place);
    }
    painter.add(mesh);
    places
}
