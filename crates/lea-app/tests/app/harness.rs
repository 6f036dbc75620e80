//! One user's vault and desktop, with a front end that can be killed.

use lea_app::record::{Lesson, RecordOptions, record};
use lea_app::rows::BatchOptions;
use lea_app::run::RunOptions;
use lea_app::{App, Attendance, CancelToken, Event, Frontend, OpenDesktop, Terminal};
use lea_core::{Code, Message, Result, RowStatus, Task};
use lea_sheets::Source;
use lea_sim::{Form, Person, Sim, Widget};
use lea_store::Vault;
use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use tempfile::TempDir;

pub const TASK: &str = "admit";
pub const TITLE: &str = "Admission";

pub struct User {
    pub sim: Sim,
    pub vault: Vault,
    /// A line, and the step of it after which the use case panics, as if its process were killed.
    pub kill_after: Cell<Option<(u64, usize)>>,
    /// The line after which a worker gets a signal.
    pub stop_after: Cell<Option<u64>>,
    pub resets: Cell<usize>,
    /// While there are some, a person is at the terminal, and types them.
    pub answers: RefCell<Vec<&'static str>>,
    line: Cell<u64>,
    pub cancel: RefCell<CancelToken>,
    open_desktop: Box<OpenDesktop>,
    folder: TempDir,
}

/// It refuses the city Atlantis in a dialog, and saves Silent Hill without a word.
pub fn admission() -> Form {
    let save = Widget::button("Save").on_press(|app| match &*app.value("City") {
        "Atlantis" => app.dialog(Form::message("Error", "Error: the city is invalid.", &["OK"])),
        "Silent Hill" => app.save(),
        _ => {
            app.save();
            app.clear();
            app.status(&format!("Record {} saved", 40 + app.saved().len()));
        }
    });
    Form::new(TITLE, [Widget::field("Name"), Widget::field("City"), save])
}

pub fn file(name: &str, text: &str) -> BatchOptions {
    BatchOptions::of(Source::Memory { name: name.into(), bytes: text.as_bytes().into() })
}

pub fn options(values: &[(&str, &str)]) -> RunOptions {
    let values = values.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    RunOptions { task: TASK.into(), values, ..RunOptions::default() }
}

impl User {
    /// Léa knows how to fill in [`admission`].
    pub fn taught() -> Self {
        Self::taught_on(admission(), |person| person.fill("Name", "Morel").fill("City", "Nantes").click("Save"))
    }

    /// The demonstration is on a desktop of its own, and `form` is then open afresh.
    pub fn taught_on(form: Form, demonstrate: impl FnOnce(Person) -> Person) -> Self {
        let (user, error) = Self::at_work(form.clone()).shown(form, Lesson::NewTask, demonstrate);
        assert_eq!(error, None);
        user
    }

    /// Teaches her task another case, and gives why it was not learnt.
    pub fn also(self, form: Form, demonstrate: impl FnOnce(Person) -> Person) -> (Self, Option<Code>) {
        self.teach(Lesson::OtherCase, form, demonstrate)
    }

    pub fn teach(self, lesson: Lesson, form: Form, demonstrate: impl FnOnce(Person) -> Person) -> (Self, Option<Code>) {
        Self::at(self.folder, form.clone()).shown(form, lesson, demonstrate)
    }

    /// On a new desktop, where the application has become `form`.
    pub fn facing(self, form: Form) -> Self {
        Self::at(self.folder, form)
    }

    pub fn task(&self) -> Task {
        self.vault.task(TASK).unwrap().0
    }

    /// The status of each row that her latest batch has started, by line.
    pub fn statuses(&self) -> Vec<RowStatus> {
        let (batch, mut rows) = (&self.vault.batches(None).unwrap()[0], Vec::new());
        self.vault
            .batch_rows(batch, |row| {
                rows.push((row.line, row.status));
                Ok(())
            })
            .unwrap();
        rows.sort();
        rows.into_iter().map(|(_, status)| status).collect()
    }

    /// Léa knows no task.
    pub fn at_work(form: Form) -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("settings.toml"), "keyring = false").unwrap();
        Self::at(folder, form)
    }

    fn shown(self, form: Form, lesson: Lesson, demonstrate: impl FnOnce(Person) -> Person) -> (Self, Option<Code>) {
        demonstrate(self.sim.person());
        let cancel = self.cancel.borrow().clone();
        self.sim.app().after(25_000, move |_| cancel.cancel());
        let options =
            RecordOptions { task: TASK.into(), windows: vec![TITLE.into()], lesson, ..RecordOptions::default() };
        let error = record(self.app(), &options).err().inspect(|error| println!("{error}"));
        (Self::at(self.folder, form), error.map(|error| error.code))
    }

    fn at(folder: TempDir, form: Form) -> Self {
        let (sim, vault) = (Sim::default(), Vault::open(folder.path()).unwrap());
        sim.app().open(form);
        let (desktop, (kill_after, stop_after, resets, answers, line, cancel)) = (sim.clone(), Default::default());
        let open_desktop: Box<OpenDesktop> = Box::new(move || Ok(Box::new(desktop.clone())));
        Self { sim, vault, kill_after, stop_after, resets, answers, line, cancel, open_desktop, folder }
    }

    pub fn app(&self) -> App<'_> {
        App { vault: &self.vault, frontend: self, open_desktop: &*self.open_desktop, desk: None }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The names in the records that the application has saved, once it has had time to.
    pub fn saved(&self) -> Vec<String> {
        self.sim.wait(10_000);
        let name = |record: &String| record.split(['=', ';']).nth(1).unwrap().to_owned();
        self.sim.app().saved().iter().map(name).collect()
    }
}

impl Frontend for User {
    fn show(&self, event: Event) {
        match event {
            Event::RowStarted { line } => self.line.set(line),
            Event::ResettingForm => self.resets.set(self.resets.get() + 1),
            Event::Step(step) if self.kill_after.get() == Some((self.line.get(), step.number)) => {
                self.kill_after.take();
                std::panic::resume_unwind(Box::new("killed"));
            }
            Event::QueueRowEnded { row, .. } if self.stop_after.get() == row.line => self.cancel.borrow().cancel(),
            // Shown when the test fails.
            Event::FileRowEnded { row, .. } | Event::QueueRowEnded { row, .. } => println!("{row:?}"),
            Event::WorkerAside(error) => println!("{error}"),
            Event::Warning(warning) | Event::Note(warning) => println!("{}", warning.text),
            _ => {}
        }
    }

    fn cancel_token(&self) -> Result<CancelToken> {
        Ok(self.cancel.borrow().clone())
    }

    fn attendance(&self) -> Attendance<'_> {
        if self.answers.borrow().is_empty() { Attendance::Nobody } else { Attendance::Terminal(self) }
    }
}

impl Terminal for User {
    fn ask_secret(&self, _: &str) -> Result<String> {
        Ok(self.answers.borrow_mut().remove(0).into())
    }

    fn ask(&self, question: &Message) -> Result<String> {
        println!("{question}");
        Ok(self.answers.borrow_mut().remove(0).into())
    }

    fn listen_for_answer(&self) -> Box<dyn FnMut() -> Option<bool>> {
        Box::new(|| None)
    }
}

pub fn with_login() -> User {
    let save = Widget::button("Save").on_press(|app| {
        app.save();
        app.clear();
        app.status(&format!("Record {} saved", 40 + app.saved().len()));
    });
    let form = Form::new(TITLE, [Widget::field("Name"), Widget::field("Password").masked(), save]);
    User::taught_on(form, |person| person.fill("Name", "Morel").fill("Password", "taught").click("Save"))
}
