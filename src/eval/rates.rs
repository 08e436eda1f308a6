//! Scores to error rates. Every rate is a fraction, and is missing where there is nothing to measure it on.

use serde::Serialize;

use super::Settings;
use super::bootstrap::{Intervals, intervals};
use super::searches::{Search, Searches};
use crate::score::curve::{Bins, Curve, Tally};
use crate::score::fusion::Moments;

const RANKS: usize = 20;
const HISTOGRAM_BARS: usize = 60;
/// The false positive identification rates at which open-set searches are reported.
const FPIRS: [f64; 2] = [0.1, 0.01];

/// The two rates that stand in a cell of a table.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Brief {
    pub eer: Option<f64>,
    pub rank1: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AtFmr {
    pub fmr: f64,
    pub fnmr: Option<f64>,
    pub threshold: Option<f32>,
}

/// A search is falsely positive if, with its own subject left out, anyone passes the threshold. It is falsely negative
/// unless its own subject comes first and passes.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AtFpir {
    pub fpir: f64,
    pub fnir: Option<f64>,
}

/// The share of each kind of score in equal bars from `low` to `high`.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Histogram {
    pub low: f32,
    pub high: f32,
    pub genuine: Vec<f64>,
    pub impostor: Vec<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Rates {
    #[serde(flatten)]
    pub brief: Brief,
    pub eer_threshold: Option<f32>,
    pub fnmr: Vec<AtFmr>,
    pub open_set: Vec<AtFpir>,
    pub d_prime: Option<f64>,
    pub intervals: Intervals,
    pub genuine: u64,
    pub impostor: u64,
    /// The searches in which the probe's own subject was enrolled.
    pub searches: usize,
    /// The share of them that found it within rank 1, 2 and so on.
    pub cmc: Vec<f64>,
    /// Pairs of FMR and FNMR.
    pub det: Vec<[f64; 2]>,
    pub histogram: Histogram,
}

/// The comparisons counted by bin, and each search's own score and rank.
struct Counts {
    bins: Bins,
    tally: Tally,
    curve: Option<Curve>,
    mates: Vec<(f32, usize)>,
}

impl Counts {
    fn new(searches: impl Searches) -> Self {
        let own_scores = |search: Search| search.genuine().map(|own| own.score).collect::<Vec<_>>();
        let bins = Bins::new(searches.clone().flat_map(own_scores).collect());
        let (mut tally, mut mates) = (bins.tally(), Vec::new());
        for search in searches {
            search.genuine().for_each(|own| tally.genuine[bins.of(own.score)] += 1.0);
            search.impostors().for_each(|other| tally.impostor[bins.of(other.score)] += 1.0);
            mates.extend(search.mate());
        }
        Self { curve: tally.curve(), bins, tally, mates }
    }

    fn share(&self, wanted: impl Fn(f32, usize) -> bool) -> Option<f64> {
        let count = self.mates.iter().filter(|&&(score, rank)| wanted(score, rank)).count();
        self.curve.as_ref().map(|_| count as f64 / self.mates.len() as f64)
    }

    fn brief(&self) -> Brief {
        Brief { eer: self.curve.as_ref().map(Curve::eer), rank1: self.share(|_, rank| rank == 1) }
    }
}

impl Brief {
    pub(super) fn new(searches: impl Searches) -> Self {
        Counts::new(searches).brief()
    }
}

impl Rates {
    pub(super) fn new(searches: impl Searches, settings: &Settings) -> Self {
        let counts = Counts::new(searches.clone());
        let (mut genuine, mut impostor) = (Moments::default(), Moments::default());
        let (mut low, mut high, mut strangers) = (f32::MAX, f32::MIN, Vec::new());
        for search in searches.clone() {
            search.genuine().for_each(|own| genuine.add(own.score));
            search.impostors().for_each(|other| impostor.add(other.score));
            search.comparisons.iter().for_each(|any| (low, high) = (low.min(any.score), high.max(any.score)));
            strangers.extend(search.impostors().map(|other| other.score).reduce(f32::max));
        }
        strangers.sort_by(|a, b| b.total_cmp(a));
        let at_fpir = |fpir: f64| {
            let allowed = (fpir * strangers.len() as f64) as usize;
            let threshold = strangers.get(allowed).filter(|_| allowed > 0);
            AtFpir { fpir, fnir: threshold.and_then(|&bar| counts.share(|score, rank| rank > 1 || score <= bar)) }
        };
        let mut intervals = intervals(searches.clone(), &counts.bins, &counts.tally, settings);
        let at_fmr = |(&fmr, interval): (&f64, &mut Option<[f64; 2]>)| {
            // Too few impostors cannot show so low a rate. Zero asks for the threshold above all that there are.
            let curve = counts.curve.as_ref().filter(|_| fmr == 0.0 || fmr * impostor.count as f64 >= 1.0);
            *interval = curve.and(*interval);
            let threshold = curve.and_then(|curve| counts.bins.threshold(curve.point_at(fmr)));
            AtFmr { fmr, fnmr: curve.map(|curve| curve.fnmr_at(fmr)), threshold }
        };
        Self {
            brief: counts.brief(),
            eer_threshold: counts.curve.as_ref().and_then(|curve| counts.bins.threshold(curve.crossing())),
            fnmr: settings.fmrs.iter().zip(&mut intervals.fnmr).map(at_fmr).collect(),
            open_set: FPIRS.map(at_fpir).to_vec(),
            d_prime: genuine.separation(&impostor),
            intervals,
            genuine: genuine.count,
            impostor: impostor.count,
            searches: counts.mates.len(),
            cmc: (1..=RANKS).filter_map(|most| counts.share(|_, rank| rank <= most)).collect(),
            det: counts.curve.as_ref().map(Curve::thinned).unwrap_or_default(),
            histogram: if low < high {
                histogram(searches, low, high, [genuine, impostor])
            } else {
                Histogram::default()
            },
        }
    }
}

fn histogram(searches: impl Searches, low: f32, high: f32, [genuine, impostor]: [Moments; 2]) -> Histogram {
    let mut bars = Histogram { low, high, genuine: vec![0.0; HISTOGRAM_BARS], impostor: vec![0.0; HISTOGRAM_BARS] };
    let bar = |score: f32| (((score - low) / (high - low) * HISTOGRAM_BARS as f32) as usize).min(HISTOGRAM_BARS - 1);
    for search in searches {
        search.genuine().for_each(|own| bars.genuine[bar(own.score)] += 1.0 / genuine.count as f64);
        search.impostors().for_each(|other| bars.impostor[bar(other.score)] += 1.0 / impostor.count as f64);
    }
    bars
}
