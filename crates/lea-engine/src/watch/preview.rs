//! What a step would act on, found without touching anything.

use super::{Watcher, locked};
use crate::driver::actionability::Resolved;
use crate::driver::{Command, controls};
use crate::perception::diff::changed_rects;
use crate::perception::field_text::FieldText;
use crate::perception::model_fallback::{ContinueCheck, FallbackQuery, Models};
use crate::perception::snapshot::{Snapshot, WindowCapture, WindowKind};
use crate::prepared::value_finder::ValueFinder;
use crate::prepared::values::Values;
use lea_core::text::match_key;
use lea_core::{Element, Method, Rect, Role, Step, Target, Task, WindowRef};
use lea_desktop::Window;
use lea_vision::{Candidate, Column, Found, Ranking, learn_control, locate, search};
use std::rc::Rc;

/// What a target's name is worth when it is nearly the same, and when only its neighbours tell it.
const NEARLY_NAMED: f64 = 0.85;
const NAMELESS: f64 = 0.75;
/// The part of the score that depends on the neighbours, and the support that earns all of it.
const SURROUNDINGS: f64 = 0.3;
const FULL_SUPPORT: f64 = 0.7;
const MOST_CANDIDATES: usize = 6;

/// Boxes are on the screen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preview {
    pub window: Rect,
    /// `None` if the step has no target, or it was not found.
    pub bounds: Option<Rect>,
    /// From 0, for a target that is missing, to 1: how sure the pixels make her of it.
    pub vision: f64,
    pub is_greyed: bool,
    /// It shows the step's value already.
    pub holds: bool,
    pub is_empty: bool,
    pub has_keyboard: bool,
    /// The person has tabbed to another button, which their Enter is meant for.
    pub is_bypassed: bool,
}

impl Watcher {
    /// For step `index`, from 0. `None` unless its window is watched, and nothing else has the person's attention.
    pub fn preview(&self, task: &Task, index: usize, values: &[(String, String)]) -> Option<Preview> {
        let (step, capture) = self.step_and_window(task, index, values)?;
        let window = capture.tracked.window.bounds;
        let Some(target) = &step.target else { return Some(Preview { window, vision: 1.0, ..Preview::default() }) };
        let value =
            values.iter().find(|(name, _)| Some(name.as_str()) == step.action.parameter()).map(|(_, own)| own.as_str());
        let Some((found, vision)) = self.find(&capture, target, value) else {
            return Some(Preview { window, ..Preview::default() });
        };
        let content = target.role.takes_typing().then(|| FieldText::read(&self.perception, &capture, found.bounds));
        let is_hint = found.control.as_ref().is_some_and(|field| field.states.pale);
        let holds = value.is_some_and(|value| {
            let command = Command::new(step.action.clone(), step.place.clone(), Some(Rc::new(target.clone())));
            let (command, own) = (
                Command { value: value.to_owned(), ..command },
                Resolved { capture: capture.clone(), found: found.clone() },
            );
            controls::of(&command).is_ok_and(|control| control.shows(&self.perception, &command, &own))
        });
        let extent =
            found.control.as_ref().filter(|own| own.states.checked.is_some()).map_or(found.bounds, Element::extent);
        let view = self.perception.view(&capture);
        let frame = view.control_at(found.at).filter(|own| own.role == Role::Button).map(|button| button.bounds);
        let is_in_it = |(window, field): (_, &Target)| window == capture.id() && field.bounds.overlaps(found.bounds);
        Some(Preview {
            window,
            bounds: Some(capture.placed(frame.unwrap_or(extent))),
            vision,
            is_greyed: found.greyed,
            holds,
            is_empty: content.is_some_and(|own| own.is_empty() || is_hint),
            has_keyboard: self.segment.field().is_some_and(is_in_it),
            is_bypassed: self.has_tabbed_past(&capture, found.bounds),
        })
    }

    /// What the `read` step `index` would give now, if that is certain.
    pub fn read(&self, task: &Task, index: usize, known: &[(String, String)]) -> Option<String> {
        let (step, mut values) = (self.placed(task, index)?, Values::taught(task));
        values.assume(known);
        let locate =
            &|capture: &WindowCapture, target: &Target| locate(&mut self.perception.parser(), &capture.image, target);
        let lookup =
            ValueFinder { perception: &self.perception, values: &values, opening: &Snapshot::default(), locate };
        let (capture, span) = lookup.span(&self.snapshot(), &step).ok()?;
        span.certain(&capture.image, task.parameter(step.action.parameter()?)?.value.as_deref().unwrap_or_default())
    }

    /// The other controls that step `index` might mean, nearest first, each with its box on the screen.
    pub fn candidates(&self, task: &Task, index: usize, values: &[(String, String)]) -> Vec<(Rect, Target)> {
        let Some((Step { target: Some(target), .. }, capture)) = self.step_and_window(task, index, values) else {
            return Vec::new();
        };
        let now = self.find(&capture, &target, None).map(|(found, _)| found.bounds);
        let mut view = lea_vision::ParsedScreen::clone(&self.perception.view(&capture));
        view.lines.retain(|line| values.iter().all(|(_, value)| value.len() < 4 || !line.text.contains(value)));
        let is_alike = |own: &&Element| {
            own.role == target.role && own.role != Role::Row && !now.is_some_and(|now| now.overlaps(own.bounds))
        };
        let mut controls: Vec<&Element> = view.controls.iter().filter(is_alike).collect();
        controls.sort_by_key(|own| own.bounds.gap(now.unwrap_or(target.bounds)) as i32);
        let learn = |own: &Element| {
            (capture.placed(own.extent()), learn_control(&capture.image, &view, own, own.bounds.centre()))
        };
        controls.into_iter().take(MOST_CANDIDATES).map(learn).collect()
    }

    /// The model's share of confidence in the control that was found for step `index`.
    pub fn second_opinion(
        &self,
        models: &dyn Models,
        task: &Task,
        index: usize,
        values: &[(String, String)],
        go_on: ContinueCheck,
    ) -> Option<f64> {
        let (step, capture) = self.step_and_window(task, index, values)?;
        let (target, image) = (step.target?, &*capture.image);
        let (found, _) = self.find(&capture, &target, None)?;
        FallbackQuery { models, image, veiled: image, view: &self.perception.view(&capture), go_on }
            .vouch_for(&target, found.bounds)
    }

    /// Whether all of `task`'s windows are watched.
    pub fn covers(&self, task: &Task) -> bool {
        self.windows_of(task).is_some()
    }

    /// The watched window that is each of `task`'s, with its number.
    pub(super) fn windows_of(&self, task: &Task) -> Option<Vec<(usize, Window)>> {
        let (snapshot, mut found) = (self.snapshot(), Vec::<(usize, Window)>::new());
        for wanted in &task.windows {
            let mut fitting = snapshot.parts(WindowKind::Named).map(|capture| &capture.tracked).filter(|own| {
                own.window.program.eq_ignore_ascii_case(&wanted.program)
                    && wanted.title.matches(&own.window.title)
                    && found.iter().all(|(number, _)| *number != own.number)
            });
            // Between two that fit, the person is at work in the one in front.
            let front = fitting.next()?;
            found.push((front.number, front.window.clone()));
        }
        Some(found)
    }

    /// The step, with its window counted among the watched ones.
    fn placed(&self, task: &Task, index: usize) -> Option<Step> {
        let step = task.steps.get(index)?;
        let (window, _) = *self.windows_of(task)?.get(step.place.window - 1)?;
        Some(Step { place: WindowRef { window, ..step.place.clone() }, ..step.clone() })
    }

    fn step_and_window(&self, task: &Task, index: usize, values: &[(String, String)]) -> Option<(Step, WindowCapture)> {
        let (mut step, snapshot, mut known) = (self.placed(task, index)?, self.snapshot(), Values::taught(task));
        known.assume(values);
        step.target.iter_mut().flat_map(|target| target.hints.texts_mut()).for_each(|text| *text = known.fill(text));
        let (capture, focused) = (snapshot.at(&step.place).first().copied()?.clone(), locked(&self.capturer).focused?);
        // An Enter is meant for the menu or the message that is open.
        let is_in_the_way = |other: &&WindowCapture| other.tracked.part != WindowKind::Named;
        let mut in_front = snapshot.0.iter().skip_while(|other| other.id() != capture.id()).skip(1);
        let is_asked =
            snapshot.get(focused)?.tracked.part == WindowKind::Named || focused == capture.id() || step.place.popup;
        (is_asked && in_front.find(is_in_the_way).is_none()).then_some((step, capture))
    }

    fn find(&self, capture: &WindowCapture, target: &Target, value: Option<&str>) -> Option<(Found, f64)> {
        let view = self.perception.view(capture);
        if target.role == Role::Row {
            let column = Column::find(&capture.image, &view, target, None);
            let cells = column.cells.iter().map(|cell| cell.bounds).reduce(Rect::union);
            let row = value.and_then(|value| column.pick(value, &target.text).ok());
            return Some((row.or(cells.map(|all| Found::text(all, view.text_height)))?, 1.0));
        }
        let search = search(&mut self.perception.parser(), &capture.image, target);
        let (mut found, winner) =
            (search.outcome.ok()?, search.candidates.iter().find(|own| own.ranking == Ranking::Won)?);
        if let Some((radio, value)) = found.control.as_ref().filter(|own| own.role == Role::Radio).zip(value) {
            let option = view.radio_group(radio).into_iter().find(|own| match_key(own.text()) == match_key(value))?;
            found = Found { bounds: option.bounds, control: Some(option.clone()), ..found };
        }
        Some((found, vision(target, winner)))
    }

    fn has_tabbed_past(&self, now: &WindowCapture, target: Rect) -> bool {
        let recording = self.recording();
        let last = recording.gestures.len().checked_sub(1).filter(|last| recording.gestures[*last].kind.is_tab());
        let Some(before) = last.and_then(|last| recording.capture(recording.before(last), now.id())) else {
            return false;
        };
        let (areas, view) = (changed_rects(&before, now), self.perception.view(now));
        let mut others = view.controls.iter().filter(|own| own.role == Role::Button && !own.bounds.overlaps(target));
        others.any(|button| areas.iter().any(|area| area.overlaps(button.bounds)))
    }
}

fn vision(target: &Target, winner: &Candidate) -> f64 {
    let has_name = target.looks().all(|look| !look.caption().is_empty() || look.role == Role::Icon);
    let name = match winner.method {
        Method::SimilarText => NEARLY_NAMED,
        Method::Neighbours if has_name => NAMELESS,
        _ => 1.0,
    };
    let support = match target.looks().any(|look| look.neighbours.is_empty()) {
        true => 1.0,
        false => (f64::from(winner.evidence.proximity) / FULL_SUPPORT).min(1.0),
    };
    name * (1.0 - SURROUNDINGS + SURROUNDINGS * support)
}
