//! Minified code does what the original did.

use super::*;
use crate::cart::layout::VERSION;
use crate::cart::p8scii;
use crate::console::builtin_names;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn minify(code: &str) -> String {
    let code = crate::lang::minify(&p8scii::from_unicode(code), VERSION, &builtin_names());
    p8scii::to_unicode(&code.unwrap())
}

/// What it prints, and whether it fails.
fn outcome(code: &str) -> (Vec<String>, bool) {
    let console = Console::new(program(code), Options::default());
    let console = console.unwrap_or_else(|error| panic!("{error} in {code}"));
    let mut run = Run { console, said: Transcript::default() };
    let has_failed = matches!(run.hold(0, 4).console.status, Status::Failed(_));
    (run.said.lines, has_failed)
}

#[test]
fn rewrites_give_the_short_form() {
    for (code, short) in [
        ("-- title\n-- author\n-- more\ncls( ( 2 + 3 ) * - 1 )", "-- title\n-- author\ncls(-5)"),
        ("speed=0x1.8 function unused() unused() end cls(speed)", "cls(1.5)"),
        ("debug=false if debug then cls() else flip() end", "flip()"),
        ("local o=rnd({}) o['hp']=o.hp+flr(o.x/2)", "local e=rnd{}e.hp+=e.x\\2"),
        ("for i=1,9,1 do print(\"a\",i) end", "for e=1,9do?\"a\",e\nend"),
        ("function _draw(unused) return end", "function _draw()end"),
    ] {
        assert_eq!(minify(code), short);
    }
}

#[test]
fn what_looks_removable_but_is_not_stays() {
    for code in [
        "function show() p(late) end show() late=1 show()",
        "goto on skipped=1 ::on:: p(skipped)",
        "hidden=5 p(_ENV['hid'..'den'])",
        "gravity=2 o=setmetatable({},{__index=_ENV}) do local _ENV=o p(gravity) end",
        "p(type(t)) t=3 p(t)",
        "local function _init() p'local callback' end",
        "function two() return 1,2 end a,b=(two()) p(a,b,(two())) p(#{(two())},true and two())",
        "function two() return 1,2 end local a,b=two(),nil local c=two() local d p(a,b,c,d)",
        "function noisy() p'called' end unread=noisy() local also=noisy()",
        "function peek_a() return a end a=rnd() b=peek_a() p(a==b)",
        "o=setmetatable({},{__index=function() return a end}) a=rnd() b=o.x p(a==b)",
        "f=function() return 1 end local f=function() return f()+1 end p(f())",
        "x=-2 y=rnd(0)+2 p(x^y,-y^y,(-y)^y,2^-y,(y^y)^3,y-(y-1),y- -1,1 ..y,32768/y)",
        "o={n=1} function o:up() self.n+=1 return function() return self.n end end p(o:up()())",
        "s='a\\0001\\n\"\\\\' p(#s,ord(s,1,9)) p(#[[\n\n\n\n\n\n]],({['end']=1,['a b']=2})['end'])",
        "a=p;(a or a)(1) if a then (a or a)(2) end",
        "for i=1,2 do repeat local z=i until z p(i) goto n p'no' ::n:: end",
        "flr=function(x) return x end p(flr(rnd(0)+3/2),flr(3/(rnd(0)+2)))",
    ] {
        let code = format!("{PRINTER}{code}");
        let (original, short) = (outcome(&code), minify(&code));
        assert!(!original.0.is_empty() && !original.1, "{code}");
        assert_eq!(outcome(&short), original, "{short}");
    }
}

#[test]
fn thousands_of_globals_keep_apart_and_start_as_nil() {
    let code: String =
        (0..3000).map(|n| format!("if(g{n})p'set'\ng{n}={n}\nsum+=g{n}%2\n")).collect();
    assert_eq!(outcome(&minify(&format!("{PRINTER}sum=0 {code}p(sum)"))).0, ["1500"]);
}

fn name() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["a", "b", "c", "d", "e", "n"][..])
}

fn expression() -> impl Strategy<Value = String> {
    let operators = ["+", "-", "*", "/", "\\", "%", "^", "&", "|", "^^", "<<", ">>", "and", "or"];
    let leaf = prop_oneof![
        name().prop_map(String::from),
        (-40..40).prop_map(|quarters| (f64::from(quarters) / 4.0).to_string()),
        Just("bump()".into()),
        Just("o.x".into()),
    ];
    leaf.prop_recursive(4, 12, 2, move |inner| {
        prop_oneof![
            4 => (inner.clone(), prop::sample::select(operators.to_vec()), inner.clone())
                .prop_map(|(a, op, b)| format!("{a} {op} {b}")),
            2 => inner.clone().prop_map(|a| format!("({a})")),
            1 => inner.clone().prop_map(|a| format!("- {a}")),
            1 => inner.clone().prop_map(|a| format!("flr({a})")),
            1 => (inner.clone(), inner).prop_map(|(a, b)| format!("(not (({a})==({b})) and 1 or 2)")),
        ]
    })
}

fn block() -> impl Strategy<Value = String> {
    let simple = (0..7, name(), expression()).prop_map(|(form, name, value)| match form {
        0 | 1 => format!("local {name}={value}"),
        2 => format!("{name}={value}"),
        3 => format!("{name}={name}+{value}"),
        4 => format!("o.x=o.x*{value}"),
        _ => format!("p({name},{value})"),
    });
    let lines =
        |line| prop::collection::vec(line, 0..5).prop_map(|lines: Vec<String>| lines.join("\n"));
    lines(
        simple
            .prop_recursive(3, 24, 4, move |inner| {
                (0..6, name(), expression(), lines(inner.clone()), lines(inner)).prop_map(
                    |(form, name, value, a, b)| match form {
                        0 => format!("if ({value})>0 then {a} else {b} end"),
                        1 => format!("if ({value})>0 then {a} end"),
                        2 => format!("for {name}=1,2 do {a} end"),
                        3 => format!("do {a} end"),
                        4 => format!("repeat {a} until {value}"),
                        _ => format!("local f=function({name}) {a} end {b} f({value})"),
                    },
                )
            })
            .boxed(),
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn random_programs_print_the_same(body in block()) {
        let start = "a,b,c,d,e,n=1,2,3,4,5,6 o={x=1} function bump() a+=1 o.x+=1 return a,9 end";
        let code = format!("{PRINTER}{start}\n{body}\np(a,b,o.x)");
        let (original, short) = (outcome(&code), minify(&code));
        prop_assert!(!original.1);
        prop_assert_eq!(outcome(&short), original, "{}", short);
    }

    #[test]
    fn any_number_keeps_its_bits(bits: u32) {
        let digits = format!("0x{:04x}.{:04x}", bits >> 16, bits & 0xffff);
        prop_assert_eq!(outcome(&minify(&format!("printh(tostr({digits},1))"))).0, [digits]);
    }
}
