//! Naming a task and picking its windows, before it is shown to Léa.

use crate::desktop::{Lesson, OpenWindow};
use crate::job::Work;
use crate::view::{Icon, Page, Section, icon, parts};
use crate::web::{Reply, Request};
use lea_core::{Code, Error, Result, msg};
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let title = r.t("Teach a task", "Montrer une tâche");
    let lead = r.t(
        "Do it once, as you always do. Léa watches, and writes down the steps.",
        "Faites-la une fois, comme d'habitude. Léa regarde, et note les étapes.",
    );
    let body = html! {
        (parts::heading(None, title, lead, html! {}))
        div.columns {
            form.card.padded method="post" action=(r.here(&[])) {
                label.field {
                    span { (r.t("Name of the task", "Nom de la tâche")) }
                    input #name name="name" value=(r.field("name")) placeholder=(r.t("Enter an invoice", "Saisir une facture")) maxlength="100" required autocomplete="off";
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
    let task = r.field("name").trim().to_owned();
    r.vault()?.check_free(&task)?;
    launch(r, Lesson { task, windows: ticked_windows(r)?, reset: false })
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

pub fn launch(r: &Request, lesson: Lesson) -> Result<Reply> {
    r.state.jobs.start(&r.state, Work::Record(lesson), None)?;
    Ok(Reply::redirect(r.link("/live", &[])))
}

/// Without the console's own, in which Léa could approve her own steps.
pub fn open_windows(r: &Request) -> Result<Vec<OpenWindow>> {
    let mut windows = r.state.desktop.windows()?;
    windows.retain(|window| !window.title.contains(lea_core::hazards::CONSOLE_TITLE));
    windows.sort_by(|a, b| (&a.title, &a.number).cmp(&(&b.title, &b.number)));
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
            Err(error) => { (parts::problem(r, &error)) }
            Ok(windows) => {
                @if windows.is_empty() { p.option.faint { (r.t("No other window is open.", "Aucune autre fenêtre n'est ouverte.")) } }
                @for OpenWindow { number, title, program } in &windows {
                    label.tick.option {
                        input #{ "window-" (number) } type="checkbox" name="window" value=(number) checked[r.fields("window").contains(&&**number)];
                        span { (title) small { (program) } }
                    }
                }
            }
        }
    }
}
