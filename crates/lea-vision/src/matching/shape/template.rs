//! The taught drawing, and how much another looks like it.

use super::drawing::{Drawing, stands_on_paper};
use super::grid::{Axis, Grid, SPAN};
use super::proposals::{Outline, size};
use super::repaint::repaint;
use super::strokes::Edges;
use crate::colour::{colour_distance, contrast};
use lea_core::{Image, Rect, Rgb};
use std::collections::HashMap;

/// Papers closer than this belong to one theme.
const SAME_PAPER: u8 = 24;
/// The blur that hides hinting, in pixels of the smaller drawing, and its limits in cells of the grid.
const BLUR_PIXELS: f32 = 0.65;
const BLUR_CELLS: (f32, f32) = (0.9, 1.7);
/// Drawings that are not aligned yet need more.
const GLANCE_BLUR: f32 = 1.3;
/// What a differing detail costs, and what other proportions cost.
const DETAIL_WEIGHT: f32 = 0.8;
const STRETCH_WEIGHT: f32 = 0.2;
/// The size, in pixels, at which a drawing says nothing of a larger one.
const SHAPELESS: f32 = 2.0;

/// The box of the ink in a picture of an icon or a symbol. Whatever reaches the picture's edge is left out.
pub fn drawing_in(picture: &Image) -> Option<Rect> {
    let level = (contrast(picture, picture.bounds()) / 5).clamp(16, 44);
    let edges = Edges::of(picture);
    // What reaches the edge has no square beyond it, so its box stops one pixel short.
    let is_whole = |stroke: &Rect| picture.bounds().grown(-2).encloses(*stroke);
    let drawing = |level: u8| {
        let bounds = edges.strokes(level).into_iter().filter(is_whole).reduce(Rect::union)?;
        // Otherwise it is a detail of an icon that the picture cuts.
        stands_on_paper(picture, bounds, 2 * level.min(24)).then_some(bounds)
    };
    // A shadow or noise may tie the drawing to the edge; a higher level cuts it loose.
    drawing(level).or_else(|| drawing(2 * level))
}

pub struct ShapeTemplate<'a> {
    picture: &'a Image,
    pub outline: Outline,
    drawing: Drawing,
    /// The drawing with its own colours on other papers, rounded.
    repainted: HashMap<Rgb, Drawing>,
}

impl<'a> ShapeTemplate<'a> {
    pub fn new(picture: &'a Image) -> Option<Self> {
        let bounds = drawing_in(picture)?;
        let margins = [bounds.x, picture.width() - bounds.right()].map(|margin| margin as f32 / size(bounds));
        let drawing = Drawing::new(picture, bounds);
        Some(Self { picture, outline: Outline { bounds, margins }, drawing, repainted: HashMap::new() })
    }

    /// A quick likeness, with the two boxes laid on each other.
    pub fn glance(&mut self, found: &Drawing) -> f32 {
        let (axes, blur) = (self.axes_on(found.bounds), self.blur(found.bounds) * GLANCE_BLUR);
        let grid = Grid::of(found, axes, blur);
        let hue = self.drawing.hue.agreement(found.hue);
        hue * self.grids(found.background, blur).iter().map(|taught| taught.correlation(&grid)).fold(0.0, f32::max)
    }

    pub fn score(&mut self, found: &Drawing) -> f32 {
        let (axes, blur) = (self.axes_on(found.bounds), self.blur(found.bounds));
        let scores = self.grids(found.background, blur).into_iter().map(|taught| {
            let (grid, axes) = align(found, &taught, axes, blur);
            taught.correlation(&grid) - DETAIL_WEIGHT * taught.local_difference(&grid) - STRETCH_WEIGHT * stretch(axes)
        });
        // A few pixels can pass for any larger drawing.
        let (a, b) = (size(found.bounds), size(self.outline.bounds));
        let doubt = (SHAPELESS / a.min(b)).powi(2) * (1.0 - a.min(b) / a.max(b)).sqrt();
        (scores.fold(0.0, f32::max) - doubt).clamp(0.0, 1.0) * self.drawing.hue.agreement(found.hue)
    }

    /// Both drawings are blurred until neither shows more detail than the smaller can.
    fn blur(&self, found: Rect) -> f32 {
        (BLUR_PIXELS * SPAN / size(found).min(size(self.outline.bounds))).clamp(BLUR_CELLS.0, BLUR_CELLS.1)
    }

    fn axes_on(&self, found: Rect) -> [Axis; 2] {
        let (taught, step) = (self.outline.bounds, size(found) / SPAN);
        let scale = size(found) / size(taught);
        // The thickness of a thin drawing says little about its scale.
        let steady = 0.3 * size(found);
        let axis = |start: i32, length: i32, taught: i32| Axis {
            centre: start as f32 + length as f32 / 2.0,
            step: step * (length as f32 + steady) / (taught as f32 * scale + steady),
        };
        [axis(found.x, found.width, taught.width), axis(found.y, found.height, taught.height)]
    }

    /// The ways the drawing may look on `background`: recoloured by the theme, or with its own colours.
    fn grids(&mut self, background: Rgb, blur: f32) -> Vec<Grid> {
        let axes = self.axes_on(self.outline.bounds);
        let mut grids = vec![Grid::of(&self.drawing, axes, blur)];
        if colour_distance(background, self.drawing.background) > SAME_PAPER {
            let background = background.map(|value| value & !7 | 4);
            let repainted = self.repainted.entry(background).or_insert_with(|| {
                Drawing::new(&repaint(self.picture, &self.drawing, background), self.drawing.bounds)
            });
            grids.push(Grid::of(repainted, axes, blur));
        }
        grids
    }
}

fn stretch([across, down]: [Axis; 2]) -> f32 {
    (across.step / down.step).ln().abs()
}

/// Moves each side of the grid in turn, by smaller and smaller steps, as long as the likeness grows.
fn align(found: &Drawing, taught: &Grid, mut axes: [Axis; 2], blur: f32) -> (Grid, [Axis; 2]) {
    let fit = |axes| taught.correlation(&Grid::of(found, axes, blur)) - STRETCH_WEIGHT * stretch(axes).powi(2);
    let mut best = fit(axes);
    for cells in [1.0, 0.5, 0.25] {
        // Such a poor fit will not become a match.
        if best < 0.7 - 0.4 * cells {
            break;
        }
        for (axis, side) in [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)] {
            for outwards in [cells * blur, -cells * blur] {
                let (mut moved, pixels) = (axes, outwards * axes[axis].step);
                moved[axis].centre += side * pixels / 2.0;
                moved[axis].step += pixels / SPAN;
                let likeness = fit(moved);
                if likeness > best {
                    (axes, best) = (moved, likeness);
                    break;
                }
            }
        }
    }
    (Grid::of(found, axes, blur), axes)
}
