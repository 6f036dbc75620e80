//! Adding a trigger: first its task, then what starts it.

use crate::pages::start;
use crate::pages::task::TaskPage;
use crate::view::{Icon, Page, Section, parts};
use crate::web::{Reply, Request};
use chrono::{NaiveTime, Timelike};
use lea_app::run;
use lea_app::triggers::{self, Start};
use lea_core::{Code, Error, ParameterKind, Result, msg};
use lea_store::TriggerOptions;
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let (title, trail) = (
        r.t("Add a trigger", "Ajouter un déclencheur"),
        Some((r.link("/triggers", &[]), r.t("Triggers", "Déclencheurs"))),
    );
    let body = if r.query("task").is_empty() {
        html! { (parts::heading(trail, title, r.t(
            "Which task should start by itself?",
            "Quelle tâche doit démarrer seule ?"
        ), html! {})) (tasks(r)?) }
    } else {
        let shown = TaskPage::load(r)?;
        html! { (parts::heading(trail, title, &shown.task.name, html! {})) div.columns { (folder(&shown)) (schedule(&shown)?) } }
    };
    Ok(Page::new(Section::Triggers, title, body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let TaskPage { task, .. } = TaskPage::unchanged(r)?;
    let (start, values) = match (r.field("do"), r.filled("data")) {
        ("folder", _) => (Start::Folder(full_path(r.field("folder"))?), Vec::new()),
        (_, Some(data)) => (Start::Schedule { cron: cron(r), data: Some(full_path(&data)?) }, Vec::new()),
        (_, None) => (Start::Schedule { cron: cron(r), data: None }, start::given_values(r, &task)?),
    };
    triggers::add(
        r.vault()?,
        &task.name,
        start,
        TriggerOptions { values, key: r.filled("key"), ..TriggerOptions::default() },
    )?;
    r.state.scheduler.start(&r.state)?;
    r.done(r.link("/triggers", &[]), msg!("The trigger was added.", "Le déclencheur a été ajouté."))
}

/// Windows puts quotes around a path that is copied.
fn full_path(typed: &str) -> Result<std::path::PathBuf> {
    Some(std::path::PathBuf::from(typed.trim().trim_matches('"'))).filter(|path| path.is_absolute()).ok_or_else(|| {
        let cause = msg!("« {typed} » does not say where it is.", "« {typed} » ne dit pas où il se trouve.");
        Error::bad_input(
            Code::BadTrigger,
            cause,
            msg!(
                "Give its whole path, as your file manager shows it.",
                "Donnez son chemin complet, tel que l'affiche votre gestionnaire de fichiers."
            ),
        )
    })
}

fn cron(r: &Request) -> String {
    match (r.field("often"), NaiveTime::parse_from_str(r.field("time"), "%H:%M")) {
        ("hourly", _) => "0 * * * *".into(),
        ("other", _) | (_, Err(_)) => r.field("cron").into(),
        (days, Ok(time)) => format!("{} {} {days}", time.minute(), time.hour()),
    }
}

fn tasks(r: &Request) -> Result<Markup> {
    let all: Vec<_> = r.vault()?.tasks()?.into_iter().flatten().collect();
    let teach = html! { a.button href=(r.link("/record", &[])) { (r.t("Teach a task", "Montrer une tâche")) } };
    Ok(html! {
        section.card.narrow {
            @if all.is_empty() {
                (parts::empty(Icon::Tasks, r.t("No tasks yet", "Pas encore de tâche"), r.t("Teach her one first.", "Montrez-lui-en une d'abord."), teach))
            } @else {
                div.padded { @for (index, task) in all.iter().enumerate() { a.name #{ "task-" (index) } href=(r.here(&[("task", &task.name)])) { (task.name) } } }
            }
        }
    })
}

fn folder(shown: &TaskPage) -> Markup {
    let r = shown.r;
    shown.card(
        r.t("For each file in a folder", "Pour chaque fichier d'un dossier"),
        html! {
            p.faint { (r.t(
                "She waits until a file is whole, enters its rows, then moves it aside with its results. If its columns have other names, enter one such file yourself first: she remembers the match.",
                "Elle attend qu'un fichier soit complet, saisit ses lignes, puis le range avec ses résultats. Si ses colonnes portent d'autres noms, saisissez d'abord un tel fichier vous-même : elle retient la correspondance."
            )) }
            (parts::text_field(r, "folder", r.t("Folder", "Dossier"), &triggers::default_folder(&shown.task.name).to_string_lossy(), ""))
            (parts::text_field(r, "key", r.t("Key column", "Colonne clé"), "", r.t("None: all the values", "Aucune : toutes les valeurs")))
            div { button.primary #watch-folder name="do" value="folder" { (r.t("Watch this folder", "Surveiller ce dossier")) } }
        },
    )
}

fn schedule(shown: &TaskPage) -> Result<Markup> {
    let r = shown.r;
    let mut parameters = run::parameters(r.vault()?, &shown.task.name)?;
    parameters.retain(|(_, own)| own.kind != ParameterKind::Secret);
    let often = [
        ("* * 1-5", r.t("Monday to Friday", "Du lundi au vendredi")),
        ("* * *", r.t("Every day", "Chaque jour")),
        ("* * 1", r.t("Every Monday", "Chaque lundi")),
        ("1 * *", r.t("The first of each month", "Le premier de chaque mois")),
        ("hourly", r.t("Every hour", "Toutes les heures")),
        ("other", r.t("Another schedule…", "Un autre horaire…")),
    ];
    Ok(shown.card(
        r.t("At a set time", "À heure fixe"),
        html! {
            p.faint { (r.t(
                "A time that she misses by over an hour is left out, and she tells you.",
                "Un horaire manqué de plus d'une heure n'est pas rattrapé, et elle vous le dit."
            )) }
            div.pair {
                (parts::choice_field("often", r.t("When", "Quand"), r.field("often"), &often))
                label.field.unless-other { span { (r.t("At", "À")) } input #time type="time" name="time" value=(r.posted("time").unwrap_or("08:00")) required; }
                div.if-other { (parts::text_field(r, "cron", r.t(
                    "Minute, hour, day, month, weekday",
                    "Minute, heure, jour, mois, jour de semaine"
                ), "", "30 8 * * 1-5")) }
            }
            @if !parameters.is_empty() {
                (parts::text_field(r, "data", r.t(
                    "Enter the new rows of this file",
                    "Saisir les nouvelles lignes de ce fichier"
                ), "", r.t("None: use the values below", "Aucun : utiliser les valeurs ci-dessous")))
                (start::value_fields(shown, &parameters)?)
            }
            div { button.primary #schedule name="do" value="schedule" { (r.t("Schedule it", "La planifier")) } }
        },
    ))
}
