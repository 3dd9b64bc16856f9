//! The icons in use, as text. `assets/fonts/icons.txt` lists all that the font holds.

pub const ALERT: &str = "\u{e077}";
pub const CART: &str = "\u{e0df}";
pub const CHECK: &str = "\u{e06c}";
pub const CHEVRON_DOWN: &str = "\u{e06d}";
pub const CHEVRON_UP: &str = "\u{e070}";
pub const CLOSE: &str = "\u{e1b2}";
pub const CODE: &str = "\u{e093}";
pub const ERASER: &str = "\u{e28f}";
pub const FILE_CODE: &str = "\u{e0c3}";
pub const FOLDER: &str = "\u{e0d7}";
pub const FOLDER_OPEN: &str = "\u{e247}";
pub const GLYPH: &str = "\u{e164}";
pub const HISTORY: &str = "\u{e1f5}";
pub const INFO: &str = "\u{e0f9}";
pub const MINUS: &str = "\u{e11c}";
pub const MUTED: &str = "\u{e1ac}";
pub const NEW: &str = "\u{e0c9}";
pub const PAUSE: &str = "\u{e12e}";
pub const PLAY: &str = "\u{e13c}";
pub const PLUS: &str = "\u{e13d}";
pub const RESET: &str = "\u{e148}";
pub const RESUME: &str = "\u{e3ea}";
pub const SOUND: &str = "\u{e1ab}";
pub const STOP: &str = "\u{e167}";
pub const UP: &str = "\u{e04a}";
