//! How a task answers the dialogs that it was not shown.

use super::TaskPage;
use crate::view::{Page, parts};
use crate::web::{Reply, Request};
use lea_core::{Code, DialogKind, Error, Result, Rule, msg};
use maud::{Markup, html};

/// The kinds that a rule may answer.
const KINDS: [(&str, DialogKind); 4] = [
    ("unknown", DialogKind::Unknown),
    ("save", DialogKind::Save),
    ("overwrite", DialogKind::Overwrite),
    ("browser_permission", DialogKind::BrowserPermission),
];

pub fn show(r: &Request) -> Result<Page> {
    let shown = TaskPage::load(r)?;
    let content = html! {
        section.card {
            p.toolbar.faint { (r.t(
                "When a dialog comes that she was not shown, Léa stops and asks. A rule lets her answer by herself. No rule can answer a security prompt or confirm a deletion.",
                "Face à un dialogue qu'elle n'a jamais vu, Léa s'arrête et demande. Une règle lui permet de répondre seule. Aucune règle ne répond à une alerte de sécurité ni ne confirme une suppression.",
            )) }
            @for (index, rule) in shown.task.rules.iter().enumerate() { (line(&shown, index, Some(rule))) }
            (line(&shown, shown.task.rules.len(), None))
        }
    };
    Ok(shown.page(content))
}

pub fn act(r: &Request) -> Result<Reply> {
    let shown = TaskPage::unchanged(r)?;
    let (count, here) = (shown.task.rules.len(), r.here(&[]));
    if r.field("do") == "remove" {
        shown.edit(|task| r.index("rule", count).map(|index| drop(task.rules.remove(index))))?;
        return r.done(here, msg!("The rule was removed.", "La règle a été retirée."));
    }
    let (_, kind) = KINDS.into_iter().find(|(name, _)| *name == r.field("kind")).ok_or_else(Request::stale)?;
    let (index, rule) =
        (r.index("rule", count + 1)?, Rule { kind, text: r.filled("text"), answer: r.field("answer").trim().into() });
    if rule.fault().is_some() {
        return Err(Error::bad_input(
            Code::BadRule,
            msg!("This rule is not complete.", "Cette règle est incomplète."),
            msg!(
                "Give a few words of the dialog, and the button to click.",
                "Indiquez quelques mots du dialogue, et le bouton à cliquer."
            ),
        ));
    }
    shown.edit(|task| {
        task.rules.splice(index..count.min(index + 1), [rule]);
        Ok(())
    })?;
    r.done(format!("{here}#save-{index}"), msg!("The rule was saved.", "La règle est enregistrée."))
}

fn line(shown: &TaskPage, index: usize, rule: Option<&Rule>) -> Markup {
    let r = shown.r;
    let posted = |field| shown.posted(field).filter(|_| r.field("rule") == index.to_string());
    let is_chosen =
        |name, kind| posted("kind").map_or(rule.is_some_and(|rule| rule.kind == kind), |posted| posted == name);
    let kind_name = |kind| match kind {
        DialogKind::Save => r.t("Unsaved changes", "Modifications non enregistrées"),
        DialogKind::Overwrite => r.t("Replacing a file", "Remplacement d'un fichier"),
        DialogKind::BrowserPermission => r.t("A site's permission", "Autorisation d'un site"),
        _ => r.t("Any other dialog", "Tout autre dialogue"),
    };
    html! {
        form.line.rule.new[rule.is_none()] method="post" action=(r.here(&[])) {
            (shown.stamp()) (parts::hidden("rule", index))
            label.field {
                span { @if rule.is_some() { (r.t("Dialog", "Dialogue")) } @else { (r.t("New rule", "Nouvelle règle")) } }
                select name="kind" { @for (name, kind) in KINDS { option value=(name) selected[is_chosen(name, kind)] { (kind_name(kind)) } } }
            }
            label.field {
                span { (r.t("If it says", "S'il dit")) }
                input #{ "text-" (index) } name="text" value=[posted("text").or(rule.and_then(|rule| rule.text.as_deref()))]
                    placeholder=[rule.is_none().then(|| r.t("an update is ready", "une mise à jour est prête"))] autocomplete="off";
            }
            label.field {
                span { (r.t("Click", "Cliquer sur")) }
                input #{ "answer-" (index) } name="answer" value=[posted("answer").or(rule.map(|rule| &*rule.answer))]
                    placeholder=(r.t("Later", "Plus tard")) required autocomplete="off";
            }
            div.actions {
                @if rule.is_some() {
                    button #{ "save-" (index) } { (r.t("Save", "Enregistrer")) }
                    button.quiet.danger #{ "remove-" (index) } name="do" value="remove" formnovalidate { (r.t("Remove", "Retirer")) }
                } @else { button.primary { (r.t("Add the rule", "Ajouter la règle")) } }
            }
        }
    }
}
