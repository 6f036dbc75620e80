//! What agents are told. Screen text is only ever quoted, in a way that it cannot break out of.

use crate::driver::{StepError, error};
use lea_core::text::one_line;
use lea_core::{Advice, Code, Element, Error, Message, Remedy, StepStatus};

const LONGEST_NAME: usize = 200;
pub const LOOK_AGAIN: &str = "Call `look` to see how the window stands before you send anything more.";

/// Neither the quotes nor a mark can come from the screen.
pub fn defused(text: &str) -> String {
    let tame = |sign: char| match sign {
        '«' => '‹',
        '»' => '›',
        '✓' | '✔' => '√',
        '✗' | '✘' => '×',
        _ => sign,
    };
    one_line(text).chars().map(tame).collect()
}

/// Defused, and cut after `most` characters.
pub fn cut(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}… (+{} characters)", defused(&text[..end]), text[end..].chars().count()),
        None => defused(text),
    }
}

pub fn quoted(text: &str) -> String {
    format!("« {} »", cut(text, LONGEST_NAME))
}

pub fn described(element: &Element) -> String {
    format!("{} {}", element.role.name(), quoted(&element.name))
}

pub fn refuse(code: Code, cause: impl Into<String>, next: &str) -> StepError {
    error::refuse(code, Message::untranslated(cause.into()), Message::untranslated(next))
}

pub fn unseen(cause: &str) -> StepError {
    StepError {
        status: StepStatus::Unverified,
        ..refuse(Code::EffectNotSeen, format!("The input was sent once, and {cause}."), LOOK_AGAIN)
    }
}

pub fn hidden() -> StepError {
    let next = "Bring it back with `foreground: true` and a `focus` step that has no target, or ask the person to.";
    refuse(Code::WindowHidden, "The window is minimised, or on another workspace.", next)
}

/// An agent has tools, and can ask the person for the rest.
pub fn advice(advice: &Advice) -> String {
    let word = |remedy: &Remedy| match remedy {
        Remedy::OpenOrNameWindow { list } => format!("Open the application, or name one of these with `hwnd`:{list}"),
        Remedy::NarrowWindow { list } => format!("Name one with `hwnd`, by its number or more of its title:{list}"),
        Remedy::Diagnose => "Ask the person to run `lea doctor`.".to_owned(),
        Remedy::ListAllowedWindows => "Work in another window: only an administrator can allow this one.".to_owned(),
        Remedy::UseSecretInstead => "Ask the person to enter the password.".to_owned(),
        _ => "Tell the person, who can see to it.".to_owned(),
    };
    advice.worded(|remedy| Message::untranslated(word(remedy))).to_string()
}

/// Replay's refusals speak of tasks and runs. This gives an agent's code and next step for them.
pub fn for_agents(error: Error) -> Error {
    let (code, next) = match error.code {
        Code::TakenOver | Code::InputHeld | Code::PersonBusy => (
            Code::InterruptedByUser,
            "The person took over (interrupted_by_user). Ask them before you go on, then call `look`.",
        ),
        Code::StopKey => (
            Code::EmergencyStop,
            "The person stopped Léa (emergency_stop). Do not try again; tell them where things stand.",
        ),
        Code::Interrupted => (Code::Cancelled, LOOK_AGAIN),
        Code::UnexpectedDialog => (error.code, "Call `look` to read the dialog."),
        // Those written for agents are in English alone.
        _ if error.next.remedies.is_empty()
            && error.next.text.text(lea_core::Language::French) == error.next.text.to_string() =>
        {
            return error;
        }
        Code::Busy
        | Code::NotAllowed
        | Code::PasswordManager
        | Code::ScreenUnavailable
        | Code::Internal
        | Code::NoDisplay => return error,
        _ => (error.code, LOOK_AGAIN),
    };
    let cause = error.cause.to_string().replace(['✓', '✔'], "√").replace(['✗', '✘'], "×");
    Error { code, cause: Message::untranslated(cause), next: Message::untranslated(next).into(), ..error }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_leaves_its_quotes_or_its_line() {
        let (mut random, signs) =
            (fastrand::Rng::with_seed(2), Vec::from_iter("a «»\n\r\u{b}\u{c}\u{85}\u{2028}\u{2029}\u{1b}✓✗".chars()));
        for _ in 0..500 {
            let text: String = (0..random.usize(..300)).map(|_| signs[random.usize(..signs.len())]).collect();
            let shown = quoted(&text);
            let inside = shown.strip_prefix("« ").and_then(|rest| rest.strip_suffix(" »")).unwrap();
            assert!(!inside.contains(&signs[2..]), "{shown}");
        }
    }
}
