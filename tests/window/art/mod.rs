//! The sprite and map editors.

mod artist;
mod importing;
mod map;
mod sprites;

use cartwright::cart::{Cart, palette};
use cartwright::edit::art::{Area, Grid, Layer, Point};
use egui::{
    Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, OutputCommand, PointerButton, Pos2,
    TouchPhase, vec2,
};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::harness::{CTRL, Ide};

pub const EXAMPLE: &str = include_str!("../../../tests/carts/small-platformer.p8");
pub const NONE: Modifiers = Modifiers::NONE;

pub fn example_in(editor: &str) -> Ide {
    let mut ide = Ide::with_files(&[("game.p8", EXAMPLE)]);
    ide.click(editor);
    ide
}

fn png(picture: &Grid) -> Vec<u8> {
    let (mut bytes, (width, height)) = (Vec::new(), picture.size());
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let pixels = Vec::from_iter(picture.cells().iter().flat_map(|&colour| palette::rgb(colour)));
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

impl Ide {
    pub fn open_cart(&self) -> Cart {
        self.window.state().workspace().unwrap().cart().clone()
    }

    fn layer(&self, layer: Layer) -> Grid {
        layer.read(&self.open_cart())
    }

    fn part(&self, layer: Layer, corner: Point, size: Point) -> Grid {
        self.layer(layer).crop(Area::new(corner, size))
    }

    /// The numbers in the status bar with the pointer at `position`: the cell first, the zoom last.
    fn status_at(&mut self, position: Pos2) -> Vec<f32> {
        self.send(Event::PointerMoved(position));
        let status = self.window.get_by_label_contains("zoom ").value().unwrap();
        status.split([' ', ',', '×']).filter_map(|word| word.parse().ok()).collect()
    }

    /// Where some cells are on the canvas, found as a user would: by the status bar.
    fn spots<const N: usize>(&mut self, cells: [Point; N]) -> [Pos2; N] {
        let canvas = self.window.get_by_label_contains(" canvas");
        let pixels =
            if canvas.accesskit_node().label().unwrap().starts_with("Map") { 8.0 } else { 1.0 };
        let probe = canvas.rect().center() + vec2(1.0, 1.0);
        let status = self.status_at(probe);
        let size = status[status.len() - 1] * pixels;
        cells.map(|(x, y)| probe + vec2(x as f32 - status[0], y as f32 - status[1]) * size)
    }

    pub fn button(
        &mut self,
        pos: Pos2,
        button: PointerButton,
        pressed: bool,
        modifiers: Modifiers,
    ) {
        self.window.event(Event::PointerMoved(pos));
        self.window
            .event_modifiers(Event::PointerButton { pos, button, pressed, modifiers }, modifiers);
        self.window.step();
    }

    pub fn drag_with(
        &mut self,
        button: PointerButton,
        modifiers: Modifiers,
        [from, to]: [Pos2; 2],
    ) {
        self.button(from, button, true, modifiers);
        self.button(to, button, false, modifiers);
        self.settle();
    }

    /// A stroke so fast that the pointer is seen only at its two ends.
    fn stroke(&mut self, from: Point, to: Point) {
        let ends = self.spots([from, to]);
        self.drag_with(PointerButton::Primary, NONE, ends);
    }

    fn in_sheet(&self, sprite: u8) -> Pos2 {
        let sheet = self.window.get_by_label("Sprite sheet").rect();
        sheet.min
            + vec2(f32::from(sprite % 16) + 0.5, f32::from(sprite / 16) + 0.5) * sheet.width()
                / 16.0
    }

    fn choose_sprites(&mut self, from: u8, to: u8, modifiers: Modifiers) {
        // Long enough not to make a double click with the one before.
        self.window.input_mut().time = Some(self.window.ctx.input(|input| input.time) + 1.0);
        self.window.step();
        self.window.input_mut().time = None;
        self.drag_with(PointerButton::Primary, modifiers, [self.in_sheet(from), self.in_sheet(to)]);
    }

    fn wheel(&mut self, notches: f32) {
        let (unit, phase, source) =
            (MouseWheelUnit::Line, TouchPhase::Move, MouseWheelSource::Wheel);
        self.send(Event::MouseWheel {
            unit,
            delta: vec2(0.0, notches),
            phase,
            source,
            modifiers: NONE,
        });
    }

    /// What `act` puts on the clipboard within the next frames.
    pub fn copied(&mut self, act: impl FnOnce(&mut Ide)) -> String {
        act(self);
        self.window.step();
        let text = self.window.output().platform_output.commands.iter().find_map(|it| match it {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
        text.expect("nothing was copied")
    }

    pub fn enter(&mut self, field: &str, text: &str) {
        self.click(field);
        self.chord(CTRL, Key::A);
        self.type_text(&format!("{text}\n"));
    }

    /// The rectangles, in meshes, that the last frame painted on the canvas in a colour.
    fn painted(&self, colour: egui::Color32) -> usize {
        let canvas = self.window.get_by_label_contains(" canvas").rect();
        let meshes = self.window.output().shapes.iter().filter_map(|it| match &it.shape {
            egui::Shape::Mesh(mesh) if it.clip_rect == canvas => Some(&mesh.vertices),
            _ => None,
        });
        meshes.flatten().filter(|vertex| vertex.color == colour).count() / 4
    }
}

fn faded(colour: u8, opacity: f32) -> egui::Color32 {
    let [red, green, blue] = palette::rgb(colour);
    egui::Color32::from_rgb(red, green, blue).gamma_multiply(opacity)
}
