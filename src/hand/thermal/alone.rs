//! The hand in a thermal image that has no photo, whether it is warmer or colder than its background.

use glam::Affine2;

use super::ThermalHand;
use super::field::{Field, steepness};
use crate::frame::thermal::{Thermogram, quantile};
use crate::frame::{Frame, Mask, Plane};
use crate::hand::silhouette::clean::{fill_holes, largest_region};
use crate::hand::silhouette::otsu::last_dark_level;
use crate::hand::silhouette::seeded;
use crate::hand::{Anatomy, Networks};
use crate::{Error, Result};

/// Thresholds come first, as they follow the edge exactly. A chilled hand that is warming passes through its
/// background's temperature, and then only the networks can tell its shape.
pub fn find(field: &Field, networks: Option<&Networks>) -> Result<ThermalHand> {
    let background = background(&field.plane);
    let mut contrasts = [1.0, -1.0].map(|sign| field.plane.map(|level| sign * (level - background)));
    contrasts.sort_by(|a, b| peak(b).total_cmp(&peak(a)));
    let thresholded = contrasts.iter().filter(|contrast| peak(contrast) > field.least_edge).map(by_edges);
    let seeded = contrasts.iter().filter_map(|contrast| by_landmarks(contrast, networks?));

    let mut best: Option<(usize, ThermalHand)> = None;
    for (mask, has_landmarks) in thresholded.map(|mask| (mask, false)).chain(seeded.map(|mask| (mask, true))) {
        let anatomy = Anatomy::of(&mask).ok();
        let faint_fingers = anatomy.as_ref().map(|it| field.faint_fingers(it, Affine2::IDENTITY)).unwrap_or_default();
        // Worse than five faint fingers is a hand whose fingers cannot be told apart, and worst is a mere blob.
        let faults = if anatomy.is_some() { faint_fingers.len() } else { 7 - usize::from(has_landmarks) };
        if best.as_ref().is_none_or(|best| faults < best.0) {
            let (found, carried) = (anatomy.is_some() || has_landmarks, field.to_thermal_mask(&mask));
            let whole = anatomy.map(|anatomy| (mask, anatomy));
            best = Some((faults, ThermalHand { mask: carried, found, registration: None, faint_fingers, whole }));
        }
        if faults == 0 {
            break;
        }
    }
    let blank =
        || Error::Unusable("nothing stands out in the thermal image: hold the hand before something cooler".into());
    best.map(|best| best.1).ok_or_else(blank)
}

/// The single threshold that the paper finds wanting: Otsu's, with the class that is not the background's.
pub fn by_otsu(image: &Thermogram) -> Mask {
    let ([low, high], values) = (image.span(), image.values());
    let level = f32::from(last_dark_level(&values.map(|value| value.clamp(low, high)).to_picture()));
    let level = low + (high - low) * (level + 0.5) / 255.0;
    let is_warmer = background(values) <= level;
    Mask::from_fn(values.width(), values.height(), |x, y| (values[(x, y)] > level) == is_warmer)
}

fn background(plane: &Plane) -> f32 {
    quantile(rim(plane.width(), plane.height()).map(|at| plane[at]), 0.5)
}

/// A hand fills more than a twentieth of the image, and a lamp or a mug mostly less.
fn peak(contrast: &Plane) -> f32 {
    quantile(contrast.values().iter().copied(), 0.95)
}

/// Thresholds each pixel at the level of the edges near it (after Yanowitz and Bruckstein, 1989), which keeps a faint
/// finger and leaves out the glow that a hand gives to a table.
fn by_edges(contrast: &Plane) -> Mask {
    /// About a third of a finger's width.
    const NEAR: f32 = 6.0;
    /// As shares of the hand's contrast: the threshold far from any edge, and its limits anywhere.
    const LEVELS: [f32; 3] = [0.3, 0.12, 0.75];
    /// The weight of that first threshold, as a share of a strong edge's.
    const DOUBT: f32 = 0.03;

    let smooth = contrast.blur(0.7);
    let weights = steepness(&smooth).map(|slope| slope * slope);
    let [far, lowest, highest] = LEVELS.map(|share| share * peak(contrast));
    let doubt = DOUBT * quantile(weights.values().iter().copied(), 0.97) + f32::MIN_POSITIVE;
    let sums = weights.zip(&smooth, |weight, level| weight * level).blur(NEAR);
    let levels = sums.zip(&weights.blur(NEAR), |sum, weight| (sum + doubt * far) / (weight + doubt));
    // Veins and knuckles make edges too, well above the background.
    let above = |x, y| smooth[(x, y)] > levels[(x, y)].clamp(lowest, highest);
    fill_holes(&largest_region(&Mask::from_fn(smooth.width(), smooth.height(), above)))
}

/// The networks know a hand that is lighter than its background.
fn by_landmarks(contrast: &Plane, networks: &Networks) -> Option<Mask> {
    let [low, high] = [0.03, 0.99].map(|share| quantile(contrast.values().iter().copied(), share));
    let picture = image::DynamicImage::from(contrast.map(|level| level.max(low).min(high)).to_picture());
    let frame = Frame::new(picture.into_rgb8()).ok()?;
    Some(seeded::Outlines::of(&frame, &networks.find(&frame)?).mask(&frame))
}

/// The pixels along the edge of a grid.
fn rim(width: usize, height: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..width)
        .flat_map(move |x| [(x, 0), (x, height - 1)])
        .chain((0..height).flat_map(move |y| [(0, y), (width - 1, y)]))
}
