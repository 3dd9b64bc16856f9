//! `serial`: streams of bytes between RAM and the host or the speaker.

use super::memory::{length, read_block, write_block};
use super::{Bus, int};
use crate::cart::ram::reg;
use crate::cart::{Ram, palette};
use crate::console::costs;
use crate::console::hardware::Hardware;
use crate::console::host::Stream;
use crate::console::input::Dropped;
use crate::vm::{Call, Reply, Value};

pub fn serial(bus: &mut Bus, call: &mut Call) -> Reply {
    let ([channel, address], length) = (call.ints(), length(call, 2));
    let stream = if channel <= 0x805 { Stream::Standard } else { Stream::File };
    let moved = match channel {
        0x800 | 0x802 => {
            unpack_dropped(bus.hardware, call.ram);
            let unread = &mut bus.hardware.dropped[usize::from(channel == 0x802)];
            let bytes: Vec<u8> = unread.drain(..length.min(unread.len())).collect();
            write_block(call.ram, address, &bytes);
            bytes.len()
        }
        0x804 | 0x806 => {
            let mut bytes = vec![0; length];
            let read = bus.host.read_stream(stream, &mut bytes);
            write_block(call.ram, address, &bytes[..read]);
            read
        }
        0x805 | 0x807 => {
            match bus.host.write_stream(stream, &read_block(call.ram, address, length)) {
                Ok(()) => length,
                Err(refusal) => {
                    return call.notice(&format!("serial: {refusal}"), &[Value::int(0)]);
                }
            }
        }
        0x808 => {
            call.meter.charge(costs::SYSTEM_CALL + crate::vm::system::bulk(length));
            return int(bus.hardware.synth.queue_pcm(&read_block(call.ram, address, length)) as i32);
        }
        _ => {
            return call.notice(
                "serial: there are no GPIO pins here, so nothing was sent",
                &[Value::int(0)],
            );
        }
    };
    call.meter.charge(costs::SYSTEM_CALL + moved * costs::STREAM_BYTE);
    int(moved as i32)
}

/// An image becomes its size, then each pixel's nearest entry in the display palette.
fn unpack_dropped(hardware: &mut Hardware, ram: &Ram) {
    match hardware.controls.dropped.take() {
        Some(Dropped::File(bytes)) => hardware.dropped[0] = bytes.into(),
        Some(Dropped::Image { width, height, pixels }) => {
            let shown: [u8; 16] =
                std::array::from_fn(|n| palette::from_display(ram[reg::DISPLAY_PALETTE + n]));
            let size = [width, height].into_iter().flat_map(u16::to_le_bytes);
            let colours = pixels.into_iter().map(|pixel| palette::nearest(pixel, &shown) as u8);
            hardware.dropped[1] = size.chain(colours).collect();
        }
        None => {}
    }
}
