//! Adds voices in pairs, each sum through a soft limiter.

use super::{Block, TICK};

const KNEE: i32 = 24576;

/// `None` is silence, and costs nothing.
pub fn mix(a: Option<Block>, b: Option<Block>) -> Option<Block> {
    let mut sum = match (a, b) {
        (Some(a), Some(b)) => std::array::from_fn(|index| a[index] + b[index]),
        (a, b) => a.or(b)?,
    };
    if sum.iter().fold(false, |is_loud, sample| is_loud | (sample.abs() > KNEE)) {
        for sample in &mut sum {
            let kept = (*sample).clamp(-KNEE, KNEE);
            *sample = kept + (*sample - kept) / 5;
        }
    }
    Some(sum)
}

/// A voice's tick at full speed, or one half of it with every sample doubled.
pub fn widen(samples: &[i16; TICK], half: Option<usize>) -> Block {
    match half {
        None => samples.map(i32::from),
        Some(half) => std::array::from_fn(|index| samples[(half * TICK + index) / 2].into()),
    }
}
