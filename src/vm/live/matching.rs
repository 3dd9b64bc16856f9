//! Which function of changed code takes the place of which in the old.

use super::definitions::wording;
use crate::vm::bytecode::Code;
use std::collections::BTreeMap;

pub fn text_of(code: &Code, function: u32) -> Vec<u8> {
    let function = &code.descriptions[function as usize];
    function.source.as_ref().map(|source| wording(source, function.span)).unwrap_or_default()
}

#[derive(Default)]
pub struct Matches {
    /// Old and new.
    pub pairs: Vec<(u32, u32)>,
    /// New functions among several of one name, where there is no telling which they replace.
    pub unclear: Vec<u32>,
}

impl Matches {
    /// Pairs the functions inside two that match: by name, then by equal text, then in order.
    pub fn add_inner(&mut self, code: &Code, outer: [u32; 2]) {
        let mut by_name: BTreeMap<&str, [Vec<u32>; 2]> = BTreeMap::new();
        for (side, outer) in outer.into_iter().enumerate() {
            for &inner in &code.descriptions[outer as usize].inner {
                by_name.entry(&code.descriptions[inner as usize].name).or_default()[side]
                    .push(inner);
            }
        }
        let mut pairs = Vec::new();
        for [mut old, mut new] in by_name.into_values() {
            if old.len() > 1 || new.len() > 1 {
                let mut by_text: BTreeMap<Vec<u8>, Vec<u32>> = BTreeMap::new();
                old.iter()
                    .rev()
                    .for_each(|&it| by_text.entry(text_of(code, it)).or_default().push(it));
                new.retain(|&it| {
                    let same = by_text.get_mut(&text_of(code, it)).and_then(Vec::pop);
                    pairs.extend(same.map(|same| (same, it)));
                    same.is_none()
                });
                old = by_text.into_values().flatten().collect();
                old.sort_unstable();
            }
            if old.len() == new.len() {
                pairs.extend(old.into_iter().zip(new));
            } else if !old.is_empty() {
                self.unclear.extend(new);
            }
        }
        for (old, new) in pairs {
            self.pairs.push((old, new));
            self.add_inner(code, [old, new]);
        }
    }
}
