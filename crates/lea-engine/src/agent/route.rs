//! How a step reaches its window. That is settled beforehand, since an input that seemed lost is never sent again.

use super::plan::Plan;
use crate::driver::Route;
use crate::perception::diff::is_progress;
use crate::perception::snapshot::WindowKind;
use lea_core::{Action, Role};
use lea_desktop::{Abilities, PostCapabilities};

/// A posted click comes before a request: it also moves the program's own focus, and respects whatever covers
/// the control. Text, options and menu items go through the tree first, which opens nothing.
pub fn route(plan: &Plan, posts: PostCapabilities) -> Route {
    let element = plan.element();
    let can = element.map_or(Abilities::default(), |node| node.abilities);
    let is_list = element.is_some_and(|element| matches!(element.role, Role::Dropdown | Role::Menu));
    let clicks = match element.map(|element| element.role) {
        _ if plan.capture.tracked.part == WindowKind::Popup => posts.popups,
        Some(Role::Dropdown) => posts.lists,
        Some(Role::Menu) => posts.popups,
        _ => posts.clicks,
    };
    let keys = posts.keys && (clicks || can.focus || element.is_none());
    let (asks_first, can_post, asks_last) = match plan.action {
        Action::Click { .. } | Action::Check { .. } | Action::Uncheck { .. } => {
            (false, clicks, (can.press && !is_list) || can.select)
        }
        Action::DoubleClick {} => (false, clicks, false),
        Action::RightClick {} | Action::MiddleClick {} => (false, posts.popups, false),
        Action::Set { .. } | Action::Type { .. } => (can.edit, keys, false),
        Action::Select { .. } if !is_list => (false, clicks, can.select),
        Action::Select { .. } => (plan.item.is_some(), clicks, false),
        // GTK's tree is silent for as long as a dialog that a request opened stays open.
        Action::Menu { .. } => {
            (plan.item.as_ref().is_some_and(|item| !is_progress(item.name.trim())), posts.popups, plan.item.is_some())
        }
        Action::Expand {} | Action::Collapse {} => (can.open, clicks && (posts.keys || !is_list), false),
        Action::Key { .. } => (false, keys, false),
        Action::Scroll { .. } => (false, posts.wheel, false),
        Action::Drag { .. } => (false, posts.drags, false),
        Action::Hover {} => (false, posts.clicks, false),
        Action::Focus {} => (can.focus, clicks && element.is_some(), false),
        // Only tasks have the others.
        _ => (false, false, false),
    };
    match (asks_first, can_post, asks_last) {
        (false, true, _) => Route::Posted,
        (true, ..) | (.., true) => Route::Tree,
        _ => Route::Foreground,
    }
}
