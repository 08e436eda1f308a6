//! Moving the joints from one frame to the next without a network: pyramidal Lucas-Kanade (Bouguet, 2000).

use glam::{Mat2, Vec2};

use super::VideoFrame;
use crate::frame::Plane;

/// The side of the finest level. A finger is then about six pixels wide.
const PIXELS: usize = 96;
const LEVELS: usize = 3;
/// The window spans this many times the joints' box, which leaves the hand room to move.
const MARGIN: f32 = 1.5;
/// A joint is followed by the pixels within this reach, which takes in both edges of a finger.
const REACH: i32 = 4;
const SPOT: usize = ((2 * REACH + 1) * (2 * REACH + 1)) as usize;
const ITERATIONS: usize = 5;
/// Added to the gradients' matrix, so that a joint on smooth skin or a straight edge keeps the coarser level's guess.
const DAMPING: f32 = 60.0;

/// A square round the hand, as the last frame showed it. All places are in the camera's pixels.
pub struct Flow {
    corner: Vec2,
    /// The side of a pixel of the finest level.
    step: f32,
    pyramid: Vec<Plane>,
}

impl Flow {
    pub fn around(joints: &[Vec2], video: &VideoFrame) -> Self {
        let (low, high) = joints.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let side = (MARGIN * (high - low).max_element()).max(1.0);
        let (corner, step) = ((low + high - side) / 2.0, side / PIXELS as f32);
        Self { corner, step, pyramid: pyramid(video, corner, step) }
    }

    /// Moves `joints` to where the new frame shows them.
    pub fn advance(&mut self, joints: &mut [Vec2], video: &VideoFrame) {
        let next = pyramid(video, self.corner, self.step);
        for joint in joints {
            let (at, mut shift) = ((*joint - self.corner) / self.step, Vec2::ZERO);
            for level in (0..LEVELS).rev() {
                shift = refine(&self.pyramid[level], &next[level], at / (1 << level) as f32, 2.0 * shift);
            }
            *joint += shift * self.step;
        }
        self.pyramid = next;
    }
}

fn pyramid(video: &VideoFrame, corner: Vec2, step: f32) -> Vec<Plane> {
    let (pixels, last) = (video.frame.pixels(), video.frame.size() - 1.0);
    // Four green samples for each pixel cost the same at any resolution, and are enough against aliasing.
    let finest = Plane::from_fn(PIXELS, PIXELS, |x, y| {
        let taps = [(-0.25, -0.25), (0.25, -0.25), (-0.25, 0.25), (0.25, 0.25)].map(|(right, down)| {
            let at = (corner + Vec2::new(x as f32 + right, y as f32 + down) * step) / video.scale + 0.5;
            let at = at.max(Vec2::ZERO).min(last).as_uvec2();
            f32::from(pixels[(at.x, at.y)][1])
        });
        taps.iter().sum::<f32>() / 4.0
    });
    let mut levels = vec![finest];
    for level in 1..LEVELS {
        let smooth = levels[level - 1].blur(1.0);
        levels.push(Plane::from_fn(PIXELS >> level, PIXELS >> level, |x, y| smooth[(2 * x, 2 * y)]));
    }
    levels
}

/// Improves a guess at how far the spot at `at` moved between two planes.
fn refine(before: &Plane, after: &Plane, at: Vec2, mut shift: Vec2) -> Vec2 {
    let was = spot(before, at);
    let [right, below] = [Vec2::X, Vec2::Y].map(|axis| (spot(before, at + axis / 2.0), spot(before, at - axis / 2.0)));
    let slopes: [Vec2; SPOT] = std::array::from_fn(|i| Vec2::new(right.0[i] - right.1[i], below.0[i] - below.1[i]));
    let spread = slopes.iter().fold(Mat2::IDENTITY * DAMPING, |sum, &s| sum + Mat2::from_cols(s * s.x, s * s.y));
    let inverse = spread.inverse();
    for _ in 0..ITERATIONS {
        let is = spot(after, at + shift);
        let change = inverse * (0..SPOT).map(|i| slopes[i] * (was[i] - is[i])).sum::<Vec2>();
        shift += change.clamp_length_max(2.0);
        if change.length() < 0.05 {
            break;
        }
    }
    shift
}

/// The levels round a point, less their mean, so that flickering light is not taken for movement.
fn spot(plane: &Plane, at: Vec2) -> [f32; SPOT] {
    let side = 2 * REACH + 1;
    let levels: [f32; SPOT] = std::array::from_fn(|i| {
        plane.at(at + Vec2::new((i as i32 % side - REACH) as f32, (i as i32 / side - REACH) as f32))
    });
    let mean = levels.iter().sum::<f32>() / SPOT as f32;
    levels.map(|level| level - mean)
}

#[cfg(test)]
mod tests {
    use image::{Rgb, RgbImage};
    use proptest::prelude::*;

    use super::*;
    use crate::frame::Frame;

    fn ripples(shift: Vec2, scale: f32, light: f32) -> Frame {
        let side = (240.0 / scale) as u32;
        let picture = RgbImage::from_fn(side, side, |x, y| {
            let at = Vec2::new(x as f32, y as f32) * scale - shift;
            let waves = (at.x / 17.0).sin() + (at.y / 19.0).sin() + (at.x / 6.0).sin() * (at.y / 7.0).sin();
            Rgb([(light + 30.0 * waves) as u8; 3])
        });
        Frame::new(picture).unwrap()
    }

    proptest! {
        #![proptest_config(crate::seeded(16))]
        #[test]
        fn joints_move_with_the_picture_through_a_change_of_light_and_resolution(x in -12f32..12.0, y in -12f32..12.0) {
            let (start, shift) = ([Vec2::new(60.0, 70.0), Vec2::new(120.0, 120.0), Vec2::splat(180.0)], Vec2::new(x, y));
            let (first, second) = (ripples(Vec2::ZERO, 1.0, 110.0), ripples(shift, 2.0, 140.0));
            let mut joints = start;
            Flow::around(&joints, &VideoFrame { frame: &first, scale: 1.0, time: 0.0 })
                .advance(&mut joints, &VideoFrame { frame: &second, scale: 2.0, time: 0.0 });
            for (from, to) in start.iter().zip(joints) {
                prop_assert!(to.distance(from + shift) < 1.5, "{from} went to {to}");
            }
        }
    }
}
