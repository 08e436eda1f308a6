//! A method, or a fusion of several, as a user writes it.

use serde::Serialize;

use super::{About, Matcher, Options, Setting};
use crate::score::fusion::{Fusion, Rule, Scale};
use crate::{Error, Result};

/// Far more than a table can show, and each takes its own memory.
const MAX_VARIANTS: usize = 200;

/// One method, or several joined by `+`, each with its options: `widths:smoothing=off+msift:fusion=mean`.
#[derive(Clone)]
pub struct MethodSpec {
    parts: Vec<Matcher>,
    fusion: Fusion,
    fusion_settings: Vec<Setting>,
}

/// All that a spec can be made of.
#[derive(Debug, Clone, Serialize)]
pub struct Catalogue {
    pub methods: Vec<Listing>,
    pub fusion: Vec<Setting>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Listing {
    #[serde(flatten)]
    pub about: About,
    pub needs_training: bool,
    pub options: Vec<Setting>,
}

impl MethodSpec {
    pub fn catalogue() -> Catalogue {
        let all = Self::new(Matcher::all(), Options::default()).expect("no choice, so no mistake");
        let listing = |it: &Matcher| Listing {
            about: it.about(),
            needs_training: it.needs_training(),
            options: it.settings().to_vec(),
        };
        Catalogue { methods: all.parts.iter().map(listing).collect(), fusion: all.fusion_settings }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let mut for_fusion = Vec::new();
        let mut parts = Vec::new();
        for part in text.split('+') {
            let of_fusion = |piece: &&str| piece.trim().to_lowercase().starts_with("fusion") && piece.contains('=');
            for_fusion.extend(part.split(':').filter(of_fusion));
            let own: Vec<_> = part.split(':').filter(|piece| !of_fusion(piece)).collect();
            parts.push(Matcher::named(&own.join(":"))?);
        }
        if parts.len() == 1 && !for_fusion.is_empty() {
            return Err(Error::Invalid(format!("\"{text}\" has nothing to fuse: join two methods with +")));
        }
        let named =
            |option: &str| for_fusion.iter().any(|piece| piece.replace(' ', "").to_lowercase().starts_with(option));
        if named("fusion-weight=") && !named("fusion=") {
            for_fusion.push("fusion=weighted");
        }
        Self::new(parts, Options::parse(for_fusion)?)
    }

    /// Fuses `parts` as the options say. They need not be in the registry.
    pub fn new(parts: Vec<Matcher>, mut options: Options) -> Result<Self> {
        Ok(Self { parts, fusion: fusion(&mut options), fusion_settings: options.finish("fusion")? })
    }

    /// Reads each of `texts`, once for every combination of the values in `sweeps`, such as `components=40,100`.
    ///
    /// A sweep applies to every method or fusion that has its option.
    pub fn sweep(texts: &[String], sweeps: &[String]) -> Result<Vec<Self>> {
        let mut specs = texts.iter().map(|text| Self::parse(text)).collect::<Result<Vec<_>>>()?;
        for sweep in sweeps {
            let (option, values) = sweep.split_once('=').unwrap_or((sweep, ""));
            let option = option.trim().to_lowercase();
            let mut names: Vec<_> = specs.iter().flat_map(Self::settings).map(|setting| setting.name).collect();
            if !names.contains(&option.as_str()) {
                names.sort_unstable();
                names.dedup();
                let known = if names.is_empty() { "none".into() } else { names.join(", ") };
                return Err(Error::Invalid(format!("no chosen method has the option \"{option}\": they have {known}")));
            }
            let variants = specs.iter().flat_map(|spec| values.split(',').map(|value| spec.with(&option, value)));
            specs = variants.take(MAX_VARIANTS * MAX_VARIANTS).collect::<Result<_>>()?;
            specs = distinct(specs, Self::name);
        }
        if specs.is_empty() || specs.len() > MAX_VARIANTS {
            return Err(Error::Invalid(format!("choose from 1 to {MAX_VARIANTS} methods and variants of them")));
        }
        Ok(distinct(specs, Self::name))
    }

    fn with(&self, option: &str, value: &str) -> Result<Self> {
        let set = |settings: &[Setting]| match settings.iter().any(|setting| setting.name == option) {
            true => format!(":{option}={value}"),
            false => String::new(),
        };
        let parts: Vec<_> = self.parts.iter().map(|part| part.name() + &set(part.settings())).collect();
        Self::parse(&(parts.join("+") + &Setting::changes(self.fusion_settings()) + &set(self.fusion_settings())))
    }

    /// What [`MethodSpec::parse`] reads back, without the options that are at their defaults.
    pub fn name(&self) -> String {
        let parts: Vec<_> = self.parts.iter().map(Matcher::name).collect();
        parts.join("+") + &Setting::changes(self.fusion_settings())
    }

    pub fn parts(&self) -> &[Matcher] {
        &self.parts
    }

    pub fn is_fusion(&self) -> bool {
        self.parts.len() > 1
    }

    pub fn fusion(&self) -> Fusion {
        self.fusion
    }

    pub fn needs_training(&self) -> bool {
        self.is_fusion() || self.parts.iter().any(Matcher::needs_training)
    }

    /// None unless there is something to fuse.
    pub fn fusion_settings(&self) -> &[Setting] {
        if self.is_fusion() { &self.fusion_settings } else { &[] }
    }

    fn settings(&self) -> impl Iterator<Item = &Setting> {
        self.parts.iter().flat_map(Matcher::settings).chain(self.fusion_settings())
    }

    /// The methods that `specs` use, each once.
    pub fn matchers(specs: &[Self]) -> Vec<Matcher> {
        distinct(specs.iter().flat_map(|spec| spec.parts.clone()).collect(), Matcher::name)
    }
}

fn fusion(options: &mut Options) -> Fusion {
    let weight = options.number("fusion-weight", 0.5, 0.0..=1.0, "The first method's weight, for fusion=weighted");
    let rules = [
        ("trained", Rule::Trained),
        ("weighted", Rule::Weighted(weight)),
        ("vote", Rule::Vote),
        ("product", Rule::Product),
        ("mean", Rule::Mean),
        ("median", Rule::Median),
        ("max", Rule::Max),
        ("min", Rule::Min),
    ];
    let scales = [("min-max", Scale::MinMax), ("z", Scale::Z), ("raw", Scale::Raw), ("posterior", Scale::Posterior)];
    Fusion {
        rule: options.choice("fusion", &rules, "How scores are combined"),
        scale: options.choice("fusion-scale", &scales, "How scores are brought to one scale first"),
    }
}

fn distinct<T>(mut items: Vec<T>, name: impl Fn(&T) -> String) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    items.retain(|item| seen.insert(name(item)));
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(texts: &[&str], sweeps: &[&str]) -> Result<Vec<String>> {
        let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect::<Vec<_>>();
        Ok(MethodSpec::sweep(&owned(texts), &owned(sweeps))?.iter().map(MethodSpec::name).collect())
    }

    #[test]
    fn a_sweep_varies_only_the_methods_that_have_its_option() {
        let swept = names(&["OLOF ", "msift", "olof + msift"], &["shift=2,4", "fusion=max"]).unwrap();
        assert_eq!(swept, ["olof:shift=2", "olof", "msift", "olof:shift=2+msift:fusion=max", "olof+msift:fusion=max"]);
    }

    #[test]
    fn giving_a_weight_chooses_the_weighted_sum() {
        let spec = MethodSpec::parse("olof+msift:fusion-weight=0.25").unwrap();
        assert_eq!(spec.fusion().rule, Rule::Weighted(0.25));
    }

    #[test]
    fn a_mistake_is_answered_with_the_choices() {
        let answer = |texts, sweeps| names(texts, sweeps).unwrap_err().to_string();
        assert!(answer(&["olaf"], &[]).contains("olof"));
        assert!(answer(&["olof+"], &[]).contains("no method"));
        assert!(answer(&["olof"], &["size=3"]).contains("shift"));
        assert!(answer(&["olof:fusion=max"], &[]).contains("nothing to fuse"));
    }
}
