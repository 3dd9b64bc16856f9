//! The machine. A `Console` is a value: equal carts, options and inputs give equal pixels and
//! samples, and a clone carries on exactly as its original would.

mod api;
mod clock;
mod costs;
mod hardware;
mod host;
mod input;
mod live;
mod main_loop;
mod menu;
mod save_data;
#[cfg(test)]
pub mod tests;

pub use crate::vm::{CartError, Stage, Swapped, TraceLine};
pub use host::{
    Capture, CartName, Date, FIXED_DATE, Host, LogFile, Nobody, Refusal, SaveData, Stream,
};
pub use input::{Dropped, Input, Keys, Mouse, button, typed_bytes};
pub use live::Evaluated;

use crate::cart::ram::reg;
use crate::cart::{Cart, Picture, Ram, Rom};
use crate::lang::{Problem, Source};
use crate::raster;
use crate::synth::SAMPLE_RATE;
use crate::vm::{Traps, Vm};
use hardware::{Hardware, Loaded};
use main_loop::MainLoop;
use menu::Menu;
use std::sync::Arc;

pub const TICKS_PER_SECOND: u32 = 60;
pub const CYCLES_PER_TICK: i64 = costs::TICK;
/// A run reports at most this many different notices.
const NOTICE_LIMIT: usize = 100;

/// A cart, ready to run.
#[derive(Clone)]
pub struct Program {
    pub rom: Box<Rom>,
    pub source: Source,
    pub version: u8,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub seed: u32,
    /// What `stat(6)` gives.
    pub param: String,
    /// Makes the run independent of what its code costs.
    pub no_cpu_limit: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Running,
    /// The code ran to its end and has no game loop. Its sound plays on.
    Ended,
    /// The cart called `stop`. `Console::resume` goes on from there.
    Stopped,
    /// The cart asked for the program that plays it to close.
    Quit,
    Failed(CartError),
}

/// The globals that every cart starts with.
pub fn builtin_names() -> Vec<Vec<u8>> {
    let Cart { rom, version, .. } = Cart::default();
    let empty =
        Console::new(Program { rom, source: Source::default(), version }, Options::default());
    empty.map(|console| console.vm.initial_global_names()).unwrap_or_default()
}

#[derive(Clone)]
pub struct Console {
    ram: Ram,
    vm: Vm,
    hardware: Hardware,
    main_loop: MainLoop,
    menu: Option<Menu>,
    status: Status,
    /// The last frame that the cart showed.
    picture: Box<Picture>,
    samples: Vec<i16>,
    ticks: u64,
    frames: u64,
    noticed: Vec<Problem>,
}

impl Console {
    /// Fails if the code does not compile.
    pub fn new(program: Program, options: Options) -> Result<Console, CartError> {
        let mut hardware = Hardware::new(Loaded::new(program, None), options);
        let mut ram = Ram::default();
        let vm = hardware.boot(&mut ram)?;
        Ok(Console {
            ram,
            vm,
            hardware,
            main_loop: MainLoop::default(),
            menu: None,
            status: Status::Running,
            picture: Box::new([0; 128 * 128]),
            samples: Vec::new(),
            ticks: 0,
            frames: 0,
            noticed: Vec::new(),
        })
    }

    /// Advances by a sixtieth of a second, stopping in mid-function if the cycles run out.
    pub fn tick(&mut self, input: &Input, host: &mut dyn Host) {
        self.hardware.controls.sample(input);
        if self.status == Status::Running {
            self.steer_menu(host);
            if self.menu.as_ref().is_none_or(Menu::is_calling) {
                self.run_cart(host);
            }
        }
        self.end_tick(host);
    }

    /// Whether a trap has left the tick unfinished.
    pub fn is_halted(&self) -> bool {
        self.vm.trapped_at().is_some()
    }

    /// Carries on with a halted tick.
    pub fn go_on(&mut self, host: &mut dyn Host) {
        self.run_vm(host);
        self.end_tick(host);
    }

    fn end_tick(&mut self, host: &mut dyn Host) {
        if self.is_halted() {
            return;
        }
        self.hardware.save_slot.sync(&self.ram, host);
        self.pass_on_notices(host);
        self.play_sound();
        self.ticks += 1;
        host.observe(self.picture(), &self.samples);
    }

    fn pass_on_notices(&mut self, host: &mut dyn Host) {
        for notice in self.vm.notices.drain(..) {
            if self.noticed.len() < NOTICE_LIMIT && !self.noticed.contains(&notice) {
                host.notice(&notice);
                self.noticed.push(notice);
            }
        }
    }

    fn play_sound(&mut self) {
        let samples_by = |tick| tick * u64::from(SAMPLE_RATE) / u64::from(TICKS_PER_SECOND);
        self.samples.clear();
        self.samples.resize((samples_by(self.ticks + 1) - samples_by(self.ticks)) as usize, 0);
        let is_frozen = match self.ram[reg::AUDIO_PAUSE] {
            1 => true,
            2 => false,
            _ => self.menu.is_some(),
        };
        if !is_frozen {
            let effects = self.ram.peek_bytes(reg::AUDIO_EFFECTS as u16);
            self.hardware.synth.render(&self.ram[..], effects, &mut self.samples);
        }
    }

    fn present(&mut self) {
        raster::present(&self.ram, &mut self.picture);
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    /// Goes on after the cart's `stop`.
    pub fn resume(&mut self) {
        if self.status == Status::Stopped {
            self.status = Status::Running;
        }
    }

    /// What is on the display, in colours 0-31.
    pub fn picture(&self) -> &Picture {
        self.menu.as_ref().map_or(&self.picture, Menu::picture)
    }

    /// The screen as it is in memory, which in the middle of a frame is half drawn.
    pub fn unfinished_picture(&self) -> Box<Picture> {
        let mut picture = self.picture.clone();
        raster::present(&self.ram, &mut picture);
        picture
    }

    /// The latest code of the cart that is running.
    pub fn source(&self) -> &Arc<Source> {
        &self.hardware.cart.source
    }

    /// The last tick's sound: mono, at `synth::SAMPLE_RATE`.
    pub fn samples(&self) -> &[i16] {
        &self.samples
    }

    pub fn vm(&self) -> &Vm {
        &self.vm
    }

    /// See `Vm::arm`. A restart of the cart disarms.
    #[must_use]
    pub fn arm(&mut self, traps: &Traps) -> bool {
        self.vm.arm(traps)
    }

    pub fn disarm(&mut self) {
        self.vm.disarm();
    }

    /// The cycles that the cart has used since it last started.
    pub fn cycles(&self) -> i64 {
        self.hardware.clock.total_cycles(&self.vm.meter) - self.vm.cycles_ahead()
    }

    /// Roughly what a clone takes.
    pub fn bytes_held(&self) -> usize {
        size_of::<Console>() + self.ram.len() + self.picture.len() + self.vm.bytes_held()
    }

    /// The map pixel at the screen's top left corner, in the frame's largest `map` call.
    pub fn map_view(&self) -> Option<(i32, i32)> {
        self.hardware.map_view.map(|view| view.corner)
    }

    pub fn ram(&self) -> &Ram {
        &self.ram
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// How many frames the cart has finished: updates with their draw, and `flip`s.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The cart that is running, if it is not the one that the run began with.
    pub fn loaded_cart(&self) -> Option<&str> {
        self.hardware.cart.name.as_deref()
    }

    /// The share of PICO-8's CPU that the last frame took.
    pub fn cpu_load(&self) -> f32 {
        self.hardware.clock.last_load
    }

    /// Whether the cart reads the mouse and keyboard.
    pub fn uses_devkit(&self) -> bool {
        self.ram[reg::DEVKIT] & 1 != 0
    }

    /// Gives the running game an edit of the cart that the run began with.
    pub fn patch_rom(&mut self, address: usize, bytes: &[u8]) {
        let range = address..address + bytes.len();
        for original in self.hardware.originals() {
            let Some(rom) = Arc::make_mut(&mut original.rom).get_mut(range.clone()) else { return };
            rom.copy_from_slice(bytes);
        }
        if self.loaded_cart().is_none() {
            self.ram[range].copy_from_slice(bytes);
        }
    }
}
