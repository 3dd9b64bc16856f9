//! The menu that a right-click on the rows opens.

use egui::{Button, Popup, Response, Separator};

use super::{Grid, Sheet};
use crate::ide::commands::Command;
use crate::ide::editor::{Bench, Request};
use crate::ide::sound::Desk;

impl Grid {
    /// Returns a command that is left to the editor.
    pub(in crate::ide::sound) fn menu(
        &mut self,
        rows: &Response,
        sheet: Sheet,
        desk: &mut Desk,
        bench: &mut Bench,
    ) -> Option<Command> {
        use Command::*;
        let mut groups = vec![
            &[Cut, Copy, Paste, ClearNotes][..],
            &[SemitoneUp, SemitoneDown, TransposeUp, TransposeDown],
            &[Interpolate, ReverseNotes],
            &[InsertRow, DeleteRow],
        ];
        groups.extend(matches!(sheet, Sheet::Pattern(_)).then_some(&[MakeUnique][..]));
        let mut chosen = None;
        Popup::context_menu(rows).show(|ui| {
            ui.set_width(270.0);
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, group) in groups.into_iter().enumerate() {
                if index > 0 {
                    ui.add(Separator::default().spacing(9.0));
                }
                for &command in group {
                    let can =
                        self.block().1.len() > 1 || !matches!(command, Interpolate | ReverseNotes);
                    let item = Button::new(command.name()).shortcut_text(command.key_text(ui));
                    chosen = chosen.or(ui.add_enabled(can, item).clicked().then_some(command));
                }
            }
        });
        match chosen? {
            command @ (Cut | Copy) => {
                self.copy(sheet, desk, bench);
                (command == Cut).then_some(ClearNotes)
            }
            Paste => {
                desk.request = Some(Request::Perform(Paste));
                None
            }
            command => Some(command),
        }
    }
}
