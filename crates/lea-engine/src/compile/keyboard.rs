//! Keys that are not typing: Space on a checkbox, arrows in a list, Enter on a button, shortcuts.

use super::Compiler;
use super::editing::is_editing;
use crate::changes::marks;
use crate::record::Motion;
use crate::scene::{Part, Surface};
use lea_core::text::match_key;
use lea_core::{Action, Chord, Element, Key, Role, Step};
use lea_vision::learn_control;
use std::ops::Range;

pub(crate) fn is_tab(motion: &Motion) -> bool {
    matches!(motion, Motion::Key(Chord { key: Key::Tab, modifiers }) if !modifiers.ctrl && !modifiers.alt && !modifiers.logo)
}

fn chords(motion: &Motion) -> Vec<Chord> {
    let chord = |sign: char| match sign {
        ' ' => Chord::plain(Key::Space),
        'A'..='Z' => Chord::plain(Key::Character(sign.to_ascii_lowercase())).shift(),
        _ => Chord::plain(Key::Character(sign)),
    };
    match motion {
        Motion::Key(chord) => vec![*chord],
        Motion::Text(text) => text.chars().map(chord).collect(),
        _ => Vec::new(),
    }
}

fn is_one_of(motion: &Motion, keys: &[Key]) -> bool {
    chords(motion).iter().any(|chord| keys.contains(&chord.key) && !chord.modifiers.ctrl)
}

const ARROWS: [Key; 4] = [Key::Up, Key::Down, Key::Left, Key::Right];

impl Compiler<'_> {
    pub(super) fn keyboard(&mut self, start: usize) -> Option<usize> {
        chords(self.tape.motion(start)?).first()?;
        let key = self.skip(start, is_tab);
        let tabs: Vec<Chord> = self.tape.gestures[start..key].iter().flat_map(|tab| chords(&tab.motion)).collect();
        let window = self.tape.gestures[start].window;
        self.draft.keyboard.take_if(|keyboard| keyboard.window != window);
        let is_key =
            self.tape.gestures.get(key).is_some_and(|next| next.window == window && !chords(&next.motion).is_empty());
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
        let is_typing = |motion: &Motion| matches!(motion, Motion::Text(text) if text != " ");
        let end = match self.tape.motion(key) {
            Some(motion) if !is_key || (key > start && is_typing(motion)) => key,
            Some(motion @ Motion::Key(_)) if is_editing(motion) || is_one_of(motion, &ARROWS) => {
                self.skip(key, |next| next == motion)
            }
            Some(_) => key + 1,
            None => key,
        };
        self.press(start..end)?;
        Some(end)
    }

    fn press(&mut self, keys: Range<usize>) -> Option<()> {
        let (frame, mut surface) = self.tape.aimed(keys.start)?;
        let scene = self.tape.frames()[frame].scene();
        // Keys go to an open menu, whichever window has the focus.
        let popup = scene.parts(Part::Popup).next().filter(|_| self.draft.keyboard.is_none());
        surface = popup.cloned().unwrap_or(surface);
        let mut pressed: Vec<Chord> =
            self.tape.gestures[keys.clone()].iter().flat_map(|key| chords(&key.motion)).collect();
        let is_shortcut =
            pressed[0].modifiers.ctrl || pressed[0].modifiers.alt || matches!(pressed[0].key, Key::Function(_));
        let target =
            self.draft.keyboard.take().filter(|keyboard| keyboard.tabs.is_empty() || !is_shortcut).map(|keyboard| {
                pressed.splice(0..0, keyboard.tabs);
                keyboard.field
            });
        let step = Step::new(Action::Key { keys: pressed }, self.place(&surface.member), target);
        self.push_with_effects(step, keys.end - 1..keys.end);
        Some(())
    }

    fn ticked_by_key(&mut self, key: usize) -> Option<usize> {
        let chord = *chords(self.tape.motion(key)?).first()?;
        let (_, before) = self.tape.aimed(key).filter(|_| chord.key == Key::Space || chord.modifiers.alt)?;
        let toggle = self.flipped(key, &before, |_| true)?;
        self.toggle(&before, &toggle);
        Some(key + 1)
    }

    /// A click that opens a list, then keys that pick in it.
    pub(super) fn opened_then_keyed(&mut self, click: usize) -> Option<usize> {
        let Motion::Click { at, .. } = *self.tape.motion(click)? else { return None };
        let (_, surface) = self.tape.aimed(click)?;
        let end = self.choosing_keys(click + 1);
        let (list, option) = self.changed_list(&(click..end)).filter(|_| end > click + 1)?;
        let reach = lea_core::Rect { width: list.bounds.width + list.bounds.height, ..list.bounds };
        let target = self
            .box_target(&surface, list.bounds, Role::Dropdown, surface.inside(at))
            .filter(|_| reach.grown(3).contains(surface.inside(at)))?;
        self.draft.keyboard = None;
        self.select(&surface, target, &option);
        Some(end)
    }

    /// The end of the keys that move through a list from `start`, with the Enter that closes it if it is open.
    fn choosing_keys(&self, start: usize) -> usize {
        let is_choosing = |motion: &Motion| {
            matches!(motion, Motion::Text(_))
                || is_one_of(motion, &ARROWS)
                || is_one_of(motion, &[Key::Home, Key::End, Key::Function(4)])
        };
        let end = start + self.tape.gestures[start..].iter().take_while(|gesture| is_choosing(&gesture.motion)).count();
        let closes = self.tape.motion(end).is_some_and(|motion| is_one_of(motion, &[Key::Enter]));
        end + usize::from(end > start && closes && self.has_popup_before(end))
    }

    fn has_popup_before(&self, gesture: usize) -> bool {
        self.tape.frames()[self.tape.before(gesture)].members().any(|member| member.part == Part::Popup)
    }

    fn chosen_by_key(&mut self, start: usize) -> Option<usize> {
        let end = Some(self.choosing_keys(start)).filter(|end| *end > start && !self.has_popup_before(start))?;
        let (_, before) = self.tape.aimed(start)?;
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
        let (_, before) = self.tape.aimed(keys.start)?;
        let earlier = self.sight.view(&before);
        let frames = self.tape.soon_after(keys.end - 1).into_iter().rev();
        frames.filter_map(|frame| self.tape.surface(frame, before.id())).find_map(|after| {
            let view = self.sight.view(&after);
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
        self.tape.motion(key).filter(|motion| is_one_of(motion, &[Key::Enter, Key::Space]))?;
        let window = self.tape.gestures[key].window;
        let surface = |frame: usize| self.tape.surface(frame, window);
        let (first, last_tab, ready) = (
            surface(self.tape.before(tabs.start))?,
            surface(self.tape.before(key - 1))?,
            surface(self.tape.before(key))?,
        );
        let view = self.steady_view(&first, None);
        let has_changed = |button: &Element, from: &Surface| {
            marks(from, &ready)
                .iter()
                .any(|area| area.grown(4).intersection(button.bounds).area() * 2 > button.bounds.area())
        };
        let mut ringed = view.controls.iter().filter(|button| {
            button.role == Role::Button && has_changed(button, &first) && has_changed(button, &last_tab)
        });
        let button = ringed.next().filter(|_| ringed.next().is_none())?;
        // A screen that lags could still show the ring of the Tab before; then the keys are kept as they are.
        let pause = self.tape.gestures[key].start - self.tape.gestures[key - 1].start;
        let has_rival = view.controls.iter().filter(|other| other.role == Role::Button).count() > 1;
        if has_rival && tabs.len() > 1 && pause.as_millis() < 150 {
            return None;
        }
        let target = learn_control(&first.image, &view, button, button.bounds.centre());
        let step = Step::new(Action::Click { ctrl: false, shift: false }, self.place(&first.member), Some(target));
        self.draft.keyboard = None;
        self.push_with_effects(step, key..key + 1);
        Some(key + 1)
    }
}
