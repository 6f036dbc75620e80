use crate::{drawn, full, quirks};
use serde_json::{Map, json};
use std::io::Write;
use std::path::PathBuf;
use std::{env, fs};
use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows::Win32::Graphics::Gdi::{COLOR_BTNFACE, DEFAULT_GUI_FONT, GetStockObject, GetSysColorBrush};
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::{HSTRING, w};

const CURRENCIES: [&str; 3] = ["Euro", "Dollar", "Livre sterling"];
const WARDS: [&str; 4] = ["Cardiologie", "Maternité", "Pédiatrie", "Urgences"];
const ROW_HEIGHT: i32 = 18;
pub const FOCUSABLE: u32 = WS_TABSTOP.0;
/// Its name, class, text, style and box.
pub type Control = (&'static str, &'static str, &'static str, u32, [i32; 4]);
const CONTROLS: [Control; 12] = [
    ("", "STATIC", "Client :", 0, [20, 23, 70, 16]),
    ("client", "EDIT", "", FOCUSABLE | ES_AUTOHSCROLL as u32, [100, 20, 240, 22]),
    ("", "STATIC", "Durée :", 0, [20, 58, 70, 16]),
    ("duration", "EDIT", "", FOCUSABLE, [100, 55, 80, 22]),
    ("express", "BUTTON", "Express", FOCUSABLE | BS_AUTOCHECKBOX as u32, [100, 90, 90, 20]),
    ("", "STATIC", "Currency :", 0, [20, 126, 70, 16]),
    ("currency", "COMBOBOX", "", FOCUSABLE | CBS_DROPDOWNLIST as u32, [100, 122, 160, 120]),
    ("", "STATIC", "Ward :", 0, [20, 162, 70, 16]),
    ("ward", "LISTBOX", "", FOCUSABLE | LBS_NOTIFY as u32, [100, 160, 240, 100]),
    ("save", "BUTTON", "Save", FOCUSABLE, [100, 275, 90, 26]),
    ("status", "STATIC", "", 0, [100, 315, 300, 16]),
    ("blank", "STATIC", "", 0, [300, 280, 90, 20]),
];

/// Each one's number is its place here, from 100.
fn controls() -> impl Iterator<Item = Control> {
    CONTROLS.into_iter().chain(if has_twist("full") { &full::CONTROLS[..] } else { &[] }.iter().copied())
}

pub fn has_twist(name: &str) -> bool {
    env::args().skip(3).any(|word| word == name)
}

pub fn run() {
    let title = HSTRING::from(env::args().nth(2).expect("a title"));
    // SAFETY: every pointer is to a local that outlives its call.
    unsafe {
        let class = WNDCLASSW {
            lpfnWndProc: Some(on_message),
            hbrBackground: GetSysColorBrush(COLOR_BTNFACE),
            hCursor: LoadCursorW(None, IDC_ARROW).unwrap(),
            lpszClassName: quirks::class(),
            ..Default::default()
        };
        RegisterClassW(&class);
        let create = |extended, class: &str, text: &HSTRING, style, [x, y, width, height]: [i32; 4], parent, number| {
            CreateWindowExW(
                extended,
                &HSTRING::from(class),
                text,
                style,
                x,
                y,
                width,
                height,
                parent,
                number,
                None,
                None,
            )
            .unwrap()
        };
        let (width, menu) = if has_twist("full") { (700, Some(full::menu_bar())) } else { (430, None) };
        let form = create(
            WINDOW_EX_STYLE(0),
            &quirks::class().to_string().unwrap(),
            &title,
            WS_OVERLAPPEDWINDOW,
            [120, 100, width, 390],
            None,
            menu,
        );
        for (number, (_, class, text, style, place)) in (100_usize..).zip(controls()) {
            let edge = if ["EDIT", "LISTBOX"].contains(&class) { WS_EX_CLIENTEDGE } else { WINDOW_EX_STYLE(0) };
            let style = WS_CHILD | WS_VISIBLE | WINDOW_STYLE(style);
            let control = create(edge, class, &text.into(), style, place, Some(form), Some(HMENU(number as *mut _)));
            SendMessageW(control, WM_SETFONT, Some(WPARAM(GetStockObject(DEFAULT_GUI_FONT).0 as usize)), None);
        }
        for (name, message, items) in [("currency", CB_ADDSTRING, &CURRENCIES[..]), ("ward", LB_ADDSTRING, &WARDS)] {
            items.iter().for_each(|item| _ = tell(form, name, message, 0, HSTRING::from(*item).as_ptr() as isize));
        }
        tell(form, "currency", CB_SETCURSEL, 0, 0);
        tell(form, "ward", LB_SETITEMHEIGHT, 0, ROW_HEIGHT as isize);
        if has_twist("full") {
            full::fill(form);
        }
        quirks::prepare(form);
        let _ = ShowWindow(form, SW_SHOW);
        SetTimer(Some(form), 1, 100, None);
    }
    serve();
}

pub fn serve() {
    let mut message = MSG::default();
    // SAFETY: `message` outlives each call.
    unsafe {
        while GetMessageW(&mut message, None, 0, 0).as_bool() {
            note(&message);
            quirks::read(&mut message);
            if !IsDialogMessageW(GetAncestor(message.hwnd, GA_ROOT), &message).as_bool() {
                let _ = TranslateMessage(&message);
                DispatchMessageW(&message);
            }
        }
    }
}

extern "system" fn on_message(form: HWND, message: u32, first: WPARAM, second: LPARAM) -> LRESULT {
    let (number, code) = (first.0 & 0xffff, first.0 >> 16);
    let name = || controls().nth(number.wrapping_sub(100)).map(|control| control.0).or_else(|| full::command(number));
    let source = (message == WM_COMMAND).then(name).flatten();
    source.inspect(|name| append("commands.log", &format!("{name} {code}")));
    let clicked = source.filter(|_| code == BN_CLICKED as usize);
    // SAFETY: the texts are constants, and the message is passed on as it came.
    unsafe {
        match (message, clicked) {
            (WM_TIMER, _) => publish(form),
            (WM_DESTROY, _) => PostQuitMessage(0),
            (WM_GETOBJECT, _) if second.0 as i32 == OBJID_CLIENT.0 && has_twist("drawn") => {
                return drawn::answer(form, first);
            }
            (WM_GETOBJECT, _) if has_twist("mute") => quirks::stay_mute(),
            (_, Some("freeze")) => loop {
                std::thread::park();
            },
            (_, Some("express")) if has_twist("notice") => {
                MessageBoxW(Some(form), w!("The nightly backup has finished."), w!("Information"), MB_OK);
                append("dialogs.log", "OK");
            }
            (_, Some("save"))
                if MessageBoxW(Some(form), w!("Record this order now?"), w!("Question"), MB_YESNO) == IDYES =>
            {
                save(form)
            }
            _ => return DefWindowProcW(form, message, first, second),
        }
    }
    LRESULT(0)
}

fn save(form: HWND) {
    let text = |name| {
        let mut buffer = [0; 4096];
        let length = tell(form, name, WM_GETTEXT, buffer.len(), buffer.as_mut_ptr() as isize);
        String::from_utf16_lossy(&buffer[..length])
    };
    let mut record = json!({
        "client": text("client"),
        "duration": text("duration"),
        "express": tell(form, "express", BM_GETCHECK, 0, 0) == 1,
        "currency": CURRENCIES.get(tell(form, "currency", CB_GETCURSEL, 0, 0)),
        "ward": WARDS.get(tell(form, "ward", LB_GETCURSEL, 0, 0)),
    });
    if has_twist("full") {
        ["pin", "notes", "reference"].into_iter().for_each(|name| record[name] = text(name).into());
        for name in ["post", "courier", "paper"] {
            record[name] = (tell(form, name, BM_GETCHECK, 0, 0) == 1).into();
        }
        record["bed"] = (tell(form, "bed", LB_GETCURSEL, 0, 0) as i32).into();
    }
    append("saved.jsonl", &record.to_string());
    let count = fs::read_to_string(file("saved.jsonl")).unwrap().lines().count();
    tell(
        form,
        "status",
        WM_SETTEXT,
        0,
        HSTRING::from(format!("Order {count} saved for {}", text("client"))).as_ptr() as isize,
    );
}

fn note(&MSG { message, wParam: WPARAM(first), lParam: LPARAM(second), pt, .. }: &MSG) {
    let line = match message {
        WM_KEYDOWN | WM_SYSKEYDOWN => format!("key {first:02x} {:03x}", (second >> 16) & 0x1ff),
        WM_LBUTTONDOWN | WM_RBUTTONDOWN | WM_LBUTTONUP | WM_LBUTTONDBLCLK => {
            format!("button {message:x} {},{}", pt.x, pt.y)
        }
        WM_MOUSEWHEEL => format!("wheel {}", (first >> 16) as i16),
        _ => return,
    };
    append("presses.log", &line);
}

/// Tells the test, which plays the person, where each control is on the screen.
fn publish(form: HWND) {
    let mut layout = Map::new();
    for (name, ..) in controls() {
        let mut place = RECT::default();
        // SAFETY: `place` outlives the call.
        unsafe { GetWindowRect(control(form, name), &mut place) }.unwrap();
        let (RECT { left, top, right, bottom }, rows) = (place, if name == "ward" { &WARDS[..] } else { &[] });
        layout.insert(name.into(), json!([left, top, right - left, bottom - top]));
        layout.extend(
            (0..)
                .zip(rows)
                .map(|(row, ward)| (ward.to_string(), json!([left, top + 2 + row * ROW_HEIGHT, 60, ROW_HEIGHT]))),
        );
    }
    let _ = fs::write(file("layout.new"), json!(layout).to_string())
        .and_then(|()| fs::rename(file("layout.new"), file("layout.json")));
}

pub fn control(form: HWND, name: &str) -> HWND {
    // SAFETY: it takes plain values.
    unsafe { GetDlgItem(Some(form), 100 + controls().position(|control| control.0 == name).unwrap() as i32) }.unwrap()
}

pub fn tell(form: HWND, name: &str, message: u32, first: usize, second: isize) -> usize {
    // SAFETY: a pointer in `second` outlives the call.
    unsafe { SendMessageW(control(form, name), message, Some(WPARAM(first)), Some(LPARAM(second))) }.0 as usize
}

fn file(name: &str) -> PathBuf {
    PathBuf::from(env::args_os().nth(1).expect("a folder")).join(name)
}

pub fn append(name: &str, line: &str) {
    fs::File::options()
        .create(true)
        .append(true)
        .open(file(name))
        .unwrap()
        .write_all(format!("{line}\n").as_bytes())
        .unwrap();
}
