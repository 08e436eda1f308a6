//! The default method: the palm's lines as a code, compared while its blocks move.

use serde::{Deserialize, Serialize};

use crate::hand::{Patch, Side};
use crate::score::{Calibration, Score};

/// How a patch becomes a code. Templates carry it, so that a probe can be encoded to suit them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Encoder {
    sigma: f32,
}

impl Default for Encoder {
    fn default() -> Self {
        Self { sigma: 2.0 }
    }
}

/// A palm's lines.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Code {
    #[serde(with = "serde_bytes")]
    cells: Vec<u8>,
    side: Option<Side>,
}

impl Encoder {
    pub fn encode(&self, patch: &Patch) -> Code {
        let smooth = patch.levels.blur(self.sigma);
        let cell = |i: usize| {
            let at = glam::Vec2::new((i % 64 * 2) as f32, (i / 64 * 2) as f32);
            let bit = |k: u8| {
                let step = glam::Vec2::from_angle(f32::from(k) * std::f32::consts::PI / 8.0) * 2.0;
                u8::from(smooth.at(at + step) + smooth.at(at - step) > 2.0 * smooth.at(at)) << k
            };
            (0..8).map(bit).sum()
        };
        Code { cells: (0..64 * 64).map(cell).collect(), side: patch.side }
    }

    pub(crate) fn is_valid(&self) -> bool {
        (0.5..8.0).contains(&self.sigma)
    }
}

impl Code {
    pub(crate) fn suits(&self, _: &Encoder) -> bool {
        self.cells.len() == 64 * 64
    }
}

/// How alike two codes of one encoder are, before calibration.
pub fn similarity(reference: &Code, probe: &Code) -> f32 {
    let word =
        |code: &Code, x: usize, y: usize| u128::from_le_bytes(*code.cells[y * 64 + x..].first_chunk().expect("inside"));
    let block = |x: usize, y: usize, dx: usize, dy: usize| -> u32 {
        (y..y + 16).map(|y| (word(reference, x, y) ^ word(probe, x + dx - 8, y + dy - 8)).count_ones()).sum()
    };
    let costs: Vec<[u32; 9]> =
        (0..17 * 17).map(|s| std::array::from_fn(|b| block(8 + b % 3 * 16, 8 + b / 3 * 16, s % 17, s / 17))).collect();
    let near = |s: usize, b: usize| (0..9).map(|n| costs[s + n / 3 * 17 + n % 3][b]).min().unwrap_or(0);
    let best = (0..15 * 15).map(|s| (0..9).map(|b| near(s / 15 * 17 + s % 15, b)).sum::<u32>()).min().unwrap_or(0);
    1.0 - 2.0 * best as f32 / (48.0 * 48.0 * 8.0)
}

/// The calibrated score of one comparison.
pub fn score(reference: &Code, probe: &Code) -> Score {
    Calibration { at_20: 0.22, at_40: 0.28 }.score(similarity(reference, probe))
}
