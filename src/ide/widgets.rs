//! Themed widgets that the shell and every editor share.

use egui::text::{CCursor, CCursorRange};
use egui::{
    Align, Align2, Button, Color32, ColorImage, FontId, Frame, Id, Layout, Margin, Modal, Rect,
    Response, RichText, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2,
};

use super::commands::Command;
use super::fonts;
use super::theme::{self, RADIUS};
use crate::cart::{Picture, palette};

/// The height of the strip at the top of each panel, so that they line up across the window.
pub const HEADER_HEIGHT: f32 = 36.0;

/// That strip, with a rule under it.
pub fn header<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let colours = theme::colours(ui);
    let rect = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), HEADER_HEIGHT));
    ui.painter().rect_filled(rect, 0, colours.panel);
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, Stroke::new(1.0, colours.border));
    let inside = egui::UiBuilder::new().max_rect(rect.shrink2(vec2(6.0, 0.0)));
    let result = contents(&mut ui.new_child(inside.layout(Layout::left_to_right(Align::Center))));
    ui.advance_cursor_after_rect(rect.with_max_y(rect.max.y - ui.spacing().item_spacing.y));
    result
}

/// Adds widgets from the right-hand end of a row.
pub fn from_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

pub fn caption(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    section(ui, text);
}

/// The heading of a group of rows.
pub fn section(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(fonts::strong(12.0)).weak());
}

/// What an empty panel says.
pub fn hint(ui: &mut Ui, text: &str) {
    Frame::new().inner_margin(12).show(ui, |ui| ui.label(RichText::new(text).small().weak()));
}

/// A square button with only an icon, which `name` explains to the eye and to screen readers.
pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    lit_button(ui, icon, name, false).on_hover_text(name)
}

/// An icon button whose tooltip has the command's name and key.
pub fn command_button(ui: &mut Ui, icon: &str, command: Command) -> Response {
    with_key_tip(lit_button(ui, icon, command.name(), false), command)
}

pub fn with_key_tip(response: Response, command: Command) -> Response {
    response.on_hover_ui(|ui| {
        ui.horizontal(|ui| {
            ui.label(command.name());
            ui.weak(command.key_text(ui));
        });
    })
}

/// An icon, or a letter or two, that is lit while it is on.
pub fn lit_button(ui: &mut Ui, icon: &str, name: &str, is_on: bool) -> Response {
    let colours = theme::colours(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(26.0, 26.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_on, name));
    let (fill, colour) = match (is_on, response.hovered() || response.has_focus()) {
        (true, _) => (colours.accent.gamma_multiply(0.18), colours.accent),
        (_, true) => (colours.hover, colours.text),
        _ => (Color32::TRANSPARENT, colours.muted),
    };
    ui.painter().rect_filled(rect, RADIUS, fill);
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        icon,
        FontId::proportional(13.0),
        colour,
    );
    response
}

/// The button that a view or a dialog most expects.
pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    let colours = theme::colours(ui);
    let text = RichText::new(text).font(fonts::strong(13.0)).color(colours.on_accent);
    ui.add(Button::new(text).fill(colours.accent))
}

/// One of a row of tabs. `prefix` is an icon or a number.
pub fn tab(ui: &mut Ui, prefix: &str, name: &str, selected: bool) -> Response {
    const PADDING: f32 = 10.0;
    const GAP: f32 = 6.0;
    let colours = theme::colours(ui);
    let layout = |text: &str| {
        ui.painter().layout_no_wrap(text.into(), FontId::proportional(13.0), Color32::PLACEHOLDER)
    };
    let (first, second) = (layout(prefix), layout(name));
    let name_x =
        PADDING + first.size().x + if name.is_empty() || prefix.is_empty() { 0.0 } else { GAP };
    let size = vec2(name_x + second.size().x + PADDING, ui.available_height().min(40.0));
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let label = if name.is_empty() { prefix } else { name };
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, selected, label));

    let lit = selected || response.hovered() || response.has_focus();
    let top = rect.center().y - first.size().y / 2.0;
    let painter = ui.painter();
    let prefix_colour = if selected { colours.accent } else { colours.faint };
    painter.galley(pos2(rect.left() + PADDING, top), first, prefix_colour);
    painter.galley(
        pos2(rect.left() + name_x, top),
        second,
        if lit { colours.text } else { colours.muted },
    );
    if selected {
        let underline = rect.with_min_y(rect.bottom() - 2.0).shrink2(vec2(4.0, 0.0));
        painter.rect_filled(underline, 1, colours.accent);
    }
    response
}

/// A full-width line of a list, with `detail` at its right-hand end.
pub fn row(ui: &mut Ui, name: &str, detail: &str, selected: bool) -> Response {
    let colours = theme::colours(ui);
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, name));
    if selected || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, RADIUS, colours.raised);
    }
    let inside = rect.shrink2(vec2(8.0, 0.0));
    let font = FontId::proportional(11.0);
    let detail =
        ui.painter().text(inside.right_center(), Align2::RIGHT_CENTER, detail, font, colours.faint);
    let colour = if selected { colours.text } else { colours.muted };
    clipped_text(
        ui,
        inside.with_max_x(detail.left() - 6.0),
        name,
        FontId::proportional(13.0),
        colour,
    );
    response
}

pub const ROW_HEIGHT: f32 = 24.0;

/// Paints one line of text in `rect`, ending it with an ellipsis if it does not fit.
pub fn clipped_text(ui: &Ui, rect: Rect, text: &str, font: FontId, colour: Color32) {
    let mut job = egui::text::LayoutJob::simple_singleline(text.into(), font, colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width());
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(rect.left_center() - vec2(0.0, galley.size().y / 2.0), galley, colour);
}

/// A one-line text field that keeps the focus on Enter.
pub fn field(text: &mut String, id: Id) -> egui::TextEdit<'_> {
    egui::TextEdit::singleline(text).id(id).margin(Margin::symmetric(8, 5)).return_key(None)
}

/// The same for Lua, as wide as there is room.
pub fn code_field(text: &mut String, id: Id) -> egui::TextEdit<'_> {
    field(text, id).font(FontId::monospace(12.0)).desired_width(f32::INFINITY)
}

/// Focuses that field, with these characters of it selected.
pub fn focus_field(ui: &Ui, id: Id, selected: std::ops::Range<usize>) {
    let mut state = egui::TextEdit::load_state(ui, id).unwrap_or_default();
    let [start, end] = [selected.start, selected.end].map(CCursor::new);
    state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
    state.store(ui, id);
    ui.memory_mut(|memory| memory.request_focus(id));
}

/// A modal dialog. Returns whether Esc or a click outside dismissed it.
pub fn dialog(
    ctx: &egui::Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui),
) -> bool {
    let frame = Frame::window(&ctx.global_style()).fill(theme::colours(ctx).surface);
    // Hung from the top, so that no control moves from under the pointer when it grows.
    let top = vec2(0.0, (ctx.content_rect().height() * 0.2 - 80.0).max(8.0));
    let area = Modal::default_area(Id::unique(title)).anchor(egui::Align2::CENTER_TOP, top);
    let modal =
        Modal::new(Id::unique(title)).area(area).frame(frame.inner_margin(Margin::same(20)));
    let shown = modal.backdrop_color(Color32::from_black_alpha(140)).show(ctx, |ui| {
        ui.set_width(width);
        ui.heading(title);
        ui.add_space(6.0);
        contents(ui);
        shield(ui);
    });
    shown.should_close()
}

/// While a menu or a list is open, covers all that `ui` has shown, so that the click that closes
/// it does nothing else.
pub fn shield(ui: &Ui) {
    if egui::Popup::is_any_open(ui) {
        ui.interact(ui.clip_rect(), ui.scope_id().with("shield"), Sense::CLICK | Sense::DRAG);
    }
}

/// A dialog's buttons, the first of them rightmost.
pub fn dialog_buttons(ui: &mut Ui, buttons: impl FnOnce(&mut Ui)) {
    ui.add_space(10.0);
    ui.horizontal(|ui| from_right(ui, buttons));
}

pub fn colour(index: u8) -> Color32 {
    let [red, green, blue] = palette::rgb(index);
    Color32::from_rgb(red, green, blue)
}

pub fn image(picture: &Picture) -> ColorImage {
    ColorImage::new([128, 128], picture.iter().map(|&index| colour(index)).collect())
}

/// The largest square in the middle of `space` that gives each of 128 pixels the same whole
/// number of the display's own.
pub fn crisp_square(ui: &Ui, space: Rect) -> Rect {
    use egui::emath::GuiRounding;
    let density = ui.pixels_per_point();
    let side = (space.size().min_elem() * density / 128.0).floor().max(1.0) * 128.0 / density;
    let corner = space.center() - vec2(side, side) / 2.0;
    Rect::from_min_size(corner.round_to_pixels(density), vec2(side, side))
}

pub fn paint_texture(ui: &Ui, texture: &egui::TextureHandle, rect: Rect, tint: Color32) {
    ui.painter().image(
        texture.id(),
        rect,
        Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
        tint,
    );
}
