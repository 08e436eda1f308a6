//! `palmaris inspect`

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context as _;
use image::DynamicImage;
use palmaris::frame::thermal::is_false_colour;
use palmaris::hand::normalise::Normalised;
use palmaris::hand::thermal::Findings;
use palmaris::hand::{Anatomy, Finder, Landmarks, Networks, Quality, Side, Silhouette, View};
use palmaris::{Error, Input, Observer, Sample};
use serde::Serialize;

use crate::context::{Context, in_parallel};
use crate::thermal::{Pairs, Source, save_calibration};

/// Say what is found in each image, and draw every stage
#[derive(clap::Args)]
pub struct Arguments {
    #[arg(required_unless_present = "thermal", value_name = "IMAGE")]
    images: Vec<PathBuf>,
    /// Write each stage's picture to DIR/<the image's stem>/
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// What the images show
    #[arg(long, value_enum, default_value_t)]
    input: Input,
    /// Print one JSON line for each image
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pairs: Pairs,
    /// Save how the photos lie on their thermal images, for --calibration
    #[arg(long, value_name = "FILE", conflicts_with = "calibration")]
    save_calibration: Option<PathBuf>,
}

#[derive(Default, Serialize)]
struct Report {
    path: String,
    found: bool,
    side: Option<Side>,
    view: Option<View>,
    landmarks: Vec<[f32; 2]>,
    finder: Option<Finder>,
    tips: Vec<[f32; 2]>,
    valleys: Vec<[f32; 2]>,
    quality: Option<u8>,
    usable: bool,
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thermal: Option<Findings>,
}

#[derive(Default)]
struct Pictures(RefCell<Vec<(&'static str, DynamicImage)>>);

impl Observer for Pictures {
    fn picture(&self, key: &'static str, picture: DynamicImage) {
        self.0.borrow_mut().push((key, picture));
    }
}

pub fn run(arguments: Arguments, context: &Context) -> anyhow::Result<ExitCode> {
    let networks = context.networks(arguments.input)?;
    let sources = arguments.pairs.sources(&arguments.images)?;
    let jobs: Vec<_> = sources.iter().zip(folder_names(&sources)).collect();
    let reports = in_parallel("Inspecting", &jobs, |(source, folder)| {
        inspect(source, arguments.input, networks, arguments.out.as_ref().map(|out| out.join(folder)))
    });
    let (mut out, mut alignments) = (std::io::stdout().lock(), Vec::new());
    for report in reports {
        let report = report?;
        let registration = report.thermal.as_ref().and_then(|thermal| thermal.registration);
        alignments.extend(registration.filter(|_| report.usable).map(|it| it.alignment));
        if arguments.json {
            writeln!(out, "{}", serde_json::to_string(&report)?)?;
        } else {
            writeln!(out, "{}: {}", report.path, summary(&report))?;
        }
    }
    if let Some(file) = &arguments.save_calibration {
        save_calibration(file, &alignments)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Each image's stem, numbered where two images share one so that neither's pictures are overwritten.
fn folder_names(images: &[Source]) -> Vec<String> {
    let mut taken = HashSet::from(["", ".", ".."].map(String::from));
    let mut unused = |stem: &str| {
        let names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}-{number}")));
        names.into_iter().find(|name| taken.insert(name.to_lowercase())).expect("numbers do not run out")
    };
    images.iter().map(|image| unused(&image.path.file_stem().unwrap_or_default().to_string_lossy())).collect()
}

fn inspect(
    source: &Source,
    input: Input,
    networks: Option<&Networks>,
    folder: Option<PathBuf>,
) -> anyhow::Result<Report> {
    let mut report = Report { path: source.path.display().to_string(), ..Report::default() };
    let frame = match source.read() {
        Ok(frame) => frame,
        Err(error) => return Ok(Report { reason: Some(error.to_string()), ..report }),
    };
    let pictures = Pictures::default();
    let mut sample = Sample::new(&frame, input, networks);
    if folder.is_some() {
        sample = sample.observed_by(&pictures);
    }
    if !frame.is_thermal_alone() {
        describe(&sample, &mut report);
    }
    // A thermal camera's own file is a thermal image first, and a photo given with --thermal is a photo first.
    let is_thermal = frame.thermal().is_some() && source.thermal.is_none();
    match Findings::of(&sample) {
        Some(findings) => describe_thermal(findings, is_thermal, &mut report),
        None if is_false_colour(&frame) => {
            (report.usable, report.reason) = (false, Some(Error::FalseColour.to_string()));
        }
        None => {}
    }
    if let Some(folder) = folder {
        // Made only for its pictures.
        if !frame.is_thermal_alone() {
            sample.get::<Normalised>().ok();
        }
        let cannot_write = || format!("cannot write to {}", folder.display());
        std::fs::create_dir_all(&folder).with_context(cannot_write)?;
        for (key, picture) in pictures.0.take() {
            let name = match key {
                "mask" if is_thermal => "visible-mask",
                "thermal-mask" if is_thermal => "mask",
                _ => key,
            };
            picture.save(folder.join(format!("{name}.png"))).with_context(cannot_write)?;
        }
        if let Some(csv) = frame.thermal().and_then(|thermal| thermal.image.to_csv()) {
            std::fs::write(folder.join("celsius.csv"), csv).with_context(cannot_write)?;
        }
    }
    Ok(report)
}

fn describe(sample: &Sample, report: &mut Report) {
    if let Ok(landmarks) = sample.get::<Landmarks>() {
        report.found = true;
        (report.side, report.view) = (Some(landmarks.side()), Some(landmarks.view()));
        report.landmarks = landmarks.points.map(rounded).into();
    }
    report.finder = sample.get::<Silhouette>().ok().map(|silhouette| silhouette.finder);
    if let Ok(anatomy) = sample.get::<Anatomy>() {
        report.found = true;
        report.tips = anatomy.tips.map(|tip| rounded(anatomy.contour[tip])).into();
        report.valleys = anatomy.valleys.map(|valley| rounded(anatomy.contour[valley])).into();
    }
    let quality = sample.get::<Quality>();
    report.quality = quality.as_ref().ok().map(|quality| quality.value);
    report.reason = quality.and_then(|quality| quality.require_usable()).err().map(|error| error.to_string());
    if sample.input() == Input::Mask {
        report.reason = sample.get::<Anatomy>().err().map(|error| error.to_string());
    } else if report.found && report.landmarks.is_empty() {
        report.reason = Some("only the outline was found: use a method that reads the hand's shape".into());
    }
    report.usable = report.reason.is_none();
    report.found |= report.usable;
}

fn describe_thermal(findings: Findings, in_its_pixels: bool, report: &mut Report) {
    if let Some(registration) = findings.registration.filter(|_| in_its_pixels) {
        let to_thermal = registration.alignment.to_thermal();
        for point in report.landmarks.iter_mut().chain(&mut report.tips).chain(&mut report.valleys) {
            *point = rounded(to_thermal.transform_point2((*point).into()));
        }
    }
    (report.found, report.usable) = (findings.found, findings.reason.is_none());
    (report.reason, report.thermal) = (findings.reason.clone(), Some(findings));
}

fn rounded(point: glam::Vec2) -> [f32; 2] {
    ((point * 100.0).round() / 100.0).into()
}

fn summary(report: &Report) -> String {
    let hand = match (report.side, report.view) {
        (Some(side), Some(View::Palm)) => format!("{side} palm, "),
        (Some(side), Some(View::Back)) => format!("back of a {side} hand, "),
        _ => String::new(),
    };
    let thermal = report.thermal.as_ref().map(|findings| format!("{findings}; ")).unwrap_or_default();
    hand + &thermal + report.reason.as_deref().unwrap_or("usable")
}
