//! The person comes first: waiting for their hands to rest, and giving way when they take over.

use super::halt::{Attempt, Halt};
use super::refusal;
use super::stage::{Keyboard, Stage};
use lea_core::msg;
use lea_desktop::UserEvent;
use std::thread::sleep;
use std::time::{Duration, Instant};

const REST: Duration = Duration::from_millis(600);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// How long after a takeover the stop key is still listened for: longer after Ctrl, Alt or Shift alone.
const AFTER_TAKEOVER: Duration = Duration::from_millis(700);
const MID_CHORD: Duration = Duration::from_secs(3);
const LONGEST_CHORD: Duration = Duration::from_secs(6);
const POLL: Duration = Duration::from_millis(10);

impl Stage<'_> {
    /// Takes the pointer and the keyboard, once the person has left them alone.
    pub fn wait_for_rest(&mut self) -> Attempt<()> {
        self.vigil.disarm();
        self.hear_until_rest().map(drop)
    }

    /// The same, after the person's turn. Gives what they did meanwhile.
    pub fn hear_until_rest(&mut self) -> Attempt<Vec<UserEvent>> {
        let (start, mut has_said) = (Instant::now(), false);
        while self.vigil.rested() < REST {
            self.setup.brake.check()?;
            if start.elapsed() > LONGEST_WAIT {
                return Err(refusal::person_busy());
            } else if start.elapsed() > REST * 2 && !std::mem::replace(&mut has_said, true) {
                self.observer.remark(&msg!(
                    "Léa waits for you to leave the mouse and the keyboard.",
                    "Léa attend que vous lâchiez la souris et le clavier."
                ));
            }
            sleep(POLL);
        }
        self.vigil.arm(self.desktop.pointer()?);
        self.setup.brake.check()?;
        Ok(self.vigil.events.try_iter().collect())
    }

    /// Gives the pointer and the keyboard back for as long as the run is on hold.
    pub fn wait_out_hold(&mut self) -> Attempt<()> {
        if !self.observer.is_on_hold() {
            return Ok(());
        }
        self.vigil.disarm();
        while self.observer.is_on_hold() {
            self.setup.brake.check()?;
            sleep(POLL);
        }
        self.keyboard = Keyboard::Unknown;
        self.wait_for_rest()
    }

    /// Fails if Léa must send nothing more.
    pub fn give_way(&mut self) -> Attempt<()> {
        self.setup.brake.check()?;
        if !self.vigil.is_taken_over() {
            return Ok(());
        } else if !self.has_sent {
            self.wait_for_rest()?;
            return Err(refusal::disturbed());
        }
        // The stop key's first key looks like a takeover, so the rest is waited for.
        let start = Instant::now();
        let patience = || if self.vigil.is_mid_chord() { MID_CHORD } else { AFTER_TAKEOVER };
        while self.vigil.rested() < patience()
            && start.elapsed() < if self.vigil.is_mid_chord() { LONGEST_CHORD } else { MID_CHORD }
        {
            sleep(POLL);
            self.setup.brake.check()?;
        }
        Err(refusal::taken_over())
    }

    /// Whatever went wrong while the person was at work, that is the cause.
    pub fn blame(&mut self, halt: Halt) -> Halt {
        if halt.error.code == refusal::TAKEN_OVER { halt } else { self.give_way().err().unwrap_or(halt) }
    }
}
