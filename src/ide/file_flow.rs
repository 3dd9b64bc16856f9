//! Opening, saving and leaving a cart, with the questions that they may have to ask.

use std::path::{Path, PathBuf};

use egui::ViewportCommand;

use super::app::{App, View};
use super::art_flow::Flow;
use super::chooser::{Answer, Chooser};
use super::command_palette::{CommandPalette, Picked};
use super::commands::Command;
use super::conflict::ConflictDialog;
use super::export::ExportDialog;
use super::history::History;
use super::notices::Topic;
use super::open_cart::OpenCart;
use super::settings::SettingsDialog;
use super::welcome::Welcome;
use super::{help, layout, widgets};
use crate::project::{Offer, OnConflict, Patience, Project, SaveError, files};

/// What takes the open cart's place.
pub enum Next {
    Cart(Box<Project>),
    /// The cart that this work belongs to, with the work restored.
    Offer(Offer),
    Welcome,
    Quit,
}

/// `then` is where the user was going when the question came up. Cancel drops it.
pub enum Dialog {
    Open(Chooser),
    Sound(Box<super::sound::SoundDialog>),
    Export(Box<ExportDialog>),
    SaveAs {
        chooser: Chooser,
        then: Option<Next>,
    },
    Unsaved {
        is_backed_up: bool,
        then: Next,
    },
    /// `saving` is the save that it has held up, if any.
    Conflict {
        dialog: Box<ConflictDialog>,
        saving: Option<Saving>,
    },
    Unmergeable {
        cause: String,
        saving: Saving,
    },
    History(History),
    Art(Flow),
    Settings(SettingsDialog),
    Commands(CommandPalette),
    Shortcuts,
}

pub struct Saving {
    path: Option<PathBuf>,
    then: Option<Next>,
}

#[derive(Clone, Copy)]
enum Reply {
    Yes,
    No,
    Cancel,
}

impl App {
    /// Reads the file first, so that a bad one leaves the open cart as it is.
    pub(super) fn open_path(&mut self, path: &Path) {
        match Project::open(path, self.home.clone()) {
            Ok((project, warnings)) => {
                for warning in warnings {
                    self.notices.error(format!("{}: {warning}", project.name()));
                }
                self.leave(Next::Cart(Box::new(project)));
            }
            Err(error) => self.notices.error(error),
        }
        self.ctx.request_repaint();
    }

    /// Backs up any unsaved work, and asks about it, before going on.
    pub(super) fn leave(&mut self, then: Next) {
        let Some(cart) = self.cart().filter(|cart| cart.project.workspace.has_unsaved_work())
        else {
            return self.go(then);
        };
        let backup = cart.project.back_up_unsaved();
        let is_backed_up = backup.map_err(|error| self.notices.error(error)).is_ok();
        self.dialog = Some(Dialog::Unsaved { is_backed_up, then });
    }

    /// The journal is left as a crash would leave it, so that the next start offers the work.
    pub(super) fn quit_unasked(&mut self) {
        if let View::Cart(cart) = &mut self.view {
            cart.update_journal();
            if let Err(error) = cart.project.back_up_unsaved() {
                eprintln!("warning: {error}");
            }
        }
        self.close_window();
    }

    fn close_window(&mut self) {
        layout::write(&self.ctx, &self.home);
        self.may_close = true;
        self.ctx.send_viewport_cmd(ViewportCommand::Close);
    }

    fn go(&mut self, next: Next) {
        self.dialog = None;
        if let View::Cart(cart) = &mut self.view {
            cart.close(&self.ctx, &mut self.notices);
        }
        match next {
            Next::Cart(project) => self.show(*project),
            Next::Offer(offer) => {
                self.show(offer.project(self.home.clone()));
                self.recover(&offer);
            }
            Next::Welcome => self.view = View::Welcome(Welcome::new(&self.home)),
            Next::Quit => return self.close_window(),
        }
        self.find_offers();
    }

    fn show(&mut self, project: Project) {
        self.view = View::Cart(Box::new(OpenCart::new(
            &self.ctx,
            project,
            self.devices,
            &mut self.notices,
        )));
        self.remember_cart();
    }

    fn remember_cart(&mut self) {
        let path = self.cart().and_then(|cart| cart.project.path());
        if let Some(Err(error)) = path.map(|path| self.home.remember_cart(path)) {
            self.notices.news(error);
        }
    }

    /// Saves to the cart's own file, or as `path`.
    pub(super) fn save(
        &mut self,
        path: Option<PathBuf>,
        on_conflict: OnConflict,
        then: Option<Next>,
    ) {
        let View::Cart(cart) = &mut self.view else { return };
        // Saving would merge outside changes too, but say nothing of them.
        cart.reload(Patience::Wait, &self.ctx, &mut self.notices);
        self.notices.clear(Topic::Save);
        let result = match &path {
            Some(path) => cart.project.save_as(path, on_conflict),
            None => cart.project.save(on_conflict),
        };
        match result {
            Ok(saved) => {
                if let Some(error) = saved.backup_error {
                    self.notices
                        .error(format!("Saved, but with no backup of the old file. {error}"));
                }
                cart.reload(Patience::Wait, &self.ctx, &mut self.notices);
                if path.is_some() {
                    self.remember_cart();
                }
                if let Some(next) = then {
                    self.go(next);
                }
            }
            Err(SaveError::NeedsName) => self.choose_where_to_save(then),
            Err(SaveError::Conflict(conflict)) => {
                let dialog = Box::new(ConflictDialog::new(&self.ctx, *conflict));
                self.dialog =
                    Some(Dialog::Conflict { dialog, saving: Some(Saving { path, then }) });
            }
            Err(error @ SaveError::ChangedOnDisk { .. }) => {
                self.dialog = Some(Dialog::Unmergeable {
                    cause: error.to_string(),
                    saving: Saving { path, then },
                });
            }
            Err(error) => self.notices.set(
                Topic::Save,
                Some(format!("Not saved. {error}")),
                Some(Command::SaveAs),
            ),
        }
    }

    pub(super) fn ask_about_conflict(&mut self) {
        let View::Cart(cart) = &mut self.view else { return };
        let (_, conflict) = cart.reload(Patience::Wait, &self.ctx, &mut self.notices);
        let dialog = conflict.map(|conflict| Box::new(ConflictDialog::new(&self.ctx, conflict)));
        self.dialog = dialog.map(|dialog| Dialog::Conflict { dialog, saving: None });
    }

    fn resolve(&mut self, dialog: ConflictDialog, saving: Option<Saving>) {
        let View::Cart(cart) = &mut self.view else { return };
        match (dialog.resolve(&mut cart.project), saving) {
            (Err(error), _) => self.notices.error(format!(
                "Nothing was changed, since both sides could not be backed up. {error}"
            )),
            (Ok(()), Some(Saving { path, then })) => self.save(path, OnConflict::Leave, then),
            (Ok(()), None) => self.ask_about_conflict(),
        }
    }

    pub(super) fn choose_cart_to_open(&mut self) {
        let chooser = Chooser::new(&self.ctx, self.devices, self.usual_folder(), None);
        self.dialog = Some(Dialog::Open(chooser));
    }

    pub(super) fn choose_where_to_save(&mut self, then: Option<Next>) {
        let name = self.cart().map(|cart| cart.project.name());
        let chooser = Chooser::new(&self.ctx, self.devices, self.usual_folder(), name);
        self.dialog = Some(Dialog::SaveAs { chooser, then });
    }

    pub(super) fn usual_folder(&self) -> PathBuf {
        let open = self.cart().and_then(|cart| cart.project.path()).map(PathBuf::from);
        let latest = open.or_else(|| self.home.recent_carts().into_iter().next());
        let folder = latest.map(|path| files::folder_of(&path).into());
        folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default()
    }

    pub(super) fn dialog_ui(&mut self) {
        let Some(dialog) = self.dialog.take() else { return };
        let shown = std::mem::discriminant(&dialog);
        if let Some(unanswered) = self.ask(dialog) {
            self.dialog = Some(unanswered);
        }
        if self.dialog.as_ref().map(std::mem::discriminant) != Some(shown) {
            self.ctx.request_repaint();
        }
    }

    /// Gives the dialog back while it is unanswered.
    fn ask(&mut self, dialog: Dialog) -> Option<Dialog> {
        let ctx = &self.ctx.clone();
        match dialog {
            Dialog::Art(flow) => return self.continue_flow(flow).map(Dialog::Art),
            Dialog::Sound(dialog) => return self.continue_sound_dialog(dialog),
            Dialog::Export(dialog) => return dialog.ui(ctx, self.devices, self.usual_folder()),
            Dialog::Shortcuts => return (!help::shortcuts(ctx)).then_some(dialog),
            Dialog::Open(mut chooser) => match chooser.ui(ctx) {
                None => return Some(Dialog::Open(chooser)),
                Some(Answer::Path(path)) => self.open_path(&path),
                Some(Answer::Cancelled) => {}
            },
            Dialog::SaveAs { mut chooser, then } => match chooser.ui(ctx) {
                None => return Some(Dialog::SaveAs { chooser, then }),
                Some(Answer::Path(path)) => self.save(Some(path), OnConflict::Leave, then),
                Some(Answer::Cancelled) => {}
            },
            Dialog::Unsaved { is_backed_up, then } => {
                let title = format!("Save {}?", self.cart()?.project.name());
                let text = match is_backed_up {
                    true => format!(
                        "It has unsaved work. A copy of that is now in {}.",
                        self.home.backups().display()
                    ),
                    false => "It has unsaved work, and no backup of that could be written.".into(),
                };
                match question(ctx, &title, &text, ["Save", "Don't save"]) {
                    None => return Some(Dialog::Unsaved { is_backed_up, then }),
                    Some(Reply::Yes) => self.save(None, OnConflict::Leave, Some(then)),
                    Some(Reply::No) => self.go(then),
                    Some(Reply::Cancel) => {}
                }
            }
            Dialog::Conflict { mut dialog, saving } => match dialog.ui(ctx) {
                None => return Some(Dialog::Conflict { dialog, saving }),
                Some(true) => self.resolve(*dialog, saving),
                Some(false) => {}
            },
            Dialog::Unmergeable { cause, saving } => {
                let text = format!(
                    "{cause}, so it cannot be merged. If you replace it, it goes to the backups."
                );
                match question(ctx, "Replace the file on disk?", &text, ["Replace", "Save as…"]) {
                    None => return Some(Dialog::Unmergeable { cause, saving }),
                    Some(Reply::Yes) => self.save(saving.path, OnConflict::Replace, saving.then),
                    Some(Reply::No) => self.choose_where_to_save(saving.then),
                    Some(Reply::Cancel) => {}
                }
            }
            Dialog::History(mut history) => {
                let View::Cart(cart) = &mut self.view else { return None };
                return (!history.ui(ctx, &mut cart.project)).then_some(Dialog::History(history));
            }
            Dialog::Settings(mut settings) => {
                return (!settings.ui(ctx)).then_some(Dialog::Settings(settings));
            }
            Dialog::Commands(mut palette) => match palette.ui(ctx) {
                None => return Some(Dialog::Commands(palette)),
                Some(Picked::Command(command)) if self.can(command) => self.perform(command),
                Some(_) => {}
            },
        }
        None
    }
}

/// Enter answers yes, unless another button has been tabbed to.
fn question(ctx: &egui::Context, title: &str, text: &str, [yes, no]: [&str; 2]) -> Option<Reply> {
    let mut reply = None;
    let dismissed = widgets::dialog(ctx, title, 420.0, |ui| {
        ui.weak(text);
        widgets::dialog_buttons(ui, |ui| {
            let buttons = [
                (widgets::primary_button(ui, yes), Reply::Yes),
                (ui.button("Cancel"), Reply::Cancel),
                (ui.button(no), Reply::No),
            ];
            let clicked = buttons.iter().find(|(button, _)| button.clicked()).map(|(_, it)| *it);
            let entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
            reply = clicked.or(entered.then_some(Reply::Yes));
        });
    });
    reply.or(dismissed.then_some(Reply::Cancel))
}
