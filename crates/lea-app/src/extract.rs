//! Copying a window's table out, to a file or to whoever asks.

pub use lea_engine::{Copied, TableWriter};

use crate::policy::VaultPolicy;
use crate::stop_switch::StopSwitch;
use crate::{App, services};
use lea_core::audit::{Entry, Event};
use lea_core::{Error, Result};
use lea_engine::{ExtractRequest, find_window};
use lea_sheets::FileFormat;
use lea_store::{RowSpool, Vault, files};
use std::path::{Path, PathBuf};

pub struct ExtractOptions {
    /// Part of its title, or its number.
    pub window: String,
    /// The title of one of the table's columns, where the window has several tables.
    pub column: Option<String>,
    /// The caption or the key that turns the page.
    pub next: Option<String>,
}

pub enum IfExists {
    Replace,
    /// The new file gets a number after its name.
    KeepBoth,
}

/// Rows wait in a spool, so that memory stays flat and a table that is not whole leaves no file.
pub struct TableFile {
    path: PathBuf,
    if_exists: IfExists,
    spool: RowSpool,
}

impl TableFile {
    /// Fails now if the file could not be written later.
    pub fn new(vault: &Vault, path: &Path, if_exists: IfExists) -> Result<Self> {
        FileFormat::of(path).and_then(|_| files::check_writable(path))?;
        Ok(Self { path: std::path::absolute(path).map_err(Error::internal)?, if_exists, spool: RowSpool::new(vault)? })
    }
}

impl TableWriter for TableFile {
    fn row(&mut self, cells: Vec<String>) -> Result<()> {
        let line = self.spool.count() + 1;
        self.spool.add(line, &[line.to_string()], &cells)
    }

    fn finish(&mut self, headers: &[String]) -> Result<String> {
        self.spool.close()?;
        let path =
            if let IfExists::KeepBoth = self.if_exists { files::reserve(&self.path)? } else { self.path.clone() };
        let (format, rows) = (FileFormat::of(&path)?, self.spool.rows().map(|row| Ok(row?.cells)));
        files::write_with(&path, |file| lea_sheets::write(format, file, headers, rows)).map(|()| files::shown(&path))
    }
}

pub fn extract(app: App, options: &ExtractOptions, writer: &mut dyn TableWriter) -> Result<Copied> {
    let (_span, vault) = (tracing::info_span!("extract").entered(), app.vault);
    let (desktop, catalogue) = (&*app.desktop()?, lea_store::catalogue(vault.home())?);
    let request = ExtractRequest {
        window: find_window(desktop, &options.window)?,
        column: options.column.clone(),
        next: options.next.clone(),
    };
    let (stop, policy) = (StopSwitch::of(app, app.frontend.cancel_token()?), VaultPolicy::keeping_undo_log(vault));
    let copied = lea_engine::extract(&services(desktop, &catalogue, &policy, stop.clone()), &request, writer);
    stop.log_stop_key(app);
    app.log_or_warn(&copied.as_ref().map_or_else(Entry::refusal, |copied| Entry::new(Event::Run, copied.in_words())));
    copied
}
