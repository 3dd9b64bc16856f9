//! Buttons by tick, as a text file: each line is a tick and the buttons held from then on.

use crate::console::button;

const LETTERS: [(char, u8); 7] = [
    ('L', button::LEFT),
    ('R', button::RIGHT),
    ('U', button::UP),
    ('D', button::DOWN),
    ('O', button::O),
    ('X', button::X),
    ('P', button::PAUSE),
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyScript {
    changes: Vec<(u64, u8)>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum KeyScriptError {
    #[error("line {0}: a line starts with a tick, as in `30 RX`")]
    NoTick(usize),
    #[error("line {0}: no buttons after the tick; write - for none")]
    NoButtons(usize),
    #[error("line {0}: {1:?} is no button; use any of L R U D O X P, or - for none")]
    UnknownButton(usize, char),
    #[error("line {0}: its tick is before that of the line above; put the lines in order")]
    OutOfOrder(usize),
}

impl KeyScript {
    pub fn parse(text: &str) -> Result<KeyScript, KeyScriptError> {
        let mut changes: Vec<(u64, u8)> = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            let mut words =
                line.split('#').next().unwrap_or_default().split_whitespace().peekable();
            let Some(tick) = words.next() else { continue };
            let tick = tick.parse().map_err(|_| KeyScriptError::NoTick(number))?;
            if words.peek().is_none() {
                return Err(KeyScriptError::NoButtons(number));
            }
            if changes.last().is_some_and(|&(last, _)| tick < last) {
                return Err(KeyScriptError::OutOfOrder(number));
            }
            let mut held = 0;
            for letter in words.flat_map(str::chars).filter(|&letter| letter != '-') {
                let known = LETTERS.iter().find(|(name, _)| name.eq_ignore_ascii_case(&letter));
                held |= known.ok_or(KeyScriptError::UnknownButton(number, letter))?.1;
            }
            changes.push((tick, held));
        }
        Ok(KeyScript { changes })
    }

    /// The first player's buttons.
    pub fn buttons_at(&self, tick: u64) -> u8 {
        let reached = self.changes.partition_point(|&(from, _)| from <= tick);
        self.changes[..reached].last().map_or(0, |&(_, held)| held)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buttons_are_held_until_the_next_line() {
        let script = KeyScript::parse("# title\r\n\r\n10\trx\r\n20 - # rest\r\n").unwrap();
        let held = [9, 10, 19, 20].map(|tick| script.buttons_at(tick));
        assert_eq!(held, [0, button::RIGHT | button::X, button::RIGHT | button::X, 0]);
    }

    #[test]
    fn a_bad_line_is_named() {
        assert_eq!(KeyScript::parse("1 R\n2 Q"), Err(KeyScriptError::UnknownButton(2, 'Q')));
        assert_eq!(KeyScript::parse("9 R\n2 L"), Err(KeyScriptError::OutOfOrder(2)));
        assert_eq!(KeyScript::parse("R 1"), Err(KeyScriptError::NoTick(1)));
    }
}
