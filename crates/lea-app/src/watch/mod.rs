//! Watching a person work, as `docs/watching.md` describes. The controller here hears the person and the overlay, and
//! hands each thing to the part that owns it.

mod assist;
mod badge;
mod cards;
mod correction;
mod learner;
mod session;
mod suggestions;

use crate::desks::{self, Purpose};
use crate::locale::language;
use crate::session_lock::{SessionGuard, SessionLock};
use crate::stop_switch::{StopSwitch, new_stops, stopped};
use crate::{Answer, App, CancelToken, Event, find_windows};
use assist::Assisted;
use badge::{Click, WatchBadge};
use correction::{Correction, Progress};
use lea_core::audit::{self, Entry};
use lea_core::text::one_line;
use lea_core::{Chord, Code, Error, Observation, Remedy, Result, Target, msg};
use lea_desktop::{Desktop, Window};
use lea_engine::{Input, StopSignal as _, Watcher};
use lea_learn::Suggestion;
use lea_overlay::{Overlay, OverlayEvent};
use lea_store::PolicyFile;
use learner::Learner;
use session::{NextStep, WatchSession};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use suggestions::Suggestions;

const LOCK: &str = "watching";
/// How often she sees to what other processes want.
const CHORES: Duration = Duration::from_millis(250);
/// How long a key's answer may take to follow the news of that key.
const ANSWER: Duration = Duration::from_millis(40);

pub struct Watched {
    pub steps: usize,
    /// The names of the routines that were found.
    pub found: Vec<String>,
}

struct WatchController<'a> {
    session: WatchSession<'a>,
    badge: WatchBadge,
    suggestions: Suggestions,
    correction: Option<Correction>,
}

/// In any process that shares `home`.
pub fn is_on(home: &Path) -> bool {
    SessionLock::named(home, LOCK).is_taken().unwrap_or(false)
}

/// Ends the watching of whichever process, and returns once what she learnt is kept. Says whether there was any.
pub fn end(home: &Path) -> Result<bool> {
    Ok(SessionLock::named(home, LOCK).finish()?.is_some())
}

/// Until the cancel token, the badge or [`end`] ends it.
pub fn watch(app: App, titles: &[String]) -> Result<Watched> {
    let _span = tracing::info_span!("watch").entered();
    let desktop: Arc<dyn Desktop> = desks::open(app, Purpose::Teach)?.into();
    let app = App { desk: desktop.desk(), ..app };
    let named = find_windows(&*desktop, titles)?;
    let windows: Vec<Window> = named.iter().map(|named| named.window.clone()).collect();
    let lock = SessionLock::named(app.vault.home(), LOCK).take()?.ok_or_else(already_watching)?;
    let (cancel, policies) = (app.frontend.cancel_token()?, PolicyFile::in_force());
    let allows = move |own: &Window| policies.iter().try_for_each(|policy| policy.check(&own.program, &own.title));
    let overlay = &Overlay::open(&*desktop, language())?;
    let learner = Learner::open(app, overlay)?;
    let watcher = Watcher::start(desktop.clone(), app.desktop()?, named, allows)?;
    let session = WatchSession::new(app, &*desktop, overlay, cancel, watcher, learner);
    let (badge, suggestions) = Default::default();
    let mut controller = WatchController { session, badge, suggestions, correction: None };
    controller.badge.show(&controller.session)?;

    let log = |text| app.log_or_warn(&Entry::new(audit::Event::Watch, text));
    let titles = windows.iter().map(|window| format!("« {} »", one_line(&window.title))).collect::<Vec<_>>().join(", ");
    log(msg!("Léa began to watch {titles}.", "Léa a commencé à observer {titles}."));
    app.show(Event::WatchStarted { windows: &windows });
    let outcome = controller.serve(&lock);
    controller.suggestions.withdraw(overlay);
    controller.settle();
    log(msg!("Léa stopped watching.", "Léa a cessé d'observer."));
    outcome.map(|()| controller.session.learner.into_summary())
}

impl WatchController<'_> {
    fn serve(&mut self, lock: &SessionGuard) -> Result<()> {
        let WatchSession { app, desktop, overlay, .. } = self.session;
        let (is_stopped, mut chores, mut wait) = (new_stops(app.vault.home()), desktop.now(), Duration::ZERO);
        while !self.session.cancel.is_cancelled() {
            let input = self.session.watcher.listen(wait)?;
            if self.session.watcher.heard_stop_key {
                let stop = StopSwitch::of(app, CancelToken::default());
                stop.raise();
                stop.log_stop_key(app);
                return Err(stopped());
            }
            let has_keys = self.correction.is_some() || self.suggestions.keys_taken_since().is_some();
            match overlay.reply(if input == Input::Key && has_keys { ANSWER } else { Duration::ZERO }) {
                Some(OverlayEvent::Key(chord)) => self.on_key(chord)?,
                Some(OverlayEvent::Button(id)) => self.on_button(id)?,
                None if input != Input::None => self.suggestions.on_other_input(),
                None => {}
            }
            if desktop.since(chores) >= CHORES {
                chores = desktop.now();
                if is_stopped() {
                    return Err(stopped());
                } else if lock.is_asked_to_finish() {
                    break;
                } else if self.session.learner.reload_if_changed() {
                    self.reconsider(&self.session.watcher.open_steps())?;
                }
                self.badge.show(&self.session)?;
            }
            if let Some(open) = self.session.watcher.glance() {
                self.reconsider(&open)?;
            }
            self.follow_correction()?;
            if self.suggestions.advance(&mut self.session)? {
                self.accept()?;
            }
            let settled = self.session.watcher.digest();
            wait = match settled {
                Some(_) => Duration::ZERO,
                None if self.suggestions.current().is_some() || self.correction.is_some() => CHORES / 10,
                None => CHORES,
            };
            self.learn(settled.unwrap_or_default());
        }
        Ok(())
    }

    /// Takes all that the person has done as final.
    fn settle(&mut self) {
        let settled = self.session.watcher.flush();
        self.learn(settled);
    }

    fn learn(&mut self, settled: Vec<Observation>) {
        let shown =
            self.correction.as_ref().and_then(|correction| settled.iter().find(|own| correction.is_shown_by(own)));
        shown.inspect(|shown| self.correct(shown));
        self.session.learner.learn(&settled);
    }

    /// `open` is the steps that are not settled yet.
    fn reconsider(&mut self, open: &[Observation]) -> Result<()> {
        let next = self.correction.is_none().then(|| self.session.next_step(open)).flatten();
        self.suggestions.update(&self.session, next)
    }

    fn on_button(&mut self, id: &str) -> Result<()> {
        match self.badge.click(id) {
            Some(Click::Stop) => self.session.cancel.cancel(),
            Some(Click::Pause(is_paused)) => {
                self.correction = None;
                self.suggestions.withdraw(self.session.overlay);
                self.settle();
                self.session.watcher.pause(is_paused)?;
                self.session.app.show(Event::WatchPaused(is_paused));
            }
            None => {}
        }
        self.badge.show(&self.session)
    }

    fn on_key(&mut self, chord: Chord) -> Result<()> {
        let since = self.suggestions.keys_taken_since().or(self.correction.as_ref().map(Correction::since));
        self.session.overlay.wait_for_release();
        self.session.watcher.unhear(chord, since.unwrap_or_else(|| self.session.desktop.now()));
        if self.correction.is_some() {
            return self.on_choice(chord);
        }
        let Some(next) = self.suggestions.current().cloned() else { return Ok(()) };
        let (Suggestion { task, step, .. }, answer) = (&next.suggestion, suggestions::answer(chord));
        tracing::info!(task, step = step + 1, ?answer, "suggestion answered");
        self.session.app.show(Event::Answered { task, step: step + 1, answer });
        if answer == Answer::Accepted {
            return self.accept();
        }
        self.suggestions.withdraw(self.session.overlay);
        self.settle();
        self.session.learner.withdraw(&next.suggestion);
        self.session.learner.change(task, |policy| policy.judge(false));
        if answer == Answer::Corrected {
            self.correction = Correction::begin(&mut self.session, next)?;
        } else {
            self.leave_to_person(next.suggestion);
        }
        Ok(())
    }

    fn accept(&mut self) -> Result<()> {
        let Some(shown) = self.suggestions.current().map(|next| next.suggestion.clone()) else { return Ok(()) };
        let is_autopilot = self.suggestions.is_counting_down();
        self.suggestions.withdraw(self.session.overlay);
        // What was read in haste is read with care, and only what the person saw is done.
        self.settle();
        let is_as_shown = |NextStep { suggestion: now, is_found, .. }: &NextStep| {
            *is_found && (&now.task, now.step, &now.value) == (&shown.task, shown.step, &shown.value)
        };
        let Some(next) = self.session.next_step(&[]).filter(is_as_shown) else { return self.session.watcher.refresh() };
        let suggestion = next.suggestion.clone();
        let known = self.session.learner.known(&suggestion.task);
        let target = known.and_then(|known| known.task.steps[suggestion.step].target.clone());
        if let Some(target) = target.filter(|_| suggestion.asks) {
            return self.click(suggestion, target);
        }
        if is_autopilot && !(next.needs_nobody() && self.session.may_go_on_alone(&next)) {
            return self.session.watcher.refresh();
        }
        self.session.learner.withdraw(&shown);
        let assisted = assist::play(&mut self.session, next, is_autopilot)?;
        self.after_assist(suggestion, assisted)
    }

    /// A click that stands for one of the person's.
    fn click(&mut self, suggestion: Suggestion, target: Target) -> Result<()> {
        let assisted = assist::click(&mut self.session, &suggestion, target)?;
        self.after_assist(suggestion, assisted)
    }

    fn after_assist(&mut self, suggestion: Suggestion, assisted: Assisted) -> Result<()> {
        if assisted == Assisted::CouldNotBegin {
            self.leave_to_person(suggestion);
        }
        self.session.watcher.refresh()
    }

    fn leave_to_person(&mut self, suggestion: Suggestion) {
        self.session.learner.assisted_run(&suggestion.task).is_cancelled = true;
        self.suggestions.silence(suggestion);
    }

    fn on_choice(&mut self, chord: Chord) -> Result<()> {
        let Some(correction) = &self.correction else { return Ok(()) };
        let (suggestion, session) = (correction.suggestion().clone(), &self.session);
        let known = session.learner.known(&suggestion.task);
        let Some((target, known)) = correction.chosen_by(chord).zip(known) else { return self.drop_correction() };
        session.overlay.show(None)?;
        let offered = &known.task.steps[suggestion.step];
        if !offered.action.fills_in() {
            // Only a click can tell what a button does.
            return self.click(suggestion, target);
        }
        self.correct(&correction::as_click(session, &known.task, offered, target));
        self.session.watcher.refresh()
    }

    fn follow_correction(&mut self) -> Result<()> {
        let Some(correction) = &mut self.correction else { return Ok(()) };
        match correction.follow(&self.session)? {
            Progress::Waiting => return Ok(()),
            Progress::Expired => return self.drop_correction(),
            Progress::Shown(shown) => self.correct(&shown),
            Progress::Answered => {
                self.settle();
                self.correction = None;
            }
        }
        self.session.watcher.refresh()
    }

    fn correct(&mut self, shown: &Observation) {
        if let Some(correction) = self.correction.take() {
            correction.apply(&mut self.session, shown);
        }
    }

    fn drop_correction(&mut self) -> Result<()> {
        if let Some(correction) = self.correction.take() {
            self.suggestions.silence(correction.suggestion().clone());
        }
        self.session.overlay.take_keys(&[]).and(self.session.overlay.show(None))
    }
}

fn already_watching() -> Error {
    let cause = msg!("Léa is already watching.", "Léa observe déjà.");
    Error::bad_input(Code::AlreadyWatching, cause, Remedy::StopWatching)
}
