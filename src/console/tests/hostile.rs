//! Carts that misbehave end in a cart error or go on harmlessly.

use super::*;
use crate::console::api;

#[test]
fn runaway_memory_is_a_cart_error() {
    for code in [
        "function f() f() end f()",
        "function f(...) f(1,...) end f(peek(0,9000))",
        "t={} ::_:: t={t,t,t,t,t,t} goto _",
        "function f() assert(coresume(cocreate(f))) end f()",
        "o=setmetatable({},{__index=function(t,k) return t[k]+1 end}) x=o.a",
        "s='x' for i=1,20 do s..=s end t={} ::_:: add(t,split(s,'')) goto _",
    ] {
        fails(code, "out of memory");
    }
}

#[test]
fn endless_work_still_ends_each_tick() {
    for code in [
        "while true do end",
        "function f() return f() end f()",
        "o={} setmetatable(o,{__tostring=tostr}) tostr(o)",
        "o={} setmetatable(o,{__pairs=pairs}) pairs(o)",
        "for x in rnd do end",
        "::_:: stat(0) goto _",
        "run()",
    ] {
        assert_eq!(Run::new(code).hold(0, 3).console.status, Status::Running, "{code}");
    }
}

#[test]
fn nesting_is_refused_and_long_chains_are_not_nesting() {
    let nested = format!("x={}1{}", "(".repeat(100_000), ")".repeat(100_000));
    let refusal = Console::new(program(&nested), Options::default()).err().unwrap();
    assert!(refusal.message.starts_with("more than 200 levels of nesting"), "{refusal}");
    prints(&format!("x=1 p(x{})", "+x".repeat(20_000)), "20001");
    prints("t={} for i=1,30000 do t={t} end stat(0) p(#t)", "1");
}

#[test]
fn every_builtin_takes_any_arguments() {
    let names: Vec<&str> =
        api::names().filter(|name| !["run", "stop", "flip", "__flip"].contains(name)).collect();
    let code = format!(
        "local odd,pick={{0,1,-1,127,32767.99,-32768,.5,0x5f54,'','9',{{}},true,print}},rnd srand(1)
         for f in all{{{}}} do for n=0,29 do local a={{}}
          for i=1,n%10 do a[i]=odd[pick(14)\\1] end coresume(cocreate(f),unpack(a,1,n%10)) end end p'done'",
        names.join(",")
    );
    assert_eq!(Run::new(&code).finish().said.lines.last().unwrap(), "done");
}
