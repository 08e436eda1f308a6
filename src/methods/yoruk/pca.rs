//! `contour-pca` and `appearance-pca`: principal components of the contour, and of the texture freed from it (3.1).

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Components, Description, POWER, weighted};
use crate::frame::Plane;
use crate::hand::normalise::{CONTOUR_POINTS, Normalised, Posture, SIDE, Shape, Wrist};
use crate::methods::{About, Options};
use crate::ml::{Pca, ThinPlate, misfit};
use crate::{Result, Sample};

/// Every so many contour points is a knot of the warp. That is one to a finger's width.
const KNOT_SPACING: usize = 5;

/// Its measure is the x and y of each corresponding point in turn.
pub struct ContourPca {
    components: Components,
    power: f32,
}

impl Description for ContourPca {
    const ABOUT: About = About {
        name: "contour-pca",
        summary: "Principal components of the normalised contour",
        source: "Yörük et al. (2006), section 3.1",
        reveals_picture: false,
    };
    type Model = Pca;

    fn new(options: &mut Options) -> Self {
        let help = "Squared differences are divided by this power of each component's variance";
        Self { components: Components::new(options), power: options.number("power", POWER, 0.0..=1.0, help) }
    }

    fn measure(&self, sample: &Sample) -> Result<Vec<f32>> {
        Ok(sample.get::<Posture>()?.corresponding_points().iter().flat_map(Vec2::to_array).collect())
    }

    fn learn(&self, measures: &[&Vec<f32>], people: usize) -> Result<Pca> {
        Pca::fit(measures, self.components.for_people(people))
    }

    fn vector(&self, model: &Pca, measure: &[f32]) -> Result<Vec<f32>> {
        weighted(model, measure, self.power)
    }
}

/// Its measure is [`ContourPca`]'s followed by the texture's pixels.
pub struct AppearancePca {
    contour: ContourPca,
    weight: f32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AppearanceModel {
    pub contour: Pca,
    /// Of textures warped to the mean contour, each a picture of the normalised size.
    pub texture: Pca,
}

impl Description for AppearancePca {
    const ABOUT: About = About {
        name: "appearance-pca",
        summary: "Principal components of the contour, and of the texture warped to the mean contour",
        source: "Yörük et al. (2006), section 3.1.1",
        reveals_picture: true,
    };
    type Model = AppearanceModel;

    fn new(options: &mut Options) -> Self {
        let contour = ContourPca::new(options);
        Self { contour, weight: options.number("texture", 1.0, 0.0..=10.0, "The texture's weight beside the contour") }
    }

    fn measure(&self, sample: &Sample) -> Result<Vec<f32>> {
        Ok([&self.contour.measure(sample)?, sample.get::<Normalised>()?.texture.values()].concat())
    }

    fn learn(&self, measures: &[&Vec<f32>], people: usize) -> Result<AppearanceModel> {
        let components = self.contour.components.for_people(people);
        let contours = measures.iter().map(|measure| Ok(parts(measure)?.0)).collect::<Result<Vec<_>>>()?;
        let contour = Pca::fit(&contours, components)?;
        let textures = crate::parallel::map(measures, |measure| shape_free(&contour, measure));
        Ok(AppearanceModel {
            texture: Pca::fit(&textures.into_iter().collect::<Result<Vec<_>>>()?, components)?,
            contour,
        })
    }

    fn vector(&self, model: &AppearanceModel, measure: &[f32]) -> Result<Vec<f32>> {
        let mut vector = self.contour.vector(&model.contour, parts(measure)?.0)?;
        let texture = weighted(&model.texture, &shape_free(&model.contour, measure)?, self.contour.power)?;
        vector.extend(texture.iter().map(|value| value * self.weight));
        Ok(vector)
    }
}

/// A measure's contour and texture.
fn parts(measure: &[f32]) -> Result<(&[f32], &[f32])> {
    measure.split_at_checked(2 * CONTOUR_POINTS).filter(|parts| parts.1.len() == SIDE * SIDE).ok_or_else(misfit)
}

/// The texture, warped so that its contour lies on the mean one.
fn shape_free(contours: &Pca, measure: &[f32]) -> Result<Vec<f32>> {
    let points = |values: &[f32]| -> Vec<Vec2> { values.chunks_exact(2).map(Vec2::from_slice).collect() };
    let knots = |points: &[Vec2]| -> Vec<Vec2> { points.iter().copied().step_by(KNOT_SPACING).collect() };
    let ((contour, texture), mean) = (parts(measure)?, points(&contours.rebuild(&[])));
    let warp = ThinPlate::through(&knots(&mean), &knots(&points(contour))).ok_or_else(misfit)?;
    // The warp is smooth, so it is worked out at every fourth pixel only.
    const STEP: usize = 4;
    let coarse = SIDE / STEP + 1;
    let grid = (0..coarse * coarse).map(|at| Vec2::new((at % coarse) as f32, (at / coarse) as f32) * STEP as f32);
    let sources = warp.map(&Vec::from_iter(grid));
    let [across, down] = [0, 1].map(|axis| Plane::from_fn(coarse, coarse, |x, y| sources[y * coarse + x][axis]));

    let (texture, shape) =
        (Plane::from_values(SIDE, SIDE, texture.to_vec()), Wrist::Taper.finish(&Shape::within(&mean).0));
    let warped = texture.warp(SIDE, SIDE, |at| Vec2::new(across.at(at / STEP as f32), down.at(at / STEP as f32)));
    Ok(warped.zip(&shape, |texture, shape| texture * shape).values().to_vec())
}
