//! What Léa shows above all windows, described in `docs/internals/overlay.md`. It is painted here, and shown by the platform.

mod badge;
mod canvas;
mod card;
mod compositor;
mod font;
mod notifications;
mod painter;
mod placement;
mod question;
mod ring;
mod theme;

pub use badge::Badge;
pub use card::Card;
pub use lea_desktop::OverlayEvent;
pub use question::OpenQuestion;
pub use theme::Tone;

use compositor::Compositor;
use lea_core::{Chord, Code, Error, Image, Language, Message, Rect, Result, msg};
use lea_desktop::Desktop;
use notifications::Notifier;
use question::ReplyRouter;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

#[derive(Clone, Debug, PartialEq)]
pub struct Button {
    pub id: &'static str,
    pub caption: Message,
}

/// Dropping it removes all that it shows, and frees the keys.
pub struct Overlay {
    compositor: Arc<Compositor>,
    notifications: Notifier,
    router: ReplyRouter,
    replies: Mutex<Receiver<OverlayEvent>>,
}

impl Overlay {
    pub fn open(desktop: &dyn Desktop, language: Language) -> Result<Self> {
        if !desktop.capabilities().overlay {
            return Err(no_overlay());
        }
        let ((sender, replies), router) = (channel(), ReplyRouter::default());
        let routing = router.clone();
        let backend =
            desktop.overlay(Box::new(move |reply| _ = routing.pass(reply).map(|reply| sender.send(reply))))?;
        let compositor = Arc::new(Compositor::new(backend, language));
        Ok(Self {
            notifications: Notifier::start(Arc::clone(&compositor))?,
            compositor,
            router,
            replies: Mutex::new(replies),
        })
    }

    /// Replaces the card, and returns once it is on the screen.
    pub fn show(&self, card: Option<&Card>) -> Result<()> {
        self.compositor.set_card(card)
    }

    /// Shows `card` in place of any other, off `windows` if there is room, and above all off the last of them. Its
    /// text is never cut: it is refused if the screen is too small. `on_answer` gets its buttons' ids, which must
    /// differ from the badge's, and must return at once. There is one question at a time.
    pub fn ask(
        &self,
        card: &Card,
        windows: &[Rect],
        on_answer: impl Fn(&'static str) + Send + 'static,
    ) -> Result<OpenQuestion> {
        self.router.ask(&self.compositor, card, windows, Box::new(on_answer))
    }

    pub fn badge(&self, badge: Option<&Badge>) -> Result<()> {
        self.compositor.set_badge(badge)
    }

    /// Tells the desktop, or else shows a toast. It does not wait for either.
    pub fn notify(&self, title: &Message, text: &Message) {
        self.notifications.send(title, text);
    }

    /// Replaces the keys that are kept from applications, and returns once that holds. They are freed when one is
    /// reported, and when the person presses any other key or a button of the pointer.
    pub fn take_keys(&self, keys: &[Chord]) -> Result<()> {
        self.compositor.backend.take_keys(keys)
    }

    /// The oldest reply not yet read, even if its card has gone since.
    pub fn reply(&self, wait: Duration) -> Option<OverlayEvent> {
        let reply = locked(&self.replies).recv_timeout(wait);
        if reply == Err(RecvTimeoutError::Disconnected) {
            // The display has gone, and a caller's loop must not spin.
            std::thread::sleep(wait);
        }
        reply.ok()
    }

    /// Waits until the key that was last reported and the modifiers are up, for two seconds at most.
    pub fn wait_for_release(&self) {
        self.compositor.backend.wait_for_release();
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        let _ = (self.take_keys(&[]), self.compositor.close());
    }
}

/// One line in the overlay's font, black on white.
pub fn text_picture(text: &str) -> Image {
    let font = font::Font { face: &font::REGULAR, size: 15 };
    let area = Rect::new(0, 0, font.width(text) + 1, 22);
    let mut canvas = canvas::Canvas::new(area);
    canvas.fill(area, 0, [255; 3]);
    font.draw(&mut canvas, text, lea_core::Point::new(0, area.height / 2), [0; 3]);
    Image::from_rgb(
        area.width,
        area.height,
        canvas.finish().pixels.iter().flat_map(|[red, green, blue, _]| [*red, *green, *blue]).collect(),
    )
}

fn no_overlay() -> Error {
    Error::bad_input(
        Code::NoOverlay,
        msg!("Léa cannot show her cards on this desktop.", "Léa ne peut pas afficher ses cartes sur ce bureau."),
        lea_core::Remedy::Diagnose,
    )
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
