//! There is one recording at a time, which `lea record --finish` can end.

use crate::session::{Post, Session};
use lea_core::{Code, Error, Result, msg};

const POST: &str = "recording";

pub fn begin() -> Result<Session> {
    Post::named(POST)?.take()?.ok_or_else(|| {
        Error::bad_input(
            Code::AlreadyRecording,
            msg!("Another recording is in progress.", "Un autre enregistrement est en cours."),
            msg!("End it first, with `lea record --finish`.", "Terminez-le d'abord, avec `lea record --finish`."),
        )
    })
}

/// Returns once its task is saved.
pub fn finish() -> Result<()> {
    match Post::named(POST)?.finish()? {
        Some(true) => Ok(()),
        Some(false) => Err(Error::stopped(
            Code::NotSaved,
            msg!("The recording ended without saving a task.", "L'enregistrement s'est terminé sans garder de tâche."),
            msg!("The terminal where it ran says why.", "Le terminal où il tournait dit pourquoi."),
        )),
        None => Err(Error::bad_input(
            Code::NotRecording,
            msg!("Nothing is being recorded.", "Aucun enregistrement n'est en cours."),
            msg!("Start with `lea record NAME --window TITLE`.", "Commencez par `lea record NOM --window TITRE`."),
        )),
    }
}
