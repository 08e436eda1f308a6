//! From a hand's shape and skin to a few numbers.

use std::f32::consts::TAU;

use glam::Vec2;
use rustdct::DctPlanner;

use super::scene::{greys, signed};
use super::{Lesson, Scene};
use crate::Result;
use crate::frame::Plane;
use crate::hand::Anatomy;
use crate::hand::normalise::{Normalised, Posture, SIDE, Shape, Wrist};
use crate::methods::dct;
use crate::methods::morales::{Profile, Widths};
use crate::methods::yoruk::{art as angular, rings as circles};
use crate::ml::{Ica, Pca};

/// The plane that the DCT coefficients on the first so many diagonals make.
pub fn rebuilt(plane: &Plane, diagonals: usize) -> Plane {
    let mut planner = DctPlanner::new();
    let mut pass = |plane: &Plane| {
        let width = plane.width();
        let scale = |order: usize| (if order == 0 { 4.0 } else { 2.0 } / width as f32).sqrt();
        let mut rows = Plane::from_fn(width, plane.height(), |order, row| plane[(order, row)] * scale(order));
        let inverse = planner.plan_dct3(width);
        rows.values_mut().chunks_exact_mut(width).for_each(|row| inverse.process_dct3(row));
        Plane::from_fn(plane.height(), width, |row, at| rows[(at, row)])
    };
    let all = dct::transform(plane);
    let kept = Plane::from_fn(all.width(), all.height(), |x, y| if x + y < diagonals { all[(x, y)] } else { 0.0 });
    let columns = pass(&kept);
    pass(&columns)
}

pub fn widths(lesson: &Lesson) -> Result<Scene> {
    let specimen = lesson.reference()?;
    let anatomy =
        lesson.kept("reference's anatomy", &[], || specimen.outline_sample(lesson.networks).get::<Anatomy>())?;
    let profiles = Profile::four(&anatomy, 5);
    let widths = Widths::measure(&profiles);
    let count = widths.len();
    let again =
        rebuilt(&Plane::from_values(count, 1, widths.clone()), lesson.controls.count("coefficients", 1..=count));

    let mut rungs = Vec::new();
    for ((profile, finger), widths) in profiles.iter().zip(&anatomy.fingers[1..]).zip(again.values().chunks(count / 4))
    {
        for (height, width) in Widths::heights(profile).zip(widths).step_by(9) {
            let middle = profile.sides_at(height).iter().sum::<f32>() / 2.0;
            let at = |side: f32| finger.base + height * finger.direction + (middle + side * width) * profile.across;
            rungs.push([at(-0.5), at(0.5)]);
        }
    }
    let mut scene = Scene::default();
    scene.add("photo", specimen.pixels()).lines("outline", rungs);
    let squares: f32 = widths.iter().zip(again.values()).map(|(a, b)| (a - b).powi(2)).sum();
    scene.number("error", (squares / count as f32).sqrt());
    scene.series("rebuilt", again.values().iter().copied());
    scene.series("widths", widths);
    Ok(scene)
}

const COMPONENTS: usize = 8;

/// The same samples' principal and independent components.
struct Bases(Pca, Ica);

impl Bases {
    fn fit(samples: &[Vec<f32>]) -> Result<Self> {
        Ok(Self(Pca::fit(samples, 2 * COMPONENTS)?, Ica::fit(samples, COMPONENTS)?))
    }

    /// The mean, moved by so many standard deviations along one component.
    fn moved(&self, independent: bool, component: usize, amount: f32) -> Vec<f32> {
        let along = |step: f32| [vec![0.0; component], vec![step]].concat();
        let deviation = self.0.variances().get(component).map_or(0.0, |variance| variance.sqrt());
        if independent { self.1.rebuild(&along(amount)) } else { self.0.rebuild(&along(amount * deviation)) }
    }
}

pub fn components(lesson: &Lesson) -> Result<Scene> {
    let crowd = &lesson.room.crowd;
    let bases = crowd.memo.get("bases", &[], || {
        let (mut contours, mut pictures) = (Vec::new(), Vec::new());
        for sample in crowd.samples(0) {
            if let (Ok(posture), Ok(hand)) = (sample.get::<Posture>(), sample.get::<Normalised>()) {
                contours.push(posture.corresponding_points().iter().flat_map(Vec2::to_array).collect());
                pictures.push(Wrist::Taper.finish(&hand.appearance(crate::hand::normalise::ALPHA)).values().to_vec());
            }
        }
        Ok([Bases::fit(&contours)?, Bases::fit(&pictures)?])
    })?;
    let (independent, component) =
        (lesson.controls.is_on("basis"), lesson.controls.count("component", 1..=COMPONENTS) - 1);
    let amount = lesson.controls.number("amount", -4.0..=4.0);
    let points = |amount: f32| -> Vec<Vec2> {
        bases[0].moved(independent, component, amount).chunks_exact(2).map(Vec2::from_slice).collect()
    };
    let picture = |amount: f32| Plane::from_values(SIDE, SIDE, bases[1].moved(independent, component, amount));

    let mut scene = Scene::default();
    let shape = Wrist::Taper.finish(&Shape::within(&points(amount)).0);
    scene.add("contour", greys(&shape, [-0.25, 3.5])).line("mean", points(0.0)).line("outline", points(amount));
    scene.add("appearance", greys(&picture(amount), [-0.1, 1.7]));
    scene.add("change", signed(&picture(amount).zip(&picture(0.0), |moved, mean| moved - mean), 0.6));
    let variances = bases[0].0.variances();
    scene.number("share", variances.get(component).unwrap_or(&0.0) / variances.iter().sum::<f32>());
    Ok(scene)
}

fn shape(lesson: &Lesson) -> Result<std::rc::Rc<Plane>> {
    let specimen = lesson.reference()?;
    lesson.kept("shape", &[], || Ok(Wrist::Taper.finish(&specimen.outline_sample(lesson.networks).get::<Shape>()?.0)))
}

pub fn art(lesson: &Lesson) -> Result<Scene> {
    let (radial, around) = (lesson.controls.count("radial", 0..=9), lesson.controls.count("angular", 0..=19));
    let turn = Vec2::from_angle(-lesson.controls.number("turn", -180.0..=180.0).to_radians());
    let middle = Vec2::splat((SIDE - 1) as f32 / 2.0);
    let hand = shape(lesson)?.warp(SIDE, SIDE, |at| middle + turn.rotate(at - middle));
    let basis = Plane::from_fn(SIDE, SIDE, |x, y| angular::basis(radial, around, angular::in_disc(x, y)).x);
    let coefficient = angular::transform(&hand, radial + 1, around + 1)[around * (radial + 1) + radial];

    let mut scene = Scene::default();
    scene.add("hand", greys(&hand, [-0.07, 1.1]));
    scene.add("basis", signed(&basis, basis.range().1));
    scene.add("product", signed(&basis.zip(&hand, |wave, cover| wave * cover), basis.range().1));
    scene.number("real", coefficient.x);
    scene.number("imaginary", coefficient.y);
    scene.number("magnitude", coefficient.length());
    Ok(scene)
}

pub fn rings(lesson: &Lesson) -> Result<Scene> {
    const RINGS: usize = 12;
    let distances = lesson.kept("distances", &[], || Ok(circles::distances_from_contour(&*shape(lesson)?)))?;
    let chosen = lesson.controls.count("ring", 1..=RINGS) - 1;
    let closed = |index: usize| {
        let points = circles::ring(&distances, index, RINGS);
        [&points[..], &points[..1]].concat()
    };

    let mut scene = Scene::default();
    // Faint bands show the lines of equal distance.
    let banded = distances.map(|distance| distance.sqrt() + 0.12 * (TAU * distance / 6.0).cos());
    scene.add("distances", banded.to_picture()).lines("mean", (0..RINGS).map(closed)).line("outline", closed(chosen));
    scene.series("along", closed(chosen).into_iter().map(|at| distances.at(at)));
    scene.series("spectrum", circles::spectra(&distances, RINGS).swap_remove(chosen).into_iter().take(33));
    Ok(scene)
}
