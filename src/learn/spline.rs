//! The thin-plate spline: the smoothest map of the plane that takes some points to others.

use glam::Vec2;
use nalgebra::DMatrix;

#[derive(Debug, Clone, PartialEq)]
pub struct ThinPlate {
    knots: Vec<Vec2>,
    /// One for each knot, then the constant and the terms in x and y.
    weights: Vec<Vec2>,
}

impl ThinPlate {
    /// None unless the points pair up, and those in `from` are distinct and not all in a line.
    pub fn through(from: &[Vec2], to: &[Vec2]) -> Option<Self> {
        let count = from.len();
        if to.len() != count || count < 3 {
            return None;
        }
        let rows: Vec<Vec<f32>> = from.iter().map(|&point| terms(from, point).collect()).collect();
        let system =
            DMatrix::from_fn(count + 3, count + 3, |i, j| rows.get(i.min(j)).map_or(0.0, |row| row[i.max(j)].into()));
        let targets = DMatrix::from_fn(count + 3, 2, |i, axis| to.get(i).map_or(0.0, |point| f64::from(point[axis])));
        let solved = system.lu().solve(&targets)?;
        let weights: Vec<Vec2> = solved.row_iter().map(|row| Vec2::new(row[0] as f32, row[1] as f32)).collect();
        weights.iter().all(|weight| weight.is_finite()).then(|| Self { knots: from.to_vec(), weights })
    }

    pub fn map(&self, point: Vec2) -> Vec2 {
        terms(&self.knots, point).zip(&self.weights).map(|(term, &weight)| weight * term).sum()
    }
}

fn terms(knots: &[Vec2], point: Vec2) -> impl Iterator<Item = f32> {
    let bend = move |knot: &Vec2| {
        let square = knot.distance_squared(point);
        square * square.max(f32::MIN_POSITIVE).ln()
    };
    knots.iter().map(bend).chain([1.0, point.x, point.y])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn grid() -> Vec<Vec2> {
        (0..9).map(|knot| Vec2::new((knot % 3) as f32, (knot / 3) as f32) * 60.0).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded(24))]
        #[test]
        fn it_passes_through_its_points(moves in prop::collection::vec((-9.0f32..9.0, -9.0f32..9.0), 9)) {
            let to: Vec<Vec2> = grid().iter().zip(moves).map(|(&knot, step)| knot + Vec2::from(step)).collect();
            let spline = ThinPlate::through(&grid(), &to).unwrap();
            for (knot, target) in grid().into_iter().zip(to) {
                prop_assert!(spline.map(knot).distance(target) < 0.01);
            }
        }

        #[test]
        fn it_does_not_bend_where_an_affine_map_will_do(turn in -3.0f32..3.0, x in -50.0f32..150.0, y in -50.0f32..150.0) {
            let moved = |point: Vec2| Vec2::from_angle(turn).rotate(point * Vec2::new(1.2, 0.9)) + 7.0;
            let spline = ThinPlate::through(&grid(), &grid().into_iter().map(moved).collect::<Vec<_>>()).unwrap();
            prop_assert!(spline.map(Vec2::new(x, y)).distance(moved(Vec2::new(x, y))) < 0.01);
        }
    }

    #[test]
    fn points_that_fix_no_map_are_refused() {
        assert_eq!(ThinPlate::through(&[Vec2::ZERO; 4], &[Vec2::ONE; 4]), None);
        assert_eq!(ThinPlate::through(&grid(), &grid()[1..]), None);
    }
}
