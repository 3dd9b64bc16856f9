//! Kana from romaji, as PICO-8 has them: a voiced one is a plain one and a mark.

use crate::cart::p8scii;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    Hiragana,
    Katakana,
}

/// In the console's order.
const PLAIN: &str = "a i u e o ka ki ku ke ko sa si su se so ta ti tu te to na ni nu ne no ha hi hu he ho \
                     ma mi mu me mo ya yu yo ra ri ru re ro wa wo nn ltu lya lyu lyo";
const OTHER_SPELLINGS: [(&str, &str); 10] = [
    ("shi", "si"),
    ("chi", "ti"),
    ("tsu", "tu"),
    ("fu", "hu"),
    ("ji", "zi"),
    ("ltsu", "ltu"),
    ("xtsu", "ltu"),
    ("xtu", "ltu"),
    ("xya", "lya"),
    ("xyu", "lyu"),
];

fn syllable(romaji: &str, script: Script) -> Option<String> {
    let usual = OTHER_SPELLINGS.iter().chain(&[("xyo", "lyo")]).find(|(other, _)| *other == romaji);
    let romaji = usual.map_or(romaji, |(_, usual)| usual);
    let pair =
        |first: &str, second: &str| Some(syllable(first, script)? + &syllable(second, script)?);
    if let Some(index) = PLAIN.split(' ').position(|it| it == romaji) {
        return Some(p8scii::spelling(index as u8 + [154, 204][script as usize]).into());
    }
    let marked = |plain: char, vowel: u8, mark| {
        Some(syllable(&format!("{plain}{}", char::from(vowel)), script)? + mark)
    };
    match *romaji.as_bytes() {
        [b'g', vowel] => marked('k', vowel, "゛"),
        [b'z', vowel] => marked('s', vowel, "゛"),
        [b'd', vowel] => marked('t', vowel, "゛"),
        [b'b', vowel] => marked('h', vowel, "゛"),
        [b'p', vowel] => marked('h', vowel, "゜"),
        [_, b'y', vowel] | [b's' | b'c', b'h', vowel] | [b'j', vowel] => {
            let first = romaji[..romaji.len() - 1].trim_end_matches('y');
            pair(&format!("{first}i"), &format!("ly{}", char::from(vowel)))
        }
        _ => None,
    }
}

/// How many letters at the end of `typed` spell something, and what takes their place.
pub fn spelt(typed: &str, script: Script) -> Option<(usize, String)> {
    let ending = |length: usize| {
        Some((length, syllable(typed.get(typed.len().checked_sub(length)?..)?, script)?))
    };
    (1..=4).rev().find_map(ending).or_else(|| {
        // A consonant that cannot go on from the one before it leaves ん or っ behind.
        let &[.., before, last @ b'a'..=b'z'] = typed.as_bytes() else { return None };
        let kana = if before == b'n' && last != b'y' {
            "nn"
        } else {
            (before == last).then_some("ltu")?
        };
        Some((2, format!("{}{}", syllable(kana, script)?, char::from(last))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn romaji_become_kana_as_they_are_typed() {
        let mut text = String::new();
        for letter in "konnnichiha,gakkyuushinpan".chars() {
            text.push(letter);
            if let Some((used, kana)) = spelt(&text, Script::Hiragana) {
                text.replace_range(text.len() - used.., &kana);
            }
        }
        assert_eq!(text, "こんにちは,か゛っきゅうしんは゜n");
    }
}
