//! The wait that repeated failures earn.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const FREE_FAILURES: u32 = 5;
const FIRST_WAIT: f64 = 30.0;
const LONGEST_WAIT: f64 = 3600.0;

/// A gallery's failures in a row. Times are in seconds since 1970.
///
/// An attempt is counted as failed before it is decided, and the count is dropped once one succeeds. So walking away
/// from an attempt, or closing its tab, saves nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RateLimit {
    failures: u32,
    last: f64,
}

impl RateLimit {
    /// Fails while the next attempt has to wait.
    pub fn check(self, now: f64) -> Result<()> {
        match self.wait(now).ceil() as u32 {
            0 => Ok(()),
            seconds => Err(Error::Wait(seconds)),
        }
    }

    fn wait(self, now: f64) -> f64 {
        let Some(doublings) = self.failures.checked_sub(FREE_FAILURES) else { return 0.0 };
        let wait = (FIRST_WAIT * f64::from(doublings).exp2()).min(LONGEST_WAIT);
        // A clock that was far ahead and has been put right must not shut the owner out until it catches up.
        (wait - (now - self.last).abs()).max(0.0)
    }

    pub fn and_another(self, now: f64) -> Self {
        Self { failures: self.failures.saturating_add(1), last: now }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_starts_at_the_fifth_failure_and_doubles_up_to_an_hour() {
        let after = |failures| (0..failures).fold(RateLimit::default(), |limit, _| limit.and_another(1e9));
        let waits = [0, 4, 5, 6, 7, 11, 12, 2000].map(|failures| after(failures).wait(1e9));
        assert_eq!(waits, [0.0, 0.0, 30.0, 60.0, 120.0, 1920.0, 3600.0, 3600.0]);
        assert_eq!([10.0, 30.0, -1e6].map(|later| after(5).wait(1e9 + later)), [20.0, 0.0, 0.0]);
    }
}
