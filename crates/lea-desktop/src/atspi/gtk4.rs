//! GTK 4's tree differs from all others: it gives places from the window's corner, keeps hidden pages as visible, and
//! names a widget after its class when it has no name.

use super::bus::Object;
use super::describe::ObjectInfo;
use atspi::{Role, State};

/// Popovers are windows of their own, whose places it gives wrong. A list does not tell its choice.
pub async fn is_left_to_pixels(object: Object<'_>, role: Role) -> bool {
    matches!(role, Role::ComboBox | Role::Menu | Role::PopupMenu) || object.name().await.contains("Popover")
}

/// Sets the state that other toolkits would give. `info` is still in its own coordinates.
pub async fn settle_showing(object: Object<'_>, info: &mut ObjectInfo) {
    let has = |state| info.states.contains(state);
    // What has no place only holds others.
    let is_drawn = async || info.bounds.is_empty() || object.is_at(info.bounds.centre()).await;
    if !has(State::Showing) && has(State::Visible) && is_drawn().await {
        info.states.insert(State::Showing);
    }
}

/// Such as `GtkEntry` or `AdwEntryRow`.
pub fn is_class_name(name: &str) -> bool {
    let capitals = name.chars().filter(char::is_ascii_uppercase).count();
    name.chars().all(|sign| sign.is_ascii_alphabetic())
        && name.starts_with(char::is_uppercase)
        && (2..name.len()).contains(&capitals)
}
