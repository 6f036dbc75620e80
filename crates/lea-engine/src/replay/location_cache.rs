//! Finds a step's target where it was last time, and learns from how each step ends.

use crate::driver::actionability::Resolved;
use crate::driver::{Driver, Locator, Outcome, Recall};
use crate::perception::a11y;
use crate::perception::snapshot::WindowCapture;
use crate::prepared::values::Values;
use lea_core::audit::Event;
use lea_core::text::same_caption;
use lea_core::{
    Action, CachedLocation, Code, ErrorKind, Healing, LocationCache, Method, Point, Role, Step, StepStatus, Target,
    Task, msg,
};
use lea_vision::{Found, Miss, locate, recall, shows_landmarks, trace};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

/// The targets of a task's steps. Steps with the same one share it.
pub(super) struct Targets {
    locators: Vec<Option<Rc<TaughtLocator>>>,
    /// For each step, what its memory is filed under.
    keys: Vec<Option<String>>,
    caches: HashMap<String, LocationCache>,
    changed: Vec<String>,
}

/// What a person or a model showed for the target of a step, counted from 0.
pub(super) struct ShownControl {
    pub step: usize,
    pub look: Target,
    /// Otherwise it is one more appearance.
    pub replaces: bool,
}

pub(super) struct TaughtLocator {
    target: Target,
    /// The appearances that it was shown or proposed in during this run, the latest last.
    shown: RefCell<Vec<Target>>,
    /// A person has shown another control in its place, so only that one is looked for.
    is_replaced: Cell<bool>,
    trusted: Vec<CachedLocation>,
    /// A hash of its list, if that was found not to scroll.
    whole_list: Cell<Option<u64>>,
    /// The last answer, since one picture is often asked about several times.
    latest: RefCell<Option<(u64, Result<Found, Miss>)>>,
}

impl Targets {
    /// `steps` have this run's values in their hints, and `stored` are the same steps as `task` keeps them.
    pub fn load<'s>(task: &Task, stored: impl Iterator<Item = &'s Step>, steps: &[Step], recall: Recall) -> Self {
        let keys: Vec<Option<String>> = stored.map(|step| task.memory_key(step)).collect();
        let caches: HashMap<_, _> = keys.iter().flatten().map(|key| (key.clone(), recall(&task.name, key))).collect();
        let mut locators: Vec<Option<Rc<TaughtLocator>>> = Vec::new();
        for (step, key) in steps.iter().zip(&keys) {
            let same =
                keys.iter().zip(&locators).find(|(other, _)| *other == key).and_then(|(_, locator)| locator.clone());
            let trusted = || key.iter().flat_map(|key| caches[key].trusted()).cloned().collect();
            locators.push(same.or_else(|| Some(Rc::new(TaughtLocator::new(step.target.clone()?, trusted())))));
        }
        Self { locators, keys, caches, changed: Vec::new() }
    }

    pub fn locator(&self, index: usize) -> Option<&Rc<TaughtLocator>> {
        self.locators[index].as_ref()
    }

    /// The longest that the application has lately taken to answer step `index`, in runs where that was verified.
    pub fn slowest_answer(&self, index: usize) -> Option<Duration> {
        self.caches.get(self.keys[index].as_ref()?)?.slowest_answer()
    }

    /// Step `index` now means `target`, since its hints name the values of another turn.
    pub fn renew(&mut self, index: usize, target: Target) {
        let trusted = self.keys[index].iter().flat_map(|key| self.caches[key].trusted()).cloned().collect();
        self.locators[index] = Some(Rc::new(TaughtLocator::new(target, trusted)));
    }

    pub fn shown(&self) -> Vec<ShownControl> {
        let each = |(step, own): (usize, &Rc<TaughtLocator>)| {
            let (looks, replaces) = (own.shown.borrow().clone(), own.is_replaced.get());
            looks.into_iter().map(move |look| ShownControl { step, look, replaces })
        };
        self.locators
            .iter()
            .enumerate()
            .filter_map(|(index, own)| Some((index, own.as_ref()?)))
            .flat_map(each)
            .collect()
    }

    pub fn take_changed(&mut self) -> Vec<(String, LocationCache)> {
        self.changed.iter().filter_map(|key| self.caches.remove_entry(key)).collect()
    }

    /// Counts step `index` for or against its target's memory. Says whether the target had moved.
    pub fn learn(
        &mut self,
        driver: &Driver,
        (index, step): (usize, &Step),
        values: &Values,
        (outcome, answered_in): (&Outcome, Option<Duration>),
    ) -> Option<Healing> {
        let (locator, key) = (self.locators[index].clone()?, self.keys[index].clone()?);
        // Only the first line is where its target was taught.
        (step.pitch == 0 || values.line() == Some(0)).then_some(())?;
        let (target, what) = (&locator.target, locator.target.in_words());
        let Some(Resolved { capture, found }) = driver.gate.sighting() else {
            if outcome.as_ref().is_err_and(|error| error.is_lost()) {
                driver.note(Event::TargetFailed, msg!("Not found: {what}.", "Introuvable : {what}."));
            }
            return None;
        };
        let (cache, Point { x, y }) = (self.caches.get_mut(&key)?, found.at);
        match outcome {
            Ok(StepStatus::Verified)
                if found.method != Method::Correction && !matches!(step.action, Action::Scroll { .. }) =>
            {
                // Where in a control the person clicked says nothing of its place.
                let taught = target.looks().map(|look| look.bounds.origin() + (found.at - found.bounds.origin()));
                let nearest = taught.min_by_key(|at| at.distance(found.at) as i32).unwrap_or(target.at);
                let from = cache.moved_from(nearest, found.at).filter(|_| !target.is_record());
                cache.succeed(locator.location(driver, values, &capture, &found));
                answered_in.into_iter().for_each(|took| cache.note_answer(took));
                self.changed.push(key);
                if found.method != Method::Memory && !target.is_record() {
                    driver
                        .note(Event::TargetLearnt, msg!("Learnt: {what}, at {x},{y}.", "Appris : {what}, en {x},{y}."));
                }
                from.map(|from| Healing { target: what, from, to: found.at })
            }
            Err(error)
                if driver.gate.was_sent()
                    && error.error.kind != ErrorKind::Interrupted
                    && error.code() != Code::TakenOver =>
            {
                let text = msg!("The step failed on {what}, at {x},{y}.", "L'étape a échoué sur {what}, en {x},{y}.");
                driver.note(Event::TargetFailed, text);
                cache.fail(if target.is_record() { target.at } else { found.at });
                self.changed.push(key);
                None
            }
            _ => None,
        }
    }
}

impl TaughtLocator {
    fn new(target: Target, trusted: Vec<CachedLocation>) -> Self {
        Self {
            target,
            trusted,
            shown: RefCell::default(),
            is_replaced: Cell::default(),
            whole_list: Cell::default(),
            latest: RefCell::default(),
        }
    }

    /// For the start of a step: a tree may have changed with nothing drawn.
    pub fn refresh(&self) {
        self.latest.take();
        self.whole_list.take();
    }

    pub fn add_appearance(&self, appearance: Target) {
        self.shown.borrow_mut().push(appearance);
        self.latest.take();
    }

    pub fn replace_by(&self, control: Target) {
        self.is_replaced.set(true);
        self.add_appearance(control);
    }

    pub fn drop_last_appearance(&self) {
        self.shown.borrow_mut().pop();
        self.is_replaced.set(false);
        self.latest.take();
    }

    /// Whether `capture` is as it was when the step worked before.
    pub fn knows(&self, driver: &Driver, capture: &WindowCapture) -> bool {
        let is_shown =
            |known: &CachedLocation| shows_landmarks(&mut driver.perception().control_parser(), &capture.image, known);
        if self.target.role == Role::Row || self.has_twins() {
            return self.trusted.iter().any(is_shown);
        }
        // Some controls are only recognised with the whole window around them.
        let is_as_before = |found: Found| {
            found.method == Method::Memory || self.trusted.iter().any(|known| known.is_at(found.at) && is_shown(known))
        };
        !self.trusted.is_empty() && self.locate(driver, capture).is_ok_and(is_as_before)
    }

    fn has_twins(&self) -> bool {
        self.target.looks().any(|look| look.has_twins)
    }

    /// From memory if the pixels bear that out, and otherwise by a search. A twin is never taken from memory: its
    /// double could be anywhere.
    fn search(&self, driver: &Driver, capture: &WindowCapture) -> Result<Found, Miss> {
        if let Some(control) = self.shown.borrow().last().filter(|_| self.is_replaced.get()) {
            return locate(&mut driver.perception().parser(), &capture.image, control);
        }
        let (perception, mut trusted) = (driver.perception(), self.trusted.iter().filter(|_| !self.has_twins()));
        if let Some(found) =
            trusted.find_map(|known| recall(&mut perception.control_parser(), &capture.image, &self.target, known))
        {
            return Ok(found);
        }
        let mut target = self.target.clone();
        self.shown.borrow().iter().for_each(|look| target.add_appearance(look.clone()));
        let seen = locate(&mut perception.parser(), &capture.image, &target);
        seen.or_else(|miss| a11y::locate(perception, driver.desktop, capture, &target, miss))
    }

    fn location(&self, driver: &Driver, values: &Values, capture: &WindowCapture, found: &Found) -> CachedLocation {
        let known = self.trusted.iter().find(|known| found.method == Method::Memory && known.at == found.at);
        known.cloned().unwrap_or_else(|| {
            let is_data = |text: &str| values.is_repeated_in(text) || driver.redactor.shows_secret(text);
            let seen = trace(&capture.image, &driver.view(capture), &self.target, found, &is_data);
            // Only its screen is remembered of a target that is somewhere else each time.
            let at = if self.target.is_record() { self.target.at } else { seen.at };
            CachedLocation { at, whole_list: self.whole_list.get(), ..seen }
        })
    }
}

impl Locator for TaughtLocator {
    fn target(&self) -> &Target {
        &self.target
    }

    fn locate(&self, driver: &Driver, capture: &WindowCapture) -> Result<Found, Miss> {
        let known = self.latest.take().filter(|(picture, _)| *picture == capture.fingerprint);
        let outcome = known.map_or_else(|| self.search(driver, capture), |(_, outcome)| outcome);
        self.latest.replace(Some((capture.fingerprint, outcome.clone())));
        outcome
    }

    fn other_caption(&self, driver: &Driver, Resolved { capture, found }: &Resolved) -> Option<String> {
        let shown = self.shown.borrow();
        let is_it = |look: &&Target| {
            let alone = Target { appearances: Vec::new(), ..(*look).clone() };
            locate(&mut driver.perception().parser(), &capture.image, &alone)
                .is_ok_and(|own| own.bounds.overlaps(found.bounds))
        };
        let others = shown.iter().rev().chain(&self.target.appearances);
        let other = others.filter(|look| !same_caption(look.caption(), self.target.caption())).find(is_it)?;
        (self.is_replaced.get() || !is_it(&&self.target)).then(|| other.caption().to_owned())
    }

    fn is_whole_list(&self, rows: u64) -> bool {
        self.trusted.iter().any(|known| known.whole_list == Some(rows))
    }

    fn note_whole_list(&self, rows: Option<u64>) {
        self.whole_list.set(rows);
    }
}
