//! The Memory tool: the console's 64 KiB, by region, with what has just changed lit.

use egui::{
    Align2, ComboBox, FontId, Frame, Margin, Rect, RichText, Role, ScrollArea, Sense, Ui,
    WidgetInfo, pos2, vec2,
};

use crate::cart::layout::{
    CUSTOM_FONT, FLAGS, MAP, MUSIC, REGISTERS, ROM_SIZE, SAVE_DATA, SCREEN, SFX, SHARED, SHEET,
};
use crate::cart::ram::{RAM_SIZE, reg};
use crate::cart::{Fix, Ram};
use crate::ide::game::Moment;
use crate::ide::theme;

const ROW_HEIGHT: f32 = 18.0;
const REGIONS: [(usize, &str); 14] = [
    (SHEET, "Sprites"),
    (SHARED, "Sprites and map"),
    (MAP, "Map"),
    (FLAGS, "Sprite flags"),
    (MUSIC, "Music"),
    (SFX, "Sfx"),
    (ROM_SIZE, "Free"),
    (CUSTOM_FONT, "Custom font"),
    (SAVE_DATA, "Save data"),
    (REGISTERS, "Draw state"),
    (reg::AUDIO_EFFECTS, "Hardware state"),
    (reg::GPIO, "GPIO"),
    (SCREEN, "Screen"),
    (0x8000, "Upper memory"),
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Unit {
    #[default]
    Byte,
    Word,
    Number,
}

impl Unit {
    /// Its bytes, and the characters that it is given.
    fn size(self) -> (usize, usize) {
        [(1, 3), (2, 7), (4, 12)][self as usize]
    }

    fn text(self, ram: &Ram, at: usize) -> String {
        match self {
            Unit::Byte => format!("{:02x}", ram[at]),
            Unit::Word => ram.word(at).to_string(),
            Unit::Number => Fix(i32::from_le_bytes(ram.as_chunks().0[at / 4])).to_string(),
        }
    }
}

fn region_of(address: usize) -> (usize, &'static str) {
    REGIONS[REGIONS.partition_point(|&(start, _)| start <= address) - 1]
}

#[derive(Default)]
pub struct MemoryView {
    unit: Unit,
    /// As it was before the game last moved.
    before: Option<Ram>,
    /// The first address in view, and how many bytes a row had then.
    top: usize,
    row_bytes: usize,
}

impl MemoryView {
    pub fn follow(&mut self, last: Option<&Moment>, moment: &Moment, has_moved: bool) {
        if last.is_none_or(|last| has_moved || last.console.ram() != moment.console.ram()) {
            self.before = last.map(|last| last.console.ram().clone());
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, ram: &Ram) {
        let mut wanted = None;
        Frame::new().inner_margin(Margin::symmetric(8, 6)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                let regions = ComboBox::from_id_salt("region")
                    .width(110.0)
                    .height(420.0)
                    .selected_text(RichText::new(region_of(self.top).1).small());
                let regions = regions.show_ui(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    for (start, name) in REGIONS {
                        wanted = wanted.or(ui
                            .selectable_label(
                                region_of(self.top).0 == start,
                                format!("{start:04x}  {name}"),
                            )
                            .clicked()
                            .then_some(start));
                    }
                });
                regions.response.accessible_name("Memory region");
                ui.add_space(4.0);
                ui.spacing_mut().button_padding.x = 6.0;
                for (unit, name) in
                    [(Unit::Byte, "Bytes"), (Unit::Word, "Words"), (Unit::Number, "16.16")]
                {
                    ui.selectable_value(&mut self.unit, unit, RichText::new(name).small());
                }
            });
        });
        let column = ui.fonts_mut(|fonts| fonts.glyph_width(&FontId::monospace(12.0), '0'));
        let ((bytes, width), room) =
            (self.unit.size(), (ui.available_width() - 30.0) / column - 5.0);
        let row_bytes = bytes << ((room / width as f32) as usize).clamp(1, 32 / bytes).ilog2();
        let mut list = ScrollArea::vertical()
            .id_salt("memory")
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .content_margin(Margin::symmetric(12, 0));
        if let Some(address) = wanted
            .or((std::mem::replace(&mut self.row_bytes, row_bytes) != row_bytes)
                .then_some(self.top))
        {
            list = list.vertical_scroll_offset((address / row_bytes) as f32 * ROW_HEIGHT);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let shown = list.show_rows(ui, ROW_HEIGHT, RAM_SIZE / row_bytes, |ui, rows| {
            rows.for_each(|row| self.row_ui(ui, ram, row * row_bytes, column))
        });
        self.top = ((shown.state.clamped_offset().y / ROW_HEIGHT).round() as usize * row_bytes)
            .min(RAM_SIZE - 1);
    }

    fn row_ui(&self, ui: &mut Ui, ram: &Ram, start: usize, column: f32) {
        let (colours, font, (bytes, width)) =
            (theme::colours(ui), FontId::monospace(12.0), self.unit.size());
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
        let addresses = (start..start + self.row_bytes).step_by(bytes);
        let texts: Vec<String> = addresses.clone().map(|at| self.unit.text(ram, at)).collect();
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Label, true, format!("{start:04x} {}", texts.join(" ")))
        });
        if region_of(start).0 == start && start > 0 {
            ui.painter().hline(rect.x_range(), rect.top(), (1.0, colours.hover));
        }
        ui.painter().text(
            rect.left_center(),
            Align2::LEFT_CENTER,
            format!("{start:04x}"),
            font.clone(),
            colours.faint,
        );
        for (index, (at, text)) in addresses.zip(texts).enumerate() {
            let left = rect.left() + column * (5.5 + (index * width) as f32);
            let cell = Rect::from_min_size(
                pos2(left, rect.top()),
                vec2(column * width as f32, ROW_HEIGHT),
            );
            let value = &ram[at..at + bytes];
            let has_changed =
                self.before.as_ref().is_some_and(|before| before[at..at + bytes] != *value);
            if has_changed {
                ui.painter().rect_filled(cell.shrink(1.0), 2, colours.accent.gamma_multiply(0.3));
            }
            let colour = if has_changed || value.iter().any(|&byte| byte != 0) {
                colours.text
            } else {
                colours.faint
            };
            ui.painter().text(
                cell.right_center() - vec2(column / 2.0, 0.0),
                Align2::RIGHT_CENTER,
                text,
                font.clone(),
                colour,
            );
            if response.hover_pos().is_some_and(|pointer| cell.contains(pointer)) {
                let (first, name) = region_of(at);
                response.clone().on_hover_text_at_pointer(format!(
                    "0x{at:04x}: {name} + {}\npeek {}, 0b{:08b}",
                    at - first,
                    ram[at],
                    ram[at]
                ));
            }
        }
    }
}
