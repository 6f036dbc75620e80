//! What the demonstration says for later runs' safety: the dialogs that it showed, and the steps that need approval.

use crate::demonstration::{DemoContext, GestureKind};
use crate::driver::guards::enters_a_value;
use crate::perception::dialogs::DialogFinder;
use crate::perception::hazard::{HazardContext, Reach};
use crate::perception::snapshot::Snapshot;
use lea_core::hazards::Outcome;
use lea_core::{Action, Catalogue, Step, TaughtDialog};
use std::ops::Range;

/// Until the end of the first `gestures`.
pub(super) fn dialogs_shown(demo: &DemoContext, gestures: usize) -> Vec<TaughtDialog> {
    let mut frames: Vec<usize> = (0..=gestures).map(|gesture| demo.recording.before(gesture)).collect();
    frames.dedup();
    let (mut taught, mut before, values) = (Vec::new(), Snapshot::default(), &demo.echoes);
    for now in frames.into_iter().map(|frame| demo.recording.frames()[frame].snapshot()) {
        let catalogue = Catalogue::built_in();
        for dialog in (DialogFinder {
            perception: demo.perception,
            catalogue,
            before: &before,
            familiar: &[],
            busy: demo.touched,
        })
        .spot(&now)
        {
            let shown = TaughtDialog::learn(dialog.reading.kind, &dialog.reading.message_text(), values);
            if !taught.contains(&shown) {
                taught.push(shown);
            }
        }
        before = now;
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
