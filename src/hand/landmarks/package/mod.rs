//! The networks in their makers' npm package, and their conversion to ONNX.

mod convert;
mod tflite;

use std::ops::Range;

use sha2::{Digest, Sha256};

use crate::{Error, Result};

pub const PACKAGE: &str = "@mediapipe/hands";
pub const VERSION: &str = "0.4.1675469240";

/// Where a network lies in the package.
pub struct Source {
    pub file: &'static str,
    sha256: &'static str,
    bytes: Range<usize>,
}

/// In the order of [`Networks::FILES`](super::Networks::FILES).
pub const SOURCES: [Source; 2] = [
    Source {
        file: "hands_solution_packed_assets.data",
        sha256: "bdce7b66bfc5b39ba86a47775c98e0b186fe73f8308c2279f852af4c89ffdf42",
        bytes: 2_341_291..4_326_731,
    },
    Source {
        file: "hand_landmark_lite.tflite",
        sha256: "d7fde8ac11f8ce03f8663775bfc323f4fc9f2a38062b4f4efa142874ef5b2a48",
        bytes: 0..2_071_408,
    },
];

impl Source {
    /// The network as ONNX, from the contents of the package's file.
    pub fn convert(&self, file: &[u8]) -> Result<Vec<u8>> {
        let sha256: String = Sha256::digest(file).iter().map(|byte| format!("{byte:02x}")).collect();
        if sha256 != self.sha256 {
            return Err(Error::Networks(format!("{} is not the file of {PACKAGE} {VERSION}", self.file)));
        }
        // SAFETY: the checksum shows that these are the bytes of a well-formed TFLite model.
        Ok(convert::to_onnx(&unsafe { tflite::read(&file[self.bytes.clone()]) }))
    }
}
