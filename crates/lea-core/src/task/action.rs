//! What is done to a control, by a task's step or an agent's.

use super::{ParameterKind, Target, WindowRef, is_default};
use crate::{Button, Chord, Format, Modifiers, Pattern, Rgb};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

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
    /// Rests the pointer on the target.
    Hover {},
    /// Puts the keyboard in a field.
    Focus {},
    /// Opens an item of a tree or a section, unless it is open.
    Expand {},
    Collapse {},
    /// Replaces a field's text.
    Set {
        parameter: String,
        #[serde(default, skip_serializing_if = "Format::is_as_typed")]
        format: Format,
        /// The field kept its text when it was taught, and did not replace it by another, such as a code by a name.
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
        /// The target is clicked with the right button.
        #[serde(default, skip_serializing_if = "is_default")]
        context: bool,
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
    /// Copies the target's table to the file that the parameter names.
    Extract {
        parameter: String,
        /// The caption or the key that turns the page.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        next: Option<String>,
    },
    /// The steps up to its `End` are done once for each of the record's lines.
    EachLine {},
    /// The steps up to its `End` are done once for each row of the target's table.
    EachRow(RowLoop),
    /// The steps up to its `Else` or its `End` are done if its condition holds.
    If {},
    Else {},
    End {},
    /// Stops the run, if its condition holds.
    Stop {},
    /// Leaves the record, or the loop's row, out if its condition holds.
    Skip {},
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RowLoop {
    /// The header of the cell that each parameter takes. That of the target's column tells rows apart.
    pub cells: BTreeMap<String, String>,
    /// By header, the cells that a row must have.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub only: BTreeMap<String, String>,
    /// The caption or the key that turns the page, where Léa would not find it herself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Right,
    Below,
}

impl Action {
    pub const CLICK: Self = Self::Click { ctrl: false, shift: false };

    /// As written in a task file.
    pub fn name(&self) -> &'static str {
        match self {
            Action::Click { .. } => "click",
            Action::DoubleClick {} => "double_click",
            Action::RightClick {} => "right_click",
            Action::MiddleClick {} => "middle_click",
            Action::Hover {} => "hover",
            Action::Focus {} => "focus",
            Action::Expand {} => "expand",
            Action::Collapse {} => "collapse",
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
            Action::Extract { .. } => "extract",
            Action::EachLine {} => "each_line",
            Action::EachRow(_) => "each_row",
            Action::If {} => "if",
            Action::Else {} => "else",
            Action::End {} => "end",
            Action::Stop {} => "stop",
            Action::Skip {} => "skip",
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
            | Action::Read { parameter, .. }
            | Action::Extract { parameter, .. } => Some(parameter),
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
            | Action::Read { parameter, .. }
            | Action::Extract { parameter, .. } => Some(parameter),
            _ => None,
        }
    }

    /// For a click: its button, how many times it is pressed, and the keys held.
    pub fn click(&self) -> Option<(Button, u8, Modifiers)> {
        match *self {
            Action::Click { ctrl, shift } => Some((Button::Left, 1, Modifiers { ctrl, shift, ..Modifiers::NONE })),
            Action::DoubleClick {} => Some((Button::Left, 2, Modifiers::NONE)),
            Action::RightClick {} => Some((Button::Right, 1, Modifiers::NONE)),
            Action::MiddleClick {} => Some((Button::Middle, 1, Modifiers::NONE)),
            _ => None,
        }
    }

    /// For typing: what the field makes of the text.
    pub fn format(&self) -> Option<&Format> {
        if let Action::Set { format, .. } | Action::Type { format, .. } = self { Some(format) } else { None }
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
        self.parameter().is_some()
            && !matches!(self, Action::ChooseRow { .. } | Action::Read { .. } | Action::Extract { .. })
    }

    /// The usual kind of its parameter.
    pub fn kind_taken(&self) -> ParameterKind {
        match self {
            Action::Check { .. } | Action::Uncheck { .. } => ParameterKind::Tick,
            Action::Select { .. } => ParameterKind::Option,
            Action::ChooseRow { .. } => ParameterKind::Row,
            Action::Read { .. } => ParameterKind::Read,
            _ => ParameterKind::Text,
        }
    }

    pub fn is_loop(&self) -> bool {
        matches!(self, Action::EachLine {} | Action::EachRow(_))
    }

    /// It has steps of its own, up to an `End`.
    pub fn opens_block(&self) -> bool {
        self.is_loop() || *self == Action::If {}
    }

    /// It decides which step comes next, and acts on no control.
    pub fn is_flow(&self) -> bool {
        self.opens_block() || matches!(self, Action::Else {} | Action::End {} | Action::Stop {} | Action::Skip {})
    }

    pub fn called_task(&self) -> Option<&str> {
        if let Action::Run { task, .. } = self { Some(task) } else { None }
    }
}
