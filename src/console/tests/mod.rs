//! Small carts in, what they print out.

mod cpu;
mod hostile;
mod language;
mod machine;
mod minified;

use super::{Console, Host, Input, Options, Program, Status};
use crate::cart::Cart;
use crate::lang::{Problem, Source};

#[derive(Default)]
pub struct Transcript {
    pub lines: Vec<String>,
    pub notices: Vec<String>,
}

impl Host for Transcript {
    fn print(&mut self, line: &str) {
        self.lines.push(line.into());
    }

    fn notice(&mut self, notice: &Problem) {
        self.notices.push(notice.to_string());
    }
}

pub fn program(code: &str) -> Program {
    let Cart { rom, version, .. } = Cart::default();
    Program { rom, source: Source::standalone(code), version }
}

/// `p(...)` prints its arguments on one line.
const PRINTER: &str = "function p(...) local s,a='',pack(...) for i=1,a.n do s..=(i>1 and ' ' or '')..tostr(a[i]) end printh(s) end ";

pub struct Run {
    pub console: Console,
    pub said: Transcript,
}

impl Run {
    pub fn new(code: &str) -> Run {
        let console = Console::new(program(&format!("{PRINTER}{code}")), Options::default());
        Run { console: console.unwrap(), said: Transcript::default() }
    }

    pub fn hold(&mut self, buttons: u8, ticks: u32) -> &mut Run {
        let input = Input { buttons: [buttons, 0, 0, 0, 0, 0, 0, 0], ..Input::default() };
        (0..ticks).for_each(|_| self.console.tick(&input, &mut self.said));
        self
    }

    /// For at most a minute of console time.
    pub fn finish(&mut self) -> &mut Run {
        while self.console.status == Status::Running && self.console.ticks < 3600 {
            self.hold(0, 1);
        }
        self
    }

    /// The lines since this was last asked, joined by `|`.
    pub fn printed(&mut self) -> String {
        std::mem::take(&mut self.said.lines).join("|")
    }
}

#[track_caller]
fn prints(code: &str, expected: &str) {
    let mut run = Run::new(code);
    assert_eq!(run.finish().console.status, Status::Ended, "{code}");
    assert_eq!(run.printed(), expected, "{code}");
}

#[track_caller]
fn fails(code: &str, message: &str) {
    match &Run::new(code).finish().console.status {
        Status::Failed(error) => assert_eq!(error.message, message, "{code}"),
        other => panic!("{code} ended as {other:?}"),
    }
}
