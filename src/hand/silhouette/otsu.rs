//! Otsu's threshold, which all three papers start from.

use crate::frame::Plane;

/// The value that splits a plane into the two classes with the most variance between them, to a 255th of its range.
pub fn otsu_level(plane: &Plane) -> f32 {
    let (low, high) = plane.range();
    low + (high - low) * (f32::from(last_dark_level(&plane.to_picture())) + 0.5) / 255.0
}

/// The highest level of the darker class.
pub fn last_dark_level(levels: &[u8]) -> u8 {
    let mut counts = [0u32; 256];
    levels.iter().for_each(|&level| counts[usize::from(level)] += 1);
    let bins = || (0..=255u8).zip(counts.map(f64::from));
    let total: f64 = bins().map(|(level, count)| f64::from(level) * count).sum();
    let (mut dark, mut dark_total, mut best) = (0.0, 0.0, (0, 0.0));
    for (level, count) in bins() {
        (dark, dark_total) = (dark + count, dark_total + f64::from(level) * count);
        let light = levels.len() as f64 - dark;
        // An empty class gives NaN, which is never the best.
        let between = dark * light * (dark_total / dark - (total - dark_total) / light).powi(2);
        if between > best.1 {
            best = (level, between);
        }
    }
    best.0
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(64))]
        #[test]
        fn the_level_equals_that_of_imageproc(levels in prop::collection::vec(any::<u8>(), 1..300), step in 1..200u8) {
            let levels: Vec<u8> = levels.into_iter().map(|level| level / step * step).collect();
            let picture = image::GrayImage::from_raw(levels.len() as u32, 1, levels).unwrap();
            prop_assert_eq!(super::last_dark_level(&picture), imageproc::contrast::otsu_level(&picture));
        }
    }
}
