//! Reaching a field and typing in it, as one step.

use super::copies::pressed_at;
use super::editing::is_editing;
use super::evidence::{Landing, Outcome, takes_text};
use super::keyboard::is_tab;
use super::review::Entered;
use super::{Compiler, Keyboard};
use crate::field::Content;
use crate::record::Motion;
use crate::scene::Part;
use lea_core::text::{fold, match_key};
use lea_core::{Action, Chord, Format, Key, ParameterKind, Point, Rect, Role, Step, Target};
use std::ops::Range;

/// Labels, folded, whose field holds a secret even when it shows it.
const SECRET_LABELS: [&str; 5] = ["password", "passphrase", "mot de passe", "code secret", "code confidentiel"];

impl Compiler<'_> {
    pub(super) fn entry(&mut self, start: usize) -> Option<usize> {
        let window = self.tape.gestures[start].window;
        let (reached, clicked) = self.reach(start)?;
        let moved = self.skip(reached, |motion| matches!(motion, Motion::Key(chord) if is_editing(motion) || is_vertical(*chord) || *chord == Chord::plain(Key::Enter)));
        let mut keys = reached..self.skip(reached, is_editing);
        let lead_in = reached..moved;
        // In a note, people move down and press Enter before they type.
        let is_note = moved > keys.end;
        if is_note {
            keys = moved..self.skip(moved, is_editing);
        }
        let editing = self.editing(&keys);
        if keys.is_empty()
            || self.tape.gestures[keys.start].window != window
            || (editing.text().trim().is_empty() && !editing.erased_earlier_text)
        {
            return None;
        }
        let Some(mut landing) = self.landing(&keys, clicked).or_else(|| self.silent_field(&keys, clicked)) else {
            return if start == keys.start { self.free_typing(keys) } else { None };
        };
        let one_line = self.is_one_line(&keys, &landing);
        let is_elsewhere = clicked.is_some_and(|at| !landing.bounds.grown(4).contains(at));
        if is_elsewhere || (is_note && (one_line || self.had_effect(&lead_in))) || self.is_list_search(&landing) {
            return None;
        }
        while !one_line && let Some((longer, whole)) = self.more_lines(&keys, &landing) {
            (keys, landing) = (longer, whole);
        }
        let new_line = is_note && self.editing(&lead_in).text().contains('\n');
        if self.enter(start, &keys, &landing, new_line).is_none() {
            // Left to the rule for single keys, a password would be spelt out in the task.
            return if start == keys.start { self.free_typing(keys) } else { None };
        }
        Some(keys.end)
    }

    /// Skips the Tabs, or the clicks and drags within one field, by which the person got there.
    fn reach(&self, start: usize) -> Option<(usize, Option<Point>)> {
        let Some(first) = pressed_at(self.tape.motion(start)?) else { return Some((self.skip(start, is_tab), None)) };
        let (_, surface) = self.tape.aimed(start)?;
        let view = self.sight.view(&surface);
        let field = view
            .control_at(surface.inside(first))
            .filter(|control| control.role == Role::Field)
            .map(|field| field.bounds);
        let again = |motion: &Motion| {
            pressed_at(motion).zip(field).is_some_and(|(at, field)| field.contains(surface.inside(at)))
        };
        Some((self.skip(start + 1, again), Some(surface.inside(first))))
    }

    /// The first gesture from `start` that is not `wanted`, or that goes to another window.
    pub(super) fn skip(&self, start: usize, wanted: impl Fn(&Motion) -> bool) -> usize {
        let rest = &self.tape.gestures[start..];
        start + rest.iter().take_while(|gesture| wanted(&gesture.motion) && gesture.window == rest[0].window).count()
    }

    /// A clicked field that shows nothing of what is typed, as some password prompts do.
    fn silent_field(&self, keys: &Range<usize>, clicked: Option<Point>) -> Option<Landing> {
        let (_, surface) = self.tape.aimed(keys.start)?;
        let view = self.sight.view(&surface);
        let field = view
            .control_at(clicked?)
            .filter(|control| control.role == Role::Field && view.is_one_line(control.bounds))?;
        let is_silent = !view.is_in_grid(field.bounds)
            && self.editing(keys).text().chars().count() > 2
            && self.echo(keys).is_none();
        is_silent.then(|| Landing::unseen(field.bounds, surface.clone()))
    }

    /// Letters typed on a closed list jump to an option, which is a choice and not text.
    fn is_list_search(&self, landing: &Landing) -> bool {
        let view = self.sight.view(&landing.surface);
        let is_list =
            view.controls.iter().any(|control| control.bounds == landing.bounds && control.role == Role::Dropdown);
        is_list && matches!(landing.outcome, Outcome::Among(_) | Outcome::Other)
    }

    fn had_effect(&self, keys: &Range<usize>) -> bool {
        let windows =
            |frame: usize| self.tape.frames()[frame].members().filter(|member| member.part != Part::Popup).count();
        windows(self.tape.before(keys.start)) != windows(self.tape.after(keys.end - 1))
    }

    /// Extends the typing over Enter or Tab, if what follows went on in the same field.
    fn more_lines(&self, keys: &Range<usize>, landing: &Landing) -> Option<(Range<usize>, Landing)> {
        let is_break = |motion: &Motion| matches!(motion, Motion::Key(chord) if chord.modifiers.is_empty() && matches!(chord.key, Key::Enter | Key::Tab));
        let resumed = self.skip(keys.end, is_break);
        let longer = keys.start..self.skip(resumed, is_editing);
        if resumed == keys.end || longer.end == resumed || self.tape.gestures[resumed].window != landing.surface.id() {
            return None;
        }
        let next = self.landing(&(resumed..longer.end), None)?;
        // In a chat box Enter sends, and the next text stands alone.
        let goes_on = next.bounds.iou(landing.bounds) > 0.6 && !matches!(next.outcome, Outcome::Alone(_));
        let whole = self.landing(&longer, Some(landing.bounds.centre())).filter(|_| goes_on)?;
        Some((longer, whole))
    }

    fn enter(&mut self, start: usize, keys: &Range<usize>, landing: &Landing, new_line: bool) -> Option<()> {
        let (window, editing) = (landing.surface.id(), self.editing(keys));
        let view = self.sight.view(&landing.surface);
        let (size, bounds, one_line) = (view.text_height, landing.bounds, self.is_one_line(keys, landing));
        let at = if one_line {
            Point::new(bounds.x + size.min(bounds.width / 3), bounds.centre().y)
        } else {
            bounds.centre()
        };
        let (_, before) = self.tape.aimed(start)?;
        let target = [&before, &landing.surface]
            .into_iter()
            .filter_map(|surface| self.box_target(surface, bounds, Role::Field, at));
        // A floating label only becomes a label once the field has text.
        let target = target.min_by_key(|target| target.label.is_empty() && target.text.is_empty())?;
        let target = Target { multiline: !one_line, ..target };

        let had_text = self.had_text(keys, bounds);
        let (mut value, mut format) = (landing.completed.clone().unwrap_or_else(|| editing.text()), Format::AsTyped);
        let kept = match &landing.outcome {
            Outcome::Alone(rule) => {
                format = rule.clone();
                false
            }
            // An edit inside a short value is only meaningful as the value that it leaves.
            Outcome::Among(shown)
                if one_line
                    && had_text
                    && (editing.erased_earlier_text || !match_key(shown).ends_with(&match_key(&value)))
                    && self.is_roomy(landing) =>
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
        let is_hidden = matches!(landing.outcome, Outcome::Bullets | Outcome::Unseen);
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
        self.draft.steps.push(Step::new(action, self.place(&landing.surface.member), Some(target.clone())));
        self.draft.typed.push((window, bounds));
        self.draft.keyboard = Some(Keyboard { field: target, window, tabs: Vec::new() });
        Some(())
    }

    /// A box of middling height may be either sort: a lone line sits in its middle, the first of several at its top.
    fn is_one_line(&self, keys: &Range<usize>, landing: &Landing) -> bool {
        let (bounds, view) = (landing.bounds, self.sight.view(&landing.surface));
        let typed = self.tape.surface(self.tape.after(keys.end - 1), landing.surface.id());
        let ink = typed.and_then(|typed| Content::read(self.sight, &typed, bounds).ink());
        match ink.filter(|ink| ink.height < view.text_height * 2 && bounds.height <= view.text_height * 7) {
            Some(ink) => (bounds.bottom() - ink.bottom()) - (ink.y - bounds.y) < view.text_height,
            None => view.is_one_line(bounds),
        }
    }

    fn had_text(&self, keys: &Range<usize>, bounds: Rect) -> bool {
        self.tape.aimed(keys.start).is_some_and(|(_, before)| {
            let view = self.sight.view(&before);
            let is_hint = view
                .controls
                .iter()
                .any(|control| takes_text(control) && control.states.pale && control.bounds.iou(bounds) > 0.6);
            !is_hint && !Content::read(self.sight, &before, bounds).is_empty()
        })
    }

    fn is_roomy(&self, landing: &Landing) -> bool {
        !Content::read(self.sight, &landing.surface, landing.bounds)
            .is_full(self.sight.view(&landing.surface).text_height)
    }
}

fn is_vertical(chord: Chord) -> bool {
    matches!(chord.key, Key::Up | Key::Down | Key::PageUp | Key::PageDown) && !chord.modifiers.alt
}
