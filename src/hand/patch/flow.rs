//! Laying one patch of a palm over another, pixel by pixel, by the method of Lucas and Kanade.

use std::sync::LazyLock;

use glam::{Affine2, Mat2, Vec2};

use super::{Patch, SIDE};
use crate::frame::{Mask, Plane};

/// The blur at which each pass aligns, in pixels: the first reaches furthest, the last is the most exact.
pub const PASSES: [f32; 3] = [3.0, 1.8, 1.0];
/// The skin is taken to move as one over a window of this sigma.
pub const WINDOW: f32 = 10.0;

/// Where each of one patch's pixels lies in another: its x and its y.
pub type Flow = [Plane; 2];

pub static PLACES: LazyLock<Flow> =
    LazyLock::new(|| [0, 1].map(|axis| Plane::from_fn(SIDE, SIDE, |x, y| [x, y][axis] as f32)));

/// A patch, prepared for others to be aligned with it.
pub struct Aligner {
    pub(super) guides: [Guide; PASSES.len()],
}

impl Aligner {
    pub fn new(patch: &Patch) -> Self {
        Self { guides: PASSES.map(|blur| Guide::new(patch, blur)) }
    }

    pub fn flow_of(map: Affine2) -> Flow {
        [0, 1].map(|axis| PLACES[0].zip(&PLACES[1], |x, y| map.transform_point2(Vec2::new(x, y))[axis]))
    }

    /// Where each pixel lies in the levels of another patch, given a map that is right to within a few pixels.
    pub fn follow(&self, other: &Plane, start: Affine2) -> Flow {
        let ([_, middle, fine], mut flow) = (&self.guides, Self::flow_of(start));
        let rough = detail(other, middle.blur);
        (0..3).for_each(|_| middle.refine(&mut flow, &rough));
        fine.refine(&mut flow, &detail(other, fine.blur));
        flow
    }

    /// The correlation of the two patches' detail round each pixel.
    pub fn likeness(&self, other: &Plane, flow: &Flow) -> Plane {
        let [.., fine] = &self.guides;
        let (own, other) = (&fine.detail, moved(&detail(other, fine.blur), flow));
        let near = |a: &Plane, b: &Plane| a.zip(b, |a, b| a * b).blur(6.0);
        let power = near(own, own).zip(&near(&other, &other), |own, other| (own * other).sqrt());
        near(own, &other).zip(&power, |product, power| product / (power + 1e-9))
    }
}

pub fn detail(levels: &Plane, blur: f32) -> Plane {
    levels.blur(blur).zip(&levels.blur(3.0 * blur), |fine, coarse| fine - coarse)
}

pub fn moved(plane: &Plane, [xs, ys]: &Flow) -> Plane {
    plane.at_each(xs, ys)
}

pub fn correlation(a: &Plane, b: &Plane, weights: &Plane) -> f32 {
    let dot = |a: &Plane, b: &Plane| a.zip(b, |a, b| a * b).zip(weights, |product, weight| product * weight).mean();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(1e-12)
}

/// A patch at one blur, prepared for Lucas-Kanade steps towards it.
pub struct Guide {
    pub blur: f32,
    pub detail: Plane,
    slopes: [Plane; 2],
    inverses: Vec<Mat2>,
}

/// A window this wide needs to be evaluated only at every few pixels.
const GRID: usize = 8;
/// Where each pixel lies among those.
static IN_GRID: LazyLock<Flow> = LazyLock::new(|| PLACES.each_ref().map(|places| places.map(|at| at / GRID as f32)));

fn windowed(a: &Plane, b: &Plane) -> Plane {
    let window = crate::frame::gaussian(WINDOW);
    a.zip(b, |a, b| a * b).correlate_every(GRID, &window, &window)
}

impl Guide {
    fn new(patch: &Patch, blur: f32) -> Self {
        let detail = detail(&patch.levels, blur);
        let on_skin = |slope: Plane, skin: &Mask| slope.zip(&skin.to_plane(), |slope, skin| slope * skin);
        let slope = [-0.5, 0.0, 0.5];
        let slopes =
            [detail.correlate(&slope, &[1.0]), detail.correlate(&[1.0], &slope)].map(|s| on_skin(s, &patch.skin));
        let [xx, xy, yy] = [(0, 0), (0, 1), (1, 1)].map(|(a, b)| windowed(&slopes[a], &slopes[b]));
        // Damping holds still the places that have no lines to go by.
        let damping = 0.05 * (xx.mean() + yy.mean()) + 1e-12;
        let invert = |i: usize| {
            let [xx, xy, yy] = [&xx, &xy, &yy].map(|sum| sum.values()[i] / damping);
            Mat2::from_cols_array(&[xx + 1.0, xy, xy, yy + 1.0]).inverse() / damping
        };
        Self { blur, inverses: (0..xx.values().len()).map(invert).collect(), detail, slopes }
    }

    /// One step. `other` is detail at this guide's blur.
    pub fn refine(&self, flow: &mut Flow, other: &Plane) {
        let error = self.detail.zip(&moved(other, flow), |a, b| a - b);
        let [along, down] = [0, 1].map(|axis| windowed(&self.slopes[axis], &error));
        let step = |i: usize| {
            (self.inverses[i] * Vec2::new(along.values()[i], down.values()[i])).clamp_length_max(2.0 * self.blur)
        };
        let side = along.width();
        for (axis, flow) in flow.iter_mut().enumerate() {
            let steps = Plane::from_fn(side, side, |x, y| step(y * side + x)[axis]);
            *flow = flow.zip(&moved(&steps, &IN_GRID), |at, step| at + step);
        }
    }
}
