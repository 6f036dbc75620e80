//! What the settled steps teach, kept in the vault as it comes. Trouble there is a warning: she goes on watching.

use crate::output::Output;
use lea_core::text::one_line;
use lea_core::{Error, Message, Mode, Observation, Result, Task, TrustRecord, msg};
use lea_learn::{AutonomyPolicy, KnownRoutine, Merge, ObservationLog, Outcome, Predictor, merge, note_misreading};
use lea_overlay::Overlay;
use lea_store::Vault;
use serde_json::json;
use std::collections::HashMap;

pub(super) struct Study<'a> {
    vault: &'a Vault,
    out: &'a Output,
    overlay: &'a Overlay,
    pub predictor: Predictor,
    observation_log: ObservationLog,
    edition: i64,
    outings: HashMap<String, Outing>,
    pub steps_seen: usize,
    /// The names of the routines that were found since the start.
    pub found: Vec<String>,
}

/// One run of a routine in which Léa has offered a step.
#[derive(Default)]
pub(super) struct Outing {
    pub lowest_confidence: Option<f64>,
    pub was_corrected: bool,
    /// The person has kept this one for themselves.
    pub is_cancelled: bool,
}

impl<'a> Study<'a> {
    pub fn open(vault: &'a Vault, out: &'a Output, overlay: &'a Overlay) -> Result<Self> {
        let (predictor, observation_log, outings, steps_seen, found) = Default::default();
        let mut study = Self {
            vault,
            out,
            overlay,
            predictor,
            observation_log,
            edition: vault.data_version()?,
            outings,
            steps_seen,
            found,
        };
        study.read_all()?;
        // The thresholds may have changed.
        let names: Vec<String> = study.predictor.routines().iter().map(|known| known.task.name.clone()).collect();
        names.iter().for_each(|name| study.change(name, |policy| policy.review()));
        Ok(study)
    }

    /// Takes in what other processes have changed, and says whether there was any.
    pub fn reload_if_changed(&mut self) -> bool {
        let edition = self.vault.data_version().unwrap_or(self.edition);
        let is_new = std::mem::replace(&mut self.edition, edition) != edition;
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
        self.warn(self.vault.add_observations(settled));
        for seen in settled {
            self.predictor.observe(seen).into_iter().for_each(|outcome| self.draw(outcome));
        }
        if settled.iter().any(|seen| !seen.by_lea) {
            let outcome = self.discover(settled.len());
            self.warn(outcome);
        }
    }

    pub fn outing(&mut self, task: &str) -> &mut Outing {
        self.outings.entry(task.to_owned()).or_default()
    }

    pub fn give_up(&mut self, task: &str) {
        self.predictor.give_up(task);
        self.draw(Outcome::Ended { task: task.to_owned(), finish: None });
    }

    /// Changes a task's standing, and tells of what follows.
    pub fn change(&mut self, name: &str, change: impl FnOnce(&mut AutonomyPolicy) -> Vec<Message>) {
        let thresholds = &self.vault.settings().watch;
        let mut changed = None;
        let news = self.vault.change_trust(name, |standing, mode| {
            let news = change(&mut AutonomyPolicy { standing, mode, thresholds, now: lea_store::now() });
            changed = Some((*mode, standing.clone()));
            Ok(news)
        });
        let (Some(news), Some((mode, standing))) = (self.warn(news), changed) else { return };
        if let Some(known) = self.predictor.known(name) {
            self.predictor.update_routines(|_| true, vec![KnownRoutine::new(known.task.clone(), mode, standing)]);
        }
        news.iter().for_each(|text| self.tell(name, mode, text));
    }

    pub fn rewrite(&mut self, task: &Task, standing: TrustRecord) -> Result<()> {
        let Some(old) = self.predictor.known(&task.name) else { return Ok(()) };
        self.vault.update_task(&old.task, task)?;
        self.change(&task.name, |policy| {
            policy.standing.habits = standing.habits;
            Vec::new()
        });
        self.read_again(&task.name)
    }

    pub fn read_again(&mut self, name: &str) -> Result<()> {
        self.read(name).map(|known| self.predictor.update_routines(|_| true, vec![known]))
    }

    pub fn warn<T>(&self, outcome: Result<T>) -> Option<T> {
        let warn = |Error { cause, next, .. }| {
            let next = crate::advice::in_words(&next);

            self.out.warn(&msg!(
                "what Léa has just learnt was not kept. {cause} {next}",
                "ce que Léa vient d'apprendre n'est pas conservé. {cause} {next}"
            ));
        };
        outcome.map_err(warn).ok()
    }

    fn read(&self, name: &str) -> Result<KnownRoutine> {
        let (task, mode) = self.vault.task(name)?;
        Ok(KnownRoutine::new(task, mode, self.vault.trust(name)?))
    }

    fn read_all(&mut self) -> Result<()> {
        let all: Vec<KnownRoutine> =
            self.vault.tasks()?.iter().flatten().flat_map(|entry| self.read(&entry.name)).collect();
        for new in all.iter().filter(|new| self.predictor.known(&new.task.name).is_some_and(|old| old.mode != new.mode))
        {
            new.standing.changes.last().inspect(|change| self.tell(&new.task.name, new.mode, &change.text));
        }
        let names: Vec<String> = all.iter().map(|known| known.task.name.clone()).collect();
        self.predictor.update_routines(|name| names.iter().any(|own| own == name), all);
        Ok(())
    }

    fn draw(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Judged { task, agreed } => self.change(&task, |policy| policy.judge(agreed)),
            Outcome::Misread { task, parameter } => self.change(&task, |policy| {
                note_misreading(policy.standing, &parameter);
                Vec::new()
            }),
            Outcome::Ended { task: name, finish } => {
                let outing = self.outings.remove(&name);
                let task = self.predictor.known(&name).map(|known| known.task.clone());
                let Some(task) = task.filter(|_| outing.is_some() || finish.is_some()) else { return };
                self.change(&name, |policy| {
                    finish.inspect(|finish| finish.credit(&task, policy.standing));
                    match outing {
                        Some(outing) => policy.end_run(outing.was_corrected, outing.lowest_confidence),
                        None => policy.review(),
                    }
                });
            }
        }
    }

    fn discover(&mut self, fresh: usize) -> Result<()> {
        let vault = self.vault;
        let load = &|number| vault.observation(number);
        self.observation_log.update(&vault.observation_numbers()?, load);
        for discovery in self.observation_log.discover(fresh, load) {
            let name_of = |index: usize| self.predictor.routines()[index].task.name.clone();
            match merge(discovery, self.predictor.routines()) {
                Merge::Seen { index, observations } if self.predictor.routines()[index].mode == Mode::Shadow => {
                    self.change(&name_of(index), |policy| {
                        policy.standing.observations = observations.max(policy.standing.observations);
                        policy.review()
                    });
                }
                Merge::Written { task, standing, replaces } => {
                    self.write(&task, *standing, replaces.into_iter().map(name_of).collect())?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn write(&mut self, task: &Task, standing: TrustRecord, drafts: Vec<String>) -> Result<()> {
        let (name, seen) = (&task.name, standing.observations);
        match drafts.first().and_then(|draft| self.predictor.known(draft)) {
            Some(draft) if draft.task == *task => {}
            Some(draft) => drop(self.vault.update_task(&draft.task, task)?),
            None => self.vault.add_found_task(task, &standing)?,
        }
        drafts.iter().skip(1).try_for_each(|draft| self.vault.forget_task(draft))?;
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
            self.out.event("routine", json!({"name": name, "steps": steps, "observations": seen}));
            self.out.say(&msg!("{title}. {text}", "{title}. {text}"));
            self.overlay.notify(&title, &text);
        }
        self.change(name, |policy| {
            *policy.standing = standing;
            policy.review()
        });
        Ok(())
    }

    fn tell(&self, name: &str, mode: Mode, text: &Message) {
        self.out.event("mode", json!({"name": name, "mode": mode, "text": text.to_string()}));
        let name = one_line(name);
        self.out.say(&msg!("« {name} ». {text}", "« {name} ». {text}"));
        self.overlay.notify(&Message::untranslated(name), text);
    }
}
