//! The observed steps that the vault holds, and their erasure.

use crate::view::parts;
use crate::web::Request;
use lea_core::{Result, msg};
use maud::{Markup, html};

const DAY: i64 = 24 * 3600;

/// The button is a part of its own, so that a count that grows does not close its question.
pub fn card(r: &Request) -> Markup {
    let numbers = r.vault().and_then(|vault| vault.observation_numbers()).unwrap_or_default();
    let question = html! {
        h2 { (r.t("Erase the observed steps?", "Effacer les étapes observées ?")) }
        p { (r.t(
            "The routines that Léa has found stay, with their figures. Delete one from its own page.",
            "Les routines que Léa a trouvées restent, avec leurs chiffres. Chacune se supprime depuis sa page.",
        )) }
    };
    html! {
        h2 { (r.t("What she keeps", "Ce qu'elle garde")) }
        div.kept #kept data-part { (summary(r, &numbers).unwrap_or_default()) }
        div #erasure data-part {
            @if !numbers.is_empty() {
                (parts::confirmed(r, "erase", r.t("Erase them", "Les effacer"), question, parts::hidden("do", "erase")))
            }
        }
    }
}

fn summary(r: &Request, numbers: &[i64]) -> Result<Markup> {
    let vault = r.vault()?;
    let days = vault.settings().watch.keep_days.get();
    let expiry = |number: Option<&i64>| Some(r.date(vault.observation(*number?)?.time / 1000 + i64::from(days) * DAY));
    let dates = expiry(numbers.first()).zip(expiry(numbers.last())).map(|(first, last)| match first == last {
        true => msg!("They expire on {last}.", "Elles expirent le {last}."),
        false => msg!("They expire from {first} to {last}.", "Elles expirent du {first} au {last}."),
    });
    let days = r.counted(days.into(), ["day", "jour"], ["days", "jours"]);
    Ok(html! {
        p { strong { (r.counted(numbers.len() as u64, ["observed step", "étape observée"], ["observed steps", "étapes observées"])) } }
        @if let Some(dates) = dates { p { (r.text(&dates)) } }
        p.faint { (r.text(&msg!(
            "What you click and type in the watched windows stays on this computer, encrypted, for {days}.",
            "Vos clics et vos saisies dans les fenêtres observées restent sur cet ordinateur, chiffrés, pendant {days}."
        ))) }
    })
}
