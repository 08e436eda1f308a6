//! Cold fingers, lost by a threshold and found again through the photo.

use super::{Lesson, Scene};
use crate::hand::thermal::{ThermalHand, by_otsu};
use crate::synth::{Shot, Warmth};
use crate::{Input, Result, Sample};

pub fn cold_fingers(lesson: &Lesson) -> Result<Scene> {
    let shot = Shot { width: 400, height: 400, roll: 0.0, ..Shot::new(1).on_table() };
    // The outer fingers cool first.
    let cold = [0.8, 1.0, 0.85, 1.05, 1.2].map(|rate| (rate * lesson.controls.share("cold")).min(1.0));
    let warmth = Warmth { cold, ..Warmth::new(1, 1, &shot) };
    let pair = lesson.synthetic_hand()?.render_pair(&shot, &warmth);
    let frame = pair.frame();
    let sample = Sample::new(&frame, Input::Hand, Some(lesson.networks));
    let (mut scene, hand) = Scene::observed(sample, |sample| sample.get::<ThermalHand>());
    scene.number("alone", by_otsu(&pair.thermal).intersection_over_union(&pair.mask));
    scene.number("carried", hand?.mask.intersection_over_union(&pair.mask));
    scene.number("room", warmth.room);
    scene.number("finger", warmth.skin + cold[1] * (warmth.room - warmth.skin));
    Ok(scene)
}
