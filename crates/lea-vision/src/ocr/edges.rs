//! Edges as cracks between pixels. They take no room, so text one pixel from a border stays apart from it.
//!
//! Cracks join the corners of pixels. Long level ones are rules; upright ones that close a box are walls.

use lea_core::{Image, Rgb};

/// The least step in grey that makes a crack, halved to fit a signed byte.
const LEAST_STEP: i16 = 5;
/// Longer than any stroke of a letter.
const RULE_LENGTH: usize = 24;
const WALL_LENGTH: usize = 48;
/// An upright run this long is a wall when it stands between two rules.
const SHORT_WALL_LENGTH: usize = 8;

/// A rule ends at this corner or passes through it.
pub const ON_RULE: u8 = 1;
/// A wall runs down from this corner.
pub const WALL: u8 = 2;
pub const BY_WALL: u8 = 4;
pub const SEEN: u8 = 8;

/// For each corner, row by row: the steps across the cracks that run right and down from it, and its marks.
pub struct EdgeMap {
    pub stride: usize,
    pub right: Vec<i8>,
    pub down: Vec<i8>,
    pub marks: Vec<u8>,
}

impl EdgeMap {
    /// The cracks of a picture that is not empty, without its rules and walls.
    pub fn of(image: &Image) -> Self {
        let stride = image.width() as usize + 1;
        let corners = stride * (image.height() as usize + 1);
        let mut cracks = Self { stride, right: vec![0; corners], down: vec![0; corners], marks: vec![0; corners] };
        cracks.measure(image);
        cracks.remove_rules();
        cracks.remove_walls();
        cracks
    }

    fn measure(&mut self, image: &Image) {
        let step = |from: i16, to: i16| if (to - from).abs() >= 2 * LEAST_STEP { ((to - from) / 2) as i8 } else { 0 };
        let (mut grey, mut above) = (vec![0; self.stride - 1], vec![0; self.stride - 1]);
        let mut previous: &[Rgb] = &[];
        for (y, row) in image.rows(image.bounds()).enumerate() {
            let start = y * self.stride;
            if row == previous {
                self.down.copy_within(start - self.stride..start, start);
                continue;
            }
            previous = row;
            std::mem::swap(&mut grey, &mut above);
            for (grey, &[red, green, blue]) in grey.iter_mut().zip(row) {
                *grey = (5 * i16::from(red) + 8 * i16::from(green) + 3 * i16::from(blue)) >> 4;
            }
            for (crack, (&left, &right)) in self.down[start + 1..].iter_mut().zip(grey.iter().zip(&grey[1..])) {
                *crack = step(left, right);
            }
            if y > 0 {
                for (crack, (&above, &below)) in self.right[start..].iter_mut().zip(above.iter().zip(&grey)) {
                    *crack = step(above, below);
                }
            }
        }
    }

    fn remove_rules(&mut self) {
        let mut at = 0;
        while let Some(start) = next_crack(&self.right, at) {
            at = start + 1 + self.right[start..].windows(2).take_while(|pair| is_even(pair[0], pair[1])).count();
            if at - start >= RULE_LENGTH {
                self.right[start..at].fill(0);
                self.marks[start..=at].fill(ON_RULE);
            }
        }
    }

    fn remove_walls(&mut self) {
        let (stride, mut at, mut walls) = (self.stride, 0, Vec::new());
        while let Some(start) = next_crack(&self.down, at) {
            at = start + 1;
            let sign = self.down[start].signum();
            if start >= stride && self.down[start - stride].signum() == sign {
                continue;
            }
            let length = self.down[start..].iter().step_by(stride).take_while(|crack| crack.signum() == sign).count();
            let end = start + length * stride;
            let closes_a_box = length >= SHORT_WALL_LENGTH && self.marks[start] & self.marks[end] & ON_RULE != 0;
            if length >= WALL_LENGTH || closes_a_box {
                walls.push(start..end);
            }
        }
        for wall in walls {
            self.marks[wall.end] |= BY_WALL;
            for corner in wall.step_by(stride) {
                // A letter that touches a line breaks the crack on that side into runs too short to be walls.
                self.down[corner - 1..=corner + 1].fill(0);
                self.marks[corner - 1..=corner + 1].iter_mut().for_each(|mark| *mark |= BY_WALL);
                self.marks[corner] |= WALL;
            }
        }
    }

    /// Whether a rule crosses column `x` from `top` to `bottom`.
    pub fn rule_between(&self, top: i32, bottom: i32, x: i32) -> bool {
        let column = &self.marks[x as usize..];
        (top..=bottom).any(|y| column[y as usize * self.stride] & ON_RULE != 0)
    }

    /// How many walls cross row `y` from `left` to `right`.
    pub fn walls_between(&self, left: i32, right: i32, y: i32) -> usize {
        let row = &self.marks[y as usize * self.stride..];
        (left..=right).filter(|&x| row[x as usize] & WALL != 0).count()
    }
}

/// The tops of blurred letters also make long runs, but their strength wavers.
fn is_even(a: i8, b: i8) -> bool {
    a.signum() == b.signum() && a.abs_diff(b) <= 3 + a.unsigned_abs() / 4
}

/// Screens are mostly flat, so this skips whole blocks.
pub fn next_crack(cracks: &[i8], from: usize) -> Option<usize> {
    let flat = cracks[from..].as_chunks::<16>().0.iter().take_while(|&block| *block == [0; 16]).count();
    (from + 16 * flat..cracks.len()).find(|&at| cracks[at] != 0)
}
