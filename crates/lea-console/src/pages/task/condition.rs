//! The fields that say when a step, a branch or a check applies.

use super::TaskPage;
use crate::view::parts;
use crate::web::Request;
use lea_core::{Condition, ParameterKind};
use maud::{Markup, html};

pub fn fields(shown: &TaskPage, condition: &Condition) -> Markup {
    let r = shown.r;
    let text = |name, label, stored: &Option<String>| {
        parts::text_field(r, name, label, stored.as_deref().unwrap_or_default(), "")
    };
    html! {
        div.pair {
            (text("if_text", r.t("Only if the window shows", "Seulement si la fenêtre affiche"), &condition.if_text))
            (text("unless_text", r.t("Not if the window shows", "Pas si la fenêtre affiche"), &condition.unless_text))
            (parameter(shown, "if_parameter", r.t("Only if this is filled in", "Seulement si ceci est renseigné"), &condition.if_parameter))
            (parameter(shown, "unless_parameter", r.t("Not if this is filled in", "Pas si ceci est renseigné"), &condition.unless_parameter))
            (text("equals", r.t("…with exactly this value", "…avec exactement cette valeur"), &condition.equals))
            (text("if_true", r.t("Only if this formula holds", "Seulement si cette formule est vraie"), &condition.if_true))
            (text("unless_true", r.t("Not if this formula holds", "Pas si cette formule est vraie"), &condition.unless_true))
        }
    }
}

/// `old`, with what those fields held.
pub fn posted(r: &Request, old: &Condition) -> Condition {
    let names = ["if_text", "unless_text", "if_parameter", "unless_parameter", "equals", "if_true", "unless_true"];
    let [if_text, unless_text, if_parameter, unless_parameter, equals, if_true, unless_true] =
        names.map(|name| r.filled(name));
    Condition { if_text, unless_text, if_parameter, unless_parameter, equals, if_true, unless_true, ..old.clone() }
}

/// A choice among the task's values that are no secrets.
pub fn parameter(shown: &TaskPage, name: &str, label: &str, stored: &Option<String>) -> Markup {
    let open = shown.task.parameters.iter().filter(|own| own.kind != ParameterKind::Secret);
    let names: Vec<_> = [("", "–")].into_iter().chain(open.map(|own| (&*own.name, &*own.name))).collect();
    let chosen = shown.posted(name).or(stored.as_deref()).and_then(|name| shown.task.parameter(name));
    parts::choice_field(name, label, chosen.map_or("", |own| &own.name), &names)
}

/// How a formula names this task's values.
pub fn formula_help(shown: &TaskPage) -> Markup {
    let open = shown.task.parameters.iter().filter(|own| own.kind != ParameterKind::Secret);
    html! { p.badges.faint { (shown.r.t(
        "A formula names values in braces:",
        "Une formule nomme les valeurs entre accolades :"
    )) @for own in open { span.chip { "{" (own.name) "}" } } } }
}
