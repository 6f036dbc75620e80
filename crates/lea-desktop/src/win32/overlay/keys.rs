//! Which of the person's keys are kept from applications.

use crate::win32::keyboard::{Layout, MODIFIER_KEYS, chord_of};
use lea_core::{Chord, Modifiers};
use std::sync::Arc;
use std::time::{Duration, Instant};
use windows::Win32::UI::Input::KeyboardAndMouse::{VIRTUAL_KEY, VK_CAPITAL, VK_NUMLOCK};

/// A held key repeats within a second. After longer, its release went unheard, as on the lock screen.
const SLOWEST_REPEAT: Duration = Duration::from_millis(1200);

#[derive(Default)]
pub struct KeyFilter {
    pub taken: Option<(Vec<Chord>, Arc<Layout>)>,
    /// The key that was reported and is still down, and when it was last heard.
    held: Option<(VIRTUAL_KEY, Instant)>,
}

pub enum Disposition {
    Passed,
    Swallowed,
    Reported(Chord),
}

impl KeyFilter {
    pub fn is_held(&self) -> bool {
        self.held.is_some_and(|(_, time)| time.elapsed() < SLOWEST_REPEAT)
    }

    pub fn need_hooks(&self) -> bool {
        self.taken.is_some() || self.is_held()
    }

    /// `was_down` is the system's word, which knows nothing of a swallowed key.
    pub fn press(&mut self, code: VIRTUAL_KEY, modifiers: Modifiers, was_down: bool) -> Disposition {
        if self.is_held() && self.held.is_some_and(|(held, _)| held == code) {
            self.held = Some((code, Instant::now()));
            return Disposition::Swallowed;
        } else if was_down
            || [VK_CAPITAL, VK_NUMLOCK].contains(&code)
            || MODIFIER_KEYS.iter().any(|key| key.code == code)
        {
            return Disposition::Passed;
        }
        let taken = self.taken.take();
        let chord =
            taken.and_then(|(taken, layout)| chord_of(&layout, code, modifiers).filter(|it| taken.contains(it)));
        self.held = chord.map(|_| (code, Instant::now())).or(self.held);
        chord.map_or(Disposition::Passed, Disposition::Reported)
    }

    pub fn release(&mut self, code: VIRTUAL_KEY) -> Disposition {
        self.held.take_if(|(held, _)| *held == code).map_or(Disposition::Passed, |_| Disposition::Swallowed)
    }
}
