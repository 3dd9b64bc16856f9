//! PICO-8's token count. It needs no parse, so it works on half-typed code.

use super::ast::BinaryOp;
use super::lexer::{Dialect, Lexer};
use super::token::{Flaw, Kind, Token};

pub fn count_tokens(code: &[u8]) -> usize {
    counted(code).count()
}

/// The tokens that cost one each.
pub fn counted(code: &[u8]) -> impl Iterator<Item = Token> {
    use Kind::*;
    let mut follows_operand = false;
    // Where a sign ended that would be free if a numeral began there.
    let mut sign_end = None;
    Lexer::new(code, Dialect::default()).filter(move |token| {
        let counts = match token.kind {
            Comment | Invalid(Flaw::OpenComment) => return false,
            Comma | Dot | Colon | Semicolon | DoubleColon | End | Local => false,
            CloseParen | CloseBracket | CloseBrace => false,
            Number => sign_end != Some(token.span.start),
            _ => true,
        };
        sign_end = is_sign(token.kind, follows_operand).then_some(token.span.end);
        follows_operand = ends_operand(token.kind);
        counts
    })
}

pub fn is_sign(kind: Kind, follows_operand: bool) -> bool {
    matches!(kind, Kind::Operator(BinaryOp::Subtract) | Kind::Tilde) && !follows_operand
}

/// As the count sees it, which is not quite as the parser does.
pub fn ends_operand(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Name | Number | Text | CloseParen | CloseBracket | CloseBrace | Semicolon | End)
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
