//! Looking at a picture, and reading again only the rows that changed since an earlier one.

use crate::controls::{TextMetrics, find_controls};
use crate::focus_ring::without_focus_rings;
use crate::ringing::{is_lossy, without_ringing};
use crate::tiles::{Tiles, merged};
use crate::{Line, Ocr, ParsedScreen, TrainedDetector, inside_of};
use lea_core::{Image, Point, Rect};
use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

const REMEMBERED: usize = 48;
/// A change may alter a line this far away: an accent above it, or the frame around it.
const INFLUENCE: i32 = 24;
/// What must show above and below a line for frames to be told from letters.
const CONTEXT: i32 = 56;

/// Reads pictures, and remembers enough to read a similar one faster.
#[derive(Default)]
pub struct ScreenParser {
    pub reader: Ocr,
    detector: TrainedDetector,
    /// The latest first.
    seen: VecDeque<Seen>,
}

struct Seen {
    tiles: Tiles,
    /// As they were read, before columns and frames cut them.
    lines: Vec<Line>,
    view: Arc<ParsedScreen>,
}

impl ScreenParser {
    pub fn look(&mut self, image: &Image) -> Arc<ParsedScreen> {
        let tiles = Tiles::of(image);
        if let Some(seen) = self.seen.iter().find(|seen| seen.tiles == tiles) {
            return seen.view.clone();
        }
        let comparable = self.seen.iter().filter_map(|seen| Some((tiles.changed_rows(&seen.tiles)?, seen)));
        let (stale, mut lines, mut was_lossy) =
            match comparable.min_by_key(|(rows, _)| rows.iter().map(Range::len).sum::<usize>()) {
                Some((changed, seen)) => (stale_rows(changed, &seen.lines), seen.lines.clone(), seen.view.is_lossy),
                None => (std::iter::once(0..image.height()).collect(), Vec::new(), false),
            };
        let mut clean = cleaned(image, was_lossy);
        for rows in stale {
            lines.retain(|line| !rows.contains(&line.bounds.centre().y));
            lines.extend(self.read_rows(&clean, rows));
        }
        // Only the lines tell whether the picture is compressed, which changes how they are best read.
        if is_lossy(image, &lines) != was_lossy {
            was_lossy = !was_lossy;
            clean = cleaned(image, was_lossy);
            lines = self.read_rows(&clean, 0..image.height());
        }
        let arranged = Ocr::arranged(lines.clone());
        let metrics = TextMetrics::of(&clean, &arranged, was_lossy);
        let view = Arc::new(find_controls(&mut self.reader, &mut self.detector, &clean, arranged, metrics));
        self.seen.truncate(REMEMBERED);
        self.seen.push_front(Seen { tiles, lines, view: view.clone() });
        view
    }

    /// The text in one control, without looking at the rest.
    pub fn read_inside(&mut self, image: &Image, bounds: Rect) -> Vec<Line> {
        let around = bounds.grown(4).intersection(image.bounds());
        let (inside, corner) = inside_of(&without_focus_rings(&image.crop(around)), bounds.moved(-around.origin()));
        self.reader.read(&inside).into_iter().map(|line| line.moved(corner + around.origin())).collect()
    }

    /// A small piece of a screen, which is too little to tell that screen's norms.
    pub(crate) fn glance(&mut self, piece: &Image, metrics: TextMetrics) -> ParsedScreen {
        let clean = cleaned(piece, metrics.is_lossy);
        let lines = self.reader.read(&clean);
        find_controls(&mut self.reader, &mut self.detector, &clean, lines, metrics)
    }

    /// The lines whose middle lies in `rows`.
    fn read_rows(&mut self, image: &Image, rows: Range<i32>) -> Vec<Line> {
        let band = Rect::from_edges(0, rows.start - CONTEXT, image.width(), rows.end + CONTEXT);
        let top = band.y.max(0);
        let near = |bounds: Rect| bounds.y + top < rows.end && bounds.bottom() + top > rows.start;
        let lines = match band.encloses(image.bounds()) {
            true => self.reader.read_where(image, near),
            false => self.reader.read_where(&image.crop(band), near),
        };
        let lines = lines.into_iter().map(|line| line.moved(Point::new(0, top)));
        lines.filter(|line| rows.contains(&line.bounds.centre().y)).collect()
    }
}

fn cleaned(image: &Image, is_lossy: bool) -> Cow<'_, Image> {
    if is_lossy { Cow::Owned(without_ringing(image)) } else { without_focus_rings(image) }
}

fn stale_rows(changed: Vec<Range<i32>>, lines: &[Line]) -> Vec<Range<i32>> {
    let widen = |rows: Range<i32>| {
        let cut = lines.iter().map(|line| line.bounds).filter(|line| line.y < rows.end && line.bottom() > rows.start);
        let (top, bottom) =
            cut.fold((rows.start, rows.end), |(top, bottom), line| (top.min(line.y), bottom.max(line.bottom())));
        top - INFLUENCE..bottom + INFLUENCE
    };
    merged(changed.into_iter().map(widen), 2 * CONTEXT)
}
