//! Finger widths, with a support vector machine for each person (section 4.1).

use std::sync::{Arc, LazyLock};

use image::{Rgb, RgbImage};
use rustdct::{DctPlanner, TransformType2And3};
use serde::{Deserialize, Serialize};

use super::profile::Profile;
use crate::frame::draw::stroke;
use crate::hand::Anatomy;
use crate::methods::{About, Method, Options, Person};
use crate::ml::{Labelled, LsSvm, Steadying, kernel};
use crate::{Error, Result, Sample};

const PER_FINGER: usize = 100;
const COUNT: usize = 4 * PER_FINGER;
/// The part of a finger's length that is measured.
const MEASURED: [f32; 2] = [0.15, 0.85];
/// A moving average of order 11.
const SMOOTHING: usize = 5;
/// Each enrolment solves a system of this size, in about 10 ms.
const MAX_NEGATIVES: usize = 300;
/// The kernel's squared width where there is nothing to search with, in total variances of the training samples.
const USUAL_WIDTH: f32 = 2.0;
/// Brings a change of size to the scale of the DCT coefficients: their norm is about a quarter of the widths' 20.
const SIZE_WEIGHT: f32 = 4.0;

static DCT: LazyLock<Arc<dyn TransformType2And3<f32>>> = LazyLock::new(|| DctPlanner::new().plan_dct2(COUNT));

pub struct Widths {
    smoothing: bool,
    coefficients: usize,
    size: bool,
    steadying: f32,
    gamma: f32,
    search_each: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Model {
    steadying: Steadying,
    /// The training people, who are the negatives of everyone else's machine.
    people: Vec<Vec<Vec<f32>>>,
    width: f32,
}

pub struct Template {
    machine: LsSvm,
    references: Vec<Vec<f32>>,
    /// The place in the model of the person who is enrolled, if they were trained on.
    own: Option<usize>,
    width: f32,
}

impl Method for Widths {
    const ABOUT: About = About {
        name: "widths",
        summary: "100 widths of each of four fingers, and a support vector machine for each person",
        source: "Morales et al. (2012), section 4.1",
        reveals_picture: false,
    };

    type Features = Vec<f32>;
    type Model = Model;
    type Template = Template;

    fn new(options: &mut Options) -> Self {
        Self {
            smoothing: options.switch("smoothing", true, "Smooth the contour first"),
            coefficients: options.count("coefficients", 50, 2..=COUNT, "The last DCT coefficient that is kept"),
            size: options.switch("size", false, "Also use the hand's size in pixels, for a camera at a fixed distance"),
            steadying: options.number(
                "steadying",
                0.6,
                0.0..=0.95,
                "How much to discount what varies within a person; 0 is the paper's",
            ),
            gamma: options.number("gamma", 20.0, 0.01..=1000.0, "The machine's regularisation"),
            search_each: options.choice(
                "search",
                &[("shared", false), ("each", true)],
                "One kernel width for all, or the paper's one for each person",
            ),
        }
    }

    fn extract(&self, sample: &Sample) -> Result<Vec<f32>> {
        let anatomy = sample.get::<Anatomy>()?;
        let profiles = Profile::four(&anatomy, if self.smoothing { SMOOTHING } else { 0 });
        sample.show("widths", || draw(sample, &anatomy, &profiles));
        let widths = Self::measure(&profiles);
        let mut features = Self::spectrum(&widths)[1..self.coefficients].to_vec();
        if self.size {
            let widest = widths.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            features.extend(profiles.iter().map(|profile| profile.length / widest));
            features.push(SIZE_WEIGHT * (widths.iter().sum::<f32>() / COUNT as f32).ln());
        }
        Ok(features)
    }

    fn train(&self, people: &[Person<Vec<f32>>]) -> Result<Model> {
        let people: Vec<Vec<&[f32]>> = people.iter().map(|person| person.iter().map(|it| &it[..]).collect()).collect();
        let steadied = |people: &[Vec<&[f32]>]| Steadying::fit(people, self.steadying).ok_or_else(unfit);
        let apply = |steadying: &Steadying, people: &[Vec<&[f32]>]| -> Vec<Vec<Vec<f32>>> {
            people.iter().map(|person| person.iter().map(|sample| steadying.apply(sample)).collect()).collect()
        };
        let kept = thinned(&people);
        // The search's second half must be new to the steadying too.
        let first_halves: Vec<_> = people.iter().map(|person| person[..person.len().div_ceil(2)].to_vec()).collect();
        let searched = self.search(&apply(&steadied(&first_halves)?, &kept), &(0..kept.len()).collect::<Vec<_>>());
        let steadying = steadied(&people)?;
        Ok(Model { people: apply(&steadying, &kept), steadying, width: searched.unwrap_or(USUAL_WIDTH) })
    }

    fn reduce(&self, model: &Model, features: &Vec<f32>) -> Result<Vec<f32>> {
        Ok(model.steadying.apply(features))
    }

    fn enrol(&self, model: &Model, references: &[&Vec<f32>]) -> Result<Template> {
        let own = model.people.iter().position(|person| person.iter().any(|sample| references.contains(&sample)));
        let references: Vec<Vec<f32>> = references.iter().copied().cloned().collect();
        let samples: Vec<Labelled> = model.support(&references, own).collect();
        if samples.len() > references.len() + MAX_NEGATIVES {
            return Err(unfit());
        }
        let everyone = || [&references].into_iter().chain(model.others(own)).cloned().collect::<Vec<_>>();
        let width = self.search_each.then(|| self.search(&everyone(), &[0])).flatten().unwrap_or(model.width);
        let machine = LsSvm::fit(&samples, &[0], width, self.gamma).ok_or_else(unfit)?.remove(0);
        Ok(Template { machine, references, own, width })
    }

    fn similarity(&self, model: &Model, template: &Template, probe: &Vec<f32>) -> f32 {
        let support = model.support(&template.references, template.own).map(|(_, sample)| sample);
        template.machine.score(&kernel(probe, support, template.width))
    }
}

impl Widths {
    /// The heights above a finger's base at which it is measured.
    pub fn heights(profile: &Profile) -> impl Iterator<Item = f32> {
        let [low, high] = MEASURED.map(|share| share * profile.length);
        (0..PER_FINGER).map(move |step| low + (high - low) * step as f32 / (PER_FINGER - 1) as f32)
    }

    /// The 400 widths in pixels, from the index finger's base to the little finger's tip.
    pub fn measure(profiles: &[Profile; 4]) -> Vec<f32> {
        profiles.iter().flat_map(|profile| Self::heights(profile).map(|height| profile.width_at(height))).collect()
    }

    /// The orthonormal DCT of the widths over their maximum. The first coefficient is their mean, which is dropped.
    fn spectrum(widths: &[f32]) -> Vec<f32> {
        let widest = widths.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let mut spectrum: Vec<f32> = widths.iter().map(|width| width / widest * (2.0 / COUNT as f32).sqrt()).collect();
        DCT.process_dct2(&mut spectrum);
        spectrum
    }

    /// Trains on the first half of each person's samples and tries the second, at 30 widths over three decades.
    fn search(&self, people: &[Vec<Vec<f32>>], classes: &[usize]) -> Option<f32> {
        let (mut first, mut second) = (Vec::new(), Vec::new());
        for (class, person) in people.iter().enumerate() {
            for (index, sample) in person.iter().enumerate() {
                (if 2 * index < person.len() { &mut first } else { &mut second }).push((class, &sample[..]));
            }
        }
        let widths: Vec<f32> = (0..30).map(|step| USUAL_WIDTH * 1000f32.powf(step as f32 / 29.0 - 0.5)).collect();
        LsSvm::best_width(&first, &second, classes, &widths, self.gamma)
    }
}

impl Model {
    fn others(&self, own: Option<usize>) -> impl Iterator<Item = &Vec<Vec<f32>>> {
        self.people.iter().enumerate().filter(move |&(index, _)| Some(index) != own).map(|(_, person)| person)
    }

    /// One machine's training samples: the references as class 0, and other people as class 1.
    fn support<'a>(&'a self, references: &'a [Vec<f32>], own: Option<usize>) -> impl Iterator<Item = Labelled<'a>> {
        references.iter().map(|it| (0, &it[..])).chain(self.others(own).flatten().map(|it| (1, &it[..])))
    }
}

/// At most [`MAX_NEGATIVES`] samples: of fewer for each person, down to the two that a search needs, then of fewer people.
fn thinned<'a>(people: &[Vec<&'a [f32]>]) -> Vec<Vec<&'a [f32]>> {
    let each = (MAX_NEGATIVES / people.len()).max(2);
    let some = people.iter().step_by(people.len().div_ceil(MAX_NEGATIVES / each));
    some.map(|person| person[..each.min(person.len())].to_vec()).collect()
}

fn unfit() -> Error {
    Error::Invalid("widths needs a model of at least two different hands, with the same options".into())
}

fn draw(sample: &Sample, anatomy: &Anatomy, profiles: &[Profile; 4]) -> RgbImage {
    let mut picture = sample.frame().pixels().clone();
    for (profile, finger) in profiles.iter().zip(&anatomy.fingers[1..]) {
        // All hundred would merge into a block.
        for height in Widths::heights(profile).step_by(9) {
            let ends =
                profile.sides_at(height).map(|side| finger.base + height * finger.direction + side * profile.across);
            stroke(&mut picture, &ends, 0.0, Rgb([0, 200, 160]));
        }
    }
    picture
}
