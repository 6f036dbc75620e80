//! The reasons for which an action fails, each with what to do next.

use crate::perception::hazard::Hazard;
use lea_core::text::one_line;
use lea_core::{Advice, Code, Effect, Error, ErrorKind, Message, Remedy, StepStatus, Target, msg};
use lea_vision::{Found, Miss};

#[derive(Clone)]
pub(crate) struct StepError {
    /// `Unverified` when an input was sent and its outcome is unknown.
    pub status: StepStatus,
    pub error: Error,
    /// What the gate refused to press without approval.
    pub hazard: Option<Box<Hazard>>,
}

impl StepError {
    pub fn code(&self) -> Code {
        self.error.code
    }

    /// It says no more than that a target is missing.
    pub fn is_lost(&self) -> bool {
        is_lost(self.code())
    }
}

pub(crate) fn is_lost(code: Code) -> bool {
    matches!(code, Code::NotFound | Code::Ambiguous | Code::Unreadable)
}

pub(crate) type StepResult<T> = Result<T, StepError>;
pub(crate) type Outcome = StepResult<StepStatus>;

impl From<Error> for StepError {
    fn from(mut error: Error) -> Self {
        // "Bad input" promises that nothing was sent, which no longer holds once a run is under way.
        if error.kind == ErrorKind::BadInput {
            error.kind = ErrorKind::Stopped;
        }
        Self { status: StepStatus::Failed, error, hazard: None }
    }
}

pub(crate) fn refuse(code: Code, cause: Message, next: impl Into<Advice>) -> StepError {
    Error::stopped(code, cause, next).into()
}

fn show_again() -> Message {
    msg!(
        "If the application is not on the screen where the task starts, bring it there and run again.",
        "Si l'application n'est pas à l'écran où la tâche commence, ramenez-la-y et relancez."
    )
}

pub(crate) fn check_first() -> Message {
    msg!(
        "Check in the application whether it took effect before you run the task again.",
        "Vérifiez dans l'application si l'action a eu lieu avant de relancer la tâche."
    )
}

/// What was found if it may be clicked, or else why a run would stop.
pub fn usable<'a>(target: &Target, outcome: &'a Result<Found, Miss>) -> Result<&'a Found, Error> {
    match outcome {
        Ok(found) if found.greyed => Err(disabled(&target.in_words()).error),
        Ok(found) => Ok(found),
        Err(miss) => Err(missed(&target.in_words(), *miss).error),
    }
}

pub(crate) fn missed(what: &Message, miss: Miss) -> StepError {
    match miss {
        Miss::Absent => refuse(
            Code::NotFound,
            msg!("Léa looked for {what} and did not find it.", "Léa a cherché {what} sans succès."),
            show_again(),
        ),
        Miss::Ambiguous(count) => refuse(
            Code::Ambiguous,
            msg!(
                "Léa looked for {what}; {count} fit equally well, and she does not guess.",
                "Léa a cherché {what} ; {count} conviennent autant, et elle ne devine pas."
            ),
            msg!(
                "Narrow what the window shows to one of them, and run again.",
                "Faites en sorte que la fenêtre n'en montre qu'un, et relancez."
            ),
        ),
        Miss::Unreadable => refuse(
            Code::Unreadable,
            msg!(
                "Léa looked for {what}; what she sees could also be another text, and she does not guess.",
                "Léa a cherché {what} ; ce qu'elle voit pourrait aussi être un autre texte, et elle ne devine pas."
            ),
            msg!(
                "Make the text larger or the picture sharper, and run again.",
                "Agrandissez le texte ou rendez l'image plus nette, et relancez."
            ),
        ),
        Miss::Elsewhere => refuse(
            Code::NotFound,
            msg!(
                "Léa looked for {what}; what resembles it has other texts around it.",
                "Léa a cherché {what} ; ce qui y ressemble est entouré d'autres textes."
            ),
            show_again(),
        ),
    }
}

pub(crate) fn endless_list(pages: usize) -> StepError {
    refuse(
        Code::ListTooLong,
        msg!(
            "The list goes on for more than {pages} screens, so Léa cannot look through it.",
            "La liste compte plus de {pages} écrans : Léa ne peut pas la parcourir."
        ),
        msg!(
            "Teach the task with a search or a filter first.",
            "Enseignez la tâche avec d'abord une recherche ou un filtre."
        ),
    )
}

pub(crate) fn no_window(what: &Message) -> StepError {
    refuse(
        Code::WindowGone,
        msg!("Léa waited for {what}, which is not open.", "Léa a attendu {what}, qui n'est pas à l'écran."),
        show_again(),
    )
}

pub(crate) fn disabled(what: &Message) -> StepError {
    refuse(
        Code::Disabled,
        msg!(
            "Léa found {what}, but it stayed disabled (greyed out).",
            "Léa a trouvé {what}, mais ce contrôle est resté désactivé (grisé)."
        ),
        msg!(
            "See what the application still needs, and run again.",
            "Voyez ce que l'application attend encore, et relancez."
        ),
    )
}

pub(crate) fn covered() -> StepError {
    refuse(
        Code::Covered,
        msg!(
            "The target is behind another window or off the screen.",
            "La cible est derrière une autre fenêtre ou hors de l'écran."
        ),
        msg!("Bring the whole window into view, and run again.", "Rendez toute la fenêtre visible, et relancez."),
    )
}

pub(crate) fn restless(what: &Message) -> StepError {
    refuse(
        Code::Moving,
        msg!("Léa found {what}, but it never stopped moving.", "Léa a trouvé {what}, mais la cible bouge sans cesse."),
        show_again(),
    )
}

pub(crate) fn lost_keyboard() -> StepError {
    refuse(
        Code::LostFocus,
        msg!("Another window holds the keyboard.", "Une autre fenêtre a pris le clavier."),
        msg!(
            "Close it or leave it alone, check the form, and run again.",
            "Fermez-la ou n'y touchez plus, vérifiez le formulaire, et relancez."
        ),
    )
}

pub(crate) fn contradicted(text: &str) -> StepError {
    let text = one_line(text);
    refuse(
        Code::Contradicted,
        msg!("The application answered « {text} ».", "L'application a répondu « {text} »."),
        check_first(),
    )
}

pub(crate) fn unseen(expected: &Message) -> StepError {
    let cause = msg!(
        "The input was sent once, and its outcome is unknown. Expected, and not seen: {expected}.",
        "L'action a été envoyée une fois, et son résultat est inconnu. Attendu, et non vu : {expected}."
    );
    StepError { status: StepStatus::Unverified, ..refuse(Code::EffectNotSeen, cause, check_first()) }
}

/// `news` is a message that came instead.
pub(crate) fn effects_unseen(effects: &[Effect], news: Option<&str>) -> StepError {
    let mut error = unseen(&Message::join(&effects.iter().take(2).map(Effect::in_words).collect::<Vec<_>>(), "; "));
    if let Some((cause, news)) = news.map(|news| (&error.error.cause, one_line(news))) {
        error.error.cause =
            msg!("{cause} The application says « {news} ».", "{cause} L'application affiche « {news} ».");
    }
    error
}

pub(crate) fn wrong_value(what: &Message, shown: &str, expected: &str) -> StepError {
    let (shown, expected) = (one_line(shown), one_line(expected));
    refuse(
        Code::WrongValue,
        msg!(
            "Léa read « {shown} » in {what}, and expected « {expected} ».",
            "Léa a lu « {shown} » dans {what}, au lieu de « {expected} »."
        ),
        msg!(
            "See whether the field accepts this value, correct it, and run again.",
            "Voyez si le champ accepte cette valeur, corrigez-la, et relancez."
        ),
    )
}

pub(crate) fn wrong_tick(what: &Message, is_wanted: bool) -> StepError {
    let cause = match is_wanted {
        true => msg!(
            "Léa found {what} unticked, and expected it ticked.",
            "Léa a trouvé {what} décochée, alors qu'elle devait être cochée."
        ),
        false => msg!(
            "Léa found {what} ticked, and expected it unticked.",
            "Léa a trouvé {what} cochée, alors qu'elle devait être décochée."
        ),
    };
    refuse(
        Code::WrongValue,
        cause,
        msg!("See what changed it, and run again.", "Voyez ce qui l'a modifiée, et relancez."),
    )
}

pub(crate) fn value_changed(what: &Message, given: &str, shown: &str) -> StepError {
    let (given, shown) = (one_line(given), one_line(shown));
    refuse(
        Code::ValueChanged,
        msg!(
            "Léa entered « {given} » in {what}, which now shows « {shown} ».",
            "Léa a saisi « {given} » dans {what}, qui affiche maintenant « {shown} »."
        ),
        msg!("See what changed it, and run again.", "Voyez ce qui l'a modifié, et relancez."),
    )
}

pub(crate) fn row_in_words(value: &str) -> Message {
    let shown = one_line(value);
    msg!("the row « {shown} »", "la ligne « {shown} »")
}

pub(crate) fn where_typed() -> Message {
    msg!("the place where she typed", "l'endroit où elle a tapé")
}

pub(crate) fn not_reread(what: &Message) -> StepError {
    let cause = msg!(
        "Léa could not find {what} again, to check its value before saving.",
        "Léa n'a pas retrouvé {what}, pour vérifier sa valeur avant d'enregistrer."
    );
    refuse(Code::NotFound, cause, show_again())
}

/// `shown` is what stands in the place of `expected`, if anything does.
pub(crate) fn wrong_record(expected: &str, shown: Option<&str>) -> StepError {
    let expected = one_line(expected);
    let cause = match shown.map(one_line) {
        Some(shown) => msg!(
            "The application shows « {shown} », and Léa expected « {expected} ».",
            "L'application affiche « {shown} », et Léa attendait « {expected} »."
        ),
        None => msg!(
            "The application does not show « {expected} », by which Léa knows the right record.",
            "L'application n'affiche pas « {expected} », à quoi Léa reconnaît la bonne fiche."
        ),
    };
    let next = msg!(
        "See which record is open, and give the value as the application spells it.",
        "Voyez quelle fiche est ouverte, et donnez la valeur telle que l'application l'écrit."
    );
    refuse(Code::WrongRecord, cause, next)
}

pub(crate) fn cell_is_filled(shown: &str) -> StepError {
    let shown = one_line(shown);
    refuse(
        Code::Leftover,
        msg!(
            "This cell was empty when it was taught, and now holds « {shown} ». Léa does not type over it.",
            "Cette cellule était vide à l'apprentissage, et contient « {shown} ». Léa n'écrit pas par-dessus."
        ),
        msg!("Empty it, or start the task from an empty row.", "Videz-la, ou faites partir la tâche d'une ligne vide."),
    )
}

/// The application showed signs of having saved, so what `error` tells leaves that open.
pub(crate) fn in_doubt(error: StepError) -> StepError {
    StepError { status: StepStatus::Unverified, ..error }
}

pub(crate) fn secret_not_taken(what: &Message) -> StepError {
    refuse(
        Code::SecretNotTaken,
        msg!(
            "Léa did not see one bullet for each character of the secret in {what}.",
            "Léa n'a pas vu un point par caractère du secret dans {what}."
        ),
        msg!(
            "Check that this is a password field and empty it, then run again.",
            "Vérifiez que c'est un champ de mot de passe et videz-le, puis relancez."
        ),
    )
}

pub(crate) fn field_is_deaf(what: &Message) -> StepError {
    refuse(
        Code::Disabled,
        msg!(
            "Léa clicked {what}, and it did not take the keyboard.",
            "Léa a cliqué sur {what}, qui n'a pas pris le clavier."
        ),
        msg!(
            "It may be disabled or read-only: see what the application still needs.",
            "Il est peut-être désactivé ou en lecture seule : voyez ce que l'application attend."
        ),
    )
}

pub(crate) fn keyboard_unknown() -> StepError {
    refuse(
        Code::KeyboardUnknown,
        msg!(
            "These keys go wherever the keyboard is, and the step before was already done, so it did not move there.",
            "Ces touches vont là où est le clavier, et l'étape précédente, déjà faite, ne l'y a pas mené."
        ),
        show_again(),
    )
}

pub(crate) fn not_read(name: &str) -> StepError {
    let name = one_line(name);
    refuse(
        Code::NotRead,
        msg!(
            "This step needs « {name} », which was not read.",
            "Cette étape a besoin de « {name} », qui n'a pas été lu."
        ),
        msg!(
            "If that may happen, have the step done only if that value is filled in.",
            "Si cela peut arriver, ne faites faire l'étape que si cette valeur est renseignée."
        )
        .and(Remedy::EditTask),
    )
}

pub(crate) fn target_missing() -> StepError {
    Error::internal("a step that needs a target has none").into()
}
