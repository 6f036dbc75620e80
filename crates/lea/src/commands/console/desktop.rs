//! The console's runs, recordings and watching are those of `lea run`, `lea record` and `lea watch`.

use crate::apprentice::{self, Watching};
use crate::batch::journal_as_table;
use crate::commands::record::Teaching;
use crate::commands::run::{Order, Presence, load_script};
use crate::fleet;
use crate::output::Output;
use lea_console::{Controls, Desktop, Lesson, OpenWindow, Table, Tell};
use lea_core::{Fleet, Language, Parameter, ParameterKind, Resolution, Result, Task};
use lea_desktop::{Window, WindowRole, host};
use lea_engine::Binding;
use lea_fleet::{Queue, RowSelection};
use lea_store::{Batch, Vault};
use std::sync::{Mutex, PoisonError};

#[derive(Default)]
pub struct ThisDesktop {
    /// Kept open, so that each look reads only the rows that have changed.
    queue: Mutex<Option<Queue>>,
}

impl ThisDesktop {
    fn with_queue<T>(&self, work: impl FnOnce(&Queue) -> Result<T>) -> Result<T> {
        let mut held = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        let queue = held.take().map_or_else(fleet::open, Ok)?;
        work(held.insert(queue))
    }
}

impl Desktop for ThisDesktop {
    fn windows(&self) -> Result<Vec<OpenWindow>> {
        let windows = lea_desktop::open()?.windows()?.into_iter().filter(|window| window.role == WindowRole::Main);
        let open = |Window { id, title, program, .. }| OpenWindow { number: id.0.to_string(), title, program };
        Ok(windows.map(open).collect())
    }

    fn parameters(&self, vault: &Vault, task: &str) -> Result<Vec<(String, Parameter)>> {
        let script = load_script(vault, task)?;
        let open = script.parameters().into_iter().filter(|(_, parameter)| parameter.kind != ParameterKind::Read);
        Ok(open.map(|(task, parameter)| (task.name.clone(), with_default(task, parameter))).collect())
    }

    fn run(&self, vault: &Vault, order: &lea_console::Order, controls: &Controls, tell: Tell) -> Result<()> {
        let lea_console::Order { task, values, window, data, sheet, batch, key, again, keep_going, dry_run } =
            order.clone();
        let order = Order {
            name: task,
            set: values,
            windows: Vec::from_iter(window),
            data,
            sheet,
            batch,
            key,
            again,
            keep_going,
            dry_run,
            presence: Presence::Screen,
            on_hold: controls.on_hold.clone(),
            ..Order::default()
        };
        order.carry_out(vault, || Ok(controls.end.clone().into()), &Output::to_page(tell)).map(drop)
    }

    fn record(&self, vault: &Vault, lesson: &Lesson, controls: &Controls, tell: Tell) -> Result<()> {
        let Lesson { task: name, windows, reset } = lesson.clone();
        let teaching = Teaching { name, windows, reset, discard: controls.discard.clone(), ..Teaching::default() };
        teaching.carry_out(vault, || Ok(controls.end.clone().into()), &Output::to_page(tell))
    }

    fn watch(&self, vault: &Vault, windows: &[String], controls: &Controls, tell: Tell) -> Result<()> {
        let watching = Watching { windows: windows.to_vec() };
        watching.carry_out(vault, || Ok(controls.end.clone().into()), &Output::to_page(tell))
    }

    fn is_watching(&self) -> bool {
        apprentice::is_on()
    }

    fn end_watching(&self) -> Result<()> {
        apprentice::end()
    }

    fn fleet(&self) -> Result<Option<Fleet>> {
        fleet::is_configured().then(|| self.with_queue(|queue| queue.fleet(&queue.batches()?))).transpose()
    }

    fn settle_queued(&self, batch: &str, (row, revision): (&str, u64), resolution: Resolution) -> Result<bool> {
        self.with_queue(|queue| {
            let Some(batch) = queue.batches()?.into_iter().find(|own| own.id == batch) else { return Ok(false) };
            Ok(queue.settle(&batch, &RowSelection::AsSeen(row, revision), resolution)? > 0)
        })
    }

    fn results(&self, vault: &Vault, batch: &Batch, language: Language) -> Result<Table> {
        journal_as_table(vault, batch, language)
    }

    fn is_foreign(&self, from: u16, to: u16) -> bool {
        host::is_foreign_connection(from, to)
    }
}

fn with_default(task: &Task, parameter: &Parameter) -> Parameter {
    Parameter { value: Binding::default_value(task, parameter), ..parameter.clone() }
}
