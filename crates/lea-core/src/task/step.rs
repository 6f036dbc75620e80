//! One step: an action, its target, and the effects to expect.

use super::{Action, Condition, Hints, StepId, Target, is_default};
use crate::hazards::{Danger, Outcome, Setting, Unnamed, hazard};
use crate::text::{admits_saving, fold};
use crate::{Chord, Format, Key, Pattern, Rect, Role};
use serde::{Deserialize, Serialize};

/// How the captions begin that may save, whatever follows.
const SAVING: [&str; 18] = [
    "write",
    "commit",
    "sauv",
    "update",
    "save",
    "ok",
    "apply",
    "submit",
    "next",
    "continu",
    "finish",
    "confirm",
    "enregistr",
    "valid",
    "appliqu",
    "suivant",
    "termin",
    "approv",
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: StepId,
    /// What a person called it. It changes nothing in a run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(flatten)]
    pub place: WindowRef,
    #[serde(flatten)]
    pub condition: Condition,
    /// Flattened last, so that it sees only the keys that are left, and refuses unknown ones.
    #[serde(flatten)]
    pub action: Action,
    /// It may save or send something.
    #[serde(default, skip_serializing_if = "is_default")]
    pub commits: bool,
    /// It paid, sent or destroyed when it was taught. A run judges that afresh, from the screen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs_approval: bool,
    /// Headings and titles that repeated earlier values when it was taught. They must repeat this run's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shows: Vec<Pattern>,
    /// It typed in a cell that was empty, and never types over a filled one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub empty_cell: bool,
    /// For typing with no target: the prompt before the text, or the header above it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub beside: Option<String>,
    /// Typed after its value, which was read without it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// In a loop on lines: how far its control lies below the same one on the line before, in pixels.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pitch: u16,
    /// What its target showed before any line was entered. Any other text there is an earlier record's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blank: Option<String>,
    /// Seconds to wait for its effect, where the usual ten are not enough.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
    /// Keys and typing without one go where the keyboard is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
}

/// Which of the task's windows a step acts in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WindowRef {
    /// Counted from 1.
    #[serde(default = "first", skip_serializing_if = "is_first")]
    pub window: usize,
    /// The title of a dialog that the window owns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialog: Option<Pattern>,
    /// In a menu or list that is open over it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub popup: bool,
}

/// A change between the screens before and after a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Effect {
    Appeared {
        text: Pattern,
    },
    Vanished {
        text: Pattern,
    },
    /// The field with this label lost its text.
    Emptied {
        label: String,
    },
    /// The field with this label took another text, which was not typed.
    Filled {
        label: String,
    },
    Opened {
        title: Pattern,
    },
    Closed {
        title: Pattern,
    },
    Retitled {
        title: Pattern,
    },
    MenuOpened {},
    MenuClosed {},
    /// What lay under the pointer moved, as after a scroll or a drag.
    Moved {},
    /// An icon or a button that showed unsaved changes looks again as it did at first.
    MarkCleared {
        #[serde(rename = "box")]
        bounds: Rect,
    },
}

impl Step {
    /// The `timeout` of a step that has none.
    pub const USUAL_SECONDS: u32 = 10;

    pub fn new(action: Action, place: WindowRef, target: Option<Target>) -> Self {
        let (id, title, condition, commits, needs_approval, timeout, effects) = Default::default();
        let (shows, empty_cell, beside, unit, pitch, blank) = Default::default();
        Self {
            id,
            title,
            place,
            condition,
            action,
            commits,
            needs_approval,
            shows,
            empty_cell,
            beside,
            unit,
            pitch,
            blank,
            timeout,
            effects,
            target,
        }
    }

    /// What its caption says that it does, if that needs approval.
    pub fn danger(&self) -> Option<Danger> {
        let (caption, is_button) = match (&self.action, &self.target) {
            (Action::Menu { items, .. }, _) => (items.last()?, false),
            (Action::Click { .. } | Action::DoubleClick {} | Action::ChooseRow { .. }, Some(target))
                if !target.role.takes_value() =>
            {
                (target.own_name(), matches!(target.role, Role::Button | Role::Icon | Role::Row))
            }
            _ => return None,
        };
        hazard(caption, is_button, &Setting::default())
    }

    /// Whether the demonstration showed it to pay, send or destroy: by its screen, or by its effects where it has no name.
    pub fn was_hazardous(&self) -> bool {
        let is_unnamed = |target: &Target| Unnamed::of(target.role, target.own_name(), target.bounds).is_some();
        let clicked =
            self.target.as_ref().filter(|_| matches!(self.action, Action::Click { .. } | Action::DoubleClick {}));
        let tells = match (clicked, Outcome::of(&self.effects)) {
            // A click in a true field sends nothing.
            (Some(target), Outcome::PaidOrSent) => is_unnamed(target) || target.role.takes_value(),
            (Some(target), Outcome::AboutPaying) => is_unnamed(target),
            (None, Outcome::PaidOrSent) => matches!(self.action, Action::Key { .. }),
            _ => false,
        };
        self.needs_approval || (self.commits && tells)
    }

    /// The demonstration showed nothing by which to tell that this step worked.
    pub fn is_unchecked(&self) -> bool {
        match &self.action {
            Action::Set { format, .. } | Action::Type { format, .. } => *format == Format::Unchecked,
            Action::Check { .. } | Action::Uncheck { .. } | Action::Select { .. } => false,
            Action::Focus {} | Action::Expand {} | Action::Collapse {} => false,
            Action::Read { .. } | Action::Run { .. } | Action::Extract { .. } => false,
            action if action.is_flow() => false,
            Action::ChooseRow { double: false, highlight: Some(_), .. } => false,
            _ => self.effects.is_empty() && !self.is_paste(),
        }
    }

    /// Its caption or its key says that it saves.
    pub fn is_named_save(&self) -> bool {
        let says_so = |text: &String| SAVING.iter().any(|start| fold(text).starts_with(start));
        match &self.action {
            Action::Key { keys } => {
                keys.last().is_some_and(|last| last.modifiers.ctrl && last.key == Key::Character('s'))
            }
            Action::Menu { items, .. } => items.last().is_some_and(says_so),
            _ => self.target.iter().any(|own| says_so(&own.text)),
        }
    }

    /// Its effects, its headings and its dialog's title.
    pub fn patterns_mut(&mut self) -> impl Iterator<Item = &mut Pattern> {
        self.effects.iter_mut().filter_map(Effect::pattern_mut).chain(&mut self.place.dialog).chain(&mut self.shows)
    }

    /// The parameter that names the row which it acts on.
    pub fn row_parameter(&self) -> Option<&str> {
        let target = self.target.as_ref()?;
        match (&self.action, &target.hints.same_row_as_text[..]) {
            (Action::ChooseRow { parameter, .. }, _) if target.role == Role::Row => Some(parameter),
            (_, [text]) => Hints::parameter_in(text),
            _ => None,
        }
    }

    pub fn is_paste(&self) -> bool {
        matches!(&self.action, Action::Key { keys } if keys.last().and_then(|last| clipboard_letter(*last)) == Some('v'))
    }

    /// The application said in words that it had saved.
    pub fn has_confirmation(&self) -> bool {
        self.effects.iter().any(Effect::says_saved)
    }

    /// Its caption or its demonstration shows that it needs approval.
    pub fn is_hazardous(&self) -> bool {
        self.was_hazardous() || self.danger().is_some()
    }

    /// Its name or its effects show a save or a hazard. `commits` is also set where a step only may save.
    pub fn saves_or_is_hazardous(&self) -> bool {
        self.is_named_save() || self.has_saved() || self.is_hazardous()
    }

    /// Its effects are those of a save, whatever the input.
    pub fn has_saved(&self) -> bool {
        let is_done = |effect: &Effect| matches!(effect, Effect::Emptied { .. } | Effect::Closed { .. });
        let only_cancels =
            matches!(&self.action, Action::Key { keys } if keys.last().is_some_and(|last| last.key != Key::Tab));
        self.effects.iter().any(|effect| effect.says_saved() || (is_done(effect) && !only_cancels))
    }
}

/// The letter that `chord` stands for: `c`, `x` or `v` to copy, cut or paste.
pub fn clipboard_letter(Chord { modifiers, key }: Chord) -> Option<char> {
    match key {
        _ if modifiers.alt => None,
        Key::Character(letter @ ('c' | 'x' | 'v')) if modifiers.ctrl => Some(letter),
        Key::Insert if modifiers.ctrl => Some('c'),
        Key::Insert if modifiers.shift => Some('v'),
        _ => None,
    }
}

impl Effect {
    pub fn says_saved(&self) -> bool {
        match self {
            Effect::Appeared { text } => admits_saving(&text.renamed(&|_| None).to_string()),
            other => matches!(other, Effect::MarkCleared { .. }),
        }
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        match self {
            Effect::Appeared { text } | Effect::Vanished { text } => Some(text),
            Effect::Opened { title } | Effect::Closed { title } | Effect::Retitled { title } => Some(title),
            _ => None,
        }
    }

    pub fn pattern_mut(&mut self) -> Option<&mut Pattern> {
        match self {
            Effect::Appeared { text } | Effect::Vanished { text } => Some(text),
            Effect::Opened { title } | Effect::Closed { title } | Effect::Retitled { title } => Some(title),
            _ => None,
        }
    }
}

impl WindowRef {
    pub fn window(window: usize) -> Self {
        Self { window, dialog: None, popup: false }
    }
}

fn first() -> usize {
    1
}

fn is_first(window: &usize) -> bool {
    *window == 1
}
