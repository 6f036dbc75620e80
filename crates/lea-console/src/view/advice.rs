//! Each remedy, for someone who has pages and buttons: a sentence, and a link where a page serves.

use crate::web::Request;
use lea_core::{Advice, Message, Remedy, msg};
use maud::{Markup, html};

pub fn show(r: &Request, advice: &Advice) -> Markup {
    html! {
        (r.say(&advice.worded(sentence)))
        @for (address, caption) in advice.remedies.iter().filter_map(|remedy| link(r, remedy)) {
            " " a href=(address) { (caption) }
        }
    }
}

/// For a page that is saved as a file, where a link would carry the token away.
pub fn without_links(advice: &Advice) -> Advice {
    advice.worded(sentence).into()
}

pub fn warning(r: &Request, warning: &Advice) -> Markup {
    html! { (r.t("Warning: ", "Attention : ")) (show(r, warning)) }
}

fn link(r: &Request, remedy: &Remedy) -> Option<(String, &'static str)> {
    let (path, query, caption): (_, &[(&str, &str)], _) = match remedy {
        Remedy::RecordTask => ("/record", &[], r.t("Teach a task", "Montrer une tâche")),
        Remedy::ListTasks => ("/", &[], r.t("See the tasks", "Voir les tâches")),
        Remedy::ApproveStep { task, .. } | Remedy::RaiseCeiling { task, .. } | Remedy::ApproveAndPushAgain { task } => {
            ("/task", &[("task", task)], r.t("See its steps", "Voir ses étapes"))
        }
        Remedy::ApproveCommands { task } => {
            ("/task/settings", &[("task", task)], r.t("See its commands", "Voir ses commandes"))
        }
        Remedy::GiveSecret { task: Some(task), .. } | Remedy::GiveValues { task, .. } => {
            ("/task/parameters", &[("task", task)], r.t("See its parameters", "Voir ses paramètres"))
        }
        Remedy::SeeLog => ("/log", &[], r.t("See what she entered", "Voir ce qu'elle a saisi")),
        Remedy::KeepWatching | Remedy::StopWatching => ("/watch", &[], r.t("See the watch", "Voir l'observation")),
        Remedy::ForgetBatch { task, batch } | Remedy::SettleRows { task, batch } => {
            ("/batch", &[("task", task), ("batch", batch)], r.t("See the batch", "Voir le lot"))
        }
        Remedy::StartDesk => ("/desks", &[], r.t("Let her work beside you", "La faire travailler à côté de vous")),
        Remedy::ShowDesk { .. } => ("/desks", &[], r.t("See her desks", "Voir ses bureaux")),
        Remedy::SeeQueue => ("/fleet", &[], r.t("See the queue", "Voir la file")),
        Remedy::RecoverKey | Remedy::RecoverVault => {
            ("/vault", &[], r.t("Restore a backup", "Restaurer une sauvegarde"))
        }
        Remedy::ImportUnsavedFile { .. } => ("/vault", &[], r.t("Import a task", "Importer une tâche")),
        _ => return None,
    };
    Some((r.link(path, query), caption))
}

fn sentence(remedy: &Remedy) -> Message {
    match remedy {
        Remedy::RecordTask => msg!("There are none yet.", "Il n'y en a pas encore."),
        Remedy::ReviewTask => Request::stale().next.text,
        Remedy::RenameOrReplaceTask => msg!(
            "Choose another name, or use « Teach again » on that task's page.",
            "Choisissez un autre nom, ou utilisez « Remontrer » sur la page de cette tâche."
        ),
        Remedy::CorrectTaskText => msg!("Nothing was changed.", "Rien n'a été modifié."),
        Remedy::ApproveStep { .. } | Remedy::ApproveAndPushAgain { .. } => msg!(
            "If that is what you want, approve it on the task's page.",
            "Si c'est bien ce que vous voulez, approuvez-le sur la page de la tâche."
        ),
        Remedy::RaiseCeiling { .. } => msg!(
            "Check the amount. If it is right, raise the step's ceiling on the task's page.",
            "Vérifiez le montant. S'il est juste, relevez le plafond de l'étape sur la page de la tâche."
        ),
        Remedy::ApproveCommands { .. } => {
            msg!("You can allow that in the task's settings.", "Vous pouvez l'autoriser dans les réglages de la tâche.")
        }
        Remedy::AddDialogRule { buttons } => msg!(
            "No rule fits it. Among the task's rules, you can name one of its buttons: {buttons}.",
            "Aucune règle ne convient. Dans les règles de la tâche, vous pouvez désigner un de ses boutons : {buttons}."
        ),
        Remedy::StoreSecret | Remedy::GiveSecret { .. } => msg!(
            "Type it in the form, or store it under the task's parameters.",
            "Tapez-le dans le formulaire, ou enregistrez-le dans les paramètres de la tâche."
        ),
        Remedy::UseSecretInstead => msg!(
            "Store the password under the task's parameters instead.",
            "Enregistrez plutôt le mot de passe dans les paramètres de la tâche."
        ),
        Remedy::GiveValues { .. } => msg!(
            "Give each a value, or mark it as constant under the task's parameters.",
            "Donnez une valeur à chacune, ou marquez-la comme constante dans les paramètres de la tâche."
        ),
        Remedy::GiveNoValues => msg!("It takes none.", "Elle n'en a aucun."),

        Remedy::OpenOrNameWindow { list } => msg!(
            "Open the application, or choose one of these under « Window »:{list}",
            "Ouvrez l'application, ou choisissez l'une de celles-ci sous « Fenêtre » :{list}"
        ),
        Remedy::NarrowWindow { list } => {
            msg!("Choose one under « Window »:{list}", "Choisissez-en une sous « Fenêtre » :{list}")
        }
        Remedy::NameEachWindow => {
            msg!("Leave « Window » as taught.", "Laissez dans « Fenêtre » celle de la démonstration.")
        }
        Remedy::ListAllowedWindows => {
            msg!("Only an administrator can allow it.", "Seul un administrateur peut l'autoriser.")
        }

        Remedy::StartDesk | Remedy::ShowDesk { .. } => Message::default(),
        Remedy::ShowOrForceDesk { .. } => {
            msg!("Show it to see why, then close it again.", "Affichez-le pour voir pourquoi, puis refermez-le.")
        }
        Remedy::LiftStop => msg!(
            "She sends nothing for two minutes, unless you lift the stop.",
            "Elle n'envoie rien pendant deux minutes, sauf si vous levez l'arrêt."
        ),
        Remedy::KeepWatching => msg!(
            "Go on doing it while she watches: she will propose it.",
            "Continuez à la faire pendant qu'elle observe : elle le proposera."
        ),
        Remedy::StopWatching => {
            msg!("To choose other windows, stop her first.", "Pour changer de fenêtres, arrêtez-la d'abord.")
        }
        Remedy::FinishRecording => msg!("Finish it first, on its badge.", "Terminez-le d'abord, sur son badge."),

        Remedy::ChooseSheet => msg!("Name one under « Sheet ».", "Indiquez-en une sous « Feuille »."),
        Remedy::ChooseOtherSheet => msg!("« Sheet » chooses another.", "« Feuille » en choisit une autre."),
        Remedy::BindColumns => msg!(
            "Choose a column for each value below, or give every row the same one.",
            "Choisissez ci-dessous une colonne pour chaque valeur, ou donnez la même à toutes les lignes."
        ),
        Remedy::ChooseKey => msg!(
            "As « Key column », name one that has a different value in every row, or leave it empty.",
            "Comme « Colonne clé », nommez-en une dont chaque ligne a une valeur différente, ou laissez-la vide."
        ),
        Remedy::ChooseRecordKey => msg!(
            "As « Key column », name the one that the rows of one record share, such as the order's number.",
            "Comme « Colonne clé », nommez celle que partagent les lignes d'une même fiche, telle que le numéro de commande."
        ),
        Remedy::KeepKey => msg!(
            "Keep those columns and that « Key column ». If these are other rows, give them another « Batch ».",
            "Gardez ces colonnes et cette « Colonne clé ». S'il s'agit d'autres lignes, donnez-leur un autre « Lot »."
        ),
        Remedy::GoOnOrNameBatch => msg!(
            "To go on with that batch, choose the file again. If these are other rows, give them another « Batch ».",
            "Pour reprendre ce lot, choisissez de nouveau le fichier. S'il s'agit d'autres lignes, donnez-leur un autre « Lot »."
        ),
        Remedy::ForgetBatch { .. } => msg!(
            "To start afresh once more, forget the batch first.",
            "Pour repartir encore de zéro, oubliez d'abord le lot."
        ),
        Remedy::SettleRows { .. } => {
            msg!("Open the batch to see why, and to settle them.", "Ouvrez le lot pour voir pourquoi, et les trancher.")
        }
        Remedy::ListRows => Request::not_found().next.text,

        Remedy::Diagnose => msg!(
            "If it happens again, show this message to whoever installed Léa.",
            "Si cela se reproduit, montrez ce message à la personne qui a installé Léa."
        ),
        Remedy::EditTask => {
            msg!("You can change that on the task's pages.", "Vous pouvez le modifier sur les pages de la tâche.")
        }
        Remedy::TeachAgain => msg!(
            "« Teach again », on the task's page, keeps its name and the record of its rows.",
            "« Remontrer », sur la page de la tâche, garde son nom et le suivi de ses lignes."
        ),
        Remedy::ImportUnsavedFile { path } => msg!(
            "\nYour demonstration is in the encrypted file {path}. Import it before restarting the computer, then delete it.",
            "\nVotre démonstration est dans le fichier chiffré {path}. Importez-le avant de redémarrer, puis supprimez-le."
        ),
        Remedy::ImportUnsavedText { toml } => msg!(
            "\nTo keep your demonstration, copy what follows into a file, and import that.\n\n{toml}",
            "\nPour garder votre démonstration, copiez ce qui suit dans un fichier, et importez-le.\n\n{toml}"
        ),
        Remedy::RecoverKey => {
            msg!("Bring back the original key, or a backup.", "Remettez la clé d'origine, ou une sauvegarde.")
        }
        Remedy::ReplaceVault => msg!("Tick the box to put them aside.", "Cochez la case pour les mettre de côté."),
        Remedy::GiveBackup => msg!(
            "Choose a file that « Download a backup » made.",
            "Choisissez un fichier produit par « Télécharger une sauvegarde »."
        ),
        Remedy::GiveExport => {
            msg!("Choose a file that a task was exported to.", "Choisissez un fichier où une tâche a été exportée.")
        }
        // Their link, or a button of the page, says it all.
        Remedy::ListTasks
        | Remedy::SeeLog
        | Remedy::SeeQueue
        | Remedy::ResumeQueue
        | Remedy::RecoverVault
        | Remedy::Repair { .. }
        | Remedy::Revert { .. }
        | Remedy::Undo
        | Remedy::ChooseColumn { .. }
        | Remedy::SayWhatFileIs { .. }
        | Remedy::SeePicture { .. }
        | Remedy::ResumeBatch { .. } => Message::default(),
        // These belong to commands that the console does not have.
        Remedy::SeePictureFile { .. }
        | Remedy::RunAgainForResults
        | Remedy::NameWorkerWindows
        | Remedy::AllowWorkerCommands
        | Remedy::GiveRecording => Message::default(),
    }
}
