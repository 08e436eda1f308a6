//! Which of a patch's pixels show the palm's skin, and hiding the others from the filters.

use glam::{Affine2, Vec2};

use super::{SIDE, placement};
use crate::frame::{Frame, Mask, Plane};
use crate::hand::Landmarks;
use crate::hand::landmarks::FINGERS;
use crate::hand::silhouette::seeded::Outlines;

/// A level this high has been clipped by the camera, with whatever lines it had.
const GLARE: f32 = 252.0;
/// Half a finger's width, in the patch's pixels.
const FINGER_RADIUS: f32 = 12.0;

#[inline]
fn pixel(x: usize, y: usize) -> Vec2 {
    Vec2::new(x as i32 as f32, y as i32 as f32)
}

/// The pixels that are not burnt out.
pub fn exposed(levels: &Plane) -> Mask {
    // A lone white pixel, as in a picture whose contrast was stretched, is no glare.
    let glare = levels.blur(1.0);
    Mask::from_fn(SIDE, SIDE, |x, y| glare[(x, y)] < GLARE)
}

pub fn in_frame(frame: &Frame, to_frame: Affine2) -> Mask {
    Mask::from_fn(SIDE, SIDE, |x, y| frame.contains(to_frame.transform_point2(pixel(x, y))))
}

/// The pixels well inside both the frame and the hand. Its rim is shaded much alike on every hand, and so is left out.
pub fn inside(frame: &Frame, hand: &Outlines, to_frame: Affine2) -> Mask {
    Mask::above(&hand.mask_in(SIDE, SIDE, to_frame).and(&in_frame(frame, to_frame)).to_plane().blur(1.0), 0.93)
}

/// The pixels that no folded thumb or finger lies over.
pub fn uncovered(landmarks: &Landmarks, to_frame: Affine2) -> Mask {
    let joints = landmarks.points.map(|point| to_frame.inverse().transform_point2(point));
    // Fingers that point away from the palm never reach into it, and are left out of the test.
    let folded = FINGERS.iter().filter(|finger| placement::PALM.contains(joints[finger[3]]));
    let bones: Vec<_> = folded.flat_map(|finger| [1, 2].map(|i| (joints[finger[i]], joints[finger[i + 1]]))).collect();
    Mask::from_fn(SIDE, SIDE, |x, y| {
        bones.iter().all(|&(from, to)| {
            let along = ((pixel(x, y) - from).dot(to - from) / from.distance_squared(to).max(1.0)).clamp(0.0, 1.0);
            from.lerp(to, along).distance(pixel(x, y)) > FINGER_RADIUS
        })
    })
}

/// Continues the skin's shading smoothly over all other pixels, so that no edge there rings into the code.
pub fn fill(levels: &Plane, skin: &Mask) -> Plane {
    if skin.area() == SIDE * SIDE {
        return levels.clone();
    }
    let weights = skin.to_plane();
    let known = levels.zip(&weights, |level, weight| level * weight);
    let mean = known.mean() / weights.mean().max(1e-6);
    let mut guess = levels.map(|_| mean);
    for sigma in [8.0, 2.5] {
        // Where there is hardly any skin within reach, the wider guess stands.
        const PRIOR: f32 = 0.002;
        let sums = known.blur(sigma).zip(&guess, |sum, guess| sum + PRIOR * guess);
        guess = sums.zip(&weights.blur(sigma), |sum, weight| sum / (weight + PRIOR));
    }
    Plane::from_fn(SIDE, SIDE, |x, y| if skin.get(x, y) { levels[(x, y)] } else { guess[(x, y)] })
}
