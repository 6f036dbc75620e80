use crate::support::Stage;
use lea_core::{Code, ErrorKind, Language, Point};
use lea_desktop::{diagnose_display, open_display};
use lea_testkit::{Display, patience};
use std::sync::mpsc::RecvTimeoutError;
use std::thread;

#[test]
fn a_display_that_cannot_be_used_is_refused_with_the_reason() {
    let check = |name: &str, code: &str, named: &str| {
        let error = open_display(name).err().unwrap();
        assert_eq!((error.kind, error.code.as_str()), (ErrorKind::BadInput, code));
        assert!(
            error.cause.text(Language::English).contains(named) && error.cause.text(Language::French).contains(named)
        );
    };
    check("", "no_display", "DISPLAY");
    check("not a display", "display_unreachable", "not a display");
    for extension in ["Composite", "DAMAGE", "XTEST"] {
        check(Display::start_bare(&["-extension", extension]).name(), "missing_extension", extension);
    }
}

#[test]
fn the_diagnosis_names_each_part_and_how_to_mend_it() {
    let display = Display::start();
    display.set_layout("fr");
    let diagnostics = diagnose_display(display.name());
    let parts: Vec<_> =
        diagnostics.iter().filter(|diagnostic| diagnostic.ok).map(|diagnostic| diagnostic.part).collect();
    assert_eq!(parts, ["display", "window_manager", "capture", "input", "recording", "accessibility"]);
    for (diagnostic, word) in diagnostics.iter().zip(["1280×900", "Openbox", "through shared memory", "`fr`", "RECORD"])
    {
        assert!(diagnostic.detail.to_string().contains(word), "{diagnostic:?}");
    }

    let diagnostics = diagnose_display(Display::start_bare(&["-extension", "RECORD"]).name());
    assert!(diagnostics[2].ok && !diagnostics[4].ok);
    assert!(diagnostics[4].fix.as_ref().unwrap().text.to_string().contains("+extension RECORD"));
}

#[test]
fn a_lost_display_stops_every_call() {
    let Stage { desktop, display, .. } = Stage::new();
    let (listening, _lock) = (desktop.listen().unwrap(), desktop.lock_input().unwrap());
    drop(display);
    let waited = (0..1000).find_map(|_| desktop.wait_for_change(patience()).err());
    let moved = desktop.move_pointer(Point::new(1, 1)).err();
    for error in
        [waited, moved, desktop.windows().err(), desktop.focused().err(), desktop.check_typable("a", None).err()]
    {
        assert_eq!(error.map(|error| (error.kind, error.code)), Some((ErrorKind::Stopped, Code::DisplayLost)));
    }
    assert_eq!(listening.events.recv_timeout(patience()).err(), Some(RecvTimeoutError::Disconnected));
}

#[test]
fn one_lea_at_a_time_holds_the_input() {
    let display = Display::start_bare(&[]);
    let desktops: Vec<_> = (0..4).map(|_| open_display(display.name()).unwrap()).collect();
    for _ in 0..10 {
        let attempts: Vec<_> = thread::scope(|scope| {
            let racing: Vec<_> = desktops.iter().map(|desktop| scope.spawn(|| desktop.lock_input())).collect();
            racing.into_iter().map(|attempt| attempt.join().unwrap()).collect()
        });
        let refusals = attempts.iter().filter_map(|attempt| attempt.as_ref().err());
        assert_eq!(
            refusals.map(|error| (error.kind, error.code.as_str())).collect::<Vec<_>>(),
            [(ErrorKind::BadInput, "busy"); 3]
        );
    }
}
