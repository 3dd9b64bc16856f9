use proptest::prelude::*;

use super::*;
use crate::lang::format::{Style, format};
use crate::lang::rewritten;

fn analyse(code: &str) -> Analysis {
    Analysis::of_cart(Source::standalone(code), 43)
}

/// The code without its `|`, and where that was.
fn marked(code: &str) -> (Analysis, u32) {
    let analysis = analyse(&code.replace('|', ""));
    let offset = analysis.source.offset_of(None, code.find('|').unwrap()).unwrap();
    (analysis, offset)
}

fn problems(code: &str) -> String {
    let analysis = analyse(code);
    let found = analysis.findings.iter().filter(|it| it.severity != Severity::Hint);
    found.map(|it| format!("{} {}", it.rule, analysis.text(it.span))).collect::<Vec<_>>().join(", ")
}

#[test]
fn mistakes_are_warned_of() {
    for (code, found) in [
        ("speed=1 print(sped)", "unset-global sped"),
        ("n+=1", "unset-global n"),
        ("p={hp=1} print(hp)", "unset-global hp"),
        ("function _draw() local a,b=1,2 a=3 print(b) end", "unused-local a"),
        ("function f() f() end", "unused-function f"),
        (
            "p={} function p:f() end local function g() end",
            "unused-function p:f, unused-function g",
        ),
        (
            "x=40000 y=0.00001 z=0x12345",
            "number-range 40000, number-range 0.00001, number-range 0x12345",
        ),
        ("x=math.floor(tonumber'1')", "standard-lua math.floor, standard-lua tonumber"),
        ("s='a' s:sub(1)", "standard-lua sub"),
        ("a=1 local a+=1 do ?a end", "old-syntax +=, old-syntax ?"),
        ("function _init()\n if a then\n  b()\nend\nfunction c()\nend", "syntax if"),
    ] {
        assert_eq!(problems(code), found, "{code}");
    }
}

#[test]
fn the_tricks_of_real_carts_are_not() {
    for code in [
        "function _draw() for _ENV in all{{hp=1}} do print(hp) end end",
        "for k in all(split'lives,score') do _ENV[k]=0 end print(lives+score)",
        "function title() end _ENV['title']()",
        "function level1() end _ENV['level'..1]()",
        "g=_ENV g.x=1 print(x)",
        "s={} function s.menu() end k='menu' s[k]()",
        "local a,b=unpack{1,2} print(b,_,❎)",
        "poke(40000,-32768,0xffff) x=-32768",
        "local function _init() end",
    ] {
        assert_eq!(problems(code), "", "{code}");
    }
}

fn with_hints(code: &str) -> String {
    let analysis = analyse(code);
    let hinted = rewritten(code, &analysis.all_hints());
    if let [only] =
        &analysis.findings.iter().filter(|it| it.severity == Severity::Hint).collect::<Vec<_>>()[..]
    {
        let saved = analysis.source.tokens() - Source::standalone(&hinted).tokens();
        assert_eq!(only.fix.as_ref().unwrap().saving, saved, "{code}");
    }
    if hinted == code { hinted } else { with_hints(&hinted) }
}

#[test]
fn hints_save_what_they_say() {
    for (long, short) in [
        ("x=x+1", "x+=1"),
        ("p.x = p.x + a - b", "p.x += a - b"),
        ("s=s..'♥'..b", "s..='♥'..b"),
        ("if(a)then end", "if a then end"),
        ("x=a-(-b)", "x=a- -b"),
        ("x=2*(flr(a/b))", "x=2*flr(a/b)"),
        ("x=flr(a*2/b)+1", "x=a*2\\b+1"),
        ("f('a')g({})", "f'a'g{}"),
        ("t['a'].b={['c']=1}", "t.a.b={c=1}"),
        ("spr(1,x,y,1,1,false)", "spr(1,x,y)"),
        ("for i=1,9,1do end", "for i=1,9 do end"),
        ("local a=nil", "local a"),
        ("a=1\nb=-2\n\nlocal c=''\nlocal d={}", "a,b=1,-2\n\nlocal c,d='',{}"),
    ] {
        assert_eq!(with_hints(long), short);
    }
}

#[test]
fn no_hint_changes_the_meaning() {
    for code in [
        "x=x-a+b x=x*2+1 x=x~y t[f()]=t[f()]+1",
        "m={__add=f} x=x+a+b y=flr(a/b)",
        "if (a) b=1",
        "if (a) or (b) c=1",
        "if f('a') b=1",
        "x=(a+b)*c y=a-(b-c) z=(-a)^2 w=(a..b)..c",
        "return (f())",
        "x=max(f(),0) spr(1,x,y,1,1,flip)",
        "function max() end x=max(a,0)",
        "t['end']=t['a b']",
        "a=1\na=2",
        "a=1 -- one\nb=2",
        "if (c) a=1\nb=2",
        "?(a\n+b)",
    ] {
        assert_eq!(with_hints(code), code);
    }
}

fn renamed(code: &str, name: &str) -> Result<String, RenameError> {
    let (analysis, offset) = marked(code);
    Ok(rewritten(analysis.source.text(), &analysis.rename(offset, name)?))
}

#[test]
fn rename_follows_scope() {
    for (code, result) in [
        ("?'♥a'\n|a=1 do local a=a a=2 end t.a=a", "?'♥a'\nz=1 do local a=z a=2 end t.a=z"),
        ("a=1 do local a=a |a=2 end", "a=1 do local z=a z=2 end"),
        ("t={|a=1} t.a=t['a'] t:a(a)", "t={z=1} t.z=t['z'] t:z(a)"),
        ("t={|a=1} function f(_ENV) a+=1 end", "t={z=1} function f(_ENV) z+=1 end"),
    ] {
        assert_eq!(renamed(code, "z").as_deref(), Ok(result));
    }
}

#[test]
fn a_rename_that_would_change_the_program_is_refused() {
    for (code, name) in [
        ("|a=1 b=2", "b"),
        ("|a=1 do local b print(a) end", "b"),
        ("local |a print(b)", "b"),
        ("|a=1", "rnd"),
        ("t={|a=1,b=2}", "b"),
    ] {
        assert_eq!(renamed(code, name), Err(RenameError::Taken(name.into())), "{code}");
    }
    assert!(matches!(renamed("|a=1", "end"), Err(RenameError::NotAName(_))));
    assert!(matches!(renamed("|cls()", "z"), Err(RenameError::Builtin(_))));
    assert!(matches!(renamed("|a=1\nb=a+", "z"), Err(RenameError::Unparsed(_))));
}

#[test]
fn a_definition_is_found_in_its_included_file() {
    let source = Source::assemble("?'⬅️'\n#include a.lua\n-->8\nf()", |_| {
        Ok("--あ\nfunction f() end".into())
    });
    let analysis = Analysis::of_cart(source, 43);
    let call = analysis.source.offset_of(None, 30).unwrap();
    let found = analysis.source.location(analysis.definition(call).unwrap());
    assert_eq!((found.file.as_deref(), found.range), (Some("a.lua"), 15..16));
}

#[test]
fn half_typed_code_is_completed() {
    let offered = |code: &str| {
        let (analysis, offset) = marked(code);
        let typing = Typing::after(&code[..code.find('|').unwrap()]);
        let all = analysis.completions(offset, &typing).into_iter().filter(|_| typing.takes_name);
        all.take(3).map(|it| it.name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        offered("spawned=1 function f(speed) x=sp|\nend function g(spin) end"),
        "speed spawned spr"
    );
    assert_eq!(offered("q={z=1} p={dx=1} p.dy=2 function f()\n p.|\nend"), "dx dy z");
    ["-- sp|", "x='sp|", "local a,sp|", "function f(sp|"]
        .iter()
        .for_each(|code| assert_eq!(offered(code), "", "{code}"));
}

#[test]
fn a_signature_knows_its_argument() {
    let help = |code: &str| {
        let (analysis, offset) = marked(code);
        let signature =
            analysis.signature(offset, Typing::after(&code[..code.find('|').unwrap()]).call?)?;
        Some(format!("{}: {}", signature.parameters[signature.active?], signature.text))
    };
    assert_eq!(help("pset(f(1,2),{3,|").as_deref(), Some("y: Draws one pixel."));
    assert_eq!(help("-- hops\nfunction p:hop(a,b) end\np:hop(1,|").as_deref(), Some("b: hops"));
    assert_eq!(help("function pset(|"), None);
}

#[test]
fn numbers_stand_for_art_and_sound() {
    for (code, asset) in [
        ("spr(|16+f,0,0,2,1)", Some(Asset::Sprites(16, (2, 1)))),
        ("spr(16,|0,0)", None),
        ("circ(1,2,3,a and |8 or 7)", Some(Asset::Colour(8))),
        ("sfx|'3'", Some(Asset::Sfx(3))),
    ] {
        let (analysis, offset) = marked(code);
        assert_eq!(analysis.asset_at(offset).map(|(_, asset)| asset), asset, "{code}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
    #[test]
    fn any_text_can_be_asked_anything(
        code in r#"(x=x\+1|f\('é'\)|local a|function |if |then |end |[(){}.:,=?\n -]|a|⬅️|「|"\\é"|-->8|\n#include a\n|_ENV){0,14}"#,
    ) {
        let analysis = analyse(&code);
        rewritten(&code, &analysis.all_hints());
        rewritten(&code, &format(&code, 43, &Style::default()).unwrap_or_default());
        for (at, _) in code.char_indices() {
            let (offset, typing) = (analysis.source.offset_of(None, at).unwrap_or(0), Typing::after(&code[..at]));
            analysis.completions(offset, &typing);
            typing.call.and_then(|call| analysis.signature(offset, call));
            _ = (analysis.describe(offset), analysis.asset_at(offset));
            rewritten(&code, &analysis.rename(offset, "z").unwrap_or_default());
        }
        prop_assert!(analysis.findings.iter().all(|it| code.get(analysis.source.location(it.span).range).is_some()));
    }
}

#[test]
fn a_function_in_a_named_table_is_listed_under_that_name() {
    let analysis = analyse("hero={hop=function() end} f{run=function() end} function a:b() end");
    let names = analysis.outline().iter().map(|it| it.name.as_str());
    assert_eq!(Vec::from_iter(names), ["hero.hop", "run", "a:b"]);
}

#[test]
fn a_half_typed_block_within_brackets_hides_no_function() {
    for (open, close) in [("t={", "}"), ("f(", ")")] {
        let analysis =
            analyse(&format!("{open}function()\n if x\nend{close}\nfunction last() end"));
        assert!(analysis.outline().iter().any(|it| it.name == "last"), "{open}");
    }
}

#[test]
fn a_slip_is_blamed_on_its_own_line_and_on_no_other() {
    for (code, line) in [
        ("t={\n f=function()\n  if a then\n   if b then\n  end\n end,\n g=function() end\n}", 4),
        // A closed block that is badly indented is not the one.
        ("function f()\n if a then\n   do\n  end\n end\n while b do\nend\nx=1", 6),
        ("spr(\nfunction f() end", 1),
    ] {
        let analysis = analyse(code);
        let lines = analysis.findings.iter().map(|it| analysis.source.place(it.span.start).line);
        assert_eq!(Vec::from_iter(lines), [line], "{code}");
    }
}
