//! The trial in the system's text editor, on a file of its own.

use super::trial::{Trial, check_stored, window_titled};
use crate::commands::demo::hand::{GLANCE, Hand};
use crate::commands::demo::practice_page::Scratch;
use lea_core::Result;
use lea_desktop::Screen;
use lea_desktop::host::{self, Process};
use lea_store::files;

const TAUGHT: &str = "Reçu de la pharmacie";
const REPLAYED: &str = "Émile voit Noël et Benoît à l'hôpital";

pub fn exercise(trial: &Trial) -> Result<bool> {
    let Some((name, program)) = host::WINDOWED_EDITORS.iter().find_map(|name| Some((*name, host::find_program(name)?)))
    else {
        return Ok(false);
    };
    trial.note("program", name);
    let folder = Scratch(files::private_temporary_folder(&std::env::temp_dir(), "lea-exercise-")?.keep());
    let screen = &Screen::choose(false, &folder.0)?;
    let desktop = &*screen.connect()?;
    // It could open the file beside the person's own.
    if desktop.windows()?.iter().any(|window| window.program.to_lowercase().contains(name)) {
        return Ok(false);
    }
    let title = format!("exercise-{}", String::from_iter((0..6).map(|_| fastrand::lowercase())));
    let file = folder.0.join(format!("{title}.txt"));
    files::write(&file, b"")?;
    let stored = || lea_core::encoding::decode(&std::fs::read(&file).unwrap_or_default()).trim_end().to_owned();

    let mut command = Process::command(program);
    screen.host(command.arg(&file));
    // So that it neither restores the person's documents nor remembers this one.
    command
        .envs(["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"].map(|name| (name, &folder.0)));
    let _editor = Process::start(command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:"))?;
    let (hand, window) = (Hand { desktop, end: trial.end }, window_titled(desktop, trial.end, &title)?.id);
    desktop.activate(window)?;
    desktop.wait_input_idle(window)?;
    std::thread::sleep(GLANCE * 4);

    let task = trial.teach(screen, &title, || {
        let _hold = desktop.lock_input()?;
        hand.click(window, window_titled(desktop, hand.end, &title)?.bounds.centre())?;
        hand.type_text(window, TAUGHT)?;
        hand.press(window, "Ctrl+S")?;
        check_stored(stored, TAUGHT.to_owned()).inspect(|()| std::thread::sleep(GLANCE * 3))
    })?;
    let hold = desktop.lock_input()?;
    ["Ctrl+A", "Delete", "Ctrl+S"].into_iter().try_for_each(|chord| hand.press(window, chord))?;
    drop(hold);
    trial.replay(screen, task, &[TAUGHT], &[REPLAYED])?;
    check_stored(stored, REPLAYED.to_owned()).map(|()| true)
}
