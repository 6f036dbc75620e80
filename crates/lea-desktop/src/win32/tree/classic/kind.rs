//! Which classic control a window is, from its class and its style.

use crate::win32::windows::Handle;
use windows::Win32::UI::Controls::{BS_COMMANDLINK, BS_DEFCOMMANDLINK, BS_DEFSPLITBUTTON, BS_SPLITBUTTON};
use windows::Win32::UI::WindowsAndMessaging::{
    BS_3STATE, BS_AUTO3STATE, BS_AUTOCHECKBOX, BS_AUTORADIOBUTTON, BS_CHECKBOX, BS_DEFPUSHBUTTON, BS_GROUPBOX,
    BS_PUSHBUTTON, BS_RADIOBUTTON, BS_TYPEMASK, CBS_HASSTRINGS, CBS_OWNERDRAWFIXED, CBS_OWNERDRAWVARIABLE,
    LBS_HASSTRINGS, LBS_OWNERDRAWFIXED, LBS_OWNERDRAWVARIABLE,
};

const SS_TYPEMASK: i32 = 0x1f;
/// Left, centred, right, simple, unwrapped and owner-drawn. The others are pictures and frames.
const TEXT_STATICS: [i32; 6] = [0, 1, 2, 0xb, 0xc, 0xd];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ControlKind {
    Field,
    Button,
    /// `cycle` is how many states a click takes it through, unless its program does that.
    Checkbox {
        cycle: Option<i32>,
    },
    Radio {
        is_automatic: bool,
    },
    Dropdown,
    List,
    Label,
    Group,
}

impl ControlKind {
    /// `None` as well for a button or a list that its program draws, since messages do not tell what it shows.
    pub fn of(window: Handle) -> Option<Self> {
        window.parent()?;
        let (class, style) = (window.base_class().to_lowercase(), window.style().0 as i32);
        // Windows Forms has names such as `WindowsForms10.EDIT.app.0.141b42a_r9_ad1`.
        let class = class.strip_prefix("windowsforms10.").and_then(|rest| rest.split('.').next()).unwrap_or(&class);
        let has_strings = |drawn: i32, strings: i32| style & drawn == 0 || style & strings != 0;
        Some(match class {
            "edit" => Self::Field,
            "static" if TEXT_STATICS.contains(&(style & SS_TYPEMASK)) => Self::Label,
            "combobox" if has_strings(CBS_OWNERDRAWFIXED | CBS_OWNERDRAWVARIABLE, CBS_HASSTRINGS) => Self::Dropdown,
            "listbox" if has_strings(LBS_OWNERDRAWFIXED | LBS_OWNERDRAWVARIABLE, LBS_HASSTRINGS) => Self::List,
            "button" => match style & BS_TYPEMASK {
                BS_PUSHBUTTON | BS_DEFPUSHBUTTON => Self::Button,
                BS_SPLITBUTTON | BS_DEFSPLITBUTTON | BS_COMMANDLINK | BS_DEFCOMMANDLINK => Self::Button,
                BS_CHECKBOX | BS_3STATE => Self::Checkbox { cycle: None },
                BS_AUTOCHECKBOX => Self::Checkbox { cycle: Some(2) },
                BS_AUTO3STATE => Self::Checkbox { cycle: Some(3) },
                BS_RADIOBUTTON => Self::Radio { is_automatic: false },
                BS_AUTORADIOBUTTON => Self::Radio { is_automatic: true },
                BS_GROUPBOX => Self::Group,
                _ => return None,
            },
            _ => return None,
        })
    }
}

/// Whether it has any of these styles of its class.
pub fn has(window: Handle, styles: i32) -> bool {
    window.style().0 as i32 & styles != 0
}
