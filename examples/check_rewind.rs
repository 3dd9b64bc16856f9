//! Checks rewind, breakpoints and live changes on any carts:
//! `cargo run --release --example check_rewind -- CART...`. Carts may write beside themselves, so
//! give it copies.

use cartwright::console::{Console, Input, Options, Program, Status};
use cartwright::lang::Source;
use cartwright::play::{Breakpoint, Progress, Session};
use cartwright::project::{Home, Project, Sandbox};
use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

const TICKS: u64 = 600;
const EDIT_TICK: u64 = 200;
const SWAP_TICK: u64 = 400;

fn hash(of: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    hasher.finish()
}

fn state(console: &Console) -> u64 {
    hash((&console.ram()[..], console.samples(), console.cycles(), console.vm().heap.memory_used()))
}

/// The state after each tick, and how often it halted.
fn play(
    (program, mut host): (Program, Sandbox),
    has_breakpoints: bool,
) -> Result<(Session, Vec<u64>, u64), Box<dyn Error>> {
    host.has_fixed_date = true;
    let source = Arc::new(program.source.clone());
    let mut session = Session::new(program, Options::default())?;
    if has_breakpoints {
        let lines = (0..=source.line_at(u32::MAX)).step_by(3);
        session.set_breakpoints(
            source.clone(),
            lines.map(|line| Breakpoint { line, condition: String::new() }).collect(),
        );
    }
    let (mut states, mut halts) = (vec![state(session.console())], 0);
    for tick in 1..=TICKS {
        let input = || Input {
            buttons: [hash(tick / 12) as u8 & 0x3f, 0, 0, 0, 0, 0, 0, 0],
            ..Input::default()
        };
        while session.advance(input, &mut host) != Progress::Ticked {
            halts += 1;
        }
        if tick == EDIT_TICK {
            session.patch_rom(4, &[0x87; 4], &mut host);
        }
        if tick == SWAP_TICK && *session.console().status() == Status::Running {
            let changed =
                Source::standalone(&format!("function newcomer() end\n{}", source.text()));
            session.swap_code(Arc::new(changed), &mut host)?;
        }
        states.push(state(session.console()));
        host.drain().for_each(drop);
    }
    Ok((session, states, halts))
}

fn check(path: &Path) -> Result<u64, Box<dyn Error>> {
    // Both are read before either runs, and each has save data of its own.
    let home = tempfile::tempdir()?;
    let launch =
        |name| Project::open(path, Home::at(home.path().join(name))).map(|(mut it, _)| it.launch());
    let (first, second) = (launch("first")?, launch("second")?);
    let (_, straight, _) = play(first, false)?;
    let (mut session, halting, halts) = play(second, true)?;
    if let Some(tick) = straight.iter().zip(&halting).position(|(a, b)| a != b) {
        return Err(format!("with breakpoints it differs at tick {tick}").into());
    }
    for tick in (0..3).map(|third| third * 200 + hash((path, third)) % 200).rev().chain([TICKS]) {
        session.seek(tick);
        if state(session.console()) != straight[tick as usize] {
            return Err(format!("a seek to tick {tick} differs").into());
        }
    }
    Ok(halts)
}

fn main() -> ExitCode {
    let (mut passed, mut failed, mut halts) = (0, 0, 0);
    for path in std::env::args_os().skip(1) {
        match check(Path::new(&path)) {
            Ok(count) => (passed, halts) = (passed + 1, halts + count),
            Err(error) => {
                println!("{}: {error}", path.display());
                failed += 1;
            }
        }
    }
    println!("{passed} carts agree, over {halts} halts; {failed} do not");
    if failed == 0 && passed > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
