//! A task's mode and standing, as several pages show them.

use super::parts;
use crate::web::Visit;
use lea_core::{Mode, TrustRecord};
use maud::{Markup, html};

pub fn badge(v: &Visit, mode: Mode) -> Markup {
    let tone = match mode {
        Mode::Shadow => "plain",
        Mode::Assist => "calm",
        Mode::Autopilot => "good",
    };
    parts::badge(tone, v.text(&mode.in_words()))
}

/// What waits for a person.
pub fn flags(v: &Visit, standing: &TrustRecord) -> Markup {
    html! {
        @if standing.is_proposed { (parts::badge("good", v.t("Autopilot proposed", "Mode Autonome proposé"))) }
        @if standing.has_alert { (parts::badge("warn", v.t("Often corrected", "Souvent corrigée"))) }
    }
}

pub fn proposal(v: &Visit, text: Markup, action: Markup) -> Markup {
    html! {
        section.card.proposal.good {
            span.medal { (super::icon(super::Icon::Rise)) }
            div { h2 { (v.t("Léa proposes Autopilot", "Léa propose le mode Autonome")) } (text) }
            (action)
        }
    }
}

pub fn observations(v: &Visit, standing: &TrustRecord) -> String {
    v.counted(standing.observations.into(), ["observation"; 2], ["observations"; 2])
}

pub fn confidence(standing: &TrustRecord) -> Option<f64> {
    standing.confidences.last().map(|(_, last)| *last)
}
