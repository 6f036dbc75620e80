//! An uploaded file, before its first row goes in: where each value comes from, and every row.

use super::batch::{shortened, value_of};
use super::fields;
use super::start::{hands_off, launch};
use super::task::TaskPage;
use crate::frontend::RunRequest;
use lea_app::rows::{self, ColumnChoice, Plan, Preview, PreviewRow, Source};
use lea_app::{Ticks, Values, run};

use crate::state::{Draft, locked, random_word};
use crate::view::{Icon, Page, Section, advice, icon, parts};
use crate::web::{Reply, Request};
use lea_core::{Error, ParameterKind, Remedy, Result, msg};
use maud::{Markup, html};

/// Answers with the address to go to.
pub fn upload(r: &Request) -> Result<Reply> {
    let shown = TaskPage::load(r)?;
    let data = Some(lea_sheets::Source::Memory { name: r.query("file").into(), bytes: r.body[..].into() });
    keep_draft(r, RunRequest { task: shown.task.name.clone(), data, ..RunRequest::default() })?;
    Ok(Reply::text(shown.link("/preview")))
}

pub fn show(r: &Request) -> Result<Page> {
    let shown = TaskPage::load(r)?;
    let trail = Some((shown.link("/start"), r.t("Choose another file", "Choisir un autre fichier")));
    let Some(draft) = draft_of(&shown) else {
        let title = r.t("No file is waiting", "Aucun fichier n'attend");
        let lead = r.t("It was started, or another took its place.", "Il a été lancé, ou un autre a pris sa place.");
        return Ok(Page::new(Section::Tasks, title, parts::heading(trail, title, lead, html! {})));
    };
    let (file, name) =
        (draft.request.data.as_ref().map(lea_sheets::Source::name).unwrap_or_default(), &shown.task.name);
    let lead =
        r.say(&msg!("For « {name} ». Nothing has been entered yet.", "Pour « {name} ». Rien n'est encore saisi."));
    let body = html! {
        (parts::heading(trail, &file, lead, html! {}))
        @match &draft.preview {
            Ok(preview) => {
                @for remark in &preview.plan.remarks { (parts::callout("calm", Icon::Info, html! { p { (advice::show(r, remark)) } })) }
                (go_ahead(&shown, &draft, &preview.plan))
                (options(&shown, &draft))
                @if preview.plan.due > 0 { (rows_to_enter(r, &draft, preview)?) }
            }
            Err(error) => {
                (parts::problem(r, error))
                (answers(&shown, &draft, error))
                (options(&shown, &draft))
            }
        }
    };
    Ok(Page::new(Section::Tasks, r.t("Preview", "Aperçu"), body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let shown = TaskPage::unchanged(r)?;
    let Draft { request, preview, .. } =
        draft_of(&shown).filter(|draft| draft.id == r.field("draft")).ok_or_else(Request::stale)?;
    if r.field("do") == "start" {
        let reply = preview.and_then(|_| {
            launch(r, RunRequest { keep_going: r.filled("keep_going").is_some(), ..request }, &shown.task)
        })?;
        *locked(&r.state.draft) = None;
        return Ok(reply);
    } else if let Some(answer) = r.filled("answer") {
        keep_draft(r, answered(request, &answer, &preview.err().ok_or_else(Request::stale)?)?)?;
        return Ok(Reply::redirect(r.here(&[])));
    }
    let (mut values, mut columns) = (Values::new(), Values::new());
    for (_, own) in run::parameters(r.vault()?, &request.task)? {
        let earlier = request.values.iter().find(|(name, _)| *name == own.name && own.kind == ParameterKind::Secret);
        let typed = fields::posted_text(r, &fields::name_of(&own.name)).filter(|value| !value.is_empty());
        match r.posted(&picker_name(&own.name)).filter(|header| !header.is_empty()) {
            Some(header) => columns.push((own.name, header.to_owned())),
            None => values.extend(typed.map(|value| (own.name.clone(), value.to_owned())).or(earlier.cloned())),
        }
    }
    let [window, sheet, batch, key, again] = ["window", "sheet", "batch", "key", "again"].map(|name| r.filled(name));
    // With other options, an answer may be to another question.
    keep_draft(
        r,
        RunRequest { values, columns, window, sheet, batch, key, again: again.is_some(), file_is: None, ..request },
    )?;
    Ok(Reply::redirect(r.here(&[])))
}

pub fn keep_draft(r: &Request, request: RunRequest) -> Result<()> {
    let (vault, run, options) =
        (r.vault()?, request.run_options(), request.batch_options().ok_or_else(Request::stale)?);
    let (preview, columns) = (
        rows::preview(vault, &run, &options, 0..parts::PAGE_SIZE),
        rows::columns(vault, &run, &options).unwrap_or_default(),
    );
    *locked(&r.state.draft) = Some(Draft { id: random_word()?, request, preview, columns });
    Ok(())
}

fn picker_name(parameter: &str) -> String {
    format!("@{parameter}")
}

fn draft_of(shown: &TaskPage) -> Option<Draft> {
    locked(&shown.r.state.draft).clone().filter(|draft| draft.request.task == shown.task.name)
}

/// A button for each answer, if `error` is a question about the file.
fn answers(shown: &TaskPage, draft: &Draft, error: &Error) -> Markup {
    let r = shown.r;
    let answers = match error.next.remedies.last() {
        Some(Remedy::SayWhatFileIs { choices }) => {
            choices.iter().map(|own| (own.to_string(), own.in_words())).collect()
        }
        Some(Remedy::ChooseColumn { header, taught, .. }) => vec![
            ("column".into(), msg!("Use the column « {header} »", "Utiliser la colonne « {header} »")),
            ("taught".into(), msg!("Give every row « {taught} »", "Donner « {taught} » à toutes les lignes")),
        ],
        _ => return html! {},
    };
    html! {
        form.card.padded method="post" action=(r.here(&[])) {
            (shown.stamp()) (parts::hidden("draft", &draft.id))
            h2 { (r.t("What should she do?", "Que doit-elle faire ?")) }
            div.actions { @for (answer, words) in &answers { button #{ "answer-" (answer) } name="answer" value=(answer) { (r.say(words)) } } }
        }
    }
}

fn answered(mut request: RunRequest, answer: &str, question: &Error) -> Result<RunRequest> {
    match (question.next.remedies.last().cloned(), answer) {
        (Some(Remedy::ChooseColumn { parameter, header, .. }), "column") => request.columns.push((parameter, header)),
        (Some(Remedy::ChooseColumn { parameter, taught, .. }), "taught") => request.values.push((parameter, taught)),
        _ => request.file_is = Some(answer.parse().map_err(|_| Request::stale())?),
    }
    Ok(request)
}

fn go_ahead(shown: &TaskPage, draft: &Draft, Plan { batch, total, due, .. }: &Plan) -> Markup {
    let (r, rows, skipped) = (shown.r, shown.r.rows(*due), shown.r.rows(total.saturating_sub(*due)));
    html! {
        form.card.padded.launch method="post" action=(r.here(&[])) {
            (shown.stamp()) (parts::hidden("draft", &draft.id)) (parts::hidden("do", "start"))
            div {
                p.figure { @if *due == 0 { (r.t("Nothing is left to enter", "Il ne reste rien à saisir")) } @else { (rows) (r.t(" to enter", " à saisir")) } }
                @if total > due {
                    p {
                        (r.text(&msg!("Skipped, as dealt with earlier: {skipped}. ", "Déjà traité, donc ignoré : {skipped}. ")))
                        a href=(r.link("/batch", &[("task", &shown.task.name), ("batch", batch)])) { (r.t("See the batch", "Voir le lot")) }
                    }
                }
                @if draft.request.again { p { (parts::badge("warn", r.t("Rows entered earlier will go in again", "Les lignes déjà saisies le seront de nouveau"))) } }
                @if *due > 0 { p.faint { (hands_off(r, &shown.task.name)) } }
            }
            @if *due > 0 {
                div {
                    (parts::tick(
                        "keep_going",
                        draft.request.keep_going,
                        r.t("Pass over refused rows", "Passer les lignes refusées"),
                        r.t("She lists them, instead of waiting for you.", "Elle les note, au lieu de vous attendre."),
                    ))
                    button.primary #start { (icon(Icon::Play)) (r.t("Enter ", "Saisir ")) (rows) }
                }
            }
        }
    }
}

/// With every value, wherever it comes from.
fn rows_to_enter(r: &Request, Draft { request, .. }: &Draft, first: &Preview) -> Result<Markup> {
    let ((range, pager), plan) = (parts::pager(r, first.plan.due as usize), &first.plan);
    let options = request.batch_options().ok_or_else(Request::stale)?;
    let rows = if range.start == 0 {
        first.rows.clone()
    } else {
        rows::preview(r.vault()?, &request.run_options(), &options, range)?.rows
    };
    let computed: Vec<&String> = rows.iter().take(1).flat_map(|row| &row.computed).map(|(name, _)| name).collect();
    let ticks = Ticks::of_task(r.vault()?, &plan.task);
    let value = |row: &PreviewRow, name: &str, source: &Source| match source {
        Source::Column { .. } if row.values.iter().any(|(own, _)| own == name) => {
            r.text(&ticks.in_words(name, value_of(&row.values, name)))
        }
        Source::Given(Some(value)) | Source::Taught(value) => r.text(&ticks.in_words(name, value)),
        _ => "•••".into(),
    };
    Ok(html! {
        section.card {
            div.toolbar { h2 { (r.t("The rows, as she will type them", "Les lignes, telles qu'elle les tapera")) } }
            div.scroll #rows tabindex="0" {
                table {
                    thead {
                        tr {
                            th.number.slim { (r.t("Line", "Ligne")) }
                            @for (name, source) in &plan.sources { th { (name) small { (origin(r, source)) } } }
                            @for name in &computed { th { (name) small { (r.t("Worked out", "Calculé")) } } }
                        }
                    }
                    tbody {
                        @for row in &rows {
                            tr {
                                td.number.faint { (row.line) }
                                @for (name, source) in &plan.sources { td.cell { (shortened(&value(row, name, source))) } }
                                @for name in &computed { td.cell { (shortened(value_of(&row.computed, name))) } }
                            }
                        }
                    }
                }
            }
            (pager)
        }
    })
}

fn origin(r: &Request, source: &Source) -> Markup {
    html! {
        @match source {
            Source::Column { letters, .. } => { (r.t("Column ", "Colonne ")) (letters) }
            Source::Given(_) => (r.t("Every row", "Toutes les lignes")),
            Source::Taught(_) => (parts::badge("warn", r.t("No column: as taught", "Sans colonne : valeur apprise"))),
            Source::Secret => (r.t("Its secret", "Son secret")),
        }
    }
}

fn picker(
    shown: &TaskPage,
    draft: &Draft,
    index: usize,
    ColumnChoice { parameter, header, suggestion }: &ColumnChoice,
) -> Markup {
    let (r, name, field) = (shown.r, &parameter.name, fields::name_of(&parameter.name));
    // A file that can start as it is must show what it would do.
    let chosen = header.as_ref().or(suggestion.as_ref().filter(|_| draft.preview.is_err()));
    let (id, given) = (format!("value-{index}"), value_of(&draft.request.values, name));
    let is_taught = parameter.constant || matches!(parameter.kind, ParameterKind::Tick | ParameterKind::Option);
    let taught = [("", r.t("As taught", "Valeur apprise"))];
    html! {
        div.match {
            label for={ "column-" (index) } {
                (name) " "
                @if header.is_none() && chosen.is_some() { (parts::badge("warn", r.t("Suggested", "Suggérée"))) }
            }
            span.with-other {
                select #{ "column-" (index) } name=(picker_name(name)) {
                    option.other value="" { (r.t("The same for every row", "La même pour toutes les lignes")) }
                    @for own in &draft.columns.headers { option value=(own) selected[Some(own) == chosen] { (own) } }
                }
                @match parameter.kind {
                    ParameterKind::Secret => {
                        input #(id) type="password" name=(field) aria-label=(name) placeholder=(r.t("Its secret", "Son secret")) autocomplete="new-password";
                    }
                    ParameterKind::Tick => span.with-other {
                        (parts::choice(&field, name, given, &[taught[0], ("yes", r.t("Yes", "Oui")), ("no", r.t("No", "Non"))]))
                    },
                    _ if !parameter.options.is_empty() => span.with-other {
                        @let value = if given.is_empty() { parameter.value.as_deref().unwrap_or_default() } else { given };
                        (fields::value_box(r, &shown.task, parameter, (&id, &field), value))
                    },
                    _ => { input #(id) name=(field) value=(given) aria-label=(name) placeholder=[parameter.value.as_ref().filter(|_| is_taught)] autocomplete="off"; }
                }
            }
        }
    }
}

fn options(shown: &TaskPage, draft: &Draft) -> Markup {
    let (r, Draft { id, request, columns, preview }) = (shown.r, draft);
    let text = |name, label, hint, value: &Option<String>| {
        parts::text_field(r, name, label, value.as_deref().unwrap_or_default(), hint)
    };
    let none = [("", r.t("None: all the values", "Aucune : toutes les valeurs"))];
    let keys: Vec<_> = none.into_iter().chain(columns.headers.iter().map(|own| (&**own, &**own))).collect();
    html! {
        form.card.padded #options method="post" action=(r.here(&[("page", "")])) {
            (shown.stamp())
            (parts::hidden("draft", id))
            div.columns {
                @if !columns.choices.is_empty() {
                    div.narrow {
                        h2 { (r.t("Where each value comes from", "D'où vient chaque valeur")) }
                        @for (index, choice) in columns.choices.iter().enumerate() { (picker(shown, draft, index, choice)) }
                    }
                }
                div.narrow {
                    h2 { "Options" }
                    div.pair {
                        (parts::choice_field("key", r.t("Key column", "Colonne clé"), request.key.as_deref().unwrap_or_default(), &keys))
                        (text("sheet", r.t("Sheet", "Feuille"), r.t("The one that fits", "Celle qui convient"), &request.sheet))
                        (text("batch", r.t("Batch", "Lot"), r.t("The file's name", "Le nom du fichier"), &request.batch))
                        (fields::window_choice(r, request.window.as_deref().unwrap_or_default()))
                    }
                    (parts::tick("again", request.again, r.t("Start afresh", "Repartir de zéro"), r.t(
                        "Enters again the rows that already went in.",
                        "Ressaisit aussi les lignes déjà saisies."
                    )))
                }
            }
            div.actions {
                button.primary[preview.is_err()] #apply { (r.t("Apply and check again", "Appliquer et revérifier")) }
                small { (r.t(
                    "The task remembers the columns for the next file like this one.",
                    "La tâche retient les colonnes pour le prochain fichier semblable."
                )) }
            }
        }
    }
}
