//! What MSAA says of the inside of one window. A program may take the focus over any request, so its nodes claim no
//! ability.

use super::address::{Address, Source};
use super::com::StrictVariant;
use super::send_message::Messenger;
use super::{add, names};
use crate::win32::windows::Handle;
use crate::{Abilities, Element, Request, Tree};
use lea_core::{Rect, Role, States};
use windows::Win32::System::Com::IDispatch;
use windows::Win32::System::Variant::VARIANT;
use windows::Win32::UI::Accessibility::*;
use windows::Win32::UI::WindowsAndMessaging::OBJID_CLIENT;
use windows::core::{BSTR, Interface};

/// A longer list is left to the pixels, which hold only what shows.
const MOST_CHILDREN: usize = 400;
const DEEPEST: usize = 60;
/// The child id by which an object means itself.
const ITSELF: i32 = 0;

/// The `STATE_SYSTEM_` flags, which the `windows` crate gives three different types.
#[derive(Clone, Copy)]
enum State {
    Unavailable = 0x1,
    Selected = 0x2,
    Focused = 0x4,
    Checked = 0x10,
    Mixed = 0x20,
    ReadOnly = 0x40,
    Expanded = 0x200,
    Collapsed = 0x400,
    Invisible = 0x8000,
    Offscreen = 0x1_0000,
    Selectable = 0x20_0000,
    Protected = 0x2000_0000,
}

/// An object, or one of its simple children, which it answers for.
struct Object {
    accessible: IAccessible,
    child: VARIANT,
    address: Address,
}

/// Child windows are left out: each is asked in its turn.
pub fn collect_nodes(messenger: Messenger, window: Handle, view: Rect, tree: &mut Tree) {
    Object::find(&Address::new(Source::Msaa, window)).inspect(|client| client.collect_nodes(messenger, view, tree));
}

pub fn node(address: &Address) -> Option<Element> {
    Object::find(address)?.node()
}

pub fn items(messenger: Messenger, address: &Address) -> Option<Vec<Element>> {
    Some(Object::find(address)?.items(messenger)).filter(|_| !messenger.is_late())
}

pub fn perform(messenger: Messenger, address: &Address, request: Request) -> Option<()> {
    let object = Object::find(address)?;
    let (node, Object { accessible, child, .. }) = (object.node().filter(|_| !messenger.is_late())?, &object);
    // SAFETY: the arguments outlive each call.
    let outcome = unsafe {
        match request {
            Request::Open(open) if node.states.open != Some(!open) => return None,
            Request::Press | Request::Open(_) => accessible.accDoDefaultAction(child),
            Request::SetText(text) => accessible.put_accValue(child, &text.into()),
            Request::Append(text) => {
                let old = node.value.and_then(|_| accessible.get_accValue(child).ok())?;
                accessible.put_accValue(child, &format!("{old}{text}").into())
            }
            Request::Focus => accessible.accSelect(SELFLAG_TAKEFOCUS as i32, child),
            Request::Select => accessible.accSelect(SELFLAG_TAKESELECTION as i32, child),
        }
    };
    outcome.ok()
}

impl Object {
    fn find(address: &Address) -> Option<Self> {
        let (window, mut raw) = (address.window, std::ptr::null_mut());
        // SAFETY: on success, `raw` is null or an owned pointer to the interface that was asked for.
        let accessible = unsafe {
            AccessibleObjectFromWindow(window.raw(), OBJID_CLIENT.0 as u32, &IAccessible::IID, &mut raw).ok()?;
            (!raw.is_null()).then(|| IAccessible::from_raw(raw))?
        };
        let client = Self { accessible, child: ITSELF.into(), address: Address::new(Source::Msaa, window) };
        address.path.iter().try_fold(client, |above, position| above.children().into_iter().nth(*position as usize)?)
    }

    /// Each in its position.
    fn children(&self) -> Vec<Option<Self>> {
        // SAFETY: it takes nothing.
        let count = || usize::try_from(unsafe { self.accessible.accChildCount() }.ok()?).ok();
        let count = (self.child.integer() == Some(ITSELF)).then(count).flatten();
        let Some(count @ 1..=MOST_CHILDREN) = count else { return Vec::new() };
        let (mut found, mut obtained) = (vec![VARIANT::default(); count], 0);
        // SAFETY: the slice carries its length. What is not filled stays empty.
        let _ = unsafe { AccessibleChildren(&self.accessible, 0, &mut found, &mut obtained) };
        let adopt = |(position, child): (i32, VARIANT)| {
            let address = self.address.child(position);
            Some(match child.integer() {
                Some(ITSELF) => return None,
                Some(_) => Self { accessible: self.accessible.clone(), child, address },
                None => {
                    Self { accessible: IDispatch::try_from(&child).ok()?.cast().ok()?, child: ITSELF.into(), address }
                }
            })
        };
        (0..).zip(found).map(adopt).collect()
    }

    fn collect_nodes(&self, messenger: Messenger, view: Rect, tree: &mut Tree) {
        if messenger.is_late() || self.address.path.len() > DEEPEST {
            return;
        }
        let Some((code, state)) = self.basics() else { return };
        if state & State::Offscreen as i32 != 0 {
            tree.out_of_view += 1;
            return;
        } else if state & State::Invisible as i32 != 0 || [ROLE_SYSTEM_WINDOW, ROLE_SYSTEM_SCROLLBAR].contains(&code) {
            return;
        }
        let node = self.describe(code, state);
        let is_leaf = node.as_ref().is_some_and(|node| node.role != Role::Row);
        node.into_iter().for_each(|node| add(tree, node, view));
        if !is_leaf {
            self.children().iter().flatten().for_each(|child| child.collect_nodes(messenger, view, tree));
        }
    }

    /// A popup or a list may lie between a menu and its items.
    fn items(&self, messenger: Messenger) -> Vec<Element> {
        let read = |child: Self| match child.basics().filter(|_| !messenger.is_late()) {
            Some((code @ (ROLE_SYSTEM_MENUITEM | ROLE_SYSTEM_LISTITEM), state)) => {
                Vec::from_iter(child.describe(code, state).map(|item| Element { role: Role::Menu, ..item }))
            }
            Some((ROLE_SYSTEM_MENUPOPUP | ROLE_SYSTEM_LIST | ROLE_SYSTEM_WINDOW, _))
                if child.address.path.len() <= DEEPEST =>
            {
                child.items(messenger)
            }
            _ => Vec::new(),
        };
        self.children().into_iter().flatten().flat_map(read).collect()
    }

    /// Its role, which is 0 if it is not one of the system's, and its state.
    fn basics(&self) -> Option<(u32, i32)> {
        // SAFETY: `child` outlives the calls.
        let (code, state) =
            unsafe { (self.accessible.get_accRole(&self.child), self.accessible.get_accState(&self.child)) };
        Some((code.ok()?.integer().unwrap_or(0) as u32, state.ok()?.integer()?))
    }

    fn node(&self) -> Option<Element> {
        self.basics().and_then(|(code, state)| self.describe(code, state))
    }

    /// `None` for a container.
    fn describe(&self, code: u32, state: i32) -> Option<Element> {
        use Role::*;
        let (role, has) = (role(code)?, |flag: State| state & flag as i32 != 0);
        let states = States {
            pale: false,
            checked: (has(State::Checked) || (matches!(role, Checkbox | Radio) && !has(State::Mixed)))
                .then(|| has(State::Checked)),
            selected: (has(State::Selected) || has(State::Selectable)).then(|| has(State::Selected)),
            open: (has(State::Expanded) || has(State::Collapsed)).then(|| has(State::Expanded)),
            disabled: has(State::Unavailable),
            read_only: role == Field && has(State::ReadOnly),
            focused: has(State::Focused),
            masked: has(State::Protected),
            multiline: false,
        };
        let Self { accessible, child, .. } = self;
        let (mut bounds, read) = (Rect::default(), |text: BSTR| names::value(&text));
        let has_value = matches!(role, Field | Dropdown | Slider | Cell) && !states.masked;
        // SAFETY: the arguments outlive each call.
        let (name, value) = unsafe {
            let _ = accessible.accLocation(&mut bounds.x, &mut bounds.y, &mut bounds.width, &mut bounds.height, child);
            (accessible.get_accName(child).map(read), has_value.then(|| accessible.get_accValue(child).map(read).ok()))
        };
        let (name, value) = (name.unwrap_or_default(), value.flatten());
        let name = if role == Menu { names::without_shortcut(&name) } else { name.trim() }.to_owned();
        let states = States {
            pale: false,
            multiline: role == Field && value.as_ref().is_some_and(|text| text.contains('\n')),
            ..states
        };
        let (id, abilities) = (self.address.id(&format!("{code} {name}")), Abilities::default());
        (role != Text || !name.is_empty()).then_some(Element {
            node: Some(id),
            name,
            value,
            states,
            abilities,
            ..Element::new(role, bounds)
        })
    }
}

fn role(code: u32) -> Option<Role> {
    Some(match code {
        ROLE_SYSTEM_PUSHBUTTON | ROLE_SYSTEM_SPLITBUTTON => Role::Button,
        ROLE_SYSTEM_BUTTONMENU | ROLE_SYSTEM_BUTTONDROPDOWN => Role::Button,
        ROLE_SYSTEM_TEXT => Role::Field,
        ROLE_SYSTEM_CHECKBUTTON => Role::Checkbox,
        ROLE_SYSTEM_RADIOBUTTON => Role::Radio,
        ROLE_SYSTEM_COMBOBOX | ROLE_SYSTEM_DROPLIST => Role::Dropdown,
        ROLE_SYSTEM_SLIDER => Role::Slider,
        ROLE_SYSTEM_LINK => Role::Link,
        ROLE_SYSTEM_PAGETAB => Role::Tab,
        ROLE_SYSTEM_MENUITEM => Role::Menu,
        ROLE_SYSTEM_LISTITEM | ROLE_SYSTEM_OUTLINEITEM => Role::Row,
        ROLE_SYSTEM_CELL | ROLE_SYSTEM_COLUMNHEADER | ROLE_SYSTEM_ROWHEADER => Role::Cell,
        ROLE_SYSTEM_GRAPHIC => Role::Icon,
        ROLE_SYSTEM_STATICTEXT => Role::Text,
        _ => return None,
    })
}
