//! Working a classic control. `BM_CLICK` would activate its window, so the control is set, and its parent is told what
//! a click would have told it. That is posted, since the program may answer with a modal dialog.

use super::kind::{Kind, has};
use crate::Request;
use crate::win32::tree::address::Address;
use crate::win32::tree::line::Line;
use crate::win32::windows::Handle;
use windows::Win32::UI::Controls::EM_SETSEL;
use windows::Win32::UI::WindowsAndMessaging::{
    BM_GETCHECK, BM_SETCHECK, BN_CLICKED, CB_SETCURSEL, CBN_SELCHANGE, CBN_SELENDOK, ES_MULTILINE, LB_SETCARETINDEX,
    LB_SETCURSEL, LB_SETSEL, LBN_SELCHANGE, LBS_EXTENDEDSEL, LBS_MULTIPLESEL, LBS_NOSEL, LBS_NOTIFY, WM_COMMAND,
    WS_GROUP,
};

/// A field takes a position beyond its text for its end.
const END: isize = i32::MAX as isize;

pub fn carry_out(line: Line, address: &Address, request: Request) -> Option<()> {
    let control = address.window;
    match (Kind::of(control)?, &address.path[..], request) {
        (Kind::Field, _, Request::SetText(text)) => write(line, control, 0, text),
        (Kind::Field, _, Request::Append(text)) => write(line, control, END, text),
        (kind @ (Kind::Button | Kind::Checkbox { .. } | Kind::Radio { .. }), _, Request::Press) => {
            mark(line, control, kind)?;
            notify(control, BN_CLICKED)
        }
        (Kind::Dropdown, [index], Request::Select) => {
            line.ask(control, CB_SETCURSEL, *index as isize, 0).filter(|chosen| chosen == index)?;
            notify(control, CBN_SELENDOK)?;
            notify(control, CBN_SELCHANGE)
        }
        (Kind::List, [index], Request::Select) if !has(control, LBS_NOSEL) => {
            select_row(line, control, *index as isize).filter(|answer| *answer >= 0)?;
            has(control, LBS_NOTIFY).then(|| notify(control, LBN_SELCHANGE))?
        }
        _ => None,
    }
}

/// Unlike `WM_SETTEXT`, this keeps to the field's limit, marks it as modified and always tells its parent.
fn write(line: Line, field: Handle, from: isize, text: &str) -> Option<()> {
    let text = text.replace("\r\n", "\n").replace('\n', if has(field, ES_MULTILINE) { "\r\n" } else { " " });
    line.ask(field, EM_SETSEL, from, END)?;
    line.replace_selection(field, &text)
}

/// What an automatic button does by itself when it is clicked.
fn mark(line: Line, button: Handle, kind: Kind) -> Option<()> {
    let set = |button: Handle, state: i32| line.ask(button, BM_SETCHECK, state as isize, 0).map(drop);
    match kind {
        Kind::Checkbox { cycle: Some(states) } => set(button, (line.ask(button, BM_GETCHECK, 0, 0)? + 1) % states),
        Kind::Radio { is_automatic: true } => {
            let siblings: Vec<Handle> = button.parent()?.children().collect();
            let mut groups = siblings.chunk_by(|_, next| !next.style().contains(WS_GROUP));
            let group = groups.find(|group| group.contains(&button))?;
            let mut radios = group.iter().filter(|other| Kind::of(**other) == Some(kind));
            radios.try_for_each(|radio| set(*radio, (*radio == button).into()))
        }
        _ => Some(()),
    }
}

fn select_row(line: Line, list: Handle, index: isize) -> Option<i32> {
    if !has(list, LBS_EXTENDEDSEL | LBS_MULTIPLESEL) {
        return line.ask(list, LB_SETCURSEL, index, 0);
    } else if has(list, LBS_EXTENDEDSEL) {
        // Only there does a click clear the other rows.
        line.ask(list, LB_SETSEL, 0, -1)?;
    }
    line.ask(list, LB_SETCARETINDEX, index, 0)?;
    line.ask(list, LB_SETSEL, 1, index)
}

fn notify(control: Handle, code: u32) -> Option<()> {
    let what = (code as usize) << 16 | usize::from(control.number());
    control.parent()?.post(WM_COMMAND, what, control.raw().0 as isize).then_some(())
}
