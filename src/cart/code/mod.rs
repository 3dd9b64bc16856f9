//! Code as the binary formats store it: plain, or in one of two compressed forms.

mod greedy;
mod legacy;
pub mod matches;
mod pxa;
mod shortest;

use super::layout::{CHAR_LIMIT, COMPRESSED_LIMIT};
use super::{CodeDamage, ReadError, WriteError};

/// The P8SCII code that a code area holds.
pub fn load(area: &[u8]) -> Result<Vec<u8>, ReadError> {
    let Some(([magic @ .., high, low, _, _], stream)) = area.split_first_chunk::<8>() else {
        return Ok(up_to_zero(area).into());
    };
    let decode = match magic {
        pxa::MAGIC => pxa::decode,
        legacy::MAGIC => legacy::decode,
        _ => return Ok(up_to_zero(area).into()),
    };
    let mut code = Vec::new();
    match decode(stream, usize::from(u16::from_be_bytes([*high, *low])), &mut code) {
        Ok(()) => Ok(code),
        Err(damage) => Err(ReadError::DamagedCode { decoded: code.len(), damage }),
    }
}

/// PICO-8 loads code packed either way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    /// The bytes that PICO-8 would store.
    Usual,
    Tightest,
}

pub fn store(code: &[u8], packing: Packing) -> Result<Vec<u8>, WriteError> {
    if code.len() > CHAR_LIMIT {
        return Err(WriteError::TooManyCharacters(code.len()));
    }
    if let Some(at) = memchr::memchr(0, code) {
        return Err(WriteError::ZeroByte {
            line: memchr::memchr_iter(b'\n', &code[..at]).count() + 1,
        });
    }
    let usual = as_pico8_stores(code);
    match packing {
        Packing::Usual if usual.len() <= COMPRESSED_LIMIT => return Ok(usual),
        Packing::Usual => return Err(WriteError::CodeTooLarge(usual.len())),
        Packing::Tightest => {}
    }
    let tighter = shortest::encode(code);
    if tighter.len().min(usual.len()) > COMPRESSED_LIMIT {
        return Err(WriteError::CodeTooLarge(usual.len()));
    }
    Ok(std::cmp::min_by_key(usual, tighter, Vec::len))
}

/// The compressed size that PICO-8 reports, header included; `None` past 65,535 characters.
pub fn compressed_size(p8scii: &[u8]) -> Option<usize> {
    (p8scii.len() <= CHAR_LIMIT).then(|| as_pico8_stores(p8scii).len())
}

fn as_pico8_stores(code: &[u8]) -> Vec<u8> {
    let compressed = greedy::encode(code);
    if compressed.len() > code.len() { code.into() } else { compressed }
}

fn up_to_zero(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]
}

/// Repeats earlier text, which may overlap what it adds.
fn copy(code: &mut Vec<u8>, distance: usize, length: usize) -> Result<(), CodeDamage> {
    if !(1..=code.len()).contains(&distance) {
        return Err(CodeDamage::CopyFromNowhere);
    }
    for _ in 0..length {
        code.push(code[code.len() - distance]);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn store(code: &[u8]) -> Result<Vec<u8>, WriteError> {
        super::store(code, Packing::Usual)
    }

    /// Stretches of noise, runs and repeats, so that every kind of item occurs.
    fn texts() -> impl Strategy<Value = Vec<u8>> {
        let stretch = prop_oneof![
            prop::collection::vec(1..=255u8, 0..200),
            prop::collection::vec(b'a'..b'd', 0..600),
            (prop::collection::vec(32..127u8, 1..9), 1..60usize)
                .prop_map(|(unit, n)| unit.repeat(n)),
        ];
        prop::collection::vec(stretch, 0..8).prop_map(|stretches| stretches.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn both_encoders_round_trip(text in texts()) {
            prop_assert_eq!(&load(&greedy::encode(&text)).unwrap(), &text);
            prop_assert_eq!(&load(&shortest::encode(&text)).unwrap(), &text);
        }

        #[test]
        fn the_search_agrees_with_trying_every_position(text in texts(), farthest in 1..300usize) {
            let index = matches::Index::new(&text);
            for at in (0..text.len()).step_by(7) {
                let length = |from: usize| {
                    text[from..].iter().zip(&text[at..]).take_while(|(a, b)| a == b).count()
                };
                let tried = (2..=farthest.min(at)).map(|distance| (length(at - distance), distance));
                let found = index.longest(at, 2..=farthest, 3).map(|m| (m.length, m.distance));
                prop_assert_eq!(found, tried.max().filter(|&(length, _)| length >= 3));
            }
        }

        #[test]
        fn noise_never_decodes_past_the_stated_length(
            magic in prop_oneof![Just(pxa::MAGIC), Just(legacy::MAGIC)],
            stream in prop::collection::vec(any::<u8>(), 0..300),
        ) {
            let area = [magic, &[0, 40, 0, 0][..], &stream].concat();
            prop_assert!(load(&area).map_or(0, |code| code.len()) <= 40);
        }
    }

    #[test]
    fn streams_are_pico8s() {
        assert_eq!(store(&[b'a'; 16]).unwrap(), b"\0pxa\x00\x10\x00\x0b\x17\x1b\xbc");
        assert_eq!(
            store(b"cls() cls() cls() cls()").unwrap(),
            b"\0pxa\x00\x17\x00\x12\x37\x1f\xff\x06\xdb\xe3\xab\x2e\x3f\x00"
        );
    }

    #[test]
    fn short_code_stays_plain() {
        assert_eq!(compressed_size(b""), Some(0));
        assert_eq!(store(b"::a::").unwrap(), b"::a::");
        assert_eq!(load(b"::a::goto a\0\0").unwrap(), b"::a::goto a");
    }

    #[test]
    fn legacy_code_decodes() {
        assert_eq!(load(b":c:\0\0\x07\0\0\x0d\x0e\x0f\x3c\x13\x00\x2d").unwrap(), b"abcabc-");
    }

    #[test]
    fn legacy_code_loses_its_frame_rate_fallback() {
        let text = b"x=1\nif(_update60)_update=function()_update60()_update60()end";
        let mut area = [legacy::MAGIC, &[0, text.len() as u8, 0, 0][..]].concat();
        area.extend(text.iter().flat_map(|&byte| [0, byte]));
        assert_eq!(load(&area).unwrap(), b"x=1\n");
    }

    #[test]
    fn damage_is_located() {
        let damage = CodeDamage::CopyFromNowhere;
        assert_eq!(
            load(b":c:\0\0\x07\0\0\x0d\x3c\x13"),
            Err(ReadError::DamagedCode { decoded: 1, damage })
        );
    }

    #[test]
    fn what_cannot_be_stored_is_refused() {
        assert_eq!(store(b"a\nb\0"), Err(WriteError::ZeroByte { line: 2 }));
        assert_eq!(store(&[b'a'; 65536]), Err(WriteError::TooManyCharacters(65536)));
        assert_eq!(compressed_size(&[b'a'; 65536]), None);
    }

    #[test]
    fn the_second_encoder_packs_tighter() {
        let mut seed = 1u32;
        let mut line = || {
            seed = seed.wrapping_mul(1664525).wrapping_add(1013904223);
            format!("spr({},x+{},y)\n", seed >> 24, seed >> 12 & 127)
        };
        let text: String = (0..300).map(|_| line()).collect();
        let text = text.as_bytes();
        let sizes = (greedy::encode(text).len(), shortest::encode(text).len());
        assert!(sizes.1 < sizes.0, "{sizes:?}");
    }
}
