//! Phrases as the open-vocabulary detectors take them.

use crate::store::{Family, Model};
use crate::unusable;
use lea_core::Result;
use rten_text::Tokenizer;

/// OWLv2 takes a row of this many tokens for each phrase.
const OWL_TOKENS: usize = 16;
const MOST_TOKENS: usize = 14;

pub(super) struct PromptTokenizer {
    tokenizer: Tokenizer,
    is_owl: bool,
}

#[derive(Default)]
pub(super) struct Prompt {
    pub shape: [usize; 2],
    pub ids: Vec<i32>,
    pub mask: Vec<i32>,
    /// For Grounding DINO, which takes one sentence: the phrase of each token.
    pub phrases: Vec<Option<usize>>,
}

impl PromptTokenizer {
    pub fn load(model: &Model) -> Result<Self> {
        let tokenizer =
            Tokenizer::from_json(&String::from_utf8_lossy(&model.read("tokenizer.json")?)).map_err(unusable)?;
        Ok(Self { tokenizer, is_owl: model.family == Family::Owlv2 })
    }

    pub fn encode(&self, phrases: &[&str]) -> Result<Prompt> {
        let id = |token: &str| self.tokenizer.get_token_id(token).map(|id| id as i32).map_err(unusable);
        let [start, end] = if self.is_owl { ["<|startoftext|>", "<|endoftext|>"] } else { ["[CLS]", "[SEP]"] };
        let (start, end, mut text) = (id(start)?, id(end)?, Prompt::default());
        for (number, phrase) in phrases.iter().enumerate() {
            let encoded = self.tokenizer.encode(*phrase, None).map_err(unusable)?;
            let ids = encoded.token_ids().iter().map(|id| *id as i32);
            let ids: Vec<i32> = ids.filter(|id| ![start, end].contains(id)).take(MOST_TOKENS).collect();
            if self.is_owl {
                text.ids.extend([start].iter().chain(&ids).chain([&end]));
                text.mask.resize(text.ids.len(), 1);
                [&mut text.ids, &mut text.mask].into_iter().for_each(|row| row.resize((number + 1) * OWL_TOKENS, 0));
            } else {
                text.phrases.extend(ids.iter().map(|_| Some(number)).chain([None]));
                text.ids.extend(ids.into_iter().chain([id(".")?]));
            }
        }
        if self.is_owl {
            return Ok(Prompt { shape: [phrases.len(), OWL_TOKENS], ..text });
        }
        let ids = [&[start], &text.ids[..], &[end]].concat();
        Ok(Prompt {
            shape: [1, ids.len()],
            mask: vec![1; ids.len()],
            ids,
            phrases: [&[None], &text.phrases[..]].concat(),
        })
    }
}
