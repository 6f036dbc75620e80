//! What the driver is given: the desktop and the policy from a front end, and a supervisor from whoever uses it.

use crate::perception::dialogs::Dialog;
use crate::perception::model_fallback::Models;
use lea_core::audit::Entry;
use lea_core::{Catalogue, Image, LocationCache, Message, Rect, Result, Rule};
use lea_desktop::{Desktop, Window};
use std::sync::Arc;
use std::time::Duration;

/// Gives what is remembered of a target, by the name of its owner and its key.
pub type Recall<'a> = &'a dyn Fn(&str, &str) -> LocationCache;

pub struct Services<'a> {
    pub desktop: &'a dyn Desktop,
    pub recall: Recall<'a>,
    pub catalogue: &'a Catalogue,
    pub input_policy: &'a dyn InputPolicy,
    pub models: &'a dyn Models,
    pub stop_signal: Arc<dyn StopSignal>,
}

/// Asked before every input, which is not sent after an `Err`.
pub trait InputPolicy {
    fn allows(&self, window: &Window) -> Result<()>;
    /// With `must_sync`, the entry is on the disk when this returns.
    fn log(&self, entry: &Entry, picture: Option<&Image>, must_sync: bool) -> Result<()>;
    /// Whether a person at this desktop says yes to an action, for as long as `go_on` lets them.
    fn person_consents(&self, _desktop: &dyn Desktop, _words: &Message, _go_on: &dyn Fn() -> bool) -> Result<bool> {
        Ok(false)
    }
}

/// What halts every Léa at once.
pub trait StopSignal: Send + Sync {
    /// Asked before every input, and while waiting.
    fn check(&self) -> Result<()>;
    /// The stop key was pressed: `check` must fail from now on.
    fn raise(&self);
}

/// What to do about a dialog that is not expected.
pub(crate) enum DialogPolicy<'a> {
    /// Close a notice, follow these rules, and leave the rest to a person.
    Handle(&'a [Rule]),
    Stop,
    Ignore,
}

/// Whoever gives the driver its commands. It knows what they are for, and whether a person can be asked.
pub(crate) trait Supervisor {
    /// Adds where the work stands to `entry`, and writes it in the audit log.
    fn log(&self, entry: Entry, picture: Option<&Image>, must_sync: bool) -> Result<()>;
    /// `may_restart` while nothing has been sent that could not be sent again.
    fn dialog_policy(&self, may_restart: bool) -> DialogPolicy<'_>;
    /// `is_opening` when the dialog was there before any input.
    fn expects(&self, _dialog: &Dialog, _is_opening: bool) -> bool {
        false
    }
    /// Told before every input but a move, which is not sent after an `Err`.
    fn before_input(&self, _may_save: bool) -> Result<()> {
        Ok(())
    }
    /// That input has passed the last guard, and is leaving.
    fn sending(&self, _may_save: bool) {}
    /// Text is about to be added to one that reads as `earlier`.
    fn begin_appending(&self, _earlier: String) {}
    /// All that will have been added once the next input is sent.
    fn will_have_appended(&self, _text: &str) {}
    fn remark(&self, _remark: &Message) {}
    /// How long a person is waited for. `None` when there is nobody to ask.
    fn patience(&self) -> Option<Duration> {
        None
    }
    /// Where the windows are, with the one that matters most last, for a question that must leave them clear.
    fn works_in(&self, _windows: &[Rect]) {}
    fn paused(&self, _cause: &Message, _request: &Message) {}
    fn resumed(&self) {}
}
