//! A task's parameters: their names, their usual values, and its secrets.

use super::TaskPage;
use crate::pages::fields;
use crate::view::{Icon, Page, parts};
use crate::web::{Reply, Request};
use lea_app::edit;
use lea_core::{Code, Error, Parameter, ParameterKind, Result, msg};
use maud::{Markup, html};

const MAX_SECRET_BYTES: usize = 4096;

pub fn show(r: &Request) -> Result<Page> {
    let shown = TaskPage::load(r)?;
    let lines = shown.task.parameters.iter().enumerate().map(|(index, parameter)| line(&shown, index, parameter));
    let lines = lines.collect::<Result<Vec<_>>>()?;
    let content = html! {
        section.card {
            @if lines.is_empty() {
                (parts::empty(
                    Icon::Keyboard,
                    r.t("No parameters", "Aucun paramètre"),
                    r.t("Nothing was typed or chosen when this task was taught.", "Rien n'a été tapé ni choisi pendant la démonstration."),
                    html! {},
                ))
            } @else {
                p.toolbar.faint { (r.t(
                    "A spreadsheet's column feeds the parameter of the same name. The value is the one that the form proposes. A constant needs no column.",
                    "Une colonne du tableau alimente le paramètre du même nom. La valeur est celle que propose le formulaire. Un paramètre constant se passe de colonne.",
                )) }
                @for line in lines { (line) }
            }
        }
    };
    Ok(shown.page(content))
}

pub fn act(r: &Request) -> Result<Reply> {
    let (shown, vault) = (TaskPage::unchanged(r)?, r.vault()?);
    let (task, index) = (&shown.task, r.index("parameter", shown.task.parameters.len())?);
    let (Parameter { name: old, kind, .. }, new, value) =
        (&task.parameters[index], r.field("name").trim(), fields::posted_text(r, "value").unwrap_or_default());
    let here = format!("{}#save-{index}", r.here(&[]));
    if r.field("do") == "forget" {
        vault.forget_secret(Some(&task.name), old)?;
        return r.done(here, msg!("The secret « {old} » was erased.", "Le secret « {old} » a été effacé."));
    } else if *kind == ParameterKind::Secret && (value.contains(char::is_control) || value.len() > MAX_SECRET_BYTES) {
        let cause = msg!("A secret is one short line of text.", "Un secret est une seule courte ligne de texte.");
        return Err(Error::bad_input(Code::BadSecret, cause, msg!("Type it again.", "Tapez-le de nouveau.")));
    }
    let approved = vault.approved_steps(task)?.len();
    if new != old {
        edit::rename_parameter(vault, task, old, new)?;
    }
    let renamed = TaskPage::load(r)?;
    match kind {
        ParameterKind::Secret if !value.is_empty() => vault.set_secret(Some(&task.name), new, value)?,
        ParameterKind::Secret | ParameterKind::Read => {}
        ParameterKind::Computed => {
            renamed.edit(|task| edit::set_formula(task, new, Some(value).filter(|own| !own.trim().is_empty())))?
        }
        _ if let Some(formula) = r.filled("formula") => {
            renamed.edit(|task| edit::set_formula(task, new, Some(&formula)))?
        }
        _ => renamed.edit(|task| {
            let parameter =
                task.parameters.iter_mut().find(|parameter| parameter.name == new).ok_or_else(Request::stale)?;
            parameter.constant = r.filled("constant").is_some();
            parameter.value = (!value.is_empty() || parameter.value.is_some()).then(|| value.to_owned());
            Ok(())
        })?,
    }
    let notice = match vault.approved_steps(&renamed.task)?.len() < approved {
        true => msg!(
            "« {new} » was saved. A step that names it must be approved again.",
            "« {new} » est enregistré. Une étape qui le nomme doit être réapprouvée."
        ),
        false => msg!("« {new} » was saved.", "« {new} » est enregistré."),
    };
    r.done(here, notice)
}

fn line(shown: &TaskPage, index: usize, parameter: &Parameter) -> Result<Markup> {
    let (TaskPage { r, task, .. }, Parameter { name, kind, value, constant, formula, .. }) = (shown, parameter);
    let is_stored = |task| Ok::<_, Error>(*kind == ParameterKind::Secret && r.vault()?.secret(task, name)?.is_some());
    let (is_own, is_shared) = (is_stored(Some(&task.name))?, is_stored(None)?);
    let posted = |field| shown.posted(field).filter(|_| r.field("parameter") == index.to_string());
    let (id, value) = (
        format!("value-{index}"),
        posted("value")
            .and(fields::posted_text(r, "value"))
            .or(formula.as_deref())
            .or(value.as_deref())
            .unwrap_or_default(),
    );
    let label = match kind {
        ParameterKind::Text => r.t("Text", "Texte"),
        ParameterKind::Secret => "Secret",
        ParameterKind::Tick => r.t("Checkbox", "Case à cocher"),
        ParameterKind::Option => r.t("Choice in a list", "Choix dans une liste"),
        ParameterKind::Row => r.t("Row of a table", "Ligne d'un tableau"),
        ParameterKind::Read => r.t("Read from the screen", "Lu à l'écran"),
        ParameterKind::Computed => r.t("Formula", "Formule"),
    };
    let secret_state = match (is_own, is_shared) {
        (true, _) => r.t("Stored. Type to replace it", "Enregistré. Tapez pour le remplacer"),
        (false, true) => r.t("Shared with other tasks", "Partagé avec d'autres tâches"),
        (false, false) => r.t("Not stored: asked at each run", "Non enregistré : demandé à chaque fois"),
    };
    Ok(html! {
        form.line method="post" action=(r.here(&[])) aria-label=(name) {
            (shown.stamp()) (parts::hidden("parameter", index))
            label.field { span { (r.t("Name", "Nom")) } input #{ "name-" (index) } name="name" value=(posted("name").unwrap_or(name)) required autocomplete="off"; }
            label.field {
                span { (label) }
                @match kind {
                    ParameterKind::Secret => { input #(id) type="password" name="value" placeholder=(secret_state) autocomplete="new-password"; }
                    ParameterKind::Tick => { input disabled value=(r.t("Yes or no", "Oui ou non")); }
                    ParameterKind::Read => { input disabled value=(value); }
                    _ => { (fields::value_box(r, task, parameter, (&id, "value"), value)) }
                }
            }
            div.actions {
                button #{ "save-" (index) } { (r.t("Save", "Enregistrer")) }
                @if is_own { button.quiet.danger name="do" value="forget" { (r.t("Erase", "Effacer")) } }
                @if parameter.may_be_constant() {
                    label.tick { input #{ "constant-" (index) } type="checkbox" name="constant" value="yes" checked[*constant]; span { "Constant" }
                    }
                }
            }
            @if parameter.may_be_constant() {
                details open[posted("formula").is_some_and(|own| !own.is_empty())] {
                    summary #{ "work-out-" (index) } { (r.t(
                        "Work it out from other values",
                        "Le calculer à partir d'autres valeurs"
                    )) }
                    label.field {
                        span { (r.t("Formula", "Formule")) }
                        input #{ "formula-" (index) } name="formula" value=[posted("formula")] autocomplete="off"
                            placeholder=(r.t("{Quantity} * {Price}, or today() + 30", "{Quantité} * {Prix}, ou today() + 30"));
                    }
                    (super::condition::formula_help(shown))
                }
            }
        }
    })
}
