//! The music editor's navigator: the 64 patterns as songs, with their loops as brackets.

use std::ops::Range;

use egui::{
    Align2, Button, FontId, Frame, Margin, Rect, Response, RichText, Role, ScrollArea, Sense,
    Stroke, Ui, WidgetInfo, pos2, vec2,
};

use super::{Desk, edit_rom, paint, rom};
use crate::cart::Rom;
use crate::cart::sound::{CHANNELS, Pattern};
use crate::edit::Step;
use crate::edit::sound::patterns::{self, Flag};
use crate::edit::sound::{duration_text, number_list};
use crate::ide::art::controls;
use crate::ide::commands::Command;
use crate::ide::editor::Bench;
use crate::ide::{fonts, icons, theme, widgets};
use crate::synth::{next_pattern, song_ticks};

const ROW_HEIGHT: f32 = 26.0;
/// The room for brackets, left of the numbers.
const MARGIN: f32 = 16.0;

#[derive(Default)]
pub struct Strip {
    pub pattern: u8,
    /// The other end of a run of chosen patterns.
    anchor: Option<u8>,
    /// The pattern that it last scrolled to.
    shown: u8,
    is_dragging: bool,
}

impl Strip {
    pub fn chosen(&self) -> Range<u8> {
        let other = self.anchor.unwrap_or(self.pattern);
        self.pattern.min(other)..self.pattern.max(other) + 1
    }

    pub fn go_to(&mut self, pattern: u8) {
        (self.pattern, self.anchor) = (pattern.min(patterns::all().end - 1), None);
    }

    /// Returns a command that one of its buttons asks for, and where patterns were dragged to.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        bench: &mut Bench,
    ) -> (Vec<Command>, Option<u8>) {
        let mut commands = Vec::new();
        widgets::header(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            controls::command(ui, icons::PLUS, Command::NewPattern, false, &mut commands);
            controls::command(ui, icons::COPY, Command::DuplicatePattern, false, &mut commands);
            controls::command(ui, icons::TRASH, Command::DeletePattern, false, &mut commands);
        });
        let margin = Margin { left: 8, right: 4, top: 6, bottom: 0 };
        Frame::new()
            .inner_margin(margin)
            .show(ui, |ui| ui.horizontal_wrapped(|ui| self.flags(ui, bench)));
        let free = desk.free_slots(bench.workspace).len();
        let frame = Frame::new().inner_margin(Margin::symmetric(10, 6));
        egui::Panel::bottom("free sfx").frame(frame).resizable(false).show(ui, |ui| {
            if let Some(song) = patterns::song_around(rom(bench), self.pattern) {
                let slots = number_list(patterns::slots(rom(bench), song));
                controls::note(ui, &format!("This song uses sfx {slots}"));
            }
            controls::note(ui, &format!("{free} of 64 sfx free"));
        });
        let playing = desk.player.hearing().song.map(|it| it.pattern);
        let area = ScrollArea::vertical().auto_shrink(false).animated(false);
        let dropped = area.show(ui, |ui| self.list(ui, rom(bench), playing)).inner;
        (commands, dropped)
    }

    /// In words, since the usual pictures for these mean repeat, undo and stop playing.
    fn flags(&self, ui: &mut Ui, bench: &mut Bench) {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 7.0);
        for (flag, text, name) in [
            (Flag::LoopStart, "Loop start", "Start the loop here"),
            (Flag::LoopBack, "Loop end", "Loop back after this pattern"),
            (Flag::Stop, "Song end", "Stop after this pattern"),
        ] {
            let is_on = flag.is_on(Pattern::at(rom(bench), self.pattern));
            let button = ui.add(Button::new(RichText::new(text).size(11.5)).selected(is_on));
            if button.accessible_name(name).on_hover_text(name).clicked() {
                edit_rom(bench, "Pattern flag", Step::Whole, |rom| {
                    patterns::set_flag(rom, self.pattern, flag, !is_on)
                });
            }
        }
    }

    fn list(&mut self, ui: &mut Ui, rom: &Rom, playing: Option<u8>) -> Option<u8> {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (songs, mut rows) = (patterns::songs(rom), Vec::new());
        for number in patterns::all() {
            if songs.iter().any(|song| song.start == number) {
                heading(ui, rom, number);
            }
            let response = self.row(ui, rom, number, playing == Some(number));
            if number == self.pattern && std::mem::replace(&mut self.shown, number) != number {
                ui.scroll_to_rect(response.rect.expand(ROW_HEIGHT), None);
            }
            if response.clicked() && ui.input(|input| input.modifiers.shift) {
                (self.anchor, self.pattern) = (self.anchor.or(Some(self.pattern)), number);
            } else if response.clicked()
                || response.drag_started() && !self.chosen().contains(&number)
            {
                self.go_to(number);
            }
            self.is_dragging |= response.drag_started();
            rows.push(response.rect);
        }
        brackets(ui, rom, &rows);
        self.drag(ui, &rows)
    }

    fn drag(&mut self, ui: &Ui, rows: &[Rect]) -> Option<u8> {
        self.is_dragging &= !ui.input(|input| input.key_pressed(egui::Key::Escape));
        let at = ui.input(|input| input.pointer.latest_pos()).filter(|_| self.is_dragging)?;
        let (gap, chosen) = (rows.partition_point(|row| row.center().y < at.y), self.chosen());
        let y = rows.get(gap).map_or(rows[rows.len() - 1].bottom(), Rect::top);
        ui.painter().hline(rows[0].x_range(), y, Stroke::new(2.0, theme::colours(ui).accent));
        ui.scroll_to_rect(Rect::from_center_size(at, vec2(0.0, 8.0)), None);
        self.is_dragging = ui.input(|input| input.pointer.any_down());
        let gap = gap as u8;
        let to = if gap > chosen.start {
            gap.saturating_sub(chosen.len() as u8).max(chosen.start)
        } else {
            gap
        };
        (!self.is_dragging && to != chosen.start).then_some(to)
    }

    fn row(&self, ui: &mut Ui, rom: &Rom, number: u8, is_playing: bool) -> Response {
        let (rect, response) = ui.allocate_exact_size(
            vec2(ui.available_width(), ROW_HEIGHT),
            Sense::CLICK | Sense::DRAG,
        );
        let is_chosen = self.chosen().contains(&number);
        let name = || format!("Pattern {number}{}", if is_playing { ", playing" } else { "" });
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, name()));
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let (painter, colours, inks) = (ui.painter(), theme::colours(ui), paint::inks(ui));
        let body = rect.with_min_x(rect.left() + MARGIN).with_max_x(rect.right() - 6.0);
        if is_chosen || response.hovered() {
            painter.rect_filled(
                body,
                4,
                if is_chosen { colours.accent.gamma_multiply(0.18) } else { colours.raised },
            );
        }
        let pattern = Pattern::at(rom, number);
        let ink = match () {
            _ if is_playing => colours.good,
            _ if is_chosen => colours.accent,
            _ if pattern.is_empty() => colours.faint,
            _ => colours.text,
        };
        painter.text(
            body.left_center() + vec2(20.0, 0.0),
            Align2::RIGHT_CENTER,
            number,
            FontId::proportional(12.0),
            ink,
        );
        let width = (body.width() - 28.0) / CHANNELS as f32;
        for (channel, slot) in pattern.channels().into_iter().enumerate() {
            let corner = body.min + vec2(27.0 + channel as f32 * width, 2.0);
            let cell = Rect::from_min_size(corner, vec2(width - 2.0, ROW_HEIGHT - 4.0));
            painter.rect_filled(
                cell,
                3,
                if slot.is_some() { colours.bar } else { colours.surface.gamma_multiply(0.5) },
            );
            if let Some(slot) = slot {
                paint::thumbnail(
                    painter,
                    &inks,
                    cell.shrink(2.0).with_min_x(cell.left() + 18.0),
                    rom,
                    slot,
                );
                painter.text(
                    cell.left_center() + vec2(2.0, 0.0),
                    Align2::LEFT_CENTER,
                    slot,
                    FontId::proportional(9.5),
                    colours.muted,
                );
            }
        }
        response
    }
}

fn heading(ui: &mut Ui, rom: &Rom, first: u8) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::hover());
    let (name, length) = (format!("music({first})"), duration_text(song_ticks(rom, first)));
    response
        .widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{name} lasts {length}")));
    let (inside, muted) = (rect.shrink2(vec2(10.0, 4.0)), theme::colours(ui).muted);
    ui.painter().text(inside.left_bottom(), Align2::LEFT_BOTTOM, name, fonts::strong(12.0), muted);
    ui.painter().text(
        inside.right_bottom(),
        Align2::RIGHT_BOTTOM,
        length,
        FontId::proportional(11.0),
        muted,
    );
}

fn brackets(ui: &Ui, rom: &Rom, rows: &[Rect]) {
    let (painter, colours, x) = (ui.painter(), theme::colours(ui), rows[0].left() + 6.5);
    let (stroke, tick) = (Stroke::new(1.5, colours.warning), vec2(6.0, 0.0));
    for (number, row) in patterns::all().zip(rows) {
        let (pattern, top, bottom) =
            (Pattern::at(rom, number), pos2(x, row.top() + 4.0), pos2(x, row.bottom() - 4.0));
        if pattern.starts_loop() {
            painter.line(vec![top + tick, top, pos2(x, row.center().y)], stroke);
        }
        if pattern.stops() {
            painter.rect_filled(
                Rect::from_min_size(bottom - vec2(0.5, 7.0), vec2(7.0, 7.0)),
                1,
                colours.error,
            );
        } else if let Some(start) = next_pattern(rom, number).filter(|_| pattern.loops_back()) {
            let start = pos2(x, rows[usize::from(start)].top() + 4.0);
            painter.line(vec![start + tick, start, bottom, bottom + tick], stroke);
        }
    }
}
