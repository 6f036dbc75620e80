//! What a platform gives the overlay: pictures above all windows, a few keys, and the desktop's notifications.

use lea_core::{Chord, Point, Rect, Result};
use std::sync::Arc;
use std::time::Duration;

pub const RELEASE_TIMEOUT: Duration = Duration::from_secs(2);
/// No compositor is assumed, so a pixel either shows or does not.
const HALF_OPAQUE: u8 = 128;

/// A picture in a window of its own, which no Léa lists or captures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    pub bounds: Rect,
    /// Rows of red, green, blue and opacity, with the colours not multiplied by it.
    pub pixels: Vec<[u8; 4]>,
    /// On the screen, each with its id. Without any, every click goes through the layer.
    pub buttons: Vec<(Rect, &'static str)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OverlayEvent {
    /// At the press. A listener hears that press too.
    Key(Chord),
    /// The id of a button that a person pressed and released.
    Button(&'static str),
}

/// It is called on the platform's own thread, for which input may be waiting.
pub type OverlayEventHandler = Box<dyn Fn(OverlayEvent) + Send>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Monitor {
    /// Without the desktop's own bars.
    pub area: Rect,
    /// 1 at 96 dots an inch.
    pub scale: f32,
}

/// Dropping it removes the layers and frees the keys.
pub trait OverlayBackend: Send + Sync {
    /// Replaces the layers, and returns once they show. Those that show already are left alone, below the new ones.
    fn show(&self, layers: &[Arc<Layer>]) -> Result<()>;
    /// Keeps these keys from applications, until one is reported or the person presses another key or a button.
    fn take_keys(&self, keys: &[Chord]) -> Result<()>;
    /// Waits until the key that was last reported and the modifiers are up, for two seconds at most.
    fn wait_for_release(&self);
    /// At least one, the main one first.
    fn monitors(&self) -> Result<Vec<Monitor>>;
    fn prefers_dark(&self) -> bool;
    /// False if the desktop shows no notifications. It may take seconds.
    fn notify(&self, title: &str, text: &str) -> bool;
}

impl Layer {
    /// Its shape, from its own corner.
    pub(crate) fn opaque_parts(&self) -> Vec<Rect> {
        let (mut parts, shows) = (Vec::<Rect>::new(), |pixel: &[u8; 4]| pixel[3] >= HALF_OPAQUE);
        for (y, row) in (0..).zip(self.pixels.chunks(self.bounds.width as usize)) {
            let mut x = 0;
            for run in row.chunk_by(|left, right| shows(left) == shows(right)) {
                let width = run.len() as i32;
                match parts.last_mut().filter(|last| (last.x, last.bottom(), last.width) == (x, y, width)) {
                    _ if !shows(&run[0]) => {}
                    Some(above) => above.height += 1,
                    None => parts.push(Rect::new(x, y, width, 1)),
                }
                x += width;
            }
        }
        parts
    }

    pub(crate) fn button_at(&self, point: Point) -> Option<&'static str> {
        self.buttons.iter().find(|(area, _)| area.contains(point)).map(|(_, id)| *id)
    }
}
