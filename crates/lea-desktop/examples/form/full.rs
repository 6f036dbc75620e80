//! What the twist `full` adds.

use crate::window::{Control, FOCUSABLE, tell};
use windows::Win32::Foundation::HWND;
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::{HSTRING, w};

const BEDS: usize = 500;
const RADIO: u32 = BS_AUTORADIOBUTTON as u32;
pub const CONTROLS: [Control; 11] = [
    ("", "STATIC", "&PIN :", 0, [420, 23, 50, 16]),
    ("pin", "EDIT", "1234", FOCUSABLE | ES_PASSWORD as u32, [480, 20, 80, 22]),
    ("reference", "EDIT", "A-17", ES_READONLY as u32, [580, 20, 80, 22]),
    ("notes", "EDIT", "", FOCUSABLE | (ES_MULTILINE | ES_AUTOVSCROLL) as u32, [420, 55, 240, 50]),
    ("post", "BUTTON", "P&ost", WS_GROUP.0 | RADIO, [420, 120, 70, 20]),
    ("courier", "BUTTON", "Courier", RADIO, [500, 120, 70, 20]),
    ("paper", "BUTTON", "Paper", WS_GROUP.0 | RADIO, [580, 120, 70, 20]),
    ("bed", "LISTBOX", "", WS_GROUP.0 | WS_VSCROLL.0 | LBS_NOTIFY as u32, [420, 160, 240, 100]),
    ("delete", "BUTTON", "Delete", WS_DISABLED.0, [420, 275, 90, 26]),
    // It stops the program from reading its messages, for good.
    ("freeze", "BUTTON", "Freeze", 0, [520, 275, 90, 26]),
    ("", "STATIC", "Beyond the edge", 0, [420, 900, 90, 16]),
];
/// The name and caption of each item of the File menu. Its number is its place here, from 200.
const COMMANDS: [(&str, &str); 2] = [("save", "&Save order\tCtrl+S"), ("archive", "&Archive")];

pub fn menu_bar() -> HMENU {
    // SAFETY: each text outlives its call.
    unsafe {
        let (bar, file) = (CreateMenu().unwrap(), CreatePopupMenu().unwrap());
        for (number, (_, caption)) in (200..).zip(COMMANDS) {
            AppendMenuW(file, MF_STRING, number, &HSTRING::from(caption)).unwrap();
        }
        AppendMenuW(bar, MF_POPUP, file.0 as usize, w!("&File")).unwrap();
        bar
    }
}

pub fn command(number: usize) -> Option<&'static str> {
    COMMANDS.get(number.wrapping_sub(200)).map(|(name, _)| *name)
}

pub fn fill(form: HWND) {
    for bed in 0..BEDS {
        tell(form, "bed", LB_ADDSTRING, 0, HSTRING::from(format!("Bed {bed}")).as_ptr() as isize);
    }
    ["post", "paper"].into_iter().for_each(|radio| _ = tell(form, radio, BM_SETCHECK, 1, 0));
}
