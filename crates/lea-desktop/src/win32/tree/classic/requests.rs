//! Working a classic control. `BM_CLICK` would activate its window, so the control is set, and its parent is told what
//! a click would have told it. That is posted, since the program may answer with a modal dialog.

use super::kind::{ControlKind, has};
use crate::Request;
use crate::win32::tree::address::Address;
use crate::win32::tree::send_message::Messenger;
use crate::win32::windows::Handle;
use windows::Win32::UI::Controls::EM_SETSEL;
use windows::Win32::UI::WindowsAndMessaging::{
    BM_GETCHECK, BM_SETCHECK, BN_CLICKED, CB_SETCURSEL, CBN_SELCHANGE, CBN_SELENDOK, ES_MULTILINE, LB_SETCARETINDEX,
    LB_SETCURSEL, LB_SETSEL, LBN_SELCHANGE, LBS_EXTENDEDSEL, LBS_MULTIPLESEL, LBS_NOSEL, LBS_NOTIFY, WM_COMMAND,
    WS_GROUP,
};

/// A field takes a position beyond its text for its end.
const END: isize = i32::MAX as isize;

pub fn perform(messenger: Messenger, address: &Address, request: Request) -> Option<()> {
    let control = address.window;
    match (ControlKind::of(control)?, &address.path[..], request) {
        (ControlKind::Field, _, Request::SetText(text)) => write(messenger, control, 0, text),
        (ControlKind::Field, _, Request::Append(text)) => write(messenger, control, END, text),
        (
            kind @ (ControlKind::Button | ControlKind::Checkbox { .. } | ControlKind::Radio { .. }),
            _,
            Request::Press,
        ) => {
            toggle(messenger, control, kind)?;
            notify(control, BN_CLICKED)
        }
        (ControlKind::Dropdown, [index], Request::Select) => {
            messenger.ask(control, CB_SETCURSEL, *index as isize, 0).filter(|chosen| chosen == index)?;
            notify(control, CBN_SELENDOK)?;
            notify(control, CBN_SELCHANGE)
        }
        (ControlKind::List, [index], Request::Select) if !has(control, LBS_NOSEL) => {
            select_row(messenger, control, *index as isize).filter(|answer| *answer >= 0)?;
            has(control, LBS_NOTIFY).then(|| notify(control, LBN_SELCHANGE))?
        }
        _ => None,
    }
}

/// Unlike `WM_SETTEXT`, this keeps to the field's limit, marks it as modified and always tells its parent.
fn write(messenger: Messenger, field: Handle, from: isize, text: &str) -> Option<()> {
    let text = text.replace("\r\n", "\n").replace('\n', if has(field, ES_MULTILINE) { "\r\n" } else { " " });
    messenger.ask(field, EM_SETSEL, from, END)?;
    messenger.replace_selection(field, &text)
}

/// What an automatic button does by itself when it is clicked.
fn toggle(messenger: Messenger, button: Handle, kind: ControlKind) -> Option<()> {
    let set = |button: Handle, state: i32| messenger.ask(button, BM_SETCHECK, state as isize, 0).map(drop);
    match kind {
        ControlKind::Checkbox { cycle: Some(states) } => {
            set(button, (messenger.ask(button, BM_GETCHECK, 0, 0)? + 1) % states)
        }
        ControlKind::Radio { is_automatic: true } => {
            let siblings: Vec<Handle> = button.parent()?.children().collect();
            let mut groups = siblings.chunk_by(|_, next| !next.style().contains(WS_GROUP));
            let group = groups.find(|group| group.contains(&button))?;
            let mut radios = group.iter().filter(|other| ControlKind::of(**other) == Some(kind));
            radios.try_for_each(|radio| set(*radio, (*radio == button).into()))
        }
        _ => Some(()),
    }
}

fn select_row(messenger: Messenger, list: Handle, index: isize) -> Option<i32> {
    if !has(list, LBS_EXTENDEDSEL | LBS_MULTIPLESEL) {
        return messenger.ask(list, LB_SETCURSEL, index, 0);
    } else if has(list, LBS_EXTENDEDSEL) {
        // Only there does a click clear the other rows.
        messenger.ask(list, LB_SETSEL, 0, -1)?;
    }
    messenger.ask(list, LB_SETCARETINDEX, index, 0)?;
    messenger.ask(list, LB_SETSEL, 1, index)
}

fn notify(control: Handle, code: u32) -> Option<()> {
    let what = (code as usize) << 16 | usize::from(control.number());
    control.parent()?.post(WM_COMMAND, what, control.raw().0 as isize).then_some(())
}
