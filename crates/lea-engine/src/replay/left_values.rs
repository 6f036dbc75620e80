//! Keeps what a stopped run left in the form's other controls out of the next record.

use super::commands::Commands;
use crate::driver::{Driver, StepResult, error};
use crate::perception::snapshot::WindowCapture;
use lea_core::text::{edits, failure_words, match_key, one_line, similarity};
use lea_core::{Code, Element, LeftValue, Role, Step, Target, msg};

/// The first screens of a run that are compared when it stops.
const MOST_SCREENS: usize = 4;

#[derive(Default)]
pub(super) struct LeftValues {
    /// What earlier runs left, as long as it has not been seen to be there or gone.
    unseen: Vec<LeftValue>,
    /// It was there before this run entered anything.
    present: Vec<LeftValue>,
    /// Each screen that this run has filled in, before it did.
    blanks: Vec<WindowCapture>,
    is_filling: bool,
    /// The values that this run has begun to enter, by name.
    entered: Vec<(String, String)>,
}

impl LeftValues {
    pub fn after(earlier: Vec<LeftValue>) -> Self {
        Self { unseen: earlier, ..Self::default() }
    }

    /// Fails if step `index` would save a value that only an earlier run put there.
    pub fn before_step(&mut self, driver: &Driver, commands: &Commands, index: usize) -> StepResult<()> {
        let step = &commands.task.steps[index];
        let Some(capture) = driver.snapshot().at(&step.place).first().copied() else { return Ok(()) };
        let was_filling = std::mem::replace(&mut self.is_filling, step.action.fills_in());
        if self.is_filling && !was_filling {
            self.begin_screen(driver, capture);
        }
        let name = step.action.parameter().filter(|name| !commands.values.is_secret(name));
        self.entered.extend(name.and_then(|name| Some((name.to_owned(), commands.values.get(name)?))));
        if !step.commits || self.present.is_empty() {
            return Ok(());
        }
        let shown = values_on(driver, capture);
        self.present.retain(|left| is_there(left, &shown) != Some(false));
        let is_own = |left: &LeftValue| {
            let is_done = |step: &&Step| step.action.fills_in() && commands.values.meet(&step.condition) != Ok(false);
            let is_caused = left.causes.iter().all(|(name, value)| commands.values.get(name).as_ref() == Some(value));
            commands.task.steps.iter().filter(is_done).any(|step| sets(step, &left.label))
                || (is_caused && !left.causes.is_empty())
        };
        self.present.iter().find(|left| !is_own(left)).map_or(Ok(()), |left| Err(left_there(left)))
    }

    /// What is in the form now that the run has stopped. A dialog drawn over it may hide some of that.
    pub fn at_stop(&mut self, driver: &Driver, commands: &Commands) -> Vec<LeftValue> {
        let mut left = [std::mem::take(&mut self.unseen), std::mem::take(&mut self.present)].concat();
        let snapshots = [driver.snapshot()].into_iter().chain(driver.gate.last_input().map(|(_, before)| before));
        for (snapshot, blank) in snapshots.flat_map(|own| self.blanks.iter().map(move |blank| (own, blank))) {
            let (before, Some(now)) = (values_on(driver, blank), snapshot.get(blank.id())) else { continue };
            for (label, shown) in values_on(driver, now) {
                // A value that the task set may come back for other reasons than the same values.
                let is_set = commands.task.steps.iter().any(|step| step.action.fills_in() && sets(step, &label));
                let value = LeftValue { label, shown, causes: if is_set { Vec::new() } else { self.entered.clone() } };
                let is_value =
                    !value.shown.is_empty() && (value.shown == "no" || failure_words(&value.shown).is_empty());
                let is_known = left.iter().any(|own| own.label == value.label && own.shown == value.shown);
                if is_value
                    && !is_known
                    && !driver.redactor.shows_secret(&value.shown)
                    && is_there(&value, &before) == Some(false)
                {
                    left.push(value);
                }
            }
        }
        left
    }

    fn begin_screen(&mut self, driver: &Driver, capture: &WindowCapture) {
        if self.blanks.len() < MOST_SCREENS {
            self.blanks.push(capture.clone());
        }
        if !self.unseen.is_empty() {
            let shown = values_on(driver, capture);
            let seen = self.unseen.extract_if(.., |left| is_there(left, &shown).is_some());
            self.present.extend(seen.filter(|left| is_there(left, &shown) == Some(true)));
        }
    }
}

/// Each (label, value) of the controls that have a name.
fn values_on(driver: &Driver, capture: &WindowCapture) -> Vec<(String, String)> {
    let view = driver.view(capture);
    let value = |own: &Element| match (own.role, own.states.checked) {
        (Role::Checkbox, Some(checked)) => Some((own.name.clone(), if checked { "yes" } else { "no" }.to_owned())),
        (Role::Radio, Some(true)) => Some((own.label.clone(), own.name.clone())),
        (Role::Field | Role::Dropdown, _) if view.is_one_line(own.bounds) && !own.states.masked => {
            Some((own.label.clone(), if own.states.pale { String::new() } else { own.text().to_owned() }))
        }
        _ => None,
    };
    view.controls.iter().filter_map(value).filter(|(label, _)| !label.is_empty()).collect()
}

/// `None` if its control is not among those that are `shown`.
fn is_there(left: &LeftValue, shown: &[(String, String)]) -> Option<bool> {
    let mut own = shown.iter().filter(|(label, _)| match_key(label) == match_key(&left.label)).peekable();
    let wanted = match_key(&left.shown);
    own.peek().is_some().then(|| own.any(|(_, text)| edits(&match_key(text), &wanted) <= wanted.len() / 16))
}

fn sets(step: &Step, label: &str) -> bool {
    let is_named = |own: &Target| [&own.label, &own.text].iter().any(|name| similarity(name, label) >= 0.8);
    step.target.iter().flat_map(Target::looks).any(is_named)
}

fn left_there(LeftValue { label, shown, .. }: &LeftValue) -> error::StepError {
    let (label, shown) = (one_line(label), one_line(shown));
    error::refuse(
        Code::Leftover,
        msg!(
            "« {label} » shows « {shown} », left by a run that stopped. It would be saved with this record.",
            "« {label} » affiche « {shown} », laissé par une exécution arrêtée. Ce serait enregistré avec cette fiche."
        ),
        msg!(
            "Clear it or open the form afresh, then run again. A reset in the task would do that by itself.",
            "Effacez-le ou rouvrez le formulaire, puis relancez. Une remise à zéro dans la tâche le ferait d'elle-même."
        ),
    )
}
