//! Where notes come from: the computer's keys, by position, and a MIDI keyboard.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Weak};

use egui::{Context, Event, Key, Popup, Ui};
use midir::{MidiInput, MidiInputConnection, MidiInputPort};
use midly::MidiMessage;
use midly::live::LiveEvent;

use crate::edit::sound::block::folded;
use crate::ide::art::controls;
use crate::ide::notices::Notices;
use crate::ide::{icons, widgets};

const CLIENT: &str = "Cartwright";

/// The key at a position, as a US keyboard labels it, if it went down without Ctrl or Alt.
pub fn position(event: &Event) -> Option<Key> {
    let &Event::Key { key, physical_key, pressed: true, modifiers, .. } = event else {
        return None;
    };
    (!modifiers.command && !modifiers.ctrl && !modifiers.alt).then_some(physical_key.unwrap_or(key))
}

/// How far above the lower C a key is.
pub fn semitone(event: &Event) -> Option<u8> {
    use Key::*;
    #[rustfmt::skip]
    const KEYS: [Key; 29] = [
        Z, S, X, D, C, V, G, B, H, N, J, M,
        Q, Num2, W, Num3, E, R, Num5, T, Num6, Y, Num7, U,
        I, Num9, O, Num0, P,
    ];
    let key = position(event)?;
    KEYS.iter().position(|&it| it == key).map(|it| it as u8)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Struck {
    pub pitch: u8,
    /// A MIDI key's force. The computer's keys leave it to the pen.
    pub volume: Option<u8>,
}

/// Alive for as long as a key is down.
pub type Hold = Weak<()>;

/// The computer's keys that are down, by position.
#[derive(Default)]
pub struct Fingers(BTreeMap<Key, Arc<()>>);

impl Fingers {
    pub fn follow(&mut self, events: &[Event]) {
        for event in events {
            match *event {
                Event::Key { key, physical_key, pressed: true, .. } => {
                    self.0.entry(physical_key.unwrap_or(key)).or_default();
                }
                Event::Key { key, physical_key, .. } => {
                    self.0.remove(&physical_key.unwrap_or(key));
                }
                // Another window will get the releases.
                Event::WindowFocused(false) => self.0.clear(),
                _ => {}
            }
        }
    }

    pub fn hold_of(&self, event: &Event) -> Hold {
        position(event).and_then(|key| self.0.get(&key)).map(Arc::downgrade).unwrap_or_default()
    }
}

/// The keys of a MIDI keyboard that are down.
#[derive(Default)]
struct MidiKeys(BTreeMap<u8, Arc<()>>);

impl MidiKeys {
    fn hear(&mut self, message: &[u8]) -> Option<(Struck, Hold)> {
        let LiveEvent::Midi { message, .. } = LiveEvent::parse(message).ok()? else { return None };
        match message {
            MidiMessage::NoteOn { key, vel } if vel > 0 => {
                let pitch = folded(i32::from(key.as_int()) - crate::convert::midi::LOWEST_KEY);
                let hold = Arc::downgrade(self.0.entry(key.as_int()).or_default());
                Some((Struck { pitch, volume: Some(1 + vel.as_int() / 19) }, hold))
            }
            MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
                self.0.remove(&key.as_int());
                None
            }
            _ => None,
        }
    }
}

struct Connection {
    name: String,
    /// Each with the number of the frame that it came in.
    notes: Receiver<(u64, (Struck, Hold))>,
    _port: MidiInputConnection<()>,
}

#[derive(Default)]
pub struct Keyboard {
    connection: Option<Connection>,
    ports: Vec<(String, MidiInputPort)>,
}

impl Keyboard {
    /// Those played while no sound editor was in view are let go.
    pub fn take_notes(&self, ctx: &Context) -> Vec<(Struck, Hold)> {
        let notes = self.connection.iter().flat_map(|it| it.notes.try_iter());
        notes.filter(|(frame, _)| frame + 2 >= ctx.cumulative_frame_nr()).map(|it| it.1).collect()
    }

    pub fn ui(&mut self, ui: &mut Ui, notices: &mut Notices) {
        let (name, is_on) = ("MIDI keyboard", self.connection.is_some());
        let button = widgets::lit_button(ui, icons::KEYBOARD, name, is_on).on_hover_text(name);
        if button.clicked() {
            let input = MidiInput::new(CLIENT).into_iter();
            let named = |input: MidiInput| {
                let ports = input.ports().into_iter();
                Vec::from_iter(ports.filter_map(|port| Some((input.port_name(&port).ok()?, port))))
            };
            self.ports = input.flat_map(named).collect();
        }
        Popup::menu(&button).show(|ui| {
            ui.set_width(260.0);
            if self.ports.is_empty() {
                controls::note(ui, "No MIDI keyboard was found. Plug one in and open this again.");
            }
            for (name, port) in &self.ports {
                let is_on = self.connection.as_ref().is_some_and(|it| it.name == *name);
                if ui.selectable_label(is_on, name).clicked() {
                    self.connection = None;
                    match (!is_on).then(|| connect(ui, name, port)).transpose() {
                        Ok(connection) => self.connection = connection,
                        Err(error) => notices.error(format!("Cannot listen to {name}: {error}.")),
                    }
                }
            }
        });
    }
}

fn connect(ctx: &Context, name: &str, port: &MidiInputPort) -> Result<Connection, String> {
    let (ctx, (sender, notes)) = (ctx.clone(), channel());
    let mut keys = MidiKeys::default();
    let hear = move |_, message: &[u8], _: &mut ()| {
        if keys.hear(message).is_some_and(|it| sender.send((ctx.cumulative_frame_nr(), it)).is_ok())
        {
            ctx.request_repaint();
        }
    };
    let input = MidiInput::new(CLIENT).map_err(|error| error.to_string())?;
    let _port = input.connect(port, CLIENT, hear, ()).map_err(|error| error.to_string())?;
    Ok(Connection { name: name.into(), notes, _port })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_midi_key_going_down_is_a_note() {
        let struck = |message| MidiKeys::default().hear(message).map(|it| it.0);
        assert_eq!(struck(&[0x93, 69, 127]), Some(Struck { pitch: 33, volume: Some(7) }));
        assert_eq!(struck(&[0x90, 21, 1]), Some(Struck { pitch: 9, volume: Some(1) }));
        for other in [&[0x90, 69, 0][..], &[0x80, 69, 64], &[0xf8], &[]] {
            assert_eq!(struck(other), None);
        }
    }

    #[test]
    fn a_midi_key_is_held_until_it_rises_or_the_keyboard_goes() {
        let mut keys = MidiKeys::default();
        let holds = [60, 62, 64].map(|key| keys.hear(&[0x90, key, 90]).unwrap().1);
        keys.hear(&[0x80, 60, 64]);
        keys.hear(&[0x90, 62, 0]);
        assert_eq!(holds.each_ref().map(Weak::strong_count), [0, 0, 1]);
        drop(keys);
        assert_eq!(holds[2].strong_count(), 0);
    }
}
