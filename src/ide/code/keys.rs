//! Keyboard events into caret moves and replacements.

use egui::{Event, ImeEvent, Key, Modifiers};

use super::page::{Page, Scroll};
use crate::edit::text::{self, Replacement};
use crate::edit::{Selection, Step, cells, indent};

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
pub fn change(event: &Event, text: &str, selection: Selection, unit: &str) -> Option<Change> {
    let put = |typed: &str| text::replace(selection.range(), &text::clean_paste(typed));
    Some(match event {
        Event::Text(typed) | Event::Ime(ImeEvent::Commit(typed)) if !typed.is_empty() => {
            Change::typing(put(typed))
        }
        Event::Paste(pasted) => Change::whole("Paste", put(pasted)),
        Event::Cut => Change::whole("Cut", text::replace(copied(text, selection), "")),
        &Event::Key { key, pressed: true, modifiers, .. } => match key {
            Key::Enter => Change::typing(indent::new_line(text, selection, unit, modifiers.shift)),
            Key::Tab if modifiers.shift => {
                Change::whole("Unindent", indent::unindent(text, selection, unit))
            }
            Key::Tab if selection.is_empty() => {
                Change::typing(indent::indent(text, selection, unit))
            }
            Key::Tab => Change::whole("Indent", indent::indent(text, selection, unit)),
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
fn copied(text: &str, selection: Selection) -> std::ops::Range<usize> {
    if !selection.is_empty() {
        return selection.range();
    }
    let line = text::line_at(text, selection.head);
    line.start..cells::next(text, line.end)
}

/// What is at each caret, on a line of its own.
pub fn copied_text(page: &Page) -> String {
    let mut ranges: Vec<_> = page.selections().map(|it| copied(page.text(), it)).collect();
    ranges.sort_by_key(|range| range.start);
    ranges.dedup();
    ranges.into_iter().fold(String::new(), |all, range| {
        let gap = if all.is_empty() || all.ends_with('\n') { "" } else { "\n" };
        all + gap + &page.text()[range]
    })
}

fn by_word(modifiers: Modifiers) -> bool {
    if cfg!(target_os = "macos") { modifiers.alt } else { modifiers.ctrl }
}

/// Moves the carets if the key is one that does, and returns whether it was.
pub fn move_carets(page: &mut Page, key: Key, modifiers: Modifiers) -> bool {
    let goals = [page.goal_column].into_iter().chain(std::iter::repeat(None));
    let all = page.selections().zip(goals).map(|(it, goal)| moved(page, it, goal, key, modifiers));
    let Some(all) = all.collect::<Option<Vec<_>>>() else { return false };
    page.select(all[0].0, Scroll::WithMargin);
    page.goal_column = all[0].1;
    all[1..].iter().for_each(|(caret, _)| page.keep(*caret));
    true
}

/// Where a key takes a caret, and the column that it then aims for.
fn moved(
    page: &Page,
    Selection { anchor, head }: Selection,
    goal: Option<usize>,
    key: Key,
    modifiers: Modifiers,
) -> Option<(Selection, Option<usize>)> {
    let text = page.text();
    let collapses = anchor != head && !modifiers.shift;
    let functions = || text::functions(text).map(|(at, _)| at);
    let mut goal_column = None;
    let mut down = |rows: isize| {
        let (hidden, column) =
            (page.hidden(), *goal_column.insert(goal.unwrap_or(page.lines.column_at(head))));
        match hidden
            .line_of(page.lines.row_at(head))
            .checked_add_signed(rows)
            .map(|line| hidden.row_of(line))
        {
            Some(row) if row < page.lines.all().len() => page.lines.offset_near(row, column as f32),
            Some(_) => text.len(),
            None => 0,
        }
    };
    let head = match key {
        Key::ArrowLeft if by_word(modifiers) => text::word_left(text, head),
        Key::ArrowRight if by_word(modifiers) => text::word_right(text, head),
        // AltGr can arrive as Ctrl and Alt, and types a character with these.
        Key::W | Key::E if modifiers.alt => return None,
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
        _ => return None,
    };
    Some((Selection { anchor: if modifiers.shift { anchor } else { head }, head }, goal_column))
}
