//! The machine's state outside RAM and the VM: what its builtins work on.

use super::api;
use super::clock::Clock;
use super::input::Controls;
use super::main_loop::CALLBACKS;
use super::menu::{MENU_SLOTS, MenuItem};
use super::save_data::SaveSlot;
use super::{CartError, Options, Program};
use crate::cart::layout::ROM_SIZE;
use crate::cart::ram::reg;
use crate::cart::{Ram, Rom, p8scii};
use crate::lang::Source;
use crate::raster::{self, Print, Texture};
use crate::synth::Synth;
use crate::vm::{self, Costs, Value, Vm};
use std::collections::VecDeque;
use std::sync::Arc;

/// Where the machine keeps Lua values in `Heap::kept`: the function that finds the cart's
/// callbacks, then those of the menu's items.
pub const KEPT_CALLBACKS: usize = 0;
pub const KEPT_MENU_ITEMS: usize = 1;
pub const FULL_VOLUME: u16 = 256;

#[derive(Clone)]
pub struct Loaded {
    pub rom: Arc<Rom>,
    pub source: Arc<Source>,
    version: u8,
    /// As the host named it; `None` for the cart that the run began with.
    pub name: Option<String>,
}

impl Loaded {
    pub fn new(Program { rom, source, version }: Program, name: Option<String>) -> Loaded {
        Loaded { rom: rom.into(), source: Arc::new(source), version, name }
    }
}

/// A way back to the cart that loaded this one.
#[derive(Clone)]
pub struct Breadcrumb {
    pub label: Vec<u8>,
    pub cart: Loaded,
    pub param: Vec<u8>,
}

/// A `print` that is waiting for frames to pass.
#[derive(Clone)]
pub struct SlowPrint {
    pub print: Print,
    pub text: Vec<u8>,
    pub frames: u16,
}

#[derive(Clone, Copy)]
pub struct MapView {
    pub corner: (i32, i32),
    /// How many tiles that call drew; 0 once its frame is over.
    pub tiles: u32,
}

/// Why a builtin has paused the VM.
#[derive(Clone)]
pub enum Request {
    Flip,
    Print(Box<SlowPrint>),
    MemoryUse,
    /// Run `Hardware::cart` from its start.
    Restart,
    /// With what the cart gave `stop` to print.
    Stop(Vec<u8>),
    Quit,
}

#[derive(Clone)]
pub struct Hardware {
    pub cart: Loaded,
    pub param: Vec<u8>,
    pub breadcrumbs: Vec<Breadcrumb>,
    pub clock: Clock,
    pub controls: Controls,
    pub synth: Synth,
    pub volume: u16,
    pub is_muted: bool,
    pub save_slot: SaveSlot,
    pub menu_items: [Option<MenuItem>; MENU_SLOTS],
    /// The slot whose callback is running.
    pub active_menu_item: Option<usize>,
    /// Set by `extcmd("pause")`, which no register can swallow.
    pub must_open_menu: bool,
    pub request: Option<Request>,
    /// Whether the display waits for the next flip.
    pub holds_frame: bool,
    pub tline_precision: u8,
    pub map_view: Option<MapView>,
    /// What `stat(107)` gives.
    pub load_result: i32,
    /// The unread bytes of a dropped file and of a dropped image.
    pub dropped: [VecDeque<u8>; 2],
    entropy: u32,
}

impl Hardware {
    pub fn new(cart: Loaded, options: Options) -> Hardware {
        Hardware {
            cart,
            param: p8scii::from_unicode(&options.param),
            breadcrumbs: Vec::new(),
            clock: Clock::new(!options.no_cpu_limit),
            controls: Controls::default(),
            synth: Synth::default(),
            volume: FULL_VOLUME,
            is_muted: false,
            save_slot: SaveSlot::default(),
            menu_items: Default::default(),
            active_menu_item: None,
            must_open_menu: false,
            request: None,

            holds_frame: false,
            tline_precision: Texture::DEFAULT_PRECISION,
            map_view: None,
            load_result: 0,
            dropped: Default::default(),
            entropy: options.seed,
        }
    }

    /// Resets what a run resets, and gives a VM that is about to run the cart's top level. The
    /// rest of RAM stays, since carts pass data to each other there.
    pub fn boot(&mut self, ram: &mut Ram) -> Result<Vm, CartError> {
        ram[..ROM_SIZE].copy_from_slice(&self.cart.rom[..]);
        self.reset_registers(ram);
        self.clock = Clock::new(self.clock.counts_cycles);
        self.controls.ignore_held();
        self.controls.latch(ram, 0);
        self.synth = Synth::default();
        self.apply_volume();
        (self.save_slot, self.menu_items, self.active_menu_item) = Default::default();
        self.holds_frame = false;

        let costs = if self.clock.counts_cycles { Costs::PICO8 } else { Costs::STEPS };
        let mut vm = Vm::new(api::names(), costs, self.cart.version);
        let pause_menu = vm.heap.new_table(0, 0).into();
        vm.heap.set_global(b"_pausemenu", pause_menu);
        vm.heap.kept = vec![Value::NIL; KEPT_MENU_ITEMS + MENU_SLOTS];
        let top_level = vm.load(&self.cart.source, &CALLBACKS)?;
        vm.call(top_level, &[]);
        Ok(vm)
    }

    pub fn reset_registers(&mut self, ram: &mut Ram) {
        raster::reset(ram);
        ram[reg::BUTTONS..][..8].copy_from_slice(&self.controls.latched);
        self.tline_precision = Texture::DEFAULT_PRECISION;
        self.entropy = self.entropy.wrapping_mul(0x9e37_79b1).wrapping_add(0x7f4a_7c15);
        vm::seed_random(ram, self.entropy);
    }

    /// Each copy of the cart that the run began with.
    pub fn originals(&mut self) -> impl Iterator<Item = &mut Loaded> {
        let all = self.breadcrumbs.iter_mut().map(|crumb| &mut crumb.cart).chain([&mut self.cart]);
        all.filter(|cart| cart.name.is_none())
    }

    pub fn apply_volume(&mut self) {
        self.synth.set_volume(if self.is_muted { 0 } else { self.volume });
    }

    /// Makes the cart that loaded this one the next to run, if one left a breadcrumb.
    pub fn follow_breadcrumb(&mut self) -> bool {
        let Some(crumb) = self.breadcrumbs.pop() else { return false };
        (self.cart, self.param) = (crumb.cart, crumb.param);
        true
    }
}
