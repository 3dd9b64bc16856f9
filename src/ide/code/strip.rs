//! The strip above the code: the cart's tabs, its included files and the glyph picker.

use egui::scroll_area::ScrollBarVisibility::AlwaysHidden;
use egui::{Button, Popup, RichText, ScrollArea, Ui, vec2};

use super::keys::Change;
use super::{CodeEditor, PageId, page_ranges};
use crate::cart::{p8scii, tabs};
use crate::edit::{Buffer, Workspace, text};
use crate::ide::commands::Command;
use crate::ide::editor::{Bench, Editor};
use crate::ide::{icons, widgets};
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
fn title(id: &PageId, workspace: &Workspace) -> (String, String) {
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
        for id in pages(bench.workspace) {
            let (prefix, name) = title(&id, bench.workspace);
            let tab = widgets::tab(ui, &prefix, &name, id == self.current);
            if id == self.current && self.scrolled_to.replace(id.clone()).as_ref() != Some(&id) {
                tab.scroll_to_me(None);
            }
            if tab.clicked() {
                self.choose(id, bench.workspace);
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

    fn glyph_picker(&mut self, ui: &mut Ui, bench: &mut Bench) {
        const BUTTONS: [u8; 6] = [139, 145, 148, 131, 142, 151];
        let button = widgets::icon_button(ui, icons::GLYPH, "Insert a glyph");
        Popup::menu(&button).show(|ui| {
            let others = (128..=255).chain(16..32).chain([127]).filter(|it| !BUTTONS.contains(it));
            let glyphs: Vec<u8> = BUTTONS.into_iter().chain(others).collect();
            ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
            for row in glyphs.chunks(13) {
                ui.horizontal(|ui| {
                    for glyph in row.iter().map(|&glyph| p8scii::spelling(glyph)) {
                        let face = RichText::new(glyph).monospace().size(13.4);
                        if ui.add_sized([28.0, 26.0], Button::new(face)).clicked() {
                            let typed = text::replace(self.page.selection.range(), glyph);
                            self.change(Change::whole("Insert glyph", typed), bench);
                        }
                    }
                });
            }
        });
    }
}
