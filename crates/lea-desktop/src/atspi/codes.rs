//! The numbers that AT-SPI gives to roles and states.

use lea_core::ElementRole;

pub const COMBO_BOX: u32 = 11;
pub const LIST: u32 = 31;
pub const MENU: u32 = 33;
pub const PASSWORD: u32 = 40;
pub const POPUP_MENU: u32 = 41;
pub const SCROLL_BAR: u32 = 48;
pub const SPIN_BUTTON: u32 = 52;
pub const CELL: u32 = 56;
pub const TEXT: u32 = 61;
pub const TOGGLE_BUTTON: u32 = 62;
pub const TREE_ITEM: u32 = 91;
pub const LIST_BOX: u32 = 98;
/// Scroll panes, tables, trees, viewports, lists and documents show only what lies within them.
pub const CLIPPING: [u32; 8] = [49, 55, 65, 66, 68, 95, 82, LIST_BOX];
pub const LABELLED_BY: u32 = 2;

#[derive(Clone, Copy)]
pub enum State {
    Checked = 4,
    Defunct = 6,
    Editable = 7,
    Expandable = 9,
    Expanded = 10,
    Focused = 12,
    Modal = 16,
    MultiLine = 17,
    Pressed = 20,
    Selectable = 22,
    Selected = 23,
    Sensitive = 24,
    Showing = 25,
    Checkable = 41,
    ReadOnly = 43,
}

#[derive(Clone, Copy)]
pub struct StateSet(u64);

impl StateSet {
    pub fn of(halves: &[u32]) -> Self {
        Self(halves.iter().take(2).rev().fold(0, |bits, half| bits << 32 | u64::from(*half)))
    }

    pub fn has(self, state: State) -> bool {
        self.0 >> state as u32 & 1 == 1
    }
}

/// `None` for a container.
pub fn role(code: u32) -> Option<ElementRole> {
    Some(match code {
        43 | 129 | TOGGLE_BUTTON => ElementRole::Button,
        PASSWORD | SPIN_BUTTON | 12 | 79 | TEXT => ElementRole::Field,
        7 => ElementRole::Checkbox,
        44 => ElementRole::Radio,
        COMBO_BOX => ElementRole::Dropdown,
        51 => ElementRole::Slider,
        88 => ElementRole::Link,
        37 => ElementRole::Tab,
        8 | MENU | 35 | 45 => ElementRole::Menu,
        32 | TREE_ITEM => ElementRole::Row,
        CELL | 10 | 47 | 57 | 58 => ElementRole::Cell,
        26 | 27 => ElementRole::Icon,
        29 | 73 | 81 | 83 | 116 => ElementRole::Text,
        _ => return None,
    })
}
