//! The menu bar, with the editor tabs and the run buttons, and the status bar.

use egui::{Align, Button, Frame, Layout, Margin, MenuBar, Panel, RichText, Ui, vec2};

use super::app::{App, View};
use super::commands::{Command, Menu};
use super::open_cart::OpenCart;
use super::{icons, theme, widgets};

fn frame(ui: &Ui, margin: i8) -> Frame {
    Frame::new().fill(theme::colours(ui).bar).inner_margin(Margin::symmetric(margin, 0))
}

pub fn menu_bar(app: &mut App, ui: &mut Ui, commands: &mut Vec<Command>) {
    Panel::top("menu bar").frame(frame(ui, 8)).exact_size(40.0).show(ui, |ui| {
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.allocate_ui(vec2(375.0, 26.0), |ui| {
                MenuBar::new().ui(ui, |ui| {
                    ui.spacing_mut().button_padding.x = 9.0;
                    for menu in Menu::BAR {
                        ui.menu_button(menu.name(), |ui| menu_items(app, ui, menu, commands));
                    }
                });
            });
            if let View::Cart(cart) = &mut app.view {
                ui.add_space(20.0);
                editor_tabs(cart, ui);
                widgets::from_right(ui, |ui| run_buttons(app, ui, commands));
            }
        });
    });
}

fn menu_items(app: &App, ui: &mut Ui, menu: Menu, commands: &mut Vec<Command>) {
    ui.set_min_width(240.0);
    ui.visuals_mut().widgets.noninteractive.bg_stroke.color = theme::colours(ui).hover;
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().button_padding.x = 9.0;
    for (index, group) in menu.groups().enumerate() {
        if index > 0 {
            ui.add(egui::Separator::default().spacing(9.0));
        }
        for &command in group {
            let mark = if app.is_on(command) { icons::CHECK.into() } else { command.key_text(ui) };
            let item = Button::new(command.name()).shortcut_text(mark);
            if ui.add_enabled(app.can(command), item).clicked() {
                commands.push(command);
            }
        }
    }
}

fn editor_tabs(cart: &mut OpenCart, ui: &mut Ui) {
    for index in 0..cart.editors.len() {
        let editor = &cart.editors[index];
        if widgets::tab(ui, editor.icon(), editor.name(), index == cart.active).clicked() {
            cart.switch_to(index);
        }
    }
}

/// From right to left.
fn run_buttons(app: &App, ui: &mut Ui, commands: &mut Vec<Command>) {
    let paused = app.can(Command::Resume);
    for (icon, command) in [
        (if app.is_muted { icons::MUTED } else { icons::SOUND }, Command::Mute),
        (icons::STOP, Command::Stop),
        if paused { (icons::RESUME, Command::Resume) } else { (icons::PAUSE, Command::Pause) },
    ] {
        let button = |ui: &mut Ui| widgets::command_button(ui, icon, command);
        if ui.add_enabled_ui(app.can(command), button).inner.clicked() {
            commands.push(command);
        }
    }
    ui.add_space(6.0);
    let run = widgets::primary_button(ui, &format!("{}  Run", icons::PLAY)).accessible_name("Run");
    if widgets::with_key_tip(run, Command::Run).clicked() {
        commands.push(Command::Run);
    }
}

pub fn status_bar(cart: &OpenCart, ui: &mut Ui, commands: &mut Vec<Command>) {
    Panel::bottom("status bar").frame(frame(ui, 12)).exact_size(28.0).show(ui, |ui| {
        ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
        widgets::from_right(ui, |ui| {
            commands.extend(cart.meters.ui(ui).then_some(Command::ShowProblems));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                file_status(cart, ui);
                ui.add_space(12.0);
                ui.weak(cart.editors[cart.active].status());
            });
        });
    });
}

fn file_status(cart: &OpenCart, ui: &mut Ui) {
    let (project, colours) = (&cart.project, theme::colours(ui));
    let name = ui.label(project.name());
    if let Some(path) = project.path() {
        name.on_hover_text(path.display().to_string());
    }
    let (state, colour) = match project.path() {
        _ if project.workspace.has_unsaved_work() => ("Unsaved", colours.warning),
        Some(_) => ("Saved", colours.muted),
        None => ("No file yet", colours.muted),
    };
    ui.label(RichText::new(state).color(colour));
}
