//! Whole evaluations of toy methods on images of one pixel.

use std::sync::Mutex;

use image::RgbImage;

use super::*;
use crate::frame::Frame;
use crate::methods::{About, Extracted, Extractor, Matcher, Method, MethodSpec, Models, Options, Person, best};
use crate::{Error, Input, Result, Sample};

/// The third channel of every image that training or enrolment was given, on any thread.
static LEARNT_FROM: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Compares one channel of the pixel.
struct Channel(usize);

impl Method for Channel {
    const ABOUT: About = About { name: "channel", summary: "", source: "", reveals_picture: false };
    type Features = [u8; 3];
    type Model = f32;
    type Template = Vec<f32>;

    fn new(options: &mut Options) -> Self {
        Self(options.count("index", 0, 0..=1, ""))
    }

    fn extract(&self, sample: &Sample) -> Result<[u8; 3]> {
        Some(sample.frame().pixels()[(0, 0)].0).filter(|pixel| pixel[0] != 255).ok_or(Error::NoHand)
    }

    fn train(&self, people: &[Person<[u8; 3]>]) -> Result<f32> {
        LEARNT_FROM.lock().unwrap().extend(people.iter().flatten().map(|pixel| pixel[2]));
        Ok(people.iter().flatten().map(|pixel| f32::from(pixel[self.0])).sum())
    }

    fn enrol(&self, _: &f32, references: &[&[u8; 3]]) -> Result<Vec<f32>> {
        LEARNT_FROM.lock().unwrap().extend(references.iter().map(|pixel| pixel[2]));
        Ok(references.iter().map(|pixel| f32::from(pixel[self.0])).collect())
    }

    fn similarity(&self, scale: &f32, template: &Vec<f32>, probe: &[u8; 3]) -> f32 {
        best(template, |reference| -(reference - f32::from(probe[self.0])).abs() / scale)
    }
}

fn spec(channels: &[&str]) -> MethodSpec {
    let part = |index| Matcher::of::<Channel>(Options::parse([&*format!("index={index}")]).unwrap()).unwrap();
    MethodSpec::new(channels.iter().map(part).collect(), Options::default()).unwrap()
}

/// A path is its pixel, as in `10-20-0`.
fn extract(entry: &Entry, extractor: &Extractor) -> Extracted {
    let Ok(levels) = entry.path.split('-').map(str::parse).collect::<std::result::Result<Vec<u8>, _>>() else {
        return extractor.failed("unreadable");
    };
    extractor.extract(&Sample::new(&Frame::new(RgbImage::from_raw(1, 1, levels).unwrap()).unwrap(), Input::Patch, None))
}

/// Nine subjects on a grid, which neither channel tells apart alone, with six shots each.
fn grid(mark: impl Fn(u8) -> u8) -> Manifest {
    let entry = |n: u8| {
        let (subject, shot) = (n / 6, n % 6);
        Entry {
            path: format!("{}-{}-{}", subject % 3 * 50 + shot, subject / 3 * 50 + shot * 5 % 6, mark(shot)),
            subject: subject.to_string(),
            session: (shot / 3).to_string(),
            device: ["a", "b", "c"][usize::from(shot / 2)].into(),
            side: ["left", "Right"][usize::from(shot % 2)].into(),
            ..Entry::default()
        }
    };
    Manifest { entries: (0..54).map(entry).collect(), bad_rows: Vec::new() }
}

fn evaluate(manifest: Manifest, settings: Settings, models: Option<Models>) -> Result<Evaluation> {
    let mut evaluation = Evaluation::new(manifest, vec![spec(&["0", "1"])], settings, models, || 0.0)?;
    evaluation.run(extract, drop)?;
    Ok(evaluation)
}

fn by(protocol: Protocol, enrol: usize) -> Settings {
    Settings { protocol, enrol, resamples: 40, ..Settings::default() }
}

fn report(settings: Settings) -> Report {
    evaluate(grid(|_| 0), settings, None).unwrap().report().unwrap()
}

fn trained_on(manifest: &Manifest) -> Models {
    let extractor = Extractor::new(&[spec(&["0", "1"])], || 0.0);
    let extracted: Vec<_> = manifest.entries.iter().map(|entry| extract(entry, &extractor)).collect();
    extractor.train(manifest, &extracted).unwrap()
}

#[test]
fn nothing_is_trained_enrolled_or_tuned_on_a_probe() {
    const PROBE: u8 = 77;
    for (protocol, enrol, probes) in [
        (Protocol::First, 2, [2, 3, 4, 5].as_slice()),
        (Protocol::Session, 1, &[3, 4, 5]),
        (Protocol::Devices, 1, &[1, 3, 5]),
        (Protocol::Sides, 3, &[1, 3, 5]),
    ] {
        let manifest = grid(|shot| if probes.contains(&shot) { PROBE } else { 1 });
        let plain = evaluate(manifest.clone(), by(protocol, enrol), None).unwrap();
        assert_eq!(plain.probes().len(), 9 * probes.len());
        let learnt_from = LEARNT_FROM.lock().unwrap().clone();
        assert!(learnt_from.contains(&1) && !learnt_from.contains(&PROBE), "{protocol:?}");

        // With every other probe changed, the last keeps its fused scores, so no normalisation saw them either.
        let mut changed = manifest;
        plain
            .probes()
            .iter()
            .filter(|&&probe| probe != 53)
            .for_each(|&probe| changed.entries[probe].path = format!("250-{probe}-0"));
        let changed = evaluate(changed, by(protocol, enrol), None).unwrap();
        let last = |it: &Evaluation| format!("{:?}", it.view(&spec(&["0", "1"])).search(0, 53).unwrap());
        assert_eq!(last(&plain), last(&changed));
    }
}

#[test]
fn a_model_is_refused_for_the_images_it_was_trained_on() {
    let refusal = evaluate(grid(|_| 0), by(Protocol::First, 2), Some(trained_on(&grid(|_| 0)))).err().unwrap();
    assert!(refusal.to_string().contains("was trained on the probe 2-4-0"), "{refusal}");
    assert!(evaluate(grid(|_| 0), by(Protocol::Pairs, 1), None).err().unwrap().to_string().contains("other people"));
}

#[test]
fn all_pairs_compares_every_image_with_every_other() {
    let evaluation = evaluate(grid(|_| 0), by(Protocol::Pairs, 1), Some(trained_on(&grid(|_| 2)))).unwrap();
    let rates = &evaluation.report().unwrap().methods[0].rates;
    assert_eq!((rates.genuine, rates.impostor, rates.brief.rank1), (54 * 5, 54 * 48, Some(1.0)));
}

#[test]
fn fusion_tells_apart_what_neither_part_can() {
    let report = report(Settings { populations: vec![2, 9], ..by(Protocol::First, 2) });
    let MethodReport { rates, studies, .. } = &report.methods[0];
    assert_eq!((rates.brief, rates.intervals.eer), (Brief { eer: Some(0.0), rank1: Some(1.0) }, Some([0.0; 2])));
    assert_eq!((rates.open_set[0].fnir, rates.fnmr[0].fnmr, rates.fnmr[2].fnmr), (Some(0.0), Some(0.0), None));
    assert!(studies.parts.iter().all(|part| part.rates.eer > Some(0.1) && part.rates.rank1 == Some(0.0)));
    assert_eq!(studies.weights[10].rates, studies.parts[0].rates);
    assert_eq!(studies.populations[1].rates, rates.brief);
    assert_eq!((report.probes_sharing_a_session, studies.sessions.len()), (Some(9), 2));
}

#[test]
fn every_device_probes_every_device_and_every_other_two() {
    let studies = report(by(Protocol::Devices, 1)).methods.remove(0).studies;
    let cells: Vec<_> =
        studies.matrix.iter().chain(&studies.two_devices).map(|it| it.enrolled.concat() + &it.probed).collect();
    assert_eq!(cells, ["aa", "ab", "ac", "ba", "bb", "bc", "ca", "cb", "cc", "abc", "acb", "bca"]);
    assert!(studies.two_devices.iter().all(|cell| cell.rates.eer == Some(0.0)));
}

#[test]
fn sampling_keeps_every_genuine_comparison() {
    let rates = report(Settings { impostors: Some(3), ..by(Protocol::First, 2) }).methods.remove(0).rates;
    assert_eq!((rates.genuine, rates.impostor), (36, 36 * 3));
}

#[test]
fn failures_are_named_and_counted_and_stay_text() {
    let mut manifest = grid(|_| 0);
    manifest.entries[0].path = "<script>".into();
    manifest.entries[7].path = "255-0-0".into();
    manifest.entries[53].subject = "=cmd".into();
    let evaluation = evaluate(manifest, by(Protocol::First, 1), None).unwrap();
    let report = evaluation.report().unwrap();
    assert_eq!(report.failures.iter().map(|it| &it.path).collect::<Vec<_>>(), ["<script>", "255-0-0"]);
    let method = &report.methods[0];
    assert_eq!((method.fta, method.fte, method.rates.searches), (2.0 / 54.0, 0.1, 38));
    assert_eq!(method.rank1_with_failures, method.rates.brief.rank1.map(|rank1| rank1 * 38.0 / 44.0));
    let html = report.to_html();
    assert!(html.contains("&lt;script&gt;") && !html.contains("<script") && html.contains("<svg"));
    let mut table = Vec::new();
    evaluation.write_scores(0, ScoreFile::Table, &mut table).unwrap();
    let table = String::from_utf8(table).unwrap();
    assert!(
        table.contains(",'=cmd,") && table.lines().count() as u64 == 1 + method.rates.genuine + method.rates.impostor
    );
}

#[test]
fn a_run_with_no_usable_image_still_reports() {
    let mut manifest = grid(|_| 0);
    manifest.entries.iter_mut().for_each(|entry| entry.path.push('x'));
    let report = evaluate(manifest, by(Protocol::First, 1), None).unwrap().report().unwrap();
    assert_eq!((report.methods[0].fta, report.methods[0].rates.brief), (1.0, Brief::default()));
    assert!(report.to_html().contains("could not be trained"));
}

#[test]
fn steps_shared_between_workers_give_the_same_report() {
    let start = || Evaluation::new(grid(|_| 0), vec![spec(&["0", "1"])], by(Protocol::First, 2), None, || 0.0).unwrap();
    let (mut first, mut second) = (start(), start());
    let extractor = first.extractor().clone();
    let sent =
        |image: usize| extractor.load(&extractor.save(&extract(&grid(|_| 0).entries[image], &extractor))).unwrap();
    assert!(
        first.prepare().is_err() && first.add_reference(53, sent(53)).is_err() && first.score(53, &sent(53)).is_err()
    );
    for worker in [&mut first, &mut second] {
        worker.references().into_iter().rev().for_each(|image| worker.add_reference(image, sent(image)).unwrap());
        while worker.prepare().unwrap().is_some() {}
    }
    assert!(first.report().is_err());
    second.probes().iter().for_each(|&probe| first.add_scores(second.score(probe, &sent(probe)).unwrap()).unwrap());
    assert_eq!(first.report().unwrap(), report(by(Protocol::First, 2)));
}
