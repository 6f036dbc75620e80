//! The one function through which every input passes: guarded, journalled, logged, then sent.

use super::halt::{self, Attempt};
use super::pace::digestion;
use super::refusal;
use super::stage::{Keyboard, Stage};
use crate::perception::snapshot::WindowKind;
use lea_core::audit::Event;
use lea_core::text::one_line;
use lea_core::{Action, Button, Checkpoint, Chord, Message, Modifiers, Point, msg};
use lea_desktop::{NodeId, Request, WindowId};
use std::time::{Duration, Instant};

/// Points are on the screen.
#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    Hover(Point),
    Click {
        at: Point,
        button: Button,
        count: u8,
        held: Modifiers,
    },
    Drag {
        from: Point,
        to: Point,
    },
    Scroll {
        at: Point,
        notches: Point,
    },
    Key(Chord),
    Text(&'a str),
    /// To the window's accessibility tree.
    Request(&'a NodeId, Request<'a>),
}

impl Input<'_> {
    pub fn click(at: Point) -> Self {
        Input::Click { at, button: Button::Left, count: 1, held: Modifiers::NONE }
    }

    /// `None` for a mere move.
    fn in_words(self, is_secret: bool) -> Option<Message> {
        Some(match self {
            Input::Hover(_) => return None,
            Input::Click { at: Point { x, y }, button, count, .. } => match (button, count) {
                (Button::Left, 1) => msg!("Click at {x},{y}", "Clic en {x},{y}"),
                (Button::Left, _) => msg!("{count} clicks at {x},{y}", "{count} clics en {x},{y}"),
                (Button::Right, _) => msg!("Right click at {x},{y}", "Clic droit en {x},{y}"),
                (Button::Middle, _) => msg!("Middle click at {x},{y}", "Clic du milieu en {x},{y}"),
            },
            Input::Drag { from: Point { x, y }, to: Point { x: right, y: down } } => {
                msg!("Drag from {x},{y} to {right},{down}", "Glisser de {x},{y} à {right},{down}")
            }
            Input::Scroll { notches: Point { x, y }, .. } => {
                msg!("Wheel {y} up, {x} right", "Molette : {y} vers le haut, {x} à droite")
            }
            Input::Request(..) => msg!("Accessibility request", "Demande d'accessibilité"),
            Input::Key(chord) => msg!("Key {chord}", "Touche {chord}"),
            Input::Text(text) => {
                let text = one_line(if is_secret { "•••" } else { text });
                msg!("Text « {text} »", "Texte « {text} »")
            }
        })
    }
}

impl Stage<'_> {
    /// Sends `input` if it would reach `window` and every guard lets it, and nowhere otherwise. Typing ends early
    /// when the keyboard goes elsewhere; the result is how many characters were sent.
    pub fn send(&mut self, window: WindowId, input: Input) -> Attempt<usize> {
        let (step, met) = (&self.task.steps[self.step], self.lookout.met);
        let is_grave = step.commits
            && matches!(input, Input::Click { .. } | Input::Key(_) | Input::Drag { .. } | Input::Request(..));
        self.clear_the_way(window, input, met)?;
        // Whether a field is masked may show only once an agent has typed in it.
        let is_secret = self.cue.is_some() || step.action.parameter().is_some_and(|name| self.values.is_secret(name));
        // A rule's answer may save too, unlike the button of a notice.
        let may_save = if self.lookout.is_busy { self.lookout.follows_rule } else { step.commits };
        let committed = self.headway.committed
            || (may_save && !self.is_preamble && !matches!(input, Input::Hover(_) | Input::Scroll { .. }));
        if let Some(words) = input.in_words(is_secret) {
            self.observer.headway(&Checkpoint { committed, ..self.headway.clone() })?;
            let purpose = if self.lookout.is_busy {
                msg!("Answer a dialog", "Répondre à un dialogue")
            } else {
                self.step_in_words(step)
            };
            self.setup.warden.log(
                &self.entry(Event::Action, msg!("{words} ({purpose})", "{words} ({purpose})"), Some(window)),
                None,
                is_grave,
            )?;
            // The disk takes its time, and the screen may have changed meanwhile.
            if is_grave {
                self.clear_the_way(window, input, met)?;
            }
            self.has_sent = true;
        }
        if !self.lookout.is_busy {
            self.lookout.accept(&self.snapshot);
            if !matches!(input, Input::Hover(_) | Input::Scroll { .. }) {
                // Replacing a field's text can start again at any point, and adding to it until a character is sent.
                self.may_restart &= match step.action {
                    Action::Set { .. } => step.target.is_some(),
                    Action::Type { .. } => !matches!(
                        input,
                        Input::Text(_) | Input::Request(..) | Input::Key(Chord { key: lea_core::Key::Enter, .. })
                    ),
                    _ => false,
                };
                (self.step_was_sent, self.keyboard) = (true, Keyboard::AsTaught);
            }
        }
        self.headway.committed = committed;
        let before = self.snapshot.clone();
        let typed = self.pass(window, input).map_err(|halt| self.blame(halt))?;
        self.stirred = Instant::now();
        if !matches!(input, Input::Hover(_)) {
            self.last_input = Some((self.stirred, before));
        }
        Ok(typed)
    }

    /// `met` is how many dialogs had been met when the input was decided on.
    fn clear_the_way(&mut self, window: WindowId, input: Input, met: usize) -> Attempt<()> {
        self.give_way()?;
        self.look(Duration::ZERO)?;
        if self.lookout.met != met {
            return Err(refusal::disturbed());
        }
        self.guard(window, input)
    }

    fn pass(&mut self, window: WindowId, input: Input) -> Attempt<usize> {
        match input {
            Input::Hover(at) | Input::Click { at, .. } | Input::Scroll { at, .. } | Input::Drag { to: at, .. } => {
                self.vigil.expect_pointer(at)
            }
            Input::Key(_) | Input::Text(_) | Input::Request(..) => {}
        }
        match input {
            Input::Hover(at) => self.desktop.move_pointer(at)?,
            Input::Click { at, button, count, held } => self.desktop.click(at, button, count, held, self.tempo.pace)?,
            Input::Drag { from, to } => self.desktop.drag(from, to)?,
            Input::Scroll { at, notches } => self.desktop.scroll(at, notches)?,
            Input::Key(chord) => {
                // The guards and the log take their time, and Enter would answer a dialog that came up meanwhile.
                if !self.desktop.press_if(chord, &mut || self.has_keyboard(window))? {
                    return Err(halt::lost_keyboard());
                }
            }
            Input::Request(node, request) => self.desktop.request(node, request),
            Input::Text(text) => return self.pass_text(window, text),
        }
        Ok(0)
    }

    /// A space or a line break would press the button of a dialog that has just come up, so she looks before each.
    fn pass_text(&mut self, window: WindowId, text: &str) -> Attempt<usize> {
        let (signs, met, mut typed) = (text.chars().collect::<Vec<_>>(), self.lookout.met, 0);
        for word in signs.chunk_by(|_, next| !next.is_whitespace()) {
            if typed > 0 {
                std::thread::sleep(self.tempo.between_keys);
                self.desktop.wait_input_idle(window)?;
                self.look(Duration::ZERO)?;
                if self.lookout.met != met || !self.has_keyboard(window) {
                    break;
                }
                self.guard_window(window)?;
            }
            let sent = self
                .desktop
                .type_text(&String::from_iter(word), self.tempo.between_keys, &mut || self.has_keyboard(window))?;
            typed += sent;
            if sent < word.len() {
                break;
            }
        }
        self.digested = self.snapshot.get(window).map(|capture| Instant::now() + digestion(&capture.tracked.window));
        Ok(typed)
    }

    /// An open menu takes keys while the focus stays with its window; a window's suggestions may do the reverse.
    pub fn has_keyboard(&self, window: WindowId) -> bool {
        let is_popup =
            |id: WindowId| self.snapshot.get(id).is_some_and(|capture| capture.tracked.part == WindowKind::Popup);
        let focused = self.desktop.focused().ok().flatten();
        focused.is_some_and(|focused| {
            focused == window || (self.window_set.has(focused) && (is_popup(window) || is_popup(focused)))
        })
    }
}
