//! All that shows: the badge, the toast under it, and the card or the question.

use crate::painter::Painter;
use crate::theme::Theme;
use crate::{Badge, Card, locked, placement};
use lea_core::{Language, Rect, Result};
use lea_desktop::{Layer, OverlayBackend};
use std::sync::{Arc, Mutex};

pub struct Compositor {
    pub backend: Box<dyn OverlayBackend>,
    pub language: Language,
    /// `None` once it is closed.
    layers: Mutex<Option<Layers>>,
}

#[derive(Default)]
struct Layers {
    badge: Slot<Badge>,
    toast: Slot<Card>,
    card: Slot<Card>,
    question: Slot<Card>,
}

type Slot<T> = Option<(T, Vec<Arc<Layer>>)>;

impl Compositor {
    pub fn new(backend: Box<dyn OverlayBackend>, language: Language) -> Self {
        Self { backend, language, layers: Mutex::new(Some(Layers::default())) }
    }

    pub fn set_card(&self, card: Option<&Card>) -> Result<()> {
        self.set(card, |layers| &mut layers.card, |card, badge| Ok(card.paint(&self.painter(card.subject())?, badge)))
    }

    pub fn set_question(&self, question: Option<&Card>, windows: &[Rect]) -> Result<()> {
        let paint = |card: &Card, badge| {
            let painter = self.painter(windows.last().copied())?;
            let rings = card.outline.iter().flat_map(|control| crate::ring::paint(&painter, *control, card.tone));
            Ok(rings.chain([card.paint_question(&painter, windows, badge)?]).collect())
        };
        self.set(question, |layers| &mut layers.question, paint)
    }

    pub fn set_badge(&self, badge: Option<&Badge>) -> Result<()> {
        self.set(badge, |layers| &mut layers.badge, |badge, _| Ok(vec![badge.paint(&self.painter(None)?)]))
    }

    pub fn set_toast(&self, toast: Option<&Card>) -> Result<()> {
        self.set(
            toast,
            |layers| &mut layers.toast,
            |toast, badge| Ok(vec![toast.paint_toast(&self.painter(badge)?, badge)]),
        )
    }

    pub fn close(&self) -> Result<()> {
        locked(&self.layers).take();
        self.backend.show(&[])
    }

    /// `paint` is told where the badge is.
    fn set<T: Clone + PartialEq>(
        &self,
        wanted: Option<&T>,
        layer: fn(&mut Layers) -> &mut Slot<T>,
        paint: impl FnOnce(&T, Option<Rect>) -> Result<Vec<Layer>>,
    ) -> Result<()> {
        let mut layers = locked(&self.layers);
        let Some(layers) = layers.as_mut() else { return Ok(()) };
        if layer(layers).as_ref().map(|(shown, _)| shown) == wanted {
            return Ok(());
        }
        let badge = layer_list(&layers.badge).first().map(|pane| pane.bounds);
        let painted = wanted.map(|wanted| paint(wanted, badge)).transpose()?;
        *layer(layers) = wanted.cloned().zip(painted.map(|layer_list| layer_list.into_iter().map(Arc::new).collect()));
        let front = if layers.question.is_some() { &layers.question } else { &layers.card };
        let all = [layer_list(&layers.badge), layer_list(&layers.toast), layer_list(front)].concat();
        // What could not be shown is not passed off as unchanged the next time.
        self.backend.show(&all).inspect_err(|_| *layer(layers) = None)
    }

    /// For the monitor that holds `subject`, or else the main one.
    fn painter(&self, subject: Option<Rect>) -> Result<Painter> {
        let monitor = placement::monitor_of(&self.backend.monitors()?, subject);
        let chosen = std::env::var("LEA_SCALE").ok().and_then(|scale| parse_scale(&scale));
        let is_dark = match std::env::var("LEA_THEME").as_deref() {
            Ok("dark") => true,
            Ok("light") => false,
            _ => self.backend.prefers_dark(),
        };
        Ok(Painter::new(monitor.area, chosen.unwrap_or(monitor.scale), Theme::of(is_dark), self.language))
    }
}

fn layer_list<T>(layer: &Slot<T>) -> &[Arc<Layer>] {
    layer.as_ref().map_or(&[], |(_, layer_list)| layer_list)
}

/// `1.5`, `1,5`, `150` and `150 %` are the same.
fn parse_scale(text: &str) -> Option<f32> {
    let number: f32 = text.trim_end_matches('%').trim().replace(',', ".").parse().ok()?;
    Some(if number >= 50.0 { number / 100.0 } else { number })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_scale_is_a_factor_or_a_percentage() {
        assert_eq!(["1.5", "1,5", "150", "150 %"].map(super::parse_scale), [Some(1.5); 4]);
        assert_eq!(super::parse_scale("large"), None);
    }
}
