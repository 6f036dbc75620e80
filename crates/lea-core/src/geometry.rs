//! Points and boxes, in pixels.

use serde::{Deserialize, Serialize};
use std::ops::{Add, Neg, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// A box whose right and bottom edges lie just outside it. It is stored as `[x, y, width, height]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 4]", into = "[i32; 4]")]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Point {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn distance(self, other: Point) -> f32 {
        ((self.x - other.x) as f32).hypot((self.y - other.y) as f32)
    }
}

impl Rect {
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width, height }
    }

    /// Crossed edges give an empty box.
    pub fn from_edges(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self::new(left, top, (right - left).max(0), (bottom - top).max(0))
    }

    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub fn origin(self) -> Point {
        Point::new(self.x, self.y)
    }

    pub fn centre(self) -> Point {
        Point::new(self.x + self.width / 2, self.y + self.height / 2)
    }

    pub fn area(self) -> i64 {
        i64::from(self.width) * i64::from(self.height)
    }

    pub fn is_empty(self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    pub fn encloses(self, other: Rect) -> bool {
        self.x <= other.x && self.y <= other.y && self.right() >= other.right() && self.bottom() >= other.bottom()
    }

    #[inline]
    pub fn intersection(self, other: Rect) -> Rect {
        Rect::from_edges(
            self.x.max(other.x),
            self.y.max(other.y),
            self.right().min(other.right()),
            self.bottom().min(other.bottom()),
        )
    }

    #[inline]
    pub fn overlaps(self, other: Rect) -> bool {
        !self.intersection(other).is_empty()
    }

    #[inline]
    pub fn union(self, other: Rect) -> Rect {
        Rect::from_edges(
            self.x.min(other.x),
            self.y.min(other.y),
            self.right().max(other.right()),
            self.bottom().max(other.bottom()),
        )
    }

    /// Intersection over union, from 0 (apart) to 1 (the same box).
    pub fn iou(self, other: Rect) -> f32 {
        let shared = self.intersection(other).area();
        shared as f32 / (self.area() + other.area() - shared).max(1) as f32
    }

    /// Grows on every side, or shrinks when `margin` is negative.
    pub fn grown(self, margin: i32) -> Rect {
        Rect::from_edges(self.x - margin, self.y - margin, self.right() + margin, self.bottom() + margin)
    }

    pub fn moved(self, by: Point) -> Rect {
        Rect::new(self.x + by.x, self.y + by.y, self.width, self.height)
    }

    /// The same box on a picture that is `zoom` times as large.
    pub fn zoomed(self, zoom: f32) -> Rect {
        <[i32; 4]>::from(self).map(|length| (length as f32 * zoom).round() as i32).into()
    }

    /// The shortest distance between the two boxes' edges; 0 when they touch.
    #[inline]
    pub fn gap(self, other: Rect) -> f32 {
        let across = (self.x - other.right()).max(other.x - self.right()).max(0);
        let down = (self.y - other.bottom()).max(other.y - self.bottom()).max(0);
        (f64::from(across).powi(2) + f64::from(down).powi(2)).sqrt() as f32
    }

    /// The point of this box that is nearest to `point`.
    pub fn clamp(self, point: Point) -> Point {
        Point::new(point.x.min(self.right() - 1).max(self.x), point.y.min(self.bottom() - 1).max(self.y))
    }
}

impl Add for Point {
    type Output = Point;
    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;
    fn sub(self, other: Point) -> Point {
        Point::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Point {
    type Output = Point;
    fn neg(self) -> Point {
        Point::new(-self.x, -self.y)
    }
}

impl From<[i32; 2]> for Point {
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Point> for [i32; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl From<[i32; 4]> for Rect {
    fn from([x, y, width, height]: [i32; 4]) -> Self {
        Self { x, y, width, height }
    }
}

impl From<Rect> for [i32; 4] {
    fn from(rect: Rect) -> Self {
        [rect.x, rect.y, rect.width, rect.height]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_agree_with_their_points() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut rect = || Rect::new(random.i32(-20..20), random.i32(-20..20), random.i32(1..30), random.i32(1..30));
            let (a, b) = (rect(), rect());
            let point = Point::new(random.i32(-30..50), random.i32(-30..50));
            assert_eq!(a.intersection(b).contains(point), a.contains(point) && b.contains(point));
            assert!(a.union(b).encloses(a) && a.union(b).encloses(b));
            assert!(a.contains(a.clamp(point)) && a.contains(a.centre()));
            assert_eq!(a.gap(b), b.gap(a));
            assert!(!a.overlaps(b) || a.gap(b) == 0.0);
            assert_eq!(a.iou(b) == 1.0, a == b);
        }
    }
}
