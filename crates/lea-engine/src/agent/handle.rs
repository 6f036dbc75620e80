//! An element that an agent named, followed from one picture to the next.

use crate::driver::{Driver, Locator};
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::WindowCapture;
use lea_core::{Element, Point, Rect, Role, Target};
use lea_vision::{Found, Miss, ParsedScreen, learn_at, learn_control, locate};
use std::cell::OnceCell;

/// Assumed for a control that only the tree has shown.
const USUAL_TEXT_HEIGHT: i32 = 12;

pub(crate) struct ElementHandle {
    /// What the step calls it. It is never searched for.
    pub target: Target,
    pub element: Element,
    pub capture: WindowCapture,
    /// As its tree gave it.
    told: Option<Element>,
    found: Found,
    learnt: OnceCell<Target>,
}

impl ElementHandle {
    /// `view` is needed for an element that has no node.
    pub fn new(element: Element, told: Option<Element>, capture: WindowCapture, view: Option<&ParsedScreen>) -> Self {
        let mut found = crate::perception::elements::as_found(
            &element,
            &capture,
            view.map_or(USUAL_TEXT_HEIGHT, |view| view.text_height),
        );
        let seen = view.and_then(|view| view.controls.iter().find(|control| control.bounds == found.bounds));
        found.control = seen.cloned().or(found.control);
        let mut target = Target::new(element.role.in_pixels(), found.bounds, found.at, found.text_height);
        match element.role {
            Role::Field | Role::Dropdown => target.label.clone_from(&element.name),
            _ => target.text.clone_from(&element.name),
        }
        target.multiline = element.states.multiline;
        Self { target, element, told, capture, found, learnt: OnceCell::new() }
    }

    /// As a demonstration on the same picture would have taught it.
    pub fn learn(&self, view: &ParsedScreen) -> Target {
        let (image, Found { at, control, .. }) = (&self.capture.image, &self.found);
        let seen = view.control_at(*at).filter(|seen| seen.role != Role::Row);
        match (self.target.role, control) {
            (kind @ (Role::Field | Role::Dropdown | Role::Checkbox | Role::Radio), Some(told)) => {
                let is_toggle =
                    |control: &&Element| control.role == kind && told.bounds.contains(control.bounds.centre());
                let own =
                    view.controls.iter().find(is_toggle).or(seen.filter(|seen| seen.bounds.iou(told.bounds) > 0.4));
                let target = learn_control(image, view, &own.unwrap_or(told).clone().with_role(kind), *at);
                if kind == Role::Dropdown { Target { at: *at, ..target } } else { target }
            }
            _ => learn_at(image, view, *at),
        }
    }
}

impl Locator for ElementHandle {
    fn target(&self) -> &Target {
        &self.target
    }

    fn element(&self) -> Option<&Element> {
        Some(&self.element)
    }

    fn locate(&self, driver: &Driver, capture: &WindowCapture) -> Result<Found, Miss> {
        if capture.id() != self.capture.id() {
            return Err(Miss::Absent);
        } else if let Some((id, then)) = self.element.node.as_ref().zip(self.told.as_ref()) {
            // A program may give one button another caption, and another job.
            let is_same = |now: &Element| now.name == then.name || then.value.is_some();
            let now = driver.desktop.node(id).filter(is_same).ok_or(Miss::Absent)?;
            let shift: Point = now.bounds.origin() - then.bounds.origin();
            let moved = Element { states: now.states, value: now.value, ..self.element.clone().moved(shift) };
            return Ok(crate::perception::elements::as_found(&moved, capture, self.found.text_height));
        }
        // What tells it from its twins lies on its own row.
        let (own, size) = (self.found.bounds, self.found.text_height);
        let row = Rect { x: 0, width: capture.image.width(), ..own };
        let is_resized = capture.image.bounds() != self.capture.image.bounds();
        let changes: Vec<Rect> =
            changed_rects(&self.capture, capture).into_iter().filter(|area| area.overlaps(row)).collect();
        if changes.is_empty() && !is_resized {
            return Ok(self.found.clone());
        }
        let learnt = self.learnt.get_or_init(|| self.learn(&driver.perception().view(&self.capture)));
        // A drawing may pale under the pointer.
        let found = locate(&mut driver.perception().parser(), &capture.image, learnt)
            .map(|found| Found { greyed: found.greyed && learnt.role != Role::Icon, ..found });
        // A highlight or typing may leave nothing by which to know what has no caption.
        let has_caption = !self.target.text.is_empty();
        let stays = !has_caption && !is_resized && changes.iter().all(|area| own.grown(size * 2).encloses(*area));
        found.or_else(|miss| if stays { Ok(Found { control: None, ..self.found.clone() }) } else { Err(miss) })
    }
}
