//! Léa's desks, and the choice between them and the person's own screen. A desk's application is picked from the
//! desktop's menu: no command is ever written in the console.

use super::task::TaskPage;
use crate::view::{Icon, Page, Section, icon, parts};
use crate::web::{Reply, Request};
use lea_app::desks::{self, Application, DeskStatus, StartOptions};
use lea_core::{Code, Error, Result, msg};
use lea_store::Lockout;
use maud::{Markup, html};

/// In a query, it stands for the person's own screen. No desk can have this name.
const OWN_SCREEN: &str = ".";

pub fn show(r: &Request) -> Result<Page> {
    let (title, all) = (r.t("Let her work beside you", "La faire travailler à côté de vous"), desks::list(r.vault()?)?);
    let lead = r.t(
        "A desk is a desktop of her own, in one window. Teach her there, then go on with your work while she does hers.",
        "Un bureau privé est son écran à elle, dans une fenêtre. Montrez-lui la tâche, puis reprenez votre travail pendant qu'elle fait le sien.",
    );
    let body = html! {
        (parts::heading(None, title, lead, html! {}))
        (parts::lost(r))
        div.columns {
            div.narrow #desks data-part data-live="2000" {
                @if Lockout::of(&r.state.home).age().is_some() {
                    (parts::callout("warn", Icon::Stop, html! { p {
                        (r.t("Léa was stopped, and sends nothing for two minutes.", "Léa a été arrêtée, et n'envoie rien pendant deux minutes."))
                    } }))
                }
                @for status in &all { (card(r, status)) }
                @if all.is_empty() {
                    section.card {
                        (parts::empty(Icon::Window, r.t("She has no desk yet", "Elle n'a pas encore de bureau"),
                            r.t("Open one for each application.", "Ouvrez-en un pour chaque application."), html! {}))
                    }
                }
            }
            (new_desk(r))
        }
    };
    Ok(Page::new(Section::Desks, title, body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let (vault, name) = (r.vault()?, r.field("desk"));
    let notice = match r.field("do") {
        "open" => return open(r),
        "show" => desks::show(vault, name).map(|()| msg!("The desk is shown.", "Le bureau est affiché."))?,
        "hide" => desks::hide(vault, name).map(|()| msg!("The desk is hidden.", "Le bureau est masqué."))?,
        "close" => desks::stop(vault, name, false).map(|_| msg!("The desk is closed.", "Le bureau est fermé."))?,
        "remove" => {
            desks::remove(vault, name, true).map(|()| msg!("The desk is removed.", "Le bureau est supprimé."))?
        }
        "stop" => {
            let why = msg!("The console's Stop button was pressed.", "Le bouton Arrêter de la console a été pressé.");
            lea_app::stop_everyone(&r.state.home, why).flatten().map(|()| msg!("Léa is stopping.", "Léa s'arrête."))?
        }
        _ => return Err(Request::stale()),
    };
    r.done(r.here(&[]), notice)
}

fn open(r: &Request) -> Result<Reply> {
    let application = applications(r).into_iter().find(|own| own.id == r.field("application"));
    let Application { name, mut command, is_browser, .. } = application.ok_or_else(Request::stale)?;
    if let Some(address) = r.filled("address") {
        if !is_browser || !["http://", "https://"].iter().any(|start| address.starts_with(start)) {
            return Err(Error::bad_input(
                Code::BadValue,
                msg!(
                    "That application cannot open this address.",
                    "Cette application ne peut pas ouvrir cette adresse."
                ),
                msg!(
                    "Choose a browser and an address that begins with https:// or http://, or leave the address empty.",
                    "Choisissez un navigateur et une adresse qui commence par https:// ou http://, ou laissez l'adresse vide."
                ),
            ));
        }
        command.push(address);
    }
    let plain = name.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty()).take(3);
    let name = r.filled("name").unwrap_or_else(|| plain.collect::<Vec<_>>().join(" "));
    if r.vault()?.desk(&name)?.is_some() {
        let cause = msg!("There is already a desk named « {name} ».", "Un bureau s'appelle déjà « {name} ».");
        return Err(Error::bad_input(Code::BadName, cause, msg!("Choose another name.", "Choisissez un autre nom.")));
    }
    desks::start(r.vault()?, StartOptions { name, command, size: None })?.show()?;
    r.done(r.here(&[]), msg!("The desk is open.", "Le bureau est ouvert."))
}

fn applications(r: &Request) -> Vec<Application> {
    desks::applications(r.t("en", "fr"))
}

fn card(r: &Request, status: &DeskStatus) -> Markup {
    let (name, is_running) = (&status.desk.name, status.address.is_some());
    let id = |button: &str| format!("{button}-{}", name.replace(' ', "-"));
    let question = html! {
        h2 { (r.say(&msg!("Remove the desk « {name} »?", "Supprimer le bureau « {name} » ?"))) }
        p { (r.t(
            "Its application is closed, even with unsaved work, and its sign-ins are erased. Its tasks will need another desk.",
            "Son application est fermée, même avec du travail non enregistré, et ses connexions sont effacées. Ses tâches auront besoin d'un autre bureau."
        )) }
    };
    html! {
        section.card.padded {
            p.between { strong { (name) } (parts::badge(if is_running { "good" } else { "plain" }, r.text(&status.in_words()))) }
            @for title in &status.windows { p.where { (icon(Icon::Window)) span { (title) } } }
            @if !status.tasks.is_empty() {
                p.badges { @for task in &status.tasks { a.chip href=(r.link("/task", &[("task", task)])) { (task) } } }
            }
            div.actions {
                form.actions method="post" action=(r.here(&[])) {
                    (parts::hidden("desk", name))
                    @if status.is_busy {
                        button.primary #(id("stop")) name="do" value="stop" { (icon(Icon::Stop)) (r.t("Stop Léa", "Arrêter Léa")) }
                    } @else if !status.windows.is_empty() {
                        a.button.primary #(id("teach")) href=(r.link("/record", &[("desk", name)])) {
                            (icon(Icon::Record)) (r.t("Teach a task here", "Montrer une tâche ici"))
                        }
                    }
                    @if status.is_shown && !status.windows.is_empty() {
                        button #(id("show")) name="do" value="hide" { (r.t("Hide", "Masquer")) }
                    } @else {
                        button #(id("show")) name="do" value="show" {
                            @if status.windows.is_empty() { (r.t("Open", "Ouvrir")) } @else { (r.t("Show", "Afficher")) }
                        }
                    }
                    @if is_running && !status.is_busy { button #(id("close")) name="do" value="close" { (r.t("Close", "Fermer")) } }
                }
                @if !status.is_busy {
                    (parts::confirmed(r, &id("remove"), r.t("Remove", "Supprimer"), question, html! {
                        (parts::hidden("desk", name)) (parts::hidden("do", "remove"))
                    }))
                }
            }
        }
    }
}

fn new_desk(r: &Request) -> Markup {
    let all = applications(r);
    let options: Vec<_> = all.iter().map(|own| (&*own.id, &*own.name)).collect();
    let chosen = r.posted("application").or(all.iter().find(|own| own.is_browser).map(|own| &*own.id));
    html! {
        form.card.padded method="post" action=(r.here(&[])) {
            h2 { (r.t("A new desk", "Un nouveau bureau")) }
            @if let Err(error) = desks::check() { (parts::problem(r, &error)) } @else {
                (parts::choice_field("application", "Application", chosen.unwrap_or_default(), &options))
                (parts::text_field(r, "address", r.t("Web address", "Adresse web"), "",
                    r.t("For a browser: https://…", "Pour un navigateur : https://…")))
                (parts::text_field(r, "name", r.t("Name of the desk", "Nom du bureau"), "",
                    r.t("That of the application", "Celui de l'application")))
                div { button.primary #open name="do" value="open" { (icon(Icon::Plus)) (r.t("Open the desk", "Ouvrir le bureau")) } }
            }
        }
    }
}

fn has_own_screen(r: &Request) -> bool {
    !(r.state.host.open_desktop)().is_err_and(|error| error.code == Code::Wayland)
}

fn names(r: &Request) -> Vec<String> {
    r.vault().and_then(|vault| vault.desks()).unwrap_or_default().into_iter().map(|desk| desk.name).collect()
}

/// Whether the task works in a desk.
pub fn is_used_by(r: &Request, task: &str) -> bool {
    r.vault().and_then(|vault| vault.task_desk(task)).is_ok_and(|desk| desk.is_some())
}

/// The desk whose windows this page is about. `None` is the person's own screen.
pub fn chosen(r: &Request) -> Option<String> {
    match r.query("desk") {
        OWN_SCREEN => None,
        "" => {
            let of_task = r.vault().and_then(|vault| vault.task_desk(r.query("task"))).ok().flatten();
            of_task.or_else(|| names(r).into_iter().next().filter(|_| !has_own_screen(r)))
        }
        name => Some(name.to_owned()),
    }
}

pub fn chooser(r: &Request) -> Markup {
    let (chosen, names, has_own_screen) = (chosen(r), names(r), has_own_screen(r));
    let link = |value: &str, caption: &str, is_chosen: bool| {
        html! {
            a href=(r.here(&[("desk", value)])) aria-current=[is_chosen.then_some("true")] { (caption) }
        }
    };
    html! {
        @if desks::are_supported() && (has_own_screen || !names.is_empty()) {
            p.between {
                @if !names.is_empty() {
                    span.segments role="group" aria-label=(r.t("Where", "Où")) {
                        @if has_own_screen && r.query("task").is_empty() { (link(OWN_SCREEN, r.t("My screen", "Mon écran"), chosen.is_none())) }
                        @for name in &names { (link(name, name, chosen.as_ref() == Some(name))) }
                    }
                }
                a #beside href=(r.link("/desks", &[])) { (r.t("Let her work beside you", "La faire travailler à côté de vous")) }
            }
        }
    }
}

/// In the place of the windows that Léa cannot see.
pub fn invitation(r: &Request) -> Markup {
    parts::callout(
        "calm",
        Icon::Window,
        html! {
            p { (r.t(
                "On this computer, Léa works in a window of her own, and leaves you the mouse and the keyboard. Open your application there first.",
                "Sur cet ordinateur, Léa travaille dans une fenêtre à elle, et vous laisse la souris et le clavier. Ouvrez-y d'abord votre application."
            )) }
            p { a.button.primary #beside href=(r.link("/desks", &[])) { (r.t("Let her work beside you", "La faire travailler à côté de vous")) } }
        },
    )
}

/// For a task's settings.
pub fn task_choice(shown: &TaskPage) -> Result<Markup> {
    let (r, names) = (shown.r, names(shown.r));
    let own = r.vault()?.task_desk(&shown.task.name)?.unwrap_or_default();
    let options: Vec<_> = [("", r.t("On my screen", "Sur mon écran"))]
        .into_iter()
        .chain(names.iter().map(|name| (&**name, &**name)))
        .collect();
    Ok(html! {
        @if !names.is_empty() || !own.is_empty() {
            (shown.card(r.t("Where she works", "Où elle travaille"), html! {
                p.faint { (r.t(
                    "In a desk, she leaves you the mouse and the keyboard. She opens it when she needs it.",
                    "Dans un bureau privé, elle vous laisse la souris et le clavier. Elle l'ouvre quand elle en a besoin."
                )) }
                div.inline {
                    (parts::choice("desk", r.t("Where she works", "Où elle travaille"), &own, &options))
                    button #assign name="do" value="desk" { (r.t("Save", "Enregistrer")) }
                }
            }))
        }
    })
}
