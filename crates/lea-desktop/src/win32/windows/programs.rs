//! The name of the program behind a window: that of its file, without `.exe`.

use super::Handle;
use crate::locked;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Mutex;
use windows::Win32::System::Threading::{
    OpenProcess, PROCESS_NAME_WIN32, PROCESS_QUERY_LIMITED_INFORMATION, QueryFullProcessImageNameW,
};
use windows::core::{Owned, PWSTR};

const MOST_KNOWN: usize = 4096;

/// By window and process, since either number alone is soon used again.
#[derive(Default)]
pub struct Programs(Mutex<HashMap<(Handle, u32), String>>);

impl Programs {
    pub fn name(&self, window: Handle) -> String {
        let (process, mut known) = (window.content_process(), locked(&self.0));
        if known.len() > MOST_KNOWN {
            known.clear();
        }
        known.entry((window, process)).or_insert_with(|| file_name(process).unwrap_or_else(|| window.class())).clone()
    }
}

fn file_name(process: u32) -> Option<String> {
    let mut path = vec![0; 32_768];
    let mut length = path.len() as u32;
    // SAFETY: the handle is new, and `length` is that of the buffer.
    unsafe {
        let process = Owned::new(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, false, process).ok()?);
        QueryFullProcessImageNameW(*process, PROCESS_NAME_WIN32, PWSTR(path.as_mut_ptr()), &mut length).ok()?;
    }
    let path = String::from_utf16_lossy(&path[..length as usize]);
    Some(Path::new(&path).file_stem()?.to_string_lossy().into_owned())
}
