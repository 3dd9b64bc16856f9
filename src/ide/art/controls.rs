//! Small widgets of the art and sound editors.

use egui::{
    Align2, Button, Color32, FontId, Frame, Margin, Popup, PopupCloseBehavior, Response, Role,
    Sense, Stroke, Ui, WidgetInfo, vec2,
};

use super::textures::GridTexture;
use crate::edit::art::Area;
use crate::ide::commands::{Command, Menu};
use crate::ide::{fonts, icons, notices, theme, widgets};

/// A button for a command, which is added to `commands` when it is clicked.
pub fn command(
    ui: &mut Ui,
    icon: &str,
    command: Command,
    is_on: bool,
    commands: &mut Vec<Command>,
) {
    let button =
        widgets::with_key_tip(widgets::lit_button(ui, icon, command.name(), is_on), command);
    commands.extend(button.clicked().then_some(command));
}

/// A panel that opens from a button and stays until a click outside it.
pub fn popup(button: &Response, contents: impl FnOnce(&mut Ui)) {
    Popup::from_toggle_button_response(button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(contents);
}

/// The commands of the art menu that `can` allows.
pub fn more_menu(ui: &mut Ui, can: impl Fn(Command) -> bool, commands: &mut Vec<Command>) {
    Popup::menu(&widgets::icon_button(ui, icons::MORE, "More")).show(|ui| {
        ui.set_width(250.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        menu_items(ui, Menu::Art, can, commands);
    });
}

pub fn menu_items(
    ui: &mut Ui,
    menu: Menu,
    can: impl Fn(Command) -> bool,
    commands: &mut Vec<Command>,
) {
    for (index, group) in menu.groups().enumerate() {
        if index > 0 {
            ui.add(egui::Separator::default().spacing(9.0));
        }
        for &command in group.iter().filter(|&&it| can(it)) {
            let item = Button::new(command.name()).shortcut_text(command.key_text(ui));
            commands.extend(ui.add(item).clicked().then_some(command));
        }
    }
}

pub fn flag_colour(flag: usize) -> Color32 {
    widgets::colour(8 + flag as u8)
}

/// A flag's lamp. `share` is how many of the chosen sprites have it, from 0 to 1.
pub fn flag_lamp(ui: &mut Ui, flag: usize, name: &str, share: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(20.0, 20.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, share == 1.0, name));
    let (colours, lit) = (theme::colours(ui), flag_colour(flag));
    let (fill, text) =
        if share == 1.0 { (lit, Color32::BLACK) } else { (colours.raised, colours.muted) };
    let rim = if share > 0.0 || response.hovered() { lit } else { colours.hover };
    ui.painter().circle(rect.center(), 9.0, fill, Stroke::new(1.0, rim));
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, flag, FontId::proportional(11.0), text);
    response
}

/// A block of sprites in a square, at a whole scale if one fits.
pub fn thumbnail(ui: &mut Ui, sheet: &GridTexture, block: Area, side: f32, name: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(side, side), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let (pixels, density) = (block.times(8), ui.pixels_per_point());
    let scale = side * density / pixels.width.max(pixels.height) as f32;
    let size = super::viewport::to_vec(pixels.size()) * scale.floor().max(scale.min(1.0)) / density;
    let corner = egui::emath::GuiRounding::round_to_pixels(rect.center() - size / 2.0, density);
    ui.painter().rect_filled(rect, 2, sheet.colour(0));
    sheet.paint_over(ui.painter(), pixels, egui::Rect::from_min_size(corner, size), 1.0);
    response
}

/// A caption with buttons at its right-hand end.
pub fn section(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        ui.label(egui::RichText::new(title).font(fonts::strong(12.0)).weak());
        ui.spacing_mut().item_spacing.x = 2.0;
        widgets::from_right(ui, buttons);
    });
}

pub fn note(ui: &mut Ui, text: &str) {
    ui.label(egui::RichText::new(text).small().weak());
}

/// The scrolling part of a navigator, under the sheet. While some is cut off, a button says so.
pub fn details(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    const MARGIN: i8 = 10;
    let id = ui.scope_id().with("more below");
    let is_asked = ui.ctx().read_response(id).is_some_and(|it| it.clicked());
    let shown = egui::ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, |ui| {
        if is_asked {
            ui.scroll_with_delta(vec2(0.0, -0.8 * ui.clip_rect().height()));
        }
        ui.spacing_mut().item_spacing.y = 4.0;
        let margin = Margin { top: 0, ..Margin::same(MARGIN) };
        Frame::new().inner_margin(margin).show(ui, contents);
    });
    let (view, colours) = (shown.inner_rect, theme::colours(ui));
    let hidden = shown.content_size.y - shown.state.clamped_offset().y - view.height();
    if hidden > f32::from(MARGIN) {
        let rect = view.with_min_y(view.bottom() - 16.0);
        let more = ui.interact(rect, id, Sense::click());
        more.widget_info(|| WidgetInfo::labeled(Role::Button, true, "More below"));
        let (text, font) = (format!("More {}", icons::CHEVRON_DOWN), FontId::proportional(11.0));
        ui.painter().rect_filled(
            rect,
            0,
            if more.hovered() { colours.hover } else { colours.raised },
        );
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, font, colours.muted);
    }
}

/// A strip along the bottom of an editor.
pub fn bottom_bar(ui: &mut Ui, name: &'static str, height: f32, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(theme::colours(ui).panel).inner_margin(8);
    let panel = egui::Panel::bottom(name).frame(frame).resizable(false).exact_size(height + 17.0);
    let shown = panel.show(ui, |ui| ui.horizontal_top(contents));
    notices::keep_above(ui, shown.response.rect.height());
}

pub fn name_field(ui: &mut Ui, text: &mut String, label: &str, width: f32) -> Response {
    let field = widgets::field(text, ui.scope_id().with(label))
        .return_key(egui::KeyboardShortcut::new(egui::Modifiers::NONE, egui::Key::Enter));
    ui.add(field.char_limit(40).desired_width(width)).accessible_name(label)
}
