//! The author's hand in a running game: lines of Lua, changed code, and trying a call out.
//! None of it costs the cart cycles, and what fails leaves the game as it was.

use super::api::{self, Bus};
use super::hardware::Request;
use super::host::{Host, Nobody};
use super::main_loop::CALLBACKS;
use super::{CartError, Console, Stage, Swapped, costs};
use crate::cart::{Fix, Ram};
use crate::lang::Source;
use crate::vm::{Activation, Call, Machine, Stop, Value};
use std::sync::Arc;

/// What a watch may cost: it runs many times a second.
const WATCH_CYCLES: i64 = 4 * costs::TICK;
/// What a prompt line or the new definitions may cost.
const COMMAND_CYCLES: i64 = 120 * costs::TICK;

/// Values, and the copy of the console in which they mean something.
pub struct Evaluated {
    pub console: Console,
    pub values: Vec<Value>,
}

impl Evaluated {
    pub fn first(&self) -> Value {
        self.values.first().copied().unwrap_or_default()
    }

    /// The first value as a number, with 1 and 0 for true and false.
    pub fn as_plotted(&self) -> Option<Fix> {
        match self.first() {
            Value::TRUE => Some(Fix::ONE),
            Value::FALSE => Some(Fix::ZERO),
            value => value.as_number(),
        }
    }

    pub fn text(&self) -> String {
        self.values
            .iter()
            .map(|&value| self.console.vm.describe(value))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

impl Console {
    /// Works out an expression, as `call` would see it, on a copy that can touch nothing.
    pub fn evaluate(&self, line: &str, call: Option<Activation>) -> Result<Evaluated, CartError> {
        self.try_line(line, call, WATCH_CYCLES, &mut Nobody)
    }

    /// Runs statements or an expression in the game itself. Gives its values as text.
    pub fn execute(&mut self, line: &str, host: &mut dyn Host) -> Result<String, CartError> {
        let evaluated = self.try_line(line, None, COMMAND_CYCLES, host)?;
        let text = evaluated.text();
        let has_drawn = evaluated.console.ram[..] != self.ram[..];
        *self = evaluated.console;
        if has_drawn {
            self.present();
        }
        Ok(text)
    }

    fn try_line(
        &self,
        line: &str,
        call: Option<Activation>,
        cycles: i64,
        host: &mut dyn Host,
    ) -> Result<Evaluated, CartError> {
        let mut console = self.clone();
        let mut load =
            |code: &str| console.vm.load_fragment(&Arc::new(Source::standalone(code)), call);
        let function = load(&format!("return {line}")).or_else(|_| load(line))?;
        let values = console.interject(function, cycles, host)?;
        Ok(Evaluated { console, values })
    }

    /// Swaps in changed code for the cart that the run began with.
    pub fn swap_code(
        &mut self,
        source: &Arc<Source>,
        host: &mut dyn Host,
    ) -> Result<Swapped, CartError> {
        let mut trial = self.clone();
        let mut swapped = Swapped::default();
        if self.loaded_cart().is_none() {
            let definitions;
            (definitions, swapped) = trial.vm.swap(source, &CALLBACKS)?;
            trial.interject(definitions, COMMAND_CYCLES, host)?;
        }
        trial.hardware.originals().for_each(|cart| cart.source = source.clone());
        *self = trial;
        Ok(swapped)
    }

    fn interject(
        &mut self,
        function: Value,
        cycles: i64,
        host: &mut dyn Host,
    ) -> Result<Vec<Value>, CartError> {
        let interrupted = self.vm.interrupt(function, cycles);
        let refusal = loop {
            let stop = self.vm.run(&mut self.ram, &mut Bus { hardware: &mut self.hardware, host });
            let answer = match (stop, self.hardware.request.take()) {
                (Stop::Failed(error), _) => return Err(error),
                (Stop::Returned, _) => {
                    self.vm.end_interruption(interrupted);
                    return Ok(if self.vm.exports().is_some() {
                        Vec::new()
                    } else {
                        self.vm.results().into()
                    });
                }
                (Stop::OutOfFuel | Stop::Trapped, _) => {
                    break "it was taking too long, so it was stopped";
                }
                (_, Some(Request::Restart | Request::Stop(_) | Request::Quit)) => {
                    break "it cannot start or stop the cart from here";
                }
                (_, Some(Request::MemoryUse)) => {
                    self.vm.collect();
                    vec![api::memory_use(&self.vm.heap, &self.hardware.clock)]
                }
                // No frames pass here, so `flip` and a slow `print` do not wait.
                _ => Vec::new(),
            };
            self.vm.answer(&answer);
        };
        Err(CartError {
            stage: Stage::Runtime,
            message: refusal.into(),
            place: self.vm.place(),
            traceback: Vec::new(),
        })
    }

    /// If it is halted before a call to one of the machine's builtins: its name and arguments.
    pub fn call_ahead(&self) -> Option<(&'static str, &[Value])> {
        let (index, arguments) = self.vm.machine_call_ahead()?;
        Some((api::names().nth(index)?, arguments))
    }

    /// An argument as builtins read it.
    pub fn number(&self, value: Value) -> Fix {
        self.vm.heap.number(value)
    }

    /// Makes that call on other memory, with no effect on the machine.
    pub fn rehearse(&mut self, ram: &mut Ram) {
        let Some((index, args)) = self.vm.machine_call_ahead() else { return };
        let (args, meter) = (&args.to_vec(), &mut self.vm.meter.clone());
        let mut bus = Bus { hardware: &mut self.hardware.clone(), host: &mut Nobody };
        bus.call(index, &mut Call { heap: &mut self.vm.heap, ram, meter, args });
    }
}
