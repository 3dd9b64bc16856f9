//! The sfx editor.

use egui::{Event, Frame, Margin, Popup, Ui};

use super::graph::Graph;
use super::grid::{Grid, Sheet, describe};
use super::{Desk, SharedDesk, changed_sound, edit_rom, rom, sfx_settings, slots};
use crate::cart::sound::Sfx;
use crate::edit::sound::presets::{self, PRESETS};
use crate::edit::sound::{Bundle, sfx};
use crate::edit::{Step, Workspace};
use crate::ide::art::{controls, edit};
use crate::ide::commands::Command;
use crate::ide::editor::{Bench, Editor, Request, Target};
use crate::ide::{icons, widgets};
use crate::synth::Cue;

pub struct SfxEditor {
    desk: SharedDesk,
    number: u8,
    grid: Grid,
    graph: Graph,
    /// The sound that a preset last made, so that varying it can keep to its kind.
    started: Option<(usize, sfx::Bytes)>,
    variations: u64,
    status: String,
}

impl SfxEditor {
    pub(super) fn new(desk: SharedDesk) -> SfxEditor {
        let (mut grid, graph, status) = (Grid::default(), Graph::default(), String::new());
        grid.switch_view(true);
        SfxEditor { desk, number: 0, grid, graph, started: None, variations: 0, status }
    }

    fn bytes(&self, bench: &Bench) -> sfx::Bytes {
        *Sfx::at(rom(bench), self.number).0
    }

    fn write(&self, bench: &mut Bench, name: &'static str, step: Step, bytes: sfx::Bytes) {
        if bytes != self.bytes(bench) {
            edit_rom(bench, name, step, |rom| *sfx::bytes_mut(rom, self.number) = bytes);
        }
    }

    fn play(&self, row: usize, desk: &Desk, bench: &Bench) {
        match sfx::is_drawn(rom(bench), self.number) {
            true => desk.sound_cycle(self.number),
            false => desk.player.play(rom(bench), Cue::Sfx { number: self.number, row }),
        }
    }

    /// A sound that the user made is left as it is, and the new one gets a free slot.
    fn start_from(&mut self, preset: usize, desk: &mut Desk, bench: &mut Bench) {
        let is_untouched = self.started.is_some_and(|it| it.1 == self.bytes(bench));
        if !is_untouched && !sfx::is_blank(rom(bench), self.number) {
            let Some(&free) = desk.free_slots(bench.workspace).first() else {
                return bench.notices.news("No sfx is free. Clear this one to start it afresh.");
            };
            bench
                .notices
                .news(format!("Sfx {} has notes, so the new sound is in {free}.", self.number));
            self.number = free;
        }
        self.variations += 1;
        let bytes = PRESETS[preset].make(self.variations);
        self.started = Some((preset, bytes));
        self.write(bench, "Start a sound", Step::Whole, bytes);
        self.play(0, desk, bench);
    }

    fn header(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        bench: &mut Bench,
        commands: &mut Vec<Command>,
    ) {
        ui.spacing_mut().item_spacing.x = 1.0;
        desk.transport(ui, commands);
        let is_drawn = sfx::is_drawn(rom(bench), self.number);
        if !is_drawn {
            Desk::view_tabs(ui, &mut self.grid, "Graph");
        }
        widgets::from_right(ui, |ui| {
            desk.more_menu(ui, |it| Self::has(it) && self.grid.can(it), commands);
            if self.number < sfx::INSTRUMENTS {
                controls::command(ui, icons::PENCIL, Command::DrawWaveform, is_drawn, commands);
            }
            if is_drawn {
                return;
            }
            sfx_settings::scale(ui, &mut self.graph);
            controls::command(ui, icons::DICE, Command::VarySound, false, commands);
            ui.add_space(3.0);
            Popup::menu(&ui.button("Start from")).show(|ui| {
                ui.set_width(140.0);
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, preset) in PRESETS.iter().enumerate() {
                    if ui.button(preset.name).clicked() {
                        self.start_from(index, desk, bench);
                    }
                }
            });
        });
    }

    fn settings(&self, ui: &mut Ui, bench: &mut Bench) {
        let (mut bytes, is_drawn) = (self.bytes(bench), sfx::is_drawn(rom(bench), self.number));
        Frame::new().inner_margin(Margin { left: 10, right: 10, top: 8, bottom: 2 }).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing = egui::vec2(5.0, 5.0);
                let first = if is_drawn { sfx_settings::cycle } else { sfx_settings::timing };
                ui.horizontal_wrapped(|ui| first(ui, &mut bytes));
                ui.horizontal_wrapped(|ui| sfx_settings::filters(ui, &mut bytes));
            },
        );
        self.write(bench, "Sfx settings", Step::Open, bytes);
    }

    /// With no rows selected, the clipboard holds whole sounds.
    fn use_clipboard(&mut self, event: &Event, desk: &mut Desk, bench: &mut Bench) {
        match event {
            Event::Copy | Event::Cut => {
                desk.ctx.copy_text(Bundle::of_sfx(rom(bench), self.number).to_text());
                bench.notices.news(format!("Copied sfx {}.", self.number));
                if *event == Event::Cut {
                    edit(bench, "Cut", Step::Whole, |cart| sfx::clear(cart, self.number));
                }
            }
            Event::Paste(text) => match Bundle::from_text(text) {
                Some(bundle) if bundle.patterns.is_empty() => {
                    let home = Some(self.number);
                    desk.try_edit(bench, "Paste", Step::Whole, |rom, free| {
                        bundle.settle(rom, free, home)
                    });
                }
                Some(bundle) => {
                    let first = desk.try_edit(bench, "Paste", Step::Whole, |rom, free| {
                        bundle.add_song(rom, free)
                    });
                    desk.request = first.map(Request::ShowPattern);
                }
                None => bench.notices.news(super::NOT_SOUND),
            },
            _ => {}
        }
    }

    /// Notes and a wave are the same bytes, so neither may take the other's place unasked.
    fn switch_waveform(&self, desk: &mut Desk, bench: &mut Bench) {
        let (number, mut bytes) = (self.number, sfx::compose(&[], sfx::USUAL_SPEED, 0));
        if number >= sfx::INSTRUMENTS {
            return bench.notices.news("Only sfx 0-7 can be instruments.");
        } else if sfx::is_drawn(rom(bench), number) {
            bench.notices.news("The waveform is cleared. Undo brings it back.");
        } else if sfx::is_blank(rom(bench), number) {
            presets::draw_cycle(&mut bytes, presets::CYCLES[0].1);
            bytes[Sfx::LOOP_START] = 0x80;
            (desk.pen.note.waveform, desk.pen.note.custom) = (number, true);
        } else {
            return bench.notices.news("A waveform would replace these notes. Clear the sfx first, or choose an empty one of 0-7.");
        }
        self.write(bench, "Waveform instrument", Step::Whole, bytes);
    }

    fn act(&mut self, command: Command, desk: &mut Desk, bench: &mut Bench) {
        use Command::*;
        let (mut bytes, is_drawn) = (self.bytes(bench), sfx::is_drawn(rom(bench), self.number));
        match command {
            _ if desk.perform(command) => {}
            PlaySound if desk.player.cue().is_some() => desk.player.stop(),
            PlaySound => self.play(0, desk, bench),
            PlayFromCursor => self.play(self.grid.cursor.row, desk, bench),
            PreviousSound => self.number = self.number.saturating_sub(1),
            NextSound => self.number = (self.number + 1).min(sfx::all().end - 1),
            DrawWaveform => self.switch_waveform(desk, bench),
            ClearSfx => {
                edit(bench, "Clear an sfx", Step::Whole, |cart| sfx::clear(cart, self.number))
            }
            _ if is_drawn => {}
            SpeedDown | SpeedUp => {
                let change = if command == SpeedUp { 1 } else { -1 };
                bytes[Sfx::SPEED] = Sfx(&bytes).speed().saturating_add_signed(change).max(1);
                self.write(bench, "Speed", Step::Open, bytes);
            }
            VarySound => match self.started.filter(|it| it.1 == bytes) {
                Some((preset, _)) => self.start_from(preset, desk, bench),
                None if Sfx(&bytes).is_silent() => {
                    self.start_from(self.variations as usize % PRESETS.len(), desk, bench);
                }
                None => {
                    self.variations += 1;
                    presets::vary(&mut bytes, self.variations);
                    self.write(bench, "Vary a sound", Step::Whole, bytes);
                    self.play(0, desk, bench);
                }
            },
            _ => self.grid.perform(command, Sheet::Sfx(self.number), bench),
        }
    }

    fn has(command: Command) -> bool {
        use Command::*;
        !matches!(
            command,
            Follow
                | MuteChannel
                | SoloChannel
                | MakeUnique
                | NewPattern
                | DuplicatePattern
                | DeletePattern
        )
    }
}

impl Editor for SfxEditor {
    fn name(&self) -> &'static str {
        "Sfx"
    }

    fn icon(&self) -> &'static str {
        icons::SFX
    }

    fn navigator_width(&self) -> f32 {
        276.0
    }

    fn take_request(&mut self) -> Option<Request> {
        self.desk.borrow_mut().request.take()
    }

    fn navigator(&mut self, ui: &mut Ui, bench: &mut Bench) {
        slots::ui(ui, &mut self.number, &mut self.desk.borrow_mut(), bench);
        widgets::shield(ui);
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let (shared, sheet, mut commands) =
            (self.desk.clone(), Sheet::Sfx(self.number), Vec::new());
        let desk = &mut *shared.borrow_mut();
        let mut events = desk.begin(ui, bench);
        if sfx::is_drawn(rom(bench), self.number) {
            desk.play_cycle(self.number, &events);
        } else {
            self.grid.take_keys(&mut events, sheet, desk, bench);
        }
        events.iter().for_each(|event| self.use_clipboard(event, desk, bench));
        widgets::header(ui, |ui| self.header(ui, desk, bench, &mut commands));
        if let Some(setting) = desk.pen_bar(ui, bench) {
            self.grid.take_setting(sheet, bench, ui.input(|it| it.modifiers.shift), setting);
        }
        self.settings(ui, bench);
        self.graph.hover = None;
        let is_drawn = sfx::is_drawn(rom(bench), self.number);
        if is_drawn {
            self.graph.cycle_ui(ui, self.number, desk, bench);
        } else if !self.grid.is_hidden {
            let playhead =
                desk.player.hearing().sfx.filter(|it| it.0 == self.number).map(|it| it.1);
            ui.add_space(6.0);
            let rows = self.grid.ui(ui, sheet, rom(bench), &[playhead], false);
            commands.extend(self.grid.menu(&rows, sheet, desk, bench));
        } else {
            self.graph.ui(ui, self.number, self.grid.cursor.row, desk, bench);
        }
        let hovered = self.graph.hover.map(|row| (row, Sfx::at(rom(bench), self.number).note(row)));
        let place = match hovered.filter(|it| it.1.volume > 0) {
            _ if is_drawn => "a waveform instrument".into(),
            Some((row, note)) => format!("row {row}, {}", describe(note)),
            None => self.grid.status(sheet, rom(bench)),
        };
        self.status = match desk.player.hearing().sfx {
            Some((number, row)) => format!("Playing sfx {number}, row {row}"),
            None => format!("Sfx {}, {place}", self.number),
        };
        commands.into_iter().for_each(|command| self.act(command, desk, bench));
        widgets::shield(ui);
    }

    fn status(&self) -> String {
        self.status.clone()
    }

    fn can(&self, command: Command) -> bool {
        self.desk.borrow().can(command) && Self::has(command) && self.grid.can(command)
    }

    fn perform(&mut self, command: Command, bench: &mut Bench) {
        self.act(command, &mut self.desk.clone().borrow_mut(), bench);
    }

    fn sound(&self) -> Option<Cue> {
        Some(Cue::Sfx { number: self.number, row: 0 })
    }

    fn reveal(&mut self, target: &Target, _: &Workspace) -> bool {
        self.number = match *target {
            Target::Sfx(number) => number % sfx::all().end,
            Target::Edit(edit) if let (None, Some(number)) = changed_sound(edit) => number,
            _ => return false,
        };
        true
    }
}
