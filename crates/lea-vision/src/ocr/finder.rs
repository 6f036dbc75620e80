//! Groups pieces into chains that may be lines of text. It joins generously: the network splits them again.

use super::caret;
use super::components::{self, Component};
use super::edges::EdgeMap;
use super::ink::distance;
use super::nearby::{Nearby, sort_for_reading};
use lea_core::{Image, Point, Rect};
use std::collections::{HashMap, HashSet};
use std::iter::successors;

/// The height of the smallest lower-case letters.
const LETTER_HEIGHT: i32 = 5;
/// Greyed-out text has at least about this contrast.
const RINGING: u8 = 44;
/// Anything larger is no line of a screen. The limit keeps the work linear on textures.
const LARGEST_LINE: Rect = Rect::new(0, 0, 16_384, 96);

/// Pieces that belong together.
#[derive(Clone, Debug)]
pub struct Chain {
    pub bounds: Rect,
    /// From left to right.
    pub pieces: Vec<Rect>,
    pub contrast: u8,
}

impl Chain {
    fn of(piece: Component) -> Self {
        Self { bounds: piece.bounds, pieces: vec![piece.bounds], contrast: piece.contrast }
    }

    /// The ink from `left` to `right`. It is never empty, even where the network read a blank.
    pub fn part(&self, left: i32, right: i32) -> Chain {
        let left = left.clamp(self.bounds.x, self.bounds.right() - 1);
        let columns = Rect::new(left, self.bounds.y, (right - left).max(1), self.bounds.height);
        self.within(columns.intersection(self.bounds))
    }

    fn within(&self, area: Rect) -> Chain {
        let clipped = self.pieces.iter().map(|piece| piece.intersection(area));
        let pieces: Vec<Rect> = clipped.filter(|piece| !piece.is_empty()).collect();
        Chain { bounds: pieces.iter().copied().reduce(Rect::union).unwrap_or(area), pieces, contrast: self.contrast }
    }

    /// Whether it is worth reading on a whole screen, where specks are everywhere.
    pub fn is_substantial(&self) -> bool {
        let Rect { width, height, .. } = self.bounds;
        let (bullets, dash) = (height >= 3 && self.pieces.len() >= 2, (4..=16).contains(&width) && width >= 3 * height);
        self.contrast >= 20 && (height > LETTER_HEIGHT || self.contrast >= 60 && (bullets || dash))
    }

    /// Text stands on a smooth ground; a speck of noise or of a photograph does not.
    fn has_calm_ground(&self, image: &Image) -> bool {
        let Rect { x, y, width, height } = self.bounds;
        let rows = [y - 1, y + height].into_iter().flat_map(|y| image.rows(Rect::new(x - 2, y, width + 4, 1)));
        // Two apart, so that a dotted focus rectangle is calm.
        let calm = rows.flat_map(|row| row.windows(3)).map(|three| distance(three[0], three[2]) <= self.contrast / 4);
        calm.map(|calm| if calm { 1 } else { -1 }).sum::<i32>() >= 0
    }

    /// Specks of compression can tie a caption to the frame around it.
    fn shed_pale_surround(&mut self, contrasts: &HashMap<Rect, u8>) {
        let strong = self.pieces.iter().copied().filter(|piece| contrasts[piece] >= self.contrast / 2);
        let is_dwarfed = |ink: &Rect| ink.height > LETTER_HEIGHT + 2 && 5 * ink.height <= 3 * self.bounds.height;
        if let Some(ink) = strong.reduce(Rect::union).filter(is_dwarfed) {
            *self = self.within(ink);
        }
    }

    /// The round ends of a pill are as near to its caption as letters are, and far taller.
    fn shed_round_ends(&mut self, image: &Image) {
        let (count, whole) = (self.pieces.len(), self.bounds);
        let middle = self.pieces[count / 4..count - count / 4].iter().copied().reduce(Rect::union).unwrap_or(whole);
        if count < 6 || whole.height < 28 || middle.height <= LETTER_HEIGHT + 2 || 2 * middle.height > whole.height {
            return;
        }
        let band = Rect { x: whole.x, width: whole.width, ..middle.grown(middle.height / 3) };
        let pieces: Vec<Rect> = self.pieces.iter().copied().filter(|piece| band.encloses(*piece)).collect();
        let bounds = pieces.iter().copied().reduce(Rect::union).unwrap_or(whole);
        // A letter that touches a frame is as tall, but is right beside the others.
        let is_blank = |x: i32| {
            let beside = Rect { x, width: 5, ..middle }.intersection(image.bounds());
            let mut pixels = image.rows(beside).flatten().copied().peekable();
            pixels.peek().copied().is_some_and(|first| pixels.all(|pixel| distance(first, pixel) <= self.contrast / 4))
        };
        if is_blank(bounds.x - 6) && is_blank(bounds.right() + 1) {
            (self.bounds, self.pieces) = (bounds, pieces);
        }
    }

    fn is_dotted_rule(&self) -> bool {
        self.bounds.height == 1 && self.pieces.len() >= 6 && self.bounds.width < 2 * self.pieces.len() as i32 + 2
    }

    /// A separator or a tab's marker, when it is this much taller than its neighbour. A caret is close by.
    fn is_bar_beside(&self, short: &Chain) -> bool {
        let Rect { width, height, .. } = self.bounds;
        let apart = self.pieces.len() == 1 && gap_across(self.bounds, short.bounds) > 3;
        height >= 16 && 5 * width <= height && 2 * height > 3 * short.bounds.height && apart
    }

    fn is_large_icon(&self) -> bool {
        let Rect { width, height, .. } = self.bounds;
        height >= 20 && 2 * width <= 3 * height && self.pieces.iter().any(|piece| 4 * piece.width >= 3 * height)
    }
}

/// The chains of a picture, in reading order.
pub fn find(image: &Image) -> Vec<Chain> {
    if image.bounds().is_empty() {
        return Vec::new();
    }
    let mut cracks = EdgeMap::of(image);
    let letters = without_ringing(&without_dotted_lines(components::find(&mut cracks)));
    let contrasts: HashMap<Rect, u8> = letters.iter().map(|letter| (letter.bounds, letter.contrast)).collect();
    let mut words = join(letters, |tall, short| same_word(tall, short) && !walled(&cracks, tall, short));
    words.retain(|word| !word.is_dotted_rule());
    let words = attach_marks(words, &cracks);
    let mut lines = join(words, |tall, short| same_line(tall, short) && !walled(&cracks, tall, short));
    lines.iter_mut().for_each(|line| line.shed_pale_surround(&contrasts));
    lines.retain(|line| LARGEST_LINE.encloses(line.bounds.moved(-line.bounds.origin())) && line.has_calm_ground(image));
    for line in &mut lines {
        line.pieces.sort_by_key(|piece| piece.x);
        line.shed_round_ends(image);
        *line = line.within(caret::trimmed(image, line.bounds));
    }
    sort_for_reading(&mut lines, |line| line.bounds);
    lines
}

/// The dotted lines of old grids and trees would otherwise join the text beside them.
fn without_dotted_lines(mut pieces: Vec<Component>) -> Vec<Component> {
    let is_dot = |piece: &Component| piece.bounds.width <= 2 && piece.bounds.height <= 2;
    let dots: HashSet<Point> = pieces.iter().filter(|piece| is_dot(piece)).map(|dot| dot.bounds.origin()).collect();
    let is_in_line = |dot: Point, step: Point, least: usize| {
        let run = |step: Point| {
            successors(Some(dot + step), |at| Some(*at + step)).take(least).take_while(|at| dots.contains(at)).count()
        };
        run(step) + run(-step) >= least
    };
    // A row of full stops is text up to a point; a column of them never is.
    let is_ruling = |dot: Point| {
        (2..=4).any(|pitch| is_in_line(dot, Point::new(0, pitch), 4) || is_in_line(dot, Point::new(pitch, 0), 12))
    };
    pieces.retain(|piece| !(is_dot(piece) && is_ruling(piece.bounds.origin())));
    pieces
}

/// JPEG surrounds sharp edges with faint specks, as far as the end of their block.
fn without_ringing(pieces: &[Component]) -> Vec<Chain> {
    let nearby = Nearby::new(pieces.iter().map(|piece| piece.bounds));
    let rings = |piece: &Component| {
        let drowns = |other: usize| pieces[other].contrast / 3 > piece.contrast;
        piece.contrast < RINGING && nearby.search(piece.bounds, 5, 7).into_iter().any(drowns)
    };
    pieces.iter().copied().filter(|piece| !rings(piece)).map(Chain::of).collect()
}

/// Negative when the boxes share columns.
fn gap_across(a: Rect, b: Rect) -> i32 {
    (a.x - b.right()).max(b.x - a.right())
}

/// Negative when the boxes share rows.
fn gap_down(a: Rect, b: Rect) -> i32 {
    (a.y - b.bottom()).max(b.y - a.bottom())
}

/// How far apart their middles are, as a share of the taller one's height.
fn offset(tall: Rect, short: Rect) -> f32 {
    (2 * tall.y + tall.height - 2 * short.y - short.height).abs() as f32 / (2 * tall.height) as f32
}

fn alike_in_contrast(a: &Chain, b: &Chain) -> bool {
    a.contrast.min(b.contrast) >= a.contrast.max(b.contrast) / 4
}

fn same_word(tall: &Chain, short: &Chain) -> bool {
    let (a, b) = (tall.bounds, short.bounds);
    let beside = gap_across(a, b) <= (b.height / 2).max(1) && a.height <= 2 * b.height && offset(a, b) <= 0.38;
    let counter = a.encloses(b) && a.height <= 4 * b.height;
    (beside || counter) && !tall.is_bar_beside(short) && alike_in_contrast(tall, short)
}

fn same_line(tall: &Chain, short: &Chain) -> bool {
    let (a, b) = (tall.bounds, short.bounds);
    let (gap, height) = (gap_across(a, b) as f32, a.height as f32);
    // A monospaced space between two short words is wider than they are tall.
    let reach = (1.3 * height).max((1.8 * height).min(15.0));
    let fits = if tall.is_large_icon() {
        gap <= 0.6 * height && 3 * b.height >= 2 * a.height && offset(a, b) <= 0.25
    } else if (5 * b.height >= 2 * a.height || gap <= 3.0 && 3 * b.height >= a.height) && offset(a, b) <= 0.38 {
        gap <= reach
    } else {
        let punctuation = b.height <= LETTER_HEIGHT || b.width <= a.height && 2 * b.height <= a.height + 2;
        punctuation && a.height >= LETTER_HEIGHT && gap <= reach && gap_down(a, b) < 0
    };
    let speck_inside = a.encloses(b) && b.height <= LETTER_HEIGHT;
    fits && !(tall.is_bar_beside(short) && b.height > LETTER_HEIGHT + 2) && alike_in_contrast(tall, short)
        || speck_inside
}

/// A border has two sides. A lone wall in a narrow gap is only the edge of a selection.
fn walled(cracks: &EdgeMap, tall: &Chain, short: &Chain) -> bool {
    let (a, b) = (tall.bounds, short.bounds);
    let (left, right) = (a.right().min(b.right()), a.x.max(b.x));
    let (top, bottom) = (a.bottom().min(b.bottom()), a.y.max(b.y));
    left <= right && cracks.walls_between(left, right, b.centre().y) > usize::from(2 * (right - left) < a.height)
        || top <= bottom && cracks.rule_between(top, bottom, b.centre().x)
}

/// Merges every two chains that `belong`, which receives the taller one first.
fn join(chains: Vec<Chain>, belong: impl Fn(&Chain, &Chain) -> bool) -> Vec<Chain> {
    let nearby = Nearby::new(chains.iter().map(|chain| chain.bounds));
    let mut groups = Groups::new(chains.len());
    for (index, tall) in chains.iter().enumerate() {
        for other in nearby.search(tall.bounds, 2 * tall.bounds.height, 0) {
            if other != index && chains[other].bounds.height <= tall.bounds.height && belong(tall, &chains[other]) {
                groups.unite(index, other);
            }
        }
    }
    groups.merge(chains)
}

/// Gives each accent, dot, comma and underscore to the one word that suits it best.
fn attach_marks(words: Vec<Chain>, cracks: &EdgeMap) -> Vec<Chain> {
    let nearby = Nearby::new(words.iter().map(|word| word.bounds));
    let mut groups = Groups::new(words.len());
    for (index, mark) in words.iter().enumerate() {
        let hosts = nearby.search(mark.bounds, 16, 10).into_iter().filter_map(|host| {
            let distance = mark_distance(&words[host], mark)?;
            (!walled(cracks, &words[host], mark)).then_some((distance, host))
        });
        if let Some((_, host)) = hosts.min() {
            groups.unite(index, host);
        }
    }
    groups.merge(words)
}

fn mark_distance(host: &Chain, mark: &Chain) -> Option<i32> {
    let (a, b) = (host.bounds, mark.bounds);
    let (across, down) = (gap_across(a, b).max(0), gap_down(a, b));
    let narrow = b.width <= 3 * b.height / 2 && b.height <= 2 * LETTER_HEIGHT;
    let small = 5 * b.height <= 3 * a.height && (b.height < LETTER_HEIGHT || narrow);
    if !small || a.height < LETTER_HEIGHT || 2 * across > a.height + 2 || !alike_in_contrast(host, mark) {
        return None;
    }
    if down < 0 {
        Some(across)
    } else if b.y < a.y {
        (5 * down <= 2 * a.height && b.height <= 2 + a.height / 3 && across <= 3).then_some(across + 2 * down + 1)
    } else {
        let flat = b.width >= 2 * b.height || across <= 2 && down <= 1;
        (flat && down <= 1 + (a.height + 1) / 3 && b.height <= 1 + a.height / 5).then_some(across + 2 * down + 6)
    }
}

/// Disjoint sets of indices.
struct Groups(Vec<usize>);

impl Groups {
    fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn root(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }

    fn merge(mut self, chains: Vec<Chain>) -> Vec<Chain> {
        let mut merged: Vec<Option<Chain>> = vec![None; chains.len()];
        for (index, chain) in chains.into_iter().enumerate() {
            match &mut merged[self.root(index)] {
                Some(group) => {
                    group.bounds = group.bounds.union(chain.bounds);
                    group.contrast = group.contrast.max(chain.contrast);
                    group.pieces.extend(chain.pieces);
                }
                empty => *empty = Some(chain),
            }
        }
        merged.into_iter().flatten().collect()
    }
}
