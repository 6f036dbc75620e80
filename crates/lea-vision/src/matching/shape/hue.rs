//! The overall colour of a drawing, which tells a red dot from a green one.

use lea_core::Rgb;

/// Less saturated ink is grey, and more saturated ink is coloured. In between, it could be either.
const GREY: f32 = 14.0;
const COLOURED: f32 = 50.0;
/// The cosine of the widest angle between two shades of one colour.
const SAME_HUE: f32 = 0.85;

/// A point of the colour wheel, with grey at the origin.
#[derive(Clone, Copy)]
pub struct Hue([f32; 2]);

impl Hue {
    /// From pixels and their amounts of ink.
    pub fn of(pixels: impl Iterator<Item = (Rgb, f32)>, background: Rgb) -> Self {
        let (mut sums, mut total) = ([0.0; 3], f32::EPSILON);
        for (pixel, ink) in pixels {
            sums.iter_mut().zip(pixel).for_each(|(sum, value)| *sum += ink * ink * f32::from(value));
            total += ink * ink;
        }
        let (ink, background) =
            (Self::on_wheel(sums.map(|sum| sum / total)), Self::on_wheel(background.map(f32::from)));
        // Thin strokes let coloured background show through.
        let showing = (ink.dot(background) / background.dot(background).max(1.0)).clamp(0.0, 1.0);
        Self([0, 1].map(|axis| ink.0[axis] - showing * background.0[axis]))
    }

    fn on_wheel([red, green, blue]: [f32; 3]) -> Self {
        Self([red - (green + blue) / 2.0, (green - blue) * 3f32.sqrt() / 2.0])
    }

    fn dot(self, other: Hue) -> f32 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1]
    }

    /// What remains of a score. Grey against a colour is only a doubt, since themes tint their icons.
    pub fn agreement(self, other: Hue) -> f32 {
        let (a, b) = (self.dot(self).sqrt(), other.dot(other).sqrt());
        match (a.min(b), a.max(b)) {
            (_, most) if most < COLOURED => 1.0,
            (least, _) if least < GREY => 0.85,
            _ if self.dot(other) < SAME_HUE * a * b => 0.5,
            _ => 1.0,
        }
    }
}
