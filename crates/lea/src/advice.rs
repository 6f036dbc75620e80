//! Each remedy, as the command to type.

use lea_core::{Advice, FileIs, Message, Remedy, msg};
use lea_desktop::host::shell_word;

pub fn in_words(advice: &Advice) -> Message {
    advice.worded(command)
}

pub fn rows_command(task: &str, batch: &str) -> String {
    format!("lea rows {} --batch {}", shell_word(task), shell_word(batch))
}

pub fn secret_command(task: Option<&str>, parameter: &str) -> String {
    let words: Vec<String> = task.into_iter().chain([parameter]).map(shell_word).collect();
    format!("lea secret set {}", words.join(" "))
}

fn command(remedy: &Remedy) -> Message {
    match remedy {
        Remedy::Diagnose => msg!(
            "Run `lea doctor`, and report this message if it finds nothing.",
            "Lancez `lea doctor`, et signalez ce message s'il ne trouve rien."
        ),

        Remedy::RecordTask => msg!(
            "There are none yet: teach one with `lea record`.",
            "Il n'y en a pas encore : montrez-en une avec `lea record`."
        ),
        Remedy::ListTasks => msg!("`lea tasks` lists them.", "`lea tasks` en donne la liste."),
        Remedy::ReviewTask => msg!("Look at it with `lea show` first.", "Regardez-la d'abord avec `lea show`."),
        Remedy::RenameOrReplaceTask => msg!(
            "Choose another name, or add `--replace` to give up the old task.",
            "Choisissez un autre nom, ou ajoutez `--replace` pour abandonner l'ancienne tâche."
        ),
        Remedy::CorrectTaskText => msg!(
            "Correct it and try again; `lea show NAME --toml` prints a valid one.",
            "Corrigez-la et réessayez ; `lea show NOM --toml` en affiche une valide."
        ),
        Remedy::EditTask => msg!("`lea edit` opens the task.", "`lea edit` ouvre la tâche."),
        Remedy::TeachAgain => msg!(
            "`lea record NAME --from STEP` teaches it again from a step, and `--from 1` whole.",
            "`lea record NOM --from ÉTAPE` la réapprend à partir d'une étape, et `--from 1` en entier."
        ),
        Remedy::Repair { task, .. } => {
            let name = shell_word(task);
            msg!(
                "\nIf the application has changed, leave it as it is, and run: lea repair {name}",
                "\nSi l'application a changé, laissez-la telle quelle, et lancez : lea repair {name}"
            )
        }
        Remedy::Revert { task, version } => {
            let name = shell_word(task);
            msg!("\nTo undo that: lea revert {name} {version}", "\nPour l'annuler : lea revert {name} {version}")
        }
        Remedy::ApproveStep { task, step } => {
            let name = shell_word(task);
            msg!(
                "If the task is meant to do that, approve it once with `lea approve {name} --step {step}`.",
                "Si la tâche doit le faire, approuvez-le une fois avec `lea approve {name} --step {step}`."
            )
        }
        Remedy::RaiseCeiling { task, step } => {
            let name = shell_word(task);
            msg!(
                "Check the amount. If it is right, raise the ceiling with `lea approve {name} --step {step} --ceiling AMOUNT`, and push any queued file again.",
                "Vérifiez le montant. S'il est juste, relevez le plafond avec `lea approve {name} --step {step} --ceiling MONTANT`, et renvoyez tout fichier mis en file."
            )
        }
        Remedy::ApproveCommands { task } => {
            let name = shell_word(task);
            msg!(
                "To allow that, run `lea approve {name} --commands`.",
                "Pour l'autoriser, lancez `lea approve {name} --commands`."
            )
        }
        Remedy::AddDialogRule { buttons } => msg!(
            "No rule fits it; `lea rule` can name one of its buttons: {buttons}.",
            "Aucune règle ne convient ; `lea rule` peut désigner un de ses boutons : {buttons}."
        ),
        Remedy::StoreSecret => msg!("Store it with `lea secret set`.", "Enregistrez-le avec `lea secret set`."),
        Remedy::GiveSecret { task, name, variable } => {
            let command = secret_command(task.as_deref(), name);
            msg!(
                "Store it with `{command}`, or set {variable}.",
                "Enregistrez-le avec `{command}`, ou définissez {variable}."
            )
        }
        Remedy::UseSecretInstead => msg!(
            "Give her a password with `lea secret set` instead.",
            "Donnez-lui plutôt un mot de passe avec `lea secret set`."
        ),
        Remedy::GiveNoValues => {
            msg!("It takes none: run it without --set.", "Elle n'en a aucun : lancez-la sans --set.")
        }
        Remedy::GiveValues { task, names } => {
            let (task, name) = (shell_word(task), names.first().map(|name| shell_word(name)).unwrap_or_default());
            msg!(
                "Give each with --set. If one is the same in every run, say so once, as in `lea constant {task} {name}`.",
                "Donnez chacune avec --set. Si l'une ne change jamais, dites-le une fois, comme dans `lea constant {task} {name}`."
            )
        }

        Remedy::OpenOrNameWindow { list } => msg!(
            "Open the application, or name one of these with --window:{list}",
            "Ouvrez l'application, ou nommez l'une de celles-ci avec --window :{list}"
        ),
        Remedy::NarrowWindow { list } => msg!(
            "Name one with --window, by its number or more of its title:{list}",
            "Nommez-en une avec --window, par son numéro ou un titre plus complet :{list}"
        ),
        Remedy::NameEachWindow => msg!(
            "Give one --window for each, in the order that they were taught.",
            "Donnez un --window pour chacune, dans l'ordre de l'enregistrement."
        ),
        Remedy::ListAllowedWindows => msg!(
            "`lea allow` lists what it allows. Only an administrator can add to that.",
            "`lea allow` liste ce qu'elle autorise. Seul un administrateur peut y ajouter une fenêtre."
        ),

        Remedy::StartDesk => msg!(
            "Open the application in one with `lea desk start NAME -- COMMAND`, then add `--desk NAME`. `lea desk list` lists them.",
            "Ouvrez-y l'application avec `lea desk start NOM -- COMMANDE`, puis ajoutez `--desk NOM`. `lea desk list` en donne la liste."
        ),
        Remedy::ShowDesk { desk } => {
            let name = shell_word(desk);
            msg!("`lea desk show {name}` shows it.", "`lea desk show {name}` l'affiche.")
        }
        Remedy::ShowOrForceDesk { desk } => {
            let name = shell_word(desk);
            msg!(
                "See why with `lea desk show {name}`, or add `--force` to lose what is unsaved.",
                "Voyez pourquoi avec `lea desk show {name}`, ou ajoutez `--force` pour perdre ce qui n'est pas enregistré."
            )
        }
        Remedy::LiftStop => msg!(
            "She sends nothing for two minutes, or until `lea resume`.",
            "Elle n'envoie rien pendant deux minutes, ou jusqu'à `lea resume`."
        ),
        Remedy::SeePicture { run } => msg!(
            "\nTo see what Léa saw: lea picture {run} stop.png",
            "\nPour voir ce que Léa a vu : lea picture {run} arret.png"
        ),
        Remedy::SeePictureFile { path } => msg!("\nWhat Léa saw is in {path}.", "\nCe que Léa a vu est dans {path}."),
        Remedy::Undo => msg!("`lea undo` takes back her last entries.", "`lea undo` annule ses dernières saisies."),
        Remedy::SeeLog => msg!("`lea log show` lists what she entered.", "`lea log show` liste ce qu'elle a saisi."),
        Remedy::KeepWatching => msg!(
            "Go on doing it under `lea watch`: Léa will propose it.",
            "Continuez à la faire sous `lea watch` : Léa le proposera."
        ),
        Remedy::StopWatching => msg!(
            "End that with `lea watch --stop`, then name all the windows in one command.",
            "Arrêtez-la avec `lea watch --stop`, puis nommez toutes les fenêtres en une commande."
        ),
        Remedy::FinishRecording => {
            msg!("End it first, with `lea record --finish`.", "Terminez-le d'abord, avec `lea record --finish`.")
        }
        Remedy::ImportUnsavedFile { path } => {
            let path = shell_word(path);
            msg!(
                "\nYour demonstration is not lost: it is in a file that only this vault opens. Before restarting the computer, run `lea import {path}`, then delete that file.",
                "\nVotre démonstration n'est pas perdue : elle est dans un fichier que seul ce coffre ouvre. Avant de redémarrer, lancez `lea import {path}`, puis supprimez ce fichier."
            )
        }
        Remedy::ImportUnsavedText { toml } => msg!(
            "\nTo keep your demonstration, copy what follows into a file for `lea import`.\n\n{toml}",
            "\nPour garder votre démonstration, copiez ce qui suit dans un fichier pour `lea import`.\n\n{toml}"
        ),

        Remedy::ChooseSheet => msg!("Name one with --sheet NAME.", "Indiquez-en une avec --sheet NOM."),
        Remedy::BindColumns => msg!(
            "Match a column with --column PARAMETER=HEADER, or give every row one value with --set.",
            "Associez une colonne avec --column PARAMÈTRE=EN-TÊTE, ou donnez une même valeur à toutes les lignes avec --set."
        ),
        Remedy::ChooseOtherSheet => msg!("--sheet chooses another.", "--sheet en choisit une autre."),
        Remedy::ChooseKey => msg!(
            "Give --key a column that has a different value in every row, or leave it out.",
            "Donnez à --key une colonne dont chaque ligne a une valeur différente, ou omettez-le."
        ),
        Remedy::ChooseRecordKey => msg!(
            "Give --key the column that the rows of one record share, such as the order's number.",
            "Donnez à --key la colonne que partagent les lignes d'une même fiche, telle que le numéro de commande."
        ),
        Remedy::KeepKey => msg!(
            "Keep those columns and that --key. If these are other rows, name their batch with --batch.",
            "Gardez ces colonnes et ce --key. S'il s'agit d'autres lignes, nommez leur lot avec --batch."
        ),
        Remedy::ChooseColumn { parameter, header, taught } => {
            let [column, set] = [header, taught].map(|value| shell_word(&format!("{parameter}={value}")));
            msg!(
                "To use it, add --column {column}. To keep the taught value, add --set {set}.",
                "Pour l'utiliser, ajoutez --column {column}. Pour garder la valeur apprise, ajoutez --set {set}."
            )
        }
        Remedy::SayWhatFileIs { choices } => {
            let line = |choice: &FileIs| {
                let (word, words) = (choice.to_string(), choice.in_words());
                msg!("\n  --file-is {word:9}  {words}", "\n  --file-is {word:9}  {words}")
            };
            let lines = Message::join(&choices.iter().map(line).collect::<Vec<_>>(), "");
            msg!("Say what to do:{lines}", "Dites quoi faire :{lines}")
        }
        Remedy::GoOnOrNameBatch => msg!(
            "To go on with that batch, leave out --file-is new. If these are other rows, name their batch with --batch.",
            "Pour reprendre ce lot, omettez --file-is new. S'il s'agit d'autres lignes, nommez leur lot avec --batch."
        ),
        Remedy::ForgetBatch { task, batch } => {
            let command = rows_command(task, batch);
            msg!("To start afresh once more: {command} --forget", "Pour repartir encore de zéro : {command} --forget")
        }
        Remedy::ResumeBatch { task, batch, line, retries_row } => {
            let command = rows_command(task, batch);
            match retries_row {
                true => msg!(
                    "\nThe same command goes on, with this row. If you finish it by hand, say so first: {command} --done {line}",
                    "\nLa même commande reprend, avec cette ligne. Si vous la terminez à la main, dites-le d'abord : {command} --done {line}"
                ),
                false => msg!(
                    "\nThe same command goes on, without this row. To settle it: {command}",
                    "\nLa même commande reprend, sans cette ligne. Pour la trancher : {command}"
                ),
            }
        }
        Remedy::SettleRows { task, batch } => {
            let command = rows_command(task, batch);
            msg!("To see why, and settle them: {command}", "Pour voir pourquoi, et les trancher : {command}")
        }
        Remedy::RunAgainForResults => msg!(
            "Close it if it is open, and run the same command without --again: no row is entered twice.",
            "Fermez-le s'il est ouvert, et relancez la même commande sans --again : aucune ligne n'est saisie deux fois."
        ),
        Remedy::ListRows => {
            msg!("`lea rows` lists the rows, with their lines.", "`lea rows` liste les lignes, avec leur numéro.")
        }

        Remedy::ApproveAndPushAgain { task } => {
            let name = shell_word(task);
            msg!("Run `lea approve {name}`, and push again.", "Lancez `lea approve {name}`, puis renvoyez le fichier.")
        }
        Remedy::NameWorkerWindows => {
            msg!("Name each of the task's windows with --window.", "Nommez chaque fenêtre de la tâche avec --window.")
        }
        Remedy::AllowWorkerCommands => msg!("--allow-commands turns it on.", "--allow-commands l'active."),
        Remedy::ResumeQueue => msg!(
            "`lea queue confirm` settles a row, and `lea queue resume` lets the workers go on.",
            "`lea queue confirm` tranche une ligne, et `lea queue resume` laisse les postes reprendre."
        ),
        Remedy::SeeQueue => msg!(
            "See `lea queue results`, or the console's Fleet page.",
            "Voyez `lea queue results`, ou la page Flotte de la console."
        ),

        Remedy::RecoverKey => msg!(
            "Bring back the original key, or use `lea restore`, or set LEA_HOME to a new folder to start afresh.",
            "Remettez la clé d'origine, ou utilisez `lea restore`, ou indiquez un nouveau dossier dans LEA_HOME."
        ),
        Remedy::RecoverVault => msg!(
            "Bring back a backup with `lea restore`, or move it aside and import your tasks again.",
            "Restaurez une sauvegarde avec `lea restore`, ou mettez-le de côté et importez de nouveau vos tâches."
        ),
        Remedy::ReplaceVault => msg!(
            "Add `--replace` to put them aside, or set LEA_HOME to a new folder.",
            "Ajoutez `--replace` pour les mettre de côté, ou indiquez un nouveau dossier dans LEA_HOME."
        ),
        Remedy::GiveBackup => msg!(
            "Give a file written by `lea backup`. For one task, use `lea import`.",
            "Donnez un fichier écrit par `lea backup`. Pour une seule tâche, utilisez `lea import`."
        ),
        Remedy::GiveExport => msg!("Give a file written by `lea export`.", "Donnez un fichier écrit par `lea export`."),
        Remedy::GiveRecording => msg!(
            "Give a file written by `lea record --keep`. A task's file is opened with `lea import`.",
            "Donnez un fichier écrit par `lea record --keep`. Le fichier d'une tâche s'ouvre avec `lea import`."
        ),
    }
}
