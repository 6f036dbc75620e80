//! Change detection at 2560×1600, beside a grey difference in NumPy if `LEA_PEER_PYTHON` has it.

use lea_core::{Image, Rect};
use lea_vision::changed_areas;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

const ROUNDS: usize = 41;
const PEER: &str = "
import sys, time, numpy
before, after = (numpy.fromfile(path, numpy.uint8).reshape(1600, 2560, 3) for path in sys.argv[1:])
weights, times = numpy.array([0.299, 0.587, 0.114], numpy.float32), []
for _ in range(11):
    start = time.process_time()
    changed = (numpy.abs(after @ weights - before @ weights) > 6).mean()
    times.append(time.process_time() - start)
print(sorted(times)[5] * 1e3)";

fn main() {
    let (mut random, mut before) = (fastrand::Rng::with_seed(1), Image::filled(2560, 1600, [240; 3]));
    for _ in 0..20_000 {
        before.fill(Rect::new(random.i32(0..2560), random.i32(0..1600), random.i32(1..9), random.i32(1..12)), [30; 3]);
    }
    let with = |mut image: Image, area: Rect| {
        image.fill(area, [200, 210, 220]);
        image
    };
    let (dialog, dimmed) = (Rect::new(980, 650, 600, 300), before.to_rgb().iter().map(|shade| shade / 2).collect());
    let cases = [
        ("nothing", before.clone()),
        ("a toast", with(before.clone(), Rect::new(2150, 1450, 380, 110))),
        ("a dialog", with(before.clone(), dialog)),
        ("a dialog on a dimmed screen", with(Image::from_rgb(2560, 1600, dimmed), dialog)),
    ];
    for (name, after) in cases {
        // Bands that are shared would not be compared at all.
        let after = Image::from_rgb(2560, 1600, after.to_rgb());
        let time = |_| {
            let start = Instant::now();
            black_box(changed_areas(&before, &after));
            start.elapsed().as_secs_f64() * 1e3
        };
        let mut times: Vec<f64> = (0..ROUNDS).map(time).collect();
        times.sort_by(f64::total_cmp);
        let own = times[ROUNDS / 2];
        let peer = peer(&before, &after)
            .map_or("not installed".into(), |peer| format!("{peer:.0} ms, {:.0} times as long", peer / own));
        println!("| Change detection at 2560×1600: {name} | {own:.1} ms | NumPy: {peer} |");
    }
}

fn peer(before: &Image, after: &Image) -> Option<f64> {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let paths = [("before.rgb", before), ("after.rgb", after)].map(|(name, image)| {
        std::fs::write(folder.join(name), image.to_rgb()).unwrap();
        folder.join(name)
    });
    let mut python = Command::new(std::env::var_os("LEA_PEER_PYTHON")?);
    let output = python.env("OPENBLAS_NUM_THREADS", "1").args(["-c", PEER]).args(paths).output().ok()?;
    String::from_utf8(output.stdout).ok()?.trim().parse().ok()
}
