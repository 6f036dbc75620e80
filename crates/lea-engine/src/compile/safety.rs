//! What the demonstration says for later runs' safety: the dialogs that it showed, and the steps that need approval.

use crate::demonstration::{DemoContext, GestureKind};
use crate::driver::guards::enters_a_value;
use crate::perception::dialogs::DialogFinder;
use crate::perception::hazard::{HazardContext, Reach};
use lea_core::hazards::Outcome;
use lea_core::{Action, Catalogue, DialogKind, Step, TaughtDialog};
use std::ops::Range;

/// Its kind and its message.
pub(super) type SeenDialog = (DialogKind, String);

/// Those that came up just before each of `gestures`. Past the last gesture, that is the end of the recording.
pub(super) fn dialogs_before(demo: &DemoContext, gestures: Range<usize>) -> Vec<SeenDialog> {
    let snapshot = |frame: usize| demo.recording.frames()[frame].snapshot();
    let last = gestures.start.checked_sub(1).map(|gesture| demo.recording.before(gesture));
    let mut frames: Vec<usize> =
        gestures.map(|gesture| demo.recording.before(gesture)).filter(|own| Some(*own) != last).collect();
    frames.dedup();
    let (mut seen, mut before) = (Vec::new(), last.map(snapshot).unwrap_or_default());
    for now in frames.into_iter().map(snapshot) {
        let (perception, catalogue) = (demo.perception, Catalogue::built_in());
        let dialogs =
            DialogFinder { perception, catalogue, before: &before, familiar: &[], busy: demo.touched }.spot(&now);
        seen.extend(dialogs.iter().map(|dialog| (dialog.reading.kind, dialog.reading.message_text())));
        before = now;
    }
    seen
}

/// Those that were `seen` earlier, and those before each of `gestures`.
pub(super) fn dialogs_shown(demo: &DemoContext, seen: Vec<SeenDialog>, gestures: Range<usize>) -> Vec<TaughtDialog> {
    let mut taught = Vec::new();
    for (kind, message) in seen.into_iter().chain(dialogs_before(demo, gestures)) {
        let shown = TaughtDialog::learn(kind, &message, &demo.echoes);
        if !taught.contains(&shown) {
            taught.push(shown);
        }
    }
    taught
}

pub(super) fn needs_approval(demo: &DemoContext, step: &Step, gestures: Range<usize>, commits: bool) -> bool {
    let is_open = |_: &&_| {
        matches!(step.action, Action::Click { .. } | Action::DoubleClick {})
            && Outcome::of(&step.effects) != Outcome::Saved
    };
    let is_hazardous = |gesture: usize| {
        let (_, capture) = demo.recording.aimed(gesture)?;
        let reach = match demo.recording.kind(gesture)? {
            GestureKind::Click { at, .. } => Reach::Point(capture.inside(*at)),
            GestureKind::Key(chord) => Reach::Key(*chord),
            GestureKind::Text(text) => Reach::of_text(text)?,
            GestureKind::Drag { .. }
            | GestureKind::Scroll { .. }
            | GestureKind::Read { .. }
            | GestureKind::Table { .. } => return None,
        };
        let view = demo.view(&capture);
        let context = HazardContext::whole(&view, &capture);
        context.hazard(reach, None).or_else(|| match (reach, step.target.as_ref().filter(is_open)) {
            (Reach::Point(point), Some(target)) => context.unnamed_hazard(point, target, commits),
            _ => None,
        })
    };
    // A step may stand for several gestures, of which only the keys, or the last, are sent again as they were.
    let first = if matches!(step.action, Action::Key { .. }) { gestures.start } else { gestures.end - 1 };
    !enters_a_value(&step.action, step.target.as_ref()) && (first..gestures.end).find_map(is_hazardous).is_some()
}
