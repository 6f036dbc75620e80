//! The open list of a control: a popup, or a panel drawn inside its window.

use crate::driver::actionability::{Resolved, close_popup};
use crate::driver::{Driver, InputKind, Timing};
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::{WindowCapture, WindowKind};
use lea_core::text::one_line;
use lea_core::{Message, Rect, msg};
use lea_desktop::WindowId;
use lea_vision::Line;

/// What tells the options of a control from everything else.
pub(super) struct Options<'o> {
    /// The control, before its list opened.
    pub closed: &'o Resolved,
    /// The popups that were open then.
    pub others: Vec<WindowId>,
}

impl Options<'_> {
    /// Those that `capture` shows.
    pub fn on(&self, driver: &Driver, capture: &WindowCapture) -> Vec<Line> {
        let (Resolved { capture: before, found }, view) = (self.closed, driver.view(capture));
        if capture.id() != before.id() {
            return if self.others.contains(&capture.id()) { Vec::new() } else { view.lines.clone() };
        }
        let (earlier, column) =
            (driver.view(before), Rect::new(found.bounds.x - 20, 0, found.bounds.width + 40, capture.image.height()));
        let is_old =
            |line: &Line| earlier.lines.iter().any(|old| old.text == line.text && old.bounds.iou(line.bounds) > 0.6);
        view.lines.iter().filter(|line| line.bounds.overlaps(column) && !is_old(line)).cloned().collect()
    }

    /// The window that shows the list, once it is open.
    pub fn panel(&self, driver: &Driver) -> Option<WindowCapture> {
        let Resolved { capture: before, found } = self.closed;
        // A list drawn inside the window changes more than the closed one's box.
        let is_list = |area: &Rect| {
            area.height > found.bounds.height + 12
                || (!area.overlaps(found.bounds.grown(4)) && area.height > found.text_height * 3)
        };
        let own = driver.snapshot().get(before.id()).filter(|now| changed_rects(before, now).iter().any(is_list));
        let mut captures = driver.snapshot().parts(WindowKind::Popup).chain(own);
        captures.find(|capture| self.on(driver, capture).len() > usize::from(capture.id() == before.id())).cloned()
    }
}

pub(super) fn in_words(option: &str) -> Message {
    let shown = one_line(option);
    msg!("the option « {shown} »", "l'option « {shown} »")
}

/// An open popup holds the pointer and the keyboard, so Léa closes those that she opened before she stops.
pub(super) fn close_popups(driver: &mut Driver, open_before: &[WindowId]) {
    let seen = driver.snapshot().clone();
    for popup in seen.popups().into_iter().filter(|popup| !open_before.contains(popup)) {
        let is_stuck = driver.settle(Timing::SAFE.quiet).is_err()
            || (driver.snapshot().get(popup).is_some() && close_popup(driver, InputKind::Cleanup, popup).is_err());
        if is_stuck {
            break;
        }
    }
    // The picture of the stop should show them.
    driver.screen.rewind(seen);
}
