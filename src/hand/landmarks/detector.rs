//! What the palm detector is shown, and its raw output as windows that may hold a hand.

use glam::{Affine2, Vec2};

use super::window::Window;
use crate::frame::Frame;

/// The side of the square that the detector was trained on.
const PIXELS: f32 = 192.0;
/// It takes any picture whose sides are multiples of this, and its time goes by the area.
const GRAIN: usize = 32;
/// A box (centre and size) and seven points, for each anchor.
const VALUES: usize = 18;
/// A belief of 0.27. MediaPipe asks for 0.5, but the landmark network checks every candidate anyway.
const MIN_LOGIT: f32 = -1.0;
/// Boxes that overlap by more than this show the same palm.
const SAME_PALM: f32 = 0.3;

struct Palm {
    belief: f32,
    /// The box's centre and size, the wrist, and the middle finger's knuckle.
    shape: [Vec2; 4],
}

impl Palm {
    fn overlap(&self, other: &Self) -> f32 {
        let ([a, a_size, ..], [b, b_size, ..]) = (self.shape, other.shape);
        let shared = (a + a_size / 2.0).min(b + b_size / 2.0) - (a - a_size / 2.0).max(b - b_size / 2.0);
        let shared = shared.max(Vec2::ZERO).element_product();
        shared / (a_size.element_product() + b_size.element_product() - shared)
    }
}

/// The detector misses a hand that fills the frame until it is shown this many times smaller.
const SHRINK: f32 = 1.8;

/// How the detector is shown a frame.
#[derive(Debug, Clone, Copy)]
pub enum DetectorView {
    /// As large as it goes.
    Whole,
    /// Small, which takes a third of the time and misses far hands.
    Quick,
    /// As small, in a wide black border. A hand that is cut off by the frame needs that.
    CloseUp,
}

impl DetectorView {
    /// The picture's size, and its map into the frame.
    pub(super) fn of(self, frame: &Frame) -> ([usize; 2], Affine2) {
        let step = frame.size().max_element() / PIXELS * if matches!(self, Self::Whole) { 1.0 } else { SHRINK };
        let size = if matches!(self, Self::CloseUp) { Vec2::splat(PIXELS) } else { (frame.size() / step).round() };
        let size = size.to_array().map(|side| (side as usize).max(1).next_multiple_of(GRAIN));
        let corner = (frame.size() - 1.0 - Vec2::from(size.map(|side| side as f32)) * step) / 2.0;
        (size, Affine2::from_scale_angle_translation(Vec2::splat(step), 0.0, corner))
    }
}

pub fn belief(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// The anchors' centres: two in each cell of 8 pixels, then six in each cell of 16.
fn anchors([width, height]: [usize; 2]) -> impl Iterator<Item = Vec2> {
    [(8, 2), (16, 6)].into_iter().flat_map(move |(stride, each)| {
        let cells = width / stride;
        (0..cells * (height / stride) * each)
            .map(move |i| (Vec2::new((i / each % cells) as f32, (i / each / cells) as f32) + 0.5) * stride as f32)
    })
}

/// A window for each palm, the most certain first.
pub fn windows(shapes: &[f32], logits: &[f32], size: [usize; 2], to_frame: Affine2) -> Vec<Window> {
    let mut palms: Vec<Palm> = anchors(size)
        .zip(shapes.as_chunks::<VALUES>().0)
        .zip(logits)
        .filter(|&(_, &logit)| logit > MIN_LOGIT)
        .map(|((anchor, raw), logit)| {
            let pair = |i: usize| Vec2::new(raw[2 * i], raw[2 * i + 1]);
            Palm { belief: belief(*logit), shape: [anchor + pair(0), pair(1), anchor + pair(2), anchor + pair(4)] }
        })
        .collect();
    palms.sort_by(|a, b| a.belief.total_cmp(&b.belief));
    let mut windows = Vec::new();
    while let Some(best) = palms.pop() {
        let mut same: Vec<Palm> = palms.extract_if(.., |palm| palm.overlap(&best) > SAME_PALM).collect();
        same.push(best);
        let total: f32 = same.iter().map(|palm| palm.belief).sum();
        let [centre, size, wrist, knuckle] =
            std::array::from_fn(|i| same.iter().map(|palm| palm.shape[i] * palm.belief).sum::<Vec2>() / total);
        // MediaPipe's rule: the hand fills 2.6 times the palm's box, moved half a box towards the fingers.
        let up = (knuckle - wrist).normalize_or(Vec2::NEG_Y);
        windows.push(Window {
            centre: to_frame.transform_point2(centre + up * size.y / 2.0),
            side: to_frame.transform_vector2(Vec2::X * size.max_element() * 2.6).length(),
            up: to_frame.transform_vector2(up).normalize(),
        });
    }
    windows
}
