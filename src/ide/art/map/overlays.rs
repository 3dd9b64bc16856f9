//! What can be shown over the map, and the minimap.

use egui::{Color32, Context, Mesh, Painter, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use crate::cart::Cart;
use crate::edit::art::{Area, FlagName, Layer, Shared, sprites};
use crate::ide::art::sheet::Sheet;
use crate::ide::art::textures::{MapTexture, Numbers};
use crate::ide::art::viewport::{Viewport, to_vec};
use crate::ide::art::{controls, marks};
use crate::ide::commands::Command;
use crate::ide::{icons, theme};

pub const MINIMAP: Vec2 = vec2(128.0, 64.0);

pub struct Overlays {
    has_grid: bool,
    has_borders: bool,
    has_numbers: bool,
    has_camera: bool,
    /// The map pixel at the top left corner of the running game's screen.
    pub camera: Option<(i32, i32)>,
    /// Tints the cells whose tile is among the chosen sprites.
    has_uses: bool,
    /// The flags whose cells are tinted.
    flags: u8,
    numbers: Numbers,
}

impl Overlays {
    pub fn new(ctx: &Context) -> Overlays {
        Overlays {
            has_grid: false,
            has_borders: true,
            has_numbers: false,
            has_camera: true,
            camera: None,
            has_uses: false,
            flags: 0,
            numbers: Numbers::new(ctx),
        }
    }

    pub fn perform(&mut self, command: Command) {
        self.has_grid ^= command == Command::Grid;
        self.has_borders ^= command == Command::ScreenBorders;
        self.has_numbers ^= command == Command::TileNumbers;
        self.has_camera ^= command == Command::CameraOutline;
    }

    pub fn buttons(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        controls::command(ui, "12", Command::TileNumbers, self.has_numbers, commands);
        controls::command(ui, icons::SCREEN, Command::ScreenBorders, self.has_borders, commands);
        controls::command(ui, icons::CAMERA, Command::CameraOutline, self.has_camera, commands);
        controls::command(ui, icons::GRID, Command::Grid, self.has_grid, commands);
    }

    pub fn flag_switches(&mut self, ui: &mut Ui, cart: &Cart) {
        ui.vertical(|ui| {
            (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) =
                (vec2(1.0, 2.0), 20.0);
            let names = FlagName::all(cart);
            for (caption, flags) in [("Tint", 0..4), ("flags", 4..8)] {
                ui.horizontal(|ui| {
                    ui.allocate_ui(vec2(30.0, 20.0), |ui| {
                        ui.set_width(30.0);
                        controls::note(ui, caption);
                    });
                    for flag in flags {
                        let (name, share) = (format!("Show flag {flag}"), self.flags >> flag & 1);
                        let lamp = controls::flag_lamp(ui, flag, &name, share.into());
                        let tip = format!("Tint the cells with flag {flag} {}", names[flag]);
                        self.flags ^= u8::from(lamp.on_hover_text(tip).clicked()) << flag;
                    }
                });
            }
            ui.spacing_mut().icon_spacing = 6.0;
            let text = egui::RichText::new("chosen sprites").small().weak();
            ui.checkbox(&mut self.has_uses, text).on_hover_text("Tint the cells that show them");
        });
    }

    pub fn paint_camera(&self, painter: &Painter, view: &Viewport) {
        if let Some(corner) = self.camera.filter(|_| self.has_camera) {
            let screen = view
                .place(Area::new((0, 0), (16, 16)))
                .translate(to_vec(corner) * view.cell_size() / 8.0);
            marks::outline(painter, screen, theme::colours(painter.ctx()).good);
        }
    }

    pub fn paint(&self, painter: &Painter, view: &Viewport, cart: &Cart, sheet: &Sheet) {
        let (whole, colours) = (Layer::Map.area(), theme::colours(painter.ctx()));
        let map = Shared::of(cart).own_part(Layer::Map, cart);
        let (first, side) = (view.place(Area::new((0, 0), (1, 1))), view.cell_size());
        let cells = view.visible().intersection(whole).points().filter(|&at| map.get(at) != 0);
        let cells = cells.map(|at| (map.get(at), first.translate(to_vec(at) * side)));
        if self.flags != 0 || self.has_uses {
            let tints: [Option<Color32>; 256] =
                std::array::from_fn(|tile| match sprites::flags(cart, tile as u8) & self.flags {
                    _ if self.has_uses && sheet.block().contains(sprites::place(tile as u8)) => {
                        Some(Color32::WHITE)
                    }
                    0 => None,
                    flags => Some(controls::flag_colour(flags.trailing_zeros() as usize)),
                });
            let mut mesh = Mesh::default();
            for (tint, rect) in
                cells.clone().filter_map(|(tile, rect)| Some((tints[usize::from(tile)]?, rect)))
            {
                mesh.add_colored_rect(rect, tint.gamma_multiply(0.45));
            }
            painter.add(mesh);
        }
        if self.has_grid {
            marks::grid(painter, view, whole, 1, Color32::from_gray(128).gamma_multiply(0.25));
        }
        if self.has_borders {
            marks::grid(painter, view, whole, 16, colours.muted.gamma_multiply(0.6));
        }
        if self.has_numbers {
            self.numbers.paint(painter, cells, side, sheet.is_hex);
        }
    }
}

/// The whole map, with the part in view outlined. A press goes there.
pub fn minimap(ui: &mut Ui, texture: &MapTexture, view: &mut Viewport, cart: &Cart) {
    let (rect, response) = ui.allocate_exact_size(MINIMAP, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Minimap"));
    let (whole, painter, scale) =
        (Layer::Map.area(), ui.painter_at(rect.expand(2.0)), MINIMAP.x / 128.0);
    if let Some(pointer) = response.interact_pointer_pos() {
        view.centre_on((pointer - rect.min) / scale);
    }
    let place = |area: Area| {
        Rect::from_min_size(rect.min + to_vec(area.corner()) * scale, to_vec(area.size()) * scale)
    };
    texture.paint(&painter, whole, rect);
    marks::hatch_foreign(&painter, Shared::of(cart), Layer::Map, place);
    marks::outline(&painter, place(view.visible().intersection(whole)), theme::colours(ui).accent);
}
