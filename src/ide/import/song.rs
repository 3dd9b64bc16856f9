//! The import dialog's picture and choices for a MIDI file.

use egui::{
    Align2, ComboBox, DragValue, FontId, Grid, Key, Modifiers, Role, Sense, Stroke, Ui, WidgetInfo,
    vec2,
};

use super::choices::row;
use crate::convert::import::{Plan, count};
use crate::convert::midi::{Options, Song, Summary, grid_name};
use crate::ide::sound::{Player, song_overview};
use crate::ide::{icons, theme, widgets};
use crate::synth::{Cue, pattern_timing};

const HEIGHT: f32 = 256.0;
const PARTS_WIDTH: f32 = 384.0;

fn summary(plan: &Plan) -> Option<&Summary> {
    plan.song.as_ref()?.as_ref().ok()
}

/// The parts, beside the result. A click in that plays from there.
pub fn preview(ui: &mut Ui, song: &Song, plan: &Plan, options: &mut Options) {
    let (space, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let left = egui::UiBuilder::new().max_rect(space.with_max_x(space.left() + PARTS_WIDTH - 12.0));
    let is_toggled = !ui.ctx().text_edit_focused()
        && ui.input_mut(|it| it.consume_key(Modifiers::NONE, Key::Space));
    let area = egui::ScrollArea::vertical().id_salt("parts").auto_shrink(false);
    area.show(&mut ui.new_child(left), |ui| parts(ui, song, summary(plan), options));

    let (colours, player, right) =
        (theme::colours(ui), Player::of(ui), space.with_min_x(space.left() + PARTS_WIDTH + 10.0));
    let (picture, bar) = right.split_top_bottom_at_y(right.bottom() - 30.0);
    ui.painter().rect_filled(picture, theme::RADIUS, colours.bar);
    player.prepare();
    let Some(Summary { patterns, .. }) = summary(plan) else {
        ui.painter().text(
            picture.center(),
            Align2::CENTER_CENTER,
            "Nothing to play",
            FontId::proportional(12.0),
            colours.muted,
        );
        return player.stop();
    };
    let (rom, is_playing) = (&plan.cart.rom, player.is_playing_other());
    let places = song_overview(ui.painter(), picture.shrink(6.0), rom, patterns.clone());
    let length = |pattern: u8| pattern_timing(&rom[..], pattern).map_or(1, |it| it.1) as f32;
    if let Some(now) = player.other_position().filter(|it| patterns.contains(&it.pattern)) {
        let place = places[usize::from(now.pattern - patterns.start)];
        let x = place.left() + place.width() * now.ticks as f32 / length(now.pattern);
        ui.painter().vline(x, picture.y_range(), Stroke::new(1.5, colours.good));
    }
    let response = ui.interact(picture, ui.scope_id().with("result"), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The result"));
    let clicked = response.interact_pointer_pos().filter(|_| response.clicked()).and_then(|at| {
        let (pattern, place) = patterns.clone().zip(&places).find(|it| at.x < it.1.right())?;
        Some(Cue::Song {
            pattern,
            ticks: ((at.x - place.left()) / place.width() * length(pattern)) as u32,
        })
    });
    let builder = egui::UiBuilder::new()
        .max_rect(bar)
        .layout(egui::Layout::left_to_right(egui::Align::Center));
    let bar = &mut ui.new_child(builder);
    let (icon, name) =
        if is_playing { (icons::STOP, "Stop listening") } else { (icons::PLAY, "Listen") };
    let is_toggled = widgets::icon_button(bar, icon, name).clicked() || is_toggled;
    bar.weak("Space plays the result; click it to play from there");
    match (is_toggled, is_playing) {
        (true, true) => player.stop(),
        (true, false) => {
            player.play_other(rom, Some(Cue::Song { pattern: patterns.start, ticks: 0 }))
        }
        _ if is_playing || clicked.is_some() => player.play_other(rom, clicked),
        _ => {}
    }
}

fn parts(ui: &mut Ui, song: &Song, summary: Option<&Summary>, options: &mut Options) {
    ui.spacing_mut().item_spacing.y = 3.0;
    for (index, part) in song.parts.iter().enumerate() {
        ui.horizontal(|ui| {
            widgets::from_right(ui, |ui| {
                let planned = summary.map_or(0, |it| it.octaves[index]);
                let mut octave = options.octaves.get(&index).copied().unwrap_or(planned);
                if part.is_drums {
                    ui.add_sized(
                        [78.0, 22.0],
                        egui::Label::new(egui::RichText::new("drum kit").weak()),
                    );
                } else {
                    let drag =
                        DragValue::new(&mut octave).range(-4..=4).speed(0.03).prefix("Octave ");
                    if ui
                        .add_sized([78.0, 22.0], drag)
                        .accessible_name(format!("Octave of part {}", index + 1))
                        .changed()
                    {
                        options.octaves.insert(index, octave);
                    }
                }
                let tally = summary.map(|it| it.parts[index]).unwrap_or_default();
                ui.weak(match tally.kept + tally.dropped {
                    _ if options.muted.contains(&index) => {
                        format!("{} left out", count(part.notes.len(), "note"))
                    }
                    0 if summary.is_some() => "none in these bars".into(),
                    0 => count(part.notes.len(), "note"),
                    all => format!("{} of {}", tally.kept, count(all, "note")),
                });
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                    let mut is_heard = !options.muted.remove(&index);
                    ui.checkbox(&mut is_heard, format!("{}. {}", index + 1, part.name));
                    options.muted.extend((!is_heard).then_some(index));
                });
            });
        });
    }
}

pub fn choices(ui: &mut Ui, song: &Song, plan: &Plan, options: &mut Options) {
    let number = |ui: &mut Ui, value: &mut usize, range, name: &str| {
        ui.add(DragValue::new(value).range::<usize>(range).speed(0.1))
            .accessible_name(name)
            .changed()
    };
    Grid::new("choices").num_columns(2).min_col_width(80.0).spacing([8.0, 4.0]).show(ui, |ui| {
        row(ui, "Grid", |ui| {
            let automatic = || {
                summary(plan).map_or("Automatic".into(), |it| {
                    format!("Automatic: {}", grid_name(it.grid).to_lowercase())
                })
            };
            let list = ComboBox::from_id_salt("grid").width(230.0).height(320.0);
            let list = list.selected_text(options.grid.map_or_else(automatic, grid_name)).show_ui(
                ui,
                |ui| {
                    ui.selectable_value(&mut options.grid, None, "Automatic");
                    for grid in [1, 2, 3, 4, 6, 8, 12, 16] {
                        ui.selectable_value(&mut options.grid, Some(grid), grid_name(grid));
                    }
                },
            );
            list.response.accessible_name("Grid of rows");
        });
        row(ui, "Bars", |ui| {
            let all = song.bars.len();
            let (mut first, mut last) = options.bars.clone().unwrap_or(1..=all).into_inner();
            let mut is_changed = number(ui, &mut first, 1..=all, "First bar");
            ui.weak("to");
            is_changed |= number(ui, &mut last, first..=all, "Last bar");
            ui.weak(format!("of {all}"));
            let late = summary(plan).filter(|it| it.empty_bars > 0);
            if let Some(bar) = late.map(|it| it.bars.start() + it.empty_bars)
                && ui
                    .button(format!("Skip to {bar}"))
                    .on_hover_text("The bars before it are empty")
                    .clicked()
            {
                (first, is_changed) = (bar, true);
            }
            if is_changed {
                options.bars = Some(first..=last);
            }
        });
        row(ui, "Leave", |ui| {
            number(ui, &mut options.spare_channels, 0..=3, "Spare channels");
            ui.weak("channels for the game's sounds");
        });
        row(ui, "Use at most", |ui| {
            let mut slots = options.slots.or(summary(plan).map(|it| it.budget)).unwrap_or(64);
            if number(ui, &mut slots, 0..=64, "Most sfx") {
                options.slots = Some(slots);
            }
            ui.weak("of the free sfx");
        });
    });
    (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.y) = (20.0, 2.0);
    ui.add_space(4.0);
    ui.checkbox(&mut options.loops, "Loop the song");
    let mut arpeggios = !options.skips_arpeggios;
    ui.checkbox(&mut arpeggios, "Play chords that do not fit as arpeggios");
    options.skips_arpeggios = !arpeggios;
    if song.has_tempo_changes() {
        ui.checkbox(&mut options.is_tempo_steady, "Ignore changes of tempo");
    }
}
