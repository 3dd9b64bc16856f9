use super::Bus;
use crate::cart::Fix;
use crate::cart::ram::reg;
use crate::console::costs;
use crate::console::hardware::MapView;
use crate::raster::{self, Area, Fill, Flip, Texture};
use crate::vm::{Call, Reply};

/// A colour argument becomes the pen, even if nothing is drawn.
#[inline(always)]
pub fn take_colour(call: &mut Call, index: usize) -> Option<Fix> {
    let colour = call.given(index)?;
    raster::set_pen(call.ram, colour);
    Some(colour)
}

#[inline(always)]
fn take_fill(call: &mut Call, index: usize, is_filled: bool) -> Fill {
    let colour = take_colour(call, index);
    if is_filled { Fill::for_colour(call.ram, colour) } else { Fill::Outline }
}

#[inline(always)]
fn done(call: &mut Call, cycles: usize) -> Reply {
    call.meter.charge(cycles);
    Reply::Nothing
}

pub fn cls(_: &mut Bus, call: &mut Call) -> Reply {
    raster::cls(call.ram, call.int(0));
    done(call, costs::CLEAR)
}

pub fn pset(_: &mut Bus, call: &mut Call) -> Reply {
    let [x, y] = call.ints();
    take_colour(call, 2);
    raster::pset(call.ram, x, y);
    Reply::Nothing
}

pub fn line(_: &mut Bus, call: &mut Call) -> Reply {
    let [x0, y0, x1, y1] = call.ints();
    let (from, to, pixels) = match call.args.len() {
        0 | 1 => {
            take_colour(call, 0);
            raster::forget_line_end(call.ram);
            return Reply::Nothing;
        }
        2 | 3 => {
            take_colour(call, 2);
            let Some((from, pixels)) = raster::line_to(call.ram, (x0, y0)) else {
                return Reply::Nothing;
            };
            (from, (x0, y0), pixels)
        }
        _ => {
            take_colour(call, 4);
            ((x0, y0), (x1, y1), raster::line(call.ram, (x0, y0), (x1, y1)))
        }
    };
    let is_straight = from.0 == to.0 || from.1 == to.1;
    done(call, if is_straight { costs::fill(pixels) } else { costs::slanted_line(pixels) })
}

#[inline(always)]
pub fn rect(call: &mut Call, is_filled: bool) -> Reply {
    let ([x0, y0, x1, y1], fill) = (call.ints(), take_fill(call, 4, is_filled));
    let pixels = raster::rect(call.ram, (x0, y0), (x1, y1), fill);
    done(call, costs::fill(pixels))
}

#[inline(always)]
pub fn circle(call: &mut Call, is_filled: bool) -> Reply {
    let ([x, y], fill) = (call.ints(), take_fill(call, 3, is_filled));
    let radius = call.given(2).unwrap_or(Fix::from_int(4));
    let pixels = raster::circle(call.ram, (x, y), radius, fill);
    let cycles = match fill {
        Fill::Outline => costs::curve(pixels),
        Fill::Inside => costs::disc(radius.int(), pixels),
        Fill::Outside => costs::fill(pixels),
    };
    done(call, cycles)
}

pub fn oval(call: &mut Call, is_filled: bool) -> Reply {
    let ([x0, y0, x1, y1], fill) = (call.ints(), take_fill(call, 4, is_filled));
    let pixels = raster::oval(call.ram, (x0, y0), (x1, y1), fill);
    done(call, if is_filled { costs::fill(pixels) } else { costs::curve(pixels) })
}

pub fn round_rect(call: &mut Call, is_filled: bool) -> Reply {
    let ([x, y, width, height, radius], fill) = (call.ints(), take_fill(call, 5, is_filled));
    let pixels = raster::round_rect(call.ram, Area { x, y, width, height }, radius, fill);
    done(call, costs::fill(pixels))
}

pub fn spr(_: &mut Bus, call: &mut Call) -> Reply {
    let [number, x, y] = call.ints();
    let [width, height] = [3, 4].map(|index| call.given(index).map_or(8, |tiles| tiles.0 >> 13));
    let flip = Flip { x: call.flag(5), y: call.flag(6) };
    let pixels = raster::spr(call.ram, number, Area { x, y, width, height }, flip);
    done(call, costs::sprite(pixels))
}

pub fn sspr(_: &mut Bus, call: &mut Call) -> Reply {
    let [sheet_x, sheet_y, width, height, x, y] = call.ints();
    let source = Area { x: sheet_x, y: sheet_y, width, height };
    let (width, height) =
        (call.given(6).map_or(width, Fix::int), call.given(7).map_or(height, Fix::int));
    let flip = Flip { x: call.flag(8), y: call.flag(9) };
    let pixels = raster::sspr(call.ram, source, Area { x, y, width, height }, flip);
    done(call, costs::sprite(pixels))
}

pub fn map(bus: &mut Bus, call: &mut Call) -> Reply {
    let ([x, y, screen_x, screen_y], (width, height)) = (call.ints(), raster::map_size(call.ram));
    let (width, height) =
        (call.optional(4).map_or(width, Fix::int), call.optional(5).map_or(height, Fix::int));
    let layers = call.int(6) as u8;
    let tiles = raster::map(call.ram, Area { x, y, width, height }, (screen_x, screen_y), layers);
    if tiles > bus.hardware.map_view.map_or(0, |view| view.tiles) {
        let camera = |register| i32::from(call.ram.word(register));
        let corner =
            (8 * x - screen_x + camera(reg::CAMERA_X), 8 * y - screen_y + camera(reg::CAMERA_Y));
        bus.hardware.map_view = Some(MapView { corner, tiles });
    }
    done(call, costs::tiles(tiles))
}

pub fn tline(bus: &mut Bus, call: &mut Call) -> Reply {
    let [x0, y0, x1, y1] = call.ints();
    if call.args.len() == 1 {
        bus.hardware.tline_precision = x0.clamp(0, 31) as u8;
        return Reply::Nothing;
    }
    let texture = Texture {
        start: (call.number(4), call.number(5)),
        step: (call.given(6).unwrap_or(Fix(0x2000)), call.number(7)),
        precision: bus.hardware.tline_precision,
        layers: call.int(8) as u8,
    };
    let pixels = raster::tline(call.ram, (x0, y0), (x1, y1), texture);
    done(call, costs::sprite(pixels))
}
