//! What Léa does about an unexpected dialog: click the one button that she may, wait for a person, or stop.

use super::detector::unexpected;
use crate::driver::actionability::uncover;
use crate::driver::{Driver, Focus, Input, InputKind, StepError, StepResult, Timing, USUAL_TIMEOUT, refusal, takeover};
use crate::perception::dialogs::{Dialog, DialogForm};
use crate::perception::hazard::{HazardContext, Reach};
use lea_core::audit::{DialogReport, Entry, Event, Response};
use lea_core::text::one_line;
use lea_core::{Code, DialogKind, Image, Message, Policy, Rule, Words, msg};
use lea_desktop::{Event as Heard, UserEvent};
use std::time::{Duration, Instant};

/// A dialog is read once it has been still for this long.
const DRAWING: Duration = Duration::from_millis(150);
/// Browsers ignore a click that comes sooner on a prompt.
const CLICKJACKING: Duration = Duration::from_millis(1100);
/// An unknown window may only be on its way to becoming an expected one.
const GRACE: Duration = Duration::from_secs(2);
const CLOSING: Duration = Duration::from_secs(5);
/// In one run: the same dialog, and any.
const MOST_RETURNS: usize = 3;
const MOST_ANSWERS: usize = 20;

const CANCEL: [&str; 6] = ["cancel", "annuler", "abbrechen", "cancelar", "annulla", "annuleren"];

/// What became of a dialog, and the caption of the button that was pressed.
type Answer = (Response, Option<String>);

pub(super) fn handle(driver: &mut Driver, first: &Dialog, rules: &[Rule]) -> StepResult<Response> {
    let start = driver.desktop.now();
    driver.timing = Timing::SAFE;
    driver.settle_from_now(DRAWING)?;
    let Some(dialog) = unexpected(driver)? else {
        // What was gone before it could be read was only a screen half drawn.
        if first.reading.kind != DialogKind::Unknown {
            log(driver, first, None, (Response::Vanished, None), start)?;
        }
        return Ok(Response::Vanished);
    };
    let picture =
        if dialog.form == DialogForm::Foreign { Some(Image::clone(&dialog.capture.image)) } else { driver.picture() };
    if dialog.reading.kind.policy() == Policy::EscalateSecurity {
        let cause = refusal::surprise(&dialog, &text_of(driver, &dialog)).error.cause;
        driver.supervisor.log(Entry::new(Event::Security, cause), None, true)?;
    }
    let outcome = match answer_to(driver, &dialog, rules) {
        Some(caption) => click_away(driver, &dialog, caption, rules),
        None => leave_to_person(driver, &dialog),
    };
    if outcome.is_err() && dialog.form != DialogForm::Foreign {
        driver.dialogs.note_unanswered(dialog.reading.kind, driver.redactor.text(&dialog.reading.message_text()));
    }
    log(driver, &dialog, picture, outcome.as_ref().map_or((Response::Stopped, None), Clone::clone), start)?;
    outcome.map(|(response, _)| response)
}

/// Windows asks for administrator rights on a screen of its own, which no program sees.
pub(crate) fn wait_out_secure_desktop(driver: &mut Driver) -> StepResult<()> {
    let secure =
        |driver: &Driver| driver.desktop.check_session().err().filter(|error| error.code == Code::SecureDesktop);
    let (Some(error), start) = (secure(driver), driver.desktop.now()) else { return Ok(()) };
    driver.supervisor.log(Entry::new(Event::Security, error.cause.clone()), None, true)?;
    let Some(limit) = driver.supervisor.patience() else { return Err(error.into()) };
    takeover::pause(driver, (&error.cause, &answer_it()), None, |driver| {
        while let Some(error) = secure(driver) {
            driver.check_stop()?;
            if driver.desktop.since(start) > limit {
                return Err(error);
            }
            driver.pause(Timing::SAFE.quiet);
        }
        Ok(())
    })?;
    takeover::hear_until_rest(driver)?;
    driver.discount(start);
    driver.form.set_focus(Focus::Unknown);
    Ok(())
}

/// The caption that she may click: a notice's only one, or the one that a rule names.
fn answer_to(driver: &Driver, Dialog { capture, reading, form }: &Dialog, rules: &[Rule]) -> Option<String> {
    let says = Words::of(&reading.wording.text);
    let caption = match reading.kind {
        _ if *form == DialogForm::Foreign => None,
        DialogKind::Notice => reading.wording.buttons.first(),
        kind => {
            let rules = rules.iter().filter(|rule| rule.fits(kind, &says) && reading.button(&rule.answer).is_some());
            rules.max_by_key(|rule| rule.text.as_ref().map(String::len)).map(|rule| &rule.answer)
        }
    }?;
    let (view, button) = (driver.view(capture), reading.button(caption)?);
    let title = if *form == DialogForm::Window { capture.title() } else { "" };
    let context = HazardContext { view: &view, title, area: reading.area, is_menu: false };
    context.hazard(Reach::Point(button.centre()), Some(caption)).is_none().then(|| caption.clone())
}

fn click_away(driver: &mut Driver, dialog: &Dialog, caption: String, rules: &[Rule]) -> StepResult<Answer> {
    let (kind, text, window) = (dialog.reading.kind, text_of(driver, dialog), dialog.capture.id());
    let (is_notice, says) = (kind == DialogKind::Notice, Words::of(&text));
    let returns = driver.dialogs.answered().iter().filter(|earlier| earlier.shared_with(&says) > 0.9).count();
    if returns >= MOST_RETURNS || driver.dialogs.answered().len() >= MOST_ANSWERS {
        return Err(refusal::dialog_returns(kind, &text));
    }
    let at = dialog.capture.on_screen(dialog.reading.button(&caption).unwrap_or_default().centre());
    let (start, answer) = (driver.desktop.now(), InputKind::DialogAnswer { may_save: !is_notice });
    uncover(driver, window, at)?;
    driver.send_as(answer, window, Input::Hover(at))?;
    loop {
        driver.settle(if kind == DialogKind::BrowserPermission { CLICKJACKING } else { Timing::SAFE.quiet })?;
        // Another dialog may have taken its place, with its button under the pointer.
        let now = unexpected(driver)?
            .filter(|now| is_same(now, dialog) && answer_to(driver, now, rules).as_ref() == Some(&caption));
        let place = now.and_then(|now| Some((now.reading.button(&caption)?, now)));
        let is_late = driver.desktop.since(start) > CLOSING;
        match place.filter(|(button, now)| button.grown(3).contains(now.capture.inside(at))) {
            Some((button, now)) if !driver.view(&now.capture).looks_greyed(&now.capture.image, button) => break,
            _ if is_late => return Err(refusal::surprise(dialog, &text)),
            Some(_) => drop(driver.look(Timing::SAFE.quiet)?),
            None => {
                driver.dialogs.note_answered(Words::default(), None);
                return Ok((Response::Vanished, None));
            }
        }
    }
    driver.send_as(answer, window, Input::click(at))?;
    driver.dialogs.note_answered(says, is_notice.then(|| text.clone()));
    if !has_gone(driver, dialog, |_| CLOSING)? {
        return Err(refusal::dialog_returns(kind, &text));
    }
    Ok((if is_notice { Response::Dismissed } else { Response::Answered }, Some(caption)))
}

fn leave_to_person(driver: &mut Driver, dialog: &Dialog) -> StepResult<Answer> {
    let (reading, mut error) = (&dialog.reading, refusal::surprise(dialog, &text_of(driver, dialog)));
    // With nothing to choose from, it is a sign of progress, and goes when the work is done.
    let is_progress = reading.buttons.len() <= 1
        && !reading.wording.is_form
        && !reading.wording.text.contains('?')
        && (reading.buttons.is_empty() || CANCEL.iter().any(|caption| reading.button(caption).is_some()));
    let grace = match (reading.kind, driver.supervisor.patience()) {
        (DialogKind::Unknown, _) if is_progress => {
            driver.gate.command().map_or(USUAL_TIMEOUT, |command| command.timeout)
        }
        (DialogKind::Unknown, None) => GRACE,
        _ => Duration::ZERO,
    };
    if !grace.is_zero() && has_gone(driver, dialog, |_| grace)? {
        return Ok((Response::Vanished, None));
    }
    ask_a_model(driver, dialog, &mut error)?;
    if driver.supervisor.patience().is_none() {
        return Err(error);
    }
    let wait =
        |driver: &mut Driver| has_gone(driver, dialog, |driver| driver.supervisor.patience().unwrap_or_default());
    if !takeover::pause(driver, (&error.error.cause, &answer_it()), Some(&dialog.capture), wait)? {
        return Err(error);
    }
    let press =
        |heard: UserEvent| if let Heard::Pressed { at, .. } = heard.event { Some((heard.window, at)) } else { None };
    let last = driver.user.events().filter_map(press).last().filter(|(window, _)| *window == Some(dialog.capture.id()));
    let button = last.and_then(|(_, at)| reading.button_at(dialog.capture.inside(at))).map(str::to_owned);
    take_hands_back(driver).map(|()| (Response::Person, button))
}

/// A model's opinion changes what is said of the dialog, and never what may be done with it.
fn ask_a_model(driver: &Driver, Dialog { capture, reading, form }: &Dialog, error: &mut StepError) -> StepResult<()> {
    let models = driver.services.models;
    if reading.kind != DialogKind::Unknown || *form == DialogForm::Foreign || !models.is_any() {
        return Ok(());
    }
    let picture = driver.redactor.image(&driver.screen, capture).crop(reading.area);
    if let Some(kind) =
        models.name_dialog(&picture, &|| takeover::may_go_on(driver)).filter(|kind| *kind != DialogKind::Unknown)
    {
        let (cause, name) = (&error.error.cause, kind.in_words());
        error.error.cause = msg!("{cause} A model takes it for {name}.", "{cause} Un modèle y voit {name}.");
        driver.note(if kind.is_security() { Event::Security } else { Event::Model }, error.error.cause.clone());
    }
    driver.report_model_troubles();
    Ok(driver.check_stop()?)
}

/// A person who goes on working in the windows has taken over: Léa would do their work again.
fn take_hands_back(driver: &mut Driver) -> StepResult<()> {
    let has_sequel = unexpected(driver)?.is_some();
    let heard = takeover::hear_until_rest(driver)?;
    let goes_on = |heard: &UserEvent| {
        matches!(heard.event, Heard::Pressed { .. } | Heard::Typed(_) | Heard::Key(_))
            && heard.window.is_some_and(|window| driver.screen.windows().has(window))
    };
    if !has_sequel && heard.iter().any(goes_on) {
        Err(refusal::taken_over())
    } else {
        driver.look(Duration::ZERO).map(drop)
    }
}

fn has_gone(driver: &mut Driver, dialog: &Dialog, limit: impl Fn(&Driver) -> Duration) -> StepResult<bool> {
    let (start, shows) = (driver.desktop.now(), |now: Option<Dialog>| now.is_some_and(|now| is_same(&now, dialog)));
    while driver.desktop.since(start) < limit(driver) {
        driver.pause(Timing::SAFE.between_looks);
        // Another program's window is no part of the snapshot, and changes without it.
        let may_be_gone = driver.look(Timing::SAFE.quiet)? || dialog.form == DialogForm::Foreign;
        if may_be_gone && !shows(unexpected(driver)?) {
            driver.settle_from_now(Timing::SAFE.aftermath)?;
            // One that was answered may be back already.
            let was_answered = driver.dialogs.answered().last() == Some(&Words::of(&text_of(driver, dialog)));
            if !shows(unexpected(driver)?) || was_answered {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

pub(super) fn log(
    driver: &Driver,
    dialog: &Dialog,
    picture: Option<Image>,
    (action, button): Answer,
    start: Instant,
) -> StepResult<()> {
    let (kind, text) = (dialog.reading.kind, text_of(driver, dialog));
    let (what, caption) = (refusal::dialog_in_words(kind, &text), one_line(button.as_deref().unwrap_or_default()));
    let words = match action {
        Response::Dismissed | Response::Answered => {
            msg!("Léa clicked « {caption} » on {what}.", "Léa a cliqué sur « {caption} » dans {what}.")
        }
        Response::Person if button.is_some() => {
            msg!("A person answered « {caption} » to {what}.", "Une personne a répondu « {caption} » à {what}.")
        }
        Response::Person => msg!("A person dealt with {what}.", "Une personne a traité {what}."),
        Response::Vanished => msg!("Léa saw {what}, which went away.", "Léa a vu passer {what}."),
        Response::Passed => {
            let text = one_line(&text);
            msg!("Léa left a toast alone: « {text} ».", "Léa a laissé une notification : « {text} ».")
        }
        Response::Stopped => msg!("Léa stopped at {what}.", "Léa s'est arrêtée devant {what}."),
    };
    let (buttons, ms) = (dialog.reading.wording.buttons.clone(), driver.desktop.since(start).as_millis() as u64);
    let entry = Entry {
        dialog: Some(DialogReport { kind, policy: kind.policy(), action, text, buttons, button, ms }),
        window: Some(driver.redactor.text(dialog.capture.title())),
        ..Entry::new(Event::Dialog, words)
    };
    Ok(driver.supervisor.log(entry, picture.as_ref(), true)?)
}

fn text_of(driver: &Driver, dialog: &Dialog) -> String {
    driver.redactor.text(&dialog.reading.wording.text)
}

fn answer_it() -> Message {
    msg!(
        "Answer it in the application: Léa will then go on.",
        "Répondez-y dans l'application : Léa continuera ensuite."
    )
}

/// A counter or a progress bar does not make it another.
fn is_same(a: &Dialog, b: &Dialog) -> bool {
    let [own, other] = [a, b].map(|dialog| Words::of(&dialog.reading.wording.text));
    a.capture.id() == b.capture.id() && a.reading.kind == b.reading.kind && own.shared_with(&other) >= 0.7
}
