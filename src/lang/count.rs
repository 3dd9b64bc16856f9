//! PICO-8's token count. It needs no parse, so it works on half-typed code.

use super::ast::BinaryOp;
use super::lexer::{Dialect, Lexer};
use super::token::{Flaw, Kind};

pub fn count_tokens(code: &[u8]) -> usize {
    use Kind::*;
    let mut count = 0;
    let mut follows_operand = false;
    // Where a sign ended that would be free if a numeral began there.
    let mut sign_end = None;
    for token in Lexer::new(code, Dialect::default()) {
        match token.kind {
            Comment | Invalid(Flaw::OpenComment) => continue,
            Comma | Dot | Colon | Semicolon | DoubleColon | End | Local => {}
            CloseParen | CloseBracket | CloseBrace => {}
            Number if sign_end == Some(token.span.start) => {}
            _ => count += 1,
        }
        let is_sign = matches!(token.kind, Operator(BinaryOp::Subtract) | Tilde);
        sign_end = (is_sign && !follows_operand).then_some(token.span.end);
        follows_operand = matches!(
            token.kind,
            Name | Number | Text | CloseParen | CloseBracket | CloseBrace | Semicolon | End
        );
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_as_pico8_does() {
        for (code, tokens) in [
            ("a=-1", 3),
            ("a=- 1", 4),
            ("a=-x", 4),
            ("a=b-1", 5),
            ("a=b- -1", 5),
            ("a=~5", 3),
            ("return -1", 2),
            ("local a,b=1,2", 5),
            ("a.b:c() -- note", 4),
            ("if (a) b=1", 6),
            ("?\"hi\",1,2", 4),
            ("::l:: goto l", 3),
            ("x>>>=1 // note", 3),
            ("if a then f(\"unclosed", 6),
        ] {
            assert_eq!(count_tokens(code.as_bytes()), tokens, "{code}");
        }
    }
}
