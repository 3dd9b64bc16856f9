//! The sheet of keys.

use egui::{Context, RichText, Ui};

use super::commands::Menu;
use super::settings::{self, Button, Settings};
use super::widgets;

/// Returns whether it was closed.
pub fn shortcuts(ctx: &Context) -> bool {
    let mut closed = false;
    let dismissed = widgets::dialog(ctx, "Keyboard shortcuts", 780.0, |ui| {
        let height = ctx.content_rect().height() - 200.0;
        ui.spacing_mut().scroll.floating_allocated_width = 14.0;
        let area = egui::ScrollArea::vertical().auto_shrink(false);
        area.max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.set_width(ui.available_width() - 14.0);
            ui.spacing_mut().item_spacing = egui::vec2(28.0, 0.0);
            ui.spacing_mut().interact_size.y = 22.0;
            ui.columns_const(|[first, second, third]| {
                let (settings, mut columns) = (settings::of(ctx), [first, second, third]);
                let menus = Menu::ALL.map(|menu| (menu.name(), menu_keys(ctx, menu)));
                let players = [0, 1].map(|player| {
                    (format!("Player {}", player + 1), player_keys(&settings, player))
                });
                for (title, keys) in menus.into_iter().chain(players) {
                    let shortest =
                        columns.iter_mut().min_by_key(|column| column.cursor().top() as i32);
                    shortest.into_iter().for_each(|column| section(column, &title, &keys));
                }
            });
        });
        widgets::dialog_buttons(ui, |ui| closed = ui.button("Close").clicked());
    });
    closed || dismissed
}

fn menu_keys(ctx: &Context, menu: Menu) -> Vec<(String, String)> {
    menu.groups().flatten().map(|it| (it.name().into(), it.key_text(ctx))).collect()
}

fn player_keys(settings: &Settings, player: usize) -> Vec<(String, String)> {
    let keys = |button| {
        settings
            .key_map()
            .keys(player, button)
            .iter()
            .map(|key| key.name())
            .collect::<Vec<_>>()
            .join(", ")
    };
    Button::ALL.map(|button| (button.name(), keys(button))).into()
}

fn section(ui: &mut Ui, title: &str, keys: &[(String, String)]) {
    widgets::section(ui, title);
    ui.add_space(4.0);
    for (name, key) in keys.iter().filter(|(_, key)| !key.is_empty()) {
        ui.horizontal(|ui| {
            ui.label(name);
            widgets::from_right(ui, |ui| ui.label(RichText::new(key).small().weak()));
        });
    }
    ui.add_space(16.0);
}
