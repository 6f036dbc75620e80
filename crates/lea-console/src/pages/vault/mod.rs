//! Files that carry Léa's work elsewhere: a backup to download, and a backup or a task to bring in.

pub mod open;

use crate::state::locked;
use crate::view::{Icon, Page, Section, icon, parts};
use crate::web::{Reply, Request};
use lea_core::{Code, Error, Result, msg};
use maud::{Markup, html};

/// It opens no vault, since a damaged one is a reason to come here.
pub fn show(r: &Request) -> Result<Page> {
    let title = r.t("Backup and import", "Sauvegarde et importation");
    let lead = r.t(
        "Keep a copy of everything, or bring in work from another computer.",
        "Gardez une copie de tout, ou reprenez le travail d'un autre poste.",
    );
    let drop = |kind, words| parts::file_drop(r, kind, &[("for", kind)], None, html! { strong { (words) } });
    let body = html! {
        (parts::heading(None, title, lead, html! {}))
        div.columns {
            section.card.padded {
                h2 { (r.t("Import a task", "Importer une tâche")) }
                p.faint { (r.t("A task is exported from its settings.", "Une tâche s'exporte depuis ses réglages.")) }
                (drop("task", r.t("Drop its file here, or choose it", "Déposez son fichier ici, ou choisissez-le")))
            }
            div.narrow {
                form.card.padded method="post" action=(r.here(&[])) {
                    h2 { (r.t("Back up everything", "Tout sauvegarder")) }
                    p.faint { (r.t(
                        "Tasks, secrets, batches and the audit log, in one file that only its passphrase opens.",
                        "Tâches, secrets, lots et journal d'audit, dans un fichier que seule sa phrase secrète ouvre."
                    )) }
                    (passphrase_fields(r))
                    div { button.primary #download { (icon(Icon::Download)) (r.t("Download a backup", "Télécharger une sauvegarde")) } }
                }
                section.card.padded {
                    h2 { (r.t("Restore a backup", "Restaurer une sauvegarde")) }
                    (drop("backup", r.t("Drop it here, or choose it", "Déposez-la ici, ou choisissez-la")))
                }
            }
        }
    };
    Ok(Page::new(Section::Vault, title, body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let name = format!("lea-{}.backup", chrono::Local::now().format("%Y-%m-%d"));
    Ok(Reply::download(&name, r.vault()?.backup(new_passphrase(r)?)?))
}

/// Answers with the address to go to.
pub fn upload(r: &Request) -> Result<Reply> {
    *locked(&r.state.upload) = Some((r.query("file").to_owned(), r.body.clone()));
    Ok(Reply::text(r.link("/vault/open", &[("for", r.query("for")), ("file", r.query("file"))])))
}

/// It is asked twice, since a slip cannot be seen.
pub fn passphrase_fields(r: &Request) -> Markup {
    html! {
        div.pair {
            @for (name, label) in [("passphrase", r.t("Passphrase", "Phrase secrète")), ("repeated", r.t("Once more", "Encore une fois"))] {
                label.field { span { (label) } input #(name) type="password" name=(name) required autocomplete="new-password"; }
            }
        }
    }
}

pub fn new_passphrase(r: &Request) -> Result<&str> {
    Some(r.field("passphrase")).filter(|own| !own.is_empty() && *own == r.field("repeated")).ok_or_else(|| {
        let cause =
            msg!("The two passphrases differ, or are empty.", "Les deux phrases secrètes diffèrent, ou sont vides.");
        Error::bad_input(Code::AnswersDiffer, cause, msg!("Type the same one twice.", "Tapez deux fois la même."))
    })
}
