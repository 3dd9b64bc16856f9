//! The art on the GPU, sent again only where it has changed.

use egui::{
    Color32, ColorImage, Context, Mesh, Painter, Rect, TextureFilter, TextureHandle, TextureOptions,
};

use super::viewport::to_vec;
use crate::cart::font;
use crate::edit::art::{Area, Grid, Layer, sprites};
use crate::ide::widgets;

pub fn image(pixels: &Grid, colours: &[Color32]) -> ColorImage {
    let (width, height) = pixels.size();
    let colour = |&index: &u8| colours[usize::from(index) % colours.len()];
    ColorImage::new([width as usize, height as usize], pixels.cells().iter().map(colour).collect())
}

/// Colour 0 is clear, so that a picture can go over another.
pub fn clear_colours(colours: &[u8]) -> Vec<Color32> {
    let solid = colours[1..].iter().map(|&colour| widgets::colour(colour));
    [Color32::TRANSPARENT].into_iter().chain(solid).collect()
}

fn uv(area: Area, whole: Area) -> Rect {
    let size = to_vec(whole.size());
    Rect::from_min_size((to_vec(area.corner()) / size).to_pos2(), to_vec(area.size()) / size)
}

/// The sheet or the label.
pub struct GridTexture {
    handle: TextureHandle,
    pixels: Grid,
    colours: Vec<u8>,
}

impl GridTexture {
    pub fn new(ctx: &Context) -> GridTexture {
        let handle = ctx.load_texture(
            "art",
            ColorImage::filled([1, 1], Color32::BLACK),
            TextureOptions::NEAREST,
        );
        GridTexture { handle, pixels: Grid::default(), colours: vec![0] }
    }

    pub fn show(&mut self, pixels: Grid, colours: &[u8]) {
        if self.pixels != pixels || self.colours != colours {
            self.handle.set(image(&pixels, &clear_colours(colours)), TextureOptions::NEAREST);
            (self.pixels, self.colours) = (pixels, colours.into());
        }
    }

    pub fn pixels(&self) -> &Grid {
        &self.pixels
    }

    pub fn colour(&self, index: u8) -> Color32 {
        widgets::colour(self.colours[usize::from(index) % self.colours.len()])
    }

    pub fn paint(&self, painter: &Painter, area: Area, rect: Rect) {
        painter.rect_filled(rect, 0, self.colour(0));
        self.paint_over(painter, area, rect, 1.0);
    }

    pub fn paint_over(&self, painter: &Painter, area: Area, rect: Rect, opacity: f32) {
        painter.image(
            self.handle.id(),
            rect,
            uv(area, self.pixels.area()),
            Color32::WHITE.gamma_multiply(opacity),
        );
    }

    /// Many tiles in one mesh, each on colour 0.
    pub fn paint_tiles(
        &self,
        painter: &Painter,
        tiles: impl Iterator<Item = (u8, Rect)>,
        opacity: f32,
    ) {
        let (mut ground, mut art) = (Mesh::default(), Mesh::with_texture(self.handle.id()));
        for (tile, rect) in tiles {
            ground.add_colored_rect(rect, self.colour(0).gamma_multiply(opacity));
            if tile != 0 {
                let part = uv(sprites::area(tile), self.pixels.area());
                art.add_rect_with_uv(rect, part, Color32::WHITE.gamma_multiply(opacity));
            }
        }
        painter.add(ground);
        painter.add(art);
    }
}

/// The whole map as one picture, so that drawing it costs the same at every zoom.
pub struct MapTexture {
    handle: TextureHandle,
    map: Grid,
    sheet: Grid,
    colours: Vec<u8>,
}

impl MapTexture {
    const OPTIONS: TextureOptions = TextureOptions {
        minification: TextureFilter::Linear,
        mipmap_mode: Some(TextureFilter::Linear),
        ..TextureOptions::NEAREST
    };

    pub fn new(ctx: &Context) -> MapTexture {
        let handle =
            ctx.load_texture("map", ColorImage::filled([1, 1], Color32::BLACK), Self::OPTIONS);
        MapTexture { handle, map: Grid::default(), sheet: Grid::default(), colours: Vec::new() }
    }

    pub fn show(&mut self, map: Grid, sheet: &GridTexture) {
        let colours = Vec::from_iter((0..16).map(|index| sheet.colour(index)));
        if self.colours != sheet.colours {
            let picture = sprites::map_picture(&map, &sheet.pixels, map.area());
            self.handle.set(image(&picture, &colours), Self::OPTIONS);
        } else if self.map != map || self.sheet != sheet.pixels {
            let mut is_redrawn = [false; 256];
            for (x, y) in self.sheet.differences(&sheet.pixels) {
                is_redrawn[usize::from(sprites::number((x / 8, y / 8)))] = true;
            }
            let is_stale =
                |&at: &_| map.get(at) != self.map.get(at) || is_redrawn[usize::from(map.get(at))];
            if let Some(stale) = Area::around(map.area().points().filter(is_stale)) {
                let picture = image(&sprites::map_picture(&map, &sheet.pixels, stale), &colours);
                self.handle.set_partial(
                    [stale.x, stale.y].map(|it| it as usize * 8),
                    picture,
                    Self::OPTIONS,
                );
            }
        }
        self.map = map;
        self.sheet.clone_from(&sheet.pixels);
        self.colours.clone_from(&sheet.colours);
    }

    pub fn cells(&self) -> &Grid {
        &self.map
    }

    pub fn paint(&self, painter: &Painter, cells: Area, rect: Rect) {
        painter.image(self.handle.id(), rect, uv(cells, Layer::Map.area()), Color32::WHITE);
    }
}

/// The numbers 0-255 in the console's digits, in decimal and below that in hexadecimal.
pub struct Numbers(TextureHandle);

impl Numbers {
    const SIZE: (i32, i32) = (13, 7);
    const WHOLE: Area = Area::new((0, 0), (16, 32));

    pub fn new(ctx: &Context) -> Numbers {
        let (width, height) = Self::SIZE;
        let mut pixels = Grid::new((16 * width, 32 * height));
        for (x, y) in Self::WHOLE.points() {
            let number = sprites::number((x, y % 16));
            let text = if y < 16 { number.to_string() } else { format!("{number:02x}") };
            let plate = Area::new((x * width, y * height), (text.len() as i32 * 4 + 1, height));
            plate.points().for_each(|at| pixels.set(at, 1));
            for (index, digit) in (0..).zip(text.bytes()) {
                for (dx, dy) in font::pixels(digit) {
                    pixels.set((plate.x + 1 + index * 4 + dx as i32, plate.y + 1 + dy as i32), 2);
                }
            }
        }
        let colours = [Color32::TRANSPARENT, Color32::from_black_alpha(190), Color32::WHITE];
        Numbers(ctx.load_texture("numbers", image(&pixels, &colours), TextureOptions::NEAREST))
    }

    /// Puts each number in the corner of its square, if the squares are large enough.
    pub fn paint(
        &self,
        painter: &Painter,
        numbers: impl Iterator<Item = (u8, Rect)>,
        side: f32,
        is_hex: bool,
    ) {
        let density = painter.pixels_per_point();
        let scale = (side * density / 16.0).floor().min((2.0 * density).round()) / density;
        let mut mesh = Mesh::with_texture(self.0.id());
        for (number, rect) in numbers.take_while(|_| scale > 0.0) {
            let part =
                Area::new(sprites::place(number), (1, 1)).moved((0, if is_hex { 16 } else { 0 }));
            let rect = Rect::from_min_size(rect.min, to_vec(Self::SIZE) * scale);
            mesh.add_rect_with_uv(rect, uv(part, Self::WHOLE), Color32::WHITE);
        }
        painter.add(mesh);
    }
}
