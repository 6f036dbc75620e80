//! How far a job has gone.

use crate::job::{Job, Work};
use crate::pages::{batch, batches, record};
use crate::view::{Icon, charts, parts};
use crate::web::Visit;
use lea_core::{RowStatus, msg};
use maud::{Markup, html};

pub fn gauge(v: &Visit, job: &Job) -> Markup {
    let (Work::Run(order, steps), heard) = (&job.work, &job.heard) else { return html! {} };
    let (step, left) = (heard.step.min(*steps), heard.seconds_left.filter(|left| *left > 0 && job.ending.is_none()));
    html! {
        @if let Some(total) = heard.plan.as_ref().map(|plan| plan.total) {
            div.between {
                p { span.figure { (v.count(heard.rows_ended())) } (v.t(" of ", " sur ")) (v.rows(total)) }
                @if let Some(left) = left.map(|left| v.duration(Some(left.max(10) * 1000))) {
                    p #time-left { (v.text(&msg!("About {left} left", "Encore {left} environ"))) }
                }
            }
            (charts::shares(&heard.counts, total))
            p.badges { (batches::legend(v, &batches::completed(heard.counts.clone(), total))) }
        } @else if order.data.is_none() && !job.sent_nothing {
            p { (v.t("Step ", "Étape ")) span.figure { (step) } (v.t(" of ", " sur ")) (steps) }
            (charts::shares(&[(RowStatus::Done, step as u64)].into(), *steps as u64))
        }
    }
}

pub fn details(v: &Visit, job: &Job) -> Markup {
    let heard = &job.heard;
    html! {
        @for warning in &heard.warnings { (parts::callout("warn", Icon::Alert, html! { p { (v.say(warning)) } })) }
        @if matches!(job.work, Work::Record(_)) && !job.teaches_reset() && job.ending.is_none() { (record::tips(v)) }
        @if !heard.rows.is_empty() {
            section.card {
                div.toolbar { h2 { (v.t("Latest rows", "Dernières lignes")) } }
                (batch::table(v, &heard.rows, false))
            }
        } @else if !heard.steps.is_empty() {
            ol.card.timeline { @for (mark, words) in &heard.steps {
                @if let Some(mark) = mark { li { (parts::mark(v, *mark)) p { (v.say(words)) } } } @else { (parts::remark(v, words)) }
            } }
        }
    }
}
