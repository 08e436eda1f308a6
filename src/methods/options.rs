//! A method's options, each declared once, where its value is taken.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::Serialize;

use crate::{Error, Result};

/// One option, as the command line and the page list it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Setting {
    pub name: &'static str,
    pub help: &'static str,
    pub default: String,
    pub value: String,
    pub allowed: Allowed,
}

impl Setting {
    /// `:name=value` for each option that is not at its default.
    pub(super) fn changes(settings: &[Self]) -> String {
        let changed = settings.iter().filter(|setting| setting.value != setting.default);
        changed.map(|setting| format!(":{}={}", setting.name, setting.value)).collect()
    }
}

/// The values that an option takes.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Allowed {
    Count { min: usize, max: usize },
    Number { min: f32, max: f32 },
    Choice { choices: Vec<&'static str> },
}

impl Display for Allowed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Count { min, max } => write!(out, "a whole number from {min} to {max}"),
            Self::Number { min, max } => write!(out, "a number from {min} to {max}"),
            Self::Choice { choices } => write!(out, "one of {}", choices.join(", ")),
        }
    }
}

/// The values that a user chose, handed out as a method declares its options.
#[derive(Debug, Default)]
pub struct Options {
    chosen: Vec<(String, String)>,
    declared: Vec<Setting>,
    mistake: Option<String>,
}

impl Options {
    /// Takes texts such as `components=100`. The last value of an option stands.
    pub(crate) fn parse<'a>(assignments: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let split = |text: &str| match text.split_once('=') {
            Some((name, value)) => Ok((name.trim().to_lowercase(), value.trim().to_lowercase())),
            None => Err(Error::Invalid(format!("\"{text}\" is not an option: write it as name=value"))),
        };
        Ok(Self { chosen: assignments.into_iter().map(split).collect::<Result<_>>()?, ..Self::default() })
    }

    pub fn count(
        &mut self,
        name: &'static str,
        default: usize,
        range: RangeInclusive<usize>,
        help: &'static str,
    ) -> usize {
        let allowed = Allowed::Count { min: *range.start(), max: *range.end() };
        self.declare(name, default, allowed, help, |text| within(text, &range))
    }

    pub fn number(&mut self, name: &'static str, default: f32, range: RangeInclusive<f32>, help: &'static str) -> f32 {
        let allowed = Allowed::Number { min: *range.start(), max: *range.end() };
        self.declare(name, default, allowed, help, |text| within(text, &range))
    }

    /// One of `choices`, of which the first is the default.
    pub fn choice<T: Copy>(&mut self, name: &'static str, choices: &[(&'static str, T)], help: &'static str) -> T {
        let words: Vec<_> = choices.iter().map(|&(word, _)| word).collect();
        let allowed = Allowed::Choice { choices: words.clone() };
        let word = self.declare(name, words[0], allowed, help, |text| words.iter().copied().find(|&word| word == text));
        choices.iter().find(|choice| choice.0 == word).unwrap_or(&choices[0]).1
    }

    /// `on` or `off`.
    pub fn switch(&mut self, name: &'static str, default: bool, help: &'static str) -> bool {
        let word = |on| (if on { "on" } else { "off" }, on);
        self.choice(name, &[word(default), word(!default)], help)
    }

    fn declare<T: Display + Copy>(
        &mut self,
        name: &'static str,
        default: T,
        allowed: Allowed,
        help: &'static str,
        read: impl Fn(&str) -> Option<T>,
    ) -> T {
        let mut value = default;
        if let Some((_, text)) = self.chosen.iter().rfind(|(chosen, _)| chosen == name) {
            match read(text) {
                Some(chosen) => value = chosen,
                None => self.mistake = Some(format!("{name} cannot be \"{text}\": it is {allowed}")),
            }
        }
        self.declared.push(Setting { name, help, default: default.to_string(), value: value.to_string(), allowed });
        value
    }

    /// The options that `owner` declared, or what is wrong with the user's choice.
    pub(crate) fn finish(self, owner: &str) -> Result<Vec<Setting>> {
        let names: Vec<_> = self.declared.iter().map(|setting| setting.name).collect();
        if let Some((unknown, _)) = self.chosen.iter().find(|(name, _)| !names.contains(&name.as_str())) {
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            return Err(Error::Invalid(format!("{owner} has no option \"{unknown}\": it has {known}")));
        }
        self.mistake.map_or(Ok(self.declared), |mistake| Err(Error::Invalid(format!("{owner}'s {mistake}"))))
    }
}

fn within<T: FromStr + PartialOrd>(text: &str, range: &RangeInclusive<T>) -> Option<T> {
    text.parse().ok().filter(|value| range.contains(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(assignments: &[&str]) -> Result<(usize, f32, bool)> {
        let mut options = Options::parse(assignments.iter().copied())?;
        let values = (
            options.count("size", 5, 1..=9, ""),
            options.number("weight", 0.5, 0.0..=1.0, ""),
            options.switch("smooth", true, ""),
        );
        options.finish("toy").map(|_| values)
    }

    #[test]
    fn chosen_values_replace_defaults_in_any_letter_case() {
        assert_eq!(read(&[]), Ok((5, 0.5, true)));
        assert_eq!(read(&["Size = 7", "smooth=OFF"]), Ok((7, 0.5, false)));
    }

    #[test]
    fn a_mistake_is_answered_with_what_is_allowed() {
        for (typed, answer) in [
            ("size=10", "from 1 to 9"),
            ("weight=NaN", "from 0 to 1"),
            ("smooth=maybe", "one of on, off"),
            ("colour=red", "it has size, weight, smooth"),
            ("size", "name=value"),
        ] {
            assert!(read(&[typed]).unwrap_err().to_string().contains(answer), "{typed}");
        }
    }
}
