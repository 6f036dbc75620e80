//! A task's name, its commands and its deletion. Commands are shown and accepted here, and never written.

use super::Shown;
use crate::desktop::Lesson;
use crate::edits;
use crate::pages::record;
use crate::view::{Icon, Page, icon, parts};
use crate::web::{Reply, Visit};
use lea_core::{Code, Error, Result, Task, msg};
use maud::{Markup, html};

pub fn show(v: &Visit) -> Result<Page> {
    let shown = Shown::load(v)?;
    let (task, name) = (&shown.task, &shown.task.name);
    let loses = v.t(
        "Its secrets, runs, pictures and batches go with it, so Léa will no longer know which rows she has entered. The audit log stays.",
        "Ses secrets, exécutions, images et lots partent avec elle : Léa ne saura plus quelles lignes elle a saisies. Le journal d'audit reste.",
    );
    let question = html! {
        h2 { (v.say(&msg!("Delete « {name} »?", "Supprimer « {name} » ?"))) }
        p { (loses) }
        @for Task { name: caller, .. } in edits::callers(v.vault()?, task)? {
            p { (v.say(&msg!("« {caller} » runs it, and will stop working.", "« {caller} » la lance, et ne fonctionnera plus."))) }
        }
    };
    let content = html! {
        div.narrow {
            form.card.padded method="post" action=(v.here(&[])) {
                (shown.stamp()) (parts::hidden("do", "rename"))
                h2 { label for="name" { (v.t("Name", "Nom")) } }
                p.faint { (v.t("Its runs, its batches and the tasks that run it follow.", "Ses exécutions, ses lots et les tâches qui la lancent suivent.")) }
                div.inline {
                    input #name name="name" value=(shown.posted("name").unwrap_or(name)) required autocomplete="off";
                    button #rename { (v.t("Rename", "Renommer")) }
                }
            }
            (reset(&shown))
            @if !task.commands().is_empty() { (commands(&shown)?) }
            section.card.padded {
                h2 { (v.t("Delete this task", "Supprimer cette tâche")) }
                p.faint { (loses) }
                div { (parts::confirmed(v, "delete", v.t("Delete the task", "Supprimer la tâche"), question, html! { (shown.stamp()) (parts::hidden("do", "delete")) })) }
            }
        }
    };
    Ok(shown.page(content))
}

pub fn act(v: &Visit) -> Result<Reply> {
    let (shown, vault) = (Shown::unchanged(v)?, v.vault()?);
    let (task, here) = (&shown.task, format!("{}#commands", v.here(&[])));
    match v.field("do") {
        "rename" => {
            let name = v.field("name").trim();
            check_at_rest(v, task)?;
            edits::rename_task(vault, task, name)?;
            v.done(
                v.link("/task/settings", &[("task", name)]),
                msg!("The task is now « {name} ».", "La tâche s'appelle maintenant « {name} »."),
            )
        }
        "delete" => {
            let name = &task.name;
            check_at_rest(v, task)?;
            vault.forget_task(name)?;
            v.done(v.link("/", &[]), msg!("« {name} » was deleted.", "« {name} » a été supprimée."))
        }
        "reset" => record::launch(v, Lesson { task: task.name.clone(), windows: Vec::new(), reset: true }),
        "accept" => vault
            .accept_commands(task, true)
            .and_then(|()| v.done(here, msg!("The commands may run.", "Les commandes peuvent s'exécuter."))),
        "refuse" => vault
            .accept_commands(task, false)
            .and_then(|()| v.done(here, msg!("The commands are off.", "Les commandes sont désactivées."))),
        _ => Err(Visit::stale()),
    }
}

pub fn has_commands_off(v: &Visit, task: &Task) -> Result<bool> {
    task.commands().into_iter().try_fold(false, |found, command| Ok(found || !v.vault()?.accepts(task, command)?))
}

/// A run finds its task's journal by name.
fn check_at_rest(v: &Visit, task: &Task) -> Result<()> {
    let mut is_running = v.state.jobs.current().is_some_and(|job| job.ending.is_none() && job.task() == task.name);
    for batch in v.vault()?.batches(Some(&task.name))? {
        is_running |= v.vault()?.is_running(&batch)?;
    }
    let cause = msg!("This task is running.", "Cette tâche est en cours.");
    let next = msg!("Let it finish, or stop it first.", "Laissez-la finir, ou arrêtez-la d'abord.");
    if is_running { Err(Error::bad_input(Code::Busy, cause, next)) } else { Ok(()) }
}

fn reset(shown: &Shown) -> Markup {
    let v = shown.v;
    html! {
        form.card.padded method="post" action=(v.here(&[])) {
            (shown.stamp()) (parts::hidden("do", "reset"))
            h2 { (v.t("After a row that did not go in", "Après une ligne qui n'a pas abouti")) }
            p.faint { (v.t(
                "To go on with the next row, Léa may need to close an error or empty the form. Leave the form as a refused row does, then show her.",
                "Pour passer à la ligne suivante, Léa doit parfois fermer une erreur ou vider le formulaire. Laissez-le comme après une ligne refusée, puis montrez-lui.",
            )) }
            div { button #reset {
                (icon(Icon::Record))
                @if shown.task.reset.is_empty() { (v.t("Show her", "Lui montrer")) }
                @else { (v.t("Replace what she was shown", "Remplacer ce qu'elle a appris")) }
            } }
        }
    }
}

fn commands(shown: &Shown) -> Result<Markup> {
    let Shown { v, task, .. } = shown;
    let role = |key| match key {
        "start" => v.t("Starts the application", "Démarre l'application"),
        "verify" => v.t("Checks each result", "Vérifie chaque résultat"),
        _ => v.t("Runs another task", "Lance une autre tâche"),
    };
    Ok(html! {
        form.card.padded method="post" action=(v.here(&[])) {
            (shown.stamp())
            h2 { (v.t("Commands", "Commandes")) }
            p.faint { (v.say(&msg!(
                "They run with your rights, so accept only those that you trust. They are written with `lea edit`.",
                "Elles s'exécutent avec vos droits : n'acceptez que celles en qui vous avez confiance. Elles s'écrivent avec `lea edit`."
            ))) }
            @for (key, text) in task.commands() {
                div.command {
                    p.between {
                        strong { (role(key)) }
                        @if v.vault()?.accepts(task, (key, text))? { (parts::badge("good", v.t("Accepted", "Acceptée"))) }
                        @else { (parts::badge("warn", v.t("Off", "Désactivée"))) }
                    }
                    pre { (spelt_out(text)) }
                }
            }
            div.actions {
                @if has_commands_off(v, task)? { button.primary #commands name="do" value="accept" { (v.t("Accept them all", "Tout accepter")) } }
                button id=[(!has_commands_off(v, task)?).then_some("commands")] name="do" value="refuse" { (v.t("Turn them off", "Tout désactiver")) }
            }
        }
    })
}

/// Signs that show nothing, or reorder the text, could hide what a command does.
fn spelt_out(command: &str) -> String {
    let spell =
        |sign: char| if "\n\t\\'\"".contains(sign) { sign.to_string() } else { sign.escape_debug().to_string() };
    command.chars().map(spell).collect()
}
