//! Sending input through `SendInput`.

mod pointer;
mod sender;
mod typing;

pub use pointer::pointer;
pub use sender::{InjectedInput, Sender, is_sent_by_lea, last_input, now};
pub use typing::{press_if, type_text};

use super::keyboard::{Layouts, MODIFIER_KEYS, PhysicalKey, is_down};
use crate::timing::{PERSON_TIMEOUT, Press, until};
use crate::{CancelCheck, errors, locked};
use lea_core::{Error, Result};
use std::os::windows::io::{FromRawHandle, OwnedHandle};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use windows::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_ALREADY_EXISTS, GetLastError};
use windows::Win32::System::Threading::{CreateMutexW, OpenMutexW, SYNCHRONIZATION_SYNCHRONIZE};
use windows::Win32::UI::Input::KeyboardAndMouse::VIRTUAL_KEY;
use windows::core::w;

/// A code that Windows leaves unassigned.
pub const NEUTRAL_KEY: PhysicalKey = PhysicalKey { code: VIRTUAL_KEY(0xe8), scan: 0 };

/// A viewer loses Shift or AltGr when the key follows too closely.
const VIEWER_PAUSE: Duration = Duration::from_millis(12);

/// Léa's pointer and keyboard.
pub struct Injector {
    sender: Sender,
    layouts: Layouts,
    last_press: Option<Press>,
    pub should_continue: Option<CancelCheck>,
}

impl Injector {
    pub fn new(sender: Sender) -> Self {
        Self { sender, layouts: Layouts::default(), last_press: None, should_continue: None }
    }

    fn check_cancelled(&self) -> Result<()> {
        if self.should_continue.as_ref().is_none_or(|should_continue| should_continue()) {
            Ok(())
        } else {
            Err(errors::input_held())
        }
    }

    /// Nothing comes between the inputs of one call, so a kill cannot part a press from its release.
    fn send(&self, inputs: &[InjectedInput]) -> Result<()> {
        self.check_cancelled()?;
        self.sender.send(inputs)
    }

    /// Each comes with whether it is a press. A viewer gets them one by one, and all of them once they have begun:
    /// nothing stays down, and no accent pending.
    fn send_keys(&self, moves: impl Iterator<Item = (InjectedInput, bool)>, is_remote: bool) -> Result<()> {
        if !is_remote {
            return self.send(&moves.map(|(input, _)| input).collect::<Vec<_>>());
        }
        self.check_cancelled()?;
        let mut outcome = Ok(());
        for (input, is_press) in moves {
            if outcome.is_ok() || !is_press {
                outcome = outcome.and(self.sender.send(&[input.by_scan_code()]));
                std::thread::sleep(VIEWER_PAUSE);
            }
        }
        outcome
    }

    /// Released keys are not pressed again: the person may let go meanwhile, and they would stay down for ever.
    fn free_keyboard(&self) -> Result<()> {
        let held = || MODIFIER_KEYS.into_iter().filter(|key| is_down(key.code));
        if until(PERSON_TIMEOUT, || self.check_cancelled().map(|()| held().next().is_none()))? {
            return Ok(());
        }
        // Alt or Windows released with no key in between would open a menu.
        let tap = [InjectedInput::key(NEUTRAL_KEY, true), InjectedInput::key(NEUTRAL_KEY, false)];
        self.send(&tap.into_iter().chain(held().map(|key| InjectedInput::key(key, false))).collect::<Vec<_>>())
    }
}

/// One Léa at a time in a session. It is a named object that only exists, which the system ends with its owner.
pub struct Lock {
    _name: OwnedHandle,
    injector: Arc<Mutex<Injector>>,
}

const NAME: windows::core::PCWSTR = w!(r"Local\lea-input");

impl Lock {
    pub fn is_held() -> bool {
        // SAFETY: the name is a constant, and the new handle has no other owner.
        let opened = unsafe {
            OpenMutexW(SYNCHRONIZATION_SYNCHRONIZE, false, NAME).map(|handle| OwnedHandle::from_raw_handle(handle.0))
        };
        opened.map_or_else(|error| error.code() == ERROR_ACCESS_DENIED.to_hresult(), |_| true)
    }

    pub fn take(injector: &Arc<Mutex<Injector>>) -> Result<Self> {
        // SAFETY: the name is a constant, and the new handle has no other owner.
        let made = unsafe {
            CreateMutexW(None, false, NAME).map(|handle| (GetLastError(), OwnedHandle::from_raw_handle(handle.0)))
        };
        match made {
            Ok((ERROR_ALREADY_EXISTS, _)) => Err(errors::busy()),
            Ok((_, name)) => Ok(Self { _name: name, injector: Arc::clone(injector) }),
            // An administrator's Léa has it.
            Err(error) if error.code() == ERROR_ACCESS_DENIED.to_hresult() => Err(errors::busy()),
            Err(error) => Err(Error::internal(error)),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        locked(&self.injector).should_continue = None;
    }
}
