//! A report as tables of text, for the terminal and the HTML page alike.

use std::fmt;

use serde::Serialize;

use super::studies::DeviceRates;
use super::{Brief, MethodReport, Report};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Sheet {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Sheet {
    fn new(title: impl Into<String>, header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Self {
        Self { title: title.into(), header: header.iter().map(|&cell| cell.into()).collect(), rows: rows.collect() }
    }

    /// One row of EER and rank-1 for each label.
    fn briefs(title: String, label: &str, rows: impl Iterator<Item = (String, Brief)>) -> Self {
        let row = |(label, brief): (String, Brief)| vec![label, percent(brief.eer), percent(brief.rank1)];
        Self::new(title, &[label, "EER", "Rank-1"], rows.map(row))
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let lines = || std::iter::once(&self.header).chain(&self.rows);
        let width = |column: usize| lines().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.header.len()).map(width).collect();
        writeln!(out, "{}", self.title)?;
        for line in lines() {
            write!(out, "  {:1$}", line[0], widths[0])?;
            line.iter().zip(&widths).skip(1).try_for_each(|(cell, width)| write!(out, "  {cell:>width$}"))?;
            writeln!(out)?;
        }
        Ok(())
    }
}

fn percent(rate: Option<f64>) -> String {
    match rate {
        Some(rate) if rate > 0.0 && rate < 0.001 => format!("{:.3}%", 100.0 * rate),
        Some(rate) => format!("{:.2}%", 100.0 * rate),
        None => "-".into(),
    }
}

fn with_interval(rate: Option<f64>, interval: Option<[f64; 2]>) -> String {
    let bounds = interval.map(|[low, high]| format!(" ({:.2}-{:.2})", 100.0 * low, 100.0 * high));
    percent(rate) + &bounds.unwrap_or_default()
}

/// A round rate that the user chose, without trailing zeros.
pub(super) fn chosen(rate: f64) -> String {
    format!("{}%", (100.0 * rate) as f32)
}

impl Report {
    /// Verification, identification and costs: a row for each method.
    pub fn headlines(&self) -> [Sheet; 3] {
        let fmrs: Vec<_> = self.settings.fmrs.iter().map(|&fmr| format!("FNMR at FMR {}", chosen(fmr))).collect();
        let verification_header: Vec<_> =
            ["Method", "EER", "d'"].into_iter().chain(fmrs.iter().map(String::as_str)).collect();
        let verification = |MethodReport { name, rates, .. }: &MethodReport| {
            let fnmrs =
                rates.fnmr.iter().zip(&rates.intervals.fnmr).map(|(at, &bounds)| with_interval(at.fnmr, bounds));
            let d_prime = rates.d_prime.map_or("-".into(), |value| format!("{value:.2}"));
            [name.clone(), with_interval(rates.brief.eer, rates.intervals.eer), d_prime]
                .into_iter()
                .chain(fnmrs)
                .collect()
        };
        let identification = |MethodReport { name, rates, rank1_with_failures, .. }: &MethodReport| {
            let others = [*rank1_with_failures, rates.cmc.get(4).copied()].into_iter();
            let others = others.chain(rates.open_set.iter().map(|at| at.fnir)).map(percent);
            [name.clone(), with_interval(rates.brief.rank1, rates.intervals.rank1)].into_iter().chain(others).collect()
        };
        let costs = |MethodReport { name, rates, fta, fte, times, .. }: &MethodReport| {
            vec![
                name.clone(),
                percent(Some(*fta)),
                percent(Some(*fte)),
                rates.genuine.to_string(),
                rates.impostor.to_string(),
                format!("{:.1} ms", times.extract_ms),
                format!("{:.1} s", times.train_ms / 1e3),
                format!("{:.1} µs", times.compare_ms * 1e3),
            ]
        };
        let title =
            if self.settings.resamples > 0 { "Verification, with 95% intervals over people" } else { "Verification" };
        [
            Sheet::new(title, &verification_header, self.methods.iter().map(verification)),
            Sheet::new(
                "Identification",
                &["Method", "Rank-1", "Counting failures", "Rank-5", "FNIR at FPIR 10%", "FNIR at FPIR 1%"],
                self.methods.iter().map(identification),
            ),
            Sheet::new(
                "Failures, comparisons and times",
                &["Method", "Not acquired", "Not enrolled", "Genuine", "Impostor", "Extract", "Train", "Compare"],
                self.methods.iter().map(costs),
            ),
        ]
    }

    pub(super) fn failure_sheet(&self) -> Sheet {
        let rows = self.failures.iter().map(|it| vec![it.path.clone(), it.methods.join(", "), it.reason.clone()]);
        Sheet::new("Rows and images that could not be used", &["Path", "Methods", "Reason"], rows)
    }
}

impl MethodReport {
    /// The studies that apply to the run.
    pub fn sheets(&self) -> Vec<Sheet> {
        let Self { name, studies, .. } = self;
        let devices = |cell: &DeviceRates| (format!("{} → {}", cell.enrolled.join(" + "), cell.probed), cell.rates);
        let sheets = [
            Sheet::briefs(
                format!("{name}: each method alone"),
                "Method (weight)",
                studies.parts.iter().map(|part| (format!("{} ({:.2})", part.method, part.weight), part.rates)),
            ),
            self.matrix(),
            Sheet::briefs(
                format!("{name}: enrolled on two devices"),
                "Enrolled → probed",
                studies.two_devices.iter().map(devices),
            ),
            Sheet::briefs(
                format!("{name}: by the probe's session"),
                "Session",
                studies.sessions.iter().map(|it| (it.session.clone(), it.rates)),
            ),
            Sheet::briefs(
                format!("{name}: by the size of the population"),
                "Subjects (draws)",
                studies.populations.iter().map(|it| (format!("{} ({})", it.subjects, it.draws), it.rates)),
            ),
        ];
        sheets.into_iter().filter(|sheet| !sheet.rows.is_empty()).collect()
    }

    fn matrix(&self) -> Sheet {
        let cells = &self.studies.matrix;
        let size = cells.len().isqrt();
        let header: Vec<_> =
            std::iter::once("Enrolled on").chain(cells[..size].iter().map(|cell| &*cell.probed)).collect();
        let row = |row: &[DeviceRates]| {
            row[0].enrolled.iter().cloned().chain(row.iter().map(|cell| percent(cell.rates.eer))).collect()
        };
        Sheet::new(format!("{}: EER by the probe's device", self.name), &header, cells.chunks(size.max(1)).map(row))
    }

    pub(super) fn worst_sheet(&self) -> Sheet {
        let rows = self.studies.worst.iter().map(|worst| {
            let kind = if worst.genuine { "genuine" } else { "impostor" };
            vec![worst.probe.clone(), worst.references[0].clone(), kind.into(), format!("{:.4}", worst.score)]
        });
        Sheet::new("Lowest genuine and highest impostor scores", &["Probe", "First reference", "Kind", "Score"], rows)
    }
}
