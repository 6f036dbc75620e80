//! What the demonstration says for later runs' safety: the dialogs that it showed, and the steps that need approval.

use super::Compiler;
use crate::perception::dialogs::DialogFinder;
use crate::perception::hazard::{HazardContext, Reach};
use crate::perception::snapshot::{Snapshot, WindowKind};
use crate::replay::enters_a_value;
use lea_core::{Action, Catalogue, Pattern, Step, TaughtDialog};
use std::ops::Range;

/// Enough to know a dialog again, and little of anyone's data.
const MOST_WORDS: usize = 40;

impl Compiler<'_> {
    /// Until the end of the first `gestures`.
    pub(super) fn dialogs_shown(&self, gestures: usize) -> Vec<TaughtDialog> {
        let mut frames: Vec<usize> = (0..=gestures).map(|gesture| self.recording.before(gesture)).collect();
        frames.dedup();
        let (mut taught, mut before, values) = (Vec::new(), Snapshot::default(), self.draft.parameters.echoes());
        for now in frames.into_iter().map(|frame| self.recording.frames()[frame].snapshot()) {
            let catalogue = Catalogue::built_in();
            for dialog in (DialogFinder {
                perception: self.perception,
                catalogue,
                before: &before,
                familiar: &[],
                busy: &self.draft.typed,
            })
            .spot(&now)
            {
                let message = dialog.reading.message_text();
                let start = message.split(' ').take(MOST_WORDS).collect::<Vec<_>>().join(" ");
                let shown =
                    TaughtDialog { kind: dialog.reading.kind, text: Pattern::learn(&start, &values).to_string() };
                if !taught.contains(&shown) {
                    taught.push(shown);
                }
            }
            before = now;
        }
        taught
    }

    pub(super) fn needs_approval(&self, step: &Step, gestures: Range<usize>) -> bool {
        let is_hazardous = |gesture: usize| {
            let (_, capture) = self.recording.aimed(gesture)?;
            let reach = Reach::of(self.recording.kind(gesture)?, capture.tracked.window.bounds.origin())?;
            let (view, is_menu) = (self.perception.view(&capture), capture.tracked.part == WindowKind::Popup);
            HazardContext { view: &view, title: capture.title(), area: capture.image.bounds(), is_menu }
                .hazard(reach, None)
        };
        // A step may stand for several gestures, of which only the keys, or the last, are sent again as they were.
        let first = if matches!(step.action, Action::Key { .. }) { gestures.start } else { gestures.end - 1 };
        !enters_a_value(step) && (first..gestures.end).find_map(is_hazardous).is_some()
    }
}
