use super::{Bus, int};
use crate::cart::layout::VERSION;
use crate::cart::ram::reg;
use crate::cart::{Fix, p8scii};
use crate::console::clock::Clock;
use crate::console::hardware::Request;
use crate::console::input::{Controls, Dropped};
use crate::console::{costs, menu};
use crate::vm::{Call, Heap, Reply, Value};

/// In KiB. With no CPU limit it is constant, as it would otherwise tell versions of a cart apart.
pub fn memory_use(heap: &Heap, clock: &Clock) -> Value {
    Fix(if clock.counts_cycles { heap.memory_used() as i32 * 64 } else { 0 }).into()
}

pub fn stat(bus: &mut Bus, call: &mut Call) -> Reply {
    call.meter.charge(costs::SYSTEM_CALL);
    let (id, hardware) = (call.int(0), &mut *bus.hardware);
    let (clock, dropped) = (&hardware.clock, &hardware.controls.dropped);
    match id {
        0 if clock.counts_cycles => {
            call.meter.charge(crate::vm::system::bulk(call.heap.memory_used()) / 8);
            bus.request(Request::MemoryUse)
        }
        0 | 99 => memory_use(call.heap, clock).into(),
        1 => clock.load(clock.cycles(call.meter)).into(),
        2 => clock.load(call.meter.system).into(),
        4 => call.text(&hardware.controls.clipboard),
        5 => int(VERSION),
        6 => call.text(&hardware.param),
        7 => int((clock.target_rate() >> u32::from(clock.is_halved)) as i32),
        8 => int(clock.target_rate() as i32),
        9 => int(60),
        11 => int(1),
        12..=15 => int(menu::main_bounds(hardware)[id as usize - 12]),
        29 => int(hardware.controls.gamepads),
        28..=39 => devkit(&mut hardware.controls, call, id),
        57 => hardware.synth.song_position().is_some().into(),
        80..=85 | 90..=95 => int(bus.host.date(id >= 90)[id as usize % 10]),
        100 => {
            hardware.breadcrumbs.last().map_or(Value::NIL.into(), |crumb| call.text(&crumb.label))
        }
        101 => Value::NIL.into(),
        107 => int(hardware.load_result),
        110 => false.into(),
        120 => {
            (matches!(dropped, Some(Dropped::File(_))) || !hardware.dropped[0].is_empty()).into()
        }
        121 => (matches!(dropped, Some(Dropped::Image { .. })) || !hardware.dropped[1].is_empty())
            .into(),
        124 => {
            let name = hardware.cart.name.as_deref().unwrap_or_default();
            let folder = &name[..name.rfind('/').map_or(0, |slash| slash + 1)];
            call.text(&p8scii::from_unicode(&format!("/{folder}")))
        }
        _ => int(hardware.synth.stat(&call.ram[..], id).unwrap_or(0)),
    }
}

/// Until the cart turns the mouse and keyboard on, they seem untouched.
fn devkit(controls: &mut Controls, call: &mut Call, id: i32) -> Reply {
    let is_on = call.ram[reg::DEVKIT] & 1 != 0;
    let mouse = if is_on { controls.mouse } else { Default::default() };
    if !is_on {
        controls.typed.clear();
    }
    match id {
        28 => {
            (is_on && u8::try_from(call.int(1)).is_ok_and(|key| controls.keys.is_held(key))).into()
        }
        30 => (!controls.typed.is_empty()).into(),
        31 => call.text(controls.typed.pop_front().as_slice()),
        32 => int(mouse.x),
        33 => int(mouse.y),
        34 => int(mouse.buttons),
        35 | 36 => int(mouse.wheel[id as usize - 35]),
        38 | 39 => int(mouse.motion[id as usize - 38]),
        _ => int(0),
    }
}
