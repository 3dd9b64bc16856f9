//! Samples to the sound device, at its rate: a game's through a lock-free queue, an editor's on demand.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, Sample, SampleFormat, SizedSample, StreamConfig};
use rtrb::{Consumer, Producer, RingBuffer};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{
    Adjustable, Async, FixedAsync, Resampler, SincInterpolationParameters, WindowFunction,
};

const SOURCE_RATE: f64 = 22050.0;
/// Frames asked of the device at a time, where it lets us choose.
const DEVICE_BLOCK: u32 = 512;
/// The same for a `Monitor`. Two are buffered: 16 ms at 48 kHz.
const MONITOR_BLOCK: u32 = 384;
const CHUNK: usize = 128;
/// Samples held back (40 ms), because they are made a tick at a time and not always on time.
const CUSHION: usize = 882;
/// A backlog longer than this (200 ms) is skipped, or sound would lag behind the picture.
const LONGEST_BACKLOG: usize = 4410;
/// The most that speed is bent to follow the device's clock: 9 cents.
const MOST_BEND: f64 = 0.005;
/// How far each sample moves a fade.
const FADE_STEP: f32 = 1.0 / 64.0;

#[derive(Debug, thiserror::Error)]
pub enum SpeakerError {
    #[error("there is no sound device")]
    Missing,
    #[error("the sound device takes {0} samples, which Cartwright cannot make")]
    Format(SampleFormat),
    #[error("the sound device's rate cannot be used: {0}")]
    Rate(#[from] rubato::ResamplerConstructionError),
    #[error("the sound device cannot be used: {0}")]
    Device(#[from] cpal::Error),
}

/// An open stream, which plays until it is dropped.
struct Output {
    is_lost: Arc<AtomicBool>,
    _stream: cpal::Stream,
}

/// What a stream plays. It must neither wait nor allocate.
trait Frames: Send + 'static {
    fn begin_block(&mut self, _frames: usize) {}

    fn next_frame(&mut self) -> f32;
}

impl Output {
    /// `make` is given the device's rate, and may be called twice.
    fn open<F: Frames, Kept>(
        block: u32,
        make: impl Fn(f64) -> Result<(Kept, F), SpeakerError>,
    ) -> Result<(Kept, Output), SpeakerError> {
        let device = cpal::default_host().default_output_device().ok_or(SpeakerError::Missing)?;
        let usual = device.default_output_config().map_err(|error| match error.kind() {
            ErrorKind::DeviceNotAvailable => SpeakerError::Missing,
            _ => error.into(),
        })?;
        let start = match usual.sample_format() {
            SampleFormat::F32 => Output::start::<f32, F>,
            SampleFormat::F64 => Output::start::<f64, F>,
            SampleFormat::I16 => Output::start::<i16, F>,
            SampleFormat::I24 => Output::start::<cpal::I24, F>,
            SampleFormat::I32 => Output::start::<i32, F>,
            SampleFormat::U8 => Output::start::<u8, F>,
            SampleFormat::U16 => Output::start::<u16, F>,
            other => return Err(SpeakerError::Format(other)),
        };
        let attempt = |config: StreamConfig| {
            let (kept, frames) = make(f64::from(config.sample_rate))?;
            Ok((kept, start(&device, config, frames)?))
        };
        attempt(StreamConfig { buffer_size: BufferSize::Fixed(block), ..usual.config() })
            .or_else(|_| attempt(usual.config()))
    }

    fn start<T: SizedSample + FromSample<f32>, F: Frames>(
        device: &cpal::Device,
        config: StreamConfig,
        mut frames: F,
    ) -> Result<Output, SpeakerError> {
        let channels = usize::from(config.channels).max(1);
        let fill = move |block: &mut [T], _: &cpal::OutputCallbackInfo| {
            frames.begin_block(block.len() / channels);
            for frame in block.chunks_mut(channels) {
                frame.fill(T::from_sample(frames.next_frame()));
            }
        };
        let is_lost = Arc::new(AtomicBool::new(false));
        let lost = is_lost.clone();
        let on_error = move |error: cpal::Error| {
            if matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated)
            {
                lost.store(true, Ordering::Relaxed);
            }
        };
        let stream = device.build_output_stream(config, fill, on_error, None)?;
        stream.play()?;
        Ok(Output { is_lost, _stream: stream })
    }
}

/// Plays what a game has made.
pub struct Speaker {
    queue: Producer<i16>,
    output: Output,
}

impl Speaker {
    /// Can take a while, so it is not for the UI thread.
    pub fn open() -> Result<Speaker, SpeakerError> {
        Output::open(DEVICE_BLOCK, Feed::new).map(|(queue, output)| Speaker { queue, output })
    }

    /// Queues samples at 22050 Hz. When they stop coming, the sound fades by itself.
    pub fn play(&mut self, samples: &[i16], volume: f32) {
        for &sample in samples {
            // The queue is full only when the device has stopped taking any.
            let _ = self.queue.push((f32::from(sample) * volume) as i16);
        }
    }

    /// Whether the device has been unplugged, so that another should be opened.
    pub fn is_lost(&self) -> bool {
        self.output.is_lost.load(Ordering::Relaxed)
    }
}

/// Has samples made only as the device needs them, so that no queue delays a key.
pub struct Monitor(Output);

impl Monitor {
    /// Can take a while. `render` fills a slice at 22050 Hz, in the device's callback.
    pub fn open(
        render: impl FnMut(&mut [i16]) + Clone + Send + 'static,
    ) -> Result<Monitor, SpeakerError> {
        let make = |rate| {
            let converter = Converter::new(rate)?;
            let samples = vec![0; converter.input.len()];
            Ok(((), OnDemand { render: render.clone(), samples, converter }))
        };
        Output::open(MONITOR_BLOCK, make).map(|((), output)| Monitor(output))
    }

    pub fn is_lost(&self) -> bool {
        self.0.is_lost.load(Ordering::Relaxed)
    }
}

struct OnDemand<R> {
    render: R,
    samples: Vec<i16>,
    converter: Converter,
}

impl<R: FnMut(&mut [i16]) + Send + 'static> Frames for OnDemand<R> {
    fn next_frame(&mut self) -> f32 {
        self.converter.next_frame(|input| {
            let samples = &mut self.samples[..input.len()];
            (self.render)(samples);
            input.iter_mut().zip(samples).for_each(|(to, from)| *to = f32::from_sample(*from));
        })
    }
}

/// From the console's rate to the device's.
struct Converter {
    resampler: Async<f32>,
    input: Vec<f32>,
    output: [f32; CHUNK],
    taken: usize,
}

impl Converter {
    fn new(device_rate: f64) -> Result<Converter, SpeakerError> {
        let sinc = SincInterpolationParameters::new(64, WindowFunction::Blackman2);
        let ratio = device_rate / SOURCE_RATE;
        let resampler =
            Async::new_sinc(ratio, 1.0 + 2.0 * MOST_BEND, &sinc, CHUNK, 1, FixedAsync::Output)?;
        let input = vec![0.0; resampler.input_frames_max()];
        Ok(Converter { resampler, input, output: [0.0; CHUNK], taken: CHUNK })
    }

    fn next_frame(&mut self, fill: impl FnOnce(&mut [f32])) -> f32 {
        if self.taken == CHUNK {
            self.taken = 0;
            if self.resample(fill).is_none() {
                self.output.fill(0.0);
            }
        }
        self.taken += 1;
        self.output[self.taken - 1].clamp(-1.0, 1.0)
    }

    fn resample(&mut self, fill: impl FnOnce(&mut [f32])) -> Option<(usize, usize)> {
        let count = self.resampler.input_frames_next();
        fill(&mut self.input[..count]);
        let input = InterleavedSlice::new(&self.input[..count], 1, count).ok()?;
        let mut output = InterleavedSlice::new_mut(&mut self.output[..], 1, CHUNK).ok()?;
        self.resampler.process_into_buffer(&input, &mut output, None).ok()
    }
}

/// The device's end of a game's queue.
struct Feed {
    queue: Consumer<i16>,
    device_rate: f64,
    converter: Converter,
    is_flowing: bool,
    /// How many samples more than wanted have been waiting, averaged over about a second.
    surplus: f64,
    /// Rises to 1 after a gap, mixing the queue's samples in over `last`.
    fade: f32,
    last: f32,
}

impl Feed {
    fn new(device_rate: f64) -> Result<(Producer<i16>, Feed), SpeakerError> {
        let (producer, queue) = RingBuffer::new(4 * SOURCE_RATE as usize);
        let converter = Converter::new(device_rate)?;
        let (surplus, fade, last) = (0.0, 0.0, 0.0);
        Ok((
            producer,
            Feed { queue, device_rate, converter, is_flowing: false, surplus, fade, last },
        ))
    }
}

impl Frames for Feed {
    /// The game runs by the computer's clock and the device by its own, so the speed is bent
    /// slightly to keep the queue at one length.
    fn begin_block(&mut self, frames: usize) {
        let seconds = frames as f64 / self.device_rate;
        let wanted = CUSHION + (seconds * SOURCE_RATE) as usize;
        let waiting = self.queue.slots();
        if waiting > wanted + LONGEST_BACKLOG {
            self.queue.read_chunk(waiting - wanted).into_iter().for_each(|late| late.commit_all());
            self.fade = 0.0;
        }
        self.is_flowing |= waiting >= wanted;
        let surplus = if self.is_flowing { self.queue.slots() as f64 - wanted as f64 } else { 0.0 };
        self.surplus += (surplus - self.surplus) * seconds.min(1.0);
        let bend = (self.surplus / SOURCE_RATE / 5.0).clamp(-MOST_BEND, MOST_BEND);
        // The resampler was made for twice this range.
        let _ = self.converter.resampler.set_resample_ratio_relative(1.0 - bend, true);
    }

    /// Never jumps: into a gap the last level sinks to zero, and out of one the samples fade in.
    fn next_frame(&mut self) -> f32 {
        self.converter.next_frame(|input| {
            for level in input {
                let sample = if self.is_flowing { self.queue.pop().ok() } else { None };
                self.is_flowing = sample.is_some();
                self.fade = if self.is_flowing { (self.fade + FADE_STEP).min(1.0) } else { 0.0 };
                let sunk = self.last - self.last.clamp(-FADE_STEP, FADE_STEP);
                self.last = sunk + (sample.map_or(0.0, f32::from_sample) - sunk) * self.fade;
                *level = self.last;
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    const RATE: usize = 48000;

    /// A 441 Hz tone, made a tick at a time at `speed` times the device's clock while `is_made`.
    /// Returns what the device got, and what was left waiting.
    fn listen(seconds: usize, speed: f64, is_made: impl Fn(f64) -> bool) -> (Vec<f32>, usize) {
        let (mut queue, mut feed) = Feed::new(RATE as f64).unwrap();
        let (mut heard, mut made) = (Vec::new(), 0);
        while heard.len() < seconds * RATE {
            let now = heard.len() as f64 / RATE as f64;
            let due = ((now * speed * 60.0).floor() * SOURCE_RATE / 60.0) as usize;
            for index in (made..due).filter(|_| is_made(now)) {
                queue.push(((index as f64 * TAU / 50.0).sin() * 16384.0) as i16).unwrap();
            }
            made = due;
            feed.begin_block(512);
            heard.extend((0..512).map(|_| feed.next_frame()));
        }
        (heard, feed.queue.slots())
    }

    fn steepest(sound: &[f32]) -> f32 {
        sound.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max)
    }

    #[test]
    fn clocks_that_differ_cause_neither_gaps_nor_lag() {
        for speed in [0.998, 1.002] {
            let (heard, waiting) = listen(25, speed, |_| true);
            let is_loud = |cycle: &[f32]| cycle.iter().any(|&level| level > 0.49);
            assert!(heard[RATE..].chunks_exact(110).all(is_loud), "a gap at {speed}");
            assert!(waiting < 2 * CUSHION, "{waiting} samples wait at {speed}");
        }
    }

    #[test]
    fn a_pause_fades_out_and_in_without_a_click() {
        let (heard, _) = listen(3, 1.0, |now| !(1.0..2.0).contains(&now));
        assert!(heard[RATE * 3 / 2..RATE * 2].iter().all(|&level| level == 0.0));
        assert!(steepest(&heard) < 1.1 * steepest(&heard[RATE / 2..RATE]));
    }
}
