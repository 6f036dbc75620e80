//! Keys that are not typing: Space on a checkbox, arrows in a list, Enter on a button, shortcuts.

use super::Compiler;
use crate::demonstration::GestureKind;
use crate::demonstration::editing::is_editing;
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::{WindowCapture, WindowKind};
use lea_core::text::match_key;
use lea_core::{Action, Chord, Element, Key, Role, Step};
use lea_vision::learn_control;
use std::ops::Range;

pub(crate) fn is_tab(kind: &GestureKind) -> bool {
    matches!(kind, GestureKind::Key(Chord { key: Key::Tab, modifiers }) if !modifiers.ctrl && !modifiers.alt && !modifiers.logo)
}

fn chords(kind: &GestureKind) -> Vec<Chord> {
    let chord = |sign: char| match sign {
        ' ' => Chord::plain(Key::Space),
        'A'..='Z' => Chord::plain(Key::Character(sign.to_ascii_lowercase())).shift(),
        _ => Chord::plain(Key::Character(sign)),
    };
    match kind {
        GestureKind::Key(chord) => vec![*chord],
        GestureKind::Text(text) => text.chars().map(chord).collect(),
        _ => Vec::new(),
    }
}

fn is_one_of(kind: &GestureKind, keys: &[Key]) -> bool {
    chords(kind).iter().any(|chord| keys.contains(&chord.key) && !chord.modifiers.ctrl)
}

const ARROWS: [Key; 4] = [Key::Up, Key::Down, Key::Left, Key::Right];

impl Compiler<'_> {
    pub(super) fn keyboard(&mut self, start: usize) -> Option<usize> {
        chords(self.recording.kind(start)?).first()?;
        let key = self.skip(start, is_tab);
        let tabs: Vec<Chord> = self.recording.gestures[start..key].iter().flat_map(|tab| chords(&tab.kind)).collect();
        let window = self.recording.gestures[start].window;
        self.draft.keyboard.take_if(|keyboard| keyboard.window != window);
        let is_key = self
            .recording
            .gestures
            .get(key)
            .is_some_and(|next| next.window == window && !chords(&next.kind).is_empty());
        if is_key && let Some(end) = self.ticked_by_key(key).or_else(|| self.chosen_by_key(key)) {
            // These steps are replayed with the pointer, so later keys must count their Tabs from the last field.
            if let Some(keyboard) = &mut self.draft.keyboard {
                keyboard.tabs.extend(tabs);
            }
            return Some(end);
        } else if is_key
            && key > start
            && let Some(end) = self.pressed_by_key(start..key)
        {
            return Some(end);
        }
        // Typing that follows Tabs is left to its own rule.
        let is_typing = |kind: &GestureKind| matches!(kind, GestureKind::Text(text) if text != " ");
        let end = match self.recording.kind(key) {
            Some(kind) if !is_key || (key > start && is_typing(kind)) => key,
            Some(kind @ GestureKind::Key(_)) if is_editing(kind) || is_one_of(kind, &ARROWS) => {
                self.skip(key, |next| next == kind)
            }
            Some(_) => key + 1,
            None => key,
        };
        self.press(start..end)?;
        Some(end)
    }

    fn press(&mut self, keys: Range<usize>) -> Option<()> {
        let (frame, mut capture) = self.recording.aimed(keys.start)?;
        let snapshot = self.recording.frames()[frame].snapshot();
        // Keys go to an open menu, whichever window has the focus.
        let popup = snapshot.parts(WindowKind::Popup).next().filter(|_| self.draft.keyboard.is_none());
        capture = popup.cloned().unwrap_or(capture);
        let mut pressed: Vec<Chord> =
            self.recording.gestures[keys.clone()].iter().flat_map(|key| chords(&key.kind)).collect();
        let is_shortcut =
            pressed[0].modifiers.ctrl || pressed[0].modifiers.alt || matches!(pressed[0].key, Key::Function(_));
        let target =
            self.draft.keyboard.take().filter(|keyboard| keyboard.tabs.is_empty() || !is_shortcut).map(|keyboard| {
                pressed.splice(0..0, keyboard.tabs);
                keyboard.field
            });
        let step = Step::new(Action::Key { keys: pressed }, self.place(&capture.tracked), target);
        self.push_with_effects(step, keys.end - 1..keys.end);
        Some(())
    }

    fn ticked_by_key(&mut self, key: usize) -> Option<usize> {
        let chord = *chords(self.recording.kind(key)?).first()?;
        let (_, before) = self.recording.aimed(key).filter(|_| chord.key == Key::Space || chord.modifiers.alt)?;
        let toggle = self.flipped(key, &before, |_| true)?;
        self.toggle(&before, &toggle);
        Some(key + 1)
    }

    /// A click that opens a list, then keys that pick in it.
    pub(super) fn opened_then_keyed(&mut self, click: usize) -> Option<usize> {
        let GestureKind::Click { at, .. } = *self.recording.kind(click)? else { return None };
        let (_, capture) = self.recording.aimed(click)?;
        let end = self.choosing_keys(click + 1);
        let (list, option) = self.changed_list(&(click..end)).filter(|_| end > click + 1)?;
        let reach = lea_core::Rect { width: list.bounds.width + list.bounds.height, ..list.bounds };
        let target = self
            .box_target(&capture, list.bounds, Role::Dropdown, capture.inside(at))
            .filter(|_| reach.grown(3).contains(capture.inside(at)))?;
        self.draft.keyboard = None;
        self.select(&capture, target, &option);
        Some(end)
    }

    /// The end of the keys that move through a list from `start`, with the Enter that closes it if it is open.
    fn choosing_keys(&self, start: usize) -> usize {
        let is_choosing = |kind: &GestureKind| {
            matches!(kind, GestureKind::Text(_))
                || is_one_of(kind, &ARROWS)
                || is_one_of(kind, &[Key::Home, Key::End, Key::Function(4)])
        };
        let end =
            start + self.recording.gestures[start..].iter().take_while(|gesture| is_choosing(&gesture.kind)).count();
        let closes = self.recording.kind(end).is_some_and(|kind| is_one_of(kind, &[Key::Enter]));
        end + usize::from(end > start && closes && self.has_popup_before(end))
    }

    fn has_popup_before(&self, gesture: usize) -> bool {
        self.recording.frames()[self.recording.before(gesture)]
            .tracked_windows()
            .any(|tracked| tracked.part == WindowKind::Popup)
    }

    fn chosen_by_key(&mut self, start: usize) -> Option<usize> {
        let end = Some(self.choosing_keys(start)).filter(|end| *end > start && !self.has_popup_before(start))?;
        let (_, before) = self.recording.aimed(start)?;
        if let Some((list, option)) = self.changed_list(&(start..end)) {
            let target = self.box_target(
                &before,
                list.bounds,
                Role::Dropdown,
                lea_core::Point::new(list.bounds.right() - 4, list.bounds.centre().y),
            )?;
            self.select(&before, target, &option);
        } else {
            let radio = self.flipped(end - 1, &before, |toggle| toggle.role == Role::Radio)?;
            self.toggle(&before, &radio);
        }
        Some(end)
    }

    /// The one drop-down list that `keys` changed, and what it then showed.
    pub(super) fn changed_list(&self, keys: &Range<usize>) -> Option<(Element, String)> {
        let (_, before) = self.recording.aimed(keys.start)?;
        let earlier = self.perception.view(&before);
        let frames = self.recording.soon_after(keys.end - 1).into_iter().rev();
        frames.filter_map(|frame| self.recording.capture(frame, before.id())).find_map(|after| {
            let view = self.perception.view(&after);
            let mut changed = earlier.controls.iter().filter(|list| list.role == Role::Dropdown).filter_map(|list| {
                let now = view.controls.iter().find(|now| now.bounds.iou(list.bounds) > 0.6)?;
                (!now.text().is_empty() && match_key(&now.text()) != match_key(&list.text()))
                    .then(|| (list.clone(), now.text().to_owned()))
            });
            changed.next().filter(|_| changed.next().is_none())
        })
    }

    /// Tabs that end on a button, then Enter or Space, mean that button: it is the one that took the focus ring.
    fn pressed_by_key(&mut self, tabs: Range<usize>) -> Option<usize> {
        let key = tabs.end;
        self.recording.kind(key).filter(|kind| is_one_of(kind, &[Key::Enter, Key::Space]))?;
        let window = self.recording.gestures[key].window;
        let capture = |frame: usize| self.recording.capture(frame, window);
        let (first, last_tab, ready) = (
            capture(self.recording.before(tabs.start))?,
            capture(self.recording.before(key - 1))?,
            capture(self.recording.before(key))?,
        );
        let view = self.steady_view(&first, None);
        let has_changed = |button: &Element, from: &WindowCapture| {
            changed_rects(from, &ready)
                .iter()
                .any(|area| area.grown(4).intersection(button.bounds).area() * 2 > button.bounds.area())
        };
        let mut ringed = view.controls.iter().filter(|button| {
            button.role == Role::Button && has_changed(button, &first) && has_changed(button, &last_tab)
        });
        let button = ringed.next().filter(|_| ringed.next().is_none())?;
        // A screen that lags could still show the ring of the Tab before; then the keys are kept as they are.
        let pause = self.recording.gestures[key].start - self.recording.gestures[key - 1].start;
        let has_rival = view.controls.iter().filter(|other| other.role == Role::Button).count() > 1;
        if has_rival && tabs.len() > 1 && pause.as_millis() < 150 {
            return None;
        }
        let target = learn_control(&first.image, &view, button, button.bounds.centre());
        let step = Step::new(Action::Click { ctrl: false, shift: false }, self.place(&first.tracked), Some(target));
        self.draft.keyboard = None;
        self.push_with_effects(step, key..key + 1);
        Some(key + 1)
    }
}
