//! Looking at a picture, and reading again only the rows that changed since an earlier one.

use crate::controls::{ShapeFinder, Shapes, TextMetrics, find_controls, find_shapes};
use crate::focus_ring::{FocusRings, without_focus_rings};
use crate::ringing::{is_lossy, without_ringing};
use crate::tiles::{Tiles, merged};
use crate::{Line, Ocr, ParsedScreen, TrainedDetector, inside_of};
use lea_core::{Image, Point, Rect};
use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;
use std::thread;

const REMEMBERED: usize = 48;
/// About half an hour of a person's work.
const MOST_KEPT: usize = 4000;
/// A change may alter a line this far away: an accent above it, or the frame around it.
const INFLUENCE: i32 = 24;
/// What must show above and below a line for frames to be told from letters.
const CONTEXT: i32 = 56;

/// Reads pictures, and remembers enough to read a similar one faster.
#[derive(Default)]
pub struct ScreenParser {
    pub reader: Ocr,
    detector: TrainedDetector,
    rings: FocusRings,
    shapes: ShapeFinder,
    /// The latest first.
    seen: VecDeque<Seen>,
    /// By their pictures' fingerprints, if older views are kept too.
    kept: Option<HashMap<u64, Arc<ParsedScreen>>>,
}

struct Seen {
    tiles: Tiles,
    /// As they were read, before columns and frames cut them.
    lines: Vec<Line>,
    view: Arc<ParsedScreen>,
}

/// What is known of a picture before its controls are.
struct Reading {
    arranged: Vec<Line>,
    metrics: TextMetrics,
    shapes: Shapes,
}

impl Reading {
    fn of(shapes: &mut ShapeFinder, clean: &Image, lines: &[Line], is_lossy: bool) -> Self {
        let arranged = Ocr::arranged(lines.to_vec());
        let metrics = TextMetrics::of(clean, &arranged, is_lossy);
        Self { arranged, metrics, shapes: shapes.find(clean, metrics.text_height) }
    }
}

impl ScreenParser {
    /// One that reads no picture twice, however long ago it saw it.
    pub fn keeping_all() -> Self {
        Self { kept: Some(HashMap::new()), ..Self::default() }
    }

    pub fn look(&mut self, image: &Image) -> Arc<ParsedScreen> {
        if let Some(view) = self.kept.as_ref().and_then(|kept| kept.get(&image.fingerprint())) {
            return view.clone();
        }
        let tiles = Tiles::of(image);
        if let Some(seen) = self.seen.iter().find(|seen| seen.tiles == tiles) {
            return seen.view.clone();
        }
        let comparable = self.seen.iter().filter_map(|seen| Some((tiles.changed_rows(&seen.tiles)?, seen)));
        let (stale, mut lines, like) = match comparable
            .min_by_key(|(rows, _)| rows.iter().map(Range::len).sum::<usize>())
        {
            Some((changed, seen)) => (stale_rows(changed, &seen.lines), seen.lines.clone(), Some(seen.view.clone())),
            None => (std::iter::once(0..image.height()).collect(), Vec::new(), None),
        };
        let was_lossy = like.as_ref().is_some_and(|view| view.is_lossy);
        let (mut clean, Self { reader, detector, shapes, .. }) = (self.cleaned(image, was_lossy), &mut *self);
        let reading = thread::scope(|scope| {
            // The text tells the detector its scale, which is all but surely that of the last picture.
            if let Some(view) = &like {
                let _ = thread::Builder::new().spawn_scoped(scope, || detector.prepare(&clean, view.text_height));
            }
            for rows in stale {
                lines.retain(|line| !rows.contains(&line.bounds.centre().y));
                lines.extend(read_rows(reader, &clean, rows));
            }
            // Only the lines tell whether the picture is compressed, which changes how they are best read.
            (is_lossy(image, &lines) == was_lossy).then(|| Reading::of(shapes, &clean, &lines, was_lossy))
        });
        let Reading { arranged, metrics, shapes } = reading.unwrap_or_else(|| {
            clean = self.cleaned(image, !was_lossy);
            lines = read_rows(&mut self.reader, &clean, 0..image.height());
            Reading::of(&mut self.shapes, &clean, &lines, !was_lossy)
        });
        let view = Arc::new(find_controls(&mut self.reader, &mut self.detector, &clean, arranged, metrics, shapes));
        if let Some(kept) = self.kept.as_mut().filter(|kept| kept.len() < MOST_KEPT) {
            kept.insert(image.fingerprint(), view.clone());
        }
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
        let clean = self.cleaned(piece, metrics.is_lossy);
        let lines = self.reader.read(&clean);
        find_controls(
            &mut self.reader,
            &mut self.detector,
            &clean,
            lines,
            metrics,
            find_shapes(&clean, metrics.text_height),
        )
    }

    fn cleaned<'i>(&mut self, image: &'i Image, is_lossy: bool) -> Cow<'i, Image> {
        if is_lossy { Cow::Owned(without_ringing(image)) } else { self.rings.wiped(image) }
    }
}

/// The lines whose middle lies in `rows`.
fn read_rows(reader: &mut Ocr, image: &Image, rows: Range<i32>) -> Vec<Line> {
    let band = Rect::from_edges(0, rows.start - CONTEXT, image.width(), rows.end + CONTEXT);
    let top = band.y.max(0);
    let near = |bounds: Rect| bounds.y + top < rows.end && bounds.bottom() + top > rows.start;
    let lines = match band.encloses(image.bounds()) {
        true => reader.read_where(image, near),
        false => reader.read_where(&image.crop(band), near),
    };
    let lines = lines.into_iter().map(|line| line.moved(Point::new(0, top)));
    lines.filter(|line| rows.contains(&line.bounds.centre().y)).collect()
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
