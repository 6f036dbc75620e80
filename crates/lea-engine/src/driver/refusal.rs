//! The reasons for which a guard, a dialog or a person stops a run, each with what to do next.

use super::error::{StepError, check_first, refuse};
use crate::perception::dialogs::{Dialog, DialogForm};
use crate::perception::hazard::Hazard;
use lea_core::text::one_line;
use lea_core::{Code, DialogKind, Message, Remedy, msg};

const QUOTED_CHARACTERS: usize = 200;

/// A step that can start again does so, and this is never seen.
pub(crate) fn disturbed() -> StepError {
    let cause = msg!(
        "A dialog or a person came in the middle of this step.",
        "Un dialogue ou une personne a coupé cette étape."
    );
    refuse(Code::Disturbed, cause, check_first())
}

pub(crate) fn taken_over() -> StepError {
    refuse(
        Code::TakenOver,
        msg!(
            "Someone used the mouse or the keyboard, so Léa let go.",
            "Quelqu'un a utilisé la souris ou le clavier : Léa a laissé la main."
        ),
        msg!(
            "Finish by hand, or check the window and run again.",
            "Terminez à la main, ou vérifiez la fenêtre et relancez."
        )
        .and(Remedy::Undo),
    )
}

pub(crate) fn person_busy() -> StepError {
    refuse(
        Code::PersonBusy,
        msg!(
            "The mouse or the keyboard has been in use for a minute.",
            "La souris ou le clavier sert depuis une minute."
        ),
        msg!("Run again when they are free.", "Relancez quand ils seront libres."),
    )
}

pub(crate) fn needs_approval(hazard: Option<Hazard>) -> StepError {
    let cause = match hazard.as_ref().map(|hazard| hazard.in_words(|caption| format!("« {} »", one_line(caption)))) {
        Some(control) => msg!(
            "This could press {control}. That needs a person's approval.",
            "Cela pourrait actionner {control}. Il faut l'accord d'une personne."
        ),
        None => msg!(
            "This step paid, sent or destroyed something when it was taught. That needs a person's approval.",
            "Cette étape a payé, envoyé ou détruit quelque chose à l'apprentissage. Il faut l'accord d'une personne."
        ),
    };

    // Only whoever gave the command knows how it can be approved.
    StepError { hazard: hazard.map(Box::new), ..refuse(Code::NeedsApproval, cause, Message::default()) }
}

pub(crate) fn screen_unavailable() -> StepError {
    refuse(
        Code::ScreenUnavailable,
        msg!(
            "The screen is locked or black, or shows the system's sign-in. Léa sends nothing there.",
            "L'écran est verrouillé ou noir, ou montre la connexion au système. Léa n'y envoie rien."
        ),
        msg!(
            "Unlock it or sign in yourself, then run again.",
            "Déverrouillez-le ou connectez-vous vous-même, puis relancez."
        ),
    )
}

/// `error` keeps its code, by which scripts know it.
pub(crate) fn window_closed(mut error: StepError, title: &str, is_viewer: bool) -> StepError {
    let title = one_line(title);
    let (cause, next) = match is_viewer {
        true => (
            msg!("The remote desktop « {title} » has closed.", "Le bureau à distance « {title} » s'est fermé."),
            msg!(
                "Connect again, see how far the work went, and run again.",
                "Reconnectez-vous, voyez où en est le travail, et relancez."
            ),
        ),
        false => (
            msg!("The window « {title} » has closed.", "La fenêtre « {title} » s'est fermée."),
            msg!(
                "Open the application again, see how far the work went, and run again.",
                "Rouvrez l'application, voyez où en est le travail, et relancez."
            ),
        ),
    };
    (error.error.cause, error.error.next) = (cause.then(&error.error.cause), next.into());
    error
}

pub(crate) fn other_window(title: &str) -> StepError {
    let title = one_line(title);
    refuse(
        Code::OtherWindow,
        msg!(
            "The window is now « {title} », which is not one of the task's.",
            "La fenêtre est devenue « {title} », qui n'est pas l'une de celles de la tâche."
        ),
        msg!(
            "Bring back the task's page and run again. If its title changes by itself, shorten the title that the task expects.",
            "Revenez à la page de la tâche et relancez. Si son titre change tout seul, raccourcissez le titre qu'attend la tâche."
        ).and(Remedy::EditTask),
    )
}

pub(crate) fn dialog_in_words(kind: DialogKind, text: &str) -> Message {
    let (kind, quoted) = (kind.in_words(), one_line(&text.chars().take(QUOTED_CHARACTERS).collect::<String>()));
    match text.is_empty() {
        true => msg!("a dimmed or blank window", "une fenêtre assombrie ou vide"),
        false => msg!("{kind}, « {quoted} »", "{kind}, « {quoted} »"),
    }
}

pub(crate) fn surprise(Dialog { reading, form, .. }: &Dialog, text: &str) -> StepError {
    let (dialog, buttons) = (dialog_in_words(reading.kind, text), one_line(&reading.wording.buttons.join(" | ")));
    let next = match reading.kind {
        _ if *form == DialogForm::Foreign => msg!(
            "It is another program's, where she never clicks. Answer it, then see whether the task must run again.",
            "Cela vient d'un autre programme, où elle ne clique jamais. Répondez-y, puis voyez s'il faut relancer la tâche.").into(), kind if kind.takes_rules() => msg!("Answer it yourself, then see whether the task must run again.", "Répondez-y vous-même, puis voyez s'il faut relancer la tâche.").and(Remedy::AddDialogRule { buttons }),
        DialogKind::Notice => msg!(
            "Its button might pay or destroy, or cannot be clicked. Answer it, then see whether the task must run again.",
            "Son bouton pourrait payer ou détruire, ou ne peut être cliqué. Répondez-y, puis voyez s'il faut relancer la tâche.").into(), _ => msg!(
            "Only a person may answer it. Do so, then see whether the task must run again.",
            "Seule une personne peut y répondre. Faites-le, puis voyez s'il faut relancer la tâche.").into(), };
    refuse(Code::UnexpectedDialog, msg!("Léa met {dialog}.", "Léa a rencontré {dialog}."), next)
}

pub(crate) fn dialog_returns(kind: DialogKind, text: &str) -> StepError {
    let dialog = dialog_in_words(kind, text);
    refuse(
        Code::DialogReturns,
        msg!(
            "Léa answered {dialog}, and it stays or keeps coming back.",
            "Léa a répondu à {dialog}, qui reste ou revient sans cesse."
        ),
        msg!(
            "See what the application wants, then whether the task must run again.",
            "Voyez ce que veut l'application, puis s'il faut relancer la tâche."
        ),
    )
}
