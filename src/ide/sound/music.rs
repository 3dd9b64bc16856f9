//! The music editor.

use egui::{Event, Ui};

use super::channels::Channels;
use super::grid::{Grid, Sheet};
use super::roll::Roll;
use super::strip::Strip;
use super::{Desk, SharedDesk, changed_sound, edit_rom, rom, sfx_settings};
use crate::cart::Rom;
use crate::cart::sound::{CHANNELS, Pattern, ROWS, Sfx};
use crate::edit::sound::{Bundle, Moves, NoRoom, Renumbering, patterns, sfx};
use crate::edit::{Edit, Step, Workspace};
use crate::ide::art::controls;
use crate::ide::commands::Command;
use crate::ide::editor::{Bench, Editor, Request, Target};
use crate::ide::{icons, widgets};
use crate::synth::Cue;

pub struct MusicEditor {
    desk: SharedDesk,
    strip: Strip,
    channels: Channels,
    grid: Grid,
    roll: Roll,
    follows: bool,
    /// The pattern last heard. The view follows only as that changes, so another can be chosen.
    heard: Option<u8>,
    status: String,
}

impl MusicEditor {
    pub(super) fn new(desk: SharedDesk) -> MusicEditor {
        let (strip, channels, grid, roll, status) = Default::default();
        MusicEditor { desk, strip, channels, grid, roll, follows: true, heard: None, status }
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
        controls::command(ui, icons::EYE, Command::Follow, self.follows, commands);
        Desk::view_tabs(ui, &mut self.grid, "Roll");
        widgets::from_right(ui, |ui| {
            desk.more_menu(ui, |it| Self::has(it) && self.grid.can(it), commands);
            ui.spacing_mut().item_spacing.x = 5.0;
            if let Some((mut speed, _)) = patterns::pace(rom(bench), self.strip.pattern) {
                if sfx_settings::speed(ui, &mut speed)
                    .on_hover_text("Of every channel that keeps the pattern's pace")
                    .changed()
                {
                    self.set_speed(speed, bench);
                }
                ui.add(
                    egui::Label::new(egui::RichText::new(sfx_settings::bpm_text(speed)).weak())
                        .truncate(),
                )
                .on_hover_text("At four rows to a beat");
            }
        });
    }

    fn set_speed(&self, speed: u8, bench: &mut Bench) {
        let Some((old, _)) = patterns::pace(rom(bench), self.strip.pattern) else { return };
        let slots =
            self.strip.chosen().flat_map(|it| Sheet::Pattern(it).slots(rom(bench))).flatten();
        let slots = Vec::from_iter(slots.filter(|&it| Sfx::at(rom(bench), it).speed() == old));
        edit_rom(bench, "Speed", Step::Open, |rom| {
            slots.into_iter().for_each(|it| sfx::bytes_mut(rom, it)[Sfx::SPEED] = speed);
        });
    }

    fn play(&self, row: usize, desk: &Desk, bench: &mut Bench) {
        let (rom, pattern) = (rom(bench), self.strip.pattern);
        let Some((pace, _)) = patterns::pace(rom, pattern) else {
            return bench
                .notices
                .news("This pattern is empty. Type some notes, or drop a MIDI file here.");
        };
        let own = Pattern::at(rom, pattern).channels()[self.grid.cursor.column];
        let speed = own.map_or(pace, |it| Sfx::at(rom, it).speed());
        desk.player.play(rom, Cue::Song { pattern, ticks: row as u32 * u32::from(speed) });
    }

    /// Changes the order of patterns and, in the same undo step, the calls that name them.
    fn rearrange(
        &mut self,
        name: &'static str,
        desk: &mut Desk,
        bench: &mut Bench,
        change: impl FnOnce(&mut Rom, &[u8]) -> Result<(u8, Moves), NoRoom>,
    ) {
        let Some((after, (pattern, moves))) = desk.attempt(bench, change) else { return };
        let (source, calls) = (bench.workspace.source(), desk.calls(bench.workspace));
        let Renumbering { rewrites, changes, doubtful } =
            moves.renumber([rom(bench), &after], &source, &calls);
        let mut patches = bench.workspace.rom_patches(0, &after);
        patches.extend(bench.workspace.rewrite_patches(&rewrites));
        bench.apply(Edit::new(name, patches), Step::Whole);
        self.strip.go_to(pattern);
        if !changes.is_empty() {
            let changes =
                changes.iter().map(|(old, new)| format!("music({old}) is now music({new})"));
            let changes = Vec::from_iter(changes).join(", ");
            bench.notices.news(format!("Patterns have moved, so in the code {changes}."));
        }
        if !doubtful.is_empty() {
            let calls = doubtful.iter().map(|call| format!("{} at {}", call.text, call.place));
            let calls = Vec::from_iter(calls).join("; ");
            bench.notices.error(format!("Patterns have moved or gone, so check {calls}."));
        }
    }

    /// For the cursor's channel or, of a block's several, for those that are shared.
    fn make_unique(&self, desk: &mut Desk, bench: &mut Bench) {
        let (pattern, channels) = (self.strip.pattern, self.grid.block().0);
        let is_alone = channels.start() == channels.end();
        desk.try_edit(bench, "Make unique", Step::Whole, |rom, mut free| {
            for channel in channels {
                let slot = Pattern::at(rom, pattern).channels()[channel];
                let players = patterns::all().flat_map(|it| Pattern::at(rom, it).channels());
                if is_alone || slot.is_some() && players.filter(|&it| it == slot).count() > 1 {
                    patterns::own_phrase(rom, pattern, channel, free)?;
                    free = &free[1..];
                }
            }
            Ok(())
        });
    }

    /// With no rows selected, the clipboard holds whole patterns.
    fn use_clipboard(&mut self, event: &Event, desk: &mut Desk, bench: &mut Bench) {
        let (chosen, at) = (self.strip.chosen(), self.strip.pattern);
        match event {
            Event::Copy | Event::Cut => {
                desk.ctx.copy_text(Bundle::of_patterns(rom(bench), chosen.clone()).to_text());
                let list = crate::edit::sound::number_list(chosen);
                bench.notices.news(format!("Copied pattern {list}, with its sfx."));
                if *event == Event::Cut {
                    self.act(Command::DeletePattern, desk, bench);
                }
            }
            Event::Paste(text) => match Bundle::from_text(text) {
                Some(mut bundle) if bundle.patterns.is_empty() => {
                    let channel = self.grid.cursor.column;
                    bundle.patterns.push(Pattern([bundle.sfx[0].0; CHANNELS]));
                    desk.try_edit(bench, "Paste", Step::Whole, |rom, free| {
                        let [slot, ..] = bundle.settle(rom, free, None)?[0].channels();
                        patterns::set_channel(rom, at, channel, slot);
                        Ok(())
                    });
                }
                Some(bundle) => self.rearrange("Paste", desk, bench, |rom, free| {
                    let pasted = bundle.settle(rom, free, None)?;
                    patterns::insert(rom, at, &pasted).map(|moves| (at, moves))
                }),
                None => bench.notices.news(super::NOT_SOUND),
            },
            _ => {}
        }
    }

    fn act(&mut self, command: Command, desk: &mut Desk, bench: &mut Bench) {
        use Command::*;
        let (pattern, chosen, channel) =
            (self.strip.pattern, self.strip.chosen(), self.grid.cursor.column);
        match command {
            _ if desk.perform(command) => {}
            PlaySound if desk.player.cue().is_some() => desk.player.stop(),
            PlaySound => self.play(0, desk, bench),
            PlayFromCursor => self.play(self.grid.cursor.row, desk, bench),
            PreviousSound => self.strip.go_to(pattern.saturating_sub(1)),
            NextSound => self.strip.go_to(pattern + 1),
            Follow => self.follows ^= true,
            MuteChannel => self.channels.mute(channel),
            SoloChannel => self.channels.solo(channel),
            SpeedDown | SpeedUp => {
                let speed = patterns::pace(rom(bench), pattern).map_or(1, |it| it.0);
                self.set_speed(
                    speed.saturating_add_signed(if command == SpeedUp { 1 } else { -1 }).max(1),
                    bench,
                );
            }
            MakeUnique => self.make_unique(desk, bench),
            NewPattern => self.rearrange("New pattern", desk, bench, |rom, free| {
                patterns::add_after(rom, pattern, free)
            }),
            DuplicatePattern => self.rearrange("Duplicate", desk, bench, |rom, _| {
                patterns::duplicate(rom, chosen.clone()).map(|moves| (chosen.end, moves))
            }),
            DeletePattern => self.rearrange("Delete patterns", desk, bench, |rom, _| {
                let moves = chosen.clone().rev().map(|it| patterns::delete(rom, it));
                Ok((chosen.start, moves.fold(Moves::default(), Moves::then)))
            }),
            _ => self.grid.perform(command, Sheet::Pattern(pattern), bench),
        }
    }

    fn has(command: Command) -> bool {
        use Command::*;
        !matches!(command, VarySound | DrawWaveform | ClearSfx | ReleaseLoop)
    }
}

impl Editor for MusicEditor {
    fn name(&self) -> &'static str {
        "Music"
    }

    fn icon(&self) -> &'static str {
        icons::MUSIC
    }

    fn navigator_width(&self) -> f32 {
        232.0
    }

    fn take_request(&mut self) -> Option<Request> {
        self.desk.borrow_mut().request.take()
    }

    fn navigator(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let shared = self.desk.clone();
        let desk = &mut *shared.borrow_mut();
        let heard = desk.player.hearing().song.map(|it| it.pattern);
        let is_busy = ui.input(|input| input.pointer.any_down());
        if !is_busy && std::mem::replace(&mut self.heard, heard) != heard && self.follows {
            heard.inspect(|&it| self.strip.go_to(it));
        }
        let (commands, dropped) = self.strip.ui(ui, desk, bench);
        if let Some(to) = dropped {
            let chosen = self.strip.chosen();
            self.rearrange("Move patterns", desk, bench, |rom, _| {
                Ok((to, patterns::reorder(rom, chosen, to)))
            });
        }
        commands.into_iter().for_each(|command| self.act(command, desk, bench));
        widgets::shield(ui);
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let (shared, mut commands) = (self.desk.clone(), Vec::new());
        let desk = &mut *shared.borrow_mut();
        let mut events = desk.begin(ui, bench);
        self.grid.take_keys(&mut events, Sheet::Pattern(self.strip.pattern), desk, bench);
        events.iter().for_each(|event| self.use_clipboard(event, desk, bench));
        let (pattern, hearing) = (self.strip.pattern, desk.player.hearing());
        let sheet = Sheet::Pattern(pattern);
        widgets::header(ui, |ui| self.header(ui, desk, bench, &mut commands));
        if let Some(setting) = desk.pen_bar(ui, bench) {
            self.grid.take_setting(sheet, bench, ui.input(|it| it.modifiers.shift), setting);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        if let Some((channel, command)) =
            self.channels.ui(ui, pattern, self.grid.cursor.column, desk, bench)
        {
            (self.grid.cursor.column, self.grid.anchor) = (channel, None);
            commands.extend(command);
        }
        let is_heard = hearing.song.is_some_and(|it| it.pattern == pattern);
        let playheads = hearing.rows.map(|row| row.filter(|&row| is_heard && row < ROWS));
        if self.grid.is_hidden {
            let playhead =
                playheads[self.grid.cursor.column].or(playheads.into_iter().flatten().next());
            self.roll.ui(ui, pattern, &mut self.grid.cursor, playhead, desk, bench);
        } else {
            let rows = self.grid.ui(ui, sheet, rom(bench), &playheads, self.follows);
            commands.extend(self.grid.menu(&rows, sheet, desk, bench));
        }
        self.status = match playheads.into_iter().flatten().next() {
            Some(row) => format!("Playing pattern {pattern}, row {row}"),
            None => format!(
                "Channel {}, {}",
                self.grid.cursor.column,
                self.grid.status(sheet, rom(bench))
            ),
        };
        commands.into_iter().for_each(|command| self.act(command, desk, bench));
        widgets::shield(ui);
        if bench.has_keyboard {
            desk.player.mute(self.channels.muted);
        }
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
        Some(Cue::Song { pattern: self.strip.pattern, ticks: 0 })
    }

    fn reveal(&mut self, target: &Target, workspace: &Workspace) -> bool {
        let holds = |pattern: u8, slot| {
            Pattern::at(&workspace.cart().rom[..], pattern).channels().contains(&Some(slot))
        };
        let pattern = match *target {
            Target::Pattern(pattern) => Some(pattern),
            Target::Edit(edit) => match changed_sound(edit) {
                (None, Some(slot)) => [self.strip.pattern]
                    .into_iter()
                    .chain(patterns::all())
                    .find(|&it| holds(it, slot)),
                (pattern, _) => pattern,
            },
            _ => None,
        };
        pattern.inspect(|&it| self.strip.go_to(it)).is_some()
    }
}
