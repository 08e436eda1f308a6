//! A finger's axis, tip and base, after Morales et al., section 4.1.

use glam::Vec2;

use super::extremities::nearest;
use crate::hand::contour;

/// The part of each side that its line is fitted to, from the base: above a ring and below the curve of the tip.
const STRAIGHT_PART: [f32; 2] = [0.35, 0.80];

/// One finger of an [`Anatomy`](super::Anatomy).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Finger {
    /// The place in the contour of its base on the thumb's side: a valley, or the outer base of the thumb or index.
    pub start: usize,
    /// The place where its axis meets the contour.
    pub tip: usize,
    /// The place of its base on the other side: a valley, or the outer base of the little finger.
    pub end: usize,
    /// Where its axis crosses the line from `start` to `end`.
    pub base: Vec2,
    /// The unit direction from base to tip.
    pub direction: Vec2,
    pub length: f32,
    /// Its mean width over the straight part.
    pub width: f32,
}

impl Finger {
    /// The five fingers, from rough tips and the valleys between them.
    pub(super) fn all(contour: &[Vec2], tips: [usize; 5], valleys: [usize; 4]) -> Option<[Self; 5]> {
        // An outer base is the point across from the finger's valley, and so about as far along the edge from the tip.
        let before = |tip: usize, valley: usize, limit: usize| {
            let side = valley.checked_sub(tip)?;
            nearest(
                contour,
                tip.saturating_sub(side * 5 / 4).max(limit)..=tip.saturating_sub(side * 3 / 4).max(limit),
                contour[valley],
            )
        };
        let side = tips[4].checked_sub(valleys[3])?;
        let [from, to] = [3, 5].map(|quarters| (tips[4] + side * quarters / 4).min(contour.len() - 1));
        let little_end = nearest(contour, from..=to, contour[valleys[3]])?;
        let starts = [
            before(tips[0], valleys[0], 0)?,
            before(tips[1], valleys[1], valleys[0])?,
            valleys[1],
            valleys[2],
            valleys[3],
        ];
        let ends = [valleys[0], valleys[1], valleys[2], valleys[3], little_end];
        let fingers: Option<Vec<Self>> = (0..5).map(|f| Self::fit(contour, starts[f], tips[f], ends[f])).collect();
        fingers?.try_into().ok()
    }

    fn fit(contour: &[Vec2], start: usize, tip: usize, end: usize) -> Option<Self> {
        /// Fewer points than this on a side are a bump, not a finger.
        const SHORTEST_SIDE: usize = 12;

        if start + SHORTEST_SIDE > tip || tip + SHORTEST_SIDE > end {
            return None;
        }
        let line = |base: usize| {
            let [a, b] = STRAIGHT_PART.map(|share| (base as f32 + (tip as f32 - base as f32) * share) as usize);
            let points = &contour[a.min(b)..=a.max(b)];
            let axis = contour::major_axis(points);
            (contour::mean(points), axis * axis.dot(contour[b] - contour[a]).signum())
        };
        let ((first, first_direction), (second, second_direction)) = (line(start), line(end));
        let direction = (first_direction + second_direction).try_normalize()?;
        let middle = first.midpoint(second);

        let off_axis = |place: &usize| direction.perp_dot(contour[*place] - middle).abs();
        let tip = ((start + tip) / 2..(tip + end) / 2).min_by(|a, b| off_axis(a).total_cmp(&off_axis(b)))?;
        let base_line = contour[end] - contour[start];
        let base = middle + direction * base_line.perp_dot(contour[start] - middle) / base_line.perp_dot(direction);
        let (length, width) = ((contour[tip] - base).dot(direction), direction.perp_dot(second - first).abs());
        (length.is_finite() && length > 0.0).then_some(Self { start, tip, end, base, direction, length, width })
    }

    /// The same finger in a contour that has lost its first points.
    pub(super) fn counted_from(self, first: usize) -> Self {
        Self { start: self.start - first, tip: self.tip - first, end: self.end - first, ..self }
    }
}

/// The bottom of the gap between two neighbours, looking down it.
pub(super) fn valley_between(contour: &[Vec2], first: &Finger, second: &Finger) -> usize {
    /// In finger widths. The middle of all points this near to the bottom is steadier than the lowest one.
    const FLOOR: f32 = 0.08;

    let up = (first.direction + second.direction).normalize_or_zero();
    let gap = first.tip..second.tip;
    let bottom = contour[gap.clone()].iter().map(|point| point.dot(up)).fold(f32::INFINITY, f32::min);
    let weight = |place: usize| (bottom + FLOOR * second.width - contour[place].dot(up)).max(0.0);
    let (sum, total) =
        gap.fold((0.0, 0.0), |(sum, total), place| (sum + weight(place) * place as f32, total + weight(place)));
    ((sum / total).round() as usize).clamp(first.tip, second.tip)
}
