//! Any text in the editor: what parses must still parse once formatted, hinted or minified.
#![no_main]

use cartwright::cart::layout::VERSION;
use cartwright::lang::analysis::{Analysis, Typing};
use cartwright::lang::format::{Style, format};
use cartwright::lang::{Source, minify, parse, rewritten};

fn parses(code: &str) -> bool {
    parse(Source::standalone(code).bytes(), VERSION, &[]).errors.is_empty()
}

libfuzzer_sys::fuzz_target!(|code: &str| {
    let analysis = Analysis::of_cart(Source::standalone(code), VERSION);
    let source = analysis.source();
    let middle = code.floor_char_boundary(code.len() / 2);
    let offset = source.offset_of(None, middle).unwrap_or(0);
    analysis.completions(offset, &Typing::after(&code[..middle]));
    _ = (analysis.describe(offset), analysis.asset_at(offset), analysis.rename(offset, "z"));
    if !parses(code) || !source.problems().is_empty() {
        return;
    }
    let formatted = rewritten(code, &format(code, VERSION, &Style::default()).unwrap());
    assert!(parses(&formatted) && Source::standalone(&formatted).tokens() == source.tokens());
    assert!(parses(&rewritten(code, &analysis.all_hints())));
    let minified = minify(source.bytes(), VERSION, &[]).unwrap();
    assert!(parse(&minified, VERSION, &[]).errors.is_empty());
});
