//! The heads of a pattern's four channels: the sfx, mute and solo, a scope, and who shares it.

use egui::{
    Align, Button, DragValue, Layout, Popup, Rect, RichText, Role, Sense, Stroke, Ui, UiBuilder,
    WidgetInfo, vec2,
};

use super::grid::GUTTER;
use super::{Desk, edit_rom, paint, rom};
use crate::cart::sound::{CHANNELS, Pattern};
use crate::edit::Step;
use crate::edit::sound::{Names, Uses, number_list, patterns};
use crate::ide::art::controls;
use crate::ide::commands::Command;
use crate::ide::editor::{Bench, Request};
use crate::ide::{theme, widgets};

const HEIGHT: f32 = 52.0;
const ALL: u8 = 0b1111;

#[derive(Default)]
pub struct Channels {
    /// A bit for each.
    pub muted: u8,
}

impl Channels {
    pub fn mute(&mut self, channel: usize) {
        self.muted ^= 1 << channel;
    }

    fn is_solo(&self, channel: usize) -> bool {
        self.muted == ALL ^ 1 << channel
    }

    pub fn solo(&mut self, channel: usize) {
        self.muted = if self.is_solo(channel) { 0 } else { ALL ^ 1 << channel };
    }

    /// Returns a channel that was pressed, and perhaps a command for it.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        pattern: u8,
        active: usize,
        desk: &mut Desk,
        bench: &mut Bench,
    ) -> Option<(usize, Option<Command>)> {
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        let (colours, hearing, mut pressed) = (theme::colours(ui), desk.player.hearing(), None);
        let width = (area.width() - GUTTER) / CHANNELS as f32;
        ui.painter().hline(area.x_range(), area.bottom() - 0.5, Stroke::new(1.0, colours.border));
        for channel in 0..CHANNELS {
            let rect = Rect::from_min_size(
                area.min + vec2(GUTTER + channel as f32 * width, 0.0),
                vec2(width, HEIGHT),
            );
            let scope = &hearing.scopes[channel];
            let is_heard = hearing.song.is_some() && scope.iter().any(|&it| it != 0);
            let response = ui.interact(rect, ui.scope_id().with(channel), Sense::CLICK);
            let name =
                || format!("Channel {channel}, {}", if is_heard { "sounding" } else { "silent" });
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name()));
            ui.painter().vline(rect.left(), rect.y_range(), Stroke::new(1.0, colours.border));
            if channel == active {
                ui.painter().hline(
                    rect.x_range(),
                    rect.bottom() - 1.0,
                    Stroke::new(2.0, colours.accent),
                );
            }
            let (upper, lower) = rect.shrink(3.0).split_top_bottom_at_fraction(0.52);
            let mut row = |rect: Rect, salt: u8| {
                let builder = UiBuilder::new().max_rect(rect).id_salt((channel, salt));
                let mut child = ui.new_child(builder.layout(Layout::right_to_left(Align::Center)));
                let spacing = child.spacing_mut();
                (spacing.item_spacing.x, spacing.button_padding, spacing.interact_size) =
                    (1.0, vec2(4.0, 1.0), vec2(16.0, 19.0));
                child
            };
            let (mut top, mut bottom) = (row(upper, 0), row(lower, 1));
            self.switches(&mut top, channel);
            let mut command = None;
            top.with_layout(Layout::left_to_right(Align::Center), |ui| {
                slot_menu(ui, pattern, channel, desk, bench, &mut command)
            });
            let is_playing = hearing.song.is_some();
            let mark =
                sharing(&mut bottom, pattern, channel, is_playing, desk, bench, &mut command);
            if is_heard {
                let room = lower.with_min_x(mark.map_or(lower.left(), |it| it.right() + 4.0));
                let levels = scope.iter().step_by(2).map(|&it| f32::from(it) / 12000.0);
                paint::trace(ui.painter(), room.shrink(1.0), levels, colours.good);
            }
            if response.clicked() || command.is_some() {
                pressed = Some((channel, command));
            }
        }
        pressed
    }

    fn switches(&mut self, ui: &mut Ui, channel: usize) {
        let mut switch = |letter: &str, name: &str, is_on: bool, command| {
            let button = ui.add(Button::selectable(is_on, RichText::new(letter).small()));
            widgets::with_key_tip(
                button.accessible_name(format!("{name} channel {channel}")),
                command,
            )
            .clicked()
        };
        if switch("S", "Solo", self.is_solo(channel), Command::SoloChannel) {
            self.solo(channel);
        }
        if switch("M", "Mute", self.muted >> channel & 1 != 0, Command::MuteChannel) {
            self.mute(channel);
        }
    }
}

fn slot_menu(
    ui: &mut Ui,
    pattern: u8,
    channel: usize,
    desk: &mut Desk,
    bench: &mut Bench,
    command: &mut Option<Command>,
) {
    let slot = Pattern::at(rom(bench), pattern).channels()[channel];
    let text = RichText::new(slot.map_or("Off".into(), |it| format!("Sfx {it}"))).size(11.5);
    let button = ui.button(text).accessible_name(format!("Sfx of channel {channel}"));
    controls::popup(&button, |ui| {
        ui.set_width(200.0);
        let (mut number, mut chosen) = (slot.unwrap_or(0), slot);
        ui.horizontal(|ui| {
            let drag = DragValue::new(&mut number).range(0..=63).speed(0.1).prefix("Play sfx ");
            chosen = if ui.add(drag).accessible_name("Sfx number").changed() {
                Some(number)
            } else {
                slot
            };
            slot.inspect(|&it| _ = ui.weak(Names::of(bench.workspace.cart()).get(it)));
        });
        let mut item = |name: &str, is_on: bool| {
            let is_clicked = is_on && widgets::row(ui, name, "", false).clicked();
            is_clicked.then(|| Popup::close_all(ui)).is_some()
        };
        if item(if slot.is_some() { "Make unique" } else { "Give it a free sfx" }, true) {
            *command = Some(Command::MakeUnique);
        }
        if item("Open in the sfx editor", slot.is_some()) {
            desk.request = slot.map(Request::ShowSfx);
        }
        if item("Switch the channel off", slot.is_some()) {
            chosen = None;
        }
        if chosen != slot {
            edit_rom(bench, "Choose an sfx", Step::Open, |rom| {
                patterns::set_channel(rom, pattern, channel, chosen)
            });
        }
    });
}

/// Returns where the mark is, if there is one. It is brief when a scope needs the room.
fn sharing(
    ui: &mut Ui,
    pattern: u8,
    channel: usize,
    is_brief: bool,
    desk: &mut Desk,
    bench: &Bench,
    command: &mut Option<Command>,
) -> Option<Rect> {
    let slot = Pattern::at(rom(bench), pattern).channels()[channel]?;
    let calls = desk.calls(bench.workspace);
    let sharers = Uses::of(rom(bench), &calls, slot).patterns;
    let list = (sharers.len() > 1).then(|| number_list(sharers))?;
    let text = if is_brief { "Shared".into() } else { format!("Shared: {list}") };
    let text = RichText::new(text).size(10.5).color(theme::colours(ui).warning);
    let shown = ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        let button = ui.add(Button::new(text).frame(false).truncate());
        let button = button.on_hover_text(format!("An edit here is heard in patterns {list}."));
        Popup::menu(&button).show(|ui| {
            if ui.button(Command::MakeUnique.name()).clicked() {
                *command = Some(Command::MakeUnique);
            }
        });
        button.rect
    });
    Some(shown.inner)
}
