//! The chosen sprites' flags, and where they are used.

use egui::{Frame, Margin, TextEdit, Ui};

use crate::edit::art::{Animation, Area, FlagName, Layer, sprites};
use crate::edit::{Step, Workspace, meta};
use crate::ide::art::sheet::Sheet;
use crate::ide::art::{controls, edit};
use crate::ide::editor::{Bench, Request};
use crate::ide::{theme, widgets};

pub fn flags(ui: &mut Ui, block: Area, bench: &mut Bench) {
    controls::section(ui, "Flags", |_| {});
    let mut names = FlagName::all(bench.workspace.cart());
    ui.columns(2, |columns| {
        for (flag, name) in names.iter_mut().enumerate() {
            let ui = &mut columns[flag / 4];
            (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing) =
                (20.0, egui::vec2(4.0, 1.0));
            ui.horizontal(|ui| flag_row(ui, flag, name, block, bench));
        }
    });
}

fn flag_row(ui: &mut Ui, flag: usize, name: &mut String, block: Area, bench: &mut Bench) {
    let with = sprites::numbers(block)
        .filter(|&it| sprites::flags(bench.workspace.cart(), it) >> flag & 1 != 0);
    let share = with.count() as f32 / (block.width * block.height) as f32;
    if controls::flag_lamp(ui, flag, &format!("Flag {flag}"), share).clicked() {
        edit(bench, "Set a flag", Step::Whole, |cart| {
            for sprite in sprites::numbers(block) {
                let others = sprites::flags(cart, sprite) & !(1 << flag);
                sprites::set_flags(cart, sprite, others | u8::from(share < 1.0) << flag);
            }
        });
    }
    ui.visuals_mut().weak_text_color = Some(theme::colours(ui).faint.gamma_multiply(0.7));
    let field = TextEdit::singleline(name)
        .frame(Frame::new().inner_margin(Margin::same(2)))
        .hint_text("unnamed");
    if ui.add(field.char_limit(40)).accessible_name(format!("Name of flag {flag}")).changed() {
        edit(bench, "Name a flag", Step::Open, |cart| FlagName::set(cart, flag, name));
    }
}

pub fn uses(ui: &mut Ui, sheet: &mut Sheet, workspace: &Workspace) {
    let (cart, block) = (workspace.cart(), sheet.block());
    controls::section(ui, "Used in", |_| {});
    ui.spacing_mut().item_spacing.y = 0.0;
    let (cells, mentions) =
        (sprites::cells_using(cart, block), sheet.mentions_of(block, workspace));
    let mut animations = meta::all::<Animation>(cart);
    animations.retain(|it| it.blocks().any(|frame| !frame.intersection(block).is_empty()));
    if cells.is_empty() && mentions.is_empty() && animations.is_empty() {
        return controls::note(ui, "No map cell, animation or call names it.");
    }
    if let Some(area) = Area::around(cells.iter().copied()) {
        let count = format!("{} cell{}", cells.len(), if cells.len() == 1 { "" } else { "s" });
        if widgets::row(ui, "The map", &count, false).clicked() {
            sheet.request = Some(Request::ShowArt(Layer::Map, area));
        }
    }
    for animation in animations {
        if widgets::row(ui, &animation.name, "animation", false).clicked() {
            sheet.choose(animation.block(0));
        }
    }
    sheet.mention_rows(ui, &mentions);
}
