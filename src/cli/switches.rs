//! PICO-8's own switches, reworded as our commands, so that its build scripts work unchanged.

use super::Failure;
use std::collections::BTreeMap;
use std::ffi::OsString;

/// Those that take a value and mean something here.
const MEANINGFUL: [&str; 8] = ["-run", "-x", "-export", "-p", "-home", "-desktop", "-i", "-o"];
#[rustfmt::skip]
const IGNORED_WITH_VALUE: [&str; 22] = [
    "-root_path", "-width", "-height", "-windowed", "-display", "-displays_x", "-displays_y",
    "-draw_rect", "-pixel_perfect", "-preblit_scale", "-software_blit", "-volume", "-joystick",
    "-screenshot_scale", "-gif_scale", "-gif_len", "-accept_future", "-global_api", "-gui_theme",
    "-timeout", "-foreground_sleep_ms", "-background_sleep_ms",
];
const IGNORED: [&str; 3] = ["-splore", "-kiosk", "-scancodes"];

fn is_switch(word: &OsString) -> bool {
    MEANINGFUL.iter().chain(&IGNORED_WITH_VALUE).chain(&IGNORED).any(|switch| word == switch)
}

/// `words` are the arguments after the program's name. Ours come back as they are.
pub fn reword(words: Vec<OsString>) -> Result<Vec<OsString>, Failure> {
    // In PICO-8's form the first switch has at most a cart before it.
    let is_command = |word: &OsString| super::is_command(&word.to_string_lossy());
    if words.first().is_none_or(is_command) || !words.iter().take(2).any(is_switch) {
        return Ok(words);
    }
    let (mut given, mut cart, mut words) = (BTreeMap::new(), None, words.into_iter().peekable());
    while let Some(word) = words.next() {
        let name = word.to_string_lossy().into_owned();
        if !is_switch(&word) {
            if name.starts_with('-') || cart.replace(word).is_some() {
                return Err(Failure::Usage(format!(
                    "{name} is neither one of PICO-8's switches nor the one cart"
                )));
            }
        } else if name == "-run" || name == "-x" {
            // The cart may also have come first.
            cart = words.next_if(|next| !is_switch(next)).or(cart);
            given.insert(name, OsString::new());
        } else if !IGNORED.contains(&&*name) {
            let value =
                words.next().ok_or_else(|| Failure::Usage(format!("{name} needs a value")))?;
            given.insert(name, value);
        }
    }

    let option = |ours: &str, theirs: &str| {
        let mut option = OsString::from(format!("--{ours}="));
        option.push(given.get(theirs)?);
        Some(option)
    };
    let mut ours: Vec<OsString> = Vec::new();
    if let Some(line) = given.get("-export") {
        ours.push("export".into());
        ours.extend(cart);
        ours.extend(export_arguments(&line.to_string_lossy())?);
    } else if given.contains_key("-x") || given.contains_key("-run") {
        ours.push("run".into());
        ours.extend(cart);
        ours.extend(given.contains_key("-x").then(|| "--headless".into()));
        let options =
            [("param", "-p"), ("desktop", "-desktop"), ("serial-in", "-i"), ("serial-out", "-o")];
        ours.extend(options.into_iter().filter_map(|(ours, theirs)| option(ours, theirs)));
    } else {
        ours.extend(cart);
    }
    ours.extend(option("home", "-home"));
    Ok(ours)
}

/// What follows PICO-8's `export` command.
fn export_arguments(line: &str) -> Result<Vec<OsString>, Failure> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        // With no editor open, PICO-8's current sfx is the first.
        [name] if name.to_ascii_lowercase().ends_with(".wav") && !name.contains("%d") => {
            Ok(vec![name.into(), "--sfx=0".into()])
        }
        [name] if !name.starts_with('-') => Ok(vec![name.into()]),
        _ => Err(Failure::Usage(format!(
            "-export \"{line}\": give just the name of the file to write"
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reworded(line: &str) -> Option<String> {
        let words = reword(line.split(' ').map(OsString::from).collect()).ok()?;
        Some(words.join(std::ffi::OsStr::new(" ")).into_string().unwrap())
    }

    #[test]
    fn switches_become_commands_wherever_the_cart_stands() {
        for (theirs, ours) in [
            ("-x t.p8 -p -5", "run t.p8 --headless --param=-5"),
            ("t.p8 -x", "run t.p8 --headless"),
            ("-windowed 1 -run g -home h", "run g --home=h"),
            ("g.p8 -export g.p8.png", "export g.p8 g.p8.png"),
            ("-export a.wav g.p8", "export g.p8 a.wav --sfx=0"),
            ("-kiosk g.p8", "g.p8"),
            ("run g --param -x", "run g --param -x"),
        ] {
            assert_eq!(reworded(theirs).as_deref(), Some(ours));
        }
        assert_eq!(reworded("-x g -p"), None);
        assert_eq!(reworded("-x g -bogus 1"), None);
    }
}
