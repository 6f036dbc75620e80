//! From a plan to its input: the route, the consent, and the record of it.

use super::Errand;
use super::lending::needs_foreground;
use crate::agent::consent::{Consent, Guarded};
use crate::agent::deed::Deed;
use crate::agent::messages::{LOOK_AGAIN, described, quoted, refuse};
use crate::agent::plan::Plan;
use crate::agent::report::StepOutcome;
use crate::agent::request::{Act, AgentStep};
use crate::agent::route::{Route, route};
use crate::agent::theatre::WindowKind;
use crate::agent::to_task::{self, ExecutedStep};
use crate::agent::{risk, typing};
use crate::perception::elements::Depth;
use crate::perception::hazard::Hazard;
use crate::replay::halt::{Attempt, Halt, Outcome};
use crate::replay::refusal::NEEDS_APPROVAL;
use lea_core::audit::{Entry, Event};
use lea_core::{Code, Element, Message, msg};
use std::time::Duration;

/// How long an effect is waited for: longer when the agent has said what it will be.
pub const ANY_EFFECT: Duration = Duration::from_secs(3);
const EXPECTED_EFFECT: Duration = Duration::from_secs(10);

impl Errand<'_> {
    pub fn send(&mut self, order: &AgentStep, plan: &Plan, told: &mut StepOutcome) -> Outcome {
        let mut route = route(plan, self.setup.desktop.post_capabilities(&plan.capture.tracked.window));
        // Once she holds the real keyboard, a posted focus would contradict it.
        if route == Route::Posted && self.foreground.is_borrowed() {
            route = Route::Foreground;
        }
        let elements = self.theatre.elements(Depth::Quick);
        let mut hazard = risk::hazard(plan, &elements);
        if route == Route::Foreground && !self.batch.foreground {
            return Err(needs_foreground());
        }
        told.route = Some(route);
        let (step, limit) = (
            to_task::draft(plan),
            order.timeout.unwrap_or(if order.expect.is_some() { EXPECTED_EFFECT } else { ANY_EFFECT }),
        );
        let step = lea_core::Step {
            timeout: Some(limit.as_secs_f32().ceil() as u32),
            commits: step.commits || hazard.is_some(),
            ..step
        };
        let mut deed =
            Deed { order, plan, step: &step, route, limit, seen: Default::default(), shown: None, is_masked: false };
        let outcome = loop {
            let agreed = hazard.as_ref().map(|hazard| self.obtain_consent(order, plan, hazard)).transpose()?;
            if route == Route::Foreground {
                self.borrow()?;
            }
            // The person's answer, their hands and another Léa have been waited for meanwhile.
            let has_waited = route == Route::Foreground || self.agent.rules.desktop_yes;
            if let Some((hazard, agreed)) =
                hazard.as_ref().zip(agreed).filter(|(hazard, _)| hazard.third_party && has_waited)
                && self.describe(plan, hazard)?.1 != agreed
            {
                return Err(refuse(
                    Code::ValueChanged,
                    "The window changed after the consent, so it was not done.",
                    LOOK_AGAIN,
                ));
            }
            let (what, name) = (told.target.clone().unwrap_or_default(), order.name);
            let words = msg!("an agent's {name} {what}", "{name} {what}, par un agent");
            let role = WindowKind {
                step: &step,
                plan,
                route,
                words,
                is_approved: hazard.is_some(),
                is_judged: risk::is_judged(plan, &elements),
            };
            let (outcome, refused) = self.theatre.play(role, |stage| {
                if step.commits {
                    stage.recheck_entries()?;
                    typing::recheck(stage, &self.written)?;
                }
                deed.perform(stage).map_err(|halt| stage.blame(halt))
            });
            match outcome {
                Err(halt) if halt.error.code == NEEDS_APPROVAL && hazard.is_none() && refused.is_some() => {
                    hazard = refused
                }
                outcome => break outcome,
            }
        };
        told.changes = deed.seen.in_words();
        self.note(&deed, &outcome, hazard.is_some());
        if !self.foreground.is_borrowed() && !self.has_menu() {
            self.foreground.return_focus(self.setup, self.vigil, self.theatre.window_set());
        }
        outcome
    }

    /// Keeps what later steps, an accord, the log and a saved task need to know.
    fn note(&mut self, deed: &Deed, outcome: &Outcome, is_hazardous: bool) {
        let (plan, mut words) = (deed.plan, deed.plan.element().map(described).unwrap_or_default());
        if deed.step.commits || matches!(plan.act, Act::Key(_)) || (plan.pin.is_none() && self.theatre.has_sent) {
            self.written.clear();
            self.theatre.forget_entries();
        }
        if let (Act::Write { text, appends }, Some(field)) = (&plan.act, plan.element()) {
            self.agent.notes.page(self.window).note_written(field, text, *appends);
            self.written.retain(|earlier| earlier.bounds != field.bounds);
            let is_told = outcome.is_ok() && field.node.is_some() && !deed.is_masked;
            self.written.extend(is_told.then(|| Element { value: deed.shown.clone(), ..field.clone() }));
        }
        if let (Act::Write { text, .. } | Act::Select(text), Ok(_)) = (&plan.act, outcome) {
            words = format!("{words} ← {}", quoted(text));
        }
        if outcome.is_ok() || deed.is_masked {
            let (changes, shown, is_masked) = (deed.seen.changes.clone(), deed.shown.clone(), deed.is_masked);
            self.executed_steps.push(ExecutedStep {
                changes,
                shown,
                is_masked,
                is_hazardous,
                ..ExecutedStep::of(deed.order, plan, self.theatre.snapshot())
            });
        }
        let (sign, name) = (outcome.as_ref().map_or_else(|halt| halt.mark, |mark| *mark).sign(), deed.order.name);
        let entry =
            Entry::new(Event::Step, msg!("{sign} An agent's {name} {words}", "{sign} Par un agent : {name} {words}"));
        let entry = Entry { step: Some(self.theatre.number), window: Some(plan.capture.title().to_owned()), ..entry };
        let _ = self.setup.warden.log(&entry, None, false);
    }

    fn describe(&mut self, plan: &Plan, hazard: &Hazard) -> Attempt<(Message, String)> {
        self.theatre.refresh()?;
        let elements = self.theatre.elements(Depth::Whole);
        Ok(risk::describe(plan, hazard, &elements, self.agent.notes.page(self.window)))
    }

    /// Gives the state that was agreed to.
    fn obtain_consent(&mut self, order: &AgentStep, plan: &Plan, hazard: &Hazard) -> Attempt<String> {
        if hazard.third_party {
            // The last field tidies its text when it is left. That must be before its value is agreed to, and not after.
            self.give_back();
        }
        let (words, state) = self.describe(plan, hazard)?;
        let guarded = Guarded {
            words,
            third_party: hazard.third_party,
            state,
            confirm: order.confirm,
            accord: order.accord.as_deref(),
        };
        let obtained =
            Consent { setup: self.setup, rules: self.agent.rules, notes: &mut self.agent.notes }.obtain(&guarded);
        obtained.map_err(|withheld| {
            self.offer = withheld.offer;
            Halt::from(withheld.error)
        })?;
        Ok(guarded.state)
    }
}
