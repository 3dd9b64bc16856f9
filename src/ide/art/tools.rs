//! The tools, their options, and the buttons for both.

use egui::{DragValue, Frame, Margin, Modifiers, Panel, Ui};

use super::canvas::{Canvas, Setup};
use super::controls;
use crate::edit::art::{Area, Ink, Point, Stroke, Tool as Shape};
use crate::ide::commands::Command;
use crate::ide::editor::Bench;
use crate::ide::{icons, theme, widgets};

/// A tool is known by the command that chooses it.
const TOOLS: [(Command, &str); 10] = [
    (Command::Pencil, icons::PENCIL),
    (Command::Eraser, icons::ERASER),
    (Command::Fill, icons::BUCKET),
    (Command::ReplaceAll, icons::SWAP),
    (Command::Picker, icons::PIPETTE),
    (Command::Line, icons::LINE),
    (Command::Rectangle, icons::STOP),
    (Command::Oval, icons::CIRCLE),
    (Command::Select, icons::MARQUEE),
    (Command::Stamp, icons::STAMP),
];
const LARGEST_SIZE: i32 = 16;

pub struct Tools {
    pub tool: Command,
    pub size: i32,
    pub is_filled: bool,
    pub is_pixel_perfect: bool,
    pub mirrors: [bool; 2],
    /// For stamps and multi-tile brushes.
    pub skips_blanks: bool,
}

impl Default for Tools {
    fn default() -> Tools {
        Tools {
            tool: Command::Pencil,
            size: 1,
            is_filled: false,
            is_pixel_perfect: false,
            mirrors: [false; 2],
            skips_blanks: true,
        }
    }
}

impl Tools {
    pub fn is_tool(command: Command) -> bool {
        TOOLS.iter().any(|(tool, _)| *tool == command)
    }

    pub fn is_shape(&self) -> bool {
        matches!(self.tool, Command::Line | Command::Rectangle | Command::Oval)
    }

    /// Whether the mirrors act on the tool in hand.
    pub fn draws(&self) -> bool {
        !matches!(self.tool, Command::Select | Command::Picker)
    }

    pub fn perform(&mut self, command: Command) {
        match command {
            Command::ThinnerPencil => self.size = (self.size - 1).max(1),
            Command::ThickerPencil => self.size = (self.size + 1).min(LARGEST_SIZE),
            Command::FilledShapes => self.is_filled ^= true,
            Command::PixelPerfect => self.is_pixel_perfect ^= true,
            Command::MirrorAcross => self.mirrors[0] ^= true,
            Command::MirrorDown => self.mirrors[1] ^= true,
            tool if Tools::is_tool(tool) => self.tool = tool,
            _ => {}
        }
    }

    /// The stroke that a press at `start` begins, if the tool draws.
    pub fn stroke(&self, ink: Ink, start: Point, bounds: Area, held: Modifiers) -> Option<Stroke> {
        let shape = match self.tool {
            Command::Pencil if held.command => Shape::Replace,
            Command::Pencil | Command::Eraser | Command::Stamp => Shape::Pencil,
            Command::Fill => Shape::Fill,
            Command::ReplaceAll => Shape::Replace,
            Command::Line => Shape::Line,
            Command::Rectangle => Shape::Rectangle,
            Command::Oval => Shape::Oval,
            _ => return None,
        };
        let mut stroke = Stroke::new(shape, ink, start, bounds);
        (stroke.size, stroke.mirrors, stroke.is_pixel_perfect) =
            (self.size, self.mirrors, self.is_pixel_perfect);
        self.apply_held(&mut stroke, held);
        Some(stroke)
    }

    /// Shift and Ctrl may go down or up in the middle of a stroke.
    pub fn apply_held(&self, stroke: &mut Stroke, held: Modifiers) {
        (stroke.is_snapped, stroke.is_filled) = (held.shift, self.is_filled || held.command);
        if let Ink::Block { skips_blanks, .. } = &mut stroke.ink {
            *skips_blanks = self.skips_blanks || held.command;
        }
    }

    pub fn strip(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let frame =
            Frame::new().fill(theme::colours(ui).panel).inner_margin(Margin::symmetric(5, 6));
        Panel::left("tools").frame(frame).resizable(false).exact_size(37.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            for (tool, icon) in TOOLS {
                controls::command(ui, icon, tool, self.tool == tool, commands);
            }
        });
    }

    /// The options of the tool in hand.
    pub fn options(&mut self, ui: &mut Ui, has_block: bool, commands: &mut Vec<Command>) {
        use Command::*;
        if self.tool == Select {
            for (icon, command) in [
                (icons::FLIP_ACROSS, FlipAcross),
                (icons::FLIP_DOWN, FlipDown),
                (icons::ROTATE, Rotate),
            ] {
                controls::command(ui, icon, command, false, commands);
            }
            return;
        }
        if self.tool == Stamp || has_block && self.tool != Eraser {
            see_through(ui, &mut self.skips_blanks);
        } else if matches!(self.tool, Pencil | Eraser) || self.is_shape() {
            let size =
                DragValue::new(&mut self.size).range(1..=LARGEST_SIZE).speed(0.1).prefix("Size ");
            ui.add(size).accessible_name("Pencil size").on_hover_text("Drag, or press [ and ]");
            ui.add_space(2.0);
        }
        if matches!(self.tool, Rectangle | Oval) {
            controls::command(ui, icons::BUCKET, FilledShapes, self.is_filled, commands);
        }
    }
}

fn see_through(ui: &mut Ui, skips_blanks: &mut bool) {
    const NAME: &str = "Treat 0 as clear";
    *skips_blanks ^=
        widgets::lit_button(ui, icons::GHOST, NAME, *skips_blanks).on_hover_text(NAME).clicked();
}

/// While a selection floats, whether what is under it shows through.
pub fn floating_options(ui: &mut Ui, canvas: &mut Canvas, setup: &Setup, bench: &mut Bench) {
    if let Some(held) = &mut canvas.held {
        let before = held.floating.skips_blanks;
        see_through(ui, &mut held.floating.skips_blanks);
        if held.floating.skips_blanks != before {
            canvas.set_down(setup, bench);
        }
    }
}
