//! One batch under way: each step is planned, routed, guarded, sent and judged, and the first doubt ends it.

mod lending;
mod sending;

use crate::agent::expect::Expect;
use crate::agent::foreground::Foreground;
use crate::agent::messages::{LOOK_AGAIN, described, for_agents, quoted, refuse};
use crate::agent::plan::Planner;
use crate::agent::report::{Report, StepOutcome};
use crate::agent::request::{Act, AgentStep, Batch, Selector};
use crate::agent::selector::{Resolver, exactly};
use crate::agent::snapshot_text::Picture;
use crate::agent::theatre::Theatre;
use crate::agent::to_task::ExecutedStep;
use crate::agent::{Agent, allowed_window};
use crate::perception::elements::Depth;
use crate::prepared::windows::NamedWindow;
use crate::replay::Services;
use crate::replay::halt::{Attempt, Halt, Outcome};
use crate::replay::pace::is_browser;
use crate::replay::vigil::Vigil;
use lea_core::audit::{Entry, Event};
use lea_core::{Button, Code, Element, Message, Role, StepStatus};
use lea_desktop::{BackgroundDesktop, Window, WindowId};
use sending::ANY_EFFECT;
use std::time::{Duration, Instant};

struct Errand<'a> {
    agent: &'a mut Agent,
    setup: &'a Services<'a>,
    vigil: &'a Vigil,
    batch: &'a Batch,
    window: &'a Window,
    theatre: Theatre<'a>,
    foreground: Foreground,
    /// The field that the last step left the keyboard in.
    last_field: Option<Element>,
    /// The fields whose value the tree confirmed since the last step that commits.
    written: Vec<Element>,
    executed_steps: Vec<ExecutedStep>,
    offer: Option<(String, Message)>,
}

pub fn run(agent: &mut Agent, setup: &Services, batch: &Batch) -> Report {
    let report = begin(agent, setup, batch).and_then(|named| {
        let vigil = agent.vigil(setup)?;
        let report = play(agent, setup, &vigil, batch, &named);
        agent.vigil.insert(vigil).go_off_duty();
        report
    });
    let report = report
        .unwrap_or_else(|halt| Report { not_run: batch.orders.len() - batch.start, ..Report::refused(halt.error) });
    if let Some(error) = &report.error {
        let _ = setup.warden.log(&Entry::refusal(error), None, false);
    }
    report
}

fn begin(agent: &mut Agent, setup: &Services, batch: &Batch) -> Attempt<NamedWindow> {
    setup.brake.check()?;
    let named = allowed_window(setup, &batch.window).map_err(|error| Halt { mark: StepStatus::Failed, error })?;
    if agent.notes.page(&named.window).unverified == Some(batch.fingerprint()) {
        let cause = "This same batch ended in `~`, and may have taken effect. Nothing was sent this time.";
        return Err(refuse(Code::Repeated, cause, LOOK_AGAIN));
    }
    if !named.window.visible && batch.foreground {
        let _lock = setup.desktop.lock_input()?;
        agent.notes.owed_focus = agent.notes.owed_focus.or(setup.desktop.focused()?.map(|window| window.0));
        let entry = Entry::new(
            Event::Action,
            lea_core::msg!("Restore the window (an agent)", "Restaurer la fenêtre (un agent)"),
        );
        setup.warden.log(&Entry { window: Some(named.window.title.clone()), ..entry }, None, false)?;
        setup.desktop.activate(named.window.id)?;
        return Ok(allowed_window(setup, &named.window.id.0.to_string())?);
    }
    Ok(named)
}

fn play(agent: &mut Agent, setup: &Services, vigil: &Vigil, batch: &Batch, named: &NamedWindow) -> Attempt<Report> {
    let window = &named.window;
    let backstage = BackgroundDesktop::new(setup.desktop, window);
    vigil.rule(&backstage, &setup.brake);
    let focus = agent.notes.owed_focus.take().map(WindowId).or(setup.desktop.focused()?);
    let theatre = Theatre::new(setup, &backstage, vigil, agent.scenery(setup, window)?);
    let (last_field, written, executed_steps, offer) = Default::default();
    let foreground = Foreground::new(focus);
    let mut errand =
        Errand { agent, setup, vigil, batch, window, theatre, foreground, last_field, written, executed_steps, offer };
    let report = errand.take_all();
    Ok(errand.finish(report, named))
}

impl Errand<'_> {
    fn take_all(&mut self) -> Report {
        let mut report = Report::default();
        let stale = self.check_numbers().err();
        for (index, order) in
            self.batch.orders.iter().enumerate().skip(stale.as_ref().map_or(self.batch.start, |(index, _)| *index))
        {
            let (start, target) = (
                Instant::now(),
                order.selector.as_ref().and_then(|selector| {
                    if let Selector::Label(label) = selector { Some(quoted(label)) } else { None }
                }),
            );
            let (target_note, route, changes, sent) = Default::default();
            let mut told = StepOutcome {
                step: index + 1,
                action: order.name,
                target,
                target_note,
                mark: StepStatus::Failed,
                verified: false,
                sent,
                route,
                changes,
                ms: 0,
            };
            (self.theatre.number, self.theatre.has_sent) = (index + 1, false);
            let outcome = match &stale {
                Some((_, halt)) => Err(halt.error.clone().into()),
                None => self.take(order, &mut told),
            };
            told.mark = outcome.as_ref().map_or_else(|halt| halt.mark, |mark| *mark);
            (told.verified, told.sent, told.ms) =
                (outcome.is_ok(), self.theatre.has_sent, start.elapsed().as_millis() as u64);
            report.steps.push(told);
            if let Err(halt) = outcome {
                report.error = Some(for_agents(halt.error));
                break;
            }
        }
        report.not_run = self.batch.orders.len() - self.batch.start - report.steps.len();
        report
    }

    /// A stale number refuses the whole batch, since what it was planned on is out of date.
    fn check_numbers(&mut self) -> Result<(), (usize, Halt)> {
        let numbers = |(index, order): (usize, &AgentStep)| {
            let end = if let Act::Drag(end) = &order.act { Some(end.clone()) } else { None };
            order.selector.clone().into_iter().chain(end).filter_map(move |selector| {
                if let Selector::Number(number) = selector { Some((index, number)) } else { None }
            })
        };
        let numbers: Vec<_> =
            self.batch.orders.iter().enumerate().flat_map(numbers).filter(|_| self.batch.start == 0).collect();
        if numbers.is_empty() {
            return Ok(());
        }
        let elements = self.theatre.elements(Depth::Whole);
        let mut resolver = Resolver {
            window: self.window,
            snapshot: self.theatre.snapshot(),
            elements: &elements,
            page: self.agent.notes.page(self.window),
        };
        numbers
            .into_iter()
            .try_for_each(|(index, number)| resolver.by_number(number, true).map(drop).map_err(|halt| (index, halt)))
    }

    fn take(&mut self, order: &AgentStep, told: &mut StepOutcome) -> Outcome {
        if !self.foreground.is_borrowed() {
            self.vigil.watch(self.theatre.snapshot().0.iter().map(|capture| capture.id()).collect());
        }
        let skips = |expect: &&Expect| expect.lets_skip() && !matches!(order.act, Act::Wait { .. });
        if let Some(expect) = order.expect.as_ref().filter(skips)
            && self.theatre.watch(|stage| stage.await_expected(expect, Duration::ZERO))?.is_none()
        {
            self.last_field = None;
            return Ok(StepStatus::AlreadyDone);
        }
        match &order.act {
            Act::Wait { time, text, gone } => return self.wait(order, *time, text.as_deref(), *gone),
            Act::Menu(path) if is_browser(self.window) => return self.click_through(order, path, told),
            Act::Focus if order.selector.is_none() => return self.raise(),
            _ => {}
        }
        let mut planner = Planner {
            window: self.window,
            page: self.agent.notes.page(self.window),
            last_field: self.last_field.as_ref(),
        };
        let plan = self.theatre.watch(|stage| planner.plan(stage, order))?;
        told.target =
            plan.element().filter(|element| !element.name.is_empty() || element.role != Role::Text).map(described);
        told.target_note.clone_from(&plan.note);
        let is_told = |expect: &Expect| (expect.clone(), order.timeout.unwrap_or(ANY_EFFECT));
        let outcome = match order.expect.as_ref().map(is_told) {
            _ if !plan.holds => self.send(order, &plan, told),
            Some((expect, limit)) => self.see(&expect, limit).map(|_| StepStatus::AlreadyDone),
            None => Ok(StepStatus::AlreadyDone),
        };
        if plan.holds && outcome.is_ok() {
            self.executed_steps.push(ExecutedStep::of(order, &plan, self.theatre.snapshot()));
        }
        let is_field =
            |element: &&Element| element.role == Role::Field && !matches!(plan.act, Act::Key(_) | Act::Hover);
        self.last_field = plan.element().filter(is_field).cloned();
        outcome
    }

    /// A page draws its own menus, so each item is clicked as any other element is.
    fn click_through(&mut self, order: &AgentStep, path: &[String], told: &mut StepOutcome) -> Outcome {
        let opening = order.selector.clone().map(|selector| (Act::Click { button: Button::Right, count: 1 }, selector));
        // A refusal for consent leaves the menu open, and a second click on its title would close it.
        let elements = self.theatre.elements(Depth::Quick);
        let is_open = |item: &String| exactly(&elements, item).iter().any(|shown| shown.role == Role::Menu);
        let open = path.iter().rposition(is_open).filter(|open| *open > 0 && order.confirm);
        let items = path[open.unwrap_or(0)..].iter().map(|item| (Act::CLICK, Selector::Label(item.clone())));
        let mut clicks = opening.filter(|_| open.is_none()).into_iter().chain(items).peekable();
        while let Some((act, selector)) = clicks.next() {
            let expect = order.expect.clone().filter(|_| clicks.peek().is_none());
            self.take(&AgentStep { act, selector: Some(selector), expect, ..order.clone() }, told)?;
        }
        Ok(StepStatus::Verified)
    }

    fn wait(&mut self, order: &AgentStep, time: Duration, text: Option<&str>, gone: bool) -> Outcome {
        let awaited: Vec<Expect> =
            text.map(|text| Expect::of_text(text, !gone)).into_iter().chain(order.expect.clone()).collect();
        if awaited.is_empty() {
            self.theatre.watch(|stage| stage.poll(time, |_| None::<()>))?;
        }
        awaited.iter().try_fold(StepStatus::Verified, |_, expect| self.see(expect, time))
    }

    fn see(&mut self, expect: &Expect, limit: Duration) -> Outcome {
        let Some(unmet) = self.theatre.watch(|stage| stage.await_expected(expect, limit))? else {
            return Ok(StepStatus::Verified);
        };
        Err(refuse(Code::NotSeen, format!("After {} s, {}.", limit.as_secs_f32(), unmet.why), LOOK_AGAIN))
    }

    fn finish(mut self, mut report: Report, named: &NamedWindow) -> Report {
        let last = report.steps.last().map(|step| (step.mark, step.sent));
        if last.is_some_and(|(mark, _)| mark == StepStatus::Unverified) {
            report.picture = Picture::of(self.window, self.theatre.snapshot());
        }
        if self.last_field.is_some() && !self.vigil.is_taken_over() {
            let _ = self.theatre.dismiss_suggestions(self.foreground.is_borrowed());
        }
        self.give_back();
        self.agent.notes.owed_focus = self.foreground.focus.filter(|_| self.has_menu()).map(|window| window.0);
        let page = self.agent.notes.page(self.window);
        page.is_scale_in_doubt |= report.picture.as_ref().is_some_and(|picture| picture.scale != page.scale);
        if report.picture.is_some() {
            page.unverified = Some(self.batch.fingerprint());
        }
        let is_whole = report
            .error
            .as_ref()
            .is_none_or(|error| [Code::Masked, Code::NeedsConfirm, Code::NeedsAccord].contains(&error.code));
        self.agent.history.extend(named, self.executed_steps, is_whole, report.error.is_some());
        self.agent.perception = self.theatre.into_sight();
        Report { offer: self.offer, ..report }
    }
}
