//! The Profile tool: CPU and Lua memory by frame, and the cost of each function lately.

use std::sync::Arc;

use egui::{Align, Frame, Layout, Margin, RichText, Sense, Ui, vec2};
use egui_extras::{Column, TableBuilder};

use super::timeline::{Graph, around, load_colour};
use crate::console::{CYCLES_PER_TICK, TICKS_PER_SECOND};
use crate::ide::derived::Derived;
use crate::ide::game::{Game, Moment, State};
use crate::ide::{theme, widgets};
use crate::lang::Place;
use crate::play::Profile;

const SECOND: u64 = TICKS_PER_SECOND as u64;
/// Lines that cost less of a frame than this have no heat.
const COLDEST: f32 = 0.0005;
const MOST_HEATED_LINES: usize = 200;

#[derive(Default)]
pub struct ProfileView {
    /// With the number of ticks that it covers.
    profile: Derived<(std::ops::Range<u64>, u64), (Profile, u64)>,
    /// Whether it covers only the frame on show, and not the second before it.
    is_one_frame: bool,
    sorts_by_total: bool,
}

fn share(cycles: i64, ticks: u64) -> f32 {
    cycles as f32 / (CYCLES_PER_TICK as f32 * ticks.max(1) as f32)
}

impl ProfileView {
    /// The open cart's costliest lines, each with its share of the CPU.
    pub fn heat(&self) -> impl Iterator<Item = (&Place, f32)> {
        let lines = self.profile.latest().into_iter().flat_map(|(profile, ticks)| {
            profile
                .lines
                .iter()
                .filter(|line| line.cart.is_none())
                .map(|line| (&line.place, share(line.cycles, *ticks)))
        });
        lines.take(MOST_HEATED_LINES).filter(|(_, share)| *share >= COLDEST)
    }

    /// Returns the place of a function that was clicked.
    pub fn ui(&mut self, ui: &mut Ui, moment: &Arc<Moment>, game: &mut Game) -> Option<Place> {
        let (now, timeline) = (moment.console.ticks(), &moment.timeline);
        let end = if game.state() == State::Running && now > SECOND {
            now / SECOND * SECOND
        } else {
            now
        };
        let ticks = match (self.is_one_frame, timeline.frame_before(end + 1)) {
            (true, shown) => timeline.frame_before(shown)..shown,
            (false, _) => end.saturating_sub(SECOND).max(timeline.start())..end,
        };
        let (key, kept) = ((ticks.clone(), timeline.revision()), moment.clone());
        self.profile
            .want(ui, key, move || (kept.timeline.profile(ticks.clone()), ticks.end - ticks.start));
        let contents = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing = vec2(6.0, 4.0);
            graphs(ui, moment, game);
            ui.horizontal(|ui| {
                ui.selectable_value(
                    &mut self.is_one_frame,
                    false,
                    RichText::new("Last second").small(),
                );
                ui.selectable_value(
                    &mut self.is_one_frame,
                    true,
                    RichText::new("This frame").small(),
                );
            });
            self.table(ui)
        };
        Frame::new().inner_margin(Margin { bottom: 0, ..Margin::same(8) }).show(ui, contents).inner
    }

    fn table(&mut self, ui: &mut Ui) -> Option<Place> {
        let (profile, ticks) = self.profile.latest()?;
        let mut functions: Vec<_> = profile.functions.iter().collect();
        if self.sorts_by_total {
            functions.sort_by_key(|function| std::cmp::Reverse(function.total));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.style_mut().interaction.selectable_labels = false;
        let table = TableBuilder::new(ui)
            .id_salt("profile")
            .sense(Sense::click())
            .auto_shrink(false)
            .min_scrolled_height(0.0);
        let table = table.column(Column::remainder().clip(true)).columns(Column::exact(62.0), 2);
        let table =
            table.cell_layout(Layout::left_to_right(Align::Center)).header(20.0, |mut header| {
                header.col(|ui| widgets::section(ui, "Function"));
                for (name, is_total, tip) in [
                    ("Own", false, "Its own lines, and the builtins that they call"),
                    ("Total", true, "With all the functions that it calls"),
                ] {
                    let (_, cell) =
                        header.col(|ui| widgets::from_right(ui, |ui| widgets::caption(ui, name)));
                    if cell
                        .on_hover_text(format!("{tip}, as a share of PICO-8's CPU. Click to sort."))
                        .clicked()
                    {
                        self.sorts_by_total = is_total;
                    }
                }
            });
        let mut chosen = None;
        table.body(|body| {
            body.rows(20.0, functions.len(), |mut row| {
                let function = functions[row.index()];
                row.col(|ui| {
                    ui.label(&function.name);
                    ui.label(
                        RichText::new(function.place.to_string())
                            .small()
                            .color(theme::colours(ui).faint),
                    );
                });
                for cycles in [function.own, function.total] {
                    let text = RichText::new(format!("{:.1}%", 100.0 * share(cycles, *ticks)))
                        .monospace()
                        .size(12.0);
                    row.col(|ui| {
                        _ = widgets::from_right(ui, |ui| {
                            ui.add_space(6.0);
                            ui.label(text)
                        })
                    });
                }
                let each = function.own / profile.frames.max(1) as i64;
                if row
                    .response()
                    .on_hover_text(format!("{each} cycles a frame in its own lines"))
                    .clicked()
                    && function.cart.is_none()
                {
                    chosen = Some(function.place.clone());
                }
            });
        });
        chosen
    }
}

fn graphs(ui: &mut Ui, moment: &Moment, game: &mut Game) {
    let (now, timeline) = (moment.console.ticks(), &moment.timeline);
    let ticks = around(timeline, now);
    let readings = || timeline.readings(ticks.clone());
    let (load, kib) =
        timeline.readings(0..now + 1).next_back().map_or((0.0, 0.0), |it| (it.load, it.lua_kib));
    let (most_load, most_kib) = readings()
        .fold((0.0f32, 0.0f32), |(load, kib), it| (load.max(it.load), kib.max(it.lua_kib)));
    let size = vec2((ui.available_width() - ui.spacing().item_spacing.x) / 2.0, 58.0);
    ui.horizontal(|ui| {
        let cpu =
            Graph::new(ui, size, "CPU by frame", ticks.clone(), 0.0..=most_load.max(1.0) * 1.4);
        cpu.bars(ui, readings().map(|it| (it.tick, it.load)), load_colour(ui));
        cpu.level(ui, 1.0);
        cpu.captions(ui, &format!("CPU {:.0}%, peak {:.0}%", 100.0 * load, 100.0 * most_load), "");
        cpu.cursor(ui, now, game);
        let memory =
            Graph::new(ui, size, "Lua memory by frame", ticks.clone(), 0.0..=most_kib * 1.4);
        memory.line(ui, readings().map(|it| (it.tick, it.lua_kib)), theme::colours(ui).warning);
        memory.captions(ui, &format!("Lua {kib:.0} of 2048 KiB"), "");
        memory.cursor(ui, now, game);
    });
}
