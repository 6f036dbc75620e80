//! Follows the person through the known routines, and judges what was suggested by what they then did.

use crate::career::push;
use crate::gist::{Gist, is_travel};
use crate::offer::{Offer, Screen, compose};
use crate::pursuit::{Known, Pursuit, was_refused};
use lea_core::{Mode, Observation, ParameterKind, Task, TrustRecord};

/// A routine is given up after this many other steps in a row, or this many milliseconds.
const MOST_STRAYS: usize = 12;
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
        finish: Option<Finish>,
    },
}

#[derive(Debug, PartialEq)]
pub struct Finish {
    values: Vec<(String, String)>,
    began: i64,
    seconds_by_hand: Option<f64>,
}

#[derive(Default)]
pub struct Guide {
    routines: Vec<Known>,
    pursuits: Vec<Pursuit>,
    /// The time of the last step that was heard.
    latest: i64,
    /// Those that wait for a verdict, each with when it showed.
    shown: Vec<(Offer, i64)>,
}

impl Guide {
    /// `is_kept` tells the known routines that stay, and `new` takes the place of any of its name.
    pub fn know(&mut self, is_kept: impl Fn(&str) -> bool, new: Vec<Known>) {
        self.routines.retain(|known| is_kept(&known.task.name));
        for new in new {
            let Some(old) = self.routines.iter_mut().find(|old| old.task.name == new.task.name) else {
                self.routines.push(new);
                continue;
            };
            self.pursuits.retain_mut(|own| own.task != new.task.name || (new.is_followed() && own.follow(old, &new)));
            self.shown.retain(|(offer, _)| offer.task != new.task.name || old.task.steps == new.task.steps);
            *old = new;
        }
        self.pursuits.retain(|pursuit| is_kept(&pursuit.task));
        self.shown.retain(|(offer, _)| is_kept(&offer.task));
    }

    pub fn routines(&self) -> &[Known] {
        &self.routines
    }

    pub fn known(&self, task: &str) -> Option<&Known> {
        self.routines.iter().find(|known| known.task.name == task)
    }

    /// A step whose meaning is settled.
    pub fn hear(&mut self, seen: &Observation) -> Vec<Outcome> {
        let mut outcomes = self.judge(seen);
        outcomes.extend(advance(&self.routines, &mut self.pursuits, seen));
        self.latest = seen.time;
        outcomes
    }

    /// What to suggest. `open` are the steps since the last one that was heard, as they look for now.
    pub fn offer(&self, open: &[Observation], now: i64, screen: &dyn Screen) -> Option<Offer> {
        let mut pursuits = self.pursuits.clone();
        open.iter().for_each(|seen| drop(advance(&self.routines, &mut pursuits, seen)));
        let rank = |pursuit: &Pursuit| (pursuit.moved, pursuit.count());
        let seen = |pursuit: &Pursuit| self.known(&pursuit.task).map(|known| known.standing.observations);
        let may_offer = |own: &&Pursuit| self.known(&own.task).is_some_and(|known| known.mode != Mode::Shadow);
        let best = pursuits.iter().filter(may_offer).max_by_key(|pursuit| (rank(pursuit), seen(pursuit)))?;
        let basis = open.iter().rfind(|seen| !is_travel(&seen.step)).map_or(self.latest, |seen| seen.time);
        let mut offer = compose(self.known(&best.task)?, best.clone(), basis, screen)?;
        offer.is_sure &= best.strays == 0 && pursuits.iter().filter(|other| rank(other) == rank(best)).count() == 1;
        (now - best.moved <= LONGEST_BREAK).then_some(offer)
    }

    /// The person can see it from `now`.
    pub fn show(&mut self, offer: &Offer, now: i64) {
        if self.shown.last().is_none_or(|(last, _)| !last.is(offer)) {
            push(&mut self.shown, (offer.clone(), now), 100);
        }
    }

    /// It was answered in words, so what the person does next says nothing of it.
    pub fn withdraw(&mut self, offer: &Offer) {
        self.shown.retain(|(other, _)| other.basis != offer.basis);
    }

    pub fn is_pursuing(&self, task: &str) -> bool {
        self.pursuits.iter().any(|pursuit| pursuit.task == task)
    }

    /// After a stop, nobody knows how far the routine has got.
    pub fn give_up(&mut self, task: &str) {
        self.pursuits.retain(|pursuit| pursuit.task != task);
    }

    fn judge(&mut self, seen: &Observation) -> Vec<Outcome> {
        let is_before = |(offer, _): &(Offer, i64)| offer.basis < seen.time;
        let latest =
            self.shown.iter().rfind(|own| is_before(own) && own.1 <= seen.time).map(|(offer, _)| offer.clone());
        let gist = Gist::seen(seen);
        let offered = latest.as_ref().and_then(|offer| Some((offer, &self.known(&offer.task)?.gists[offer.step])));
        let is_it = offered.is_some_and(|(_, offered)| offered.is(&gist));
        let mut outcomes = Vec::new();
        if is_travel(&seen.step) && !is_it {
            return outcomes;
        }
        // Work in another window is an interruption, and no answer.
        if let Some((offer, _)) = offered.filter(|(_, offered)| offered.shares_window(&gist)) {
            let differs = offer.value.as_deref().zip(seen.value()).is_some_and(|(own, theirs)| own != theirs);
            let task = offer.task.clone();
            if let Some(parameter) = offer.read.clone().filter(|_| is_it && differs) {
                outcomes.push(Outcome::Misread { task: task.clone(), parameter });
            }
            outcomes.push(Outcome::Judged { task, agreed: is_it && !differs });
        }
        self.shown.retain(|own| !is_before(own));
        outcomes
    }
}

fn advance(routines: &[Known], pursuits: &mut Vec<Pursuit>, seen: &Observation) -> Vec<Outcome> {
    let (gist, mut outcomes, mut moved) = (Gist::seen(seen), Vec::new(), Vec::new());
    let given_up = |task: &str| Outcome::Ended { task: task.to_owned(), finish: None };
    for known in routines.iter().filter(|known| known.is_followed()) {
        let own = pursuits.iter().position(|pursuit| pursuit.task == known.task.name);
        let going_on = own.filter(|at| seen.time - pursuits[*at].moved <= LONGEST_BREAK);
        let going_on = going_on.and_then(|at| Some((at, pursuits[at].place_of(known, &gist, &seen.step)?)));
        if let Some((at, index)) = going_on {
            moved.push((known, pursuits.remove(at), index));
        } else if let Some(index) = known.opening(&gist) {
            outcomes.extend(own.map(|at| given_up(&pursuits.remove(at).task)));
            moved.push((known, Pursuit::new(known, seen.time), index));
        }
    }
    pursuits.retain_mut(|pursuit| {
        pursuit.strays += usize::from(!is_travel(&seen.step));
        // Routines that begin alike part here.
        let has_parted = moved.iter().any(|(_, other, _)| other.count() > 0 && other.moved == pursuit.moved);
        let stays = !has_parted && pursuit.strays <= MOST_STRAYS;
        outcomes.extend((!stays).then(|| given_up(&pursuit.task)));
        stays
    });
    for (known, mut pursuit, index) in moved {
        pursuit.take(known, index, seen);
        if was_refused(&known.task.steps[index], &seen.step) {
            outcomes.push(given_up(&pursuit.task));
        } else if pursuit.next(known).is_some() {
            pursuits.push(pursuit);
        } else {
            let finish = pursuit.is_whole(known).then(|| Finish::of(&pursuit));
            outcomes.push(Outcome::Ended { task: pursuit.task, finish });
        }
    }
    outcomes
}

impl Finish {
    fn of(pursuit: &Pursuit) -> Self {
        let seconds = seconds_by_hand(pursuit.began, pursuit.moved, pursuit.count()).filter(|_| !pursuit.was_helped);
        Self { values: pursuit.values.clone(), began: pursuit.began, seconds_by_hand: seconds }
    }

    pub fn credit(&self, task: &Task, standing: &mut TrustRecord) {
        standing.observations += 1;
        standing.first_seen.get_or_insert(self.began);
        // One coffee break must not double the figure.
        let settle = |new: f64| standing.seconds_by_hand.map_or(new, |old| old + (new.min(old * 2.0) - old) / 5.0);
        standing.seconds_by_hand = self.seconds_by_hand.map(settle).or(standing.seconds_by_hand);
        for (name, value) in &self.values {
            note_value(task, standing, name, value);
        }
    }
}

/// Each time is that of a step's start, so the last step is given the mean of the others.
pub(crate) fn seconds_by_hand(began: i64, last: i64, steps: usize) -> Option<f64> {
    (steps > 1 && last > began).then(|| (last - began) as f64 / 1000.0 * steps as f64 / (steps - 1) as f64)
}

pub(crate) fn note_value(task: &Task, standing: &mut TrustRecord, name: &str, value: &str) {
    let is_read = task.parameter(name).is_some_and(|own| own.kind == ParameterKind::Read);
    let (habit, length) = (standing.habits.entry(name.to_owned()).or_default(), value.chars().count());
    push(&mut habit.as_taught, is_read || taught_value(task, name) == Some(value), HABIT);
    habit.shortest = Some(habit.shortest.map_or(length, |shortest| shortest.min(length)));
}

pub fn note_misreading(standing: &mut TrustRecord, parameter: &str) {
    push(&mut standing.habits.entry(parameter.to_owned()).or_default().as_taught, false, HABIT);
}

pub(crate) fn taught_value<'a>(task: &'a Task, name: &str) -> Option<&'a str> {
    let tick =
        task.steps.iter().rfind(|step| step.action.parameter() == Some(name)).and_then(|step| step.action.tick());
    tick.or_else(|| task.parameter(name)?.value.as_deref())
}
