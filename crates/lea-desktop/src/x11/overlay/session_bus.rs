//! What the session bus offers: notifications, and the choice of light or dark. No bus is ever launched.

use crate::x11::connection::XConnection;
use std::collections::HashMap;
use std::sync::mpsc::channel;
use std::thread;
use std::time::Duration;
use zbus::connection::Builder;
use zbus::{OwnedVariant, block_on};

/// The desktop may have to start the program that shows them.
const NOTIFY_TIMEOUT: Duration = Duration::from_secs(3);
const SETTING_TIMEOUT: Duration = Duration::from_millis(200);
const DEFAULT_DURATION: i32 = -1;

pub struct SessionBus {
    /// False for another display than this session's, of which the bus knows nothing.
    is_ours: bool,
    prefers_dark: Option<bool>,
}

impl SessionBus {
    /// A desk tells its news to the person, who may not be looking at it.
    pub fn of(conn: &XConnection, is_desk: bool) -> Self {
        let is_ours = is_desk || std::env::var("DISPLAY").is_ok_and(|name| name == conn.name);
        Self { is_ours, prefers_dark: is_ours.then(|| within(SETTING_TIMEOUT, colour_scheme)).flatten() }
    }

    pub fn prefers_dark(&self) -> Option<bool> {
        self.prefers_dark
    }

    pub fn notify(&self, title: &str, text: &str) -> bool {
        self.is_ours && notify(title, text)
    }
}

pub fn notify(title: &str, text: &str) -> bool {
    // Only the text is read as markup.
    let (title, text) = (title.to_owned(), text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"));
    let send = async move || {
        let bus = Builder::session().method_timeout(NOTIFY_TIMEOUT).build().await.ok()?;
        let (actions, hints) = (Vec::<String>::new(), HashMap::<String, OwnedVariant>::new());
        let body = ("Léa", 0u32, "lea", title, text, actions, hints, DEFAULT_DURATION);
        let name = Some("org.freedesktop.Notifications");
        bus.call_method(name, "/org/freedesktop/Notifications", name, "Notify", &body).await.ok().map(drop)
    };
    within(NOTIFY_TIMEOUT, send).is_some()
}

/// The portal says 1 for dark, 2 for light and 0 for no preference.
async fn colour_scheme() -> Option<bool> {
    let bus = Builder::session().method_timeout(SETTING_TIMEOUT).build().await.ok()?;
    let (portal, settings) = (Some("org.freedesktop.portal.Desktop"), Some("org.freedesktop.portal.Settings"));
    let setting = ("org.freedesktop.appearance", "color-scheme");
    let reply = bus.call_method(portal, "/org/freedesktop/portal/desktop", settings, "ReadOne", &setting).await.ok()?;
    let scheme = u32::try_from(reply.body().deserialize::<OwnedVariant>().ok()?).ok()?;
    (scheme != 0).then_some(scheme == 1)
}

/// On a thread that can be left behind, since connecting to a frozen bus never ends.
fn within<T: Send + 'static>(timeout: Duration, ask: impl AsyncFnOnce() -> Option<T> + Send + 'static) -> Option<T> {
    let (reply, answer) = channel();
    thread::Builder::new().name("session-bus".into()).spawn(move || drop(reply.send(block_on(ask())))).ok()?;
    answer.recv_timeout(timeout).ok()?
}
