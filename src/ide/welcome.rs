//! What shows when no cart is open: New, Open, recent carts and the examples.

use std::path::PathBuf;

use egui::{
    Align2, Color32, FontId, Rect, RichText, Role, ScrollArea, Sense, Stroke, TextureHandle,
    TextureOptions, Ui, WidgetInfo, vec2,
};

use super::commands::Command;
use super::task::Task;
use super::theme::{self, RADIUS};
use super::{fonts, icons, widgets};
use crate::cart::{self, Cart, Picture};
use crate::project::{Home, desktop, file_name, files};

const EXAMPLES: [(&str, &[u8]); 4] = [
    ("platformer.p8", include_bytes!("../../assets/examples/platformer.p8")),
    ("freecell.p8", include_bytes!("../../assets/examples/freecell.p8")),
    ("music.p8", include_bytes!("../../assets/examples/music.p8")),
    ("postcards.p8", include_bytes!("../../assets/examples/postcards.p8")),
];

const CARD: egui::Vec2 = vec2(144.0, 172.0);
const GAP: f32 = 12.0;
const WIDTH: f32 = 5.0 * CARD.x + 4.0 * GAP;

pub enum Choice {
    Command(Command),
    Recent(PathBuf),
    Example(Cart, &'static str),
}

enum Label {
    Unread,
    Reading(Task<Option<Box<Picture>>>),
    Read(Option<TextureHandle>),
}

pub struct Welcome {
    logo: Option<TextureHandle>,
    recent: Vec<(PathBuf, Label)>,
    examples: Vec<(&'static str, Cart, Label)>,
}

impl Welcome {
    pub fn new(home: &Home) -> Welcome {
        let examples = EXAMPLES.map(|(name, bytes)| {
            (name, cart::read(bytes, name).expect("our examples are valid").cart, Label::Unread)
        });
        let recent = home.recent_carts().into_iter().map(|path| (path, Label::Unread));
        Welcome { logo: None, recent: recent.collect(), examples: examples.into() }
    }

    pub fn ui(&mut self, ui: &mut Ui) -> Option<Choice> {
        let rows = self.recent.len().div_ceil(5) as f32;
        let height = 420.0 + rows * (CARD.y + GAP);
        let margin =
            ((ui.available_size() - vec2(WIDTH, height)) * vec2(0.5, 0.4)).max(vec2(16.0, 24.0));
        let page = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let rect = Rect::from_min_size(ui.cursor().min + margin, vec2(WIDTH + 1.0, height));
            ui.scope_builder(egui::UiBuilder::new().max_rect(rect), |ui| self.page(ui)).inner
        });
        page.inner
    }

    fn page(&mut self, ui: &mut Ui) -> Option<Choice> {
        let logo = self.logo.get_or_insert_with(|| {
            ui.load_texture("logo", egui::ColorImage::from(window_icon()), TextureOptions::NEAREST)
        });
        let mut choice = banner(ui, logo).map(Choice::Command);
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        heading(ui, "Recent");
        if self.recent.is_empty() {
            ui.weak("Carts that you open are listed here. You can also drop one on this window.");
        }
        ui.horizontal_wrapped(|ui| {
            for (path, label) in &mut self.recent {
                let file = path.clone();
                let texture = label.texture(ui, move || files::read_cart(&file).ok()?.cart.label);
                if card(ui, &file_name(path), texture)
                    .on_hover_text(path.display().to_string())
                    .clicked()
                {
                    choice = Some(Choice::Recent(path.clone()));
                }
            }
        });
        heading(ui, "Examples");
        ui.horizontal_wrapped(|ui| {
            for (name, cart, label) in &mut self.examples {
                let picture = cart.label.clone();
                let texture = label.texture(ui, move || picture);
                if card(ui, name, texture).clicked() {
                    choice = Some(Choice::Example(cart.clone(), name));
                }
            }
        });
        choice
    }
}

impl Label {
    /// Calls `read` once, off the UI thread.
    fn texture(
        &mut self,
        ui: &Ui,
        read: impl FnOnce() -> Option<Box<Picture>> + Send + 'static,
    ) -> Option<&TextureHandle> {
        match self {
            Label::Unread => *self = Label::Reading(Task::spawn(ui, read)),
            Label::Reading(task) => {
                let load = |it: Box<_>| {
                    ui.load_texture("label", widgets::image(&it), TextureOptions::NEAREST)
                };
                *self = Label::Read(task.result()?.map(load));
            }
            Label::Read(_) => {}
        }
        if let Label::Read(texture) = self { texture.as_ref() } else { None }
    }
}

fn banner(ui: &mut Ui, logo: &TextureHandle) -> Option<Command> {
    let mut chosen = None;
    ui.horizontal(|ui| {
        ui.add(egui::Image::new(logo).fit_to_exact_size(vec2(64.0, 64.0)));
        ui.add_space(6.0);
        ui.vertical(|ui| {
            ui.add_space(2.0);
            ui.label(RichText::new("Cartwright").font(fonts::strong(28.0)));
            ui.weak("Write and play PICO-8 carts.");
        });
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().button_padding = vec2(16.0, 9.0);
            let open = ui.button(format!("{}  Open…", icons::FOLDER_OPEN));
            let new = widgets::primary_button(ui, &format!("{}  New cart", icons::NEW));
            for (button, command) in [(open, Command::Open), (new, Command::New)] {
                if widgets::with_key_tip(button.accessible_name(command.name()), command).clicked()
                {
                    chosen = Some(command);
                }
            }
        });
    });
    chosen
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(22.0);
    ui.label(RichText::new(text).font(fonts::strong(14.0)));
}

fn card(ui: &mut Ui, name: &str, label: Option<&TextureHandle>) -> egui::Response {
    let colours = theme::colours(ui);
    let (rect, response) = ui.allocate_exact_size(CARD, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let lit = response.hovered() || response.has_focus();
    let edge = Stroke::new(1.0, if lit { colours.accent } else { colours.border });
    ui.painter().rect(rect, RADIUS + 2, colours.raised, edge, egui::StrokeKind::Inside);
    let window = Rect::from_min_size(rect.min + vec2(8.0, 8.0), vec2(128.0, 128.0));
    ui.painter().rect_filled(window, 0, colours.bar);
    if let Some(label) = label {
        widgets::paint_texture(ui, label, widgets::crisp_square(ui, window), Color32::WHITE);
    } else {
        let font = FontId::proportional(32.0);
        ui.painter().text(window.center(), Align2::CENTER_CENTER, icons::CART, font, colours.faint);
    }
    let caption = Rect::from_x_y_ranges(window.x_range(), window.bottom()..=rect.bottom());
    widgets::clipped_text(ui, caption, name, FontId::proportional(13.0), colours.text);
    response
}

pub fn window_icon() -> egui::IconData {
    eframe::icon_data::from_png_bytes(desktop::ICON).expect("our icon is a PNG")
}
