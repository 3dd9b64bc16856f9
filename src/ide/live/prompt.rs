//! The line under the output, for Lua and PICO-8's everyday commands.

use egui::{Frame, Id, Key, Margin, Panel, Ui};

use crate::ide::widgets;

const REMEMBERED_LINES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Typed {
    Lua(String),
    Load(String),
    /// With an empty name, to its own file.
    Save(String),
    Run(String),
    Resume,
    Step,
    Info,
    Export(String),
    Import(String),
    Help,
}

impl Typed {
    pub const HELP: &str = "Any Lua runs in the game, and an expression shows its value.
load NAME      open a cart
save [NAME]    save it, or save it as
run [PARAM]    start the game
resume, r      go on playing
.              one frame forward
info           sizes and limits
export NAME    write it in another form
import NAME    bring in art or music";

    /// A command's name is Lua if it is called, assigned or part of an expression.
    pub fn parse(line: &str) -> Typed {
        let (word, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        let is_lua = rest
            .trim_start()
            .split_once('=')
            .is_some_and(|(before, _)| !before.contains(char::is_alphanumeric))
            || rest.trim_start().starts_with(['(', '[', ',']);
        let name = rest.trim().trim_matches(['"', '\'']).to_owned();
        match (&*word.to_ascii_lowercase(), name.is_empty()) {
            _ if is_lua => Typed::Lua(line.into()),
            ("load", _) => Typed::Load(name),
            ("save", _) => Typed::Save(name),
            ("run", _) => Typed::Run(name),
            ("export", _) => Typed::Export(name),
            ("import", _) => Typed::Import(name),
            ("resume" | "r", true) => Typed::Resume,
            (".", true) => Typed::Step,
            ("info", true) => Typed::Info,
            ("help", true) => Typed::Help,
            // PICO-8's `?` would print on the screen, where the next frame wipes it.
            _ => Typed::Lua(line.trim().trim_start_matches('?').into()),
        }
    }
}

#[derive(Default)]
pub struct Prompt {
    pub wants_keyboard: bool,
    text: String,
    history: Vec<String>,
    /// How many lines back Up has gone.
    back: usize,
}

impl Prompt {
    /// Returns a line that was entered.
    pub fn ui(&mut self, ui: &mut Ui, is_typing: &mut bool) -> Option<String> {
        let id = Id::unique("prompt");
        let frame = Frame::new().inner_margin(Margin { left: 8, right: 8, top: 2, bottom: 8 });
        let field =
            Panel::bottom("prompt row").frame(frame).show_separator_line(false).show(ui, |ui| {
                ui.add(widgets::code_field(&mut self.text, id).hint_text("Lua, or help"))
                    .accessible_name("Prompt")
            });
        if std::mem::take(&mut self.wants_keyboard) {
            field.inner.request_focus();
        }
        if !field.inner.has_focus() {
            return None;
        }
        *is_typing = true;
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input(|input| input.key_pressed(key)));
        if up || down {
            self.back = (self.back + usize::from(up))
                .saturating_sub(usize::from(down))
                .min(self.history.len());
            self.text =
                self.history.get(self.history.len() - self.back).cloned().unwrap_or_default();
            widgets::focus_field(ui, id, usize::MAX..usize::MAX);
        }
        let line =
            enter.then(|| std::mem::take(&mut self.text)).filter(|line| !line.trim().is_empty())?;
        self.history.retain(|old| *old != line);
        self.history.drain(..self.history.len().saturating_sub(REMEMBERED_LINES));
        self.history.push(line.clone());
        self.back = 0;
        Some(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_told_from_lua_with_its_name() {
        assert_eq!(Typed::parse("LOAD \"../a b\""), Typed::Load("../a b".into()));
        assert_eq!(Typed::parse("run level=2"), Typed::Run("level=2".into()));
        for lua in ["run = 3", "save += 1", "r + 1", "info.x", "load ('a')"] {
            assert_eq!(Typed::parse(lua), Typed::Lua(lua.into()));
        }
    }
}
