//! Save data, ROM and other carts.

use super::memory::{length, read_block, write_block};
use super::{Bus, bytes, int, unicode};
use crate::cart::layout::ROM_SIZE;
use crate::cart::{Rom, p8scii};
use crate::console::costs;
use crate::console::hardware::{Breadcrumb, Loaded, Request};
use crate::console::host::CartName;
use crate::console::menu::LABEL_LENGTH;
use crate::console::save_data::SaveSlot;
use crate::vm::{Call, Reply, Value};
use std::sync::Arc;

/// PICO-8 allows a run this many `cartdata` ids; we allow more, up to a point.
const PICO8_SAVE_IDS: usize = 4;
const SAVE_ID_LIMIT: usize = 64;
const BREADCRUMB_LIMIT: usize = 32;

pub fn cartdata(bus: &mut Bus, call: &mut Call) -> Reply {
    let Some(id) = bytes(call, 0).filter(|id| SaveSlot::is_valid_id(id)) else {
        return call.fail("bad cartdata id: use 1 to 64 of a-z, 0-9, _ and -");
    };
    let slot = &mut bus.hardware.save_slot;
    let ids_before = slot.ids.len();
    if ids_before > SAVE_ID_LIMIT {
        return call.fail("too many cartdata ids in one run");
    }
    call.meter.charge(costs::LOG);
    let existed = slot.open(p8scii::to_unicode(&id), call.ram, bus.host).into();
    if ids_before == PICO8_SAVE_IDS && slot.ids.len() > ids_before {
        return call
            .notice("cartdata: PICO-8 allows a run only 4 ids, and this is the fifth", &[existed]);
    }
    Reply::One(existed)
}

/// Target, source and length. With no arguments they cover all the cart's data.
fn transfer(call: &Call) -> (i32, i32, usize) {
    (call.int(0), call.int(1), if call.args.len() < 3 { ROM_SIZE } else { length(call, 2) })
}

fn file_argument(call: &mut Call) -> Option<String> {
    unicode(call, 3).filter(|name| !name.is_empty())
}

/// What lies past the data reads as zero.
fn rom_block(rom: &Rom, from: i32, length: usize) -> Vec<u8> {
    let mut bytes = rom
        .get(usize::from(from as u16)..)
        .unwrap_or_default()
        .iter()
        .take(length)
        .copied()
        .collect::<Vec<_>>();
    bytes.resize(length, 0);
    bytes
}

pub fn reload(bus: &mut Bus, call: &mut Call) -> Reply {
    let ((to, from, length), cart) = (transfer(call), &bus.hardware.cart);
    call.meter.charge(costs::RELOAD + crate::vm::system::bulk(length));
    let bytes = match file_argument(call) {
        None => rom_block(&cart.rom, from, length),
        Some(name) => {
            call.meter.charge(costs::LOG);
            match bus.host.read_rom(CartName { from: cart.name.as_deref(), name: Some(&name) }) {
                Ok(rom) => rom_block(&rom, from, length),
                Err(refusal) => {
                    return call.notice(&format!("reload: {refusal}"), &[Value::int(0)]);
                }
            }
        }
    };
    write_block(call.ram, to, &bytes);
    int(length as i32)
}

pub fn cstore(bus: &mut Bus, call: &mut Call) -> Reply {
    let ((to, from, length), name) = (transfer(call), file_argument(call));
    let to = usize::from(to as u16).min(ROM_SIZE);
    let (bytes, cart) =
        (read_block(call.ram, from, length.min(ROM_SIZE - to)), &mut bus.hardware.cart);
    call.meter.charge(costs::FILE.max(bytes.len() * costs::CSTORE_BYTE));
    if name.is_none() {
        Arc::make_mut(&mut cart.rom)[to..][..bytes.len()].copy_from_slice(&bytes);
    }
    match bus.host.write_rom(
        CartName { from: cart.name.as_deref(), name: name.as_deref() },
        to,
        &bytes,
    ) {
        Ok(()) => int(length as i32),
        Err(refusal) => call.notice(&format!("cstore: {refusal}"), &[Value::int(0)]),
    }
}

pub fn load(bus: &mut Bus, call: &mut Call) -> Reply {
    let (name, hardware) = (unicode(call, 0).unwrap_or_default(), &mut *bus.hardware);
    let is_id_character = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    if name.strip_prefix('#').is_some_and(|id| !id.chars().all(is_id_character)) {
        return call.fail("bad cart id: use letters, digits, _ and -");
    }
    call.meter.charge(costs::LOG);
    let wanted =
        CartName { from: hardware.cart.name.as_deref(), name: Some(name.trim_start_matches('#')) };
    let (name, program) = match bus.host.load(wanted) {
        Ok(found) => found,
        Err(refusal) => {
            hardware.load_result = -1;
            let why = call.heap.text(b"could not load");
            return call.notice(&format!("load: {refusal}"), &[Value::FALSE, why]);
        }
    };
    let cart = std::mem::replace(&mut hardware.cart, Loaded::new(program, name));
    let param = std::mem::replace(&mut hardware.param, bytes(call, 2).unwrap_or_default());
    if let Some(mut label) = bytes(call, 1).filter(|label| !label.is_empty()) {
        label.truncate(2 * LABEL_LENGTH);
        hardware.breadcrumbs.drain(..hardware.breadcrumbs.len().saturating_sub(BREADCRUMB_LIMIT));
        hardware.breadcrumbs.push(Breadcrumb { label, cart, param });
    }
    hardware.load_result = 1;
    bus.request(Request::Restart)
}

pub fn run(bus: &mut Bus, call: &mut Call) -> Reply {
    if let Some(param) = bytes(call, 0) {
        bus.hardware.param = param;
    }
    bus.request(Request::Restart)
}

pub fn ls(bus: &mut Bus, call: &mut Call) -> Reply {
    let folder = unicode(call, 0);
    call.meter.charge(costs::LOG);
    match bus
        .host
        .list(CartName { from: bus.hardware.cart.name.as_deref(), name: folder.as_deref() })
    {
        Ok(names) => {
            let names: Vec<Value> =
                names.iter().map(|name| call.heap.text(&p8scii::from_unicode(name))).collect();
            call.heap.new_list(&names).into()
        }
        Err(refusal) => call.notice(&format!("ls: {refusal}"), &[Value::NIL]),
    }
}
