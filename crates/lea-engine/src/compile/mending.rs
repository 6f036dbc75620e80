//! Fits what a person did at a stop into the task: which of it is new, where it goes, and where the run goes on.
use super::attempts::{confirms, drop_refused};
use super::branches::{Screens, words_of};
use super::repeats::{rename, shared};
use super::splice::{add_dialogs, insert, is_same_step, unchanged};
use lea_core::text::{match_key, one_line};
use lea_core::{
    Action, Condition, Effect, Error, Message, ParameterKind, Result, Step, StepId, StopPoint, Task, TaughtDialog, msg,
};
use lea_vision::locate;

pub struct Mended {
    /// The step that Léa does next, from 0.
    pub next: usize,
    /// The person did a step that may save.
    pub has_committed: bool,
    /// That was the save, and nothing showed that it worked.
    pub is_unconfirmed: bool,
    /// Why Léa must not go on with the record, though the task has learnt.
    pub doubt: Option<Message>,
    /// The form is still the one that Léa was filling in.
    pub is_same_form: bool,
    /// Each (parameter, value) that the new steps bring.
    pub values: Vec<(String, String)>,
}

/// Goes through the task beside the person.
struct Mender<'m> {
    task: Task,
    part: &'m Task,
    /// The step that is due, which a new one goes before.
    due: usize,
    /// The step after the last one that Léa must not do again.
    next: usize,
    /// The steps that the person did, with the values of the run.
    done: Vec<StepId>,
    has_committed: bool,
    is_unconfirmed: bool,
    doubt: Option<Message>,
    has_moved_on: bool,
}

pub(super) fn mend(task: &Task, stop: &StopPoint, part: Task, screens: &Screens) -> Result<(Task, Mended)> {
    // A control that was shown, and brought up no question, was the wrong one: the step is still to be done.
    let is_wrong = stop.shown.is_some() && stop.dialog.is_none();
    let stop = &if is_wrong { StopPoint { was_sent: false, shown: None, ..stop.clone() } } else { stop.clone() };
    let (index, stopped) = task.step(stop.step).ok_or_else(|| Error::internal("the step that stopped is gone"))?;
    let mut shown: Vec<Step> = part.steps.iter().map(|step| Step { id: StepId::default(), ..step.clone() }).collect();
    let is_answered = stop.was_sent && !stopped.action.fills_in();
    let is_retried = is_answered && is_retry(task, stop, &shown, screens);
    let mut mender = Mender::new(task, &part, if is_answered && !is_retried { index + 1 } else { index });
    if let Some(control) = stop.shown.clone() {
        mender.task.steps[index].target.iter_mut().for_each(|old| *old = old.replaced_by(control.clone()));
    }
    if is_retried {
        // What only took the refusal away will not be there next time.
        let dismissing = shown
            .iter()
            .take_while(|step| stop.dialog.is_some() && !step.action.fills_in() && !is_same_step(stopped, step));
        shown.drain(..dismissing.count().min(1));
        drop_refused(stopped, stop, &mut shown);
    } else {
        let new = shown.iter().take_while(|step| mender.known(step).is_none()).count();
        if new > 0 && (is_answered || stop.dialog.is_some()) {
            let said = stop.dialog.as_ref().and_then(|dialog| longest_line(dialog, &shown[0], screens));
            mender.add_answer((&stop.seen, said), is_answered.then_some(index), shown.drain(..new).collect())?;
        }
        mender.has_moved_on |= is_answered;
        mender.task.taught_dialogs.extend(stop.dialog.clone());
        add_dialogs(&mut mender.task, &part);
    }
    while !shown.is_empty() {
        let step = shown.remove(0);
        let save = mender
            .known(&step)
            .filter(|at| mender.task.steps[*at].commits && !confirms(&mender.task.steps[*at], &step));
        mender.follow(step.clone(), (!stop.was_sent && shown.is_empty()).then_some(stopped.id))?;
        // Her own press may have met a new question.
        let new = || shown.iter().take_while(|own| mender.known(own).is_none());
        if let Some((save, last)) =
            save.and_then(|at| Some((at, new().position(|own| confirms(&mender.task.steps[at], own))?)))
        {
            mender.add_answer((&step.effects, None), Some(save), shown.drain(..=last).collect())?;
            add_dialogs(&mut mender.task, &part);
        }
    }
    Ok(mender.finish(task))
}

/// Whether the application refused the step's input, and the person went on with the same form.
fn is_retry(task: &Task, stop: &StopPoint, shown: &[Step], screens: &Screens) -> bool {
    let Some((_, stopped)) = task.step(stop.step) else { return false };
    let is_on_form =
        |step: &Step| step.place == stopped.place && (step.action.fills_in() || is_same_step(stopped, step));
    let Some(first) = shown.iter().position(is_on_form).filter(|first| *first > 0 || stop.dialog.is_none()) else {
        return false;
    };
    let held = stop.held.iter().rfind(|own| own.is_on_screen).and_then(|own| task.step(own.step));
    let (witness, screen) = (held.map_or(stopped, |(_, step)| step), (screens.before)(first));
    let finds = |target| {
        screen.at(&witness.place).iter().any(|own| locate(&mut screens.perception.parser(), &own.image, target).is_ok())
    };
    witness.target.iter().chain(&stopped.target).any(finds) && !shown[..first].iter().any(Step::has_confirmation)
}

/// The line by which to know `dialog` again, on the screen where the person did `first`. None of them holds a value.
fn longest_line(dialog: &TaughtDialog, first: &Step, screens: &Screens) -> Option<String> {
    let (screen, said) = ((screens.before)(0), match_key(&dialog.text));
    let lines = screen.at(&first.place).into_iter().flat_map(|own| screens.perception.view(own).lines.clone());
    let own = lines.map(|line| line.text).filter(|text| text.len() >= 6 && said.contains(&match_key(text)));
    own.max_by_key(String::len).map(|text| text.replace(['{', '}'], " "))
}

impl<'m> Mender<'m> {
    fn new(task: &Task, part: &'m Task, due: usize) -> Self {
        let (done, has_committed, is_unconfirmed, doubt, has_moved_on) = Default::default();
        Self { task: task.clone(), part, due, next: due, done, has_committed, is_unconfirmed, doubt, has_moved_on }
    }

    /// The task's own step that `step` is: one that is to come on this screen, or a field that was filled in before.
    fn known(&self, step: &Step) -> Option<usize> {
        let steps = &self.task.steps;
        let may_be_passed = |own: &Step| {
            own.condition.optional
                || !(own.commits
                    || own.action.is_flow()
                    || own.action.called_task().is_some()
                    || own.action.click().is_some())
        };
        let last = (self.due..steps.len()).find(|at| !may_be_passed(&steps[*at])).map_or(steps.len(), |last| last + 1);
        let earlier = (0..self.due).rev().take_while(|at| may_be_passed(&steps[*at]) && step.action.fills_in());
        (self.due..last).chain(earlier).find(|at| is_same_step(&steps[*at], step))
    }

    /// `steps` answered a dialog or a page that came after step `cause`, or by itself. They are done whenever it shows.
    fn add_answer(
        &mut self,
        (seen, said): (&[Effect], Option<String>),
        cause: Option<usize>,
        mut steps: Vec<Step>,
    ) -> Result<()> {
        let place = steps[0].place.clone();
        let opened = place.dialog.clone().map(|title| Effect::Opened { title });
        let appeared = seen.iter().find(|own| words_of(own).is_some() && !own.says_saved()).cloned();
        let condition = match appeared.as_ref().and_then(words_of).or(said) {
            // Fields that are only filled in are the form's own: it was taken for a dialog because it has changed.
            _ if cause.is_none() && steps.iter().all(|step| step.action.fills_in()) => Condition::default(),
            _ if opened.is_some() => Condition { optional: true, ..Condition::default() },
            Some(text) => Condition { if_text: Some(text), ..Condition::default() },
            None => Condition::default(),
        };
        if let Some((cause, last)) = cause.map(|index| &mut self.task.steps[index]).zip(steps.last_mut()) {
            let (old, is_confirmed) = (cause.effects.clone(), confirms(cause, last));
            if cause.commits && !old.is_empty() && !is_confirmed {
                return Err(unchanged(msg!(
                    "it did not lead to what shows that the step has worked",
                    "cela n'a pas mené à ce qui montre que l'étape a réussi"
                )));
            }
            // Beside a text that is expected, a window that opens proves nothing. And without a sign of its own, the step
            // could pass by what only the new steps bring about.
            let kept = old.iter().filter(|_| appeared.is_some()).cloned();
            cause.effects = appeared.iter().cloned().chain(opened).chain(kept).collect();
            if cause.commits {
                last.effects
                    .retain(|own| !is_confirmed || !matches!(own, Effect::Closed { .. } | Effect::Vanished { .. }));
                last.effects.extend(old.into_iter().filter(|own| !last.effects.contains(own)).collect::<Vec<_>>());
                (last.commits, self.is_unconfirmed) = (true, !is_confirmed);
            }
        }

        self.has_committed |= steps.iter().any(|step| step.commits);
        if condition != Condition::default() {
            steps.insert(0, Step { condition, ..Step::new(Action::If {}, place, None) });
            steps.push(Step::new(Action::End {}, lea_core::WindowRef::window(1), None));
        }
        let count = steps.len();
        insert(&mut self.task, self.due, steps, self.part)?;
        (self.due, self.next) = (self.due + count, self.due + count);
        Ok(())
    }

    /// `lost` is the step whose control was not found, if `step` is the last that the person did.
    fn follow(&mut self, mut step: Step, lost: Option<StepId>) -> Result<()> {
        if self.has_saved_all() && !self.is_unconfirmed {
            if step.has_confirmation() {
                self.doubt = Some(msg!(
                    "You saved a second record. If it is a row of a file, Léa would enter it again: take it out of that file first.",
                    "Vous avez enregistré une seconde fiche. Si c'est une ligne d'un fichier, Léa la ressaisirait : retirez-la d'abord de ce fichier."
                ));
            }
            return Ok(());
        }
        let is_secret = step
            .action
            .parameter()
            .and_then(|name| self.part.parameter(name))
            .is_some_and(|own| own.kind == ParameterKind::Secret);
        let is_repeatable =
            step.action.fills_in() && !step.commits && !is_secret && !matches!(step.action, Action::Type { .. });
        let stands_in = |own: &Step| {
            lost == Some(own.id)
                && own.action == step.action
                && own.action.click().is_some()
                && !shared(&own.effects, &step.effects).is_empty()
        };
        let replaced = self.task.steps.get(self.due).is_some_and(stands_in).then_some(self.due);
        let index = match self.known(&step).or(replaced) {
            Some(index) => {
                let own = &mut self.task.steps[index];
                if !is_same_step(own, &step) {
                    (own.target, own.place) = (step.target.clone(), step.place.clone());
                    own.needs_approval |= step.needs_approval;
                }
                let has_same_value = own.action.parameter() == step.action.parameter() || own.action.tick().is_some();
                self.done.extend(has_same_value.then_some(own.id));
                if !has_same_value && index < self.next && own.action.fills_in() {
                    let name = one_line(own.action.parameter().unwrap_or_default());
                    self.doubt = Some(msg!(
                        "You gave « {name} » another value than the record's, and Léa cannot tell which is meant.",
                        "Vous avez donné à « {name} » une autre valeur que celle de la fiche, et Léa ne sait pas laquelle est la bonne."
                    ));
                }
                if own.commits {
                    let is_confirmed = confirms(own, &step);
                    self.is_unconfirmed |=
                        !is_confirmed && !self.task.steps[index + 1..].iter().any(|later| later.commits);
                }
                index
            }
            None if self.has_saved_all() => return Ok(()),
            None if !self.has_committed
                && !step.has_confirmation()
                && step.effects.iter().any(|own| matches!(own, Effect::Emptied { .. })) =>
            {
                return Err(unchanged(msg!(
                    "it empties the form before the record is saved",
                    "cela vide le formulaire avant que la fiche soit enregistrée"
                )));
            }
            None => {
                self.share_value(&mut step);
                insert(&mut self.task, self.due, [step.clone()], self.part)?;
                self.due
            }
        };
        let own = &self.task.steps[index];
        if own.id == StepId::default()
            && own.has_confirmation()
            && self.task.steps[index + 1..].iter().any(Step::has_confirmation)
        {
            return Err(unchanged(msg!(
                "it saves the record, which a later step would do again",
                "cela enregistre la fiche, ce qu'une étape suivante referait"
            )));
        }
        self.has_committed |= own.commits || step.commits;
        self.has_moved_on |= !own.action.fills_in() && !own.effects.is_empty();
        if own.id == StepId::default() || !own.action.fills_in() {
            self.due = self.due.max(index + 1);
        }
        if !is_repeatable {
            if self.skips_a_field(index) {
                self.doubt = Some(msg!(
                    "You went past a field that Léa had not yet filled in, so this record may lack a value.",
                    "Vous avez dépassé un champ que Léa n'avait pas encore rempli : il manque peut-être une valeur à cette fiche."
                ));
            }
            self.next = self.next.max(index + 1);
        }
        Ok(())
    }

    fn skips_a_field(&self, end: usize) -> bool {
        let is_left_out =
            |own: &Step| own.action.fills_in() && own.id != StepId::default() && !self.done.contains(&own.id);
        self.task.steps.get(self.next..end).unwrap_or_default().iter().any(is_left_out)
    }

    /// What a person does once the record is saved is her own work.
    fn has_saved_all(&self) -> bool {
        self.has_committed && self.due == self.task.steps.len()
    }

    /// A field that asks again for one of the record's values takes that parameter.
    fn share_value(&self, step: &mut Step) {
        let Some(new) = step
            .action
            .parameter()
            .and_then(|name| self.part.parameter(name))
            .filter(|own| own.kind == ParameterKind::Text)
        else {
            return;
        };
        let value = |name: &str| self.part.parameter(name)?.value.as_deref().map(match_key).filter(|own| own.len() > 5);
        let mut same =
            self.task.parameters.iter().filter(|own| {
                own.kind == new.kind && value(&own.name).is_some() && value(&own.name) == value(&new.name)
            });
        if let (Some(old), None) = (same.next(), same.next()) {
            rename(step, &|name| if name == new.name { old.name.clone() } else { name.to_owned() });
        }
    }

    fn finish(self, old: &Task) -> (Task, Mended) {
        let new = self
            .task
            .parameters
            .iter()
            .filter(|own| old.parameter(&own.name).is_none() && own.is_input() && !own.is_per_line());
        let values = new.filter_map(|own| Some((own.name.clone(), own.value.clone()?))).collect();
        let Self { next, has_committed, is_unconfirmed, doubt, .. } = self;
        (
            self.task.with_ids_after(old),
            Mended { next, has_committed, is_unconfirmed, doubt, is_same_form: !self.has_moved_on, values },
        )
    }
}
