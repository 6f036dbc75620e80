//! The trial on Léa's own form, which a second process shows, with a menu and a dialog.

use super::trial::{Trial, check_stored, find_text, window_titled};
use crate::commands::demo::hand::{GLANCE, Hand};
use crate::locale::{language, tr};
use lea_app::practice::text_picture;
use lea_core::{Error, Point, Result, msg};
use lea_desktop::host::Process;
use lea_desktop::{ExerciseForm, Screen};
use lea_store::files;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::{Arc, Mutex};

const TAUGHT: [&str; 2] = ["Hélène Roy", "Orléans"];
const REPLAYED: [&str; 2] = ["Émile Noël", "Saint-Benoît"];
const COVER: &str = "Cover";

fn labels() -> [&'static str; 2] {
    [tr("Name", "Nom"), tr("Town", "Ville")]
}

fn menu() -> [&'static str; 2] {
    [tr("File", "Fichier"), tr("Save", "Enregistrer")]
}

/// What the second process does. It prints each record on a line.
pub fn show(title: &str) -> Result<()> {
    let on_save = |[name, town]: [String; 2]| {
        let _ = writeln!(std::io::stdout(), "{name}\t{town}");
        msg!("Visit saved for {name}", "Visite enregistrée pour {name}").text(language()).to_owned()
    };
    let ([menu, item], question) = (menu(), tr("Record this visit now?", "Noter cette visite maintenant ?"));
    let fills_screen = title.starts_with(COVER);
    ExerciseForm {
        title,
        labels: labels(),
        menu,
        item,
        question,
        fills_screen,
        draw_text: &text_picture,
        on_save: &on_save,
    }
    .show()
}

/// With its title, which no other window has.
fn open(screen: &Screen, name: &str) -> Result<(Process, String)> {
    let title = format!("{name} {}", String::from_iter((0..6).map(|_| fastrand::uppercase())));
    let mut command = Process::command(std::env::current_exe().map_err(Error::internal)?);
    screen.host(command.args(["doctor", "--form", &title]).stdout(Stdio::piped()));
    Ok((Process::start(&mut command)?, title))
}

pub fn open_cover(screen: &Screen) -> Result<(Process, String)> {
    open(screen, COVER)
}

pub fn exercise(trial: &Trial) -> Result<bool> {
    let folder = files::private_temporary_folder(&std::env::temp_dir(), "lea-exercise-")?;
    let screen = &Screen::choose(false, folder.path())?;
    let (desktop, (mut process, title)) = (&*screen.connect()?, open(screen, tr("Visits", "Visites"))?);
    let records = Arc::new(Mutex::new(Vec::new()));
    let (lines, kept) = (process.take_output().map(|output| BufReader::new(output).lines()), records.clone());
    std::thread::spawn(move || {
        lines
            .into_iter()
            .flatten()
            .map_while(std::io::Result::ok)
            .for_each(|line| _ = kept.lock().map(|mut all| all.push(line)))
    });
    let stored = || records.lock().map(|all| all.clone()).unwrap_or_default();

    let (hand, form) = (Hand { desktop, end: trial.end }, &window_titled(desktop, trial.end, &title)?);
    desktop.activate(form.id)?;
    find_text(hand, form, labels()[1])?;
    let task = trial.teach(screen, &title, || {
        let _hold = desktop.lock_input()?;
        for (label, value) in labels().into_iter().zip(TAUGHT) {
            let (window, area) = find_text(hand, form, label)?;
            hand.click(form.id, Point::new(window.bounds.centre().x, area.centre().y))?;
            hand.type_text(form.id, value)?;
        }
        for caption in menu().into_iter().chain(["OK"]) {
            let (window, area) = find_text(hand, form, caption)?;
            hand.click(window.id, area.centre())?;
        }
        std::thread::sleep(GLANCE * 3);
        check_stored(stored, vec![TAUGHT.join("\t")])
    })?;
    trial.replay(screen, task, &TAUGHT, &REPLAYED)?;
    check_stored(stored, vec![TAUGHT.join("\t"), REPLAYED.join("\t")]).map(|()| true)
}
