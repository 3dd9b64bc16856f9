//! Seeded clicks, drags and keys all over the window, to find panics, hangs and edits that cannot
//! be undone. `MONKEY_SEEDS=100..200` tries other seeds.

use egui::{
    Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase, pos2,
    vec2,
};
use egui_kittest::kittest::Queryable;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::harness::{CTRL, Ide, SHIFT};

const CART: &str = include_str!("../carts/small-platformer.p8");
const ACTIONS: usize = 150;
const EDITORS: [&str; 6] = ["Code", "Sprites", "Map", "Sfx", "Music", "Cartridge"];
/// The choosers lead out of the test's folder, and the rest would end the run or change its keys.
const OFF_LIMITS: [&str; 3] = ["Path", "Don't save", "Settings"];

struct Monkey {
    ide: Ide,
    chance: TestRng,
}

impl Monkey {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.chance.random_range(0..choices.len())]
    }

    /// Mostly on a widget, since much of the window is empty.
    fn place(&mut self) -> Pos2 {
        let nodes = self.ide.window.query_all_by(|node| node.bounding_box().is_some());
        let rects = Vec::from_iter(nodes.map(|node| node.rect()).filter(|it| it.is_finite()));
        let share = vec2(self.chance.random(), self.chance.random());
        match self.chance.random_range(0..4) {
            0 => pos2(1100.0 * share.x, 700.0 * share.y),
            _ => self.pick(&rects).lerp_inside(share),
        }
    }

    fn act(&mut self) {
        let none = Modifiers::NONE;
        let modifiers =
            self.pick(&[none, none, none, none, SHIFT, CTRL, CTRL | SHIFT, Modifiers::ALT]);
        let (from, to) = (self.place(), self.place());
        match self.chance.random_range(0..14) {
            0..=4 => self.ide.click_at(from, PointerButton::Primary),
            5 => self.ide.click_at(from, PointerButton::Secondary),
            6 => self.ide.drag(from, to),
            7 => {
                let delta = vec2(0.0, self.chance.random_range(-4.0..4.0));
                let (unit, phase, source) =
                    (MouseWheelUnit::Line, TouchPhase::Move, MouseWheelSource::Wheel);
                self.ide.send(Event::PointerMoved(from));
                self.ide.send(Event::MouseWheel { unit, delta, phase, source, modifiers });
            }
            8 => {
                let text = self.pick(&["p", "7", "(", "é❎", "-1", "\n"]);
                self.ide.type_text(text)
            }
            9 | 10 => {
                let query =
                    String::from_iter([(); 2].map(|()| self.pick(b"aeioulnrstcdpm") as char));
                self.ide.chord(CTRL | SHIFT, Key::P);
                self.ide.type_text(&query);
                (0..self.pick(&[0, 1, 2, 3])).for_each(|_| self.ide.press(Key::ArrowDown));
                self.ide.press(Key::Enter);
            }
            _ => {
                let key = self.pick(Key::ALL);
                self.ide.chord(modifiers, key)
            }
        }
    }

    fn undo_everything(&mut self) {
        (0..3).for_each(|_| self.ide.press(Key::Escape));
        self.ide.window.get_all_by_label("Code").next().unwrap().click();
        self.ide.settle();
        self.ide.click("Code text");
        for _ in 0..ACTIONS {
            if self.ide.window.state().workspace().unwrap().undo_name().is_none() {
                break;
            }
            self.ide.chord(CTRL, Key::Z);
        }
    }

    fn back_out(&mut self) {
        let is_off_limits = |ide: &Ide| {
            OFF_LIMITS.iter().any(|name| ide.window.query_all_by_label(name).next().is_some())
        };
        while is_off_limits(&self.ide) {
            self.ide.press(Key::Escape);
        }
    }
}

#[test]
fn nothing_that_can_be_clicked_or_pressed_panics_hangs_or_is_beyond_undo() {
    let seeds = std::env::var("MONKEY_SEEDS").unwrap_or("0..6".into());
    let (first, end) = seeds.split_once("..").unwrap();
    for seed in first.parse::<usize>().unwrap()..end.parse().unwrap() {
        println!("seed {seed}");
        let key = [seed.to_le_bytes(); 32 / size_of::<usize>()];
        let chance = TestRng::from_seed(RngAlgorithm::ChaCha, key.as_flattened());
        let mut monkey = Monkey { ide: Ide::with_files(&[("game.p8", CART)]), chance };
        let original = monkey.ide.window.state().workspace().unwrap().cart().clone();
        monkey.ide.chord(CTRL, Key::R);
        monkey.ide.click(EDITORS[seed % EDITORS.len()]);
        let is_same_cart =
            |ide: &Ide| ide.shows("game.p8") && ide.window.state().workspace().is_some();
        for _ in 0..ACTIONS {
            monkey.act();
            monkey.back_out();
            if !is_same_cart(&monkey.ide) {
                break;
            }
        }
        if is_same_cart(&monkey.ide) {
            monkey.undo_everything();
            assert!(*monkey.ide.window.state().workspace().unwrap().cart() == original);
        }
    }
}
