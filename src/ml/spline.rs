//! The thin-plate spline: the smoothest map of the plane that takes some points to others.

use glam::Vec2;
use nalgebra::DMatrix;
use wide::f32x8;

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
        let terms = |point: Vec2| {
            let bends = from.iter().map(|knot| bend(knot.distance_squared(point).into()).to_array()[0]);
            bends.chain([1.0, point.x, point.y]).collect()
        };
        let rows: Vec<Vec<f32>> = from.iter().copied().map(terms).collect();
        let system =
            DMatrix::from_fn(count + 3, count + 3, |i, j| rows.get(i.min(j)).map_or(0.0, |row| row[i.max(j)].into()));
        let targets = DMatrix::from_fn(count + 3, 2, |i, axis| to.get(i).map_or(0.0, |point| f64::from(point[axis])));
        let solved = system.lu().solve(&targets)?;
        let weights: Vec<Vec2> = solved.row_iter().map(|row| Vec2::new(row[0] as f32, row[1] as f32)).collect();
        weights.iter().all(|weight| weight.is_finite()).then(|| Self { knots: from.to_vec(), weights })
    }

    /// Where points go. They are taken eight at a time.
    pub fn map(&self, points: &[Vec2]) -> Vec<Vec2> {
        let (bends, affine) = self.weights.split_at(self.knots.len());
        let map_eight = |points: &[Vec2]| {
            let [x, y] = [0, 1]
                .map(|axis| f32x8::from(std::array::from_fn::<_, 8, _>(|lane| points[lane % points.len()][axis])));
            let [mut across, mut down] = [0, 1].map(|axis| affine[0][axis] + affine[1][axis] * x + affine[2][axis] * y);
            for (knot, weight) in self.knots.iter().zip(bends) {
                let bend = bend((x - knot.x) * (x - knot.x) + (y - knot.y) * (y - knot.y));
                (across, down) = (across + bend * weight.x, down + bend * weight.y);
            }
            (0..points.len()).map(move |lane| Vec2::new(across.as_array()[lane], down.as_array()[lane]))
        };
        points.chunks(8).flat_map(map_eight).collect()
    }
}

/// A knot's pull, from the square of the distance to it.
#[inline]
fn bend(square: f32x8) -> f32x8 {
    square * square.fast_max(f32::MIN_POSITIVE.into()).ln()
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
            for (knot, target) in spline.map(&grid()).into_iter().zip(to) {
                prop_assert!(knot.distance(target) < 0.01);
            }
        }

        #[test]
        fn it_does_not_bend_where_an_affine_map_will_do(turn in -3.0f32..3.0, x in -50.0f32..150.0, y in -50.0f32..150.0) {
            let moved = |point: Vec2| Vec2::from_angle(turn).rotate(point * Vec2::new(1.2, 0.9)) + 7.0;
            let spline = ThinPlate::through(&grid(), &grid().into_iter().map(moved).collect::<Vec<_>>()).unwrap();
            prop_assert!(spline.map(&[Vec2::new(x, y)])[0].distance(moved(Vec2::new(x, y))) < 0.01);
        }
    }

    #[test]
    fn points_that_fix_no_map_are_refused() {
        assert_eq!(ThinPlate::through(&[Vec2::ZERO; 4], &[Vec2::ONE; 4]), None);
        assert_eq!(ThinPlate::through(&grid(), &grid()[1..]), None);
    }
}
