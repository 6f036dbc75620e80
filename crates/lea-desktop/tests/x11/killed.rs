//! The test program starts itself as the Léa to kill.

use crate::support::Stage;
use lea_core::{Button, Code, Modifiers, Point};
use lea_desktop::{Event, Pace};
use lea_testkit::{Display, patience, wait_for, wait_until};
use std::env;
use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

const ROLE: &str = "LEA_TEST_VICTIM";
const ROUNDS: usize = 24;

#[test]
fn a_kill_at_any_moment_leaves_nothing_down_and_the_next_lea_tidies_up() {
    if let Ok(role) = env::var(ROLE) {
        work_until_killed(&role);
    }
    let stage = Stage::on(Display::start_bare(&[]));
    stage.display.set_layout("fr");
    stage.display.xdotool(&["key", "Caps_Lock"]);
    let (keymap, mut random) = (stage.keymap(), fastrand::Rng::with_seed(3));
    for role in ["type", "drag", "click"].into_iter().cycle().take(ROUNDS) {
        let listening = stage.desktop.listen().unwrap();
        let mut victim = stage.display.command(env::current_exe().unwrap());
        victim.arg("killed::").env(ROLE, role).stdout(Stdio::null());
        let victim = stage.display.spawn(victim);
        wait_until("the victim to be at work", || {
            listening.events.try_iter().any(|heard| matches!(heard.event, Event::Typed(_) | Event::Pressed { .. }))
        });
        assert_eq!(stage.desktop.lock_input().err().map(|error| error.code), Some(Code::Busy));
        sleep(Duration::from_micros(random.u64(..40_000)));
        stage.display.kill(victim);

        let lock = wait_for("the lock to be free", || stage.desktop.lock_input().ok());
        wait_until(&format!("the last batch to end ({role})"), || stage.nothing_is_down() && stage.caps_lock());
        drop(lock);
        assert!(stage.keymap() == keymap, "keys stay bound after a kill ({role})");
    }
}

fn work_until_killed(role: &str) -> ! {
    let desktop = lea_desktop::open().unwrap();
    let _lock = desktop.lock_input().unwrap();
    let (held, start) = (Modifiers { ctrl: true, shift: true, ..Modifiers::NONE }, Instant::now());
    while start.elapsed() < patience() {
        match role {
            "type" => desktop.type_text("É1é@ç€œ東", Duration::ZERO, &mut || true).map(drop),
            "drag" => desktop.drag(Point::new(10, 10), Point::new(500, 500)),
            _ => desktop.click(Point::new(600, 10), Button::Left, 3, held, Pace::Careful),
        }
        .unwrap();
    }
    panic!("nobody killed this process");
}
