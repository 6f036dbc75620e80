//! What to do after an error, for someone who has buttons rather than a command line.

use lea_core::{Error, Language, Message, msg};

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
        "task_exists" => msg!("Choose another name.", "Choisissez un autre nom."),
        "unknown_task" | "unknown_row" => crate::web::Visit::not_found().next,
        "task_changed" => crate::web::Visit::stale().next,
        "bad_task" => msg!("Nothing was changed.", "Rien n'a été modifié."),
        "needs_approval" => msg!(
            "If that is what you want, approve it on the task's page.",
            "Si c'est bien ce que vous voulez, approuvez-le sur la page de la tâche."
        ),
        "missing_secret" => msg!(
            "Type it in the form, or store it under the task's parameters.",
            "Tapez-le dans le formulaire, ou enregistrez-le dans les paramètres de la tâche."
        ),
        "missing_column" if next.to_string().contains("--set") => msg!(
            "Name a column after each parameter, or give every row the same value below.",
            "Donnez à une colonne le nom de chaque paramètre, ou donnez ci-dessous une même valeur à toutes les lignes."
        ),
        "rows_left" => {
            msg!("Open the batch to see why, and to settle them.", "Ouvrez le lot pour voir pourquoi, et les trancher.")
        }
        "not_earned" => msg!(
            "Go on doing it while she watches: she will propose it.",
            "Continuez à la faire pendant qu'elle observe : elle le proposera."
        ),
        "stop_key" => msg!(
            "She sends nothing for two minutes, unless you lift the stop.",
            "Elle n'envoie rien pendant deux minutes, sauf si vous levez l'arrêt."
        ),
        _ => for_pages(next),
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
