//! Follows the person through the known routines, and judges what was suggested by what they then did.

use crate::autonomy::push;
use crate::progress::{KnownRoutine, RoutineProgress, was_refused};
use crate::signature::{StepSignature, is_travel};
use crate::suggestion::{Screen, Suggestion, compose};
use lea_core::{Mode, Observation, ParameterKind, Task, TrustRecord};

/// A routine is given up after this many other steps in a row, or this many milliseconds.
const MOST_OFF_ROUTINE: usize = 12;
const LONGEST_BREAK: i64 = 10 * 60 * 1000;
const HABIT: usize = 10;

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Judged {
        task: String,
        agreed: bool,
    },
    /// A value that Léa read was not the one that the person entered.
    Misread {
        task: String,
        parameter: String,
    },
    /// `None` when it was given up.
    Ended {
        task: String,
        finish: Option<Completion>,
    },
}

#[derive(Debug, PartialEq)]
pub struct Completion {
    values: Vec<(String, String)>,
    began: i64,
    seconds_by_hand: Option<f64>,
}

#[derive(Default)]
pub struct Predictor {
    routines: Vec<KnownRoutine>,
    in_progress: Vec<RoutineProgress>,
    /// The time of the last step that was heard.
    latest: i64,
    /// Those that wait for a verdict, each with when it showed.
    shown: Vec<(Suggestion, i64)>,
}

impl Predictor {
    /// `is_kept` tells the known routines that stay, and `new` takes the place of any of its name.
    pub fn update_routines(&mut self, is_kept: impl Fn(&str) -> bool, new: Vec<KnownRoutine>) {
        self.routines.retain(|known| is_kept(&known.task.name));
        for new in new {
            let Some(old) = self.routines.iter_mut().find(|old| old.task.name == new.task.name) else {
                self.routines.push(new);
                continue;
            };
            self.in_progress
                .retain_mut(|own| own.task != new.task.name || (new.is_followed() && own.follow(old, &new)));
            self.shown.retain(|(suggestion, _)| suggestion.task != new.task.name || old.task.steps == new.task.steps);
            *old = new;
        }
        self.in_progress.retain(|progress| is_kept(&progress.task));
        self.shown.retain(|(suggestion, _)| is_kept(&suggestion.task));
    }

    pub fn routines(&self) -> &[KnownRoutine] {
        &self.routines
    }

    pub fn known(&self, task: &str) -> Option<&KnownRoutine> {
        self.routines.iter().find(|known| known.task.name == task)
    }

    /// A step whose meaning is settled.
    pub fn observe(&mut self, seen: &Observation) -> Vec<Outcome> {
        let mut outcomes = self.judge(seen);
        outcomes.extend(advance(&self.routines, &mut self.in_progress, seen));
        self.latest = seen.time;
        outcomes
    }

    /// What to suggest. `open` are the steps since the last one that was heard, as they look for now.
    pub fn suggestion(&self, open: &[Observation], now: i64, screen: &dyn Screen) -> Option<Suggestion> {
        let mut in_progress = self.in_progress.clone();
        open.iter().for_each(|seen| drop(advance(&self.routines, &mut in_progress, seen)));
        let rank = |progress: &RoutineProgress| (progress.moved, progress.count());
        let seen = |progress: &RoutineProgress| self.known(&progress.task).map(|known| known.trust.observations);
        let may_offer = |own: &&RoutineProgress| self.known(&own.task).is_some_and(|known| known.mode != Mode::Shadow);
        let best = in_progress.iter().filter(may_offer).max_by_key(|progress| (rank(progress), seen(progress)))?;
        let basis = open.iter().rfind(|seen| !is_travel(&seen.step)).map_or(self.latest, |seen| seen.time);
        let mut suggestion = compose(self.known(&best.task)?, best.clone(), basis, screen)?;
        suggestion.is_sure &=
            best.off_routine == 0 && in_progress.iter().filter(|other| rank(other) == rank(best)).count() == 1;
        (now - best.moved <= LONGEST_BREAK).then_some(suggestion)
    }

    /// The person can see it from `now`.
    pub fn show(&mut self, suggestion: &Suggestion, now: i64) {
        if self.shown.last().is_none_or(|(last, _)| !last.is(suggestion)) {
            push(&mut self.shown, (suggestion.clone(), now), 100);
        }
    }

    /// It was answered in words, so what the person does next says nothing of it.
    pub fn withdraw(&mut self, suggestion: &Suggestion) {
        self.shown.retain(|(other, _)| other.basis != suggestion.basis);
    }

    pub fn is_in_progress(&self, task: &str) -> bool {
        self.in_progress.iter().any(|progress| progress.task == task)
    }

    /// After a stop, nobody knows how far the routine has got.
    pub fn give_up(&mut self, task: &str) {
        self.in_progress.retain(|progress| progress.task != task);
    }

    fn judge(&mut self, seen: &Observation) -> Vec<Outcome> {
        let is_before = |(suggestion, _): &(Suggestion, i64)| suggestion.basis < seen.time;
        let latest = self
            .shown
            .iter()
            .rfind(|own| is_before(own) && own.1 <= seen.time)
            .map(|(suggestion, _)| suggestion.clone());
        let signature = StepSignature::seen(seen);
        let offered = latest
            .as_ref()
            .and_then(|suggestion| Some((suggestion, &self.known(&suggestion.task)?.signatures[suggestion.step])));
        let is_it = offered.is_some_and(|(_, offered)| offered.is(&signature));
        let mut outcomes = Vec::new();
        if is_travel(&seen.step) && !is_it {
            return outcomes;
        }
        // Work in another window is an interruption, and no answer.
        if let Some((suggestion, _)) = offered.filter(|(_, offered)| offered.shares_window(&signature)) {
            let differs = suggestion.value.as_deref().zip(seen.value()).is_some_and(|(own, theirs)| own != theirs);
            let task = suggestion.task.clone();
            if let Some(parameter) = suggestion.read.clone().filter(|_| is_it && differs) {
                outcomes.push(Outcome::Misread { task: task.clone(), parameter });
            }
            outcomes.push(Outcome::Judged { task, agreed: is_it && !differs });
        }
        self.shown.retain(|own| !is_before(own));
        outcomes
    }
}

fn advance(routines: &[KnownRoutine], in_progress: &mut Vec<RoutineProgress>, seen: &Observation) -> Vec<Outcome> {
    let (signature, mut outcomes, mut moved) = (StepSignature::seen(seen), Vec::new(), Vec::new());
    let given_up = |task: &str| Outcome::Ended { task: task.to_owned(), finish: None };
    for known in routines.iter().filter(|known| known.is_followed()) {
        let own = in_progress.iter().position(|progress| progress.task == known.task.name);
        let going_on = own.filter(|at| seen.time - in_progress[*at].moved <= LONGEST_BREAK);
        let going_on = going_on.and_then(|at| Some((at, in_progress[at].place_of(known, &signature, &seen.step)?)));
        if let Some((at, index)) = going_on {
            moved.push((known, in_progress.remove(at), index));
        } else if let Some(index) = known.opening(&signature) {
            outcomes.extend(own.map(|at| given_up(&in_progress.remove(at).task)));
            moved.push((known, RoutineProgress::new(known, seen.time), index));
        }
    }
    in_progress.retain_mut(|progress| {
        progress.off_routine += usize::from(!is_travel(&seen.step));
        // Routines that begin alike part here.
        let has_parted = moved.iter().any(|(_, other, _)| other.count() > 0 && other.moved == progress.moved);
        let stays = !has_parted && progress.off_routine <= MOST_OFF_ROUTINE;
        outcomes.extend((!stays).then(|| given_up(&progress.task)));
        stays
    });
    for (known, mut progress, index) in moved {
        progress.take(known, index, seen);
        if was_refused(&known.task.steps[index], &seen.step) {
            outcomes.push(given_up(&progress.task));
        } else if progress.next(known).is_some() {
            in_progress.push(progress);
        } else {
            let finish = progress.is_whole(known).then(|| Completion::of(&progress));
            outcomes.push(Outcome::Ended { task: progress.task, finish });
        }
    }
    outcomes
}

impl Completion {
    fn of(progress: &RoutineProgress) -> Self {
        let seconds =
            seconds_by_hand(progress.began, progress.moved, progress.count()).filter(|_| !progress.was_helped);
        Self { values: progress.values.clone(), began: progress.began, seconds_by_hand: seconds }
    }

    pub fn credit(&self, task: &Task, trust: &mut TrustRecord) {
        trust.observations += 1;
        trust.first_seen.get_or_insert(self.began);
        // One coffee break must not double the figure.
        let settle = |new: f64| trust.seconds_by_hand.map_or(new, |old| old + (new.min(old * 2.0) - old) / 5.0);
        trust.seconds_by_hand = self.seconds_by_hand.map(settle).or(trust.seconds_by_hand);
        for (name, value) in &self.values {
            note_value(task, trust, name, value);
        }
    }
}

/// Each time is that of a step's start, so the last step is given the mean of the others.
pub(crate) fn seconds_by_hand(began: i64, last: i64, steps: usize) -> Option<f64> {
    (steps > 1 && last > began).then(|| (last - began) as f64 / 1000.0 * steps as f64 / (steps - 1) as f64)
}

pub(crate) fn note_value(task: &Task, trust: &mut TrustRecord, name: &str, value: &str) {
    let is_read = task.parameter(name).is_some_and(|own| own.kind == ParameterKind::Read);
    let (habit, length) = (trust.habits.entry(name.to_owned()).or_default(), value.chars().count());
    push(&mut habit.as_taught, is_read || taught_value(task, name) == Some(value), HABIT);
    habit.shortest = Some(habit.shortest.map_or(length, |shortest| shortest.min(length)));
}

pub fn note_misreading(trust: &mut TrustRecord, parameter: &str) {
    push(&mut trust.habits.entry(parameter.to_owned()).or_default().as_taught, false, HABIT);
}

pub(crate) fn taught_value<'a>(task: &'a Task, name: &str) -> Option<&'a str> {
    let tick =
        task.steps.iter().rfind(|step| step.action.parameter() == Some(name)).and_then(|step| step.action.tick());
    tick.or_else(|| task.parameter(name)?.value.as_deref())
}
