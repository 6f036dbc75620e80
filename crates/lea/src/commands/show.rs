//! `lea show`, and a task in plain words for the other commands.

use super::open_vault;
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use lea_core::text::one_line;
use lea_core::{Message, Parameter, ParameterKind, Result, Task, msg};
use lea_desktop::host::shell_word;
use serde_json::{Value, json};

#[derive(clap::Args)]
#[command(about = tr("Show a task in plain words, or as TOML", "Afficher une tâche en clair, ou en TOML"))]
#[command(after_help = examples(tr(
    "lea show invoice\nlea show invoice --toml",
    "lea show facture\nlea show facture --toml",
)))]
pub struct Show {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task", "La tâche"))]
    name: String,

    #[arg(long, help = tr("Print the whole task as TOML", "Afficher toute la tâche en TOML"))]
    toml: bool,
}

impl Show {
    pub fn execute(self, out: &Output) -> Result<()> {
        let vault = open_vault()?;
        let (task, mode) = vault.task(&self.name)?;
        let mut answer = summary(&task);
        answer["mode"] = json!(mode);
        answer["approved"] = json!(vault.approved_steps(&task)?);
        answer["ceilings"] = super::approve::ceilings(&task, &vault)?;
        if self.toml {
            let toml = task.to_toml()?;
            out.print(toml.trim_end());
            answer["toml"] = toml.into();
        } else {
            describe(&task, out);
            super::approve::remind(&task, &vault, out);
            let name = shell_word(&task.name);
            out.say(&msg!(
                "\n`lea show {name} --toml` prints it in full, and `lea edit {name}` changes it.",
                "\n`lea show {name} --toml` l'affiche en entier, et `lea edit {name}` la modifie."
            ));
        }
        out.answer(answer);
        Ok(())
    }
}

pub fn describe(task: &Task, out: &Output) {
    let name = one_line(&task.name);
    out.say(&msg!("Task « {name} »", "Tâche « {name} »"));
    for window in &task.windows {
        let title = one_line(&window.taught_title.as_ref().unwrap_or(&window.title).to_string());
        let program = one_line(&window.program);
        out.say(&msg!("Window: « {title} » ({program})", "Fenêtre : « {title} » ({program})"));
    }
    out.print("");
    for (index, step) in task.in_words().iter().enumerate() {
        if index == task.steps.len() {
            out.say(&msg!("\nReset, after a row that did not finish:", "\nRemise à zéro, après une ligne inachevée :"));
        }
        out.say(step);
    }
    if !task.parameters.is_empty() {
        out.say(&msg!("\nParameters:", "\nParamètres :"));
        task.parameters.iter().for_each(|parameter| out.say(&parameter_line(parameter)));
    }
    if !task.rules.is_empty() {
        out.say(&msg!("\nRules for dialogs:", "\nRègles pour les dialogues :"));
        super::rule::list(task, out);
    }
    if let Some(remark) = unchecked_remark(&task.unchecked_steps()) {
        out.say(&msg!("\n{remark}", "\n{remark}"));
    }
}

pub fn unchecked_remark(steps: &[usize]) -> Option<Message> {
    let numbers = steps.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    (!steps.is_empty()).then(|| {
        msg!(
            "Unchecked steps, whose result Léa cannot see: {numbers}.",
            "Étapes non vérifiées, dont Léa ne peut pas voir le résultat : {numbers}."
        )
    })
}

pub fn parameter_line(parameter: &Parameter) -> Message {
    let (name, value) = (one_line(&parameter.name), one_line(parameter.value.as_deref().unwrap_or_default()));
    let line = match parameter.kind {
        ParameterKind::Secret => msg!("  {name}: a secret", "  {name} : un secret"),
        ParameterKind::Tick => msg!("  {name}: yes or no", "  {name} : oui ou non"),
        ParameterKind::Read => msg!("  {name}: read from the screen", "  {name} : lu à l'écran"),
        _ if let Some(formula) = parameter.formula.as_deref().map(one_line) => {
            msg!("  {name}: worked out as {formula}", "  {name} : calculé par {formula}")
        }
        _ if parameter.value.is_none() => msg!("  {name}: no taught value", "  {name} : pas de valeur apprise"),
        _ => msg!("  {name} = « {value} »", "  {name} = « {value} »"),
    };
    let line = if parameter.is_per_line() { msg!("{line}, on each line", "{line}, à chaque ligne") } else { line };
    if parameter.constant { msg!("{line} (constant)", "{line} (constant)") } else { line }
}

/// The task for scripts, without its targets.
pub fn summary(task: &Task) -> Value {
    let step = |(number, step): (usize, &lea_core::Step)| {
        let taught = task.taught_value(step);
        json!({
            "step": number,
            "action": step.action.name(),
            "description": task.step_in_words(step, taught.as_deref()).to_string(),
            "commits": step.commits,
            "unchecked": step.is_unchecked(),
        })
    };
    json!({
        "name": task.name,
        "windows": task.windows,
        "parameters": task.parameters,
        "steps": (1..).zip(&task.steps).map(step).collect::<Vec<_>>(),
        "reset": (task.steps.len() + 1..).zip(&task.reset).map(step).collect::<Vec<_>>(),
        "start": task.start,
        "verify": task.verify,
        "unchecked": task.unchecked_steps(),
        "needs_approval": task.hazardous_steps(),
        "rules": task.rules,
    })
}
