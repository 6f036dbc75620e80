//! Léa's turn: one step that was accepted, or in Autopilot all that she can do.

use super::offering::Showing;
use super::{Apprentice, cards};
use crate::brake::Brake;
use crate::commands::run::{Ending, Presence, Progress, explained, give_known_secrets, load_script};
use crate::warden::{Warden, log_or_warn};
use lea_core::audit::{Entry, Event};
use lea_core::text::one_line;
use lea_core::{Code, Error, Message, Result, Target, msg};
use lea_engine::{Input, PreparedTask, Run, Runner, Services};
use lea_learn::Suggestion;
use lea_store::Pictures;
use serde_json::json;
use std::time::{Duration, Instant};

/// How long Autopilot keeps the pointer while the next control is on its way.
const BETWEEN_STEPS: Duration = Duration::from_secs(2);

struct Turn<'t, 'a> {
    runner: &'t mut Runner<'a>,
    script: &'t PreparedTask,
    progress: &'t mut Progress<'a>,
    ending: &'t mut Ending,
}

impl Apprentice<'_> {
    pub fn accept(&mut self) -> Result<()> {
        let Some(shown) = self.showing.clone() else { return Ok(()) };
        self.withdraw();
        // What was read in haste is read with care, and only what the person saw is done.
        self.settle();
        let is_as_shown = |now: &Showing| {
            (&now.offer.task, now.offer.step, &now.offer.value)
                == (&shown.offer.task, shown.offer.step, &shown.offer.value)
        };
        let Some(showing) = self.consider(&[]).filter(is_as_shown).filter(|now| now.is_found) else {
            return self.watcher.refresh();
        };
        let Suggestion { task, step, asks, .. } = showing.offer.clone();
        let target = self.study.predictor.known(&task).and_then(|known| known.task.steps[step].target.clone());
        if let Some(target) = target.filter(|_| asks) {
            return self.click(&showing.offer, target);
        }
        let is_flying = shown.countdown.is_some();
        if is_flying && !(showing.is_hers() && self.may_fly(&showing)) {
            return self.watcher.refresh();
        }
        self.study.predictor.withdraw(&shown.offer);
        self.take_turn(&showing.offer.clone(), is_flying, |apprentice, turn| apprentice.play(turn, showing, is_flying))
    }

    /// A click that stands for one of the person's.
    pub fn click(&mut self, offer: &Suggestion, target: Target) -> Result<()> {
        self.take_turn(offer, false, |apprentice, Turn { runner, script, progress, ending }| {
            apprentice.watcher.click(runner, script, (offer.step, target), progress, &mut ending.run)
        })
    }

    fn play(&mut self, turn: Turn, mut showing: Showing, is_flying: bool) -> Result<()> {
        let (Turn { runner, script, progress, ending }, name) = (turn, showing.offer.task.clone());
        if is_flying {
            self.overlay.show(Some(&cards::acting(&script.task, &showing)))?;
            let text = msg!("Autopilot went on with a routine.", "Le mode Autonome a poursuivi une routine.");
            self.vault.log_unsynced(&Entry::new(Event::Run, text).about(&name))?;
        }
        let mut is_first = true;
        loop {
            let Suggestion { step, values, .. } = showing.offer;
            let done = self.watcher.play(runner, script, (step, &values), progress, &mut ending.run)?;
            ending.values = values;
            let Some(done) = done else { return Ok(()) };
            if std::mem::take(&mut is_first) {
                self.study.change(&name, |policy| policy.judge(true));
            }
            self.study.learn(&[done]);
            match if is_flying { self.next_of_hers(&name)? } else { None } {
                Some(next) if self.may_fly(&next) => showing = next,
                _ => return Ok(()),
            }
        }
    }

    fn next_of_hers(&mut self, task: &str) -> Result<Option<Showing>> {
        let start = Instant::now();
        while self.study.predictor.is_in_progress(task) && start.elapsed() < BETWEEN_STEPS {
            match self.consider(&[]) {
                Some(next) if next.is_found && !next.prospect.is_greyed => {
                    return Ok(Some(next).filter(|next| next.offer.task == task && next.is_hers()));
                }
                _ if self.watcher.listen(Duration::from_millis(30))? != Input::None => break,
                _ => {}
            }
        }
        Ok(None)
    }

    /// Trouble with a step is told, and does not end the watching.
    fn take_turn(
        &mut self,
        offer: &Suggestion,
        is_flying: bool,
        work: impl FnOnce(&mut Self, Turn) -> Result<()>,
    ) -> Result<()> {
        let outcome = self.script(&offer.task).and_then(|script| self.on_stage(script, is_flying, work));
        self.overlay.show(None)?;
        let reread = self.study.read_again(&offer.task);
        self.study.warn(reread);
        match outcome {
            Ok(Run { stop: None, .. }) => {}
            Ok(Run { stop: Some(stop), .. }) if stop.was_taken_over() => {
                self.note_takeover(offer, stop.step, is_flying)
            }
            Ok(Run { stop: Some(stop), .. }) => {
                let cause = &stop.error.cause;
                let reason = msg!("a run stopped. {cause}", "une exécution s'est arrêtée. {cause}");
                self.tell_of_stop(offer, &explained(&stop, Message::default()));
                if stop.error.kind != lea_core::ErrorKind::Interrupted {
                    self.study.change(&offer.task, |policy| policy.demote(&reason));
                }
                self.study.give_up(&offer.task);
            }
            Err(error) => {
                log_or_warn(self.vault, &Entry::refusal(&error).about(&offer.task), self.out);
                self.tell_of_stop(offer, &error);
                self.study.outing(&offer.task).is_cancelled = true;
                self.silenced = Some(offer.clone());
            }
        }
        self.watcher.refresh()
    }

    fn script(&mut self, name: &str) -> Result<PreparedTask> {
        let mut script = load_script(self.vault, name)?;
        if self.study.predictor.known(name).is_none_or(|known| known.task != script.task) {
            return Err(Error::stopped(
                Code::TaskChanged,
                msg!("The task has just been changed.", "La tâche vient d'être modifiée."),
                msg!("Do this step by hand.", "Faites cette étape à la main."),
            ));
        }
        script.each_mut(&mut |task, values| give_known_secrets(Some(&task.name), values, self.vault)).map(|()| script)
    }

    fn on_stage(
        &mut self,
        mut script: PreparedTask,
        is_flying: bool,
        work: impl FnOnce(&mut Self, Turn) -> Result<()>,
    ) -> Result<Run> {
        let (vault, out, catalogue) = (self.vault, self.out, lea_store::catalogue(&lea_store::home()?)?);
        let (brake, warden) = (Brake::new(self.end.clone()), &Warden::new(vault, true));
        let recall = &|task: &str, key: &str| vault.recall(task, key);
        let setup = Services {
            desktop: self.desktop,
            recall,
            catalogue: &catalogue,
            warden,
            models: &(),
            brake: brake.clone(),
        };
        let Some(mut runner) = self.watcher.take_turn(&setup, &script)? else { return Ok(Run::default()) };
        let mut progress = Progress::new(out, brake, is_flying && vault.settings().pictures == Pictures::All);
        (progress.overlay, progress.patience) = (Some(self.overlay), Presence::Unknown.patience());
        let (started, start) = (chrono::Utc::now().timestamp(), Instant::now());
        let mut ending = Ending { task: script.task.name.clone(), started, ..Ending::default() };
        let worked =
            work(self, Turn { runner: &mut runner, script: &script, progress: &mut progress, ending: &mut ending });
        drop(runner);
        ending.milliseconds = start.elapsed().as_millis() as u64;
        if (is_flying && !ending.run.steps.is_empty()) || ending.run.stop.is_some() {
            ending = ending.kept_in(vault, out, &mut script, progress);
        } else {
            ending.keep_lessons(vault, out, &mut script);
        }
        worked.map(|()| ending.run)
    }

    fn note_takeover(&mut self, offer: &Suggestion, step: usize, is_flying: bool) {
        self.out.event("taken_over", json!({"name": offer.task, "step": step}));
        if is_flying {
            self.study.outing(&offer.task).was_corrected = true;
            self.study.change(&offer.task, |policy| {
                policy.note_correction(step, msg!("The person took over.", "La personne a repris la main."));
                policy.judge(false)
            });
        }
        self.study.give_up(&offer.task);
    }

    fn tell_of_stop(&self, offer: &Suggestion, Error { code, cause, next, .. }: &Error) {
        let next = crate::advice::in_words(next);
        let error = json!({"code": code, "cause": cause.to_string(), "next": next.to_string()});
        self.out.event("stopped", json!({"name": offer.task, "error": error}));
        let name = one_line(&offer.task);
        self.out.say(&msg!("« {name} ». {cause}\n{next}", "« {name} ». {cause}\n{next}"));
        self.overlay.notify(&msg!("Léa has stopped · {name}", "Léa s'est arrêtée · {name}"), cause);
    }
}
