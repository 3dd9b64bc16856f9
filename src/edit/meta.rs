//! What Cartwright keeps in a cart's `__meta:cartwright__` section: one entry a line, a kind and
//! then words. A feature adds a kind by implementing `Entry`. Lines that this version cannot
//! read, and entries that have not changed, stay exactly as they are.

use std::fmt::Write;

use crate::cart::{Cart, Section};

const SECTION: &str = "meta:cartwright";

pub trait Entry: Sized + PartialEq {
    /// The first word of its lines.
    const KIND: &'static str;

    fn from_words(words: &[String]) -> Option<Self>;

    fn words(&self) -> Vec<String>;
}

/// The cart's entries of one kind, in order.
pub fn all<E: Entry>(cart: &Cart) -> Vec<E> {
    lines(cart).filter_map(read).collect()
}

pub fn first<E: Entry>(cart: &Cart) -> Option<E> {
    lines(cart).find_map(read)
}

/// Makes `entries` the cart's entries of their kind. A section left with no lines is removed.
pub fn set<E: Entry>(cart: &mut Cart, entries: &[E]) {
    if all::<E>(cart) == entries {
        return;
    }
    let old: Vec<(E, &str)> = lines(cart).filter_map(|line| Some((read(line)?, line))).collect();
    let mut new = entries.iter().map(|entry| match old.iter().find(|(it, _)| it == entry) {
        Some((_, line)) => line.to_string(),
        None => write(entry),
    });
    let mut kept: Vec<String> = lines(cart)
        .filter_map(|line| if read::<E>(line).is_some() { new.next() } else { Some(line.into()) })
        .collect();
    kept.extend(new);

    let place = cart.sections.iter().position(|section| section.name == SECTION);
    cart.sections.retain(|section| section.name != SECTION);
    if kept.iter().any(|line| !line.trim().is_empty()) {
        let section = Section { name: SECTION.into(), text: kept.join("\n") + "\n" };
        cart.sections.insert(place.unwrap_or(cart.sections.len()), section);
    }
}

pub fn update<E: Entry>(cart: &mut Cart, change: impl FnOnce(&mut Vec<E>)) {
    let mut entries = all(cart);
    change(&mut entries);
    set(cart, &entries);
}

fn lines(cart: &Cart) -> impl Iterator<Item = &str> {
    cart.sections.iter().filter(|it| it.name == SECTION).flat_map(|it| it.text.lines())
}

fn read<E: Entry>(line: &str) -> Option<E> {
    let mut words = line.split_ascii_whitespace();
    words.next().filter(|kind| *kind == E::KIND)?;
    E::from_words(&words.map(unescape).collect::<Option<Vec<_>>>()?)
}

fn write<E: Entry>(entry: &E) -> String {
    entry.words().iter().fold(E::KIND.into(), |line, word| line + " " + &escape(word))
}

/// Percent escapes keep a line in printable ASCII, which PICO-8 saves unchanged. A lone `%` is
/// the empty word.
fn escape(word: &str) -> String {
    let mut escaped = String::from(if word.is_empty() { "%" } else { "" });
    for byte in word.bytes() {
        match byte {
            b'!'..=b'~' if byte != b'%' => escaped.push(byte.into()),
            _ => _ = write!(escaped, "%{byte:02x}"),
        }
    }
    escaped
}

fn unescape(word: &str) -> Option<String> {
    let mut parts = word.split('%');
    let mut bytes = Vec::from(parts.next()?);
    for part in parts.filter(|_| word != "%") {
        let (digits, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cart::{self, Format, Original};

    #[derive(Debug, PartialEq)]
    struct Note(String);

    impl Entry for Note {
        const KIND: &'static str = "note";

        fn from_words(words: &[String]) -> Option<Note> {
            words.first().cloned().map(Note)
        }

        fn words(&self) -> Vec<String> {
            vec![self.0.clone()]
        }
    }

    #[test]
    fn any_text_survives_a_save_and_the_last_entry_takes_the_section_with_it() {
        let notes = ["", "%", "two words", "é♥\n__lua__\n", "100%25"].map(|it| Note(it.into()));
        let mut cart = Cart::default();
        set(&mut cart, &notes);
        let file = cart::write(&cart, Format::Text, &Original::default()).unwrap();
        assert_eq!(all::<Note>(&cart::read(&file, "a.p8").unwrap().cart), notes);
        set::<Note>(&mut cart, &[]);
        assert_eq!(cart, Cart::default());
    }

    #[test]
    fn unknown_and_unchanged_lines_stay_as_they_are() {
        let mut cart = Cart::default();
        let text = "future 1  2\nnote  a later-field\nnote\nnote b\n";
        cart.sections.push(Section { name: SECTION.into(), text: text.into() });
        update(&mut cart, |notes: &mut Vec<Note>| notes[1].0 = "c".into());
        assert_eq!(cart.sections[0].text, text.replace("note b", "note c"));
    }
}
