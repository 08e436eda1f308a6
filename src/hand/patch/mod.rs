//! The palm, cut out and brought to one size, direction and side.

mod merge;
mod placement;
mod skin;

use glam::{Affine2, Vec2};
use image::DynamicImage;
pub use placement::{corners, outline};

use super::{Landmarks, Quality, Side};
use crate::frame::{Frame, Mask, Plane};
use crate::{Error, Input, Result, Sample, Stage};

/// A patch's side in pixels.
pub const SIDE: usize = 128;

/// Added to each level before its log is taken, so that noise in the dark does not swell without bound.
const BLACK: f32 = 4.0;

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
    /// `clear` holds the pixels that show the hand with nothing before it, and `palm` those that are to be compared.
    fn cut(frame: &Frame, to_frame: Affine2, side: Option<Side>, clear: &Mask, palm: &Mask) -> Self {
        let grey = frame.warp_grey(SIDE, SIDE, to_frame);
        let clear = skin::exposed(frame, to_frame, &grey).and(clear);
        let levels = skin::fill(&grey.map(|level| (level + BLACK).ln()), &clear);
        Self { levels, skin: clear.and(palm), side, span: span(to_frame) }
    }

    fn of_hand(sample: &Sample) -> Result<Self> {
        let landmarks = sample.get::<Landmarks>()?;
        let to_frame = placement::to_frame(&landmarks);
        let side = if landmarks.thumb_on_right() { Side::Right } else { Side::Left };
        let palm = Mask::from_fn(SIDE, SIDE, |x, y| placement::within_palm(Vec2::new(x as f32, y as f32)));
        Ok(Self::cut(sample.frame(), to_frame, Some(side), &skin::uncovered(&landmarks, to_frame), &palm))
    }

    /// The palm of a sample, unless it cannot be compared at all.
    pub fn usable(sample: &Sample) -> Result<Self> {
        sample.get::<Quality>()?.require_usable()?;
        Ok(Self::clone(&*sample.get::<Self>()?))
    }

    pub(super) fn span_of(landmarks: &Landmarks) -> f32 {
        span(placement::to_frame(landmarks))
    }

    /// How well this palm can be expected to compare.
    pub fn quality(&self) -> Quality {
        Quality::of_patch(self)
    }

    fn picture(&self) -> DynamicImage {
        self.levels.map(f32::exp).to_picture().into()
    }
}

fn span(to_frame: Affine2) -> f32 {
    SIDE as f32 * to_frame.matrix2.determinant().abs().sqrt()
}

impl Stage for Patch {
    fn make(sample: &Sample) -> Result<Self> {
        let frame = sample.frame();
        let patch = match sample.input() {
            Input::Mask => return Err(Error::Unusable("a silhouette shows no palm lines: give a photo".into())),
            Input::Patch => {
                let scale = frame.size() / SIDE as f32;
                let to_frame = Affine2::from_scale_angle_translation(scale, 0.0, (scale - 1.0) / 2.0);
                let all = Mask::from_fn(SIDE, SIDE, |_, _| true);
                Self::cut(frame, to_frame, None, &all, &all)
            }
            Input::Hand => Self::of_hand(sample)?,
        };
        sample.show("patch", || patch.picture());
        Ok(patch)
    }
}
