//! The text that a run of keys leaves, once the person's own corrections are applied.

use crate::demonstration::GestureKind;
use lea_core::{Chord, Key};

#[derive(Default)]
pub(crate) struct Editing {
    text: Vec<char>,
    caret: usize,
    /// Where the selection began.
    anchor: Option<usize>,
    /// A key erased something that was there before the typing began.
    pub erased_earlier_text: bool,
}

/// Whether `kind` types, erases, selects or moves the caret along a line.
pub(crate) fn is_editing(kind: &GestureKind) -> bool {
    match kind {
        GestureKind::Text(_) => true,
        GestureKind::Key(Chord { modifiers, key }) if !modifiers.alt && !modifiers.logo => match key {
            Key::Backspace | Key::Delete | Key::Left | Key::Right | Key::Home | Key::End => true,
            // Tk selects all with Ctrl+/.
            Key::Character('a' | '/') => modifiers.ctrl,
            _ => false,
        },
        _ => false,
    }
}

impl Editing {
    pub fn of<'a>(motions: impl IntoIterator<Item = &'a GestureKind>) -> Self {
        let mut editing = Self::default();
        motions.into_iter().for_each(|kind| editing.apply(kind));
        editing
    }

    pub fn text(&self) -> String {
        self.text.iter().collect()
    }

    fn apply(&mut self, kind: &GestureKind) {
        let Chord { modifiers, key } = match kind {
            GestureKind::Text(text) => return self.insert(text),
            GestureKind::Key(chord) => *chord,
            _ => return,
        };
        let (back, forward) = (self.step_back(modifiers.ctrl), self.step_forward(modifiers.ctrl));
        let to = match key {
            Key::Enter => return self.insert("\n"),
            Key::Tab => return self.insert("\t"),
            Key::Character(_) => return (self.anchor, self.caret) = (Some(0), self.text.len()),
            Key::Backspace | Key::Delete => {
                let anchor = *self.anchor.get_or_insert(if key == Key::Backspace { back } else { forward });
                self.erased_earlier_text |= anchor == self.caret;
                return self.insert("");
            }
            Key::Left => self.anchor.filter(|_| !modifiers.shift).map_or(back, |anchor| anchor.min(self.caret)),
            Key::Right => self.anchor.filter(|_| !modifiers.shift).map_or(forward, |anchor| anchor.max(self.caret)),
            Key::Home if modifiers.ctrl => 0,
            Key::End if modifiers.ctrl => self.text.len(),
            Key::Home => self.text[..self.caret].iter().rposition(|sign| *sign == '\n').map_or(0, |line| line + 1),
            Key::End => (self.caret..self.text.len()).find(|at| self.text[*at] == '\n').unwrap_or(self.text.len()),
            _ => return,
        };
        self.anchor = modifiers.shift.then(|| self.anchor.unwrap_or(self.caret));
        self.caret = to;
    }

    fn insert(&mut self, text: &str) {
        let anchor = self.anchor.take().unwrap_or(self.caret);
        let start = anchor.min(self.caret);
        self.text.splice(start..anchor.max(self.caret), text.chars());
        self.caret = start + text.chars().count();
    }

    fn step_back(&self, by_word: bool) -> usize {
        let word_start =
            |at: &usize| *at == 0 || (self.text[at - 1].is_whitespace() && !self.text[*at].is_whitespace());
        (0..self.caret).rev().find(|at| !by_word || word_start(at)).unwrap_or(0)
    }

    fn step_forward(&self, by_word: bool) -> usize {
        let word_end = |at: &usize| self.text[*at].is_whitespace() && !self.text[at - 1].is_whitespace();
        (self.caret + 1..self.text.len()).find(|at| !by_word || word_end(at)).unwrap_or(self.text.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Words in angle brackets are keys.
    fn edit(script: &str) -> Editing {
        let parts = script.split(['<', '>']).enumerate().filter(|(_, part)| !part.is_empty());
        let motions: Vec<GestureKind> =
            parts
                .map(|(index, part)| {
                    if index % 2 == 0 {
                        GestureKind::Text(part.into())
                    } else {
                        GestureKind::Key(part.parse().unwrap())
                    }
                })
                .collect();
        Editing::of(&motions)
    }

    #[test]
    fn corrections_are_applied() {
        for (script, text) in [
            ("Dupomt<Backspace><Backspace>nt", "Dupont"),
            ("Duont<Left><Left><Left>p<End>!", "Dupont!"),
            ("wrong<Ctrl+A>Léa", "Léa"),
            ("wrong<Shift+Home><Delete>12", "12"),
            ("one tow<Ctrl+Backspace>two<Enter>b<Home>a", "one two\nab"),
        ] {
            assert_eq!(edit(script).text(), text);
            assert!(!edit(script).erased_earlier_text);
        }
        assert!(edit("<End><Backspace>5").erased_earlier_text);
    }

    #[test]
    fn select_all_then_typing_leaves_just_that_text() {
        let mut random = fastrand::Rng::with_seed(2);
        let keys = [
            "é",
            "a b",
            "<Left>",
            "<Shift+Right>",
            "<Ctrl+Left>",
            "<Ctrl+Delete>",
            "<Backspace>",
            "<Home>",
            "<Shift+End>",
            "<Enter>",
        ];
        for _ in 0..1000 {
            let noise: String = (0..random.usize(..12)).map(|_| keys[random.usize(..keys.len())]).collect();
            assert_eq!(edit(&format!("{noise}<Ctrl+A>ok")).text(), "ok", "{noise}");
        }
    }
}
