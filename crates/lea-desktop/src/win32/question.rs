//! A yes or no from the person, in a message box above all windows.

use super::windows::Handle;
use crate::Question;
use lea_core::{Error, Result};
use std::os::windows::io::AsRawHandle;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};
use windows::Win32::Foundation::HANDLE;
use windows::Win32::System::Threading::GetThreadId;
use windows::Win32::UI::WindowsAndMessaging::{
    GetPropW, GetWindowThreadProcessId, IDNO, IDYES, MB_DEFBUTTON2, MB_ICONQUESTION, MB_SETFOREGROUND, MB_TOPMOST,
    MB_YESNO, MessageBoxW, SetDlgItemTextW, SetPropW, WM_COMMAND,
};
use windows::core::{HSTRING, PCWSTR, w};

/// A click or a key that was on its way to something else is no answer.
const READING_TIME: Duration = Duration::from_millis(700);
const POLL: Duration = Duration::from_millis(20);
const MARK: PCWSTR = w!("lea-question");

pub fn ask(question: &Question, go_on: &dyn Fn() -> bool) -> Result<bool> {
    while go_on() {
        let start = Instant::now();
        if !show(question, go_on)? {
            break;
        } else if start.elapsed() > READING_TIME {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether some Léa is asking in this window. It offers no tree, through which another could answer.
pub fn is_one(window: Handle) -> bool {
    // SAFETY: the name is a constant.
    !unsafe { GetPropW(window.raw(), MARK) }.is_invalid()
}

fn show(question: &Question, go_on: &dyn Fn() -> bool) -> Result<bool> {
    let [text, title] = [question.text, question.title].map(|words| HSTRING::from(words.replace('\0', " ")));
    let style = MB_YESNO | MB_DEFBUTTON2 | MB_ICONQUESTION | MB_TOPMOST | MB_SETFOREGROUND;
    // SAFETY: the thread owns both texts.
    let asking = move || match unsafe { MessageBoxW(None, &text, &title, style) } {
        answer if answer.0 == 0 => Err(std::io::Error::last_os_error()),
        answer => Ok(answer == IDYES),
    };
    let asking = thread::Builder::new().spawn(asking).map_err(Error::internal)?;
    // SAFETY: `asking` keeps the handle open.
    let thread = unsafe { GetThreadId(HANDLE(asking.as_raw_handle())) };
    let (mut sheet, mut is_wanted) = (None, true);
    while !asking.is_finished() {
        sheet = sheet.or_else(|| box_of(thread).inspect(|sheet| dress(*sheet, question)));
        is_wanted = is_wanted && go_on();
        if let Some(sheet) = sheet.filter(|_| !is_wanted) {
            sheet.post(WM_COMMAND, IDNO.0 as usize, 0);
        }
        sleep(POLL);
    }
    Ok(asking.join().unwrap_or(Ok(false)).map_err(Error::internal)? && is_wanted)
}

/// It has its buttons by the time that it shows.
fn box_of(thread: u32) -> Option<Handle> {
    // SAFETY: it takes plain values.
    let is_its = |window: &Handle| unsafe { GetWindowThreadProcessId(window.raw(), None) } == thread;
    Handle::all().into_iter().filter(is_its).find(|window| window.shows() && window.class() == "#32770")
}

/// The new captions have no access key, so no letter that the person was typing can answer.
fn dress(sheet: Handle, question: &Question) {
    // SAFETY: the mark's value is never followed, and each caption outlives its call.
    unsafe {
        let _ = SetPropW(sheet.raw(), MARK, Some(HANDLE(sheet.raw().0)));
        for (button, caption) in [(IDYES, question.yes), (IDNO, question.no)] {
            let _ = SetDlgItemTextW(sheet.raw(), button.0, &HSTRING::from(caption.replace('&', "&&")));
        }
    }
}
