//! The glyph picker, and PICO-8's ways of typing glyphs, small capitals and kana.

use egui::{Button, Popup, PopupCloseBehavior, RichText, Ui, vec2};

use super::CodeEditor;
use crate::cart::p8scii;
use crate::edit::kana::{self, Script};
use crate::edit::text::{self, Replacement};
use crate::edit::{Selection, Step};
use crate::ide::commands::Command;
use crate::ide::editor::{Bench, Editor};
use crate::ide::{icons, settings, widgets};

const BUTTONS: [u8; 6] = [139, 145, 148, 131, 142, 151];

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Puny,
    Kana(Script),
}

impl Mode {
    pub fn of(command: Command) -> Option<Mode> {
        match command {
            Command::PunyMode => Some(Mode::Puny),
            Command::HiraganaMode => Some(Mode::Kana(Script::Hiragana)),
            Command::KatakanaMode => Some(Mode::Kana(Script::Katakana)),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Mode::Puny => "small capitals",
            Mode::Kana(Script::Hiragana) => "hiragana",
            Mode::Kana(Script::Katakana) => "katakana",
        }
    }
}

/// What a typed letter becomes, if not itself. `romaji` is what has been typed of the next kana.
pub fn translate(
    typed: &str,
    mode: Option<Mode>,
    shifts_to_glyph: bool,
    romaji: &str,
    selection: Selection,
) -> Option<Replacement> {
    let &[letter] = typed.as_bytes() else { return None };
    let range = selection.range();
    match mode {
        Some(Mode::Puny) => Some(text::replace(range, &typed.to_ascii_uppercase())),
        Some(Mode::Kana(script)) => {
            let (used, kana) = kana::spelt(&format!("{romaji}{typed}"), script)?;
            Some(text::replace(range.start.checked_sub(used - 1)?..range.end, &kana))
        }
        None if shifts_to_glyph && letter.is_ascii_uppercase() => {
            Some(text::replace(range, p8scii::spelling(128 + (letter - b'A'))))
        }
        None => None,
    }
}

impl CodeEditor {
    pub(super) fn glyph_picker(&mut self, ui: &mut Ui, bench: &mut Bench) {
        const NAME: &str = "Insert a glyph";
        let button =
            widgets::lit_button(ui, icons::GLYPH, NAME, self.mode.is_some()).on_hover_text(NAME);
        Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClick).show(|ui| {
            let others = (128..=255).chain(16..32).chain([127]).filter(|it| !BUTTONS.contains(it));
            let glyphs: Vec<u8> = BUTTONS.into_iter().chain(others).collect();
            ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
            for row in glyphs.chunks(13) {
                ui.horizontal(|ui| {
                    row.iter().for_each(|&glyph| self.glyph_button(ui, glyph, bench))
                });
            }
            ui.add(egui::Separator::default().spacing(9.0));
            use Command::*;
            self.menu(ui, &[ShiftGlyphs, PunyMode, HiraganaMode, KatakanaMode, ConsoleFont], bench);
        });
    }

    fn glyph_button(&mut self, ui: &mut Ui, glyph: u8, bench: &mut Bench) {
        let spelling = p8scii::spelling(glyph);
        let button =
            ui.add_sized([28.0, 26.0], Button::new(RichText::new(spelling).monospace().size(13.4)));
        let key = (settings::of(ui).shift_glyphs && (128..154).contains(&glyph))
            .then(|| format!(", Shift+{}", char::from(glyph - 128 + b'A')));
        if button.on_hover_text(format!("Character {glyph}{}", key.unwrap_or_default())).clicked() {
            self.change_each("Insert glyph", Step::Whole, bench, |_, it| {
                text::replace(it.range(), spelling)
            });
            self.suggestions.text_changed();
        }
    }

    /// Commands as the items of a menu.
    pub(super) fn menu(&mut self, ui: &mut Ui, commands: &[Command], bench: &mut Bench) {
        ui.set_min_width(220.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        for &command in commands {
            let mark = if self.is_on(command) { icons::CHECK.into() } else { command.key_text(ui) };
            if ui
                .add_enabled(self.can(command), Button::new(command.name()).shortcut_text(mark))
                .clicked()
            {
                self.perform(command, bench);
            }
        }
    }
}
