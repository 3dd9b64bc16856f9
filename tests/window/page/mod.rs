//! Exported pages in a real browser.

mod browser;

use cartwright::cart::{self, Cart, palette};
use cartwright::console::{Console, Input, Nobody, Options, Program, Status};
use cartwright::lang::Source;
use serde_json::json;

use crate::harness::{Folder, cart, eventually};
use browser::Browser;

const RIGHT_ARROW: &str = "\u{e014}";
const TITLE: &str = "</title><img src=x onerror=alert(1)> {{script}} & \"co\"";

/// The window's title says where the player is.
const WALKER: &str = "cartdata'walker' x=dget(0)
function _update()
 if (btnp(1)) x+=1 dset(0,x)
 if (btnp(4)) print'\\ace'
 if (btnp(5)) load('two','','from one')
 extcmd('set_title','at '..x)
end
function _draw() cls() pset(x,0,8) end";

fn walker() -> Folder {
    let two = "reload(0,0,1) extcmd('set_title',stat(6)..@0) poke(0,7) cstore(0,0,1) flip() boom()";
    Folder::with(&[("game.p8", &cart(&format!("-- {TITLE}\n{WALKER}"))), ("two.p8", &cart(two))])
}

#[track_caller]
fn wait_for_title(browser: &Browser, title: &str) {
    eventually(title, || browser.run("return document.title") == title);
}

#[test]
fn a_page_plays_sounds_saves_and_loads_its_other_cart() {
    let folder = walker();
    let browser = Browser::showing(&folder, false);
    let shown = "return [document.title, element('name').textContent, document.images.length]";
    assert_eq!(browser.run(shown), json!([TITLE, TITLE, 0]));
    // Everything that reaches the speaker passes through this.
    browser.run(
        "const connect = AudioNode.prototype.connect;
         AudioNode.prototype.connect = function (to) {
           window.ear ??= new AnalyserNode(this.context, { fftSize: 32768 });
           connect.call(this, ear);
           return connect.call(this, to);
         };",
    );
    let loudness =
        "const heard = new Float32Array(32768); window.ear?.getFloatTimeDomainData(heard);
                    return Math.max(...heard)";
    let press = |key| ["keyDown", "keyUp"].map(|action| browser.key(action, key));

    browser.tap("mouse", "#cover", 0);
    wait_for_title(&browser, "at 0");
    press(RIGHT_ARROW);
    wait_for_title(&browser, "at 1");
    let red = "return [...element('screen').getContext('2d').getImageData(1, 0, 1, 1).data]";
    eventually("the player to move", || browser.run(red) == json!([255, 0, 77, 255]));
    assert_eq!(browser.run(loudness), 0);
    press("z");
    eventually("a sound", || browser.run(loudness).as_f64().unwrap() > 0.05);

    for stored in ["from one0", "from one7"] {
        browser.call("refresh", json!({}));
        browser.tap("mouse", "#cover", 0);
        wait_for_title(&browser, "at 1");
        press("x");
        wait_for_title(&browser, stored);
        let message = || browser.run("return element('message').innerText").to_string();
        eventually("the error", || message().contains("boom"));
    }
    browser.tap("mouse", "#fullscreen", 0);
    eventually("fullscreen", || browser.run("return !!document.fullscreenElement") == true);
}

#[test]
fn touch_controls_and_a_gamepad_move_the_player() {
    let folder = walker();
    let browser = Browser::showing(&folder, true);
    browser.tap("touch", "#cover", 0);
    wait_for_title(&browser, "at 0");
    browser.tap("touch", "#pad", 50);
    wait_for_title(&browser, "at 1");
    // WebDriver has no gamepads.
    browser.run("navigator.getGamepads = () => [null, { axes: [1, 0], buttons: [] }]");
    eventually("the stick to count", || browser.run("return document.title") != "at 1");
}

const TICKS: u32 = 900;

/// Touches each part of the console, for what the examples leave out.
const EVERYTHING: &str = r#"function _draw()
 local r=function() return rnd(160)-16 end
 cls(rnd(16)) camera(r()/9,r()/9) clip(4,4,120,120) fillp(rnd(-1)) pal(rnd(16),rnd(16)+128,1)
 for draw in all{line,rect,rectfill,oval,ovalfill,rrect,rrectfill,circ,circfill,pset} do draw(r(),r(),r(),r(),rnd(16)) end
 for i=1,99 do sset(rnd(32),rnd(32),i) mset(rnd(8),rnd(8),i%4) end
 spr(1,r(),r(),2,2,btn(0)) sspr(0,0,9,9,r(),r(),r(),r(),btn(1),btn(2)) map(0,0,r(),r()) tline(r(),r(),r(),r(),0,0,.1,.2)
 local o={} for word in all(split"a,bb,1,c,2.5") do o[word]=sqrt(r())^rnd(2)+atan2(r(),sin(r())) end
 for k,v in pairs(o) do ?"\^w\f7"..k.."\^-w "..tostr(v,1)..chr(128+rnd(99))..stat(1)..stat(0)
 end
 coresume(cocreate(function() memcpy(0x6000,0x6040,r()) yield() end))
 local n=rnd(8)\1 for i=0,64 do poke(0x3200+n*68+i,rnd(256)) end sfx(n) poke(0x5f40+n%4,rnd(256))
end"#;

fn buttons(tick: u32) -> u8 {
    (tick / 20 * 37 % 64) as u8
}

fn native_digests(text: &str) -> Vec<u32> {
    let Cart { rom, code, version, .. } = cart::read(text.as_bytes(), "").unwrap().cart;
    let program = Program { rom, source: Source::standalone(&code), version };
    let mut console = Console::new(program, Options { seed: 1, ..Options::default() }).unwrap();
    let digest = |tick| {
        let buttons = [buttons(tick), 0, 0, 0, 0, 0, 0, 0];
        console.tick(&Input { buttons, ..Input::default() }, &mut Nobody);
        assert_eq!(*console.status(), Status::Running);
        let pixels =
            console.picture().iter().flat_map(|&it| palette::rgb(it).into_iter().chain([255]));
        let values = pixels.map(i32::from).chain(console.samples().iter().map(|&it| it.into()));
        values.fold(0i32, |sum, value| sum.wrapping_mul(31).wrapping_add(value)) as u32
    };
    (0..TICKS).map(digest).collect()
}

#[test]
fn the_built_player_matches_the_console_in_every_pixel_and_sample() {
    let examples =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/examples")).unwrap();
    let examples = examples
        .map(|entry| entry.unwrap().path())
        .filter(|it| it.extension().is_some_and(|it| it == "p8"));
    let texts = examples.map(|path| std::fs::read_to_string(path).unwrap());
    let presses: Vec<u8> = (0..TICKS).map(buttons).collect();
    for text in texts.chain([cart(EVERYTHING)]) {
        let folder = Folder::with(&[("game.p8", &text)]);
        let digests = Browser::showing(&folder, false).run(&format!(
            "const machine = await Machine.load();
             machine.exports.start(1);
             const add = (sum, value) => (Math.imul(sum, 31) + value) | 0;
             return {presses:?}.map((buttons) => {{
               machine.exports.tick(BigInt(buttons), 0);
               const sum = machine.picture().data.reduce(add, 0);
               return machine.samples().reduce(add, sum) >>> 0;
             }});"
        ));
        let first_difference =
            native_digests(&text).iter().enumerate().position(|(tick, it)| digests[tick] != *it);
        assert_eq!(first_difference, None, "run scripts/build-player; the cart is {text:.120}");
    }
}
