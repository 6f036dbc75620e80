//! What makes two steps the same one, whatever their values.

use lea_core::text::match_key;
use lea_core::{Action, Chord, Key, Observation, Point, Role, Step, Target, Task, TaskWindow};

/// In pixels: how far a control that only its place tells apart may seem to move.
const SAME_PLACE: f32 = 14.0;

#[derive(Clone, Debug)]
pub(crate) struct StepSignature {
    window: TaskWindow,
    verb: String,
    /// One for each appearance: its name, and its place if the name does not suffice.
    looks: Vec<(String, Option<Point>)>,
}

impl StepSignature {
    pub fn of(windows: &[TaskWindow], step: &Step) -> Self {
        let is_toggle = step.target.as_ref().is_some_and(|target| target.role == Role::Checkbox);
        let (verb, has_place) = match &step.action {
            Action::Set { .. } | Action::Type { .. } => ("enter".into(), true),
            Action::Check { .. } | Action::Uncheck { .. } => ("tick".into(), true),
            // Its mark has not shown yet.
            Action::Click { .. } if is_toggle => ("tick".into(), true),
            Action::Menu { items, .. } => (format!("menu {}", match_key(&items.join(">"))), true),
            // Enter submits from whichever field was filled last.
            Action::Key { keys } => {
                let keys = keys.iter().filter(|chord| !is_tab(chord) || only_tabs(step));
                (keys.map(|chord| format!("{chord} ")).collect(), false)
            }
            Action::Scroll { up, right } => (format!("scroll {} {}", up.signum(), right.signum()), false),
            action => (action.name().into(), true),
        };
        let mut looks: Vec<_> = step.target.iter().filter(|_| has_place).flat_map(Target::looks).map(look).collect();
        if looks.is_empty() {
            looks.push(Default::default());
        }
        let (window, part) = (windows[step.place.window - 1].clone(), step.place.dialog.is_some());
        Self { window, verb: format!("{verb} {part}"), looks }
    }

    pub fn seen(observation: &Observation) -> Self {
        Self::of(&observation.windows, &observation.step)
    }

    /// Those of the steps that a person does: reading leaves no trace.
    pub fn all(task: &Task) -> Vec<Self> {
        let steps =
            task.steps.iter().filter(|step| !matches!(step.action, Action::Read { .. }) && !step.action.is_flow());
        steps.map(|step| Self::of(&task.windows, step)).collect()
    }

    pub fn is(&self, other: &StepSignature) -> bool {
        let is_like = |(name, place): &(String, Option<Point>), (other, there): &(String, Option<Point>)| {
            name == other && place.zip(*there).is_none_or(|(place, there)| place.distance(there) <= SAME_PLACE)
        };
        self.verb == other.verb
            && self.looks.iter().any(|own| other.looks.iter().any(|look| is_like(own, look)))
            && self.shares_window(other)
    }

    /// Wherever it stands. A control of a later line has the name of the first line's, or none.
    pub fn is_named_as(&self, later: &StepSignature) -> bool {
        let is_named = |(name, _): &(String, _)| name.is_empty() || self.looks.iter().any(|own| own.0 == *name);
        self.verb == later.verb && later.looks.iter().any(is_named) && self.shares_window(later)
    }

    pub fn shares_window(&self, other: &StepSignature) -> bool {
        same_window(&self.window, &other.window)
    }
}

/// A window may be named by another part of its title each time.
pub(crate) fn same_window(a: &TaskWindow, b: &TaskWindow) -> bool {
    let covers =
        |a: &TaskWindow, b: &TaskWindow| b.taught_title.iter().any(|title| a.title.matches(&title.to_string()));
    a.program.eq_ignore_ascii_case(&b.program) && (a.title == b.title || (covers(a, b) && covers(b, a)))
}

/// How many of `own` are among `others`.
pub(crate) fn shared(own: &[StepSignature], others: &[StepSignature]) -> usize {
    own.iter().filter(|signature| others.iter().any(|other| signature.is(other))).count()
}

/// It only moves the keyboard or the view, which people do as they please.
pub(crate) fn is_travel(step: &Step) -> bool {
    let is_in_a_field = step.target.as_ref().is_some_and(|own| own.role.takes_typing()) && step.effects.is_empty();
    match step.action {
        Action::Scroll { .. } => true,
        Action::Click { .. } | Action::DoubleClick {} => is_in_a_field,
        _ => only_tabs(step),
    }
}

fn only_tabs(step: &Step) -> bool {
    matches!(&step.action, Action::Key { keys } if keys.iter().all(is_tab))
}

fn is_tab(chord: &Chord) -> bool {
    chord.key == Key::Tab && !chord.modifiers.ctrl && !chord.modifiers.alt
}

fn look(target: &Target) -> (String, Option<Point>) {
    let is_on_a_row =
        target.role == Role::Row || target.hints.same_row_as_text.iter().any(|text| text.starts_with('{'));
    let name = match target.role {
        Role::Row => match_key(&format!("{} {}", target.label, target.text)),
        // Each option of an untitled group has another text.
        Role::Radio => match_key(&target.label),
        _ => match_key(target.caption()),
    };
    let needs_place = !is_on_a_row && target.role != Role::Radio && (name.is_empty() || target.has_twins);
    (name, needs_place.then(|| target.bounds.origin()))
}
