//! What a control is and how it stands, whether a program said so or its pixels showed it.

use crate::Kind;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ElementRole {
    Button,
    Field,
    Checkbox,
    Radio,
    Dropdown,
    Slider,
    Link,
    Tab,
    /// A title in a menu bar, or an item of an open menu or drop-down list.
    Menu,
    /// An item of a list or a tree, or the cells of a table that lie side by side.
    Row,
    Cell,
    Icon,
    Text,
    /// A window over the one that was named. Its elements follow it.
    Dialog,
}

/// `None` where a state does not apply, or cannot be told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct States {
    pub checked: Option<bool>,
    pub selected: Option<bool>,
    pub open: Option<bool>,
    pub disabled: bool,
    pub read_only: bool,
    pub focused: bool,
    /// It shows bullets, and its text is never read.
    pub masked: bool,
    pub multiline: bool,
}

impl ElementRole {
    pub fn name(self) -> &'static str {
        match self {
            Self::Button => "button",
            Self::Field => "field",
            Self::Checkbox => "checkbox",
            Self::Radio => "radio",
            Self::Dropdown => "dropdown",
            Self::Slider => "slider",
            Self::Link => "link",
            Self::Tab => "tab",
            Self::Menu => "menu",
            Self::Row => "row",
            Self::Cell => "cell",
            Self::Icon => "icon",
            Self::Text => "text",
            Self::Dialog => "dialog",
        }
    }

    /// What a task calls it.
    pub fn kind(self) -> Kind {
        match self {
            Self::Button => Kind::Button,
            Self::Field => Kind::Field,
            Self::Checkbox => Kind::Checkbox,
            Self::Radio => Kind::Radio,
            Self::Dropdown => Kind::Dropdown,
            Self::Row | Self::Cell => Kind::Row,
            Self::Icon => Kind::Icon,
            Self::Slider | Self::Dialog => Kind::Area,
            Self::Link | Self::Tab | Self::Menu | Self::Text => Kind::Text,
        }
    }
}

impl From<Kind> for ElementRole {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Field => Self::Field,
            Kind::Button => Self::Button,
            Kind::Checkbox => Self::Checkbox,
            Kind::Radio => Self::Radio,
            Kind::Dropdown => Self::Dropdown,
            Kind::Row => Self::Row,
            Kind::Icon => Self::Icon,
            Kind::Text | Kind::Area => Self::Text,
        }
    }
}
