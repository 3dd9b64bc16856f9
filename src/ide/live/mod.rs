//! The tools around a run of the open cart: timeline, debugger, profile, draw calls, memory and
//! prompt. They look into copies of the run, so none of them can disturb it.

mod breakpoints;
mod captures;
mod debug;
mod draw;
mod marks;
mod memory;
mod output;
mod profile;
mod prompt;
mod timeline;
mod values;
mod watches;

use std::sync::Arc;

use egui::{Context, Response, ScrollArea, Ui};

pub use self::captures::Capture;
pub use self::marks::{Mark, RunView};
pub use self::output::Output;
pub use self::prompt::Typed;
use self::{breakpoints::Breakpoints, marks::Lines, values::Scope};
use super::commands::Command;
use super::editor::Request;
use super::game::{Answer, Game, Moment, State, Steer};
use super::notices::Notices;
use super::{theme, widgets};
use crate::console::{Status, Swapped};
use crate::lang::{Place, Source};
use crate::play::{Halt, Stride};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Output,
    Debug,
    Profile,
    Draw,
    Memory,
}

#[derive(Default)]
pub struct Live {
    pub tool: Tool,
    pub output: Output,
    /// Whether one of the tools' text fields has the keyboard.
    pub is_typing: bool,
    moment: Option<Arc<Moment>>,
    /// The chosen call of a game that is standing still.
    scope: Option<Arc<Scope>>,
    lines: Lines,
    breakpoints: Breakpoints,
    watches: watches::Watches,
    profile: profile::ProfileView,
    draw: draw::DrawView,
    memory: memory::MemoryView,
    prompt: prompt::Prompt,
    captures: captures::Captures,
    /// For the shell to take.
    pub requests: Vec<Request>,
}

impl Live {
    /// The code as the editor now has it.
    pub fn follow_code(&mut self, source: &Source, game: &Game) {
        let source = Arc::new(source.clone());
        self.breakpoints.follow(&self.lines.source, &source);
        self.lines = Lines::of(source);
        if !self.breakpoints.is_empty() {
            game.steer(self.breakpoints_order());
        }
    }

    fn breakpoints_order(&self) -> Steer {
        Steer::Breakpoints(self.lines.source.clone(), self.breakpoints.all().into())
    }

    /// Forgets the last run, and gives what the next must be told before its first tick.
    pub fn begin_run(&mut self) -> [Steer; 2] {
        (self.moment, self.scope, self.profile) = Default::default();
        self.output.clear();
        self.draw.forget();
        self.watches.forget_plot();
        self.captures.forget_start();
        [self.breakpoints_order(), Steer::EveryFrame(self.draw.has_overlays())]
    }

    pub fn toggle_breakpoint(&mut self, place: &Place, asks_condition: bool, game: &Game) {
        let Some(line) = self.lines.source.line_of(place) else { return };
        if asks_condition {
            self.tool = Tool::Debug;
            self.breakpoints.ask_condition(line);
        } else {
            self.breakpoints.toggle(line);
        }
        game.steer(self.breakpoints_order());
    }

    pub fn take_moment(
        &mut self,
        moment: Arc<Moment>,
        is_held: bool,
        is_user_busy: bool,
        ctx: &Context,
    ) {
        let last = self.moment.replace(moment.clone());
        let position =
            |it: &Moment| (it.console.ticks(), it.console.cycles(), it.console.vm().trapped_at());
        let has_moved = last.as_ref().is_none_or(|last| position(last) != position(&moment));
        let chosen = self.scope.as_ref().filter(|_| !has_moved).map_or(0, |scope| scope.chosen);
        self.scope = Some(Arc::new(Scope::new(moment.clone(), is_held, chosen)));
        self.memory.follow(last.as_deref(), &moment, has_moved);
        self.captures.carry_out(&moment, ctx);
        if has_moved && let Some(halt) = &moment.halt {
            if let Halt::BadCondition(message) = halt {
                self.output.note(&format!("A breakpoint's condition failed: {message}"), None);
            }
            if !(is_user_busy && self.is_typing) {
                self.tool = Tool::Debug;
            }
            let place = self.stopped_place().filter(|_| !is_user_busy);
            self.requests.extend(place.map(Request::ShowCode));
        }
    }

    pub fn hear(&mut self, answer: Answer, notices: &mut Notices) {
        match answer {
            Answer::Values(Ok(text), is_kept) => {
                self.output.answer(&text, false);
                if text.is_empty() && !is_kept {
                    self.output.note(
                        "That ran on a copy. Only a game at its latest frame can be changed.",
                        None,
                    );
                }
            }
            Answer::Values(Err(error), _) => self.output.answer(&error.message, true),
            Answer::Swapped(Ok(swapped)) => self.tell_of_swap(swapped, notices),
            Answer::Swapped(Err(error)) | Answer::NoReplay(error) => {
                self.tool = Tool::Output;
                self.output.note(
                    &format!("The game keeps its old code. {}: {}", error.place, error.message),
                    Some(error.place.clone()),
                );
                self.requests.push(Request::ShowError(Box::new(error)));
            }
        }
    }

    fn tell_of_swap(
        &mut self,
        Swapped { functions, definitions, left_out }: Swapped,
        notices: &mut Notices,
    ) {
        const MOST_NAMED: usize = 4;
        self.output.forget_error();
        let mut parts: Vec<String> = functions.iter().take(MOST_NAMED).cloned().collect();
        match functions.len().saturating_sub(MOST_NAMED) + definitions {
            0 => {}
            1 => parts.push("1 definition".into()),
            more => parts.push(format!("{more} definitions")),
        }
        if !parts.is_empty() {
            notices.news(format!("Applied {}.", parts.join(", ")));
        } else if left_out.is_empty() {
            notices.news("The game has this code already.");
        }
        for problem in left_out {
            self.tool = Tool::Output;
            self.output.note(&format!("Not applied, {problem}"), Some(problem.place));
        }
    }

    /// Where the chosen call is, in the code as the editor has it.
    fn stopped_place(&mut self) -> Option<Place> {
        let scope = self.scope.as_ref()?;
        let at = scope.moment.console.vm().locate(scope.call()?.instruction)?;
        self.lines
            .place_now(at.source, at.line)
            .filter(|_| scope.moment.console.loaded_cart().is_none())
    }

    /// `None` for a command that is not one of these tools'.
    pub fn can(&self, command: Command, state: State) -> Option<bool> {
        use Command::*;
        let moment = self.moment.as_ref().filter(|_| state != State::Idle);
        let can_run = moment
            .is_some_and(|it| matches!(it.console.status(), Status::Running | Status::Stopped));
        Some(match command {
            StepOver | StepInto | StepOut | FrameForward => can_run,
            ApplyCode => moment
                .is_some_and(|it| !matches!(it.console.status(), Status::Ended | Status::Quit)),
            FrameBack | Slower | Faster | Replay | SaveInput => moment.is_some(),
            Screenshot | CaptureLabel | StartGif | SaveGif => moment.is_some(),
            ClearBreakpoints => !self.breakpoints.is_empty(),
            SpriteBounds | MapFlags | Prompt | ShowProfile | ShowMemory => true,
            _ => return None,
        })
    }

    pub fn perform(&mut self, command: Command, game: &mut Game) {
        match command {
            Command::StepOver => game.stride(Stride::Over),
            Command::StepInto => game.stride(Stride::Into),
            Command::StepOut => game.stride(Stride::Out),
            Command::FrameBack => game.hold(Steer::FrameBack),
            Command::FrameForward => game.hold(Steer::FrameForward),
            Command::Slower => game.set_speed(timeline::next_speed(game.speed(), -1)),
            Command::Faster => game.set_speed(timeline::next_speed(game.speed(), 1)),
            Command::ApplyCode => game.steer(Steer::Swap(self.lines.source.clone())),
            Command::ClearBreakpoints => {
                self.breakpoints = Breakpoints::default();
                game.steer(self.breakpoints_order());
            }
            Command::SpriteBounds | Command::MapFlags => {
                self.draw.toggle(command);
                game.steer(Steer::EveryFrame(self.draw.has_overlays()));
            }
            Command::Prompt => {
                self.tool = Tool::Output;
                self.prompt.wants_keyboard = true;
            }
            Command::ShowProfile => self.tool = Tool::Profile,
            Command::ShowMemory => self.tool = Tool::Memory,
            _ => {}
        }
    }

    pub fn is_on(&self, command: Command) -> bool {
        self.draw.is_on(command)
    }

    /// What the tools need beneath the game.
    pub fn least_height(&self, shows_tools: bool) -> f32 {
        let tools = if self.tool == Tool::Output { 148.0 } else { 270.0 };
        timeline::HEIGHT + if shows_tools { tools } else { 0.0 }
    }

    /// What goes over the game's picture. Call straight after that is drawn.
    pub fn over_screen(&mut self, ui: &Ui, screen: &Response, state: State) {
        let Some(moment) = self.moment.clone().filter(|_| state != State::Idle) else { return };
        let is_still = state != State::Running;
        if is_still && screen.clicked() {
            self.tool = Tool::Draw;
        }
        let picked = self.draw.over_screen(ui, screen, &moment, is_still, self.tool == Tool::Draw);
        let place = picked.and_then(|(source, line)| self.lines.place_now(&source, line));
        self.requests.extend(
            place.filter(|_| moment.console.loaded_cart().is_none()).map(Request::ShowCode),
        );
    }

    pub fn timeline_ui(&mut self, ui: &mut Ui, game: &mut Game, commands: &mut Vec<Command>) {
        let moment = self.moment.as_deref().filter(|_| game.state() != State::Idle);
        timeline::ui(ui, moment, game, commands);
    }

    pub fn tools_ui(&mut self, ui: &mut Ui, game: &mut Game, commands: &mut Vec<Command>) {
        ui.painter().hline(
            ui.max_rect().x_range(),
            ui.cursor().top() - 0.5,
            (1.0, theme::colours(ui).border),
        );
        widgets::header(ui, |ui| {
            widgets::from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                if self.tool == Tool::Output {
                    self.output.buttons(ui);
                }
                let strip = ScrollArea::horizontal()
                    .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    strip.show(ui, |ui| self.tabs_ui(ui))
                });
            })
        });
        if ui.input(|input| input.pointer.any_pressed())
            && ui.rect_contains_pointer(ui.available_rect_before_wrap())
        {
            game.release_keyboard();
        }
        let moment = self.moment.clone().filter(|_| game.state() != State::Idle);
        let is_running = game.state() == State::Running;
        match (self.tool, moment) {
            (Tool::Output, _) => self.output_ui(ui),
            (Tool::Debug, _) => self.debug_ui(ui, game, commands),
            (Tool::Profile, Some(moment)) => {
                let chosen = self.profile.ui(ui, &moment, game);
                let source = moment.console.source();
                let place =
                    chosen.and_then(|place| self.lines.place_now(source, source.line_of(&place)?));
                self.requests.extend(place.map(Request::ShowCode));
            }
            (Tool::Draw, Some(moment)) => {
                let chosen = self.draw.ui(ui, &moment, is_running, commands, &mut self.requests);
                let place = chosen.and_then(|(source, line)| self.lines.place_now(&source, line));
                self.requests.extend(place.map(Request::ShowCode));
            }
            (Tool::Memory, Some(moment)) => self.memory.ui(ui, moment.console.ram()),
            (Tool::Profile, None) => widgets::hint(
                ui,
                "Run the cart to see what each frame, function and line would cost on PICO-8.",
            ),
            (Tool::Draw, None) => widgets::hint(
                ui,
                "Run the cart, pause it and click a pixel to find the line that drew it.",
            ),
            (Tool::Memory, None) => widgets::hint(ui, "Run the cart to look into its memory."),
        }
    }

    fn tabs_ui(&mut self, ui: &mut Ui) {
        for tool in [Tool::Output, Tool::Debug, Tool::Profile, Tool::Draw, Tool::Memory] {
            if widgets::tab(ui, "", &format!("{tool:?}"), self.tool == tool).clicked() {
                self.tool = tool;
            }
        }
    }

    fn output_ui(&mut self, ui: &mut Ui) {
        let typed = self.prompt.ui(ui, &mut self.is_typing);
        self.requests.extend(self.output.ui(ui, &mut self.is_typing));
        if let Some(line) = typed {
            self.output.echo(&line);
            self.requests.push(Request::Typed(Typed::parse(&line)));
        }
    }

    /// What the editors show of the run.
    pub fn view(&mut self, state: State) -> RunView {
        let mut marks: Vec<(Place, Mark)> = Vec::new();
        for breakpoint in self.breakpoints.all() {
            let mark = Mark::Breakpoint { has_condition: !breakpoint.condition.trim().is_empty() };
            marks.push((self.lines.source.place_of_line(breakpoint.line), mark));
        }
        let Some(moment) = self.moment.clone().filter(|_| state != State::Idle) else {
            return RunView { marks, ..RunView::default() };
        };
        if moment.halt.is_some() && state != State::Running {
            marks.extend(self.stopped_place().map(|place| (place, Mark::Stopped)));
        }
        if self.tool == Tool::Profile {
            let source = moment.console.source();
            let moved = |(place, share): (&Place, f32)| {
                Some((self.lines.place_now(source, source.line_of(place)?)?, Mark::Heat(share)))
            };
            marks.extend(self.profile.heat().filter_map(moved));
        }
        let scope = self.scope.clone().filter(|_| state != State::Running);
        RunView { has_game: true, marks, camera: moment.console.map_view(), scope }
    }
}
