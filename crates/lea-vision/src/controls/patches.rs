//! Joins runs of pixels into patches. Each band of a picture is done alone, so that one that has not changed is not done
//! again, and the pieces are then joined across the seams.

use crate::groups::Groups;
use lea_core::Rect;

#[derive(Clone, Copy)]
pub struct Run {
    pub y: i32,
    pub start: i32,
    pub end: i32,
}

#[derive(Clone, Copy)]
pub struct Patch {
    pub bounds: Rect,
    pub pixels: i64,
}

/// Runs of successive rows join if they come within `reach` columns of overlapping, and `accepts` says so.
pub struct Joining<F> {
    pub reach: i32,
    pub accepts: F,
}

/// The runs of one band, and the patches that they make there.
#[derive(Default)]
pub struct Pieces {
    pub runs: Vec<Run>,
    /// The piece that each run is in.
    pub numbers: Vec<u32>,
    pieces: Vec<Patch>,
}

/// The patches of a whole picture, in the order of their first pixels.
pub struct Patches {
    pub all: Vec<Patch>,
    /// The patch that each piece is in, band after band.
    numbers: Vec<u32>,
    /// Where each band begins in `numbers`, and where the last ends.
    firsts: Vec<usize>,
}

impl Patches {
    /// The patch that each piece of a band is in.
    pub fn of_band(&self, band: usize) -> &[u32] {
        &self.numbers[self.firsts[band]..self.firsts[band + 1]]
    }
}

impl<F: Fn(Run, Run) -> bool> Joining<F> {
    pub fn pieces(&self, runs: Vec<Run>) -> Pieces {
        let mut groups = Groups::of(runs.len());
        self.each_pair(&runs, |above, below| groups.join(above, below));
        let as_patch = |run: &Run| Patch {
            bounds: Rect::new(run.start, run.y, run.end - run.start, 1),
            pixels: i64::from(run.end - run.start),
        };
        let numbers = groups.numbers();
        Pieces { pieces: united(runs.iter().map(as_patch), &numbers), runs, numbers }
    }

    pub fn patches(&self, bands: &[&Pieces]) -> Patches {
        let mut firsts = vec![0];
        bands.iter().for_each(|band| firsts.push(firsts[firsts.len() - 1] + band.pieces.len()));
        let mut groups = Groups::of(firsts[bands.len()]);
        for (index, [above, below]) in bands.array_windows().enumerate() {
            let Some(top) = below.runs.first().map(|run| run.y) else { continue };
            let last_row = above.runs.partition_point(|run| run.y < top - 1);
            let (upper, lower) =
                (&above.runs[last_row..], &below.runs[..below.runs.partition_point(|run| run.y == top)]);
            self.each_pair(&[upper, lower].concat(), |one, other| {
                let (one, other) = (above.numbers[last_row + one], below.numbers[other - upper.len()]);
                groups.join(firsts[index] + one as usize, firsts[index + 1] + other as usize);
            });
        }
        let numbers = groups.numbers();
        Patches { all: united(bands.iter().flat_map(|band| band.pieces.iter().copied()), &numbers), numbers, firsts }
    }

    /// Visits the indices of the runs that join, the upper one first.
    fn each_pair(&self, runs: &[Run], mut visit: impl FnMut(usize, usize)) {
        let (mut first_above, reach) = (0, self.reach);
        for (index, run) in runs.iter().enumerate() {
            while (runs[first_above].y, runs[first_above].end + reach) <= (run.y - 1, run.start) {
                first_above += 1;
            }
            let touching =
                (first_above..index).take_while(|above| runs[*above].y < run.y && runs[*above].start < run.end + reach);
            touching.filter(|above| (self.accepts)(runs[*above], *run)).for_each(|above| visit(above, index));
        }
    }
}

/// `numbers` first come in rising order.
fn united(parts: impl Iterator<Item = Patch>, numbers: &[u32]) -> Vec<Patch> {
    let mut wholes = Vec::<Patch>::new();
    for (part, number) in parts.zip(numbers) {
        match wholes.get_mut(*number as usize) {
            None => wholes.push(part),
            Some(whole) => {
                *whole = Patch { bounds: whole.bounds.union(part.bounds), pixels: whole.pixels + part.pixels }
            }
        }
    }
    wholes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_patches_are_the_same_however_the_rows_are_cut_into_bands() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let joining = Joining { reach: random.i32(0..2), accepts: |a: Run, b: Run| (a.start + b.end) % 5 != 0 };
            let mut runs: Vec<Run> = (0..300).map(|at| Run { y: at / 10, start: at % 10 * 4, end: 0 }).collect();
            runs.retain(|_| random.u8(..4) > 0);
            runs.iter_mut()
                .for_each(|run| (run.start, run.end) = (run.start + random.i32(0..2), run.start + random.i32(2..5)));
            let in_bands_of = |rows: i32| {
                let bands = runs.chunk_by(|a, b| a.y / rows == b.y / rows);
                let bands: Vec<Pieces> = bands.map(|band| joining.pieces(band.to_vec())).collect();
                let patches = joining.patches(&Vec::from_iter(&bands)).all;
                Vec::from_iter(patches.iter().map(|patch| (patch.bounds, patch.pixels)))
            };
            assert_eq!(in_bands_of(random.i32(1..9)), in_bands_of(30));
        }
    }
}
