//! What a task has earned on this desktop, and what it must earn.

use crate::{Message, Mode, msg};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::num::NonZeroU32;

/// Times are milliseconds since 1970, and lists end with the latest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TrustRecord {
    /// How often the routine was seen done to its end.
    pub observations: u32,
    /// For each of the last suggestions, whether the person agreed.
    pub verdicts: Vec<bool>,
    /// How many more must be judged, after a fall back, before Autopilot is proposed again.
    pub probation: u32,
    /// For each of the last runs, whether a person corrected it.
    pub runs: Vec<bool>,
    /// The lowest confidence of each of the last runs, with its time.
    pub confidences: Vec<(i64, f64)>,
    pub corrections: Vec<Correction>,
    pub changes: Vec<ModeChange>,
    /// Autopilot waits for a person's yes.
    pub is_proposed: bool,
    /// It is corrected too often.
    pub has_alert: bool,
    /// A person chose Shadow, so it stays there.
    pub is_silenced: bool,
    /// How long a person takes to do it.
    pub seconds_by_hand: Option<f64>,
    pub first_seen: Option<i64>,
    /// Present for a task that Léa found by herself.
    pub found: Option<Finding>,
    /// By parameter.
    pub habits: BTreeMap<String, ValueStats>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    pub time: i64,
    /// Counted from 1.
    pub step: usize,
    pub text: Message,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModeChange {
    pub time: i64,
    pub mode: Mode,
    pub text: Message,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// A hash of the task as Léa last wrote it. Once it differs, the task is a person's, and is left alone.
    pub digest: u64,
    /// How many occurrences it was written from.
    pub occurrences: u32,
}

/// What people have been entering for one parameter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ValueStats {
    /// Whether it was the task's own value, in each of the last runs.
    pub as_taught: Vec<bool>,
    /// The fewest characters that it has had.
    pub shortest: Option<usize>,
    /// Its step is often left out.
    pub is_occasional: bool,
}

/// The `[watch]` table of the settings. Shares run from 0 to 1.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Thresholds {
    pub assist_observations: NonZeroU32,
    pub autopilot_observations: NonZeroU32,
    pub autopilot_concordance: Share,
    /// How many of the last suggestions make the concordance.
    pub suggestions: NonZeroU32,
    pub least_confidence: Share,
    pub least_concordance: Share,
    pub alert_corrections: Share,
    pub alert_runs: NonZeroU32,
    pub countdown_seconds: NonZeroU32,
    /// Older observations expire.
    pub keep_days: NonZeroU32,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Deserialize)]
#[serde(try_from = "f64")]
pub struct Share(pub f64);

impl TryFrom<f64> for Share {
    type Error = &'static str;
    fn try_from(share: f64) -> Result<Self, Self::Error> {
        (0.0..=1.0).contains(&share).then_some(Self(share)).ok_or("a share runs from 0 to 1, as in 0.95")
    }
}

impl Default for Thresholds {
    fn default() -> Self {
        let count = |count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN);
        Self {
            assist_observations: count(5),
            autopilot_observations: count(20),
            autopilot_concordance: Share(0.95),
            suggestions: count(10),
            least_confidence: Share(0.9),
            least_concordance: Share(0.85),
            alert_corrections: Share(0.05),
            alert_runs: count(20),
            countdown_seconds: count(3),
            keep_days: count(30),
        }
    }
}

impl Mode {
    pub fn in_words(self) -> Message {
        match self {
            Mode::Shadow => msg!("Shadow", "Observation"),
            Mode::Assist => msg!("Assist", "Assistance"),
            Mode::Autopilot => msg!("Autopilot", "Autonome"),
        }
    }
}
