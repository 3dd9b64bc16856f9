use crate::cart::layout::{MAP, MUSIC, SFX, SHARED};
use crate::cart::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const HEADER: &str = "pico-8 cartridge // http://www.pico-8.com\nversion 43\n";

fn open(file: impl AsRef<[u8]>) -> Opened {
    read(file.as_ref(), "game.p8").unwrap()
}

fn with_header(body: &str) -> Opened {
    open(format!("{HEADER}{body}"))
}

fn edited(file: impl AsRef<[u8]>, edit: impl FnOnce(&mut Cart)) -> Vec<u8> {
    let Opened { mut cart, original, .. } = open(file);
    edit(&mut cart);
    let saved = write(&cart, Format::Text, &original).unwrap();
    assert_eq!(open(&saved).cart, cart);
    saved
}

fn as_new_file(cart: &Cart) -> String {
    String::from_utf8(write(cart, Format::Text, &Original::default()).unwrap()).unwrap()
}

#[test]
fn rows_land_at_their_addresses() {
    let rom =
        with_header("__gfx__\n12\n__map__\n12\n__sfx__\n0110020318a53\n__music__\n03 0A0b4344")
            .cart
            .rom;
    assert_eq!((rom[0], rom[MAP]), (0x21, 0x12));
    assert_eq!(rom[SFX..][..2], [0x98, 0xba]);
    assert_eq!(rom[SFX + 64..][..4], [1, 16, 2, 3]);
    assert_eq!(rom[MUSIC..][..8], [0x8a, 0x8b, 0x43, 0x44, 0x41, 0x42, 0x43, 0x44]);
}

#[test]
fn long_maps_and_repeated_sections_continue() {
    let body = format!("__gfx__\n1\n__map__\n{}34\n__gfx__\n\n2\n", "00\n".repeat(32));
    let rom = with_header(&body).cart.rom;
    assert_eq!((rom[0], rom[64], rom[SHARED]), (1, 2, 0x34));
}

#[test]
fn a_new_file_is_laid_out_as_pico8_would() {
    assert_eq!(as_new_file(&Cart::default()), HEADER);
    let mut cart = Cart { code: "x=1\n".into(), ..Cart::default() };
    cart.rom[MUSIC + 4] = 0x81;
    cart.sections.push(Section { name: "meta:a_b".into(), text: "hi\n".into() });
    let body = "__lua__\nx=1\n\n__music__\n00 41424344\n01 01424344\n\n__meta:a_b__\nhi\n";
    assert_eq!(as_new_file(&cart), format!("{HEADER}{body}"));
    assert_eq!(as_new_file(&Cart::starter()).lines().nth(5).unwrap()[..8], *"00700700");
    assert_eq!(as_new_file(&Cart::starter()).lines().count(), 2 + 1 + 6);
}

#[test]
fn windows_files_read_like_clean_ones() {
    let clean = format!("{HEADER}__lua__\na\n-->8\nb\n__gfx__\n1f\n__meta:x__\ny\n");
    let messy = format!("\u{feff}{}", clean.replace("__\n", "__ \n").replace('\n', "\r\n"));
    assert_eq!(open(messy.trim_end()).cart, open(clean).cart);
}

#[test]
fn an_edit_leaves_other_lines_their_bytes() {
    let file = b"\xef\xbb\xbfpico-8 cartridge\r\nversion 8\r\n__lua__ \r\n?'\x87'\nx=1\r\n?'\xc2\x97'\n__gfx__\r\nAB";
    assert_eq!(open(file).cart.code, "?'♥'\nx=1\n?'❎'");
    assert_eq!(edited(file, |_| {}), file);
    let mut expected = file.to_vec();
    expected[memchr::memmem::find(file, b"x=1").unwrap()] = b'y';
    assert_eq!(edited(file, |cart| cart.code = cart.code.replace("x=1", "y=1")), expected);
}

#[test]
fn new_data_finds_its_place() {
    let file = format!("{HEADER}__lua__\nx\n__music__\n00 01424344\n\n__odd__\nkept\n");
    let saved = edited(&file, |cart| (cart.rom[MAP], cart.rom[MUSIC + 4]) = (0xab, 2));
    let map = format!("__map__\nab{}\n", "0".repeat(254));
    let body = format!("__lua__\nx\n{map}__music__\n00 01424344\n00 02424344\n\n__odd__\nkept\n");
    assert_eq!(String::from_utf8(saved).unwrap(), format!("{HEADER}{body}"));
}

#[test]
fn taking_saved_data_out_again_gives_the_first_file_back() {
    let example = include_str!("../../../tests/carts/small-platformer.p8");
    for file in [example, &format!("{HEADER}__lua__\nx\n"), &format!("{HEADER}__meta:a__\nb\n")] {
        let fuller = edited(file, |cart| {
            for at in [SHARED + 4000, MAP + 4000, MUSIC + 80, SFX + 3000] {
                cart.rom[at] ^= 1;
            }
        });
        let saved = edited(fuller, |cart| *cart = open(file).cart);
        assert_eq!(String::from_utf8(saved).unwrap(), file);
    }
}

#[test]
fn a_section_that_the_file_pads_keeps_its_rows() {
    let file = |first: char| format!("{HEADER}__gfx__\n{first}{0}\n0{0}\n", "0".repeat(127));
    assert_eq!(edited(file('7'), |cart| cart.rom[0] = 0), file('0').as_bytes());
}

#[test]
fn bare_code_gains_a_header_only_when_it_gains_data() {
    assert_eq!(edited("a=1\r\n", |cart| cart.code += "b=2\n"), b"a=1\r\nb=2\r\n");
    assert!(edited("a=1\n", |cart| cart.rom[0] = 1).starts_with(HEADER.as_bytes()));
    let lua = read(b"a=1", "game.lua").unwrap();
    assert!(write(&lua.cart, Format::Text, &lua.original).unwrap().starts_with(HEADER.as_bytes()));
}

#[test]
fn code_that_reads_as_a_header_is_refused() {
    assert_eq!(with_header("__lua__\n__index__\n").cart.code, "__index__");
    let cart = Cart { code: "a\n__gfx__".into(), ..Cart::default() };
    let error = write(&cart, Format::Text, &Original::default());
    assert!(matches!(error, Err(WriteError::LineLikeHeader { line: 2, .. })));
}

#[test]
fn oddities_are_reported_with_their_line() {
    assert_eq!(
        with_header("x=1\n__gfx__\n1zz\n__map__\n00").warnings,
        [
            ReadWarning::StrayText { line: 3 },
            ReadWarning::EndsMidRow { line: 7, section: "map" },
            ReadWarning::BadDigits { line: 5, section: "gfx", count: 2 },
        ]
    );
    assert_eq!(open("pico-8 cartridge\nversion 44").warnings, [ReadWarning::FutureVersion(44)]);
}

#[test]
fn foreign_files_are_refused() {
    let error = |bytes: &[u8], name| read(bytes, name).unwrap_err();
    assert_eq!(error(b"", "a.p8"), ReadError::Empty);
    assert_eq!(error(b"PK\x03\x04\0", "a.p8"), ReadError::Foreign);
    assert_eq!(error(b"<html>", "a.p8.png"), ReadError::Foreign);
    assert_eq!(error(b"\xff\xfep\0", "a.p8"), ReadError::Utf16);
    assert_eq!(error(b"pico-8 cartridge\r__lua__\r", "a.p8"), ReadError::BareCarriageReturns);
    assert_eq!(error(&[0; 40000], "a.p8.rom"), ReadError::RomTooLong(40000));
}

#[test]
fn content_outranks_the_name() {
    let png = write(&Cart::starter(), Format::Png, &Original::default()).unwrap();
    assert_eq!(
        open(png).warnings,
        [ReadWarning::Misnamed { found: Format::Png, named: Format::Text }]
    );
    assert_eq!(
        read(b"?1", "tiny.P8.ROM").unwrap().cart,
        Cart { code: "?1".into(), ..Cart::default() }
    );
}

/// Lines of every kind, in any order and with any ending.
fn jumbled_files() -> impl Strategy<Value = String> {
    let line = "(__lua__|__gfx__|__label__|__map__|__sfx__|__music__|__meta:a__|__odd__||[0-9a-z ♥]{0,12})";
    let lines = prop::collection::vec((line, "\r{0,2}\n"), 0..14);
    (lines, "[a-f]?").prop_map(|(lines, last)| {
        lines.into_iter().fold(HEADER.to_owned(), |file, (line, ending)| file + &line + &ending)
            + &last
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_edit_to_any_file_reads_back(
        file in jumbled_files(),
        pokes in prop::collection::vec((0..layout::ROM_SIZE, any::<u8>()), 0..4),
        code in prop::option::of("[ab\r\n♥]{0,9}"),
        label in prop::option::of(prop::option::of(0..32u8)),
        reverse_sections: bool,
    ) {
        edited(file, |cart| {
            for (address, byte) in pokes {
                cart.rom[address] = byte;
            }
            cart.code = code.unwrap_or_else(|| cart.code.clone());
            if let Some(label) = label {
                cart.label = label.map(|colour| Box::new([colour; _]));
            }
            if reverse_sections {
                cart.sections.reverse();
            }
        });
    }

    #[test]
    fn included_text_reads_back(
        original in prop::collection::vec(prop::sample::select(&b"a\r\n\x87\xe2"[..]), 0..12),
        text in "[a\r\n♥]{0,9}",
    ) {
        prop_assert_eq!(&text_to_bytes(&text_from_bytes(&original), &original), &original);
        prop_assert_eq!(text_from_bytes(&text_to_bytes(&text, &original)), text);
    }
}
