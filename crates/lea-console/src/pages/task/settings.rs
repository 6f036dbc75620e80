//! A task's name, its windows, its export, its commands and its deletion. Commands are shown and accepted here, and never written.

use super::TaskPage;
use crate::pages::{desks, record, vault};
use crate::view::{Icon, Page, icon, parts};
use crate::web::{Reply, Request};
use lea_app::record::{Lesson, RecordOptions};
use lea_app::{edit, transfer};
use lea_core::audit::{Entry, Event};
use lea_core::{Code, Error, Pattern, Result, Task, msg};
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let shown = TaskPage::load(r)?;
    let (task, name) = (&shown.task, &shown.task.name);
    let loses = r.t(
        "Its secrets, runs, pictures and batches go with it, so Léa will no longer know which rows she has entered. Its values are erased from the audit log.",
        "Ses secrets, exécutions, images et lots partent avec elle : Léa ne saura plus quelles lignes elle a saisies. Ses valeurs sont effacées du journal d'audit.",
    );
    let question = html! {
        h2 { (r.say(&msg!("Delete « {name} »?", "Supprimer « {name} » ?"))) }
        p { (loses) }
        @for Task { name: caller, .. } in edit::callers(r.vault()?, task)? {
            p { (r.say(&msg!("« {caller} » runs it, and will stop working.", "« {caller} » la lance, et ne fonctionnera plus."))) }
        }
    };
    let content = html! {
        div.narrow {
            form.card.padded method="post" action=(r.here(&[])) {
                (shown.stamp()) (parts::hidden("do", "rename"))
                h2 { label for="name" { (r.t("Name", "Nom")) } }
                p.faint { (r.t("Its runs, its batches and the tasks that run it follow.", "Ses exécutions, ses lots et les tâches qui la lancent suivent.")) }
                div.inline {
                    input #name name="name" value=(shown.posted("name").unwrap_or(name)) required autocomplete="off";
                    button #rename { (r.t("Rename", "Renommer")) }
                }
            }
            (desks::task_choice(&shown)?)
            (reset(&shown))
            (export(&shown))
            (windows(&shown))
            @if !task.commands().is_empty() { (commands(&shown)?) }
            section.card.padded {
                h2 { (r.t("Delete this task", "Supprimer cette tâche")) }
                p.faint { (loses) }
                div { (parts::confirmed(r, "delete", r.t("Delete the task", "Supprimer la tâche"), question, html! { (shown.stamp()) (parts::hidden("do", "delete")) })) }
            }
        }
    };
    Ok(shown.page(content))
}

pub fn act(r: &Request) -> Result<Reply> {
    let (shown, vault) = (TaskPage::unchanged(r)?, r.vault()?);
    let (task, here) = (&shown.task, format!("{}#commands", r.here(&[])));
    match r.field("do") {
        "rename" => {
            let name = r.field("name").trim();
            check_at_rest(r, task)?;
            edit::rename_task(vault, task, name)?;
            r.done(
                r.link("/task/settings", &[("task", name)]),
                msg!("The task is now « {name} ».", "La tâche s'appelle maintenant « {name} »."),
            )
        }
        "delete" => {
            let name = &task.name;
            check_at_rest(r, task)?;
            vault.forget_task(name)?;
            r.done(r.link("/", &[]), msg!("« {name} » was deleted.", "« {name} » a été supprimée."))
        }
        "desk" => {
            lea_app::desks::assign(vault, &task.name, r.filled("desk").as_deref())?;
            r.done(r.here(&[]), msg!("She now works there.", "Elle y travaille désormais."))
        }
        "reset" => record::launch(
            r,
            RecordOptions { task: task.name.clone(), lesson: Lesson::Reset, ..RecordOptions::default() },
        ),
        way @ ("export" | "export-plain") => {
            let passphrase = (way == "export").then(|| vault::new_passphrase(r)).transpose()?;
            let bytes = transfer::export(task, passphrase)?;
            let text = msg!("The task was exported from the console.", "La tâche a été exportée depuis la console.");
            vault.log(&Entry::new(Event::Task, text).about(&task.name), None)?;
            Ok(Reply::download(&transfer::file_name(task, passphrase.is_some()), bytes))
        }
        "window" => {
            let (index, words) =
                (r.index("window", task.windows.len())?, r.filled("words").ok_or_else(Request::stale)?);
            shown.edit(|task| {
                task.windows[index].title = Pattern::containing(&words);
                Ok(())
            })?;
            r.done(
                r.here(&[]),
                msg!(
                    "She now looks for a title that holds « {words} ».",
                    "Elle cherche maintenant un titre qui contient « {words} »."
                ),
            )
        }
        "accept" => vault
            .accept_commands(task, true)
            .and_then(|()| r.done(here, msg!("The commands may run.", "Les commandes peuvent s'exécuter."))),
        "refuse" => vault
            .accept_commands(task, false)
            .and_then(|()| r.done(here, msg!("The commands are off.", "Les commandes sont désactivées."))),
        _ => Err(Request::stale()),
    }
}

pub fn has_commands_off(r: &Request, task: &Task) -> Result<bool> {
    task.commands().into_iter().try_fold(false, |found, command| Ok(found || !r.vault()?.accepts(task, command)?))
}

/// A run finds its task's journal by name.
fn check_at_rest(r: &Request, task: &Task) -> Result<()> {
    let mut is_running = r.state.jobs.current().is_some_and(|job| job.ending.is_none() && job.task() == task.name);
    for batch in r.vault()?.batches(Some(&task.name))? {
        is_running |= r.vault()?.is_running(&batch)?;
    }
    let cause = msg!("This task is running.", "Cette tâche est en cours.");
    let next = msg!("Let it finish, or stop it first.", "Laissez-la finir, ou arrêtez-la d'abord.");
    if is_running { Err(Error::bad_input(Code::Busy, cause, next)) } else { Ok(()) }
}

fn reset(shown: &TaskPage) -> Markup {
    let r = shown.r;
    html! {
        form.card.padded method="post" action=(r.here(&[])) {
            (shown.stamp()) (parts::hidden("do", "reset"))
            h2 { (r.t("After a row that did not go in", "Après une ligne qui n'a pas abouti")) }
            p.faint { (r.t(
                "To go on with the next row, Léa may need to close an error or empty the form. Leave the form as a refused row does, then show her.",
                "Pour passer à la ligne suivante, Léa doit parfois fermer une erreur ou vider le formulaire. Laissez-le comme après une ligne refusée, puis montrez-lui.",
            )) }
            div { button #reset {
                (icon(Icon::Record))
                @if shown.task.reset.is_empty() { (r.t("Show her", "Lui montrer")) }
                @else { (r.t("Replace what she was shown", "Remplacer ce qu'elle a appris")) }
            } }
        }
    }
}

fn export(shown: &TaskPage) -> Markup {
    let r = shown.r;
    shown.card(
        r.t("Take it to another computer", "L'emporter sur un autre poste"),
        html! {
            p.faint { (r.t(
                "The file holds no secret. Without a passphrase, anyone can read its taught values and the texts around each control.",
                "Le fichier ne contient aucun secret. Sans phrase secrète, chacun peut lire ses valeurs apprises et les textes autour de chaque contrôle."
            )) }
            (vault::passphrase_fields(r))
            div.actions {
                button #export name="do" value="export" { (icon(Icon::Download)) (r.t("Export", "Exporter")) }
                button.quiet #export-plain name="do" value="export-plain" formnovalidate { (r.t("Export without a passphrase", "Exporter sans phrase secrète")) }
            }
        },
    )
}

fn windows(shown: &TaskPage) -> Markup {
    let r = shown.r;
    html! {
        @for (index, window) in shown.task.windows.iter().enumerate() {
            form.card.padded method="post" action=(r.here(&[])) {
                (shown.stamp())
                (parts::hidden("window", index))
                h2 { label for={ "words-" (index) } { (r.t("Window", "Fenêtre")) " · " (window.program) } }
                @let title = &window.title;
                p.faint { (r.say(&super::storyboard::with_dots(&msg!(
                    "She looks for the title « {title} ». If it has changed, give a few words that it always holds.",
                    "Elle cherche le titre « {title} ». S'il a changé, indiquez quelques mots qu'il contient toujours."
                )))) }
                div.inline {
                    input #{ "words-" (index) } name="words" required autocomplete="off";
                    button name="do" value="window" { (r.t("Save", "Enregistrer")) }
                }
            }
        }
    }
}

fn commands(shown: &TaskPage) -> Result<Markup> {
    let TaskPage { r, task, .. } = shown;
    let role = |key| match key {
        "start" => r.t("Starts the application", "Démarre l'application"),
        "verify" => r.t("Checks each result", "Vérifie chaque résultat"),
        _ => r.t("Runs another task", "Lance une autre tâche"),
    };
    Ok(shown.card(
        r.t("Commands", "Commandes"),
        html! {
            p.faint { (r.say(&msg!(
                "They run with your rights, so accept only those that you trust.",
                "Elles s'exécutent avec vos droits : n'acceptez que celles en qui vous avez confiance."
            ))) }
            @for (key, text) in task.commands() {
                div.command {
                    p.between {
                        strong { (role(key)) }
                        @if r.vault()?.accepts(task, (key, text))? { (parts::badge("good", r.t("Accepted", "Acceptée"))) }
                        @else { (parts::badge("warn", r.t("Off", "Désactivée"))) }
                    }
                    pre { (spelled_out(text)) }
                }
            }
            div.actions {
                @if has_commands_off(r, task)? { button.primary #commands name="do" value="accept" { (r.t("Accept them all", "Tout accepter")) } }
                button id=[(!has_commands_off(r, task)?).then_some("commands")] name="do" value="refuse" { (r.t("Turn them off", "Tout désactiver")) }
            }
        },
    ))
}

/// Signs that show nothing, or reorder the text, could hide what a command does.
fn spelled_out(command: &str) -> String {
    let spell =
        |sign: char| if "\n\t\\'\"".contains(sign) { sign.to_string() } else { sign.escape_debug().to_string() };
    command.chars().map(spell).collect()
}
