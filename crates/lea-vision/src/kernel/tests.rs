//! Every kernel that this processor can run, against the portable one.

use super::*;

fn for_each_kernel(check: impl Fn(&Kernel, &mut fastrand::Rng)) {
    for kernel in Kernel::available() {
        let mut random = fastrand::Rng::with_seed(1);
        (0..300).for_each(|_| check(&kernel, &mut random));
    }
}

/// Rich in ties and extremes.
fn level(random: &mut fastrand::Rng) -> u8 {
    [0, 255, random.u8(..), random.u8(..)][random.usize(..4)]
}

fn levels(random: &mut fastrand::Rng, count: usize) -> Vec<u8> {
    (0..count).map(|_| level(random)).collect()
}

#[test]
fn brightness_is_the_same() {
    for_each_kernel(|kernel, random| {
        let count = random.usize(..150);
        let bytes = levels(random, 3 * count);
        let (mut found, mut expected) = (vec![0; count], vec![0; count]);
        kernel.brightness(bytes.as_chunks().0, &mut found);
        portable::KERNEL.brightness(bytes.as_chunks().0, &mut expected);
        assert_eq!(found, expected);
    });
}

#[test]
fn votes_are_the_same() {
    for_each_kernel(|kernel, random| {
        let (grey, count) = (levels(random, 99 + PLACES), random.usize(..6));
        let mut round = || Round::new([(); _].map(|()| [random.usize(..100), random.usize(..100)]), random.i8(-6..4));
        let rounds: Vec<Round> = (0..count).map(|_| round()).collect();
        assert_eq!(kernel.vote(&grey, &rounds), portable::KERNEL.vote(&grey, &rounds));
    });
}

#[test]
fn sums_are_the_same() {
    for_each_kernel(|kernel, random| {
        let (row, wanted, length) = (levels(random, 256), levels(random, 256), random.usize(..=256));
        assert_eq!(kernel.sums(&row, &wanted, length), portable::KERNEL.sums(&row, &wanted, length));
    });
}

#[test]
fn sifting_is_the_same() {
    for_each_kernel(|kernel, random| {
        let (grey, mut so_far) = (levels(random, 99 + LANES), Vec::new());
        let stage = |_| {
            let probe = |_| Probe {
                offset: random.usize(..100),
                weight: random.i32(1..=Probe::HEAVIEST),
                level: level(random).into(),
            };
            let probes: Vec<Probe> = (0..40).map(probe).collect();
            so_far.extend(probes.iter().map(|probe| (probe.weight as f32, probe.level as f32)));
            let weight: f32 = so_far.iter().map(|(weight, _)| weight).sum();
            let mean = so_far.iter().map(|(weight, level)| weight * level).sum::<f32>() / weight;
            Stage { probes, weight, mean, floor: 20.0 * random.f32() - 15.0 }
        };
        let (stages, running): (Vec<Stage>, u8) = ((0..3).map(stage).collect(), random.u8(..));
        assert_eq!(kernel.sift(&grey, &stages, running), portable::KERNEL.sift(&grey, &stages, running));
    });
}

#[test]
fn products_match_the_definition() {
    for_each_kernel(|kernel, random| {
        let (length, outputs) = (random.usize(1..20), 16 * random.usize(1..10));
        let runs = random.usize(1..4);
        let starts: Vec<usize> = (0..random.usize(..15) * runs).map(|_| random.usize(..80)).collect();
        let mut numbers = |count| (0..count).map(|_| random.f32() - 0.5).collect::<Vec<_>>();
        let (weights, biases, values) = (numbers(runs * length * outputs), numbers(outputs), numbers(100));
        let patches = Patches { values: &values, starts: &starts, runs, length };
        let found = kernel.multiply(&Matrix::new(&weights, &biases), &patches);
        assert_eq!(found.len(), starts.len() / runs * outputs);
        for (at, found) in found.into_iter().enumerate() {
            let (patch, output) = (&starts[at / outputs * runs..][..runs], at % outputs);
            let inputs = patch.iter().flat_map(|start| &values[*start..][..length]);
            let terms = inputs.zip(weights.chunks(outputs)).map(|(value, weights)| value * weights[output]);
            assert!((found - biases[output] - terms.sum::<f32>()).abs() < 1e-4);
        }
    });
}

#[test]
fn rough_products_stay_within_their_rounding_of_the_portable_ones() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let (length, runs, outputs) = (16 * random.usize(1..5), random.usize(1..4), 16 * random.usize(1..10));
        let starts: Vec<usize> = (0..random.usize(..15) * runs).map(|_| random.usize(..80)).collect();
        let largest = [0.0, 1.0, 300.0][random.usize(..3)];
        let mut numbers = |count| (0..count).map(|_| random.f32() - 0.5).collect::<Vec<_>>();
        let (weights, biases) = (numbers(runs * length * outputs), numbers(outputs));
        let values: Vec<f32> = numbers(150).iter().map(|value| value.max(0.0) * 2.0 * largest).collect();
        let patches = Patches { values: &values, starts: &starts, runs, length };
        let found = Weights::new(&weights, &biases, Precision::Rough).multiply(&patches);
        let expected = portable::KERNEL.multiply(&Matrix::new(&weights, &biases), &patches);
        assert_eq!(found.len(), expected.len());
        // Rounding errors add up as a random walk does.
        let most = 1e-5 + largest * ((runs * length) as f32).sqrt() / 255.0;
        found.iter().zip(expected).for_each(|(found, expected)| assert!((found - expected).abs() < most));
    }
}
