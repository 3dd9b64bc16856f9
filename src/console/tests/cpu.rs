use super::*;

fn load_of(work: &str) -> f32 {
    let mut run = Run::new(&format!(
        "function _update60() end function _draw() cls() print('caption',0,0,7) {work} p(stat(1)) stop() end"
    ));
    run.finish().printed().parse().unwrap()
}

/// Readings from PICO-8 0.2.6, each with its `cls` and caption.
#[test]
fn the_meter_agrees_with_readings_from_pico8() {
    let grid = |colour| format!("for y=0,127 do for x=0,127 do pset(x,y,{colour}) end end");
    for (work, reading) in [
        ("for y=0,127 do rectfill(0,y,127,y,y%16) end".into(), 0.045),
        (grid("2"), 1.08),
        (grid("y%16"), 1.20),
        (grid("flr(rnd(16))"), 2.84),
        ("for y=0,20 do for x=0,30 do print('a',x*4,y*6,1) end end".into(), 0.54),
        (format!("for y=0,20 do print('{}',0,y*6,1) end", "a".repeat(31)), 0.15),
    ] {
        let load = load_of(&work);
        assert!((load - reading).abs() <= 0.01 + 0.03 * reading, "{work}: {load}, not {reading}");
    }
}

#[test]
fn a_heavy_cart_draws_at_half_rate_and_keeps_its_speed() {
    let mut run = Run::new(
        "u,d=0,0 function _update60() u+=1 end function _draw() d+=1 for i=1,90 do cls() end if (d==30) p(u,stat(7),stat(8))\nend",
    );
    assert_eq!(run.hold(0, 62).printed(), "59 30 60");
}

#[test]
fn memory_counts_in_pico8_sizes() {
    prints("a=stat(0) t={} for i=1,1024 do t[i]=i end p(flr(stat(0)-a))", "8");
    prints("s='x' for i=1,20 do s..=s end p(stat(0)\\1024)", "1");
    fails("s='x' for i=1,21 do s..=s end", "out of memory");
}

#[test]
fn with_no_cpu_limit_the_cost_of_code_cannot_be_seen() {
    let code = "function _update60() for i=1,300 do cls() end printh(stat(1)..' '..stat(0)..' '..stat(7)) end";
    let console = Console::new(program(code), Options { no_cpu_limit: true, ..Options::default() });
    let mut run = Run { console: console.unwrap(), said: Transcript::default() };
    assert_eq!(run.hold(0, 2).printed(), "0 0 60|0 0 60");
}
