//! A picture with soft edges, drawn in the screen's coordinates.

use lea_core::{Point, Rect, Rgb};
use lea_desktop::Layer;

pub struct Canvas(Layer);

impl Canvas {
    pub fn new(bounds: Rect) -> Self {
        Self(Layer { bounds, pixels: vec![[0; 4]; bounds.area() as usize], buttons: Vec::new() })
    }

    pub fn finish(self) -> Layer {
        self.0
    }

    pub fn add_button(&mut self, area: Rect, id: &'static str) {
        self.0.buttons.push((area, id));
    }

    pub fn fill(&mut self, area: Rect, radius: i32, colour: Rgb) {
        let (bounds, cap) = (self.0.bounds, radius.clamp(0, area.height / 2));
        let middle = Rect { y: area.y + cap, height: area.height - cap * 2, ..area }.intersection(bounds);
        for y in (middle.y..middle.bottom()).filter(|_| !middle.is_empty()) {
            let start = ((y - bounds.y) * bounds.width + middle.x - bounds.x) as usize;
            self.0.pixels[start..][..middle.width as usize].fill(over(colour, 1.0, [0; 4]));
        }
        for y in [area.y, area.bottom() - cap] {
            self.shade(Rect { y, height: cap, ..area }, colour, |at| coverage(area, radius, at));
        }
    }

    /// A line along the inside of `area`.
    pub fn stroke(&mut self, area: Rect, radius: i32, width: i32, colour: Rgb) {
        let inner = area.grown(-width);
        self.shade(area, colour, |at| coverage(area, radius, at) - coverage(inner, (radius - width).max(0), at));
    }

    /// Lays `colour` over each pixel of `area`, as thickly as `cover` says, from 0 to 1.
    pub fn shade(&mut self, area: Rect, colour: Rgb, cover: impl Fn(Point) -> f32) {
        let (bounds, area) = (self.0.bounds, area.intersection(self.0.bounds));
        for y in area.y..area.bottom() {
            for x in area.x..area.right() {
                let pixel = &mut self.0.pixels[((y - bounds.y) * bounds.width + x - bounds.x) as usize];
                *pixel = over(colour, cover(Point::new(x, y)), *pixel);
            }
        }
    }
}

fn over(colour: Rgb, cover: f32, under: [u8; 4]) -> [u8; 4] {
    if cover <= 0.0 {
        return under;
    } else if cover >= 1.0 {
        return [colour[0], colour[1], colour[2], u8::MAX];
    }
    let left = f32::from(under[3]) / 255.0 * (1.0 - cover);
    let mix = |at: usize| ((f32::from(colour[at]) * cover + f32::from(under[at]) * left) / (cover + left) + 0.5) as u8;
    [mix(0), mix(1), mix(2), ((cover + left) * 255.0 + 0.5) as u8]
}

/// How much of a pixel lies in a box with round corners.
fn coverage(area: Rect, radius: i32, at: Point) -> f32 {
    let radius = radius.min(area.width / 2).min(area.height / 2);
    let across = (area.x + radius - at.x).max(at.x + 1 + radius - area.right());
    let down = (area.y + radius - at.y).max(at.y + 1 + radius - area.bottom());
    match area.contains(at) {
        false => 0.0,
        true if across <= 0 || down <= 0 => 1.0,
        true => (radius as f32 + 0.5 - (across as f32 - 0.5).hypot(down as f32 - 0.5)).clamp(0.0, 1.0),
    }
}
