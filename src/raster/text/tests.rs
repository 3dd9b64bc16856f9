use crate::cart::Ram;
use crate::cart::layout::CUSTOM_FONT;
use crate::cart::ram::reg;
use crate::raster::tests::{fresh, picture};
use crate::raster::*;

/// Every step of a print, the last included.
fn print(ram: &mut Ram, text: &[u8], at: Option<(i32, i32)>) -> Vec<PrintStep> {
    let mut print = Print::start(ram, at);
    let mut steps = Vec::new();
    while !matches!(steps.last(), Some(PrintStep::Done { .. })) {
        steps.push(print.resume(ram, text).0);
    }
    steps
}

fn cursor_after(text: &[u8], x: i32, y: i32) -> (i32, i32) {
    let mut ram = fresh();
    cursor(&mut ram, x, y);
    print(&mut ram, text, None);
    cursor(&mut ram, 0, 0)
}

fn printed(text: &[u8], width: i32, height: i32) -> String {
    let mut ram = fresh();
    print(&mut ram, text, Some((1, 1)));
    picture(&ram, width, height)
}

#[test]
fn it_reports_the_farthest_point() {
    assert_eq!(
        print(&mut fresh(), b"hello\nb", Some((0, 0))),
        [PrintStep::Done { right: 20, bottom: 12 }]
    );
}

#[test]
fn codes_move_the_cursor() {
    assert_eq!(cursor_after(b"ab", 5, 5), (5, 11));
    assert_eq!(cursor_after(b"\x06ta\x06-ta\nb", 0, 0), (0, 18));
    assert_eq!(cursor_after(b"a\tb\x08\x013\x80\0c", 0, 0), (40, 0));
    assert_eq!(cursor_after(b"\x06j48\x05hf\0", 0, 0), (17, 31));
    assert_eq!(cursor_after(b"\x06r2abc\0", 0, 0), (4, 6));
    assert_eq!(cursor_after(b"a\x06:ff", 0, 0), (0, 6));
}

#[test]
fn only_the_cursor_form_scrolls() {
    assert_eq!(cursor_after(b"a", 0, 131), (0, 122));
    assert_eq!(cursor_after(b"a", 0, 118), (0, 118));
    let mut ram = fresh();
    print(&mut ram, b"a", Some((0, 131)));
    assert_eq!(ram[reg::CURSOR_Y], 137);
}

#[test]
fn glyphs_take_their_decorations() {
    assert_eq!(printed(b"\x021t", 6, 4), "11111. 16661. 11611. 11611.");
    assert_eq!(printed(b"\x06it", 6, 4), "66666. 6...6. 66.66. 66.66.");
    assert_eq!(printed(b"\x06pt", 8, 4), "........ ..6.6.6. ........ ....6...");
    assert_eq!(printed(b"\x06o15at", 6, 4), ".111.. 16661. .161.. .161..");
    assert_eq!(printed(b"\x06o!5at", 6, 4), ".666.. 6...6. .6.6.. .6.6..");
    assert_eq!(printed(b"\x06y2\x06ut", 6, 4), "...... .666.. ..6... 66666.");
}

#[test]
fn a_custom_font_has_its_own_widths() {
    let mut ram = fresh();
    ram[CUSTOM_FONT..][..6].copy_from_slice(&[4, 8, 3, 0, 1, 1]);
    ram[CUSTOM_FONT + usize::from(b'a') / 2] = 0xf0;
    ram[CUSTOM_FONT + 8 * usize::from(b'a')] = 0b1101;
    print(&mut ram, b"\x0eaa", Some((0, 0)));
    assert_eq!(picture(&ram, 8, 2), "6.66.6.. ........");
}

#[test]
fn it_pauses_for_frames_and_sounds() {
    let steps = print(&mut fresh(), b"\x063\x077 \x06d2ab", Some((0, 0)));
    let sound = PrintStep::Sound(Box::new(crate::cart::Jingle::parse(b"7")));
    let done = PrintStep::Done { right: 8, bottom: 6 };
    assert_eq!(steps, [PrintStep::Wait(4), sound, PrintStep::Wait(2), PrintStep::Wait(2), done]);
}

#[test]
fn it_can_write_to_memory() {
    let mut ram = fresh();
    print(&mut ram, b"\x06@43000002ab\x06!4302\0c", None);
    assert_eq!(ram[0x4300..0x4305], *b"ab\0c\0");
}

#[test]
fn no_string_panics() {
    let mut noise = crate::raster::tests::Noise(7);
    let alphabet =
        b"\x01\x02\x03\x04\x05\x06\x06\x06\x06\x07\x08\t\n\x0b\x0c\x0e0 9z\xffwtpiuo=#xyrsj.:@-";
    for _ in 0..300 {
        let mut ram = noise.machine();
        let text: Vec<_> =
            (0..60).map(|_| alphabet[noise.within(0..alphabet.len() as i32) as usize]).collect();
        let at = (noise.within(0..2) == 0).then(|| (noise.any(), noise.any()));
        assert!(print(&mut ram, &text, at).len() < 60 * 256);
    }
}
