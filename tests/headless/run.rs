//! `run --headless` and PICO-8's switches, through the binary.

use crate::files::Folder;

#[test]
fn a_run_stops_at_its_frames_or_ticks_and_takes_its_input() {
    let folder = Folder::with_game("function _update() printh(btn()) end\n");
    folder.write("keys", "\u{feff}2 rx\r\n4 -\r\n");
    assert_eq!(folder.run("run game --headless --frames 3 --input keys", 0), "0\n34\n0\n");
    assert_eq!(folder.run("run game --headless --ticks 3", 0), "0\n0\n");
    folder.write("keys", "2 Q");
    assert!(folder.run("run game --headless --input keys", 1).contains("keys: line 1"));
}

#[test]
fn the_home_may_be_given_before_the_command_but_not_the_cart() {
    let folder = Folder::with_game("cartdata'me' dset(0,1)\n");
    folder.run("--home other run game --headless", 0);
    assert!(folder.read("other/cdata/me.p8d.txt").starts_with(b"00010000"));
    assert!(folder.run("game info game", 2).contains("after the command"));
}

#[test]
fn a_seed_fixes_the_numbers_and_the_date() {
    let folder = Folder::with_game("printh(tostr(rnd(-1),1)..stat(95)..stat(6))\n");
    let run = |options| folder.run(&format!("run game --headless {options}"), 0);
    assert_eq!(run("--seed 5 --param -p"), run("--seed 5 --param -p"));
    assert_ne!(run("--seed 5"), run("--seed 6"));
    assert_ne!(run("--param a"), run("--param a"));
}

#[test]
fn captures_hold_the_run_even_if_it_fails_and_never_replace_the_cart() {
    let folder =
        Folder::with_game("cls(3) pal(3,140,1) print'\\ac' for i=1,30 do flip() end\nboom()\n");
    let said = folder.run("run game --headless --screenshot a.png --wav a.wav --gif a.gif", 1);
    assert!(said.contains("game.p8: tab 0 line 2: runtime error"), "{said}");
    let mut png = png::Decoder::new(std::io::Cursor::new(folder.read("a.png")));
    png.set_transformations(png::Transformations::EXPAND);
    assert_eq!(
        png.read_info().unwrap().next_row().unwrap().unwrap().data()[..3],
        [0x06, 0x5a, 0xb5]
    );
    let sound: Vec<i16> = hound::WavReader::new(&folder.read("a.wav")[..])
        .unwrap()
        .into_samples()
        .flatten()
        .collect();
    assert!(sound.len() == 61 * 22050 / 60 && sound.iter().any(|&sample| sample > 1000));
    assert!(folder.read("a.gif").starts_with(b"GIF89a"));
    folder.run("run game --headless --screenshot game.p8", 1);
    folder.run("info game", 0);
}

#[test]
fn a_cart_without_frames_is_given_up_and_cannot_command_the_terminal() {
    let folder = Folder::with_game("printh'a\\27[2j\\r' ::_:: cls() goto _\n");
    let printed = folder.run("run game --headless --frames 1 --no-cpu-limit --ticks 3", 0);
    assert!(printed.starts_with('a') && !printed.trim_end().contains(char::is_control));
    folder.write("slow.lua", "::_:: cls() goto _");
    folder.run("run slow.lua --headless --frames 1", 0);
}

#[test]
fn pico8s_build_scripts_work() {
    let code = "cartdata'me' dset(0,1) printh(stat(6)) serial(0x807,0,serial(0x806,0,9))\nfunction _draw() extcmd'shutdown' end\n";
    let folder = Folder::with_game(code);
    folder.write("in", "abc");
    assert_eq!(folder.run("-x game.p8 -p hi -home other -i in -o out -windowed 1", 0), "hi\n");
    assert_eq!(
        (folder.read("other/cdata/me.p8d.txt").len(), folder.read("out")),
        (520, b"abc".into())
    );
    folder.run("game.p8 -export release.p8.png", 0);
    assert_eq!(folder.info("release")["tokens"], folder.info("game")["tokens"]);
}
