//! A watched folder: which of its files are whole, and moving each aside once it is dealt with.

use super::refused;
use lea_core::{Error, Result, msg};
use lea_desktop::host;
use lea_store::{Trigger, TriggerStatus, Vault, When, files};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// In milliseconds: how long a file must stay as it is, and how long if it looks cut short.
const STILL: i64 = 5_000;
const STILL_IF_CUT: i64 = 30_000;
const DONE: &str = "done";
const FAILED: &str = "failed";
/// Programs write under these endings, and rename the file when it is whole.
const UNFINISHED: [&str; 8] = [".tmp", ".part", ".partial", ".crdownload", ".download", ".filepart", ".swp", "~"];
const SYSTEM_FILES: [&str; 2] = ["thumbs.db", "desktop.ini"];

/// Its length, and when it was last written.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp(u64, Option<SystemTime>);

/// Since when each file has been as it is, by Léa's own clock: a copy may bring its date with it.
#[derive(Default)]
pub(super) struct Sightings(HashMap<PathBuf, (Stamp, i64)>);

impl Stamp {
    pub fn of(file: &Path) -> Option<Self> {
        fs::metadata(file).ok().filter(fs::Metadata::is_file).map(|own| Self(own.len(), own.modified().ok()))
    }
}

impl Sightings {
    /// The file of `folder` that has been waiting longest, among those that are whole.
    pub fn next_file(&mut self, folder: &Path, now: i64) -> Result<Option<PathBuf>> {
        let entries = fs::read_dir(folder).map_err(|error| files::read_error(folder, &error))?;
        let paths = entries.flatten().map(|entry| entry.path()).filter(|path| !is_ignored(path));
        let present: HashMap<PathBuf, Stamp> =
            paths.filter_map(|path| Stamp::of(&path).map(|stamp| (path, stamp))).collect();
        self.0.retain(|path, (stamp, since)| {
            path.parent() != Some(folder) || (present.get(path) == Some(stamp) && *since <= now)
        });
        let mut waiting: Vec<_> = present
            .into_iter()
            .map(|(path, stamp)| (self.0.entry(path.clone()).or_insert((stamp, now)).1, stamp.1, path))
            .collect();
        waiting.sort();
        let is_whole = |since: i64, path: &Path| {
            now - since >= STILL && (now - since >= STILL_IF_CUT || has_ending(path)) && !host::is_being_written(path)
        };
        Ok(waiting.into_iter().find(|(since, _, path)| is_whole(*since, path)).map(|(.., path)| path))
    }

    /// Another file may come under its name, with the same length and date.
    pub fn forget(&mut self, file: &Path) {
        self.0.remove(file);
    }
}

/// A folder to propose for `task`.
pub fn default_folder(task: &str) -> PathBuf {
    std::env::home_dir().unwrap_or_default().join(format!("Lea-{}", crate::transfer::file_stem(task)))
}

/// Puts the last file that failed back in its folder. Its rows that went in are not entered again.
pub fn try_again(vault: &Vault, trigger: &Trigger) -> Result<()> {
    let failed = trigger.last.as_ref().filter(|last| last.status == TriggerStatus::Failed);
    let places = match (&trigger.when, failed.and_then(|last| last.moved_to.as_ref().zip(last.file.as_ref()))) {
        (When::Folder(folder), Some((aside, name))) => Some((aside, folder.join(name))),
        _ => None,
    };
    let (aside, back) = places.filter(|(aside, back)| aside.exists() && !back.exists()).ok_or_else(|| {
        refused(
            msg!(
                "That file has been moved, or another has its name.",
                "Ce fichier a été déplacé, ou un autre porte son nom."
            ),
            msg!("Drop it in the folder again.", "Déposez-le de nouveau dans le dossier."),
        )
    })?;
    fs::rename(aside, &back).map_err(|error| files::write_error(&back, &error))?;
    vault.update_trigger(trigger.number, |own| own.last = None)
}

/// Creates the folder if need be, and gives its full path.
pub(super) fn prepare(vault: &Vault, path: &Path) -> Result<PathBuf> {
    let made = if path.is_dir() { Ok(()) } else { fs::create_dir(path) };
    let folder = made.and_then(|()| std::path::absolute(path)).map_err(|error| files::write_error(path, &error))?;
    files::check_writable(&folder.join(DONE).with_extension("test"))?;
    let is_same = |other: &Path| other.canonicalize().ok() == folder.canonicalize().ok();
    let is_watched = |other: &Trigger| match &other.when {
        When::Folder(own) => [".", DONE, FAILED].iter().any(|inner| is_same(&own.join(inner))),
        When::Schedule { .. } => false,
    };
    if is_same(vault.home())
        || std::env::home_dir().is_some_and(|home| is_same(&home))
        || vault.triggers()?.iter().any(is_watched)
    {
        let path = files::shown(&folder);
        return Err(refused(
            msg!(
                "{path} already serves another purpose, and Léa would move every file in it.",
                "{path} sert déjà à autre chose, et Léa en déplacerait tous les fichiers."
            ),
            msg!("Choose a folder for this trigger alone.", "Choisissez un dossier réservé à ce déclencheur."),
        ));
    }
    Ok(folder)
}

/// Where the results of `file` are written until it is moved. The watch ignores that name.
pub(super) fn results_draft(file: &Path) -> PathBuf {
    let kind = match extension(file).as_str() {
        "jsonl" => "jsonl",
        "csv" | "tsv" | "txt" => "csv",
        _ => "xlsx",
    };
    file.with_file_name(format!(".lea-results.{kind}"))
}

/// Moves `file` with its results, or with `why` it has none, and gives its new path. Nothing is ever replaced.
pub(super) fn move_aside(file: &Path, is_done: bool, results: Option<&Path>, why: &str) -> Result<PathBuf> {
    let folder = file.with_file_name(if is_done { DONE } else { FAILED });
    fs::create_dir_all(&folder).map_err(|error| files::write_error(&folder, &error))?;
    let rename = |from: &Path, to: PathBuf| {
        let to = files::reserve(&to)?;
        let moved = fs::rename(from, &to).inspect_err(|_| drop(fs::remove_file(&to)));
        moved.map_err(|error| files::write_error(from, &error)).map(|()| to)
    };
    let aside = rename(file, folder.join(file.file_name().ok_or_else(|| Error::internal("a file has no name"))?))?;
    results.map(|draft| rename(draft, aside.with_extension(format!("results.{}", extension(draft))))).transpose()?;
    if !is_done {
        files::write(&files::reserve(&aside.with_extension("error.txt"))?, format!("{why}\n").as_bytes())?;
    }
    Ok(aside)
}

fn is_ignored(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.starts_with(['.', '~'])
        || UNFINISHED.iter().any(|ending| name.ends_with(ending))
        || SYSTEM_FILES.contains(&&*name)
}

/// Whether it ends as a whole file of its kind does. A text that stops in mid-line would give a wrong last row.
fn has_ending(path: &Path) -> bool {
    const TAIL: u64 = 1024;
    let mut tail = Vec::new();
    let read = File::open(path).and_then(|mut file| {
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
        file.take(TAIL).read_to_end(&mut tail)
    });
    let has = |mark: &[u8]| tail.windows(mark.len()).any(|own| own.eq_ignore_ascii_case(mark));
    read.is_ok()
        && match extension(path).as_str() {
            "csv" | "tsv" | "txt" | "jsonl" => matches!(tail[..], [.., b'\n' | b'\r'] | [.., b'\n' | b'\r', 0]),
            "xlsx" | "xlsm" | "xlsb" | "ods" => has(b"PK\x05\x06"),
            _ => has(b"</html>"),
        }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
