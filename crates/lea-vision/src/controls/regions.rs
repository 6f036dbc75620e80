//! Cuts a picture into patches of even colour. Large ones are panels and the insides of controls;
//! small ones clump into glyphs, icons and checkboxes.

use crate::colour::{STRETCH, colour_distance};
use crate::groups::Groups;
use lea_core::{Image, Rect};

/// The largest step between neighbouring pixels of one patch: enough for a gradient, too little for a faint border.
const SMOOTH: u8 = 4;
/// Past this many runs the picture is a photograph or noise, with no controls worth the memory.
const MAX_RUNS: usize = 8_000_000;

#[derive(Clone, Copy)]
struct Run {
    y: i32,
    start: i32,
    end: i32,
}

#[derive(Clone, Copy)]
struct Patch {
    bounds: Rect,
    pixels: i64,
    /// The area between its leftmost and rightmost pixel, row by row.
    silhouette: i64,
    last: Run,
}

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

pub(crate) fn find_shapes(image: &Image, text_height: i32) -> Shapes {
    let Some(runs) = even_runs(image) else { return Shapes::default() };
    let (numbers, patches) = patches(&runs, 0, |above, below| {
        let shared = above.start.max(below.start) as usize..above.end.min(below.end) as usize;
        let mut pairs = image.row(above.y)[shared.clone()].iter().zip(&image.row(below.y)[shared]);
        pairs.any(|(a, b)| colour_distance(*a, *b) <= SMOOTH)
    });
    let is_box = |patch: &&Patch| {
        let area = patch.bounds.area();
        patch.bounds.height >= text_height.max(8)
            && patch.bounds.width * 2 >= text_height * 3
            && patch.silhouette * 100 >= area * 84
            && patch.pixels * 100 >= area * 30
    };
    let clumps = |largest: i32| {
        let is_small =
            |number: u32| patches[number as usize].bounds.width.max(patches[number as usize].bounds.height) <= largest;
        let mut small: Vec<Run> = Vec::new();
        for (run, _) in runs.iter().zip(&numbers).filter(|(_, number)| is_small(**number)) {
            match small.last_mut() {
                Some(last) if last.y == run.y && last.end == run.start => last.end = run.end,
                _ => small.push(*run),
            }
        }
        self::patches(&small, 1, |_, _| true).1.into_iter().map(|clump| clump.bounds)
    };
    Shapes {
        boxes: patches.iter().filter(is_box).map(|patch| patch.bounds).collect(),
        rules: (patches.iter().map(|patch| patch.bounds))
            .filter(|rule| rule.height <= 2 && (text_height * 5..image.width() * 19 / 20).contains(&rule.width))
            .collect(),
        islands: clumps(text_height * 11 / 2).filter(|island| island.height >= text_height).collect(),
        blobs: clumps(text_height * 26 / 10).filter(|blob| blob.width.max(blob.height) * 4 >= text_height).collect(),
    }
}

fn even_runs(image: &Image) -> Option<Vec<Run>> {
    let mut runs = Vec::new();
    for y in 0..image.height() {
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
        if runs.len() > MAX_RUNS {
            return None;
        }
    }
    Some(runs)
}

/// Joins runs of successive rows that come within `reach` columns of overlapping and that `joins` accepts.
/// Gives each run's patch number, and the patches.
fn patches(runs: &[Run], reach: i32, joins: impl Fn(Run, Run) -> bool) -> (Vec<u32>, Vec<Patch>) {
    let (mut groups, mut first_above) = (Groups::default(), 0);
    for (index, run) in runs.iter().enumerate() {
        groups.add();
        while (runs[first_above].y, runs[first_above].end + reach) <= (run.y - 1, run.start) {
            first_above += 1;
        }
        let touching =
            (first_above..index).take_while(|above| runs[*above].y < run.y && runs[*above].start < run.end + reach);
        touching.filter(|above| joins(runs[*above], *run)).for_each(|above| groups.join(above, index));
    }
    let (numbers, mut patches) = (groups.numbers(), Vec::<Patch>::new());
    for (run, number) in runs.iter().zip(&numbers) {
        let (bounds, length) = (Rect::new(run.start, run.y, run.end - run.start, 1), i64::from(run.end - run.start));
        match patches.get_mut(*number as usize) {
            None => patches.push(Patch { bounds, pixels: length, silhouette: length, last: *run }),
            Some(patch) => {
                patch.silhouette += if patch.last.y == run.y { i64::from(run.end - patch.last.end) } else { length };
                *patch =
                    Patch { bounds: patch.bounds.union(bounds), pixels: patch.pixels + length, last: *run, ..*patch };
            }
        }
    }
    (numbers, patches)
}
