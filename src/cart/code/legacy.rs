//! The compression of releases before 0.2, which is only ever read.

use super::{CodeDamage, copy, up_to_zero};

pub const MAGIC: &[u8; 4] = b":c:\0";

const COMMON: &[u8; 59] = b"\n 0123456789abcdefghijklmnopqrstuvwxyz!#%(){}[]<>+=/*:;.,~_";

/// Old releases appended one of these for still older ones. It would define an unwanted `_update`.
const FRAME_RATE_FALLBACKS: [&[u8]; 2] = [
    b"if(_update60)_update=function()_update60()_update60()end",
    b"if(_update60)_update=function()_update60()_update_buttons()_update60()end",
];

pub fn decode(stream: &[u8], length: usize, code: &mut Vec<u8>) -> Result<(), CodeDamage> {
    let mut stream = stream.iter();
    let mut next = || stream.next().copied().ok_or(CodeDamage::CutShort);
    while code.len() < length {
        match usize::from(next()?) {
            0 => code.push(next()?),
            common @ 1..0x3c => code.push(COMMON[common - 1]),
            first => {
                let second = usize::from(next()?);
                copy(code, (first - 0x3c) * 16 + second % 16, second / 16 + 2)?;
            }
        }
    }
    let text = up_to_zero(&code[..length]);
    let trimmed = FRAME_RATE_FALLBACKS.iter().find_map(|fallback| text.strip_suffix(*fallback));
    code.truncate(trimmed.unwrap_or(text).len());
    Ok(())
}
