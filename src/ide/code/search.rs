//! What the find bar looks for.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

#[derive(Clone, Default, PartialEq)]
pub struct Query {
    pub text: String,
    pub minds_case: bool,
    pub is_word: bool,
    pub is_regex: bool,
}

pub struct Search {
    regex: Regex,
    has_groups: bool,
}

impl Query {
    /// `None` while it is empty.
    pub fn search(&self) -> Option<Result<Search, regex::Error>> {
        let pattern = if self.is_regex { self.text.clone() } else { regex::escape(&self.text) };
        let pattern = if self.is_word {
            format!(r"\b{{start-half}}(?:{pattern})\b{{end-half}}")
        } else {
            pattern
        };
        let build = || {
            RegexBuilder::new(&pattern)
                .case_insensitive(!self.minds_case)
                .multi_line(true)
                .size_limit(1 << 20)
                .build()
        };
        (!self.text.is_empty())
            .then(|| build().map(|regex| Search { regex, has_groups: self.is_regex }))
    }
}

impl Search {
    pub fn matches(&self, text: &str) -> Vec<Range<usize>> {
        self.regex.find_iter(text).map(|found| found.range()).filter(|it| !it.is_empty()).collect()
    }

    /// What takes the place of the match at `at`. After a regex, `$1` is its first group.
    pub fn replacement(&self, text: &str, at: usize, template: &str) -> String {
        let Some(groups) = self.regex.captures_at(text, at).filter(|_| self.has_groups) else {
            return template.into();
        };
        let mut expanded = String::new();
        groups.expand(template, &mut expanded);
        expanded
    }
}
