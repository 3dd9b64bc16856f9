//! The cart's frames, time and CPU meter.

use super::costs;
use crate::cart::Fix;
use crate::vm::Meter;

#[derive(Clone)]
pub struct Clock {
    /// With no CPU limit, fuel counts steps and not cycles.
    pub counts_cycles: bool,
    /// Ticks to a frame at the target rate: 1 or 2.
    pub period: u32,
    /// Whether frames are being dropped.
    pub is_halved: bool,
    /// What `time` gives, in sixtieths of a second.
    pub sixtieths: u32,
    /// The ticks that this frame has been running for, and the fuel that they brought.
    pub frame_ticks: u32,
    granted: i64,
    /// The cycles used before the present reading began.
    earlier: i64,
    pub last_load: f32,
}

impl Clock {
    pub fn new(counts_cycles: bool) -> Clock {
        Clock {
            counts_cycles,
            period: 2,
            is_halved: false,
            sixtieths: 2,
            frame_ticks: 0,
            granted: 0,
            earlier: 0,
            last_load: 0.0,
        }
    }

    pub fn time(&self) -> Fix {
        Fix((65536 * u64::from(self.sixtieths) / 60) as i32)
    }

    pub fn target_rate(&self) -> u32 {
        60 / self.period
    }

    pub fn grant_tick(&mut self, meter: &mut Meter) {
        let fuel = match self.counts_cycles {
            true => costs::TICK,
            false if self.frame_ticks == 0 => costs::TICK_STEPS,
            false => costs::TICK_STEPS_WHEN_STUCK,
        };
        meter.fuel += fuel;
        self.granted += fuel;
        self.frame_ticks += 1;
    }

    /// Since the last flip.
    pub fn cycles(&self, meter: &Meter) -> i64 {
        if self.counts_cycles { self.granted - meter.fuel } else { 0 }
    }

    pub fn total_cycles(&self, meter: &Meter) -> i64 {
        self.earlier + self.cycles(meter)
    }

    /// As a share of a frame at the target rate.
    pub fn load(&self, cycles: i64) -> Fix {
        let share = 65536 * cycles / (costs::TICK * i64::from(self.period));
        Fix(share.min(i32::MAX.into()) as i32)
    }

    /// Zeroes the meter's reading and leaves its fuel.
    pub fn restart_reading(&mut self, meter: &mut Meter) {
        (self.earlier, self.granted, meter.system) = (self.total_cycles(meter), meter.fuel, 0);
    }

    /// Ends a frame that must last at least `periods`. Returns the ticks to wait for the next.
    pub fn end_frame(&mut self, meter: &mut Meter, periods: u32) -> u32 {
        self.last_load = self.load(self.cycles(meter)).0 as f32 / 65536.0;
        let debt = if self.counts_cycles { (-meter.fuel).max(0) as u64 } else { 0 };
        let needed = self.frame_ticks + debt.div_ceil(costs::TICK as u64) as u32;
        let wait =
            needed.next_multiple_of(self.period).max(periods * self.period) - self.frame_ticks;
        self.restart_reading(meter);
        (self.frame_ticks, self.granted, meter.fuel) = (0, 0, 0);
        wait
    }
}
