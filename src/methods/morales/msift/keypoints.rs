//! A palm's keypoints, laid out for quick matching.

use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use image::{DynamicImage, Rgb, RgbImage};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::sift::Feature;
use crate::frame::Plane;
use crate::frame::draw::{dot, stroke};
use crate::methods::morales::region::SIDE;

/// More than a region of 150 by 150 pixels has.
pub const MOST: usize = 2000;

pub type Descriptor = [u8; 128];

/// A keypoint as it is saved: x, y, the angle in 256ths of a turn, then the descriptor.
type Packed = [u8; 131];

/// Sorted by the way that they face, left or right, and then by row. Clones share them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "ByteBuf", into = "ByteBuf")]
pub struct Keypoints(pub(super) Arc<Columns>);

#[derive(Debug, PartialEq)]
pub(super) struct Columns {
    /// x, y and angle.
    pub places: Vec<[u8; 3]>,
    pub descriptors: Vec<Descriptor>,
    /// The same keypoints for screening. The last block is filled up with some that are near nothing.
    pub blocks: Vec<Block>,
    /// The first keypoint at or after each [`row`].
    starts: Vec<u16>,
}

pub const LANES: usize = 32;

/// Keypoints side by side, so that one instruction handles a byte of each.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Block {
    pub places: [[u8; LANES]; 3],
    /// A descriptor in 64 bits: whether each gradient direction of each cell outweighs its opposite.
    pub signs: [[u8; LANES]; 8],
}

/// The Gabor filter keeps upright lines, so nearly every keypoint faces left or right.
fn row([_, y, angle]: [u8; 3]) -> usize {
    usize::from(angle.wrapping_add(64) / 128) * SIDE + usize::from(y)
}

impl Columns {
    /// The blocks with keypoints that face the same way as one at `place`, within `reach` rows of it.
    #[inline]
    pub fn band(&self, place: [u8; 3], reach: usize) -> Range<usize> {
        let (row, y) = (row(place), usize::from(place[1]));
        let (first, end) = (self.starts[row - reach.min(y)], self.starts[row + reach.min(SIDE - 1 - y) + 1]);
        usize::from(first) / LANES..usize::from(end).div_ceil(LANES)
    }
}

impl Keypoints {
    pub(super) fn of(features: &[Feature]) -> Self {
        let pack = |Feature { at, angle, descriptor }: &Feature| {
            let mut packed: Packed = [0; _];
            let [x, y] = at.to_array().map(|at| at.round().min(SIDE as f32 - 1.0) as u8);
            packed[..3].copy_from_slice(&[x, y, (angle / TAU * 256.0) as u8]);
            // Lowe's scale: after clipping, a unit descriptor's values are under a half.
            packed[3..].copy_from_slice(&descriptor.map(|value| (512.0 * value + 0.5) as u8));
            packed
        };
        Self::unpack(features.iter().map(pack).collect())
    }

    pub(super) fn unpack(mut packed: Vec<Packed>) -> Self {
        let place = |packed: &Packed| [packed[0], packed[1], packed[2]];
        packed.sort_by_key(|packed| row(place(packed)));
        let places: Vec<_> = packed.iter().map(place).collect();
        let descriptors: Vec<Descriptor> = packed.iter().map(|&[_, _, _, descriptor @ ..]| descriptor).collect();
        let mut blocks =
            vec![Block { places: [[u8::MAX; LANES]; 3], signs: [[0; LANES]; 8] }; packed.len().div_ceil(LANES)];
        for (index, (place, descriptor)) in places.iter().zip(&descriptors).enumerate() {
            let (block, lane) = (&mut blocks[index / LANES], index % LANES);
            block.places.iter_mut().zip(place).for_each(|(lanes, &value)| lanes[lane] = value);
            for bit in 0..64 {
                let bin = bit / 4 * 8 + bit % 4;
                block.signs[bit / 8][lane] |= u8::from(descriptor[bin] > descriptor[bin + 4]) << (bit % 8);
            }
        }
        let starts = (0..=2 * SIDE).map(|start| places.partition_point(|&place| row(place) < start) as u16).collect();
        Self(Arc::new(Columns { blocks, places, descriptors, starts }))
    }

    pub(super) fn len(&self) -> usize {
        self.0.places.len()
    }

    pub(super) fn draw(&self, region: &Plane) -> RgbImage {
        const ZOOM: u32 = 3;
        let side = SIDE as u32 * ZOOM;
        let mut picture =
            DynamicImage::from(region.to_picture()).resize(side, side, image::imageops::Triangle).into_rgb8();
        for &[x, y, angle] in &self.0.places {
            let at = (Vec2::new(x.into(), y.into()) + 0.5) * ZOOM as f32;
            let to = at + 9.0 * Vec2::from_angle(f32::from(angle) / 256.0 * TAU);
            stroke(&mut picture, &[at, to], 0.0, Rgb([255, 210, 0]));
            dot(&mut picture, at, 2.0, Rgb([255, 210, 0]));
        }
        picture
    }
}

impl From<Keypoints> for ByteBuf {
    fn from(Keypoints(columns): Keypoints) -> Self {
        let packed = columns.places.iter().zip(&columns.descriptors).flat_map(|(place, rest)| place.iter().chain(rest));
        packed.copied().collect::<Vec<u8>>().into()
    }
}

impl TryFrom<ByteBuf> for Keypoints {
    type Error = &'static str;

    fn try_from(bytes: ByteBuf) -> Result<Self, Self::Error> {
        let inside = |packed: &Packed| usize::from(packed[0].max(packed[1])) < SIDE;
        match bytes.as_chunks() {
            (packed, []) if packed.len() <= MOST && packed.iter().all(inside) => Ok(Self::unpack(packed.to_vec())),
            _ => Err("damaged keypoints"),
        }
    }
}
