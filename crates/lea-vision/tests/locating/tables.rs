//! Tables of rows that differ by one character, taught in one look and searched in another.

use crate::look::{Look, Screen};
use fastrand::Rng;
use lea_core::{Image, Rect, Role, Target};
use lea_vision::{Column, Found, Miss, ScreenParser, learn_at, locate};

const NAMES: [&str; 16] = [
    "Martin Jean",
    "Martin Jeanne",
    "Martine Jean",
    "Marin Jean",
    "Martin Joan",
    "Martins Jean",
    "Martin Juan",
    "Marten Jean",
    "Durand Anne",
    "Durant Anne",
    "Durand Anna",
    "Durand Annie",
    "Dupond Anne",
    "Dupont Anne",
    "Durand Aude",
    "Duran Anne",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Route {
    /// `choose_row`, with another row than the taught one.
    Set,
    Cell,
    Button,
}

#[derive(Debug, Default)]
pub struct Tally {
    /// The tables that hold the wanted row once.
    pub answerable: usize,
    pub needless_stops: Vec<String>,
    pub wrong_rows: Vec<String>,
}

/// Seven tables in ten hold the wanted row, two lack it, and one holds it twice.
pub fn try_tables(seeds: impl IntoIterator<Item = u64>) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds {
        let mut random = Rng::with_seed(seed);
        let route = [Route::Set, Route::Set, Route::Cell, Route::Button][random.usize(..4)];
        let mut keys = look_alikes(&mut random);
        let taught_row = random.usize(..keys.len());
        let wanted = keys[if route == Route::Set { random.usize(..keys.len()) } else { taught_row }].clone();
        let (taught, rows) = draw(&keys, Look { size: 15, ..Look::PLAIN }, &mut random);
        let target = learn(&taught, rows[taught_row], route);

        match random.usize(..10) {
            0 => keys.push(wanted.clone()),
            1 | 2 => keys.retain(|key| *key != wanted),
            _ => {}
        }
        random.shuffle(&mut keys);
        let look = Look::any(&mut random);
        let (screen, rows) = draw(&keys, look, &mut random);
        let right: Vec<_> = keys.iter().zip(rows).filter(|(key, _)| **key == wanted).map(|(_, row)| row).collect();
        let outcome = find(&screen, &target, route, &wanted);
        let story =
            format!("table {seed}, {route:?}, {wanted}, {look:?}: {:?}", outcome.as_ref().map(|found| found.at));
        tally.answerable += usize::from(right.len() == 1);
        match (outcome, &right[..]) {
            (Ok(found), [row])
                if row[usize::from(route == Route::Button)].grown(2).contains(found.at) && !found.greyed => {}
            (Ok(found), _) if !found.greyed => tally.wrong_rows.push(story),
            (_, [_]) => tally.needless_stops.push(story),
            _ => {}
        }
    }
    tally
}

fn learn(image: &Image, [cell, button]: [Rect; 2], route: Route) -> Target {
    let view = ScreenParser::default().look(image);
    let target = learn_at(image, &view, if route == Route::Button { button } else { cell }.centre());
    match route {
        Route::Set => {
            let label = view.header_of(target.bounds).unwrap().to_owned();
            Target { label, ..Target::new(Role::Row, target.bounds, target.at, target.text_height) }
        }
        _ => target,
    }
}

fn find(screen: &Image, target: &Target, route: Route, value: &str) -> Result<Found, Miss> {
    let mut parser = ScreenParser::default();
    match route {
        Route::Set => Column::find(screen, &parser.look(screen), target, None).pick(value, ""),
        _ => locate(&mut parser, screen, target),
    }
}

/// Each key is one edit away from an earlier one.
fn look_alikes(random: &mut Rng) -> Vec<String> {
    let count = random.usize(6..14);
    if random.u8(..5) == 0 {
        return random.choose_multiple(NAMES.map(str::to_owned), count);
    }
    let prefix = ["FAC-", "MRN ", "IPP", "", "2026/", "B"][random.usize(..6)];
    let mut numbers: Vec<Vec<char>> = vec![(0..random.usize(4..9)).map(|_| random.digit(10)).collect()];
    while numbers.len() < count {
        let mut number = numbers[random.usize(..numbers.len().min(3))].clone();
        let at = random.usize(..number.len() - 1);
        match random.u8(..7) {
            0 => number.push(random.digit(10)),
            1 => number.insert(at, number[at]),
            2 if number.len() > 4 => drop(number.remove(at)),
            3 => number.swap(at, at + 1),
            4 => number[at] = random.digit(10),
            // The digit that it most resembles.
            _ => number[at + 1] = b"8778165138"[number[at + 1] as usize - '0' as usize].into(),
        }
        if !numbers.contains(&number) {
            numbers.push(number);
        }
    }
    numbers.iter().map(|number| format!("{prefix}{}", String::from_iter(number))).collect()
}

/// Gives each row's first cell and its button.
fn draw(keys: &[String], look: Look, random: &mut Rng) -> (Image, Vec<[Rect; 2]>) {
    let (pitch, is_striped, is_ruled) = (2.0 + random.f32() * 0.5, random.bool(), random.bool());
    let (left, top, selected) = (1.0 + random.f32() * 3.0, 4.0 + random.f32() * 2.0, random.usize(..keys.len() * 2));
    let mut screen = Screen::new(look, 42, (top + pitch * (keys.len() + 2) as f32) as i32);
    screen.text(left, 1.5, "Pending records");
    for (x, title) in [(0.5, "Record"), (12.0, "Ward"), (21.0, "Status")] {
        screen.text(left + x, top, title);
    }
    let row = |(index, key): (usize, &String)| {
        let y = top + pitch * (index + 1) as f32;
        let band = screen.place(left, y, 35.0, pitch);
        if index == selected {
            screen.canvas.image.fill(band, if look.dark { [30, 70, 130] } else { [185, 215, 255] });
        } else if is_striped && index % 2 == 0 {
            screen.canvas.image.fill(band, look.shade(230));
        }
        if is_ruled {
            screen.canvas.image.fill(Rect { height: 1, ..band }, look.shade(190));
        }
        screen.text(left + 12.0, y, ["Cardiology", "Surgery"][key.len() % 2]);
        screen.text(left + 21.0, y, "Waiting");
        [screen.text(left + 0.5, y, key), screen.button(left + 29.0, y, 5.0, "Open")]
    };
    let rows = keys.iter().enumerate().map(row).collect();
    (screen.picture(), rows)
}
