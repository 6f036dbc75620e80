//! Raw events to gestures: presses and releases become clicks, double clicks and drags.

use lea_core::{Button, Chord, Code, Error, Key, Modifiers, Point, msg};
use lea_desktop::{Event, UserEvent, WindowId};
use std::time::{Duration, Instant};

/// Points at a value to read. With R, GNOME would film the screen; with V, LibreOffice would paste.
pub(crate) const READ_KEY: Chord =
    Chord { modifiers: Modifiers { ctrl: true, alt: true, shift: true, logo: false }, key: Key::Character('l') };
/// Points at a table to copy.
pub(crate) const TABLE_KEY: Chord = Chord { key: Key::Character('t'), ..READ_KEY };
const DOUBLE_CLICK: Duration = Duration::from_millis(400);
const ONE_SCROLL: Duration = Duration::from_secs(3);
/// A hand that clicks slips by a few pixels.
const SLIP: f32 = 6.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum GestureKind {
    Click {
        at: Point,
        button: Button,
        count: u8,
        held: Modifiers,
    },
    Drag {
        from: Point,
        to: Point,
        button: Button,
    },
    Scroll {
        at: Point,
        notches: Point,
    },
    Text(String),
    Key(Chord),
    /// The person pointed at a value, or copied this one.
    Read {
        at: Point,
        copied: Option<String>,
    },
    /// The person pointed at a table.
    Table {
        at: Point,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Gesture {
    pub kind: GestureKind,
    pub window: WindowId,
    pub start: Instant,
    pub end: Instant,
}

/// What the person has done so far.
#[derive(Default)]
pub(crate) struct GestureBuilder {
    pub gestures: Vec<Gesture>,
    /// Where the pointer was, and when.
    pub path: Vec<(Instant, Point)>,
    pressed: Option<Gesture>,
    pointer: Point,
}

impl GestureKind {
    pub fn is_tab(&self) -> bool {
        matches!(self, Self::Key(Chord { key: Key::Tab, modifiers }) if !modifiers.ctrl && !modifiers.alt && !modifiers.logo)
    }

    /// The keys that it is, or that would type it.
    pub fn chords(&self) -> Vec<Chord> {
        let chord = |sign: char| match sign {
            ' ' => Chord::plain(Key::Space),
            'A'..='Z' => Chord::plain(Key::Character(sign.to_ascii_lowercase())).shift(),
            _ => Chord::plain(Key::Character(sign)),
        };
        match self {
            Self::Key(chord) => vec![*chord],
            Self::Text(text) => text.chars().map(chord).collect(),
            _ => Vec::new(),
        }
    }

    /// One of `keys`, without Ctrl.
    pub fn is_one_of(&self, keys: &[Key]) -> bool {
        self.chords().iter().any(|chord| keys.contains(&chord.key) && !chord.modifiers.ctrl)
    }

    pub fn is_arrow(&self) -> bool {
        self.is_one_of(&[Key::Up, Key::Down, Key::Left, Key::Right])
    }

    /// Where the left button went down.
    pub fn pressed_at(&self) -> Option<Point> {
        match *self {
            Self::Click { at, button: Button::Left, .. } | Self::Drag { from: at, button: Button::Left, .. } => {
                Some(at)
            }
            _ => None,
        }
    }
}

impl GestureBuilder {
    pub fn of(events: &[UserEvent]) -> Self {
        let mut builder = Self::default();
        events.iter().for_each(|heard| builder.hear(heard));
        builder
    }

    pub fn is_pressing(&self) -> bool {
        self.pressed.is_some()
    }

    /// An event with no window went elsewhere, and makes no gesture.
    pub fn hear(&mut self, heard: &UserEvent) {
        if let Event::Moved(at) | Event::Pressed { at, .. } = heard.event {
            self.path.push((heard.time, at));
        }
        let begin = |kind| heard.window.map(|window| Gesture { kind, window, start: heard.time, end: heard.time });
        let gesture = match &heard.event {
            Event::Started | Event::Missed => None,
            Event::Moved(at) => {
                self.pointer = *at;
                None
            }
            Event::Key(TABLE_KEY) => begin(GestureKind::Table { at: self.pointer }),
            Event::Key(READ_KEY) => begin(GestureKind::Read { at: self.pointer, copied: None }),
            Event::Pressed { at, button, held } => {
                self.pressed = begin(GestureKind::Click { at: *at, button: *button, count: 1, held: *held });
                None
            }
            Event::Released { at: to, button: released } => {
                let press = self
                    .pressed
                    .take_if(|press| matches!(press.kind, GestureKind::Click { button, .. } if button == *released));
                press.map(|press| match press.kind {
                    GestureKind::Click { at, button, .. } if at.distance(*to) > SLIP => {
                        Gesture { kind: GestureKind::Drag { from: at, to: *to, button }, end: heard.time, ..press }
                    }
                    _ => Gesture { end: heard.time, ..press },
                })
            }
            Event::Scrolled { at, notches } => begin(GestureKind::Scroll { at: *at, notches: *notches }),
            Event::Typed(text) => begin(GestureKind::Text(text.clone())),
            Event::Key(chord) => begin(GestureKind::Key(*chord)),
        };
        if let Some(gesture) = gesture
            && !self.gestures.last_mut().is_some_and(|last| absorbs(last, &gesture))
        {
            self.gestures.push(gesture);
        }
    }
}

pub(crate) fn listener_lost() -> Error {
    Error::stopped(
        Code::DisplayLost,
        msg!("Léa can no longer hear the keyboard and the mouse.", "Léa n'entend plus le clavier ni la souris."),
        msg!("Start again. What she learnt is kept.", "Recommencez. Ce qu'elle a appris est gardé."),
    )
}

fn absorbs(last: &mut Gesture, next: &Gesture) -> bool {
    let pause = next.start.saturating_duration_since(last.end);
    match (&mut last.kind, &next.kind) {
        _ if last.window != next.window => return false,
        (
            GestureKind::Click { at, button: Button::Left, count, .. },
            GestureKind::Click { at: again, button: Button::Left, .. },
        ) if pause <= DOUBLE_CLICK && at.distance(*again) <= SLIP && *count < 3 => {
            *count += 1;
        }
        (GestureKind::Scroll { at, notches }, GestureKind::Scroll { at: again, notches: more })
            if pause <= ONE_SCROLL && at.distance(*again) <= 60.0 && (notches.x == 0) == (more.x == 0) =>
        {
            *notches = *notches + *more;
        }
        _ => return false,
    }
    last.end = next.end;
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(script: &[(u64, Event, Option<u64>)]) -> Vec<UserEvent> {
        let start = Instant::now();
        let hear = |(ms, event, window): &(u64, Event, Option<u64>)| UserEvent {
            event: event.clone(),
            time: start + Duration::from_millis(*ms),
            window: window.map(WindowId),
        };
        script.iter().map(hear).collect()
    }

    #[test]
    fn every_press_in_a_watched_window_is_accounted_for_once() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (mut script, mut time, mut presses, mut drags) = (Vec::new(), 0, 0, 0);
            for _ in 0..random.usize(..12) {
                let (at, window) = (Point::new(random.i32(0..2) * 50, 0), [None, Some(1), Some(1)][random.usize(..3)]);
                let slip = [0, 2, 40][random.usize(..3)];
                time += random.u64(50..700);
                script.push((time, Event::Pressed { at, button: Button::Left, held: Modifiers::NONE }, window));
                script.push((time + 30, Event::Released { at: at + Point::new(0, slip), button: Button::Left }, None));
                presses += usize::from(window.is_some());
                drags += usize::from(window.is_some() && slip == 40);
            }
            let made = GestureBuilder::of(&heard(&script)).gestures;
            let count =
                |gesture: &Gesture| if let GestureKind::Click { count, .. } = gesture.kind { count.into() } else { 1 };
            assert_eq!(made.iter().map(count).sum::<usize>(), presses);
            assert_eq!(made.iter().filter(|gesture| matches!(gesture.kind, GestureKind::Drag { .. })).count(), drags);
            assert!(made.windows(2).all(|pair| pair[0].end <= pair[1].start));
        }
    }
}
