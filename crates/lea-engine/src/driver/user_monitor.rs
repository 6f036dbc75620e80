//! Listens to the person while Léa works: for the stop key, and for their taking over.

use super::StopSignal;
use lea_core::{Chord, Error, Key, Modifiers, Point, Result};
use lea_desktop::{Desktop, Event, Listener, UserEvent, WindowId};
use std::collections::VecDeque;
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub(crate) const STOP_KEYS: [Chord; 2] = [
    Chord { modifiers: Modifiers { ctrl: true, alt: true, shift: true, logo: false }, key: Key::Escape },
    Chord { modifiers: Modifiers { ctrl: true, ..Modifiers::NONE }, key: Key::Pause },
];
/// A knock on the desk moves the pointer less than this many pixels.
const JOLT: f32 = 12.0;
/// How soon the stop key is heard while Léa is busy with something other than the desktop.
const IDLE_POLL: Duration = Duration::from_millis(40);

/// Every question first takes in what the person has done since the last one.
pub(crate) struct UserMonitor(Arc<Mutex<Shared>>);

struct Shared {
    listener: Listener,
    stop_signal: Arc<dyn StopSignal>,
    activity: Activity,
}

#[derive(Default)]
struct Activity {
    touched: Option<Instant>,
    /// The last key was one that may start the stop key.
    is_mid_chord: bool,
    /// The pointer and the keyboard are Léa's, and any touch takes them back.
    is_armed: bool,
    is_taken_over: bool,
    /// Léa has sent input, so a takeover can no longer be waited out.
    has_sent: bool,
    /// Where Léa last left the pointer, and where before: a jolt may be heard after she has moved it.
    pointer: [Point; 2],
    watched: Vec<WindowId>,
    /// Only the stop key is listened for.
    is_off_duty: bool,
    is_deaf: bool,
    /// What the person has done, moves aside.
    events: VecDeque<UserEvent>,
}

impl UserMonitor {
    pub fn start(desktop: &dyn Desktop, stop_signal: &Arc<dyn StopSignal>) -> Result<Self> {
        let listener = desktop.listen()?;
        let activity = Activity { touched: desktop.now().checked_sub(desktop.idle()?), ..Activity::default() };
        let monitor = Self(Arc::new(Mutex::new(Shared { listener, stop_signal: stop_signal.clone(), activity })));
        let shared = Arc::downgrade(&monitor.0);
        let keep_listening = move || {
            while shared.upgrade().map(|shared| drop(heard(&shared))).is_some() {
                std::thread::sleep(IDLE_POLL);
            }
        };
        std::thread::Builder::new().name("user-monitor".into()).spawn(keep_listening).map_err(Error::internal)?;
        monitor.guard(desktop);
        Ok(monitor)
    }

    /// Gives the person and the brake the last word on each of `desktop`'s inputs.
    pub fn guard(&self, desktop: &dyn Desktop) {
        let shared = self.0.clone();
        desktop.set_cancel_check(Box::new(move || {
            let shared = heard(&shared);
            !shared.activity.is_taken_over && shared.stop_signal.check().is_ok()
        }));
    }

    pub fn listen(&self) {
        drop(heard(&self.0));
    }

    /// Between two pieces of work, the stop key must still be heard.
    pub fn go_off_duty(&self) {
        self.disarm();
        self.with(|own| (own.is_off_duty, own.watched) = (true, Vec::new()));
    }

    /// `None` if it can no longer hear.
    pub fn back_on_duty(self, stop_signal: &Arc<dyn StopSignal>) -> Option<Self> {
        heard(&self.0).stop_signal = stop_signal.clone();
        self.with(|own| own.is_off_duty = false);
        (!self.with(|own| own.is_deaf)).then_some(self)
    }

    /// While she works in the background, only a click or a key in one of her windows takes over.
    pub fn watch(&self, windows: Vec<WindowId>) {
        self.with(|own| own.watched = windows);
    }

    pub fn is_taken_over(&self) -> bool {
        self.with(|own| own.is_taken_over)
    }

    pub fn is_mid_chord(&self) -> bool {
        self.with(|own| own.is_mid_chord)
    }

    /// How long the person's hands have been still.
    pub fn rested(&self, desktop: &dyn Desktop) -> Duration {
        self.with(|own| own.touched).map_or(Duration::MAX, |touched| desktop.since(touched))
    }

    pub fn has_sent(&self) -> bool {
        self.with(|own| own.has_sent)
    }

    pub fn note_sent(&self) {
        self.with(|own| own.has_sent = true);
    }

    pub fn arm(&self, pointer: Point) {
        self.with(|own| (own.is_armed, own.is_taken_over, own.pointer) = (true, false, [pointer; 2]));
    }

    /// The person's turn. What they did before is forgotten.
    pub fn disarm(&self) {
        self.with(|own| (own.is_armed, own.is_taken_over, own.events) = (false, false, VecDeque::new()));
    }

    pub fn expect_pointer(&self, at: Point) {
        self.with(|own| own.pointer = if own.pointer[0] == at { own.pointer } else { [at, own.pointer[0]] });
    }

    /// What the person has done, and has not been asked for yet.
    pub fn events(&self) -> impl Iterator<Item = UserEvent> {
        std::iter::from_fn(|| self.with(|own| own.events.pop_front()))
    }

    fn with<T>(&self, ask: impl FnOnce(&mut Activity) -> T) -> T {
        ask(&mut heard(&self.0).activity)
    }
}

fn heard(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
    loop {
        match shared.listener.events.recv_timeout(Duration::ZERO) {
            Ok(heard) => {
                if matches!(heard.event, Event::Key(chord) if STOP_KEYS.contains(&chord)) {
                    shared.stop_signal.raise();
                }
                shared.activity.hear(heard);
            }
            Err(RecvTimeoutError::Timeout) => return shared,
            // Deaf to the stop key, she must not go on.
            Err(RecvTimeoutError::Disconnected) => {
                (shared.activity.is_deaf, shared.activity.is_taken_over) = (true, true);
                return shared;
            }
        }
    }
}

impl Activity {
    fn hear(&mut self, heard: UserEvent) {
        let is_act = matches!(heard.event, Event::Pressed { .. } | Event::Typed(_) | Event::Key(_));
        self.is_taken_over |= is_act && heard.window.is_some_and(|window| self.watched.contains(&window));
        let is_jolt =
            matches!(heard.event, Event::Moved(at) if self.pointer.iter().any(|left| left.distance(at) <= JOLT));
        if !(self.is_armed && is_jolt) {
            self.touched = Some(heard.time);
            self.is_mid_chord = heard.event == Event::Started;
            self.is_taken_over |= self.is_armed;
        }
        if !self.is_off_duty && !matches!(heard.event, Event::Moved(_)) {
            self.events.push_back(heard);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anything_but_a_jolt_takes_over_and_only_while_she_works() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let (is_armed, mut has_acted) = (random.bool(), false);
            let mut state =
                Activity { is_armed, pointer: [Point::new(100, 100), Point::new(400, 50)], ..Activity::default() };
            for _ in 0..random.usize(..5) {
                let near = state.pointer[random.usize(..2)] + Point::new(random.i32(-8..=8), random.i32(-8..=8));
                let events =
                    [Event::Moved(near), Event::Moved(Point::new(250, 300)), Event::Started, Event::Typed("a".into())];
                let choice = random.usize(..8).saturating_sub(4);
                has_acted |= choice > 0;
                state.hear(UserEvent { event: events[choice].clone(), time: Instant::now(), window: None });
            }
            assert_eq!(state.is_taken_over, is_armed && has_acted);
        }
    }
}
