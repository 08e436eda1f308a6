//! Nelder and Mead's simplex search (1965), with their usual coefficients.

/// Far more than five smooth dimensions need.
const MOST_STEPS: usize = 400;

/// The best point near `start` and its merit. The simplex starts `reach` wide, and stops at `tolerance`.
pub fn maximise<const N: usize>(
    merit: impl Fn([f32; N]) -> f32,
    start: [f32; N],
    reach: f32,
    tolerance: f32,
) -> ([f32; N], f32) {
    let rated = |point: [f32; N]| (point, merit(point));
    let towards = |from: [f32; N], to: [f32; N], share: f32| {
        rated(std::array::from_fn(|axis| from[axis] + (to[axis] - from[axis]) * share))
    };
    let corner = |moved: usize| std::array::from_fn(|axis| start[axis] + if axis == moved { reach } else { 0.0 });
    let mut simplex: Vec<_> = (0..=N).map(corner).map(rated).collect();
    for step in 0.. {
        simplex.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (best, worst) = (simplex[0], simplex[N]);
        let is_near = |other: &([f32; N], f32)| (0..N).all(|axis| (other.0[axis] - best.0[axis]).abs() < tolerance);
        if step == MOST_STEPS || simplex.iter().all(is_near) {
            break;
        }
        let centre = std::array::from_fn(|axis| simplex[..N].iter().map(|it| it.0[axis]).sum::<f32>() / N as f32);
        let reflected = towards(centre, worst.0, -1.0);
        if reflected.1 > best.1 {
            let expanded = towards(centre, worst.0, -2.0);
            simplex[N] = if expanded.1 > reflected.1 { expanded } else { reflected };
        } else if reflected.1 > simplex[N - 1].1 {
            simplex[N] = reflected;
        } else {
            let contracted = towards(centre, worst.0, if reflected.1 > worst.1 { -0.5 } else { 0.5 });
            if contracted.1 > reflected.1.max(worst.1) {
                simplex[N] = contracted;
            } else {
                simplex[1..].iter_mut().for_each(|corner| *corner = towards(best.0, corner.0, 0.5));
            }
        }
    }
    simplex[0]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(64))]
        #[test]
        fn the_top_of_a_slanting_ridge_is_found(top in prop::array::uniform3(-20.0f32..20.0)) {
            let merit = |at: [f32; 3]| {
                let [x, y, z] = std::array::from_fn(|axis| at[axis] - top[axis]);
                -(x + y).powi(2) - 0.1 * (x - y).powi(2) - 3.0 * (z - x).powi(2)
            };
            let (found, _) = maximise(merit, [0.0; 3], 2.0, 1e-3);
            prop_assert!((0..3).all(|axis| (found[axis] - top[axis]).abs() < 0.02), "{:?}", found);
        }
    }
}
