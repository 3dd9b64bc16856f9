//! Stands between a console and its host: notes the answers of a live tick, and gives them again
//! when that tick is replayed, so that a replay touches nothing.

use super::Recording;
use crate::cart::{Picture, Rom};
use crate::console::{
    Capture, CartName, Date, FIXED_DATE, Host, Input, LogFile, Program, Refusal, SaveData, Stream,
};
use crate::lang::Problem;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone)]
enum Answer {
    Refused(Refusal),
    Loaded(Option<String>, Arc<Program>),
    Rom(Arc<Rom>),
    Names(Vec<String>),
    Save(Box<SaveData>),
    Bytes(Vec<u8>),
}

/// By the number of the question. A plain "done" or "nothing" is not kept.
#[derive(Clone, Default)]
pub struct Answers {
    given: BTreeMap<u32, Answer>,
    asked: u32,
}

impl Answers {
    pub fn is_empty(&self) -> bool {
        self.given.is_empty()
    }

    /// Apart from carts' data, which is shared.
    pub fn bytes_held(&self) -> usize {
        let size = |answer: &Answer| match answer {
            Answer::Loaded(_, program) => size_of::<Rom>() + 3 * program.source.chars(),
            Answer::Rom(rom) => size_of::<Rom>() / Arc::strong_count(rom),
            Answer::Bytes(bytes) => bytes.len(),
            _ => size_of::<SaveData>(),
        };
        self.given.values().map(|answer| size_of::<Answer>() + size(answer)).sum()
    }
}

/// What stands in for parts of the world while a run repeats itself or another.
#[derive(Default)]
pub struct Surroundings {
    /// Gives the input and the date, before this tick.
    script: (Recording, u64),
    /// Before this tick no file is written: an earlier pass over it has done that.
    pub(super) quiet_until: u64,
    /// Once there is a map here, save data goes no further.
    pub(super) own_saves: Option<BTreeMap<String, Option<SaveData>>>,
    pub(super) last_save_tick: Option<u64>,
    /// The latest data read from other carts, since the same is often read again and again.
    roms: Vec<Arc<Rom>>,
    date_tick: [Option<u64>; 2],
}

impl Surroundings {
    /// A recording with save data of its own leaves the player's alone.
    pub fn scripted(script: Recording, until: u64) -> Surroundings {
        let own_saves = Some(script.saves.clone()).filter(|saves| !saves.is_empty());
        Surroundings { script: (script, until), own_saves, ..Surroundings::default() }
    }

    pub fn is_scripted(&self, tick: u64) -> bool {
        tick < self.script.1
    }

    pub(super) fn end_script(&mut self) {
        self.script.1 = 0;
    }

    /// The player's buttons add to the script's, and the rest counts where the script has none.
    pub fn input(&self, tick: u64, live: Input) -> Input {
        if !self.is_scripted(tick) {
            return live;
        }
        let scripted = self.script.0.input_at(tick);
        let buttons = std::array::from_fn(|player| scripted.buttons[player] | live.buttons[player]);
        let has_only_buttons = scripted == Input { buttons: scripted.buttons, ..Input::default() };
        Input { buttons, ..if has_only_buttons { live } else { scripted } }
    }

    /// Runs a tick's worth of `work` against `host` as these surroundings change it.
    pub fn around(&mut self, tick: u64, host: &mut dyn Host, work: impl FnOnce(&mut dyn Host)) {
        let (answers, recording) = (&mut Answers::default(), &mut Recording::default());
        work(&mut Witness {
            tick,
            answers,
            side: Side::Live { host, surroundings: self, recording },
        });
    }

    fn shared(&mut self, rom: Box<Rom>) -> Arc<Rom> {
        const REMEMBERED: usize = 32;
        let known = self.roms.iter().find(|known| ***known == *rom).cloned();
        known.unwrap_or_else(|| {
            self.roms.truncate(REMEMBERED - 1);
            self.roms.insert(0, rom.into());
            self.roms[0].clone()
        })
    }
}

pub enum Side<'a, 'h> {
    Live {
        host: &'a mut (dyn Host + 'h),
        surroundings: &'a mut Surroundings,
        recording: &'a mut Recording,
    },
    Replay(&'a Recording),
}

pub struct Witness<'a, 'h> {
    pub tick: u64,
    pub answers: &'a mut Answers,
    pub side: Side<'a, 'h>,
}

/// Runs `work` against what was answered before.
pub fn replaying<T>(
    tick: u64,
    answers: &Answers,
    recording: &Recording,
    work: impl FnOnce(&mut dyn Host) -> T,
) -> T {
    let answers = &mut Answers { asked: 0, given: answers.given.clone() };
    work(&mut Witness { tick, answers, side: Side::Replay(recording) })
}

impl Witness<'_, '_> {
    fn tell(&mut self, news: impl FnOnce(&mut dyn Host)) {
        if let Side::Live { host, .. } = &mut self.side {
            news(*host);
        }
    }

    fn ask(
        &mut self,
        question: impl FnOnce(&mut dyn Host, &mut Surroundings) -> Result<Option<Answer>, Refusal>,
    ) -> Result<Option<Answer>, Refusal> {
        self.answers.asked += 1;
        if let Side::Live { host, surroundings, .. } = &mut self.side
            && let Some(answer) = question(*host, surroundings)
                .unwrap_or_else(|refusal| Some(Answer::Refused(refusal)))
        {
            self.answers.given.insert(self.answers.asked, answer);
        }
        match self.answers.given.get(&self.answers.asked).cloned() {
            Some(Answer::Refused(refusal)) => Err(refusal),
            answer => Ok(answer),
        }
    }

    fn write(
        &mut self,
        write: impl FnOnce(&mut dyn Host) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let tick = self.tick;
        self.ask(
            |host, around| {
                if tick < around.quiet_until { Ok(None) } else { write(host).map(|()| None) }
            },
        )
        .map(drop)
    }
}

fn unrecorded<T>() -> Result<T, Refusal> {
    Err(Refusal("the run that is being replayed did not ask for this".into()))
}

impl Host for Witness<'_, '_> {
    fn print(&mut self, line: &str) {
        self.tell(|host| host.print(line));
    }

    fn notice(&mut self, notice: &Problem) {
        self.tell(|host| host.notice(notice));
    }

    fn observe(&mut self, picture: &Picture, samples: &[i16]) {
        self.tell(|host| host.observe(picture, samples));
    }

    fn set_clipboard(&mut self, text: &str) {
        self.tell(|host| host.set_clipboard(text));
    }

    fn set_title(&mut self, title: &str) {
        self.tell(|host| host.set_title(title));
    }

    fn log(&mut self, file: LogFile, line: &str) -> Result<(), Refusal> {
        self.write(|host| host.log(file, line))
    }

    fn write_rom(&mut self, cart: CartName, at: usize, bytes: &[u8]) -> Result<(), Refusal> {
        self.write(|host| host.write_rom(cart, at, bytes))
    }

    fn write_stream(&mut self, stream: Stream, bytes: &[u8]) -> Result<(), Refusal> {
        self.write(|host| host.write_stream(stream, bytes))
    }

    fn capture(&mut self, capture: Capture) -> Result<(), Refusal> {
        self.write(|host| host.capture(capture))
    }

    fn load(&mut self, cart: CartName) -> Result<(Option<String>, Program), Refusal> {
        match self.ask(|host, _| {
            host.load(cart).map(|(name, program)| Some(Answer::Loaded(name, program.into())))
        })? {
            Some(Answer::Loaded(name, program)) => Ok((name, Program::clone(&program))),
            _ => unrecorded(),
        }
    }

    fn read_rom(&mut self, cart: CartName) -> Result<Box<Rom>, Refusal> {
        match self.ask(|host, around| Ok(Some(Answer::Rom(around.shared(host.read_rom(cart)?)))))? {
            Some(Answer::Rom(rom)) => Ok(Box::new(*rom)),
            _ => unrecorded(),
        }
    }

    fn list(&mut self, folder: CartName) -> Result<Vec<String>, Refusal> {
        match self.ask(|host, _| Ok(Some(Answer::Names(host.list(folder)?))))? {
            Some(Answer::Names(names)) => Ok(names),
            _ => unrecorded(),
        }
    }

    fn read_stream(&mut self, stream: Stream, into: &mut [u8]) -> usize {
        let answer = self.ask(|host, _| {
            let read = host.read_stream(stream, into);
            Ok((read > 0).then(|| Answer::Bytes(into[..read].into())))
        });
        let Ok(Some(Answer::Bytes(bytes))) = answer else { return 0 };
        into.iter_mut().zip(bytes).map(|(to, byte)| *to = byte).count()
    }

    fn read_save(&mut self, id: &str) -> Option<SaveData> {
        let answer = self.ask(|host, around| {
            let own = around.own_saves.as_ref().and_then(|saves| saves.get(id).copied());
            Ok(own.unwrap_or_else(|| host.read_save(id)).map(|data| Answer::Save(data.into())))
        });
        let data = if let Ok(Some(Answer::Save(data))) = answer { Some(*data) } else { None };
        if let Side::Live { recording, .. } = &mut self.side {
            recording.saves.entry(id.into()).or_insert(data);
        }
        data
    }

    fn write_save(&mut self, id: &str, data: &SaveData) {
        let Side::Live { host, surroundings, .. } = &mut self.side else { return };
        surroundings.last_save_tick = Some(self.tick);
        match &mut surroundings.own_saves {
            Some(saves) => _ = saves.insert(id.into(), Some(*data)),
            None => host.write_save(id, data),
        }
    }

    /// It stands still within a tick, so that one date a tick says it all.
    fn date(&mut self, is_local: bool) -> Date {
        let tick = self.tick;
        let (host, around, recording) = match &mut self.side {
            Side::Live { host, surroundings, recording } => (host, surroundings, recording),
            Side::Replay(recording) => {
                return recording.date_at(tick, is_local).unwrap_or(FIXED_DATE);
            }
        };
        let is_asked_again = around.date_tick[usize::from(is_local)].replace(tick) == Some(tick);
        let known = recording.date_at(tick, is_local).filter(|_| is_asked_again);
        let scripted = around.script.0.date_at(tick, is_local).filter(|_| around.is_scripted(tick));
        let date = known.or(scripted).unwrap_or_else(|| host.date(is_local));
        recording.record_date(tick, is_local, date);
        date
    }
}
