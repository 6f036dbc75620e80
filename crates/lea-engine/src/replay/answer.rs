//! What Léa does about a surprise: click the one button that she may, wait for a person, or stop.

use super::door::Input;
use super::halt::Attempt;
use super::pace::CAREFUL;
use super::refusal;
use super::stage::{Keyboard, Stage, patience};
use crate::perception::dialogs::{Dialog, DialogForm};
use crate::perception::hazard::{HazardContext, Reach};
use lea_core::audit::{DialogReport, Entry, Event, Response};
use lea_core::text::one_line;
use lea_core::{Code, DialogKind, Image, Policy, Words, msg};
use lea_desktop::Event as UserEvent;
use std::time::{Duration, Instant};

/// A dialog is read once it has been still for this long.
const DRAWING: Duration = Duration::from_millis(150);
/// Browsers ignore a click that comes sooner on a prompt.
const CLICKJACKING: Duration = Duration::from_millis(1100);
/// An unknown window may only be on its way to becoming a taught one.
const GRACE: Duration = Duration::from_secs(2);
const CLOSING: Duration = Duration::from_secs(5);
/// In one run: the same dialog, and any.
const MOST_RETURNS: usize = 3;
const MOST_ANSWERS: usize = 20;

impl Stage<'_> {
    pub fn deal_with(&mut self, first: Dialog) -> Attempt<Response> {
        let start = Instant::now();
        (self.tempo, self.stirred) = (&CAREFUL, start);
        self.settle(DRAWING)?;
        // What was gone before it could be read was only a screen half drawn.
        let Some(dialog) = self.surprise()? else {
            let is_worth_telling = first.reading.kind != DialogKind::Unknown;
            return if is_worth_telling {
                self.log_dialog(&first, None, Response::Vanished, None, start)
            } else {
                Ok(Response::Vanished)
            };
        };
        let picture =
            if dialog.form == DialogForm::Foreign { Some(Image::clone(&dialog.capture.image)) } else { self.picture() };
        if dialog.reading.kind.policy() == Policy::EscalateSecurity {
            let cause = refusal::surprise(&dialog, &self.text_of(&dialog)).error.cause;
            self.setup.warden.log(&self.entry(Event::Security, cause, None), None, true)?;
        }
        let outcome = match self.answer_to(&dialog) {
            Some(caption) => self.click_away(&dialog, caption),
            None => self.leave_to_person(&dialog),
        };
        let (response, button) = outcome.as_ref().map_or((Response::Stopped, None), Clone::clone);
        self.log_dialog(&dialog, picture, response, button, start)?;
        outcome.map(|_| response)
    }

    /// Windows asks for administrator rights on a screen of its own, which no program sees.
    pub fn wait_out_secure_desktop(&mut self) -> Attempt<()> {
        let secure =
            |stage: &Self| stage.desktop.check_session().err().filter(|error| error.code == Code::SecureDesktop);
        let (Some(error), start) = (secure(self), Instant::now()) else { return Ok(()) };
        self.setup.warden.log(&self.entry(Event::Security, error.cause.clone(), None), None, true)?;
        let Some(limit) = self.observer.patience() else { return Err(error.into()) };
        self.pause(&error.cause, &answer_it(), None, |stage| {
            while let Some(error) = secure(stage) {
                stage.setup.brake.check()?;
                if start.elapsed() > limit {
                    return Err(error);
                }
                std::thread::sleep(CAREFUL.quiet);
            }
            Ok(())
        })?;
        self.hear_until_rest()?;
        (self.paused, self.keyboard) = (self.paused + start.elapsed(), Keyboard::Unknown);
        Ok(())
    }

    /// The caption that she may click: a notice's only one, or the one that a rule names.
    fn answer_to(&self, Dialog { capture, reading, form }: &Dialog) -> Option<String> {
        let says = Words::of(&reading.wording.text);
        let caption = match reading.kind {
            _ if *form == DialogForm::Foreign => None,
            DialogKind::Notice => reading.wording.buttons.first(),
            kind => {
                let rules = self
                    .task
                    .rules
                    .iter()
                    .filter(|rule| rule.fits(kind, &says) && reading.button(&rule.answer).is_some());
                rules.max_by_key(|rule| rule.text.as_ref().map(String::len)).map(|rule| &rule.answer)
            }
        }?;
        let (view, button) = (self.perception.view(capture), reading.button(caption)?);
        let title = if *form == DialogForm::Window { capture.title() } else { "" };
        let screen = HazardContext { view: &view, title, area: reading.area, is_menu: false };
        screen.hazard(Reach::Point(button.centre()), Some(caption)).is_none().then(|| caption.clone())
    }

    fn click_away(&mut self, dialog: &Dialog, caption: String) -> Attempt<(Response, Option<String>)> {
        let (kind, text, window) = (dialog.reading.kind, self.text_of(dialog), dialog.capture.id());
        self.lookout.follows_rule = kind != DialogKind::Notice;
        let says = Words::of(&text);
        let returns = self.lookout.answered.iter().filter(|earlier| earlier.shared_with(&says) > 0.9).count();
        if returns >= MOST_RETURNS || self.lookout.answered.len() >= MOST_ANSWERS {
            return Err(refusal::dialog_returns(kind, &text));
        }
        let button = dialog.reading.button(&caption).unwrap_or_default();
        let (at, start) = (dialog.capture.on_screen(button.centre()), Instant::now());
        self.uncover(window, at)?;
        self.send(window, Input::Hover(at))?;
        loop {
            self.settle(if kind == DialogKind::BrowserPermission { CLICKJACKING } else { CAREFUL.quiet })?;
            // Another dialog may have taken its place, with its button under the pointer.
            let now =
                self.surprise()?.filter(|now| is_same(now, dialog) && self.answer_to(now).as_ref() == Some(&caption));
            let place = now.and_then(|now| Some((now.reading.button(&caption)?, now)));
            let Some((button, now)) = place.filter(|(button, now)| button.grown(3).contains(now.capture.inside(at)))
            else {
                return if start.elapsed() < CLOSING && self.lookout.answered.len() < MOST_ANSWERS {
                    self.lookout.answered.push(Words::default());
                    Ok((Response::Vanished, None))
                } else {
                    Err(refusal::surprise(dialog, &text))
                };
            };
            if !self.perception.view(&now.capture).looks_greyed(&now.capture.image, button) {
                break;
            } else if start.elapsed() > CLOSING {
                return Err(refusal::surprise(dialog, &text));
            }
            self.look(CAREFUL.quiet)?;
        }
        self.send(window, Input::click(at))?;
        self.lookout.answered.push(says);
        if !self.has_gone(dialog, CLOSING)? {
            return Err(refusal::dialog_returns(kind, &text));
        }
        self.lookout.notice = Some(text).filter(|_| kind == DialogKind::Notice);
        Ok((if kind == DialogKind::Notice { Response::Dismissed } else { Response::Answered }, Some(caption)))
    }

    fn leave_to_person(&mut self, dialog: &Dialog) -> Attempt<(Response, Option<String>)> {
        let (reading, mut halt) = (&dialog.reading, refusal::surprise(dialog, &self.text_of(dialog)));
        // With nothing to choose from, it is a sign of progress, and goes when the work is done.
        let is_progress = reading.buttons.len() <= 1
            && !reading.wording.is_form
            && !reading.wording.text.contains('?')
            && (reading.buttons.is_empty()
                || ["cancel", "annuler"].iter().any(|caption| reading.button(caption).is_some()));
        let grace = match (reading.kind, self.observer.patience()) {
            (DialogKind::Unknown, _) if is_progress => patience(&self.task.steps[self.step]),
            (DialogKind::Unknown, None) => GRACE,
            _ => Duration::ZERO,
        };
        if !grace.is_zero() && self.has_gone(dialog, grace)? {
            return Ok((Response::Vanished, None));
        }
        self.name_dialog(dialog, &mut halt)?;
        let Some(limit) = self.observer.patience() else { return Err(halt) };
        if !self.pause(&halt.error.cause, &answer_it(), Some(&dialog.capture), |stage| stage.has_gone(dialog, limit))? {
            return Err(halt);
        }
        let press = |heard: lea_desktop::UserEvent| {
            if let UserEvent::Pressed { at, .. } = heard.event {
                Some((heard.window, dialog.capture.inside(at)))
            } else {
                None
            }
        };
        let presses: Vec<_> = self.vigil.events.try_iter().filter_map(press).collect();
        let last = presses.last().filter(|(window, _)| *window == Some(dialog.capture.id()));
        let button = last.and_then(|(_, at)| reading.button_at(*at)).map(str::to_owned);
        self.take_hands_back()?;
        Ok((Response::Person, button))
    }

    /// A person who goes on working in the task's windows has taken over: Léa would do their work again.
    fn take_hands_back(&mut self) -> Attempt<()> {
        let has_sequel = self.surprise()?.is_some();
        let heard = self.hear_until_rest()?;
        let goes_on = |heard: &lea_desktop::UserEvent| {
            matches!(heard.event, UserEvent::Pressed { .. } | UserEvent::Typed(_) | UserEvent::Key(_))
                && heard.window.is_some_and(|window| self.window_set.has(window))
        };
        if !has_sequel && heard.iter().any(goes_on) {
            Err(refusal::taken_over())
        } else {
            self.look(Duration::ZERO).map(drop)
        }
    }

    fn has_gone(&mut self, dialog: &Dialog, limit: Duration) -> Attempt<bool> {
        let start = Instant::now();
        while start.elapsed() < limit {
            std::thread::sleep(CAREFUL.between_looks);
            // Another program's window is no part of the scene, and changes without it.
            let may_be_gone = self.look(CAREFUL.quiet)? || dialog.form == DialogForm::Foreign;
            if may_be_gone && !self.surprise()?.is_some_and(|now| is_same(&now, dialog)) {
                self.stirred = Instant::now();
                self.settle(CAREFUL.aftermath)?;
                if !self.surprise()?.is_some_and(|now| is_same(&now, dialog)) {
                    return Ok(true);
                } else if self.lookout.answered.last().is_some_and(|last| *last == Words::of(&self.text_of(dialog))) {
                    // It went, and is back already.
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn text_of(&self, dialog: &Dialog) -> String {
        self.without_secrets(&dialog.reading.wording.text)
    }

    pub fn log_dialog(
        &mut self,
        dialog: &Dialog,
        picture: Option<Image>,
        action: Response,
        button: Option<String>,
        start: Instant,
    ) -> Attempt<Response> {
        let (kind, text) = (dialog.reading.kind, self.text_of(dialog));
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
        let (buttons, ms) = (dialog.reading.wording.buttons.clone(), start.elapsed().as_millis() as u64);
        let report = DialogReport { kind, policy: kind.policy(), action, text, buttons, button, ms };
        let entry = Entry {
            dialog: Some(report),
            window: Some(self.without_secrets(dialog.capture.title())),
            ..self.entry(Event::Dialog, words, None)
        };
        self.observer.dialog(&entry);
        self.setup.warden.log(&entry, picture.as_ref(), true)?;
        Ok(action)
    }
}

fn answer_it() -> lea_core::Message {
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
