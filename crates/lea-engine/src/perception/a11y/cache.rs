//! Each window's accessibility tree, asked again only where its pixels have changed.

use super::validate::is_misplaced;
use crate::perception::diff::WIDEST_CARET;
use crate::perception::snapshot::{WindowCapture, WindowKind};
use lea_core::Rect;
use lea_desktop::{Desktop, Tree, WindowId};
use lea_vision::{ParsedScreen, changed_areas};
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A browser's tree may lag this far behind its picture.
pub(crate) const LAG: Duration = Duration::from_millis(750);
/// A program may come to offer a tree, or thaw, without drawing anything.
const SECOND_CHANCE: Duration = Duration::from_secs(2);
/// In square pixels.
const LARGE: i64 = 150_000;
const MOST_WINDOWS: usize = 8;

#[derive(Default)]
pub(crate) struct TreeCache(RefCell<HashMap<WindowId, Known>>);

struct Known {
    capture: WindowCapture,
    tree: Option<Arc<Tree>>,
    asked: Instant,
    /// The areas, on the screen, whose change the tree may not have shown yet, and when each was first seen.
    unsettled: Vec<(Rect, Instant)>,
}

impl TreeCache {
    /// Menus and remote desktops are read from their pixels.
    pub fn of(
        &self,
        desktop: &dyn Desktop,
        capture: &WindowCapture,
        view: &dyn Fn() -> Arc<ParsedScreen>,
    ) -> Option<Arc<Tree>> {
        let (mut all, window, now) = (self.0.borrow_mut(), &capture.tracked.window, desktop.now());
        if !desktop.capabilities().accessibility || capture.tracked.part == WindowKind::Popup || window.is_remote() {
            return None;
        }
        let old = all.remove(&window.id).filter(|old| old.capture.tracked.window.bounds == window.bounds);
        let mut unsettled = old.as_ref().map_or_else(|| vec![(window.bounds, now)], |old| old.unsettled.clone());
        if let Some(old) = old.as_ref().filter(|old| old.capture.fingerprint != capture.fingerprint) {
            let areas = changed_areas(&old.capture.image, &capture.image);
            unsettled.extend(areas.into_iter().map(|area| (area.moved(window.bounds.origin()), now)));
        }
        // A large area is slow to ask about, so it is asked about when it changes and once it has settled.
        let is_due = |(area, since): &&(Rect, Instant)| *since == now || now - *since >= LAG || area.area() < LARGE;
        let changed: Vec<Rect> = unsettled.iter().filter(is_due).map(|(area, _)| *area).collect();
        let (tree, asked) = match old {
            Some(Known { tree: None, asked, .. }) if now - asked < SECOND_CHANCE => (None, asked),
            Some(Known { tree: Some(tree), asked, .. })
                if changed.is_empty() && (!tree.is_partial || now - asked < SECOND_CHANCE) =>
            {
                (Some(tree), asked)
            }
            Some(Known { tree: Some(_), .. }) => {
                // It may have been blank when it was first checked.
                let is_redrawn =
                    !window.is_browser() && changed.iter().any(|area| area.area() * 4 > window.bounds.area());
                let tree = desktop.tree(window, Some(&changed));
                (tree.filter(|tree| !(is_redrawn && is_misplaced(tree, capture, &view()))).map(Arc::new), now)
            }
            _ => (desktop.tree(window, None).filter(|tree| !is_misplaced(tree, capture, &view())).map(Arc::new), now),
        };
        unsettled.retain(|(_, since)| window.is_browser() && now - *since < LAG);
        if all.len() >= MOST_WINDOWS {
            all.clear();
        }
        all.insert(window.id, Known { capture: capture.clone(), tree: tree.clone(), asked, unsettled });
        tree
    }

    /// Drops the tree if `view`, which was read anyway, shows it to be misplaced. Says whether it stays.
    pub fn stands(&self, capture: &WindowCapture, view: &ParsedScreen) -> bool {
        let mut all = self.0.borrow_mut();
        let Some(known) = all.get_mut(&capture.id()) else { return false };
        known.tree.take_if(|tree| known.unsettled.is_empty() && is_misplaced(tree, capture, view));
        known.tree.is_some()
    }

    pub fn last(&self, window: WindowId) -> Option<Arc<Tree>> {
        self.0.borrow().get(&window)?.tree.clone()
    }

    /// Whether what the tree says of `area` may be older than its pixels, as just after a scroll.
    pub fn lags(&self, window: WindowId, area: Rect) -> bool {
        let covers = |changed: &Rect| {
            changed.width > WIDEST_CARET && changed.overlaps(area) && !area.grown(8).encloses(*changed)
        };
        self.0.borrow().get(&window).is_some_and(|known| known.unsettled.iter().any(|(changed, _)| covers(changed)))
    }

    /// The next question is asked whole.
    pub fn forget(&self, now: Instant) {
        let due = now.checked_sub(LAG).unwrap_or(now);
        self.0
            .borrow_mut()
            .values_mut()
            .for_each(|known| known.unsettled.push((known.capture.tracked.window.bounds, due)));
    }
}
