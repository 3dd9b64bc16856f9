//! The machine's builtins: Lua arguments to calls on `raster`, `synth` and the host.

mod carts;
mod drawing;
mod memory;
mod pen;
mod serial;
mod stat;
mod system;
mod text;

pub use stat::memory_use;
pub use text::{Printed, print_until_wait};

use super::hardware::{Hardware, Request};
use super::host::{Host, Refusal};
use crate::cart::p8scii;
use crate::vm::{Call, Machine, Reply, Value};

pub struct Bus<'a> {
    pub hardware: &'a mut Hardware,
    pub host: &'a mut dyn Host,
}

impl Machine for Bus<'_> {
    #[inline(always)]
    fn call(&mut self, index: usize, call: &mut Call) -> Reply {
        BINDINGS[index].1(self, call)
    }
}

impl Bus<'_> {
    fn request(&mut self, request: Request) -> Reply {
        self.hardware.request = Some(request);
        Reply::Pause
    }
}

pub fn names() -> impl Iterator<Item = &'static str> {
    BINDINGS.iter().map(|&(name, _)| name)
}

type Binding = fn(&mut Bus, &mut Call) -> Reply;

/// Commands of PICO-8's prompt, and parts of its own main loop, do nothing in a running cart.
const NOTHING: Binding = |_, _| Reply::Nothing;

static BINDINGS: &[(&str, Binding)] = &[
    ("cls", drawing::cls),
    ("pset", drawing::pset),
    ("line", drawing::line),
    ("rect", |_, call| drawing::rect(call, false)),
    ("rectfill", |_, call| drawing::rect(call, true)),
    ("circ", |_, call| drawing::circle(call, false)),
    ("circfill", |_, call| drawing::circle(call, true)),
    ("oval", |_, call| drawing::oval(call, false)),
    ("ovalfill", |_, call| drawing::oval(call, true)),
    ("rrect", |_, call| drawing::round_rect(call, false)),
    ("rrectfill", |_, call| drawing::round_rect(call, true)),
    ("spr", drawing::spr),
    ("sspr", drawing::sspr),
    ("map", drawing::map),
    ("mapdraw", drawing::map),
    ("tline", drawing::tline),
    ("print", text::print),
    ("printh", text::printh),
    ("camera", pen::camera),
    ("clip", pen::clip),
    ("color", pen::color),
    ("cursor", pen::cursor),
    ("pal", pen::pal),
    ("palt", pen::palt),
    ("fillp", pen::fillp),
    ("pget", memory::pget),
    ("sget", memory::sget),
    ("sset", memory::sset),
    ("mget", memory::mget),
    ("mset", memory::mset),
    ("fget", memory::fget),
    ("fset", memory::fset),
    ("memcpy", memory::memcpy),
    ("memset", memory::memset),
    ("dget", memory::dget),
    ("dset", memory::dset),
    ("cartdata", carts::cartdata),
    ("reload", carts::reload),
    ("cstore", carts::cstore),
    ("load", carts::load),
    ("run", carts::run),
    ("ls", carts::ls),
    ("dir", carts::ls),
    ("btn", system::btn),
    ("btnp", system::btnp),
    ("sfx", system::sfx),
    ("music", system::music),
    ("time", |bus, _| bus.hardware.clock.time().into()),
    ("t", |bus, _| bus.hardware.clock.time().into()),
    ("flip", |bus, _| bus.request(Request::Flip)),
    ("__flip", |bus, _| bus.request(Request::Flip)),
    ("holdframe", system::holdframe),
    ("stop", system::stop),
    ("reset", system::reset),
    ("menuitem", system::menuitem),
    ("extcmd", system::extcmd),
    ("stat", stat::stat),
    ("serial", serial::serial),
    ("_set_fps", system::set_fps),
    ("_update_buttons", system::update_buttons),
    ("_map_display", |_, call| (call.int(0) == 0).into()),
    ("scoresub", |_, call| call.notice("scoresub() does nothing: there are no online scores", &[])),
    ("_startframe", NOTHING),
    ("_mark_cpu", NOTHING),
    ("_update_framerate", NOTHING),
    ("_set_mainloop_exists", NOTHING),
    ("_menuitem", NOTHING),
    ("_get_menu_item_selected", NOTHING),
    ("set_draw_slice", NOTHING),
    ("backup", NOTHING),
    ("cd", NOTHING),
    ("exit", NOTHING),
    ("export", NOTHING),
    ("folder", NOTHING),
    ("help", NOTHING),
    ("import", NOTHING),
    ("info", NOTHING),
    ("install_demos", NOTHING),
    ("install_games", NOTHING),
    ("keyconfig", NOTHING),
    ("login", NOTHING),
    ("mkdir", NOTHING),
    ("reboot", NOTHING),
    ("save", NOTHING),
    ("shutdown", NOTHING),
    ("splore", NOTHING),
];

#[inline(always)]
fn int(value: impl Into<i32>) -> Reply {
    Value::int(value.into()).into()
}

fn ints<const N: usize>(call: &mut Call, values: [i32; N]) -> Reply {
    call.many(values.map(Value::int))
}

/// A string or number argument.
fn bytes(call: &mut Call, index: usize) -> Option<Vec<u8>> {
    let text = call.string(index)?;
    call.heap.bytes(text).map(Vec::from)
}

fn unicode(call: &mut Call, index: usize) -> Option<String> {
    bytes(call, index).map(|text| p8scii::to_unicode(&text))
}

/// Returns nothing, and tells the author if the host refused.
fn report(call: &mut Call, builtin: &str, outcome: Result<(), Refusal>) -> Reply {
    match outcome {
        Ok(()) => Reply::Nothing,
        Err(refusal) => call.notice(&format!("{builtin}: {refusal}"), &[]),
    }
}
