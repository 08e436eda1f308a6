//! Temperatures as colours, and pictures that have only the colours left.

use glam::Vec3;
use image::RgbImage;

use super::Thermogram;
use crate::frame::Frame;

impl Thermogram {
    /// From cold to hot, evenly spaced and ever lighter.
    pub const PALETTE: [[u8; 3]; 6] =
        [[8, 6, 30], [64, 16, 112], [150, 36, 108], [222, 80, 58], [250, 164, 20], [252, 250, 190]];

    /// A false-colour picture over [`Thermogram::span`].
    pub fn to_colours(&self) -> RgbImage {
        let stops = Self::PALETTE.map(|colour| Vec3::from(colour.map(f32::from)));
        self.paint(self.span(), |share| {
            let place = share * (Self::PALETTE.len() - 1) as f32;
            let stop = (place as usize).min(Self::PALETTE.len() - 2);
            stops[stop].lerp(stops[stop + 1], place - stop as f32)
        })
    }

    /// A picture that is black at one value and white at another.
    pub fn to_grey(&self, span: [f32; 2]) -> RgbImage {
        self.paint(span, |share| Vec3::splat(255.0 * share))
    }

    fn paint(&self, [low, high]: [f32; 2], colour: impl Fn(f32) -> Vec3) -> RgbImage {
        let (mut picture, span) =
            (RgbImage::new(self.values.width() as u32, self.values.height() as u32), (high - low).max(1e-6));
        for (pixel, value) in picture.as_chunks_mut().0.iter_mut().zip(self.values.values()) {
            *pixel = (colour(((value - low) / span).clamp(0.0, 1.0)) + 0.5).to_array().map(|level| level as u8);
        }
        picture
    }
}

/// Whether a picture is painted as thermal cameras' palettes are: in pure colours, both cold and hot. Skin is paler.
pub fn is_false_colour(picture: &Frame) -> bool {
    let (mut lit, mut pure, mut cold, mut hot) = (0, 0, 0, 0);
    for &[red, green, blue] in picture.rgb().iter().step_by(1 + picture.rgb().len() / 20_011) {
        let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
        let is_pure = most >= 48 && least < most / 3;
        lit += usize::from(most >= 48);
        pure += usize::from(is_pure);
        cold += usize::from(is_pure && blue == most);
        hot += usize::from(is_pure && red == most && red > 200);
    }
    pure * 10 > lit * 7 && cold.min(hot) * 50 > lit
}
