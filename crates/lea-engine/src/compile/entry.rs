//! Reaching a field and typing in it, as one step.

use super::clipboard::pressed_at;
use super::corrections::Entered;
use super::keyboard::is_tab;
use super::typed_text::{Outcome, TypedText, takes_text};
use super::{Compiler, Keyboard};
use crate::demonstration::GestureKind;
use crate::demonstration::editing::is_editing;
use crate::perception::field_text::FieldText;
use crate::perception::snapshot::WindowKind;
use lea_core::text::{fold, match_key};
use lea_core::{Action, Chord, Format, Key, ParameterKind, Point, Rect, Role, Step, Target};
use std::ops::Range;

/// Labels, folded, whose field holds a secret even when it shows it.
const SECRET_LABELS: [&str; 5] = ["password", "passphrase", "mot de passe", "code secret", "code confidentiel"];

impl Compiler<'_> {
    pub(super) fn entry(&mut self, start: usize) -> Option<usize> {
        let window = self.recording.gestures[start].window;
        let (reached, clicked) = self.reach(start)?;
        let moved = self.skip(reached, |kind| matches!(kind, GestureKind::Key(chord) if is_editing(kind) || is_vertical(*chord) || *chord == Chord::plain(Key::Enter)));
        let mut keys = reached..self.skip(reached, is_editing);
        let lead_in = reached..moved;
        // In a note, people move down and press Enter before they type.
        let is_note = moved > keys.end;
        if is_note {
            keys = moved..self.skip(moved, is_editing);
        }
        let editing = self.editing(&keys);
        if keys.is_empty()
            || self.recording.gestures[keys.start].window != window
            || (editing.text().trim().is_empty() && !editing.erased_earlier_text)
        {
            return None;
        }
        let Some(mut typed_text) = self.typed_text(&keys, clicked).or_else(|| self.silent_field(&keys, clicked)) else {
            return if start == keys.start { self.free_typing(keys) } else { None };
        };
        let one_line = self.is_one_line(&keys, &typed_text);
        let is_elsewhere = clicked.is_some_and(|at| !typed_text.bounds.grown(4).contains(at));
        if is_elsewhere || (is_note && (one_line || self.had_effect(&lead_in))) || self.is_list_search(&typed_text) {
            return None;
        }
        while !one_line && let Some((longer, whole)) = self.more_lines(&keys, &typed_text) {
            (keys, typed_text) = (longer, whole);
        }
        let new_line = is_note && self.editing(&lead_in).text().contains('\n');
        if self.enter(start, &keys, &typed_text, new_line).is_none() {
            // Left to the rule for single keys, a password would be spelt out in the task.
            return if start == keys.start { self.free_typing(keys) } else { None };
        }
        Some(keys.end)
    }

    /// Skips the Tabs, or the clicks and drags within one field, by which the person got there.
    fn reach(&self, start: usize) -> Option<(usize, Option<Point>)> {
        let Some(first) = pressed_at(self.recording.kind(start)?) else {
            return Some((self.skip(start, is_tab), None));
        };
        let (_, capture) = self.recording.aimed(start)?;
        let view = self.perception.view(&capture);
        let field = view
            .control_at(capture.inside(first))
            .filter(|control| control.role == Role::Field)
            .map(|field| field.bounds);
        let again = |kind: &GestureKind| {
            pressed_at(kind).zip(field).is_some_and(|(at, field)| field.contains(capture.inside(at)))
        };
        Some((self.skip(start + 1, again), Some(capture.inside(first))))
    }

    /// The first gesture from `start` that is not `wanted`, or that goes to another window.
    pub(super) fn skip(&self, start: usize, wanted: impl Fn(&GestureKind) -> bool) -> usize {
        let rest = &self.recording.gestures[start..];
        start + rest.iter().take_while(|gesture| wanted(&gesture.kind) && gesture.window == rest[0].window).count()
    }

    /// A clicked field that shows nothing of what is typed, as some password prompts do.
    fn silent_field(&self, keys: &Range<usize>, clicked: Option<Point>) -> Option<TypedText> {
        let (_, capture) = self.recording.aimed(keys.start)?;
        let view = self.perception.view(&capture);
        let field = view
            .control_at(clicked?)
            .filter(|control| control.role == Role::Field && view.is_one_line(control.bounds))?;
        let is_silent = !view.is_in_grid(field.bounds)
            && self.editing(keys).text().chars().count() > 2
            && self.echo(keys).is_none();
        is_silent.then(|| TypedText::unseen(field.bounds, capture.clone()))
    }

    /// Letters typed on a closed list jump to an option, which is a choice and not text.
    fn is_list_search(&self, typed_text: &TypedText) -> bool {
        let view = self.perception.view(&typed_text.capture);
        let is_list =
            view.controls.iter().any(|control| control.bounds == typed_text.bounds && control.role == Role::Dropdown);
        is_list && matches!(typed_text.outcome, Outcome::Among(_) | Outcome::Other)
    }

    fn had_effect(&self, keys: &Range<usize>) -> bool {
        let windows = |frame: usize| {
            self.recording.frames()[frame].tracked_windows().filter(|tracked| tracked.part != WindowKind::Popup).count()
        };
        windows(self.recording.before(keys.start)) != windows(self.recording.after(keys.end - 1))
    }

    /// Extends the typing over Enter or Tab, if what follows went on in the same field.
    fn more_lines(&self, keys: &Range<usize>, typed_text: &TypedText) -> Option<(Range<usize>, TypedText)> {
        let is_break = |kind: &GestureKind| matches!(kind, GestureKind::Key(chord) if chord.modifiers.is_empty() && matches!(chord.key, Key::Enter | Key::Tab));
        let resumed = self.skip(keys.end, is_break);
        let longer = keys.start..self.skip(resumed, is_editing);
        if resumed == keys.end
            || longer.end == resumed
            || self.recording.gestures[resumed].window != typed_text.capture.id()
        {
            return None;
        }
        let next = self.typed_text(&(resumed..longer.end), None)?;
        // In a chat box Enter sends, and the next text stands alone.
        let goes_on = next.bounds.iou(typed_text.bounds) > 0.6 && !matches!(next.outcome, Outcome::Alone(_));
        let whole = self.typed_text(&longer, Some(typed_text.bounds.centre())).filter(|_| goes_on)?;
        Some((longer, whole))
    }

    fn enter(&mut self, start: usize, keys: &Range<usize>, typed_text: &TypedText, new_line: bool) -> Option<()> {
        let (window, editing) = (typed_text.capture.id(), self.editing(keys));
        let view = self.perception.view(&typed_text.capture);
        let (size, bounds, one_line) = (view.text_height, typed_text.bounds, self.is_one_line(keys, typed_text));
        let at = if one_line {
            Point::new(bounds.x + size.min(bounds.width / 3), bounds.centre().y)
        } else {
            bounds.centre()
        };
        let (_, before) = self.recording.aimed(start)?;
        let target = [&before, &typed_text.capture]
            .into_iter()
            .filter_map(|capture| self.box_target(capture, bounds, Role::Field, at));
        // A floating label only becomes a label once the field has text.
        let target = target.min_by_key(|target| target.label.is_empty() && target.text.is_empty())?;
        let target = Target { multiline: !one_line, ..target };

        let had_text = self.had_text(keys, bounds);
        let (mut value, mut format) = (typed_text.completed.clone().unwrap_or_else(|| editing.text()), Format::AsTyped);
        let kept = match &typed_text.outcome {
            Outcome::Alone(rule) => {
                format = rule.clone();
                false
            }
            // An edit inside a short value is only meaningful as the value that it leaves.
            Outcome::Among(shown)
                if one_line
                    && had_text
                    && (editing.erased_earlier_text || !match_key(shown).ends_with(&match_key(&value)))
                    && self.is_roomy(typed_text) =>
            {
                value = shown.clone();
                false
            }
            Outcome::Among(_) => had_text,
            Outcome::Partly => had_text && self.kept_earlier_text(keys, bounds),
            Outcome::Bullets => false,
            Outcome::Other | Outcome::Unseen => {
                format = Format::Unchecked;
                had_text && !one_line
            }
        };
        let is_hidden = matches!(typed_text.outcome, Outcome::Bullets | Outcome::Unseen);
        let is_secret = is_hidden
            || SECRET_LABELS.iter().any(|label| fold(&target.label).trim_end_matches([' ', ':', '*']).ends_with(label));
        if is_secret && !is_hidden {
            format = Format::Unchecked;
        }

        // Going back to a password corrects it, and the step that enters it is already there.
        let is_same_field = |step: &Step| {
            step.target.as_ref().is_some_and(|field| field.label == target.label && field.bounds.iou(bounds) > 0.6)
        };
        let mut uncommitted = self.draft.steps.iter().rev().take_while(|step| !step.commits && step.effects.is_empty());
        if is_secret && uncommitted.any(|step| matches!(step.action, Action::Set { .. }) && is_same_field(step)) {
            self.draft.keyboard = Some(Keyboard { field: target, window, tabs: Vec::new() });
            return Some(());
        } else if !kept && !new_line {
            self.forget_earlier_value(window, bounds);
        }
        let kind = if is_secret { ParameterKind::Secret } else { ParameterKind::Text };
        let parameter = self.draft.parameters.add(&[&target.label, &target.text], kind, &value);
        let action = if kept || new_line {
            Action::Type { parameter, format, new_line }
        } else {
            if !is_secret {
                self.draft.entered.push(Entered {
                    step: self.draft.steps.len(),
                    window,
                    bounds,
                    value,
                    next: keys.end,
                });
            }
            Action::Set { parameter, format, stays: false }
        };
        self.draft.steps.push(Step::new(action, self.place(&typed_text.capture.tracked), Some(target.clone())));
        self.draft.typed.push((window, bounds));
        self.draft.keyboard = Some(Keyboard { field: target, window, tabs: Vec::new() });
        Some(())
    }

    /// A box of middling height may be either sort: a lone line sits in its middle, the first of several at its top.
    fn is_one_line(&self, keys: &Range<usize>, typed_text: &TypedText) -> bool {
        let (bounds, view) = (typed_text.bounds, self.perception.view(&typed_text.capture));
        let typed = self.recording.capture(self.recording.after(keys.end - 1), typed_text.capture.id());
        let ink = typed.and_then(|typed| FieldText::read(self.perception, &typed, bounds).ink());
        match ink.filter(|ink| ink.height < view.text_height * 2 && bounds.height <= view.text_height * 7) {
            Some(ink) => (bounds.bottom() - ink.bottom()) - (ink.y - bounds.y) < view.text_height,
            None => view.is_one_line(bounds),
        }
    }

    fn had_text(&self, keys: &Range<usize>, bounds: Rect) -> bool {
        self.recording.aimed(keys.start).is_some_and(|(_, before)| {
            let view = self.perception.view(&before);
            let is_hint = view
                .controls
                .iter()
                .any(|control| takes_text(control) && control.states.pale && control.bounds.iou(bounds) > 0.6);
            !is_hint && !FieldText::read(self.perception, &before, bounds).is_empty()
        })
    }

    fn is_roomy(&self, typed_text: &TypedText) -> bool {
        !FieldText::read(self.perception, &typed_text.capture, typed_text.bounds)
            .is_full(self.perception.view(&typed_text.capture).text_height)
    }
}

fn is_vertical(chord: Chord) -> bool {
    matches!(chord.key, Key::Up | Key::Down | Key::PageUp | Key::PageDown) && !chord.modifiers.alt
}
