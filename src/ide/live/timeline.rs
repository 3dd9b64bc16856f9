//! The strip under the game that scrubs through its past, and the graphs that share its time.

use std::ops::{Range, RangeInclusive};

use egui::{
    Align2, Color32, FontId, Pos2, Rect, Response, RichText, Role, Sense, Shape, Ui, Vec2,
    WidgetInfo, pos2, vec2,
};

use crate::console::TICKS_PER_SECOND;
use crate::ide::commands::Command;
use crate::ide::game::{Game, Moment, State};
use crate::ide::{icons, theme, widgets};
use crate::play::Timeline;

pub const HEIGHT: f32 = 32.0;
const SPEEDS: [(f32, &str); 7] = [
    (0.1, "0.1×"),
    (0.25, "¼×"),
    (0.5, "½×"),
    (1.0, "1×"),
    (2.0, "2×"),
    (4.0, "4×"),
    (16.0, "16×"),
];
const GRAPH_TICKS: u64 = 5 * TICKS_PER_SECOND as u64;

pub fn next_speed(speed: f32, steps: isize) -> f32 {
    let index = SPEEDS.iter().position(|&(it, _)| it == speed).unwrap_or(0);
    SPEEDS[index.saturating_add_signed(steps).min(SPEEDS.len() - 1)].0
}

/// The last few seconds or, for a point before them, as many around it. It moves in jumps, so
/// that a graph stands still while it is scrubbed.
pub fn around(timeline: &Timeline, now: u64) -> Range<u64> {
    let end =
        timeline.end() + 1 - (timeline.end() - now.min(timeline.end())) / GRAPH_TICKS * GRAPH_TICKS;
    end.saturating_sub(GRAPH_TICKS).max(timeline.start())..end
}

/// Values over ticks. Dragging on it takes the game there.
pub struct Graph {
    response: Response,
    inside: Rect,
    ticks: Range<u64>,
    values: RangeInclusive<f32>,
}

impl Graph {
    pub fn new(
        ui: &mut Ui,
        size: Vec2,
        name: &str,
        ticks: Range<u64>,
        values: RangeInclusive<f32>,
    ) -> Graph {
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
        ui.painter().rect_filled(rect, theme::RADIUS, theme::colours(ui).surface);
        Graph { response, inside: rect.shrink(4.0), ticks, values }
    }

    fn point(&self, tick: u64, value: f32) -> Pos2 {
        let across = (tick as f32 - self.ticks.start as f32)
            / (self.ticks.end.saturating_sub(self.ticks.start + 1)).max(1) as f32;
        let up = egui::emath::inverse_lerp(self.values.clone(), value).unwrap_or(0.5);
        self.inside.lerp_inside(vec2(across.clamp(0.0, 1.0), 1.0 - up.clamp(0.0, 1.0)))
    }

    pub fn line(&self, ui: &Ui, points: impl Iterator<Item = (u64, f32)>, colour: Color32) {
        ui.painter().add(Shape::line(
            points.map(|(tick, value)| self.point(tick, value)).collect(),
            (1.5, colour),
        ));
    }

    /// The highest value in each few pixels, so that no spike is lost.
    pub fn bars(
        &self,
        ui: &Ui,
        points: impl Iterator<Item = (u64, f32)>,
        colour: impl Fn(f32) -> Color32,
    ) {
        const WIDTH: f32 = 2.0;
        let mut highest = vec![None::<f32>; (self.inside.width() / WIDTH) as usize + 1];
        for (tick, value) in points {
            let column =
                &mut highest[((self.point(tick, value).x - self.inside.left()) / WIDTH) as usize];
            *column = Some(column.map_or(value, |old| old.max(value)));
        }
        // A frame lasts until the next.
        let mut value = None;
        for (column, high) in highest.into_iter().enumerate().rev() {
            value = high.or(value);
            let (Some(value), left) = (value, self.inside.left() + column as f32 * WIDTH) else {
                continue;
            };
            let top = self.point(0, value).y.min(self.inside.bottom() - 1.0);
            ui.painter().rect_filled(
                Rect::from_min_max(pos2(left, top), pos2(left + WIDTH, self.inside.bottom())),
                0,
                colour(value),
            );
        }
    }

    pub fn level(&self, ui: &Ui, value: f32) {
        ui.painter().hline(
            self.inside.x_range(),
            self.point(0, value).y,
            (1.0, theme::colours(ui).hover),
        );
    }

    pub fn captions(&self, ui: &Ui, top: &str, bottom: &str) {
        for (text, anchor) in [(top, Align2::LEFT_TOP), (bottom, Align2::LEFT_BOTTOM)] {
            let at = anchor.pos_in_rect(&self.inside.shrink2(vec2(2.0, 0.0)));
            ui.painter().text(
                at,
                anchor,
                text,
                FontId::proportional(11.0),
                theme::colours(ui).muted,
            );
        }
    }

    fn pointed_at(&self) -> Option<u64> {
        let across =
            (self.response.interact_pointer_pos()?.x - self.inside.left()) / self.inside.width();
        let last = self.ticks.end.saturating_sub(self.ticks.start + 1);
        Some(self.ticks.start + (across.clamp(0.0, 1.0) * last as f32).round() as u64)
    }

    /// Marks the present, and moves it to where the pointer is held.
    pub fn cursor(&self, ui: &Ui, now: u64, game: &mut Game) {
        let tick = self.pointed_at().unwrap_or(now);
        if tick != now {
            game.seek(tick);
        }
        let x = self.point(tick, 0.0).x;
        let handle = Rect::from_x_y_ranges(x - 1.0..=x + 1.0, self.response.rect.y_range());
        ui.painter().rect_filled(handle, 1, theme::colours(ui).accent);
    }
}

pub fn load_colour(ui: &Ui) -> impl Fn(f32) -> Color32 + use<> {
    let colours = theme::colours(ui);
    move |load| if load > 1.0 { colours.error } else { colours.good.gamma_multiply(0.55) }
}

pub fn ui(ui: &mut Ui, moment: Option<&Moment>, game: &mut Game, commands: &mut Vec<Command>) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
    let row = egui::UiBuilder::new()
        .max_rect(rect.shrink2(vec2(8.0, 0.0)).with_max_y(rect.bottom() - 6.0));
    let ui = &mut ui.new_child(row.layout(egui::Layout::left_to_right(egui::Align::Center)));
    ui.spacing_mut().item_spacing.x = 0.0;
    if moment.is_none() {
        ui.disable();
    }
    for (icon, command) in
        [(icons::STEP_BACK, Command::FrameBack), (icons::RESUME, Command::FrameForward)]
    {
        commands.extend(widgets::command_button(ui, icon, command).clicked().then_some(command));
    }
    widgets::from_right(ui, |ui| {
        speed_ui(ui, game);
        let now = moment.map_or(0, |moment| moment.console.ticks());
        let seconds = now as f32 / TICKS_PER_SECOND as f32;
        let time = RichText::new(format!("{}:{:05.2}", (seconds / 60.0) as u32, seconds % 60.0))
            .monospace()
            .size(11.0)
            .weak();
        let frame = moment.map_or(0, |moment| moment.console.frames());
        ui.add_sized([62.0, 20.0], egui::Label::new(time))
            .on_hover_text(format!("Frame {frame}, tick {now}"));
        let ticks = moment.map_or(0..1, |it| it.timeline.start()..it.timeline.end() + 1);
        let graph = Graph::new(
            ui,
            vec2(ui.available_width() - 4.0, 22.0),
            "Timeline",
            ticks.clone(),
            0.0..=1.0,
        );
        if let Some(moment) = moment {
            graph.bars(
                ui,
                moment.timeline.readings(ticks).map(|it| (it.tick, it.load)),
                load_colour(ui),
            );
            graph.cursor(ui, now, game);
            if moment.is_replaying && game.state() == State::Running {
                graph.captions(ui, "Replaying your input", "");
            }
            graph.response.on_hover_text("Drag to go back in time. The bars are each frame's CPU.");
        }
    });
}

fn speed_ui(ui: &mut Ui, game: &mut Game) {
    let colours = theme::colours(ui);
    let name = SPEEDS.iter().find(|(speed, _)| *speed == game.speed()).map_or("", |(_, name)| name);
    let text = RichText::new(name).small().color(if game.speed() == 1.0 {
        colours.muted
    } else {
        colours.accent
    });
    ui.spacing_mut().button_padding.x = 2.0;
    let button = ui
        .add(egui::Button::new(text).frame_when_inactive(false).min_size(vec2(30.0, 22.0)))
        .accessible_name("Speed");
    let keys = format!("Speed  {}, {}", Command::Slower.key_text(ui), Command::Faster.key_text(ui));
    egui::Popup::menu(&button.on_hover_text(keys)).show(|ui| {
        for (speed, name) in SPEEDS {
            if ui.selectable_label(speed == game.speed(), name).clicked() {
                game.set_speed(speed);
            }
        }
    });
}
