//! What the three trials share: teaching, covering the window, replaying, and noting how far each went.

use super::form;
use crate::commands::demo::hand::{GLANCE, Hand, disturbed};
use crate::commands::demo::practice_page::wait;
use lea_app::{CancelToken, Event, Frontend, practice};
use lea_core::{Code, Error, Rect, Result, Task, msg};
use lea_desktop::{Desktop, Screen, Window, WindowRole};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::fmt::Debug;

pub struct Trial<'a> {
    pub end: &'a CancelToken,
    notes: RefCell<Value>,
}

impl<'a> Trial<'a> {
    pub fn new(end: &'a CancelToken) -> Self {
        Self { end, notes: json!({"stage": "opening", "steps": []}).into() }
    }

    pub fn into_json(self) -> Value {
        self.notes.into_inner()
    }

    pub fn note(&self, name: &str, value: impl Into<Value>) {
        self.notes.borrow_mut()[name] = value.into();
    }

    /// `title` is a part of one window's title.
    pub fn teach(&self, screen: &Screen, title: &str, demonstrate: impl FnOnce() -> Result<()> + Send) -> Result<Task> {
        let lea = &*screen.connect()?;
        let Rect { width, height, .. } = lea.screen()?;
        self.note("screen", json!({"width": width, "height": height, "private": screen.is_private()}));
        self.note(
            "tree_elements",
            lea.tree(&window_titled(lea, self.end, title)?, None).map_or(0, |tree| tree.nodes.len()),
        );
        self.note("stage", "teaching");
        practice::teach(self, lea, ("exercise", title), demonstrate)
    }

    /// Starts from under another window. `values` are those of the task's parameters that were taught as `taught`.
    pub fn replay(&self, screen: &Screen, task: Task, taught: &[&str], values: &[&str]) -> Result<()> {
        let parameter = |taught: &&str| task.parameters.iter().find(|own| own.value.as_deref() == Some(taught));
        let named =
            taught.iter().zip(values).map(|(taught, value)| Some((parameter(taught)?.name.clone(), value.to_string())));
        let values = named.collect::<Option<Vec<_>>>().ok_or_else(|| {
            Error::stopped(
                Code::UnknownParameter,
                msg!("Léa did not learn what was typed.", "Léa n'a pas appris ce qui a été tapé."),
                lea_core::Remedy::Diagnose,
            )
        })?;
        self.note("stage", "covering");
        let (lea, (_cover, title)) = (&*screen.connect()?, form::open_cover(screen)?);
        lea.activate(window_titled(lea, self.end, &title)?.id)?;
        std::thread::sleep(GLANCE * 2);
        self.note("stage", "replaying");
        practice::run(self, lea, task, &values, self.end.clone())?;
        self.note("stage", "checking");
        Ok(())
    }
}

impl Frontend for Trial<'_> {
    fn show(&self, event: Event) {
        if let (Event::Step(report), Some(steps)) = (event, self.notes.borrow_mut()["steps"].as_array_mut()) {
            let step = lea_app::json::step(report);
            steps.push(Value::from_iter(["action", "mark", "method", "ms"].map(|name| (name, step[name].clone()))));
        }
    }

    fn cancel_token(&self) -> Result<CancelToken> {
        Ok(self.end.clone())
    }
}

pub fn window_titled(desktop: &dyn Desktop, end: &CancelToken, title: &str) -> Result<Window> {
    let is_it = |window: &Window| window.visible && window.role == WindowRole::Main && window.title.contains(title);
    wait(end, &msg!("a window to open", "qu'une fenêtre s'ouvre"), || Ok(desktop.windows()?.into_iter().find(is_it)))
}

/// Waits until the frontmost window of this program shows `text`.
pub fn find_text(hand: Hand, program: &Window, text: &str) -> Result<(Window, Rect)> {
    wait(hand.end, &msg!("« {text} »", "« {text} »"), || {
        let is_own = |own: &Window| own.client == program.client && own.visible && own.role != WindowRole::Tooltip;
        let front = hand.desktop.windows()?.into_iter().rfind(is_own).ok_or_else(disturbed)?;
        Ok(practice::find_text(hand.desktop, &front, text)?.map(|area| (front, area)))
    })
}

/// A program may write a moment after it has shown that it did.
pub fn check_stored<T: PartialEq + Debug>(stored: impl Fn() -> T, expected: T) -> Result<()> {
    for _ in 0..20 {
        if stored() == expected {
            return Ok(());
        }
        std::thread::sleep(GLANCE);
    }
    let (stored, expected) = (format!("{:?}", stored()), format!("{expected:?}"));
    let cause = msg!("It stored {stored} instead of {expected}.", "Il a enregistré {stored} au lieu de {expected}.");
    Err(Error::stopped(Code::WrongRecord, cause, lea_core::Remedy::Diagnose))
}
