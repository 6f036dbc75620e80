//! The console: its keys, its font and its code page. Rust writes to it in UTF-16, so accents need nothing.

use crate::locked;
use lea_core::{Error, Result};
use std::borrow::Cow;
use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use windows::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, GetConsoleProcessList, SetConsoleCtrlHandler};
use windows::core::BOOL;

/// Terminals that borrow a missing sign from another font set one of these.
const MODERN_TERMINALS: [&str; 4] = ["WT_SESSION", "TERM_PROGRAM", "TERM", "ConEmuPID"];

static FLAGS: Mutex<Vec<Arc<AtomicBool>>> = Mutex::new(Vec::new());

/// From now on Ctrl+C, Ctrl+Break and closing the console only raise `flag`.
pub fn flag_end_requests(flag: &Arc<AtomicBool>) -> Result<()> {
    let mut flags = locked(&FLAGS);
    if flags.is_empty() {
        // SAFETY: the handler lives as long as the program.
        unsafe { SetConsoleCtrlHandler(Some(on_request), true) }.map_err(Error::internal)?;
    }
    flags.push(flag.clone());
    Ok(())
}

pub fn flag_hangups(flag: &Arc<AtomicBool>) -> Result<()> {
    flag_end_requests(flag)
}

/// Runs on a thread of its own. When the console is closing, the process ends as soon as this returns, or after 5 s.
extern "system" fn on_request(event: u32) -> BOOL {
    locked(&FLAGS).iter().for_each(|flag| flag.store(true, Relaxed));
    if ![CTRL_C_EVENT, CTRL_BREAK_EVENT].contains(&event) {
        std::thread::sleep(std::time::Duration::from_secs(30));
    }
    true.into()
}

/// Explorer gives a program a console of its own, whereas a shell shares its own.
pub fn was_double_clicked() -> bool {
    // SAFETY: it writes no more than the list holds.
    io::stdout().is_terminal() && unsafe { GetConsoleProcessList(&mut [0; 2]) } == 1
}

/// The fonts of the old console have no ✓ or ✗.
pub fn for_terminal(line: &str, is_terminal: bool) -> Cow<'_, str> {
    match is_terminal && MODERN_TERMINALS.iter().all(|name| std::env::var_os(name).is_none()) {
        true => line.replace('✓', "√").replace('✗', "×").into(),
        false => line.into(),
    }
}

/// PowerShell reads a pipe in the console's code page, so only ASCII is safe.
pub fn for_pipe(json: String) -> String {
    let escaped = |unit: u16| if unit < 0x80 { char::from(unit as u8).into() } else { format!("\\u{unit:04x}") };
    json.encode_utf16().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn json_is_escaped_to_ascii() {
        assert_eq!(super::for_pipe("[\"Zoé ✓ 😀\"]".into()), r#"["Zo\u00e9 \u2713 \ud83d\ude00"]"#);
    }
}
