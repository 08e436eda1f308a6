//! A file's bytes to a frame.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageReader};

use super::Frame;
use crate::{Error, Result};

/// Above the largest phone sensors in ordinary use (108 megapixels).
const MAX_PIXELS: u64 = 120_000_000;

impl Frame {
    /// Reads an image by its content, whatever its file is called, and turns it upright.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Self::new(decode_upright(bytes)?.into_rgb8())
    }
}

/// Decodes at the file's own depth and applies its EXIF orientation.
pub(super) fn decode_upright(bytes: &[u8]) -> Result<DynamicImage> {
    let unreadable = |cause: image::ImageError| Error::NotAnImage(cause.to_string());
    let format = image::guess_format(bytes).map_err(|_| Error::NotAnImage("its format is unknown".into()))?;
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    if pixels > MAX_PIXELS {
        return Err(Error::TooLarge(pixels.div_ceil(1_000_000)));
    }
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    image.apply_orientation(orientation);
    Ok(image)
}
