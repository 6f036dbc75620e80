//! Gives each step of a batch one of replay's stages, and carries what they know from one to the next.

use super::plan::Plan;
use super::request::Act;
use super::route::Route;
use crate::perception::cache::PerceptionCache;
use crate::perception::diff::Typed;
use crate::perception::elements::{Depth, snapshot_elements};
use crate::perception::hazard::Hazard;
use crate::perception::snapshot::{Snapshot, WindowSet};
use crate::prepared::values::Values;
use crate::replay::cue::{Cue, Pin};
use crate::replay::halt::Attempt;
use crate::replay::memory::Recollections;
use crate::replay::pace::{BRISK, CAREFUL};
use crate::replay::read_back::Entered;
use crate::replay::stage::{Keyboard, Scenery, Stage};
use crate::replay::vigil::Vigil;
use crate::replay::{Observer, Services};
use lea_core::audit::Entry;
use lea_core::{
    Action, Element, Image, LocationCache, Message, Pattern, Step, StepReport, Task, TaskWindow, WindowRef,
};
use lea_desktop::Desktop;
use std::mem::take;
use std::time::{Duration, Instant};

/// The name under which a step's text or option reaches its stage.
pub const VALUE: &str = "value";

/// A window that stirred this lately may still be moving.
const UNREST: Duration = Duration::from_millis(100);

pub struct Theatre<'a> {
    setup: &'a Services<'a>,
    backstage: &'a dyn Desktop,
    vigil: &'a Vigil,
    scenery: Scenery,
    pins: Vec<Pin>,
    typed: Vec<Typed>,
    entered: Vec<Entered>,
    digested: Option<Instant>,
    keyboard: Keyboard,
    stirred: Instant,
    /// The current step's, from 1.
    pub number: usize,
    /// The current step has sent some input.
    pub has_sent: bool,
}

pub struct WindowKind<'a> {
    pub step: &'a Step,
    pub plan: &'a Plan,
    pub route: Route,
    pub words: Message,
    pub is_approved: bool,
    pub is_judged: bool,
}

impl<'a> Theatre<'a> {
    pub fn new(setup: &'a Services, backstage: &'a dyn Desktop, vigil: &'a Vigil, scenery: Scenery) -> Self {
        let (pins, typed, entered, digested) = Default::default();
        Self {
            setup,
            backstage,
            vigil,
            scenery,
            pins,
            typed,
            entered,
            digested,
            keyboard: Keyboard::AsTaught,
            stirred: Instant::now().checked_sub(UNREST).unwrap_or_else(Instant::now),
            number: 1,
            has_sent: false,
        }
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.scenery.snapshot
    }

    pub fn window_set(&self) -> &WindowSet {
        &self.scenery.window_set
    }

    pub fn elements(&self, depth: Depth) -> Vec<Element> {
        snapshot_elements(self.backstage, &self.scenery.perception, &self.scenery.snapshot, depth)
    }

    pub fn into_sight(self) -> PerceptionCache {
        self.scenery.perception
    }

    pub fn forget_entries(&mut self) {
        self.entered.clear();
    }

    /// Lets the form take in what it was given, and trusts nothing that was read before.
    pub fn refresh(&mut self) -> Attempt<()> {
        std::thread::sleep(self.digested.map_or(Duration::ZERO, |time| time.saturating_duration_since(Instant::now())));
        self.watch(|stage| stage.settle(CAREFUL.aftermath))?;
        self.scenery.perception.trees.forget();
        Ok(())
    }

    /// Those that opened under the last field would hold the person's keyboard.
    pub fn dismiss_suggestions(&mut self, is_real: bool) -> Attempt<()> {
        let desktop = if is_real { self.setup.desktop } else { self.backstage };
        self.on_stage(desktop, &idle(), "", Cue::default(), |stage| {
            stage.settle(CAREFUL.quiet)?;
            stage.dismiss_suggestions(&WindowRef::window(1))
        })
    }

    /// A stage on which nothing is sent.
    pub fn watch<T>(&mut self, work: impl FnOnce(&mut Stage) -> Attempt<T>) -> Attempt<T> {
        self.on_stage(self.backstage, &idle(), "", Cue::default(), |stage| {
            let outcome = work(stage)?;
            stage.give_way().map(|()| outcome)
        })
    }

    /// Also gives what the door took for a hazard, if it refused.
    pub fn play<T>(
        &mut self,
        role: WindowKind,
        work: impl FnOnce(&mut Stage) -> Attempt<T>,
    ) -> (Attempt<T>, Option<Hazard>) {
        let is_real = role.route == Route::Foreground;
        let value = if let Act::Write { text, .. } | Act::Select(text) = &role.plan.act { text.as_str() } else { "" };
        self.pins.extend(role.plan.pin.clone());
        let cue = Cue { words: role.words, is_judged: role.is_judged, ..Cue::default() };
        self.on_stage(if is_real { self.setup.desktop } else { self.backstage }, role.step, value, cue, |stage| {
            let is_told = role.plan.element().is_some_and(|element| element.node.is_some());
            stage.tempo = if is_real || (!is_told && stage.stirred.elapsed() < UNREST) { &CAREFUL } else { &BRISK };
            (stage.approved, stage.may_restart) = (Vec::from_iter(role.is_approved.then_some(1)), true);
            (work(stage), stage.cue.as_ref().and_then(|cue| cue.hazard.take()))
        })
    }

    fn on_stage<T>(
        &mut self,
        desktop: &dyn Desktop,
        step: &Step,
        value: &str,
        cue: Cue,
        work: impl FnOnce(&mut Stage) -> T,
    ) -> T {
        let window = TaskWindow { program: String::new(), title: Pattern::anything(), taught_title: None };
        let task = Task::new("", vec![window], Vec::new(), vec![step.clone()]);
        let (Services { catalogue, warden, brake, .. }, recall) =
            (self.setup, &|_: &str, _: &str| LocationCache::default());
        let setup = Services { desktop, recall, catalogue, warden: *warden, models: &(), brake: brake.clone() };
        let (values, memory, mut observer) = (Values::lone(VALUE, value), Recollections::load(&task, recall), Nobody);
        let mut stage = Stage::new(&setup, self.vigil, &task, &values, take(&mut self.scenery), memory, &mut observer);
        stage.lookout.accept(&stage.snapshot);
        (stage.typed, stage.entered, stage.digested) = (take(&mut self.typed), take(&mut self.entered), self.digested);
        (stage.first_number, stage.has_sent, stage.keyboard) = (self.number, true, self.keyboard.clone());
        stage.cue = Some(Cue { pins: take(&mut self.pins), ..cue });
        stage.stirred = self.stirred;
        let outcome = work(&mut stage);
        self.stirred = stage.stirred;
        let Stage { window_set, snapshot, perception, typed, entered, digested, keyboard, cue, step_was_sent, .. } =
            stage;
        (self.scenery, self.typed, self.entered, self.digested) =
            (Scenery { window_set, snapshot, perception }, typed, entered, digested);
        // An agent that sends keys with no target has said that they go wherever the keyboard is.
        self.keyboard = if keyboard == Keyboard::Unknown { Keyboard::AsTaught } else { keyboard };
        (self.pins, self.has_sent) = (cue.map(|cue| cue.pins).unwrap_or_default(), self.has_sent || step_was_sent);
        outcome
    }
}

fn idle() -> Step {
    Step::new(Action::Key { keys: Vec::new() }, WindowRef::window(1), None)
}

/// An agent learns everything from the report.
struct Nobody;

impl Observer for Nobody {
    fn step(&mut self, _: &StepReport, _: Option<Image>) {}

    fn wants_pictures(&self) -> bool {
        false
    }

    fn remark(&mut self, _: &Message) {}

    fn dialog(&mut self, _: &Entry) {}

    fn patience(&self) -> Option<Duration> {
        None
    }

    fn paused(&mut self, _: usize, _: &Message, _: &Message) {}

    fn can_confirm(&self) -> bool {
        false
    }

    fn confirms(&mut self, _: usize, _: &Message) -> bool {
        false
    }
}
