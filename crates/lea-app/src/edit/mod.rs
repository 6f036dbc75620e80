//! Changes to a task that need no demonstration. Each keeps the task's references whole.

mod blocks;
mod formulas;
mod mentions;
mod references;
mod steps;

pub use blocks::{choose_rows, make_branch, make_line_loop};
pub use formulas::{add_check, set_condition, set_formula};
pub use references::{callers, rename_parameter, rename_task};
pub use steps::{is_choice, make_parameter, remove_step, step_mut, swap_steps};

use lea_core::{Code, Error, Message, Result, Task, msg};
use lea_store::{Cause, Vault};

/// Saves what `change` makes of `old` as a new version, if that is another valid task.
pub fn apply(vault: &Vault, old: &Task, change: impl FnOnce(&mut Task) -> Result<()>) -> Result<Task> {
    let mut new = old.clone();
    change(&mut new)?;
    let new = new.check().map(|()| new.with_ids_after(old))?;
    if new != *old {
        vault.update_task(old, &new, Cause::Edited)?;
    }
    Ok(new)
}

fn unknown_step() -> Error {
    let cause = msg!("The task has no such step.", "La tâche n'a pas cette étape.");
    Error::bad_input(
        Code::UnknownStep,
        cause,
        msg!("Give one of its steps' numbers.", "Donnez le numéro d'une de ses étapes."),
    )
}

fn refused(cause: Message, next: Message) -> Error {
    Error::bad_input(Code::BadEdit, cause, next)
}
