//! Whether this session has a screen that Léa may use, and whether a window is within her rights.

use super::windows::Handle;
use crate::{Window, locked};
use lea_core::text::one_line;
use lea_core::{Code, Error, Rect, Result, msg};
use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use windows::Win32::Foundation::{ERROR_ACCESS_DENIED, HANDLE, LPARAM, WPARAM};
use windows::Win32::System::RemoteDesktop::{
    ProcessIdToSessionId, WTS_CURRENT_SESSION, WTS_SESSIONSTATE_LOCK, WTSActive, WTSFreeMemory, WTSINFOEX_LEVEL1_W,
    WTSINFOEXW, WTSQuerySessionInformationW, WTSSessionInfoEx,
};
use windows::Win32::System::StationsAndDesktops::{GetThreadDesktop, GetUserObjectInformationW, UOI_IO};
use windows::Win32::System::Threading::GetCurrentThreadId;
use windows::Win32::UI::HiDpi::{PROCESS_PER_MONITOR_DPI_AWARE, SetProcessDpiAwareness};
use windows::Win32::UI::WindowsAndMessaging::{
    GetSystemMetrics, PostMessageW, RegisterWindowMessageW, SM_CXVIRTUALSCREEN, SM_CYVIRTUALSCREEN, SM_XVIRTUALSCREEN,
    SM_YVIRTUALSCREEN, SYSTEM_METRICS_INDEX,
};
use windows::core::{BOOL, PWSTR, w};

/// The session's state comes from a service, which is not asked at every look.
const STATE_LASTS: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct State {
    is_disconnected: bool,
    is_locked: bool,
}

#[derive(Default)]
pub struct Session {
    state: Mutex<Option<(Instant, State)>>,
    /// The processes that were found to take Léa's input.
    reachable: Mutex<HashSet<u64>>,
}

impl Session {
    pub fn open() -> Result<Self> {
        // Otherwise Windows scales every point and picture. A second call fails, and changes nothing.
        // The newer call adds nothing for a program without windows, and Server 2016 lacks it.
        // SAFETY: it takes plain values.
        let _ = unsafe { SetProcessDpiAwareness(PROCESS_PER_MONITOR_DPI_AWARE) };
        let mut number = 1;
        // SAFETY: `number` outlives the call.
        let is_service = unsafe { ProcessIdToSessionId(std::process::id(), &mut number) }.is_ok() && number == 0;
        if is_service { Err(no_desktop()) } else { Ok(Self::default()) }
    }

    pub fn check(&self) -> Result<()> {
        let (has_input, mut known) = (has_input(), locked(&self.state));
        let recent = known.filter(|(time, _)| has_input && time.elapsed() < STATE_LASTS);
        check_state(known.insert(recent.unwrap_or_else(|| (Instant::now(), state()))).1, has_input)
    }

    /// `SendInput` does not say when it was blocked for lack of rights, but posting a message does.
    pub fn check_access(&self, window: &Window) -> Result<()> {
        if locked(&self.reachable).contains(&window.client) {
            return Ok(());
        }
        // SAFETY: the message carries no pointer, and means nothing to any program.
        let posted = unsafe {
            let message = RegisterWindowMessageW(w!("lea-reach"));
            PostMessageW(Some(Handle::from(window.id).raw()), message, WPARAM(0), LPARAM(0))
        };
        match posted {
            Err(error) if error.code() == ERROR_ACCESS_DENIED.to_hresult() => return Err(elevated(window)),
            Err(_) => {}
            Ok(()) => drop(locked(&self.reachable).insert(window.client)),
        }
        Ok(())
    }
}

pub fn metric(index: SYSTEM_METRICS_INDEX) -> i32 {
    // SAFETY: any index may be asked for.
    unsafe { GetSystemMetrics(index) }
}

/// It starts at negative coordinates when a monitor is left of the main one, or above it.
pub fn screen() -> Rect {
    let [x, y, width, height] =
        [SM_XVIRTUALSCREEN, SM_YVIRTUALSCREEN, SM_CXVIRTUALSCREEN, SM_CYVIRTUALSCREEN].map(metric);
    Rect::new(x, y, width, height)
}

/// Whether the keyboard goes to Léa's desktop. A system that cannot tell has no other.
fn has_input() -> bool {
    let mut answer = BOOL(1);
    // SAFETY: the size is that of `answer`. A thread's desktop handle is not to be closed.
    let asked = unsafe {
        GetThreadDesktop(GetCurrentThreadId()).and_then(|desktop| {
            GetUserObjectInformationW(
                HANDLE(desktop.0),
                UOI_IO,
                Some((&raw mut answer).cast()),
                size_of::<BOOL>() as u32,
                None,
            )
        })
    };
    asked.is_err() || answer.as_bool()
}

/// With Remote Desktop Services turned off there is no answer, and only the desktop's state is left to go by.
fn state() -> State {
    let (mut buffer, mut size) = (PWSTR::null(), 0);
    // SAFETY: on success the buffer holds `size` bytes, and is ours to free. Level 1 names the union's only member.
    let info: Option<WTSINFOEX_LEVEL1_W> = unsafe {
        WTSQuerySessionInformationW(None, WTS_CURRENT_SESSION, WTSSessionInfoEx, &mut buffer, &mut size).ok().and_then(
            |()| {
                let info =
                    (size as usize >= size_of::<WTSINFOEXW>()).then(|| buffer.0.cast::<WTSINFOEXW>().read_unaligned());
                WTSFreeMemory(buffer.0.cast());
                info.filter(|info| info.Level == 1).map(|info| info.Data.WTSInfoExLevel1)
            },
        )
    };
    info.map_or_else(State::default, |info| State {
        is_disconnected: info.SessionState != WTSActive,
        is_locked: info.SessionFlags == WTS_SESSIONSTATE_LOCK as i32,
    })
}

fn check_state(state: State, has_input: bool) -> Result<()> {
    let (code, cause, next) = match state {
        State { is_disconnected: true, .. } => (
            Code::ScreenUnavailable,
            msg!(
                "This Windows session is disconnected, and has no screen.",
                "Cette session Windows est déconnectée, et n'a pas d'écran."
            ),
            msg!(
                "Connect to it again, and keep the Remote Desktop window open while Léa works.",
                "Reconnectez-vous, et gardez la fenêtre du Bureau à distance ouverte pendant que Léa travaille."
            ),
        ),
        State { is_locked: true, .. } => (
            Code::ScreenUnavailable,
            msg!("Windows is locked. Léa sends nothing there.", "Windows est verrouillé. Léa n'y envoie rien."),
            msg!("Unlock it yourself, then run again.", "Déverrouillez-le vous-même, puis relancez."),
        ),
        _ if !has_input => (
            Code::SecureDesktop,
            msg!(
                "Windows shows a protected screen: a request for administrator rights, Ctrl+Alt+Del or a screen saver.",
                "Windows affiche un écran protégé : une demande de droits d'administrateur, Ctrl+Alt+Suppr ou un écran de veille."
            ),
            msg!(
                "Only a person may answer it. Do so, then see whether the task must run again.",
                "Seule une personne peut y répondre. Faites-le, puis voyez s'il faut relancer la tâche."
            ),
        ),
        _ => return Ok(()),
    };
    Err(Error::stopped(code, cause, next))
}

pub fn unavailable() -> Error {
    Error::stopped(
        Code::ScreenUnavailable,
        msg!(
            "Windows refuses Léa the screen, the pointer or the keyboard.",
            "Windows refuse à Léa l'écran, le pointeur ou le clavier."
        ),
        msg!(
            "Unlock the session. Over Remote Desktop, do not minimise its window while Léa works.",
            "Déverrouillez la session. Avec le Bureau à distance, ne réduisez pas sa fenêtre pendant que Léa travaille."
        ),
    )
}

fn no_desktop() -> Error {
    Error::bad_input(
        Code::NoDisplay,
        msg!(
            "Léa was started as a service or from afar, with no desktop.",
            "Léa a été lancée comme service ou à distance, sans bureau."
        ),
        msg!(
            "Start her in a signed-in session. In Task Scheduler, choose « Run only when user is logged on ».",
            "Lancez-la dans une session ouverte. Dans le Planificateur, choisissez « N'exécuter que si l'utilisateur est connecté »."
        ),
    )
}

fn elevated(window: &Window) -> Error {
    let title = one_line(&window.title);
    Error::stopped(
        Code::Elevated,
        msg!(
            "« {title} » runs as administrator, so Windows lets Léa neither hear nor drive it.",
            "« {title} » s'exécute en tant qu'administrateur : Windows ne laisse Léa ni l'écouter ni la piloter."
        ),
        msg!(
            "Start it without those rights, or start Léa from an administrator's terminal.",
            "Lancez-la sans ces droits, ou lancez Léa depuis un terminal d'administrateur."
        ),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_or_a_disconnection_is_never_taken_for_a_security_prompt() {
        for bits in 0..8 {
            let (state, has_input) =
                (State { is_disconnected: bits & 1 != 0, is_locked: bits & 2 != 0 }, bits & 4 == 0);
            let expected = match bits {
                0 => Ok(()),
                4 => Err(Code::SecureDesktop),
                _ => Err(Code::ScreenUnavailable),
            };
            assert_eq!(check_state(state, has_input).map_err(|error| error.code), expected);
        }
    }
}
