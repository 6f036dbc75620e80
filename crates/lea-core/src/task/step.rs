//! One step: an action, its target, and the effects to expect.

use super::{Condition, Target, is_default};
use crate::{Chord, Format, Pattern, Rgb};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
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
    /// Seconds to wait for its effect, where the usual ten are not enough.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
    /// Keys and typing without one go where the keyboard is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    Click {
        #[serde(default, skip_serializing_if = "is_default")]
        ctrl: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        shift: bool,
    },
    DoubleClick {},
    RightClick {},
    MiddleClick {},
    /// Replaces a field's text.
    Set {
        parameter: String,
        #[serde(default, skip_serializing_if = "Format::is_as_typed")]
        format: Format,
        /// The value must still show just before the next step that commits.
        #[serde(default, skip_serializing_if = "is_default")]
        stays: bool,
    },
    /// Adds to a field's text.
    Type {
        parameter: String,
        #[serde(default, skip_serializing_if = "Format::is_as_typed")]
        format: Format,
        /// Starts a new line first.
        #[serde(default, skip_serializing_if = "is_default")]
        new_line: bool,
    },
    /// A value given to the parameter, yes or no, overrides the verb.
    Check {
        parameter: String,
    },
    Uncheck {
        parameter: String,
    },
    /// Picks an option of a drop-down list or of a group of radio buttons.
    Select {
        parameter: String,
    },
    /// Picks the row of a table or list that shows the parameter's value.
    ChooseRow {
        parameter: String,
        #[serde(default, skip_serializing_if = "is_default")]
        double: bool,
        /// The colour that a selected row takes.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        highlight: Option<Rgb>,
        /// The column never holds a value twice, so the rest of a long list need not be looked through.
        #[serde(default, skip_serializing_if = "is_default")]
        unique: bool,
    },
    /// Clicks the target, if there is one, to open a menu, and then each of `items` in turn.
    Menu {
        items: Vec<String>,
    },
    /// Presses keys, with the keyboard in the target if there is one.
    Key {
        keys: Vec<Chord>,
    },
    /// Turns the wheel by notches; negative ones go down or left.
    Scroll {
        #[serde(default, skip_serializing_if = "is_default")]
        up: i32,
        #[serde(default, skip_serializing_if = "is_default")]
        right: i32,
    },
    Drag {
        to: Box<Target>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        to_place: Option<WindowRef>,
    },
    /// Takes a value from the screen, and sends nothing.
    Read {
        parameter: String,
        /// The line that holds the value, with the parameter as a hole. It needs no target if its words are enough.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pattern: Option<Pattern>,
        /// The target is a label, and the value stands on this side of it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        side: Option<Side>,
        /// How far from the label the value may begin, in text heights.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reach: Option<u32>,
        /// The target is a column's header, and the value is on the row that shows this parameter.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        row: Option<String>,
        /// It came up during the demonstration, so what shows when a run starts is left from the one before.
        #[serde(default, skip_serializing_if = "is_default")]
        changes: bool,
    },
    /// Runs another task. Its parameters are those of this run, except the ones that `set` fixes.
    Run {
        task: String,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        set: BTreeMap<String, String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Right,
    Below,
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
}

impl Step {
    pub fn new(action: Action, place: WindowRef, target: Option<Target>) -> Self {
        let (title, condition, commits, needs_approval, timeout, effects) = Default::default();
        Self { title, place, condition, action, commits, needs_approval, timeout, effects, target }
    }

    /// The demonstration showed nothing by which to tell that this step worked.
    pub fn is_unchecked(&self) -> bool {
        match &self.action {
            Action::Set { format, .. } | Action::Type { format, .. } => *format == Format::Unchecked,
            Action::Check { .. } | Action::Uncheck { .. } | Action::Select { .. } => false,
            Action::Read { .. } | Action::Run { .. } => false,
            Action::ChooseRow { double: false, highlight: Some(_), .. } => false,
            _ => self.effects.is_empty(),
        }
    }
}

impl Action {
    /// As written in a task file.
    pub fn name(&self) -> &'static str {
        match self {
            Action::Click { .. } => "click",
            Action::DoubleClick {} => "double_click",
            Action::RightClick {} => "right_click",
            Action::MiddleClick {} => "middle_click",
            Action::Set { .. } => "set",
            Action::Type { .. } => "type",
            Action::Check { .. } => "check",
            Action::Uncheck { .. } => "uncheck",
            Action::Select { .. } => "select",
            Action::ChooseRow { .. } => "choose_row",
            Action::Menu { .. } => "menu",
            Action::Key { .. } => "key",
            Action::Scroll { .. } => "scroll",
            Action::Drag { .. } => "drag",
            Action::Read { .. } => "read",
            Action::Run { .. } => "run",
        }
    }

    pub fn parameter(&self) -> Option<&str> {
        match self {
            Action::Set { parameter, .. }
            | Action::Type { parameter, .. }
            | Action::Check { parameter }
            | Action::Uncheck { parameter }
            | Action::Select { parameter }
            | Action::ChooseRow { parameter, .. }
            | Action::Read { parameter, .. } => Some(parameter),
            _ => None,
        }
    }

    pub fn parameter_mut(&mut self) -> Option<&mut String> {
        match self {
            Action::Set { parameter, .. }
            | Action::Type { parameter, .. }
            | Action::Check { parameter }
            | Action::Uncheck { parameter }
            | Action::Select { parameter }
            | Action::ChooseRow { parameter, .. }
            | Action::Read { parameter, .. } => Some(parameter),
            _ => None,
        }
    }

    /// The value that a tick has when it is given none.
    pub fn tick(&self) -> Option<&'static str> {
        match self {
            Action::Check { .. } => Some("yes"),
            Action::Uncheck { .. } => Some("no"),
            _ => None,
        }
    }

    /// It gives a control a value, which people do in any order.
    pub fn fills_in(&self) -> bool {
        self.parameter().is_some() && !matches!(self, Action::ChooseRow { .. } | Action::Read { .. })
    }

    pub fn called_task(&self) -> Option<&str> {
        if let Action::Run { task, .. } = self { Some(task) } else { None }
    }
}

impl Effect {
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
