//! From AT-SPI's roles to Léa's.

use atspi::Role::*;
use lea_core::Role;

/// `None` for a container.
pub fn of(role: atspi::Role) -> Option<Role> {
    Some(match role {
        Button | PushButtonMenu | ToggleButton => Role::Button,
        DateEditor | Entry | PasswordText | SpinButton | Text => Role::Field,
        CheckBox => Role::Checkbox,
        RadioButton => Role::Radio,
        ComboBox => Role::Dropdown,
        Slider => Role::Slider,
        Link => Role::Link,
        PageTab => Role::Tab,
        CheckMenuItem | Menu | MenuItem | RadioMenuItem => Role::Menu,
        ListItem | TreeItem => Role::Row,
        ColumnHeader | RowHeader | TableCell | TableColumnHeader | TableRowHeader => Role::Cell,
        Icon | Image => Role::Icon,
        Caption | Heading | Label | Paragraph | Static => Role::Text,
        _ => return None,
    })
}

/// Whether it shows only what lies within it.
pub fn clips(role: atspi::Role) -> bool {
    matches!(role, DocumentFrame | DocumentWeb | ListBox | ScrollPane | Table | Tree | TreeTable | Viewport)
}

/// Toolkits put one of these between a menu or a drop-down list and its items.
pub fn holds_items(role: atspi::Role) -> bool {
    matches!(role, List | ListBox | Menu | PopupMenu)
}
