//! Tasks in the vault. Names are compared without case or accents.

use crate::records::{Address, Id};
use crate::{Cause, Vault};
use lea_core::audit::Event;
use lea_core::text::{fold, one_line};
use lea_core::{Advice, Code, Error, Message, Mode, ParameterKind, Remedy, Result, Rule, Task, TrustRecord, msg};
use serde::{Deserialize, Serialize};

const KIND: &str = "task";
const NAMES_IN_A_HINT: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TaskEntry {
    pub name: String,
    pub mode: Mode,
}

/// The task is kept as TOML, so that one reader upgrades both stored and imported tasks.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    #[serde(flatten)]
    pub entry: TaskEntry,
    toml: String,
}

/// What to do when a task of the same name exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfTaken {
    Refuse,
    /// For a task taught again here: it keeps the secrets that it still uses.
    Replace,
    /// For a task from elsewhere, which could type them in another window.
    ReplaceWithoutSecrets,
}

impl Vault {
    /// Sorted by name. A damaged task is an error in the list, and does not hide the others.
    pub fn tasks(&self) -> Result<Vec<Result<TaskEntry>>> {
        let mut entries: Vec<Result<TaskEntry>> = self.rows(KIND)?.iter().map(|row| self.unseal_json(row)).collect();
        entries.sort_by_cached_key(|entry| entry.as_ref().ok().map(|entry| fold(&entry.name)));
        Ok(entries)
    }

    pub fn task(&self, name: &str) -> Result<(Task, Mode)> {
        let record = self.task_record(name)?;
        Ok((Task::from_toml(&record.toml)?, record.entry.mode))
    }

    pub(crate) fn task_record(&self, name: &str) -> Result<Record> {
        self.unseal_json(&self.row(&self.task_address(name))?.ok_or_else(|| self.unknown_task(name))?)
    }

    /// Fails if `name` cannot be given to a new task.
    pub fn check_free(&self, name: &str) -> Result<()> {
        Task::check_name(name)?;
        if self.id(&self.task_address(name))?.is_none() {
            return Ok(());
        }
        let name = one_line(name);
        Err(Error::bad_input(
            Code::TaskExists,
            msg!("There is already a task named « {name} ».", "Une tâche s'appelle déjà « {name} »."),
            Remedy::RenameOrReplaceTask,
        ))
    }

    /// Saves a task in the default mode, and returns the parameters whose stored secrets were dropped.
    pub fn add_task(&self, task: &Task, if_taken: IfTaken, cause: Cause) -> Result<Vec<String>> {
        self.database.transaction(|| {
            if if_taken == IfTaken::Refuse {
                self.check_free(&task.name)?;
            }
            let (name, (old, earlier)) = (&task.name, self.task(&task.name).ok().unzip());
            let id = self.put_task((old.as_ref(), task), Mode::default(), cause)?;
            if earlier.is_some() {
                self.put_trust(id, &TrustRecord::default())?;
            }
            self.withdraw_approvals(id, name, None)?;
            self.keep_commands(id, task, |_| Ok(false))?;
            self.note(
                Event::Task,
                name,
                match earlier {
                    Some(_) => msg!("The task was replaced.", "La tâche a été remplacée."),
                    None => msg!("The task was added.", "La tâche a été ajoutée."),
                },
            )?;
            if earlier.is_some_and(|mode| mode != Mode::default()) {
                let text = msg!(
                    "The mode is Assist again: the task was replaced.",
                    "Le mode redevient Assistance : la tâche a été remplacée."
                );
                self.note(Event::Mode, name, text)?;
            }
            self.drop_secrets(id, |name| if_taken == IfTaken::Replace && has_secret(task, name))
        })
    }

    /// Saves a routine that Léa found by herself, in Shadow.
    pub fn add_found_task(&self, task: &Task, trust: &TrustRecord) -> Result<()> {
        self.database.transaction(|| {
            self.check_free(&task.name)?;
            self.put_trust(self.put_task((None, task), Mode::Shadow, Cause::Watched)?, trust)?;
            let text = msg!("The task was found by watching.", "La tâche a été trouvée en observant.");
            self.note(Event::Task, &task.name, text)
        })
    }

    /// Turns `old` into `new`, which may have another name, unless someone else changed it first.
    /// Returns the parameters whose stored secrets were dropped.
    pub fn update_task(&self, old: &Task, new: &Task, cause: Cause) -> Result<Vec<String>> {
        self.database.transaction(|| {
            let (current, mode) = self.task(&old.name)?;
            if current != *old {
                return Err(Error::bad_input(
                    Code::TaskChanged,
                    msg!("The task was changed by someone else meanwhile.", "La tâche a été modifiée entre-temps."),
                    Remedy::ReviewTask,
                ));
            }
            let id = self.task_id(&old.name)?;
            if fold(&old.name) != fold(&new.name) {
                let next = msg!("Choose another name.", "Choisissez un autre nom.");
                self.check_free(&new.name).map_err(|error| error.with_next(next))?;
                self.readdress(id, &self.task_address(&new.name))?;
            }
            self.put_task((Some(old), new), mode, cause)?;
            self.note(Event::Task, &new.name, changes(old, new))?;
            self.withdraw_approvals(id, &new.name, Some(new).filter(|_| !new.points_elsewhere_than(old)))?;
            // What a person writes here needs no second yes. An old version may have come from anyone.
            let is_revert = matches!(cause, Cause::Reverted(_));
            let is_accepted = |command: (&str, &str)| {
                Ok((!is_revert && !old.commands().contains(&command)) || self.accepts(new, command)?)
            };
            self.keep_commands(id, new, is_accepted)?;
            self.drop_secrets(id, |name| has_secret(new, name) && !(is_revert && old.windows != new.windows))
        })
    }

    /// Makes version `number` the latest, under today's name. Returns the parameters whose secrets were dropped.
    pub fn revert_task(&self, name: &str, number: u32) -> Result<Vec<String>> {
        let (old, _) = self.task(name)?;
        let new = Task { name: old.name.clone(), ..self.version(name, number)? };
        if new == old { Ok(Vec::new()) } else { self.update_task(&old, &new, Cause::Reverted(number)) }
    }

    /// Erases a task with its secrets, memory, runs, pictures and batches, and its values in the log. The log alone may
    /// know it, as on a worker.
    pub fn forget_task(&self, name: &str) -> Result<()> {
        // A long log takes a while to read, and others may write meanwhile.
        let entries = self.entries_about(name, &self.called_by(name))?;
        self.database.transaction(|| {
            match self.id(&self.task_address(name))? {
                Some(id) => self.delete(id)?,
                None if entries.is_empty() => return Err(self.unknown_task(name)),
                None => {}
            }
            entries.iter().try_for_each(|number| self.erase_entry(*number))?;
            self.forget_unfinished_rows(name)?;
            self.note(Event::Task, name, crate::log::task_erased())
        })?;
        self.database.forget_old_pages();
        Ok(())
    }

    /// The folded names of the tasks that it runs, however deep.
    fn called_by(&self, name: &str) -> Vec<String> {
        let (mut all, mut unread) = (Vec::new(), vec![fold(name)]);
        while let Some(name) = unread.pop() {
            let Ok((task, _)) = self.task(&name) else { continue };
            for called in task.all_steps().filter_map(|step| step.action.called_task()).map(fold) {
                if !all.contains(&called) {
                    all.push(called.clone());
                    unread.push(called);
                }
            }
        }
        all
    }

    pub(crate) fn task_id(&self, name: &str) -> Result<Id> {
        self.id(&self.task_address(name))?.ok_or_else(|| self.unknown_task(name))
    }

    /// Today's name of each task that can be read.
    pub(crate) fn task_names(&self) -> Result<std::collections::HashMap<Id, String>> {
        let named = |row| Some((self.unseal_json::<TaskEntry>(row).ok()?.name, row));
        Ok(self.rows(KIND)?.iter().filter_map(named).map(|(name, row)| (row.id, name)).collect())
    }

    fn put_task(&self, (old, task): (Option<&Task>, &Task), mode: Mode, cause: Cause) -> Result<Id> {
        task.check()?;
        let task = &task.clone().versioned();
        let record = Record { entry: TaskEntry { name: task.name.clone(), mode }, toml: task.to_toml()? };
        let id = self.put_json(&self.task_address(&task.name), &record)?;
        self.add_version(id, (old, task), cause)?;
        self.drop_stale_memory(id, task).map(|()| id)
    }

    pub(crate) fn task_address(&self, name: &str) -> Address {
        self.address(KIND, None, &fold(name))
    }

    fn unknown_task(&self, name: &str) -> Error {
        let entries = self.tasks().unwrap_or_default().into_iter().flatten();
        let names: Vec<String> = entries.map(|entry| one_line(&entry.name)).collect();
        let next: Advice = match names.join(", ") {
            _ if names.is_empty() => Remedy::RecordTask.into(),
            _ if names.len() > NAMES_IN_A_HINT => Remedy::ListTasks.into(),
            names => msg!("The tasks are: {names}.", "Les tâches sont : {names}.").into(),
        };
        let name = one_line(name);
        let cause = msg!("There is no task named « {name} ».", "Aucune tâche ne s'appelle « {name} ».");
        Error::bad_input(Code::UnknownTask, cause, next)
    }
}

fn changes(old: &Task, new: &Task) -> Message {
    let name = &old.name;
    // Erasing a task finds its earlier entries by these words.
    let renamed = (*name != new.name).then(|| msg!("It was named « {name} ».", "Elle s'appelait « {name} »."));
    let added = new.rules.iter().filter(|rule| !old.rules.contains(rule)).map(Rule::in_words);
    let rules = added.map(|rule| msg!("New rule: {rule}.", "Nouvelle règle : {rule}."));
    let changed = [msg!("The task was changed.", "La tâche a été modifiée.")];
    Message::join(&changed.into_iter().chain(renamed).chain(rules).collect::<Vec<_>>(), " ")
}

fn has_secret(task: &Task, name: &str) -> bool {
    task.parameter(name).is_some_and(|parameter| parameter.kind == ParameterKind::Secret)
}
