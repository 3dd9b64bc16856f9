//! Three-way merge: what two sides have each done to one base, kept together.

use std::fmt;
use std::ops::Range;

use super::diff::{self, Hunk};
use crate::cart::layout::{FLAGS, MAP, MUSIC, PATTERN_SIZE, SFX, SFX_SIZE, SHARED, SHEET};
use crate::cart::sound::{PATTERN_COUNT, SFX_COUNT};
use crate::cart::{Cart, Section};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Mine,
    Theirs,
}

/// A place that the two sides have changed differently.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clash {
    /// In the code or, if one is named, in a meta section. `row` counts from 0 in my text.
    Lines {
        section: Option<String>,
        row: usize,
        mine: String,
        theirs: String,
    },
    Data(Unit),
    Label,
}

/// The smallest piece of data that is taken whole from one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Sprite(u8),
    /// In rows 32-63 it is two pixels of a sprite too.
    Cell {
        x: u8,
        y: u8,
    },
    Sfx(u8),
    Pattern(u8),
}

impl Unit {
    fn all() -> impl Iterator<Item = Unit> {
        let cells = (0..64).flat_map(|y| (0..128).map(move |x| Unit::Cell { x, y }));
        let sounds =
            (0..SFX_COUNT as u8).map(Unit::Sfx).chain((0..PATTERN_COUNT as u8).map(Unit::Pattern));
        (0..128).map(Unit::Sprite).chain(cells).chain(sounds)
    }

    pub fn addresses(self) -> impl Iterator<Item = usize> + Clone {
        const SHEET_ROW: usize = 64;
        let (start, length, rows) = match self {
            Unit::Sprite(n) => {
                (SHEET + usize::from(n / 16) * 8 * SHEET_ROW + usize::from(n % 16) * 4, 4, 8)
            }
            Unit::Cell { x, y } => {
                let half = if y < 32 { MAP } else { SHARED };
                (half + usize::from(y % 32) * 128 + usize::from(x), 1, 1)
            }
            Unit::Sfx(n) => (SFX + usize::from(n) * SFX_SIZE, SFX_SIZE, 1),
            Unit::Pattern(n) => (MUSIC + usize::from(n) * PATTERN_SIZE, PATTERN_SIZE, 1),
        };
        (0..rows * length).map(move |at| start + at / length * SHEET_ROW + at % length)
    }

    /// The sprite that holds its bytes, if one does.
    pub fn sprite(self) -> Option<u8> {
        match self {
            Unit::Sprite(n) => Some(n),
            Unit::Cell { x, y: y @ 32.. } => Some(128 + (y - 32) / 4 * 16 + x % 64 / 4),
            _ => None,
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self, self.sprite()) {
            (Unit::Sprite(n), _) => write!(f, "Sprite {n}"),
            (Unit::Cell { x, y }, None) => write!(f, "Map cell {x},{y}"),
            (Unit::Cell { x, y }, Some(n)) => {
                write!(f, "Map cell {x},{y}, which is part of sprite {n}")
            }
            (Unit::Sfx(n), _) => write!(f, "Sfx {n}"),
            (Unit::Pattern(n), _) => write!(f, "Pattern {n}"),
        }
    }
}

/// `choose` is asked about each clash.
pub fn merge(
    base: &Cart,
    mine: &Cart,
    theirs: &Cart,
    mut choose: impl FnMut(Clash) -> Side,
) -> Cart {
    if mine == base {
        return theirs.clone();
    }
    let code = merge_text([&base.code, &mine.code, &theirs.code], None, &mut choose);
    let mut rom = mine.rom.clone();
    for unit in Unit::all().filter(|_| theirs.rom != base.rom) {
        let same = |a: &Cart, b: &Cart| unit.addresses().all(|at| a.rom[at] == b.rom[at]);
        let is_mine = same(theirs, base) || same(theirs, mine);
        if !is_mine && (same(mine, base) || choose(Clash::Data(unit)) == Side::Theirs) {
            unit.addresses().for_each(|at| rom[at] = theirs.rom[at]);
        }
    }
    // A flag has one other value, so two changes to it agree.
    for at in FLAGS..MUSIC {
        rom[at] = base.rom[at] ^ ((base.rom[at] ^ mine.rom[at]) | (base.rom[at] ^ theirs.rom[at]));
    }
    Cart {
        rom,
        code,
        label: pick([&base.label, &mine.label, &theirs.label], || choose(Clash::Label)).clone(),
        version: pick([base.version, mine.version, theirs.version], || Side::Theirs),
        sections: merge_sections([&base.sections, &mine.sections, &theirs.sections], &mut choose),
    }
}

/// Whichever side has changed it.
fn pick<T: PartialEq>([base, mine, theirs]: [T; 3], choose: impl FnOnce() -> Side) -> T {
    let is_mine = theirs == base || theirs == mine;
    if !is_mine && (mine == base || choose() == Side::Theirs) { theirs } else { mine }
}

fn merge_sections(sides: [&[Section]; 3], choose: &mut impl FnMut(Clash) -> Side) -> Vec<Section> {
    // A name can be repeated, so each goes with the count of those before it.
    let [base, mine, theirs] = sides.map(|side| {
        let mut counts = std::collections::HashMap::new();
        let keyed = side.iter().map(|Section { name, text }| {
            (
                (name, *counts.entry(name).and_modify(|count| *count += 1).or_insert(0)),
                text.as_str(),
            )
        });
        keyed.collect::<Vec<_>>()
    });
    let only_mine = mine.iter().filter(|(key, _)| theirs.iter().all(|(other, _)| other != key));
    let merged = theirs.iter().chain(only_mine).filter_map(|&(key, _)| {
        let texts = [&base, &mine, &theirs].map(|side| Some(side.iter().find(|it| it.0 == key)?.1));
        let text = merge_text(texts.map(Option::unwrap_or_default), Some(key.0), choose);
        let is_kept = !text.is_empty() || pick(texts.map(|text| text.is_some()), || Side::Mine);
        is_kept.then(|| Section { name: key.0.clone(), text })
    });
    merged.collect()
}

/// Changes clash only where they take in the same line, or put different lines in the same gap.
fn merge_text(
    texts: [&str; 3],
    section: Option<&str>,
    choose: &mut impl FnMut(Clash) -> Side,
) -> String {
    let [base, mine, theirs] = texts.map(diff::lines);
    let sides = [&mine, &theirs];
    let hunks =
        |side: usize| diff::hunks(&base, sides[side]).into_iter().map(move |hunk| (hunk, side));
    let mut changes: Vec<(Hunk, usize)> = hunks(0).chain(hunks(1)).collect();
    changes.sort_by_key(|(hunk, _)| (hunk.old.start, hunk.old.end));

    let mut merged: Vec<&str> = Vec::new();
    // The end of the last change: in the base, and in each side.
    let (mut done, mut done_in) = (0, [0; 2]);
    let mut changes = changes.into_iter().peekable();
    while let Some((first, _)) = changes.peek() {
        let mut span = first.old.clone();
        let starts = done_in.map(|end| end + span.start - done);
        let mut last = starts.map(|new_end| (span.start, new_end));
        while let Some((hunk, side)) =
            changes.next_if(|(hunk, _)| hunk.old.start < span.end || hunk.old == span)
        {
            span.end = span.end.max(hunk.old.end);
            last[side] = (hunk.old.end, hunk.new.end);
        }
        done_in = last.map(|(old_end, new_end)| new_end + span.end - old_end);
        let rows: [Range<usize>; 2] = [0, 1].map(|side| starts[side]..done_in[side]);
        let [my_lines, their_lines] = [0, 1].map(|side| &sides[side][rows[side].clone()]);
        merged.extend(&base[done..span.start]);
        done = span.end;
        merged.extend(pick([&base[span], my_lines, their_lines], || {
            let [mine, theirs] = [my_lines, their_lines].map(|lines| lines.join("\n"));
            choose(Clash::Lines {
                section: section.map(String::from),
                row: starts[0],
                mine,
                theirs,
            })
        }));
    }
    merged.extend(&base[done..]);
    merged.join("\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The merge in which theirs wins, and what clashed.
    fn merged(base: &Cart, mine: &Cart, theirs: &Cart) -> (Cart, Vec<Clash>) {
        let mut clashes = Vec::new();
        let cart = merge(base, mine, theirs, |clash| {
            clashes.push(clash);
            Side::Theirs
        });
        (cart, clashes)
    }

    /// Each letter is a line.
    fn code(texts: [&str; 3]) -> (String, usize) {
        let lines = |text: &str| text.chars().map(String::from).collect::<Vec<_>>().join("\n");
        let [base, mine, theirs] = texts.map(|text| Cart { code: lines(text), ..Cart::default() });
        let (cart, clashes) = merged(&base, &mine, &theirs);
        (cart.code.replace('\n', ""), clashes.len())
    }

    fn with_bytes(bytes: &[(usize, u8)]) -> Cart {
        let mut cart = Cart::default();
        bytes.iter().for_each(|&(at, byte)| cart.rom[at] = byte);
        cart
    }

    #[test]
    fn neighbouring_lines_and_equal_changes_do_not_clash() {
        assert_eq!(code(["abc", "Abc", "aBc"]), ("ABc".into(), 0));
        assert_eq!(code(["abc", "abcd", "abC"]), ("abCd".into(), 0));
        assert_eq!(code(["abc", "xac", "acy"]), ("xacy".into(), 0));
    }

    #[test]
    fn a_clash_takes_in_only_its_own_lines() {
        assert_eq!(code(["abcde", "AbXde", "abYdE"]), ("AbYdE".into(), 1));
        assert_eq!(code(["ab", "axb", "ayb"]), ("ayb".into(), 1));
        assert_eq!(code(["abcd", "ad", "abxcd"]), ("abxcd".into(), 1));
    }

    #[test]
    fn data_merges_by_sprite_cell_flag_sfx_and_pattern() {
        let mine = [(0, 1), (MAP, 1), (SHARED, 1), (SFX, 1), (MUSIC, 1), (FLAGS, 1)];
        let theirs =
            [(4, 2), (MAP + 1, 2), (SHARED + 1, 2), (SFX + 68, 2), (MUSIC + 4, 2), (FLAGS, 2)];
        let both = with_bytes(&[&mine[..], &theirs, &[(FLAGS, 3)]].concat());
        assert_eq!(
            merged(&Cart::default(), &with_bytes(&mine), &with_bytes(&theirs)),
            (both, vec![])
        );

        let theirs = with_bytes(&[(7 * 64 + 3, 2), (SHARED, 2), (SFX + 67, 2), (MUSIC + 3, 2)]);
        let units = [Unit::Sprite(0), Unit::Cell { x: 0, y: 32 }, Unit::Sfx(0), Unit::Pattern(0)];
        assert_eq!(merged(&Cart::default(), &with_bytes(&mine), &theirs).1, units.map(Clash::Data));
    }

    #[test]
    fn meta_sections_are_added_removed_and_merged() {
        let with = |sections: &[(&str, &str)]| {
            let sections = sections
                .iter()
                .map(|&(name, text)| Section { name: name.into(), text: text.into() });
            Cart { sections: sections.collect(), ..Cart::default() }
        };
        let base = with(&[("a", "1\n2\n"), ("gone", "x\n")]);
        let mine = with(&[("a", "0\n2\n"), ("gone", "x\n"), ("new", "y\n")]);
        let both = with(&[("a", "0\n3\n"), ("new", "y\n")]);
        assert_eq!(merged(&base, &mine, &with(&[("a", "1\n3\n")])), (both, vec![]));
    }

    proptest! {
        #[test]
        fn no_new_line_is_dropped_without_a_clash(base in "[a-d]{1,8}", mine in "[a-dX]{1,8}", theirs in "[a-dY]{1,8}") {
            let (text, clashes) = code([&base, &mine, &theirs]);
            prop_assert_eq!(text.matches('Y').count(), theirs.matches('Y').count());
            prop_assert!(clashes > 0 || text.matches('X').count() == mine.matches('X').count());
            prop_assert_eq!(code([&base, &mine, &base]), (mine.clone(), 0));
            prop_assert_eq!(code([&base, &mine, &mine]), (mine, 0));
        }
    }
}
