//! From the colours of a scene to a camera's frame.

use glam::Vec3;
use image::RgbImage;

use super::Shot;
use super::dice::{Dice, Topic};
use crate::frame::{Frame, Plane, luma};

/// A scene's red, green and blue under white light, from 0 to 255.
pub struct Canvas([Plane; 3]);

impl Canvas {
    pub fn from_fn(shot: &Shot, colour: impl Fn(usize, usize) -> Vec3) -> Self {
        Self([0, 1, 2].map(|channel| Plane::from_fn(shot.width, shot.height, |x, y| colour(x, y)[channel])))
    }

    #[inline]
    pub fn blend(&mut self, pixel: (usize, usize), colour: Vec3, opacity: f32) {
        for (plane, level) in self.0.iter_mut().zip(colour.to_array()) {
            let under = &mut plane[pixel];
            *under += (level - *under) * opacity;
        }
    }
}

/// Applies the light's colour and strength, the lens's blur and the sensor's noise. Panics if the shot has no pixels.
pub fn develop(canvas: Canvas, shot: &Shot) -> Frame {
    let [red, green, blue] = canvas.0.map(|plane| plane.blur(shot.blur));
    let gain = shot.light.brightness * (1.0 + shot.light.warmth * Vec3::new(0.04, 0.0, -0.07));
    let mut dice = Dice::new(shot.grain, Topic::Grain);
    let colours = red.values().iter().zip(green.values()).zip(blue.values());
    let pixels: Vec<[u8; 3]> = colours
        .map(|((&red, &green), &blue)| {
            // A sum of three bytes is near enough to a bell curve, with a sigma of 128. Colour noise is weaker.
            let [a, b, c, d, e, f, ..] = dice.bits().to_le_bytes().map(|byte| (f32::from(byte) - 127.5) / 128.0);
            let (colour, noise) = (Vec3::new(red, green, blue) * gain, shot.noise * (a + b + c));
            let colour = if shot.grey {
                Vec3::splat(luma(colour.into()))
            } else {
                colour + 0.6 * shot.noise * Vec3::new(d, e, f)
            };
            (colour + noise + 0.5).to_array().map(|level| level as u8)
        })
        .collect();
    let image = RgbImage::from_raw(shot.width as u32, shot.height as u32, pixels.into_flattened());
    image.and_then(|image| Frame::new(image).ok()).expect("a shot has a width and a height")
}
