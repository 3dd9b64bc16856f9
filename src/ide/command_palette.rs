//! Any command, found by typing part of its name.

use egui::{Align2, Context, Frame, Id, Key, Modal, Modifiers, ScrollArea, vec2};

use super::commands::{Command, Menu};
use super::{theme, widgets};

const WIDTH: f32 = 480.0;
const MOST_ROWS: f32 = 12.0;

pub struct CommandPalette {
    /// What could be done when it was opened.
    commands: Vec<(Menu, Command)>,
    query: String,
    selected: usize,
}

pub enum Picked {
    Command(Command),
    Nothing,
}

impl CommandPalette {
    pub fn new(can: impl Fn(Command) -> bool) -> CommandPalette {
        let all = Menu::ALL
            .into_iter()
            .flat_map(|menu| menu.groups().flatten().map(move |&it| (menu, it)));
        let commands = all.filter(|&(_, it)| it != Command::Palette && can(it)).collect();
        CommandPalette { commands, query: String::new(), selected: 0 }
    }

    /// Those whose name or menu holds every word typed, the closest first.
    fn matches(&self) -> Vec<Command> {
        let query = self.query.trim().to_lowercase();
        let ranked = self.commands.iter().filter_map(|&(menu, command)| {
            let name = command.name().trim_end_matches('…').to_lowercase();
            let whole = format!("{} {name}", menu.name().to_lowercase());
            let rank = (name != query, !name.starts_with(&query), !name.contains(&query));
            query.split_whitespace().all(|word| whole.contains(word)).then_some((rank, command))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, command)| command).collect()
    }

    pub fn ui(&mut self, ctx: &Context) -> Option<Picked> {
        let id = Id::unique("command palette");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 64.0));
        let frame =
            Frame::window(&ctx.global_style()).fill(theme::colours(ctx).surface).inner_margin(8);
        let modal = Modal::new(id)
            .area(area)
            .frame(frame)
            .backdrop_color(egui::Color32::from_black_alpha(60));
        let shown = modal.show(ctx, |ui| {
            ui.set_width(WIDTH);
            let count = |key| {
                ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize
            };
            let (steps, is_entered) =
                (count(Key::ArrowDown) - count(Key::ArrowUp), count(Key::Enter) > 0);
            let field_id = Id::unique("command query");
            super::editor::hold_focus(ui, field_id);
            let field = widgets::field(&mut self.query, field_id).hint_text("Type a command");
            let has_changed =
                ui.add(field.desired_width(f32::INFINITY)).accessible_name("Command").changed();
            let matches = self.matches();
            let from = if has_changed { 0 } else { self.selected as isize };
            self.selected = (from + steps).rem_euclid(matches.len().max(1) as isize) as usize;
            if matches.is_empty() {
                widgets::hint(ui, "No command of that name can be done now.");
            }
            let mut picked = matches.get(self.selected).copied().filter(|_| is_entered);
            ui.spacing_mut().item_spacing.y = 0.0;
            let height = (matches.len() as f32).min(MOST_ROWS) * widgets::ROW_HEIGHT;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                for (index, &command) in matches.iter().enumerate() {
                    let row = widgets::row(
                        ui,
                        command.name(),
                        &command.key_text(ui),
                        index == self.selected,
                    );
                    if index == self.selected && (steps != 0 || has_changed) {
                        row.scroll_to_me(None);
                    }
                    picked = row.clicked().then_some(command).or(picked);
                }
            });
            picked
        });
        shown.inner.map(Picked::Command).or(shown.should_close().then_some(Picked::Nothing))
    }
}
