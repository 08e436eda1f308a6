//! The thermal hand as a picture that any method can measure.

use glam::Vec2;

use super::ThermalHand;
use super::field::Field;
use crate::frame::thermal::quantile;
use crate::frame::{Frame, Mask, Plane};
use crate::hand::{Anatomy, Silhouette};
use crate::{Input, Result, Sample, Stage};

/// The hand's warmth in grey, with the silhouette and anatomy that go with it. A pair's is in the photo's pixels.
pub struct ThermalView {
    frame: Frame,
    mask: Mask,
    anatomy: Anatomy,
}

impl ThermalView {
    /// A sample of this picture, whose hand is already found.
    pub fn sample<'a>(&'a self, of: &Sample<'a>) -> Sample<'a> {
        let sample = Sample::new(&self.frame, Input::Hand, of.networks().ok());
        sample.with(Silhouette::given(self.mask.clone())).with(self.anatomy.clone())
    }
}

impl Stage for ThermalView {
    fn make(sample: &Sample) -> Result<Self> {
        let hand = sample.get::<ThermalHand>()?;
        hand.require_usable()?;
        let (warmth, mask, anatomy) = match (&hand.whole, hand.registration) {
            (Some((mask, anatomy)), _) => (sample.get::<Field>()?.plane.clone(), mask.clone(), anatomy.clone()),
            (None, registration) => {
                let to_thermal = registration.expect("a usable hand is whole or carried").alignment.to_thermal();
                let (mask, anatomy) = (sample.get::<Silhouette>()?.mask.clone(), sample.get::<Anatomy>()?);
                let carry = |at: Vec2| to_thermal.transform_point2(at);
                let warmth = super::thermal_of(sample)?.image.values().warp(mask.width(), mask.height(), carry);
                (warmth, mask, Anatomy::clone(&anatomy))
            }
        };
        let frame = Frame::new(image::DynamicImage::from(over_the_hand(&warmth, &mask).to_picture()).into_rgb8())?;
        sample.show("thermal-view", || frame.pixels().clone());
        Ok(Self { frame, mask, anatomy })
    }
}

/// Cuts the values to the hand's own span, so that the grey levels go to its pattern and not to the room.
fn over_the_hand(warmth: &Plane, mask: &Mask) -> Plane {
    let on_hand = warmth.values().iter().zip(mask.image().iter()).step_by(7).filter(|pixel| *pixel.1 != 0);
    let [low, high] = [0.01, 0.995].map(|share| quantile(on_hand.clone().map(|pixel| *pixel.0), share));
    warmth.map(|value| value.max(low).min(high))
}
