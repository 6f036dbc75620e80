//! What Léa sees in a saved picture: its text and controls, a dialog, or a control that was clicked on another.

use crate::locale::language;
use crate::models::ModelProvider;
use crate::{Event, Frontend};
use cpu_time::ProcessTime;
use lea_core::{Catalogue, DialogKind, Image, Message, Method, Point, Rect, Result, Target, Wording};
use lea_engine::{FallbackQuery, Models, Proposal};
use lea_store::Settings;
use lea_vision::{Miss, ScreenParser};
use std::sync::Arc;

pub use lea_vision::{Candidate, Evidence, Found, ParsedScreen, decode};

pub struct Reading {
    pub screen: Arc<ParsedScreen>,
    /// Of processor time, with the decoding.
    pub milliseconds: f64,
    image: Image,
}

pub struct Dialog {
    pub kind: DialogKind,
    pub found: Option<(Wording, Rect)>,
    pub milliseconds: f64,
}

pub struct Location {
    pub found: Result<Found>,
    /// What a model says, when the target is lost.
    pub proposal: Option<Proposal>,
    /// Why a model could not be asked.
    pub model_troubles: Vec<Message>,
    pub milliseconds: f64,
    search: lea_vision::Search,
    image: Image,
}

/// `file` is a PNG or a JPEG.
pub fn read(file: &[u8]) -> Result<Reading> {
    let (mut parser, start) = (ScreenParser::default(), ProcessTime::now());
    let image = decode(file)?;
    Ok(Reading { screen: parser.look(&image), milliseconds: since(start), image })
}

pub fn dialog(file: &[u8], catalogue: &Catalogue) -> Result<Dialog> {
    let start = ProcessTime::now();
    let (kind, found) = lea_engine::classify(&decode(file)?, catalogue);
    Ok(Dialog { kind, found, milliseconds: since(start) })
}

/// The target that a click at `point` would teach.
pub fn learn(image: &Image, point: Point) -> Target {
    lea_vision::learn_at(image, &ScreenParser::default().look(image), point)
}

/// `decode_screen` counts in the time taken.
pub fn locate(
    frontend: &dyn Frontend,
    target: &Target,
    decode_screen: impl FnOnce() -> Result<Image>,
) -> Result<Location> {
    // A new parser, so that nothing read on the taught picture makes the search look faster than it is.
    let (mut parser, start) = (ScreenParser::default(), ProcessTime::now());
    let image = decode_screen()?;
    let mut search = lea_vision::search(&mut parser, &image, target);
    let (proposal, model_troubles) = match search.outcome {
        Err(Miss::Absent | Miss::Elsewhere) => ask_models(&mut parser, &image, target).unwrap_or_else(|error| {
            frontend.show(Event::Warning(error.cause.into()));
            Default::default()
        }),
        _ => Default::default(),
    };
    if let Some(proposal) = proposal.as_ref().filter(|proposal| proposal.is_borne_out) {
        let found = lea_vision::locate(&mut parser, &image, &proposal.appearance);
        search.outcome = found.map(|found| Found { method: Method::Model, ..found });
    }
    let (milliseconds, found) = (since(start), lea_engine::usable(target, &search.outcome).cloned());
    Ok(Location { found, proposal, model_troubles, milliseconds, search, image })
}

impl Reading {
    /// A PNG of the picture, with what was seen drawn on it.
    pub fn drawn(&self) -> Vec<u8> {
        lea_vision::encode_png(&lea_vision::draw(&self.image, &self.screen))
    }
}

impl Location {
    pub fn candidates(&self) -> &[Candidate] {
        &self.search.candidates
    }

    /// A PNG of the screen, with each candidate and why it won or lost.
    pub fn drawn(&self) -> Vec<u8> {
        lea_vision::encode_png(&lea_vision::draw_search(&self.image, &self.search, language()))
    }
}

fn ask_models(parser: &mut ScreenParser, image: &Image, target: &Target) -> Result<(Option<Proposal>, Vec<Message>)> {
    let settings = Settings::load(&lea_store::home()?)?.models;
    let models = &ModelProvider::without_memory(&settings);
    let proposal =
        FallbackQuery { models, image, veiled: image, view: &parser.look(image), go_on: &|| true }.propose(target, &[]);
    Ok((proposal, models.take_troubles()))
}

fn since(start: ProcessTime) -> f64 {
    start.elapsed().as_micros() as f64 / 1000.0
}
