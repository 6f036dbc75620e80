//! Hearing the person through low-level hooks. One thread queues what they report, and another makes sense of it.

mod hooks;
mod interpreter;

use crate::Listener;
use interpreter::Interpreter;
use lea_core::{Code, Error, Result, msg};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::channel;
use std::thread;

struct Stop(Arc<AtomicBool>);

impl Drop for Stop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Input that carries `own_tag` is left out.
pub fn start(own_tag: usize) -> Result<Listener> {
    let ((queue, reports), (ready, installed), (to_caller, events)) = (channel(), channel(), channel());
    let (stop, mut interpreter) = (Stop(Arc::default()), Interpreter::new(own_tag));
    let is_stopped = stop.0.clone();
    spawn("hooks", move || hooks::serve(queue, &ready, &is_stopped))?;
    installed.recv().map_err(Error::internal)?.map_err(|error| refused(&error))?;
    spawn("listen", move || {
        let _ =
            reports.iter().flat_map(|report| interpreter.interpret(report)).try_for_each(|heard| to_caller.send(heard));
    })?;
    Ok(Listener::new(events, stop))
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
    thread::Builder::new().name(name.into()).spawn(work).map(drop).map_err(Error::internal)
}

fn refused(error: &windows::core::Error) -> Error {
    Error::bad_input(
        Code::CannotListen,
        msg!(
            "Windows does not let Léa hear the keyboard and the mouse ({error}).",
            "Windows ne laisse pas Léa entendre le clavier et la souris ({error})."
        ),
        msg!(
            "Security software may forbid it: ask your administrator to allow lea.exe.",
            "Un logiciel de sécurité l'interdit peut-être : demandez à votre administrateur d'autoriser lea.exe."
        ),
    )
}
