//! The settings dialog. A change takes effect at once.

use egui::{Align, Context, Event, Id, Key, Layout, RichText, ScrollArea, Ui, vec2};

use super::{Button, Chord, FONT_SIZES, Settings, SettingsFile, VOLUMES, stepped};
use crate::ide::commands::{Command, Menu, shortcut_text};
use crate::ide::{icons, theme, widgets};
use crate::project::Home;

#[derive(Clone, Copy, PartialEq)]
enum Page {
    General,
    Shortcuts,
    Game,
}

/// What keys are chosen for.
#[derive(Clone, Copy, PartialEq)]
enum Binding {
    Command(Command),
    Button { player: usize, button: Button },
}

pub struct SettingsDialog {
    home: Home,
    page: Page,
    themes: Vec<String>,
    /// What the next key pressed is for.
    listening: Option<Binding>,
}

impl SettingsDialog {
    pub fn new(home: &Home) -> SettingsDialog {
        SettingsDialog {
            home: home.clone(),
            page: Page::General,
            themes: theme::names(home),
            listening: None,
        }
    }

    /// Returns whether it was closed.
    pub fn ui(&mut self, ctx: &Context) -> bool {
        let mut settings = Settings::clone(&super::of(ctx));
        self.listen(ctx, &mut settings);
        let mut closed = false;
        let dismissed = widgets::dialog(ctx, "Settings", 600.0, |ui| {
            ui.horizontal(|ui| {
                ui.set_height(32.0);
                for (page, name) in [
                    (Page::General, "General"),
                    (Page::Shortcuts, "Shortcuts"),
                    (Page::Game, "Game keys"),
                ] {
                    if widgets::tab(ui, "", name, self.page == page).clicked() {
                        (self.page, self.listening) = (page, None);
                    }
                }
            });
            ui.add_space(4.0);
            let height = (ctx.content_rect().height() - 230.0).clamp(60.0, 340.0);
            let area = ScrollArea::vertical().id_salt(self.page as u8).auto_shrink(false);
            area.max_height(height).min_scrolled_height(height).show(ui, |ui| {
                ui.set_width(ui.available_width() - 12.0);
                match self.page {
                    Page::General => self.general(ui, &mut settings),
                    Page::Shortcuts => self.shortcuts(ui, &mut settings),
                    Page::Game => self.game_keys(ui, &mut settings),
                }
            });
            widgets::dialog_buttons(ui, |ui| {
                closed = ui.button("Close").clicked();
                let path = RichText::new(SettingsFile::path(&self.home).display().to_string())
                    .small()
                    .weak();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(path).truncate().selectable(true))
                });
            });
        });
        super::change(ctx, |old| *old = settings);
        closed || dismissed
    }

    fn general(&self, ui: &mut Ui, settings: &mut Settings) {
        ui.spacing_mut().item_spacing.y = 14.0;
        row(ui, "Theme", |ui| {
            let choice =
                egui::ComboBox::from_id_salt("theme").width(160.0).selected_text(&settings.theme);
            let shown = choice.show_ui(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for name in &self.themes {
                    ui.selectable_value(&mut settings.theme, name.clone(), name);
                }
            });
            shown.response.accessible_name("Choose a theme");
        });
        row(ui, "Code font size", |ui| {
            let steps = stepper(ui, &settings.font_size.to_string(), "font");
            settings.font_size = stepped(settings.font_size, steps, FONT_SIZES);
        });
        row(ui, "Show code in PICO-8's font", |ui| {
            switch(ui, &mut settings.console_font, Command::ConsoleFont)
        });
        row(ui, "Type glyphs with Shift and a letter", |ui| {
            switch(ui, &mut settings.shift_glyphs, Command::ShiftGlyphs)
        });
        row(ui, "Interface scale", |ui| {
            let steps = stepper(ui, &format!("{}%", settings.scale), "scale");
            settings.step_scale(steps);
        });
        row(ui, "Volume", |ui| {
            ui.add_sized([40.0, 26.0], egui::Label::new(format!("{}%", settings.volume)));
            ui.spacing_mut().slider_width = 200.0;
            let slider = egui::Slider::new(&mut settings.volume, VOLUMES)
                .show_value(false)
                .trailing_fill(true);
            ui.add(slider).accessible_name("Volume level");
        });
        row(ui, "Capture folder", |ui| {
            let field = widgets::field(&mut settings.capture_folder, Id::unique("capture folder"));
            let field =
                field.hint_text(self.home.captures().display().to_string()).desired_width(360.0);
            ui.add(field).accessible_name("Capture folder path");
        });
        row(ui, "Capture scale", |ui| {
            let steps = stepper(ui, &format!("{}×", settings.capture_scale), "captures");
            settings.capture_scale = stepped(settings.capture_scale, steps, super::CAPTURE_SCALES);
        });
        row(ui, "GIF length", |ui| {
            let steps = stepper(ui, &format!("{} s", settings.gif_seconds), "GIF");
            settings.gif_seconds = stepped(settings.gif_seconds, steps, super::GIF_SECONDS);
        });
        row(ui, "Take in changes that other programs make", |ui| {
            switch(ui, &mut settings.auto_reload, Command::AutoReload)
        });
        row(ui, "Restart the game when they do", |ui| {
            switch(ui, &mut settings.run_on_change, Command::RunOnChange)
        });
    }

    fn shortcuts(&mut self, ui: &mut Ui, settings: &mut Settings) {
        for menu in Menu::ALL {
            widgets::section(ui, &menu.name());
            // The desktop, not the window, hears the clipboard's keys.
            let is_ours =
                |it: &&Command| !matches!(it, Command::Cut | Command::Copy | Command::Paste);
            for &command in menu.groups().flatten().filter(is_ours) {
                self.keys_row(ui, Binding::Command(command), settings);
            }
            ui.add_space(8.0);
        }
    }

    fn game_keys(&mut self, ui: &mut Ui, settings: &mut Settings) {
        for player in 0..2 {
            widgets::section(ui, &format!("Player {}", player + 1));
            for button in Button::ALL {
                self.keys_row(ui, Binding::Button { player, button }, settings);
            }
            ui.add_space(8.0);
        }
        ui.weak("Keys go by position, and are named as on a US keyboard.");
    }

    fn keys_row(&mut self, ui: &mut Ui, binding: Binding, settings: &mut Settings) {
        let (name, keys) = (binding.name(), binding.keys(settings));
        row(ui, &name, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let reset =
                |ui: &mut Ui| widgets::icon_button(ui, icons::RESET, &format!("Reset {name}"));
            if !binding.is_chosen(settings) {
                ui.add_space(30.0);
            } else if reset(ui).clicked() {
                binding.choose(None, settings);
            }
            if self.listening == Some(binding) {
                ui.colored_label(theme::colours(ui).accent, "Press a key, or Esc");
            } else if widgets::icon_button(ui, icons::PLUS, &format!("Add a key for {name}"))
                .clicked()
            {
                self.listening = Some(binding);
            }
            for &key in keys.iter().rev() {
                let text = RichText::new(shortcut_text(ui, key.0)).small();
                if ui.button(text).on_hover_text("Click to remove").clicked() {
                    binding.choose(
                        Some(keys.iter().copied().filter(|&it| it != key).collect()),
                        settings,
                    );
                }
            }
        });
    }

    /// Takes every key, so that none also presses a button or closes the dialog.
    fn listen(&mut self, ctx: &Context, settings: &mut Settings) {
        let Some(binding) = self.listening else { return };
        let is_key = |event: &mut Event| matches!(event, Event::Key { .. });
        let events: Vec<Event> =
            ctx.input_mut(|input| input.events.extract_if(.., is_key).collect());
        let pressed = events.iter().find_map(|event| match (event, binding) {
            (&Event::Key { key, physical_key, pressed: true, .. }, Binding::Button { .. }) => {
                Some(Chord::bare(physical_key.unwrap_or(key)))
            }
            (&Event::Key { key, modifiers, pressed: true, .. }, _) if !is_modifier(key) => {
                Some(Chord::pressed(key, modifiers))
            }
            _ => None,
        });
        let Some(chord) = pressed else { return };
        self.listening = None;
        let mut keys = binding.keys(settings);
        if chord != Chord::bare(Key::Escape) && !keys.contains(&chord) {
            keys.push(chord);
            binding.choose(Some(keys), settings);
        }
    }
}

impl Binding {
    fn name(self) -> String {
        match self {
            Binding::Command(command) => command.name().trim_end_matches('…').into(),
            Binding::Button { button, .. } => button.name(),
        }
    }

    fn keys(self, settings: &Settings) -> Vec<Chord> {
        match self {
            Binding::Command(command) => command.keys_in(settings).map(Chord).collect(),
            Binding::Button { player, button } => settings
                .key_map()
                .keys(player, button)
                .iter()
                .map(|&key| Chord::bare(key))
                .collect(),
        }
    }

    fn is_chosen(self, settings: &Settings) -> bool {
        match self {
            Binding::Command(command) => settings.keys.contains_key(&command),
            Binding::Button { player, button } => {
                [&settings.player1, &settings.player2][player].contains_key(&button)
            }
        }
    }

    /// `None` goes back to the usual keys.
    fn choose(self, keys: Option<Vec<Chord>>, settings: &mut Settings) {
        let Settings { keys: commands, player1, player2, .. } = settings;
        match (self, keys) {
            (Binding::Command(command), Some(keys)) => commands.insert(command, keys),
            (Binding::Command(command), None) => commands.remove(&command),
            (Binding::Button { player, button }, Some(keys)) => {
                [player1, player2][player].insert(button, keys)
            }
            (Binding::Button { player, button }, None) => {
                [player1, player2][player].remove(&button)
            }
        };
    }
}

fn is_modifier(key: Key) -> bool {
    use Key::*;
    matches!(
        key,
        ShiftLeft
            | ShiftRight
            | ControlLeft
            | ControlRight
            | AltLeft
            | AltRight
            | SuperLeft
            | SuperRight
    )
}

/// `controls` are added from the right.
fn row(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.label(name);
        widgets::from_right(ui, controls);
    });
}

/// Returns -1, 0 or 1.
fn stepper(ui: &mut Ui, value: &str, noun: &str) -> i16 {
    let more = widgets::icon_button(ui, icons::PLUS, &format!("Larger {noun}")).clicked();
    ui.add_sized([40.0, 26.0], egui::Label::new(value));
    i16::from(more)
        - i16::from(widgets::icon_button(ui, icons::MINUS, &format!("Smaller {noun}")).clicked())
}

fn switch(ui: &mut Ui, is_on: &mut bool, command: Command) {
    let colours = theme::colours(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(34.0, 18.0), egui::Sense::click());
    *is_on ^= response.clicked();
    response.widget_info(|| {
        egui::WidgetInfo::selected(egui::Role::CheckBox, true, *is_on, command.name())
    });
    let (track, knob, side) = if *is_on {
        (colours.accent, colours.on_accent, 1.0)
    } else {
        (colours.hover, colours.muted, -1.0)
    };
    let edge = (f32::from(response.has_focus()), colours.text);
    ui.painter().rect(rect, 9, track, edge, egui::StrokeKind::Outside);
    ui.painter().circle_filled(rect.center() + vec2(8.0 * side, 0.0), 6.0, knob);
}
