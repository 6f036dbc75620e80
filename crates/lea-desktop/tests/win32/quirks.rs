//! What real Windows is known to do, as the twists of `examples/form/quirks.rs` imitate it.

use crate::{Form, desktop, wait_for};
use lea_core::Code;
use lea_desktop::{Event, Viewer, WindowRole, host};
use std::time::Duration;

#[test]
fn text_arrives_whole_in_a_program_that_pauses_after_spaces() {
    let (_turn, desktop) = desktop();
    let (form, text) = (Form::twisted(&*desktop, "notepad", "notepad"), "Hello World! abc Ωéœ αβγ end");
    form.click(&*desktop, "client");
    desktop.type_text(text, Duration::ZERO, &mut || true).unwrap();
    assert_eq!(form.save(&*desktop)["client"], text);
}

#[test]
fn border_strips_are_no_menus() {
    let (_turn, desktop) = desktop();
    let form = Form::twisted(&*desktop, "winword", "strips");
    let own = desktop.windows().unwrap().into_iter().filter(|window| window.client == form.window.client);
    assert_eq!(own.map(|window| window.role).collect::<Vec<_>>(), [WindowRole::Main]);
}

#[test]
fn a_minimised_store_application_keeps_its_name() {
    let (_turn, desktop) = desktop();
    let frame = Form::twisted(&*desktop, "ApplicationFrameHost", "frame");
    let (folder, program) = (tempfile::tempdir().unwrap(), frame.folder.path().join("Calculator.exe"));
    std::fs::copy(frame.folder.path().join("ApplicationFrameHost.exe"), &program).unwrap();
    let _core =
        host::Process::start(host::Process::command(program).arg(folder.path()).args([&frame.window.title, "core"]));
    wait_for(|| {
        desktop.windows().unwrap().into_iter().find(|own| own.id == frame.window.id && own.program == "Calculator")
    });
}

#[test]
fn keys_that_a_full_screen_viewer_keeps_are_reported_as_missed() {
    let (_turn, desktop) = desktop();
    let (form, person) = (Form::twisted(&*desktop, "mstsc", "viewer"), lea_desktop::open().unwrap());
    let listening = desktop.listen().unwrap();
    let mut typed = 0;
    while typed < 12 {
        std::thread::sleep(Duration::from_millis(170));
        typed += person.type_text("a", Duration::ZERO, &mut || true).unwrap();
    }
    wait_for(|| (form.lines("presses.log").len() == typed).then_some(()));
    let heard: Vec<Event> = listening.events.try_iter().map(|own| own.event).collect();
    let letters = heard.iter().filter(|event| matches!(event, Event::Typed(_))).count();
    assert!(letters == typed || heard.contains(&Event::Missed), "{heard:?}");
}

#[test]
fn a_tree_that_never_comes_is_soon_no_longer_asked_for() {
    let (_turn, desktop) = desktop();
    let form = Form::twisted(&*desktop, "orders", "mute");
    let trees: Vec<_> = (0..6).filter_map(|_| desktop.tree(&form.window, None)).collect();
    assert!(trees.last().unwrap().nodes.iter().any(|node| node.name == "Save"));
    assert!((1..=2).contains(&form.lines("commands.log").iter().filter(|line| *line == "tree asked").count()));
}

#[test]
fn a_viewer_of_keys_gets_alt_codes_and_nothing_of_a_text_that_cannot_be_sent() {
    let (_turn, desktop) = desktop();
    let form = Form::open(&*desktop, "wfica32");
    form.click(&*desktop, "client");
    let refusal = desktop.check_typable("Zoé Łuk", Some(Viewer::Keys)).unwrap_err();
    assert!(refusal.code == Code::Untypable && refusal.cause.to_string().contains('Ł'));
    assert_eq!(desktop.type_text("Zoé Łuk", Duration::ZERO, &mut || true), Err(refusal));
    desktop.type_text("É", Duration::ZERO, &mut || true).unwrap();
    let scans = || {
        form.lines("presses.log")
            .iter()
            .filter_map(|line| Some(line.strip_prefix("key ")?[4..].to_owned()))
            .filter(|scan| scan != "45")
            .collect::<Vec<_>>()
    };
    // Alt, then 0201 on the keypad.
    assert_eq!(wait_for(|| Some(scans()).filter(|scans| scans.len() >= 5)), ["38", "52", "50", "52", "4f"]);
}
