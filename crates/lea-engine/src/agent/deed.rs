//! Carrying out one planned step on a stage, and seeing its effect.

use super::effect::missed;
use super::messages::{described, quoted, unseen};
use super::observed::Observed;
use super::plan::Plan;
use super::preconditions::{list_of, sign_of};
use super::request::{Act, AgentStep};
use super::route::Route;
use super::selector::{exactly, same_caption};
use crate::perception::diff::changed_rects;
use crate::perception::elements::Depth;
use crate::perception::snapshot::{Snapshot, WindowKind};
use crate::replay::aim::Aim;
use crate::replay::door::Input;
use crate::replay::halt::{Attempt, Outcome, WRONG_VALUE, target_missing};
use crate::replay::pace::CAREFUL;
use crate::replay::rows::backdrop;
use crate::replay::stage::Stage;
use lea_core::{Button, Chord, Element, Key, Modifiers, Point, Rect, Role, Step, StepStatus};
use lea_desktop::Request;
use lea_vision::colour_distance;
use std::time::{Duration, Instant};

pub struct Deed<'a> {
    pub order: &'a AgentStep,
    pub plan: &'a Plan,
    pub step: &'a Step,
    pub route: Route,
    pub limit: Duration,
    pub seen: Observed,
    /// What a field showed once it was written in.
    pub shown: Option<String>,
    pub is_masked: bool,
}

impl<'a> Deed<'a> {
    pub fn perform(&mut self, stage: &mut Stage) -> Outcome {
        let mark = match &self.plan.act {
            Act::Click { button, count } => return self.click(stage, *button, *count),
            Act::Menu(items) => return self.menu(stage, items),
            Act::Key(chord) => return self.key(stage, *chord),
            Act::Drag(_) => return self.drag(stage),
            Act::Hover => return self.hover(stage),
            Act::Select(_) if self.element()?.role != Role::Dropdown => {
                return self.click(stage, Button::Left, 1);
            }
            Act::Select(option) => self.select(stage, option),
            Act::Write { text, appends } => self.write(stage, text, *appends),
            Act::Tick(wanted) => self.tick(stage, *wanted),
            Act::Unfold(wanted) => self.unfold(stage, *wanted),
            Act::Scroll(notches) => self.scroll(stage, *notches),
            Act::Focus => self.focus(stage),
            Act::Wait { .. } => Ok(StepStatus::AlreadyDone),
        };
        let Some(expect) = &self.order.expect else { return mark };
        // The agent may know that the field rewrites its text.
        let is_about_it = || {
            self.plan.element().zip(expect.element.as_ref()).is_some_and(|(own, label)| {
                !exactly(std::slice::from_ref(own), label).is_empty() || super::selector::is_part_of(label, &own.name)
            })
        };
        let mark = match mark {
            Err(halt) if halt.error.code == WRONG_VALUE && expect.tells_value() && is_about_it() => {
                StepStatus::Verified
            }
            mark => mark?,
        };
        stage.await_expected(expect, self.limit)?.map_or(Ok(mark), |unmet| Err(missed(&unmet, true)))
    }

    fn element(&self) -> Attempt<&'a Element> {
        self.plan.element().ok_or_else(target_missing)
    }

    /// Sends with `send`, which may give a later scene to compare with, then waits for an effect.
    fn judged(
        &mut self,
        stage: &mut Stage,
        send: impl FnOnce(&mut Stage) -> Attempt<Option<Snapshot>>,
        goal: impl Fn(&Stage, &Snapshot) -> bool,
    ) -> Outcome {
        let mut before = stage.before(self.order.expect.as_ref());
        before.snapshot = send(stage)?.unwrap_or(before.snapshot);
        let goal = |stage: &Stage| goal(stage, &before.snapshot);
        stage
            .await_effect(&before, self.order.expect.as_ref(), self.limit, &goal, &mut self.seen)
            .map(|()| StepStatus::Verified)
    }

    /// Gives the scene with the pointer already on the element.
    fn press(&self, stage: &mut Stage, button: Button, count: u8) -> Attempt<Option<Snapshot>> {
        let element = self.element()?;
        let Some(node) = element.node.as_ref().filter(|_| self.route == Route::Tree) else {
            // A tree has just said where the element is, and a posted click needs no approach.
            let told = (self.route == Route::Posted && element.node.is_some())
                .then(|| stage.find_target(self.step))
                .transpose()?;
            let is_ready = |aim: &Aim| {
                !aim.found.greyed && stage.snapshot.0.last().is_some_and(|front| front.id() == aim.capture.id())
            };
            let aim = told.filter(is_ready).map_or_else(|| stage.aim_at_target(self.step), Ok)?;
            let hovered = stage.snapshot.clone();
            stage.send(element.window, Input::Click { at: aim.on_screen(), button, count, held: Modifiers::NONE })?;
            return Ok(Some(hovered));
        };
        let request = if element.abilities.press { Request::Press } else { Request::Select };
        stage.send(element.window, Input::Request(node, request)).map(|_| None)
    }

    fn click(&mut self, stage: &mut Stage, button: Button, count: u8) -> Outcome {
        let (element, is_choice) = (self.element()?, matches!(self.plan.act, Act::Select(_)));
        let is_plain = button == Button::Left && count == 1;
        let is_unfocused = element.role == Role::Field && !element.states.focused && !element.name.is_empty();
        if is_unfocused && is_plain && self.order.expect.is_none() {
            return self.focus(stage);
        }
        let this = Deed { seen: Observed::default(), shown: None, ..*self };
        let goal = |stage: &Stage, before: &Snapshot| {
            let Some((then, now)) = before.get(element.window).zip(stage.snapshot.get(element.window)) else {
                return is_choice;
            };
            let (own, told) = (now.within(element.bounds), stage.refreshed(element).states);
            let is_lit = || colour_distance(backdrop(then, own), backdrop(now, own)) > 10;
            let has_flipped = || {
                let is_it = |now: &Element| now.role == element.role && now.bounds.overlaps(element.bounds);
                stage
                    .elements(Depth::Quick)
                    .iter()
                    .any(|now| is_it(now) && now.states.checked != element.states.checked)
            };
            match (element.role, &element.node) {
                (Role::Field, None) => {
                    button == Button::Left
                        && then.fingerprint != now.fingerprint
                        && element.value.iter().all(|text| text.is_empty() || !element.name.is_empty())
                }
                (Role::Field, Some(_)) => button == Button::Left && told.focused,
                _ if !is_plain => false,
                (Role::Radio, _) if element.states.checked == Some(true) => true,
                (Role::Checkbox | Role::Radio, _) => has_flipped(),
                (_, Some(_)) => told.selected == Some(true) && element.role != Role::Menu,
                // A highlight may be the pointer's, so the click itself must have changed it.
                _ if element.states.selected.is_some() => {
                    let is_chosen =
                        |now: &Element| now.bounds.contains(element.at()) && now.states.selected == Some(true);
                    let stands_out = || stage.elements(Depth::Quick).iter().any(is_chosen);
                    (element.role == Role::Row && element.states.selected == Some(true))
                        || (is_lit() && (is_choice || stands_out()))
                }
                _ => is_choice && is_lit(),
            }
        };
        let mark = self.judged(stage, |stage| this.press(stage, button, count), goal)?;
        if element.role == Role::Row {
            // A saved task knows a chosen row by its colour, which may be drawn after the tree has told of it.
            stage.stirred = Instant::now();
            stage.settle(CAREFUL.quiet)?;
        }
        Ok(mark)
    }

    fn tick(&mut self, stage: &mut Stage, wanted: bool) -> Outcome {
        let element = self.element()?;
        if element.node.is_none() {
            return stage.tick(self.step, wanted);
        }
        self.press(stage, Button::Left, 1)?;
        self.until(stage, "changed its state", |stage| stage.refreshed(element).states.checked == Some(wanted))
    }

    fn select(&mut self, stage: &mut Stage, option: &str) -> Outcome {
        let list = self.element()?;
        let Some(item) = self.plan.item.as_ref().filter(|_| self.route == Route::Tree) else {
            return stage.select(self.step, option);
        };
        stage.send(list.window, Input::Request(item.node.as_ref().ok_or_else(target_missing)?, Request::Select))?;
        let shows = |stage: &Stage| stage.refreshed(list).value.is_some_and(|now| same_caption(&now, option));
        self.until(stage, &format!("came to show {}", quoted(option)), shows)
    }

    fn unfold(&mut self, stage: &mut Stage, wanted: bool) -> Outcome {
        let element = self.element()?;
        let (is_list, popup) = (matches!(element.role, Role::Dropdown | Role::Menu), list_of(stage, element));
        match (&element.node, popup) {
            (Some(node), _) if self.route == Route::Tree => {
                stage.send(element.window, Input::Request(node, Request::Open(wanted))).map(drop)?
            }
            (_, Some(popup)) if is_list => stage.close_popup(popup)?,
            _ => drop(self.press(stage, Button::Left, 1)?),
        }
        let is_open = |stage: &Stage| match element.states.open {
            _ if is_list => {
                Some(list_of(stage, element).is_some() || stage.refreshed(element).states.open == Some(true))
            }
            Some(_) => stage.refreshed(element).states.open,
            None => sign_of(stage, stage.snapshot.get(element.window)?, element).map(|(_, open)| open),
        };
        self.until(stage, if wanted { "opened" } else { "closed" }, |stage| is_open(stage) == Some(wanted))
    }

    fn menu(&mut self, stage: &mut Stage, items: &[String]) -> Outcome {
        let (window, step, leaf) = (self.element()?.window, self.step, self.plan.item.as_ref());
        let is_context_menu = self.order.selector.is_some();
        let (leaf, button) =
            (leaf.filter(|_| self.route == Route::Tree), if is_context_menu { Button::Right } else { Button::Left });
        let send = |stage: &mut Stage| match leaf {
            Some(leaf) => stage
                .send(window, Input::Request(leaf.node.as_ref().ok_or_else(target_missing)?, Request::Press))
                .map(|_| None),
            None => stage.walk_menu(step, button, items).map(Some),
        };
        let has_flipped = |stage: &Stage, _: &Snapshot| {
            leaf.is_some_and(|leaf| stage.refreshed(leaf).states.checked != leaf.states.checked)
        };
        self.judged(stage, send, has_flipped)
    }

    fn key(&mut self, stage: &mut Stage, chord: Chord) -> Outcome {
        self.focus(stage)?;
        let window = stage.take_keyboard(self.step)?.id();
        // A key that only edits or moves shows in the pixels alone. One that may save must show in words.
        let edits = match chord.key {
            Key::Enter => self.plan.element().is_some_and(|field| field.states.multiline),
            Key::Function(_) => false,
            Key::Character(letter) => !chord.modifiers.alt && (!chord.modifiers.ctrl || "avxyz".contains(letter)),
            _ => true,
        };
        if edits {
            stage.typed.clear();
        }
        let has_menu = |snapshot: &Snapshot| snapshot.parts(WindowKind::Popup).next().is_some();
        let goal = |stage: &Stage, before: &Snapshot| {
            edits && (has_moved(stage, before) || has_menu(before) != has_menu(&stage.snapshot))
        };
        self.judged(stage, |stage| stage.send(window, Input::Key(chord)).map(|_| None), goal)
    }

    fn drag(&mut self, stage: &mut Stage) -> Outcome {
        let (from, to) = (self.hold(stage)?, self.plan.end.ok_or_else(target_missing)?);
        let (window, way) =
            (self.element()?.window, Rect::new(from.x, from.y, 1, 1).union(Rect::new(to.x, to.y, 1, 1)).grown(8));
        let goal = |stage: &Stage, before: &Snapshot| drawn(stage, before).any(|area| area.overlaps(way));
        self.judged(stage, |stage| stage.send(window, Input::Drag { from, to }).map(|_| None), goal)
    }

    /// Only the real pointer is sure to have arrived.
    fn hover(&mut self, stage: &mut Stage) -> Outcome {
        let (this, is_real) =
            (Deed { seen: Observed::default(), shown: None, ..*self }, self.route == Route::Foreground);
        self.judged(stage, |stage| this.hold(stage).map(|_| None), |stage, before| is_real || has_moved(stage, before))
    }

    fn scroll(&mut self, stage: &mut Stage, notches: Point) -> Outcome {
        let (window, at) = (self.element()?.window, self.hold(stage)?);
        stage.typed.clear();
        let has_moved = stage.turn_wheel(window, at, notches)?;
        stage.step_was_sent = true;
        if has_moved { Ok(StepStatus::Verified) } else { Err(unseen("nothing moved: this may be the end")) }
    }

    /// Brings the pointer to the element, which may be disabled.
    fn hold(&self, stage: &mut Stage) -> Attempt<Point> {
        let element = self.element()?;
        stage.uncover(element.window, element.at())?;
        stage.send(element.window, Input::Hover(element.at()))?;
        stage.settle(stage.tempo.aftermath).map(|()| element.at())
    }

    fn until(&self, stage: &mut Stage, outcome: &str, holds: impl Fn(&Stage) -> bool) -> Outcome {
        let what = described(self.element()?);
        let is_seen = stage.poll(self.limit, |stage| holds(stage).then_some(()))?;
        is_seen.map(|()| StepStatus::Verified).ok_or_else(|| unseen(&format!("the {what} has not {outcome}")))
    }
}

fn has_moved(stage: &Stage, before: &Snapshot) -> bool {
    drawn(stage, before).next().is_some()
}

/// Where on the screen anything but a caret was drawn.
fn drawn(stage: &Stage, before: &Snapshot) -> impl Iterator<Item = Rect> {
    let pairs = stage.snapshot.0.iter().filter_map(|now| Some((before.get(now.id())?, now)));
    pairs.flat_map(|(then, now)| changed_rects(then, now).into_iter().map(|area| now.placed(area)))
}
