//! Running a task: once from a form, or for each row of a file.

use super::task::TaskPage;
use crate::frontend::RunRequest;
use crate::job::Work;
use crate::view::{Icon, Page, Section, icon, parts};
use crate::web::{MAX_UPLOAD_BYTES, Reply, Request, too_large};
use lea_app::run;
use lea_core::{Parameter, ParameterKind, Result, Task, msg};
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let shown = TaskPage::load(r)?;
    let (name, parameters) = (&shown.task.name, run::parameters(r.vault()?, &shown.task.name)?);
    let title = msg!("Run « {name} »", "Lancer « {name} »");
    let body = html! {
        (parts::heading(Some((shown.link("/task"), name)), r.say(&title), hands_off(r), html! {}))
        div.columns {
            form.card.padded method="post" action=(r.here(&[])) {
                (shown.stamp())
                h2 { (r.t("Once, with these values", "Une fois, avec ces valeurs")) }
                @for (index, (owner, parameter)) in parameters.iter().enumerate() { (field(&shown, index, owner, parameter)?) }
                (window_choice(r, r.field("window")))
                div.actions { button.primary #start { (icon(Icon::Play)) (r.t("Run once", "Lancer une fois")) } }
            }
            @if !parameters.is_empty() { (upload(&shown, &parameters)) }
        }
    };
    Ok(Page::new(Section::Tasks, r.t("Run", "Lancer"), body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let TaskPage { task, .. } = TaskPage::unchanged(r)?;
    let given = |(_, Parameter { name, kind, value, lines, .. }): (String, Parameter)| {
        if !lines.is_empty() {
            return r.posted(&field_name(&name)).map(|all| (name, lea_core::lines::pack(all.lines())));
        }
        let posted = r.posted(&field_name(&name)).or((kind == ParameterKind::Tick).then_some("no"))?;
        // The form showed each text, so the person gives it by leaving it. Anything else that was left alone keeps the
        // task's own meaning: one tick may be set by a step and cleared by the next.
        let is_shown_text = matches!(kind, ParameterKind::Text | ParameterKind::Row) && value.is_some();
        (is_shown_text || posted != value.unwrap_or_default()).then(|| (name, posted.to_owned()))
    };
    let values = run::parameters(r.vault()?, &task.name)?.into_iter().filter_map(given).collect();
    let request = RunRequest { task: task.name.clone(), values, window: r.filled("window"), ..RunRequest::default() };
    // A wrong value is told beside its field, and not on the next page.
    run::dry_run(r.vault()?, &request.run_options())?;
    launch(r, request, &task)
}

pub fn launch(r: &Request, request: RunRequest, task: &Task) -> Result<Reply> {
    r.state.jobs.start(&r.state, Work::Run(request, task.steps.len()), None)?;
    Ok(Reply::redirect(r.link("/live", &[])))
}

pub fn field_name(parameter: &str) -> String {
    format!("={parameter}")
}

pub fn hands_off(r: &Request) -> &'static str {
    r.t(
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

pub fn window_choice(r: &Request, chosen: &str) -> Markup {
    let windows = super::record::open_windows(r).unwrap_or_default();
    let windows: Vec<_> = windows.into_iter().map(|window| (window.id.0.to_string(), window.title)).collect();
    let own = [("", r.t("As taught", "Celle de la démonstration"))];
    let options: Vec<_> = own.into_iter().chain(windows.iter().map(|(number, title)| (&**number, &**title))).collect();
    let label = r.t("Window", "Fenêtre");
    html! { @if !windows.is_empty() { label.field { span { (label) } (parts::choice("window", label, chosen, &options)) } } }
}

/// The run that stopped, when a person came back from it to change its values.
fn amended(r: &Request) -> Option<RunRequest> {
    let job = r.state.jobs.current().filter(|job| job.id == r.query("job"))?;
    if let Work::Run(request, _) = job.work { Some(request) } else { None }
}

fn field(
    shown: &TaskPage,
    index: usize,
    owner: &str,
    Parameter { name, kind, value, lines, .. }: &Parameter,
) -> Result<Markup> {
    let (r, id, field) = (shown.r, format!("value-{index}"), field_name(name));
    let earlier =
        amended(r).and_then(|request| request.values.into_iter().find(|(own, _)| own == name)).map(|(_, value)| value);
    let earlier = earlier.map(|all| lea_core::lines::unpack(&all).collect::<Vec<_>>().join("\n"));
    let value = if lines.is_empty() { value } else { &Some(lines.join("\n")) };
    let value = shown.posted(&field).or(earlier.as_deref()).or(value.as_deref()).unwrap_or_default();
    Ok(html! {
        @match kind {
            _ if !lines.is_empty() => {
                label.field { span { (name) (r.t(", one value a line", ", une valeur par ligne")) } textarea #(id) name=(field) rows="4" autocomplete="off" spellcheck="false" { "\n" (value) } }
            }
            ParameterKind::Tick => {
                @let is_on = if shown.posted("stamp").is_some() { r.field(&field) } else { value } == "yes";
                label.tick { input #(id) type="checkbox" name=(field) value="yes" checked[is_on]; span { (name) } }
            }
            ParameterKind::Secret => {
                @let is_stored = r.vault()?.secret(Some(owner), name)?.or(r.vault()?.secret(None, name)?).is_some();
                @let hint = if is_stored { r.t("The stored secret", "Le secret enregistré") } else { r.t("Used for this run only", "Pour cette exécution seulement") };
                label.field { span { (name) } input #(id) type="password" name=(field) placeholder=(hint) autocomplete="new-password"; }
            }
            _ => { label.field { span { (name) } (text_box(&shown.task, name, &id, &field, value)) } }
        }
    })
}

fn upload(shown: &TaskPage, parameters: &[(String, Parameter)]) -> Markup {
    let r = shown.r;
    html! {
        section.card.padded {
            h2 { (r.t("For each row of a file", "Pour chaque ligne d'un fichier")) }
            label.drop {
                span.medal { (icon(Icon::Upload)) }
                strong { (r.t("Drop a spreadsheet here, or choose one", "Déposez un tableau ici, ou choisissez-en un")) }
                small { "Excel (xlsx, xlsb, xls), LibreOffice (ods), CSV, TSV, HTML, JSON Lines" }
                input #file type="file" accept=".xlsx,.xlsm,.xlsb,.xls,.ods,.html,.htm,.csv,.tsv,.txt,.jsonl" data-to=(shown.link("/upload"))
                    data-limit=(MAX_UPLOAD_BYTES) data-too-large=(r.text(&too_large(MAX_UPLOAD_BYTES)))
                    data-reading=(r.t("Checking every row…", "Vérification de chaque ligne…"))
                    data-failed=(r.t("The file could not be sent. Is Léa still open?", "Le fichier n'a pas pu être envoyé. Léa est-elle encore ouverte ?"));
            }
            p #upload-state role="status" {}
            p.faint { (r.t(
                "You will see what she is about to enter before she starts. She looks for these column headers:",
                "Vous verrez ce qu'elle va saisir avant qu'elle commence. Elle cherche ces en-têtes de colonne :",
            )) }
            p.badges { @for (_, own) in parameters.iter().filter(|(_, own)| own.kind != ParameterKind::Secret) { span.chip { (own.name) } } }
        }
    }
}
