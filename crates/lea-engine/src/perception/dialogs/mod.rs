//! Finding dialogs in pixels, and reading what they say.

mod detect;
mod reading;

pub(crate) use detect::{Dialog, DialogFinder, DialogForm};
pub(crate) use reading::Reading;

use super::cache::PerceptionCache;
use super::snapshot::WindowCapture;
use lea_core::{Catalogue, DialogKind, Image, Rect, Wording};
use lea_vision::{Line, ScreenParser};

/// More lines than this make a window or a page, and no dialog.
const MOST_LINES: usize = 30;
/// What a title bar and a footnote add to a dialog's body.
const TRIMMINGS: usize = 3;

/// A window, read as if it were all one dialog.
pub(crate) fn read_whole(perception: &PerceptionCache, catalogue: &Catalogue, capture: &WindowCapture) -> Reading {
    let view = perception.view(capture);
    Reading::of(&view, capture.image.bounds(), view.lines.iter().collect(), capture.title(), catalogue)
}

/// The dialog in a picture of one, or of a whole screen: its kind, its words and its box.
pub fn classify(image: &Image, catalogue: &Catalogue) -> (DialogKind, Option<(Wording, Rect)>) {
    let view = ScreenParser::default().look(image);
    let read = |area: Rect| Reading::of(&view, area, view.lines_in(area).collect::<Vec<&Line>>(), "", catalogue);
    let whole = read(image.bounds());
    let mut found: Vec<Reading> = view.panels().into_iter().chain([image.bounds()]).map(read).collect();
    found.retain(|reading| reading.is_dialog() && !reading.has_menu_bar);
    // A dialog's body, with its trimmings, is the dialog. Anything larger is what lies behind it.
    let holds =
        |outer: &Reading, inner: &Reading| outer.area.grown(2).encloses(inner.area) && outer.lines > inner.lines;
    let is_backdrop =
        |outer: &Reading| found.iter().any(|inner| holds(outer, inner) && outer.lines > inner.lines + TRIMMINGS);
    let is_part = |inner: &Reading| {
        found.iter().any(|outer| {
            holds(outer, inner) && !is_backdrop(outer) && outer.kind != inner.kind && inner.kind == DialogKind::Notice
        })
    };
    // Only a notice is answered unasked, so any doubt about one counts against it.
    let is_grave = |reading: &Reading| reading.kind < DialogKind::Notice && reading.wording.buttons.len() == 1;
    let dialogs = found.iter().filter(|reading| (!is_backdrop(reading) || is_grave(reading)) && !is_part(reading));
    let security = Some(&whole).filter(|whole| whole.kind.is_security());
    let best = dialogs.chain(security).min_by_key(|reading| (reading.kind, reading.area.area()));
    best.map_or((DialogKind::Unknown, None), |best| (best.kind, Some((best.wording.clone(), best.area))))
}
