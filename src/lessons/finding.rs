//! From pixels to a hand in the standard pose.

use std::rc::Rc;

use glam::{Affine2, Vec2};

use super::scene::greys;
use super::specimen::Specimen;
use super::{Lesson, Scene, studio};
use crate::Result;
use crate::frame::{Frame, Mask, Plane};
use crate::hand::normalise::{Normalised, Posture, SIDE, Skin, Wrist};
use crate::hand::silhouette::tone::Tone;
use crate::hand::{Anatomy, Finder, Silhouette, contour};
use crate::synth::{Backdrop, Pose, Shot};

const TONES: [f32; 2] = [-0.5, 1.5];
const BARS: usize = 80;

pub fn threshold(lesson: &Lesson) -> Result<Scene> {
    let choice = lesson.controls.count("backdrop", 0..=2);
    let backdrop = [Backdrop::Dark, Backdrop::Room(3), Backdrop::SkinWall][choice];
    let specimen = lesson.posed("before a backdrop", &[choice as f32], Shot { backdrop, ..studio(1) })?;
    let stages = lesson.kept("tone", &[choice as f32], || {
        let sample = specimen.outline_sample(lesson.networks);
        Ok((sample.get::<Tone>()?, sample.get::<Silhouette>()?, sample.get::<Anatomy>().ok()))
    })?;
    let (tone, silhouette, anatomy) = &*stages;
    let hand = specimen.truth.as_ref().unwrap_or(&silhouette.mask);
    let level = lesson.controls.number("level", TONES[0]..=TONES[1]);
    let kept = Mask::above(&tone.plane, level);

    let mut bars = [[0.0; BARS]; 2];
    for (value, &member) in tone.plane.values().iter().zip(hand.image().iter()) {
        let bar = ((value - TONES[0]) / (TONES[1] - TONES[0]) * BARS as f32) as usize;
        bars[usize::from(member != 0)][bar.min(BARS - 1)] += 1.0;
    }
    let overlap_from = |bar: usize| {
        bars[1][bar..].iter().sum::<f32>() / (bars[1].iter().sum::<f32>() + bars[0][bar..].iter().sum::<f32>())
    };

    let mut scene = Scene::default();
    scene.add("photo", specimen.pixels()).lines("outline", anatomy.iter().map(|it| it.contour.clone()));
    scene.add("kept", kept.image().clone());
    scene.series("span", TONES);
    scene.series("background", bars[0]);
    scene.series("hand", bars[1]);
    scene.number("otsu", tone.otsu_level());
    scene.number("overlap", kept.intersection_over_union(hand));
    scene.number("best", (0..BARS).map(overlap_from).fold(0.0, f32::max));
    scene.number("seeded", u8::from(silhouette.finder == Finder::Seeded));
    Ok(scene)
}

fn spread(spread: f32, seed: u64) -> Shot {
    Shot { pose: Pose { spread, ..Pose::OPEN }, ..studio(seed) }
}

pub fn anatomy(lesson: &Lesson) -> Result<Scene> {
    let apart = lesson.controls.share("spread");
    let specimen = lesson.posed("spread", &[apart], spread(apart, 1))?;
    let anatomy = lesson.kept("anatomy", &[apart], || specimen.outline_sample(lesson.networks).get::<Anatomy>())?;
    let last = (anatomy.contour.len() - 1) as f32;
    let place = (lesson.controls.share("place") * last) as usize;
    let (at, profile) = (anatomy.contour[place], anatomy.radial_profile());

    let mut scene = Scene::default();
    scene
        .add("photo", specimen.pixels())
        .line("outline", anatomy.contour.clone())
        .lines("axis", anatomy.fingers.map(|finger| [finger.base, anatomy.contour[finger.tip]]))
        .line("pointer", [anatomy.wrist, at])
        .dots("tip", (0..5).map(|finger| anatomy.tip(finger)))
        .dots("valley", (0..4).map(|valley| anatomy.valley(valley)))
        .dots("pointer", [anatomy.wrist, at]);
    scene.series("tips", anatomy.tips.map(|tip| tip as f32));
    scene.series("valleys", anatomy.valleys.map(|valley| valley as f32));
    scene.number("place", place as f32);
    scene.number("distance", profile[place]);
    scene.series("profile", profile);
    Ok(scene)
}

/// A polished ring mirrors the dark backdrop at its sides, and so leaves a dent in each side of the silhouette.
fn with_a_ring(lesson: &Lesson) -> Result<Rc<Specimen>> {
    lesson.room.photo.clone().map_or_else(
        || {
            lesson.kept("with a ring", &[], || {
                let (hand, shot) = (lesson.synthetic_hand()?, Shot { ring: true, ..spread(0.3, 1) });
                let mut pixels = hand.render(&shot).frame.pixels().clone();
                for point in hand.surface(&shot).points.iter().filter(|point| point.on_ring) {
                    let lit = (1.0 - (point.normal.x.abs() - 0.4) / 0.3).clamp(0.12, 1.0);
                    let pixel = pixels.get_pixel_mut(point.pixel.0 as u32, point.pixel.1 as u32);
                    pixel.0 = pixel.0.map(|level| (f32::from(level) * lit) as u8);
                }
                Ok(Specimen::new(Frame::new(pixels)?))
            })
        },
        Ok,
    )
}

pub fn pose(lesson: &Lesson) -> Result<Scene> {
    let share = lesson.controls.share("share");
    let specimen = with_a_ring(lesson)?;
    let stages = lesson.kept("posture", &[], || {
        let sample = specimen.outline_sample(lesson.networks);
        Ok((sample.get::<Posture>()?, sample.get::<Skin>()?, sample.get::<Anatomy>()?, sample.get::<Silhouette>()?))
    })?;
    let (posture, skin, anatomy, silhouette) = &*stages;
    let other = lesson.kept("other posture", &[], || match lesson.room.photo {
        Some(_) => Ok(None),
        None => {
            let again = Specimen::of(lesson.synthetic_hand()?.render(&spread(1.1, 2)));
            Ok(again.outline_sample(lesson.networks).get::<Posture>().ok())
        }
    })?;
    let sample = specimen.outline_sample(lesson.networks).with(Posture::clone(posture)).with(Skin::clone(skin));
    let hand = Normalised::partly(&sample, share)?;
    let outline = posture.contour_at(share);

    let mut scene = Scene::default();
    let pivots = posture.motions.map(|motion| motion.pivot + motion.shift * share);
    scene.add("hand", greys(&Wrist::Taper.finish(&hand.grey), [0.0, 1.35])).dots("tip", pivots);
    let both = scene.add("both", greys(&Plane::new(SIDE, SIDE), [-1.0, 15.0])).line("outline", outline.clone());
    if let Some(other) = &*other {
        let second = other.contour_at(share);
        both.line("second", second.clone());
        let [a, b] = [&outline, &second].map(|line| Mask::from_image(contour::fill(line, SIDE, SIDE).to_picture()));
        scene.number("overlap", a.intersection_over_union(&b));
    }
    ring(&mut scene, &specimen, anatomy, &silhouette.mask, share);
    let turns = posture.motions.iter().map(|motion| (motion.turn * share).abs().to_degrees());
    scene.number("turn", turns.fold(0.0, f32::max));
    Ok(scene)
}

/// The ring finger's base from close by, with its edge part of the way from the mask's to the mended one.
fn ring(scene: &mut Scene, specimen: &Specimen, anatomy: &Anatomy, mask: &Mask, share: f32) {
    const CLOSE_UP: usize = 240;
    let finger = anatomy.fingers[3];
    let (middle, side) = (finger.base + finger.direction * 0.25 * finger.length, 2.4 * finger.width);
    let to_frame = Affine2::from_scale_angle_translation(Vec2::splat(side / CLOSE_UP as f32), 0.0, middle - side / 2.0);
    let picture = image::RgbImage::from_fn(CLOSE_UP as u32, CLOSE_UP as u32, |x, y| {
        specimen.frame.colour_at(to_frame.transform_point2(Vec2::new(x as f32, y as f32))).map(|it| it as u8).into()
    });
    let mended = &anatomy.contour[finger.start..=finger.end];
    let nearest = |points: &[Vec2], to: Vec2| {
        (0..points.len()).min_by(|&a, &b| points[a].distance(to).total_cmp(&points[b].distance(to))).unwrap_or(0)
    };
    let mut traced = contour::trace(mask, anatomy.centre);
    let wrist = nearest(&traced, anatomy.wrist);
    traced.rotate_left(wrist);
    let [a, b] = [finger.start, finger.end].map(|place| nearest(&traced, anatomy.contour[place]));
    let edge = contour::smooth(&traced[a.min(b)..a.max(b)], 2).into_iter();
    let moved = |at: Vec2| to_frame.inverse().transform_point2(at.lerp(mended[nearest(mended, at)], share));
    scene.add("ring", picture).line("outline", edge.map(moved));
}
