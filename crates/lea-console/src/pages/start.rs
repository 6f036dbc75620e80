//! Running a task: once from a form, or for each row of a file.

use super::task::Shown;
use crate::desktop::Order;
use crate::heard::Heard;
use crate::job::Work;
use crate::view::{Icon, Page, Section, icon, parts};
use crate::web::{MAX_UPLOAD_BYTES, Reply, Visit, too_large};
use lea_core::{Parameter, ParameterKind, Result, Task, msg};
use maud::{Markup, html};

pub fn show(v: &Visit) -> Result<Page> {
    let shown = Shown::load(v)?;
    let (name, parameters) = (&shown.task.name, v.state.desktop.parameters(v.vault()?, &shown.task.name)?);
    let title = msg!("Run « {name} »", "Lancer « {name} »");
    let body = html! {
        (parts::heading(Some((shown.link("/task"), name)), v.say(&title), hands_off(v), html! {}))
        div.columns {
            form.card.padded method="post" action=(v.here(&[])) {
                (shown.stamp())
                h2 { (v.t("Once, with these values", "Une fois, avec ces valeurs")) }
                @for (index, (owner, parameter)) in parameters.iter().enumerate() { (field(&shown, index, owner, parameter)?) }
                (window_choice(v, v.field("window")))
                div.actions { button.primary #start { (icon(Icon::Play)) (v.t("Run once", "Lancer une fois")) } }
            }
            @if !parameters.is_empty() { (upload(&shown, &parameters)) }
        }
    };
    Ok(Page::new(Section::Tasks, v.t("Run", "Lancer"), body))
}

pub fn act(v: &Visit) -> Result<Reply> {
    let Shown { task, .. } = Shown::unchanged(v)?;
    let given = |(_, Parameter { name, kind, value }): (String, Parameter)| {
        let posted = v.posted(&field_name(&name)).or((kind == ParameterKind::Tick).then_some("no"))?;
        // What was left alone keeps the task's own meaning: one tick may be set by a step and cleared by the next.
        (posted != value.unwrap_or_default()).then(|| (name, posted.to_owned()))
    };
    let values = v.state.desktop.parameters(v.vault()?, &task.name)?.into_iter().filter_map(given).collect();
    let order = Order { task: task.name.clone(), values, window: v.filled("window"), ..Order::default() };
    // A wrong value is told beside its field, and not on the next page.
    Heard::of_dry_run(&v.state, v.vault()?, &order)?;
    launch(v, order, &task)
}

pub fn launch(v: &Visit, order: Order, task: &Task) -> Result<Reply> {
    v.state.jobs.start(&v.state, Work::Run(order, task.steps.len()), None)?;
    Ok(Reply::redirect(v.link("/live", &[])))
}

pub fn field_name(parameter: &str) -> String {
    format!("={parameter}")
}

pub fn hands_off(v: &Visit) -> &'static str {
    v.t(
        "Léa brings the application to the front, and starts once your hands rest. Move the mouse, and she lets go.",
        "Léa met l'application au premier plan, et commence dès que vos mains se posent. Bougez la souris, et elle vous rend la main.",
    )
}

/// On several lines if the field that it fills takes them.
pub fn text_box(task: &Task, parameter: &str, id: &str, name: &str, value: &str) -> Markup {
    let mut fed =
        task.all_steps().filter(|step| step.action.parameter() == Some(parameter)).flat_map(|step| &step.target);
    html! {
        @if value.contains('\n') || fed.any(|target| target.multiline) {
            // A browser drops the first line break.
            textarea #(id) name=(name) rows="2" autocomplete="off" spellcheck="false" { "\n" (value) }
        } @else { input #(id) name=(name) value=(value) autocomplete="off" spellcheck="false"; }
    }
}

pub fn window_choice(v: &Visit, chosen: &str) -> Markup {
    let windows = super::record::open_windows(v).unwrap_or_default();
    let own = [("", v.t("As taught", "Celle de la démonstration"))];
    let options: Vec<_> =
        own.into_iter().chain(windows.iter().map(|window| (&*window.number, &*window.title))).collect();
    let label = v.t("Window", "Fenêtre");
    html! { @if !windows.is_empty() { label.field { span { (label) } (parts::choice("window", label, chosen, &options)) } } }
}

/// The run that stopped, when a person came back from it to change its values.
fn amended(v: &Visit) -> Option<Order> {
    let job = v.state.jobs.current().filter(|job| job.id == v.query("job"))?;
    if let Work::Run(order, _) = job.work { Some(order) } else { None }
}

fn field(shown: &Shown, index: usize, owner: &str, Parameter { name, kind, value }: &Parameter) -> Result<Markup> {
    let (v, id, field) = (shown.v, format!("value-{index}"), field_name(name));
    let earlier =
        amended(v).and_then(|order| order.values.into_iter().find(|(own, _)| own == name)).map(|(_, value)| value);
    let value = shown.posted(&field).or(earlier.as_deref()).or(value.as_deref()).unwrap_or_default();
    Ok(html! {
        @match kind {
            ParameterKind::Tick => {
                @let is_on = if shown.posted("stamp").is_some() { v.field(&field) } else { value } == "yes";
                label.tick { input #(id) type="checkbox" name=(field) value="yes" checked[is_on]; span { (name) } }
            }
            ParameterKind::Secret => {
                @let is_stored = v.vault()?.secret(Some(owner), name)?.or(v.vault()?.secret(None, name)?).is_some();
                @let hint = if is_stored { v.t("The stored secret", "Le secret enregistré") } else { v.t("Used for this run only", "Pour cette exécution seulement") };
                label.field { span { (name) } input #(id) type="password" name=(field) placeholder=(hint) autocomplete="new-password"; }
            }
            _ => { label.field { span { (name) } (text_box(&shown.task, name, &id, &field, value)) } }
        }
    })
}

fn upload(shown: &Shown, parameters: &[(String, Parameter)]) -> Markup {
    let v = shown.v;
    html! {
        section.card.padded {
            h2 { (v.t("For each row of a file", "Pour chaque ligne d'un fichier")) }
            label.drop {
                span.medal { (icon(Icon::Upload)) }
                strong { (v.t("Drop a spreadsheet here, or choose one", "Déposez un tableau ici, ou choisissez-en un")) }
                small { "Excel (xlsx), LibreOffice (ods), CSV, TSV, JSON Lines" }
                input #file type="file" accept=".xlsx,.ods,.csv,.tsv,.txt,.jsonl" data-to=(shown.link("/upload"))
                    data-limit=(MAX_UPLOAD_BYTES) data-too-large=(v.text(&too_large(MAX_UPLOAD_BYTES)))
                    data-reading=(v.t("Checking every row…", "Vérification de chaque ligne…"))
                    data-failed=(v.t("The file could not be sent. Is Léa still open?", "Le fichier n'a pas pu être envoyé. Léa est-elle encore ouverte ?"));
            }
            p #upload-state role="status" {}
            p.faint { (v.t(
                "You will see what she is about to enter before she starts. She looks for these column headers:",
                "Vous verrez ce qu'elle va saisir avant qu'elle commence. Elle cherche ces en-têtes de colonne :",
            )) }
            p.badges { @for (_, own) in parameters.iter().filter(|(_, own)| own.kind != ParameterKind::Secret) { span.chip { (own.name) } } }
        }
    }
}
