//! Learns what the person aimed at, as it looked before the pointer came.

use super::Compiler;
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::{fold, match_key};
use lea_core::{Point, Rect, Role, Target};
use lea_vision::{ParsedScreen, learn_at};

impl Compiler<'_> {
    /// The surface under `gesture` with no hover highlight at `at`, a point on the screen.
    pub(super) fn unhovered(&self, gesture: usize, at: Point) -> Option<WindowCapture> {
        let (frame, late) = self.recording.aimed(gesture)?;
        let (view, point) = (self.perception.view(&late), late.inside(at));
        let size = view.text_height;
        // Whole rows light up in menus and tables.
        let band = Rect::new(late.tracked.window.bounds.x, at.y - size * 2, late.image.width(), size * 4);
        let first = self.recording.before_hover(gesture, band).max(self.recording.opening(frame, late.id()));
        let near = Rect::new(point.x - size, point.y - size, size * 2, size * 2);
        let texts = |view: &ParsedScreen| view.line_at(point).map(|line| match_key(&line.text));
        let differs_by_hover = |early: &WindowCapture| {
            early.tracked.window.bounds == late.tracked.window.bounds
                && changed_rects(early, &late).iter().all(|area| !area.overlaps(near) || area.height <= size * 9)
                && texts(&self.perception.view(early)) == texts(&view)
                && self.perception.view(early).lines.len() * 10 >= view.lines.len() * 8
        };
        // What the last input did is part of what the person saw, and no hover.
        let settled =
            gesture.checked_sub(1).map_or(0, |last| self.recording.showing_at(self.recording.gestures[last].end));
        let nearer = self.recording.before_hover(gesture, near.grown(size).moved(late.tracked.window.bounds.origin()));
        let early = [first, nearer].into_iter().filter(|early| (settled..frame).contains(early));
        Some(early.filter_map(|early| self.recording.capture(early, late.id())).find(differs_by_hover).unwrap_or(late))
    }

    pub(super) fn target_at(&self, capture: &WindowCapture, at: Point) -> Target {
        let point = capture.inside(at);
        learn_at(&capture.image, &self.steady_view(capture, Some(point)), point)
    }

    /// A surface's view without the texts that repeat this demonstration's values: they will differ next time,
    /// and one may be a secret.
    pub(super) fn steady_view(&self, capture: &WindowCapture, spare: Option<Point>) -> ParsedScreen {
        let mut view = ParsedScreen::clone(&self.perception.view(capture));
        let spared = spare.and_then(|point| view.line_at(point)).map(|line| line.bounds);
        let values: Vec<String> = self.draft.parameters.values().iter().map(|(_, value)| fold(value)).collect();
        let secrets: Vec<String> =
            self.draft.parameters.secrets().filter_map(|secret| secret.value.as_deref().map(match_key)).collect();
        view.lines.retain(|line| {
            let text = fold(&line.text);
            let repeats = values
                .iter()
                .any(|value| value.len() > 1 && (text == *value || (value.len() > 3 && text.contains(value))));
            (!repeats || Some(line.bounds) == spared)
                && !secrets.iter().any(|secret| secret.len() > 3 && match_key(&line.text).contains(secret))
        });
        view
    }

    /// The field or list whose inside is `bounds`, whatever its content made it look like.
    pub(super) fn box_target(&self, capture: &WindowCapture, bounds: Rect, kind: Role, at: Point) -> Option<Target> {
        let view = self.steady_view(capture, None);
        let is_box = |kind| matches!(kind, Role::Field | Role::Dropdown | Role::Button);
        let control =
            view.controls.iter().find(|control| is_box(control.role) && control.bounds.iou(bounds) > 0.6)?.clone();
        let control = control.with_role(kind);
        let mut target = lea_vision::learn_control(&capture.image, &view, &control, at);
        // An arrow with a box of its own lies just outside the list.
        target.at = at;
        Some(target)
    }
}
