//! What the prompt's commands do.

use super::app::{App, View};
use super::art_flow::Flow;
use super::commands::Command;
use super::file_flow::Dialog;
use super::game::{State, Steer};
use super::live::Typed;
use crate::cart::Format;
use crate::console::{CartError, Console, Nobody, Options, Program};
use crate::lang::Source;
use crate::project::export::Form;
use crate::project::{OnConflict, Project};

impl App {
    /// Names count from the cart's folder.
    pub(super) fn obey(&mut self, typed: Typed) {
        let folder = self.usual_folder();
        let View::Cart(cart) = &mut self.view else { return };
        let (has_run, can_step) = (cart.can(Command::FrameBack), cart.can(Command::FrameForward));
        let output = &mut cart.live.output;
        match typed {
            Typed::Help => output.answer(Typed::HELP, false),
            Typed::Info => match cart.project.info(cart.project.name()) {
                Ok(report) => output.answer(&report.to_string(), false),
                Err(error) => output.answer(&error.to_string(), true),
            },
            Typed::Lua(line) if has_run => cart.game.steer(Steer::Line(line)),
            Typed::Lua(line) => match without_game(&cart.project, &line) {
                Ok(text) => output.answer(&text, false),
                Err(error) => {
                    output.answer(&format!("{} (the cart is not running)", error.message), true)
                }
            },
            Typed::Run(param) => cart.run(false, param, &self.ctx, &mut self.notices),
            Typed::Resume if cart.game.state() != State::Paused => {
                output.answer("nothing is paused", true)
            }
            Typed::Resume => self.perform(Command::Resume),
            Typed::Step if can_step => self.perform(Command::FrameForward),
            Typed::Step => output.answer("the cart is not running", true),
            Typed::Load(name) if name.is_empty() => self.perform(Command::Open),
            Typed::Load(name) => self.open_path(&folder.join(name)),
            Typed::Save(name) if name.is_empty() => self.perform(Command::Save),
            Typed::Save(name) => {
                let ending =
                    if Format::of_name(&name).is_some() { "" } else { Format::Text.ending() };
                self.save(Some(folder.join(name + ending)), OnConflict::Leave, None);
            }
            Typed::Import(name) if name.is_empty() => self.perform(Command::Import),
            Typed::Import(name) => self.import(folder.join(name)),
            Typed::Export(name) => match Form::of_name(&name) {
                Some(form) => {
                    self.dialog = Some(Dialog::Art(Flow::export(
                        &self.ctx,
                        cart.project.exporter(),
                        form,
                        folder.join(name),
                    )))
                }
                None => output.answer(&format!("end the name in {}", Form::ENDINGS), true),
            },
        }
    }
}

/// On a console that has the cart's data and none of its code.
fn without_game(project: &Project, line: &str) -> Result<String, CartError> {
    let cart = project.workspace.cart();
    let program =
        Program { rom: cart.rom.clone(), source: Source::standalone(""), version: cart.version };
    Console::new(program, Options { seed: Project::fresh_seed(), ..Options::default() })?
        .execute(line, &mut Nobody)
}
