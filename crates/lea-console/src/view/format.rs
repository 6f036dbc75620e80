//! Numbers, times and sentences, as the reader's language writes them.

use crate::web::Request;
use chrono::{DateTime, Datelike, Local, NaiveDate};
use lea_core::{Message, msg};
use maud::{Markup, html};

const NOTHING: &str = "–";

impl Request {
    pub fn count(&self, count: u64) -> String {
        let digits = count.to_string();
        let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
        groups.collect::<Vec<_>>().join(self.t(",", "\u{202f}"))
    }

    /// `one` and `many` are the noun, each in English then French.
    pub fn counted(&self, count: u64, one: [&'static str; 2], many: [&'static str; 2]) -> String {
        let [english, french] = [if count == 1 { one[0] } else { many[0] }, if count <= 1 { one[1] } else { many[1] }];
        format!("{} {}", self.count(count), self.t(english, french))
    }

    pub fn rows(&self, count: u64) -> String {
        self.counted(count, ["row", "ligne"], ["rows", "lignes"])
    }

    pub fn percent(&self, share: Option<f64>) -> String {
        let written =
            |share: f64| format!("{}{}", share.to_string().replace('.', self.t(".", ",")), self.t("%", "\u{202f}%"));
        share.map_or(NOTHING.into(), written)
    }

    /// `share` runs from 0 to 1. It is rounded down, so that it never reads as a threshold that it misses.
    pub fn share(&self, share: Option<f64>) -> String {
        self.percent(share.map(|share| (share * 100.0 + 1e-9).floor()))
    }

    pub fn duration(&self, milliseconds: Option<u64>) -> String {
        let text = match milliseconds {
            None => NOTHING.into(),
            Some(time @ ..1000) => format!("{time} ms"),
            Some(time @ ..10_000) => format!("{}{}{} s", time / 1000, self.t(".", ","), time % 1000 / 100),
            Some(time @ ..90_000) => format!("{} s", time / 1000),
            Some(time @ ..5_400_000) => format!("{} min", time.div_ceil(60_000)),
            Some(time) => format!("{} h {:02}", time / 3_600_000, time / 60_000 % 60),
        };
        text.replace(' ', "\u{a0}")
    }

    pub fn day(&self, day: NaiveDate) -> String {
        let months = self.t(
            "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
            "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
        );
        format!("{} {}", day.day(), months.split(' ').nth(day.month0() as usize).unwrap_or_default())
    }

    /// `seconds` count from 1970.
    pub fn date(&self, seconds: i64) -> String {
        let day = local(seconds).date_naive();
        format!("{} {}", self.day(day), day.year())
    }

    pub fn time(&self, seconds: i64) -> String {
        format!("{}, {}", self.date(seconds), local(seconds).format("%H:%M:%S"))
    }

    pub fn ago(&self, seconds: i64) -> Markup {
        let (time, now) = (local(seconds), Local::now());
        let (hour, minutes) = (time.format("%H:%M"), (now - time).num_minutes());
        let words = match (now.date_naive() - time.date_naive()).num_days() {
            _ if minutes == 0 => msg!("Just now", "À l'instant"),
            _ if (1..60).contains(&minutes) => msg!("{minutes} min ago", "Il y a {minutes} min"),
            0 => msg!("Today, {hour}", "Aujourd'hui, {hour}"),
            1 => msg!("Yesterday, {hour}", "Hier, {hour}"),
            _ => Message::untranslated(format!("{}, {hour}", self.day(time.date_naive()))),
        };
        html! { time title=(self.time(seconds)) { (self.text(&words)) } }
    }

    /// What stands between guillemets becomes a quotation, and between backticks code.
    pub fn say(&self, message: &Message) -> Markup {
        let (mut rest, mut parts) = (message.text(self.language), Vec::new());
        while let Some((before, (quoted, after))) =
            rest.split_once("« ").and_then(|(a, b)| Some((a, b.split_once(" »")?)))
        {
            parts.push((before, Some(quoted)));
            rest = after;
        }
        parts.push((rest, None));
        html! {
            @for (plain, quoted) in parts {
                @if plain.matches('`').count() % 2 == 1 { (plain) } @else {
                    @for (index, piece) in plain.split('`').enumerate() {
                        @if index % 2 == 1 { code { (piece) } } @else { (piece) }
                    }
                }
                @if let Some(quoted) = quoted { q { (quoted) } }
            }
        }
    }
}

fn local(seconds: i64) -> DateTime<Local> {
    DateTime::from_timestamp(seconds, 0).unwrap_or_default().into()
}
