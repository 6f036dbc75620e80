//! One area looked at closely, where even a lone dot is text.

use super::finder::{self, Chain};
use super::network::{self, FRAME_COLUMNS, Frame, Network};
use super::{check, highlight, ink::Ink, signs, squiggle, strip::Strip};
use crate::colour::{background, brightness, colour_distance};
use lea_core::{Image, Point, Rect};

/// What a rounded border leaves in a corner of the area is no larger than this.
const CORNER: i32 = 6;
const MARGIN: i32 = 2;
const FRAME_CONTRAST: u8 = 40;

pub struct Field {
    /// A copy of the area, without its selection or a spelling checker's marks.
    pub picture: Image,
    pub origin: Point,
    pub chains: Vec<Chain>,
}

impl Field {
    pub fn of(image: &Image, area: Rect) -> Self {
        let mut picture = image.crop(area);
        squiggle::remove(&mut picture);
        highlight::remove(&mut picture);
        let mut chains = finder::find(&picture);
        let strongest = chains.iter().map(|chain| chain.contrast).max().unwrap_or(0);
        let is_speck = |chain: &Chain| !chain.is_substantial() && chain.contrast < (strongest / 5).max(24);
        // Compression leaves faint traces of the frame near its ends.
        let is_ringing = |chain: &Chain| chain.bounds.width <= 2 * CORNER && chain.contrast < (strongest / 3).min(70);
        // Around light letters it also leaves dark specks, and the reverse.
        let ground = background(&picture, picture.bounds());
        let is_light = |chain: &Chain| {
            let ink = picture.rows(chain.bounds).flatten().max_by_key(|pixel| colour_distance(**pixel, ground));
            ink.is_some_and(|ink| brightness(*ink) > brightness(ground))
        };
        let text_is_light = chains.iter().find(|chain| chain.contrast == strongest).is_some_and(is_light);
        let is_overshoot = |chain: &Chain| {
            chain.bounds.height <= CORNER && chain.contrast < strongest / 2 && is_light(chain) != text_is_light
        };
        chains.retain(|chain| {
            !(is_speck(chain) || is_ringing(chain) || is_overshoot(chain) || is_border(chain.bounds, picture.bounds()))
        });
        Self { picture, origin: area.intersection(image.bounds()).origin(), chains }
    }

    /// With each exponent, or piece after a low sign, back in its line. Alone, `²` is read as `2`.
    pub fn rejoined(mut self) -> Self {
        self.chains.dedup_by(|next, line| {
            let (a, b) = (line.bounds, next.bounds);
            let is_beside = (-1..=a.height / 3).contains(&(b.x - a.right()).max(a.x - b.right()));
            let is_joined = is_beside && a.y < b.bottom() && b.y < a.bottom() && b.width > 2 && a.width > 2;
            if is_joined {
                line.bounds = a.union(b);
            }
            is_joined
        });
        self
    }

    /// The reader's output for all the text, in order.
    pub fn frames(&self) -> Vec<Frame> {
        self.frames_of(&network::READER, 1.0, |_| {})
    }

    /// The same from any network, with the text `stretch` times as wide, and each frame passed through `adjust`.
    pub fn frames_of(&self, network: &Network, stretch: f32, adjust: impl Fn(&mut Frame)) -> Vec<Frame> {
        let (mut frames, mut previous) = (Vec::new(), None::<Rect>);
        for &Chain { bounds, .. } in &self.chains {
            let spaced = previous.is_some_and(|left| bounds.y < left.bottom() && bounds.x - left.right() > left.height);
            frames.extend(check::separator(!spaced));
            let ink = Ink::of(&self.picture, bounds);
            let strip = Strip::stretched(&ink, stretch);
            let mut line = network::frames(network, &strip);
            signs::require_character(&mut line, &ink, |frame| {
                strip.offset((frame as f32 + 0.5) * FRAME_COLUMNS as f32)
            });
            line.iter_mut().for_each(&adjust);
            frames.extend(line);
            previous = Some(bounds);
        }
        frames.extend(check::separator(true));
        frames
    }
}

/// A rounded corner, or a side of the border, that the area takes in.
fn is_border(ink: Rect, area: Rect) -> bool {
    let (top, bottom) = (ink.y == 0, ink.bottom() == area.bottom());
    let corner = (top || bottom) && ink.width.max(ink.height) <= CORNER && area.height > 2 * CORNER;
    (ink.x == 0 || ink.right() == area.right()) && (corner || top && bottom && ink.width <= 2)
}

/// A list's text may be one pixel from its frame, which would be read as a letter. `area` has a margin around the ink.
pub fn without_frame(image: &Image, area: Rect) -> Rect {
    let (area, background) = (area.intersection(image.bounds()), background(image, area));
    let is_line =
        |strip: Rect| image.rows(strip).flatten().all(|pixel| colour_distance(*pixel, background) > FRAME_CONTRAST);
    let depth =
        |strip: &dyn Fn(i32) -> Rect| (0..MARGIN).rfind(|step| is_line(strip(*step))).map_or(0, |step| step + 1);
    let (column, row) = (|x: i32| Rect { x, width: 1, ..area }, |y: i32| Rect { y, height: 1, ..area });
    if area.width.min(area.height) <= 2 * MARGIN {
        return area;
    }
    Rect::from_edges(
        area.x + depth(&|step| column(area.x + step)),
        area.y + depth(&|step| row(area.y + step)),
        area.right() - depth(&|step| column(area.right() - 1 - step)),
        area.bottom() - depth(&|step| row(area.bottom() - 1 - step)),
    )
}
