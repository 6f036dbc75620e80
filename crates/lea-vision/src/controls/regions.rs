//! Cuts a picture into patches of even colour. Large ones are panels and the insides of controls;
//! small ones clump into glyphs, icons and checkboxes.

use super::patches::{Joining, Patch, Patches, Pieces, Run};
use crate::colour::{STRETCH, colour_distance};
use lea_core::{Band, Image, Rect};
use std::ops::Range;

/// The largest step between neighbouring pixels of one patch: enough for a gradient, too little for a faint border.
const SMOOTH: u8 = 4;
/// Past this many runs the picture is a photograph or noise, with no controls worth the memory.
const MAX_RUNS: usize = 8_000_000;

#[derive(Default)]
pub(crate) struct Shapes {
    /// Rectangles of even colour, with whatever they hold.
    pub boxes: Vec<Rect>,
    /// Long thin horizontal lines.
    pub rules: Vec<Rect>,
    /// Clumps of up to five text heights, such as a switch with its knob.
    pub islands: Vec<Rect>,
    /// Clumps of everything smaller.
    pub blobs: Vec<Rect>,
}

/// Keeps what it found in each band of the last picture.
#[derive(Default)]
pub(crate) struct ShapeFinder {
    size: Rect,
    bands: Vec<KnownBand>,
}

#[derive(Default)]
struct KnownBand {
    hash: Option<u64>,
    even: Pieces,
    /// For islands, then for blobs: which of the even pieces were in small patches, and what those made.
    clumps: [(Vec<bool>, Pieces); 2],
}

pub(crate) fn find_shapes(image: &Image, text_height: i32) -> Shapes {
    ShapeFinder::default().find(image, text_height)
}

impl ShapeFinder {
    pub fn find(&mut self, image: &Image, text_height: i32) -> Shapes {
        let Some(patches) = self.even_patches(image) else {
            *self = Self::default();
            return Shapes::default();
        };
        let may_be_box = |Patch { bounds, pixels }: &Patch| {
            bounds.height >= text_height.max(8)
                && bounds.width * 2 >= text_height * 3
                && pixels * 100 >= bounds.area() * 30
        };
        let is_full = |(bounds, silhouette): &(Rect, i64)| silhouette * 100 >= bounds.area() * 84;
        let is_rule =
            |rule: &Rect| rule.height <= 2 && (text_height * 5..image.width() * 19 / 20).contains(&rule.width);
        let is_blob = |blob: &Rect| blob.width.max(blob.height) * 4 >= text_height;
        Shapes {
            boxes: self.silhouettes(&patches, may_be_box).filter(is_full).map(|(bounds, _)| bounds).collect(),
            rules: patches.all.iter().map(|patch| patch.bounds).filter(is_rule).collect(),
            islands: self.clumps(0, &patches, text_height * 11 / 2).filter(|own| own.height >= text_height).collect(),
            blobs: self.clumps(1, &patches, text_height * 26 / 10).filter(is_blob).collect(),
        }
    }

    fn even_patches(&mut self, image: &Image) -> Option<Patches> {
        let accepts = |above: Run, below: Run| {
            let shared = above.start.max(below.start) as usize..above.end.min(below.end) as usize;
            let mut pairs = image.row(above.y)[shared.clone()].iter().zip(&image.row(below.y)[shared]);
            pairs.any(|(a, b)| colour_distance(*a, *b) <= SMOOTH)
        };
        if std::mem::replace(&mut self.size, image.bounds()) != image.bounds() {
            self.bands = image.bands().iter().map(|_| KnownBand::default()).collect();
        }
        let (joining, mut count) = (Joining { reach: 0, accepts }, 0);
        for ((known, band), top) in self.bands.iter_mut().zip(image.bands()).zip((0..).step_by(Band::ROWS)) {
            if known.hash != Some(band.hash()) {
                let runs = even_runs(image, top..image.height().min(top + Band::ROWS as i32));
                *known = KnownBand { hash: Some(band.hash()), even: joining.pieces(runs), ..KnownBand::default() };
            }
            count += known.even.runs.len();
            (count <= MAX_RUNS).then_some(())?;
        }
        Some(joining.patches(&Vec::from_iter(self.bands.iter().map(|known| &known.even))))
    }

    /// Each wanted patch, with the area between its leftmost and rightmost pixel, row by row.
    fn silhouettes(&self, patches: &Patches, is_wanted: impl Fn(&Patch) -> bool) -> impl Iterator<Item = (Rect, i64)> {
        let mut wanted = Vec::<(Rect, i64, Option<Run>)>::new();
        let mut place = |patch: &Patch| {
            wanted.push((patch.bounds, 0, None));
            wanted.len() as u32 - 1
        };
        let places: Vec<Option<u32>> = patches.all.iter().map(|patch| is_wanted(patch).then(|| place(patch))).collect();
        for (band, KnownBand { even, .. }) in self.bands.iter().enumerate() {
            let numbers = patches.of_band(band);
            for (run, piece) in even.runs.iter().zip(&even.numbers) {
                let Some(place) = places[numbers[*piece as usize] as usize] else { continue };
                let (_, area, last) = &mut wanted[place as usize];
                let from = last.replace(*run).filter(|last| last.y == run.y).map_or(run.start, |last| last.end);
                *area += i64::from(run.end - from);
            }
        }
        wanted.into_iter().map(|(bounds, area, _)| (bounds, area))
    }

    /// What the patches of at most `largest` pixels a side make where they touch.
    fn clumps(&mut self, kind: usize, patches: &Patches, largest: i32) -> impl Iterator<Item = Rect> + use<> {
        let joining = Joining { reach: 1, accepts: |_, _| true };
        for (band, KnownBand { even, clumps, .. }) in self.bands.iter_mut().enumerate() {
            let bounds = patches.of_band(band).iter().map(|number| patches.all[*number as usize].bounds);
            let is_small: Vec<bool> = bounds.map(|own| own.width.max(own.height) <= largest).collect();
            if clumps[kind].0 == is_small {
                continue;
            }
            let mut small: Vec<Run> = Vec::new();
            for (run, _) in even.runs.iter().zip(&even.numbers).filter(|(_, piece)| is_small[**piece as usize]) {
                match small.last_mut() {
                    Some(last) if last.y == run.y && last.end == run.start => last.end = run.end,
                    _ => small.push(*run),
                }
            }
            clumps[kind] = (is_small, joining.pieces(small));
        }
        let bands = Vec::from_iter(self.bands.iter().map(|known| &known.clumps[kind].1));
        joining.patches(&bands).all.into_iter().map(|clump| clump.bounds)
    }
}

fn even_runs(image: &Image, rows: Range<i32>) -> Vec<Run> {
    let mut runs = Vec::new();
    for y in rows {
        let (row, mut start) = (image.row(y), 0);
        for from in (1..row.len()).step_by(STRETCH) {
            // Most of a screen is plain, and is passed in one comparison.
            let at = |x: usize| row[x..].as_flattened().first_chunk::<{ STRETCH * 3 }>();
            if at(from).is_some_and(|own| at(from - 1) == Some(own)) {
                continue;
            }
            for x in from..row.len().min(from + STRETCH) {
                if colour_distance(row[x - 1], row[x]) > SMOOTH {
                    runs.push(Run { y, start, end: x as i32 });
                    start = x as i32;
                }
            }
        }
        runs.push(Run { y, start, end: image.width() });
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shapes_do_not_depend_on_what_was_seen_before() {
        let (mut random, mut finder) = (fastrand::Rng::with_seed(5), ShapeFinder::default());
        let mut image = Image::filled(300, 200, [240; 3]);
        for round in 0..200 {
            let (width, height) = (random.i32(1..90), random.i32(1..if round % 3 == 0 { 90 } else { 12 }));
            image.fill(Rect::new(random.i32(0..300), random.i32(0..200), width, height), [random.u8(..3) * 120; 3]);
            let (seen, size) = (image.crop(Rect::new(0, 0, 300, 200 - round / 50)), random.i32(9..11));
            let [ours, fresh] = [finder.find(&seen, size), find_shapes(&seen, size)]
                .map(|Shapes { boxes, rules, islands, blobs }| [boxes, rules, islands, blobs]);
            assert_eq!(ours, fresh, "{round}");
        }
    }
}
