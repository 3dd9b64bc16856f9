//! The one table of commands, which menus, shortcuts, tooltips and the sheet of keys all read.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    File,
    Edit,
    View,
    Cart,
    Help,
}

impl Menu {
    pub const ALL: [Menu; 5] = [Menu::File, Menu::Edit, Menu::View, Menu::Cart, Menu::Help];

    pub fn name(self) -> String {
        format!("{self:?}")
    }

    /// Its commands, in the groups that rules divide.
    pub fn groups(self) -> impl Iterator<Item = &'static [Command]> {
        GROUPS.iter().filter(move |(menu, _)| *menu == self).map(|(_, group)| *group)
    }
}

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
/// Cmd on macOS.
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);
/// Ctrl on macOS too, where Cmd+Tab belongs to the system.
const CONTROL: Modifiers = Modifiers::CTRL;
const CONTROL_SHIFT: Modifiers = CONTROL.plus(SHIFT);

/// On macOS, Alt alone moves the caret by word.
const SWITCH: Modifiers = if cfg!(target_os = "macos") { ALT.plus(CTRL) } else { ALT };

macro_rules! commands {
    ($($menu:ident { $($command:ident $name:literal [$($held:ident $key:ident),*])* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($($command,)*)* }

        const GROUPS: &[(Menu, &[Command])] = &[$((Menu::$menu, &[$(Command::$command),*])),*];

        impl Command {
            pub fn name(self) -> &'static str {
                match self { $($(Command::$command => $name,)*)* }
            }

            pub fn keys(self) -> &'static [KeyboardShortcut] {
                match self {
                    $($(Command::$command => const { &[$(KeyboardShortcut::new($held, Key::$key)),*] },)*)*
                }
            }
        }
    };
}

// A key goes to the first command that has it and can be done now, so editors may share keys.
commands! {
    File {
        New "New cart" [CTRL N]
        Open "Open…" [CTRL O]
    }
    File {
        Save "Save" [CTRL S]
        SaveAs "Save as…" [CTRL_SHIFT S]
    }
    File {
        Close "Close cart" [CTRL_SHIFT W]
        Quit "Quit" [CTRL Q]
    }
    Edit {
        Undo "Undo" [CTRL Z]
        Redo "Redo" [CTRL Y, CTRL_SHIFT Z]
    }
    Edit {
        Cut "Cut" [CTRL X]
        Copy "Copy" [CTRL C]
        Paste "Paste" [CTRL V]
        SelectAll "Select all" [CTRL A]
    }
    Edit {
        Find "Find…" [CTRL F]
        FindNext "Find next" [CTRL G, NONE F3]
        FindPrevious "Find previous" [CTRL_SHIFT G, SHIFT F3]
        GoToLine "Go to line…" [CTRL L]
    }
    Edit {
        ToggleComment "Toggle comment" [CTRL B, CTRL Slash]
        DuplicateLine "Duplicate line" [CTRL D]
        NewTab "New code tab" [CTRL T]
    }
    View {
        NextEditor "Next editor" [SWITCH ArrowRight]
        PreviousEditor "Previous editor" [SWITCH ArrowLeft]
        NextTab "Next code tab" [CONTROL Tab]
        PreviousTab "Previous code tab" [CONTROL_SHIFT Tab]
    }
    View {
        ZoomIn "Larger interface" [CTRL Equals, CTRL Plus, CTRL_SHIFT Plus]
        ZoomOut "Smaller interface" [CTRL Minus]
        ZoomReset "Normal size" [CTRL Num0]
        Fullscreen "Fullscreen" [NONE F11, ALT Enter]
    }
    Cart {
        Run "Run" [CTRL R]
        Pause "Pause" [NONE Escape]
        Resume "Resume" [NONE F5]
        Stop "Stop" [SHIFT F5]
    }
    Cart {
        Mute "Sound on or off" [CTRL M]
    }
    Help {
        Shortcuts "Keyboard shortcuts" [NONE F1]
    }
}

impl Command {
    pub fn all() -> impl Iterator<Item = Command> {
        GROUPS.iter().flat_map(|(_, group)| group.iter().copied())
    }

    /// Its first key, as this platform writes it.
    pub fn key_text(self, ctx: &Context) -> String {
        self.keys().first().map(|key| ctx.format_shortcut(key)).unwrap_or_default()
    }
}

/// Picks shortcuts out of the keyboard's events, keeping them in order with what is typed.
#[derive(Default)]
pub struct Shortcuts {
    /// Keys that came after a shortcut or Enter in the same frame. Either may move the keyboard
    /// elsewhere, so they wait until it has been done.
    waiting: Vec<Event>,
}

impl Shortcuts {
    /// The first shortcut of this frame, to be done once the editors have had the keys before it.
    pub fn take(&mut self, ctx: &Context, enabled: impl Fn(Command) -> bool) -> Option<Command> {
        use Event::{Copy, Cut, Ime, Key, Paste, Text};
        let mut events = std::mem::take(&mut self.waiting);
        events.extend(ctx.input_mut(|input| std::mem::take(&mut input.events)));
        let (mut found, mut is_full) = (None, false);
        events.retain(|event| {
            if !is_full {
                found = Command::all().find(|&command| presses(event, command) && enabled(command));
                is_full = found.is_some()
                    || matches!(event, Key { key: egui::Key::Enter, pressed: true, .. });
                return found.is_none();
            }

            let waits = matches!(event, Key { .. } | Text(_) | Ime(_) | Cut | Copy | Paste(_));
            self.waiting.extend(waits.then(|| event.clone()));
            !waits
        });
        ctx.input_mut(|input| input.events = events);
        if is_full {
            ctx.request_repaint();
        }
        found
    }
}

fn presses(event: &Event, command: Command) -> bool {
    let &Event::Key { key, pressed: true, modifiers, .. } = event else { return false };
    // An exact match, because AltGr can arrive as Ctrl and Alt, and must type its character.
    command.keys().iter().any(|it| it.logical_key == key && modifiers.matches_exact(it.modifiers))
}
