//! `shape-ica` and `appearance-ica`: independent components of the whole picture (section 3.2).

use super::{Components, Description, Picture};
use crate::methods::{About, Options};
use crate::ml::Ica;
use crate::{Result, Sample};

pub struct HandIca<const APPEARANCE: bool> {
    components: Components,
    picture: Picture,
}

impl<const APPEARANCE: bool> Description for HandIca<APPEARANCE> {
    const ABOUT: About = About {
        name: if APPEARANCE { "appearance-ica" } else { "shape-ica" },
        summary: if APPEARANCE {
            "Independent components of the normalised hand's shape and texture"
        } else {
            "Independent components of the normalised silhouette"
        },
        source: "Yörük et al. (2006), section 3.2",
        reveals_picture: APPEARANCE,
    };
    type Model = Ica;

    fn new(options: &mut Options) -> Self {
        Self { components: Components::new(options), picture: Picture::new(options, APPEARANCE) }
    }

    fn measure(&self, sample: &Sample) -> Result<Vec<f32>> {
        Ok(self.picture.of(sample)?.values().to_vec())
    }

    fn learn(&self, measures: &[&Vec<f32>], people: usize) -> Result<Ica> {
        Ica::fit(measures, self.components.for_people(people))
    }

    fn vector(&self, model: &Ica, measure: &[f32]) -> Result<Vec<f32>> {
        model.project(measure)
    }
}
