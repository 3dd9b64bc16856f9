//! The drawing state. Each call returns what it replaced.

use super::drawing::take_colour;
use super::{Bus, int, ints};
use crate::cart::Fix;
use crate::cart::ram::reg;
use crate::raster::{self, Area, DEFAULT_PEN, DEFAULT_TRANSPARENCY, Palette};
use crate::vm::{Call, Reply, TableId, system};

pub fn camera(_: &mut Bus, call: &mut Call) -> Reply {
    let [x, y] = call.ints();
    let (x, y) = raster::camera(call.ram, x, y);
    ints(call, [x, y])
}

pub fn clip(_: &mut Bus, call: &mut Call) -> Reply {
    let [x, y, width, height] = call.ints();
    let area = if call.args.len() < 4 { Area::PAGE } else { Area { x, y, width, height } };
    let within_old = call.flag(4);
    let old = raster::clip(call.ram, area, within_old);
    ints(call, [old.x, old.y, old.width, old.height])
}

pub fn color(_: &mut Bus, call: &mut Call) -> Reply {
    let colour = call.given(0).unwrap_or(Fix::from_int(DEFAULT_PEN.into()));
    int(raster::set_pen(call.ram, colour))
}

pub fn cursor(_: &mut Bus, call: &mut Call) -> Reply {
    let ([x, y], pen) = (call.ints(), call.ram[reg::PEN]);
    let (x, y) = raster::cursor(call.ram, x, y);
    take_colour(call, 2);
    ints(call, [x, y, pen.into()])
}

pub fn fillp(_: &mut Bus, call: &mut Call) -> Reply {
    raster::fillp(call.ram, call.number(0)).into()
}

pub fn pal(_: &mut Bus, call: &mut Call) -> Reply {
    let [first, second, third] = call.ints();
    if let Some(table) = call.arg(0).as_table() {
        if let Some(palette) = Palette::numbered(second) {
            pal_from_table(call, table, palette);
        }
    } else if call.args.len() >= 2 {
        if let Some(palette) = Palette::numbered(third) {
            return int(raster::pal(call.ram, palette, first, second));
        }
    } else if call.arg(0).is_nil() {
        raster::reset_palettes(call.ram);
    } else if let Some(palette) = Palette::numbered(first) {
        raster::reset_palette(call.ram, palette);
    }
    Reply::Nothing
}

fn pal_from_table(call: &mut Call, table: TableId, palette: Palette) {
    let mut position = 0;
    while let Some((key, value, next)) = call.heap.next_entry(table, position) {
        if let Some(colour) = key.as_number() {
            raster::pal(call.ram, palette, colour.int(), call.heap.number(value).int());
        }
        position = next;
    }
    call.meter.charge(system::list(position));
}

pub fn palt(_: &mut Bus, call: &mut Call) -> Reply {
    if call.args.len() >= 2 {
        let (colour, is_transparent) = (call.int(0), call.flag(1));
        return raster::palt(call.ram, colour, is_transparent).into();
    }
    let bits = call.optional(0).map_or(DEFAULT_TRANSPARENCY, |bits| bits.int() as u16);
    int(raster::palt_all(call.ram, bits))
}
