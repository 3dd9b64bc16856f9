//! The console alone: pixels and sound for ten seconds of play, and a start.

use cartwright::console::{Console, Input, Nobody, Options, Status, TICKS_PER_SECOND};
use divan::Bencher;

use crate::carts::{self, SIZES, Size};
use crate::workloads::{WORKLOADS, program};

pub const TEN_SECONDS: u32 = 10 * TICKS_PER_SECOND;

#[divan::bench(args = WORKLOADS, sample_count = 20)]
fn ten_seconds(bencher: Bencher, workload: &str) {
    let start = || Console::new(program(workload), Options::default()).unwrap();
    bencher.with_inputs(start).bench_local_refs(|console| {
        (0..TEN_SECONDS).for_each(|_| console.tick(&Input::default(), &mut Nobody));
        assert_eq!(*console.status(), Status::Running);
    });
}

#[divan::bench(args = SIZES)]
fn compile_to_first_frame(bencher: Bencher, size: Size) {
    let program = carts::program(size);
    bencher.with_inputs(|| program.clone()).bench_local_values(|program| {
        let mut console = Console::new(program, Options::default()).unwrap();
        while console.frames() == 0 {
            console.tick(&Input::default(), &mut Nobody);
            assert_eq!(*console.status(), Status::Running);
        }
    });
}
