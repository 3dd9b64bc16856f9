//! P8SCII, the console's 256 one-byte characters, and their Unicode spellings.

use std::sync::LazyLock;

#[rustfmt::skip]
const BELOW_SPACE: [&str; 32] = [
    "\0", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "\t", "\n", "ᵇ", "ᶜ", "\r", "ᵉ", "ᶠ",
    "▮", "■", "□", "⁙", "⁘", "‖", "◀", "▶", "「", "」", "¥", "•", "、", "。", "゛", "゜",
];

#[rustfmt::skip]
const WIDE: [&str; 128] = [
    "█", "▒", "🐱", "⬇\u{fe0f}", "░", "✽", "●", "♥",
    "☉", "웃", "⌂", "⬅\u{fe0f}", "😐", "♪", "🅾\u{fe0f}", "◆",
    "…", "➡\u{fe0f}", "★", "⧗", "⬆\u{fe0f}", "ˇ", "∧", "❎",
    "▤", "▥", "あ", "い", "う", "え", "お", "か",
    "き", "く", "け", "こ", "さ", "し", "す", "せ",
    "そ", "た", "ち", "つ", "て", "と", "な", "に",
    "ぬ", "ね", "の", "は", "ひ", "ふ", "へ", "ほ",
    "ま", "み", "む", "め", "も", "や", "ゆ", "よ",
    "ら", "り", "る", "れ", "ろ", "わ", "を", "ん",
    "っ", "ゃ", "ゅ", "ょ", "ア", "イ", "ウ", "エ",
    "オ", "カ", "キ", "ク", "ケ", "コ", "サ", "シ",
    "ス", "セ", "ソ", "タ", "チ", "ツ", "テ", "ト",
    "ナ", "ニ", "ヌ", "ネ", "ノ", "ハ", "ヒ", "フ",
    "ヘ", "ホ", "マ", "ミ", "ム", "メ", "モ", "ヤ",
    "ユ", "ヨ", "ラ", "リ", "ル", "レ", "ロ", "ワ",
    "ヲ", "ン", "ッ", "ャ", "ュ", "ョ", "◜", "◝",
];

const ASCII: &str = concat!(
    " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNO",
    "PQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~"
);

/// PICO-8 copies its small capitals to the clipboard as these 26 italic letters.
const PUNY: std::ops::RangeInclusive<char> = '\u{1d622}'..='\u{1d63b}';

/// Each non-ASCII spelling's first character, sorted, with its byte.
static BY_FIRST_CHAR: LazyLock<Vec<(char, u8)>> = LazyLock::new(|| {
    let firsts = (0..=255).filter_map(|byte| Some((spelling(byte).chars().next()?, byte)));
    let mut index: Vec<_> = firsts.filter(|(first, _)| !first.is_ascii()).collect();
    index.sort_unstable();
    index
});

/// How a character is written in a `.p8` file. Five glyphs take two code points.
pub fn spelling(byte: u8) -> &'static str {
    let index = usize::from(byte);
    match byte {
        ..32 => BELOW_SPACE[index],
        32..127 => &ASCII[index - 32..][..1],
        127 => "○",
        128.. => WIDE[index - 128],
    }
}

/// The glyph that `text` starts with, and its length in UTF-8. `None` for ASCII, and for Unicode
/// that the console lacks.
pub fn leading_glyph(text: &str) -> Option<(u8, usize)> {
    let first = text.chars().next().filter(|first| !first.is_ascii())?;
    if PUNY.contains(&first) {
        return Some((b'A' + (first as u32 - *PUNY.start() as u32) as u8, first.len_utf8()));
    }
    let found = BY_FIRST_CHAR.binary_search_by_key(&first, |&(first, _)| first).ok()?;
    let byte = BY_FIRST_CHAR[found].1;
    text.starts_with(spelling(byte)).then(|| (byte, spelling(byte).len()))
}

/// Each P8SCII byte of `text`, with the offset in `text` that it comes from. Unicode that the
/// console lacks passes through as its UTF-8 bytes, as it does in PICO-8.
pub fn bytes_with_offsets(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (start, raw) = (at, *text.as_bytes().get(at)?);
        let glyph = if raw.is_ascii() { None } else { text.get(at..).and_then(leading_glyph) };
        let (byte, length) = glyph.unwrap_or((raw, 1));
        at += length;
        Some((start, byte))
    })
}

pub fn from_unicode(text: &str) -> Vec<u8> {
    if text.is_ascii() {
        return text.into();
    }
    bytes_with_offsets(text).map(|(_, byte)| byte).collect()
}

pub fn to_unicode(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| spelling(byte)).collect()
}

/// The number that one character stands for after a control code: `0`-`9`, then `a` upward.
pub fn parameter(byte: u8) -> u8 {
    match byte {
        b'0'..=b'9' => byte - b'0',
        b'a'.. => byte - b'a' + 10,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_256_characters_survive_unicode() {
        let all: Vec<u8> = (0..=255).collect();
        assert_eq!(from_unicode(&to_unicode(&all)), all);
    }

    #[test]
    fn foreign_text_passes_through_as_utf8() {
        assert_eq!(from_unicode("é⬇\u{fe0f}⬇𝘢"), b"\xc3\xa9\x83\xe2\xac\x87A");
    }
}
