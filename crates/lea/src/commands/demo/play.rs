//! The demo's two acts, teaching and replaying, through the same recorder and engine as any task.

use super::film::Film;
use super::person::Person;
use super::script::{self, Act, Invoice};
use super::stage::Stage;
use crate::brake::Brake;
use crate::cards::RecordingBadge;
use crate::commands::{run, show};
use crate::output::Output;
use lea_core::audit::Entry;
use lea_core::{Catalogue, Code, Error, ErrorKind, Image, LocationCache, Message, Result, Task, msg};
use lea_desktop::{Desktop, Window};
use lea_engine::{Brake as _, PreparedTask, Recorder, Runner, Services, Warden};
use serde_json::json;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(80);

/// The demo acts only in its own practice page, and has no vault to keep a log in.
struct Practice;

impl Warden for Practice {
    fn allows(&self, _: &Window) -> Result<()> {
        Ok(())
    }

    fn log(&self, _: &Entry, _: Option<&Image>, _: bool) -> Result<()> {
        Ok(())
    }
}

/// Returns the invoices that the server received. `film` is worth keeping even after an error.
pub fn play(stage: &Stage, film: &mut Film, out: &Output) -> Result<Vec<Invoice>> {
    let (lea, other) = (stage.screen.connect()?, stage.screen.connect()?);
    let person = Person { hands: &*other, stage };
    person.sit_down()?;
    stage.begin(Act::Teaching)?;
    while_filming(stage, &*other, film, || {
        let task = teach(&*lea, &person, out)?;
        check_received(stage, &[Invoice::taught()])?;
        stage.begin(Act::Replaying)?;
        replay(stage, &*lea, &task, out)?;
        let received = check_received(stage, &[Invoice::taught(), Invoice::replayed()])?;
        thread::sleep(FRAME * 10);
        stage.begin(Act::Checked).map(|()| received)
    })
}

fn teach(lea: &dyn Desktop, person: &Person, out: &Output) -> Result<Task> {
    let page = lea_engine::find_window(lea, script::title())?;
    let (bounds, mut recorder) = (page.window.bounds, Recorder::start(lea, vec![page])?);
    let badge = RecordingBadge::show(lea, "demo", vec![bounds], false);
    out.say(&msg!(
        "\n1. A scripted person enters one invoice. Léa watches the pixels, the pointer and the keys.",
        "\n1. Une personne simulée saisit une facture. Léa regarde les pixels, le pointeur et les touches."
    ));
    out.event("recording", json!({"invoice": Invoice::taught()}));
    thread::scope(|scope| {
        let entering = scope.spawn(|| person.enter(&Invoice::taught()));
        recorder.watch(&|| entering.is_finished());
        if recorder.heard_stop_key() {
            Brake::new(person.stage.end.clone()).pull();
        }
        entering.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    drop(badge);
    let lesson = recorder.compile("demo")?;
    out.say(&msg!("\n2. This is what she learnt.\n", "\n2. Voici ce qu'elle a appris.\n"));
    show::describe(&lesson.task, out);
    lesson.warnings.iter().for_each(|warning| out.warn(warning));
    out.event("learnt", show::summary(&lesson.task));
    // As if it had been saved and opened again.
    Task::from_toml(&lesson.task.to_toml()?)
}

fn replay(stage: &Stage, lea: &dyn Desktop, task: &Task, out: &Output) -> Result<()> {
    out.say(&msg!("\n3. She enters another invoice by herself.\n", "\n3. Elle saisit seule une autre facture.\n"));
    let mut script = PreparedTask::new(task.clone());
    script.give(&Invoice::replayed().settings()).map_err(|error| failed(error.cause))?;
    run::announce(&script, out);
    let (brake, recall) = (Brake::new(stage.end.clone()), |_: &str, _: &str| LocationCache::default());
    let mut progress = run::Progress::new(out, brake.clone(), false);
    let setup = Services {
        desktop: lea,
        recall: &recall,
        catalogue: Catalogue::built_in(),
        warden: &Practice,
        models: &(),
        brake,
    };
    match Runner::new(&setup, Vec::new())?.play(&script, &mut progress)?.stop {
        Some(stop) => Err(run::explained(&stop, Message::default())),
        None => Ok(()),
    }
}

fn check_received(stage: &Stage, expected: &[Invoice]) -> Result<Vec<Invoice>> {
    let received = stage.server.state().invoices.clone();
    if received == expected {
        return Ok(received);
    }
    let (received, expected) = (json!(received), json!(expected));
    Err(failed(msg!(
        "The page's server received\n  {received}\ninstead of\n  {expected}",
        "Le serveur de la page a reçu\n  {received}\nau lieu de\n  {expected}"
    )))
}

fn failed(detail: Message) -> Error {
    Error {
        kind: ErrorKind::Internal,
        code: Code::DemoFailed,
        cause: msg!("The demo failed. {detail}", "La démonstration a échoué. {detail}"),
        next: msg!(
            "If nobody touched the page meanwhile, report this message, with what `lea doctor` prints.",
            "Si personne n'a touché à la page entre-temps, signalez ce message, avec ce qu'affiche `lea doctor`."
        )
        .into(),
    }
}

fn while_filming<T>(stage: &Stage, camera: &dyn Desktop, film: &mut Film, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let mut shoot = move || -> Result<()> {
        let window = stage.window_on(camera)?;
        if let Some(capture) = camera.capture(&window)? {
            film.add(start.elapsed(), &capture, camera.pointer()? - window.bounds.origin());
        }
        Ok(())
    };
    thread::scope(|scope| {
        // Dropping the sender ends the film, after a panic too.
        let (_rolling, cut) = mpsc::channel::<()>();
        scope.spawn(move || {
            while shoot().is_ok() && cut.recv_timeout(FRAME) == Err(RecvTimeoutError::Timeout) {}
            thread::sleep(FRAME * 4);
            let _ = shoot();
        });
        work()
    })
}
