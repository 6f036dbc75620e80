//! What works on this display, part by part.

use super::capture::{Camera, Changes};
use super::failure::Outcome;
use super::input::Hands;
use super::link::Link;
use super::windows::{Title, tree};
use super::{connect, listen};
use crate::Finding;
use lea_core::{Message, Rect, msg};
use x11rb::connection::Connection;

pub fn diagnose(name: &str) -> Vec<Finding> {
    let link = match connect(name) {
        Ok(link) => link,
        Err(failure) => return vec![finding("display", Err(failure))],
    };
    vec![
        finding("display", display(&link)),
        window_manager(&link).unwrap_or_else(|failure| finding("window_manager", Err(failure))),
        finding("capture", capture(&link)),
        finding("input", input(&link)),
        finding("recording", recording(&link)),
        accessibility(&link),
    ]
}

/// Pixels always suffice, so its absence is only advice.
fn accessibility(link: &Link) -> Finding {
    let (detail, fix) = match super::X11::open(&link.name).is_ok_and(|desktop| desktop.reaches_trees()) {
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
    Finding { part: "accessibility", ok: true, detail, fix: fix.map(Into::into) }
}

fn finding(part: &'static str, detail: Outcome<Message>) -> Finding {
    Finding::of(part, detail.map_err(Into::into))
}

fn display(link: &Link) -> Outcome<Message> {
    let (name, Rect { width, height, .. }) = (&link.name, link.screen()?);
    Ok(msg!("X11 display {name}, {width}×{height} pixels.", "Affichage X11 {name}, {width}×{height} pixels."))
}

/// Léa works without one, so its absence is only advice.
fn window_manager(link: &Link) -> Outcome<Finding> {
    let part = "window_manager";
    let Some(manager) = tree::manager(link)? else {
        let detail = msg!(
            "No EWMH window manager: Léa raises and focuses windows herself.",
            "Aucun gestionnaire de fenêtres EWMH : Léa active les fenêtres elle-même."
        );
        let fix = msg!(
            "If dialogs do not get the keyboard, start one, such as Openbox.",
            "Si les boîtes de dialogue ne reçoivent pas le clavier, lancez-en un, comme Openbox."
        );
        return Ok(Finding { part, ok: true, detail, fix: Some(fix.into()) });
    };
    let name = Title::ask(link, manager)?.read()?;
    Ok(finding(part, Ok(msg!("{name} manages the windows.", "{name} gère les fenêtres."))))
}

fn capture(link: &Link) -> Outcome<Message> {
    let camera = Camera::new(link)?;
    Changes::start(link.another()?)?;
    Ok(if camera.shares_memory() {
        msg!("Composite and DAMAGE, through shared memory.", "Composite et DAMAGE, en mémoire partagée.")
    } else {
        msg!(
            "Composite and DAMAGE, without shared memory (MIT-SHM), which is slower.",
            "Composite et DAMAGE, sans mémoire partagée (MIT-SHM), ce qui est plus lent."
        )
    })
}

fn input(link: &Link) -> Outcome<Message> {
    // A character that no layout has shows whether a key can be borrowed.
    Hands::new(link.another()?)?.check_typable("✓")?;
    let names = link.property(link.root, link.atoms._XKB_RULES_NAMES)?.strings()?;
    let layout = names.get(2).map_or("?", String::as_str);
    Ok(msg!("XTEST, keyboard layout `{layout}`.", "XTEST, disposition de clavier `{layout}`."))
}

fn recording(link: &Link) -> Outcome<Message> {
    listen::start(link, link.setup().resource_id_base)?;
    Ok(msg!("RECORD hears the keyboard and the pointer.", "RECORD entend le clavier et le pointeur."))
}
