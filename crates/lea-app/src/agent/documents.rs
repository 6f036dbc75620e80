//! Opening a document or a folder for an agent, and never anything that runs.

use lea_core::audit::{Entry, Event};
use lea_core::{Code, Error, Message, Result, msg};
use lea_desktop::{Window, WindowRole, host};
use lea_engine::Services;
use lea_engine::agent::quoted;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// What is not known to be a document is refused, since every system has its own kinds of script.
const TEXTS: &str = "txt md log csv tsv json xml html htm eml ics vcf";
const DOCUMENTS: &str = "pdf rtf odt ods odp odg doc docx xls xlsx ppt pptx msg gnumeric epub \
    png jpg jpeg gif bmp tif tiff webp mp3 wav ogg mp4 webm";
/// How programs, scripts and launchers begin.
const RUNNABLE: [&[u8]; 4] = [b"#!", b"\x7fELF", b"MZ\x90", b"[Desktop Entry]"];
const OPENING: Duration = Duration::from_secs(10);

/// The path, with its links followed.
pub fn check(given: &str) -> Result<PathBuf> {
    let refuse = |code: Code, why: &str, next: &str| {
        Error::bad_input(code, Message::untranslated(format!("{} {why}.", quoted(given))), Message::untranslated(next))
    };
    let missing = |error: std::io::Error| {
        refuse(Code::NoFile, &format!("cannot be opened: {error}"), "Give the absolute path of a file or a folder.")
    };
    let path = fs::canonicalize(given).map_err(missing)?;
    let metadata = fs::metadata(&path).map_err(missing)?;
    if metadata.is_dir() {
        return Ok(path);
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_among = |kinds: &str| metadata.is_file() && kinds.split_whitespace().any(|kind| kind == extension);
    // On a network drive every file may be marked executable, so only a text is refused for that.
    let mut is_document = is_among(DOCUMENTS) || (is_among(TEXTS) && !host::is_executable(&metadata));
    if is_document {
        let mut start = Vec::new();
        File::open(&path).and_then(|file| file.take(64).read_to_end(&mut start)).map_err(missing)?;
        is_document = !RUNNABLE.iter().any(|magic| start.trim_ascii_start().starts_with(magic));
    }
    let next = "Léa opens only documents and folders, never a program or a script. Ask the person to open it.";
    if is_document { Ok(path) } else { Err(refuse(Code::NotADocument, "is not a document", next)) }
}

/// Gives the window that came to show it.
pub fn open(path: &Path, services: &Services) -> Result<Option<Window>> {
    services.stop_signal.check()?;
    let (known, start, shown) = (services.desktop.windows()?, services.desktop.now(), quoted(&path.to_string_lossy()));
    services.input_policy.log(
        &Entry::new(Event::Action, msg!("Open {shown} (an agent)", "Ouvrir {shown} (un agent)")),
        None,
        true,
    )?;
    host::open_document(path, services.desktop.private_address()).map_err(|error| {
        let cause = Message::untranslated(format!("The desktop could not open {shown}: {error}."));
        Error::stopped(Code::NoOpener, cause, Message::untranslated("Ask the person to open it."))
    })?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let shows_it = |window: &Window| {
        window.role == WindowRole::Main
            && window.title.contains(&*name)
            && !known.iter().any(|old| (old.id, &old.title) == (window.id, &window.title))
    };
    while services.desktop.since(start) < OPENING {
        if let Some(window) = services.desktop.windows()?.into_iter().find(shows_it) {
            return Ok(Some(window));
        }
        services.stop_signal.check()?;
        services.desktop.sleep(Duration::from_millis(50));
    }
    Ok(None)
}
