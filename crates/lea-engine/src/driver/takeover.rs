//! The person comes first: waiting for their hands to rest, giving way when they take over, and giving them a turn.

use super::{Driver, StepError, StepResult, refusal};
use crate::perception::snapshot::WindowCapture;
use lea_core::{Code, Message, Rect, msg};
use lea_desktop::UserEvent;
use std::time::Duration;

const REST: Duration = Duration::from_millis(600);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// How long after a takeover the stop key is still listened for: longer after Ctrl, Alt or Shift alone.
const AFTER_TAKEOVER: Duration = Duration::from_millis(700);
const MID_CHORD: Duration = Duration::from_secs(3);
const LONGEST_CHORD: Duration = Duration::from_secs(6);
pub(crate) const POLL: Duration = Duration::from_millis(10);

/// Takes the pointer and the keyboard, once the person has left them alone.
pub(crate) fn wait_for_rest(driver: &Driver) -> StepResult<()> {
    driver.user.disarm();
    hear_until_rest(driver).map(drop)
}

/// The same, after the person's turn. Gives what they did meanwhile.
pub(crate) fn hear_until_rest(driver: &Driver) -> StepResult<Vec<UserEvent>> {
    let (desktop, start, mut has_said) = (driver.desktop, driver.desktop.now(), false);
    while driver.user.rested(desktop) < REST {
        driver.check_stop()?;
        if desktop.since(start) > LONGEST_WAIT {
            return Err(refusal::person_busy());
        } else if desktop.since(start) > REST * 2 && !std::mem::replace(&mut has_said, true) {
            driver.supervisor.remark(&msg!(
                "Léa waits for you to leave the mouse and the keyboard.",
                "Léa attend que vous lâchiez la souris et le clavier."
            ));
        }
        driver.pause(POLL);
    }
    driver.user.arm(desktop.pointer()?);
    driver.check_stop()?;
    Ok(driver.user.events().collect())
}

/// Fails if Léa must send nothing more.
pub(crate) fn give_way(driver: &Driver) -> StepResult<()> {
    driver.check_stop()?;
    if !driver.user.is_taken_over() {
        return Ok(());
    } else if !driver.user.has_sent() {
        wait_for_rest(driver)?;
        return Err(refusal::disturbed());
    }
    // The stop key's first key looks like a takeover, so the rest is waited for.
    let (desktop, start) = (driver.desktop, driver.desktop.now());
    loop {
        let (rest, limit) =
            if driver.user.is_mid_chord() { (MID_CHORD, LONGEST_CHORD) } else { (AFTER_TAKEOVER, MID_CHORD) };
        if driver.user.rested(desktop) >= rest || desktop.since(start) >= limit {
            return Err(refusal::taken_over());
        }
        driver.pause(POLL);
        driver.check_stop()?;
    }
}

/// Whatever went wrong while the person was at work, that is the cause.
pub(crate) fn explain(driver: &Driver, error: StepError) -> StepError {
    if error.code() == Code::TakenOver { error } else { give_way(driver).err().unwrap_or(error) }
}

/// Hands the application to a person while `wait` lasts. `dialog` is what they must answer, if that is why.
pub(crate) fn pause<T>(
    driver: &mut Driver,
    (cause, request): (&Message, &Message),
    dialog: Option<&WindowCapture>,
    wait: impl FnOnce(&mut Driver) -> T,
) -> T {
    step_back(driver, dialog);
    driver.supervisor.paused(cause, request);
    let outcome = wait(driver);
    driver.supervisor.resumed();
    outcome
}

/// The person's input is no takeover from now on, and the supervisor knows which windows to leave clear.
pub(crate) fn step_back(driver: &Driver, dialog: Option<&WindowCapture>) {
    driver.user.disarm();
    let windows: Vec<Rect> =
        driver.snapshot().0.iter().chain(dialog).map(|capture| capture.tracked.window.bounds).collect();
    driver.supervisor.works_in(&windows);
}

/// For a long wait on something other than the desktop.
pub(crate) fn may_go_on(driver: &Driver) -> bool {
    driver.check_stop().is_ok() && !driver.user.is_taken_over()
}
