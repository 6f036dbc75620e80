//! An agent's steps in the words of a task: for the stage that sends them, and to be replayed with no model.

use super::messages::refuse;
use super::plan::Plan;
use super::request::{Act, AgentStep};
use super::theatre::VALUE;
use crate::compile::{Parameters, effects_of, may_commit};
use crate::perception::cache::PerceptionCache;
use crate::perception::diff::Change;
use crate::perception::snapshot::{Snapshot, WindowCapture, WindowKind};
use crate::prepared::windows::NamedWindow;
use crate::replay::cue::Pin;
use crate::replay::rows::backdrop;
use lea_core::text::fold;
use lea_core::{
    Action, Button, Code, Effect, Format, Hints, ParameterKind, Pattern, Point, Result, Role, Step, Target, Task,
    WindowRef,
};
use lea_vision::{ParsedScreen, learn_at};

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
    pub act: Act,
    pub pin: Option<Pin>,
    pub capture: WindowCapture,
    pub after: Snapshot,
    pub end: Option<Point>,
    pub is_context_menu: bool,
    pub changes: Vec<Change>,
    pub shown: Option<String>,
    pub is_masked: bool,
    pub is_hazardous: bool,
}

impl ExecutedStep {
    pub fn of(order: &AgentStep, plan: &Plan, after: &Snapshot) -> Self {
        let (act, pin, capture, after) = (plan.act.clone(), plan.pin.clone(), plan.capture.clone(), after.clone());
        let is_context_menu = matches!(act, Act::Menu(_)) && order.selector.is_some();
        let (changes, shown, is_masked, is_hazardous) = Default::default();
        Self { act, pin, capture, after, end: plan.end, is_context_menu, changes, shown, is_masked, is_hazardous }
    }
}

/// The step that a stage is given.
pub fn draft(plan: &Plan) -> Step {
    let action = action(&plan.act, VALUE.to_owned()).unwrap_or(Action::Click { ctrl: false, shift: false });
    let step =
        Step::new(action, place(&plan.capture, Pattern::anything()), plan.pin.as_ref().map(|pin| pin.target.clone()));
    let only_moves = matches!(plan.act, Act::Hover | Act::Focus | Act::Unfold(_));
    Step { commits: !only_moves && may_commit(&step), ..step }
}

fn place(capture: &WindowCapture, title: Pattern) -> WindowRef {
    let part = capture.tracked.part;
    WindowRef { window: 1, dialog: (part == WindowKind::Dialog).then_some(title), popup: part == WindowKind::Popup }
}

/// `None` for what a task has no step for.
fn action(act: &Act, parameter: String) -> Option<Action> {
    Some(match act {
        Act::Click { button: Button::Right, .. } => Action::RightClick {},
        Act::Click { count: 2, .. } => Action::DoubleClick {},
        Act::Click { .. } | Act::Unfold(_) | Act::Focus => Action::Click { ctrl: false, shift: false },
        Act::Write { appends: true, .. } => Action::Type { parameter, format: Format::AsTyped, new_line: false },
        Act::Write { .. } => Action::Set { parameter, format: Format::AsTyped, stays: true },
        Act::Tick(true) => Action::Check { parameter },
        Act::Tick(false) => Action::Uncheck { parameter },
        Act::Select(_) => Action::Select { parameter },
        Act::Menu(items) => Action::Menu { items: items.clone() },
        Act::Key(chord) => Action::Key { keys: vec![*chord] },
        Act::Scroll(notches) => Action::Scroll { up: notches.y, right: notches.x },
        Act::Drag(_) | Act::Hover | Act::Wait { .. } => return None,
    })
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
            let name = |step: &ExecutedStep| step.pin.as_ref().map(|pin| pin.element.name.clone());
            let is_state = matches!(old.act, Act::Write { appends: false, .. } | Act::Tick(_) | Act::Select(_));
            is_state && executed_steps.iter().any(|new| new.act == old.act && name(new) == name(old))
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
        let steps: Vec<Step> = self.executed_steps.iter().flat_map(|executed| builder.steps(executed)).collect();
        let Some(window) = self.window.as_ref().filter(|_| !self.is_unfinished && !steps.is_empty()) else {
            let next = "Send the whole task with `act`, and save it once its status is `success`.";
            return Err(refuse(
                Code::NothingVerified,
                "The last batch was not verified to its end, or changed nothing.",
                next,
            )
            .error);
        };
        let scenes = self.executed_steps.iter().filter_map(|executed| executed.after.get(window.window.id));
        let titles: Vec<&str> = scenes.map(WindowCapture::title).chain([window.window.title.as_str()]).collect();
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
    fn steps(&mut self, executed: &ExecutedStep) -> Vec<Step> {
        let ExecutedStep { act, pin, capture, .. } = executed;
        let view = self.steady_view(capture, pin.as_ref());
        let mut target = pin.as_ref().map(|pin| {
            let name = pin.element.node.as_ref().map(|_| pin.element.name.clone()).unwrap_or_default();
            Target { name, multiline: pin.element.states.multiline, ..pin.learn(&view) }
        });
        let Some(action) = self.action(executed, &view, &mut target) else { return Vec::new() };
        let place = place(capture, Pattern::learn(capture.title(), &self.parameters.values()));
        let mut effects = effects_of(executed.changes.clone(), &self.parameters.echoes(), false);
        if matches!(act, Act::Scroll(_) | Act::Drag(_)) && effects.is_empty() {
            effects.push(Effect::Moved {});
        } else if matches!(action, Action::ChooseRow { highlight: Some(_), .. }) {
            effects.clear();
        }
        let opening = executed.is_context_menu.then(|| Step {
            effects: vec![Effect::MenuOpened {}],
            ..Step::new(Action::RightClick {}, place.clone(), target.take())
        });
        let step = Step { effects, needs_approval: executed.is_hazardous, ..Step::new(action, place, target) };
        opening.into_iter().chain([Step { commits: step.needs_approval || may_commit(&step), ..step }]).collect()
    }

    fn action(&mut self, executed: &ExecutedStep, view: &ParsedScreen, target: &mut Option<Target>) -> Option<Action> {
        let (ExecutedStep { act, capture, .. }, element) = (executed, executed.pin.as_ref().map(|pin| &pin.element));
        let (name, role) = (element.map_or("", |element| &element.name), element.map(|element| element.role));
        let label = target.as_ref().map(|target| target.label.clone()).unwrap_or_default();
        let mut add = |labels: &[&str], kind: ParameterKind, value: &str| self.parameters.add(labels, kind, value);
        Some(match act {
            Act::Write { text, appends } => {
                let parameter =
                    add(&[name], if executed.is_masked { ParameterKind::Secret } else { ParameterKind::Text }, text);
                let format = executed
                    .shown
                    .as_ref()
                    .filter(|_| !appends)
                    .and_then(|shown| Format::learn(text, shown))
                    .unwrap_or_default();
                if *appends {
                    Action::Type { parameter, format, new_line: false }
                } else {
                    Action::Set { parameter, format, stays: !executed.is_masked }
                }
            }
            Act::Tick(true) | Act::Click { count: 1, button: Button::Left } if role == Some(Role::Radio) => {
                Action::Select { parameter: add(&[&label], ParameterKind::Option, name) }
            }
            Act::Tick(wanted) => action(act, add(&[name], ParameterKind::Tick, if *wanted { "yes" } else { "no" }))?,
            Act::Select(option) if role == Some(Role::Dropdown) => {
                action(act, add(&[name], ParameterKind::Option, option))?
            }
            Act::Select(_) | Act::Click { button: Button::Left, .. } if role == Some(Role::Row) => {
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
                    matches!(act, Act::Click { count: 2, .. }),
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
            Act::Select(_) => action(&Act::CLICK, String::new())?,
            Act::Drag(_) => Action::Drag {
                to: Box::new(learn_at(&capture.image, view, capture.inside(executed.end?))),
                to_place: None,
            },
            _ => action(act, String::new())?,
        })
    }

    /// Without the texts that repeat the batch's values, which will differ next time.
    fn steady_view(&self, capture: &WindowCapture, pin: Option<&Pin>) -> ParsedScreen {
        let mut view = ParsedScreen::clone(&self.perception.view(capture));
        let values: Vec<String> =
            self.parameters.values().iter().map(|(_, value)| fold(value)).filter(|value| value.len() > 1).collect();
        let is_own = |line: &lea_vision::Line| pin.is_some_and(|pin| pin.target.bounds.overlaps(line.bounds));
        view.lines.retain(|line| {
            is_own(line)
                || !values
                    .iter()
                    .any(|value| fold(&line.text) == *value || (value.len() > 3 && fold(&line.text).contains(value)))
        });
        view
    }
}
