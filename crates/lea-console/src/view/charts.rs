//! Trends and shares, as SVG. Their colours come from the style sheet.

use super::parts::{row_tone, run_status};
use crate::figures::{Figures, Period};
use crate::view::Counts;
use crate::web::Request;
use chrono::NaiveDate;
use lea_core::Timeline;
use lea_core::{RowStatus, Thresholds, TrustRecord, msg};
use lea_store::RunRecord;
use maud::{Markup, html};
use std::collections::BTreeMap;

const WIDTH: f64 = 270.0;
const HEIGHT: f64 = 64.0;
const LATEST: usize = 16;
const MOST_OUTCOMES: u32 = 50;

type Days<'a> = &'a [(NaiveDate, Figures)];

pub fn periods(r: &Request, period: &Period) -> Markup {
    html! {
        nav.segments aria-label=(r.t("Period", "Période")) {
            @for days in Period::CHOICES {
                a href=(r.here(&[("days", &days.to_string())])) aria-current=[(days as usize == period.days()).then_some("true")] {
                    (days) (r.t(" days", " jours"))
                }
            }
        }
    }
}

/// Four figures for the period, each over its chart by day.
pub fn trends(r: &Request, period: &Period, runs: &[&RunRecord]) -> Markup {
    let (days, all) =
        (period.by_day(runs.iter().copied()), Figures::of(runs.iter().copied().filter(|run| period.holds(run))));
    let card = |name: &str, chart: Markup, words: &dyn Fn(&Figures) -> String| {
        let step = WIDTH / days.len() as f64;
        html! {
            section.card.trend {
                h3 { (name) }
                p.figure { (words(&all)) }
                svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } preserveAspectRatio="none" role="img"
                    aria-label={ (name) (r.t(", day by day", ", jour par jour")) } {
                    path.axis d={ "M0 " (HEIGHT) "H" (WIDTH) } {}
                    (chart)
                    @for (index, (day, figures)) in days.iter().enumerate() {
                        rect.day x=(round(index as f64 * step)) width=(round(step)) height=(HEIGHT) { title { (r.day(*day)) " · " (words(figures)) } }
                    }
                }
                p.ends { span { (r.day(days[0].0)) } span { (r.t("Today", "Aujourd'hui")) } }
            }
        }
    };
    let times = || days.iter().filter_map(|(_, day)| day.milliseconds);
    let worst = days.iter().filter_map(|(_, day)| day.success()).fold(80.0, f64::min);
    let slowest = times().max().unwrap_or(0).max(1) as f64 * 1.15;
    html! {
        div.trends {
            (card(r.t("Runs", "Exécutions"), bars(&days, "calm", |day| day.runs), &|day| r.count(day.runs)))
            (card(r.t("Success rate", "Taux de réussite"), line(&days, "good", (worst - 10.0, 102.0), Figures::success), &|day| r.percent(day.success())))
            (card(r.t("Median time", "Durée médiane"), line(&days, "calm", (0.0, slowest), |day| day.milliseconds.map(|time| time as f64)), &|day| r.duration(day.milliseconds)))
            (card("Corrections", bars(&days, "warn", |day| day.corrections), &|day| r.count(day.corrections)))
        }
    }
}

fn bars(days: Days, tone: &str, value: fn(&Figures) -> u64) -> Markup {
    let (step, most) = (WIDTH / days.len() as f64, days.iter().map(|(_, day)| value(day)).fold(4, u64::max));
    let bar = |(index, (_, day)): (usize, &(NaiveDate, Figures))| {
        let height = round((value(day) as f64 / most as f64 * HEIGHT).max(2.0));
        let (left, width) = (round((index as f64 + 0.17) * step), round(step * 0.66));
        (value(day) > 0).then(|| format!("M{left} {HEIGHT}v-{height}h{width}v{height}z"))
    };
    html! { path.bar.(tone) d=(days.iter().enumerate().filter_map(bar).collect::<String>()) {} }
}

fn line(days: Days, tone: &str, (low, high): (f64, f64), value: fn(&Figures) -> Option<f64>) -> Markup {
    let step = WIDTH / days.len() as f64;
    let point = |(index, (_, day)): (usize, &(NaiveDate, Figures))| {
        Some((round((index as f64 + 0.5) * step), round(HEIGHT * (high - value(day)?) / (high - low))))
    };
    curve(&days.iter().enumerate().filter_map(point).collect::<Vec<_>>(), tone)
}

fn curve(points: &[(f64, f64)], tone: &str) -> Markup {
    let (Some((left, _)), Some((right, last))) = (points.first(), points.last()) else { return html! {} };
    let path: String = points.iter().map(|(x, y)| format!("{x},{y} ")).collect();
    html! {
        path.area.(tone) d={ "M" (path) "V" (HEIGHT) "H" (left) "z" } {}
        path.line.(tone) d={ "M" (path) } {}
        path.line.dot.(tone) d={ "M" (right) "," (last) "h0" } {}
    }
}

/// Run after run, over a dotted line at the least that Autopilot needs.
pub fn confidence(r: &Request, TrustRecord { confidences, .. }: &TrustRecord, thresholds: &Thresholds) -> Markup {
    let (Some((_, first)), Some((_, last))) = (confidences.first(), confidences.last()) else { return html! {} };
    let least = thresholds.least_confidence.0;
    let low = confidences.iter().map(|(_, own)| *own).fold(least, f64::min) - 0.05;
    let (step, y) = (WIDTH / confidences.len() as f64, |share: f64| round(HEIGHT * (1.0 - share) / (1.0 - low)));
    let points: Vec<_> =
        (0..).zip(confidences).map(|(at, (_, own))| (round((f64::from(at) + 0.5) * step), y(*own))).collect();
    let [first_shown, last_shown] = [first, last].map(|share| r.share(Some(*share)));
    let label = msg!("Confidence, from {first_shown} to {last_shown}", "Confiance, de {first_shown} à {last_shown}");
    html! {
        svg.confidence viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } preserveAspectRatio="none" role="img" aria-label=(r.text(&label)) {
            path.axis.threshold d={ "M0 " (y(least)) "H" (WIDTH) } {}
            (curve(&points, if *last < least { "warn" } else { "calm" }))
        }
    }
}

/// `places` bars, the newest on the right. `tones` are those of false and true.
pub fn outcomes(outcomes: &[bool], places: u32, tones: [&str; 2]) -> Markup {
    let places = places.min(MOST_OUTCOMES);
    let tones = outcomes.iter().rev().map(|outcome| tones[usize::from(*outcome)]).chain(std::iter::repeat("none"));
    html! {
        svg.outcomes viewBox={ "0 0 " (places * 4 - 1) " 1" } preserveAspectRatio="none" aria-hidden="true" {
            @for (place, tone) in (0..places).rev().zip(tones) { rect.bar.(tone) x=(place * 4) width="3" height="1" {} }
        }
    }
}

pub fn progress(count: u32, goal: u32) -> Markup {
    html! {
        svg.shares viewBox={ "0 0 " (goal) " 1" } preserveAspectRatio="none" aria-hidden="true" {
            rect.bar.(if count < goal { "calm" } else { "good" }) width=(count.min(goal)) height="1" {}
        }
    }
}

/// One stroke for each of the latest runs, the newest on the right.
pub fn latest(r: &Request, runs: &[&RunRecord]) -> Markup {
    let tones = runs.iter().rev().map(|run| run_status(r, run).0).chain(std::iter::repeat("none"));
    let mut strokes: BTreeMap<&str, String> = BTreeMap::new();
    for (place, tone) in (0..LATEST).rev().zip(tones) {
        strokes.entry(tone).or_default().push_str(&format!("M{} 2v14", place * 6 + 2));
    }
    html! {
        svg.latest viewBox={ "0 0 " (LATEST * 6) " 18" } aria-hidden="true" {
            @for (tone, path) in strokes { path.(tone) d=(path) {} }
        }
    }
}

/// What is left of `total` stays empty.
pub fn shares(counts: &Counts, total: u64) -> Markup {
    let ended = counts.iter().filter(|(status, _)| **status > RowStatus::Running);
    split_bar(ended.map(|(status, count)| (row_tone(*status), *count)), total.max(counts.values().sum()))
}

/// Where a run's time went, if that is known.
pub fn timeline(r: &Request, timeline: Timeline) -> Markup {
    let parts = [
        ("good", r.t("The application", "L'application"), timeline.application),
        ("calm", r.t("Reading the screen", "Lecture de l'écran"), timeline.looking),
        ("warn", r.t("Keys and clicks", "Touches et clics"), timeline.typing),
        ("plain", r.t("Léa's safety waits", "Attentes de sûreté de Léa"), timeline.waiting),
    ];
    html! {
        @if timeline.total() > 0 {
            section.card.padded #time {
                h2 { (r.t("Where the time went", "Où est passé le temps")) }
                (split_bar(parts.iter().map(|(tone, _, time)| (*tone, *time)), timeline.total()))
                @for (tone, name, time) in parts { p.between { span.key.(tone) { (name) } (r.duration(Some(time))) } }
            }
        }
    }
}

/// Each part is a tone and an amount.
fn split_bar<'a>(parts: impl Iterator<Item = (&'a str, u64)>, total: u64) -> Markup {
    let mut start = 0.0;
    let parts = parts.map(|(tone, amount)| {
        let width = amount as f64 / total.max(1) as f64 * 1000.0;
        start += width;
        (tone, round(start - width), round(width))
    });
    html! {
        svg.shares viewBox="0 0 1000 1" preserveAspectRatio="none" aria-hidden="true" {
            @for (tone, x, width) in parts { rect.bar.(tone) x=(x) width=(width + 0.1) height="1" {} }
        }
    }
}

fn round(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}
