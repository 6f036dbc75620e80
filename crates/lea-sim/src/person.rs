//! A scripted person, who works at a human pace and is heard by listeners.

use crate::{Sim, input};
use lea_core::{Button, Chord, Modifiers, Point};
use lea_desktop::{Event, UserEvent};
use std::collections::VecDeque;
use std::time::Duration;

/// Milliseconds: between two gestures, from the pointer's arrival to the press, to the release, and between letters.
const THINK: u64 = 500;
const AIM: u64 = 200;
const HOLD: u64 = 60;
const LETTER: u64 = 110;

enum Act {
    /// At the widget, the item or the row that shows this text by then.
    Point(String),
    Press,
    /// With the number of the click in a series.
    Release(u8),
    Scroll(i32),
    Type(char),
    /// Ctrl, Alt or Shift goes down.
    Modifier,
    Key(Chord),
    Rest,
}

/// What the person has yet to do.
#[derive(Default)]
pub(crate) struct Plan {
    acts: VecDeque<(Duration, Act)>,
    pub last_touch: Option<Duration>,
}

impl Plan {
    pub fn next_due(&self) -> Option<Duration> {
        self.acts.front().map(|(due, _)| *due)
    }
}

/// Each call adds a gesture after those that are planned already. None happens until time passes.
#[derive(Clone, Copy)]
pub struct Person<'a> {
    sim: &'a Sim,
}

impl<'a> Person<'a> {
    pub(crate) fn of(sim: &'a Sim) -> Self {
        Self { sim }
    }

    /// Moves the pointer to a control, by its label, or to an item or a row, by its text.
    pub fn point(self, text: &str) -> Self {
        self.then(THINK, Act::Point(text.into()))
    }

    pub fn click(self, text: &str) -> Self {
        self.point(text).then(AIM, Act::Press).then(HOLD, Act::Release(1))
    }

    pub fn double_click(self, text: &str) -> Self {
        self.click(text).then(HOLD, Act::Press).then(HOLD, Act::Release(2))
    }

    /// Turns the wheel over `text`. Positive is down.
    pub fn scroll(self, text: &str, notches: i32) -> Self {
        (0..notches.abs()).fold(self.point(text), |person, _| person.then(AIM, Act::Scroll(-notches.signum())))
    }

    pub fn types(self, text: &str) -> Self {
        text.chars().fold(self.pause(AIM), |person, sign| person.then(LETTER, Act::Type(sign)))
    }

    pub fn fill(self, label: &str, text: &str) -> Self {
        self.click(label).types(text)
    }

    /// Such as `Tab` or `Ctrl+A`.
    pub fn key(self, chord: &str) -> Self {
        let chord: Chord = chord.parse().unwrap();
        let ready = if chord.modifiers.is_empty() { Act::Rest } else { Act::Modifier };
        self.then(AIM, ready).then(LETTER, Act::Key(chord))
    }

    pub fn pause(self, milliseconds: u64) -> Self {
        self.then(milliseconds, Act::Rest)
    }

    fn then(self, milliseconds: u64, act: Act) -> Self {
        let now = self.sim.elapsed();
        let acts = &mut self.sim.devices().person.acts;
        acts.push_back((acts.back().map_or(now, |(due, _)| *due) + Duration::from_millis(milliseconds), act));
        self
    }
}

/// Does what is due at `now`.
pub(crate) fn act(sim: &Sim, now: Duration) {
    loop {
        let Some((_, act)) = sim.devices().person.acts.pop_front_if(|(due, _)| *due <= now) else { return };
        let (at, button) = (sim.devices().pointer, Button::Left);
        let (under, focused) = {
            let app = sim.read();
            (app.window_at(at), app.focused)
        };
        let (event, window) = match act {
            Act::Rest => continue,
            Act::Point(text) => {
                let to = sim.read().locate(&text).unwrap_or_else(|| panic!("the person sees no {text:?}")).centre();
                sim.devices().pointer = to;
                (Event::Moved(to), None)
            }
            Act::Press => (Event::Pressed { at, button, held: Modifiers::NONE }, under),
            Act::Release(count) => {
                input::click(&mut sim.app(), at, count);
                (Event::Released { at, button }, under)
            }
            Act::Scroll(up) => {
                input::scroll(&mut sim.app(), at, Point::new(0, up));
                (Event::Scrolled { at, notches: Point::new(0, up) }, under)
            }
            Act::Type(sign) => {
                input::type_sign(&mut sim.app(), sign);
                (Event::Typed(sign.into()), focused)
            }
            Act::Modifier => (Event::Started, focused),
            Act::Key(chord) => {
                input::key(&mut sim.app(), chord);
                (Event::Key(chord), focused)
            }
        };
        sim.devices().person.last_touch = Some(now);
        sim.shared.listeners.tell(&UserEvent { event, time: sim.instant(), window });
    }
}
