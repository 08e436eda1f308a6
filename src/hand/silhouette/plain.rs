//! The papers' finder, for a hand on a plain background: threshold, then clean.

use super::clean::{fill_holes, largest_region};
use super::tone::Tone;
use crate::frame::{Mask, Plane};
use crate::hand::Anatomy;

/// The hand as a mask of the frame's size, if some threshold gives a sound one.
pub fn find(tone: &Tone) -> Option<Mask> {
    let soft = tone.plane.blur(0.8);
    let otsu = tone.otsu_level();
    [0.7, 1.0, 1.3, 0.4].into_iter().find_map(|share| {
        let field = soft.map(|tone| tone - otsu * share);
        let region =
            fill_holes(&largest_region(&Mask::from_fn(field.width(), field.height(), |x, y| field[(x, y)] > 0.0)));
        Anatomy::of(&region).ok()?;
        Some(tone.to_frame_mask(&Plane::from_fn(field.width(), field.height(), |x, y| {
            if region.get(x, y) { field[(x, y)].abs() } else { -field[(x, y)].abs() }
        })))
    })
}
