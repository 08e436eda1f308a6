//! The name that hands are enrolled under.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result};

const MAX_CHARACTERS: usize = 200;

/// Any text, with its spaces tidied. Names that differ only in letter case or in how accents are encoded are equal.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

impl Name {
    pub fn new(typed: &str) -> Result<Self> {
        let name: String = typed.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect();
        let refuse = |cause: &str| Err(Error::Invalid(cause.into()));
        match name.chars().count() {
            0 => refuse("the name is empty: type one"),
            1..=MAX_CHARACTERS if name.contains(char::is_control) => {
                refuse("the name holds a control character: retype it")
            }
            1..=MAX_CHARACTERS => Ok(Self(name)),
            _ => refuse(&format!("the name is over {MAX_CHARACTERS} characters long: shorten it")),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name with a number after it, cut short if it would grow past the limit.
    pub(super) fn numbered(&self, number: usize) -> Self {
        let stem: String = self.0.chars().take(MAX_CHARACTERS - 12).collect();
        Self(format!("{} ({number})", stem.trim_end()))
    }

    /// The same text for all names that are equal, to look records up by.
    pub fn key(&self) -> String {
        self.0.to_lowercase()
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl TryFrom<String> for Name {
    type Error = Error;

    fn try_from(typed: String) -> Result<Self> {
        Self::new(&typed)
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_the_same_however_it_is_typed() {
        assert_eq!(Name::new("  Caf\u{e9}  one ").unwrap(), Name::new("CAFE\u{301} ONE").unwrap());
        assert_ne!(Name::new("one").unwrap(), Name::new("one 2").unwrap());
    }

    #[test]
    fn markup_is_kept_and_empty_long_or_control_text_is_refused() {
        assert_eq!(Name::new("<b>../=1+1").unwrap().as_str(), "<b>../=1+1");
        assert!([" ", "a\u{1b}[2J", &"x".repeat(201)].into_iter().all(|typed| Name::new(typed).is_err()));
    }
}
