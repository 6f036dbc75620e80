//! The last resort for a lost target, described in `docs/models.md`: models propose, and never decide alone.

use lea_core::text::{digits, fold, match_key};
use lea_core::{DialogKind, Image, Message, Point, Rect, Role, Target, msg};
use lea_vision::{ParsedScreen, Substitute, decode, learn_substitute, substitutes};

/// How many are put to the vision-language model, and to the encoder.
const MOST_NUMBERED: usize = 9;
const MOST_EMBEDDED: usize = 12;
const LEAST_CONFIDENCE: f64 = 0.5;
/// Cosines: half of the icons that another theme redraws reach the first, and one other icon in a hundred.
const ALIKE: f32 = 0.84;
const CLEAR_LEAD: f32 = 0.02;
/// Each turns a caption into its opposite, or into something more.
const TURNING_WORDS: [&str; 20] = [
    "not", "no", "don", "dont", "never", "without", "un", "ne", "n", "pas", "non", "sans", "all", "tout", "tous",
    "toutes", "and", "et", "as", "sous",
];

/// A control's caption, and its picture.
pub struct Drawing {
    pub caption: String,
    pub picture: Image,
}

/// Each gives nothing when its model is absent or has failed. `go_on` is asked while waiting.
pub trait Models {
    fn is_any(&self) -> bool {
        false
    }
    fn detect(&self, _window: &Image, _wanted: &str) -> Vec<(Rect, Role)> {
        Vec::new()
    }
    /// The cosine of each of `others` with `taught`.
    fn likenesses(&self, _taught: &Image, _others: &[Drawing]) -> Option<Vec<f32>> {
        None
    }
    /// Which of `others` the control that looked like `old` has turned into before, on a window like this one.
    fn recall(&self, _old: &Drawing, _window: &Image, _others: &[Drawing]) -> Option<usize> {
        None
    }
    fn learn(&self, _task: &str, _old: &Drawing, _new: &Drawing, _window: &Image) {}
    /// The index of one of `candidates`, if any does the job, and how sure the model is.
    fn choose(
        &self,
        _window: &Image,
        _wanted: &str,
        _candidates: &[(Rect, String)],
        _go_on: ContinueCheck,
    ) -> Option<(Option<usize>, f64)> {
        None
    }
    fn point(&self, _window: &Image, _wanted: &str, _go_on: ContinueCheck) -> Option<(Point, f64)> {
        None
    }
    fn name_dialog(&self, _dialog: &Image, _go_on: ContinueCheck) -> Option<DialogKind> {
        None
    }
    /// What has gone wrong since it was last asked.
    fn take_troubles(&self) -> Vec<Message> {
        Vec::new()
    }
}

pub type ContinueCheck<'a> = &'a dyn Fn() -> bool;

/// None at all.
impl Models for () {}

pub struct Proposal {
    pub appearance: Target,
    pub adviser: ProposalSource,
    /// Evidence that owes nothing to its adviser agrees, so no person need be asked.
    pub is_borne_out: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ProposalSource {
    Memory,
    Vlm,
    Encoder,
    Detector,
}

pub struct FallbackQuery<'a> {
    pub models: &'a dyn Models,
    pub image: &'a Image,
    /// The same, as a server may see it.
    pub veiled: &'a Image,
    pub view: &'a ParsedScreen,
    pub go_on: ContinueCheck<'a>,
}

impl FallbackQuery<'_> {
    /// `taken` are the controls that are known to be others.
    pub fn propose(&self, target: &Target, taken: &[Rect]) -> Option<Proposal> {
        let (models, wanted) = (self.models, described(target));
        (models.is_any() && may_be_proposed(target)).then_some(())?;
        let free = |extra: &[(Rect, Role)]| {
            let mut all = substitutes(self.image, self.view, target, extra);
            all.retain(|own| {
                digits(&own.caption).is_empty() && !taken.iter().any(|other| other.contains(own.bounds.centre()))
            });
            all.truncate(MOST_EMBEDDED);
            all
        };
        let detected = models.detect(self.veiled, target.caption());
        let all = free(&detected);
        let looks: Vec<Drawing> =
            all.iter().map(|own| Drawing { caption: own.caption.clone(), picture: self.crop(own.bounds) }).collect();
        let propose = |own: &Substitute, adviser: ProposalSource, is_borne_out: bool| {
            let appearance = learn_substitute(self.image, self.view, own);
            (!appearance.has_twins).then_some(Proposal { appearance, adviser, is_borne_out })
        };
        let taught = Drawing::of(target);
        if let Some(known) = taught.as_ref().and_then(|old| models.recall(old, self.veiled, &looks)) {
            return propose(&all[known], ProposalSource::Memory, all[known].is_in_place);
        }
        let likenesses =
            taught.filter(|_| target.role == Role::Icon).and_then(|old| models.likenesses(&old.picture, &looks));
        let likest = likenesses.and_then(|all| clear_best(&all));
        if all.is_empty() {
            let (at, _) =
                models.point(self.veiled, &wanted, self.go_on).filter(|(_, sure)| *sure >= LEAST_CONFIDENCE)?;
            let pointed = lea_vision::learn_at(self.image, self.view, at);
            let own =
                free(&[(pointed.bounds, pointed.role)]).into_iter().find(|own| own.bounds.grown(4).contains(at))?;
            return propose(&own, ProposalSource::Vlm, false);
        }
        match models.choose(self.veiled, &wanted, &numbered(&all[..all.len().min(MOST_NUMBERED)]), self.go_on) {
            Some((Some(chosen), sure)) if sure >= LEAST_CONFIDENCE => {
                let resembles = likest == Some(chosen) || is_akin(target.caption(), &all[chosen].caption);
                propose(&all[chosen], ProposalSource::Vlm, all[chosen].is_in_place && resembles)
            }
            Some(_) => None,
            None => match likest {
                Some(likest) => propose(&all[likest], ProposalSource::Encoder, false),
                None => {
                    let is_detected = |own: &&Substitute| detected.iter().any(|(bounds, _)| *bounds == own.bounds);
                    propose(
                        all.iter().filter(is_detected).find(|own| own.is_in_place)?,
                        ProposalSource::Detector,
                        false,
                    )
                }
            },
        }
    }

    /// From 0 to 1: how sure the model is that `found` is `target`, among others of its sort.
    pub fn vouch_for(&self, target: &Target, found: Rect) -> Option<f64> {
        let mut all = substitutes(self.image, self.view, target, &[(found, target.role)]);
        all.truncate(MOST_NUMBERED);
        let own = all.iter().position(|own| own.bounds.contains(found.centre())).filter(|_| may_be_proposed(target))?;
        let (chosen, sure) = self.models.choose(self.veiled, &described(target), &numbered(&all), self.go_on)?;
        Some(if chosen == Some(own) { sure } else { 0.0 })
    }

    fn crop(&self, bounds: Rect) -> Image {
        self.veiled.crop(bounds.grown(2).intersection(self.veiled.bounds()))
    }
}

impl Drawing {
    pub(crate) fn of(target: &Target) -> Option<Self> {
        let caption = if target.role == Role::Icon { "" } else { target.caption() };
        Some(Self { caption: caption.to_owned(), picture: decode(&target.image.as_ref()?.0).ok()? })
    }
}

impl Proposal {
    pub fn in_words(&self, lost: &Target) -> Message {
        let (old, new, Point { x, y }) = (lost.in_words(), self.appearance.in_words(), self.appearance.at);
        match self.adviser {
            ProposalSource::Memory => msg!(
                "On a screen like this one, {old} has become {new}, here at {x},{y}.",
                "Sur un écran semblable, {old} a laissé place à {new}, ici en {x},{y}."
            ),
            _ => msg!(
                "Léa cannot find {old}. A model proposes {new}, at {x},{y}.",
                "Léa ne trouve pas {old}. Un modèle propose {new}, en {x},{y}."
            ),
        }
    }
}

/// Which record is meant is never a model's to say, and a twin or a number may be one.
fn may_be_proposed(target: &Target) -> bool {
    !target.is_record() && !target.has_twins && target.role != Role::Area && digits(target.caption()).is_empty()
}

fn described(target: &Target) -> String {
    let near: Vec<&str> = target.neighbours.iter().map(|near| near.text.as_str()).collect();
    format!("{}, which stood near: {}", target.in_words(), near.join(", "))
}

fn numbered(all: &[Substitute]) -> Vec<(Rect, String)> {
    all.iter().map(|own| (own.bounds, format!("{:?} {}", own.kind, own.caption).trim().to_owned())).collect()
}

fn clear_best(likenesses: &[f32]) -> Option<usize> {
    let (best, own) = likenesses.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
    let leads = likenesses.iter().enumerate().all(|(other, theirs)| other == best || own - theirs >= CLEAR_LEAD);
    (*own >= ALIKE && leads).then_some(best)
}

/// One is the other with a word or two more after it, as « Save » and « Save changes ».
fn is_akin(a: &str, b: &str) -> bool {
    let words = |text: &str| -> Vec<String> {
        fold(text)
            .split(|sign: char| !sign.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect()
    };
    let (a, b) = (words(a), words(b));
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let is_plain = |word: &String| !TURNING_WORDS.contains(&word.as_str());
    let more = long.strip_prefix(&short[..]).filter(|_| match_key(&short.concat()).len() >= 3);
    more.is_some_and(|more| more.len() <= 2 && more.iter().all(is_plain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caption_is_akin_only_to_its_plain_extension() {
        for (a, b) in [("Save", "Save changes"), ("Enregistrer la fiche", "ENREGISTRER"), ("Client :", "Client name")] {
            assert!(is_akin(a, b), "{a}");
        }
        for b in ["Don't save", "Save as", "Save all", "Save and close", "Save without checks", "Submit", "Saved", ""] {
            assert!(!is_akin("Save", b), "{b}");
        }
        assert!(!is_akin("", ""));
    }

    #[test]
    fn the_likest_must_be_alike_and_alone() {
        assert_eq!([&[0.5, 0.9, 0.8][..], &[0.9, 0.89], &[0.7], &[]].map(clear_best), [Some(1), None, None, None]);
    }
}
