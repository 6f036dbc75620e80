//! Nearest neighbours, by an exact scan: at a byte a dimension, it needs no graph that could be damaged.

#[derive(Default)]
pub struct Index {
    width: usize,
    vectors: Vec<i8>,
    lengths: Vec<f32>,
}

impl Index {
    /// Vectors are numbered from 0, as they come. One of another width never matches.
    pub fn add(&mut self, vector: &[i8]) {
        if self.lengths.is_empty() {
            self.width = vector.len().max(1);
        }
        self.lengths.push(if vector.len() == self.width { length(vector) } else { f32::INFINITY });
        self.vectors.extend(vector.iter().chain(std::iter::repeat(&0)).take(self.width));
    }

    /// The `count` likest, the likest first, each with its cosine.
    pub fn nearest(&self, wanted: &[i8], count: usize) -> Vec<(usize, f32)> {
        let (mut best, own) = (Vec::<(usize, f32)>::new(), length(wanted));
        for (number, (vector, length)) in self.vectors.chunks(self.width.max(1)).zip(&self.lengths).enumerate() {
            let cosine = dot(vector, wanted) as f32 / (own * length);
            if wanted.len() == self.width && (best.len() < count || best.last().is_some_and(|last| cosine > last.1)) {
                best.insert(best.partition_point(|other| other.1 >= cosine), (number, cosine));
                best.truncate(count);
            }
        }
        best
    }
}

/// The cosine of two vectors.
pub fn cosine_similarity(a: &[i8], b: &[i8]) -> f32 {
    if a.len() == b.len() { dot(a, b) as f32 / (length(a) * length(b)) } else { 0.0 }
}

pub(crate) fn quantised(vector: &[f32]) -> Vec<i8> {
    let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    vector.iter().map(|value| (value / largest * 127.0).round() as i8).collect()
}

fn length(vector: &[i8]) -> f32 {
    (dot(vector, vector) as f32).sqrt().max(1.0)
}

fn dot(a: &[i8], b: &[i8]) -> i32 {
    a.iter().zip(b).fold(0, |sum: i32, (a, b)| sum.wrapping_add(i32::from(*a).wrapping_mul(i32::from(*b))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_are_those_that_sorting_gives() {
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..200 {
            let (width, size, count) = (random.usize(1..70), random.usize(..60), random.usize(..8));
            let mut vector = || quantised(&(0..width).map(|_| random.f32() - 0.5).collect::<Vec<_>>());
            let (wanted, all, mut index) =
                (vector(), (0..size).map(|_| vector()).collect::<Vec<_>>(), Index::default());
            all.iter().for_each(|own| index.add(own));
            let mut sorted: Vec<_> = all.iter().map(|own| cosine_similarity(&wanted, own)).enumerate().collect();
            sorted.sort_by(|a, b| b.1.total_cmp(&a.1));
            sorted.truncate(count);
            assert_eq!(index.nearest(&wanted, count), sorted);
            assert!(index.nearest(&vec![1; width + 1], count).is_empty());
        }
    }
}
