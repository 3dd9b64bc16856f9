//! Sound as WAV files: 22050 Hz, mono, 16-bit.

use crate::cart::Rom;
use crate::cart::sound::{ROWS, SFX_COUNT, Sfx};
use crate::synth::{SAMPLE_RATE, Synth, TICK, song_ticks};
use std::io::Cursor;

/// An sfx for the time of 32 rows, whatever its loop settings, as PICO-8 exports it.
///
/// PICO-8 exports all 64 through one voice, so each starts at the phases that the one before left.
/// The phaser's beat makes that audible, so the earlier ones are played here too.
pub fn sfx_samples(rom: &Rom, number: u8) -> Vec<i16> {
    every_sfx(rom).nth(number.into()).unwrap_or_default()
}

/// The same for each of the 64, in order.
pub fn every_sfx(rom: &Rom) -> impl Iterator<Item = Vec<i16>> {
    const TICKS_TO_DIE_AWAY: usize = 80;
    let mut synth = Synth::default();
    (0..SFX_COUNT as u8).map(move |number| {
        synth.sfx(rom, number.into(), 0, 0, ROWS as i32);
        let samples = render(&mut synth, rom, ROWS * usize::from(Sfx::at(rom, number).speed()));
        render(&mut synth, rom, TICKS_TO_DIE_AWAY);
        samples
    })
}

/// The song from a pattern until it stops or would repeat; empty if that pattern is.
pub fn music_samples(rom: &Rom, pattern: u8) -> Vec<i16> {
    let mut synth = Synth::default();
    synth.music(rom, pattern.into(), 0, 0);
    render(&mut synth, rom, song_ticks(rom, pattern) as usize)
}

fn render(synth: &mut Synth, rom: &Rom, ticks: usize) -> Vec<i16> {
    let mut samples = vec![0; ticks * TICK];
    synth.render(rom, [0; 4], &mut samples);
    samples
}

pub fn encode(samples: &[i16]) -> Result<Vec<u8>, hound::Error> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut file = Cursor::new(Vec::with_capacity(44 + 2 * samples.len()));
    let mut writer = hound::WavWriter::new(&mut file, spec)?;
    for chunk in samples.chunks(1 << 16) {
        let mut block = writer.get_i16_writer(chunk.len() as u32);
        chunk.iter().for_each(|&sample| block.write_sample(sample));
        block.flush()?;
    }
    writer.finalize()?;
    Ok(file.into_inner())
}
