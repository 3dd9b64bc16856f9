//! The title and the author, which are the code's first two lines when those are comments.

/// The two as typed, and the code after them.
pub fn split(code: &str) -> ([&str; 2], &str) {
    let mut rest = code;
    let lines = [(); 2].map(|()| {
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        // Neither a long comment nor a tab's end can be changed without changing the code.
        let Some(text) = line.strip_prefix("--").filter(|it| !it.starts_with(['[', '>'])) else {
            return "";
        };
        rest = after;
        text.strip_prefix(' ').unwrap_or(text)
    });
    (lines, rest)
}

pub fn replace(code: &str, lines: [&str; 2]) -> String {
    let [title, author] = lines.map(|line| line.replace(char::is_control, " "));
    format!("-- {title}\n-- {author}\n{}", split(code).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_title_lines_change() {
        for (code, rest) in
            [("--a\n-- b\n-- c\n", "-- c\n"), ("--a\nx=1", "x=1"), ("--[[\n]]", "--[[\n]]")]
        {
            assert_eq!(replace(code, ["[[a", "b\nx=2"]), format!("-- [[a\n-- b x=2\n{rest}"));
        }
    }
}
