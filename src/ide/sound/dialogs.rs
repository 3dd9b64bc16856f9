//! The dialogs about a cart's sound as a whole: tidying, taking a song from another, exporting.

use std::ops::Range;

use egui::{Context, DragValue, ScrollArea, Sense, Ui, vec2};

use super::{Player, paint};
use crate::cart::Cart;
use crate::edit::Step;
use crate::edit::sound::tidy::{self, Findings};
use crate::edit::sound::{Bundle, Calls, Names, duration_text, free_slots, number_list, patterns};
use crate::ide::app::{App, View};
use crate::ide::art::{controls, edit};
use crate::ide::art_flow::Flow;
use crate::ide::chooser::{Answer, Chooser, Wanted};
use crate::ide::commands::Command;
use crate::ide::editor::{Bench, Target};
use crate::ide::file_flow::Dialog;
use crate::ide::{icons, widgets};
use crate::project::export::Form;
use crate::project::{file_name, files};
use crate::synth::{Cue, song_ticks};

pub enum SoundDialog {
    /// With the slots that are ticked.
    Tidy(Findings, Vec<u8>),
    ChooseCart(Chooser),
    ChooseSong {
        name: String,
        other: Box<Cart>,
        song: Range<u8>,
    },
    ChooseExport {
        form: Form,
        sfx: u8,
        pattern: u8,
    },
    ChoosePath(Form, Chooser),
}

/// `Some(true)` once confirmed, and `Some(false)` once given up.
fn ask(
    ctx: &Context,
    title: &str,
    button: &str,
    contents: impl FnOnce(&mut Ui) -> bool,
) -> Option<bool> {
    let mut answer = None;
    let dismissed = widgets::dialog(ctx, title, 440.0, |ui| {
        let is_ready = contents(ui);
        widgets::dialog_buttons(ui, |ui| {
            let confirm =
                ui.add_enabled_ui(is_ready, |ui| widgets::primary_button(ui, button)).inner;
            answer = confirm
                .clicked()
                .then_some(true)
                .or(ui.button("Cancel").clicked().then_some(false));
        });
    });
    answer.or(dismissed.then_some(false)).inspect(|_| Player::of(ctx).stop())
}

fn listen_button(ui: &mut Ui, cart: &Cart, cue: Cue, name: &str) {
    let player = Player::of(ui);
    let is_playing = player.cue() == Some(cue);
    let icon = if is_playing { icons::STOP } else { icons::PLAY };
    match widgets::icon_button(ui, icon, &format!("Listen to {name}")).clicked() {
        true if is_playing => player.stop(),
        true => player.play_other(&cart.rom, Some(cue)),
        false => {}
    }
}

fn tidy_ui(ui: &mut Ui, cart: &Cart, findings: &Findings, ticked: &mut Vec<u8>) -> bool {
    let (names, inks) = (Names::of(cart), paint::inks(ui));
    if findings.spare.is_empty() {
        ui.label("No sfx is a duplicate or unused.");
    } else if findings.is_unsure {
        ui.label("The code works out some sfx numbers as it runs, so it may play any of these. Tick those that it does not.");
    }
    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for spare in &findings.spare {
            ui.horizontal(|ui| {
                let (number, mut is_ticked) = (spare.slot, ticked.contains(&spare.slot));
                let why = spare.twin.map_or("unused".into(), |it| format!("the same as {it}"));
                ui.checkbox(&mut is_ticked, format!("{}: {why}", names.title(number)));
                ticked.retain(|&it| it != number);
                ticked.extend(is_ticked.then_some(number));
                widgets::from_right(ui, |ui| {
                    listen_button(ui, cart, Cue::Sfx { number, row: 0 }, &format!("sfx {number}"));
                    let (rect, _) = ui.allocate_exact_size(vec2(64.0, 20.0), Sense::hover());
                    paint::thumbnail(ui.painter(), &inks, rect, &cart.rom, number);
                });
            });
        }
    });
    if !findings.kept.is_empty() {
        let kept = number_list(findings.kept.iter().copied());
        controls::note(ui, &format!("Kept as instruments, or because the code names them: {kept}"));
    }
    !ticked.is_empty()
}

fn songs_ui(ui: &mut Ui, other: &Cart, chosen: &mut Range<u8>) {
    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for song in patterns::songs(&other.rom) {
            ui.horizontal(|ui| {
                let name = format!("music({})", song.start);
                listen_button(ui, other, Cue::Song { pattern: song.start, ticks: 0 }, &name);
                let (slots, ticks) = (
                    patterns::slots(&other.rom, song.clone()),
                    song_ticks(&other.rom[..], song.start),
                );
                let detail = format!(
                    "{}, patterns {}, {} sfx",
                    duration_text(ticks),
                    number_list(song.clone()),
                    slots.len()
                );
                if widgets::row(ui, &name, &detail, song == *chosen).clicked() {
                    *chosen = song;
                }
            });
        }
    });
}

fn export_ui(ui: &mut Ui, cart: &Cart, form: &mut Form, sfx: &mut u8, pattern: &mut u8) -> bool {
    let mut row = |ui: &mut Ui, name: &str, own: fn(u8) -> Form, number: Option<&mut u8>| {
        ui.horizontal(|ui| {
            let is_on = std::mem::discriminant(form) == std::mem::discriminant(&own(0));
            let is_on = ui.radio(is_on, name).clicked() || is_on;
            let number = number.map_or(0, |number| {
                ui.add(DragValue::new(number).range(0..=63).speed(0.1))
                    .accessible_name(format!("{name} number"));
                *number
            });
            if is_on {
                *form = own(number);
            }
        });
    };
    row(ui, "The song from pattern", Form::Music, Some(pattern));
    row(ui, "One sfx", Form::Sfx, Some(sfx));
    row(ui, "Every sfx, each in a numbered file", |_| Form::AllSfx, None);
    let ticks =
        if let Form::Music(first) = *form { Some(song_ticks(&cart.rom[..], first)) } else { None };
    match ticks {
        Some(0) => controls::note(ui, "That pattern is empty."),
        Some(ticks) => {
            controls::note(ui, &format!("{}, once through; 22050 Hz, mono", duration_text(ticks)))
        }
        None => controls::note(ui, "32 rows long, as PICO-8 exports them; 22050 Hz, mono"),
    }
    ticks != Some(0)
}

impl App {
    pub(in crate::ide) fn open_sound_dialog(&mut self, command: Command) {
        let Some(open) = self.cart() else { return };
        let rom = &open.project.workspace.cart().rom;
        let dialog = match command {
            Command::TidySound => {
                let findings = tidy::find(rom, &Calls::of(&open.project.source()));
                let sure = findings.spare.iter().filter(|_| !findings.is_unsure);
                let ticked = sure.map(|it| it.slot).collect();
                SoundDialog::Tidy(findings, ticked)
            }
            Command::TakeSong => SoundDialog::ChooseCart(Chooser::new(
                &self.ctx,
                self.devices,
                self.usual_folder(),
                None,
            )),
            _ => {
                let (mut sfx, mut pattern) = (0, 0);
                for cue in open.editors.iter().filter_map(|editor| editor.sound()) {
                    match cue {
                        Cue::Sfx { number, .. } => sfx = number,
                        Cue::Song { pattern: at, .. } => {
                            pattern = patterns::song_around(rom, at).map_or(at, |it| it.start)
                        }
                    }
                }
                let is_on_sfx = matches!(open.editors[open.active].sound(), Some(Cue::Sfx { .. }));
                let form = if is_on_sfx { Form::Sfx(sfx) } else { Form::Music(pattern) };
                SoundDialog::ChooseExport { form, sfx, pattern }
            }
        };
        self.dialog = Some(Dialog::Sound(Box::new(dialog)));
    }

    /// Gives the dialog to show next, which is the same one while it is unanswered.
    pub(in crate::ide) fn continue_sound_dialog(
        &mut self,
        mut dialog: Box<SoundDialog>,
    ) -> Option<Dialog> {
        let (ctx, folder) = (&self.ctx.clone(), self.usual_folder());
        let View::Cart(open) = &mut self.view else { return None };
        let cart = open.project.workspace.cart();
        match &mut *dialog {
            SoundDialog::Tidy(findings, ticked) => {
                let button = format!("Free {} sfx", ticked.len());
                if let Some(is_confirmed) =
                    ask(ctx, "Tidy sound", &button, |ui| tidy_ui(ui, cart, findings, ticked))
                {
                    // The cart may have been reloaded behind the dialog.
                    let mut spare = tidy::find(&cart.rom, &Calls::of(&open.project.source())).spare;
                    spare.retain(|it| {
                        is_confirmed && ticked.contains(&it.slot) && findings.spare.contains(it)
                    });
                    let (workspace, notices) = (&mut open.project.workspace, &mut self.notices);
                    edit(
                        &mut Bench { workspace, notices, has_keyboard: false },
                        "Tidy sound",
                        Step::Whole,
                        |cart| {
                            spare.into_iter().for_each(|it| tidy::free(cart, it));
                        },
                    );
                    return None;
                }
            }
            SoundDialog::ChooseCart(chooser) => {
                if let Some(answer) = chooser.ui(ctx) {
                    let Answer::Path(path) = answer else { return None };
                    let other = files::read_cart(&path)
                        .map_err(|error| self.notices.error(error))
                        .ok()?
                        .cart;
                    let (name, first) =
                        (file_name(&path), patterns::songs(&other.rom).into_iter().next());
                    let song = first
                        .ok_or_else(|| self.notices.news(format!("{name} has no music.")))
                        .ok()?;
                    *dialog = SoundDialog::ChooseSong { name, other: Box::new(other), song };
                    ctx.request_repaint();
                }
            }
            SoundDialog::ChooseSong { name, other, song } => {
                let (mut changed, free) =
                    (cart.clone(), free_slots(cart, &Calls::of(&open.project.source())));
                let added =
                    Bundle::of_patterns(&other.rom, song.clone()).add_song(&mut changed.rom, &free);
                let answer = ask(ctx, &format!("Take a song from {name}"), "Take it", |ui| {
                    songs_ui(ui, other, song);
                    match &added {
                        Ok(first) => controls::note(
                            ui,
                            &format!("It becomes music({first}), in free slots."),
                        ),
                        Err(why) => controls::note(ui, &format!("It does not fit: {why}.")),
                    }
                    added.is_ok()
                });
                if let Some(is_confirmed) = answer {
                    let first = added.ok().filter(|_| is_confirmed)?;
                    let (workspace, notices) = (&mut open.project.workspace, &mut self.notices);
                    edit(
                        &mut Bench { workspace, notices, has_keyboard: false },
                        "Take a song",
                        Step::Whole,
                        |it| *it = changed,
                    );
                    open.reveal(&Target::Pattern(first));
                    return None;
                }
            }
            SoundDialog::ChooseExport { form, sfx, pattern } => {
                if let Some(is_confirmed) = ask(ctx, "Export WAV", "Export…", |ui| {
                    export_ui(ui, cart, form, sfx, pattern)
                }) {
                    let ending = match is_confirmed.then_some(&*form)? {
                        Form::Sfx(number) => format!("_sfx{number}.wav"),
                        Form::Music(number) => format!("_music{number}.wav"),
                        _ => "_sfx%d.wav".into(),
                    };
                    let name = open.project.name().split('.').next().unwrap_or_default().to_owned()
                        + &ending;
                    let wanted =
                        Wanted { title: "Export as", kind: "WAV sound", endings: vec!["wav"] };
                    *dialog = SoundDialog::ChoosePath(
                        form.clone(),
                        Chooser::of(wanted, ctx, self.devices, folder, Some(name)),
                    );
                    ctx.request_repaint();
                }
            }
            SoundDialog::ChoosePath(form, chooser) => {
                if let Some(answer) = chooser.ui(ctx) {
                    let Answer::Path(path) = answer else { return None };
                    return Some(Dialog::Art(Flow::export(
                        ctx,
                        open.project.exporter(),
                        form.clone(),
                        path,
                    )));
                }
            }
        }
        Some(Dialog::Sound(dialog))
    }
}
