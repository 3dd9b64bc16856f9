//! The one table of commands, which menus, shortcuts, tooltips, the palette and the sheet read.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};
use serde::{Deserialize, Serialize};

use super::settings::{self, Settings};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    File,
    Edit,
    Source,
    View,
    Cart,
    Debug,
    Help,
    /// What else the code editor does.
    Text,
    /// The art editors' own menu.
    Art,
    /// What their buttons do.
    Tools,
    /// The sound editors' own menus.
    Sound,
    Notes,
}

impl Menu {
    pub const BAR: [Menu; 7] =
        [Menu::File, Menu::Edit, Menu::Source, Menu::View, Menu::Cart, Menu::Debug, Menu::Help];
    pub const ALL: [Menu; 12] = [
        Menu::File,
        Menu::Edit,
        Menu::Source,
        Menu::View,
        Menu::Cart,
        Menu::Debug,
        Menu::Help,
        Menu::Text,
        Menu::Art,
        Menu::Tools,
        Menu::Sound,
        Menu::Notes,
    ];

    pub fn name(self) -> String {
        format!("{self:?}")
    }

    pub fn holds(self, command: Command) -> bool {
        self.groups().any(|group| group.contains(&command))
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
const SWITCH_SHIFT: Modifiers = SWITCH.plus(SHIFT);
const ALT_SHIFT: Modifiers = ALT.plus(SHIFT);
const CTRL_ALT: Modifiers = CTRL.plus(ALT);

macro_rules! commands {
    ($($menu:ident { $($command:ident $name:literal [$($held:ident $key:ident),*])* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Command { $($($command,)*)* }

        const GROUPS: &[(Menu, &[Command])] = &[$((Menu::$menu, &[$(Command::$command),*])),*];

        impl Command {
            pub fn name(self) -> &'static str {
                match self { $($(Command::$command => $name,)*)* }
            }

            fn usual_keys(self) -> &'static [KeyboardShortcut] {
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
        Import "Import…" [CTRL I]
        Export "Export game…" [CTRL_SHIFT E]
        ExportArt "Export art…" []
        ExportSound "Export WAV…" []
        TakeSong "Take a song from a cart…" []
    }
    File {
        History "History…" [CTRL_SHIFT H]
        Resolve "Resolve conflict…" []
        AutoReload "Reload on change" []
    }
    File {
        Settings "Settings…" [CTRL Comma]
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
        FindAndReplace "Replace…" [CTRL H]
        FindNext "Find next" [CTRL G, NONE F3]
        FindPrevious "Find previous" [CTRL_SHIFT G, SHIFT F3]
        GoToLine "Go to line…" [CTRL L]
    }
    Edit {
        ToggleComment "Toggle comment" [CTRL B, CTRL Slash]
        DuplicateLine "Duplicate line" [CTRL D]
        MoveLinesUp "Move lines up" [ALT_SHIFT ArrowUp, CTRL Num1]
        MoveLinesDown "Move lines down" [ALT_SHIFT ArrowDown, CTRL Num2]
        NewTab "New code tab" [CTRL T]
    }
    Source {
        GoToDefinition "Go to definition" [NONE F12]
        FindUses "Find uses" [SHIFT F12]
        GoToFunction "Go to function…" [CTRL_SHIFT O]
        GoToMatch "Go to matching bracket" [CTRL Backslash]
        GoBack "Back" [SWITCH_SHIFT ArrowLeft]
        GoForward "Forward" [SWITCH_SHIFT ArrowRight]
    }
    Source {
        Complete "Complete" [CONTROL Space]
        RenameSymbol "Rename…" [NONE F2]
        QuickFix "Apply the fix or hint" [CTRL Period]
        FormatCode "Format" [CTRL_SHIFT I]
    }
    Source {
        ShowProblems "Problems" [CTRL_SHIFT M]
        NextWarning "Next problem" [NONE F4]
        ShowHints "Token hints" []
        SaveTokens "Apply every token hint" []
    }
    Source {
        SelectNextAlike "Also select the next alike" [CTRL_SHIFT D]
        CaretAbove "Add a caret above" [CTRL_ALT ArrowUp]
        CaretBelow "Add a caret below" [CTRL_ALT ArrowDown]
    }
    Source {
        ToggleFold "Fold or unfold" [CTRL_SHIFT K]
        FoldAll "Fold all" []
        UnfoldAll "Unfold all" []
    }
    Text {
        NameTab "Name the tab…" []
        MoveTabLeft "Move the tab left" []
        MoveTabRight "Move the tab right" []
        DeleteTab "Delete the tab" []
    }
    Text {
        ShiftGlyphs "Shift and a letter types a glyph" []
        PunyMode "Type small capitals" [CTRL P]
        HiraganaMode "Type hiragana" [CTRL J]
        KatakanaMode "Type katakana" [CTRL K]
        ConsoleFont "PICO-8's font" []
    }
    View {
        Palette "Command palette…" [CTRL_SHIFT P]
    }
    View {
        NextEditor "Next editor" [SWITCH ArrowRight]
        PreviousEditor "Previous editor" [SWITCH ArrowLeft]
        NextTab "Next code tab" [CONTROL Tab]
        PreviousTab "Previous code tab" [CONTROL_SHIFT Tab]
    }
    View {
        ZoomIn "Larger interface" [CTRL Equals, CTRL Plus]
        ZoomOut "Smaller interface" [CTRL Minus]
        ZoomReset "Normal size" [CTRL Num0]
        HideGame "Hide the game" [CTRL F11]
        FillWindow "Game fills the window" [SHIFT F11]
        Fullscreen "Fullscreen" [NONE F11, ALT Enter]
    }
    Art {
        FlipAcross "Flip across" [NONE F, NONE H]
        FlipDown "Flip up and down" [NONE V]
        Rotate "Rotate" [NONE R]
        Clear "Clear" [NONE Delete, NONE Backspace]
    }
    Art {
        CopyImage "Copy as an image" []
        PasteDouble "Paste at double size" [CTRL B]
        CopyPalette "Copy the pal() line" []
        MoveSprites "Move or swap the sprites" [NONE D]
        GoToSprite "Edit the tile's sprite" [NONE J]
    }
    Art {
        ZoomArtIn "Zoom in" [NONE Period, SHIFT Period]
        ZoomArtOut "Zoom out" [NONE Comma, SHIFT Comma]
        FitView "Zoom to fit" [NONE Num0]
        LargeView "Large view" [NONE Tab]
        BareView "Large view without bars" [SHIFT Tab]
        Hexadecimal "Numbers in hexadecimal" [CTRL H]
    }
    Tools {
        Pencil "Pencil" [NONE B]
        Eraser "Eraser" [NONE E]
        Fill "Fill" [NONE G]
        ReplaceAll "Replace all alike" [SHIFT G]
        Picker "Picker" [NONE I]
        Line "Line" [NONE N]
        Rectangle "Rectangle" [NONE U]
        Oval "Oval" [NONE O]
        Select "Select" [NONE S]
        Stamp "Stamp" [NONE T]
        Deselect "Deselect" [NONE Enter]
        CancelDrag "Cancel the drag or move" [NONE Escape]
        ThinnerPencil "Thinner pencil" [NONE OpenBracket]
        ThickerPencil "Thicker pencil" [NONE CloseBracket]
        FilledShapes "Filled shapes" [SHIFT U]
        PixelPerfect "Pixel-perfect lines" [NONE P]
        MirrorAcross "Mirror across" [NONE M]
        MirrorDown "Mirror up and down" [SHIFT M]
        PreviousColour "Previous colour" [NONE Num1]
        NextColour "Next colour" [NONE Num2]
        SwapColours "Swap the two colours" [NONE X]
        PreviousSprite "Previous sprite" [NONE Q, NONE A, NONE Minus]
        NextSprite "Next sprite" [NONE W, NONE Z, NONE Equals, NONE Plus, SHIFT Plus]
        MarkAnimation "Begin or end an animation" [NONE L]
        Grid "Grid" [CTRL G]
        TiledView "Tiled view" [NONE Y]
        OnionSkin "Onion skin" [NONE K]
        Confine "Draw only in the chosen sprites" [NONE C]
        EditLabel "Edit the label" []
        ScreenBorders "Screen borders" []
        TileNumbers "Tile numbers" []
        CameraOutline "Outline the game's camera" []
    }
    Sound {
        PlaySound "Play or stop" [NONE Space]
        PlayFromCursor "Play from the cursor" [SHIFT Space]
        Record "Record while it plays" [CTRL Space]
        Follow "Follow the playhead" [NONE F]
        ReleaseLoop "Release the loop" [NONE A]
        MuteChannel "Mute the channel" [ALT M]
        SoloChannel "Solo the channel" [ALT S]
    }
    Sound {
        PreviousSound "Previous sfx or pattern" [NONE Minus]
        NextSound "Next sfx or pattern" [NONE Equals, NONE Plus, SHIFT Plus]
        SwitchView "Switch between rows and drawing" [NONE Tab]
    }
    Sound {
        NewPattern "New pattern" []
        DuplicatePattern "Duplicate the pattern" [CTRL D]
        DeletePattern "Delete the pattern" []
        MakeUnique "Make unique" [CTRL U]
        VarySound "Vary the sound" [ALT V]
        DrawWaveform "Waveform instrument" []
        ClearSfx "Clear the sfx" []
    }
    Notes {
        InsertRow "Insert rows" [NONE Enter, NONE Insert]
        DeleteRow "Delete rows" [NONE Backspace]
        ClearNotes "Clear the notes" [NONE Delete]
    }
    Notes {
        SemitoneDown "Transpose down a semitone" [CTRL F1]
        SemitoneUp "Transpose up a semitone" [CTRL F2]
        TransposeDown "Transpose down an octave" [CTRL F3]
        TransposeUp "Transpose up an octave" [CTRL F4]
        Interpolate "Interpolate the cursor's field" [ALT I]
        ReverseNotes "Reverse the notes" [ALT R]
    }
    Notes {
        OctaveDown "Piano an octave lower" [NONE OpenBracket]
        OctaveUp "Piano an octave higher" [NONE CloseBracket]
        SpeedDown "Fewer ticks a row" [NONE Comma, SHIFT Comma]
        SpeedUp "More ticks a row" [NONE Period, SHIFT Period]
    }
    Cart {
        Run "Run" [CTRL R]
        Pause "Pause" [NONE Escape]
        Resume "Resume" [NONE F5]
        Stop "Stop" [SHIFT F5]
    }
    Cart {
        ApplyCode "Apply to running game" [CTRL_SHIFT R]
        Replay "Replay the input with this code" []
        SaveInput "Save the run's input" []
    }
    Cart {
        Screenshot "Screenshot" [NONE F6, CTRL Num6]
        CaptureLabel "Capture the label" [NONE F7, CTRL Num7]
        StartGif "Start the GIF here" [NONE F8, CTRL Num8]
        SaveGif "Save a GIF" [NONE F9, CTRL Num9]
    }
    Cart {
        RunOnChange "Run on change" []
        Mute "Sound on or off" [CTRL M]
        TidySound "Tidy sound…" []
    }
    Debug {
        ToggleBreakpoint "Toggle breakpoint" [CTRL F10]
        ClearBreakpoints "Clear all breakpoints" []
    }
    Debug {
        StepOver "Step over" [NONE F10]
        StepInto "Step into" [ALT F10]
        StepOut "Step out" [SHIFT F10]
    }
    Debug {
        FrameBack "One frame back" [CTRL OpenBracket]
        FrameForward "One frame forward" [CTRL CloseBracket]
        Slower "Slower" [ALT Minus]
        Faster "Faster" [ALT Equals, ALT Plus]
    }
    Debug {
        Prompt "Prompt" [CTRL Backtick]
        ShowProfile "Profile" []
        ShowMemory "Memory" []
        SpriteBounds "Show sprite bounds" []
        MapFlags "Show map flags" []
    }
    Help {
        Shortcuts "Keyboard shortcuts" [NONE F1]
        ApiHelp "API reference" [CTRL U]
    }
}

impl Command {
    pub fn all() -> impl Iterator<Item = Command> {
        GROUPS.iter().flat_map(|(_, group)| group.iter().copied())
    }

    /// Its first key, as this platform writes it.
    pub fn key_text(self, ctx: &Context) -> String {
        self.keys_in(&settings::of(ctx))
            .next()
            .map(|key| shortcut_text(ctx, key))
            .unwrap_or_default()
    }

    /// Those that the user has chosen or, failing that, its usual ones that no other was given.
    pub fn keys_in(self, settings: &Settings) -> impl Iterator<Item = KeyboardShortcut> {
        let chosen = settings.keys.get(&self);
        let is_given_away = |key: &KeyboardShortcut| {
            settings.keys.iter().any(|(other, keys)| {
                keys.iter().any(|it| it.0 == *key) && !other.usual_keys().contains(key)
            })
        };
        let usual = self
            .usual_keys()
            .iter()
            .copied()
            .filter(move |key| chosen.is_none() && !is_given_away(key));
        chosen.into_iter().flatten().map(|chord| chord.0).chain(usual)
    }
}

/// As this platform writes it, with punctuation as it is on the key.
pub fn shortcut_text(ctx: &Context, shortcut: KeyboardShortcut) -> String {
    let (text, key) = (ctx.format_shortcut(&shortcut), shortcut.logical_key);
    let symbol = if key == Key::Minus { "-" } else { key.symbol_or_name() };
    if symbol.is_ascii() { text.replace(key.name(), symbol) } else { text }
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
    /// While a game `is_played`, every key that could be one of its buttons is left to it.
    pub fn take(
        &mut self,
        ctx: &Context,
        is_played: bool,
        enabled: impl Fn(Command) -> bool,
    ) -> Option<Command> {
        let settings = settings::of(ctx);
        use Event::{Copy, Cut, Ime, Key, Paste, Text};
        let mut events = std::mem::take(&mut self.waiting);
        events.extend(ctx.input_mut(|input| std::mem::take(&mut input.events)));
        let (mut found, mut is_full) = (None, false);
        events.retain(|event| {
            if !is_full {
                let is_pressed = |command: Command| {
                    command
                        .keys_in(&settings)
                        .any(|key| presses(event, key) && !(is_played && is_plain(key)))
                        && !is_piano_key(event, command)
                };
                found = Command::all().find(|&command| is_pressed(command) && enabled(command));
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

fn presses(event: &Event, shortcut: KeyboardShortcut) -> bool {
    use Key::*;
    let &Event::Key { key, pressed: true, modifiers, .. } = event else { return false };
    // Some layouts need Shift to type these at all.
    let needs_shift = matches!(key, Slash | Plus | Equals | Num0) && shortcut.modifiers.command;
    let shift = modifiers.shift && (shortcut.modifiers.shift || !needs_shift);
    // An exact match, because AltGr can arrive as Ctrl and Alt, and must type its character.
    key == shortcut.logical_key
        && Modifiers { shift, ..modifiers }.matches_exact(shortcut.modifiers)
}

/// The piano goes by position, so on some layouts its keys are labelled as shortcuts' are.
fn is_piano_key(event: &Event, command: Command) -> bool {
    (Menu::Sound.holds(command) || Menu::Notes.holds(command))
        && super::sound::piano::semitone(event).is_some()
}

fn is_plain(KeyboardShortcut { modifiers, logical_key }: KeyboardShortcut) -> bool {
    let is_special = logical_key == Key::Escape || (Key::F1..=Key::F35).contains(&logical_key);
    !(is_special || modifiers.command || modifiers.ctrl || modifiers.alt)
}
