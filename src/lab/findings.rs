//! A report, cut to what a page shows of it.

use serde::Serialize;

use crate::eval::{Failure, MethodReport, Report, Sheet};

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Results {
    summary: String,
    notes: Vec<String>,
    headlines: Vec<Sheet>,
    methods: Vec<MethodFindings>,
    failures: Vec<Failure>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MethodFindings {
    name: String,
    /// Pairs of FMR and FNMR.
    det: Vec<[f64; 2]>,
    cmc: Vec<f64>,
    /// The scores at the two ends of the histograms.
    span: [f32; 2],
    genuine: Vec<f64>,
    impostor: Vec<f64>,
    sheets: Vec<Sheet>,
    worst: Vec<Mistake>,
}

/// One of the lowest genuine or highest impostor scores.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Mistake {
    genuine: bool,
    score: f32,
    probe: String,
    reference: String,
}

impl From<&Report> for Results {
    fn from(report: &Report) -> Self {
        let method = |method: &MethodReport| {
            let (rates, bars) = (&method.rates, &method.rates.histogram);
            let worst = method.studies.worst.iter().map(|it| Mistake {
                genuine: it.genuine,
                score: it.score,
                probe: it.probe.clone(),
                reference: it.references[0].clone(),
            });
            MethodFindings {
                name: method.name.clone(),
                det: rates.det.clone(),
                cmc: rates.cmc.clone(),
                span: [bars.low, bars.high],
                genuine: bars.genuine.clone(),
                impostor: bars.impostor.clone(),
                sheets: method.sheets(),
                worst: worst.collect(),
            }
        };
        Self {
            summary: report.summary(),
            notes: report.notes.clone(),
            headlines: report.headlines().into(),
            methods: report.methods.iter().map(method).collect(),
            failures: report.failures.clone(),
        }
    }
}
