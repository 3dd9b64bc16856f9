//! Runs the cart: its top level, `_init`, then update, draw and flip, a tick at a time.

use super::api::{self, Bus};
use super::hardware::{KEPT_CALLBACKS, Request, SlowPrint};
use super::host::Host;
use super::{CartError, Console, Status};
use crate::cart::ram::reg;
use crate::cart::{Fix, p8scii};
use crate::lang::Problem;
use crate::vm::{Stop, Value};

/// Carts swap these as they run, so they are looked up before each use.
pub const CALLBACKS: [&str; 5] = ["_init", "_update", "_update60", "_draw", "_mainloop"];

/// A frame that has run this many ticks is waiting for something, so it is shown new presses.
const LONG_FRAME_TICKS: u32 = 30;
/// Holding pause this long opens the menu whatever the cart says.
const FORCED_PAUSE_TICKS: u32 = 30;

/// What the VM is running.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    TopLevel,
    FindingInit,
    Init,
    FindingLoop,
    /// The cart's `_mainloop`.
    OwnLoop,
    /// Nothing: the next frame begins with an update.
    BetweenPasses,
    FindingUpdate,
    Update,
    FindingDraw,
    Draw,
}

/// How the cart is waiting, which a menu callback must leave as it finds it.
#[derive(Clone, Default)]
pub struct Waiting {
    ticks: u32,
    /// Whether the cart's own flip began the wait, so that its end brings new input.
    latches: bool,
    print: Option<Box<SlowPrint>>,
    /// Whether the builtin that paused was itself the function that the loop had called.
    has_returned: bool,
}

#[derive(Clone, Default)]
pub struct MainLoop {
    phase: Phase,
    pub waiting: Waiting,
    uses_update60: bool,
    updates_left: u32,
    /// The meter's reading when the latest update began.
    update_began: i64,
    has_flipped: bool,
}

impl Console {
    pub(super) fn run_cart(&mut self, host: &mut dyn Host) {
        if self.main_loop.waiting.ticks > 0 {
            self.main_loop.waiting.ticks -= 1;
            return;
        }
        self.hardware.clock.grant_tick(&mut self.vm.meter);
        if std::mem::take(&mut self.main_loop.waiting.latches) {
            self.pass_time(self.hardware.clock.period);
        }
        if self.main_loop.phase == Phase::BetweenPasses && self.menu.is_none() {
            self.begin_pass();
        }
        if self.main_loop.waiting.print.take().is_none_or(|slow| self.go_on_printing(slow)) {
            self.run_vm(host);
        }
    }

    pub(super) fn run_vm(&mut self, host: &mut dyn Host) {
        let mut goes_on = true;
        while goes_on {
            let stop = match std::mem::take(&mut self.main_loop.waiting.has_returned) {
                true => Stop::Returned,
                false => {
                    self.vm.run(&mut self.ram, &mut Bus { hardware: &mut self.hardware, host })
                }
            };
            goes_on = match stop {
                Stop::Returned if self.menu.is_some() => self.end_menu_callback(),
                Stop::Returned => self.next_phase(),
                Stop::OutOfFuel => self.overrun(),
                Stop::Trapped => false,
                Stop::Yielded => self.serve(Request::Flip, host),
                Stop::Paused => self.hardware.request.take().is_some_and(|r| self.serve(r, host)),
                Stop::Failed(error) => self.fail(error),
            };
        }
    }

    // Each of the following tells whether the cart goes on running in this tick.

    fn finish(&mut self, status: Status) -> bool {
        if matches!(status, Status::Failed(_)) {
            self.hardware.synth = Default::default();
        }
        (self.status, self.menu) = (status, None);
        self.present();
        false
    }

    /// A callback that is no function fails outside all of the cart's code, so the VM cannot name it.
    fn fail(&mut self, mut error: CartError) -> bool {
        let callback = match self.main_loop.phase {
            Phase::Init => "_init",
            Phase::Update if self.main_loop.uses_update60 => "_update60",
            Phase::Update => "_update",
            Phase::Draw => "_draw",
            _ => "_mainloop",
        };
        if let Some(kind) =
            error.message.strip_prefix("attempt to call ").filter(|_| error.traceback.is_empty())
        {
            error.message = format!("attempt to call global '{callback}' ({kind})");
            error.place.line = 1;
        }
        self.finish(Status::Failed(error))
    }

    fn answer(&mut self, results: &[Value]) -> bool {
        self.main_loop.waiting.has_returned = self.vm.answer(results);
        true
    }

    fn serve(&mut self, request: Request, host: &mut dyn Host) -> bool {
        match request {
            Request::Flip => self.answer(&[]) && self.flip_for_cart(),
            Request::Print(slow) => self.go_on_printing(slow),
            Request::MemoryUse => {
                self.vm.collect();
                self.answer(&[api::memory_use(&self.vm.heap, &self.hardware.clock)])
            }
            Request::Restart => self.restart(host),
            Request::Stop(message) => {
                let message = p8scii::to_unicode(&message);
                let separator = if message.is_empty() { "" } else { ": " };
                host.notice(&Problem {
                    place: self.vm.place(),
                    message: format!("stopped{separator}{message}"),
                });
                self.answer(&[]) && self.finish(Status::Stopped)
            }
            Request::Quit => self.finish(Status::Quit),
        }
    }

    pub(super) fn restart(&mut self, host: &mut dyn Host) -> bool {
        self.hardware.save_slot.sync(&self.ram, host);
        self.pass_on_notices(host);
        if !self.hardware.holds_frame {
            self.present();
        }
        (self.main_loop, self.menu) = Default::default();
        match self.hardware.boot(&mut self.ram) {
            Ok(vm) => self.vm = vm,
            Err(error) => return self.finish(Status::Failed(error)),
        }
        false
    }

    fn go_on_printing(&mut self, mut slow: Box<SlowPrint>) -> bool {
        if slow.frames == 0 {
            let SlowPrint { print, text, .. } = &mut *slow;
            let (synth, meter) = (&mut self.hardware.synth, &mut self.vm.meter);
            match api::print_until_wait(print, text, &mut self.ram, synth, meter) {
                api::Printed::Done(extent) => return self.answer(&extent),
                api::Printed::Waiting(frames) => slow.frames = frames,
            }
        }
        slow.frames = slow.frames.saturating_sub(1);
        self.main_loop.waiting.print = Some(slow);
        self.flip_for_cart()
    }

    fn flip_for_cart(&mut self) -> bool {
        self.main_loop.waiting.latches = true;
        self.main_loop.update_began = 0;
        self.flip(1)
    }

    fn flip(&mut self, periods: u32) -> bool {
        self.present();
        self.frames += 1;
        self.main_loop.has_flipped = true;
        self.hardware.holds_frame = false;
        if let Some(view) = &mut self.hardware.map_view {
            view.tiles = 0;
        }
        self.main_loop.waiting.ticks = self.hardware.clock.end_frame(&mut self.vm.meter, periods);
        self.serve_pause_button();
        false
    }

    /// The tick's cycles are spent. A cart that never flips is shown, and given input, anyway.
    fn overrun(&mut self) -> bool {
        let (ticks, period) = (self.hardware.clock.frame_ticks, self.hardware.clock.period);
        if !ticks.is_multiple_of(period) {
            return false;
        }
        let MainLoop { phase, has_flipped, .. } = self.main_loop;
        let is_in_pass = matches!(phase, Phase::Update | Phase::Draw);
        let is_long = ticks >= LONG_FRAME_TICKS;
        if !self.hardware.holds_frame && (!is_in_pass || is_long) {
            self.present();
        }
        if !is_in_pass {
            self.hardware.clock.sixtieths += period;
        }
        if is_long || !(has_flipped || is_in_pass) {
            self.serve_pause_button();
            self.hardware.controls.latch(&mut self.ram, period);
        } else if phase != Phase::Draw {
            self.hardware.controls.refresh(&mut self.ram);
        }
        false
    }

    fn serve_pause_button(&mut self) {
        let controls = &mut self.hardware.controls;
        let is_pressed = std::mem::take(&mut controls.wants_menu);
        let is_swallowed = is_pressed && self.ram[reg::SWALLOW_PAUSE] == 1;
        if is_swallowed {
            self.ram[reg::SWALLOW_PAUSE] = 0;
        }
        let is_forced = controls.pause_held_ticks >= FORCED_PAUSE_TICKS;
        if std::mem::take(&mut self.hardware.must_open_menu)
            || is_forced
            || (is_pressed && !is_swallowed)
        {
            self.open_menu();
        }
    }

    fn pass_time(&mut self, sixtieths: u32) {
        self.hardware.clock.sixtieths = self.hardware.clock.sixtieths.wrapping_add(sixtieths);
        self.hardware.controls.latch(&mut self.ram, sixtieths);
    }

    fn find(&mut self, phase: Phase) -> bool {
        self.call(self.vm.heap.kept[KEPT_CALLBACKS], phase)
    }

    /// A callback that the cart lacks returns at once.
    fn call(&mut self, function: Value, phase: Phase) -> bool {
        self.main_loop.phase = phase;
        if function.is_truthy() {
            self.vm.call(function, &[]);
        } else {
            self.main_loop.waiting.has_returned = true;
        }
        true
    }

    fn next_phase(&mut self) -> bool {
        let [init, update, update60, draw, own_loop] =
            std::array::from_fn(|index| self.vm.results().get(index).copied().unwrap_or_default());
        match self.main_loop.phase {
            Phase::TopLevel => match self.vm.exports() {
                Some(callbacks) => {
                    self.vm.heap.kept[KEPT_CALLBACKS] = callbacks;
                    self.find(Phase::FindingInit)
                }
                None => self.finish(Status::Ended),
            },
            Phase::FindingInit => self.call(init, Phase::Init),
            Phase::Init => self.find(Phase::FindingLoop),
            Phase::FindingLoop => {
                self.main_loop.uses_update60 = update60.is_truthy();
                self.hardware.clock.period = if update60.is_truthy() { 1 } else { 2 };
                if own_loop.is_truthy() {
                    return self.call(own_loop, Phase::OwnLoop);
                }
                if ![update, update60, draw].iter().any(|callback| callback.is_truthy()) {
                    return self.finish(Status::Ended);
                }
                self.hardware.clock.restart_reading(&mut self.vm.meter);
                self.begin_pass()
            }
            Phase::OwnLoop => self.finish(Status::Ended),
            Phase::FindingUpdate => {
                let prefers_60 = self.main_loop.uses_update60 && update60.is_truthy();
                self.call(
                    if prefers_60 || !update.is_truthy() { update60 } else { update },
                    Phase::Update,
                )
            }
            Phase::Update if self.main_loop.updates_left > 0 => self.begin_update(),
            Phase::Update => self.find(Phase::FindingDraw),
            Phase::FindingDraw => {
                self.hardware.holds_frame = true;
                self.call(draw, Phase::Draw)
            }
            Phase::Draw | Phase::BetweenPasses => self.end_pass(),
        }
    }

    fn update_sixtieths(&self) -> u32 {
        if self.main_loop.uses_update60 { 1 } else { self.hardware.clock.period }
    }

    fn begin_pass(&mut self) -> bool {
        let clock = &self.hardware.clock;
        let is_slower = clock.is_halved || clock.period > self.update_sixtieths();
        self.main_loop.updates_left = if is_slower { 2 } else { 1 };
        self.begin_update()
    }

    fn begin_update(&mut self) -> bool {
        self.main_loop.updates_left -= 1;
        self.main_loop.update_began = self.hardware.clock.cycles(&self.vm.meter);
        self.pass_time(self.update_sixtieths());
        self.find(Phase::FindingUpdate)
    }

    fn end_pass(&mut self) -> bool {
        let can_halve = self.hardware.clock.period == self.update_sixtieths();
        let clock = &mut self.hardware.clock;
        let periods = if clock.is_halved { 2 } else { 1 };
        let load = clock.load(clock.cycles(&self.vm.meter) - self.main_loop.update_began);
        clock.is_halved = can_halve && load > Fix::ONE;
        self.main_loop.phase = Phase::BetweenPasses;
        self.flip(periods)
    }
}
