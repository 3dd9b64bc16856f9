use super::*;
use crate::console::tests::{Transcript, program};
use crate::console::{
    Console, Date, Host, Input, LogFile, Options, Refusal, SaveData, Status, button,
};
use crate::lang::{Problem, Source};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::sync::Arc;

/// A world that counts what is written to it, and whose date never repeats.
#[derive(Default)]
struct World {
    said: Transcript,
    logged: Vec<String>,
    saved: Option<SaveData>,
    seconds: i32,
}

impl Host for World {
    fn print(&mut self, line: &str) {
        self.said.print(line);
    }

    fn notice(&mut self, notice: &Problem) {
        self.said.notice(notice);
    }

    fn log(&mut self, _: LogFile, line: &str) -> Result<(), Refusal> {
        self.logged.push(line.into());
        Ok(())
    }

    fn read_save(&mut self, _: &str) -> Option<SaveData> {
        self.saved
    }

    fn write_save(&mut self, _: &str, data: &SaveData) {
        self.saved = Some(*data);
    }

    fn date(&mut self, _: bool) -> Date {
        self.seconds += 1;
        [2027, 1, 1, 0, 0, self.seconds]
    }
}

struct Play {
    session: Session,
    world: World,
    code: String,
}

fn source(code: &str) -> Arc<Source> {
    Arc::new(Source::standalone(code))
}

fn holding(buttons: u8) -> Input {
    Input { buttons: [buttons, 0, 0, 0, 0, 0, 0, 0], ..Input::default() }
}

impl Play {
    fn new(code: &str) -> Play {
        Play {
            session: Session::new(program(code), Options::default()).unwrap(),
            world: World::default(),
            code: code.into(),
        }
    }

    /// Until the next halt, or for that many ticks.
    fn hold(&mut self, buttons: u8, ticks: u64) -> Option<Halt> {
        let end = self.session.console().ticks() + ticks;
        while self.session.console().ticks() < end {
            if let Progress::Halted(halt) =
                self.session.advance(|| holding(buttons), &mut self.world)
            {
                return Some(halt);
            }
        }
        None
    }

    fn value(&self, expression: &str) -> String {
        let console = self.session.console();
        let evaluated = console.evaluate(expression, console.vm().call_stack(1).pop());
        evaluated.map_or_else(|error| error.message, |evaluated| evaluated.text())
    }

    fn change(&mut self, old: &str, new: &str) -> crate::console::Swapped {
        assert!(self.code.contains(old));
        self.code = self.code.replace(old, new);
        self.session.swap_code(source(&self.code), &mut self.world).unwrap()
    }

    fn break_at(&mut self, text: &str, condition: &str) {
        let line = self.code.lines().position(|line| line.contains(text)).unwrap() as u32;
        self.session.set_breakpoints(
            source(&self.code),
            vec![Breakpoint { line, condition: condition.into() }],
        );
    }

    /// The text of each call's line, innermost first.
    fn stack(&self) -> Vec<&str> {
        let vm = self.session.console().vm();
        let lines = vm.call_stack(99).into_iter().map(|call| vm.locate(call.instruction).unwrap());
        lines.map(|at| at.source.text().lines().nth(at.line as usize).unwrap().trim()).collect()
    }

    fn step(&mut self, stride: Stride) -> &str {
        self.session.set_stride(Some(stride));
        assert_eq!(self.hold(0, 4), Some(Halt::Step));
        self.stack()[0]
    }
}

fn state(console: &Console) -> (Vec<u8>, Vec<i16>, i64, usize) {
    (
        console.ram().to_vec(),
        console.samples().into(),
        console.cycles(),
        console.vm().heap.memory_used(),
    )
}

const BUSY: &str = "poke(0x3200,33,11,40,13) t={} gain=1
c=cocreate(function() ::_:: foreach(t,yield) yield() goto _ end)
function work(i)
 t[i%50+1]={rnd(128)*gain,btn()..stat(95)}
end
function _update60()
 for i=1,rnd(900) do work(i) end
 if (btnp(4)) sfx(0)
end
function _draw()
 local _,v=coresume(c)
 for i=1,rnd(60) do cls() end
 if (v) print(v[2]..stat(1),v[1],v[1]) spr(0,v[1],9)
end";

proptest! {
    #![proptest_config(ProptestConfig { cases: 3, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn seeking_gives_what_was_played_across_edits_and_breakpoints(
        buttons in prop::collection::vec(0u8..64, 90),
        seeks in prop::collection::vec(1u64..=90, 3),
    ) {
        let (mut plain, mut halting) = (Play::new(BUSY), Play::new(BUSY));
        halting.break_at("sfx(0)", "");
        let mut states = vec![state(plain.session.console())];
        for (tick, held) in buttons.into_iter().enumerate() {
            for play in [&mut plain, &mut halting] {
                while play.hold(held, 1).is_some() {}
                match tick {
                    20 => play.session.patch_rom(0, &[0x77; 4], &mut play.world),
                    40 => _ = play.change("rnd(128)*gain", "rnd(64)+gain"),
                    60 => _ = play.session.execute("gain=9", &mut play.world).unwrap(),
                    _ => {}
                }
            }
            states.push(state(plain.session.console()));
            prop_assert!(state(halting.session.console()) == states[tick + 1], "tick {}", tick);
        }
        for tick in seeks {
            halting.session.seek(tick);
            prop_assert!(state(halting.session.console()) == states[tick as usize], "seek to {}", tick);
        }
    }
}

#[test]
fn a_saved_recording_replays_exactly_and_so_does_changed_code() {
    let code = "cartdata'a' x=dget(0)+rnd(9) function _update60() x+=btn()+stat(95) dset(0,x) end";
    let mut play = Play::new(code);
    play.world.saved = Some([1; 256]);
    play.hold(0, 2);
    play.hold(button::RIGHT, 3);
    let (played, saved) = (play.value("x"), play.world.saved);

    let recording = Recording::parse(&play.session.timeline().recording().to_string()).unwrap();
    let options = Options { seed: recording.seed.unwrap(), ..Options::default() };
    let (mut console, mut around) = (
        Console::new(program(code), options).unwrap(),
        Surroundings::scripted(recording, u64::MAX),
    );
    for tick in 0..5 {
        let input = around.input(tick, Input::default());
        around.around(tick, &mut play.world, |host| console.tick(&input, host));
    }
    assert_eq!(console.evaluate("x", None).unwrap().text(), played);

    play.session = play.session.replay_with(program(&code.replace("btn()", "2*btn()"))).unwrap();
    play.hold(0, 5);
    assert_eq!((play.value("x-6"), play.world.saved), (played, saved));
}

#[test]
fn playing_on_from_the_past_writes_nothing_twice_and_keeps_later_edits() {
    let mut play =
        Play::new("cartdata'a' n=0 function _update60() n+=1 printh(n,'log') dset(0,n) end");
    play.hold(0, 5);
    play.session.patch_rom(7, &[9], &mut play.world);
    play.change("n+=1", "n+=10");
    let saved = play.world.saved;
    play.session.seek(2);
    assert_eq!(play.value("n,@7"), "2, 0");
    play.hold(0, 4);
    assert_eq!(
        (play.value("n,@7"), play.world.logged.join(" ")),
        ("42, 9".into(), "1 2 3 4 5 42".into())
    );
    assert_eq!((play.world.saved, play.world.said.notices.len()), (saved, 1));
}

const CALLS: &str = "local scale=2
function twice(v)
 local doubled=v*scale
 return doubled
end
function _update60()
 for i=1,3 do
  local got=twice(i)
  total=got
 end
 coresume(cocreate(function()
  twice(7)
 end))
end";

#[test]
fn breakpoints_stop_on_their_condition_with_the_locals_alive() {
    let mut play = Play::new(CALLS);
    play.break_at("return doubled", "v==7");
    assert_eq!(play.hold(0, 2), Some(Halt::Breakpoint));
    assert_eq!(play.stack(), ["return doubled", "twice(7)", "coresume(cocreate(function()"]);
    assert_eq!(play.value("v,doubled,scale,total,i"), "7, 14, 2, 6, nil");
    play.break_at("function twice", "v.x");
    assert!(matches!(play.hold(0, 2), Some(Halt::BadCondition(_))));
    assert_eq!((play.stack()[0], &*play.value("doubled")), ("local doubled=v*scale", "nil"));
}

#[test]
fn steps_go_into_over_and_out() {
    let mut play = Play::new(CALLS);
    play.break_at("local got", "i==1");
    play.hold(0, 1);
    assert_eq!(play.step(Stride::Over), "total=got");
    assert_eq!(play.step(Stride::Over), "local got=twice(i)");
    assert_eq!(play.step(Stride::Into), "local doubled=v*scale");
    assert_eq!(play.step(Stride::Out), "total=got");
    assert_eq!(play.step(Stride::Out), "for i=1,3 do");
}

#[test]
fn a_breakpoint_follows_its_line_into_code_that_has_not_been_applied() {
    let mut play = Play::new(CALLS);
    play.code = format!("--new\n--lines\n{CALLS}");
    play.break_at("total=got", "");
    play.hold(0, 1);
    assert_eq!(play.stack(), ["total=got"]);
}

#[test]
fn watches_never_change_the_game_and_the_prompt_changes_it_whole_or_not_at_all() {
    let mut play = Play::new("local hidden=1 x=1 function _update() end");
    play.hold(0, 3);
    let before = state(play.session.console());
    assert_eq!(play.value("x=5 cls(3) hidden=rnd()"), "");
    assert_eq!(play.value("while true do end"), "it was taking too long, so it was stopped");
    assert!(play.session.execute("x=7 cls(3) boom()", &mut play.world).is_err());
    assert!(state(play.session.console()) == before);
    assert_eq!(play.session.execute("x+=1 hidden+=2", &mut play.world).unwrap(), "");
    assert_eq!(play.session.execute("x,hidden,'a'", &mut play.world).unwrap(), "2, 3, \"a\"");
    assert_eq!(play.session.console().cycles(), before.2);
}

const ACTORS: &str = "speed=1 local log={}
function actor()
 local steps=0
 return {x=0,move=function(a) steps+=1 a.x+=speed end,steps=function() return steps end}
end
hero=actor()
function _update60() hero:move() add(log,1) end";

#[test]
fn changed_code_reaches_stored_closures_and_keeps_their_state() {
    let mut play = Play::new(ACTORS);
    play.hold(0, 3);
    let swapped = play.change("a.x+=speed", "a.x+=100*speed");
    assert_eq!((swapped.functions, swapped.left_out), (vec!["move".into()], vec![]));
    play.change(
        "speed=1 local log={}",
        "speed=2 local log={} local extra={5} function bonus() return extra[1]+#log end",
    );
    play.hold(0, 1);
    assert_eq!(play.value("hero.x,hero.steps(),bonus()"), "203, 4, 9");
}

#[test]
fn what_cannot_be_applied_is_named_and_the_game_goes_on() {
    let mut play = Play::new(ACTORS);
    play.hold(0, 1);
    assert!(play.session.swap_code(source("function _update60("), &mut play.world).is_err());
    play.code = play
        .code
        .replace("local steps=0", "local steps,pace=0,9")
        .replace("hero=actor()", "hero=actor(1)");
    let left_out = play.change("a.x+=speed", "a.x+=pace").left_out;
    let said: Vec<String> = left_out.iter().map(Problem::to_string).collect();
    assert_eq!(
        said,
        [
            "tab 0 line 6: this top-level code runs only when the game starts",
            "tab 0 line 4: move now needs the local 'pace', which closures made earlier do not share"
        ]
    );
    play.hold(0, 1);
    assert_eq!(play.value("hero.x"), "2");
}

#[test]
fn a_call_under_way_finishes_in_its_old_code() {
    let mut play = Play::new(
        "do local a,b=1,2 function f() yield() return a+b end end c=cocreate(f) coresume(c) function _draw() end",
    );
    play.hold(0, 1);
    assert_eq!(play.change("a+b", "b*10").left_out.len(), 1);
    assert_eq!(
        play.value("select(2,coresume(c)),select(2,coresume(cocreate(function() return 0 end)))"),
        "3, 0"
    );
}

#[test]
fn after_an_error_the_locals_are_alive_and_a_fix_takes_up_the_game() {
    let mut play = Play::new("n=0 function _update60() local was=n n+=1\nif (n==5) boom()\nend");
    play.hold(0, 5);
    assert!(matches!(play.session.console().status(), Status::Failed(_)));
    assert_eq!(play.value("was"), "4");
    play.change("boom()", "n=50");
    play.hold(0, 2);
    assert_eq!(play.value("n"), "51");
    let plotted: Vec<i32> =
        play.session.timeline().plot("n", 0..99, 99).iter().map(|(_, n)| n.int()).collect();
    assert_eq!(plotted, [1, 2, 3, 4, 50, 51]);
}

#[test]
fn the_profile_adds_up_to_the_meter_and_tells_own_cost_from_total() {
    let mut play = Play::new(
        "function wipe()\n cls()\nend\nfunction _update60()\n wipe() wipe()\n for i=1,100 do end\nend",
    );
    play.hold(0, 1);
    let before = play.session.console().cycles();
    play.hold(0, 10);
    let profile = play.session.timeline().profile(1..11);
    let [wipe, update] = &profile.functions[..] else { panic!("{profile:?}") };
    assert_eq!((profile.frames, &*wipe.name, update.total), (10, "wipe", wipe.own + update.own));
    assert!(
        (wipe.own / 20 - 2054).abs() <= 4
            && (play.session.console().cycles() - before - profile.cycles).abs() < 30,
        "{profile:?}"
    );
    assert_eq!(profile.lines.iter().map(|line| line.place.line).collect::<Vec<_>>(), [2, 6, 5, 3]);
}

#[test]
fn a_pixel_knows_the_line_that_drew_it_even_in_the_colour_that_it_had() {
    let code = "memset(4,0x33,4) mset(3,1,1) fset(1,5)\nfunction _draw()\ncls(3)\ncamera(16,0) map()\ncamera() spr(1,40,0)\npoke(0x7fff,0x98)\nend";
    let mut play = Play::new(code);
    play.hold(0, 6);
    let drawing = play.session.timeline().drawing(6);
    let line_at = |at| drawing.strokes[drawing.stroke_at(at, usize::MAX).unwrap()].line;
    assert_eq!([(0, 0), (9, 8), (41, 0), (41, 1), (127, 127)].map(line_at), [2, 3, 4, 2, 5]);
    assert_eq!(
        drawing.strokes[1].tile_at((9, 8)),
        Some(Tile { cell: (3, 1), sprite: 1, flags: 5, at: (8, 8) })
    );
    assert_eq!(
        (&*drawing.strokes[2].call, &*drawing.picture(4)),
        ("spr(1,40,0)", play.session.console().picture())
    );
    assert_eq!(drawing.picture(1)[16383], 3);
    assert_eq!(play.session.console().map_view(), Some((16, 0)));
}
