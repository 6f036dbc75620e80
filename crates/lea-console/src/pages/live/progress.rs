//! How far a job has gone.

use crate::frontend::RunKind;
use crate::job::{Job, Work};
use crate::pages::{batch, batches, record};
use crate::view::{Icon, advice, charts, parts, pictures};
use crate::web::Request;
use lea_app::record::Lesson;
use lea_core::{RowStatus, msg};
use maud::{Markup, html};

pub fn gauge(r: &Request, job: &Job) -> Markup {
    let (Work::Run(request, steps), log) = (&job.work, &job.log) else { return html! {} };
    let (step, left) = (log.step.min(*steps), log.seconds_left.filter(|left| *left > 0 && job.ending.is_none()));
    html! {
        @if let Some(total) = log.plan.as_ref().map(|plan| plan.total) {
            div.between {
                p { span.figure { (r.count(log.rows_ended())) } (r.t(" of ", " sur ")) (r.rows(total)) }
                @if let Some(left) = left.map(|left| r.duration(Some(left.max(10) * 1000))) {
                    p #time-left { (r.text(&msg!("About {left} left", "Encore {left} environ"))) }
                }
            }
            (charts::shares(&log.counts, total))
            p.badges { (batches::legend(r, &batches::completed(log.counts.clone(), total))) }
        } @else if request.data.is_none() && !job.sent_nothing && matches!(request.kind, RunKind::Whole | RunKind::Trial) {
            p { (r.t("Step ", "Étape ")) span.figure { (step) } (r.t(" of ", " sur ")) (steps) }
            (charts::shares(&[(RowStatus::Done, step as u64)].into(), *steps as u64))
        }
    }
}

pub fn details(r: &Request, job: &Job) -> Markup {
    let log = &job.log;
    html! {
        @for warning in &log.warnings { (parts::callout("warn", Icon::Alert, html! { p { (advice::warning(r, warning)) } })) }
        @for note in &log.notes { (parts::callout("calm", Icon::Wrench, html! { p.lines { (advice::show(r, note)) } })) }
        @if let Some((png, found)) = job.ending.as_ref().and_then(|ending| ending.outline.as_ref()) {
            section.card.padded {
                @let label = r.t("What she would have pressed", "Ce sur quoi elle aurait appuyé");
                h2 { (label) }
                (pictures::screen(png, *found, label))
            }
        }
        @if job.lesson() == Some(Lesson::NewTask) && job.ending.is_none() { (record::tips(r)) }
        @if !log.rows.is_empty() {
            section.card {
                div.toolbar { h2 { (r.t("Latest rows", "Dernières lignes")) } }
                (batch::table(r, job.task(), &log.rows, false))
            }
        } @else if !log.steps.is_empty() {
            ol.card.timeline { @for (mark, words) in &log.steps {
                @if let Some(mark) = mark { li { (parts::mark(r, *mark)) p { (r.say(words)) } } } @else { (parts::remark(r, words)) }
            } }
        }
    }
}
