//! A smooth map from a reference's cells onto a probe's.

use std::sync::LazyLock;

use glam::Vec2;

use super::code::CELLS;

/// Blocks along a code's side.
pub const BLOCKS: usize = 8;
/// Cells along a block's side.
pub const BLOCK: usize = CELLS / BLOCKS;
pub const CENTRE: Vec2 = Vec2::splat((CELLS - 1) as f32 / 2.0);

/// Where the centre of each of the reference's blocks lies in the probe, in cells, row by row.
#[derive(Debug, Clone)]
pub struct Warp(pub [Vec2; BLOCKS * BLOCKS]);

/// The orthonormal polynomials on a row of blocks, by degree.
static POLYNOMIALS: LazyLock<[[f32; BLOCKS]; BLOCKS]> = LazyLock::new(|| {
    let mut basis = [[(BLOCKS as f32).sqrt().recip(); BLOCKS]; BLOCKS];
    for degree in 1..BLOCKS {
        let mut next: [f32; BLOCKS] =
            std::array::from_fn(|i| basis[degree - 1][i] * (i as f32 - (BLOCKS - 1) as f32 / 2.0));
        for lower in &basis[..degree] {
            let along: f32 = next.iter().zip(lower).map(|(a, b)| a * b).sum();
            next = std::array::from_fn(|i| next[i] - along * lower[i]);
        }
        let length = next.iter().map(|value| value * value).sum::<f32>().sqrt();
        basis[degree] = next.map(|value| value / length);
    }
    basis
});

/// By how many of a cell's eight directions a turn, as a complex number, moves each line.
pub fn direction_steps(turn: Vec2) -> u32 {
    ((turn.to_angle() / (std::f32::consts::PI / 8.0)).round() as i32).rem_euclid(8) as u32
}

impl Warp {
    /// The centre of a block of the reference.
    pub fn origin(block: usize) -> Vec2 {
        Vec2::new((block % BLOCKS) as f32, (block / BLOCKS) as f32) * BLOCK as f32 + (BLOCK - 1) as f32 / 2.0
    }

    /// Turns and scales about the middle.
    pub fn turned(angle: f32, scale: f32) -> Self {
        let turn = Vec2::from_angle(angle) * scale;
        Self(std::array::from_fn(|block| CENTRE + turn.rotate(Self::origin(block) - CENTRE)))
    }

    /// The turn and scale that come closest to it, as a complex number.
    pub fn turn(&self) -> Vec2 {
        let arms = (0..self.0.len()).map(|block| (Self::origin(block) - CENTRE, self.0[block]));
        let (sum, weight) = arms.fold((Vec2::ZERO, 0.0), |(sum, weight), (from, to)| {
            (sum + Vec2::new(from.dot(to), from.perp_dot(to)), weight + from.length_squared())
        });
        sum / weight
    }

    /// Where the cells of a row lie: bilinear between the blocks' centres, and straight on beyond them.
    #[inline(always)]
    pub fn row(&self, y: usize) -> impl Fn(usize) -> Vec2 + use<> {
        #[inline(always)]
        fn between(cell: usize) -> (usize, f32) {
            let before = (cell.saturating_sub(BLOCK / 2) / BLOCK).min(BLOCKS - 2);
            (before, ((cell - before * BLOCK) as i32 as f32 - (BLOCK - 1) as f32 / 2.0) / BLOCK as f32)
        }
        let (top, down) = between(y);
        let mut centres = [Vec2::ZERO; BLOCKS];
        for (column, centre) in centres.iter_mut().enumerate() {
            *centre = self.0[top * BLOCKS + column].lerp(self.0[(top + 1) * BLOCKS + column], down);
        }
        #[inline(always)]
        move |x| {
            let (left, along) = between(x);
            centres[left] + (centres[left + 1] - centres[left]) * along
        }
    }

    /// Damps its bends, the sharper the more, as a thin plate would. An affine map stays as it is.
    pub fn smoothed(&self, stiffness: f32) -> Self {
        let basis = &*POLYNOMIALS;
        // One pass transforms the rows and transposes, so two transform both axes.
        let pass = |points: &[Vec2; BLOCKS * BLOCKS], weight: &dyn Fn(usize) -> [f32; BLOCKS]| {
            let weights: [[f32; BLOCKS]; BLOCKS] = std::array::from_fn(weight);
            std::array::from_fn(|i| {
                points[i % BLOCKS * BLOCKS..].iter().zip(weights[i / BLOCKS]).map(|(&p, w)| p * w).sum()
            })
        };
        let (analyse, rebuild) =
            (|degree: usize| basis[degree], |block: usize| basis.map(|polynomial| polynomial[block]));
        let mut terms = pass(&pass(&self.0, &analyse), &analyse);
        for (index, term) in terms.iter_mut().enumerate() {
            let degree = (index / BLOCKS + index % BLOCKS) as f32;
            *term /= 1.0 + stiffness * (degree * (degree - 1.0)).powi(2);
        }
        Self(pass(&pass(&terms, &rebuild), &rebuild))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(32))]
        #[test]
        fn smoothing_keeps_a_turn_and_flattens_a_kink(angle in -0.6f32..0.6, scale in 0.7f32..1.4, block in 18..22usize) {
            let (mut warp, turn) = (Warp::turned(angle, scale), Vec2::from_angle(angle) * scale);
            let smoothed = warp.smoothed(0.15);
            prop_assert!(smoothed.turn().distance(turn) < 1e-3);
            prop_assert!(smoothed.row(0)(63).distance(CENTRE + turn.rotate(Vec2::new(63.0, 0.0) - CENTRE)) < 1e-2);
            warp.0[block].x += 4.0;
            prop_assert!((0.05..0.6).contains(&warp.smoothed(0.15).0[block].distance(smoothed.0[block])));
        }
    }
}
