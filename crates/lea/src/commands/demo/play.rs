//! The demo's two acts, teaching and replaying, through the same recorder and engine as any task.

use super::animation::Animation;
use super::content::{self, Invoice, Phase};
use super::person::Person;
use super::practice_page::PracticePage;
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

/// Returns the invoices that the server received. `animation` is worth keeping even after an error.
pub fn play(practice_page: &PracticePage, animation: &mut Animation, out: &Output) -> Result<Vec<Invoice>> {
    let (lea, other) = (practice_page.screen.connect()?, practice_page.screen.connect()?);
    let person = Person { desktop: &*other, practice_page };
    person.prepare()?;
    practice_page.begin(Phase::Teaching)?;
    while_capturing(practice_page, &*other, animation, || {
        let task = teach(&*lea, &person, out)?;
        check_received(practice_page, &[Invoice::taught()])?;
        practice_page.begin(Phase::Replaying)?;
        replay(practice_page, &*lea, task, out)?;
        let received = check_received(practice_page, &[Invoice::taught(), Invoice::replayed()])?;
        thread::sleep(FRAME * 10);
        practice_page.begin(Phase::Checked).map(|()| received)
    })
}

fn teach(lea: &dyn Desktop, person: &Person, out: &Output) -> Result<Task> {
    out.say(&msg!(
        "\n1. A scripted person enters one invoice. Léa watches the pixels, the pointer and the keys.",
        "\n1. Une personne simulée saisit une facture. Léa regarde les pixels, le pointeur et les touches."
    ));
    out.event("recording", json!({"invoice": Invoice::taught()}));
    let task =
        practice::teach(&Printer::new(out), lea, ("demo", content::title()), || person.enter(&Invoice::taught()))?;
    out.say(&msg!("\n2. This is what she learnt.\n", "\n2. Voici ce qu'elle a appris.\n"));
    show::describe(&task, out);
    out.event("learnt", show::summary(&task));
    Ok(task)
}

fn replay(practice_page: &PracticePage, lea: &dyn Desktop, task: Task, out: &Output) -> Result<()> {
    out.say(&msg!("\n3. She enters another invoice by herself.\n", "\n3. Elle saisit seule une autre facture.\n"));
    let ran = practice::run(&Printer::new(out), lea, task, &Invoice::replayed().settings(), practice_page.end.clone());
    // The values are the demo's own.
    ran.map_err(|error| if error.kind == ErrorKind::BadInput { failed(error.cause) } else { error })
}

fn check_received(practice_page: &PracticePage, expected: &[Invoice]) -> Result<Vec<Invoice>> {
    let received = practice_page.server.state().invoices.clone();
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

fn while_capturing<T>(
    practice_page: &PracticePage,
    desktop: &dyn Desktop,
    animation: &mut Animation,
    work: impl FnOnce() -> T,
) -> T {
    let start = Instant::now();
    let mut capture = move || -> Result<()> {
        let window = practice_page.window_on(desktop)?;
        if let Some(capture) = desktop.capture(&window)? {
            animation.add(start.elapsed(), &capture, desktop.pointer()? - window.bounds.origin());
        }
        Ok(())
    };
    thread::scope(|scope| {
        // Dropping the sender ends the film, after a panic too.
        let (_rolling, cut) = mpsc::channel::<()>();
        scope.spawn(move || {
            while capture().is_ok() && cut.recv_timeout(FRAME) == Err(RecvTimeoutError::Timeout) {}
            thread::sleep(FRAME * 4);
            let _ = capture();
        });
        work()
    })
}
