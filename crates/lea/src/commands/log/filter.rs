//! Which entries of the log are wanted.

use crate::locale::tr;
use chrono::{DateTime, Local, NaiveDate, NaiveDateTime, TimeDelta};
use lea_core::text::one_line;
use lea_core::{Code, Error, Result, msg};
use lea_store::LogFilter;

#[derive(clap::Args)]
pub struct Filter {
    #[arg(long, value_name = tr("NAME", "NOM"), help = tr("Only this task's entries", "Seulement celles de cette tâche"))]
    task: Option<String>,

    #[arg(long, value_name = tr("TIME", "MOMENT"), help = tr(
        "From this time on: 2026-03-01, \"2026-03-01 14:30\", or so long ago, as 30m, 2h, 7d",
        "À partir de ce moment : 2026-03-01, \"2026-03-01 14:30\", ou il y a 30m, 2h, 7j",
    ))]
    since: Option<String>,

    #[arg(long, value_name = tr("TIME", "MOMENT"), help = tr(
        "Up to this time; a day counts whole",
        "Jusqu'à ce moment ; un jour compte en entier",
    ))]
    until: Option<String>,
}

impl Filter {
    pub fn compile(&self) -> Result<LogFilter> {
        let now = Local::now();
        let read = |text: &Option<String>| {
            text.as_deref().map(|text| span(text, now).ok_or_else(|| bad_time(text))).transpose()
        };
        let (since, until) = (read(&self.since)?.map(|(start, _)| start), read(&self.until)?.map(|(_, end)| end));
        Ok(LogFilter { task: self.task.clone(), since, until, words: String::new() })
    }
}

/// The milliseconds at which the day, minute or second that `text` names starts and ends.
fn span(text: &str, now: DateTime<Local>) -> Option<(i64, i64)> {
    let (text, local) = (text.trim(), |time: NaiveDateTime| {
        time.and_local_timezone(Local).earliest().map(|time| time.timestamp_millis())
    });
    if let Ok(time) = DateTime::parse_from_rfc3339(text) {
        return Some((time.timestamp_millis(), time.timestamp_millis() + if text.contains('.') { 1 } else { 1000 }));
    }
    for day in ["%Y-%m-%d", "%d/%m/%Y"] {
        if let Some(date) = NaiveDate::parse_from_str(text, day).ok().filter(|date| *date > NaiveDate::default()) {
            return local(date.into()).zip(local(date.succ_opt()?.into()));
        }
        for (hour, length) in [("%H:%M", 60_000), ("%H:%M:%S", 1000)] {
            if let Ok(time) = NaiveDateTime::parse_from_str(&text.replace('T', " "), &format!("{day} {hour}")) {
                return local(time).map(|start| (start, start + length));
            }
        }
    }
    let (count, unit) = text.split_at(text.find(|sign: char| !sign.is_ascii_digit())?);
    let seconds = match unit.trim() {
        "s" => 1,
        "m" | "min" => 60,
        "h" => 3600,
        "d" | "j" => 86_400,
        _ => return None,
    };
    let then = now.checked_sub_signed(TimeDelta::try_seconds(count.parse::<i64>().ok()?.checked_mul(seconds)?)?)?;
    Some((then.timestamp_millis(), then.timestamp_millis()))
}

fn bad_time(text: &str) -> Error {
    let text = one_line(text);
    Error::bad_input(
        Code::BadTime,
        msg!("« {text} » is not a time.", "« {text} » n'est pas un moment."),
        msg!(
            "Write 2026-03-01, \"2026-03-01 14:30\", or 2h for two hours ago.",
            "Écrivez 2026-03-01, \"01/03/2026 14:30\", ou 2h pour il y a deux heures."
        ),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_spelling_of_a_time_spans_that_time_and_no_text_panics() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            // Noon, since the hour that summer time repeats has two readings.
            let time = DateTime::from_timestamp(
                random.i64(10_000..30_000) * 86_400 + 43_200 + random.i64(..3600).rem_euclid(3600),
                0,
            )
            .unwrap()
            .with_timezone(&Local);
            for format in ["%Y-%m-%d", "%d/%m/%Y", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S", "%+"] {
                let (start, end) = span(&time.format(format).to_string(), time).unwrap();
                assert!((start..end).contains(&time.timestamp_millis()), "{time} {format}");
            }
            assert_eq!(span("2h", time).unwrap().0, time.timestamp_millis() - 7_200_000);
            let noise: String = (0..random.usize(..22))
                .map(|_| random.choice("0999-/: Thdé".chars().collect::<Vec<_>>()).unwrap())
                .collect();
            assert!(span(&noise, time).is_none_or(|(start, end)| start <= end), "{noise}");
        }
    }
}
