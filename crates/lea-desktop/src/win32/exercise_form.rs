//! The exercise's form, made of the system's own controls, menu and message box.

use crate::ExerciseForm;
use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::Graphics::Gdi::{COLOR_BTNFACE, CreateFontIndirectW, GetSysColorBrush, LOGFONTW};
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::{HSTRING, Result, w};

const SAVE: usize = 100;

pub fn show(words: &ExerciseForm) -> Result<()> {
    // SAFETY: every pointer is to a constant, or to a local that outlives its call.
    unsafe {
        let (hbr_background, cursor) = (GetSysColorBrush(COLOR_BTNFACE), LoadCursorW(None, IDC_ARROW)?);
        RegisterClassW(&WNDCLASSW {
            lpfnWndProc: Some(on_message),
            hbrBackground: hbr_background,
            hCursor: cursor,
            lpszClassName: w!("Exercise"),
            ..Default::default()
        });
        let (bar, menu) = (CreateMenu()?, CreatePopupMenu()?);
        AppendMenuW(menu, MF_STRING, SAVE, &HSTRING::from(words.item))?;
        AppendMenuW(bar, MF_POPUP, menu.0 as usize, &HSTRING::from(words.menu))?;
        let (title, plain) = (HSTRING::from(words.title), WINDOW_EX_STYLE(0));
        let form = CreateWindowExW(
            plain,
            w!("Exercise"),
            &title,
            WS_OVERLAPPEDWINDOW,
            120,
            100,
            500,
            300,
            None,
            Some(bar),
            None,
            None,
        )?;

        let mut font = LOGFONTW { lfHeight: -15, ..Default::default() };
        font.lfFaceName.iter_mut().zip("MS Shell Dlg".encode_utf16()).for_each(|(place, unit)| *place = unit);
        let font = CreateFontIndirectW(&font);
        let add = |text: Option<&str>, [x, y, width, height]: [i32; 4]| {
            let (edge, class, style) = match text {
                Some(_) => (plain, w!("STATIC"), WINDOW_STYLE(0)),
                None => (WS_EX_CLIENTEDGE, w!("EDIT"), WS_TABSTOP | WINDOW_STYLE(ES_AUTOHSCROLL as u32)),
            };
            let (text, style) = (HSTRING::from(text.unwrap_or_default()), style | WS_CHILD | WS_VISIBLE);
            CreateWindowExW(edge, class, &text, style, x, y, width, height, Some(form), None, None, None)
                .inspect(|control| _ = SendMessageW(*control, WM_SETFONT, Some(WPARAM(font.0 as usize)), None))
        };
        let row = |label, y| add(Some(label), [24, y + 4, 80, 20]).and_then(|_| add(None, [110, y, 330, 28]));
        let (fields, confirmation) =
            ([row(words.labels[0], 26)?, row(words.labels[1], 74)?], add(Some(""), [24, 150, 420, 20])?);
        let _ = ShowWindow(form, if words.fills_screen { SW_MAXIMIZE } else { SW_SHOW });

        let mut message = MSG::default();
        while GetMessageW(&mut message, None, 0, 0).as_bool() {
            if message.message == WM_APP {
                if MessageBoxW(Some(form), &HSTRING::from(words.question), w!("Question"), MB_OKCANCEL) == IDOK {
                    let taken = fields.map(|field| {
                        let mut text = [0; 1024];
                        let length = GetWindowTextW(field, &mut text).max(0) as usize;
                        let _ = SetWindowTextW(field, w!(""));
                        String::from_utf16_lossy(&text[..length])
                    });
                    SetWindowTextW(confirmation, &HSTRING::from((words.on_save)(taken)))?;
                }
            } else if !IsDialogMessageW(form, &message).as_bool() {
                let _ = TranslateMessage(&message);
                DispatchMessageW(&message);
            }
        }
    }
    Ok(())
}

extern "system" fn on_message(form: HWND, message: u32, first: WPARAM, second: LPARAM) -> LRESULT {
    // SAFETY: the messages hold no pointer of this procedure's, and the others are passed on as they came.
    unsafe {
        match message {
            WM_COMMAND if first.0 == SAVE => _ = PostMessageW(Some(form), WM_APP, first, second),
            WM_DESTROY => PostQuitMessage(0),
            _ => return DefWindowProcW(form, message, first, second),
        }
    }
    LRESULT(0)
}
