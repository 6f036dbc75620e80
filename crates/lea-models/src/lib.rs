//! The optional models, described in `docs/models.md`. Nothing here knows a task, or sends an input.

mod detect;
mod encoder;
mod http;
mod hub;
mod index;
mod store;
mod vlm;

pub use detect::{Detection, Detector};
pub use encoder::Encoder;
pub use hub::Source;
pub use index::{Index, cosine_similarity};
pub use store::{Family, Model, ModelStore};
pub use vlm::{Question, Vlm};

use lea_core::text::one_line;
use lea_core::{Code, Error, msg};
use std::fmt::Display;

fn unusable(detail: impl Display) -> Error {
    let detail = one_line(&detail.to_string());
    Error::bad_input(
        Code::BadModel,
        msg!("The model cannot be used: {detail}.", "Le modèle est inutilisable : {detail}."),
        msg!(
            "Pull it again, or another one: `lea help models` says which sorts Léa runs.",
            "Téléchargez-le de nouveau, ou un autre : `lea help models` dit lesquels Léa sait utiliser."
        ),
    )
}
