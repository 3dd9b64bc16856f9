//! The pause menu. It is drawn over the picture and leaves the cart's RAM alone.

use super::Console;
use super::hardware::{FULL_VOLUME, Hardware, KEPT_MENU_ITEMS};
use super::host::Host;
use super::input::button;
use super::main_loop::Waiting;
use crate::cart::{Fix, Picture, Ram};
use crate::raster::{self, Fill, Print};
use crate::vm::Value;

pub const MENU_SLOTS: usize = 5;
pub const LABEL_LENGTH: usize = 16;
const CONFIRM: u8 = button::O | button::X | button::PAUSE;
const VOLUME_STEP: u16 = FULL_VOLUME / 8;
const ROW_HEIGHT: i32 = 8;
const POINTER: &[u8] = b"\x17";

#[derive(Clone)]
pub struct MenuItem {
    pub label: Vec<u8>,
    /// Buttons that do not reach its callback.
    pub masked: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    Continue,
    Item(usize),
    Options,
    Reset,
    Breadcrumb,
    Sound,
    Volume,
    Back,
}

#[derive(Clone)]
pub struct Menu {
    shows_options: bool,
    selected: usize,
    picture: Box<Picture>,
    callback: Option<Callback>,
}

#[derive(Clone)]
struct Callback {
    was_confirmed: bool,
    interrupted: Waiting,
}

impl Menu {
    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    pub fn is_calling(&self) -> bool {
        self.callback.is_some()
    }
}

fn entries(hardware: &Hardware, shows_options: bool) -> Vec<Entry> {
    if shows_options {
        return vec![Entry::Sound, Entry::Volume, Entry::Back];
    }
    let items =
        (0..MENU_SLOTS).filter(|&slot| hardware.menu_items[slot].is_some()).map(Entry::Item);
    let breadcrumb = hardware.breadcrumbs.last().map(|_| Entry::Breadcrumb);
    [Entry::Continue]
        .into_iter()
        .chain(items)
        .chain([Entry::Options, Entry::Reset])
        .chain(breadcrumb)
        .collect()
}

fn label(hardware: &Hardware, entry: Entry) -> Vec<u8> {
    let level = usize::from(hardware.volume / VOLUME_STEP);
    match entry {
        Entry::Continue => b"continue".into(),
        Entry::Item(slot) => {
            hardware.menu_items[slot].iter().flat_map(|item| item.label.clone()).collect()
        }
        Entry::Options => b"options".into(),
        Entry::Reset => b"reset cart".into(),
        Entry::Breadcrumb => {
            hardware.breadcrumbs.last().map(|crumb| crumb.label.clone()).unwrap_or_default()
        }
        Entry::Sound => if hardware.is_muted { "sound: off" } else { "sound: on" }.into(),
        Entry::Volume => [&b"volume: "[..], &[0x10; 8][..level], &[b'-'; 8][level..]].concat(),
        Entry::Back => b"back".into(),
    }
}

/// Left, top, right and bottom of a menu with this many rows.
fn bounds(rows: usize) -> [i32; 4] {
    let half = rows as i32 * ROW_HEIGHT / 2 + 4;
    [23, 63 - half, 104, 63 + half]
}

pub fn main_bounds(hardware: &Hardware) -> [i32; 4] {
    bounds(entries(hardware, false).len())
}

impl Console {
    pub(super) fn open_menu(&mut self) {
        if self.menu.is_none() {
            let picture = self.picture.clone();
            self.menu = Some(Menu { shows_options: false, selected: 0, picture, callback: None });
            self.draw_menu();
        }
    }

    fn close_menu(&mut self) {
        self.menu = None;
        self.hardware.controls.ignore_held();
    }

    pub(super) fn steer_menu(&mut self, host: &mut dyn Host) {
        let Some(menu) = self.menu.as_mut().filter(|menu| !menu.is_calling()) else { return };
        let pressed = self.hardware.controls.fresh;
        let entries = entries(&self.hardware, menu.shows_options);
        let step = match pressed & (button::UP | button::DOWN) {
            button::UP => entries.len() - 1,
            button::DOWN => 1,
            _ => 0,
        };
        menu.selected = (menu.selected + step) % entries.len();
        let (is_confirmed, sideways) =
            (pressed & CONFIRM != 0, pressed & (button::LEFT | button::RIGHT));
        let hardware = &mut self.hardware;
        match entries[menu.selected] {
            _ if !is_confirmed && sideways == 0 => {}
            Entry::Item(slot) => {
                self.call_item(slot, if is_confirmed { CONFIRM } else { sideways })
            }
            Entry::Sound => hardware.is_muted = !hardware.is_muted,
            Entry::Volume if sideways == button::LEFT => {
                hardware.volume = hardware.volume.saturating_sub(VOLUME_STEP);
            }
            Entry::Volume => hardware.volume = (hardware.volume + VOLUME_STEP).min(FULL_VOLUME),
            _ if !is_confirmed => {}
            Entry::Continue => self.close_menu(),
            Entry::Options | Entry::Back => {
                (menu.shows_options, menu.selected) = (!menu.shows_options, 0)
            }
            Entry::Reset => _ = self.restart(host),
            Entry::Breadcrumb => _ = hardware.follow_breadcrumb() && self.restart(host),
        }
        if pressed != 0 {
            self.hardware.apply_volume();
            self.draw_menu();
        }
    }

    fn call_item(&mut self, slot: usize, buttons: u8) {
        let masked = self.hardware.menu_items[slot].as_ref().map_or(0, |item| item.masked);
        let (function, was_confirmed) =
            (self.vm.heap.kept[KEPT_MENU_ITEMS + slot], buttons == CONFIRM);
        match &mut self.menu {
            _ if buttons & !masked == 0 => {}
            Some(menu) if function.is_function() => {
                let interrupted = std::mem::take(&mut self.main_loop.waiting);
                menu.callback = Some(Callback { was_confirmed, interrupted });
                self.hardware.active_menu_item = Some(slot);
                self.vm.call(function, &[Value::int((buttons & !masked).into())]);
            }
            _ if was_confirmed => self.close_menu(),
            _ => {}
        }
    }

    /// Ends the tick.
    pub(super) fn end_menu_callback(&mut self) -> bool {
        let Some(callback) = self.menu.as_mut().and_then(|menu| menu.callback.take()) else {
            return false;
        };
        self.main_loop.waiting = callback.interrupted;
        self.hardware.active_menu_item = None;
        self.hardware.clock.end_frame(&mut self.vm.meter, 1);
        if callback.was_confirmed
            && !self.vm.results().first().is_some_and(|stays| stays.is_truthy())
        {
            self.close_menu();
        }
        self.draw_menu();
        false
    }

    fn draw_menu(&mut self) {
        let Some(menu) = &mut self.menu else { return };
        let entries = entries(&self.hardware, menu.shows_options);
        menu.selected = menu.selected.min(entries.len() - 1);
        let [left, top, right, bottom] = bounds(entries.len());
        let mut canvas = Ram::default();
        raster::reset(&mut canvas);
        raster::set_pen(&mut canvas, Fix::from_int(7));
        raster::rect(&mut canvas, (left + 1, top + 1), (right - 1, bottom - 1), Fill::Outline);
        let mut write = |text: &[u8], at| {
            raster::set_pen(&mut canvas, Fix::from_int(7));
            Print::start(&mut canvas, Some(at)).resume(&mut canvas, text);
        };
        for (row, &entry) in entries.iter().enumerate() {
            let (y, is_selected) = (top + 6 + row as i32 * ROW_HEIGHT, row == menu.selected);
            write(if is_selected { POINTER } else { b"" }, (left + 5, y));
            write(&label(&self.hardware, entry), (left + 11 + i32::from(is_selected), y));
        }
        raster::present(&canvas, &mut menu.picture);
        for (index, pixel) in menu.picture.iter_mut().enumerate() {
            let (x, y) = (index as i32 % 128, index as i32 / 128);
            if !(left..=right).contains(&x) || !(top..=bottom).contains(&y) {
                *pixel = self.picture[index];
            }
        }
    }
}
