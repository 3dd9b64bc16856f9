//! The controls for an import's options. Each shows what the plan chose until the user chooses.

use egui::{ComboBox, DragValue, Grid, Ui};

use crate::convert::import::{LargeTiles, Options, Plan, Source, Target};
use crate::edit::art::{FlagName, Layer, sprites};

pub fn ui(ui: &mut Ui, source: &Source, plan: &Plan, can_link: bool, options: &mut Options) {
    if let Source::Song(song) = source {
        return super::song::choices(ui, song, plan, &mut options.song);
    }
    let planned = &plan.options;
    Grid::new("choices").num_columns(2).min_col_width(80.0).spacing([8.0, 4.0]).show(ui, |ui| {
        match source {
            Source::Picture(_) => {
                let targets = [
                    (Target::Sheet, "Sprites"),
                    (Target::Map, "Map and tiles"),
                    (Target::Label, "Label"),
                ];
                row(ui, "Goes to", |ui| one_of(ui, &mut options.target, planned.target, &targets));
                place(ui, plan, options);
                row(ui, "Shrink by", |ui| {
                    let mut scale = options.scale.or(planned.scale).unwrap_or(1);
                    if ui
                        .add(DragValue::new(&mut scale).range(1..=1024).speed(0.05).suffix("×"))
                        .accessible_name("Shrink by")
                        .changed()
                    {
                        options.scale = Some(scale);
                    }
                });
            }
            Source::Song(_) => {}
            Source::Level(level) => {
                place(ui, plan, options);
                if level.has_large_tiles() {
                    let ways = [(LargeTiles::Split, "Split"), (LargeTiles::Scale, "Scale to 8×8")];
                    row(ui, "Large tiles", |ui| {
                        one_of(ui, &mut options.tiles, planned.tiles, &ways)
                    });
                }
                flags(ui, plan, options);
            }
        }
    });
    (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.y) = (20.0, 2.0);
    ui.add_space(4.0);
    if matches!(source, Source::Level(level) if level.has_objects()) {
        let mut writes = !options.skip_objects;
        ui.checkbox(&mut writes, "Add the objects to the code");
        options.skip_objects = !writes;
    }
    ui.checkbox(&mut options.dither, "Dither colours that the palette lacks");
    let link = egui::Checkbox::new(&mut options.link, "Import it again whenever it is saved");
    ui.add_enabled(can_link, link).on_disabled_hover_text("Save the cart first");
    // It is always there, so that it never comes up under a pointer that was aimed at another.
    ui.add_space(6.0);
    let matters = plan.report.needs_overwrite || options.overwrite;
    let overwrite = egui::Checkbox::new(&mut options.overwrite, "Overwrite what is in use");
    ui.add_enabled(matters, overwrite).on_disabled_hover_text("Nothing in use is in the way");
}

pub fn row(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui)) {
    ui.add(egui::Label::new(egui::RichText::new(name).weak()).truncate());
    ui.horizontal(controls);
    ui.end_row();
}

fn one_of<T: Copy + PartialEq>(
    ui: &mut Ui,
    chosen: &mut Option<T>,
    planned: Option<T>,
    all: &[(T, &str)],
) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for &(value, name) in all {
        if ui.selectable_label(chosen.or(planned) == Some(value), name).clicked() {
            *chosen = Some(value);
        }
    }
}

fn place(ui: &mut Ui, plan: &Plan, options: &mut Options) {
    match plan.focus {
        Some((Layer::Map, area)) => row(ui, "At cell", |ui| {
            let (mut x, mut y) = options.at.unwrap_or(area.corner());
            let across =
                ui.add(DragValue::new(&mut x).range(0..=127).speed(0.3)).accessible_name("Column");
            let down =
                ui.add(DragValue::new(&mut y).range(0..=63).speed(0.3)).accessible_name("Row");
            if across.changed() || down.changed() {
                options.at = Some((x, y));
            }
            ui.weak("or click the map");
        }),
        Some((Layer::Sheet, area)) => row(ui, "At sprite", |ui| {
            let mut sprite = options.sprite.unwrap_or(sprites::number((area.x / 8, area.y / 8)));
            if ui
                .add(DragValue::new(&mut sprite).speed(0.2))
                .accessible_name("First sprite")
                .changed()
            {
                options.sprite = Some(sprite);
            }
            ui.weak("or click the sheet");
        }),
        // The row stays, so that those below it do not move.
        Some((Layer::Label, _)) => row(ui, "At", |ui| _ = ui.weak("the label")),
        None => row(ui, "At", |ui| _ = ui.weak("no place")),
    }
}

fn flags(ui: &mut Ui, plan: &Plan, options: &mut Options) {
    let names = FlagName::all(&plan.cart);
    for (property, &planned) in plan
        .options
        .flags
        .iter()
        .filter(|(name, flag)| flag.is_none_or(|it| **name != format!("flag{it}")))
    {
        let text = |flag: Option<u8>| match flag.map(|flag| (flag, &names[usize::from(flag)])) {
            Some((flag, name)) if name.is_empty() || name == property => format!("Flag {flag}"),
            Some((flag, name)) => format!("Flag {flag}, {name}"),
            None => "No flag".into(),
        };
        let now = options.flags.get(property).copied().unwrap_or(planned);
        row(ui, property, |ui| {
            let list = ComboBox::from_id_salt(property)
                .height(320.0)
                .selected_text(text(now))
                .show_ui(ui, |ui| {
                    for flag in (0..8).map(Some).chain([None]) {
                        if ui.selectable_label(flag == now, text(flag)).clicked() {
                            options.flags.insert(property.clone(), flag);
                        }
                    }
                });
            list.response.accessible_name(format!("Flag for {property}"));
        });
    }
}
