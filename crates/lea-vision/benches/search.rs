//! The image search against OpenCV's, as one row of a Markdown table. See `docs/benchmarks.md`.

#[path = "../tests/matching/paint.rs"]
mod paint;

use cpu_time::ProcessTime;
use fastrand::Rng;
use lea_core::{Image, Point, Rect};
use lea_vision::{decode, encode_png, find_picture};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};

const SCREEN: Rect = Rect::new(0, 0, 1920, 1080);
const DRAWN_SCREENS: usize = 6;
const REAL_SCREENS: usize = 10;
/// Each screen is searched once at each, for another picture.
const THRESHOLDS: [f32; 4] = [0.7, 0.8, 0.9, 0.95];
/// OpenCV rounds grey levels where Léa truncates them, and sums in single precision.
const ROUNDING: f32 = 0.002;

struct Case<'a> {
    screen: &'a Image,
    wanted: Image,
    threshold: f32,
}

struct PeerAnswer {
    milliseconds: f64,
    corner: Point,
    score: f32,
}

fn main() {
    let random = &mut Rng::with_seed(1);
    let drawn = (0..DRAWN_SCREENS).map(|_| paint::form(SCREEN.width, SCREEN.height, random));
    let screens: Vec<Image> = drawn.chain(real_screens()).collect();
    let searches = screens.iter().flat_map(|screen| THRESHOLDS.map(|threshold| (screen, threshold)));
    let cases: Vec<Case> =
        searches.map(|(screen, threshold)| Case { screen, wanted: paint::needle(screen, random), threshold }).collect();
    let own = mean(cases.iter().map(|case| milliseconds(case.screen, case)));
    let at_4k = mean(cases.iter().map(|case| milliseconds(&tiled(case.screen, Rect::new(0, 0, 3840, 2160)), case)));
    let (agreement, peer) = match std::env::var_os("LEA_PEER_PYTHON").and_then(|python| ask_peer(&python, &cases)) {
        Some(answers) => {
            let same = cases.iter().zip(&answers).filter(|(case, answer)| agrees(case, answer)).count();
            let peer = mean(answers.iter().map(|answer| answer.milliseconds));
            let agreement = format!(", same answers {same} of {}", cases.len());
            (agreement, format!("OpenCV: {peer:.0} ms, {:.0} times as long", peer / own))
        }
        None => (String::new(), "OpenCV: not installed".to_owned()),
    };
    println!(
        "| Image search over 1920×1080 | {own:.1} ms{agreement}; {:.1} times as long at 3840×2160 | {peer} |",
        at_4k / own
    );
}

fn real_screens() -> Vec<Image> {
    let Some(sets) = std::env::var_os("LEA_SETS") else { return Vec::new() };
    let files = Path::new(&sets).join("data/drift").read_dir().expect("LEA_SETS holds data/drift");
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension() == Some(OsStr::new("png")));
    paths.sort();
    let spread = paths.iter().step_by(paths.len().div_ceil(REAL_SCREENS).max(1));
    spread.map(|path| tiled(&decode(&fs::read(path).unwrap()).unwrap(), SCREEN)).collect()
}

/// Padding with copies keeps the screen as busy as it was, where a plain margin would be skipped.
fn tiled(tile: &Image, bounds: Rect) -> Image {
    let mut image = Image::filled(bounds.width, bounds.height, [0; 3]);
    for y in (0..bounds.height).step_by(tile.height() as usize) {
        (0..bounds.width).step_by(tile.width() as usize).for_each(|x| image.paste(tile, Point::new(x, y)));
    }
    image
}

/// The median CPU time of three searches.
fn milliseconds(screen: &Image, case: &Case) -> f64 {
    let mut times = [(); 3].map(|()| {
        let start = ProcessTime::now();
        black_box(find_picture(screen, &case.wanted, case.threshold));
        start.elapsed()
    });
    times.sort();
    times[1].as_secs_f64() * 1000.0
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// `None` when `python` cannot run OpenCV.
fn ask_peer(python: &OsStr, cases: &[Case]) -> Option<Vec<PeerAnswer>> {
    Command::new(python).args(["-c", "import cv2"]).output().ok().filter(|output| output.status.success())?;
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("search");
    fs::create_dir_all(&folder).unwrap();
    let mut list = String::new();
    for (index, case) in cases.iter().enumerate() {
        let screen = format!("screen-{}.png", index / THRESHOLDS.len());
        if index.is_multiple_of(THRESHOLDS.len()) {
            fs::write(folder.join(&screen), encode_png(case.screen)).unwrap();
        }
        fs::write(folder.join(format!("{index}.png")), encode_png(&case.wanted)).unwrap();
        list += &format!("{0}/{screen}\t{0}/{index}.png\n", folder.display());
    }
    fs::write(folder.join("list.tsv"), list).unwrap();
    let mut peer = Command::new(python);
    peer.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/search_peer.py"));
    let output = peer.stdin(File::open(folder.join("list.tsv")).unwrap()).stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "the peer failed");
    let answer = |line: &str| {
        let numbers: Vec<f64> = line.split(' ').map(|number| number.parse().unwrap()).collect();
        let corner = Point::new(numbers[1] as i32, numbers[2] as i32);
        PeerAnswer { milliseconds: numbers[0], corner, score: numbers[3] as f32 }
    };
    Some(String::from_utf8(output.stdout).unwrap().lines().map(answer).collect())
}

/// Both find nothing at the threshold, or they give the same best score and the peer's place is among Léa's best.
fn agrees(case: &Case, peer: &PeerAnswer) -> bool {
    let found = find_picture(case.screen, &case.wanted, case.threshold);
    let Some(&(_, best)) = found.first() else { return peer.score < case.threshold + ROUNDING };
    let mut tied = found.iter().take_while(|(_, score)| best - score < ROUNDING);
    (best - peer.score).abs() < ROUNDING && tied.any(|(place, _)| place.origin() == peer.corner)
}
