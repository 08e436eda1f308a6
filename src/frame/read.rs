//! Any file to a frame: a photo, or a thermal camera's.

use super::decode::{decode_upright, flatten};
use super::{Frame, thermal};
use crate::Result;

impl Frame {
    /// Reads an image by its content, whatever its file is called, and turns it upright.
    ///
    /// A thermal camera's file gives the photo that it holds, or else a grey picture of its temperatures. Either way
    /// they are in [`Frame::thermal`].
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        if let Some(frame) = thermal::decode(bytes)? {
            return Ok(frame);
        }
        let image = decode_upright(bytes)?;
        match thermal::Thermogram::in_disguise(&image) {
            Some(thermogram) => Ok(thermogram?.into()),
            None => Self::new(flatten(image)),
        }
    }
}
