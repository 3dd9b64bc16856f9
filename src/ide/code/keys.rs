//! Keyboard events into caret moves and replacements.

use egui::{Event, ImeEvent, Key, Modifiers};

use super::page::{Page, Scroll};
use crate::edit::text::{self, Replacement};
use crate::edit::{Selection, Step, cells};

pub struct Change {
    pub name: &'static str,
    pub step: Step,
    pub replacement: Replacement,
}

impl Change {
    pub fn whole(name: &'static str, replacement: Replacement) -> Change {
        Change { name, step: Step::Whole, replacement }
    }

    fn typing(replacement: Replacement) -> Change {
        Change { name: "Typing", step: Step::Open, replacement }
    }
}

/// The change that an event asks for, if any.
pub fn change(event: &Event, page: &Page) -> Option<Change> {
    let (text, selection) = (page.text(), page.selection);
    let put = |typed: &str| text::replace(selection.range(), &text::clean_paste(typed));
    Some(match event {
        Event::Text(typed) | Event::Ime(ImeEvent::Commit(typed)) if !typed.is_empty() => {
            Change::typing(put(typed))
        }
        Event::Paste(pasted) => Change::whole("Paste", put(pasted)),
        Event::Cut => Change::whole("Cut", text::replace(copied(page), "")),
        &Event::Key { key, pressed: true, modifiers, .. } => match key {
            Key::Enter => Change::typing(text::new_line(text, selection, modifiers.shift)),
            Key::Tab if modifiers.shift => {
                Change::whole("Unindent", text::unindent(text, selection))
            }
            Key::Tab if selection.is_empty() => Change::typing(text::indent(text, selection)),
            Key::Tab => Change::whole("Indent", text::indent(text, selection)),
            Key::Backspace | Key::Delete => {
                let replacement =
                    text::delete(text, selection, key == Key::Delete, by_word(modifiers));
                Change { name: "Delete", step: Step::Open, replacement }
            }
            _ => return None,
        },
        _ => return None,
    })
}

/// What Cut and Copy take: the selection or, with none, the caret's line.
pub fn copied(page: &Page) -> std::ops::Range<usize> {
    if !page.selection.is_empty() {
        return page.selection.range();
    }
    let line = text::line_at(page.text(), page.selection.head);
    line.start..cells::next(page.text(), line.end)
}

fn by_word(modifiers: Modifiers) -> bool {
    if cfg!(target_os = "macos") { modifiers.alt } else { modifiers.ctrl }
}

/// Moves the caret if the key is one that does, and returns whether it was.
pub fn move_caret(page: &mut Page, key: Key, modifiers: Modifiers) -> bool {
    let (text, Selection { anchor, head }) = (page.text(), page.selection);
    let collapses = anchor != head && !modifiers.shift;
    let functions = || text::functions(text).map(|(at, _)| at);
    let mut goal_column = None;
    let mut down = |rows: isize| {
        let (row, column) = page.caret();
        let column = *goal_column.insert(page.goal_column.unwrap_or(column));
        match row.checked_add_signed(rows) {
            Some(row) if row < page.lines.all().len() => page.lines.offset_near(row, column as f32),
            Some(_) => text.len(),
            None => 0,
        }
    };
    let head = match key {
        Key::ArrowLeft if by_word(modifiers) => text::word_left(text, head),
        Key::ArrowRight if by_word(modifiers) => text::word_right(text, head),
        // AltGr can arrive as Ctrl and Alt, and types a character with these.
        Key::W | Key::E if modifiers.alt => return false,
        Key::ArrowLeft | Key::W if modifiers.command => text::line_at(text, head).start,
        Key::ArrowRight | Key::E if modifiers.command => text::line_at(text, head).end,
        Key::ArrowLeft if collapses => anchor.min(head),
        Key::ArrowRight if collapses => anchor.max(head),
        Key::ArrowLeft => cells::previous(text, head),
        Key::ArrowRight => cells::next(text, head),
        Key::ArrowUp | Key::Home if modifiers.command => 0,
        Key::ArrowDown | Key::End if modifiers.command => text.len(),
        Key::ArrowUp if modifiers.alt => {
            functions().take_while(|&at| at < head).last().unwrap_or(0)
        }
        Key::ArrowDown if modifiers.alt => functions().find(|&at| at > head).unwrap_or(text.len()),
        Key::ArrowUp => down(-1),
        Key::ArrowDown => down(1),
        Key::PageUp => down(-(page.visible_rows as isize)),
        Key::PageDown => down(page.visible_rows as isize),
        Key::Home => text::home(text, head),
        Key::End => text::line_at(text, head).end,
        _ => return false,
    };
    page.select(
        Selection { anchor: if modifiers.shift { anchor } else { head }, head },
        Scroll::WithMargin,
    );
    page.goal_column = goal_column;
    true
}
