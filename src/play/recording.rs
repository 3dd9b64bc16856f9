//! What a player gave a run, tick by tick, and its text form: docs/command-line.md describes that.

use crate::console::{Date, Dropped, Input, Mouse, SaveData, button};
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

const LETTERS: [(char, u8); 7] = [
    ('L', button::LEFT),
    ('R', button::RIGHT),
    ('U', button::UP),
    ('D', button::DOWN),
    ('O', button::O),
    ('X', button::X),
    ('P', button::PAUSE),
];
const CLOCKS: [&str; 2] = ["utc", "local"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recording {
    pub seed: Option<u32>,
    /// Save data as the run first found it.
    pub saves: BTreeMap<String, Option<SaveData>>,
    /// In UTC and in local time, by the tick from which they hold.
    dates: [BTreeMap<u64, Date>; 2],
    inputs: BTreeMap<u64, Input>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordingError {
    #[error("line {0}: a line starts with a tick, as in `30 RX`")]
    NoTick(usize),
    #[error("line {0}: no buttons after the tick; write - for none")]
    NoButtons(usize),
    #[error("line {0}: {1:?} is no button; use any of L R U D O X P, or - for none")]
    UnknownButton(usize, char),
    #[error("line {0}: its tick is before that of the line above; put the lines in order")]
    OutOfOrder(usize),
    #[error(
        "line {0}: cannot understand {1:?}; the page on the command line lists what a line may hold"
    )]
    Garbled(usize, String),
}

/// Without what happens in one tick only.
fn held(input: &Input) -> Input {
    let mouse = Mouse { wheel: [0; 2], motion: [0; 2], ..input.mouse };
    Input {
        buttons: input.buttons,
        mouse,
        keys: input.keys,
        gamepads: input.gamepads,
        ..Input::default()
    }
}

impl Recording {
    pub fn input_at(&self, tick: u64) -> Input {
        match self.inputs.range(..=tick).next_back() {
            Some((&from, input)) if from == tick => input.clone(),
            Some((_, input)) => held(input),
            None => Input::default(),
        }
    }

    pub(super) fn record_input(&mut self, tick: u64, input: &Input) {
        let Input { buttons, mouse, keys, gamepads, typed, pasted, dropped } = &self.input_at(tick);
        // Not `==` on the whole: comparing two empty lists takes as long as the rest of recording.
        let is_same = (buttons, mouse, keys, gamepads)
            == (&input.buttons, &input.mouse, &input.keys, &input.gamepads)
            && (pasted, dropped) == (&input.pasted, &input.dropped)
            && typed.iter().eq(&input.typed);
        if !is_same {
            self.inputs.insert(tick, input.clone());
        }
    }

    pub(super) fn date_at(&self, tick: u64, is_local: bool) -> Option<Date> {
        self.dates[usize::from(is_local)].range(..=tick).next_back().map(|(_, &date)| date)
    }

    pub(super) fn record_date(&mut self, tick: u64, is_local: bool, date: Date) {
        if self.date_at(tick, is_local) != Some(date) {
            self.dates[usize::from(is_local)].insert(tick, date);
        }
    }

    pub(super) fn forget_from(&mut self, tick: u64) {
        self.inputs.split_off(&tick);
        self.dates.iter_mut().for_each(|dates| _ = dates.split_off(&tick));
    }

    pub fn parse(text: &str) -> Result<Recording, RecordingError> {
        let mut recording = Recording::default();
        for (number, line) in (1..).zip(text.lines()) {
            let line = line.split('#').next().unwrap_or_default().trim();
            let garbled = || RecordingError::Garbled(number, line.chars().take(40).collect());
            let words: Vec<&str> = line.split_whitespace().collect();
            let Some((first, rest)) = words.split_first() else { continue };
            if ["seed", "save", "date"].iter().any(|fact| first.eq_ignore_ascii_case(fact)) {
                recording.read_fact(&first.to_ascii_lowercase(), rest).ok_or_else(garbled)?;
                continue;
            }
            let tick = first.parse().map_err(|_| RecordingError::NoTick(number))?;
            if rest.is_empty() {
                return Err(RecordingError::NoButtons(number));
            }
            if recording.inputs.last_key_value().is_some_and(|(&last, _)| tick < last) {
                return Err(RecordingError::OutOfOrder(number));
            }
            let mut input = Input::default();
            for word in rest {
                match word.split_once('=') {
                    Some((name, value)) => {
                        read_detail(&mut input, &name.to_ascii_lowercase(), value)
                            .ok_or_else(garbled)?
                    }
                    None => {
                        input.buttons[0] |= read_buttons(word)
                            .map_err(|letter| RecordingError::UnknownButton(number, letter))?
                    }
                }
            }
            recording.inputs.insert(tick, input);
        }
        Ok(recording)
    }

    fn read_fact(&mut self, fact: &str, words: &[&str]) -> Option<()> {
        match (fact, words) {
            ("seed", [seed]) => self.seed = Some(seed.parse().ok()?),
            ("save", [id, "-"]) => _ = self.saves.insert((*id).into(), None),
            ("save", [id, data]) => {
                _ = self.saves.insert((*id).into(), Some(hex::decode(data).ok()?.try_into().ok()?))
            }
            ("date", [tick, clock, date]) => {
                let dates =
                    &mut self.dates[CLOCKS.iter().position(|it| it.eq_ignore_ascii_case(clock))?];
                dates.insert(tick.parse().ok()?, numbers(date)?.try_into().ok()?);
            }
            _ => return None,
        }
        Some(())
    }
}

fn numbers<T: FromStr>(list: &str) -> Option<Vec<T>> {
    list.split(',').map(|number| number.parse().ok()).collect()
}

fn listed<T: ToString>(numbers: impl IntoIterator<Item = T>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(",")
}

fn read_buttons(word: &str) -> Result<u8, char> {
    word.chars().filter(|&letter| letter != '-').try_fold(0, |held, letter| {
        Ok(held
            | LETTERS.iter().find(|(name, _)| name.eq_ignore_ascii_case(&letter)).ok_or(letter)?.1)
    })
}

fn letters(held: u8) -> String {
    let letters: String =
        LETTERS.iter().filter(|(_, bit)| held & bit != 0).map(|(letter, _)| letter).collect();
    if letters.is_empty() { "-".into() } else { letters }
}

fn read_detail(input: &mut Input, name: &str, value: &str) -> Option<()> {
    match name {
        "mouse" => {
            let [x, y, buttons] = numbers(value)?.try_into().ok()?;
            input.mouse = Mouse { x, y, buttons: u8::try_from(buttons).ok()?, ..input.mouse };
        }
        "wheel" => input.mouse.wheel = numbers(value)?.try_into().ok()?,
        "motion" => input.mouse.motion = numbers(value)?.try_into().ok()?,
        "keys" => numbers(value)?.into_iter().for_each(|key| input.keys.set(key, true)),
        "pads" => input.gamepads = value.parse().ok()?,
        "typed" => input.typed = hex::decode(value).ok()?,
        "pasted" => input.pasted = Some(String::from_utf8(hex::decode(value).ok()?).ok()?),
        "file" => input.dropped = Some(Dropped::File(hex::decode(value).ok()?)),
        "image" => {
            let (size, colours) = value.rsplit_once(',')?;
            let [width, height] = numbers(size)?.try_into().ok()?;
            let pixels = hex::decode(colours).ok()?.as_chunks().0.into();
            input.dropped = Some(Dropped::Image { width, height, pixels });
        }
        player => {
            *input.buttons.get_mut(player.strip_prefix('p')?.parse::<usize>().ok()?)? =
                read_buttons(value).ok()?
        }
    }
    Some(())
}

fn details(input: &Input) -> impl Iterator<Item = String> {
    let Input { buttons, mouse, keys, typed, pasted, dropped, gamepads } = input;
    let players = (1..8)
        .filter(|&player| buttons[player] != 0)
        .map(|player| format!("p{player}={}", letters(buttons[player])));
    let any = |name: &str, numbers: &[i16]| {
        numbers.iter().any(|&it| it != 0).then(|| format!("{name}={}", listed(numbers)))
    };
    let keys = listed((0..=255).filter(|&key| keys.is_held(key)));
    let others = [
        any("mouse", &[mouse.x, mouse.y, mouse.buttons.into()]),
        any("wheel", &mouse.wheel),
        any("motion", &mouse.motion),
        any("pads", &[(*gamepads).into()]),
        (!keys.is_empty()).then(|| format!("keys={keys}")),
        (!typed.is_empty()).then(|| format!("typed={}", hex::encode(typed))),
        pasted.as_ref().map(|text| format!("pasted={}", hex::encode(text))),
        dropped.as_ref().map(|dropped| match dropped {
            Dropped::File(bytes) => format!("file={}", hex::encode(bytes)),
            Dropped::Image { width, height, pixels } => {
                format!("image={width},{height},{}", hex::encode(pixels.as_flattened()))
            }
        }),
    ];
    players.chain(others.into_iter().flatten())
}

impl fmt::Display for Recording {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "# Replay with: cartwright run CART --input THIS_FILE")?;
        self.seed.iter().try_for_each(|seed| writeln!(f, "seed {seed}"))?;
        for (id, data) in &self.saves {
            writeln!(f, "save {id} {}", data.map_or("-".into(), hex::encode))?;
        }
        for (clock, dates) in CLOCKS.iter().zip(&self.dates) {
            dates
                .iter()
                .try_for_each(|(tick, date)| writeln!(f, "date {tick} {clock} {}", listed(date)))?;
        }
        for (tick, input) in &self.inputs {
            write!(f, "{tick} {}", letters(input.buttons[0]))?;
            details(input).try_for_each(|detail| write!(f, " {detail}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buttons_are_held_until_the_next_line_and_typing_is_not() {
        let script = Recording::parse("# title\r\n\r\n10\trx typed=61\r\n20 - # rest\r\n").unwrap();
        let inputs = [9, 10, 19, 20].map(|tick| script.input_at(tick));
        let both = button::RIGHT | button::X;
        assert_eq!(
            inputs.map(|input| (input.buttons[0], input.typed.len())),
            [(0, 0), (both, 1), (both, 0), (0, 0)]
        );
    }

    #[test]
    fn everything_survives_being_written() {
        let text = format!(
            "# Replay with: cartwright run CART --input THIS_FILE\nseed 7\nsave a -\nsave b {}\n\
             date 3 local 2027,1,2,3,4,5\n0 LO p1=X mouse=-1,2,4 wheel=0,1 motion=3,0 pads=2 keys=4,80 typed=61 pasted=c3a9 file=00ff\n\
             9 - image=1,1,ff004d\n",
            "0f".repeat(256)
        );
        assert_eq!(Recording::parse(&text).unwrap().to_string(), text);
    }

    #[test]
    fn a_bad_line_is_named() {
        assert_eq!(Recording::parse("1 R\n2 Q"), Err(RecordingError::UnknownButton(2, 'Q')));
        assert_eq!(Recording::parse("9 R\n2 L"), Err(RecordingError::OutOfOrder(2)));
        assert_eq!(Recording::parse("R 1"), Err(RecordingError::NoTick(1)));
        assert_eq!(
            Recording::parse("1 - p9=X"),
            Err(RecordingError::Garbled(1, "1 - p9=X".into()))
        );
    }
}
