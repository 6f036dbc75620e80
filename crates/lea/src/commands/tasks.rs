//! `lea tasks`

use super::open_vault;
use crate::cli::examples;
use crate::locale::{language, tr};
use crate::output::Output;
use lea_core::text::one_line;
use lea_core::{Mode, Result, msg};
use serde_json::json;

#[derive(clap::Args)]
#[command(about = tr("List the tasks that Léa knows", "Lister les tâches que Léa connaît"))]
#[command(after_help = examples("lea tasks\nlea tasks --json"))]
pub struct Tasks {}

impl Tasks {
    pub fn execute(self, out: &Output) -> Result<()> {
        let entries = open_vault()?.tasks()?;
        let tasks: Vec<_> = entries.iter().flatten().collect();
        let damaged = entries.len() - tasks.len();
        out.table(&tasks.iter().map(|task| [one_line(&task.name), mode_name(task.mode)]).collect::<Vec<_>>());
        if damaged > 0 {
            out.warn(&msg!(
                "damaged tasks, not listed: {damaged}. Restore the vault from a backup, or teach them again with \
                 `--replace`.",
                "tâches abîmées, non listées : {damaged}. Restaurez le coffre, ou montrez-les de nouveau avec \
                 `--replace`."
            ));
        } else if tasks.is_empty() {
            out.say(&msg!(
                "No tasks yet. Teach one with `lea record`, or see how with `lea demo`.",
                "Aucune tâche. Montrez-en une avec `lea record`, ou voyez comment avec `lea demo`."
            ));
        }
        out.answer(if damaged > 0 { json!({"tasks": tasks, "damaged": damaged}) } else { json!({"tasks": tasks}) });
        Ok(())
    }
}

fn mode_name(mode: Mode) -> String {
    mode.in_words().text(language()).to_lowercase()
}
