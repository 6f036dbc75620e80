//! Demonstrations that are kept in files, to be sent or compiled later.

use crate::{App, Event};
use lea_core::audit::{self, Entry};
use lea_core::{Error, Result, Task, msg};
use lea_engine::{Compiled, Demonstration};
use lea_store::files;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

/// Where a demonstration is kept.
#[derive(Clone)]
pub struct Keep {
    pub file: PathBuf,
    pub passphrase: String,
}

/// The task of a kept demonstration, not yet saved. `passphrase` is asked once the file is known to be one.
pub fn compile_file(file: &Path, name: &str, passphrase: impl FnOnce() -> Result<String>) -> Result<Compiled> {
    compile(&Demonstration::from_bytes(&lea_store::read_recording(file, passphrase)?)?, name)
}

/// A demonstration that makes the compiler panic is the one most worth keeping.
pub(super) fn compile(demonstration: &Demonstration, name: &str) -> Result<Compiled> {
    catch_unwind(AssertUnwindSafe(|| demonstration.compile(name)))
        .unwrap_or_else(|_| Err(Error::internal("the compiler failed")))
}

/// `task` is what it compiled to, if anything.
pub(super) fn write(app: App, keep: &Keep, demonstration: &Demonstration, task: Option<&Task>) -> Result<()> {
    let (bytes, shown) = (demonstration.to_bytes(task)?, files::shown(&keep.file));
    lea_store::write_recording(&keep.file, &bytes, &keep.passphrase)?;
    let text = msg!("The demonstration is kept in {shown}.", "La démonstration est gardée dans {shown}.");
    let entry = Entry::new(audit::Event::Task, text.clone());
    app.log_or_warn(&Entry { task: task.map(|task| task.name.clone()), ..entry });
    app.show(Event::Note(text.into()));

    let steps = |task: &Task| (task.in_words(), task.parameters.clone());
    let is_same = |task: &Task| {
        let again = Demonstration::from_bytes(&bytes).and_then(|kept| compile(&kept, &task.name));
        again.is_ok_and(|again| steps(&again.task) == steps(task))
    };
    if !task.is_none_or(is_same) {
        app.warn(msg!(
            "without what may be a secret, {shown} does not compile to quite the same steps.",
            "sans ce qui peut être un secret, {shown} ne donne pas tout à fait les mêmes étapes."
        ));
    }
    Ok(())
}
