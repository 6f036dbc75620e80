//! The amounts of a run, and how far its approvals go.

use super::task::PreparedTask;
use lea_core::text::one_line;
use lea_core::{Ceiling, Message, Parameter, msg};

/// A parameter as it was taught, and its value in this run.
pub(crate) type Entered = (Parameter, Option<String>);

impl PreparedTask {
    /// For step `number`, from 1.
    pub fn ceilings(&self, number: usize) -> Vec<Ceiling> {
        let mut all: Vec<Ceiling> = Vec::new();
        for (ceiling, _) in self.amounts(number) {
            if !all.contains(&ceiling) {
                all.push(ceiling);
            }
        }
        all
    }

    /// Why an approval of step `number` does not hold for this run's values.
    pub(crate) fn excess(&self, number: usize) -> Option<Message> {
        let (ceiling, value) = self.amounts(number).into_iter().find(|(ceiling, value)| !ceiling.allows(value))?;
        let (name, value, most) = (one_line(&ceiling.parameter), one_line(&value), ceiling.most());
        Some(msg!(
            "« {name} » is « {value} », and this step is approved up to {most} only. That needs a person's approval.",
            "« {name} » vaut « {value} », et cette étape n'est approuvée que jusqu'à {most}. Il faut l'accord d'une personne."
        ))
    }

    /// Its own, then those of the tasks that it runs and of those that run it: one may fill in what another pays.
    pub(crate) fn entered(&self) -> Vec<Entered> {
        let entered = |own: &Parameter| match self.values.whole(own).filter(|_| own.is_per_line()) {
            // The ceiling is for all the lines together.
            Some(all) => {
                let taught = self.values.total(own, &lea_core::lines::pack(&own.lines));
                (Parameter { value: Some(taught), ..own.clone() }, Some(self.values.total(own, &all)))
            }
            None => (own.clone(), self.values.get(&own.name).filter(|_| !self.values.is_secret(&own.name))),
        };
        let own = self.task.parameters.iter().map(entered);
        let called = self.calls.keys().filter_map(|index| self.called_alone(*index).ok());
        own.chain(called.flat_map(|called| called.entered())).chain(self.entered_by_callers.clone()).collect()
    }

    fn amounts(&self, number: usize) -> Vec<(Ceiling, String)> {
        let Some(step) = self.task.all_steps().nth(number.wrapping_sub(1)) else { return Vec::new() };
        let entered = self.entered();
        let parameters: Vec<&Parameter> = entered.iter().map(|(parameter, _)| parameter).collect();
        let ceilings = Ceiling::of(step, &parameters, self.given_ceilings.get(&number).copied());
        let with_value = |(parameter, value): &Entered| {
            let ceiling = ceilings.iter().find(|ceiling| ceiling.parameter == parameter.name)?;
            Some((ceiling.clone(), value.clone().unwrap_or_default()))
        };
        entered.iter().filter_map(with_value).collect()
    }
}
