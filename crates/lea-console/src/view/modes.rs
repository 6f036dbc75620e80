//! A task's mode and standing, as several pages show them.

use super::parts;
use crate::web::Request;
use lea_core::{Mode, TrustRecord};
use maud::{Markup, html};

pub fn badge(r: &Request, mode: Mode) -> Markup {
    let tone = match mode {
        Mode::Shadow => "plain",
        Mode::Assist => "calm",
        Mode::Autopilot => "good",
    };
    parts::badge(tone, r.text(&mode.in_words()))
}

/// What waits for a person.
pub fn flags(r: &Request, trust: &TrustRecord) -> Markup {
    html! {
        @if trust.is_proposed { (parts::badge("good", r.t("Autopilot proposed", "Mode Autonome proposé"))) }
        @if trust.has_alert { (parts::badge("warn", r.t("Often corrected", "Souvent corrigée"))) }
    }
}

pub fn proposal(r: &Request, text: Markup, action: Markup) -> Markup {
    html! {
        section.card.proposal.good {
            span.medal { (super::icon(super::Icon::Rise)) }
            div { h2 { (r.t("Léa proposes Autopilot", "Léa propose le mode Autonome")) } (text) }
            (action)
        }
    }
}

pub fn observations(r: &Request, trust: &TrustRecord) -> String {
    r.counted(trust.observations.into(), ["observation"; 2], ["observations"; 2])
}

pub fn confidence(trust: &TrustRecord) -> Option<f64> {
    trust.confidences.last().map(|(_, last)| *last)
}
