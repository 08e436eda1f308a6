//! What can be rebuilt from a template, and what a copy of a hand scores.

use super::describing::rebuilt;
use super::palm::reference_patch;
use super::scene::greys;
use super::{Lesson, Scene};
use crate::Result;
use crate::hand::normalise::{Normalised, Wrist};
use crate::hand::{Patch, patch};
use crate::methods::palm::{self, CELLS, Encoder, LAYERS};
use crate::score::Score;

pub fn template(lesson: &Lesson) -> Result<Scene> {
    let specimen = lesson.reference()?;
    let hand = lesson.kept("normalised", &[], || specimen.sample(lesson.networks).get::<Normalised>())?;
    let (grey, diagonals) = (Wrist::Taper.finish(&hand.grey), lesson.controls.count("diagonals", 1..=44));
    let (encoder, patch) = (Encoder::default(), reference_patch(lesson)?);
    let code = encoder.encode(&patch);
    // Each layer is a band of the palm's detail, so their sum is a palm of sorts, which is encoded like any other.
    let sum = (1..LAYERS).fold(code.picture(0), |sum, layer| sum.zip(&code.picture(layer), |a, b| a + b));
    let levels = sum.warp(patch::SIDE, patch::SIDE, |at| at * CELLS as f32 / patch::SIDE as f32);
    let forged = Patch { levels, ..Patch::clone(&patch) };

    let mut scene = Scene::default();
    scene.add("hand", greys(&grey, [0.0, 1.35]));
    scene.add("dct", greys(&rebuilt(&grey, diagonals), [0.0, 1.35]));
    scene.add("code", forged.levels.to_picture());
    scene.number("forged", palm::score(&code, &encoder.encode(&forged)).0);
    scene.number("coefficients", (diagonals * (diagonals + 1) / 2) as f64);
    Ok(scene)
}

pub fn print(lesson: &Lesson) -> Result<Scene> {
    let print = lesson.probe()?.printed(lesson.controls.count("dots", 24..=480));
    let (encoder, reference) = (Encoder::default(), reference_patch(lesson)?);

    let mut scene = Scene::default();
    scene.add("reference", lesson.reference()?.pixels());
    scene.add("print", print.pixels());
    scene.number("threshold", Score::DEFAULT_THRESHOLD.0);
    // A print that is too coarse is refused, and has no score.
    if let Ok(patch) = Patch::usable(&print.outline_sample(lesson.networks)) {
        let score = palm::score(&encoder.encode(&reference), &encoder.encode(&patch));
        scene.number("score", score.0);
        scene.number("accepted", u8::from(score >= Score::DEFAULT_THRESHOLD));
    }
    Ok(scene)
}
