//! An animated GIF, kept small by storing only the pixels that change.

use lea_core::{Image, Point, Rect, Rgb};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Duration;

/// A longer stillness is cut short, and the last picture stays on for a while.
const LONGEST_PAUSE: Duration = Duration::from_millis(1200);
const LAST_PAUSE: Duration = Duration::from_secs(3);
const UNCHANGED: u8 = 0;

const POINTER: [&str; 19] = [
    "#",
    "##",
    "#.#",
    "#..#",
    "#...#",
    "#....#",
    "#.....#",
    "#......#",
    "#.......#",
    "#........#",
    "#.........#",
    "#..........#",
    "#......#####",
    "#...#..#",
    "#..# #..#",
    "#.#  #..#",
    "##    #..#",
    "      #..#",
    "       ##",
];

#[derive(Default)]
pub struct Animation {
    /// What a viewer sees after the last frame.
    shown: Option<Image>,
    frames: Vec<(Duration, gif::Frame<'static>)>,
}

impl Animation {
    /// Adds what the window showed at `time`. Captures have no pointer, so it is drawn here.
    pub fn add(&mut self, time: Duration, capture: &Image, pointer: Point) {
        let mut picture = self.shown.as_ref().unwrap_or(capture).clone();
        picture.paste(capture, Point::default());
        draw_pointer(&mut picture, pointer);
        let changed = changed_pixels(self.shown.as_ref(), &picture);
        self.frames.extend(frame(&changed).map(|frame| (time, frame)));
        self.shown = Some(picture);
    }

    /// `None` if nothing was filmed.
    pub fn into_gif(self) -> Option<Vec<u8>> {
        let size = self.shown?.bounds();
        let mut encoder = gif::Encoder::new(Vec::new(), size.width as u16, size.height as u16, &[]).ok()?;
        encoder.set_repeat(gif::Repeat::Infinite).ok()?;
        let mut frames = self.frames.into_iter().peekable();
        while let Some((time, mut frame)) = frames.next() {
            let pause = frames.peek().map_or(LAST_PAUSE, |(next, _)| (*next - time).min(LONGEST_PAUSE));
            frame.delay = (pause.as_millis() / 10) as u16;
            encoder.write_frame(&frame).ok()?;
        }
        encoder.into_inner().ok()
    }
}

fn draw_pointer(picture: &mut Image, tip: Point) {
    for (y, row) in (tip.y..).zip(POINTER) {
        for (x, sign) in (tip.x..).zip(row.chars()).filter(|(_, sign)| *sign != ' ') {
            picture.fill(Rect::new(x, y, 1, 1), if sign == '#' { [0; 3] } else { [255; 3] });
        }
    }
}

fn changed_pixels(before: Option<&Image>, after: &Image) -> Vec<(Point, Rgb)> {
    let rows = (0..after.height()).filter(|y| before.is_none_or(|before| before.row(*y) != after.row(*y)));
    let pixels = rows.flat_map(|y| (0..).zip(after.row(y)).map(move |(x, colour)| (Point::new(x, y), *colour)));
    pixels.filter(|(at, colour)| before.is_none_or(|before| before.pixel(at.x, at.y) != *colour)).collect()
}

/// The commonest colours stay exact, so that flat backgrounds show no trail behind the pointer.
fn frame(changed: &[(Point, Rgb)]) -> Option<gif::Frame<'static>> {
    let area = changed.iter().map(|(at, _)| Rect::new(at.x, at.y, 1, 1)).reduce(Rect::union)?;
    let mut counts: HashMap<Rgb, usize> = HashMap::new();
    changed.iter().for_each(|(_, colour)| *counts.entry(*colour).or_default() += 1);
    let mut colours: Vec<Rgb> = counts.keys().copied().collect();
    colours.sort_by_key(|colour| (Reverse(counts[colour]), *colour));
    let palette = &colours[..colours.len().min(255)];
    let nearest =
        |colour: &Rgb| (1..=255).zip(palette).min_by_key(|(_, entry)| distance(colour, entry)).map(|best| best.0);
    let indices: HashMap<Rgb, u8> = colours.iter().filter_map(|colour| Some((*colour, nearest(colour)?))).collect();

    let mut pixels = vec![UNCHANGED; area.area() as usize];
    for (at, colour) in changed {
        pixels[((at.y - area.y) * area.width + at.x - area.x) as usize] = indices[colour];
    }
    Some(gif::Frame {
        left: area.x as u16,
        top: area.y as u16,
        width: area.width as u16,
        height: area.height as u16,
        dispose: gif::DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        palette: Some([&[0; 3], palette.as_flattened()].concat()),
        buffer: pixels.into(),
        ..gif::Frame::default()
    })
}

fn distance(a: &Rgb, b: &Rgb) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_viewer_ends_on_the_last_capture_with_one_pointer() {
        let mut capture = Image::filled(80, 60, [238, 241, 246]);
        let mut animation = Animation::default();
        animation.add(Duration::ZERO, &capture, Point::new(-4, 50));
        animation.add(Duration::from_millis(100), &capture, Point::new(-4, 50));
        capture.fill(Rect::new(50, 5, 20, 10), [36, 86, 214]);
        animation.add(Duration::from_secs(60), &capture, Point::new(30, 30));

        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let bytes = animation.into_gif().unwrap();
        let frames: Vec<_> = options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap).collect();
        let mut seen = Image::filled(80, 60, [0; 3]);
        for frame in &frames {
            let (left, top, width) = (i32::from(frame.left), i32::from(frame.top), i32::from(frame.width));
            for (index, [red, green, blue, _]) in
                (0..).zip(frame.buffer.as_chunks().0).filter(|(_, pixel)| pixel[3] > 0)
            {
                seen.fill(Rect::new(left + index % width, top + index / width, 1, 1), [*red, *green, *blue]);
            }
        }
        draw_pointer(&mut capture, Point::new(30, 30));
        assert_eq!(seen, capture);
        assert_eq!(frames.iter().map(|frame| frame.delay).collect::<Vec<_>>(), [120, 300]);
    }
}
