//! The card for what the pointer rests on: its problems, its value in the paused game, its help,
//! and the sprite, colour or sound that it stands for.

use std::ops::Range;

use egui::text::LayoutJob;
use egui::{Align2, Button, FontId, Rect, RichText, Sense, TextFormat, Ui, vec2};

use super::grid::Grid;
use super::{CodeEditor, card, gutter, notes};
use crate::cart::Cart;
use crate::edit::art::{Area, Layer, sprites};
use crate::edit::text;
use crate::ide::art::GridTexture;
use crate::ide::commands::Command;
use crate::ide::editor::Bench;
use crate::ide::sound::Player;
use crate::ide::{theme, widgets};
use crate::lang::analysis::{Asset, Description, Finding};
use crate::synth::Cue;

pub const WIDTH: f32 = 420.0;
const DELAY_SECONDS: f64 = 0.35;
const COLOUR_NAMES: [&str; 16] = [
    "black",
    "dark blue",
    "dark purple",
    "dark green",
    "brown",
    "dark grey",
    "light grey",
    "white",
    "red",
    "orange",
    "yellow",
    "green",
    "blue",
    "lavender",
    "pink",
    "peach",
];

pub struct Hover {
    word: Range<usize>,
    since: f64,
    contents: Option<Contents>,
    /// Where the card was last shown.
    rect: Rect,
}

struct Contents {
    findings: Vec<Finding>,
    description: Option<Description>,
    asset: Option<Asset>,
    picture: Option<GridTexture>,
    /// With the fields that lead to it.
    name: Option<String>,
    _sound: Option<Playing>,
}

/// Stops when it is dropped, unless something else is playing by then.
struct Playing(Player, Cue);

impl Drop for Playing {
    fn drop(&mut self) {
        if self.0.cue() == Some(self.1) {
            self.0.stop();
        }
    }
}

impl CodeEditor {
    pub(super) fn hover_ui(&mut self, ui: &Ui, grid: &Grid, bench: &mut Bench) {
        let point = ui.input(|input| input.pointer.hover_pos());
        let has_moved = ui.input(|input| {
            input.events.iter().any(|it| matches!(it, egui::Event::PointerMoved(_)))
        });
        let is_on_card = self
            .hover
            .as_ref()
            .zip(point)
            .is_some_and(|(it, point)| it.rect.expand(3.0).contains(point));
        if !is_on_card {
            let word = self.view.pointed.map(|at| text::word_at(self.page.text(), at));
            if self.hover.as_ref().map(|it| &it.word) != word.as_ref() {
                // Text that is typed or scrolled under a still pointer brings no card.
                let word = word.filter(|_| has_moved);
                self.hover = word.map(|word| Hover {
                    word,
                    since: ui.time(),
                    contents: None,
                    rect: Rect::NOTHING,
                });
            }
        }
        let Some(mut hover) = self.hover.take().filter(|_| self.is_current) else { return };
        let wait = hover.since + DELAY_SECONDS - ui.time();
        if wait > 0.0 {
            ui.request_repaint_after_secs(wait as f32);
            self.hover = Some(hover);
            return;
        }
        let contents = hover
            .contents
            .get_or_insert_with(|| self.contents(ui, hover.word.start, bench.workspace.cart()));
        let value = contents.name.as_ref().and_then(|name| self.run.value_of(name));
        let is_empty = contents.findings.is_empty()
            && contents.description.is_none()
            && contents.asset.is_none()
            && value.is_none();
        if let Some(word) = grid.first_rect(&self.page, &hover.word).filter(|_| !is_empty) {
            let is_low = word.bottom() > ui.content_rect().bottom() - 220.0;
            let (pivot, at) = if is_low {
                (Align2::LEFT_BOTTOM, word.left_top())
            } else {
                (Align2::LEFT_TOP, word.left_bottom())
            };
            let shown = card(ui, "hover", pivot, at - vec2(10.0, 0.0), |ui| contents.ui(ui, value));
            hover.rect = shown.response.rect;
            match shown.inner {
                Some(Choice::Open(asset)) => return self.open_asset(asset),
                Some(Choice::Fix(index)) => {
                    let rewrites = contents.findings[index]
                        .fix
                        .iter()
                        .flat_map(|fix| self.analysis.rewrites(fix));
                    return self.rewrite("Fix", &rewrites.collect::<Vec<_>>(), bench);
                }
                None => {}
            }
        }
        self.hover = Some(hover);
    }

    fn contents(&self, ui: &Ui, at: usize, cart: &Cart) -> Contents {
        let offset = self.analysed_offset(at).unwrap_or(u32::MAX);
        let findings = self
            .analysis
            .findings()
            .iter()
            .filter(|it| (it.span.start..it.span.end).contains(&offset));
        let asset = self.analysis.asset_at(offset).map(|(_, asset)| asset);
        let (mut picture, mut cue) = (None, None);
        match asset {
            Some(Asset::Sprites(first, size)) => {
                let pixels =
                    Area::new(sprites::place(first), size).intersection(sprites::SHEET).times(8);
                picture
                    .insert(GridTexture::new(ui))
                    .show(Layer::Sheet.read(cart).crop(pixels), &Vec::from_iter(0..16));
            }
            Some(Asset::Sfx(number)) => cue = Some(Cue::Sfx { number, row: 0 }),
            Some(Asset::Music(pattern)) => cue = Some(Cue::Song { pattern, ticks: 0 }),
            _ => {}
        }
        cue.inspect(|&cue| Player::of(ui).play(&cart.rom, cue));
        Contents {
            findings: findings.take(3).cloned().collect(),
            description: self.analysis.describe(offset).filter(|it| offset < it.span.end),
            asset,
            picture,
            name: gutter::name_at(self.page.text(), at),
            _sound: cue.map(|cue| Playing(Player::of(ui), cue)),
        }
    }
}

enum Choice {
    Open(Asset),
    Fix(usize),
}

impl Contents {
    fn ui(&self, ui: &mut Ui, value: Option<String>) -> Option<Choice> {
        let (colours, mut choice) = (theme::colours(ui), None);
        ui.set_max_width(WIDTH);
        if let Some(value) = value {
            ui.label(RichText::new(value).monospace().color(colours.accent));
        }
        if let Some(asset) = self.asset {
            choice = self.asset_ui(ui, asset).then_some(Choice::Open(asset));
        }
        if let Some(Description { heading, text, example, .. }) = &self.description {
            entry(ui, heading, text, *example);
        }
        for (index, finding) in self.findings.iter().enumerate() {
            ui.label(
                RichText::new(&finding.message)
                    .small()
                    .color(notes::colour_of(finding.severity, &colours)),
            );
            if let Some(fix) = &finding.fix
                && ui
                    .add(
                        Button::new(&fix.title)
                            .shortcut_text(Command::QuickFix.key_text(ui))
                            .fill(colours.hover),
                    )
                    .clicked()
            {
                choice = Some(Choice::Fix(index));
            }
        }
        choice
    }

    /// Returns whether it was clicked.
    fn asset_ui(&self, ui: &mut Ui, asset: Asset) -> bool {
        let (title, action) = match asset {
            Asset::Sprites(first, _) => (format!("Sprite {first}"), "Edit the sprite"),
            Asset::Colour(colour @ ..16) => {
                (format!("Colour {colour}, {}", COLOUR_NAMES[usize::from(colour)]), "Draw with it")
            }
            Asset::Colour(colour) => (format!("Colour {colour}"), "Draw with it"),
            Asset::Sfx(number) => (format!("Playing sfx {number}"), "Edit the sfx"),
            Asset::Music(number) => (format!("Playing from pattern {number}"), "Edit the music"),
        };
        let row = ui.horizontal(|ui| {
            let mut is_clicked = false;
            if let Some(picture) = &self.picture {
                let (width, height) = picture.pixels().size();
                let scale = (64 / width.max(height)).max(1) as f32;
                let (rect, response) = ui
                    .allocate_exact_size(vec2(width as f32, height as f32) * scale, Sense::click());
                picture.paint(ui.painter(), picture.pixels().area(), rect);
                is_clicked = response.clicked();
            } else if let Asset::Colour(colour) = asset {
                let (rect, response) = ui.allocate_exact_size(vec2(40.0, 40.0), Sense::click());
                ui.painter().rect_filled(
                    rect,
                    4,
                    widgets::colour(crate::cart::palette::from_display(colour)),
                );
                is_clicked = response.clicked();
            }
            let words = ui.vertical(|ui| {
                ui.label(title);
                ui.link(RichText::new(action).small()).clicked()
            });
            is_clicked || words.inner
        });
        row.inner
    }
}

pub fn entry(ui: &mut Ui, heading: &str, text: &str, example: Option<&str>) {
    let colours = theme::colours(ui);
    ui.label(RichText::new(heading).font(FontId::monospace(12.5)).color(colours.text));
    prose(ui, text);
    if let Some(example) = example {
        ui.label(RichText::new(example).font(FontId::monospace(12.0)).color(colours.good));
    }
}

/// What stands between backticks is set as code.
pub fn prose(ui: &mut Ui, text: &str) {
    let (colours, mut job) = (theme::colours(ui), LayoutJob::default());
    for (index, part) in text.split('`').enumerate() {
        let (font, colour) =
            [(FontId::proportional(12.0), colours.muted), (FontId::monospace(11.5), colours.text)]
                [index % 2]
                .clone();
        job.append(
            part,
            0.0,
            TextFormat { valign: egui::Align::Center, ..TextFormat::simple(font, colour) },
        );
    }
    ui.label(job);
}
