//! From scores to decisions, by one method or by several.

use super::crowd::SHOTS;
use super::specimen::Camera;
use super::{Lesson, Scene};
use crate::methods::{Features, Matcher, Model, Template};
use crate::score::Score;
use crate::score::curve::Curve;
use crate::score::fusion::{Fusion, Rule, Scale, ScoreStatistics};
use crate::{Error, Result};

/// A method that was trained on the crowd's first shots, and has enrolled them.
struct Gallery {
    matcher: Matcher,
    model: Model,
    templates: Vec<Option<Template>>,
}

impl Gallery {
    fn new(matcher: Matcher, references: &[Option<Features>]) -> Result<Self> {
        let model = matcher.train(&references.iter().flatten().map(|it| vec![it]).collect::<Vec<_>>())?;
        let enrol = |it: &Option<Features>| matcher.reduce_and_enrol(&model, &[it.as_ref()?]).ok();
        Ok(Self { templates: references.iter().map(enrol).collect(), matcher, model })
    }

    /// A probe's similarity to each member, and then to any further template.
    fn scores(&self, probe: &Features, more: Option<&Template>) -> Result<Vec<Option<f32>>> {
        let probe = self.matcher.reduce(&self.model, probe)?;
        let templates = self.templates.iter().map(Option::as_ref).chain(more.map(Some));
        Ok(templates.map(|it| Some(self.matcher.similarity(&self.model, it?, &probe))).collect())
    }
}

pub fn verify(lesson: &Lesson) -> Result<Scene> {
    const BARS: usize = 40;
    let crowd = &lesson.room.crowd;
    let matcher = Matcher::named(&format!("contour-pca:components={}", lesson.controls.count("components", 2..=19)))?;
    let shots = crowd
        .memo
        .get("contours", &[], || Ok((0..SHOTS).map(|shot| crowd.features(&matcher, shot)).collect::<Vec<_>>()))?;
    let gallery = Gallery::new(matcher, &shots[0])?;
    let (mut genuine, mut impostor) = (Vec::new(), Vec::new());
    for (owner, probe) in shots[1..].iter().flat_map(|probes| probes.iter().enumerate()) {
        let Some(probe) = probe else { continue };
        for (claimed, score) in gallery.scores(probe, None)?.into_iter().enumerate() {
            // The method gives the cosine less one.
            (if claimed == owner { &mut genuine } else { &mut impostor }).extend(score.map(|score| score + 1.0));
        }
    }
    let curve = Curve::of(&genuine, &impostor).ok_or(Error::NoHand)?;
    let threshold = lesson.controls.number("threshold", -1.0..=1.0);

    let mut scene = Scene::default();
    for (name, scores) in [("genuine", &genuine), ("impostor", &impostor)] {
        let mut bars = [0.0; BARS];
        for score in scores {
            bars[(((score + 1.0) / 2.0 * BARS as f32) as usize).min(BARS - 1)] += 1.0 / scores.len() as f32;
        }
        scene.series(name, bars);
        scene.number(name, scores.len() as f64);
    }
    let accepted = |scores: &[f32]| scores.iter().filter(|&&score| score >= threshold).count();
    let (false_matches, false_non_matches) = (accepted(&impostor) as f64, (genuine.len() - accepted(&genuine)) as f64);
    scene.series("span", [-1.0, 1.0]);
    scene.series("fmr", curve.0.iter().map(|point| point[0] as f32));
    scene.series("fnmr", curve.0.iter().map(|point| point[1] as f32));
    scene.number("falseMatches", false_matches);
    scene.number("falseNonMatches", false_non_matches);
    scene.number("fmr", false_matches / impostor.len() as f64);
    scene.number("fnmr", false_non_matches / genuine.len() as f64);
    scene.number("eer", curve.eer());
    Ok(scene)
}

pub fn search(lesson: &Lesson) -> Result<Scene> {
    let (usual, raised) = (Score::DEFAULT_THRESHOLD, lesson.controls.is_on("raised"));
    let size = |digits: f32| 10f32.powf(digits).round() as usize;
    let threshold = |hands: usize| if raised { usual.among(hands) } else { usual };
    let risk = |hands: usize| 1.0 - (1.0 - threshold(hands).false_match_rate()).powi(hands as i32);
    let sizes = || (0..=50).map(|step| size(step as f32 / 10.0));
    let hands = size(lesson.controls.number("digits", 0.0..=5.0));

    let mut scene = Scene::default();
    scene.series("hands", sizes().map(|hands| hands as f32));
    scene.series("risk", sizes().map(|hands| risk(hands) as f32));
    scene.number("hands", hands as f64);
    scene.number("risk", risk(hands));
    scene.number("threshold", threshold(hands).0);
    Ok(scene)
}

/// The first and the last are the two that are fused.
const METHODS: [&str; 5] = ["contour-pca", "appearance-ica", "olof", "msift", "palm"];

pub fn fusion(lesson: &Lesson) -> Result<Scene> {
    let (crowd, controls) = (&lesson.room.crowd, lesson.controls);
    let galleries = crowd.memo.get("galleries", &[], || {
        let matchers = METHODS.map(Matcher::named).into_iter().collect::<Result<Vec<_>>>()?;
        let read = |sample| matchers.iter().map(|matcher| matcher.extract(&sample).ok()).collect::<Vec<_>>();
        let people: Vec<_> = crowd.samples(0).map(read).collect();
        let gallery = |(part, matcher): (usize, &Matcher)| {
            Gallery::new(matcher.clone(), &people.iter().map(|person| person[part].clone()).collect::<Vec<_>>())
        };
        matchers.iter().enumerate().map(gallery).collect::<Result<Vec<_>>>()
    })?;
    let own = lesson.kept("templates", &[], || {
        let reference = lesson.reference()?;
        let sample = reference.sample(lesson.networks);
        let enrol = |it: &Gallery| it.matcher.reduce_and_enrol(&it.model, &[&it.matcher.extract(&sample).ok()?]).ok();
        Ok(galleries.iter().map(enrol).collect::<Vec<_>>())
    })?;
    let camera = Camera {
        blur: controls.number("blur", 0.0..=8.0),
        noise: controls.number("noise", 0.0..=60.0),
        tilt: controls.number("tilt", 0.0..=60.0).to_radians(),
    };
    let tried = lesson.kept("spoilt probe", &[camera.blur, camera.noise, camera.tilt], || {
        let probe = lesson.probe()?.through(camera);
        let sample = probe.outline_sample(lesson.networks);
        let score = |(it, own): (&Gallery, &Option<Template>)| {
            it.scores(&it.matcher.extract(&sample).ok()?, Some(own.as_ref()?)).ok()
        };
        Ok((probe.pixels(), galleries.iter().zip(own.iter()).map(score).collect::<Vec<_>>()))
    })?;
    let (pixels, rows) = &*tried;

    let mut scene = Scene::default();
    scene.add("probe", pixels.clone());
    for (name, row) in METHODS.iter().zip(rows) {
        scene.series(name, row.as_deref().map(standardised).unwrap_or_default());
    }
    let parts: Vec<&[Option<f32>]> =
        [&rows[0], &rows[METHODS.len() - 1]].into_iter().filter_map(Option::as_deref).collect();
    let fusion = Fusion { rule: Rule::Weighted(controls.share("weight")), scale: Scale::Z };
    let fuser = fusion.fitted(parts.iter().map(|row| spread(row)).collect());
    let fuse = |column: usize| Some(fuser.fuse(&parts.iter().map(|row| row[column]).collect::<Option<Vec<_>>>()?));
    scene.series(
        "fused",
        parts.first().map(|row| standardised(&(0..row.len()).map(fuse).collect::<Vec<_>>())).unwrap_or_default(),
    );
    Ok(scene)
}

/// Of the strangers' scores, which are all but the last.
fn spread(row: &[Option<f32>]) -> ScoreStatistics {
    let mut spread = ScoreStatistics::default();
    row[..row.len() - 1].iter().flatten().for_each(|&score| spread.add(score, false));
    spread
}

/// Each score in standard deviations above the strangers' mean.
fn standardised(row: &[Option<f32>]) -> Vec<f32> {
    let spread = spread(row);
    row.iter().flatten().map(|&score| spread.z(score) as f32).collect()
}
