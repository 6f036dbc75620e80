//! What the settled steps teach, kept in the vault as it comes. Trouble there is a warning: she goes on watching.

use super::Watched;
use crate::{App, Event};
use lea_core::text::one_line;
use lea_core::{Advice, Error, Message, Mode, Observation, Result, Task, TrustRecord, msg};
use lea_learn::{
    AutonomyPolicy, KnownRoutine, Merge, ObservationLog, Outcome, Predictor, Suggestion, merge, note_misreading,
};
use lea_overlay::Overlay;

use std::collections::HashMap;

pub(super) struct Learner<'a> {
    app: App<'a>,
    overlay: &'a Overlay,
    predictor: Predictor,
    observation_log: ObservationLog,
    data_version: i64,
    assisted_runs: HashMap<String, AssistedRun>,
    steps_seen: usize,
    /// The names of the routines that were found since the start.
    found: Vec<String>,
}

/// One run of a routine in which Léa has offered a step.
#[derive(Default)]
pub(super) struct AssistedRun {
    lowest_confidence: Option<f64>,
    pub was_corrected: bool,
    /// The person has kept this one for themselves.
    pub is_cancelled: bool,
}

impl AssistedRun {
    pub fn note_confidence(&mut self, confidence: f64) {
        self.lowest_confidence = Some(self.lowest_confidence.map_or(confidence, |lowest| lowest.min(confidence)));
    }
}

impl<'a> Learner<'a> {
    pub fn open(app: App<'a>, overlay: &'a Overlay) -> Result<Self> {
        let (predictor, observation_log, assisted_runs, steps_seen, found) = Default::default();
        let mut learner = Self {
            app,
            overlay,
            predictor,
            observation_log,
            data_version: app.vault.data_version()?,
            assisted_runs,
            steps_seen,
            found,
        };
        learner.read_all()?;
        // The thresholds may have changed.
        let names: Vec<String> = learner.predictor.routines().iter().map(|known| known.task.name.clone()).collect();
        names.iter().for_each(|name| learner.change(name, |policy| policy.review()));
        Ok(learner)
    }

    pub fn into_summary(self) -> Watched {
        Watched { steps: self.steps_seen, found: self.found }
    }

    pub fn predictor(&self) -> &Predictor {
        &self.predictor
    }

    pub fn known(&self, task: &str) -> Option<&KnownRoutine> {
        self.predictor.known(task)
    }

    /// What the person does next is judged against it.
    pub fn note_shown(&mut self, suggestion: &Suggestion, time: i64) {
        self.predictor.show(suggestion, time);
    }

    /// It was answered, and is judged no further.
    pub fn withdraw(&mut self, suggestion: &Suggestion) {
        self.predictor.withdraw(suggestion);
    }

    /// Takes in what other processes have changed, and says whether there was any.
    pub fn reload_if_changed(&mut self) -> bool {
        let data_version = self.app.vault.data_version().unwrap_or(self.data_version);
        let is_new = std::mem::replace(&mut self.data_version, data_version) != data_version;
        if is_new {
            let outcome = self.read_all();
            self.warn(outcome);
        }
        is_new
    }

    pub fn learn(&mut self, settled: &[Observation]) {
        if settled.is_empty() {
            return;
        }
        self.steps_seen += settled.len();
        self.reload_if_changed();
        self.warn(self.app.vault.add_observations(settled));
        for seen in settled {
            self.predictor.observe(seen).into_iter().for_each(|outcome| self.apply(outcome));
        }
        if settled.iter().any(|seen| !seen.by_lea) {
            let outcome = self.discover(settled.len());
            self.warn(outcome);
        }
    }

    pub fn assisted_run(&mut self, task: &str) -> &mut AssistedRun {
        self.assisted_runs.entry(task.to_owned()).or_default()
    }

    pub fn give_up(&mut self, task: &str) {
        self.predictor.give_up(task);
        self.apply(Outcome::Ended { task: task.to_owned(), finish: None });
    }

    /// Changes a task's trust record, and tells of what follows.
    pub fn change(&mut self, name: &str, change: impl FnOnce(&mut AutonomyPolicy) -> Vec<Message>) {
        let thresholds = &self.app.vault.settings().watch;
        let mut changed = None;
        let is_offered = self.predictor.known(name).is_none_or(|known| known.task.is_plain());
        let news = self.app.vault.change_trust(name, |trust, mode| {
            self.tell_if_changed_elsewhere(name, *mode, trust);
            let before = (*mode, trust.changes.clone());
            let mut news = change(&mut AutonomyPolicy { trust, mode, thresholds, now: lea_store::now() });
            // None of its steps is ever offered, so it has no mode to earn.
            if !is_offered && *mode != before.0 {
                (*mode, trust.changes, news) = (before.0, before.1, Vec::new());
            }
            changed = Some((*mode, trust.clone()));
            Ok(news)
        });
        let (Some(news), Some((mode, trust))) = (self.warn(news), changed) else { return };
        if let Some(known) = self.predictor.known(name) {
            self.predictor.update_routines(|_| true, vec![KnownRoutine::new(known.task.clone(), mode, trust)]);
        }
        news.iter().for_each(|text| self.tell(name, mode, text));
    }

    /// Says whether that could be saved.
    pub fn rewrite(&mut self, task: &Task, trust: TrustRecord) -> bool {
        let Some(old) = self.predictor.known(&task.name) else { return false };
        if self.warn(self.app.vault.update_task(&old.task, task, lea_store::Cause::Watched)).is_none() {
            return false;
        }
        self.change(&task.name, |policy| {
            policy.trust.habits = trust.habits;
            Vec::new()
        });
        self.reload(&task.name);
        true
    }

    pub fn reload(&mut self, name: &str) {
        let outcome = self.read_again(name);
        self.warn(outcome);
    }

    fn read_again(&mut self, name: &str) -> Result<()> {
        self.read(name).map(|known| self.predictor.update_routines(|_| true, vec![known]))
    }

    fn warn<T>(&self, outcome: Result<T>) -> Option<T> {
        let warn = |Error { cause, next, .. }| {
            let text = msg!(
                "what Léa has just learnt was not kept. {cause}",
                "ce que Léa vient d'apprendre n'est pas conservé. {cause}"
            );
            self.app.warn(Advice { text: text.then(&next.text), ..next });
        };
        outcome.map_err(warn).ok()
    }

    fn read(&self, name: &str) -> Result<KnownRoutine> {
        let (task, mode) = self.app.vault.task(name)?;
        let trust = self.app.vault.trust(name)?;
        self.tell_if_changed_elsewhere(name, mode, &trust);
        Ok(KnownRoutine::new(task, mode, trust))
    }

    /// `stored` is the mode in the vault, which another process may have set.
    fn tell_if_changed_elsewhere(&self, name: &str, stored: Mode, trust: &TrustRecord) {
        let is_new = self.predictor.known(name).is_some_and(|known| known.mode != stored);
        trust.changes.last().filter(|_| is_new).inspect(|change| self.tell(name, stored, &change.text));
    }

    fn read_all(&mut self) -> Result<()> {
        let all: Vec<KnownRoutine> =
            self.app.vault.tasks()?.iter().flatten().flat_map(|entry| self.read(&entry.name)).collect();
        let names: Vec<String> = all.iter().map(|known| known.task.name.clone()).collect();
        self.predictor.update_routines(|name| names.iter().any(|own| own == name), all);
        Ok(())
    }

    fn apply(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Judged { task, agreed } => self.change(&task, |policy| policy.judge(agreed)),
            Outcome::Misread { task, parameter } => self.change(&task, |policy| {
                note_misreading(policy.trust, &parameter);
                Vec::new()
            }),
            Outcome::Ended { task: name, finish } => {
                let assisted_run = self.assisted_runs.remove(&name);
                let task = self.predictor.known(&name).map(|known| known.task.clone());
                let Some(task) = task.filter(|_| assisted_run.is_some() || finish.is_some()) else { return };
                self.change(&name, |policy| {
                    finish.inspect(|finish| finish.credit(&task, policy.trust));
                    match assisted_run {
                        Some(assisted_run) => {
                            policy.end_run(assisted_run.was_corrected, assisted_run.lowest_confidence)
                        }
                        None => policy.review(),
                    }
                });
            }
        }
    }

    fn discover(&mut self, fresh: usize) -> Result<()> {
        let vault = self.app.vault;
        let load = &|number| vault.observation(number);
        self.observation_log.update(&vault.observation_numbers()?, load);
        for discovery in self.observation_log.discover(fresh, load) {
            let name_of = |index: usize| self.predictor.routines()[index].task.name.clone();
            match merge(discovery, self.predictor.routines()) {
                Merge::Seen { index, observations } if self.predictor.routines()[index].mode == Mode::Shadow => {
                    self.change(&name_of(index), |policy| {
                        policy.trust.observations = observations.max(policy.trust.observations);
                        policy.review()
                    });
                }
                Merge::Written { task, trust, replaces } => {
                    self.write(&task, *trust, replaces.into_iter().map(name_of).collect())?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn write(&mut self, task: &Task, trust: TrustRecord, drafts: Vec<String>) -> Result<()> {
        let (name, seen) = (&task.name, trust.observations);
        match drafts.first().and_then(|draft| self.predictor.known(draft)) {
            Some(draft) if draft.task == *task => {}
            Some(draft) => drop(self.app.vault.update_task(&draft.task, task, lea_store::Cause::Watched)?),
            None => {
                self.app.vault.add_found_task(task, &trust)?;
                self.app.vault.set_task_desk(name, self.app.desk)?;
            }
        }
        drafts.iter().skip(1).try_for_each(|draft| self.app.vault.forget_task(draft))?;
        self.predictor.update_routines(|name| !drafts.iter().any(|draft| draft == name), Vec::new());
        self.read_again(name)?;
        if !drafts.contains(name) {
            self.found.retain(|found| !drafts.contains(found));
            self.found.push(name.clone());
            let (shown, steps) = (one_line(name), task.steps.len());
            let text = msg!(
                "« {shown} »: {steps} steps, seen {seen} times.",
                "« {shown} » : {steps} étapes, vue {seen} fois."
            );
            let title = msg!("Léa has found a routine", "Léa a trouvé une routine");
            tracing::info!(task = name, steps, seen, "routine found");
            self.app.show(Event::RoutineFound {
                task: name,
                steps,
                observations: seen,
                text: &msg!("{title}. {text}", "{title}. {text}"),
            });
            self.overlay.notify(&title, &text);
        }
        self.change(name, |policy| {
            *policy.trust = trust;
            policy.review()
        });
        Ok(())
    }

    fn tell(&self, name: &str, mode: Mode, text: &Message) {
        tracing::info!(task = name, ?mode, "mode changed");
        self.app.show(Event::ModeChanged { task: name, mode, text });
        self.overlay.notify(&Message::untranslated(one_line(name)), text);
    }
}
