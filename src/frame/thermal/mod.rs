//! Thermal images: what cameras write, and how one is joined to a photo.

mod calibration;
mod exposure;
mod flir;
mod grid;
mod palette;
mod role;

use std::sync::Arc;

pub use calibration::Alignment;
use image::{DynamicImage, ImageFormat};
pub use palette::is_false_colour;
pub use role::Role;
use serde::Serialize;

use super::decode::{decode_upright, flatten, tiff};
use super::{Frame, Plane};
use crate::{Error, Result};

/// Thermal sensors reach 1.3 megapixels, and some programs enlarge their images fourfold.
const MAX_PIXELS: u64 = 16_000_000;
/// The smallest thermal sensors have 8 by 8 pixels.
const MIN_SIDE: usize = 8;
pub(crate) const ZERO_CELSIUS: f32 = 273.15;

/// What a file's numbers were taken to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Celsius,
    Fahrenheit,
    Kelvin,
    /// Hundredths of a kelvin, as radiometric camera cores give them.
    Centikelvin,
    /// Levels that rise with the temperature. They are enough to find and recognise a hand.
    Unknown,
}

impl Unit {
    /// The unit in which a scene of these values is at a temperature that people live in, if only one of them is.
    fn of_scene(values: &Plane) -> Self {
        match quantile(values.values().iter().copied(), 0.5) {
            -40.0..50.0 => Self::Celsius,
            260.0..325.0 => Self::Kelvin,
            26_000.0..32_500.0 => Self::Centikelvin,
            _ => Self::Unknown,
        }
    }

    fn to_celsius(self, value: f32) -> f32 {
        match self {
            Self::Celsius | Self::Unknown => value,
            Self::Fahrenheit => (value - 32.0) / 1.8,
            Self::Kelvin => value - ZERO_CELSIUS,
            Self::Centikelvin => value / 100.0 - ZERO_CELSIUS,
        }
    }
}

/// One upright thermal image.
#[derive(Debug, Clone, PartialEq)]
pub struct Thermogram {
    values: Plane,
    unit: Unit,
}

/// The thermal side of a frame.
#[derive(Debug, Clone)]
pub struct Thermal {
    pub image: Arc<Thermogram>,
    pub pairing: Pairing,
}

/// What is known of how a frame's pixels lie on its thermal image.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pairing {
    /// There is no photo: the frame is a picture of the thermal image.
    Alone,
    /// Two files, and nothing else.
    Unknown,
    /// One camera's lenses, which are parallel, with the thermal pixels to a photo's pixel that it states.
    Scale(f32),
    Calibrated(Alignment),
}

impl Thermogram {
    /// Takes values in `unit`. Dead pixels, which are not numbers, get the lowest value.
    pub fn new(values: Plane, unit: Unit) -> Result<Self> {
        /// Far beyond any reading, and small enough to square and sum.
        const EXTREME: f32 = 1e10;

        check_size(values.width(), values.height())?;
        let is_sound = |value: &f32| value.abs() < EXTREME;
        let sound = values.values().iter().copied().filter(is_sound);
        if sound.clone().count() * 2 < values.values().len() {
            return Err(Error::NotThermal("most of its pixels have no temperature: export it again".into()));
        }
        let lowest = sound.fold(f32::INFINITY, f32::min);
        Ok(Self { values: values.map(|value| unit.to_celsius(if is_sound(&value) { value } else { lowest })), unit })
    }

    /// Reads a file that is said to be thermal, so a grey picture will do.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        if let Some(thermal) = decode(bytes)?.and_then(|frame| frame.thermal) {
            return Ok(Arc::unwrap_or_clone(thermal.image));
        }
        match decode_upright(bytes)? {
            image @ (DynamicImage::ImageLuma16(_) | DynamicImage::ImageLumaA16(_)) => Self::of_levels(&image),
            image => Self::of_picture(&Frame::new(flatten(image))?),
        }
    }

    fn of_picture(picture: &Frame) -> Result<Self> {
        if !picture.is_grey() {
            return Err(Self::missing_from(picture));
        }
        check_size(picture.width(), picture.height())?;
        Self::new(picture.grey(), Unit::Unknown)
    }

    /// Why a picture cannot serve as a thermal image.
    pub fn missing_from(picture: &Frame) -> Error {
        if is_false_colour(picture) {
            return Error::FalseColour;
        }
        Error::NotThermal("it is a picture with no temperatures: give the thermal camera's own file".into())
    }

    /// A 16-bit grey image is thermal if its levels lie in a narrow band far from zero, as no photo's do.
    pub(super) fn in_disguise(image: &DynamicImage) -> Option<Result<Self>> {
        /// An eighth of the range, or 80 degrees in hundredths.
        const WIDEST: f32 = 8192.0;

        let levels = image.as_luma16()?.iter().map(|&level| f32::from(level));
        check_size(image.width() as usize, image.height() as usize).ok()?;
        let [low, high] = [0.01, 0.99].map(|share| quantile(levels.clone(), share));
        (high - low < WIDEST.min(0.5 * low)).then(|| Self::of_levels(image))
    }

    fn of_levels(image: &DynamicImage) -> Result<Self> {
        let (width, height) = (image.width() as usize, image.height() as usize);
        check_size(width, height)?;
        let values = Plane::from_values(width, height, image.to_luma16().iter().map(|&level| level.into()).collect());
        let unit = Some(Unit::of_scene(&values)).filter(|&unit| unit == Unit::Centikelvin);
        Self::new(values, unit.unwrap_or(Unit::Unknown))
    }

    /// In degrees Celsius, unless the unit is unknown.
    pub fn values(&self) -> &Plane {
        &self.values
    }

    pub fn unit(&self) -> Unit {
        self.unit
    }

    pub fn celsius(&self) -> Option<&Plane> {
        (self.unit != Unit::Unknown).then_some(&self.values)
    }

    pub fn size(&self) -> glam::Vec2 {
        glam::Vec2::new(self.values.width() as f32, self.values.height() as f32)
    }

    /// The values that pictures show as their coldest and hottest. A few stray pixels lie beyond them.
    pub fn span(&self) -> [f32; 2] {
        [0.002, 0.998].map(|share| quantile(self.values.values().iter().copied(), share))
    }
}

impl From<Thermogram> for Frame {
    fn from(thermogram: Thermogram) -> Self {
        let pixels = thermogram.to_grey(thermogram.span());
        Self { pixels, thermal: Some(Thermal { image: Arc::new(thermogram), pairing: Pairing::Alone }) }
    }
}

impl Frame {
    pub fn thermal(&self) -> Option<&Thermal> {
        self.thermal.as_ref()
    }

    /// Whether this is a picture of a thermal image, and no photo.
    pub fn is_thermal_alone(&self) -> bool {
        self.thermal().is_some_and(|thermal| thermal.pairing == Pairing::Alone)
    }

    /// This photo with the thermal image that was taken with it. It is brightened if the hand is in the dark.
    pub fn paired(self, thermogram: Thermogram) -> Result<Self> {
        if self.is_thermal_alone() {
            return Err(Error::Invalid("both files are thermal images: pair one of them with a photo".into()));
        }
        // A camera's file may be paired with its own temperatures, exported or changed.
        let same_camera = self.thermal().filter(|thermal| thermal.image.size() == thermogram.size());
        let pairing = same_camera.map_or(Pairing::Unknown, |thermal| thermal.pairing);
        Ok(self.joined(thermogram, pairing))
    }

    fn joined(mut self, thermogram: Thermogram, pairing: Pairing) -> Self {
        if self.thermal.is_none() {
            exposure::suit_to_hand(&mut self.pixels, &thermogram, pairing);
        }
        Self { thermal: Some(Thermal { image: Arc::new(thermogram), pairing }), ..self }
    }

    /// This pair, to be aligned by a saved calibration. A frame that is not a pair stays as it is.
    pub fn calibrated(mut self, alignment: Alignment) -> Result<Self> {
        let size = self.size();
        if let Some(thermal) = self.thermal.as_mut().filter(|thermal| thermal.pairing != Pairing::Alone) {
            alignment.check_sizes(size, thermal.image.size())?;
            thermal.pairing = Pairing::Calibrated(alignment);
        }
        Ok(self)
    }
}

/// Reads the formats that can only be thermal. Any other file gives `None`.
pub(super) fn decode(bytes: &[u8]) -> Result<Option<Frame>> {
    let thermogram = match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) => return flir::decode(bytes),
        Ok(ImageFormat::Tiff) => tiff::numbers(bytes, check_size)?.map(|values| {
            let unit = Unit::of_scene(&values);
            Thermogram::new(values, unit)
        }),
        // A grid's first line may begin like any format's signature, so it is known by being text.
        _ => grid::parse(bytes).transpose(),
    };
    Ok(thermogram.transpose()?.map(Frame::from))
}

fn check_size(width: usize, height: usize) -> Result<()> {
    if width.min(height) < MIN_SIDE || width as u64 * height as u64 > MAX_PIXELS {
        let limits = "one has at least 8 each way and at most 16 million";
        return Err(Error::NotThermal(format!("it has {width} by {height} pixels, and {limits}")));
    }
    Ok(())
}

/// The value that this share of the values lie under, or zero if there are none.
pub(crate) fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by(((last as f32 * share).round() as usize).min(last), f32::total_cmp).1
}
