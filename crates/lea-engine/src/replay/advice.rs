//! Asking the models about a lost target or an unknown dialog. What they say opens no door: a proposal is one more
//! appearance, which is then looked for and guarded like any other.

use super::halt::{Attempt, Halt, Outcome};
use super::stage::Stage;
use crate::perception::dialogs::{Dialog, DialogForm};
use crate::perception::model_fallback::{FallbackQuery, Look, Proposal};
use crate::perception::snapshot::WindowCapture;
use lea_core::audit::Event;
use lea_core::{Code, DialogKind, Method, Rect, Step, StepStatus, Target, msg};

impl Stage<'_> {
    /// Gives `halt` back unless it only says that the step's own target is missing, and a proposal is taken.
    pub fn ask_models(&mut self, step: &Step, halt: Halt) -> Outcome {
        let is_lost = |_: &&Target| {
            self.setup.models.is_any()
                && halt.error.code == Code::NotFound
                && !self.step_was_sent
                && !self.can_see(step)
        };
        let capture = self.snapshot.at(&step.place).first().copied().cloned();
        let Some((target, capture)) = step.target.as_ref().filter(is_lost).zip(capture) else { return Err(halt) };
        let proposal = self.enquire(step, target, &capture);
        self.after_waiting()?;
        let Some(proposal) = proposal else { return Err(halt) };
        let words = proposal.in_words(target);
        self.note(Event::Model, words.clone(), None);
        self.observer.remark(&words);
        if !proposal.is_borne_out {
            self.observer.points_at(Some(capture.placed(proposal.appearance.bounds)));
            let is_confirmed = self.is_confirmed(&words);
            self.observer.points_at(None);
            if !is_confirmed? {
                return Err(halt);
            }
        }
        let mut corrected = self.corrected(target).clone();
        corrected.add_appearance(proposal.appearance.clone());
        self.corrections.insert(0, (target.clone(), corrected));
        // What a person approved was another control.
        self.approved.retain(|number| *number != self.step + 1);
        self.may_restart = true;
        let outcome = self.take_step(self.step);
        self.memory.sighting.borrow_mut().iter_mut().for_each(|aim| aim.found.method = Method::Model);
        match outcome {
            Ok(StepStatus::Verified | StepStatus::AlreadyDone) => {
                self.note_restyling(target, &proposal.appearance, &capture)
            }
            // With no effect to tell by, only a person's yes is worth keeping.
            Ok(_) if !proposal.is_borne_out => {}
            _ => drop(self.corrections.remove(0)),
        }
        outcome
    }

    pub fn note_restyling(&self, old: &Target, new: &Target, capture: &WindowCapture) {
        if let Some((old, new)) = self.setup.models.is_any().then(|| Look::of(old).zip(Look::of(new))).flatten() {
            self.setup.models.learn(&self.task.name, &old, &new, &self.veiled(capture));
        }
    }

    /// It changes what is said of the dialog, and never what may be done with it.
    pub fn name_dialog(&mut self, dialog: &Dialog, halt: &mut Halt) -> Attempt<()> {
        if dialog.reading.kind != DialogKind::Unknown
            || dialog.form == DialogForm::Foreign
            || !self.setup.models.is_any()
        {
            return Ok(());
        }
        let picture =
            self.veiled(&dialog.capture).crop(dialog.reading.area.intersection(dialog.capture.image.bounds()));
        let kind = self.setup.models.name_dialog(&picture, &|| self.may_go_on());
        if let Some(kind) = kind.filter(|kind| *kind != DialogKind::Unknown) {
            let (cause, name) = (&halt.error.cause, kind.in_words());
            halt.error.cause = msg!("{cause} A model takes it for {name}.", "{cause} Un modèle y voit {name}.");
            self.note(if kind.is_security() { Event::Security } else { Event::Model }, halt.error.cause.clone(), None);
        }
        self.tell_troubles();
        Ok(self.setup.brake.check()?)
    }

    fn enquire(&self, step: &Step, target: &Target, capture: &WindowCapture) -> Option<Proposal> {
        let others =
            self.task.steps.iter().filter(|other| other.place == step.place).filter_map(|other| other.target.as_ref());
        let found = others.filter(|other| *other != target).filter_map(|other| self.locate(capture, other).ok());
        let taken: Vec<Rect> = found.map(|found| found.bounds).collect();
        let (models, image, veiled, view) =
            (self.setup.models, &capture.image, self.veiled(capture), self.perception.view(capture));
        FallbackQuery { models, image, veiled: &veiled, view: &view, go_on: &|| self.may_go_on() }
            .propose(target, &taken)
    }

    fn may_go_on(&self) -> bool {
        self.setup.brake.check().is_ok() && !self.vigil.is_taken_over()
    }

    fn after_waiting(&mut self) -> Attempt<()> {
        self.tell_troubles();
        self.setup.brake.check()?;
        self.look(std::time::Duration::ZERO).map(drop)
    }

    fn tell_troubles(&mut self) {
        for trouble in self.setup.models.take_troubles() {
            self.note(Event::Model, trouble.clone(), None);
            self.observer.remark(&trouble);
        }
    }
}
