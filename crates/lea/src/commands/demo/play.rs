//! The demo's two acts, teaching and replaying, through the same recorder and engine as any task.

use super::film::Film;
use super::person::Person;
use super::script::{self, Act, Invoice};
use super::stage::Stage;
use crate::commands::show;
use crate::events::Printer;
use crate::output::Output;
use lea_app::practice;
use lea_core::{Code, Error, ErrorKind, Message, Result, Task, msg};
use lea_desktop::Desktop;
use serde_json::json;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(80);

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
        replay(stage, &*lea, task, out)?;
        let received = check_received(stage, &[Invoice::taught(), Invoice::replayed()])?;
        thread::sleep(FRAME * 10);
        stage.begin(Act::Checked).map(|()| received)
    })
}

fn teach(lea: &dyn Desktop, person: &Person, out: &Output) -> Result<Task> {
    out.say(&msg!(
        "\n1. A scripted person enters one invoice. Léa watches the pixels, the pointer and the keys.",
        "\n1. Une personne simulée saisit une facture. Léa regarde les pixels, le pointeur et les touches."
    ));
    out.event("recording", json!({"invoice": Invoice::taught()}));
    let task =
        practice::teach(&Printer::new(out), lea, ("demo", script::title()), || person.enter(&Invoice::taught()))?;
    out.say(&msg!("\n2. This is what she learnt.\n", "\n2. Voici ce qu'elle a appris.\n"));
    show::describe(&task, out);
    out.event("learnt", show::summary(&task));
    Ok(task)
}

fn replay(stage: &Stage, lea: &dyn Desktop, task: Task, out: &Output) -> Result<()> {
    out.say(&msg!("\n3. She enters another invoice by herself.\n", "\n3. Elle saisit seule une autre facture.\n"));
    let ran = practice::run(&Printer::new(out), lea, task, &Invoice::replayed().settings(), stage.end.clone());
    // The values are the demo's own.
    ran.map_err(|error| if error.kind == ErrorKind::BadInput { failed(error.cause) } else { error })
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
