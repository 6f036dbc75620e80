//! `lea rule`

use super::open_vault;
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use lea_core::audit::{DialogReport, Response};
use lea_core::text::{fold, one_line};
use lea_core::{Code, DialogKind, Error, Message, Result, Task, msg};
use lea_store::Vault;
use serde_json::json;

/// How many of a dialog's words a learnt rule asks for.
const MOST_WORDS: usize = 30;

#[derive(clap::Args)]
#[command(about = tr(
    "List or change how a task answers dialogs that it was not shown",
    "Lister ou changer les réponses d'une tâche aux dialogues qu'elle n'a pas vus",
))]
#[command(after_help = examples(tr(
    "lea rule invoice\nlea rule invoice --learn\nlea rule invoice --kind overwrite --answer Yes\n\
     lea rule invoice --text \"update is ready\" --answer Later\nlea rule invoice --remove 1",
    "lea rule facture\nlea rule facture --learn\nlea rule facture --kind overwrite --answer Oui\n\
     lea rule facture --text \"mise à jour\" --answer \"Plus tard\"\nlea rule facture --remove 1",
)))]
pub struct Rule {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task", "La tâche"))]
    name: String,

    #[arg(long, conflicts_with_all = ["answer", "remove"], help = tr(
        "Make a rule of a person's last answer during a pause",
        "Faire une règle de la dernière réponse d'une personne pendant une pause",
    ))]
    learn: bool,

    #[arg(long, value_name = tr("BUTTON", "BOUTON"), conflicts_with = "remove")]
    #[arg(help = tr("Add a rule that clicks this button", "Ajouter une règle qui clique sur ce bouton"))]
    answer: Option<String>,

    #[arg(long, requires = "answer", value_name = tr("KIND", "SORTE"), help = tr(
        "For dialogs of this kind: browser_permission, save, overwrite, or by default unknown",
        "Pour les dialogues de cette sorte : browser_permission, save, overwrite, ou par défaut unknown",
    ))]
    kind: Option<String>,

    #[arg(long, requires = "answer", value_name = tr("WORDS", "MOTS"))]
    #[arg(help = tr("For dialogs that hold these words", "Pour les dialogues qui contiennent ces mots"))]
    text: Option<String>,

    #[arg(long, value_name = "N", help = tr("Remove this rule", "Retirer cette règle"))]
    remove: Option<usize>,
}

impl Rule {
    pub fn execute(self, out: &Output) -> Result<()> {
        let vault = open_vault()?;
        let (old, _) = vault.task(&self.name)?;
        let mut task = old.clone();
        let added = match self.answer {
            Some(answer) => Some(lea_core::Rule {
                kind: kind_named(self.kind.as_deref().unwrap_or("unknown"))?,
                text: self.text,
                answer,
            }),
            None => self.learn.then(|| last_answer(&vault, &task)).transpose()?,
        };
        if let Some(rule) = added {
            rule.fault().map_or(Ok(()), |fault| Err(bad_rule(fault)))?;
            task.rules.retain(|other| (other.kind, &other.text) != (rule.kind, &rule.text));
            task.rules.push(rule);
        } else if let Some(number) = self.remove {
            let index = number.checked_sub(1).filter(|index| *index < task.rules.len());
            task.rules.remove(
                index.ok_or_else(|| bad_rule(msg!("there is no rule {number}", "il n'y a pas de règle {number}")))?,
            );
        }
        if task != old {
            vault.update_task(&old, &task, lea_store::Cause::Edited)?;
        }
        list(&task, out);
        if task.rules.is_empty() {
            out.say(&msg!("This task has no rules.", "Cette tâche n'a pas de règles."));
        }
        out.answer(json!({"name": task.name, "rules": task.rules}));
        Ok(())
    }
}

pub fn list(task: &Task, out: &Output) {
    for (number, rule) in (1..).zip(task.rules.iter().map(lea_core::Rule::in_words)) {
        out.say(&msg!("{number:2}. {rule}", "{number:2}. {rule}"));
    }
}

pub fn is_learnable(dialog: &DialogReport) -> bool {
    dialog.action == Response::Person && dialog.button.is_some() && dialog.kind.takes_rules()
}

fn last_answer(vault: &Vault, task: &Task) -> Result<lea_core::Rule> {
    let mut last = None;
    vault.read_log(true, |logged| {
        let own =
            logged.map(|logged| logged.entry).filter(|entry| entry.task.as_deref().map(fold) == Some(fold(&task.name)));
        last = own.and_then(|entry| entry.dialog).filter(|dialog| dialog.action == Response::Person);
        Ok(last.is_none())
    })?;
    let DialogReport { kind, text, button, .. } = last.ok_or_else(|| {
        bad_rule(msg!(
            "nobody has answered a dialog during a run of this task",
            "personne n'a répondu à un dialogue pendant cette tâche"
        ))
    })?;
    let answer = button.ok_or_else(|| {
        bad_rule(msg!(
            "the last dialog was not answered with a click on a button",
            "le dernier dialogue n'a pas reçu de clic sur un bouton"
        ))
    })?;
    // Numbers and file names will be others next time.
    let is_steady = |word: &str| {
        !word.contains(|sign: char| sign.is_ascii_digit())
            && !word.trim_end_matches(['.', '?']).contains(['.', '/', '\\'])
    };
    let words = text
        .split_whitespace()
        .take(MOST_WORDS)
        .map(|word| if is_steady(word) || kind == DialogKind::BrowserPermission { word } else { ".." });
    Ok(lea_core::Rule { kind, text: Some(words.collect::<Vec<_>>().join(" ").replace('*', "")), answer })
}

fn kind_named(name: &str) -> Result<DialogKind> {
    serde_json::from_value(name.into()).map_err(|_| {
        let name = one_line(name);
        bad_rule(msg!("« {name} » is no kind of dialog", "« {name} » n'est pas une sorte de dialogue"))
    })
}

fn bad_rule(fault: Message) -> Error {
    Error::bad_input(
        Code::BadRule,
        msg!("The rules are unchanged: {fault}.", "Les règles sont inchangées : {fault}."),
        msg!("`lea help rule` gives examples.", "`lea help rule` donne des exemples."),
    )
}
