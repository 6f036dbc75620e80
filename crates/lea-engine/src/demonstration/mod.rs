//! What a person did, and what the windows showed meanwhile. Controls recognise themselves in it.

mod boxed;
pub mod editing;
pub mod effects;
mod frameless;
mod frames;
mod gestures;
pub mod hints;
pub mod ime;
pub mod marks;
pub mod recording;
pub mod targets;
pub mod trees;
pub mod typed_text;

pub(crate) use frames::{Frame, FrameStore};
pub(crate) use gestures::{Gesture, GestureBuilder, GestureKind, READ_KEY, TABLE_KEY, listener_lost};

use crate::perception::cache::PerceptionCache;
use crate::perception::diff::{Typed, changed_rects};
use crate::perception::snapshot::{TrackedWindow, WindowCapture};
use lea_core::{Action, Button, Chord, Effect, Element, Modifiers, ParameterKind, Point, Rect, Role, Target};
use lea_desktop::WindowId;
use lea_vision::ParsedScreen;
use recording::Recording;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

/// A hand that clicks may slip this far within one control.
const SLIP: f32 = 20.0;

/// A recording, with what is known of it up to the gesture that is being explained.
pub(crate) struct DemoContext<'a> {
    pub recording: &'a Recording,
    pub perception: &'a PerceptionCache,
    /// The time now, if the person is still at it and only what each gesture is matters, not yet what it did.
    pub preview_at: Option<Instant>,
    /// Each (name, value) entered so far, secrets included.
    pub values: Vec<(String, String)>,
    /// The same, with the words by which a confirmation may repeat a tick.
    pub echoes: Vec<(String, String)>,
    pub secrets: Vec<String>,
    /// The texts that were typed since the last save, by which a record may have been searched for.
    pub searched: Vec<String>,
    /// The controls that were given a value.
    pub touched: &'a [Typed],
    pub keyboard: Option<&'a Keyboard>,
}

/// How to put the keyboard where the person had it: go to this field, then press these Tabs.
#[derive(Clone)]
pub(crate) struct Keyboard {
    pub field: Target,
    pub window: WindowId,
    pub tabs: Vec<Chord>,
}

/// What a control makes of the gestures from one on.
pub(crate) struct Recognition {
    /// The first gesture that it leaves unexplained.
    pub end: usize,
    /// There may be none, as for a click that only gives a field the keyboard.
    pub actions: Vec<Shown>,
    pub keyboard: Option<Keyboard>,
}

/// One action that the person was seen to do. Its parameter has no name yet.
pub(crate) struct Shown {
    pub window: TrackedWindow,
    pub action: Action,
    pub target: Option<Target>,
    pub value: Option<Value>,
    /// The box that holds the value from now on.
    pub holder: Option<Rect>,
    /// That box is a cell, and was empty.
    pub empty_cell: bool,
    /// For typing with no target: the prompt or the header of the place where it showed.
    pub beside: Option<String>,
    /// The cell that tells the target's row from those of its twins.
    pub row: Option<Value>,
    pub effects: Vec<Effect>,
    /// The gestures from which its other effects are to be learnt.
    pub judged_by: Option<Range<usize>>,
}

pub(crate) struct Value {
    pub kind: ParameterKind,
    /// What it could be called, the best first.
    pub names: Vec<String>,
    pub text: String,
    /// All those that its list showed.
    pub options: Vec<String>,
}

/// Points are on the screen.
#[derive(Clone, Copy)]
pub(crate) struct Click {
    pub at: Point,
    pub button: Button,
    pub count: u8,
    pub held: Modifiers,
}

impl DemoContext<'_> {
    pub fn view(&self, capture: &WindowCapture) -> Arc<ParsedScreen> {
        self.perception.view(capture)
    }

    /// The controls of `capture` that were given a value on the screen that it shows.
    pub fn typed_in(&self, capture: &WindowCapture) -> impl Iterator<Item = Rect> + use<'_> {
        let window = capture.id();
        self.touched.iter().filter(move |(own, _)| *own == window).map(|(_, bounds)| *bounds)
    }

    /// `gesture` as a click, which a short slip or a drag with another button also is.
    pub fn click(&self, gesture: usize) -> Option<Click> {
        match *self.recording.kind(gesture)? {
            GestureKind::Click { at, button, count, held } => Some(Click { at, button, count, held }),
            GestureKind::Drag { from, to, button } => {
                let capture = targets::unhovered(self, gesture, from)?;
                let slipped = |control: &Element| {
                    control.role != Role::Field
                        && control.extent().contains(capture.inside(to))
                        && from.distance(to) < SLIP
                };
                let is_click =
                    button != Button::Left || self.view(&capture).control_at(capture.inside(from)).is_some_and(slipped);
                is_click.then_some(Click { at: from, button, count: 1, held: Modifiers::NONE })
            }
            _ => None,
        }
    }

    /// Whether `gesture` changed anything within `reach` of `point` on `before`.
    pub fn changed_near(&self, gesture: usize, before: &WindowCapture, point: Point, reach: f32) -> bool {
        let after = self.recording.capture(self.recording.after(gesture), before.id());
        let is_near = |area: &Rect| area.gap(Rect::new(point.x, point.y, 1, 1)) <= reach;
        after.is_none_or(|after| changed_rects(before, &after).iter().any(is_near))
    }

    /// Where the keyboard is after `tabs`, which stand for no action of their own.
    pub fn keyboard_after(&self, tabs: Range<usize>) -> Option<Keyboard> {
        let mut keyboard = self.keyboard?.clone();
        keyboard.tabs.extend(self.recording.gestures[tabs].iter().flat_map(|tab| tab.kind.chords()));
        Some(keyboard)
    }
}

impl Click {
    pub fn is_plain(self) -> bool {
        self.button == Button::Left && self.held.is_empty()
    }
}

impl Keyboard {
    pub fn in_field(field: Target, window: WindowId) -> Self {
        Self { field, window, tabs: Vec::new() }
    }
}

impl Recognition {
    /// It leaves the keyboard in no known field.
    pub fn of(action: Shown, end: usize) -> Self {
        Self { end, actions: vec![action], keyboard: None }
    }

    pub fn nothing(end: usize) -> Self {
        Self { end, actions: Vec::new(), keyboard: None }
    }

    pub fn leaving(self, keyboard: Option<Keyboard>) -> Self {
        Self { keyboard, ..self }
    }
}

impl Shown {
    pub fn new(action: Action, on: &WindowCapture, target: Option<Target>) -> Self {
        let (value, holder, empty_cell, beside, row, effects, judged_by) = Default::default();
        Self { window: on.tracked.clone(), action, target, value, holder, empty_cell, beside, row, effects, judged_by }
    }

    pub fn with_value(self, kind: ParameterKind, names: &[&str], text: &str) -> Self {
        Self { value: Some(Value::new(kind, names, text)), ..self }
    }

    pub fn among(mut self, options: impl IntoIterator<Item = String>) -> Self {
        if let Some(value) = &mut self.value {
            value.options = options.into_iter().filter(|own| own.contains(char::is_alphanumeric)).collect();
        }
        self
    }

    pub fn judged_by(self, gestures: Range<usize>) -> Self {
        Self { judged_by: Some(gestures), ..self }
    }
}

impl Value {
    pub fn new(kind: ParameterKind, names: &[&str], text: &str) -> Self {
        Self {
            kind,
            names: names.iter().map(|name| name.to_string()).collect(),
            text: text.to_owned(),
            options: Vec::new(),
        }
    }
}
