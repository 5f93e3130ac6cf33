//! Records what the window shows of the flock, in real time. A thread encodes it, so that frames go on.

use std::{
    collections::VecDeque,
    path::PathBuf,
    sync::mpsc::{Receiver, SyncSender, sync_channel},
    thread::JoinHandle,
    time::Instant,
};

use anyhow::{Context, Result, anyhow};
use glam::UVec2;
use image::{RgbaImage, imageops};

use super::files::free_path;
use crate::{
    Readback,
    output::{
        OutputFile,
        film::{Animation, Codec, Sink, Video},
    },
    render::{Frame, Picture},
    scenario::Colour,
    viewer::Studio,
};

const VIDEO_RATE: f64 = 30.0;
/// A GIF takes long to encode, and much room.
const GIF_RATE: f64 = 15.0;
const GIF_SIDE: f32 = 640.0;
const QUALITY: u8 = 75;
/// The most pictures that wait for the GPU, and for the encoder. With more, a frame is left out and the next repeated.
const MOST_WAITING: usize = 3;

/// A picture, and its time in seconds.
type Shot<T> = (f64, T);

pub(super) struct ClipRecorder {
    began: Instant,
    /// The time from which the next picture is due.
    due: f64,
    asked: VecDeque<Shot<Readback<Picture>>>,
    /// `None` once the clip is finished.
    shots: Option<SyncSender<Shot<Picture>>>,
    encoder: JoinHandle<Result<String>>,
}

impl ClipRecorder {
    pub fn start(studio: &Studio) -> Self {
        let ((shots, receiver), mut frame) = (sync_channel(MOST_WAITING), studio.camera().frame.clone());
        let background = studio.simulation().scenario().look.background;
        frame.size = frame.unhidden()[1];
        let encoder = std::thread::spawn(move || encode(&receiver, frame, background));
        Self { began: Instant::now(), due: 0.0, asked: VecDeque::new(), shots: Some(shots), encoder }
    }

    pub fn is_filming(&self) -> bool {
        self.shots.is_some()
    }

    /// Whether the encoder has ended, well or not.
    pub fn is_done(&self) -> bool {
        self.encoder.is_finished()
    }

    /// Call it after each frame.
    pub fn follow(&mut self, studio: &mut Studio) -> Result<()> {
        let Some(shots) = &self.shots else { return Ok(()) };
        while let Some((time, asked)) = self.asked.front_mut()
            && let Some(picture) = asked.poll()?
        {
            drop(shots.try_send((*time, picture)));
            self.asked.pop_front();
        }
        let now = self.began.elapsed().as_secs_f64();
        if now >= self.due && self.asked.len() < MOST_WAITING {
            self.asked.push_back((now, studio.screenshot()?));
            self.due = ((now * VIDEO_RATE).floor() + 1.0) / VIDEO_RATE;
        }
        Ok(())
    }

    pub fn finish(&mut self) {
        let arrived = self.asked.drain(..).filter_map(|(time, asked)| Some((time, asked.wait().ok()?)));
        let (last, shots): (Vec<_>, _) = (arrived.collect(), self.shots.take());
        // The encoder may be busy.
        std::thread::spawn(move || last.into_iter().try_for_each(|shot| shots.as_ref()?.send(shot).ok()));
    }

    /// Waits for the file, and gives what to tell the user.
    pub fn outcome(mut self) -> Result<String> {
        self.finish();
        self.encoder.join().map_err(|_| anyhow!("the clip's encoder has crashed"))?
    }
}

struct Encoding {
    sink: Box<dyn Sink>,
    size: UVec2,
    rate: f64,
    path: PathBuf,
}

fn video(mut frame: Frame) -> Result<Encoding> {
    frame.size = (frame.size / 2 * 2).max(UVec2::splat(2));
    let path = free_path("mp4")?;
    let sink = Box::new(Video::new(OutputFile::create(&path)?, Codec::H264, &frame, VIDEO_RATE, QUALITY)?);
    Ok(Encoding { sink, size: frame.size, rate: VIDEO_RATE, path })
}

fn gif(size: UVec2, background: Colour) -> Result<Encoding> {
    let size = (size.as_vec2() * (GIF_SIDE / size.max_element() as f32).min(1.0)).ceil().as_uvec2();
    let path = free_path("gif")?;
    let sink = Box::new(Animation::new(OutputFile::create(&path)?, size.into(), GIF_RATE, QUALITY, background)?);
    Ok(Encoding { sink, size, rate: GIF_RATE, path })
}

fn encode(shots: &Receiver<Shot<Picture>>, frame: Frame, background: Colour) -> Result<String> {
    let (mut encoding, advice) = match video(frame.clone()) {
        Ok(video) => (video, ""),
        Err(_) => (gif(frame.size, background)?, ". With ffmpeg on the PATH, a clip is a full-size MP4"),
    };
    let mut frames = 0.0;
    for (time, picture) in shots {
        let picture = fitted(picture, encoding.size)?;
        while frames <= time * encoding.rate {
            encoding.sink.add(&picture)?;
            frames += 1.0;
        }
    }
    encoding.sink.close()?.finish()?;
    Ok(format!("Saved {}{advice}", encoding.path.display()))
}

/// The middle of a picture, at this size. The window or the panel may have changed since the clip began.
fn fitted(Picture { width, height, pixels }: Picture, size: UVec2) -> Result<Picture> {
    let whole = RgbaImage::from_raw(width, height, pixels.into_flattened()).context("a short picture")?;
    let own = UVec2::new(width, height);
    let scale = (own.as_vec2() / size.as_vec2()).min_element();
    // One odd row more is cut off, not squeezed in.
    let part = if own.cmpge(size).all() && (own - size).max_element() <= 1 {
        size
    } else {
        (size.as_vec2() * scale).ceil().as_uvec2().min(own)
    };
    let corner = (own - part) / 2;
    let middle = imageops::crop_imm(&whole, corner.x, corner.y, part.x, part.y).to_image();
    let scaled = if part == size { middle } else { imageops::resize(&middle, size.x, size.y, imageops::Triangle) };
    Ok(Picture { width: size.x, height: size.y, pixels: scaled.as_chunks().0.to_vec() })
}
