//! One module a command, each with its arguments, its help and an `execute`.

mod act;
mod allow;
mod approve;
mod backup;
mod check;
mod compile;
mod completions;
mod console;
mod constant;
mod demo;
mod desk;
mod dialog;
mod doctor;
mod each;
mod edit;
mod export;
mod extract;
mod forget;
mod formula;
mod help;
mod history;
mod import;
mod locate;
mod log;
mod look;
mod mcp;
mod mine;
mod mode;
mod models;
mod picture;
mod queue;
mod read;
mod record;
mod repair;
mod rotate;
mod rows;
pub mod rule;
mod run;
mod runs;
mod secret;
mod show;
mod stop;
mod tasks;
mod trigger;
mod undo;
mod watch;
mod windows;
mod worker;

use crate::events::Printer;
use crate::output::Output;
use lea_core::Result;
use lea_core::audit::Entry;
use lea_store::Vault;
use std::process::ExitCode;

/// The commands that print events as they go.
pub const LASTING: [&str; 9] =
    ["console", "demo", "record", "repair", "run", "trigger serve", "undo", "watch", "worker"];

#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Demo),
    Console(console::Console),
    Desk(desk::Desk),
    Windows(windows::Windows),
    Record(record::Record),
    Compile(compile::Compile),
    Watch(watch::Watch),
    Run(Box<run::Run>),
    Repair(repair::Repair),
    Trigger(Box<trigger::Trigger>),
    Extract(extract::Extract),
    Rows(rows::Rows),
    Queue(Box<queue::Queue>),
    Worker(worker::Worker),
    Stop(stop::Stop),
    Resume(stop::Resume),
    Undo(undo::Undo),
    Look(look::Look),
    Act(act::Act),
    Mcp(mcp::Mcp),
    Tasks(tasks::Tasks),
    Show(show::Show),
    Edit(edit::Edit),
    History(history::History),
    Revert(history::Revert),
    Constant(constant::Constant),
    Formula(formula::Formula),
    Check(check::Check),
    Each(each::Each),
    Mode(mode::TaskMode),
    Approve(approve::Approve),
    Rule(rule::Rule),
    Export(export::Export),
    Import(import::Import),
    Forget(forget::Forget),
    Secret(secret::Secret),
    Runs(runs::Runs),
    Picture(picture::Picture),
    Log(log::Log),
    Allow(allow::Allow),
    Backup(backup::Backup),
    Restore(backup::Restore),
    Rotate(rotate::Rotate),
    Read(read::Read),
    Locate(locate::Locate),
    Dialog(dialog::Dialog),
    Mine(mine::Mine),
    Models(models::Models),
    Doctor(doctor::Doctor),
    Completions(completions::Completions),
    Help(help::Help),
}

impl Command {
    pub fn execute(self, out: &Output) -> Result<ExitCode> {
        match self {
            Self::Demo(command) => command.execute(out),
            Self::Console(command) => command.execute(out),
            Self::Desk(command) => command.execute(out),
            Self::Windows(command) => command.execute(out),
            Self::Record(command) => command.execute(out),
            Self::Compile(command) => command.execute(out),
            Self::Watch(command) => command.execute(out),
            // A run that stops has more to report than an error holds.
            Self::Run(command) => return command.execute(out),
            Self::Repair(command) => return command.execute(out),
            Self::Trigger(command) => command.execute(out),
            Self::History(command) => command.execute(out),
            Self::Revert(command) => command.execute(out),
            Self::Rows(command) => command.execute(out),
            Self::Queue(command) => command.execute(out),
            Self::Worker(command) => command.execute(out),
            Self::Stop(command) => command.execute(out),
            Self::Resume(command) => command.execute(out),
            Self::Undo(command) => command.execute(out),
            Self::Look(command) => command.execute(out),
            Self::Act(command) => return command.execute(out),
            Self::Mcp(command) => command.execute(),
            Self::Approve(command) => command.execute(out),
            Self::Rule(command) => command.execute(out),
            Self::Allow(command) => command.execute(out),
            Self::Backup(command) => command.execute(out),
            Self::Restore(command) => command.execute(out),
            Self::Rotate(command) => command.execute(out),
            Self::Dialog(command) => command.execute(out),
            Self::Mine(command) => command.execute(out),
            Self::Tasks(command) => command.execute(out),
            Self::Log(command) => return command.execute(out),
            Self::Show(command) => command.execute(out),
            Self::Edit(command) => command.execute(out),
            Self::Constant(command) => command.execute(out),
            Self::Formula(command) => command.execute(out),
            Self::Check(command) => command.execute(out),
            Self::Each(command) => command.execute(out),
            Self::Extract(command) => command.execute(out),
            Self::Mode(command) => command.execute(out),
            Self::Export(command) => command.execute(out),
            Self::Import(command) => command.execute(out),
            Self::Forget(command) => command.execute(out),
            Self::Secret(command) => command.execute(out),
            Self::Runs(command) => command.execute(out),
            Self::Picture(command) => command.execute(out),
            Self::Read(command) => command.execute(out),
            Self::Locate(command) => return command.execute(out),
            Self::Models(command) => command.execute(out),
            Self::Doctor(command) => return command.execute(out),
            Self::Completions(command) => command.execute(out),
            Self::Help(command) => command.execute(out),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

/// For what has happened already, and so cannot be refused for want of a log.
fn log_or_warn(vault: &Vault, entry: &Entry, out: &Output) {
    Printer::new(out).app(vault).log_or_warn(entry);
}

/// Saves what `change` makes of a task, and shows the result.
fn change_task(name: &str, out: &Output, change: impl FnOnce(&mut lea_core::Task) -> Result<()>) -> Result<()> {
    let vault = open_vault()?;
    let new = lea_app::edit::apply(&vault, &vault.task(name)?.0, change)?;
    show::describe(&new, out);
    out.answer(show::summary(&new));
    Ok(())
}

fn open_vault() -> Result<Vault> {
    Vault::open(&lea_store::home()?)
}
