//! What lies over a window's content: panels, and the veil that dims all around a modal one.

use crate::colour::{background, brightness, colour_distance, contrast};
use crate::{Line, ParsedScreen};
use lea_core::{Image, Point, Rect, Rgb};

/// How far apart the bands of one panel may be, for its frame and its separators.
const SEAM: i32 = 6;
/// What is left of a text's contrast under a veil.
const FADED: std::ops::RangeInclusive<f32> = 0.1..=0.88;
/// The least that a veil changes a background by.
const VEIL: u8 = 8;
/// How far outside a panel its frame has ended, and how far from a corner its rounding.
const RING: i32 = 4;
const CORNER: i32 = 8;
/// A shadow changes by less from one pixel to the next.
const EDGE: u8 = 20;
/// Brighter pixels than this are something on the screen.
const BLACK: u8 = 10;

impl ParsedScreen {
    /// Each rectangle that is large enough for a message, with its title bar and its bar of buttons.
    pub fn panels(&self) -> Vec<Rect> {
        let size = self.text_height;
        let wide = self.boxes.iter().filter(|body| body.width >= size * 8 && body.height >= size * 2);
        let whole = |body: &Rect| {
            let joins = |panel: Rect, band: &Rect| {
                (band.x - body.x).abs() <= SEAM
                    && band.right() <= body.right() + SEAM
                    && (band.width >= body.width - SEAM * 2 || band.height <= size * 5)
                    && band.gap(panel) <= SEAM as f32
                    && !panel.grown(2).encloses(*band)
            };
            let mut panel = *body;
            while let Some(band) = self.boxes.iter().find(|band| joins(panel, band)) {
                panel = panel.union(*band);
            }
            panel
        };
        let mut panels: Vec<Rect> = Vec::new();
        for panel in wide.filter(|body| self.lines_in(**body).next().is_some()).map(whole) {
            if panels.iter().all(|other| other.iou(panel) < 0.97) {
                panels.push(panel);
            }
        }
        panels
    }

    /// Whether all around `panel` is darker than it, with paler text, as under a veil.
    pub fn stands_out(&self, image: &Image, panel: Rect) -> bool {
        let median = |inside: bool| {
            let lines = self.lines.iter().filter(|line| !line.is_drawing() && panel.overlaps(line.bounds) == inside);
            crate::controls::quantile(lines.map(|line| contrast(image, line.bounds)), 0.4).map(u32::from)
        };
        let side = |x: i32| brightness(background(image, Rect { x, width: 2, ..panel }));
        let (reach, own) = (self.text_height * 2, brightness(background(image, panel)));
        image.bounds().encloses(panel.grown(reach))
            && [panel.x - reach, panel.right() + reach - 2].into_iter().all(|x| side(x) < own.saturating_sub(40))
            && median(false).zip(median(true)).is_some_and(|(around, within)| around * 100 < within * 80)
    }
}

/// Whether much of what `lines` said in `before` is still there in `after`, faded, on a background that changed.
pub fn is_veiled(before: &Image, lines: &[Line], after: &Image) -> bool {
    let is_faded = |line: &&Line| {
        let (old_paper, new_paper) =
            (background(before, line.bounds.grown(2)), background(after, line.bounds.grown(2)));
        let depth = |pixel: &Rgb, background: Rgb| f32::from(brightness(*pixel)) - f32::from(brightness(background));
        let pairs = || before.rows(line.bounds).flatten().zip(after.rows(line.bounds).flatten());
        let sum = |term: &dyn Fn(f32, f32) -> f32| {
            pairs().map(|(old, new)| term(depth(old, old_paper), depth(new, new_paper))).sum::<f32>()
        };
        let (shared, old, new) = (sum(&|old, new| old * new), sum(&|old, _| old * old), sum(&|_, new| new * new));
        colour_distance(old_paper, new_paper) >= VEIL
            && FADED.contains(&(shared / old))
            && shared * shared >= old * new * 0.5
    };
    let spots = (1..12).flat_map(|x| (1..12).map(move |y| (after.width() * x / 12, after.height() * y / 12)));
    let is_widespread =
        || spots.filter(|(x, y)| colour_distance(before.pixel(*x, *y), after.pixel(*x, *y)) >= VEIL).count() >= 50;
    before.bounds() == after.bounds()
        && is_widespread()
        && lines.iter().filter(is_faded).count() * 4 >= lines.len().max(1)
}

/// Whether the text in `now` of `after` stood out about as well in `then` of `before`, and was not only fading in.
pub fn was_as_clear(before: &Image, then: Rect, after: &Image, now: Rect) -> bool {
    u32::from(contrast(before, then)) * 10 >= u32::from(contrast(after, now)) * 7
}

/// Whether something runs under an edge of `panel`. A card of the page has an even margin all around.
pub fn hides_something(image: &Image, panel: Rect) -> bool {
    let (ring, sides) = (panel.grown(RING), panel.grown(-CORNER));
    let across = |y: i32| (sides.x..sides.right()).map(|x| Point::new(x, y)).collect::<Vec<_>>();
    let down = |x: i32| (sides.y..sides.bottom()).map(|y| Point::new(x, y)).collect::<Vec<_>>();
    let is_edge = |pair: &&[Point]| {
        pair.iter().all(|point| image.bounds().contains(*point))
            && colour_distance(image.pixel(pair[0].x, pair[0].y), image.pixel(pair[1].x, pair[1].y)) >= EDGE
    };
    let lines = [across(ring.y), across(ring.bottom() - 1), down(ring.x), down(ring.right() - 1)];
    lines.iter().flat_map(|line| line.windows(2)).filter(is_edge).count() >= 4
}

pub fn is_black(image: &Image) -> bool {
    image
        .bands()
        .iter()
        .flat_map(|band| band.bytes().chunks(4096))
        .all(|bytes| bytes.iter().fold(0, |most, shade| most.max(*shade)) <= BLACK)
}
