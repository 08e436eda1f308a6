//! Many enrolments in one file: the command line's gallery, and what an export holds before it is encrypted.

use serde::Serialize;
use serde_bytes::{ByteBuf, Bytes};

use super::{Enrolment, Id, Name};
use crate::{Error, Result};

const MAGIC: &[u8; 4] = b"PLMG";
const VERSION: u8 = 1;

/// Joins records, each from [`Enrolment::to_bytes`]. They are not read, so one that cannot be is kept as it is.
pub fn pack<'a>(records: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &[VERSION]].concat();
    let records: Vec<_> = records.into_iter().map(Bytes::new).collect();
    ciborium::into_writer(&records, &mut bytes).expect("writing to memory cannot fail");
    bytes
}

/// The records that [`pack`] joined.
pub fn unpack(bytes: &[u8]) -> Result<Vec<Vec<u8>>> {
    match bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first) {
        Some((&VERSION, mut body)) => {
            let records: Vec<ByteBuf> = ciborium::from_reader(&mut body).map_err(|_| Error::Damaged)?;
            if body.is_empty() { Ok(records.into_iter().map(ByteBuf::into_vec).collect()) } else { Err(Error::Damaged) }
        }
        Some((&version, _)) if version > VERSION => Err(Error::Newer(version.into())),
        _ => Err(Error::Invalid("this is not a Palmaris gallery".into())),
    }
}

/// What to do with an imported hand whose name the gallery already uses for another enrolment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum OnClash {
    /// Leave it out
    Skip,
    /// Import it under the name with a number added
    Rename,
}

/// The outcome of an import. No existing enrolment or name is changed by it.
#[derive(Debug, Default)]
pub struct Merge {
    /// To be stored, all or none.
    pub added: Vec<Enrolment>,
    /// How many the gallery already has, or were left out for their names.
    pub skipped: usize,
}

/// Works out what importing an archive adds to a gallery that holds `existing`.
///
/// It fails if any record cannot be read, and with [`Error::Clash`] if names clash and `on_clash` is not given.
pub fn merge(existing: &[(Id, Name)], archive: &[u8], on_clash: Option<OnClash>) -> Result<Merge> {
    use std::collections::{BTreeMap, HashSet};

    let incoming =
        unpack(archive)?.into_iter().map(|record| Enrolment::from_bytes(&record)).collect::<Result<Vec<_>>>()?;
    let mut ids: HashSet<Id> = existing.iter().map(|(id, _)| *id).collect();
    let taken: HashSet<String> = existing.iter().map(|(_, name)| name.key()).collect();
    let mut used: HashSet<String> = taken.iter().cloned().chain(incoming.iter().map(|hand| hand.name.key())).collect();
    // Both hands of a clashing name get the same new one.
    let mut clashes: BTreeMap<String, (Name, Name)> = BTreeMap::new();
    let mut merge = Merge::default();
    for mut enrolment in incoming {
        let (fresh, key) = (ids.insert(enrolment.id), enrolment.name.key());
        let clashing = fresh && taken.contains(&key);
        if clashing {
            let (_, renamed) = clashes.entry(key).or_insert_with(|| {
                let mut names = (2..).map(|number| enrolment.name.numbered(number));
                (enrolment.name.clone(), names.find(|name| used.insert(name.key())).expect("numbers do not run out"))
            });
            enrolment.name = renamed.clone();
        }
        if !fresh || (clashing && on_clash == Some(OnClash::Skip)) {
            merge.skipped += 1;
        } else {
            merge.added.push(enrolment);
        }
    }
    if on_clash.is_none() && !clashes.is_empty() {
        return Err(Error::Clash(clashes.into_values().map(|(name, _)| name.to_string()).collect()));
    }
    Ok(merge)
}
