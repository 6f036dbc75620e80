//! What works on this display, part by part.

use super::capture::{Capturer, Changes};
use super::connection::XConnection;
use super::error::XResult;
use super::input::Injector;
use super::windows::{Title, tree};
use super::{connect, listen};
use crate::{Diagnostic, trees_turned_off};
use lea_core::{Message, Rect, msg};
use x11rb::connection::Connection;

pub fn diagnose(name: &str) -> Vec<Diagnostic> {
    let conn = match connect(name) {
        Ok(conn) => conn,
        Err(error) => return vec![diagnostic("display", Err(error))],
    };
    vec![
        diagnostic("display", display(&conn)),
        window_manager(&conn).unwrap_or_else(|error| diagnostic("window_manager", Err(error))),
        diagnostic("capture", capture(&conn)),
        diagnostic("input", input(&conn)),
        diagnostic("recording", recording(&conn)),
        trees_turned_off().unwrap_or_else(|| accessibility(&conn)),
    ]
}

/// Pixels always suffice, so its absence is only advice.
fn accessibility(conn: &XConnection) -> Diagnostic {
    let (detail, fix) = match super::X11::open(&conn.name).is_ok_and(|desktop| desktop.reaches_trees()) {
        true => (msg!("AT-SPI answers.", "AT-SPI répond."), None),
        false => (
            msg!(
                "No AT-SPI: windows are read from their pixels.",
                "Pas d'AT-SPI : les fenêtres sont lues d'après leurs pixels."
            ),
            Some(msg!(
                "For exact names and values, install at-spi2-core and run in a D-Bus session.",
                "Pour des noms et des valeurs exacts, installez at-spi2-core et travaillez dans une session D-Bus."
            )),
        ),
    };
    Diagnostic { part: "accessibility", ok: true, detail, fix: fix.map(Into::into) }
}

fn diagnostic(part: &'static str, detail: XResult<Message>) -> Diagnostic {
    Diagnostic::of(part, detail.map_err(Into::into))
}

fn display(conn: &XConnection) -> XResult<Message> {
    let (name, Rect { width, height, .. }) = (&conn.name, conn.screen()?);
    Ok(msg!("X11 display {name}, {width}×{height} pixels.", "Affichage X11 {name}, {width}×{height} pixels."))
}

/// Léa works without one, so its absence is only advice.
fn window_manager(conn: &XConnection) -> XResult<Diagnostic> {
    let part = "window_manager";
    let Some(manager) = tree::manager(conn)? else {
        let detail = msg!(
            "No EWMH window manager: Léa raises and focuses windows herself.",
            "Aucun gestionnaire de fenêtres EWMH : Léa active les fenêtres elle-même."
        );
        let fix = msg!(
            "If dialogs do not get the keyboard, start one, such as Openbox.",
            "Si les boîtes de dialogue ne reçoivent pas le clavier, lancez-en un, comme Openbox."
        );
        return Ok(Diagnostic { part, ok: true, detail, fix: Some(fix.into()) });
    };
    let name = Title::ask(conn, manager)?.read()?;
    Ok(diagnostic(part, Ok(msg!("{name} manages the windows.", "{name} gère les fenêtres."))))
}

fn capture(conn: &XConnection) -> XResult<Message> {
    let capturer = Capturer::new(conn)?;
    Changes::start(conn.connect_again()?)?;
    Ok(if capturer.shares_memory() {
        msg!("Composite and DAMAGE, through shared memory.", "Composite et DAMAGE, en mémoire partagée.")
    } else {
        msg!(
            "Composite and DAMAGE, without shared memory (MIT-SHM), which is slower.",
            "Composite et DAMAGE, sans mémoire partagée (MIT-SHM), ce qui est plus lent."
        )
    })
}

fn input(conn: &XConnection) -> XResult<Message> {
    // A character that no layout has shows whether a key can be borrowed.
    Injector::new(conn.connect_again()?)?.check_typable("✓", None)?;
    let names = conn.property(conn.root, conn.atoms._XKB_RULES_NAMES)?.strings()?;
    let layout = names.get(2).map_or("?", String::as_str);
    Ok(msg!("XTEST, keyboard layout `{layout}`.", "XTEST, disposition de clavier `{layout}`."))
}

fn recording(conn: &XConnection) -> XResult<Message> {
    listen::start(conn, conn.setup().resource_id_base)?;
    Ok(msg!("RECORD hears the keyboard and the pointer.", "RECORD entend le clavier et le pointeur."))
}
