//! Measures `Ocr::confirms`, by which a row is chosen, on the identifiers that `training/fields.py` draws.
//!
//! `cargo run --release -p lea-vision --example identifiers -- FOLDER [-v]`, where `-v` lists the errors.

use lea_core::Rect;
use lea_vision::{Ocr, decode};
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args().nth(1).ok_or("name the folder of identifiers")?;
    let verbose = std::env::args().any(|argument| argument == "-v");
    let (values, mut random) = (std::fs::read_to_string(format!("{folder}/values.txt"))?, fastrand::Rng::with_seed(1));
    let (mut refused, mut mistaken) = (0, 0);
    for (index, value) in values.lines().enumerate() {
        let picture = decode(&std::fs::read(format!("{folder}/{index}.png"))?).map_err(|_| "a picture is damaged")?;
        let lines = Ocr::default().read(&picture);
        let ink = lines.iter().map(|line| line.bounds).reduce(Rect::union).unwrap_or_default();
        let confirms = |text: &str| Ocr::confirms(&picture, ink.grown(2), text);

        let digits: Vec<_> = value.match_indices(|sign: char| sign.is_ascii_digit()).collect();
        let (at, digit) = random.choice(digits).ok_or("an identifier has no digit")?;
        let other = format!("{}{}{}", &value[..at], (digit.parse::<u32>()? + random.u32(1..10)) % 10, &value[at + 1..]);
        let errors = [!confirms(value), confirms(&other)];
        (refused, mistaken) = (refused + u32::from(errors[0]), mistaken + u32::from(errors[1]));
        if verbose && errors.contains(&true) {
            println!("{index}.png: {value:?}, read as {:?}", lines.iter().map(|line| &line.text).collect::<Vec<_>>());
        }
    }
    println!("Of {}: {refused} refused, {mistaken} taken for one with another digit", values.lines().count());
    Ok(())
}
