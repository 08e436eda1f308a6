//! The evaluation that is under way. Each of the Lab's workers holds a copy, and one gathers the scores.

use std::cell::RefCell;

use js_sys::Uint8Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Answer, NETWORKS, typed};
use crate::eval::{Evaluation, ScoreFile};
use crate::frame::Frame;
use crate::frame::thermal::Thermogram;
use crate::lab::{Estimate, Experiment, Results};
use crate::lessons::Scene;
use crate::methods::{MethodSpec, load, save};
use crate::{Error, Sample};

thread_local! {
    static RUN: RefCell<Option<(Experiment, Evaluation)>> = RefCell::default();
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

fn clock() -> f64 {
    now() / 1e3
}

fn with_run<T>(work: impl FnOnce(&Experiment, &mut Evaluation) -> crate::Result<T>) -> Answer<T> {
    RUN.with_borrow_mut(|run| {
        let (experiment, evaluation) = run.as_mut().ok_or(Error::Invalid("no evaluation is under way".into()))?;
        Ok(work(experiment, evaluation)?)
    })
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

#[wasm_bindgen(js_name = labBegin)]
pub fn begin(experiment: Ts<Experiment>) -> Answer<Ts<Wanted>> {
    let experiment = experiment.to_rust()?;
    let evaluation = experiment.begin(clock)?;
    let wanted = Wanted { references: evaluation.references(), probes: evaluation.probes().into() };
    RUN.set(Some((experiment, evaluation)));
    typed(wanted)
}

/// An image file's features, or why it has none.
#[wasm_bindgen(js_name = labExtract)]
pub fn extract(file: &[u8], thermal: Option<Vec<u8>>) -> Answer<Vec<u8>> {
    with_run(|experiment, evaluation| {
        let extractor = evaluation.extractor();
        Ok(extractor.save(&NETWORKS.with_borrow(|networks| match read(file, thermal) {
            Ok(frame) => extractor.extract(&Sample::new(&frame, experiment.input, networks.as_ref())),
            Err(error) => extractor.failed(&error.to_string()),
        })))
    })
}

/// Stands for the features of a file that could not be read.
#[wasm_bindgen(js_name = labFailed)]
pub fn failed(reason: &str) -> Answer<Vec<u8>> {
    with_run(|_, evaluation| Ok(evaluation.extractor().save(&evaluation.extractor().failed(reason))))
}

#[wasm_bindgen(js_name = labEstimate)]
pub fn estimate(tried: Vec<Uint8Array>, seconds_each: f64, workers: usize) -> Answer<Ts<Estimate>> {
    typed(with_run(|experiment, evaluation| {
        let tried = tried.iter().map(|features| evaluation.extractor().load(&features.to_vec()));
        Estimate::new(experiment, &tried.collect::<Result<Vec<_>, _>>()?, seconds_each, workers, clock)
    })?)
}

#[wasm_bindgen(js_name = labAddReference)]
pub fn add_reference(image: usize, features: &[u8]) -> Answer<()> {
    with_run(|_, evaluation| evaluation.add_reference(image, evaluation.extractor().load(features)?))
}

/// Does a piece of the training and gives the share that is done, or nothing when none is left.
#[wasm_bindgen(js_name = labPrepare)]
pub fn prepare() -> Answer<Option<f64>> {
    with_run(|_, evaluation| Ok(evaluation.prepare()?.map(|progress| progress.done as f64 / progress.total as f64)))
}

#[wasm_bindgen(js_name = labScore)]
pub fn score(image: usize, features: &[u8]) -> Answer<Vec<u8>> {
    with_run(|_, evaluation| Ok(save(&evaluation.score(image, &evaluation.extractor().load(features)?)?)))
}

#[wasm_bindgen(js_name = labAddScores)]
pub fn add_scores(scores: &[u8]) -> Answer<()> {
    with_run(|_, evaluation| evaluation.add_scores(load(scores, "the scores")?))
}

#[wasm_bindgen(js_name = labFindings)]
pub fn findings() -> Answer<Ts<Results>> {
    typed(with_run(|_, evaluation| Ok(Results::from(&evaluation.report()?)))?)
}

#[wasm_bindgen(js_name = labReport)]
pub fn report(json: bool) -> Answer<String> {
    with_run(|_, evaluation| {
        let report = evaluation.report()?;
        Ok(if json { serde_json::to_string_pretty(&report).expect("its keys are texts") } else { report.to_html() })
    })
}

#[wasm_bindgen(js_name = labScores)]
pub fn scores(method: usize) -> Answer<Vec<u8>> {
    let mut file = Vec::new();
    with_run(|_, evaluation| {
        evaluation.write_scores(method, ScoreFile::Table, &mut file).map_err(|cause| Error::Invalid(cause.to_string()))
    })?;
    Ok(file)
}

#[wasm_bindgen(js_name = labModel)]
pub fn model() -> Answer<Vec<u8>> {
    with_run(|_, evaluation| Ok(evaluation.models().to_bytes()))
}

/// An image, and the picture of each stage that a method takes it through.
#[wasm_bindgen(js_name = labStages)]
pub fn stages(method: &str, file: &[u8], thermal: Option<Vec<u8>>) -> Answer<Ts<Scene>> {
    typed(with_run(|experiment, _| {
        let (frame, spec) = (read(file, thermal)?, MethodSpec::parse(method)?);
        Ok(NETWORKS.with_borrow(|networks| {
            let extract = |sample: &Sample| {
                sample.show("image", || frame.pixels().clone());
                spec.parts().iter().for_each(|part| drop(part.extract(sample)));
            };
            Scene::observed(Sample::new(&frame, experiment.input, networks.as_ref()), extract).0
        }))
    })?)
}
