//! Small read-only views of what a version of a cart holds, for telling two apart.

use egui::{Color32, Label, Rect, RichText, Sense, Ui, vec2};

use super::{theme, widgets};
use crate::cart::sound::{Pattern, ROWS, Sfx};
use crate::cart::{Cart, Picture};
use crate::edit::diff;
use crate::edit::merge::Unit;

const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 240;

pub fn sheet(cart: &Cart) -> Box<Picture> {
    Box::new(std::array::from_fn(|at| sheet_pixel(cart, at % 128, at / 128)))
}

fn sheet_pixel(cart: &Cart, x: usize, y: usize) -> u8 {
    cart.rom[y * 64 + x / 2] >> (x % 2 * 4) & 15
}

/// The lines that go, marked `-`, and those that come, marked `+`, under the number of each place.
pub fn changed_lines(old: &str, new: &str) -> Vec<String> {
    let (old, new) = (diff::lines(old), diff::lines(new));
    let lines = diff::hunks(&old, &new).into_iter().flat_map(|hunk| {
        let place = format!("line {}", hunk.old.start + 1);
        let gone = old[hunk.old].iter().map(|line| format!("- {line}"));
        [place].into_iter().chain(gone).chain(new[hunk.new].iter().map(|line| format!("+ {line}")))
    });
    lines.take(MOST_LINES + 1).collect()
}

/// The first of many lines, each cut to a length that is quick to lay out.
pub fn lines<'a>(
    ui: &mut Ui,
    mut lines: impl Iterator<Item = &'a str>,
    colour: impl Fn(&str) -> Color32,
) {
    ui.spacing_mut().item_spacing.y = 2.0;
    for line in lines.by_ref().take(MOST_LINES) {
        let shown = &line[..line.floor_char_boundary(LONGEST_LINE)];
        let cut = if shown.len() < line.len() { "…" } else { "" };
        ui.add(
            Label::new(
                RichText::new(format!("{shown}{cut}").replace('\t', " "))
                    .monospace()
                    .color(colour(line)),
            )
            .wrap(),
        );
    }
    if lines.next().is_some() {
        ui.weak("and more");
    }
}

pub fn unit(ui: &mut Ui, cart: &Cart, unit: Unit) {
    match unit {
        Unit::Sprite(number) => sprite(ui, cart, number),
        Unit::Cell { .. } => {
            let tile = unit.addresses().next().map_or(0, |at| cart.rom[at]);
            ui.horizontal(|ui| {
                sprite(ui, cart, tile);
                ui.weak(format!("Tile {tile}"));
                if let Some(holder) = unit.sprite() {
                    sprite(ui, cart, holder);
                    ui.weak(format!("Sprite {holder}"));
                }
            });
        }
        Unit::Sfx(number) => sfx(ui, Sfx::at(&cart.rom[..], number)),
        Unit::Pattern(number) => {
            let pattern = Pattern::at(&cart.rom[..], number);
            let channels =
                pattern.channels().map(|sfx| sfx.map_or("--".into(), |sfx| format!("{sfx:02}")));
            let marks = [
                (pattern.starts_loop(), "  loop start"),
                (pattern.loops_back(), "  loop end"),
                (pattern.stops(), "  stop"),
            ];
            let marks: String =
                marks.into_iter().filter(|(is_set, _)| *is_set).map(|(_, name)| name).collect();
            ui.monospace(format!("sfx {}{marks}", channels.join(" ")));
        }
    }
}

fn sprite(ui: &mut Ui, cart: &Cart, number: u8) {
    const PIXEL: f32 = 6.0;
    let (rect, _) = ui.allocate_exact_size(vec2(8.0, 8.0) * PIXEL, Sense::hover());
    let (left, top) = (usize::from(number % 16) * 8, usize::from(number / 16) * 8);
    let mut mesh = egui::Mesh::default();
    for (x, y) in (0..64).map(|at| (at % 8, at / 8)) {
        let pixel =
            Rect::from_min_size(rect.min + vec2(x as f32, y as f32) * PIXEL, vec2(PIXEL, PIXEL));
        mesh.add_colored_rect(pixel, widgets::colour(sheet_pixel(cart, left + x, top + y)));
    }
    ui.painter().add(mesh);
}

/// A bar for each note: its pitch by height, and its waveform by colour.
fn sfx(ui: &mut Ui, sfx: Sfx) {
    const BAR: f32 = 6.0;
    let (rect, _) = ui.allocate_exact_size(vec2(ROWS as f32 * BAR, 64.0), Sense::hover());
    ui.painter().rect_filled(rect, 0, theme::colours(ui).bar);
    for (row, note) in (0..ROWS).map(|row| (row, sfx.note(row))).filter(|(_, note)| note.volume > 0)
    {
        let height = f32::from(note.pitch) + 1.0;
        let bar = Rect::from_min_size(
            rect.left_bottom() + vec2(row as f32 * BAR, -height),
            vec2(BAR - 1.0, height),
        );
        ui.painter().rect_filled(
            bar,
            0,
            widgets::colour(8 + note.waveform).gamma_multiply(f32::from(note.volume + 3) / 10.0),
        );
    }
    ui.weak(format!("Speed {}", sfx.speed()));
}
