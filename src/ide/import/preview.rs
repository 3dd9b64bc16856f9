//! The cart as an import would leave it: all of the sheet or map, and the imported part close up.

use egui::emath::GuiRounding;
use egui::{Context, Painter, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use crate::convert::import::{Options, Plan};
use crate::edit::art::{Area, Layer, Palette, Shared, sprites};
use crate::ide::art::{GridTexture, MapTexture, hatch_foreign, outline, to_vec};
use crate::ide::theme;

const HEIGHT: f32 = 256.0;

pub struct Preview {
    pixels: GridTexture,
    map: MapTexture,
}

impl Preview {
    pub fn new(ctx: &Context) -> Preview {
        Preview { pixels: GridTexture::new(ctx), map: MapTexture::new(ctx) }
    }

    /// A press in the whole picture says where the import goes.
    pub fn ui(&mut self, ui: &mut Ui, plan: &Plan, options: &mut Options) {
        let ((layer, focus), cart) =
            (plan.focus.unwrap_or((Layer::Sheet, Area::default())), &plan.cart);
        match layer {
            Layer::Label => self.pixels.show(layer.read(cart), &Vec::from_iter(0..32)),
            _ => self.pixels.show(Layer::Sheet.read(cart), &Palette::of(cart).0),
        }
        if layer == Layer::Map {
            self.map.show(layer.read(cart), &self.pixels);
        }
        let (colours, density) = (theme::colours(ui), ui.pixels_per_point());
        let (space, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        let scale = HEIGHT / layer.area().height as f32;
        let place = |it: Area| {
            Rect::from_min_size(
                space.min.round_to_pixels(density) + to_vec(it.corner()) * scale,
                to_vec(it.size()) * scale,
            )
        };
        let (whole, painter) = (place(layer.area()), ui.painter_at(space.expand(2.0)));
        self.paint(&painter, layer, layer.area(), whole);
        for sprite in (0..=255).filter(|it| layer == Layer::Sheet && !plan.sprites.contains(it)) {
            painter.rect_filled(place(sprites::area(sprite)), 0, colours.bar.gamma_multiply(0.65));
        }
        hatch_foreign(&painter, Shared::of(cart), layer, place);

        let response = ui.interact(whole, ui.scope_id().with("place"), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Where it goes"));
        if let Some(pointer) = response.interact_pointer_pos() {
            let at = (pointer - whole.min) / scale;
            let (x, y) =
                Area::new((at.x as i32, at.y as i32), (1, 1)).kept_in(layer.area()).corner();
            match layer {
                Layer::Map => options.at = Some((x, y)),
                Layer::Sheet => options.sprite = Some(sprites::number((x / 8, y / 8))),
                Layer::Label => {}
            }
        }

        let beside = space.with_min_x(whole.right() + 12.0);
        painter.rect_filled(beside, theme::RADIUS, colours.bar);
        if !focus.is_empty() {
            outline(&painter, place(focus), colours.accent);
            let pixels = to_vec(focus.size()) * if layer == Layer::Map { 8.0 } else { 1.0 };
            let zoom = ((beside.size() - Vec2::splat(12.0)) * density / pixels).min_elem();
            let size = pixels * zoom.floor().max(zoom.min(1.0)) / density;
            self.paint(
                &painter,
                layer,
                focus,
                Rect::from_min_size((beside.center() - size / 2.0).round_to_pixels(density), size),
            );
        }
    }

    fn paint(&self, painter: &Painter, layer: Layer, area: Area, rect: Rect) {
        match layer {
            Layer::Map => self.map.paint(painter, area, rect),
            _ => self.pixels.paint(painter, area, rect),
        }
    }
}
