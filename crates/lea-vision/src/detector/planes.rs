//! A layer's values, cell by cell. Each cell has a key, which is a hash of all the pixels that it depends on. Cells with
//! the same key are computed once, whether they are blanks of one picture or what stayed of the last one.

use rustc_hash::FxHashMap;

/// Past this many values, a layer keeps only those that its next picture uses.
const MOST_KEPT: usize = 1 << 19;
/// Cells computed at once: their inputs stay in the processor's cache.
const BATCH: usize = 96;

/// A row and a column.
pub type Place = (isize, isize);

pub struct Keys {
    pub rows: usize,
    pub columns: usize,
    pub all: Vec<u64>,
}

impl Keys {
    pub fn from_fn(rows: usize, columns: usize, key: impl Fn(Place) -> u64) -> Self {
        let mut all = Vec::with_capacity(rows * columns);
        for row in 0..rows as isize {
            all.extend((0..columns as isize).map(|column| key((row, column))));
        }
        Self { rows, columns, all }
    }

    pub fn index(&self, (row, column): Place) -> Option<usize> {
        let (row, column) = (row as usize, column as usize);
        (row < self.rows && column < self.columns).then(|| row * self.columns + column)
    }

    pub fn at(&self, place: Place) -> u64 {
        self.index(place).map_or(0, |index| self.all[index])
    }
}

/// The key of `earlier` ones followed by `next`.
pub fn chain(earlier: u64, next: u64) -> u64 {
    (earlier ^ next).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31)
}

pub struct Planes<'m> {
    pub keys: Keys,
    /// Where each cell's values start.
    starts: Vec<u32>,
    values: &'m [f32],
    channels: usize,
    /// Each of its cells is added to the four that it covers.
    coarser: Option<Box<Planes<'m>>>,
}

impl<'m> Planes<'m> {
    pub fn plus_doubled(self, coarser: Planes<'m>) -> Self {
        let key = |(row, column)| chain(chain(1, self.keys.at((row, column))), coarser.keys.at((row / 2, column / 2)));
        Self { keys: Keys::from_fn(self.keys.rows, self.keys.columns, key), coarser: Some(Box::new(coarser)), ..self }
    }

    fn own(&self, place: Place) -> Option<&[f32]> {
        Some(&self.values[self.starts[self.keys.index(place)?] as usize..][..self.channels])
    }

    /// Appends a cell's values to `out`. Outside, they are zeros.
    pub fn copy(&self, place: Place, out: &mut Vec<f32>) {
        match (self.own(place), self.coarser.as_ref().and_then(|coarser| coarser.own((place.0 / 2, place.1 / 2)))) {
            (Some(own), Some(added)) => out.extend(own.iter().zip(added).map(|(own, added)| own + added)),
            (Some(own), None) => out.extend_from_slice(own),
            (None, _) => out.resize(out.len() + self.channels, 0.0),
        }
    }
}

/// The cells that one layer has computed.
#[derive(Default)]
pub struct Cache {
    starts: FxHashMap<u64, u32>,
    values: Vec<f32>,
}

impl Cache {
    /// `compute` gives the values of the cells that are not known yet, end to end.
    pub fn fill(&mut self, keys: Keys, channels: usize, compute: impl Fn(&[Place]) -> Vec<f32>) -> Planes<'_> {
        let older = if self.values.len() > MOST_KEPT { std::mem::take(self) } else { Self::default() };
        let (mut starts, mut unknown, mut places) = (Vec::with_capacity(keys.all.len()), Vec::new(), Vec::new());
        for run in keys.all.chunk_by(u64::eq) {
            let start = *self.starts.entry(run[0]).or_insert_with(|| {
                let start = self.values.len();
                match older.starts.get(&run[0]) {
                    Some(old) => self.values.extend_from_slice(&older.values[*old as usize..][..channels]),
                    None => {
                        self.values.resize(start + channels, 0.0);
                        unknown.push(start);
                        places.push(((starts.len() / keys.columns) as isize, (starts.len() % keys.columns) as isize));
                    }
                }
                start as u32
            });
            starts.resize(starts.len() + run.len(), start);
        }
        drop(older);
        for (unknown, places) in unknown.chunks(BATCH).zip(places.chunks(BATCH)) {
            for (start, cell) in unknown.iter().zip(compute(places).chunks_exact(channels)) {
                self.values[*start..][..channels].copy_from_slice(cell);
            }
        }
        Planes { keys, starts, values: &self.values, channels, coarser: None }
    }
}
