//! An agent's steps as a task, to be replayed with no model.

use super::handle::ElementHandle;
use super::messages::refuse;
use super::plan::Plan;
use crate::demonstration::effects::effects_of;
use crate::perception::cache::PerceptionCache;
use crate::perception::diff::Change;
use crate::perception::field_text::backdrop;
use crate::perception::snapshot::{Snapshot, WindowCapture};
use crate::prepared::commits::may_commit;
use crate::prepared::parameters::Parameters;
use crate::prepared::windows::NamedWindow;
use lea_core::text::fold;
use lea_core::{Action, Code, Effect, Format, Hints, ParameterKind, Pattern, Point, Result, Role, Step, Target, Task};
use lea_vision::{ParsedScreen, learn_at};
use std::rc::Rc;

/// Their pictures are kept in memory.
const MOST_STEPS: usize = 200;

/// The last batch, with those that it finishes: one that stopped at a masked field or for consent goes on in the next.
#[derive(Default)]
pub struct History {
    window: Option<NamedWindow>,
    executed_steps: Vec<ExecutedStep>,
    is_unfinished: bool,
}

/// A step that was verified.
pub struct ExecutedStep {
    pub action: Action,
    pub value: String,
    pub handle: Option<Rc<ElementHandle>>,
    pub capture: WindowCapture,
    pub after: Snapshot,
    pub end: Option<Point>,

    pub changes: Vec<Change>,
    pub shown: Option<String>,
    pub is_masked: bool,
    pub is_hazardous: bool,
}

impl ExecutedStep {
    pub fn of(plan: &Plan, after: &Snapshot) -> Self {
        let (action, value, handle, capture) =
            (plan.action.clone(), plan.value.clone(), plan.handle.clone(), plan.capture.clone());
        let (changes, shown, is_masked, is_hazardous) = Default::default();
        Self {
            action,
            value,
            handle,
            capture,
            after: after.clone(),
            end: plan.end,
            changes,
            shown,
            is_masked,
            is_hazardous,
        }
    }
}

impl History {
    pub fn extend(
        &mut self,
        window: &NamedWindow,
        executed_steps: Vec<ExecutedStep>,
        is_whole: bool,
        is_unfinished: bool,
    ) {
        let goes_on = self.is_unfinished && self.window.as_ref().is_some_and(|last| last.window.id == window.window.id);
        if !goes_on {
            self.executed_steps.clear();
        }
        // A batch that is sent again for its last step finds its fields filled, or fills them again.
        let is_redone = |old: &ExecutedStep| {
            let name = |step: &ExecutedStep| step.handle.as_ref().map(|handle| handle.element.name.clone());
            let is_state = old.action.fills_in() && !matches!(old.action, Action::Type { .. });
            is_state
                && executed_steps
                    .iter()
                    .any(|new| (&new.action, &new.value) == (&old.action, &old.value) && name(new) == name(old))
        };
        self.executed_steps.retain(|old| !is_redone(old));
        self.executed_steps.extend(executed_steps);
        if !is_whole || self.executed_steps.len() > MOST_STEPS {
            self.executed_steps.clear();
        }
        (self.window, self.is_unfinished) = (Some(window.clone()), is_unfinished && is_whole);
    }

    pub fn task(&self, name: &str, perception: &PerceptionCache) -> Result<Task> {
        let mut builder = TaskBuilder { perception, parameters: Parameters::default() };
        let steps: Vec<Step> = self.executed_steps.iter().filter_map(|executed| builder.step(executed)).collect();
        let Some(window) = self.window.as_ref().filter(|_| !self.is_unfinished && !steps.is_empty()) else {
            let next = "Send the whole task with `act`, and save it once its status is `success`.";
            return Err(refuse(
                Code::NothingVerified,
                "The last batch was not verified to its end, or changed nothing.",
                next,
            )
            .error);
        };
        let captures = self.executed_steps.iter().filter_map(|executed| executed.after.get(window.window.id));
        let titles: Vec<&str> = captures.map(WindowCapture::title).chain([window.window.title.as_str()]).collect();
        let windows = vec![window.describe(&titles, &builder.parameters.values())];
        let task = Task::new(name, windows, builder.parameters.for_task(), steps);
        task.check().map(|()| task)
    }
}

struct TaskBuilder<'a> {
    perception: &'a PerceptionCache,
    parameters: Parameters,
}

impl TaskBuilder<'_> {
    fn step(&mut self, executed: &ExecutedStep) -> Option<Step> {
        let ExecutedStep { handle, capture, .. } = executed;
        let view = self.steady_view(capture, handle.as_deref());
        let mut target = handle.as_ref().map(|handle| {
            let name = handle.element.node.as_ref().map(|_| handle.element.name.clone()).unwrap_or_default();
            Target { name, multiline: handle.element.states.multiline, ..handle.learn(&view) }
        });
        let action = self.action(executed, &view, &mut target)?;
        let place = capture.tracked.window_ref(|| Pattern::learn(capture.title(), &self.parameters.values()));
        let mut effects = effects_of(executed.changes.clone(), &self.parameters.echoes(), false);
        if matches!(action, Action::Scroll { .. } | Action::Drag { .. }) && effects.is_empty() {
            effects.push(Effect::Moved {});
        } else if matches!(action, Action::ChooseRow { highlight: Some(_), .. }) {
            effects.clear();
        }
        let commits = executed.is_hazardous || may_commit(&action, target.as_ref(), &effects);
        Some(Step { effects, commits, needs_approval: executed.is_hazardous, ..Step::new(action, place, target) })
    }

    fn action(&mut self, executed: &ExecutedStep, view: &ParsedScreen, target: &mut Option<Target>) -> Option<Action> {
        let (ExecutedStep { action, value: text, capture, .. }, element) =
            (executed, executed.handle.as_ref().map(|handle| &handle.element));
        let (name, role) = (element.map_or("", |element| &element.name), element.map(|element| element.role));
        let label = target.as_ref().map(|target| target.label.clone()).unwrap_or_default();
        let mut add = |labels: &[&str], kind: ParameterKind, value: &str| self.parameters.add(labels, kind, value);
        Some(match action {
            Action::Set { .. } | Action::Type { .. } => {
                let appends = matches!(action, Action::Type { .. });
                let parameter =
                    add(&[name], if executed.is_masked { ParameterKind::Secret } else { ParameterKind::Text }, text);
                let format = executed
                    .shown
                    .as_ref()
                    .filter(|_| !appends)
                    .and_then(|shown| Format::learn(text, shown))
                    .unwrap_or_default();
                if appends {
                    Action::Type { parameter, format, new_line: false }
                } else {
                    Action::Set { parameter, format, stays: !executed.is_masked }
                }
            }
            Action::Check { .. } | Action::Click { .. } if role == Some(Role::Radio) => {
                Action::Select { parameter: add(&[&label], ParameterKind::Option, name) }
            }
            Action::Check { .. } => Action::Check { parameter: add(&[name], ParameterKind::Tick, "yes") },
            Action::Uncheck { .. } => Action::Uncheck { parameter: add(&[name], ParameterKind::Tick, "no") },
            Action::Select { .. } if role == Some(Role::Dropdown) => {
                Action::Select { parameter: add(&[name], ParameterKind::Option, text) }
            }
            Action::Select { .. } | Action::Click { .. } | Action::DoubleClick {} if role == Some(Role::Row) => {
                let (row, cell) = (element?, target.take()?);
                let value = row.parts.iter().find(|(_, part)| part.contains(row.at())).map_or(name, |(text, _)| text);
                let line = view.line_beside(
                    cell.at,
                    capture.within(
                        row.parts
                            .iter()
                            .map(|(_, part)| *part)
                            .find(|part| part.contains(row.at()))
                            .unwrap_or(row.bounds),
                    ),
                );
                let mut cell =
                    line.map_or(cell, |line| lea_vision::learn_text(&capture.image, view, line, line.bounds.centre()));
                let (label, double) = (
                    view.header_of(cell.bounds).unwrap_or_default().to_owned(),
                    matches!(action, Action::DoubleClick {}),
                );
                let lit = executed.after.get(row.window).map(|after| backdrop(after, cell.bounds));
                let parameter = add(&[&label], ParameterKind::Row, value);
                // The row's own text and picture are this batch's data.
                cell.neighbours.retain(|near| near.down.abs() > 0.6);
                *target = Some(Target {
                    label,
                    neighbours: cell.neighbours,
                    contrast: cell.contrast,
                    hints: Hints::default(),
                    ..Target::new(Role::Row, cell.bounds, cell.at, cell.text_height)
                });
                Action::ChooseRow {
                    parameter,
                    double,
                    highlight: lit.filter(|_| !double && row.states.selected.is_some()),
                    unique: false,
                }
            }
            // What was learnt of one that opens is the arrow that was clicked.
            Action::Select { .. } | Action::Expand {} | Action::Collapse {} => Action::CLICK,
            Action::Drag { .. } => Action::Drag {
                to: Box::new(learn_at(&capture.image, view, capture.inside(executed.end?))),
                to_place: None,
            },
            Action::Hover {} => return None,
            other => other.clone(),
        })
    }

    /// Without the texts that repeat the batch's values, which will differ next time.
    fn steady_view(&self, capture: &WindowCapture, handle: Option<&ElementHandle>) -> ParsedScreen {
        let mut view = ParsedScreen::clone(&self.perception.view(capture));
        let values: Vec<String> =
            self.parameters.values().iter().map(|(_, value)| fold(value)).filter(|value| value.len() > 1).collect();
        let is_own = |line: &lea_vision::Line| handle.is_some_and(|handle| handle.target.bounds.overlaps(line.bounds));
        view.lines.retain(|line| {
            is_own(line)
                || !values
                    .iter()
                    .any(|value| fold(&line.text) == *value || (value.len() > 3 && fold(&line.text).contains(value)))
        });
        view
    }
}
