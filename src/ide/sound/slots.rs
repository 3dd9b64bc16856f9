//! The sfx editor's navigator: every slot as a thumbnail, and what uses the chosen one.

use egui::{Align2, FontId, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use super::{Desk, paint};
use crate::edit::Step;
use crate::edit::sound::{Callee, Names, Uses, number_list, sfx};
use crate::ide::art::{controls, edit};
use crate::ide::editor::{Bench, Request};
use crate::ide::{theme, widgets};

const ACROSS: u8 = 8;

pub fn ui(ui: &mut Ui, chosen: &mut u8, desk: &mut Desk, bench: &mut Bench) {
    let (names, free) = (Names::of(bench.workspace.cart()), desk.free_slots(bench.workspace));
    widgets::header(ui, |ui| {
        ui.add_space(4.0);
        ui.label(format!("Sfx {chosen}"));
        widgets::from_right(ui, |ui| {
            let button = widgets::icon_button(ui, crate::ide::icons::PLUS, "Go to a free sfx");
            *chosen = free.first().copied().filter(|_| button.clicked()).unwrap_or(*chosen);
            ui.weak(format!("{} free", free.len()));
        });
    });
    controls::details(ui, |ui| {
        ui.add_space(8.0);
        thumbnails(ui, chosen, &names, &free, desk, bench);
        controls::section(ui, "Name", |_| {});
        let mut name = names.get(*chosen).to_owned();
        if controls::name_field(ui, &mut name, "Sfx name", f32::INFINITY).changed() {
            edit(bench, "Name an sfx", Step::Open, |cart| Names::set(cart, *chosen, &name));
        }
        uses(ui, *chosen, &names, desk, bench);
    });
}

fn thumbnails(
    ui: &mut Ui,
    chosen: &mut u8,
    names: &Names,
    free: &[u8],
    desk: &mut Desk,
    bench: &Bench,
) {
    let (colours, inks, rom) = (theme::colours(ui), paint::inks(ui), super::rom(bench));
    let width = ((ui.available_width() + 2.0) / f32::from(ACROSS)).floor();
    let size = vec2(width, width.min(40.0) + 4.0);
    let (area, _) =
        ui.allocate_exact_size(size * f32::from(ACROSS) - vec2(2.0, 2.0), Sense::hover());
    let playing = desk.player.hearing().sfx.map(|it| it.0);
    for number in sfx::all() {
        let corner = area.min + vec2((number % ACROSS).into(), (number / ACROSS).into()) * size;
        let rect = Rect::from_min_size(corner, size - vec2(2.0, 2.0));
        let response = ui.interact(rect, ui.scope_id().with(number), Sense::CLICK);
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, true, number == *chosen, format!("Slot {number}"))
        });
        let is_free = free.contains(&number);
        let fill = if response.hovered() {
            colours.hover
        } else if is_free {
            colours.surface
        } else {
            colours.raised
        };
        ui.painter().rect_filled(rect, 3, fill);
        let inside = rect.shrink(2.0);
        let ink = if is_free { colours.faint } else { colours.muted };
        let caption = format!("{number} {}", names.get(number));
        let text = ui.painter_at(inside).text(
            inside.left_top(),
            Align2::LEFT_TOP,
            caption,
            FontId::proportional(9.0),
            ink,
        );
        paint::thumbnail(ui.painter(), &inks, inside.with_min_y(text.bottom() - 1.0), rom, number);
        let rim = if playing == Some(number) {
            Some(colours.good)
        } else {
            (number == *chosen).then_some(colours.accent)
        };
        rim.inspect(|&it| {
            _ = ui.painter().rect_stroke(rect, 3, Stroke::new(1.5, it), StrokeKind::Inside)
        });
        if response.double_clicked() {
            desk.player.play(rom, crate::synth::Cue::Sfx { number, row: 0 });
        }
        if response.on_hover_ui(|ui| _ = ui.label(names.title(number))).clicked() {
            *chosen = number;
        }
    }
}

fn uses(ui: &mut Ui, number: u8, names: &Names, desk: &mut Desk, bench: &Bench) {
    let calls = desk.calls(bench.workspace);
    let uses = Uses::of(super::rom(bench), &calls, number);
    controls::section(ui, "Used in", |_| {});
    ui.spacing_mut().item_spacing.y = 0.0;
    if uses.is_empty() {
        controls::note(ui, &format!("Nothing names it. Play it in the game with sfx({number})."));
    }
    if let Some(&first) = uses.patterns.first() {
        let plural = if uses.patterns.len() == 1 { "" } else { "s" };
        let name = format!("Pattern{plural} {}", number_list(uses.patterns));
        if widgets::row(ui, &name, "music", false).clicked() {
            desk.request = Some(Request::ShowPattern(first));
        }
    }
    for player in uses.players {
        if widgets::row(ui, &names.title(player), "as an instrument", false).clicked() {
            desk.request = Some(Request::ShowSfx(player));
        }
    }
    let unsure = calls.naming(Callee::Sfx, None).take(3).map(|call| (call, "perhaps: "));
    for (call, doubt) in uses.calls.into_iter().take(50).map(|call| (call, "")).chain(unsure) {
        if widgets::row(ui, &format!("{doubt}{}", call.text), &call.place.to_string(), false)
            .clicked()
        {
            desk.request = Some(Request::ShowCode(call.place.clone()));
        }
    }
}
