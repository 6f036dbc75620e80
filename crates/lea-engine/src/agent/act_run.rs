//! One batch under way: each step is planned, sent and judged, and the first doubt ends it.

use super::dispatch::{ANY_EFFECT, Dispatch};
use super::effect::{await_expected, elements};
use super::expect::Expect;
use super::focus_lease::FocusLease;
use super::messages::{LOOK_AGAIN, described, for_agents, quoted, refuse};
use super::plan::Planner;
use super::report::{Report, StepOutcome};
use super::request::{ActRequest, AgentStep, Selector, Verb};
use super::selector::{Resolver, exactly};
use super::snapshot_text::Picture;
use super::supervisor::{AgentSupervisor, observe};
use super::to_task::ExecutedStep;
use super::{Agent, allowed_window};
use crate::driver::actionability::dismiss_suggestions;
use crate::driver::{Driver, Outcome, Services, StepError, StepResult, Timing, UserMonitor};
use crate::perception::elements::Depth;
use crate::prepared::windows::NamedWindow;
use lea_core::audit::{Entry, Event};
use lea_core::{Action, Code, Element, Message, Role, StepStatus, WindowRef, msg};
use lea_desktop::{BackgroundDesktop, Desktop, Window, WindowId};
use std::time::Duration;

struct ActRun<'a> {
    agent: &'a mut Agent,
    batch: &'a ActRequest,
    window: &'a Window,
    driver: Driver<'a>,
    background: &'a dyn Desktop,
    supervisor: &'a AgentSupervisor<'a>,
    lease: FocusLease,
    /// The field that the last step left the keyboard in.
    last_field: Option<Element>,
    executed: Vec<ExecutedStep>,
    offer: Option<(String, Message)>,
}

pub fn run(agent: &mut Agent, services: &Services, batch: &ActRequest) -> Report {
    let report = begin(agent, services, batch).and_then(|named| {
        let user = agent.user_monitor(services)?;
        let report = play(agent, services, &user, batch, &named);
        agent.user.insert(user).go_off_duty();
        report
    });
    let report = report
        .unwrap_or_else(|error| Report { not_run: batch.steps.len() - batch.start, ..Report::refused(error.error) });
    if let Some(error) = &report.error {
        let _ = services.input_policy.log(&Entry::refusal(error), None, false);
    }
    report
}

fn begin(agent: &mut Agent, services: &Services, batch: &ActRequest) -> StepResult<NamedWindow> {
    services.stop_signal.check()?;
    let named = allowed_window(services, &batch.window).map_err(|error| StepError {
        status: StepStatus::Failed,
        error,
        hazard: None,
    })?;
    if agent.state.page(&named.window).unverified == Some(batch.fingerprint()) {
        let cause = "This same batch ended in `~`, and may have taken effect. Nothing was sent this time.";
        return Err(refuse(Code::Repeated, cause, LOOK_AGAIN));
    }
    if !named.window.visible && batch.foreground {
        let _lock = services.desktop.lock_input()?;
        agent.state.owed_focus = agent.state.owed_focus.or(services.desktop.focused()?.map(|window| window.0));
        let entry = Entry::new(Event::Action, msg!("Restore the window (an agent)", "Restaurer la fenêtre (un agent)"));
        services.input_policy.log(&Entry { window: Some(named.window.title.clone()), ..entry }, None, false)?;
        services.desktop.activate(named.window.id)?;
        return Ok(allowed_window(services, &named.window.id.0.to_string())?);
    }
    Ok(named)
}

fn play(
    agent: &mut Agent,
    services: &Services,
    user: &UserMonitor,
    batch: &ActRequest,
    named: &NamedWindow,
) -> StepResult<Report> {
    let (window, supervisor) = (&named.window, &AgentSupervisor::new(services.input_policy));
    let background = &BackgroundDesktop::new(services.desktop, window);
    user.guard(background);
    // There is no waiting for a person who is at work in her window.
    user.note_sent();
    let lease = FocusLease::new(agent.state.owed_focus.take().map(WindowId).or(services.desktop.focused()?));
    let mut driver = Driver::new(services, supervisor, user, agent.screen(services, window)?);
    driver.desktop = background;
    let (last_field, executed, offer) = Default::default();
    let mut run = ActRun { agent, batch, window, driver, background, supervisor, lease, last_field, executed, offer };
    let report = run.take_all();
    Ok(run.finish(report, named))
}

impl ActRun<'_> {
    fn take_all(&mut self) -> Report {
        let (mut report, stale) = (Report::default(), self.check_numbers().err());
        for (index, step) in
            self.batch.steps.iter().enumerate().skip(stale.as_ref().map_or(self.batch.start, |(index, _)| *index))
        {
            let _span = tracing::info_span!("step", number = index + 1, action = step.name).entered();
            let (start, mut told) = (self.driver.desktop.now(), StepOutcome::new(index + 1, step.name));
            if let Some(Selector::Label(label)) = &step.selector {
                told.target = Some(quoted(label));
            }
            self.supervisor.move_to(index + 1);
            let outcome = match &stale {
                Some((_, error)) => Err(error.clone()),
                None => self.take(step, &mut told),
            };
            told.mark = outcome.as_ref().map_or_else(|error| error.status, |status| *status);
            (told.verified, told.ms) = (outcome.is_ok(), self.driver.desktop.since(start).as_millis() as u64);
            report.steps.push(told);
            if let Err(error) = outcome {
                report.error = Some(for_agents(error.error));
                break;
            }
        }
        report.not_run = self.batch.steps.len() - self.batch.start - report.steps.len();
        report
    }

    /// A stale number refuses the whole batch, since what it was planned on is out of date.
    fn check_numbers(&mut self) -> Result<(), (usize, StepError)> {
        let steps = self.batch.steps.iter().enumerate().filter(|_| self.batch.start == 0);
        let numbers: Vec<_> =
            steps.flat_map(|(index, step)| step.numbers().map(move |number| (index, number))).collect();
        if numbers.is_empty() {
            return Ok(());
        }
        let (elements, page) = (&elements(&self.driver, Depth::Whole), self.agent.state.page(self.window));
        let mut resolver = Resolver { window: self.window, snapshot: self.driver.snapshot(), elements, page };
        numbers
            .into_iter()
            .try_for_each(|(index, number)| resolver.by_number(number, true).map(drop).map_err(|error| (index, error)))
    }

    fn take(&mut self, step: &AgentStep, told: &mut StepOutcome) -> Outcome {
        if !self.lease.is_borrowed() {
            self.driver.user.watch(self.driver.snapshot().0.iter().map(|capture| capture.id()).collect());
        }
        if let Some(expect) =
            step.expect.as_ref().filter(|expect| expect.lets_skip() && !matches!(step.verb, Verb::Wait { .. }))
            && observe(&mut self.driver, |driver| await_expected(driver, expect, Duration::ZERO))?.is_none()
        {
            self.last_field = None;
            return Ok(StepStatus::AlreadyDone);
        }
        match &step.verb {
            Verb::Wait { time, text, gone } => return self.wait(step, *time, text.as_deref(), *gone),
            Verb::Act(Action::Menu { items, .. }) if self.window.is_browser() => {
                return self.click_through(step, items, told);
            }
            Verb::Act(Action::Focus {}) if step.selector.is_none() => {
                return self.lease.raise(&mut self.driver, self.window, self.batch.foreground, &mut told.sent);
            }
            _ => {}
        }
        let mut planner = Planner {
            window: self.window,
            page: self.agent.state.page(self.window),
            last_field: self.last_field.as_ref(),
        };
        let plan = observe(&mut self.driver, |driver| planner.plan(driver, step))?;
        told.target =
            plan.element().filter(|element| !element.name.is_empty() || element.role != Role::Text).map(described);
        told.target_note.clone_from(&plan.note);
        let is_field = |element: &&Element| {
            element.role == Role::Field && !matches!(plan.action, Action::Key { .. } | Action::Hover {})
        };
        self.last_field = plan.element().filter(is_field).cloned();
        if plan.holds {
            step.expect.iter().try_for_each(|expect| self.see(expect, step.timeout.unwrap_or(ANY_EFFECT)).map(drop))?;
            self.executed.push(ExecutedStep::of(&plan, self.driver.snapshot()));
            return Ok(StepStatus::AlreadyDone);
        }
        let Self { agent, batch, window, driver, supervisor, lease, executed, offer, .. } = self;
        let outcome =
            Dispatch { agent, window, supervisor, lease, offer, step, plan: &plan, may_borrow: batch.foreground }
                .send(driver, told, executed);
        self.driver.desktop = self.background;
        outcome
    }

    /// A page draws its own menus, so each item is clicked as any other element is.
    fn click_through(&mut self, step: &AgentStep, path: &[String], told: &mut StepOutcome) -> Outcome {
        let opening = step.selector.clone().map(|selector| (Action::RightClick {}, selector));
        // A refusal for consent leaves the menu open, and a second click on its title would close it.
        let elements = elements(&self.driver, Depth::Quick);
        let is_open = |item: &String| exactly(&elements, item).iter().any(|shown| shown.role == Role::Menu);
        let open = path.iter().rposition(is_open).filter(|open| *open > 0 && step.confirm);
        let items = path[open.unwrap_or(0)..].iter().map(|item| (Action::CLICK, Selector::Label(item.clone())));
        let mut clicks = opening.filter(|_| open.is_none()).into_iter().chain(items).peekable();
        while let Some((action, selector)) = clicks.next() {
            let expect = step.expect.clone().filter(|_| clicks.peek().is_none());
            self.take(&AgentStep { verb: Verb::Act(action), selector: Some(selector), expect, ..step.clone() }, told)?;
        }
        Ok(StepStatus::Verified)
    }

    fn wait(&mut self, step: &AgentStep, time: Duration, text: Option<&str>, gone: bool) -> Outcome {
        let awaited: Vec<Expect> =
            text.map(|text| Expect::of_text(text, !gone)).into_iter().chain(step.expect.clone()).collect();
        if awaited.is_empty() {
            observe(&mut self.driver, |driver| driver.poll(time, |_| None::<()>))?;
        }
        awaited.iter().try_fold(StepStatus::Verified, |_, expect| self.see(expect, time))
    }

    fn see(&mut self, expect: &Expect, limit: Duration) -> Outcome {
        match observe(&mut self.driver, |driver| await_expected(driver, expect, limit))? {
            Some(unmet) => {
                Err(refuse(Code::NotSeen, format!("After {} s, {}.", limit.as_secs_f32(), unmet.why), LOOK_AGAIN))
            }
            None => Ok(StepStatus::Verified),
        }
    }

    fn finish(mut self, mut report: Report, named: &NamedWindow) -> Report {
        if report.steps.last().is_some_and(|step| step.mark == StepStatus::Unverified) {
            report.picture = Picture::of(self.window, self.driver.snapshot());
        }
        // Suggestions that opened under the last field would hold the person's keyboard.
        if self.last_field.is_some() && !self.driver.user.is_taken_over() {
            self.driver.desktop = if self.lease.is_borrowed() { self.driver.services.desktop } else { self.background };
            let _ = observe(&mut self.driver, |driver| {
                driver.settle(Timing::SAFE.quiet)?;
                dismiss_suggestions(driver, &WindowRef::window(1))
            });
        }
        self.lease.give_back(&self.driver);
        self.agent.state.owed_focus = self.lease.owed(&self.driver).map(|window| window.0);
        let page = self.agent.state.page(self.window);
        page.is_scale_in_doubt |= report.picture.as_ref().is_some_and(|picture| picture.scale != page.scale);
        if report.picture.is_some() {
            page.unverified = Some(self.batch.fingerprint());
        }
        let may_go_on = |code: Code| matches!(code, Code::Masked | Code::NeedsConfirm | Code::NeedsAccord);
        let is_whole = report.error.as_ref().is_none_or(|error| may_go_on(error.code));
        self.agent.history.extend(named, self.executed, is_whole, report.error.is_some());
        self.agent.perception = self.driver.screen.into_perception();
        Report { offer: self.offer, ..report }
    }
}
