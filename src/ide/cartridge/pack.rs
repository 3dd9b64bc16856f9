//! The form that packs data: what, where to, and how small it would be.

use egui::{ComboBox, DragValue, Grid, Id, Ui};

use crate::convert::pack::{self, PackError, Packed, Region, Request};
use crate::edit::{Edit, Step};
use crate::ide::derived::Derived;
use crate::ide::editor::Bench;
use crate::ide::{theme, widgets};

const REGIONS: [(Region, &str, &str); 4] = [
    (Region::Sprites, "Sprite rows", "load_sprites"),
    (Region::Map, "Map rows", "load_map"),
    (Region::Sfx, "Sfx", "load_sfx"),
    (Region::Sound, "All music and sfx", "load_sound"),
];
const STRING: &str = "A string in the code";

pub struct Packing {
    region: usize,
    first: usize,
    last: usize,
    request: Request,
    /// By the request, and checksums of the data and the code.
    preview: Derived<(Request, u64, u64), Result<Packed, PackError>>,
}

impl Default for Packing {
    fn default() -> Packing {
        let request =
            Request { bytes: 0..0, room: None, name: REGIONS[0].2.into(), clears_original: false };
        Packing { region: 0, first: 0, last: 7, request, preview: Derived::default() }
    }
}

fn capitalised(mut text: String) -> String {
    text[..1].make_ascii_uppercase();
    text
}

impl Packing {
    pub fn ui(&mut self, ui: &mut Ui, bench: &mut Bench) {
        widgets::caption(ui, "Pack data");
        ui.weak("Keeps a compressed copy, and adds a function that puts it back. One cart can then hold several sheets, maps or songs.");
        Grid::new("packing").spacing([12.0, 6.0]).show(ui, |ui| {
            ui.label("Pack");
            ui.horizontal(|ui| self.what(ui));
            ui.end_row();
            ui.label("Into");
            self.room(ui, bench);
            ui.end_row();
            ui.label("Function");
            let name = widgets::code_field(&mut self.request.name, Id::unique("loader"));
            ui.add_sized([180.0, ui.spacing().interact_size.y], name)
                .accessible_name("Function name");
            ui.end_row();
            ui.label("");
            ui.checkbox(
                &mut self.request.clears_original,
                "Clear the original, to use its place again",
            );
            ui.end_row();
        });
        ui.add_space(4.0);
        self.outcome(ui, bench);
    }

    fn what(&mut self, ui: &mut Ui) {
        let before = self.region;
        let list = ComboBox::from_id_salt("region").width(180.0);
        list.show_index(ui, &mut self.region, REGIONS.len(), |index| REGIONS[index].1)
            .accessible_name("What to pack");
        let (region, _, name) = REGIONS[self.region];
        let (.., count) = region.units();
        if self.region != before {
            (self.first, self.last, self.request.name) = (0, count - 1, name.into());
        }
        if count > 1 {
            ui.add(DragValue::new(&mut self.first).range(0..=count - 1).speed(0.1))
                .accessible_name("First");
            ui.label("to");
            ui.add(DragValue::new(&mut self.last).range(self.first..=count - 1).speed(0.1))
                .accessible_name("Last");
        }
        self.request.bytes = region.bytes(self.first..self.last.max(self.first) + 1);
    }

    fn room(&mut self, ui: &mut Ui, bench: &Bench) {
        let spare = pack::spare_stretches(bench.workspace.cart(), &self.request.bytes);
        let chosen = &mut self.request.room;
        // A stretch shrinks as its region fills, but keeps its end.
        *chosen = chosen.take().and_then(|old| spare.iter().find(|it| it.end == old.end).cloned());
        let name = |room: &Option<_>| {
            room.as_ref().map_or(STRING.into(), |it| format!("Unused {}", pack::describe(it)))
        };
        let list = ComboBox::from_id_salt("room").width(180.0).selected_text(name(chosen));
        let list = list.show_ui(ui, |ui| {
            for room in [None].into_iter().chain(spare.into_iter().map(Some)) {
                ui.selectable_value(chosen, room.clone(), name(&room));
            }
        });
        list.response.accessible_name("Where to keep it");
    }

    fn outcome(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let (workspace, request) = (&*bench.workspace, &self.request);
        let data = xxhash_rust::xxh3::xxh3_64(&workspace.cart().rom[..]);
        let work = || {
            let (cart, source, request) =
                (workspace.cart().clone(), workspace.source(), request.clone());
            move || pack::pack(&cart, &source, &request)
        };
        let is_current =
            self.preview.want_from(ui, (request.clone(), data, workspace.code_checksum()), work);
        let packed = match self.preview.latest() {
            None => return drop(ui.spinner()),
            Some(Err(error)) => {
                return drop(ui.colored_label(theme::colours(ui).warning, error.to_string()));
            }
            Some(Ok(packed)) => packed,
        };
        let (Packed { size, added_tokens, .. }, whole) = (packed, request.bytes.len());
        let what = pack::describe(&request.bytes);
        ui.label(format!(
            "{}: {whole} bytes become {size} ({}%), for {added_tokens} tokens.",
            capitalised(what.clone()),
            100 * size / whole
        ));
        if ui
            .add_enabled_ui(is_current, |ui| widgets::primary_button(ui, "Pack it"))
            .inner
            .clicked()
        {
            let mut cart = workspace.cart().clone();
            (cart.rom, cart.code) = (packed.cart.rom.clone(), packed.cart.code.clone());
            bench.apply(Edit::new("Pack data", bench.workspace.cart_patches(&cart)), Step::Whole);
            bench.notices.news(format!("Packed {what}. Call {}() to put them back.", request.name));
            let stem = self.request.name.trim_end_matches(|it: char| it.is_ascii_digit());
            let number = self.request.name[stem.len()..].parse::<u32>().unwrap_or(1);
            self.request.name = format!("{stem}{}", number.saturating_add(1));
        }
    }
}
