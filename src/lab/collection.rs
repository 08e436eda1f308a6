//! A class's hands, as features and never as pictures.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::eval::{Entry, Manifest};
use crate::gallery::Name;
use crate::hand::Patch;
use crate::methods::{Extractor, Matcher, MethodSpec, Options, load, save};
use crate::{Error, Result, Sample};

const FORMAT: &str = "palmaris collection 1";

/// Whose hand a shot shows, and where and when it was taken.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Participant {
    pub name: String,
    pub session: String,
    pub device: String,
    /// Whether they agreed to it.
    pub consent: bool,
}

#[derive(Clone, Default)]
pub struct Collection {
    shots: Vec<(Participant, ByteBuf)>,
}

impl Collection {
    /// The methods whose features are kept: those from which no picture of the hand can be rebuilt.
    pub fn matchers() -> Vec<Matcher> {
        Matcher::all().into_iter().filter(|matcher| !matcher.about().reveals_picture).collect()
    }

    pub fn add(&mut self, participant: Participant, sample: &Sample) -> Result<()> {
        if !participant.consent {
            return Err(Error::Invalid("a hand is collected only with its owner's consent: ask them first".into()));
        }
        Name::new(&participant.name)?;
        Patch::usable(sample)?;
        let extractor = Extractor::new(&[MethodSpec::new(Self::matchers(), Options::default())?], || 0.0);
        self.push(participant, extractor.save(&extractor.extract(sample)).into());
        Ok(())
    }

    /// Leaves out a shot that is already there, and spells a name as it first was.
    fn push(&mut self, participant: Participant, features: ByteBuf) {
        if self.shots.iter().all(|shot| shot.1 != features) {
            let name = self.spelling(&participant.name).unwrap_or(participant.name.trim()).to_owned();
            self.shots.push((Participant { name, ..participant }, features));
        }
    }

    fn spelling(&self, name: &str) -> Option<&str> {
        let key = |name: &str| Name::new(name).ok().map(|name| name.key());
        self.shots.iter().map(|shot| &*shot.0.name).find(|known| key(known) == key(name))
    }

    pub fn remove(&mut self, name: &str) {
        self.shots.retain(|shot| shot.0.name != name);
    }

    pub fn manifest(&self) -> Manifest {
        let entry = |(index, (Participant { name, session, device, .. }, _)): (usize, &(Participant, _))| Entry {
            path: format!("{name}, shot {}", index + 1),
            subject: name.clone(),
            session: session.clone(),
            device: device.clone(),
            ..Entry::default()
        };
        Manifest { entries: self.shots.iter().enumerate().map(entry).collect(), bad_rows: Vec::new() }
    }

    /// What an [`Extractor`] loads for that entry of the manifest.
    pub fn features(&self, entry: usize) -> Result<&[u8]> {
        self.shots.get(entry).map(|shot| &shot.1[..]).ok_or_else(|| Error::Invalid("the collection has changed".into()))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        save(&(FORMAT.to_owned(), self.shots.clone()))
    }

    /// Adds another collection's shots. It gives the names that both had, which are taken to be one hand.
    pub fn merge(&mut self, bytes: &[u8]) -> Result<Vec<String>> {
        let (format, shots): (String, Vec<(Participant, ByteBuf)>) = load(bytes, "the collection")?;
        if format != FORMAT {
            return Err(Error::Invalid("this is not a collection from this version of the Lab".into()));
        }
        let mut shared: Vec<String> =
            shots.iter().filter_map(|shot| self.spelling(&shot.0.name)).map(Into::into).collect();
        shared.sort();
        shared.dedup();
        shots.into_iter().for_each(|(participant, features)| self.push(participant, features));
        Ok(shared)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(shots: &[(&str, u8)]) -> Collection {
        let participant =
            |name: &str| Participant { name: name.into(), session: "1".into(), device: "a".into(), consent: true };
        Collection { shots: shots.iter().map(|&(name, byte)| (participant(name), vec![byte].into())).collect() }
    }

    #[test]
    fn merging_joins_equal_names_and_adds_no_shot_twice() {
        let (mut ours, theirs) = (of(&[("Fox", 1), ("Owl", 2)]), of(&[("fox", 3), ("Elk", 4)]).to_bytes());
        assert_eq!(ours.merge(&theirs).unwrap(), ["Fox"]);
        ours.merge(&theirs).unwrap();
        assert!(ours.merge(b"not a collection").is_err());
        let subjects: Vec<_> = ours.manifest().entries.into_iter().map(|entry| entry.subject).collect();
        assert_eq!(subjects, ["Fox", "Owl", "Fox", "Elk"]);
    }
}
