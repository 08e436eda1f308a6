//! Who may change or copy what.

use serde::{Deserialize, Serialize};

use crate::gallery::{Hand, Id, Name};
use crate::{Error, Result};

/// What the person who asks has shown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Authority {
    #[default]
    Nobody,
    /// This hand matched, at the default threshold or a stricter one.
    Hand(#[cfg_attr(target_arch = "wasm32", tsify(type = "string"))] Id),
    /// They opened the gallery's lock, or can write its file.
    Gallery,
}

const NO_PROOF: &str = "this needs a recent verification, or the gallery's lock";

impl Authority {
    /// A free name is anybody's. One that has `hands` takes one of them.
    pub(super) fn to_enrol(self, name: &Name, hands: &[Hand]) -> Result<()> {
        let allowed = hands.is_empty() || self.speaks_for(hands.iter().map(|hand| hand.id));
        let advice = format!("To add a hand, verify as {name} first; or type another name");
        require(allowed, &format!("{name} is already enrolled. {advice}"))
    }

    pub(super) fn to_add_room(self, hand: Id) -> Result<()> {
        require(self.speaks_for([hand]), NO_PROOF)
    }

    /// `hands` are all of the gallery's.
    pub fn to_export(self, hands: &[Id]) -> Result<()> {
        if hands.is_empty() {
            return Err(Error::EmptyGallery);
        }
        require(self.speaks_for(hands.iter().copied()), NO_PROOF)
    }

    /// Only a lock changes a lock. The first takes one of the gallery's `hands`, if it has any.
    pub fn to_set_lock(self, hands: &[Id], has_lock: bool) -> Result<()> {
        match has_lock {
            true => {
                require(self == Self::Gallery, "only the lock itself can change the lock: unlock the gallery again")
            }
            false => require(hands.is_empty() || self.speaks_for(hands.iter().copied()), NO_PROOF),
        }
    }

    fn speaks_for(self, hands: impl IntoIterator<Item = Id>) -> bool {
        self == Self::Gallery || hands.into_iter().any(|id| self == Self::Hand(id))
    }
}

fn require(allowed: bool, refusal: &str) -> Result<()> {
    allowed.then_some(()).ok_or_else(|| Error::ProofNeeded(refusal.into()))
}
