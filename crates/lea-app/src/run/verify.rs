//! The user's own check of a finished run, through another channel than the screen.

use crate::shell::{self, Failure};
use lea_core::{Code, Error, Message, Result, msg};
use lea_engine::StopSignal;
use serde_json::Value;

/// Passes if `line`, a piece of shell that gets `values` on its standard input, exits with 0.
pub fn verify(line: &str, values: &Value, stop_signal: &dyn StopSignal) -> Result<()> {
    shell::run(line, values, &|| stop_signal.check()).map_err(|failure| match failure {
        Failure::Failed(why) => doubt(why),
        // No other row would fare better.
        Failure::NoSuchCommand(why) => Error { code: Code::VerifyNotRun, ..doubt(why) },
        Failure::Stopped(error) => error,
    })
}

fn doubt(why: Message) -> Error {
    Error::stopped(
        Code::NotVerified,
        msg!(
            "Every step was done, but the verify command did not confirm it: {why}.",
            "Toutes les étapes sont faites, mais la commande de vérification ne le confirme pas : {why}."
        ),
        msg!(
            "Check in the application whether it took effect before you run the task again.",
            "Vérifiez dans l'application si l'action a eu lieu avant de relancer la tâche."
        ),
    )
}
