//! The numbers that AT-SPI gives to roles and states.

use lea_core::Role;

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
pub fn role(code: u32) -> Option<Role> {
    Some(match code {
        43 | 129 | TOGGLE_BUTTON => Role::Button,
        PASSWORD | SPIN_BUTTON | 12 | 79 | TEXT => Role::Field,
        7 => Role::Checkbox,
        44 => Role::Radio,
        COMBO_BOX => Role::Dropdown,
        51 => Role::Slider,
        88 => Role::Link,
        37 => Role::Tab,
        8 | MENU | 35 | 45 => Role::Menu,
        32 | TREE_ITEM => Role::Row,
        CELL | 10 | 47 | 57 | 58 => Role::Cell,
        26 | 27 => Role::Icon,
        29 | 73 | 81 | 83 | 116 => Role::Text,
        _ => return None,
    })
}
