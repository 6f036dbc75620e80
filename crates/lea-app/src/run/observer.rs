//! Following one run for the engine: its events go to the front end, and its questions to whoever attends.

use crate::cards::{Confirmation, show_pause};
use crate::extract::{IfExists, TableFile};
use crate::locale::language;
use crate::stop_switch::StopSwitch;
use crate::{Attendance, Event, Frontend};
use lea_core::audit::Entry;
use lea_core::{Appended, Checkpoint, Error, Image, Message, Rect, Result, RowProgress, StepReport, msg};
use lea_desktop::Desktop;
use lea_engine::{Observer, StopSignal as _, TableWriter};
use lea_overlay::{Card, OpenQuestion, Overlay, Tone};
use lea_store::Vault;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

const POLL: Duration = Duration::from_millis(20);
const OUTLINE_TIME: Duration = Duration::from_secs(3);

/// Keeps how far a row has gone, before each input.
type Journal<'a> = &'a dyn Fn(&Checkpoint) -> Result<()>;

/// Keeps the text that a run has added to the form at a window.
type LeftoverJournal<'a> = Box<dyn Fn(u64, &[Appended]) + 'a>;

#[derive(Clone)]
pub(crate) struct ObserverOptions<'a> {
    pub frontend: &'a dyn Frontend,
    pub desktop: &'a dyn Desktop,
    pub stop: Arc<StopSwitch>,
    pub attendance: Attendance<'a>,
    /// One that is open already, which means that a person sits at the screen. Otherwise one opens at the first pause.
    pub overlay: Option<&'a Overlay>,
    pub on_hold: Arc<AtomicBool>,
    /// Where a run can be repaired afterwards: what its pauses set when the person asks for that.
    pub wants_repair: Option<Arc<AtomicBool>>,
    pub pictures_each_step: bool,
    /// A loop on a list's rows forgets what an unfinished run did.
    pub again: bool,
}

/// What is kept with a run, beside its steps.
#[derive(Default)]
pub(crate) struct Evidence {
    /// PNG files, by step.
    pub pictures: BTreeMap<usize, Vec<u8>>,
    /// Each with the number of steps before it.
    pub remarks: Vec<(usize, Message)>,
}

pub(crate) struct RunObserver<'a> {
    options: ObserverOptions<'a>,
    is_row: bool,
    /// Where its loops keep their progress, and under which task.
    vault: Option<(&'a Vault, String)>,
    journal: Option<Journal<'a>>,
    leftover_journal: Option<LeftoverJournal<'a>>,
    checkpoint: Checkpoint,
    steps: usize,
    evidence: Evidence,
    windows: Vec<Rect>,
    control: Option<Rect>,
    /// A dialog may come up during a pause, and be the cause of another.
    pauses: Vec<Message>,
    pause_card: Option<OpenQuestion>,
    own_overlay: Option<Overlay>,
    was_paused: bool,
}

impl<'a> ObserverOptions<'a> {
    pub fn unattended(frontend: &'a dyn Frontend, desktop: &'a dyn Desktop, stop: Arc<StopSwitch>) -> Self {
        let (attendance, on_hold) = (Attendance::Nobody, Arc::default());
        Self {
            frontend,
            desktop,
            stop,
            attendance,
            overlay: None,
            on_hold,
            wants_repair: None,
            pictures_each_step: false,
            again: false,
        }
    }

    pub fn observer(self) -> RunObserver<'a> {
        RunObserver {
            options: self,
            is_row: false,
            vault: None,
            journal: None,
            leftover_journal: None,
            checkpoint: Checkpoint::default(),
            steps: 0,
            evidence: Evidence::default(),
            windows: Vec::new(),
            control: None,
            pauses: Vec::new(),
            pause_card: None,
            own_overlay: None,
            was_paused: false,
        }
    }
}

impl<'a> RunObserver<'a> {
    /// A row is put on hold only before its first step.
    pub fn for_row(self, journal: Option<Journal<'a>>) -> Self {
        Self { is_row: true, journal, ..self }
    }

    pub(super) fn keep_in(&mut self, vault: &'a Vault, task: &str) {
        self.vault = Some((vault, task.to_owned()));
    }

    fn vault(&self) -> Result<&(&'a Vault, String)> {
        self.vault.as_ref().ok_or_else(|| Error::internal("this run has no vault"))
    }

    /// A row needs none: its own journal has that text.
    pub(super) fn keep_leftovers(&mut self, journal: LeftoverJournal<'a>) {
        self.leftover_journal = (!self.is_row).then_some(journal);
    }

    /// Whether a person has had the application since the last input.
    pub fn was_paused(&self) -> bool {
        self.was_paused
    }

    pub(super) fn into_evidence(self) -> Evidence {
        self.evidence
    }

    /// A run goes on without what cannot be shown.
    fn on_overlay<T>(&mut self, show: impl FnOnce(&Overlay, &[Rect]) -> Result<T>) -> Option<T> {
        if self.options.overlay.is_none() && self.own_overlay.is_none() {
            self.own_overlay = Overlay::open(self.options.desktop, language()).ok();
        }
        show(self.options.overlay.or(self.own_overlay.as_ref())?, &self.windows).ok()
    }

    fn show_last_pause(&mut self) {
        self.pause_card = None;
        let (Some(text), stop) = (self.pauses.last().cloned(), self.options.stop.clone()) else { return };
        let wants_repair = self.options.wants_repair.clone();
        self.pause_card = self
            .on_overlay(|overlay, windows| show_pause(overlay, text, windows, wants_repair, move || stop.interrupt()));
    }

    fn begin_pause(&mut self, step: usize, cause: &Message, request: &Message) {
        // The person may save the form themselves.
        self.was_paused = true;
        self.checkpoint.committed = true;
        let checkpoint = Checkpoint { step: self.checkpoint.step.max(1), ..self.checkpoint.clone() };
        self.journal.map(|journal| journal(&checkpoint));
        let seconds = self.patience().unwrap_or_default().as_secs();
        tracing::info!(step, seconds, "waiting for a person");
        self.options.frontend.show(Event::Paused { step, cause, request, seconds });
    }
}

impl Observer for RunObserver<'_> {
    fn step(&mut self, report: &StepReport, picture: Option<Image>) {
        self.steps += 1;
        self.options.frontend.show(Event::Step(report));
        if let Some(image) = picture.filter(|_| self.wants_pictures() && report.within.is_none()) {
            self.evidence.pictures.insert(report.number, lea_vision::encode_png(&image));
        }
    }

    fn wants_pictures(&self) -> bool {
        self.options.pictures_each_step
    }

    fn remark(&mut self, remark: &Message) {
        self.evidence.remarks.push((self.steps, remark.clone()));
        self.options.frontend.show(Event::Remark(remark));
    }

    fn patience(&self) -> Option<Duration> {
        let is_over = self.options.wants_repair.as_ref().is_some_and(|flag| flag.load(Relaxed));
        self.options.attendance.timeout().map(|usual| if is_over { Duration::ZERO } else { usual })
    }

    fn outline(&mut self, words: &Message, control: Option<Rect>) {
        let heading = msg!("Léa would now do this", "Léa ferait maintenant ceci");
        let card = Card { outline: control, ..Card::new(Tone::Calm, heading, words.clone()) };
        if self.patience().is_some() && self.on_overlay(|overlay, _| overlay.show(Some(&card))).is_some() {
            self.options.desktop.sleep(OUTLINE_TIME);
            self.on_overlay(|overlay, _| overlay.show(None));
        }
    }

    fn works_in(&mut self, windows: &[Rect]) {
        self.windows = windows.to_vec();
    }

    fn points_at(&mut self, control: Option<Rect>) {
        self.control = control;
    }

    fn paused(&mut self, step: usize, cause: &Message, request: &Message) {
        self.pauses.push(msg!("{cause}\n{request}", "{cause}\n{request}"));
        self.show_last_pause();
        self.begin_pause(step, cause, request);
    }

    fn resumed(&mut self) {
        self.pauses.pop();
        self.show_last_pause();
    }

    fn dialog(&mut self, entry: &Entry) {
        if entry.dialog.is_some() {
            self.evidence.remarks.push((self.steps, entry.text.clone()));
            self.options.frontend.show(Event::Dialog(entry));
        }
    }

    fn can_confirm(&self) -> bool {
        self.options.attendance.terminal().is_some()
    }

    fn confirms(&mut self, step: usize, cause: &Message) -> bool {
        let ObserverOptions { attendance, desktop, overlay, .. } = self.options;
        let is_attended = matches!(attendance, Attendance::Screen | Attendance::Terminal(_)) || overlay.is_some();
        if !is_attended || self.patience().is_none() {
            return false;
        }
        let heading = msg!("May Léa go ahead, this once?", "Léa peut-elle continuer, cette fois ?");
        let question = Card { outline: self.control, ..Card::new(Tone::Warning, heading, cause.clone()) };
        let card = self.on_overlay(|overlay, windows| Confirmation::ask(overlay, question, windows));
        let mut typed = attendance.terminal().map(|terminal| terminal.listen_for_answer());
        let request = match (&card, &typed) {
            (None, None) => return false,
            (None, _) => msg!("Type yes here to go ahead, this once.", "Tapez oui ici pour continuer, cette fois."),
            (_, None) => msg!(
                "Answer on Léa's card, beside the application.",
                "Répondez sur la carte de Léa, à côté de l'application."
            ),
            _ => msg!(
                "To go ahead this once, type yes here, or answer on Léa's card.",
                "Pour continuer cette fois, tapez oui ici, ou répondez sur la carte de Léa."
            ),
        };
        self.begin_pause(step, cause, &request);
        let start = desktop.now();
        while desktop.since(start) < self.patience().unwrap_or_default() && self.options.stop.check().is_ok() {
            let clicked = card.as_ref().and_then(|card| card.answer(Duration::ZERO));
            match clicked.or_else(|| typed.as_mut()?()) {
                Some(is_yes) => return is_yes,
                None => desktop.sleep(POLL),
            }
        }
        false
    }

    fn checkpoint(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        self.was_paused = false;
        let Some(journal) = self.journal.filter(|_| self.checkpoint != *checkpoint) else { return Ok(()) };
        journal(checkpoint).map(|()| self.checkpoint = checkpoint.clone())
    }

    fn may_leave(&mut self, window: u64, appended: &[Appended]) {
        self.leftover_journal.as_ref().filter(|_| !appended.is_empty()).inspect(|journal| journal(window, appended));
    }

    fn row_progress(&mut self, key: &str) -> Result<RowProgress> {
        let (vault, task) = self.vault()?;
        if self.options.again { Ok(RowProgress::default()) } else { vault.row_progress(task, key) }
    }

    fn save_row_progress(&mut self, key: &str, progress: &RowProgress) -> Result<()> {
        self.vault().and_then(|(vault, task)| vault.save_row_progress(task, key, progress))
    }

    fn write_table(&mut self, name: &str) -> Result<Box<dyn TableWriter>> {
        Ok(Box::new(TableFile::new(self.vault()?.0, name.as_ref(), IfExists::KeepBoth)?))
    }

    fn is_on_hold(&mut self) -> bool {
        self.options.on_hold.load(Relaxed) && (!self.is_row || self.steps == 0)
    }
}
