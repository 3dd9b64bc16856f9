//! The cart as a whole: its title and label, what fills it, and packing data to make room.

mod pack;
mod usage;

use egui::{
    ColorImage, Frame, Id, Image, Margin, ScrollArea, TextEdit, TextureHandle, TextureOptions, Ui,
};

use super::commands::Command;
use super::editor::{Bench, Editor, Request, Target};
use super::{icons, widgets};
use crate::cart::{self, Cart, Picture};
use crate::edit::art::{Area, Layer};
use crate::edit::{Edit, Step, Workspace, title};

#[derive(Default)]
pub struct Cartridge {
    picture: Option<TextureHandle>,
    /// The title lines and the label that it shows.
    pictured: (Vec<String>, Option<Box<Picture>>),
    usage: usage::Usage,
    packing: pack::Packing,
    request: Option<Request>,
    is_running: bool,
}

impl Cartridge {
    fn picture(&mut self, ui: &Ui, cart: &Cart) -> &TextureHandle {
        let wanted = (cart.title_lines().map(String::from).collect(), cart.label.clone());
        if self.pictured != wanted {
            (self.pictured, self.picture) = (wanted, None);
        }
        self.picture.get_or_insert_with(|| {
            let (width, pixels) = cart::cartridge(cart);
            let image = ColorImage::from_rgba_unmultiplied(
                [width, pixels.len() / width],
                pixels.as_flattened(),
            );
            ui.load_texture("cartridge", image, TextureOptions::NEAREST)
        })
    }
}

fn title_fields(ui: &mut Ui, bench: &mut Bench) {
    let cart = bench.workspace.cart();
    let (mut lines, mut has_changed) = (title::split(&cart.code).0.map(String::from), false);
    for (name, line) in ["Title", "Author"].into_iter().zip(&mut lines) {
        widgets::caption(ui, name);
        let field = TextEdit::singleline(line).id(Id::unique(name)).desired_width(f32::INFINITY);
        let field = ui.add(field);
        has_changed |= field.changed();
        field.accessible_name(name);
    }
    if has_changed {
        let code = title::replace(&cart.code, lines.each_ref().map(String::as_str));
        let patches = bench.workspace.cart_patches(&Cart { code, ..cart.clone() });
        bench.apply(Edit::new("Title", patches), Step::Open);
    }
}

impl Editor for Cartridge {
    fn name(&self) -> &'static str {
        "Cartridge"
    }

    fn icon(&self) -> &'static str {
        icons::CART
    }

    fn navigator_width(&self) -> f32 {
        210.0
    }

    fn navigator(&mut self, ui: &mut Ui, bench: &mut Bench) {
        widgets::header(ui, |ui| {
            ui.add_space(6.0);
            widgets::section(ui, "Cover")
        });
        ScrollArea::vertical().show(ui, |ui| {
            Frame::new().inner_margin(Margin::same(12)).show(ui, |ui| {
                let picture = Image::new(self.picture(ui, bench.workspace.cart()));
                ui.vertical_centered(|ui| {
                    ui.add(picture.fit_to_original_size(1.0).max_width(ui.available_width()))
                });
                title_fields(ui, bench);
                widgets::caption(ui, "Label");
                ui.horizontal_wrapped(|ui| {
                    let capture = ui.add_enabled(self.is_running, egui::Button::new("Capture"));
                    let capture =
                        capture.on_disabled_hover_text("Run the game, then capture what it shows.");
                    if widgets::with_key_tip(capture, Command::CaptureLabel).clicked() {
                        self.request = Some(Request::Perform(Command::CaptureLabel));
                    }
                    if ui.button("Draw on it").clicked() {
                        self.request =
                            Some(Request::ShowArt(Layer::Label, Area::new((0, 0), (128, 128))));
                    }
                });
            });
        });
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Bench) {
        widgets::header(ui, |ui| {
            ui.add_space(10.0);
            widgets::section(ui, "What fills the 32 KiB");
            widgets::from_right(ui, |ui| {
                if widgets::with_key_tip(ui.button("Export…"), Command::Export).clicked() {
                    self.request = Some(Request::Perform(Command::Export));
                }
            });
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(Margin::same(16)).show(ui, |ui| {
                ui.set_max_width(ui.available_width().min(768.0));
                self.usage.ui(ui, bench.workspace);
                ui.add_space(8.0);
                ui.separator();
                self.packing.ui(ui, bench);
            });
        });
    }

    fn show_run(&mut self, run: &super::live::RunView) {
        self.is_running = run.has_game;
    }

    fn take_request(&mut self) -> Option<Request> {
        self.request.take()
    }

    fn status(&self) -> String {
        String::new()
    }

    fn can(&self, _: Command) -> bool {
        false
    }

    fn perform(&mut self, _: Command, _: &mut Bench) {}

    fn reveal(&mut self, _: &Target, _: &Workspace) -> bool {
        false
    }
}
