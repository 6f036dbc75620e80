//! Checkboxes and radio buttons.

use super::aim::{Aim, Finder, target_of};
use super::door::Input;
use super::halt::{self, Outcome};
use super::stage::{Stage, patience};
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::match_key;
use lea_core::{Message, Rect, Role, Step, StepStatus, Target, msg};
use lea_vision::{Found, Line, Miss, colour_distance, is_ticked, pick_exact};

/// More than a highlight changes a toggle by.
const MARK_CONTRAST: u8 = 60;

impl Stage<'_> {
    pub fn choose_radio(&mut self, step: &Step, value: &str, what: &Message) -> Outcome {
        let target = target_of(step)?;
        self.bring_toggle_to(true, step, what, &|stage, capture| stage.locate_radio(capture, target, value))
    }

    pub fn tick(&mut self, step: &Step, wanted: bool) -> Outcome {
        let target = target_of(step)?;
        self.bring_toggle_to(wanted, step, &target.in_words(), &|stage, capture| stage.locate(capture, target))
    }

    fn bring_toggle_to(&mut self, wanted: bool, step: &Step, what: &Message, finder: Finder) -> Outcome {
        let holds = |found: &Found| found.control.as_ref().and_then(|toggle| toggle.states.checked) == Some(wanted);
        if holds(&self.find(&step.place, patience(step), what, finder)?.found) {
            return Ok(self.skip());
        }
        let aim = self.aim(&step.place, patience(step), what, true, finder)?;
        if holds(&aim.found) {
            return Ok(self.skip());
        }
        self.send(aim.capture.id(), Input::click(aim.on_screen()))?;
        let has_flipped = |stage: &Stage| {
            let is_seen =
                || stage.glance(&step.place, finder).is_some_and(|now| now.is_ok_and(|now| holds(&now.found)));
            (stage.snapshot.get(aim.capture.id()).is_some_and(|now| flips_in_place(&aim, now, wanted)) || is_seen())
                .then_some(StepStatus::Verified)
        };
        self.wait_for(patience(step), has_flipped)?
            .ok_or_else(|| halt::unseen(&msg!("{what} changes state", "{what} change d'état")))
    }

    /// Another option is looked for among the taught one's group, and never in a group with the same captions.
    fn locate_radio(&self, capture: &WindowCapture, target: &Target, value: &str) -> Result<Found, Miss> {
        let found = self.locate(capture, target)?;
        if match_key(value) == match_key(&target.text) && target.appearances.is_empty() {
            return Ok(found);
        }
        let (taught, view) = (found.control.ok_or(Miss::Absent)?, self.perception.view(capture));
        let group = view.radio_group(&taught);
        let captions: Vec<&Line> =
            view.lines.iter().filter(|line| group.iter().any(|radio| radio.caption == Some(line.bounds))).collect();
        let caption = pick_exact(&capture.image, &view, &captions, value)?.bounds;
        let radio = group.into_iter().find(|radio| radio.caption == Some(caption)).ok_or(Miss::Absent)?;
        Ok(Found {
            greyed: radio.states.pale && !target.pale,
            control: Some(radio.clone()),
            ..Found::text(radio.bounds, view.text_height)
        })
    }
}

/// Whether the clicked toggle's mark came or went, with nothing moved around it. A focus ring or compression may
/// keep it from being recognised again as a whole.
fn flips_in_place(aim: &Aim, now: &WindowCapture, wanted: bool) -> bool {
    let Some(toggle) = aim.found.control.as_ref().filter(|_| aim.capture.image.bounds() == now.image.bounds()) else {
        return false;
    };
    let changed_percent = |area: Rect| {
        let pairs = aim.capture.image.rows(area).flatten().zip(now.image.rows(area).flatten());
        pairs.filter(|(old, new)| colour_distance(**old, **new) >= MARK_CONTRAST).count() as i64 * 100
            / area.area().max(1)
    };
    let bounds = toggle.bounds;
    let is_alone = |area: &Rect| !area.overlaps(bounds) || area.height <= aim.found.text_height * 5;
    let is_unmoved = toggle
        .caption
        .map_or_else(|| changed_rects(&aim.capture, now).iter().all(is_alone), |caption| changed_percent(caption) <= 5);
    let is_switch = bounds.width > bounds.height * 5 / 4;
    changed_percent(bounds.grown(-bounds.width / 5)) >= 15
        && !is_switch
        && is_unmoved
        && (toggle.role == Role::Radio || is_ticked(&now.image, bounds) == wanted)
}
