//! The strip above the code: the cart's tabs, its included files and the glyph picker.

use egui::scroll_area::ScrollBarVisibility::AlwaysHidden;
use egui::{Popup, ScrollArea, Sense, Ui};

use super::{CodeEditor, PageId, page_ranges};
use crate::cart::tabs;
use crate::edit::tidy::TabChange;
use crate::edit::{Buffer, Workspace};
use crate::ide::commands::Command;
use crate::ide::editor::{Bench, Editor};
use crate::ide::{icons, theme, widgets};
use crate::lang;

const LONGEST_NAME: usize = 20;

/// The cart's tabs, then each file that it includes or that still has unsaved work.
pub fn pages(workspace: &Workspace) -> Vec<PageId> {
    let code = &workspace.cart().code;
    let included = lang::included_names(code);
    let files = workspace.include_names().map(|name| (name, Buffer::Include(name.into())));
    let files = files.filter(|(name, buffer)| {
        included.iter().any(|included| included == name) || workspace.is_unsaved(buffer)
    });
    let buffers = [Buffer::Code].into_iter().chain(files.map(|(_, buffer)| buffer));
    let pages = buffers.flat_map(|buffer| {
        let count = page_ranges(&buffer, workspace).len();
        (0..count).map(move |tab| PageId { buffer: buffer.clone(), tab })
    });
    pages.collect()
}

/// What stands before the name, and the name.
pub fn title(id: &PageId, workspace: &Workspace) -> (String, String) {
    let Buffer::Include(file) = &id.buffer else {
        let name = tabs::name(id.locate(workspace).1).unwrap_or_default();
        let cut =
            name.char_indices().nth(LONGEST_NAME).map(|(end, _)| format!("{}…", &name[..end]));
        return (id.tab.to_string(), cut.unwrap_or(name.into()));
    };
    let mark = if workspace.is_unsaved(&id.buffer) { " •" } else { "" };
    (icons::FILE_CODE.into(), format!("{file}{mark}"))
}

impl CodeEditor {
    pub(super) fn strip(&mut self, ui: &mut Ui, bench: &mut Bench) {
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            self.glyph_picker(ui, bench);
            if widgets::command_button(ui, icons::PLUS, Command::NewTab).clicked() {
                self.perform(Command::NewTab, bench);
            }
            if !self.back.is_empty()
                && widgets::command_button(ui, icons::BACK, Command::GoBack).clicked()
            {
                self.perform(Command::GoBack, bench);
            }
            if self.tabs_overflow {
                self.tab_list(ui, bench);
            }
            ui.style_mut().always_scroll_the_only_direction = true;
            ui.spacing_mut().scroll.fade.strength = 1.0;
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                let area = ScrollArea::horizontal().scroll_bar_visibility(AlwaysHidden);
                let shown = area.auto_shrink(false).show(ui, |ui| self.tabs(ui, bench));
                self.tabs_overflow = shown.content_size.x > shown.inner_rect.width();
            });
        });
    }

    fn tabs(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let (mut places, mut dragged) = (Vec::new(), None);
        for id in pages(bench.workspace) {
            let (prefix, name) = title(&id, bench.workspace);
            let mut tab = widgets::tab(ui, &prefix, &name, id == self.current);
            if id.buffer == Buffer::Code {
                tab = tab.interact(Sense::drag());
                places.push(tab.rect);
                dragged = dragged.or((tab.dragged() || tab.drag_stopped()).then(|| tab.clone()));
            }
            if id == self.current && self.scrolled_to.replace(id.clone()).as_ref() != Some(&id) {
                tab.scroll_to_me(None);
            }
            if tab.clicked() || tab.secondary_clicked() || tab.drag_started() {
                self.choose(id, bench.workspace);
            }
            use Command::{DeleteTab, MoveTabLeft, MoveTabRight, NameTab};
            if tab.double_clicked() && self.can(NameTab) {
                self.perform(NameTab, bench);
            }
            tab.context_menu(|ui| {
                self.menu(ui, &[NameTab, MoveTabLeft, MoveTabRight, DeleteTab], bench)
            });
        }
        let Some((tab, point)) = dragged.zip(ui.input(|input| input.pointer.latest_pos())) else {
            return;
        };
        let place = places.partition_point(|it| it.right() < point.x).min(places.len() - 1);
        if place != self.current.tab {
            let edge = if place < self.current.tab {
                places[place].left() + 1.0
            } else {
                places[place].right()
            };
            ui.painter().vline(
                edge,
                tab.rect.shrink(6.0).y_range(),
                (2.0, theme::colours(ui).accent),
            );
            if tab.drag_stopped() {
                self.change_tab(TabChange::MoveTo(place), bench);
            }
        }
    }

    fn tab_list(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let button = widgets::icon_button(ui, icons::CHEVRON_DOWN, "All tabs");
        Popup::menu(&button).show(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().max_height(480.0).show(ui, |ui| {
                for id in pages(bench.workspace) {
                    let (prefix, name) = title(&id, bench.workspace);
                    if ui
                        .selectable_label(id == self.current, format!("{prefix}  {name}"))
                        .clicked()
                    {
                        self.choose(id, bench.workspace);
                    }
                }
            });
        });
    }
}
