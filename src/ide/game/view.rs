//! The game on screen: its picture, and the panel around it in the IDE.

use egui::{
    Align2, Color32, FontId, Id, Rect, Response, RichText, Role, Sense, TextureOptions, Ui,
    WidgetInfo, vec2,
};

use super::{Game, State, controls};
use crate::cart::Picture;
use crate::ide::commands::Command;
use crate::ide::editor::hold_focus;
use crate::ide::theme::{self, Colours};
use crate::ide::{icons, widgets};

const MARGIN: f32 = 12.0;
const QUIET_SECONDS: f64 = 1.0;

impl Game {
    pub fn panel_width(scale: f32) -> f32 {
        // With a little to spare for the line that divides it from the editor.
        128.0 * scale + 2.0 * MARGIN + 2.0
    }

    /// The picture, as large as whole pixels allow in `space`. It takes this frame's input if it
    /// has the keyboard and `is_in_front` of every menu and dialog.
    pub fn screen(&mut self, ui: &mut Ui, space: Rect, is_in_front: bool) -> Response {
        let rect = widgets::crisp_square(ui, space);
        let id = Id::unique("game screen");
        let response = ui.interact(rect, id, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Game screen"));

        let listens = self.has_keyboard && is_in_front;
        if listens {
            hold_focus(ui, id);
            let events = ui.input(|input| input.events.clone());
            events
                .iter()
                .flat_map(|event| controls::actions(event, rect))
                .for_each(|it| self.act(it));
            if events.iter().any(|event| matches!(event, egui::Event::Key { pressed: true, .. })) {
                self.last_press = Some(ui.time());
            }
        } else {
            ui.memory_mut(|memory| memory.surrender_focus(id));
        }
        if std::mem::replace(&mut self.was_listening, listens) && !listens {
            self.act(controls::Action::ReleaseAll);
        }

        if let Some(picture) = self.take_picture() {
            self.show(ui, &picture);
        }
        ui.painter().rect_filled(rect, 0, Color32::BLACK);
        if let Some(texture) = &self.texture {
            widgets::paint_texture(ui, texture, rect, Color32::WHITE);
        }
        response
    }

    fn show(&mut self, ui: &Ui, picture: &Picture) {
        let image = widgets::image(picture);
        match &mut self.texture {
            Some(texture) => texture.set(image, TextureOptions::NEAREST),
            None => self.texture = Some(ui.load_texture("game", image, TextureOptions::NEAREST)),
        }
    }

    /// Until the first run it shows `label`. It leaves `room_below`, and returns the picture.
    pub fn panel(
        &mut self,
        ui: &mut Ui,
        label: Option<&Picture>,
        is_in_front: bool,
        room_below: f32,
        commands: &mut Vec<Command>,
    ) -> Response {
        let colours = theme::colours(ui);
        if let Some(label) = label.filter(|_| self.texture.is_none()) {
            self.show(ui, label);
        }
        self.let_go_once_quiet(ui);
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::header(ui, |ui| self.state_ui(ui, &colours, commands));
        let room = ui.available_size() - vec2(0.0, room_below) - vec2(2.0, 2.0) * MARGIN;
        let side = widgets::crisp_square(ui, Rect::from_min_size(ui.cursor().min, room)).height();
        let (_, space) = ui.allocate_space(vec2(ui.available_width(), side + 2.0 * MARGIN));
        let screen = self.screen(ui, space.shrink(MARGIN - 0.1), is_in_front);

        let edge = if self.has_keyboard { (2.0, colours.accent) } else { (1.0, colours.border) };
        ui.painter().rect_stroke(screen.rect.expand(2.0), 3, edge, egui::StrokeKind::Outside);
        if self.state == State::Idle {
            invite_to_run(ui, &screen, &colours);
        }
        if screen.clicked() || screen.is_pointer_button_down_on() {
            match self.state {
                State::Running => self.has_keyboard = true,
                State::Idle => commands.extend(screen.clicked().then_some(Command::Run)),
                // The click asks what drew that pixel.
                State::Paused | State::Ended | State::Failed => {}
            }
        }
        screen
    }

    /// A game that ends in mid-play keeps the keyboard until the player has noticed, or the next
    /// jump would be typed into the code.
    fn let_go_once_quiet(&mut self, ui: &Ui) {
        if self.has_keyboard && self.state != State::Running {
            let left = self.last_press.map_or(0.0, |time| time + QUIET_SECONDS - ui.time());
            self.has_keyboard = left > 0.0;
            ui.request_repaint_after_secs(left.max(0.0) as f32);
        }
    }

    fn state_ui(&self, ui: &mut Ui, colours: &Colours, commands: &mut Vec<Command>) {
        let key = |command: Command, does| format!("{} {does}", command.key_text(ui));
        let (name, colour, hint) = match self.state {
            State::Idle => ("", colours.muted, String::new()),
            State::Running if self.has_keyboard => {
                ("Running", colours.good, key(Command::Pause, "pauses"))
            }
            State::Running => ("Running", colours.good, "Click it to play".into()),
            State::Paused => ("Paused", colours.warning, key(Command::Resume, "resumes")),
            State::Ended => ("Ended", colours.muted, key(Command::Run, "runs it again")),
            State::Failed => ("Failed", colours.error, key(Command::Run, "runs it again")),
        };
        widgets::caption(ui, "Game");
        ui.label(RichText::new(name).small().color(colour));
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let can_apply = matches!(self.state, State::Running | State::Paused | State::Failed);
            for (icon, command, can) in [
                (icons::CLOSE, Command::HideGame, true),
                (icons::MAXIMIZE, Command::FillWindow, true),
                (icons::APPLY, Command::ApplyCode, can_apply),
            ] {
                let button =
                    ui.add_enabled_ui(can, |ui| widgets::command_button(ui, icon, command));
                commands.extend(button.inner.clicked().then_some(command));
            }
            ui.add_space(6.0);
            ui.add(egui::Label::new(RichText::new(hint).small().weak()).truncate());
        });
    }
}

fn invite_to_run(ui: &Ui, screen: &Response, colours: &Colours) {
    let (painter, centre) = (ui.painter(), screen.rect.center());
    painter.rect_filled(screen.rect, 0, Color32::from_black_alpha(150));
    let plate = Rect::from_center_size(centre, vec2(150.0, 38.0));
    painter.rect_filled(plate, 19, if screen.hovered() { colours.hover } else { colours.raised });
    let text = format!("{}  {} to run", icons::PLAY, Command::Run.key_text(ui));
    painter.text(centre, Align2::CENTER_CENTER, text, FontId::proportional(13.0), colours.text);
}
