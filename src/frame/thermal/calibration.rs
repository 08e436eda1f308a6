//! How a photo lies on its thermal image, and the file that saves it.

use glam::{Affine2, UVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::quantile;
use crate::{Error, Result};

/// The rotation, scale and translation from a photo to its thermal image (Font-Aragones et al., section 3).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Alignment {
    /// Thermal pixels to one of the photo's.
    pub scale: f32,
    /// Clockwise, about the photo's centre.
    pub degrees: f32,
    /// From the thermal image's centre to where the photo's centre lands, in thermal pixels.
    pub shift: [f32; 2],
    /// The two images' widths and heights.
    pub visible: [u32; 2],
    pub thermal: [u32; 2],
}

impl Alignment {
    /// Centre on centre, and upright.
    pub fn centred(visible: Vec2, thermal: Vec2, scale: f32) -> Self {
        let [visible, thermal] = [visible, thermal].map(|size| size.as_uvec2().into());
        Self { scale, degrees: 0.0, shift: [0.0; 2], visible, thermal }
    }

    /// From the photo's pixels to the thermal image's.
    pub fn to_thermal(&self) -> Affine2 {
        let centre = |size: [u32; 2]| (UVec2::from(size).as_vec2() - 1.0) / 2.0;
        let landing = centre(self.thermal) + Vec2::from(self.shift);
        Affine2::from_scale_angle_translation(Vec2::splat(self.scale), self.degrees.to_radians(), landing)
            * Affine2::from_translation(-centre(self.visible))
    }

    /// The middle one of several registrations of one rig, so that a poor one does no harm.
    pub fn median(all: &[Self]) -> Result<Self> {
        let none = || Error::Invalid("there is no registration to save: give a pair that shows a warm hand".into());
        let first = *all.first().ok_or_else(none)?;
        if all.iter().any(|other| (other.visible, other.thermal) != (first.visible, first.thermal)) {
            return Err(Error::Invalid("the pairs differ in size: calibrate one camera at a time".into()));
        }
        let middle = |value: fn(&Self) -> f32| quantile(all.iter().map(value), 0.5);
        let shift = [middle(|one| one.shift[0]), middle(|one| one.shift[1])];
        Ok(Self { scale: middle(|one| one.scale), degrees: middle(|one| one.degrees), shift, ..first })
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("numbers can be written") + "\n"
    }

    pub fn from_json(bytes: &[u8]) -> Result<Self> {
        let invalid = |cause: &dyn std::fmt::Display| {
            Error::Invalid(format!("not a calibration ({cause}): save one from a pair that shows a warm hand"))
        };
        let read: Self = serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0).map_err(|cause| invalid(&cause))?;
        let is_sound = (1e-3..100.0).contains(&read.scale)
            && [read.degrees, read.shift[0], read.shift[1]].iter().all(|value| value.abs() < 1e5);
        if is_sound { Ok(read) } else { Err(invalid(&"its numbers are out of range")) }
    }

    pub(super) fn check_sizes(&self, visible: Vec2, thermal: Vec2) -> Result<()> {
        let sizes = |of: &Self| {
            let ([a, b], [c, d]) = (of.visible, of.thermal);
            format!("a {a}x{b} photo with a {c}x{d} thermal image")
        };
        let (saved, given) = (sizes(self), sizes(&Self::centred(visible, thermal, 1.0)));
        if saved != given {
            return Err(Error::Invalid(format!("the calibration is for {saved}, not {given}: calibrate this camera")));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rig(scale: f32) -> Alignment {
        let centred = Alignment::centred(Vec2::new(641.0, 481.0), Vec2::new(321.0, 241.0), scale);
        Alignment { degrees: 90.0, shift: [5.0, -3.0], ..centred }
    }

    #[test]
    fn the_photo_turns_clockwise_about_its_centre() {
        assert!(
            rig(0.5).to_thermal().transform_point2(Vec2::new(330.0, 240.0)).distance(Vec2::new(165.0, 122.0)) < 1e-3
        );
    }

    #[test]
    fn a_saved_calibration_reads_back_and_a_wrong_one_is_refused() {
        assert_eq!(Alignment::from_json(rig(0.5).to_json().as_bytes()), Ok(rig(0.5)));
        assert!(Alignment::from_json(rig(0.0).to_json().as_bytes()).is_err());
        assert!(Alignment::from_json(b"{}").is_err());
        let other = rig(0.5).check_sizes(Vec2::new(641.0, 481.0), Vec2::new(160.0, 120.0));
        assert!(other.unwrap_err().to_string().contains("160x120"));
    }

    #[test]
    fn one_poor_registration_does_not_move_the_calibration() {
        assert_eq!(Alignment::median(&[rig(0.5), rig(0.9), rig(0.49)]), Ok(rig(0.5)));
        assert!(Alignment::median(&[]).is_err());
    }
}
