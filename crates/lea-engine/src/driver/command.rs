//! What the driver is asked to do: an action, its value, and how to find its control.

use super::actionability::Resolved;
use super::controls::editor;
use super::{Driver, StepResult, USUAL_TIMEOUT, error, following};
use crate::perception::snapshot::{Snapshot, WindowCapture};
use lea_core::text::{match_key, one_line};
use lea_core::{Action, Element, Message, NodeId, Pattern, Point, Role, Target, WindowRef, msg};
use lea_vision::{Found, Miss, locate};
use serde::Serialize;
use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

#[derive(Clone)]
pub(crate) struct Command {
    pub action: Action,
    /// That of the action's parameter.
    pub value: String,
    pub secrecy: Cell<Secrecy>,
    pub window: WindowRef,
    /// Keys and typing without one go where the keyboard is.
    pub locator: Option<Rc<dyn Locator>>,
    pub route: Route,
    /// The option or the menu item, where the accessibility tree can choose it.
    pub item: Option<Element>,
    /// Where a drag ends.
    pub destination: Option<Destination>,
    /// `None` when the wheel must not be turned in search of the control.
    pub scrolling: Option<Scrolling>,
    /// What follows counts on the keyboard being left in the control, so this is done even if its value holds.
    pub must_take_focus: bool,
    /// A person has just clicked the control, and the windows were as in this snapshot before.
    pub clicked: Option<(Resolved, Snapshot)>,
    pub timeout: Duration,
    /// More is known to follow than the control itself shows.
    pub has_effects: bool,
    /// It may save or send something.
    pub commits: bool,
    /// It only brings up a form, so the record is in no doubt after it.
    pub opens_form: bool,
    /// It is known to leave the form as it is, though it may save, as a button that checks an address does.
    pub keeps_form: bool,
    /// The headings that must repeat `identities` before it is done.
    pub shows: Vec<Pattern>,
    /// Each (name, value) by which this run's record is known.
    pub identities: Vec<(String, String)>,
    /// It types in a cell, which must be empty.
    pub empty_cell: bool,
    /// For typing with no control: the prompt before the text, or the header above it.
    pub beside: Option<String>,
    /// It puts on the clipboard what a later command pastes.
    pub copies: bool,
    /// It pastes what an earlier command copied.
    pub pastes: bool,
    pub approval: Approval,
    /// For the audit log, with no secret.
    pub words: Message,
}

/// Finds one control again, in each new picture of its window.
pub(crate) trait Locator {
    fn target(&self) -> &Target;
    fn locate(&self, driver: &Driver, capture: &WindowCapture) -> Result<Found, Miss>;
    /// The very element that is meant, when it was picked from what shows now.
    fn element(&self) -> Option<&Element> {
        None
    }
    /// The caption of `control`, if that is not the taught one.
    fn other_caption(&self, _driver: &Driver, _control: &Resolved) -> Option<String> {
        None
    }
    /// Whether the list whose rows have this hash is known not to scroll.
    fn is_whole_list(&self, _rows: u64) -> bool {
        false
    }
    fn note_whole_list(&self, _rows: Option<u64>) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Secrecy {
    Plain,
    /// It must show as bullets, and is never quoted.
    Secret,
    /// It stays out of the log, since its field may turn out to be masked.
    Unknown,
    /// It was `Unknown`, and showed as bullets.
    Masked,
}

/// How input reaches the window. That is settled beforehand, since an input that seemed lost is never sent again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    /// A request to the accessibility tree.
    Tree,
    /// Events posted to the window.
    Posted,
    /// The real pointer and keyboard.
    Foreground,
}

/// For an input that could pay, send or destroy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Approval {
    /// It has consent, or is known to need none.
    Granted,
    /// It is refused if the screen shows that it would.
    IfHazardous,
    /// The same, but it is known to do no more than save, so that its lack of a name does not count against it.
    IfNamedHazardous,
    /// It is refused, whatever the screen shows.
    Required,
}

#[derive(Clone)]
pub(crate) enum Destination {
    OnScreen(Point),
    Control(WindowRef, Rc<dyn Locator>),
}

/// What is known of how to bring a control into view.
#[derive(Clone, Default)]
pub(crate) struct Scrolling {
    /// A turn of the wheel that is known to move the control's pane, the likelier way.
    pub wheel: Option<Box<Command>>,
    /// The column, and the value in it, of the row that the control stands on.
    pub row: Option<(Target, String)>,
    /// For a turn of the wheel: it goes on until this control shows, and no further.
    pub until: Option<Box<Command>>,
}

impl Locator for Target {
    fn target(&self) -> &Target {
        self
    }

    fn locate(&self, driver: &Driver, capture: &WindowCapture) -> Result<Found, Miss> {
        locate(&mut driver.perception().parser(), &capture.image, self)
    }
}

impl Command {
    /// With the real pointer and keyboard, no value and no approval.
    pub fn new(action: Action, window: WindowRef, locator: Option<Rc<dyn Locator>>) -> Self {
        Self {
            action,
            value: String::new(),
            secrecy: Cell::new(Secrecy::Plain),
            window,
            locator,
            route: Route::Foreground,
            item: None,
            destination: None,
            scrolling: None,
            must_take_focus: false,
            clicked: None,
            timeout: USUAL_TIMEOUT,
            has_effects: false,
            commits: false,
            opens_form: false,
            keeps_form: false,
            shows: Vec::new(),
            identities: Vec::new(),
            empty_cell: false,
            beside: None,
            copies: false,
            pastes: false,
            approval: Approval::IfHazardous,
            words: Message::default(),
        }
    }

    pub fn target(&self) -> StepResult<&Target> {
        self.locator.as_deref().map(Locator::target).ok_or_else(error::target_missing)
    }

    pub fn role(&self) -> Option<Role> {
        self.locator.as_ref().map(|locator| locator.target().role)
    }

    pub fn element(&self) -> Option<&Element> {
        self.locator.as_ref()?.element()
    }

    /// Its element, if an accessibility tree tells of it.
    pub fn node(&self) -> Option<(&Element, &NodeId)> {
        self.element().and_then(|element| Some((element, element.node.as_ref()?)))
    }

    pub fn has_same_control(&self, other: &Command) -> bool {
        match (self.node(), other.node()) {
            (Some((_, own)), Some((_, theirs))) => own == theirs,
            _ => self.target().ok() == other.target().ok(),
        }
    }

    /// Whether `shown`, in its control, is nothing, or a label or a hint that stands there until it is typed in.
    pub fn is_no_value(&self, shown: &str) -> bool {
        let is_name = |own: &Target| [&own.label, &own.text].iter().any(|name| match_key(name) == match_key(shown));
        shown.is_empty() || self.target().is_ok_and(is_name)
    }

    /// Its words, naming the control that the driver has really found for it.
    pub fn words_as_done(&self, driver: &Driver) -> Message {
        let other = |locator: &Rc<dyn Locator>| {
            Some((
                one_line(locator.target().caption()),
                one_line(&locator.other_caption(driver, &driver.gate.sighting()?)?),
            ))
        };
        let Some((taught, used)) = self.locator.as_ref().and_then(other) else { return self.words.clone() };
        let (taught, used) = (format!("« {taught} »"), format!("« {used} »"));
        match self.action.parameter() {
            None if self.words.to_string().contains(&taught) => {
                self.words.map(|words| words.replacen(&taught, &used, 1))
            }
            _ => self.words.then(&msg!("(in {used})", "(dans {used})")),
        }
    }

    pub fn is_secret(&self) -> bool {
        self.secrecy.get() == Secrecy::Secret
    }

    /// Its control on `capture`.
    pub fn locate(&self, driver: &Driver, capture: &WindowCapture) -> Result<Found, Miss> {
        let locator = self.locator.as_ref().ok_or(Miss::Absent)?;
        let located = match locator.target().in_place {
            true => editor::locate(driver, locator.target(), capture),
            false => locator.locate(driver, capture),
        };
        let found = following::settle(driver, locator, capture, located)?;
        if driver.gate.is_about(locator) {
            driver.gate.note_sighting(capture, &found);
        }
        Ok(found)
    }
}
