//! What a search ends with.

use lea_core::{Element, Message, Method, Point, Rect, msg};

#[derive(Clone, Debug)]
pub struct Search {
    pub outcome: Result<Found, Miss>,
    /// Everything that was weighed, the best first.
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Debug)]
pub struct Found {
    pub bounds: Rect,
    /// Where to click.
    pub at: Point,
    pub method: Method,
    /// It looks disabled.
    pub greyed: bool,
    /// For a field, list, checkbox or radio button: what it shows now.
    pub control: Option<Element>,
    /// The height of the screen's ordinary text.
    pub text_height: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    Absent,
    /// This many fit about equally well.
    Ambiguous(usize),
    /// Something like it is there, but among other neighbours.
    Elsewhere,
    /// It seems to be there, but another text could look the same.
    Unreadable,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub bounds: Rect,
    pub method: Method,
    pub evidence: Evidence,
    /// The evidence, weighted.
    pub score: f32,
    pub ranking: Ranking,
}

/// Each from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    pub proximity: f32,
    pub alignment: f32,
    pub container: f32,
    pub overlap: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranking {
    Won,
    Behind,
    Tied,
    Unsupported,
    Unreadable,
    OtherRow,
    OutsideContainer,
    Excluded,
    TooSmall,
}

impl Found {
    /// A text that is clicked in its middle.
    pub fn text(bounds: Rect, text_height: i32) -> Self {
        Self { bounds, at: bounds.centre(), method: Method::Text, greyed: false, control: None, text_height }
    }

    pub(super) fn moved(self, by: Point) -> Self {
        let control = self.control.map(|control| control.moved(by));
        Self { bounds: self.bounds.moved(by), at: self.at + by, control, ..self }
    }
}

impl Ranking {
    /// A stable name for scripts.
    pub fn code(self) -> &'static str {
        match self {
            Ranking::Won => "won",
            Ranking::Behind => "behind",
            Ranking::Tied => "tied",
            Ranking::Unsupported => "unsupported",
            Ranking::Unreadable => "unreadable",
            Ranking::OtherRow => "other_row",
            Ranking::OutsideContainer => "outside_container",
            Ranking::Excluded => "excluded",
            Ranking::TooSmall => "too_small",
        }
    }

    pub fn in_words(self) -> Message {
        match self {
            Ranking::Won => msg!("won", "retenu"),
            Ranking::Behind => msg!("lost: another fits better", "écarté : un autre convient mieux"),
            Ranking::Tied => msg!("lost: another fits as well", "écarté : un autre convient autant"),
            Ranking::Unsupported => msg!("lost: other texts surround it", "écarté : d'autres textes l'entourent"),
            Ranking::Unreadable => msg!("lost: its text is in doubt", "écarté : son texte est douteux"),
            Ranking::OtherRow => msg!("lost: on another row", "écarté : sur une autre ligne"),
            Ranking::OutsideContainer => msg!("lost: in another section", "écarté : dans une autre section"),
            Ranking::Excluded => msg!("lost: beside an excluded text", "écarté : près d'un texte exclu"),
            Ranking::TooSmall => msg!("lost: too small", "écarté : trop petit"),
        }
    }
}
