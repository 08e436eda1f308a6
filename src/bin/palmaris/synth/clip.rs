//! `palmaris synth clip`

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use glam::Vec3;
use palmaris::frame::{Frame, luma};
use palmaris::synth::Shot;

use super::Participant;
use crate::context::progress;

pub(super) fn write(file: &Path, participant: &Participant, shot: Shot, seconds: u32, fps: u32) -> anyhow::Result<()> {
    anyhow::ensure!(file.extension().is_some_and(|end| end.eq_ignore_ascii_case("y4m")), "a clip's name ends in .y4m");
    anyhow::ensure!((shot.width | shot.height).is_multiple_of(2), "a clip's width and height must be even");
    let mut out = BufWriter::new(File::create(file)?);
    writeln!(out, "YUV4MPEG2 W{} H{} F{fps}:1 Ip A1:1 C420jpeg", shot.width, shot.height)?;
    let (look, bar) = (participant.look, progress("Drawing", seconds as usize));
    for second in 0..seconds {
        let times: Vec<f32> = (0..fps).map(|frame| second as f32 + frame as f32 / fps as f32).collect();
        let frames = palmaris::parallel::map(&times, |&time| {
            let posed = look.posed(shot, time / seconds as f32 * look.pose.len() as f32);
            yuv420(&participant.render(posed.after(time), time).frame)
        });
        for frame in frames {
            writeln!(out, "FRAME")?;
            out.write_all(&frame)?;
        }
        bar.inc(1);
    }
    Ok(out.flush()?)
}

/// The three planes of ITU-R BT.601 video, with colour at half the resolution.
fn yuv420(frame: &Frame) -> Vec<u8> {
    let (pixels, width) = (frame.pixels().as_raw().as_chunks().0, frame.width());
    let colour = |index: usize| {
        let [red, green, blue]: [u8; 3] = pixels[index];
        Vec3::new(red.into(), green.into(), blue.into())
    };
    let greys = (0..pixels.len()).map(|index| (16.5 + luma(colour(index).into()) * (219.0 / 255.0)) as u8);
    let (mut blues, mut reds) = (Vec::new(), Vec::new());
    for row in (0..pixels.len()).step_by(2 * width) {
        for at in (row..row + width).step_by(2) {
            let mean = (colour(at) + colour(at + 1) + colour(at + width) + colour(at + width + 1)) / 4.0;
            let chroma = (mean - luma(mean.into())) * (224.0 / 255.0);
            blues.push((128.5 + chroma.z / 1.772) as u8);
            reds.push((128.5 + chroma.x / 1.402) as u8);
        }
    }
    greys.chain(blues).chain(reds).collect()
}
