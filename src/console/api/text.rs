use super::drawing::take_colour;
use super::{Bus, report, unicode};
use crate::cart::{Ram, p8scii};
use crate::console::costs;
use crate::console::hardware::{Request, SlowPrint};
use crate::console::host::LogFile;
use crate::raster::{Print, PrintStep};
use crate::synth::Synth;
use crate::vm::{Call, Meter, Reply, Value, system, text_of};

pub enum Printed {
    /// With the rightmost and lowest place that the cursor reached.
    Done([Value; 2]),
    Waiting(u16),
}

pub fn print_until_wait(
    print: &mut Print,
    text: &[u8],
    ram: &mut Ram,
    synth: &mut Synth,
    meter: &mut Meter,
) -> Printed {
    loop {
        let (step, work) = print.resume(ram, text);
        let glyphs = (work.glyphs + work.outlines) as usize;
        meter.charge(glyphs * costs::GLYPH + work.clears as usize * costs::CLEAR);
        match step {
            PrintStep::Done { right, bottom } => {
                return Printed::Done([right, bottom].map(Value::int));
            }
            PrintStep::Wait(frames) => return Printed::Waiting(frames),
            PrintStep::Sound(jingle) => synth.jingle(&mut ram[..], &jingle),
        }
    }
}

pub fn print(bus: &mut Bus, call: &mut Call) -> Reply {
    let Some(&value) = call.args.first() else { return Reply::Nothing };
    if let Some(reply) = call.stringify_first() {
        return reply;
    }
    let at = (call.args.len() > 2).then(|| (call.int(1), call.int(2)));
    take_colour(call, if at.is_some() { 3 } else { 1 });
    let (mut print, text) = (Print::start(call.ram, at), text_of(call.heap, value));
    call.meter.charge(costs::PRINT + system::bulk(text.len()));
    match print_until_wait(&mut print, &text, call.ram, &mut bus.hardware.synth, call.meter) {
        Printed::Done(extent) => call.many(extent),
        Printed::Waiting(frames) => {
            bus.request(Request::Print(Box::new(SlowPrint { print, text: text.into(), frames })))
        }
    }
}

pub fn printh(bus: &mut Bus, call: &mut Call) -> Reply {
    if let Some(reply) = call.stringify_first() {
        return reply;
    }
    let Some(&value) = call.args.first() else { return Reply::Nothing };
    let text = text_of(call.heap, value).into_owned();
    call.meter.charge(costs::SYSTEM_CALL + system::bulk(text.len()));
    let line = p8scii::to_unicode(&text);
    match unicode(call, 1).as_deref() {
        None | Some("") => bus.host.print(&line),
        Some("@clip") => {
            bus.host.set_clipboard(&line);
            bus.hardware.controls.clipboard = text;
        }
        Some(name) => {
            call.meter.charge(costs::LOG);
            let outcome = bus
                .host
                .log(LogFile { name, overwrite: call.flag(2), on_desktop: call.flag(3) }, &line);
            return report(call, "printh", outcome);
        }
    }
    Reply::Nothing
}
