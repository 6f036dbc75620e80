//! Cron expressions, in this computer's local time.

use super::refused;
use chrono::{DateTime, Local, TimeZone};
use croner::Cron;
use croner::parser::{CronParser, FixedTimeRule, Year};
use lea_core::text::one_line;
use lea_core::{Message, Result, msg};
use lea_store::When;

/// The next time that a schedule is due, in milliseconds since 1970.
pub fn next_time(when: &When) -> Option<i64> {
    let When::Schedule { cron, done_until, .. } = when else { return None };
    after(cron, lea_store::now().max(*done_until), &Local)
}

pub(super) fn check(expression: &str) -> Result<()> {
    if after(expression, lea_store::now(), &Local).is_some() {
        return Ok(());
    }
    let expression = one_line(expression);
    Err(refused(
        msg!(
            "« {expression} » is not a schedule, or names a time that never comes.",
            "« {expression} » n'est pas un horaire, ou désigne un moment qui n'arrive jamais."
        ),
        msg!(
            "Give the minute, the hour, the day, the month and the weekday, as in « 30 8 * * 1-5 » for 8:30 from Monday to Friday.",
            "Donnez la minute, l'heure, le jour, le mois et le jour de la semaine, comme « 30 8 * * 1-5 » pour 8 h 30 du lundi au vendredi."
        ),
    ))
}

/// The first time later than `time`. One that summer time skips comes just after the gap, and one that it repeats
/// comes once.
pub(super) fn after<Z: TimeZone>(expression: &str, time: i64, zone: &Z) -> Option<i64> {
    let start = DateTime::from_timestamp(time.div_euclid(1000), 0)?.with_timezone(zone);
    Some(parse(expression)?.find_next_occurrence(&start, false).ok()?.timestamp_millis())
}

pub(super) fn in_words(expression: &str) -> Message {
    let fields: Vec<&str> = expression.split_whitespace().collect();
    let number = |field: &str| field.parse::<usize>().ok();
    let clock = |minute, hour| Some(format!("{:02}:{:02}", number(hour)?, number(minute)?));
    match fields[..] {
        ["0", "*", "*", "*", "*"] => msg!("Every hour", "Toutes les heures"),
        [minute, hour, "*", "*", "*"] if let Some(time) = clock(minute, hour) => {
            msg!("Every day at {time}", "Chaque jour à {time}")
        }
        [minute, hour, "*", "*", "1-5"] if let Some(time) = clock(minute, hour) => {
            msg!("Monday to Friday at {time}", "Du lundi au vendredi à {time}")
        }
        [minute, hour, "*", "*", "1"] if let Some(time) = clock(minute, hour) => {
            msg!("Every Monday at {time}", "Chaque lundi à {time}")
        }
        [minute, hour, day, "*", "*"] if let Some((time, day)) = clock(minute, hour).zip(number(day)) => {
            msg!("On day {day} of each month at {time}", "Le {day} de chaque mois à {time}")
        }
        _ => {
            let expression = one_line(expression);
            msg!("On the schedule « {expression} »", "Selon l'horaire « {expression} »")
        }
    }
}

fn parse(expression: &str) -> Option<Cron> {
    CronParser::builder()
        .year(Year::Disallowed)
        .fixed_time_rule(FixedTimeRule::NoWildcard)
        .build()
        .parse(expression.trim())
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use chrono_tz::Europe::Paris;

    fn times(expression: &str, from: &str, count: usize) -> Vec<String> {
        let first = DateTime::parse_from_rfc3339(from).unwrap().timestamp_millis();
        let all = std::iter::successors(Some(first), |time| after(expression, *time, &Paris)).skip(1).take(count);
        all.map(|time| Paris.timestamp_millis_opt(time).unwrap().format("%d %H:%M%z").to_string()).collect()
    }

    #[test]
    fn a_time_that_summer_time_skips_comes_after_the_gap() {
        assert_eq!(times("30 2 * * *", "2027-03-27T12:00:00+01:00", 2), ["28 03:00+0200", "29 02:30+0200"]);
    }

    #[test]
    fn a_time_that_summer_time_repeats_comes_once() {
        assert_eq!(times("30 2,14 * * *", "2027-10-30T15:00:00+02:00", 2), ["31 02:30+0200", "31 14:30+0100"]);
    }

    #[test]
    fn what_is_no_schedule_or_never_comes_is_refused() {
        for expression in ["", "daily", "61 * * * *", "0 0 30 2 *", "* * *"] {
            assert!(check(expression).is_err(), "{expression}");
        }
        assert_eq!(check(" 30 8 * * 1-5 "), Ok(()));
    }
}
