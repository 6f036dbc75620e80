//! Gives the engine the models that are installed, with the vault as their memory. Nothing is loaded until a
//! target is lost, and a model that fails is not asked again.

use lea_core::text::{match_key, one_line};
use lea_core::{
    AppearanceChange, Crop, DialogKind, Error, Image, Message, ModelSettings, Png, Point, Rect, Result, Role, msg,
};
use lea_engine::{ContinueCheck, Drawing, Models};
use lea_models::{Detector, Encoder, Index, Model, ModelStore, Question, Vlm, cosine_similarity};
use lea_store::Vault;
use lea_vision::{decode, encode_png};
use serde_json::Value;
use std::cell::{OnceCell, RefCell};

/// Cosines: the same drawing but for its rendering, and a window of the same kind.
const SAME: f32 = 0.98;
const SIMILAR_SCREEN: f32 = 0.9;
const MOST_RECALLED: usize = 16;

/// Each is loaded when its turn comes.
type Detectors = Vec<(Model, Option<Detector>)>;

pub(crate) struct ModelProvider<'a> {
    settings: &'a ModelSettings,
    vault: Option<&'a Vault>,
    vlm: OnceCell<RefCell<Option<Vlm>>>,
    encoder: OnceCell<Option<(Encoder, String)>>,
    detectors: OnceCell<RefCell<Detectors>>,
    memory: RefCell<Option<(Index, Vec<AppearanceChange>)>>,
    troubles: RefCell<Vec<Message>>,
}

pub fn model_store() -> Result<ModelStore> {
    Ok(ModelStore::in_folder(lea_store::home()?.join("models")))
}

pub fn vlm(settings: &ModelSettings) -> Result<Option<Vlm>> {
    Vlm::configured(settings, &|name| std::env::var(name).ok())
}

/// The encoder, or the detectors in their order, that the settings put to use.
pub fn in_use(settings: &ModelSettings, are_encoders: bool) -> Vec<(String, Result<Model>)> {
    let Ok(model_store) = model_store() else { return Vec::new() };
    let named = if are_encoders { settings.encoder.clone().map(|name| vec![name]) } else { settings.detectors.clone() };
    let Some(names) = named else {
        let fitting = model_store
            .models()
            .into_iter()
            .filter(|(_, own)| own.as_ref().is_ok_and(|own| own.family.is_encoder() == are_encoders));
        return fitting.take(if are_encoders { 1 } else { usize::MAX }).collect();
    };
    names.into_iter().filter(|name| !name.is_empty()).map(|name| (name.clone(), model_store.model(&name))).collect()
}

impl<'a> ModelProvider<'a> {
    pub fn of(vault: &'a Vault) -> Self {
        Self { vault: Some(vault), ..Self::without_memory(&vault.settings().models) }
    }

    pub fn without_memory(settings: &'a ModelSettings) -> Self {
        let (vault, vlm, encoder, detectors, memory, troubles) = Default::default();
        Self { settings, vault, vlm, encoder, detectors, memory, troubles }
    }

    fn or_report<T>(&self, name: Option<&str>, outcome: Result<T>) -> Option<T> {
        let tell = |Error { cause, next, .. }| {
            let next = next.text;
            let name = match name.map(one_line) {
                Some(name) => msg!("the model « {name} »", "le modèle « {name} »"),
                None => msg!("the vision-language model", "le modèle de vision et de langage"),
            };
            let text = msg!("Léa goes on without {name}. {cause} {next}", "Léa continue sans {name}. {cause} {next}");
            self.troubles.borrow_mut().push(text);
        };
        outcome.map_err(tell).ok()
    }

    fn ask(&self, question: impl FnOnce() -> Question, go_on: ContinueCheck) -> Option<Value> {
        let own = self.vlm.get_or_init(|| self.or_report(None, vlm(self.settings)).flatten().into());
        let vlm = own.take()?;
        let question = question();
        let key = vlm.key(&question);
        let known = self.vault.and_then(|vault| vault.answer(&key));
        let answer = self.or_report(None, known.map_or_else(|| vlm.ask(&question, go_on), |known| Ok(Some(known))))?;
        own.replace(Some(vlm));
        answer.inspect(|answer| _ = self.vault.map(|vault| vault.save_answer(&key, answer)))
    }

    fn encoder(&self) -> Option<&(Encoder, String)> {
        let load = || {
            let (name, model) = in_use(self.settings, true).pop()?;
            self.or_report(
                Some(&name),
                model.and_then(|model| Ok((Encoder::load(&model)?, model.checksum().to_owned()))),
            )
        };
        self.encoder.get_or_init(load).as_ref()
    }

    /// The index is made anew from the vault, where another encoder's vectors are made anew from their pictures.
    fn remembered(&self, vault: &Vault, (encoder, checksum): &(Encoder, String)) -> (Index, Vec<AppearanceChange>) {
        let again =
            |old: &Crop| Some(Crop { vector: encoder.encode_control(&decode(&old.picture.0).ok()?), ..old.clone() });
        let mut all = vault.appearance_changes(|own| {
            (own.encoder != *checksum).then_some(())?;
            Some(AppearanceChange {
                old: again(&own.old)?,
                new: again(&own.new)?,
                screen: again(&own.screen)?,
                encoder: checksum.clone(),
            })
        });
        all.retain(|own| own.encoder == *checksum);
        let mut index = Index::default();
        all.iter().for_each(|own| index.add(&own.old.vector));
        (index, all)
    }
}

impl Models for ModelProvider<'_> {
    fn is_any(&self) -> bool {
        !matches!(vlm(self.settings), Ok(None))
            || [true, false].iter().any(|sort| !in_use(self.settings, *sort).is_empty())
    }

    /// The first that works, and finds anything, has the word.
    fn detect(&self, window: &Image, wanted: &str) -> Vec<(Rect, Role)> {
        let listed = || {
            let all = in_use(self.settings, false).into_iter();
            all.filter_map(|(name, model)| Some((self.or_report(Some(&name), model)?, None))).collect::<Vec<_>>().into()
        };
        let mut found = Vec::new();
        self.detectors.get_or_init(listed).borrow_mut().retain_mut(|(model, loaded)| {
            if !found.is_empty() {
                return true;
            }
            let detector = loaded.take().map_or_else(|| Detector::load(model), Ok);
            let outcome = detector.and_then(|own| loaded.insert(own).detect(window, wanted));
            self.or_report(Some(&model.name), outcome).map(|own| found = own).is_some()
        });
        found.iter().map(|own| (own.bounds, own.role())).collect()
    }

    fn likenesses(&self, taught: &Image, others: &[Drawing]) -> Option<Vec<f32>> {
        let (encoder, _) = self.encoder()?;
        let taught = encoder.encode_control(taught);
        let like = |other: &Drawing| {
            if other.caption.is_empty() {
                cosine_similarity(&taught, &encoder.encode_control(&other.picture))
            } else {
                0.0
            }
        };
        Some(others.iter().map(like).collect())
    }

    fn recall(&self, old: &Drawing, window: &Image, others: &[Drawing]) -> Option<usize> {
        let (vault, own, mut memory) = (self.vault?, self.encoder()?, self.memory.borrow_mut());
        let ((index, all), encoder) = (memory.get_or_insert_with(|| self.remembered(vault, own)), &own.0);
        (!all.is_empty()).then_some(())?;
        let (taught, screen) =
            (encoder.encode_control(&old.picture), encoder.encode_control(&encoder.downscale(window)));
        // A caption is known by its words, whatever its font.
        let is_same = |known: &Crop, look: &Drawing, cosine: &dyn Fn() -> f32| {
            match_key(&known.caption) == match_key(&look.caption) && (!look.caption.is_empty() || cosine() >= SAME)
        };
        let nearest = index.nearest(&taught, MOST_RECALLED).into_iter().map(|(number, cosine)| (&all[number], cosine));
        let fitting = nearest.filter(|(own, cosine)| {
            is_same(&own.old, old, &|| *cosine) && cosine_similarity(&own.screen.vector, &screen) >= SIMILAR_SCREEN
        });
        let fitting: Vec<&Crop> = fitting.map(|(own, _)| &own.new).collect();
        let mut known = (0..others.len()).filter(|other| {
            let vector = OnceCell::new();
            let cosine = |new: &Crop| {
                cosine_similarity(&new.vector, vector.get_or_init(|| encoder.encode_control(&others[*other].picture)))
            };
            fitting.iter().any(|new| is_same(new, &others[*other], &|| cosine(new)))
        });
        known.next().filter(|_| known.next().is_none())
    }

    fn learn(&self, task: &str, old: &Drawing, new: &Drawing, window: &Image) {
        let Some((vault, (encoder, checksum))) = self.vault.zip(self.encoder()) else { return };
        let crop = |caption: &str, picture: &Image| Crop {
            caption: caption.to_owned(),
            picture: Png(encode_png(picture)),
            vector: encoder.encode_control(picture),
        };
        let (old, new, screen) =
            (crop(&old.caption, &old.picture), crop(&new.caption, &new.picture), crop("", &encoder.downscale(window)));
        if vault.add_appearance_change(task, &AppearanceChange { old, new, screen, encoder: checksum.clone() }).is_ok()
        {
            self.memory.take();
        }
    }

    fn choose(
        &self,
        window: &Image,
        wanted: &str,
        candidates: &[(Rect, String)],
        go_on: ContinueCheck,
    ) -> Option<(Option<usize>, f64)> {
        let answer = self.ask(|| Question::choice(window, wanted, candidates), go_on)?;
        Some((answer["choice"].as_u64().map(|number| number as usize - 1), answer["confidence"].as_f64()?))
    }

    fn point(&self, window: &Image, wanted: &str, go_on: ContinueCheck) -> Option<(Point, f64)> {
        let answer = self.ask(|| Question::point(window, wanted), go_on)?;
        serde_json::from_value(answer["point"].clone()).ok().zip(answer["confidence"].as_f64())
    }

    fn name_dialog(&self, dialog: &Image, go_on: ContinueCheck) -> Option<DialogKind> {
        serde_json::from_value(self.ask(|| Question::dialog(dialog), go_on)?["kind"].take()).ok()
    }

    fn take_troubles(&self) -> Vec<Message> {
        self.troubles.take()
    }
}
