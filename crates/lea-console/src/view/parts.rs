//! Small pieces that several pages share.

use super::{Icon, advice, icon};
use crate::figures::was_cut_short;
use crate::web::{Request, too_large, upload_limit};
use lea_core::{Error, Message, RowStatus, StepStatus};
use lea_store::{RunRecord, RunStatus};
use maud::{Markup, Render, html};
use std::ops::Range;

pub const PAGE_SIZE: usize = 50;

/// `trail` leads back to the page above, as (address, name).
pub fn heading(trail: Option<(String, &str)>, title: impl Render, lead: impl Render, actions: Markup) -> Markup {
    html! {
        @if let Some((address, name)) = trail { a.back href=(address) { (icon(Icon::Left)) span { (name) } } }
        header.heading { div { h1 { (title) } p.lead { (lead) } } div.actions { (actions) } }
    }
}

/// `tone` is a class: `good`, `warn`, `bad` or `calm`.
pub fn callout(tone: &str, drawing: Icon, body: Markup) -> Markup {
    html! { div.callout.(tone) { (icon(drawing)) div { (body) } } }
}

pub fn problem(r: &Request, error: &Error) -> Markup {
    html! { div role="alert" { (callout("bad", Icon::Alert, explanation(r, error))) } }
}

/// For a page that follows something. The script shows it when it gets no answer.
pub fn lost(r: &Request) -> Markup {
    let text = r.t("The console no longer answers. Start Léa again.", "La console ne répond plus. Relancez Léa.");
    html! { p #lost.callout.bad role="alert" hidden { (text) } }
}

pub fn explanation(r: &Request, error: &Error) -> Markup {
    html! { p.lines { strong { (r.say(&error.cause)) } } p.lines { (advice::show(r, &error.next)) } }
}

pub fn empty(drawing: Icon, title: &str, text: &str, action: Markup) -> Markup {
    html! { div.empty { span.medal { (icon(drawing)) } h2 { (title) } p { (text) } (action) } }
}

pub fn no_match(r: &Request, everything: String) -> Markup {
    let action = html! { a.button href=(everything) { (r.t("Show everything", "Tout afficher")) } };
    let text = r.t("Try other words, or fewer filters.", "Essayez d'autres mots, ou moins de filtres.");
    empty(Icon::Search, r.t("Nothing matches", "Aucun résultat"), text, action)
}

pub fn hidden(name: &str, value: impl Render) -> Markup {
    html! { input type="hidden" name=(name) value=(value); }
}

/// A drop-down list of (value, words).
pub fn choice(name: &str, label: &str, chosen: &str, options: &[(&str, &str)]) -> Markup {
    html! {
        select #(name) name=(name) aria-label=(label) {
            @for (value, words) in options { option value=(value) selected[*value == chosen] { (words) } }
        }
    }
}

pub fn search(r: &Request, label: &str) -> Markup {
    html! {
        label.search { (icon(Icon::Search)) input #q type="search" name="q" value=(r.query("q")) placeholder=(label) aria-label=(label); }
    }
}

pub fn filters(r: &Request, controls: Markup) -> Markup {
    html! {
        form.filters role="search" action=(r.path) {
            (hidden("token", &r.state.token)) (controls) button #filter { (r.t("Filter", "Filtrer")) }
        }
    }
}

pub fn downloads(r: &Request, label: &str) -> Markup {
    html! {
        span.joined {
            a.button #xlsx href=(r.here(&[("export", "xlsx")])) download { (icon(Icon::Download)) (label) }
            a.button #csv href=(r.here(&[("export", "csv")])) download { "CSV" }
        }
    }
}

/// The part of `all` that the address asks for, and the links to the others.
pub fn paged<'a, T>(r: &Request, all: &'a [T]) -> (&'a [T], Markup) {
    let (shown, links) = pager(r, all.len());
    (&all[shown], links)
}

/// The same, among `count` things that are not at hand.
pub fn pager(r: &Request, count: usize) -> (Range<usize>, Markup) {
    let last = count.saturating_sub(1) / PAGE_SIZE + 1;
    let page = r.query("page").parse().unwrap_or(1).clamp(1, last);
    let (start, end) = ((page - 1) * PAGE_SIZE, count.min(page * PAGE_SIZE));
    let to = |page: usize| r.here(&[("page", &page.to_string())]);
    let [first, end_shown, total] = [start + 1, end, count].map(|count| r.count(count as u64));
    let links = html! {
        @if last > 1 {
            nav.pager aria-label="Pages" {
                span { (first) "–" (end_shown) (r.t(" of ", " sur ")) (total) }
                @if page > 1 { a.button.small href=(to(page - 1)) rel="prev" { (icon(Icon::Left)) (r.t("Previous", "Précédent")) } }
                @if page < last { a.button.small href=(to(page + 1)) rel="next" { (r.t("Next", "Suivant")) (icon(Icon::Right)) } }
            }
        }
    };
    (start..end, links)
}

pub fn badge(tone: &str, words: impl Render) -> Markup {
    html! { span.badge.(tone) { (words) } }
}

/// Its tone, and its name.
pub fn run_status(r: &Request, run: &RunRecord) -> (&'static str, &'static str) {
    match run.status {
        _ if was_cut_short(run) => ("plain", r.t("Interrupted", "Interrompue")),
        RunStatus::Done => ("good", r.t("Done", "Terminée")),
        RunStatus::Failed => ("bad", r.t("Failed", "En erreur")),
        RunStatus::Stopped | RunStatus::Interrupted => ("bad", r.t("Stopped", "Arrêtée")),
    }
}

pub fn run_badge(r: &Request, run: &RunRecord) -> Markup {
    let (tone, name) = run_status(r, run);
    badge(tone, name)
}

pub fn row_tone(status: RowStatus) -> &'static str {
    match status {
        RowStatus::Done => "good",
        RowStatus::Refused => "bad",
        RowStatus::Uncertain => "warn",
        RowStatus::Running => "calm",
        RowStatus::Pending | RowStatus::Dropped => "plain",
    }
}

pub fn row_badge(r: &Request, status: RowStatus) -> Markup {
    html! { span.badge.(row_tone(status)) { span.capital { (r.text(&status.in_words())) } } }
}

pub fn mark(r: &Request, mark: StepStatus) -> Markup {
    let (tone, drawing, name) = match mark {
        StepStatus::Verified => ("good", Icon::Check, r.t("Its effect was seen", "Son effet a été vu")),
        StepStatus::AlreadyDone => ("good", Icon::Equal, r.t("It was already so", "C'était déjà fait")),
        StepStatus::Unverified => ("warn", Icon::Question, r.t("Its effect was not seen", "Son effet n'a pas été vu")),
        StepStatus::Failed => ("bad", Icon::Cross, r.t("Refused or contradicted", "Refusée ou contredite")),
        StepStatus::Skipped => ("plain", Icon::Dash, r.t("Left out", "Ignorée")),
    };
    html! { span.mark.(tone) role="img" aria-label=(name) title=(name) { (icon(drawing)) } }
}

/// One line of a timeline.
pub fn remark(r: &Request, remark: &Message) -> Markup {
    html! { li.faint { span.mark.calm { (icon(Icon::Info)) } p { (r.say(remark)) } } }
}

/// A button that asks before it sends `form`, whose own button is `label` too.
pub fn confirmed(r: &Request, id: &str, label: &str, question: Markup, form: Markup) -> Markup {
    html! {
        button.danger #(id) type="button" popovertarget={ (id) "-question" } { (icon(Icon::Trash)) (label) }
        form.question #{ (id) "-question" } popover role="alertdialog" aria-label=(label) method="post" action=(r.here(&[])) {
            (question) (form)
            div.actions {
                button type="button" popovertarget={ (id) "-question" } popovertargetaction="hide" autofocus { (r.t("Cancel", "Annuler")) }
                button.danger.primary #{ (id) "-yes" } { (label) }
            }
        }
    }
}

pub fn tick(name: &str, is_on: bool, label: &str, hint: &str) -> Markup {
    html! { label.tick { input #(name) type="checkbox" name=(name) value="yes" checked[is_on]; span { (label) small { (hint) } } } }
}

/// A labelled box, which shows again what a refused form held.
pub fn text_field(r: &Request, name: &str, label: &str, value: &str, hint: &str) -> Markup {
    html! {
        label.field {
            span { (label) }
            input #(name) name=(name) value=(r.posted(name).unwrap_or(value)) placeholder=(hint) autocomplete="off";
        }
    }
}

pub fn choice_field(name: &str, label: &str, chosen: &str, options: &[(&str, &str)]) -> Markup {
    html! { label.field { span { (label) } (choice(name, label, chosen, options)) } }
}

/// Where a file is dropped or chosen. It is sent at once, with `query`, whose `for` says what it is.
pub fn file_drop(r: &Request, id: &str, query: &[(&str, &str)], endings: Option<&str>, words: Markup) -> Markup {
    let limit = upload_limit(query.iter().find(|(name, _)| *name == "for").map_or("", |(_, kind)| kind));
    html! {
        label.drop {
            span.medal { (icon(Icon::Upload)) }
            (words)
            input #(id) type="file" accept=[endings] data-to=(r.link("/upload", query))
                data-limit=(limit) data-too-large=(r.text(&too_large(limit)))
                data-reading=(r.t("Reading the file…", "Lecture du fichier…"))
                data-failed=(r.t(
                    "The file could not be sent. Is Léa still open?",
                    "Le fichier n'a pas pu être envoyé. Léa est-elle encore ouverte ?"
                ));
        }
        p.upload-state role="status" {}
    }
}
