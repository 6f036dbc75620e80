//! What works in this session, part by part.

use super::keyboard::Layouts;
use super::windows::Handle;
use super::{Win32, capture, session};
use crate::{Desktop, Diagnostic, trees_turned_off};
use lea_core::{Message, Rect, Result, msg};

pub fn diagnose() -> Vec<Diagnostic> {
    let desktop = match Win32::open() {
        Ok(desktop) => desktop,
        Err(error) => return vec![Diagnostic::of("display", Err(error))],
    };
    let layout = Layouts::default().of(Handle::foreground()).language;
    let input = msg!("SendInput, keyboard language {layout:04X}.", "SendInput, langue du clavier {layout:04X}.");
    let recording = msg!("Hooks hear the keyboard and the pointer.", "Des hooks entendent le clavier et le pointeur.");
    vec![
        Diagnostic::of("display", desktop.session.check().map(|()| display())),
        Diagnostic::of("capture", capture()),
        Diagnostic::of("input", super::input::pointer().map(|_| input)),
        Diagnostic::of("recording", desktop.listen().map(|_| recording)),
        trees_turned_off().unwrap_or_else(|| accessibility(&desktop)),
    ]
}

/// Pixels always suffice, so nothing here is a failure.
fn accessibility(desktop: &Win32) -> Diagnostic {
    let detail = if desktop.trees.has_automation() {
        msg!("UI Automation answers.", "UI Automation répond.")
    } else {
        msg!(
            "No UI Automation: controls are read through MSAA and window messages.",
            "Pas d'UI Automation : les contrôles sont lus par MSAA et par des messages de fenêtre."
        )
    };
    Diagnostic { part: "accessibility", ok: true, detail, fix: None }
}

fn display() -> Message {
    let Rect { x, y, width, height } = session::screen();
    msg!(
        "Windows desktop, {width}×{height} pixels from {x},{y}.",
        "Bureau Windows, {width}×{height} pixels depuis {x},{y}."
    )
}

fn capture() -> Result<Message> {
    capture::screen(Rect::new(0, 0, 8, 8)).ok_or_else(session::unavailable)?;
    Ok(msg!(
        "PrintWindow, or the screen where that comes out blank.",
        "PrintWindow, ou l'écran quand cela ne donne rien."
    ))
}
