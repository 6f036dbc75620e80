//! Keeps secrets out of every text and picture that leaves the driver.

use super::Screen;
use crate::perception::diff::Typed;
use crate::perception::snapshot::WindowCapture;
use lea_core::Image;
use lea_core::text::{match_key, similarity};

#[derive(Default)]
pub(crate) struct Redactor {
    /// Their match keys.
    secrets: Vec<String>,
    /// Where a secret was typed and may show.
    hidden: Vec<Typed>,
}

impl Redactor {
    pub fn add_secrets<'s>(&mut self, secrets: impl Iterator<Item = &'s str>) {
        self.secrets.extend(secrets.map(match_key));
    }

    pub fn hide(&mut self, field: Typed) {
        self.hidden.push(field);
    }

    /// The field that was hidden last has been seen to show only bullets.
    pub fn unhide_last(&mut self) {
        self.hidden.pop();
    }

    /// Text from the screen, fit to be quoted.
    pub fn text(&self, text: &str) -> String {
        if self.shows_secret(text) { "•••".to_owned() } else { text.to_owned() }
    }

    pub fn shows_secret(&self, text: &str) -> bool {
        let text = match_key(text);
        self.secrets.iter().any(|secret| text.contains(secret) || (text.len() > 3 && similarity(&text, secret) > 0.7))
    }

    pub fn picture(&self, screen: &Screen) -> Option<Image> {
        let whole = screen.snapshot().extent()?;
        let mut picture = Image::filled(whole.width, whole.height, [96; 3]);
        for capture in &screen.snapshot().0 {
            let corner = capture.tracked.window.bounds.origin() - whole.origin();
            // The system's frame is not captured, and a dialog would melt into the window behind it.
            picture.fill(capture.image.bounds().moved(corner).grown(2), [64; 3]);
            picture.paste(&self.image(screen, capture), corner);
        }
        Some(picture)
    }

    /// One window, with any secret painted over.
    pub fn image(&self, screen: &Screen, capture: &WindowCapture) -> Image {
        let mut image = Image::clone(&capture.image);
        for (_, field) in self.hidden.iter().filter(|(window, _)| *window == capture.id()) {
            image.fill(*field, [0; 3]);
        }
        if !self.secrets.is_empty() {
            for line in screen.perception().view(capture).lines.iter().filter(|line| self.shows_secret(&line.text)) {
                image.fill(line.bounds.grown(2), [0; 3]);
            }
        }
        image
    }
}
