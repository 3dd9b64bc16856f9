use std::sync::Arc;

use cartwright::edit::art::FlagName;
use egui::{Color32, ColorImage};

use super::*;
use crate::harness::SHIFT;

#[test]
fn escape_takes_back_a_stroke_or_a_move_that_is_under_way() {
    let mut ide = example_in("Sprites");
    let (before, [from, to]) = (ide.open_cart(), ide.spots([(8, 0), (15, 0)]));
    ide.button(from, PointerButton::Primary, true, NONE);
    ide.send(Event::PointerMoved(to));
    assert_eq!(ide.part(Layer::Sheet, (8, 0), (8, 1)).cells(), [7; 8]);
    ide.press(Key::Escape);
    ide.button(to, PointerButton::Primary, false, NONE);
    assert!(ide.open_cart() == before);

    ide.chord(CTRL, Key::A);
    ide.press(Key::ArrowDown);
    assert!(ide.open_cart() != before);
    ide.press(Key::Escape);
    assert!(
        ide.open_cart() == before && ide.window.state().workspace().unwrap().undo_name().is_none()
    );
}

#[test]
fn pico_8s_keys_turn_and_shift_the_chosen_sprite() {
    let mut ide = example_in("Sprites");
    ide.press(Key::W);
    let sprite = |ide: &Ide| ide.part(Layer::Sheet, (16, 0), (8, 8));
    let expected = sprite(&ide).flipped_across().rotated().flipped_down().shifted((-1, 0));
    [Key::F, Key::R, Key::V, Key::ArrowLeft].into_iter().for_each(|key| ide.press(key));
    assert_eq!(sprite(&ide), expected);
    ide.press(Key::Tab);
    assert!(!ide.shows("Sprite sheet"));
    ide.press(Key::Delete);
    assert!(sprite(&ide).is_blank());
}

#[test]
fn typing_a_name_presses_no_tool_key() {
    let mut ide = example_in("Sprites");
    let rom = ide.open_cart().rom;
    ide.click("Name of flag 5");
    for (key, letter) in [(Key::F, "f"), (Key::R, "r")] {
        ide.press(key);
        ide.type_text(letter);
    }
    ide.press(Key::Backspace);
    assert!(FlagName::all(&ide.open_cart())[5] == "f" && ide.open_cart().rom == rom);
}

#[test]
fn the_shared_half_is_asked_about_once() {
    let mut ide = example_in("Sprites");
    ide.choose_sprites(130, 130, NONE);
    ide.stroke((17, 64), (17, 64));
    ide.click("Overwrite");
    ide.stroke((18, 66), (18, 66));
    assert_eq!([(17, 64), (18, 66)].map(|at| ide.layer(Layer::Sheet).get(at)), [7, 7]);
}

#[test]
fn a_pasted_picture_is_fitted_and_the_block_grows_to_hold_it() {
    let mut ide = example_in("Sprites");
    ide.choose_sprites(64, 64, NONE);
    ide.send(Event::PasteImage(Arc::new(ColorImage::filled(
        [16, 8],
        Color32::from_rgb(250, 10, 70),
    ))));
    assert!(ide.part(Layer::Sheet, (0, 32), (16, 8)).cells() == [8; 128] && ide.shows("2×1"));
}

#[test]
fn shapes_snap_and_fill_and_a_pattern_mixes_two_colours() {
    let mut ide = example_in("Sprites");
    ide.choose_sprites(64, 64, NONE);
    ide.window.get_by_label("Colour 2").click_secondary();
    ["Dither pattern", "Checks", "Rectangle"].into_iter().for_each(|name| ide.click(name));
    let ends = ide.spots([(0, 32), (2, 33)]);
    ide.drag_with(PointerButton::Primary, CTRL.plus(SHIFT), ends);
    assert_eq!(
        ide.part(Layer::Sheet, (0, 32), (3, 4)).cells(),
        [2, 7, 2, 7, 2, 7, 2, 7, 2, 0, 0, 0]
    );
}

#[test]
fn the_window_is_idle_unless_an_animation_is_being_drawn() {
    let mut ide = example_in("Sprites");
    let delay = |ide: &mut Ide| {
        ide.send(Event::PointerGone);
        ide.window.run_steps(120);
        ide.window.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay.as_secs()
    };
    assert_eq!(delay(&mut ide), 0);
    ide.choose_sprites(16, 16, NONE);
    crate::harness::eventually("an idle window", || delay(&mut ide) > 1000);
}

#[test]
fn the_label_takes_all_32_colours() {
    let mut ide = example_in("Sprites");
    let rom = ide.open_cart().rom;
    ["Edit the label", "Colour 31", "Fill"].into_iter().for_each(|name| ide.click(name));
    ide.stroke((5, 5), (5, 5));
    assert!(ide.open_cart().label.unwrap()[5 * 128 + 5] == 31 && ide.open_cart().rom == rom);
}

#[test]
fn a_mirror_line_shows_only_with_its_button() {
    let mut ide = example_in("Sprites");
    let lines = |ide: &Ide| {
        let canvas = ide.window.get_by_label("Sprite canvas").rect();
        let shapes = ide.window.output().shapes.iter().filter(|it| it.clip_rect == canvas);
        shapes.filter(|it| matches!(it.shape, egui::Shape::LineSegment { .. })).count()
    };
    let plain = lines(&ide);
    ide.window.get_all_by_label_contains("Mirror").next().unwrap().click();
    ide.settle();
    assert_eq!(lines(&ide), plain + 1);
    ide.click("Select");
    assert!(lines(&ide) == plain && !ide.shows("Mirror"));
}

#[test]
fn details_that_are_cut_off_say_so() {
    let mut ide = example_in("Sprites");
    let bottom = ide.window.get_by_label("More below").rect().bottom();
    ide.click("More below");
    let last = ide.window.get_all_by_label("wisp").next_back().unwrap().rect();
    assert!(last.bottom() <= bottom && !ide.shows("More below"));
}
