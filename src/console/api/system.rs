//! Buttons, sound, the menu and the frame loop.

use super::{Bus, bytes, int, report, text, unicode};
use crate::cart::Fix;
use crate::cart::ram::reg;
use crate::console::costs;
use crate::console::hardware::{KEPT_MENU_ITEMS, Request};
use crate::console::host::Capture;
use crate::console::menu::{LABEL_LENGTH, MENU_SLOTS, MenuItem};
use crate::raster;
use crate::vm::{Call, Reply, Value, text_of};

fn buttons(call: &mut Call, players: [u8; 8]) -> Reply {
    call.meter.charge(costs::BUTTON);
    let Some(button) = call.given(0).map(Fix::int) else {
        return int(i32::from(players[0] & 0x7f) | i32::from(players[1] & 0x3f) << 8);
    };
    let held = usize::try_from(call.int(1)).ok().and_then(|player| players.get(player));
    ((0..8).contains(&button) && held.is_some_and(|held| held >> button & 1 != 0)).into()
}

pub fn btn(_: &mut Bus, call: &mut Call) -> Reply {
    buttons(call, std::array::from_fn(|player| call.ram[reg::BUTTONS + player]))
}

pub fn btnp(bus: &mut Bus, call: &mut Call) -> Reply {
    buttons(call, bus.hardware.controls.pressed)
}

pub fn update_buttons(bus: &mut Bus, call: &mut Call) -> Reply {
    let sixtieths = call.optional(0).map_or(bus.hardware.clock.period, |n| n.int().max(0) as u32);
    call.meter.charge(costs::SYSTEM_CALL);
    bus.hardware.controls.latch(call.ram, sixtieths);
    Reply::Nothing
}

pub fn sfx(bus: &mut Bus, call: &mut Call) -> Reply {
    call.meter.charge(costs::SYSTEM_CALL);
    let ([number, _, offset, length], channel) =
        (call.ints(), call.optional(1).map_or(-1, Fix::int));
    bus.hardware
        .synth
        .sfx(&call.ram[..], number, channel, offset, length)
        .map_or(Reply::Nothing, int)
}

pub fn music(bus: &mut Bus, call: &mut Call) -> Reply {
    call.meter.charge(costs::SYSTEM_CALL);
    let [pattern, fade_ms, reserved] = call.ints();
    bus.hardware.synth.music(&call.ram[..], pattern, fade_ms, reserved as u8);
    Reply::Nothing
}

pub fn holdframe(bus: &mut Bus, _: &mut Call) -> Reply {
    bus.hardware.holds_frame = true;
    Reply::Nothing
}

pub fn set_fps(bus: &mut Bus, call: &mut Call) -> Reply {
    bus.hardware.clock.period = if call.int(0) >= 60 { 1 } else { 2 };
    Reply::Nothing
}

pub fn reset(bus: &mut Bus, call: &mut Call) -> Reply {
    call.meter.charge(costs::SYSTEM_CALL);
    bus.hardware.reset_registers(call.ram);
    Reply::Nothing
}

pub fn stop(bus: &mut Bus, call: &mut Call) -> Reply {
    if let Some(reply) = call.stringify_first() {
        return reply;
    }
    if call.arg(0).is_nil() {
        return bus.request(Request::Stop(Vec::new()));
    }
    text::print(bus, call);
    bus.request(Request::Stop(text_of(call.heap, call.arg(0)).into()))
}

pub fn menuitem(bus: &mut Bus, call: &mut Call) -> Reply {
    call.meter.charge(costs::SYSTEM_CALL);
    let (index, active) = (call.optional(0).map(Fix::int), bus.hardware.active_menu_item);
    let slot = index.map_or(active, |index| usize::from(index as u8).checked_sub(1));
    let Some(slot) = slot.filter(|&slot| slot < MENU_SLOTS) else { return Reply::Nothing };
    let item = &mut bus.hardware.menu_items[slot];
    let masked =
        index.map_or(item.as_ref().map_or(0, |item| item.masked), |index| (index >> 8) as u8);
    *item = bytes(call, 1).map(|mut label| {
        label.truncate(LABEL_LENGTH);
        MenuItem { label, masked }
    });
    if item.is_none() || active.is_none() || !call.arg(2).is_nil() {
        call.heap.kept[KEPT_MENU_ITEMS + slot] =
            if item.is_some() { call.arg(2) } else { Value::NIL };
    }
    Reply::Nothing
}

pub fn extcmd(bus: &mut Bus, call: &mut Call) -> Reply {
    call.meter.charge(costs::SYSTEM_CALL);
    let (command, argument) =
        (unicode(call, 0).unwrap_or_default(), unicode(call, 1).unwrap_or_default());
    let (scale, beside_cart) = (call.int(1).clamp(0, 16) as u8, call.int(2) > 0);
    let mut picture = [0; 128 * 128];
    if matches!(&*command, "label" | "screen" | "video" | "audio_end") {
        call.meter.charge(costs::FILE);
        raster::present(call.ram, &mut picture);
    }
    let capture = match &*command {
        "label" => Capture::Label(&picture),
        "screen" => Capture::Screen { picture: &picture, scale, beside_cart },
        "rec" | "rec_frames" => Capture::StartVideo,
        "video" => Capture::Video { scale, beside_cart },
        "audio_rec" => Capture::StartAudio,
        "audio_end" => Capture::Audio { beside_cart: call.int(1) > 0 },
        "set_filename" => Capture::NameNext(&argument),
        _ => return control_command(bus, call, &command, &argument),
    };
    let outcome = bus.host.capture(capture);
    report(call, "extcmd", outcome)
}

fn control_command(bus: &mut Bus, call: &mut Call, command: &str, argument: &str) -> Reply {
    match command {
        "pause" => bus.hardware.must_open_menu = true,
        "reset" => return bus.request(Request::Restart),
        "go_back" | "breadcrumb" if bus.hardware.follow_breadcrumb() => {
            return bus.request(Request::Restart);
        }
        "go_back" | "breadcrumb" => {}
        "shutdown" => return bus.request(Request::Quit),
        "set_title" => bus.host.set_title(argument),
        "folder" => {
            return call
                .notice("extcmd(\"folder\") does nothing: a cart may not start a program", &[]);
        }
        _ => return call.notice(&format!("extcmd: there is no command \"{command:.32}\""), &[]),
    }
    Reply::Nothing
}
