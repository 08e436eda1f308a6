//! The evaluation that is under way. Each of the Lab's workers holds a copy, and one gathers the scores.

use js_sys::Uint8Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Answer, Networks, typed};
use crate::eval::{Evaluation, Manifest, ScoreFile};
use crate::frame::Frame;
use crate::frame::thermal::Thermogram;
use crate::lab::population::{self, PopulationRenderer};
use crate::lab::{Estimate, Experiment, Results};
use crate::lessons::Scene;
use crate::methods::{MethodSpec, load, save};
use crate::{Error, Sample};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

fn clock() -> f64 {
    now() / 1e3
}

fn read(file: &[u8], thermal: Option<Vec<u8>>) -> crate::Result<Frame> {
    thermal.iter().try_fold(Frame::decode(file)?, |frame, thermal| frame.paired(Thermogram::decode(thermal)?))
}

/// The entries whose features are needed before training, and after.
#[derive(Serialize, Tsify)]
pub struct Wanted {
    references: Vec<usize>,
    probes: Vec<usize>,
}

/// A folder's images, by its manifest file if it has one and else by their paths.
#[wasm_bindgen(js_name = folderManifest)]
pub fn folder_manifest(paths: Vec<String>, file: Option<Vec<u8>>) -> Answer<Ts<Manifest>> {
    typed(file.map_or_else(|| Manifest::from_paths(paths), |file| Manifest::parse(&file))?)
}

#[wasm_bindgen(js_name = populationManifest)]
pub fn population_manifest(people: usize, shots: usize, devices: usize) -> Answer<Ts<Manifest>> {
    typed(population::manifest(people, shots, devices)?)
}

#[wasm_bindgen]
pub struct Lab {
    networks: Networks,
    renderer: PopulationRenderer,
    run: Option<(Experiment, Evaluation)>,
}

fn none_under_way() -> Error {
    Error::Invalid("no evaluation is under way".into())
}

impl Lab {
    fn run(&self) -> crate::Result<&(Experiment, Evaluation)> {
        self.run.as_ref().ok_or_else(none_under_way)
    }

    fn evaluation(&mut self) -> crate::Result<&mut Evaluation> {
        Ok(&mut self.run.as_mut().ok_or_else(none_under_way)?.1)
    }
}

#[wasm_bindgen]
impl Lab {
    #[wasm_bindgen(constructor)]
    pub fn new(networks: &Networks) -> Self {
        Self { networks: networks.clone(), renderer: PopulationRenderer::default(), run: None }
    }

    /// The image at a path of a `populationManifest`.
    #[wasm_bindgen(js_name = populationFile)]
    pub fn population_file(&mut self, path: &str) -> Answer<Vec<u8>> {
        Ok(self.renderer.file(path)?)
    }

    pub fn begin(&mut self, experiment: Ts<Experiment>) -> Answer<Ts<Wanted>> {
        let experiment = experiment.to_rust()?;
        let evaluation = experiment.begin(clock)?;
        let wanted = Wanted { references: evaluation.references(), probes: evaluation.probes().into() };
        self.run = Some((experiment, evaluation));
        typed(wanted)
    }

    /// An image file's features, or why it has none.
    pub fn extract(&self, file: &[u8], thermal: Option<Vec<u8>>) -> Answer<Vec<u8>> {
        let (experiment, evaluation) = self.run()?;
        let extractor = evaluation.extractor();
        Ok(extractor.save(&match read(file, thermal) {
            Ok(frame) => extractor.extract(&self.networks.sample(&frame, experiment.input)),
            Err(error) => extractor.failed(&error.to_string()),
        }))
    }

    /// Stands for the features of a file that could not be read.
    pub fn failed(&mut self, reason: &str) -> Answer<Vec<u8>> {
        let extractor = self.evaluation()?.extractor();
        Ok(extractor.save(&extractor.failed(reason)))
    }

    pub fn estimate(&self, tried: Vec<Uint8Array>, seconds_each: f64, workers: usize) -> Answer<Ts<Estimate>> {
        let (experiment, evaluation) = self.run()?;
        let tried = tried.iter().map(|features| evaluation.extractor().load(&features.to_vec()));
        typed(Estimate::new(experiment, &tried.collect::<Result<Vec<_>, _>>()?, seconds_each, workers, clock)?)
    }

    #[wasm_bindgen(js_name = addReference)]
    pub fn add_reference(&mut self, image: usize, features: &[u8]) -> Answer<()> {
        let evaluation = self.evaluation()?;
        Ok(evaluation.add_reference(image, evaluation.extractor().load(features)?)?)
    }

    /// Does a piece of the training and gives the share that is done, or nothing when none is left.
    pub fn prepare(&mut self) -> Answer<Option<f64>> {
        Ok(self.evaluation()?.prepare()?.map(|progress| progress.done as f64 / progress.total as f64))
    }

    pub fn score(&mut self, image: usize, features: &[u8]) -> Answer<Vec<u8>> {
        let evaluation = self.evaluation()?;
        Ok(save(&evaluation.score(image, &evaluation.extractor().load(features)?)?))
    }

    #[wasm_bindgen(js_name = addScores)]
    pub fn add_scores(&mut self, scores: &[u8]) -> Answer<()> {
        Ok(self.evaluation()?.add_scores(load(scores, "the scores")?)?)
    }

    pub fn findings(&mut self) -> Answer<Ts<Results>> {
        typed(Results::from(&self.evaluation()?.report()?))
    }

    pub fn report(&mut self, json: bool) -> Answer<String> {
        let report = self.evaluation()?.report()?;
        Ok(if json { serde_json::to_string_pretty(&report).expect("its keys are texts") } else { report.to_html() })
    }

    pub fn scores(&mut self, method: usize) -> Answer<Vec<u8>> {
        let mut file = Vec::new();
        let written = self.evaluation()?.write_scores(method, ScoreFile::Table, &mut file);
        written.map_err(|cause| Error::Invalid(cause.to_string()))?;
        Ok(file)
    }

    pub fn model(&mut self) -> Answer<Vec<u8>> {
        Ok(self.evaluation()?.models().to_bytes())
    }

    /// An image, and the picture of each stage that a method takes it through.
    pub fn stages(&self, method: &str, file: &[u8], thermal: Option<Vec<u8>>) -> Answer<Ts<Scene>> {
        let (frame, spec) = (read(file, thermal)?, MethodSpec::parse(method)?);
        let extract = |sample: &Sample| {
            sample.show("image", || frame.pixels().clone());
            spec.parts().iter().for_each(|part| drop(part.extract(sample)));
        };
        typed(Scene::observed(self.networks.sample(&frame, self.run()?.0.input), extract).0)
    }
}
