//! Naming a task and picking its windows, before it is shown to Léa.

use super::desks;
use crate::job::Work;
use crate::view::{Icon, Page, Section, icon, parts};
use crate::web::{Reply, Request};
use lea_app::record::{Lesson, RecordOptions, Splice};
use lea_app::{Window, WindowRole};
use lea_core::{Code, Error, Result, msg};
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let again = Some(r.query("task")).filter(|name| !name.is_empty());
    let title = if again.is_some() {
        r.t("Teach the task again", "Remontrer la tâche")
    } else {
        r.t("Teach a task", "Montrer une tâche")
    };
    // Its name was refused, and the person may have meant that very task.
    let taken = r.filled("name").filter(|name| r.vault().is_ok_and(|vault| vault.task(name).is_ok()));
    let lead = r.t(
        "Do it once, as you always do. Léa watches, and writes down the steps.",
        "Faites-la une fois, comme d'habitude. Léa regarde, et note les étapes.",
    );
    let body = html! {
        (parts::heading(None, title, lead, html! {}))
        div.columns {
            form.card.padded method="post" action=(r.here(&[])) {
                @if let Some(name) = again {
                    h2 { (name) }
                    p.faint { (r.t(
                        "It keeps its name, its history and the record of the rows that it has entered.",
                        "Elle garde son nom, son historique et le suivi des lignes déjà saisies."
                    )) }
                } @else {
                    label.field {
                        span { (r.t("Name of the task", "Nom de la tâche")) }
                        input #name name="name" value=(r.field("name")) placeholder=(r.t("Enter an invoice", "Saisir une facture"))
                            maxlength="100" required autocomplete="off";
                    }
                    @if let Some(name) = &taken {
                        div { a.button #again href=(r.here(&[("task", name)])) { (r.say(&msg!("Teach « {name} » again", "Remontrer « {name} »"))) } }
                    }
                }
                (window_picker(r, html! { div #windows data-part data-live="2000" { (windows(r)) } }))
                div.actions { button.primary #start { (icon(Icon::Record)) (r.t("Start recording", "Commencer l'enregistrement")) } }
            }
            (tips(r))
        }
    };
    Ok(Page::new(Section::Record, title, body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let (task, lesson) = match r.query("task") {
        "" => (r.field("name").trim().to_owned(), Lesson::NewTask),
        name => (r.vault()?.task(name)?.0.name, Lesson::Steps(Splice::From(0))),
    };
    if lesson == Lesson::NewTask {
        r.vault()?.check_free(&task)?;
    }
    launch(r, RecordOptions { task, lesson, windows: ticked_windows(r)?, ..RecordOptions::default() })
}

pub fn ticked_windows(r: &Request) -> Result<Vec<String>> {
    let windows = r.fields("window");
    if windows.is_empty() {
        return Err(Error::bad_input(
            Code::NoWindow,
            msg!("No window is ticked.", "Aucune fenêtre n'est cochée."),
            msg!("Tick those in which you will work.", "Cochez celles où vous allez travailler."),
        ));
    }
    Ok(windows.into_iter().map(str::to_owned).collect())
}

pub fn launch(r: &Request, options: RecordOptions) -> Result<Reply> {
    r.state.jobs.start_in(desks::chosen(r), &r.state, Work::Record(options), None)?;
    Ok(Reply::redirect(r.link("/live", &[])))
}

/// Without the console's own, in which Léa could approve her own steps.
pub fn open_windows(r: &Request) -> Result<Vec<Window>> {
    let mut windows = lea_app::desks::windows(r.vault()?, r.state.host.open_desktop, desks::chosen(r).as_deref())?;
    windows
        .retain(|window| window.role == WindowRole::Main && !window.title.contains(lea_core::hazards::CONSOLE_TITLE));
    windows.sort_by(|a, b| (&a.title, a.id.0).cmp(&(&b.title, b.id.0)));
    Ok(windows)
}

pub fn tips(r: &Request) -> Markup {
    let tips = [
        r.t(
            "Start from the screen that she will find each time, such as an empty form.",
            "Partez de l'écran qu'elle trouvera à chaque fois, par exemple un formulaire vide.",
        ),
        r.t(
            "Fill in every field that she should fill. Each becomes a parameter.",
            "Remplissez chaque champ qu'elle devra remplir. Chacun devient un paramètre.",
        ),
        r.t(
            "Go on until the confirmation shows: that is how she will know that it worked.",
            "Allez jusqu'à la confirmation : c'est ainsi qu'elle saura que cela a marché.",
        ),
        r.t(
            "To have her read a value, such as an order number, point at it and press Ctrl+Alt+Shift+L.",
            "Pour qu'elle lise une valeur, comme un numéro de commande, pointez-la et appuyez sur Ctrl+Alt+Maj+L.",
        ),
        r.t(
            "She ignores other windows, and never keeps a password.",
            "Elle ignore les autres fenêtres, et ne garde jamais un mot de passe.",
        ),
    ];
    html! { aside.card.padded { h2 { (r.t("For a good lesson", "Pour une bonne leçon")) } ol.tips { @for tip in tips { li { (tip) } } } } }
}

pub fn window_picker(r: &Request, windows: Markup) -> Markup {
    html! {
        fieldset {
            legend { (r.t("Windows to watch", "Fenêtres à regarder")) }
            (desks::chooser(r))
            (windows)
            small { (r.t(
                "Yours is not here? Open it, and it will appear. A web application needs a browser window of its own.",
                "La vôtre n'y est pas ? Ouvrez-la, elle apparaîtra. Une application web doit avoir sa propre fenêtre de navigateur.",
            )) }
        }
    }
}

pub fn windows(r: &Request) -> Markup {
    html! {
        @match open_windows(r) {
            Err(error) if error.code == Code::Wayland => { (desks::invitation(r)) }
            Err(error) => { (parts::problem(r, &error)) }
            Ok(windows) => {
                @if windows.is_empty() { p.option.faint { (r.t("No other window is open.", "Aucune autre fenêtre n'est ouverte.")) } }
                @for Window { id, title, program, .. } in &windows {
                    @let number = &id.0.to_string();
                    label.tick.option {
                        input #{ "window-" (number) } type="checkbox" name="window" value=(number) checked[r.fields("window").contains(&&**number)];
                        span { (title) small { (program) } }
                    }
                }
            }
        }
    }
}
