//! Finding an icon of one theme among all those of another, with the encoder that is installed and without it.

use lea_core::{Image, Point};
use lea_models::{Encoder, Index, ModelStore};
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

const THEMES: [&str; 3] = ["gnome/32x32", "Tango/32x32", "oxygen/base/32x32"];
const CELL: i32 = 56;

fn path(theme: &str, name: &str) -> PathBuf {
    ["/usr/share/icons", theme, "actions", name].iter().collect()
}

/// As the recorder would cut it out of a toolbar.
fn icon(theme: &str, name: &str) -> Image {
    let options = "-trim +repage -background #efefef -flatten -bordercolor #efefef -border 2 png24:-".split(' ');
    lea_vision::decode(&Command::new("convert").arg(path(theme, name)).args(options).output().unwrap().stdout).unwrap()
}

fn main() {
    let store = ModelStore::in_folder(PathBuf::from(std::env::var("LEA_HOME").unwrap()).join("models"));
    let encoder = Encoder::load(&store.model("facebook/dinov2-small").unwrap()).unwrap();
    let files =
        std::fs::read_dir(path(THEMES[0], "")).unwrap().map(|own| own.unwrap().file_name().into_string().unwrap());
    let is_everywhere =
        |name: &String| THEMES.iter().all(|theme| path(theme, name).symlink_metadata().is_ok_and(|own| own.is_file()));
    let names: Vec<String> = files.filter(is_everywhere).collect();
    let icons = THEMES.map(|theme| names.iter().map(|name| icon(theme, name)).collect::<Vec<_>>());
    let (count, start) = (names.len(), Instant::now());
    let vectors = icons.each_ref().map(|all| all.iter().map(|own| encoder.encode_control(own)).collect::<Vec<_>>());
    println!("| One embedding | {:.0} ms | |", start.elapsed().as_secs_f64() * 1e3 / (3 * count) as f64);
    for theme in 1..THEMES.len() {
        let (mut index, mut sheet) = (Index::default(), Image::filled(CELL * count as i32, CELL, [0xef; 3]));
        vectors[theme].iter().for_each(|vector| index.add(vector));
        (0..).zip(&icons[theme]).for_each(|(at, own)| sheet.paste(own, Point::new(at * CELL + 10, 10)));
        let by_encoder = (0..count).filter(|own| index.nearest(&vectors[0][*own], 1)[0].0 == *own).count();
        let is_matched = |own: &usize| {
            let found = [
                lea_vision::find_shape(&sheet, &icons[0][*own]),
                lea_vision::find_picture(&sheet, &icons[0][*own], 0.8),
            ];
            let best = found.iter().find_map(|all| all.iter().max_by(|a, b| a.1.total_cmp(&b.1)));
            best.is_some_and(|(location, _)| (location.centre().x / CELL) as usize == *own)
        };
        let by_matching = (0..count).filter(is_matched).count();
        println!(
            "| Top-1 from {} to {} | {by_encoder} of {count} | Image matching alone: {by_matching} |",
            THEMES[0], THEMES[theme]
        );
    }
    let (mut index, mut random) = (Index::default(), fastrand::Rng::with_seed(1));
    (0..100_000).for_each(|_| index.add(&vectors[0][0].iter().map(|_| random.i8(..)).collect::<Vec<_>>()));
    let time = |wanted: &Vec<i8>| {
        let start = Instant::now();
        std::hint::black_box(index.nearest(wanted, 16));
        start.elapsed()
    };
    let mut times: Vec<_> = vectors[0].iter().map(time).collect();
    times.sort();
    println!("| A search among 100,000 vectors | {:.1?}, and {:.1?} at worst | |", times[count / 2], times[count - 1]);
}
