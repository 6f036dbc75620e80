//! The steps that a person allowed to pay, send or destroy, and the commands that they let a task run. An approval
//! stays in this vault, and dies with any change to its step or command.

use crate::Vault;
use crate::records::{Address, Id};
use lea_core::audit::Event;
use lea_core::{Amount, Result, Task, msg};
use std::collections::BTreeMap;

const KIND: &str = "approval";
const COMMAND: &str = "command";

impl Vault {
    /// Counted from 1.
    pub fn approved_steps(&self, task: &Task) -> Result<Vec<usize>> {
        Ok(self.approvals(self.task_id(&task.name)?, task)?.into_iter().map(|(number, _)| number).collect())
    }

    /// By step, for those whose approval was given one.
    pub fn given_ceilings(&self, task: &Task) -> Result<BTreeMap<usize, Amount>> {
        let mut ceilings = BTreeMap::new();
        for (number, id) in self.approvals(self.task_id(&task.name)?, task)? {
            let text = self.row_numbered(KIND, id)?.map(|row| self.unseal(&row)).transpose()?.unwrap_or_default();
            // An approval with no content has the usual ceiling.
            let ceiling = Amount::try_from(String::from_utf8_lossy(&text).into_owned());
            ceilings.extend(ceiling.ok().map(|ceiling| (number, ceiling)));
        }
        Ok(ceilings)
    }

    /// With the usual ceiling, or withdraws.
    pub fn approve(&self, task: &Task, steps: &[usize], is_given: bool) -> Result<()> {
        self.set_approvals(task, steps, is_given, None)
    }

    pub fn approve_up_to(&self, task: &Task, steps: &[usize], ceiling: Amount) -> Result<()> {
        self.set_approvals(task, steps, true, Some(ceiling))
    }

    fn set_approvals(&self, task: &Task, steps: &[usize], is_given: bool, ceiling: Option<Amount>) -> Result<()> {
        let ceiling = ceiling.map(String::from).unwrap_or_default();
        self.database.transaction(|| {
            let id = self.task_id(&task.name)?;
            for number in steps {
                let Some(address) = self.approval_address(id, task, *number) else { continue };
                let words = task.all_steps().nth(number - 1).map(|step| task.step_in_words(step, None));
                let words = words.unwrap_or_default();
                let text = match (is_given, self.id(&address)?) {
                    (true, _) if !ceiling.is_empty() => {
                        self.put(&address, ceiling.as_bytes())?;
                        msg!(
                            "Step {number} was approved up to {ceiling}: {words}",
                            "L'étape {number} a été approuvée jusqu'à {ceiling} : {words}"
                        )
                    }
                    (true, _) => {
                        self.put(&address, &[])?;
                        msg!("Step {number} was approved: {words}", "L'étape {number} a été approuvée : {words}")
                    }
                    (false, Some(approval)) => {
                        self.delete(approval)?;
                        msg!(
                            "Step {number} is no longer approved: {words}",
                            "L'étape {number} n'est plus approuvée : {words}"
                        )
                    }
                    (false, None) => continue,
                };
                self.note(Event::Approval, &task.name, text)?;
            }
            Ok(())
        })
    }

    /// Whether one of [`Task::commands`] may run.
    pub fn accepts(&self, task: &Task, command: (&str, &str)) -> Result<bool> {
        let row = self.row(&self.command_address(self.task_id(&task.name)?, command))?;
        Ok(row.is_some_and(|row| self.unseal(&row).is_ok()))
    }

    /// Accepts all of the task's commands, or none.
    pub fn accept_commands(&self, task: &Task, is_given: bool) -> Result<()> {
        self.database.transaction(|| self.keep_commands(self.task_id(&task.name)?, task, |_| Ok(is_given)))
    }

    /// Part of a transaction. Leaves accepted those commands of `task` that `is_accepted`, and no other.
    pub(crate) fn keep_commands(
        &self,
        id: Id,
        task: &Task,
        is_accepted: impl Fn((&str, &str)) -> Result<bool>,
    ) -> Result<()> {
        let mut stale = self.children(COMMAND, id)?;
        for command @ (key, text) in task.commands() {
            let address = self.command_address(id, command);
            let words = match (is_accepted(command)?, self.id(&address)?) {
                (true, Some(kept)) => {
                    stale.retain(|other| *other != kept);
                    continue;
                }
                (true, None) => {
                    self.put(&address, &[])?;
                    msg!("A command was accepted: {key} = {text}", "Une commande a été acceptée : {key} = {text}")
                }
                (false, Some(_)) => {
                    msg!("A command is off: {key} = {text}", "Une commande est désactivée : {key} = {text}")
                }
                (false, None) => continue,
            };
            self.note(Event::Approval, &task.name, words)?;
        }
        stale.into_iter().try_for_each(|command| self.delete(command))
    }

    fn command_address(&self, id: Id, (key, text): (&str, &str)) -> Address {
        self.address(COMMAND, Some(id), &format!("{key}\0{text}"))
    }

    /// Erases the approvals of the task `id`, except those that fit a step of `kept`.
    pub(crate) fn withdraw_approvals(&self, id: Id, name: &str, kept: Option<&Task>) -> Result<()> {
        let kept = kept.map(|task| self.approvals(id, task)).transpose()?.unwrap_or_default();
        for stale in self.children(KIND, id)?.into_iter().filter(|child| kept.iter().all(|(_, kept)| kept != child)) {
            self.delete(stale)?;
            let text = msg!(
                "An approval was withdrawn: its step changed, or a step acts on another control.",
                "Une approbation est retirée : son étape a changé, ou une étape vise un autre contrôle."
            );
            self.note(Event::Approval, name, text)?;
        }
        Ok(())
    }

    fn approvals(&self, id: Id, task: &Task) -> Result<Vec<(usize, Id)>> {
        let mut approvals = Vec::new();
        if self.children(KIND, id)?.is_empty() {
            return Ok(approvals);
        }
        for number in 1..=task.all_steps().count() {
            let row = self.approval_address(id, task, number).map(|address| self.row(&address)).transpose()?.flatten();
            approvals.extend(row.filter(|row| self.unseal(row).is_ok()).map(|row| (number, row.id)));
        }
        Ok(approvals)
    }

    fn approval_address(&self, id: Id, task: &Task, number: usize) -> Option<Address> {
        Some(self.address(KIND, Some(id), &task.approval_key(number.checked_sub(1)?)?))
    }
}
