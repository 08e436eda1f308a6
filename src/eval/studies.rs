//! The papers' further tables, all from scores that are already there.

use serde::Serialize;

use super::protocol::{Labels, Protocol, shuffled};
use super::rates::Brief;
use super::searches::{Comparison, Search, View};
use crate::score::fusion::{Fusion, Rule, Scale};

/// With more, the column names single occasions and not rounds of a study.
const MAX_SESSIONS: usize = 50;
/// Two devices against a third grows with the cube.
const MAX_DEVICES_IN_PAIRS: usize = 8;
/// As in Yörük et al.'s table 2, each size is drawn until about this many subjects have been seen.
const POPULATION_SUBJECTS: usize = 1200;
const MAX_POPULATION_DRAWS: usize = 30;
const WORST: usize = 10;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SessionRates {
    pub session: String,
    #[serde(flatten)]
    pub rates: Brief,
}

/// Enrolled on one device or two, and probed on one.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DeviceRates {
    pub enrolled: Vec<String>,
    pub probed: String,
    #[serde(flatten)]
    pub rates: Brief,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PopulationRates {
    pub subjects: usize,
    pub draws: usize,
    #[serde(flatten)]
    pub rates: Brief,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PartRates {
    pub method: String,
    /// Its mean over the galleries.
    pub weight: f64,
    #[serde(flatten)]
    pub rates: Brief,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct WeightRates {
    pub scale: Scale,
    /// On the first method.
    pub weight: f32,
    #[serde(flatten)]
    pub rates: Brief,
}

/// One of the lowest genuine or highest impostor scores.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Worst {
    pub genuine: bool,
    pub score: f32,
    pub probe: String,
    pub references: Vec<String>,
}

/// A study that does not apply is empty.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Studies {
    /// By the probe's session.
    pub sessions: Vec<SessionRates>,
    /// The interoperability matrix, row by row.
    pub matrix: Vec<DeviceRates>,
    /// The sum of two devices' scores for a probe from a third (Morales et al., section 6.4).
    pub two_devices: Vec<DeviceRates>,
    pub populations: Vec<PopulationRates>,
    /// Each method of a fusion by itself.
    pub parts: Vec<PartRates>,
    /// The weighted sum of two methods at each weight. Choosing one from these is tuning on the probes.
    pub weights: Vec<WeightRates>,
    pub worst: Vec<Worst>,
}

impl Studies {
    pub(super) fn new(view: &View, fusion: Fusion) -> Self {
        let devices = view.evaluation.plan.galleries.len();
        let devices = if view.evaluation.settings.protocol == Protocol::Devices { devices } else { 0 };
        let cells = |enrolled: Vec<usize>| (0..devices).map(move |probed| (enrolled.clone(), probed));
        let pairs = (0..devices).flat_map(|first| (first + 1..devices).map(move |second| vec![first, second]));
        let thirds =
            pairs.flat_map(cells).filter(|(two, third)| !two.contains(third) && devices <= MAX_DEVICES_IN_PAIRS);
        let measure = |cells: Vec<_>| {
            crate::parallel::map(&cells, |(enrolled, probed): &(Vec<_>, _)| across(view, enrolled, *probed))
        };
        Self {
            sessions: sessions(view),
            matrix: measure((0..devices).flat_map(|device| cells(vec![device])).collect()),
            two_devices: measure(thirds.collect()),
            populations: view.evaluation.settings.populations.iter().map(|&size| population(view, size)).collect(),
            parts: if view.parts.len() > 1 { parts(view, fusion) } else { Vec::new() },
            weights: if view.parts.len() == 2 { weights(view) } else { Vec::new() },
            worst: worst(view),
        }
    }
}

fn sessions(view: &View) -> Vec<SessionRates> {
    let sessions = Labels::new(view.evaluation.entries(), |entry| &entry.session);
    let probed = |&session: &usize| view.evaluation.plan.probes.iter().any(|&probe| sessions.of[probe] == session);
    let rates = |session: usize| SessionRates {
        session: sessions.names[session].clone(),
        rates: Brief::new(view.some(|_, probe| sessions.of[probe] == session)),
    };
    let count = Some(sessions.names.len()).filter(|count| (2..=MAX_SESSIONS).contains(count));
    (0..count.unwrap_or(0)).filter(probed).map(rates).collect()
}

fn across(view: &View, enrolled: &[usize], probed: usize) -> DeviceRates {
    let devices = &view.evaluation.plan.devices;
    let with_others = |search: Search| {
        enrolled[1..].iter().try_fold(search, |mut search, &gallery| {
            let mut others = vec![None; view.evaluation.plan.slots.len()];
            view.search(gallery, search.probe)?
                .comparisons
                .iter()
                .for_each(|other| others[other.slot] = Some(other.score));
            search.comparisons.retain_mut(|sum| others[sum.slot].map(|other| sum.score += other).is_some());
            Some(search)
        })
    };
    let searches = view.some(|gallery, probe| gallery == enrolled[0] && devices.of[probe] == probed);
    DeviceRates {
        enrolled: enrolled.iter().map(|&device| devices.names[device].clone()).collect(),
        probed: devices.names[probed].clone(),
        rates: Brief::new(searches.filter_map(with_others)),
    }
}

fn population(view: &View, size: usize) -> PopulationRates {
    let subjects = &view.evaluation.plan.subjects;
    let draws =
        if size == subjects.names.len() { 1 } else { POPULATION_SUBJECTS.div_ceil(size).min(MAX_POPULATION_DRAWS) };
    let briefs = crate::parallel::map(&(0..draws as u64).collect::<Vec<_>>(), |&seed| {
        let places = shuffled(subjects.names.len(), seed);
        Brief::new(view.some(|_, probe| places[subjects.of[probe]] < size).map(|mut search| {
            search.comparisons.retain(|comparison| places[comparison.subject] < size);
            search
        }))
    });
    let mean = |rate: fn(&Brief) -> Option<f64>| {
        let rates: Vec<f64> = briefs.iter().filter_map(rate).collect();
        (!rates.is_empty()).then(|| rates.iter().sum::<f64>() / rates.len() as f64)
    };
    PopulationRates {
        subjects: size,
        draws,
        rates: Brief { eer: mean(|brief| brief.eer), rank1: mean(|brief| brief.rank1) },
    }
}

fn parts(view: &View, fusion: Fusion) -> Vec<PartRates> {
    let alone = |(index, &part): (usize, &usize)| PartRates {
        method: view.evaluation.extractor.matchers[part].name(),
        weight: view.fusers.iter().map(|fuser| fuser.weights()[index]).sum::<f64>() / view.fusers.len() as f64,
        rates: Brief::new(View::new(view.evaluation, vec![part], fusion).all()),
    };
    view.parts.iter().enumerate().map(alone).collect()
}

fn weights(view: &View) -> Vec<WeightRates> {
    let steps = |scale| (0..=10).map(move |tenths| (scale, tenths as f32 / 10.0));
    let settings: Vec<_> = [Scale::Raw, Scale::Z, Scale::MinMax].into_iter().flat_map(steps).collect();
    crate::parallel::map(&settings, |&(scale, weight)| {
        let view = View::new(view.evaluation, view.parts.clone(), Fusion { rule: Rule::Weighted(weight), scale });
        WeightRates { scale, weight, rates: Brief::new(view.all()) }
    })
}

/// Each probe counts once in each kind, so that one bad image does not fill the list.
fn worst(view: &View) -> Vec<Worst> {
    let by_score = |a: &&Comparison, b: &&Comparison| a.score.total_cmp(&b.score);
    let (mut lowest, mut highest) = (Vec::new(), Vec::new());
    for search in view.all() {
        lowest.extend(search.genuine().min_by(by_score).map(|&own| (own, search.probe, search.gallery, true)));
        highest.extend(search.impostors().max_by(by_score).map(|&other| (other, search.probe, search.gallery, false)));
    }
    lowest.sort_by(|a, b| by_score(&&a.0, &&b.0));
    highest.sort_by(|a, b| by_score(&&b.0, &&a.0));
    let path = |&image: &usize| view.evaluation.entries()[image].path.clone();
    let describe = |&(Comparison { score, slot, .. }, probe, gallery, genuine): &(_, usize, usize, bool)| {
        let references = view.evaluation.plan.galleries[gallery][slot].iter().map(path).collect();
        Worst { genuine, score, probe: path(&probe), references }
    };
    lowest.iter().take(WORST).chain(highest.iter().take(WORST)).map(describe).collect()
}
