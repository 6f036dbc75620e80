//! Telling why a test failed, as it fails.

use std::io::Write;
use std::sync::Once;

/// The test runner holds a panic's message back until the last test has ended, which a log that is cut never shows.
pub(crate) fn tell_at_once() {
    static HOOKED: Once = Once::new();
    HOOKED.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            // Unlike `eprintln!`, this is not captured.
            let _ = writeln!(std::io::stderr(), "{} {panic}", std::thread::current().name().unwrap_or("A thread"));
            usual(panic);
        }));
    });
}
