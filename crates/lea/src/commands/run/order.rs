//! What a person or a program asks of `lea run`, and all that is checked before the desktop is touched.

use super::progress::{announce, as_object};
use super::secrets;
use super::work::Work;
use crate::batch;
use crate::commands::{picture, show};
use crate::output::Output;
use crate::signals::EndRequest;
use lea_core::text::one_line;
use lea_core::{Code, Error, Result, Task, msg};
use lea_desktop::host::shell_word;
use lea_engine::PreparedTask;
use lea_sheets::Source;
use lea_store::Vault;
use serde_json::json;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// Its fields are the options of `lea run`.
#[derive(Clone, Default)]
pub struct Order {
    pub name: String,
    pub set: Vec<(String, String)>,
    pub windows: Vec<String>,
    pub data: Option<Source>,
    pub sheet: Option<String>,
    pub batch: Option<String>,
    pub key: Option<String>,
    pub again: bool,
    pub keep_going: bool,
    pub results: Option<PathBuf>,
    pub verify: Option<String>,
    pub dry_run: bool,
    pub picture: Option<PathBuf>,
    pub presence: Presence,
    /// While it is set, a run waits between two steps, and a batch between two rows.
    pub on_hold: Arc<AtomicBool>,
}

/// Who can be asked for help.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Presence {
    #[default]
    Nobody,
    /// A program started the run, and its user may not see it ask.
    Unknown,
    /// A person follows the run on a page. They can act in the application, and answer on the overlay.
    Screen,
    Terminal,
}

impl Presence {
    pub fn patience(self) -> Option<Duration> {
        match self {
            Self::Nobody => None,
            Self::Unknown => Some(Duration::from_secs(30)),
            Self::Screen | Self::Terminal => Some(Duration::from_secs(300)),
        }
    }
}

impl Order {
    /// `listen` is called once nothing is left to ask, since Ctrl+C must end a question.
    pub fn carry_out(
        &self,
        vault: &Vault,
        listen: impl FnOnce() -> Result<EndRequest>,
        out: &Output,
    ) -> Result<ExitCode> {
        let mut script = load_script(vault, &self.name)?;
        if !self.dry_run {
            Work::check_brake(&script, vault, out)?;
        }
        script.give(&self.set)?;
        if let Some(path) = &self.picture {
            picture::check_file_name(path, "png")?;
        }
        if self.data.is_some() {
            return batch::enter(self, script, vault, listen, out);
        }
        script.check()?;
        if self.dry_run {
            return Ok(rehearse(&script, out));
        }
        announce(&script, out);
        Work::begin(self, &mut script, vault, listen, out, |work, script| {
            let mut progress = work.progress();
            let ending = work.play(script, None, &mut progress)?.verified(work, &[]);
            Ok(ending.kept(work, script, progress).report(work))
        })
    }

    pub(super) fn give_secrets(&self, script: &mut PreparedTask, vault: &Vault, out: &Output) -> Result<()> {
        if self.presence != Presence::Screen {
            secrets::warn_of_exposed(&script.task, &self.set, out);
        }
        script.each_mut(&mut |task, values| {
            secrets::give_known(Some(&task.name), values, vault)?;
            if self.presence == Presence::Terminal {
                Ok(())
            } else {
                secrets::check_none_missing(Some(&task.name), values)
            }
        })
    }

    /// The one that was given, or else the task's own if a person has accepted it.
    pub fn verify_command(&self, task: &Task, vault: &Vault, out: &Output) -> Result<Option<String>> {
        let (None, Some(own)) = (&self.verify, &task.verify) else { return Ok(self.verify.clone()) };
        let (is_accepted, name) = (vault.accepts(task, ("verify", own))?, shell_word(&task.name));
        if !is_accepted {
            out.warn(&msg!(
                "nothing is verified: the task's `verify` command is off until `lea approve {name} --commands`.",
                "rien n'est vérifié : la commande `verify` de la tâche est désactivée jusqu'à `lea approve {name} --commands`."
            ));
        }
        Ok(is_accepted.then(|| own.clone()))
    }
}

/// A task with its taught values, what a person allowed it, and the tasks that it runs.
pub fn load_script(vault: &Vault, name: &str) -> Result<PreparedTask> {
    let load = |name: &str| {
        let mut script = PreparedTask::new(vault.task(name)?.0);
        script.approved = vault.approved_steps(&script.task)?;
        if let Some(start) = &script.task.start {
            script.may_start = vault.accepts(&script.task, ("start", start))?;
        }
        Ok(script)
    };
    load(name)?.gather(&|caller, name| {
        if vault.accepts(caller, ("run", name))? {
            return load(name);
        }
        let (word, caller, name) = (shell_word(&caller.name), one_line(&caller.name), one_line(name));
        Err(Error::stopped(
            Code::NeedsApproval,
            msg!(
                "« {caller} » runs the task « {name} », and nobody here has accepted that. Nothing was sent.",
                "« {caller} » lance la tâche « {name} », et personne ici ne l'a accepté. Rien n'a été envoyé."
            ),
            msg!(
                "If it should, run `lea approve {word} --commands`.",
                "Si elle le doit, lancez `lea approve {word} --commands`."
            ),
        ))
    })
}

fn rehearse(script: &PreparedTask, out: &Output) -> ExitCode {
    let (task, values) = (&script.task, script.shown());
    for (number, step) in (1..).zip(&task.steps) {
        let name = step.action.parameter().and_then(|name| task.parameter(name)).map(|parameter| &parameter.name);
        let words =
            task.step_in_words(step, values.iter().find(|(own, _)| Some(own) == name).map(|(_, value)| &**value));
        out.say(&msg!("{number:2}. {words}", "{number:2}. {words}"));
    }
    show::unchecked_remark(&task.unchecked_steps()).inspect(|remark| out.say(remark));
    out.say(&msg!("This was a dry run: nothing was sent.", "C'était un essai à blanc : rien n'a été envoyé."));
    out.answer(json!({"status": "dry_run", "name": task.name, "values": as_object(&values)}));
    ExitCode::SUCCESS
}
