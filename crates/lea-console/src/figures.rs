//! What a set of runs adds up to, in all and day by day.

use chrono::{Days, Local, NaiveDate, NaiveTime};
use lea_core::Code;
use lea_store::{RunRecord, RunStatus};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures {
    pub runs: u64,
    pub done: u64,
    /// Those that Léa could not finish. One that a person cut short counts neither way.
    pub stopped: u64,
    pub corrections: u64,
    /// The median, over the runs that were done.
    pub milliseconds: Option<u64>,
}

impl Figures {
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a RunRecord>) -> Self {
        let (mut figures, mut times) = (Self::default(), Vec::new());
        for run in runs {
            figures.runs += 1;
            figures.corrections += u64::from(run.corrections);
            figures.stopped += u64::from(has_failed(run));
            if run.status == RunStatus::Done {
                figures.done += 1;
                times.extend(run.milliseconds);
            }
        }
        let middle = times.len() / 2;
        Self { milliseconds: (!times.is_empty()).then(|| *times.select_nth_unstable(middle).1), ..figures }
    }

    /// In percent, rounded down, so that 100 means no stop at all.
    pub fn success(&self) -> Option<f64> {
        (self.done * 1000).checked_div(self.done + self.stopped).map(|thousandths| thousandths as f64 / 10.0)
    }
}

pub fn was_cut_short(run: &RunRecord) -> bool {
    run.status == RunStatus::Interrupted
        || run.stop.as_ref().is_some_and(|stop| stop.error_code() == Some(Code::TakenOver))
}

pub fn has_failed(run: &RunRecord) -> bool {
    run.status != RunStatus::Done && !was_cut_short(run)
}

/// The last days, today included, each with the second at which it starts here.
pub struct Period(Vec<(NaiveDate, i64)>);

impl Period {
    pub const CHOICES: [u64; 3] = [7, 30, 90];

    /// `days` comes from an address, and may be anything.
    pub fn last(days: &str) -> Self {
        let days = Self::CHOICES.into_iter().find(|choice| choice.to_string() == days).unwrap_or(30);
        let today = Local::now().date_naive();
        Self((0..days).rev().map(|ago| today - Days::new(ago)).map(|day| (day, start_of(day))).collect())
    }

    pub fn days(&self) -> usize {
        self.0.len()
    }

    pub fn holds(&self, run: &RunRecord) -> bool {
        run.started >= self.0[0].1
    }

    pub fn by_day<'a>(&self, runs: impl IntoIterator<Item = &'a RunRecord>) -> Vec<(NaiveDate, Figures)> {
        let mut days = vec![Vec::new(); self.0.len()];
        for run in runs.into_iter().filter(|run| self.holds(run)) {
            days[self.0.partition_point(|(_, start)| *start <= run.started) - 1].push(run);
        }
        self.0.iter().zip(days).map(|((day, _), runs)| (*day, Figures::of(runs))).collect()
    }
}

/// In seconds since 1970.
pub fn start_of(day: NaiveDate) -> i64 {
    // Where summer time starts at midnight, the day starts at one.
    let at = |hour| day.and_time(NaiveTime::from_hms_opt(hour, 0, 0)?).and_local_timezone(Local).earliest();
    at(0).or_else(|| at(1)).map_or(0, |time| time.timestamp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_stop_in_thousands_shows_and_an_interruption_does_not() {
        let run = |status, milliseconds| RunRecord { status, milliseconds, ..RunRecord::default() };
        let mut runs = vec![run(RunStatus::Done, Some(900)); 5000];
        runs.push(run(RunStatus::Interrupted, Some(1)));
        assert_eq!((Figures::of(&runs).success(), Figures::of(&runs).milliseconds), (Some(100.0), Some(900)));
        runs.push(run(RunStatus::Stopped, None));
        assert_eq!(Figures::of(&runs).success(), Some(99.9));
        assert_eq!(Figures::of([]).success(), None);
    }
}
