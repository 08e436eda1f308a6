//! The square of a frame that a network looks at.

use glam::{Affine2, Vec2};
use rten_tensor::NdTensor;

use super::{Landmarks, WRIST};
use crate::frame::Frame;

/// The networks were trained on colour, and find few grey hands until they are tinted like skin.
const SKIN_TINT: [f32; 3] = [1.15, 0.9, 0.76];

/// A turned square in a frame.
#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub centre: Vec2,
    pub side: f32,
    /// The unit vector in the frame that points up in the window.
    pub up: Vec2,
}

impl Window {
    /// The whole frame, with a black border that makes the window `zoom` times as wide.
    pub fn whole(frame: &Frame, zoom: f32) -> Self {
        Self { centre: (frame.size() - 1.0) / 2.0, side: frame.size().max_element() * zoom, up: Vec2::NEG_Y }
    }

    /// Where the landmark network expects a hand with these joints, by MediaPipe's rule: twice the upright box of
    /// the palm and the fingers' lower halves, moved a tenth towards the tips.
    pub fn around(landmarks: &Landmarks) -> Self {
        let p = &landmarks.points;
        let up = ((p[5] + p[13]) / 4.0 + p[9] / 2.0 - p[WRIST]).normalize_or(Vec2::NEG_Y);
        let upright = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18].map(|i| Vec2::new(p[i].dot(up.perp()), p[i].dot(up)));
        let (low, high) = upright.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &p| (low.min(p), high.max(p)));
        let (middle, size) = ((low + high) / 2.0, high - low);
        Self { centre: up.perp() * middle.x + up * (middle.y + 0.1 * size.y), side: 2.0 * size.max_element(), up }
    }

    /// Maps a network's coordinates, 0 to `pixels` from edge to edge, into the frame.
    pub fn to_frame(self, pixels: usize) -> Affine2 {
        let step = self.side / pixels as f32;
        Affine2::from_cols(self.up.perp() * step, -self.up * step, self.centre)
            * Affine2::from_translation(Vec2::splat(pixels as f32 / -2.0))
    }

    /// The window's colours from 0 to 1, as a batch of one. Outside the frame they are black.
    pub fn tensor(self, frame: &Frame, pixels: usize) -> NdTensor<f32, 4> {
        let to_frame = self.to_frame(pixels) * Affine2::from_translation(Vec2::splat(0.5));
        let tint = if frame.is_grey() { SKIN_TINT } else { [1.0; 3] };
        let mut values = vec![0.0; 3 * pixels * pixels];
        for (index, at) in (0..pixels * pixels).map(|i| (i, Vec2::new((i % pixels) as f32, (i / pixels) as f32))) {
            let at = to_frame.transform_point2(at);
            if frame.contains(at) {
                for (channel, level) in frame.colour_at(at).iter().enumerate() {
                    values[channel * pixels * pixels + index] = (level * tint[channel] / 255.0).min(1.0);
                }
            }
        }
        NdTensor::from_data([1, 3, pixels, pixels], values)
    }
}
