//! What the canvas does with a selection: lifting, moving, turning, and the clipboard.

use egui::{ColorImage, Context, Event, Key, ViewportCommand};

use super::canvas::{Canvas, Outcome, Setup};
use super::textures;
use super::tools::Tools;
use super::viewport::to_vec;
use crate::convert::import::Frames;
use crate::edit::art::{Area, Floating, Grid, Layer, Point, clip};
use crate::ide::commands::{Command, Menu};
use crate::ide::editor::Bench;

/// A floating selection. It is in the cart all the while, so saving or running loses nothing.
pub struct Held {
    pub floating: Floating,
    /// The layer as it was last left. If it differs now, something else has changed it.
    pub written: Grid,
    name: &'static str,
}

impl Canvas {
    pub fn can(&self, command: Command) -> bool {
        use Command::*;
        match command {
            // Or Esc would pause the game and leave the question up.
            CancelDrag if self.is_asking() => true,
            _ if !self.has_keys() => false,
            CancelDrag => self.is_dragging() || self.selection.is_some(),
            _ if self.is_dragging() => false,
            Deselect => self.selection.is_some(),
            Cut | Copy | Paste | SelectAll => true,
            _ => [Menu::Tools, Menu::Art]
                .into_iter()
                .flat_map(Menu::groups)
                .any(|it| it.contains(&command)),
        }
    }

    pub fn perform(&mut self, command: Command, ctx: &Context, setup: &Setup, bench: &mut Bench) {
        self.drop_if_stale(setup, bench);
        match command {
            Command::CancelDrag if self.cancel_drag(bench) => {}
            Command::CancelDrag => {
                if self.held.as_ref().is_some_and(|it| bench.workspace.undo_name() == Some(it.name))
                {
                    bench.workspace.cancel_step();
                }
                self.deselect(bench);
            }
            Command::Deselect => self.deselect(bench),
            Command::SelectAll => {
                // Again, it leaves out the shared half.
                let is_all =
                    self.selection == Some(setup.layer.area()) && setup.layer != Layer::Label;
                self.deselect(bench);
                self.selection = Some(Area {
                    height: setup.bounds.height / if is_all { 2 } else { 1 },
                    ..setup.bounds
                });
            }
            Command::Clear => self.clear(setup, bench),
            Command::FlipAcross => {
                self.transform(command.name(), Grid::flipped_across, setup, bench)
            }
            Command::FlipDown => self.transform(command.name(), Grid::flipped_down, setup, bench),
            Command::Rotate => self.transform(command.name(), Grid::rotated, setup, bench),
            Command::CopyImage => {
                if let Some(piece) = self.piece(setup, bench) {
                    ctx.copy_image(textures::image(
                        &piece,
                        &textures::clear_colours(&setup.colours),
                    ));
                }
            }
            Command::PasteDouble => {
                self.doubles_paste = true;
                ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
            }
            Command::LargeView => (self.is_large, self.is_bare) = (!self.is_large, false),
            Command::BareView => (self.is_large, self.is_bare) = (!self.is_bare, !self.is_bare),
            Command::ZoomArtIn => self.view.turn(1.0, self.view.rect.center()),
            Command::ZoomArtOut => self.view.turn(-1.0, self.view.rect.center()),
            Command::Stamp if self.selection.is_some() => {
                self.stamp = self.piece(setup, bench);
                self.deselect(bench);
            }
            tool if Tools::is_tool(tool) && tool != Command::Select && self.held.is_some() => {
                self.deselect(bench)
            }
            _ => {}
        }
        self.tools.perform(command);
    }

    pub(super) fn key(
        &mut self,
        event: &Event,
        ctx: &Context,
        setup: &Setup,
        bench: &mut Bench,
    ) -> Option<Outcome> {
        match event {
            Event::Copy | Event::Cut => {
                let Some(piece) = self.piece(setup, bench) else {
                    return (*event == Event::Cut).then_some(Outcome::CutWithNoSelection);
                };
                ctx.copy_text(clip::to_text(setup.layer, &piece));
                self.stamp = Some(piece);
                if *event == Event::Cut {
                    self.clear(setup, bench);
                }
            }
            Event::Paste(text) => match (clip::from_text(text), setup.layer) {
                (Some((from, piece)), to)
                    if from == to || (from, to) == (Layer::Sheet, Layer::Label) =>
                {
                    return self.paste(piece, setup, bench);
                }
                (Some((Layer::Label, piece)), Layer::Sheet) => {
                    return self.paste(piece.map(|it| it & 15), setup, bench);
                }
                (Some((Layer::Sheet, _)), _) => return Some(Outcome::PastedSprites),
                _ if setup.layer == Layer::Map => {
                    bench.notices.news("The clipboard holds no map cells.")
                }
                _ => bench.notices.news("The clipboard holds no picture or [gfx] text."),
            },
            Event::PasteImage(_) if setup.layer == Layer::Map => {
                bench.notices.news("To make a map of a picture, save it and use File > Import.");
            }
            Event::PasteImage(image) => {
                return self.paste(fitted(image, &setup.colours)?, setup, bench);
            }
            &Event::Key { key, pressed: true, modifiers, .. } if !modifiers.alt => {
                let arrows = [
                    (Key::ArrowLeft, (-1, 0)),
                    (Key::ArrowRight, (1, 0)),
                    (Key::ArrowUp, (0, -1)),
                    (Key::ArrowDown, (0, 1)),
                ];
                let (_, step) = arrows.into_iter().find(|arrow| arrow.0 == key)?;
                if self.selection.is_none() && setup.block.is_none() {
                    self.view.pan(to_vec(step) * -64.0);
                } else if self.selection.is_none() || modifiers.shift {
                    self.transform("Shift", |piece| piece.shifted(step), setup, bench);
                } else {
                    let (x, y) = self.lift(setup, bench)?.floating.at;
                    self.float_to((x + step.0, y + step.1));
                    self.set_down(setup, bench);
                }
            }
            _ => {}
        }
        None
    }

    pub fn deselect(&mut self, bench: &mut Bench) {
        (self.selection, self.held) = (None, None);
        bench.workspace.close_step();
    }

    pub(super) fn drop_if_stale(&mut self, setup: &Setup, bench: &Bench) {
        if self
            .held
            .take_if(|held| held.written != setup.layer.read(bench.workspace.cart()))
            .is_some()
        {
            self.selection = None;
        }
    }

    pub(super) fn lift(&mut self, setup: &Setup, bench: &mut Bench) -> Option<&mut Held> {
        let area = self.selection?;
        Some(self.held.get_or_insert_with(|| {
            bench.workspace.close_step();
            let written = setup.layer.read(bench.workspace.cart());
            Held { floating: Floating::lift(&written, area), written, name: "Change the selection" }
        }))
    }

    pub(super) fn float_to(&mut self, corner: Point) {
        if let Some(held) = &mut self.held {
            held.floating.at = corner;
            self.selection = Some(held.floating.area());
        }
    }

    /// Puts the floating piece in the cart where it now is. It goes on floating.
    pub fn set_down(&mut self, setup: &Setup, bench: &mut Bench) {
        if let Some(Held { floating, name, .. }) = &self.held {
            self.selection = Some(floating.area());
            self.change(floating.result(setup.bounds), name, setup, bench);
        }
    }

    fn piece(&self, setup: &Setup, bench: &Bench) -> Option<Grid> {
        match &self.held {
            Some(held) => Some(held.floating.piece().clone()),
            None => {
                Some(setup.layer.read(bench.workspace.cart()).crop(self.selection.or(setup.block)?))
            }
        }
    }

    fn clear(&mut self, setup: &Setup, bench: &mut Bench) {
        let mut result = setup.layer.read(bench.workspace.cart());
        match self.held.take() {
            Some(held) => result.clone_from(held.floating.under()),
            None => result.clear(self.selection.or(setup.block).unwrap_or_default()),
        }
        self.deselect(bench);
        self.change(result, Command::Clear.name(), setup, bench);
    }

    fn transform(
        &mut self,
        name: &'static str,
        change: impl Fn(&Grid) -> Grid,
        setup: &Setup,
        bench: &mut Bench,
    ) {
        if let (Command::Stamp, Some(stamp), None) =
            (self.tools.tool, &mut self.stamp, self.selection)
        {
            *stamp = change(stamp);
        } else if let Some(held) = self.lift(setup, bench) {
            held.floating.transform(change);
            self.set_down(setup, bench);
        } else if let Some(block) = setup.block {
            let mut result = setup.layer.read(bench.workspace.cart());
            let piece = change(&result.crop(block));
            if piece.size() != block.size() {
                return bench
                    .notices
                    .news("Only a square block can be rotated. Select a part of it instead.");
            }
            result.paste(&piece, block.corner());
            bench.workspace.close_step();
            self.change(result, name, setup, bench);
        } else {
            bench.notices.news("Select a part of the map first.");
        }
    }

    fn paste(&mut self, piece: Grid, setup: &Setup, bench: &mut Bench) -> Option<Outcome> {
        let piece = if std::mem::take(&mut self.doubles_paste) { piece.enlarged(2) } else { piece };
        let in_view = || self.view.cell_at(self.view.rect.center());
        let corner =
            self.selection.or(setup.block).map(Area::corner).or(self.hover).unwrap_or_else(in_view);
        let area = Area::new(corner, piece.size());
        let area = if setup.block.is_some() { area } else { area.kept_in(setup.bounds) };
        self.deselect(bench);
        let written = setup.layer.read(bench.workspace.cart());
        self.stamp = Some(piece.clone());
        self.held = Some(Held {
            floating: Floating::paste(&written, piece, area.corner()),
            written,
            name: "Paste",
        });
        let bounds = setup.bounds.union(area).intersection(setup.layer.area());
        self.set_down(&Setup { bounds, ..setup.clone() }, bench);
        if area == bounds {
            // It has nowhere to move to, so drawing can go on at once.
            self.deselect(bench);
        }
        (bounds != setup.bounds).then_some(Outcome::Outgrew(bounds))
    }
}

fn fitted(image: &ColorImage, colours: &[u8]) -> Option<Grid> {
    let pixels = Vec::from_iter(image.pixels().iter().map(|it| it.to_srgba_unmultiplied()));
    let size = (image.width() as i32, image.height() as i32);
    (!pixels.is_empty()).then(|| Frames::still(Grid::of(size, pixels)).fitted(colours))
}
