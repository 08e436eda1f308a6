//! Size filtering and morphology (Yörük et al., section 2.1).

use image::Luma;
use imageproc::definitions::Image;
use imageproc::region_labelling::{Connectivity, connected_components};

use crate::frame::Mask;

/// The connected parts of a mask.
pub struct Regions {
    labels: Image<Luma<u32>>,
    /// By label. Label 0 is everything outside the mask, and counts as empty.
    areas: Vec<usize>,
}

impl Regions {
    pub fn of(mask: &Mask) -> Self {
        let labels = connected_components(mask.image(), Connectivity::Four, Luma([0]));
        let mut areas = vec![0; labels.iter().max().map_or(1, |&most| most as usize + 1)];
        labels.iter().for_each(|&label| areas[label as usize] += usize::from(label != 0));
        Self { labels, areas }
    }

    /// The regions' labels and areas, largest first.
    pub fn by_size(&self) -> Vec<(usize, usize)> {
        let mut regions: Vec<(usize, usize)> = self.areas.iter().copied().enumerate().skip(1).collect();
        regions.sort_by_key(|&(_, area)| std::cmp::Reverse(area));
        regions
    }

    pub fn label(&self, x: usize, y: usize) -> usize {
        self.labels.as_raw()[y * self.labels.width() as usize + x] as usize
    }

    /// The pixels whose label is wanted.
    pub fn select(&self, wanted: impl Fn(usize) -> bool) -> Mask {
        Mask::from_fn(self.labels.width() as usize, self.labels.height() as usize, |x, y| wanted(self.label(x, y)))
    }
}

pub fn largest_region(mask: &Mask) -> Mask {
    let regions = Regions::of(mask);
    let largest = regions.by_size().first().map(|&(label, _)| label);
    regions.select(|label| Some(label) == largest)
}

/// Adds every part of the background that does not reach the frame's edge.
pub fn fill_holes(mask: &Mask) -> Mask {
    let (width, height) = (mask.width(), mask.height());
    let gaps = Regions::of(&Mask::from_fn(width, height, |x, y| !mask.get(x, y)));
    let mut open = vec![false; gaps.areas.len()];
    rim(width, height).for_each(|(x, y)| open[gaps.label(x, y)] = true);
    gaps.select(|label| label == 0 || !open[label])
}

/// The pixels along the edge of a grid.
pub(super) fn rim(width: usize, height: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..width)
        .flat_map(move |x| [(x, 0), (x, height - 1)])
        .chain((0..height).flat_map(move |y| [(0, y), (width - 1, y)]))
}
