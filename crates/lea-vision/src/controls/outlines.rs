//! Finds the square or disc before a caption by adding up evidence along its outline. Compression and blur smear
//! a toggle into its caption, where patches of even colour no longer part them.

use crate::colour::{background, brightness};
use lea_core::{Image, Rect, Rgb, Role};
use std::array::from_fn;
use std::f32::consts::TAU;
use std::ops::RangeInclusive;

const ARCS: usize = 8;
const PROBES_AN_ARC: usize = 4;
const LARGEST: i32 = 64;

/// How much brighter or darker an outline must be, on average, than what lies just outside it.
const LEAST_STEP: i32 = 8;

/// A toggle's kind and box, and the colour around it.
type Outline = (Role, Rect, Rgb);
/// From a shape's top left corner: a point of its outline, and the one just outside.
type Probe = [(i32, i32); 2];

struct Shades {
    area: Rect,
    values: Vec<u8>,
}

/// Every outline that goes with one size of text.
pub(super) struct Outlines {
    text_height: i32,
    shapes: Vec<(i32, Role, [Probe; ARCS * PROBES_AN_ARC])>,
}

impl Outlines {
    pub fn new(text_height: i32) -> Self {
        let sides = (text_height * 3 / 4).max(9)..=(text_height * 2 + 1).min(LARGEST);
        let both = |side: i32| {
            [
                (side, Role::Checkbox, from_fn(|index| square(side, index))),
                (side, Role::Radio, from_fn(|index| circle(side, index))),
            ]
        };
        Self { text_height, shapes: sides.flat_map(both).collect() }
    }

    /// `room` is how far the text before the caption ends from it.
    pub fn before(&self, image: &Image, caption: Rect, room: i32) -> Option<Outline> {
        let lefts = |side: i32| caption.x - (self.text_height * 5 / 4 + side).min(room)..=caption.x - 2 - side;
        self.best(image, caption, 0..=room - 2, lefts)
    }

    /// One that the reader took into `line`. A round capital is no taller than the text.
    pub fn at_start(&self, image: &Image, line: Rect) -> Option<Outline> {
        let sides = self.text_height + 2..=(line.height + 4).min(line.width / 2);
        self.best(image, line, sides, |_| line.x - 4..=line.x + 2)
    }

    /// `lefts` gives where a shape of some side may start.
    fn best(
        &self,
        image: &Image,
        line: Rect,
        sides: RangeInclusive<i32>,
        lefts: impl Fn(i32) -> RangeInclusive<i32>,
    ) -> Option<Outline> {
        let shapes = || self.shapes.iter().filter(|(side, ..)| sides.contains(side));
        let (smallest, largest, middle) = (shapes().next()?.0, shapes().next_back()?.0, line.centre().y);
        // Letters that go below the line put a caption's middle lower than its toggle's.
        let lift = (self.text_height / 3).max(3);
        let (left, right) = (*lefts(largest).start(), lefts(largest).end() + largest);
        let area = Rect::from_edges(left, middle - largest / 2 - lift, right, middle + largest / 2 + 4).grown(2);
        let area = area.intersection(image.bounds());
        let shades = Shades { area, values: image.rows(area).flatten().map(|pixel| brightness(*pixel)).collect() };
        let steps = shades.values.windows(2).filter(|pair| i32::from(pair[0].abs_diff(pair[1])) >= LEAST_STEP / 2);
        if steps.count() < smallest as usize * 2 {
            return None;
        }
        let mut found: Vec<(i32, Role, Rect)> = Vec::new();
        for (side, kind, probes) in shapes() {
            for (x, down) in lefts(*side).flat_map(|x| (-lift..=3).map(move |down| (x, down))) {
                let shape = Rect::new(x, middle - side / 2 + down, *side, *side);
                found.extend(shades.step_around(shape, probes).map(|step| (step, *kind, shape)));
            }
        }
        // A mark has an outline too, so the largest wins, unless it is only the ringing around a smaller one.
        let is_echo = |step: i32, shape: Rect| {
            found.iter().any(|(more, _, inner)| *more > step * 4 && inner.width + 6 >= shape.width)
        };
        let side =
            found.iter().filter(|(step, _, shape)| !is_echo(*step, *shape)).map(|(.., shape)| shape.width).max()?;
        let (_, kind, shape) = found
            .iter()
            .filter(|(.., shape)| (side - 2..=side).contains(&shape.width))
            .max_by_key(|(step, ..)| *step)?;
        Some((*kind, *shape, background(image, line.grown(3))))
    }
}

impl Shades {
    /// `None` unless the outline stands out the same way all round, from an even ground.
    fn step_around(&self, shape: Rect, probes: &[Probe; ARCS * PROBES_AN_ARC]) -> Option<i32> {
        if !self.area.encloses(shape.grown(2)) {
            return None;
        }
        let corner = shape.origin() - self.area.origin();
        let shade =
            |(x, y): (i32, i32)| i32::from(self.values[((corner.y + y) * self.area.width + corner.x + x) as usize]);
        let (mut steps, mut grounds, mut sign) = ([0; ARCS], [0; ARCS], 0);
        for (arc, probes) in probes.as_chunks::<PROBES_AN_ARC>().0.iter().enumerate() {
            let mean = |end: usize| probes.iter().map(|probe| shade(probe[end])).sum::<i32>() / PROBES_AN_ARC as i32;
            grounds[arc] = mean(1);
            let step = mean(0) - grounds[arc];
            sign = if arc == 0 { step.signum() } else { sign };
            steps[arc] = step * sign;
            if steps[arc] < LEAST_STEP / 3 {
                return None;
            }
        }
        let (step, weakest) = (steps.iter().sum::<i32>() / ARCS as i32, *steps.iter().min()?);
        let unevenness = grounds.iter().max()? - grounds.iter().min()?;
        (step >= LEAST_STEP && weakest * 4 >= step && unevenness <= 8 + step / 2).then_some(step)
    }
}

/// Two arcs a side, clear of corners that may be rounded.
fn square(side: i32, index: usize) -> Probe {
    let (inset, per_side) = ((side + 4) / 8, PROBES_AN_ARC as i32 * 2);
    let along = inset + ((side - 1 - 2 * inset) * (index as i32 % per_side) + per_side / 2 - 1) / (per_side - 1);
    match index as i32 / per_side {
        0 => [(along, 0), (along, -2)],
        1 => [(0, along), (-2, along)],
        2 => [(along, side - 1), (along, side + 1)],
        _ => [(side - 1, along), (side + 1, along)],
    }
}

/// The arcs are centred on the axes and the diagonals, where a square and a disc differ most.
fn circle(side: i32, index: usize) -> Probe {
    let (centre, turn) = ((side - 1) as f32 / 2.0, (index as f32 - 1.5) / (ARCS * PROBES_AN_ARC) as f32);
    let (sine, cosine) = (TAU * turn).sin_cos();
    [centre, centre + 2.0]
        .map(|radius| ((centre + radius * cosine).round() as i32, (centre + radius * sine).round() as i32))
}
