//! Starting and closing the application of a desk.

use lea_core::text::one_line;
use lea_core::{Code, Error, Message, Result, msg};
use lea_desktop::{Desktop, PrivateAddress, Window, WindowRole, host};
use lea_store::{Desk, files};
use std::process::Command;
use std::time::Duration;

const STARTING: Duration = Duration::from_secs(120);
/// A launcher may end at once, and leave the application starting.
const AFTER_LAUNCHER: Duration = Duration::from_secs(20);
/// An application is up once its windows have stayed the same for so long.
const SETTLED: Duration = Duration::from_secs(1);
const LONGEST_SETTLING: Duration = Duration::from_secs(10);
const CLOSING: Duration = Duration::from_secs(15);
const POLL: Duration = Duration::from_millis(50);

pub(super) fn windows(desktop: &dyn Desktop) -> Result<Vec<Window>> {
    let mut windows = desktop.windows()?;
    windows.retain(|window| matches!(window.role, WindowRole::Main | WindowRole::Dialog));
    Ok(windows)
}

/// One that has just closed a window may be about to open the next.
pub(super) fn is_there(desktop: &dyn Desktop) -> Result<bool> {
    let start = desktop.now();
    while windows(desktop)?.is_empty() && !desktop.is_locked_by_another()? {
        if desktop.since(start) > SETTLED * 2 {
            return Ok(false);
        }
        desktop.sleep(POLL);
    }
    Ok(true)
}

pub(super) fn launch(desk: &Desk, address: &PrivateAddress) -> Result<()> {
    let (program, log) = (one_line(&desk.command[0]), address.authority.with_file_name("application.log"));
    let failed = |why: Message| {
        let log = lea_core::encoding::decode(&std::fs::read(&log).unwrap_or_default());
        let last_words = one_line(log.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default());
        let cause = msg!(
            "`{program}` opened no window in the desk: {why}.",
            "`{program}` n'a ouvert aucune fenêtre dans le bureau : {why}."
        );
        let next = msg!(
            "Check that it starts outside the desk. If it is open there already, close it first: some programs run only once.",
            "Vérifiez qu'il démarre hors du bureau. S'il y est déjà ouvert, fermez-le d'abord : certains programmes ne se lancent qu'une fois."
        );
        Error::bad_input(Code::NotStarted, cause.then(&Message::untranslated(last_words)), next)
    };
    let mut command = host::without_secrets(Command::new(&desk.command[0]));
    address.host(command.args(&desk.command[1..]).current_dir(if desk.folder.is_dir() {
        &*desk.folder
    } else {
        "/".as_ref()
    }));
    files::write(&log, b"")?;
    command.stdout(std::process::Stdio::null()).stderr(files::open_private(&log)?);
    let ending = host::detach(&mut command).map_err(|error| {
        let cause = files::read_error(desk.command[0].as_ref(), &error).cause;
        let next = msg!(
            "Check the program's name, and that it is installed.",
            "Vérifiez le nom du programme, et qu'il est installé."
        );
        Error::bad_input(Code::NotStarted, cause, next)
    })?;

    let desktop = &*address.connect()?;
    let (start, mut ended, mut seen, mut changed, mut opened) = (desktop.now(), None, Vec::new(), desktop.now(), None);
    loop {
        let now = windows(desktop)?;
        if now != seen {
            (seen, changed) = (now, desktop.now());
        }
        match ending.try_recv() {
            Ok(status) if !status.success() && seen.is_empty() => {
                return Err(failed(msg!("it failed ({status})", "il a échoué ({status})")));
            }
            Ok(_) => ended = Some(desktop.now()),
            Err(_) => {}
        }
        if !seen.is_empty() {
            // A browser shows its window before its page.
            let settled = if seen.iter().any(Window::is_browser) { SETTLED * 3 } else { SETTLED };
            if desktop.since(changed) >= settled || desktop.since(*opened.get_or_insert(changed)) > LONGEST_SETTLING {
                return Ok(());
            }
        } else if ended.is_some_and(|time| desktop.since(time) > AFTER_LAUNCHER) {
            return Err(failed(msg!("it ended", "il s'est arrêté")));
        } else if desktop.since(start) > STARTING {
            return Err(failed(msg!("two minutes have passed", "deux minutes ont passé")));
        }
        desktop.sleep(POLL);
    }
}

/// Asks each main window to close, and gives the windows that stay, from back to front.
pub(super) fn close(address: &PrivateAddress) -> Result<Vec<Window>> {
    let desktop = &*address.connect()?;
    let (before, start) = (windows(desktop)?, desktop.now());
    before.iter().filter(|window| window.owner.is_none()).try_for_each(|window| desktop.close(window.id))?;
    loop {
        let open = windows(desktop)?;
        let is_asking = open.iter().any(|own| own.owner.is_some()) && desktop.since(start) > SETTLED * 2;
        if open.is_empty() {
            address.wait_for_exit(&before);
        }
        if open.is_empty() || is_asking || desktop.since(start) > CLOSING {
            return Ok(open);
        }
        desktop.sleep(POLL);
    }
}
