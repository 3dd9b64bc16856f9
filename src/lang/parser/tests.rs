use super::*;
use crate::cart::layout::VERSION;

fn first_error(code: &str, version: u8) -> Option<String> {
    parse(code.as_bytes(), version, &[]).errors.first().map(|error| error.message.clone())
}

#[test]
fn errors_say_what_is_wrong() {
    for (code, message) in [
        ("if a then", "'end' expected to close 'if' near <eof>"),
        ("x=1..2", "malformed number near '1..2'"),
        ("x=\"a\\q\"", "invalid escape sequence '\\q'"),
        ("x=!y", "unexpected symbol near '!'"),
        ("--[[ a", "unfinished long comment near <eof>"),
        ("if (a) x=1 end", "'<eof>' expected near 'end'"),
        ("goto a local x ::a:: x=1", "'goto a' jumps into the scope of local 'x'"),
        ("do goto a end", "no visible label 'a' for goto"),
        ("function f() return ... end", "cannot use '...' outside a vararg function near '...'"),
        ("for i=1,2 do f(function() break end) end", "'break' is not inside a loop"),
        ("f()=1", "cannot assign to 'f()'"),
    ] {
        assert_eq!(first_error(code, VERSION).as_deref(), Some(message), "{code}");
    }
}

#[test]
fn the_tree_survives_errors() {
    let parsed = parse(b"function a() x= end\nfunction b()\n y=(\nfunction c() end", VERSION, &[]);
    assert!(!parsed.errors.is_empty());
    assert_eq!(parsed.tree.main.body.len(), 2);
}

#[test]
fn old_rules_apply_only_to_old_carts() {
    for code in ["--[[ a [[ b ]] c ]]", "x=1 --[[", "x=1e3", "IF X THEN END"] {
        assert!(first_error(code, VERSION).is_some(), "{code}");
        let old = parse(code.as_bytes(), 8, &[]);
        assert_eq!((old.errors.len(), old.old_syntax.len()), (0, 1), "{code}");
    }
}

#[test]
fn chains_are_not_nesting() {
    for link in ["+1", "..a", " and a", " or a", ".b", "()", "<1"] {
        assert_eq!(first_error(&format!("x=a{}", link.repeat(50_000)), VERSION), None, "{link}");
    }
    let branches = format!("if a then {} end", "elseif a then ".repeat(50_000));
    assert_eq!(first_error(&branches, VERSION), None);
}

#[test]
fn deep_nesting_is_refused() {
    for opener in ["x=(", "x={", "do ", "if(a)", "x=function()", "x=- -"] {
        let code = format!("{opener}{}", opener.trim_start_matches("x=").repeat(5000));
        let code = code.replace("function()", "function()return ").replace("--", "- -");
        let error = first_error(&code, VERSION).unwrap();
        assert!(error.starts_with("more than 200 levels"), "{opener}: {error}");
    }
}
