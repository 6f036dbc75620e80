//! The process that keeps a desk running. While Léa works there, it shows a badge with a Stop button.

use super::folder::DeskFolder;
use crate::locale::language;
use crate::session_lock::SessionGuard;
use crate::{CancelToken, stop_everyone};
use lea_core::{Code, Error, Point, Remedy, Result, msg};
use lea_desktop::{DeskIdentity, PrivateAddress, PrivateDisplay, PrivateOptions, host};
use lea_overlay::{Badge, Button, Overlay, Tone};
use lea_store::files;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

const POLL: Duration = Duration::from_millis(200);

/// Starts `lea desk keep`, and waits until its display is up.
pub(super) fn start(folder: &DeskFolder, name: &str, size: Point, scale: f32) -> Result<PrivateAddress> {
    // One that has lost its display may still be ending.
    folder.end_keeper()?;
    folder.clear_report();
    let mut command = host::without_secrets(Command::new(std::env::current_exe().map_err(Error::internal)?));
    command.args(["desk", "keep", name, &format!("{}x{}", size.x, size.y), &scale.to_string()]);
    let ending = host::detach(command.stdout(Stdio::null()).stderr(Stdio::null())).map_err(Error::internal)?;
    loop {
        let has_ended = ending.recv_timeout(POLL / 10).is_ok();
        match folder.report() {
            Some(report) => {
                return report
                    .map_err(|(cause, next)| Error::bad_input(Code::DeskFailed, cause, next.and(Remedy::Diagnose)));
            }
            None if has_ended => return Err(Error::internal("the desk's process ended with no word")),
            None => {}
        }
    }
}

/// Until the desk is stopped, `cancel` is set, or its X server dies.
pub fn keep(home: &Path, name: &str, size: Point, scale: f32, cancel: &CancelToken) -> Result<()> {
    let folder = DeskFolder::of(home, name)?;
    let Some(lock) = folder.keeper_lock().take()? else { return Ok(()) };
    let desk = Some(DeskIdentity { name: name.to_owned(), folder: folder.path().to_owned() });
    // A socket's path must be short, which the data folder's may not be.
    let runtime =
        std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from).filter(|own| own.is_dir() && own.as_os_str().len() < 60);
    let started =
        files::private_temporary_folder(&runtime.unwrap_or_else(|| "/tmp".into()), "lea-desk-").and_then(|sockets| {
            Ok((
                PrivateDisplay::start(sockets.path(), &PrivateOptions { size, scale, has_own_bus: true, desk })?,
                sockets,
            ))
        });
    let report = started.as_ref().map(|(display, _)| display.address.clone());
    folder.write_report(&report.map_err(|error| (error.cause.clone(), error.next.text.clone())))?;
    let running = started?;
    let served = serve(home, &running.0.address, &lock, cancel);
    folder.clear_report();
    served
}

fn serve(home: &Path, address: &PrivateAddress, lock: &SessionGuard, cancel: &CancelToken) -> Result<()> {
    let desktop = &*address.connect()?;
    let (overlay, mut has_badge) = (Overlay::open(desktop, language())?, false);
    while !cancel.is_cancelled() && !lock.is_asked_to_finish() {
        let needs_badge = desktop.is_locked_by_another()? && address.is_shown();
        if std::mem::replace(&mut has_badge, needs_badge) != needs_badge {
            let badge = Badge {
                tone: Tone::Warning,
                text: msg!("Léa is at work here", "Léa travaille ici"),
                buttons: vec![Button { id: "stop", caption: msg!("Stop", "Arrêter") }],
                avoid: desktop.windows()?.iter().map(|window| window.bounds).collect(),
            };
            overlay.badge(needs_badge.then_some(&badge))?;
        }
        if overlay.reply(POLL).is_some() {
            // The desk must outlive a data folder that cannot be written.
            let _ = stop_everyone(
                home,
                msg!("The desk's Stop button was pressed.", "Le bouton Arrêter du bureau a été pressé."),
            );
        }
    }
    Ok(())
}
