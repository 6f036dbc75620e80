//! A parameter's field in a form, and what was posted in it.

use crate::view::parts;
use crate::web::Request;
use lea_core::{Parameter, ParameterKind, Result, Task, lines};
use maud::{Markup, html};

/// No option of a list is this.
const OTHER: &str = "\u{1}";

pub fn name_of(parameter: &str) -> String {
    format!("={parameter}")
}

/// With the values of its lines packed. A tick that is not posted is off.
pub fn posted(r: &Request, Parameter { name, kind, lines, .. }: &Parameter) -> Option<String> {
    let value = posted_text(r, &name_of(name));
    match lines.is_empty() {
        true => value.or((*kind == ParameterKind::Tick).then_some("no")).map(str::to_owned),
        false => value.map(|all| lines::pack(all.lines())),
    }
}

/// That of a box, or of a list and its box for another choice.
pub fn posted_text<'r>(r: &'r Request, field: &str) -> Option<&'r str> {
    r.posted(field).map(|value| if value == OTHER { r.field(&format!("other{field}")) } else { value })
}

/// It shows `value`, or else the parameter's own. `owner` is the task whose secret it may be.
pub fn field(
    r: &Request,
    (task, owner): (&Task, &str),
    index: usize,
    parameter: &Parameter,
    value: Option<String>,
) -> Result<Markup> {
    let (Parameter { name, kind, lines, .. }, id, field) =
        (parameter, format!("value-{index}"), name_of(&parameter.name));
    let taught =
        if lines.is_empty() { parameter.value.clone() } else { Some(lines::pack(lines.iter().map(String::as_str))) };
    let value = &value.or(taught).unwrap_or_default();
    Ok(html! {
        @match kind {
            _ if !lines.is_empty() => {
                @let word = |own| if *kind == ParameterKind::Tick { r.text(&lea_core::Message::of_tick(own)) } else { own.to_owned() };
                label.field {
                    span { (name) (r.t(", one value a line", ", une valeur par ligne")) }
                    textarea #(id) name=(field) rows="4" autocomplete="off" spellcheck="false" {
                        "\n" (lines::unpack(value).map(word).collect::<Vec<_>>().join("\n"))
                    }
                }
            }
            ParameterKind::Tick => {
                label.tick { input #(id) type="checkbox" name=(field) value="yes" checked[value == "yes"]; span { (name) } }
            }
            ParameterKind::Secret => {
                @let is_stored = r.vault()?.secret(Some(owner), name)?.or(r.vault()?.secret(None, name)?).is_some();
                @let hint = if is_stored { r.t("The stored secret", "Le secret enregistré") } else { r.t("Used for this run only", "Pour cette exécution seulement") };
                label.field { span { (name) } input #(id) type="password" name=(field) placeholder=(hint) autocomplete="new-password"; }
            }
            _ => { label.field { span { (name) } (value_box(r, task, parameter, (&id, &field), value)) } }
        }
    })
}

/// A list of the options that are known, or else a box: on several lines if the field that it fills takes them.
pub fn value_box(r: &Request, task: &Task, parameter: &Parameter, (id, name): (&str, &str), value: &str) -> Markup {
    let mut fed =
        task.all_steps().filter(|step| step.action.parameter() == Some(&parameter.name)).flat_map(|step| &step.target);
    let is_known = parameter.options.iter().any(|own| own == value);
    html! {
        @if !parameter.options.is_empty() && parameter.formula.is_none() {
            span.with-other {
                select #(id) name=(name) aria-label=(parameter.name) {
                    @for option in &parameter.options { option value=(option) selected[option == value] { (option) } }
                    option.other value=(OTHER) selected[!is_known] { (r.t("Another…", "Autre…")) }
                }
                input name={ "other" (name) } value=[(!is_known).then_some(value)] aria-label=(parameter.name) autocomplete="off";
            }
        } @else if value.contains('\n') || fed.any(|target| target.multiline) {
            // A browser drops the first line break.
            textarea #(id) name=(name) rows="2" aria-label=(parameter.name) autocomplete="off" spellcheck="false" { "\n" (value) }
        } @else {
            input #(id) name=(name) value=(value) aria-label=(parameter.name) autocomplete="off" spellcheck="false";
        }
    }
}

pub fn window_choice(r: &Request, chosen: &str) -> Markup {
    let windows = super::record::open_windows(r).unwrap_or_default();
    let windows: Vec<_> = windows.into_iter().map(|window| (window.id.0.to_string(), window.title)).collect();
    let own = [("", r.t("As taught", "Celle de la démonstration"))];
    let options: Vec<_> = own.into_iter().chain(windows.iter().map(|(number, title)| (&**number, &**title))).collect();
    html! { @if !windows.is_empty() { (parts::choice_field("window", r.t("Window", "Fenêtre"), chosen, &options)) } }
}
