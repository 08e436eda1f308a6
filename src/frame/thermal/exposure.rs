//! Thermal cameras are used in the dark, and their small photo sensors expose for whatever else is bright.

use glam::Vec2;
use image::RgbImage;

use super::{Alignment, Pairing, Thermogram, quantile};
use crate::frame::{Plane, luma};

/// The grey level that the lit parts of a darker hand are raised to.
const WELL_LIT: f32 = 150.0;
/// More gain than this shows only noise.
const MOST_GAIN: f32 = 40.0;
/// Under this level a hand's colour is noise and a cast, in which the networks miss it.
const NIGHT: f32 = 30.0;
/// The blur that takes the grain out of such a photo, as a share of its longer side.
const GRAIN: f32 = 1.0 / 600.0;
/// Places looked at, each way.
const PLACES: usize = 40;

/// Brightens the photo if it is dark where the thermal image is warm. Highlights are squeezed, not cut.
pub fn suit_to_hand(photo: &mut RgbImage, thermogram: &Thermogram, pairing: Pairing) {
    let size = Vec2::new(photo.width() as f32, photo.height() as f32);
    let scale = match pairing {
        Pairing::Scale(scale) => scale,
        _ => (thermogram.size() / size).max_element(),
    };
    let to_photo = Alignment::centred(size, thermogram.size(), scale).to_thermal().inverse();
    let [coldest, hottest] = thermogram.span();
    let places = (0..PLACES * PLACES)
        .map(|place| Vec2::new((place % PLACES) as f32, (place / PLACES) as f32) / PLACES as f32 * thermogram.size());
    let levels = places.filter(|&at| thermogram.values().at(at) >= coldest + 0.7 * (hottest - coldest)).map(|at| {
        let at = to_photo.transform_point2(at).min(size - 1.0).as_uvec2();
        luma(photo[at.into()].0.map(f32::from))
    });
    // The images are not aligned yet, so some of these places miss the hand.
    let level = quantile(levels, 0.75).max(1.0);
    if level >= WELL_LIT {
        return;
    }
    let odds = |level: f32| level / (255.0 - level);
    let gain = (odds(WELL_LIT) / odds(level)).min(MOST_GAIN);
    let raise = |level: f32| (gain * level / (1.0 + (gain - 1.0) * level / 255.0)).round() as u8;
    if level >= NIGHT {
        let curve: [u8; 256] = std::array::from_fn(|level| raise(level as f32));
        return photo.iter_mut().for_each(|level| *level = curve[usize::from(*level)]);
    }
    let grey = photo.pixels().map(|pixel| luma(pixel.0.map(f32::from))).collect();
    let smooth = Plane::from_values(size.x as usize, size.y as usize, grey).blur(GRAIN * size.max_element());
    photo.pixels_mut().zip(smooth.values()).for_each(|(pixel, &level)| pixel.0 = [raise(level); 3]);
}
