//! A layer's values, cell by cell. Each cell has a key, which is a hash of all the pixels that it depends on. Cells with
//! the same key are computed once, whether they are blanks of one picture, or what stayed or only moved since the last
//! one. A key is itself computed again only near what has changed.

use rustc_hash::FxHashMap;
use std::ops::Range;

/// How many values a layer keeps of earlier pictures: those of two, within these bounds.
const KEPT: Range<usize> = 1 << 17..1 << 20;
/// Cells computed at once: their inputs stay in the processor's cache.
const BATCH: usize = 96;

/// A row and a column.
pub type Place = (isize, isize);

#[derive(Default)]
pub struct Keys {
    pub rows: usize,
    pub columns: usize,
    all: Vec<u64>,
    /// In each row, the columns among which are all that differ from the last picture's.
    changed: Vec<Range<usize>>,
}

impl Keys {
    /// Begins a picture. Says whether it has another size, in which case every key must be set.
    pub fn begin(&mut self, rows: usize, columns: usize) -> bool {
        let is_resized = (rows, columns) != (self.rows, self.columns);
        if is_resized {
            (self.rows, self.columns, self.all) = (rows, columns, vec![0; rows * columns]);
        }
        self.changed = vec![if is_resized { 0..columns } else { 0..0 }; rows];
        is_resized
    }

    /// Sets those of `row` from column `first` on.
    pub fn set(&mut self, row: usize, first: usize, keys: impl Iterator<Item = u64>) {
        let (own, changed) = (&mut self.all[row * self.columns..][first..self.columns], &mut self.changed[row]);
        for ((column, old), new) in (first..).zip(own).zip(keys) {
            if std::mem::replace(old, new) != new {
                *changed = joined(changed.clone(), column..column + 1);
            }
        }
    }

    /// Sets those in the columns that `stale` gives for each row.
    pub fn update(
        &mut self,
        (rows, columns): (usize, usize),
        stale: impl Fn(usize) -> Range<usize>,
        key: impl Fn(Place) -> u64,
    ) {
        let is_resized = self.begin(rows, columns);
        for row in 0..rows {
            let stale = if is_resized { 0..columns } else { stale(row) };
            self.set(row, stale.start.min(columns), stale.map(|column| key((row as isize, column as isize))));
        }
    }

    pub fn changed(&self, row: isize) -> Range<usize> {
        self.changed.get(row as usize).cloned().unwrap_or_default()
    }

    pub fn index(&self, (row, column): Place) -> Option<usize> {
        let (row, column) = (row as usize, column as usize);
        (row < self.rows && column < self.columns).then(|| row * self.columns + column)
    }

    pub fn at(&self, place: Place) -> u64 {
        self.index(place).map_or(0, |index| self.all[index])
    }
}

/// The least range that holds both.
pub fn joined(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b,
        (_, true) => a,
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}

/// The key of `earlier` ones followed by `next`.
pub fn chain(earlier: u64, next: u64) -> u64 {
    (earlier ^ next).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31)
}

#[derive(Default)]
pub struct Planes {
    pub keys: Keys,
    pub channels: usize,
    /// It begins with a cell of zeros, which stands for those outside.
    pub values: Vec<f32>,
    /// Where each cell's values start, by its place and by its key.
    starts: Vec<u32>,
    known: FxHashMap<u64, u32>,
    /// How many values were left when those of earlier pictures were last dropped.
    in_use: usize,
}

impl Planes {
    pub fn start(&self, place: Place) -> usize {
        self.keys.index(place).map_or(0, |index| self.starts[index] as usize)
    }

    pub fn cell(&self, place: Place) -> &[f32] {
        &self.values[self.start(place)..][..self.channels]
    }

    /// Once the keys are set. `compute` gives the values of the cells that are not known yet, end to end.
    pub fn fill(&mut self, channels: usize, compute: impl Fn(&[Place]) -> Vec<f32>) {
        let Self { keys, values, starts, known, .. } = self;
        values.resize(values.len().max(channels), 0.0);
        starts.resize(keys.all.len(), 0);
        let (first, mut places) = (values.len(), Vec::new());
        for (row, changed) in keys.changed.iter().enumerate() {
            let mut index = row * keys.columns + changed.start;
            for run in keys.all[index..][..changed.len()].chunk_by(u64::eq) {
                let start = *known.entry(run[0]).or_insert_with(|| {
                    places.push((row as isize, (index - row * keys.columns) as isize));
                    (first + (places.len() - 1) * channels) as u32
                });
                starts[index..][..run.len()].fill(start);
                index += run.len();
            }
        }
        values.reserve(places.len() * channels);
        places.chunks(BATCH).for_each(|places| values.extend(compute(places)));
        self.channels = channels;
        if self.values.len() > (self.starts.len() * channels * 2).clamp(KEPT.start, KEPT.end).max(self.in_use * 5 / 4) {
            self.drop_earlier();
        }
    }

    /// In place, since a second copy would be the peak of Léa's memory.
    fn drop_earlier(&mut self) {
        let channels = self.channels;
        let mut moved = vec![0; self.values.len() / channels];
        self.starts.iter().for_each(|start| moved[*start as usize / channels] = 1);
        self.in_use = channels;
        for (cell, to) in moved.iter_mut().enumerate().filter(|(_, to)| **to != 0) {
            self.values.copy_within(cell * channels..(cell + 1) * channels, self.in_use);
            (*to, self.in_use) = (self.in_use as u32, self.in_use + channels);
        }
        self.values.truncate(self.in_use);
        self.starts.iter_mut().for_each(|start| *start = moved[*start as usize / channels]);
        self.known.retain(|_, start| {
            *start = moved[*start as usize / channels];
            *start != 0
        });
    }
}

/// Two layers, where each cell of the coarser is added to the four that it covers.
pub struct Sum<'p> {
    pub own: &'p Planes,
    pub coarser: &'p Planes,
}

impl Sum<'_> {
    pub fn update(&self, keys: &mut Keys) {
        let (own, coarser) = (&self.own.keys, &self.coarser.keys);
        let stale = |row: usize| {
            let covered = coarser.changed(row as isize / 2);
            joined(own.changed(row as isize), covered.start * 2..covered.end * 2)
        };
        let key = |(row, column)| chain(chain(1, own.at((row, column))), coarser.at((row / 2, column / 2)));
        keys.update((own.rows, own.columns), stale, key);
    }

    /// Appends a cell's values to `out`. Outside, they are zeros.
    pub fn copy(&self, (row, column): Place, out: &mut Vec<f32>) {
        let added = self.coarser.cell((row.div_euclid(2), column.div_euclid(2)));
        out.extend(self.own.cell((row, column)).iter().zip(added).map(|(own, added)| own + added));
    }
}
