//! Listening to the person during a run, on a thread of its own: for the stop key, and for their taking over.

use super::setup::Brake;
use lea_core::{Chord, Key, Modifiers, Point, Result};
use lea_desktop::{Desktop, Event, Listener, UserEvent, WindowId};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

pub(crate) const STOP_KEYS: [Chord; 2] = [
    Chord { modifiers: Modifiers { ctrl: true, alt: true, shift: true, logo: false }, key: Key::Escape },
    Chord { modifiers: Modifiers { ctrl: true, ..Modifiers::NONE }, key: Key::Pause },
];
/// A knock on the desk moves the pointer less than this many pixels.
const JOLT: f32 = 12.0;

pub(crate) struct Vigil {
    state: Arc<Mutex<State>>,
    /// What the person does while they are expected to.
    pub events: Receiver<UserEvent>,
}

#[derive(Default)]
struct State {
    touched: Option<Instant>,
    /// The last key was one that may start the stop key.
    is_mid_chord: bool,
    /// The pointer and the keyboard are Léa's, and any touch takes them back.
    is_armed: bool,
    is_taken_over: bool,
    /// Where Léa last left the pointer, and where before: a jolt may be heard after she has moved it.
    pointer: [Point; 2],
    watched: Vec<WindowId>,
    brake: Option<Arc<dyn Brake>>,
    /// Only the stop key is listened for.
    is_off_duty: bool,
    is_deaf: bool,
}

impl Vigil {
    pub fn start(desktop: &dyn Desktop, brake: &Arc<dyn Brake>) -> Result<Self> {
        let listening = desktop.listen()?;
        let touched = Instant::now().checked_sub(desktop.idle()?);
        let (state, (forward, events)) = (Arc::new(Mutex::new(State { touched, ..State::default() })), mpsc::channel());
        let heard = Arc::downgrade(&state);
        locked(&state).brake = Some(brake.clone());
        let thread = std::thread::Builder::new().name("vigil".into());
        thread.spawn(move || keep(listening, &heard, &forward)).map_err(lea_core::Error::internal)?;
        let vigil = Self { state, events };
        vigil.rule(desktop, brake);
        Ok(vigil)
    }

    /// Gives the person and the brake the last word on each of `desktop`'s inputs.
    pub fn rule(&self, desktop: &dyn Desktop, brake: &Arc<dyn Brake>) {
        let (asked, brake) = (self.state.clone(), brake.clone());
        desktop.set_cancel_check(Box::new(move || !locked(&asked).is_taken_over && brake.check().is_ok()));
    }

    /// Between an agent's batches, the stop key must still be heard.
    pub fn go_off_duty(&self) {
        locked(&self.state).is_off_duty = true;
        self.watch(Vec::new());
        self.disarm();
    }

    /// `None` if it can no longer hear.
    pub fn back_on_duty(self, brake: &Arc<dyn Brake>) -> Option<Self> {
        let mut state = locked(&self.state);
        (state.is_off_duty, state.brake) = (false, Some(brake.clone()));
        let is_deaf = state.is_deaf;
        drop(state);
        (!is_deaf).then_some(self)
    }

    /// While she works in the background, only a click or a key in one of her windows takes over.
    pub fn watch(&self, windows: Vec<WindowId>) {
        locked(&self.state).watched = windows;
    }

    pub fn is_taken_over(&self) -> bool {
        locked(&self.state).is_taken_over
    }

    pub fn is_mid_chord(&self) -> bool {
        locked(&self.state).is_mid_chord
    }

    pub fn rested(&self) -> Duration {
        locked(&self.state).touched.map_or(Duration::MAX, |touched| touched.elapsed())
    }

    pub fn arm(&self, pointer: Point) {
        let mut state = locked(&self.state);
        (state.is_armed, state.is_taken_over, state.pointer) = (true, false, [pointer; 2]);
    }

    /// The person's turn. What they did before is forgotten.
    pub fn disarm(&self) {
        self.events.try_iter().for_each(drop);
        let mut state = locked(&self.state);
        (state.is_armed, state.is_taken_over) = (false, false);
    }

    pub fn expect_pointer(&self, at: Point) {
        let pointer = &mut locked(&self.state).pointer;
        if pointer[0] != at {
            *pointer = [at, pointer[0]];
        }
    }
}

impl State {
    fn hear(&mut self, event: &Event) {
        let is_jolt = matches!(event, Event::Moved(at) if self.pointer.iter().any(|left| left.distance(*at) <= JOLT));
        if !(self.is_armed && is_jolt) {
            self.touched = Some(Instant::now());
            self.is_mid_chord = *event == Event::Started;
            self.is_taken_over |= self.is_armed;
        }
    }
}

fn keep(listening: Listener, state: &Weak<Mutex<State>>, forward: &Sender<UserEvent>) {
    loop {
        let heard = listening.events.recv_timeout(Duration::from_millis(100));
        let Some(state) = state.upgrade() else { return };
        match heard {
            Ok(heard) => {
                let mut state = locked(&state);
                if matches!(heard.event, Event::Key(chord) if STOP_KEYS.contains(&chord)) {
                    state.brake.iter().for_each(|brake| brake.pull());
                }
                let is_act = matches!(heard.event, Event::Pressed { .. } | Event::Typed(_) | Event::Key(_));
                state.is_taken_over |= is_act && heard.window.is_some_and(|window| state.watched.contains(&window));
                state.hear(&heard.event);
                if !state.is_off_duty && !matches!(heard.event, Event::Moved(_)) {
                    let _ = forward.send(heard);
                }
            }
            Err(RecvTimeoutError::Timeout) => {}
            // Deaf to the stop key, she must not go on.
            Err(RecvTimeoutError::Disconnected) => {
                let mut state = locked(&state);
                return (state.is_deaf, state.is_taken_over) = (true, true);
            }
        }
    }
}

fn locked(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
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
                State { is_armed, pointer: [Point::new(100, 100), Point::new(400, 50)], ..State::default() };
            for _ in 0..random.usize(..5) {
                let near = state.pointer[random.usize(..2)] + Point::new(random.i32(-8..=8), random.i32(-8..=8));
                let events =
                    [Event::Moved(near), Event::Moved(Point::new(250, 300)), Event::Started, Event::Typed("a".into())];
                let choice = random.usize(..8).saturating_sub(4);
                has_acted |= choice > 0;
                state.hear(&events[choice]);
            }
            assert_eq!(state.is_taken_over, is_armed && has_acted);
        }
    }
}
