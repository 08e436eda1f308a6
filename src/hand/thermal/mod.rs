//! The hand in a thermal image, cold fingers included (Font-Aragones et al., section 3).

mod agreement;
mod alone;
mod field;
mod findings;
mod outline;
mod picture;
mod register;
mod simplex;
mod view;

pub use agreement::Agreement;
pub use alone::by_otsu;
use field::Field;
pub use findings::Findings;
use outline::Outline;
use serde::Serialize;
pub use view::ThermalView;

use super::{Anatomy, Silhouette};
use crate::frame::Mask;
use crate::frame::thermal::{Alignment, Pairing, Thermal, Thermogram};
use crate::{Error, Result, Sample, Stage};

const FINGER_NAMES: [&str; 5] = ["thumb", "index", "middle", "ring", "little"];

/// A sample's thermal side, or why it has none.
fn thermal_of<'a>(sample: &Sample<'a>) -> Result<&'a Thermal> {
    sample.frame().thermal().ok_or_else(|| Thermogram::missing_from(sample.frame()))
}

/// How a photo's mask was carried into its thermal image.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Registration {
    pub alignment: Alignment,
    /// Whether the alignment is a saved one, and was not searched for.
    pub calibrated: bool,
    pub agreement: Agreement,
}

/// The best that could be made of a thermal image. [`ThermalHand::require_usable`] says whether it will do.
#[derive(Debug, Clone)]
pub struct ThermalHand {
    /// Of the thermal image's size.
    pub mask: Mask,
    /// Whether the mask is known to be a hand's, and not only what stands out most.
    pub found: bool,
    /// None if there is no photo, or no hand in it.
    pub registration: Option<Registration>,
    /// The fingers that cannot be told from the background by their temperature.
    pub faint_fingers: Vec<&'static str>,
    /// For a thermal image alone: the hand in the pixels of its [`Field`], if it has five fingers.
    whole: Option<(Mask, Anatomy)>,
}

impl ThermalHand {
    /// Refuses a registration that failed, and a thermal image alone that has lost fingers.
    pub fn require_usable(&self) -> Result<()> {
        if let Some(registration) = self.registration {
            return registration.agreement.require(registration.calibrated);
        }
        let lost = match &self.faint_fingers[..] {
            [] if self.whole.is_some() => return Ok(()),
            [] if !self.found => "there is no hand, or its fingers are lost, as cold as the background".to_owned(),
            [] => "fingers are lost, as cold as the background or too close together".to_owned(),
            fingers => format!("fingers are lost, as cold as the background ({})", fingers.join(", ")),
        };
        Err(Error::Unusable(format!("{lost}: give a photo that shows the hand too, or warm and spread them")))
    }

    fn carried(sample: &Sample, thermal: &Thermal, field: &Field) -> Result<Self> {
        let silhouette = sample.get::<Silhouette>()?;
        let outline = Outline::of(sample, &silhouette.mask).ok_or(Error::NoHand)?;
        let (alignment, calibrated) = match thermal.pairing {
            Pairing::Calibrated(alignment) => (alignment, true),
            pairing => (register::search(&outline, field, pairing), false),
        };
        let to_field = field.from_thermal * alignment.to_thermal();
        let (to_photo, size) = (alignment.to_thermal().inverse(), thermal.image.values());
        let mask = Mask::from_fn(size.width(), size.height(), |x, y| {
            silhouette.mask.contains(to_photo.transform_point2(glam::Vec2::new(x as f32, y as f32)))
        });
        let agreement = Agreement::of(&outline, field, to_field);
        let faint = sample.get::<Anatomy>().map(|anatomy| field.faint_fingers(&anatomy, to_field));
        sample.show("visible-outline", || picture::outlined(sample.frame().pixels().clone(), &silhouette.mask));
        let registration = Some(Registration { alignment, calibrated, agreement });
        Ok(Self { mask, found: true, registration, faint_fingers: faint.unwrap_or_default(), whole: None })
    }
}

impl Stage for ThermalHand {
    fn make(sample: &Sample) -> Result<Self> {
        let (thermal, field) = (thermal_of(sample)?, sample.get::<Field>()?);
        sample.show("thermal", || thermal.image.to_colours());
        sample.show("thermal-threshold", || picture::kept(&thermal.image, &by_otsu(&thermal.image)));
        // In the dark the photo shows nothing, and a warm hand needs no help.
        let hand = match thermal.pairing == Pairing::Alone || sample.get::<Silhouette>().is_err() {
            true => alone::find(&field, sample.networks().ok())?,
            false => Self::carried(sample, thermal, &field)?,
        };
        sample.show("thermal-mask", || hand.mask.image().clone());
        sample.show("thermal-hand", || picture::kept(&thermal.image, &hand.mask));
        Ok(hand)
    }
}
