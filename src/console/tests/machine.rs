use super::*;
use crate::console::{Dropped, Mouse, button};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn update_runs_at_30_or_60_and_time_counts_frames() {
    for (callback, expected) in [("_update", "30 1.0333"), ("_update60", "60 1.0333")] {
        let mut run =
            Run::new(&format!("n=0 function {callback}() n+=1 if (n==stat(8)) p(n,t())\nend"));
        assert_eq!(run.hold(0, 60).printed(), expected);
    }
}

#[test]
fn a_tap_between_frames_is_seen_once_and_a_held_button_repeats() {
    let mut run = Run::new("n=0 function _update() n+=1 if (btnp(4)) p(n)\nend");
    assert_eq!(run.hold(0, 1).hold(button::O, 1).hold(0, 4).printed(), "2");
    assert_eq!(run.hold(button::O, 48).printed(), "4|19|23|27");
}

#[test]
fn reset_restores_the_registers_but_not_the_held_buttons() {
    let mut run = Run::new("flip() poke(0x5f35,9) poke(0x5f4c,0) reset() p(@0x5f35,btn(1))");
    assert_eq!(run.hold(button::RIGHT, 4).printed(), "0 true");
}

#[test]
fn a_cart_that_never_flips_is_shown_and_hears_buttons() {
    let mut run = Run::new("::_:: pset(0,0,btn(5) and 8 or 3) goto _");
    assert_eq!(run.hold(0, 4).console.picture()[0], 3);
    assert_eq!(run.hold(button::X, 6).console.picture()[0], 8);
}

#[test]
fn the_pause_menu_freezes_the_cart_and_calls_its_items() {
    let mut run =
        Run::new("menuitem(1,'go',function(b) p('item',b) end) function _update() p'u' end");
    run.hold(0, 2).hold(button::PAUSE, 2).hold(0, 2).printed();
    assert_eq!(run.hold(0, 20).printed(), "");
    assert_eq!(run.hold(button::DOWN, 1).hold(button::LEFT, 1).hold(0, 4).printed(), "item 1");
    assert!(run.hold(button::X, 1).hold(0, 6).printed().starts_with("item 112|u"));
    assert!(run.console.ram()[0x6000..0x8000].iter().all(|&byte| byte == 0));
}

#[test]
fn run_starts_afresh_but_keeps_upper_memory() {
    prints(
        "p(x,stat(6),@0x8000,@0) if (@0x8000==0) x=1 poke(0x8000,7) poke(0,7) run'again'",
        "[nil]  0 0|[nil] again 7 0",
    );
}

#[test]
fn stop_can_be_resumed() {
    let mut run = Run::new("p(1) stop'why' p(2)");
    assert_eq!(
        (run.finish().printed(), run.console.status().clone()),
        ("1".into(), Status::Stopped)
    );
    run.console.resume();
    assert_eq!(run.finish().printed(), "2");
}

#[test]
fn the_mouse_keys_clipboard_and_dropped_files_reach_a_cart_that_asks() {
    let mut run = Run::new(
        "poke(0x5f2d,1) flip() p(stat(32),stat(34),stat(28,4),stat(31),stat(4),serial(0x800,0,9),@1)",
    );
    let mut input = Input {
        mouse: Mouse { x: 40, buttons: 2, ..Mouse::default() },
        typed: b"q".into(),
        pasted: Some("note".into()),
        dropped: Some(Dropped::File(vec![5, 6])),
        ..Input::default()
    };
    input.keys.set(4, true);
    (0..4).for_each(|_| run.console.tick(&input, &mut run.said));
    assert_eq!(run.printed(), "40 2 true q note 2 6");
}

#[test]
fn what_cannot_be_done_is_said_once_with_its_line() {
    let mut run = Run::new("for i=1,3 do\nserial(0,0,1) end");
    assert_eq!(
        run.finish().said.notices,
        ["tab 0 line 2: serial: there are no GPIO pins here, so nothing was sent"]
    );
}

#[test]
fn restarting_an_sfx_frees_its_channel_first() {
    prints("sfx(5,0) sfx(5) p(stat(46),stat(47)) flip() p(stat(46))", "5 -1|5");
}

#[test]
fn a_flipped_stretch_walks_back_from_the_far_edge() {
    prints(
        "for x=0,7 do sset(x,0,x+1) end sspr(0,0,8,1,0,0,13,1,true) p(pget(6,0)) sspr(0,0,8,1,0,0,4,1,true) p(pget(0,0))",
        "5|8",
    );
}

#[test]
fn a_newline_in_a_string_scrolls_unless_the_string_itself_forbids_it() {
    prints(
        "cursor(0,120) print'a\\n\\0' p(@0x5f27) print'\\^@5f360001@\\n\\0' p(@0x5f27)",
        "120|126",
    );
    prints("print'\\^!8000ab' p(@0x5f27,%0x8000)", "0 25185");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_clone_stays_in_step(split in 0usize..40, buttons in prop::collection::vec(0u8..64, 60)) {
        let mut run = Run::new(
            "poke(0x3200,33,11,40,13) t={} c=cocreate(function() ::_:: foreach(t,yield) yield() goto _ end)
             function _update60() for i=1,rnd(3000) do t[i%50+1]={rnd(128),btn()..''} end if (btnp(4)) sfx(0)
             end function _draw() local _,v=coresume(c) if (v) print(v[2]..stat(1)..stat(99),v[1],v[1])
             end",
        );
        buttons[..split].iter().for_each(|&held| _ = run.hold(held, 1));
        let mut twin = Run { console: run.console.clone(), said: Transcript::default() };
        for &held in &buttons[split..] {
            let (first, second) = (&run.hold(held, 1).console, &twin.hold(held, 1).console);
            prop_assert_eq!(first.status(), &Status::Running);
            prop_assert!(first.ram()[..] == second.ram()[..] && first.samples() == second.samples());
        }
    }
}
