//! The pitches that drawing snaps to.

use super::sfx::HIGHEST_PITCH;

/// A bit for each semitone above C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale(pub u16);

impl Scale {
    pub const PRESETS: [(&str, Scale); 6] = [
        ("Minor pentatonic", Scale(0b0100_1010_1001)),
        ("Major", Scale(0b1010_1011_0101)),
        ("Minor", Scale(0b0101_1010_1101)),
        ("Blues", Scale(0b0100_1110_1001)),
        ("Whole tone", Scale(0b0101_0101_0101)),
        ("Diminished seventh", Scale(0b0010_0100_1001)),
    ];

    pub fn has(self, pitch: u8) -> bool {
        self.0 >> (pitch % 12) & 1 != 0
    }

    /// The nearest pitch in it. An empty scale moves nothing.
    pub fn snap(self, pitch: u8) -> u8 {
        let allowed = (0..=HIGHEST_PITCH).filter(|&it| self.has(it));
        allowed.min_by_key(|it| it.abs_diff(pitch)).unwrap_or(pitch)
    }

    pub fn transposed(self, semitones: i32) -> Scale {
        let doubled = u32::from(self.0) << semitones.rem_euclid(12);
        Scale((doubled | doubled >> 12) as u16 & 0xfff)
    }

    pub fn inverted(self) -> Scale {
        Scale(!self.0 & 0xfff)
    }
}
