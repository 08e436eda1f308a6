//! Where on the hand the patch lies.

use std::sync::LazyLock;

use glam::{Affine2, Mat2, Vec2};

use super::SIDE;
use crate::frame::Mask;
use crate::hand::Landmarks;

/// The wrist, the thumb's base and the knuckles of a mean right palm. The knuckles' centre is the origin, and the
/// wrist is one away.
const MEAN_HAND: [(usize, Vec2); 6] = [
    (0, Vec2::new(0.0, 1.0)),
    (1, Vec2::new(0.36, 0.82)),
    (5, Vec2::new(0.35, -0.07)),
    (9, Vec2::new(0.11, -0.09)),
    (13, Vec2::new(-0.12, -0.01)),
    (17, Vec2::new(-0.34, 0.17)),
];
/// The patch's top left corner and its side, on the mean hand.
const CORNER: Vec2 = Vec2::new(-0.52, -0.19);
const SPAN: f32 = 1.12;
/// The whole palm, clockwise on the mean hand: from the bases of the fingers to the wrist, with the ball of the thumb.
const OUTLINE: [[f32; 2]; 10] = [
    [-0.42, 0.08],
    [-0.15, -0.14],
    [0.15, -0.19],
    [0.42, -0.14],
    [0.51, 0.25],
    [0.56, 0.55],
    [0.45, 0.82],
    [0.15, 0.93],
    [-0.25, 0.92],
    [-0.43, 0.65],
];

fn outline_in_patch() -> [Vec2; 10] {
    OUTLINE.map(|point| (Vec2::from(point) - CORNER) / SPAN * SIDE as f32 - 0.5)
}

/// The patch's pixels within the palm's outline, which is convex.
pub static PALM: LazyLock<Mask> = LazyLock::new(|| {
    let corners = outline_in_patch();
    let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
    Mask::from_fn(SIDE, SIDE, |x, y| {
        edges().all(|(from, to)| (to - from).perp_dot(Vec2::new(x as f32, y as f32) - from) >= 0.0)
    })
});

/// The same without its rim, which may lie beside the hand.
pub static INNER_PALM: LazyLock<Mask> = LazyLock::new(|| Mask::above(&PALM.to_plane().blur(3.0), 0.96));

/// Maps the patch's pixels into the frame.
pub fn to_frame(landmarks: &Landmarks) -> Affine2 {
    let step = SPAN / SIDE as f32;
    fit(MEAN_HAND.iter().map(|&(joint, mean)| (mean, landmarks.points[joint], 1.0)))
        * Affine2::from_scale_angle_translation(Vec2::splat(step), 0.0, CORNER + step / 2.0)
}

/// The outline of the part of the hand that is compared, in the frame.
pub fn outline(landmarks: &Landmarks) -> [Vec2; 10] {
    let to_frame = to_frame(landmarks);
    outline_in_patch().map(|corner| to_frame.transform_point2(corner))
}

/// How many of the frame's pixels the patch spans.
pub fn span(to_frame: Affine2) -> f32 {
    SIDE as f32 * to_frame.matrix2.determinant().abs().sqrt()
}

/// The least-squares affine map from the first point of each pair to the second. Each pair comes with its weight.
pub fn fit(pairs: impl Iterator<Item = (Vec2, Vec2, f32)> + Clone) -> Affine2 {
    let total: f32 = pairs.clone().map(|pair| pair.2).sum();
    let from_centre = pairs.clone().map(|pair| pair.0 * pair.2).sum::<Vec2>() / total;
    let to_centre = pairs.clone().map(|pair| pair.1 * pair.2).sum::<Vec2>() / total;
    let outer = |a: Vec2, b: Vec2| Mat2::from_cols(a * b.x, a * b.y);
    let (mut spread, mut cross) = (Mat2::ZERO, Mat2::ZERO);
    for (from, to, weight) in pairs {
        spread += outer((from - from_centre) * weight, from - from_centre);
        cross += outer((to - to_centre) * weight, from - from_centre);
    }
    let linear = cross * spread.inverse();
    Affine2::from_mat2_translation(linear, to_centre - linear * from_centre)
}
