//! Size filtering and morphology (Yörük et al., section 2.1).

use std::ops::Range;

use glam::Vec2;
use image::Luma;

use crate::frame::Mask;
use crate::hand::contour;

/// The parts of a mask whose pixels share sides. They are found run by run, as a hand has few runs and many pixels.
pub struct Regions {
    size: (usize, usize),
    /// Each run's label, y and span of x. Labels count up in the order of the regions' first pixels.
    runs: Vec<(usize, usize, Range<usize>)>,
    /// By label.
    areas: Vec<usize>,
}

impl Regions {
    pub fn of(mask: &Mask) -> Self {
        let runs = mask.runs();
        let (mut parents, mut passed) = (Vec::from_iter(0..runs.len()), 0);
        for (index, (y, run)) in runs.iter().enumerate() {
            while (runs[passed].0 + 1, runs[passed].1.end) <= (*y, run.start) {
                passed += 1;
            }
            let touching = (passed..).take_while(|&above| (runs[above].0 + 1, runs[above].1.start) < (*y, run.end));
            for above in touching {
                let root = root(&mut parents, above);
                parents[root] = index;
            }
        }
        let (mut labels, mut areas) = (vec![None; runs.len()], Vec::new());
        let labelled = runs.into_iter().enumerate().map(|(index, (y, run))| {
            let label = *labels[root(&mut parents, index)].get_or_insert(areas.len());
            areas.resize(areas.len().max(label + 1), 0);
            areas[label] += run.len();
            (label, y, run)
        });
        Self { size: (mask.width(), mask.height()), runs: labelled.collect(), areas }
    }

    /// The regions' labels and areas, largest first.
    pub fn by_size(&self) -> Vec<(usize, usize)> {
        let mut regions: Vec<(usize, usize)> = self.areas.iter().copied().enumerate().collect();
        regions.sort_by_key(|&(_, area)| std::cmp::Reverse(area));
        regions
    }

    fn runs(&self, wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.runs.iter().filter(move |run| wanted(run.0)).map(|(_, y, run)| (*y, run.clone()))
    }

    /// The pixels whose label is wanted.
    pub fn select(&self, wanted: impl Fn(usize) -> bool) -> Mask {
        Mask::from_runs(self.size.0, self.size.1, self.runs(wanted))
    }
}

/// The run that stands for all those joined to `run`. The way there is halved for the next time.
fn root(parents: &mut [usize], mut run: usize) -> usize {
    while parents[run] != run {
        parents[run] = parents[parents[run]];
        run = parents[run];
    }
    run
}

pub fn largest_region(mask: &Mask) -> Mask {
    let regions = Regions::of(mask);
    let largest = regions.by_size().first().map(|&(label, _)| label);
    regions.select(|label| Some(label) == largest)
}

/// Adds every part of the background that does not reach the frame's edge.
pub fn fill_holes(mask: &Mask) -> Mask {
    let gaps = Regions::of(&mask.inverted());
    let mut open = vec![false; gaps.areas.len()];
    for (label, y, run) in &gaps.runs {
        open[*label] |= *y == 0 || y + 1 == mask.height() || run.start == 0 || run.end == mask.width();
    }
    gaps.select(|label| open[label]).inverted()
}

/// The largest region together with the fingers that dark rings have cut off it, if there are any.
pub(super) fn rejoin_fingers(regions: &Regions) -> Option<Mask> {
    /// A finger's area as a share of the rest of the hand and arm.
    const AREA: std::ops::Range<f32> = 0.005..0.2;
    /// The broadest ring, as a share of the root of the finger's area, which is about twice its width.
    const BREADTH: f32 = 0.45;

    let sizes = regions.by_size();
    let (&(hand, hand_area), pieces) = sizes.split_first()?;
    let (width, height) = regions.size;
    let pixels = |wanted: usize| -> Vec<Vec2> {
        let runs = regions.runs(|label| label == wanted);
        runs.flat_map(|(y, run)| run.map(move |x| Vec2::new(x as f32, y as f32))).collect()
    };
    let body = regions.select(|label| label == hand);
    let mut joined = body.image().clone();
    for &(label, area) in pieces.iter().filter(|piece| AREA.contains(&(piece.1 as f32 / hand_area as f32))).take(5) {
        // The finger is drawn out along its axis wherever that soon meets the hand.
        let finger = pixels(label);
        let axis = contour::major_axis(&finger);
        let steps = (2.0 * BREADTH * (area as f32).sqrt()) as usize;
        let mut bridge = Vec::new();
        for (&from, step) in finger.iter().flat_map(|from| [(from, axis / 2.0), (from, -axis / 2.0)]) {
            let ray = (0..steps).map(|count| from + step * count as f32);
            if let Some(reach) = ray.clone().position(|at| body.contains(at)) {
                bridge.extend(ray.take(reach));
            }
        }
        if !bridge.is_empty() {
            for at in bridge.iter().chain(&finger).map(|at| at.round()) {
                joined.put_pixel(
                    (at.x as u32).min(width as u32 - 1),
                    (at.y as u32).min(height as u32 - 1),
                    Luma([255]),
                );
            }
        }
    }
    (&joined != body.image()).then(|| Mask::from_image(joined))
}

#[cfg(test)]
mod tests {
    use imageproc::region_labelling::{Connectivity, connected_components};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(48))]
        #[test]
        fn regions_equal_those_found_pixel_by_pixel(bits in prop::array::uniform::<_, 60>(any::<bool>()), cell in 1..20usize) {
            let mask = Mask::from_fn(6 * cell, 10, |x, y| bits[y * 6 + x / cell]);
            let (fast, slow) = (Regions::of(&mask), connected_components(mask.image(), Connectivity::Four, Luma([0])));
            prop_assert_eq!(fast.areas.len(), *slow.iter().max().unwrap() as usize);
            for (label, area) in fast.by_size() {
                let region = Mask::from_fn(6 * cell, 10, |x, y| slow[(x as u32, y as u32)][0] as usize == label + 1);
                prop_assert_eq!((area, fast.select(|any| any == label)), (region.area(), region));
            }
        }
    }
}
