//! From one object to a node.

use super::bus::{Object, Reference, node_id};
use super::{gtk4, roles};
use crate::{Abilities, Element, NodeId};
use atspi::{CoordType, RelationType, State, StateSet};
use futures_util::future::join_all;
use futures_util::join;
use lea_core::{Point, Rect, Role, States};

/// In characters. A longer text is a document.
const LONGEST_VALUE: i32 = 50_000;
const MOST_ITEMS: usize = 2000;

/// What must be known of a program to believe it.
#[derive(Clone, Copy)]
pub struct ToolkitQuirks {
    /// Version 3 or earlier.
    pub is_gtk: bool,
    /// For GTK 4: where on the screen its places count from.
    pub gtk4_origin: Option<Point>,
    pub is_chromium: bool,
    /// Screen pixels to one of its own.
    pub scale: f32,
}

/// What is asked of every object.
pub struct ObjectInfo {
    pub role: atspi::Role,
    pub states: StateSet,
    pub bounds: Rect,
}

impl ToolkitQuirks {
    pub fn is_any_gtk(self) -> bool {
        self.is_gtk || self.gtk4_origin.is_some()
    }

    pub async fn info(self, object: Object<'_>) -> Option<ObjectInfo> {
        let from = if self.gtk4_origin.is_some() { CoordType::Window } else { CoordType::Screen };
        let (role, states, extents) = join!(object.role(), object.states(), object.extents(from));
        let mut info = ObjectInfo { role: role?, states: states?, bounds: extents.unwrap_or_default() };
        if self.gtk4_origin.is_some() {
            gtk4::settle_showing(object, &mut info).await;
        }
        info.bounds = info.bounds.zoomed(self.scale).moved(self.gtk4_origin.unwrap_or_default());
        (!info.states.contains(State::Defunct)).then_some(info)
    }

    pub async fn node(self, object: Object<'_>) -> Option<Element> {
        self.describe(object, &self.info(object).await?).await
    }

    /// `None` for a container.
    pub async fn describe(self, object: Object<'_>, info: &ObjectInfo) -> Option<Element> {
        let (native, has) = (info.role, |state| info.states.contains(state));
        let role = match roles::of(native)? {
            Role::Button if native == atspi::Role::ToggleButton && !has(State::Expandable) && !self.is_any_gtk() => {
                Role::Checkbox
            }
            // A browser's field with suggestions.
            Role::Dropdown if self.is_chromium && has(State::Editable) => Role::Field,
            role => role,
        };
        let is_toggle = matches!(role, Role::Checkbox | Role::Radio)
            || has(State::Checkable)
            || (native == atspi::Role::ToggleButton && !has(State::Expandable));
        let is_choice = matches!(role, Role::Row | Role::Cell | Role::Tab);
        let states = States {
            pale: false,
            checked: (is_toggle && !has(State::Expandable))
                .then(|| has(State::Checked) || (native == atspi::Role::ToggleButton && has(State::Pressed))),
            selected: (has(State::Selected) || (is_choice && has(State::Selectable))).then(|| has(State::Selected)),
            open: has(State::Expandable).then(|| has(State::Expanded)),
            // Chromium calls no read-only control sensitive, though it takes a click.
            disabled: !has(State::Sensitive) && !has(State::ReadOnly) && role != Role::Text,
            read_only: role == Role::Field
                && ((!has(State::Editable) && native != atspi::Role::SpinButton) || has(State::ReadOnly)),
            focused: has(State::Focused),
            masked: native == atspi::Role::PasswordText,
            multiline: role == Role::Field && has(State::MultiLine),
        };
        let (mut name, mut value) = join!(object.name(), self.value(object, role, states.masked));
        // A text that only looks like a class is then read from its content.
        if self.gtk4_origin.is_some() && gtk4::is_class_name(&name) {
            name.clear();
        }
        if role == Role::Dropdown && !self.is_chromium {
            // GTK and Qt name a list after its choice.
            value = value.or_else(|| Some(name.clone()));
        }
        if value.as_ref() == Some(&name) && role != Role::Field {
            name.clear();
        }
        if name.is_empty() {
            name = match role {
                Role::Text | Role::Cell => content(object).await.unwrap_or_default(),
                Role::Row | Role::Icon | Role::Menu => name,
                Role::Button => object.property("Accessible.Description").await.unwrap_or_default(),
                _ => label(object).await.unwrap_or_default(),
            };
        }
        let abilities = self.abilities(role, states);
        Some(Element {
            node: Some(object.id.clone()),
            name,
            value,
            states,
            abilities,
            ..Element::new(role, info.bounds)
        })
    }

    async fn value(self, object: Object<'_>, role: Role, is_masked: bool) -> Option<String> {
        match role {
            _ if is_masked => None,
            Role::Field => text(object).await,
            Role::Slider => object.property::<f64>("Value.CurrentValue").await.map(|value| value.to_string()),
            Role::Dropdown => {
                let list = if self.is_chromium { object.children().await.pop()? } else { object.id.clone() };
                let chosen = node_id(object.bus.object(&list).call("Selection.GetSelectedChild", &0).await?)?;
                Some(object.bus.object(&chosen).name().await)
            }
            _ => None,
        }
    }

    fn abilities(self, role: Role, states: States) -> Abilities {
        use Role::*;
        Abilities {
            // In GTK 4, only a button's first action is known to be its click.
            press: role == Button || (matches!(role, Checkbox | Radio | Link | Menu) && self.gtk4_origin.is_none()),
            // Qt does not tell its program that the text was edited, and Chromium offers no way.
            edit: role == Field && !states.read_only && self.is_any_gtk(),
            // GTK raises the window of a control that is given the focus.
            focus: false,
            select: (role == Menu && (self.is_gtk || self.is_chromium)) || (role == Tab && self.is_gtk),
            open: states.open.is_some() && role != Dropdown && (self.is_gtk || role == Button),
        }
    }

    pub async fn items(self, object: Object<'_>) -> Vec<Element> {
        if object.child_count().await > MOST_ITEMS {
            return Vec::new();
        }
        let read = async |child: NodeId| {
            let child = object.bus.object(&child);
            let Some(info) = self.info(child).await else { return Vec::new() };
            match self.describe(child, &info).await {
                Some(item) if !item.name.is_empty() => vec![item],
                _ if roles::holds_items(info.role) => Box::pin(self.items(child)).await,
                _ => Vec::new(),
            }
        };
        join_all(object.children().await.into_iter().map(read)).await.concat()
    }
}

async fn text(object: Object<'_>) -> Option<String> {
    let count: i32 = object.property("Text.CharacterCount").await?;
    if count <= 0 {
        return Some(String::new());
    }
    object.call("Text.GetText", &((count - LONGEST_VALUE).max(0), count)).await
}

/// GTK complains on its program's terminal when it is asked for a text that it does not have.
async fn content(object: Object<'_>) -> Option<String> {
    let interfaces: Vec<String> = object.call("Accessible.GetInterfaces", &()).await?;
    interfaces.iter().find(|name| name.ends_with(".Text"))?;
    // It stands for a child.
    Some(text(object).await?.replace('\u{fffc}', ""))
}

async fn label(object: Object<'_>) -> Option<String> {
    let relations: Vec<(u32, Vec<Reference>)> = object.call("Accessible.GetRelationSet", &()).await?;
    let (_, labels) = relations.into_iter().find(|(kind, _)| *kind == RelationType::LabelledBy as u32)?;
    Some(object.bus.object(&node_id(labels.into_iter().next()?)?).name().await)
}
