//! Measures of a patch's texture, which tell lines from noise, blur and patterns.

use glam::Vec2;

use super::Patch;
use super::patch::SIDE;
use crate::frame::Plane;

#[derive(Debug, Clone, Copy)]
pub struct Texture {
    /// The median depth of detail at the scale of creases, as a share of the light's level.
    pub contrast: f32,
    /// The same for the finest detail, which is mostly the camera's noise.
    pub grain: f32,
    /// How far neighbouring pixels agree on a line's direction: under 0.12 for noise, about 0.25 for skin.
    pub lines: f32,
    /// How like the texture is to itself some way off: 1 for stripes or a weave, under 0.3 for skin.
    pub repetition: f32,
}

impl Texture {
    pub fn of(patch: &Patch) -> Self {
        let [finest, fine, coarse] = [0.7, 1.2, 2.0].map(|sigma| patch.levels.blur(sigma));
        let creases = fine.zip(&coarse, |a, b| a - b);
        let depth = |detail: &Plane| {
            let mut depths: Vec<f32> = on_skin(patch, 2).map(|at| detail[at].abs()).collect();
            let middle = depths.len() / 2;
            if depths.is_empty() { 0.0 } else { *depths.select_nth_unstable_by(middle, f32::total_cmp).1 }
        };
        Self {
            contrast: depth(&creases),
            grain: depth(&patch.levels.zip(&finest, |a, b| a - b)),
            lines: lines(patch, &fine),
            repetition: repetition(patch, &creases),
        }
    }
}

fn on_skin(patch: &Patch, step: usize) -> impl Iterator<Item = (usize, usize)> {
    let pixels = (0..SIDE).step_by(step).flat_map(move |y| (0..SIDE).step_by(step).map(move |x| (x, y)));
    pixels.filter(|&(x, y)| patch.skin.get(x, y))
}

/// How a surface bends: the two parts of its greatest curvature's direction, at twice its angle so that a line's two
/// ends count as one, and then how much darker each pixel is than its neighbours.
pub(super) fn curvature(smooth: &Plane) -> [Plane; 3] {
    let (bend, slope, mean) = ([1.0, -2.0, 1.0], [-1.0, 0.0, 1.0], [1.0, 2.0, 1.0]);
    let (xx, yy) = (smooth.correlate(&bend, &mean), smooth.correlate(&mean, &bend));
    [xx.zip(&yy, |xx, yy| xx - yy), smooth.correlate(&slope, &slope).map(|xy| 2.0 * xy), xx.zip(&yy, |xx, yy| xx + yy)]
}

fn lines(patch: &Patch, smooth: &Plane) -> f32 {
    const STEP: usize = 4;
    let [across, aslant, _] = curvature(smooth);
    let window = crate::frame::gaussian(3.0);
    let agreed = |a: &Plane, b: &Plane| {
        a.zip(b, |a, b| a / (a * a + b * b + 1e-12).sqrt()).correlate_every(STEP, &window, &window)
    };
    let (across, aslant) = (agreed(&across, &aslant), agreed(&aslant, &across));
    let lengths =
        on_skin(patch, STEP).map(|(x, y)| (x / STEP, y / STEP)).map(|at| Vec2::new(across[at], aslant[at]).length());
    lengths.sum::<f32>() / on_skin(patch, STEP).count().max(1) as f32
}

fn repetition(patch: &Patch, creases: &Plane) -> f32 {
    // Nearer than this, any texture resembles itself.
    const LAGS: std::ops::RangeInclusive<i32> = 8..=16;
    let bits = |set: &dyn Fn(usize, usize) -> bool| -> [u128; SIDE] {
        std::array::from_fn(|y| (0..SIDE).fold(0, |row, x| row << 1 | u128::from(set(x, y))))
    };
    let (signs, skin) = (bits(&|x, y| creases[(x, y)] > 0.0), bits(&|x, y| patch.skin.get(x, y)));
    let likeness = |(dx, dy): (i32, usize)| {
        let shifted = |row: u128| if dx < 0 { row << -dx } else { row >> dx };
        let (mut shared, mut differing) = (0, 0);
        for y in (0..SIDE - dy).step_by(2) {
            let both = skin[y] & shifted(skin[y + dy]);
            shared += both.count_ones();
            differing += (both & (signs[y] ^ shifted(signs[y + dy]))).count_ones();
        }
        (1.0 - 2.0 * differing as f32 / shared.max(1) as f32).abs()
    };
    let lags = (0..=*LAGS.end()).flat_map(|dy| (-LAGS.end()..=*LAGS.end()).map(move |dx| (dx, dy)));
    lags.filter(|&(dx, dy)| LAGS.contains(&dx.abs().max(dy)))
        .map(|(dx, dy)| likeness((dx, dy as usize)))
        .fold(0.0, f32::max)
}
