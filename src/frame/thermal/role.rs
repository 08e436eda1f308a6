//! Sorts the files that come in one heap, as when they are dropped on a page.

use serde::Serialize;

use super::{Alignment, is_false_colour};
use crate::frame::Frame;
use crate::{Error, Result};

/// What a file can be in a thermal capture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Thermal,
    /// The photo beside a file of temperatures, or else the thermal image itself.
    Grey,
    Photo,
    Calibration,
}

impl Role {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        if bytes.trim_ascii_start().starts_with(b"{") {
            return Alignment::from_json(bytes).map(|_| Self::Calibration);
        }
        match Frame::decode(bytes)? {
            frame if frame.thermal().is_some() => Ok(Self::Thermal),
            frame if frame.is_grey() => Ok(Self::Grey),
            frame if is_false_colour(&frame) => Err(Error::FalseColour),
            _ => Ok(Self::Photo),
        }
    }
}
