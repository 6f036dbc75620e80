//! How a task earns its mode, and loses it. Each change gives the words in which to log and notify it.

use lea_core::{Code, Correction, Error, Message, Mode, ModeChange, Remedy, Result, Thresholds, TrustRecord, msg};

const VISION: f64 = 0.6;
const MODEL: f64 = 0.3;
const HISTORY: f64 = 0.1;
const NO_HISTORY: f64 = 0.5;
/// Of each list that is only shown.
const MOST_KEPT: usize = 60;

/// The share of the last suggestions that the person agreed with.
pub fn concordance(trust: &TrustRecord, thresholds: &Thresholds) -> Option<f64> {
    let last = latest(&trust.verdicts, thresholds.suggestions.get());
    (!last.is_empty()).then(|| count(last) / last.len() as f64)
}

/// `model` is `None` when none was asked, and the other weights then grow to fill its place.
pub fn confidence(vision: f64, model: Option<f64>, concordance: Option<f64>) -> f64 {
    let sum = VISION * vision + HISTORY * concordance.unwrap_or(NO_HISTORY);
    model.map_or(sum / (VISION + HISTORY), |model| sum + MODEL * model)
}

pub struct AutonomyPolicy<'a> {
    pub trust: &'a mut TrustRecord,
    pub mode: &'a mut Mode,
    pub thresholds: &'a Thresholds,
    /// Milliseconds since 1970.
    pub now: i64,
}

impl AutonomyPolicy<'_> {
    pub fn judge(&mut self, agreed: bool) -> Vec<Message> {
        push(&mut self.trust.verdicts, agreed, self.thresholds.suggestions.get() as usize);
        self.trust.probation = self.trust.probation.saturating_sub(1);
        self.review()
    }

    /// `step` counts from 1.
    pub fn note_correction(&mut self, step: usize, text: Message) {
        push(&mut self.trust.corrections, Correction { time: self.now, step, text }, MOST_KEPT);
    }

    /// A run that Léa took part in has ended, at its last step or before. `confidence` is its lowest.
    pub fn end_run(&mut self, was_corrected: bool, confidence: Option<f64>) -> Vec<Message> {
        push(&mut self.trust.runs, was_corrected, self.thresholds.alert_runs.get() as usize);
        if let Some(confidence) = confidence {
            push(&mut self.trust.confidences, (self.now, confidence), MOST_KEPT);
        }
        self.review()
    }

    /// Asked before each step that Autopilot would do. Says nothing if she may go on.
    pub fn check(&mut self, confidence: f64) -> Vec<Message> {
        let least = self.thresholds.least_confidence.0;
        if confidence >= least {
            return self.review();
        }
        // Rounded down, so that it never reads as the threshold itself.
        let (own, least) = ((confidence * 100.0).floor(), percent(least));
        self.demote(&msg!(
            "her confidence is {own} %, under {least} %",
            "sa confiance est de {own} %, sous les {least} %"
        ))
    }

    pub fn demote(&mut self, reason: &Message) -> Vec<Message> {
        if *self.mode != Mode::Autopilot {
            return Vec::new();
        }
        self.trust.probation = self.thresholds.suggestions.get();
        vec![self.enter(Mode::Assist, reason)]
    }

    /// A person's choice. Autopilot must have been proposed.
    pub fn choose(&mut self, mode: Mode) -> Result<Vec<Message>> {
        if mode == Mode::Autopilot && *self.mode != mode && !self.has_earned_autopilot() {
            return Err(self.not_earned());
        }
        self.trust.is_silenced = mode == Mode::Shadow;
        if mode == *self.mode {
            return Ok(Vec::new());
        } else if *self.mode == Mode::Autopilot {
            self.trust.probation = self.thresholds.suggestions.get();
        }
        Ok(vec![self.enter(mode, &msg!("a person chose it", "une personne l'a choisi"))])
    }

    /// Draws the consequences of the figures as they stand.
    pub fn review(&mut self) -> Vec<Message> {
        let (mut news, seen, limits) = (Vec::new(), self.trust.observations, self.thresholds);
        if *self.mode == Mode::Shadow && !self.trust.is_silenced && seen >= limits.assist_observations.get() {
            let reason = msg!("she has seen it done {seen} times", "elle l'a vue faite {seen} fois");
            news.push(self.enter(Mode::Assist, &reason));
        }
        let agreed = concordance(self.trust, limits).unwrap_or(NO_HISTORY);
        let (own, least) = (percent(agreed), percent(limits.least_concordance.0));
        if agreed < limits.least_concordance.0 {
            news.extend(self.demote(&msg!(
                "the concordance is {own} %, under {least} %",
                "la concordance est de {own} %, sous les {least} %"
            )));
        }
        let was_proposed = self.trust.is_proposed;
        self.trust.is_proposed = self.has_earned_autopilot();
        if self.trust.is_proposed && !was_proposed {
            news.push(msg!(
                "Léa proposes Autopilot: {seen} observations, {own} % concordance. Accept it in the console, or with `lea mode`.",
                "Léa propose le mode Autonome : {seen} observations, {own} % de concordance. Acceptez-le dans la console, ou avec `lea mode`."
            ));
        }
        let runs = limits.alert_runs.get();
        let (corrected, had_alert) = (count(latest(&self.trust.runs, runs)), self.trust.has_alert);
        self.trust.has_alert = corrected / f64::from(runs) > limits.alert_corrections.0;
        if self.trust.has_alert && !had_alert {
            let most = percent(limits.alert_corrections.0);
            news.push(msg!(
                "Alert: {corrected} runs were corrected, over {most} % of {runs}. Check the task, or teach it again.",
                "Alerte : {corrected} exécutions ont été corrigées, plus de {most} % de {runs}. Vérifiez la tâche, ou montrez-la de nouveau."
            ));
        }
        news
    }

    fn has_earned_autopilot(&self) -> bool {
        let Self { trust, thresholds, .. } = self;
        *self.mode == Mode::Assist
            && trust.observations >= thresholds.autopilot_observations.get()
            && trust.verdicts.len() >= thresholds.suggestions.get() as usize
            && trust.probation == 0
            && concordance(trust, thresholds).is_some_and(|own| own >= thresholds.autopilot_concordance.0)
    }

    fn not_earned(&self) -> Error {
        let Self { trust, thresholds, .. } = self;
        let (seen, needed, last) = (trust.observations, thresholds.autopilot_observations, thresholds.suggestions);
        let judged = trust.verdicts.len().min(last.get().saturating_sub(trust.probation) as usize);
        let own = percent(concordance(trust, thresholds).unwrap_or_default());
        let wanted = percent(thresholds.autopilot_concordance.0);
        Error::stopped(
            Code::NotEarned,
            msg!(
                "Autopilot is earned in Assist, with {needed} observations and {wanted} % concordance over {last} suggestions. This task has {seen}, and {own} % over {judged}.",
                "Le mode Autonome se gagne en Assistance, avec {needed} observations et {wanted} % de concordance sur {last} suggestions. Cette tâche en a {seen}, et {own} % sur {judged}."
            ),
            Remedy::KeepWatching,
        )
    }

    fn enter(&mut self, mode: Mode, reason: &Message) -> Message {
        let (old, new) = (std::mem::replace(self.mode, mode).in_words(), mode.in_words());
        let text = msg!("From {old} to {new}: {reason}.", "Du mode {old} au mode {new} : {reason}.");
        self.trust.is_proposed = false;
        push(&mut self.trust.changes, ModeChange { time: self.now, mode, text: text.clone() }, MOST_KEPT);
        text
    }
}

pub(crate) fn push<T>(list: &mut Vec<T>, item: T, most: usize) {
    list.push(item);
    list.drain(..list.len().saturating_sub(most));
}

fn latest(list: &[bool], most: u32) -> &[bool] {
    &list[list.len().saturating_sub(most as usize)..]
}

fn count(list: &[bool]) -> f64 {
    list.iter().filter(|holds| **holds).count() as f64
}

fn percent(share: f64) -> f64 {
    (share * 100.0).round()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn policy<T>(trust: &mut TrustRecord, mode: &mut Mode, act: impl FnOnce(&mut AutonomyPolicy) -> T) -> T {
        act(&mut AutonomyPolicy { trust, mode, thresholds: &Thresholds::default(), now: 0 })
    }

    #[test]
    fn confidence_is_weighed_as_stated() {
        let cases = [(1.0, Some(1.0), None, 0.95), (0.5, Some(0.2), Some(0.8), 0.44), (0.9, None, Some(0.2), 0.8)];
        for (vision, model, history, expected) in cases {
            assert!((confidence(vision, model, history) - expected).abs() < 1e-9);
        }
    }

    #[test]
    fn each_threshold_acts_at_its_figure() {
        let (mut trust, mut mode) = (TrustRecord { observations: 4, ..TrustRecord::default() }, Mode::Shadow);
        policy(&mut trust, &mut mode, |own| {
            assert!(own.review().is_empty());
            own.trust.observations = 5;
            assert_eq!(own.review()[0].to_string(), "From Shadow to Assist: she has seen it done 5 times.");
            own.trust.observations = 19;
            assert!((0..10).all(|_| own.judge(true).is_empty()));
            assert_eq!(own.choose(Mode::Autopilot).unwrap_err().code, Code::NotEarned);
            own.trust.observations = 20;
            assert!(own.review().len() == 1 && own.trust.is_proposed && *own.mode == Mode::Assist);
            own.choose(Mode::Autopilot).unwrap();
            assert!(own.check(0.9).is_empty() && own.judge(false).is_empty());
            assert!(own.judge(false)[0].to_string().ends_with("the concordance is 80 %, under 85 %."));
            assert_eq!((0..10).map(|_| own.judge(true).len()).collect::<Vec<_>>(), [0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
            own.choose(Mode::Autopilot).unwrap();
            assert!(own.check(0.899)[0].to_string().ends_with("her confidence is 89 %, under 90 %."));
            assert!(own.choose(Mode::Autopilot).is_err());

            assert!(own.end_run(true, None).is_empty() && (0..19).all(|_| own.end_run(false, None).is_empty()));
            assert!(own.end_run(true, None).is_empty());
            assert!(own.end_run(true, None)[0].to_string().starts_with("Alert: 2 runs"));
        });
    }

    #[test]
    fn autopilot_is_never_taken_and_no_change_goes_untold() {
        let mut random = fastrand::Rng::with_seed(8);
        let mut autopilots = 0;
        for _ in 0..200 {
            let (mut trust, mut mode) = (TrustRecord::default(), Mode::Shadow);
            for _ in 0..200 {
                let (before, event, was_earned) = (mode, random.usize(..40), trust.observations >= 20);
                let wanted = [Mode::Shadow, Mode::Assist, Mode::Autopilot][random.usize(..12).min(2)];
                let news = policy(&mut trust, &mut mode, |own| match event {
                    0..4 => own.choose(wanted).unwrap_or_default(),
                    4..6 => own.check(random.f64() * 0.2 + 0.8),
                    6..16 => {
                        own.trust.observations += 1;
                        own.end_run(random.usize(..9) == 0, Some(1.0))
                    }
                    _ => own.judge(random.usize(..14) > 0),
                });
                let has_risen = mode == Mode::Autopilot && before != mode;
                autopilots += usize::from(has_risen);
                assert!(!has_risen || (event < 4 && was_earned && trust.verdicts == [true; 10]));
                assert!(mode == before || news.contains(&trust.changes.last().unwrap().text));
                assert!(mode != Mode::Autopilot || count(&trust.verdicts) >= 9.0);
                assert!(!trust.is_silenced || mode == Mode::Shadow);
            }
        }
        assert!(autopilots > 50);
    }
}
