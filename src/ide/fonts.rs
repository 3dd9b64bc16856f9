//! The bundled fonts, and PICO-8's glyphs drawn from the console's own font wherever text shows.

use std::sync::Arc;

use egui::{
    Color32, ColorImage, Context, FontData, FontDefinitions, FontFamily, FontId, FontPriority,
    FontTweak, GlyphBitmap, GlyphRasterizer, GlyphRasterizerRequest, RasterizedGlyph, vec2,
};

use crate::cart::{font, p8scii};

const STRONG: &str = "strong";
const CONSOLE: &str = "console";
/// The monospace font's advance, as a share of its size.
pub const MONOSPACE_ADVANCE: f32 = 0.6;

pub fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(STRONG.into()))
}

/// PICO-8's own, on the grid of the monospace font.
pub fn console(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(CONSOLE.into()))
}

pub fn install(ctx: &Context) {
    macro_rules! bundled {
        ($file:literal) => {
            FontData::from_static(include_bytes!(concat!("../../assets/fonts/", $file)))
        };
    }
    let beside_text = FontTweak { scale: 1.1, y_offset_factor: 0.15, ..FontTweak::default() };
    let mut fonts = FontDefinitions::empty();
    for (name, data) in [
        ("text", bundled!("Inter-Regular.otf")),
        (STRONG, bundled!("Inter-SemiBold.otf")),
        ("code", bundled!("JetBrainsMono-Regular.ttf")),
        ("icons", bundled!("lucide.ttf").tweak(beside_text)),
    ] {
        fonts.font_data.insert(name.into(), Arc::new(data));
    }
    for (family, names) in [
        (FontFamily::Proportional, ["text", "icons"]),
        (FontFamily::Name(STRONG.into()), [STRONG, "icons"]),
        (FontFamily::Monospace, ["code", "text"]),
        (FontFamily::Name(CONSOLE.into()), ["code", "text"]),
    ] {
        fonts.families.insert(family, names.map(String::from).into());
    }
    ctx.set_fonts(fonts);

    // In code every glyph is the console's. Prose keeps its own ellipsis and bullet.
    let in_code = GlyphRasterizer::new("glyphs in code", |request| {
        let is_console = matches!(request.family, FontFamily::Name(name) if **name == *CONSOLE);
        match *request.cluster.as_bytes() {
            [plain @ b'!'..=b'~'] if is_console => Some(draw(plain, request)),
            _ => (is_console || *request.family == FontFamily::Monospace)
                .then(|| console_glyph(request))?,
        }
    });
    ctx.add_glyph_rasterizer(in_code.with_priority(FontPriority::Highest));
    ctx.add_glyph_rasterizer(GlyphRasterizer::new("glyphs in prose", console_glyph));
}

fn console_glyph(request: &GlyphRasterizerRequest) -> Option<RasterizedGlyph> {
    // The first sixteen are control codes, which have no picture.
    let (glyph, _) = p8scii::leading_glyph(request.cluster).filter(|&(glyph, _)| glyph >= 16)?;
    Some(draw(glyph, request))
}

fn draw(glyph: u8, request: &GlyphRasterizerRequest) -> RasterizedGlyph {
    let width = font::advance(glyph) - 1;
    let columns = if glyph >= 128 { 2.0 } else { 1.0 };
    let advance_px = columns * MONOSPACE_ADVANCE * request.font_size_px;
    let scale = (advance_px / (width + 1) as f32).round().max(1.0) as usize;
    let size = [width * scale, font::HEIGHT * scale];
    let rows = font::glyph(glyph);
    let pixels = (0..size[0] * size[1]).map(|at| {
        let lit = rows[at / size[0] / scale] >> (at % size[0] / scale) & 1 != 0;
        if lit { Color32::WHITE } else { Color32::TRANSPARENT }
    });
    let bitmap = GlyphBitmap {
        image: ColorImage::new(size, pixels.collect()),
        offset_px: vec2(((advance_px - size[0] as f32) / 2.0).round(), -(size[1] as f32)),
        is_color: false,
    };
    RasterizedGlyph { bitmap, advance_px }
}
