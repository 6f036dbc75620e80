//! The four figures by which a task's mode is judged, each with the threshold that applies to it.

use crate::view::{charts, modes};
use crate::web::Request;
use lea_core::{Message, Mode, Thresholds, TrustRecord, msg};
use lea_learn::concordance;
use maud::{Markup, html};

pub fn cards(r: &Request, mode: Mode, trust: &TrustRecord, thresholds: &Thresholds) -> Markup {
    let card = |name: &str, figure: String, chart: Markup, note: Message| {
        html! { section.card.trend.gauge { h3 { (name) } p.figure { (figure) } div { (chart) } small { (r.text(&note)) } } }
    };
    let least = r.share(Some(thresholds.least_confidence.0));
    let (next, needed) = match mode {
        Mode::Shadow => (Mode::Assist.in_words(), thresholds.assist_observations.get()),
        _ => (Mode::Autopilot.in_words(), thresholds.autopilot_observations.get()),
    };
    let (suggestions, (corrected, runs)) = (thresholds.suggestions.get(), corrected_runs(trust, thresholds));
    let (most, span) =
        (r.percent(Some((thresholds.alert_corrections.0 * 1000.0).round() / 10.0)), thresholds.alert_runs);
    html! {
        div.trends {
            (card(
                r.t("Confidence", "Confiance"),
                r.share(modes::confidence(trust)),
                charts::confidence(r, trust, thresholds),
                msg!("The lowest of each run. Autopilot needs {least}.", "La plus basse de chaque exécution. Le mode Autonome demande {least}."),
            ))
            (card(
                "Observations",
                r.count(trust.observations.into()),
                charts::progress(trust.observations, needed),
                msg!("Times seen done to its end. {next} needs {needed}.", "Fois où elle a été vue jusqu'au bout. Le mode {next} en demande {needed}."),
            ))
            (card(
                "Concordance",
                r.share(concordance(trust, thresholds)),
                charts::outcomes(&trust.verdicts, suggestions, ["bad", "good"]),
                msg!("Of the last {suggestions} suggestions, those that you agreed with.", "Sur les {suggestions} dernières suggestions, celles que vous avez suivies."),
            ))
            (card(
                r.t("Corrected runs", "Exécutions corrigées"),
                r.text(&msg!("{corrected} of {runs}", "{corrected} sur {runs}")),
                charts::outcomes(&trust.runs, span.get(), ["good", "warn"]),
                msg!("Over {most} of {span} runs raises an alert.", "Plus de {most} sur {span} exécutions déclenche une alerte."),
            ))
        }
    }
}

/// Of the last runs, how many were corrected, and how many there are.
pub fn corrected_runs(trust: &TrustRecord, thresholds: &Thresholds) -> (usize, usize) {
    let last = trust.runs.iter().rev().take(thresholds.alert_runs.get() as usize);
    (last.clone().filter(|was_corrected| **was_corrected).count(), last.count())
}
