//! Naming a task and picking its windows, before it is shown to Léa.

use crate::desktop::{Lesson, OpenWindow};
use crate::job::Work;
use crate::view::{Icon, Page, Section, icon, parts};
use crate::web::{Reply, Visit};
use lea_core::{Code, Error, Result, msg};
use maud::{Markup, html};

pub fn show(v: &Visit) -> Result<Page> {
    let title = v.t("Teach a task", "Montrer une tâche");
    let lead = v.t(
        "Do it once, as you always do. Léa watches, and writes down the steps.",
        "Faites-la une fois, comme d'habitude. Léa regarde, et note les étapes.",
    );
    let body = html! {
        (parts::heading(None, title, lead, html! {}))
        div.columns {
            form.card.padded method="post" action=(v.here(&[])) {
                label.field {
                    span { (v.t("Name of the task", "Nom de la tâche")) }
                    input #name name="name" value=(v.field("name")) placeholder=(v.t("Enter an invoice", "Saisir une facture")) maxlength="100" required autocomplete="off";
                }
                (window_picker(v, html! { div #windows data-part data-live="2000" { (windows(v)) } }))
                div.actions { button.primary #start { (icon(Icon::Record)) (v.t("Start recording", "Commencer l'enregistrement")) } }
            }
            (tips(v))
        }
    };
    Ok(Page::new(Section::Record, title, body))
}

pub fn act(v: &Visit) -> Result<Reply> {
    let task = v.field("name").trim().to_owned();
    v.vault()?.check_free(&task)?;
    launch(v, Lesson { task, windows: ticked_windows(v)?, reset: false })
}

pub fn ticked_windows(v: &Visit) -> Result<Vec<String>> {
    let windows = v.fields("window");
    if windows.is_empty() {
        return Err(Error::bad_input(
            Code::NoWindow,
            msg!("No window is ticked.", "Aucune fenêtre n'est cochée."),
            msg!("Tick those in which you will work.", "Cochez celles où vous allez travailler."),
        ));
    }
    Ok(windows.into_iter().map(str::to_owned).collect())
}

pub fn launch(v: &Visit, lesson: Lesson) -> Result<Reply> {
    v.state.jobs.start(&v.state, Work::Record(lesson), None)?;
    Ok(Reply::redirect(v.link("/live", &[])))
}

/// Without the console's own, in which Léa could approve her own steps.
pub fn open_windows(v: &Visit) -> Result<Vec<OpenWindow>> {
    let mut windows = v.state.desktop.windows()?;
    windows.retain(|window| !window.title.contains(lea_core::hazards::CONSOLE_TITLE));
    windows.sort_by(|a, b| (&a.title, &a.number).cmp(&(&b.title, &b.number)));
    Ok(windows)
}

pub fn tips(v: &Visit) -> Markup {
    let tips = [
        v.t(
            "Start from the screen that she will find each time, such as an empty form.",
            "Partez de l'écran qu'elle trouvera à chaque fois, par exemple un formulaire vide.",
        ),
        v.t(
            "Fill in every field that she should fill. Each becomes a parameter.",
            "Remplissez chaque champ qu'elle devra remplir. Chacun devient un paramètre.",
        ),
        v.t(
            "Go on until the confirmation shows: that is how she will know that it worked.",
            "Allez jusqu'à la confirmation : c'est ainsi qu'elle saura que cela a marché.",
        ),
        v.t(
            "To have her read a value, such as an order number, point at it and press Ctrl+Alt+Shift+L.",
            "Pour qu'elle lise une valeur, comme un numéro de commande, pointez-la et appuyez sur Ctrl+Alt+Maj+L.",
        ),
        v.t(
            "She ignores other windows, and never keeps a password.",
            "Elle ignore les autres fenêtres, et ne garde jamais un mot de passe.",
        ),
    ];
    html! { aside.card.padded { h2 { (v.t("For a good lesson", "Pour une bonne leçon")) } ol.tips { @for tip in tips { li { (tip) } } } } }
}

pub fn window_picker(v: &Visit, windows: Markup) -> Markup {
    html! {
        fieldset {
            legend { (v.t("Windows to watch", "Fenêtres à regarder")) }
            (windows)
            small { (v.t(
                "Yours is not here? Open it, and it will appear. A web application needs a browser window of its own.",
                "La vôtre n'y est pas ? Ouvrez-la, elle apparaîtra. Une application web doit avoir sa propre fenêtre de navigateur.",
            )) }
        }
    }
}

pub fn windows(v: &Visit) -> Markup {
    html! {
        @match open_windows(v) {
            Err(error) => { (parts::problem(v, &error)) }
            Ok(windows) => {
                @if windows.is_empty() { p.option.faint { (v.t("No other window is open.", "Aucune autre fenêtre n'est ouverte.")) } }
                @for OpenWindow { number, title, program } in &windows {
                    label.tick.option {
                        input #{ "window-" (number) } type="checkbox" name="window" value=(number) checked[v.fields("window").contains(&&**number)];
                        span { (title) small { (program) } }
                    }
                }
            }
        }
    }
}
