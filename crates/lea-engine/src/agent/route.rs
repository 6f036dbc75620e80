//! How a step reaches its window. That is settled beforehand, since an input that seemed lost is never sent again.

use super::plan::Plan;
use super::request::Act;
use crate::compile::is_progress;
use crate::perception::snapshot::WindowKind;
use lea_core::{Button, Role};
use lea_desktop::{Abilities, PostCapabilities};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    /// A request to the accessibility tree.
    Tree,
    /// Events posted to the window.
    Posted,
    /// The real pointer and keyboard.
    Foreground,
}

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
    let (asks_first, can_post, asks_last) = match plan.act {
        Act::Click { button: Button::Left, count: 1 } | Act::Tick(_) => {
            (false, clicks, (can.press && !is_list) || can.select)
        }
        Act::Click { button: Button::Left, .. } => (false, clicks, false),
        Act::Click { .. } => (false, posts.popups, false),
        Act::Write { .. } => (can.edit, keys, false),
        Act::Select(_) if !is_list => (false, clicks, can.select),
        Act::Select(_) => (plan.item.is_some(), clicks, false),
        // GTK's tree is silent for as long as a dialog that a request opened stays open.
        Act::Menu(_) => {
            (plan.item.as_ref().is_some_and(|item| !is_progress(item.name.trim())), posts.popups, plan.item.is_some())
        }
        Act::Unfold(_) => (can.open, clicks && (posts.keys || !is_list), false),
        Act::Key(_) => (false, keys, false),
        Act::Scroll(_) => (false, posts.wheel, false),
        Act::Drag(_) => (false, posts.drags, false),
        Act::Hover => (false, posts.clicks, false),
        Act::Focus => (can.focus, clicks && element.is_some(), false),
        Act::Wait { .. } => (false, true, false),
    };
    match (asks_first, can_post, asks_last) {
        (false, true, _) => Route::Posted,
        (true, ..) | (.., true) => Route::Tree,
        _ => Route::Foreground,
    }
}
