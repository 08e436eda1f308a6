//! Images as the engine holds them.
//!
//! Everywhere, x runs right and y down, and whole coordinates are the centres of pixels.

#[cfg(feature = "full")]
mod decode;
pub(crate) mod draw;
mod mask;
mod plane;
#[cfg(feature = "full")]
mod read;
mod resample;
#[cfg(feature = "full")]
pub mod thermal;

#[cfg(feature = "full")]
pub use decode::png;
use glam::{Affine2, Vec2, Vec3};
use image::RgbImage;
pub use mask::Mask;
pub(crate) use plane::bilinear;
pub use plane::{Plane, gaussian};
pub(crate) use resample::held;

use crate::{Error, Result};

/// One upright picture from a camera or a file.
#[derive(Debug, Clone)]
pub struct Frame {
    pixels: RgbImage,
    #[cfg(feature = "full")]
    thermal: Option<thermal::Thermal>,
}

impl Frame {
    pub fn new(pixels: RgbImage) -> Result<Self> {
        if pixels.is_empty() {
            return Err(Error::NotAnImage("it has no pixels".into()));
        }
        Ok(Self {
            pixels,
            #[cfg(feature = "full")]
            thermal: None,
        })
    }

    /// Takes a canvas's pixels: rows of red, green, blue and an alpha that is ignored.
    pub fn from_rgba(width: u32, height: u32, rgba: &[u8]) -> Result<Self> {
        let wrong_size = || Error::NotAnImage(format!("{} bytes are not {width} by {height} pixels", rgba.len()));
        if rgba.len() as u64 != u64::from(width) * u64::from(height) * 4 {
            return Err(wrong_size());
        }
        // Each pixel is copied whole, and the next overwrites its alpha.
        let mut rgb = vec![0; rgba.len() / 4 * 3 + 1];
        for (index, pixel) in rgba.as_chunks::<4>().0.iter().enumerate() {
            rgb[3 * index..3 * index + 4].copy_from_slice(pixel);
        }
        rgb.pop();
        Self::new(RgbImage::from_raw(width, height, rgb).ok_or_else(wrong_size)?)
    }

    #[inline]
    pub fn pixels(&self) -> &RgbImage {
        &self.pixels
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.pixels.width() as usize
    }

    #[inline]
    pub fn height(&self) -> usize {
        self.pixels.height() as usize
    }

    #[inline]
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width() as f32, self.height() as f32)
    }

    #[inline]
    pub fn contains(&self, at: Vec2) -> bool {
        at.x >= -0.5 && at.y >= -0.5 && at.x <= self.width() as f32 - 0.5 && at.y <= self.height() as f32 - 0.5
    }

    fn rgb(&self) -> &[[u8; 3]] {
        self.pixels.as_raw().as_chunks().0
    }

    /// Whether the frame has no colour, as from an infrared camera or a grey scan.
    pub fn is_grey(&self) -> bool {
        // Compression leaves a grey picture's channels a few levels apart.
        self.rgb().iter().step_by(61).all(|&[r, g, b]| r.abs_diff(g).max(g.abs_diff(b)) <= 6)
    }

    /// The grey level of every pixel, from 0 to 255.
    pub fn grey(&self) -> Plane {
        let values = self.rgb().iter().map(|pixel| luma(pixel.map(f32::from))).collect();
        Plane::from_values(self.width(), self.height(), values)
    }

    /// The colour between pixels, from 0 to 255. The edge's colour continues outside the frame.
    pub fn colour_at(&self, at: Vec2) -> [f32; 3] {
        bilinear(self.width(), self.height(), at, |index| Vec3::from(self.rgb()[index].map(f32::from))).into()
    }

    /// As [`Self::warp`], in grey.
    pub fn warp_grey(&self, width: usize, height: usize, to_frame: Affine2) -> Plane {
        let [red, green, blue] = self.warp(width, height, to_frame);
        let colours = red.values().iter().zip(green.values()).zip(blue.values());
        Plane::from_values(width, height, colours.map(|((&red, &green), &blue)| luma([red, green, blue])).collect())
    }

    /// The frame as a mirror shows it, without any thermal image.
    pub fn mirrored(&self) -> Self {
        Self::new(image::imageops::flip_horizontal(&self.pixels)).expect("it has as many pixels")
    }
}

/// The grey level of a colour, with the weights of ITU-R BT.601.
#[inline]
pub fn luma([red, green, blue]: [f32; 3]) -> f32 {
    0.299 * red + 0.587 * green + 0.114 * blue
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn canvas_pixels_of_the_wrong_length_are_refused() {
        assert!(Frame::from_rgba(2, 2, &[0; 15]).is_err());
        assert!(Frame::from_rgba(0, 0, &[]).is_err());
        assert_eq!(Frame::from_rgba(1, 1, &[1, 2, 3, 4]).unwrap().colour_at(Vec2::ZERO), [1.0, 2.0, 3.0]);
    }
}
