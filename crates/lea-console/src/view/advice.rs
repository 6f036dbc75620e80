//! What to do after an error, for someone who has buttons rather than a command line.

use lea_core::{Code, Error, Language, Message, Remedy, msg};

const OPTIONS: [(&str, &str, &str); 7] = [
    ("--again", "Start afresh", "Repartir de zéro"),
    ("--batch", "Batch", "Lot"),
    ("--key", "Key column", "Colonne clé"),
    ("--sheet NAME", "Sheet", "Feuille"),
    ("--sheet NOM", "Sheet", "Feuille"),
    ("--sheet", "Sheet", "Feuille"),
    ("--window", "Window", "Fenêtre"),
];

pub fn next_step(Error { code, next, .. }: &Error) -> Message {
    match *code {
        Code::TaskExists => msg!("Choose another name.", "Choisissez un autre nom."),
        Code::UnknownTask | Code::UnknownRow => crate::web::Request::not_found().next.text,
        Code::TaskChanged => crate::web::Request::stale().next.text,
        Code::BadTask => msg!("Nothing was changed.", "Rien n'a été modifié."),
        Code::NeedsApproval => msg!(
            "If that is what you want, approve it on the task's page.",
            "Si c'est bien ce que vous voulez, approuvez-le sur la page de la tâche."
        ),
        Code::MissingSecret => msg!(
            "Type it in the form, or store it under the task's parameters.",
            "Tapez-le dans le formulaire, ou enregistrez-le dans les paramètres de la tâche."
        ),
        Code::MissingColumn if next.remedies.contains(&Remedy::BindColumns) => msg!(
            "Name a column after each parameter, or give every row the same value below.",
            "Donnez à une colonne le nom de chaque paramètre, ou donnez ci-dessous une même valeur à toutes les lignes."
        ),
        Code::RowsLeft => {
            msg!("Open the batch to see why, and to settle them.", "Ouvrez le lot pour voir pourquoi, et les trancher.")
        }
        Code::NotEarned => msg!(
            "Go on doing it while she watches: she will propose it.",
            "Continuez à la faire pendant qu'elle observe : elle le proposera."
        ),
        Code::StopKey => msg!(
            "She sends nothing for two minutes, unless you lift the stop.",
            "Elle n'envoie rien pendant deux minutes, sauf si vous levez l'arrêt."
        ),
        _ => for_pages(&next.worded(remedy)),
    }
}

fn remedy(remedy: &Remedy) -> Message {
    match remedy {
        Remedy::ChooseSheet => msg!("Name one under « Sheet ».", "Indiquez-en une sous « Feuille »."),
        Remedy::OpenOrNameWindow { list } | Remedy::NarrowWindow { list } => msg!(
            "Open the application, or choose one of these under « Window »:{list}",
            "Ouvrez l'application, ou choisissez l'une de celles-ci sous « Fenêtre » :{list}"
        ),
        _ => Message::default(),
    }
}

/// Without the lines that only give a command to type, and with each option named as the forms name it.
pub fn for_pages(message: &Message) -> Message {
    let reword = |language| {
        let lines: Vec<&str> = message.text(language).lines().filter(|line| !line.contains(": lea ")).collect();
        let rename = |text: String, (option, english, french): (&str, &str, &str)| {
            text.replace(option, &format!("« {} »", if language == Language::French { french } else { english }))
        };
        OPTIONS.into_iter().fold(lines.join("\n"), rename).into()
    };
    [Language::English, Language::French].map(reword).into()
}
