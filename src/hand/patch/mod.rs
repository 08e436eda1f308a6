//! The palm, cut out and brought to one size, direction and side.

mod merge;
mod placement;

use glam::{Affine2, Vec2};
use image::DynamicImage;
pub use placement::corners;

use super::{Landmarks, Quality, Side};
use crate::frame::{Frame, Mask, Plane};
use crate::{Error, Input, Result, Sample, Stage};

/// A patch's side in pixels.
pub const SIDE: usize = 128;

/// A palm with the fingers at the top and the thumb on the right; a left palm is mirrored.
#[derive(Debug, Clone)]
pub struct Patch {
    /// The log of the grey level, in which light adds to the creases instead of multiplying them.
    pub levels: Plane,
    /// The pixels that show skin.
    pub skin: Mask,
    /// Unknown for a palm that came already cut out.
    pub side: Option<Side>,
    /// How many of the frame's pixels the patch spans.
    pub span: f32,
}

impl Patch {
    fn cut(frame: &Frame, to_frame: Affine2, side: Option<Side>) -> Self {
        let [_, green, _] = frame.warp(SIDE, SIDE, to_frame);
        let skin =
            Mask::from_fn(SIDE, SIDE, |x, y| frame.contains(to_frame.transform_point2(Vec2::new(x as f32, y as f32))));
        let span = SIDE as f32 * to_frame.matrix2.determinant().abs().sqrt();
        Self { levels: green.map(|level| (level + 4.0).ln()), skin, side, span }
    }

    /// The palm of a sample, unless it cannot be compared at all.
    pub fn usable(sample: &Sample) -> Result<Self> {
        sample.get::<Quality>()?.require_usable()?;
        Ok(Self::clone(&*sample.get::<Self>()?))
    }

    pub(super) fn span_of(landmarks: &Landmarks) -> f32 {
        SIDE as f32 * placement::to_frame(landmarks).matrix2.determinant().abs().sqrt()
    }

    /// How well this palm can be expected to compare.
    pub fn quality(&self) -> Quality {
        Quality::of_patch(self)
    }

    fn picture(&self) -> DynamicImage {
        self.levels.map(f32::exp).to_picture().into()
    }
}

impl Stage for Patch {
    fn make(sample: &Sample) -> Result<Self> {
        let frame = sample.frame();
        let patch = match sample.input() {
            Input::Mask => return Err(Error::Unusable("a silhouette shows no palm lines: give a photo".into())),
            Input::Patch => {
                let scale = frame.size() / SIDE as f32;
                Self::cut(frame, Affine2::from_scale_angle_translation(scale, 0.0, (scale - 1.0) / 2.0), None)
            }
            Input::Hand => {
                let landmarks = sample.get::<Landmarks>()?;
                let side = if landmarks.thumb_on_right() { Side::Right } else { Side::Left };
                Self::cut(frame, placement::to_frame(&landmarks), Some(side))
            }
        };
        sample.show("patch", || patch.picture());
        Ok(patch)
    }
}
