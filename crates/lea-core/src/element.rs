//! What a control is and how it stands, whether a program said so or its pixels showed it.

use crate::{Point, Rect};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Button,
    Field,
    Checkbox,
    Radio,
    Dropdown,
    /// A list that is typed in, then picked from. Only its behaviour tells it from a field or a drop-down list.
    Combobox,
    /// A box whose date is picked in a calendar. Only its behaviour tells it from a field.
    DatePicker,
    /// A row of small boxes, over which one code is typed.
    SplitField,
    Slider,
    Link,
    Tab,
    /// An item of a tree or a side list, which a task chooses by its caption.
    Item,
    /// A title in a menu bar, or an item of an open menu or drop-down list.
    Menu,
    /// An item of a list or a tree, or the cells of a table that lie side by side.
    Row,
    Cell,
    Icon,
    /// Text with no box of its own. In pixels, a link, a tab and a menu's title look the same.
    #[default]
    Text,
    /// A spot with nothing in it, known only by what surrounds it.
    Area,
    /// A window over the one that was named. Its elements follow it.
    Dialog,
}

/// `None` where a state does not apply, or cannot be told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct States {
    pub checked: Option<bool>,
    pub selected: Option<bool>,
    pub open: Option<bool>,
    pub disabled: bool,
    /// Its text is paler than the screen's: it is disabled or, in a field, shows a hint.
    pub pale: bool,
    pub read_only: bool,
    pub focused: bool,
    /// It shows bullets, and its text is never read.
    pub masked: bool,
    pub multiline: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WindowId(pub u64);

/// The platform's name for a node of an accessibility tree, which holds as long as the control lives.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct NodeId(pub Arc<str>);

impl From<String> for NodeId {
    fn from(id: String) -> Self {
        Self(id.into())
    }
}

impl From<NodeId> for String {
    fn from(id: NodeId) -> Self {
        id.0.to_string()
    }
}

/// Which requests a node is known to carry out, without its window taking the focus or coming to the front.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Abilities {
    pub press: bool,
    /// Both replacing its text and adding to it.
    pub edit: bool,
    pub focus: bool,
    pub select: bool,
    pub open: bool,
}

/// A control or a text. Its boxes are in the picture that it was seen in, or on the screen once it has a `window`
/// or a `node`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Element {
    pub role: Role,
    /// Its caption, or what its program calls it. It may be empty.
    pub name: String,
    /// What a field, list, slider or spreadsheet cell holds, with `\n` between lines. No tree gives a masked one's.
    pub value: Option<String>,
    /// The text that stands beside it or over its group, as the pixels show.
    pub label: String,
    pub states: States,
    /// The inside of a field or button; the square or disc alone for a checkbox or radio button in pixels.
    pub bounds: Rect,
    /// Where its own text stands.
    pub caption: Option<Rect>,
    /// Where to click, if not in its middle.
    pub hotspot: Option<Point>,
    /// The texts in it that can be named on their own: a row's cells, a toggle's caption, or a list's lines.
    pub parts: Vec<(String, Rect)>,
    pub window: WindowId,
    /// `None` when only the pixels show it.
    pub node: Option<NodeId>,
    pub abilities: Abilities,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Button => "button",
            Self::Field => "field",
            Self::Checkbox => "checkbox",
            Self::Radio => "radio",
            Self::Dropdown => "dropdown",
            Self::Combobox => "combobox",
            Self::DatePicker => "date_picker",
            Self::SplitField => "split_field",
            Self::Slider => "slider",
            Self::Link => "link",
            Self::Tab => "tab",
            Self::Item => "item",
            Self::Menu => "menu",
            Self::Row => "row",
            Self::Cell => "cell",
            Self::Icon => "icon",
            Self::Text => "text",
            Self::Area => "area",
            Self::Dialog => "dialog",
        }
    }

    /// What it looks like to someone with no accessibility tree.
    pub fn in_pixels(self) -> Self {
        match self {
            Self::Cell => Self::Row,
            Self::Slider | Self::Dialog => Self::Area,
            Self::Link | Self::Tab | Self::Item | Self::Menu => Self::Text,
            other => other,
        }
    }

    /// A box whose text is a value, and whose name stands outside it.
    pub fn is_value_box(self) -> bool {
        self.takes_typing() || matches!(self, Self::Dropdown | Self::DatePicker | Self::SplitField)
    }

    pub fn takes_typing(self) -> bool {
        matches!(self, Self::Field | Self::Combobox)
    }

    pub fn is_toggle(self) -> bool {
        matches!(self, Self::Checkbox | Self::Radio)
    }

    /// A click on it presses nothing, so its text is data.
    pub fn takes_value(self) -> bool {
        self.is_value_box() || self.is_toggle()
    }
}

impl Element {
    pub fn new(role: Role, bounds: Rect) -> Self {
        Self { role, bounds, ..Self::default() }
    }

    /// What is written in it: its value, or else its caption.
    pub fn text(&self) -> &str {
        self.value.as_deref().unwrap_or(&self.name)
    }

    /// With `text` as its value or its caption, whichever its role has.
    pub fn with_text(self, text: String) -> Self {
        match self.role.is_value_box() {
            true => Self { name: String::new(), value: Some(text), ..self },
            false => Self { name: text, value: None, ..self },
        }
    }

    /// The same box and text, taken for another sort of control.
    pub fn with_role(self, role: Role) -> Self {
        let text = self.text().to_owned();
        Self { role, ..self }.with_text(text)
    }

    /// Where to click.
    pub fn at(&self) -> Point {
        self.hotspot.unwrap_or(self.bounds.centre())
    }

    /// All that responds to a click.
    pub fn extent(&self) -> Rect {
        self.caption.map_or(self.bounds, |caption| caption.union(self.bounds))
    }

    pub fn moved(mut self, by: Point) -> Self {
        self.parts.iter_mut().for_each(|(_, part)| *part = part.moved(by));
        let (caption, hotspot) = (self.caption.map(|own| own.moved(by)), self.hotspot.map(|own| own + by));
        Self { bounds: self.bounds.moved(by), caption, hotspot, ..self }
    }
}
