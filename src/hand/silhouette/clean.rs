//! Size filtering and morphology (Yörük et al., section 2.1).

use glam::Vec2;
use image::Luma;
use imageproc::definitions::Image;
use imageproc::region_labelling::{Connectivity, connected_components};

use crate::frame::Mask;
use crate::hand::contour;

/// The connected parts of a mask.
pub struct Regions {
    labels: Image<Luma<u32>>,
    /// By label. Label 0 is everything outside the mask, and counts as empty.
    areas: Vec<usize>,
}

impl Regions {
    pub fn of(mask: &Mask) -> Self {
        // imageproc panics on an image that is one member pixel.
        let labels = match mask.image().len() {
            1 => Image::from_pixel(1, 1, Luma([mask.area() as u32])),
            _ => connected_components(mask.image(), Connectivity::Four, Luma([0])),
        };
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

    #[inline]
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

/// The largest region together with the fingers that dark rings have cut off it, if there are any.
pub(super) fn rejoin_fingers(regions: &Regions) -> Option<Mask> {
    /// A finger's area as a share of the rest of the hand and arm.
    const AREA: std::ops::Range<f32> = 0.005..0.2;
    /// The broadest ring, as a share of the root of the finger's area, which is about twice its width.
    const BREADTH: f32 = 0.45;

    let sizes = regions.by_size();
    let (&(hand, hand_area), pieces) = sizes.split_first()?;
    let (width, height) = (regions.labels.width() as usize, regions.labels.height() as usize);
    let pixels = |label: usize| -> Vec<Vec2> {
        let members = regions.labels.enumerate_pixels().filter(|pixel| pixel.2[0] as usize == label);
        members.map(|(x, y, _)| Vec2::new(x as f32, y as f32)).collect()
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

/// The pixels along the edge of a grid.
pub(crate) fn rim(width: usize, height: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..width)
        .flat_map(move |x| [(x, 0), (x, height - 1)])
        .chain((0..height).flat_map(move |y| [(0, y), (width - 1, y)]))
}
