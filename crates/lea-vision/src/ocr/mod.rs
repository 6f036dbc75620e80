//! Finds lines of text with image processing, and reads them with a small embedded network.

mod alphabet;
mod caret;
mod check;
mod code;
mod columns;
mod components;
mod decode;
mod edges;
mod field;
mod finder;
mod highlight;
mod ink;
mod lines;
mod margin;
mod nearby;
mod network;
mod recogniser;
mod signs;
mod squiggle;
mod strip;
mod zeros;

use check::Strictness;
use field::Field;
use finder::Chain;
use lea_core::{Image, Point, Rect};
use network::Frame;
use recogniser::Recogniser;

/// On a whole screen, one or two characters read with less confidence than this are taken for an icon.
const LONE_CONFIDENCE: f32 = 0.5;
const STRETCHES: [f32; 3] = [1.0, 0.9, 1.07];

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub text: String,
    /// Tight around the ink.
    pub bounds: Rect,
    /// From 0 to 1.
    pub confidence: f32,
    pub words: Vec<Word>,
}

impl Line {
    pub fn of(words: Vec<Word>, confidence: f32) -> Option<Line> {
        let bounds = words.iter().map(|word| word.bounds).reduce(Rect::union)?;
        let text = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
        Some(Line { text, bounds, confidence, words })
    }

    pub fn moved(mut self, by: Point) -> Line {
        self.bounds = self.bounds.moved(by);
        self.words.iter_mut().for_each(|word| word.bounds = word.bounds.moved(by));
        self
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: String,
    pub bounds: Rect,
    /// That of its least sure character.
    pub confidence: f32,
}

/// How much of what an area shows must be the expected text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// Its end: anything may come before, a clipped character included.
    Tail,
    /// Any part, bounded by spaces or by the ends of the text.
    Within,
}

/// Reads text, and remembers each line by its pixels so that none is recognised twice.
#[derive(Default)]
pub struct Ocr {
    recogniser: Recogniser,
    /// The last area that was checked for a code, with its views. That is done again and again while a form settles.
    checked: Option<(Image, Vec<Vec<Frame>>)>,
}

impl Ocr {
    /// The most doubt that `shows` lets pass.
    #[doc(hidden)]
    pub const MARGIN: f32 = check::MARGIN;

    /// Every line, in reading order.
    pub fn read(&mut self, image: &Image) -> Vec<Line> {
        Self::arranged(self.read_where(image, |_| true))
    }

    /// Finds every line, and recognises only those whose box is `wanted`.
    pub(crate) fn read_where(&mut self, image: &Image, wanted: impl Fn(Rect) -> bool) -> Vec<Line> {
        let mut chains = finder::find(image);
        chains.retain(|chain| chain.is_substantial() && wanted(chain.bounds));
        let mut lines = self.lines(image, &chains);
        lines.retain(|line| line.confidence >= LONE_CONFIDENCE || line.text.chars().count() > 2);
        lines
    }

    /// Cut into columns, and in reading order.
    pub(crate) fn arranged(lines: Vec<Line>) -> Vec<Line> {
        let mut lines = columns::split(lines);
        nearby::sort_for_reading(&mut lines, |line| line.bounds);
        lines
    }

    /// The lines within `area`, such as a field's interior, where even a lone dot is text.
    pub fn read_area(&mut self, image: &Image, area: Rect) -> Vec<Line> {
        let field = Field::of(image, area);
        self.lines(&field.picture, &field.chains).into_iter().map(|line| line.moved(field.origin)).collect()
    }

    /// Whether `area` shows `expected`: no visibly different text is clearly likelier.
    pub fn shows(&mut self, image: &Image, area: Rect, expected: &str, extent: Extent) -> bool {
        self.doubt(image, area, expected, extent) <= Self::MARGIN
    }

    /// Whether `area` shows `expected` beyond doubt, as an identifier must; case and accents aside. A reading that
    /// is only just right or wrong changes when the picture is stretched a little, so several widths must agree.
    pub fn confirms(image: &Image, area: Rect, expected: &str) -> bool {
        let picture = image.crop(field::without_frame(image, area));
        let network = if code::is_code(expected) { &network::CHECKER } else { &network::READER };
        let leads = STRETCHES.iter().map(|stretch| {
            let stretched = crate::resize::resized(&picture, *stretch, 1.0);
            margin::of(&Field::of(&stretched, stretched.bounds()).frames_of(network, 1.0, |_| {}), expected)
        });
        leads.sum::<f32>() / STRETCHES.len() as f32 >= margin::LEAST
    }

    /// What `shows` compares with its margin: 0 when `expected` is the best reading. It serves to calibrate.
    #[doc(hidden)]
    pub fn doubt(&mut self, image: &Image, area: Rect, expected: &str, extent: Extent) -> f32 {
        if alphabet::plain(expected).is_empty() {
            return if extent != Extent::Whole || self.read_area(image, area).is_empty() { 0.0 } else { f32::INFINITY };
        }
        if !code::is_code(expected) {
            return check::doubt(&Field::of(image, area).frames(), expected, extent, Strictness::Words);
        }
        let area = field::without_frame(image, area);
        let picture = image.crop(area);
        self.checked.take_if(|(last, _)| *last != picture);
        let (_, views) = self.checked.get_or_insert_with(|| (picture, code::views(Field::of(image, area))));
        code::doubt(views, expected, extent)
    }

    fn lines(&mut self, image: &Image, chains: &[Chain]) -> Vec<Line> {
        self.recogniser.learn_ahead(image, chains.iter().map(|chain| chain.bounds));
        let lines = chains.iter().flat_map(|chain| lines::read(&mut self.recogniser, image, chain));
        // A bar on its own is a caret or a separator.
        lines.filter(|line| line.text != "|").collect()
    }
}
