//! Code tabs: stretches of the one code text, between `-->8` lines.

use std::ops::Range;

pub const TAB_BREAK: &str = "\n-->8\n";

/// Each tab's bytes within `code`, without the breaks. There is always at least one.
pub fn ranges(code: &str) -> Vec<Range<usize>> {
    let mut tabs = Vec::new();
    let mut start = 0;
    for at in memchr::memmem::find_iter(code.as_bytes(), TAB_BREAK) {
        tabs.push(start..at);
        start = at + TAB_BREAK.len();
    }
    tabs.push(start..code.len());
    tabs
}

/// A tab whose first line is a comment goes by that comment.
pub fn name(tab: &str) -> Option<&str> {
    let comment = tab.lines().next()?.strip_prefix("--")?;
    Some(comment.trim_matches(['-', ' ', '\t'])).filter(|name| !name.is_empty())
}
