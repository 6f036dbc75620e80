//! From one element to a node, and back.

use crate::win32::tree::address::{Address, Source};
use crate::win32::tree::com::StrictVariant;
use crate::win32::tree::names;
use crate::win32::windows::{Handle, rect};
use crate::{Element, NodeId, locked};
use lea_core::{Rect, Role, States};
use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};
use windows::Win32::System::Variant::VARIANT;
use windows::Win32::UI::Accessibility::*;

/// The value is not among them: it is asked for only once the element is known not to be masked.
pub const CACHED: [UIA_PROPERTY_ID; 16] = [
    UIA_RuntimeIdPropertyId,
    UIA_ControlTypePropertyId,
    UIA_NamePropertyId,
    UIA_BoundingRectanglePropertyId,
    UIA_NativeWindowHandlePropertyId,
    UIA_IsOffscreenPropertyId,
    UIA_IsEnabledPropertyId,
    UIA_IsPasswordPropertyId,
    UIA_HasKeyboardFocusPropertyId,
    UIA_ValueIsReadOnlyPropertyId,
    UIA_ToggleToggleStatePropertyId,
    UIA_SelectionItemIsSelectedPropertyId,
    UIA_ExpandCollapseExpandCollapseStatePropertyId,
    UIA_IsGridItemPatternAvailablePropertyId,
    UIA_IsScrollPatternAvailablePropertyId,
    UIA_WindowIsModalPropertyId,
];
const MOST_KNOWN: usize = 20_000;

const ROLES: [(UIA_CONTROLTYPE_ID, Role); 16] = [
    (UIA_ButtonControlTypeId, Role::Button),
    (UIA_SplitButtonControlTypeId, Role::Button),
    (UIA_EditControlTypeId, Role::Field),
    (UIA_CheckBoxControlTypeId, Role::Checkbox),
    (UIA_RadioButtonControlTypeId, Role::Radio),
    (UIA_ComboBoxControlTypeId, Role::Dropdown),
    (UIA_SliderControlTypeId, Role::Slider),
    (UIA_HyperlinkControlTypeId, Role::Link),
    (UIA_TabItemControlTypeId, Role::Tab),
    (UIA_MenuItemControlTypeId, Role::Menu),
    (UIA_ListItemControlTypeId, Role::Row),
    (UIA_TreeItemControlTypeId, Role::Row),
    (UIA_DataItemControlTypeId, Role::Row),
    (UIA_HeaderItemControlTypeId, Role::Cell),
    (UIA_ImageControlTypeId, Role::Icon),
    (UIA_TextControlTypeId, Role::Text),
];

/// Only a search of the whole window leads from a runtime id to its element, so those that were met are kept. They
/// are the process's, since letting go of one may wait for its program, which only a COM thread may do.
static KNOWN: LazyLock<Mutex<HashMap<NodeId, (UiaElement, Role)>>> = LazyLock::new(Mutex::default);

#[derive(Clone)]
pub struct UiaElement(pub IUIAutomationElement);

// SAFETY: elements are made and used only by threads of the multithreaded apartment, which share their objects.
unsafe impl Send for UiaElement {}

pub fn from_cache(address: &Address) -> Option<(UiaElement, Role)> {
    locked(&KNOWN).get(&address.id("")).cloned()
}

pub fn forget_if_many() {
    let mut known = locked(&KNOWN);
    let _forgotten = (known.len() > MOST_KNOWN).then(|| std::mem::take(&mut *known));
    drop(known);
}

impl UiaElement {
    /// A property that it lacks has no value, rather than its default.
    fn cached(&self, property: UIA_PROPERTY_ID) -> VARIANT {
        // SAFETY: it takes plain values.
        unsafe { self.0.GetCachedPropertyValueEx(property, true) }.unwrap_or_default()
    }

    pub fn live(&self, property: UIA_PROPERTY_ID) -> VARIANT {
        // SAFETY: it takes plain values.
        unsafe { self.0.GetCurrentPropertyValueEx(property, true) }.unwrap_or_default()
    }

    pub fn flag(&self, property: UIA_PROPERTY_ID) -> Option<bool> {
        self.cached(property).flag()
    }

    pub fn kind(&self) -> UIA_CONTROLTYPE_ID {
        UIA_CONTROLTYPE_ID(self.cached(UIA_ControlTypePropertyId).integer().unwrap_or_default())
    }

    pub fn is_masked(&self) -> bool {
        self.flag(UIA_IsPasswordPropertyId) == Some(true)
    }

    pub fn bounds(&self) -> Rect {
        // SAFETY: it takes nothing.
        unsafe { self.0.CachedBoundingRectangle() }.map(rect).unwrap_or_default()
    }

    /// The window that it is, if it is one.
    pub fn window(&self) -> Option<Handle> {
        // SAFETY: it takes nothing.
        Handle::new(unsafe { self.0.CachedNativeWindowHandle() }.ok()?)
    }

    /// Those that came with it.
    pub fn children(&self) -> Vec<Self> {
        // SAFETY: they take plain values.
        unsafe {
            let Ok(all) = self.0.GetCachedChildren() else { return Vec::new() };
            (0..all.Length().unwrap_or(0)).filter_map(|index| all.GetElement(index).ok().map(Self)).collect()
        }
    }

    /// `None` for a container.
    pub fn role(&self) -> Option<Role> {
        let (kind, is_in_grid) = (self.kind(), self.flag(UIA_IsGridItemPatternAvailablePropertyId) == Some(true));
        if is_in_grid && [UIA_DataItemControlTypeId, UIA_CustomControlTypeId].contains(&kind) {
            return Some(Role::Cell);
        } else if kind == UIA_DocumentControlTypeId {
            // A web page is a document too.
            return (self.flag(UIA_ValueIsReadOnlyPropertyId) == Some(false)).then_some(Role::Field);
        }
        ROLES.iter().find(|(own, _)| *own == kind).map(|(_, role)| *role)
    }

    /// `top` is the top-level window that holds it.
    pub fn describe(&self, top: Handle, role: Role) -> Option<Element> {
        use Role::*;
        // Other states are a box half ticked, and an item with nothing to unfold.
        let either = |property| self.cached(property).integer().filter(|state| *state < 2).map(|state| state == 1);
        let is_selected = self.flag(UIA_SelectionItemIsSelectedPropertyId);
        let mut value = if self.is_masked() { None } else { self.value(role) };
        let has_lines = value.as_ref().is_some_and(|text| text.contains('\n'));
        let states = States {
            pale: false,
            checked: if role == Radio { is_selected } else { either(UIA_ToggleToggleStatePropertyId) },
            selected: is_selected.filter(|_| role != Radio),
            open: either(UIA_ExpandCollapseExpandCollapseStatePropertyId),
            disabled: self.flag(UIA_IsEnabledPropertyId) == Some(false),
            read_only: role == Field && self.flag(UIA_ValueIsReadOnlyPropertyId) == Some(true),
            focused: self.flag(UIA_HasKeyboardFocusPropertyId) == Some(true),
            masked: self.is_masked(),
            multiline: role == Field && (has_lines || self.kind() == UIA_DocumentControlTypeId),
        };
        let name = self.name();
        let mut name = if role == Menu { names::without_shortcut(&name).to_owned() } else { name };
        if role == Cell && (name.is_empty() || value.as_ref() == Some(&name)) {
            name = value.take().unwrap_or_default();
        }
        if matches!(role, Text | Menu) && name.is_empty() {
            return None;
        }
        let path = self.cached(UIA_RuntimeIdPropertyId).integers().filter(|path| !path.is_empty());
        let path = path.unwrap_or_else(|| <[i32; 4]>::from(self.bounds()).into());
        let id = Address { source: Source::Uia, window: top, path }.id("");
        // The old one is let go after the lock.
        let _old = locked(&KNOWN).insert(id.clone(), (self.clone(), role));
        Some(Element { node: Some(id), name, value, states, ..Element::new(role, self.bounds()) })
    }

    fn name(&self) -> String {
        self.cached(UIA_NamePropertyId).units().map(names::value).unwrap_or_default().trim().to_owned()
    }

    fn value(&self, role: Role) -> Option<String> {
        let text = || self.live(UIA_ValueValuePropertyId).units().map(names::value);
        match role {
            Role::Field | Role::Cell => text(),
            Role::Dropdown => text().or_else(|| self.choice()),
            Role::Slider => self.live(UIA_RangeValueValuePropertyId).real().map(|value| value.to_string()),
            _ => None,
        }
    }

    /// A list that cannot be typed in may have no value, only a selection.
    fn choice(&self) -> Option<String> {
        // SAFETY: they take plain values.
        unsafe {
            let list: IUIAutomationSelectionPattern = self.0.GetCurrentPatternAs(UIA_SelectionPatternId).ok()?;
            Some(names::value(&list.GetCurrentSelection().ok()?.GetElement(0).ok()?.CurrentName().ok()?))
        }
    }
}
