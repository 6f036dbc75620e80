//! A line's pixels as distances from their background, so that every theme looks alike.

use lea_core::{Image, Rect, Rgb};

/// Colours this near are the same window.
const SAME: u8 = 6;
/// A narrower highlight cannot be told from a bold letter, and is left to the network.
const LEAST_HIGHLIGHT: usize = 12;

#[derive(Hash)]
pub struct Ink {
    pub width: usize,
    pub height: usize,
    pub levels: Vec<u8>,
}

impl Ink {
    /// `bounds` is inside the image and not empty.
    pub fn of(image: &Image, bounds: Rect) -> Self {
        let backgrounds = column_backgrounds(image, bounds);
        let (width, height) = (bounds.width as usize, bounds.height as usize);
        let (mut levels, mut left) = (vec![0; width * height], 0);
        for run in backgrounds.chunk_by(|a, b| a == b) {
            let (part, background) =
                (Rect::new(bounds.x + left as i32, bounds.y, run.len() as i32, bounds.height), run[0]);
            // A shadow, an emboss or JPEG's ringing lies on the other side of the background from the ink.
            let lighter = |&pixel: &Rgb| grey(pixel) - grey(background);
            let side = image.rows(part).flatten().map(lighter).map(|step| i64::from(step * step.abs())).sum::<i64>();
            for (row, levels) in image.rows(part).zip(levels.chunks_exact_mut(width)) {
                for (pixel, level) in row.iter().zip(&mut levels[left..]) {
                    *level =
                        if i64::from(lighter(pixel)) * side.signum() < 0 { 0 } else { distance(*pixel, background) };
                }
            }
            left += run.len();
        }
        Self { width, height, levels }
    }
}

fn grey([red, green, blue]: Rgb) -> i32 {
    i32::from(red) + 2 * i32::from(green) + i32::from(blue)
}

pub fn distance(a: Rgb, b: Rgb) -> u8 {
    let channel = |index: usize| u16::from(a[index].abs_diff(b[index]));
    ((channel(0) + 2 * channel(1) + channel(2)) / 4) as u8
}

/// The median colour. The pixels around the box weigh more, since a dot or a bold letter fills most of it.
fn background(image: &Image, bounds: Rect) -> Rgb {
    let mut counts = [[0u64; 256]; 3];
    let ring_weight = 1 + bounds.height as u64 / 3;
    let around = bounds.grown(1).intersection(image.bounds());
    for (y, row) in (around.y..).zip(image.rows(around)) {
        let left = (bounds.x - around.x) as usize;
        let inside = if (bounds.y..bounds.bottom()).contains(&y) { left..left + bounds.width as usize } else { 0..0 };
        let parts = [(&row[..inside.start], ring_weight), (&row[inside.end..], ring_weight), (&row[inside], 1)];
        for (part, weight) in parts {
            for run in part.chunk_by(|a, b| a == b) {
                (0..3).for_each(|channel| counts[channel][usize::from(run[0][channel])] += weight * run.len() as u64);
            }
        }
    }
    counts.map(|counts| {
        let (half, mut seen) = (counts.iter().sum::<u64>() / 2, 0);
        let median = counts.iter().position(|count| {
            seen += count;
            seen > half
        });
        median.unwrap_or(0) as u8
    })
}

/// One background for each column, because a selection may cover only part of a line.
fn column_backgrounds(image: &Image, bounds: Rect) -> Vec<Rgb> {
    let usual = background(image, bounds);
    let mut backgrounds = vec![usual; bounds.width as usize];
    let (top, bottom) = (bounds.y, bounds.bottom() - 1);
    let (above, below) = ((top - 1).max(0), (bottom + 1).min(image.height() - 1));
    let mut done = bounds.x;
    for x in bounds.x..bounds.right() {
        let colour = image.pixel(x, top);
        let is = |x, y| distance(image.pixel(x, y), colour) <= SAME;
        if x < done || distance(colour, usual) <= SAME || !(top..=bottom).all(|y| is(x, y)) {
            continue;
        }
        let covered = |&x: &i32| is(x, above) || is(x, below) || is(x, top) || is(x, bottom);
        let left = (done..x).rev().take_while(covered).last().unwrap_or(x);
        done = (x..bounds.right()).take_while(covered).last().unwrap_or(x) + 1;
        let run = &mut backgrounds[(left - bounds.x) as usize..(done - bounds.x) as usize];
        let mostly = |y| 10 * (left..done).filter(|&x| is(x, y)).count() >= 8 * run.len();
        let around = mostly(above) && mostly(below) || bounds.height >= 10 && mostly(top) && mostly(bottom);
        if run.len() >= LEAST_HIGHLIGHT.max(bounds.height as usize) && around {
            run.fill(colour);
        }
    }
    backgrounds
}
