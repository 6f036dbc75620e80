//! One module for each sort of control: how it shows in a demonstration, how it is read, set and verified.

mod button;
mod cell;
mod choice;
mod combobox;
mod date_picker;
mod drag;
mod dropdown;
pub mod editor;
pub mod expander;
mod free_text;
pub mod grid_cell;
mod hover;
mod keys;
mod menu;
mod options;
mod paste;
mod place;
pub mod row;
pub mod scroll;
mod segments;
mod slider;
mod spinner;
mod split_field;
pub mod text_field;
pub mod toggle;

use super::actionability::Resolved;
use super::form::Entry;
use super::{Command, Driver, StepError, StepResult};
use crate::demonstration::{DemoContext, Recognition};
use crate::perception::cache::PerceptionCache;
use crate::perception::snapshot::{Snapshot, WindowCapture};
use lea_core::{Action, Error, Rect, Role, StepStatus};

/// In the order in which they are asked about a gesture: one that explains several comes before one that would take
/// only the first of them.
const ALL: &[&dyn Control] = &[
    &date_picker::DatePicker,
    &combobox::Combobox,
    &split_field::SplitField,
    &text_field::TextField,
    &free_text::FreeText,
    &dropdown::Dropdown,
    &menu::Menu,
    &spinner::Spinner,
    &slider::Slider,
    &toggle::Toggle,
    &segments::Segments,
    &row::Row,
    &choice::Choice,
    &button::Button,
    &keys::Keys,
    &drag::Drag,
    &scroll::Wheel,
    &expander::Expander,
];

pub(crate) trait Control {
    /// Whether it is the one to carry out `action` on a target of that role.
    fn takes(&self, action: &Action, role: Option<Role>) -> bool;

    /// What the gestures from `start` on did to a control of this sort, if they went to one.
    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition>;

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed>;

    /// Whether `capture` shows the command's control, ready to be acted on.
    fn is_there(&self, driver: &Driver, command: &Command, capture: &WindowCapture) -> bool {
        command.locate(driver, capture).is_ok_and(|found| !found.greyed)
    }

    /// Its value, if that is beyond doubt and could be given to it again.
    fn read(&self, _perception: &PerceptionCache, _command: &Command, _control: &Resolved) -> Option<String> {
        None
    }

    /// Whether it plainly shows the command's value.
    fn shows(&self, _perception: &PerceptionCache, _command: &Command, _control: &Resolved) -> bool {
        false
    }

    /// Whether what it shows may have come of `command`, even if that was cut short.
    fn may_show(&self, _perception: &PerceptionCache, _command: &Command, _control: &Resolved) -> bool {
        true
    }

    /// Reads again a value that it was given. `is_final` when the form is about to be saved.
    fn recheck(&self, _driver: &Driver, _entry: &Entry, _is_final: bool) -> Reread {
        Reread::Missing
    }
}

pub(crate) enum Reread {
    /// In this box.
    Holds(Rect),
    /// What shows is a part of the value, whose end is out of sight.
    Cut,
    Differs(String),
    /// This many rows now show it.
    Several(usize),
    /// Its control has scrolled out of sight, and a twin shows in its stead.
    Hidden,
    Missing,
}

pub(crate) enum Performed {
    /// The control itself tells how it went.
    Done(StepStatus),
    /// Only what follows can tell. The windows were as in this snapshot just before the input.
    Sent(Snapshot),
}

pub(crate) fn of(command: &Command) -> StepResult<&'static dyn Control> {
    let control = ALL.iter().copied().find(|control| control.takes(&command.action, command.role()));
    control.ok_or_else(|| StepError::from(Error::internal(format!("no control takes `{}`", command.action.name()))))
}

pub(crate) fn recognise(demo: &DemoContext, start: usize) -> Option<Recognition> {
    let mut recognition = ALL.iter().find_map(|control| control.recognise(demo, start))?;
    if recognition.actions.first().is_some_and(|first| first.action.click().is_some()) {
        recognition.actions.splice(0..0, hover::leading_to(demo, start));
    }
    Some(recognition)
}

/// Keys that saved are a step of their own, though they also led to the next control.
pub(crate) fn recognise_keys(demo: &DemoContext, start: usize) -> Option<Recognition> {
    keys::Keys.recognise(demo, start)
}

/// The control holds its value, and is left alone.
fn skip(driver: &mut Driver) -> Performed {
    driver.form.note_skipped();
    Performed::Done(StepStatus::AlreadyDone)
}
