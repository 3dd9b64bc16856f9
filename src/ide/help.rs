//! The sheet of keys.

use egui::{Context, RichText, Ui};

use super::commands::Menu;
use super::{fonts, widgets};

const GAME_KEYS: [(&str, &str); 3] = [
    ("Player 1", "Arrows, Z, X"),
    ("Player 2", "E S D F, Shift, Tab"),
    ("Pause menu", "Enter or P"),
];

/// Returns whether it was closed.
pub fn shortcuts(ctx: &Context) -> bool {
    let mut closed = false;
    let dismissed = widgets::dialog(ctx, "Keyboard shortcuts", 780.0, |ui| {
        let height = ctx.content_rect().height() - 200.0;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing = egui::vec2(28.0, 0.0);
                ui.columns_const(|[first, second, third]| {
                    [Menu::File, Menu::Cart].into_iter().for_each(|menu| menu_keys(first, menu));
                    [Menu::Edit, Menu::Help].into_iter().for_each(|menu| menu_keys(second, menu));
                    menu_keys(third, Menu::View);
                    section(
                        third,
                        "In the game",
                        GAME_KEYS.map(|(name, keys)| (name, keys.into())),
                    );
                });
            },
        );
        widgets::dialog_buttons(ui, |ui| closed = ui.button("Close").clicked());
    });
    closed || dismissed
}

fn menu_keys(ui: &mut Ui, menu: Menu) {
    let keys: Vec<_> = menu.groups().flatten().map(|it| (it.name(), it.key_text(ui))).collect();
    section(ui, &menu.name(), keys);
}

fn section(ui: &mut Ui, title: &str, keys: impl IntoIterator<Item = (&'static str, String)>) {
    ui.label(RichText::new(title).font(fonts::strong(12.0)).weak());
    ui.add_space(4.0);
    for (name, key) in keys {
        ui.horizontal(|ui| {
            ui.label(name);
            widgets::from_right(ui, |ui| ui.label(RichText::new(key).small().weak()));
        });
    }
    ui.add_space(16.0);
}
