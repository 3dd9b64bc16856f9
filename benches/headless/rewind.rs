//! What the timeline and the debugger add to `console::ten_seconds`, and a jump in time.

use cartwright::console::{Input, Nobody, Options, Program};
use cartwright::lang::Source;
use cartwright::play::{Breakpoint, Progress, Session};
use divan::Bencher;

use crate::console::TEN_SECONDS;
use crate::workloads::{WORKLOADS, program};

fn play(session: &mut Session, ticks: u32) {
    for _ in 0..ticks {
        assert_eq!(session.advance(Input::default, &mut Nobody), Progress::Ticked);
    }
}

fn start(program: Program) -> Session {
    Session::new(program, Options::default()).unwrap()
}

#[divan::bench(args = WORKLOADS, sample_count = 20)]
fn ten_seconds_recorded(bencher: Bencher, workload: &str) {
    bencher
        .with_inputs(|| start(program(workload)))
        .bench_local_refs(|session| play(session, TEN_SECONDS));
}

#[divan::bench(args = WORKLOADS, sample_count = 20)]
fn ten_seconds_with_a_breakpoint_set(bencher: Bencher, workload: &str) {
    let mut program = program(workload);
    let code = format!("function never_called()\n cls()\nend\n{}", program.source.text());
    program.source = Source::standalone(&code);
    let armed = || {
        let mut session = start(program.clone());
        let breakpoint = Breakpoint { line: 1, condition: String::new() };
        session.set_breakpoints(session.console().source().clone(), vec![breakpoint]);
        session
    };
    bencher.with_inputs(armed).bench_local_refs(|session| play(session, TEN_SECONDS));
}

#[divan::bench(args = WORKLOADS, sample_count = 200, sample_size = 1)]
fn seek_in_five_minutes(bencher: Bencher, workload: &str) {
    let (mut session, ticks) = (start(program(workload)), 30 * TEN_SECONDS);
    play(&mut session, ticks);
    assert_eq!(session.timeline().start(), 0);
    let mut points = (1..).map(|step: u64| step * 7919 % u64::from(ticks));
    bencher.bench_local(|| session.seek(points.next().unwrap()));
}
