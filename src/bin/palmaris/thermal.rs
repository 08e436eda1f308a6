//! How the commands take thermal images.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use palmaris::frame::Frame;
use palmaris::frame::thermal::{Alignment, Thermogram};
use palmaris::gallery::View;
use palmaris::hand::Networks;
use palmaris::recogniser::{FUSED, PALM, QualityGate, Spectra, THERMAL};
use palmaris::{Error, Input, Sample};

use crate::context::{read_file, read_frame};

const HEADING: &str = "Thermal images";

/// How thermal images are read.
#[derive(clap::Args)]
pub struct Reading {
    /// Align photos with their thermal images by this file, which `inspect --save-calibration` writes
    #[arg(long, value_name = "FILE", value_parser = calibration, help_heading = HEADING)]
    calibration: Option<Alignment>,
    /// Take each image as a thermal one with no photo, even a plain grey picture
    #[arg(long, conflicts_with = "calibration", help_heading = HEADING)]
    thermal_only: bool,
}

/// The same, for images that are named on the command line.
#[derive(clap::Args)]
pub struct Pairs {
    #[command(flatten)]
    reading: Reading,
    /// The thermal image taken with a photo. Give it once for each photo, in their order
    #[arg(long, value_name = "FILE", conflicts_with = "thermal_only", help_heading = HEADING)]
    thermal: Vec<PathBuf>,
}

/// An image, and the thermal image that was given with it.
pub struct Source<'a> {
    pub path: &'a Path,
    pub thermal: Option<&'a Path>,
    pub reading: &'a Reading,
}

fn calibration(path: &str) -> palmaris::Result<Alignment> {
    Alignment::from_json(&read_file(path.as_ref())?)
}

impl Pairs {
    pub fn spectra(&self, images: &[PathBuf]) -> Spectra {
        match self.thermal.len() {
            _ if images.is_empty() || self.reading.thermal_only => Spectra::Thermal,
            0 => Spectra::Visible,
            _ => Spectra::Both,
        }
    }

    /// Thermal images that come with no photos stand alone.
    pub fn sources<'a>(&'a self, images: &'a [PathBuf]) -> anyhow::Result<Vec<Source<'a>>> {
        const ALONE: Reading = Reading { calibration: None, thermal_only: true };

        if images.is_empty() {
            return Ok(self.thermal.iter().map(|path| Source { path, thermal: None, reading: &ALONE }).collect());
        }
        let (photos, given) = (images.len(), self.thermal.len());
        ensure!(given == 0 || given == photos, "give --thermal once for each image: there are {given} for {photos}");
        let source = |(index, path): (usize, &'a PathBuf)| Source {
            path,
            thermal: self.thermal.get(index).map(PathBuf::as_path),
            reading: &self.reading,
        };
        Ok(images.iter().enumerate().map(source).collect())
    }
}

impl Source<'_> {
    pub fn view(&self, gate: &QualityGate, input: Input, networks: Option<&Networks>) -> palmaris::Result<View> {
        let frame = self.read()?;
        gate.admit(&Sample::new(&frame, input, networks)).map_err(|cause| match frame.thermal() {
            Some(_) if gate.method() == PALM && frame.is_thermal_alone() => {
                Error::Unusable(format!("{cause}: add --method {THERMAL}"))
            }
            Some(_) if gate.method() == PALM => {
                Error::Unusable(format!("{cause}; or for the back of a hand, add --method {FUSED}"))
            }
            _ => cause,
        })
    }

    pub fn read(&self) -> palmaris::Result<Frame> {
        let thermogram = |path: &Path| Thermogram::decode(&read_file(path)?);
        let named = |path| thermogram(path).map_err(|cause| Error::Invalid(format!("{}: {cause}", path.display())));
        let frame = match (self.thermal, self.reading.thermal_only) {
            (None, true) => thermogram(self.path)?.into(),
            (Some(thermal), true) => named(thermal)?.into(),
            (None, false) => read_frame(self.path)?,
            (Some(thermal), false) => read_frame(self.path)?.paired(named(thermal)?)?,
        };
        self.reading.calibration.into_iter().try_fold(frame, Frame::calibrated)
    }
}

/// Writes the middle one of some alignments, over nothing but an earlier calibration.
pub fn save_calibration(path: &Path, alignments: &[Alignment]) -> anyhow::Result<()> {
    let is_free = !path.exists() || read_file(path).is_ok_and(|bytes| Alignment::from_json(&bytes).is_ok());
    ensure!(is_free, "{} exists and is not a calibration: choose another name", path.display());
    let text = Alignment::median(alignments)?.to_json();
    std::fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}
