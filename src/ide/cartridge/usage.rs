//! The cart's 32 KiB as a grid of blocks, lit where they hold something.

use std::ops::Range;

use egui::{Color32, Grid, Rect, RichText, Sense, Ui, vec2};

use crate::cart::layout::{COMPRESSED_LIMIT, ROM_SIZE};
use crate::cart::{Cart, compressed_size};
use crate::edit::{Part, Workspace};
use crate::ide::derived::Derived;
use crate::ide::{theme, widgets};

const BLOCK: usize = 64;
const COLUMNS: usize = 64;
const ROWS: usize = (ROM_SIZE + COMPRESSED_LIMIT) / BLOCK / COLUMNS;

/// In the order of their addresses, with a colour of the palette.
const PARTS: [(Part, &str, u8); 7] = [
    (Part::Sprites, "Sprites 0-127", 14),
    (Part::Shared, "Shared half", 13),
    (Part::Map, "Map rows 0-31", 27),
    (Part::Flags, "Sprite flags", 8),
    (Part::Music, "Music", 4),
    (Part::Sfx, "Sfx", 9),
    (Part::Code, "Code, compressed", 12),
];

fn bytes(part: Part) -> Range<usize> {
    if part == Part::Code { ROM_SIZE..ROM_SIZE + COMPRESSED_LIMIT } else { part.bytes() }
}

#[derive(Default)]
pub struct Usage {
    blank: Cart,
    /// By the code's checksum.
    code_size: Derived<u64, usize>,
}

impl Usage {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &Workspace) {
        let compress = || {
            let source = workspace.source();
            move || compressed_size(source.bytes()).unwrap_or(source.chars())
        };
        self.code_size.want_from(ui, workspace.code_checksum(), compress);
        let (code_size, rom) =
            (self.code_size.latest().copied().unwrap_or(0), &workspace.cart().rom);
        let is_used = |at: &usize| match rom.get(*at..at + BLOCK) {
            Some(block) => *block != self.blank.rom[*at..at + BLOCK],
            None => at - ROM_SIZE < code_size,
        };

        let cell = vec2((ui.available_width() / COLUMNS as f32).floor(), 14.0);
        let (area, response) =
            ui.allocate_exact_size(cell * vec2(COLUMNS as f32, ROWS as f32), Sense::hover());
        for (part, name, colour) in PARTS {
            for at in bytes(part).step_by(BLOCK) {
                let place = vec2((at / BLOCK % COLUMNS) as f32, (at / BLOCK / COLUMNS) as f32);
                let rect = Rect::from_min_size(area.min + cell * place, cell);
                let colour =
                    widgets::colour(colour).gamma_multiply(if is_used(&at) { 1.0 } else { 0.18 });
                ui.painter().rect_filled(
                    rect.with_max_x(rect.max.x - 1.0).with_max_y(rect.max.y - 1.0),
                    1,
                    colour,
                );
                if response.hover_pos().is_some_and(|pointer| rect.contains(pointer)) {
                    response.clone().on_hover_text_at_pointer(format!("{at:#06x}: {name}"));
                }
            }
        }
        ui.add_space(4.0);
        let per_row = if ui.available_width() < 560.0 { 1 } else { 2 };
        Grid::new("parts").min_row_height(18.0).min_col_width(0.0).spacing([8.0, 2.0]).show(
            ui,
            |ui| {
                for (index, (part, name, colour)) in PARTS.into_iter().enumerate() {
                    let blocks = bytes(part).step_by(BLOCK).filter(is_used).count();
                    let used = if part == Part::Code { code_size } else { blocks * BLOCK };
                    legend(ui, name, widgets::colour(colour), used, bytes(part).len());
                    if (index + 1) % per_row == 0 {
                        ui.end_row();
                    }
                }
            },
        );
    }
}

fn legend(ui: &mut Ui, name: &str, colour: Color32, used: usize, room: usize) {
    let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
    ui.painter().rect_filled(swatch, 2, colour);
    ui.label(name);
    let colours = theme::colours(ui);
    let figures = RichText::new(format!("{used:>5} / {room:<8}"));
    ui.monospace(figures.color(if used > room { colours.error } else { colours.muted }));
}
