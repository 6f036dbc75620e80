//! Detectors in ONNX, which add boxes to those that the reader sees.

mod boxes;
mod pixels;
mod prompt;
#[cfg(test)]
mod tests;

use crate::store::{Family, Model};
use crate::unusable;
use boxes::Output;
use lea_core::text::fold;
use lea_core::{Image, Rect, Result, Role};
use pixels::{Prepared, Sizing};
use prompt::PromptTokenizer;
use rten::{Dimension, Value};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What an open-vocabulary model is asked for, beside the lost target.
const ROLES: [&str; 6] = ["button", "icon", "text field", "checkbox", "radio button", "drop down list"];

#[derive(Clone, Debug)]
pub struct Detection {
    pub bounds: Rect,
    pub label: String,
    pub score: f32,
}

pub struct Detector {
    network: rten::Model,
    family: Family,
    sizing: Sizing,
    normalisation: [[f32; 3]; 2],
    labels: BTreeMap<usize, String>,
    tokenizer: Option<PromptTokenizer>,
}

impl Detection {
    /// What has no other role is a picture to click on.
    pub fn role(&self) -> Role {
        let roles = [
            (Role::Radio, &["radio"][..]),
            (Role::Checkbox, &["check", "switch", "toggle"]),
            (Role::Dropdown, &["drop", "combo", "select"]),
            (Role::Field, &["field", "input", "edit", "textbox", "text box"]),
            (Role::Button, &["button"]),
            (Role::Text, &["link", "text", "label"]),
        ];
        let label = fold(&self.label);
        let role =
            roles.iter().find(|(_, words)| !label.contains("icon") && words.iter().any(|word| label.contains(word)));
        role.map_or(Role::Icon, |(kind, _)| *kind)
    }
}

impl Detector {
    pub fn load(model: &Model) -> Result<Self> {
        let bytes = model.read(&model.weights)?;
        let network = catch_panic(|| rten::Model::load(bytes).map_err(unusable))?;
        let shapes = network.input_ids().iter().filter_map(|input| network.node_info(*input)?.shape());
        let fixed = shapes.into_iter().find_map(|shape| match shape[..] {
            [_, _, Dimension::Fixed(height), Dimension::Fixed(width)] => Some([width, height]),
            _ => None,
        });
        let sizing = Sizing::of(model.family, fixed, &model.json("preprocessor_config.json").unwrap_or_default())?;
        let config = model.json("config.json").unwrap_or_default();
        let labels = match network.metadata().get("names") {
            Some(names) => python_names(names),
            None => serde_json::from_value(config["id2label"].clone()).unwrap_or_default(),
        };
        let needs_words = matches!(model.family, Family::Owlv2 | Family::GroundingDino);
        let tokenizer = needs_words.then(|| PromptTokenizer::load(model)).transpose()?;
        Ok(Self { network, family: model.family, sizing, normalisation: model.normalisation(), labels, tokenizer })
    }

    /// `wanted` says in a few words what is looked for, to a model that takes words.
    pub fn detect(&self, image: &Image, wanted: &str) -> Result<Vec<Detection>> {
        let wanted: String =
            wanted.to_lowercase().chars().filter(|sign| sign.is_alphanumeric() || *sign == ' ').collect();
        let phrases: Vec<&str> = ROLES
            .into_iter()
            .chain(Some(wanted.trim()).filter(|own| !own.is_empty() && !ROLES.contains(own)))
            .collect();
        let Prepared { size: [width, height], values, frame } =
            pixels::prepare(self.family, self.sizing, self.normalisation, image);
        let text = self.tokenizer.as_ref().map(|tokenizer| tokenizer.encode(&phrases)).transpose()?.unwrap_or_default();
        let (mut inputs, mut values) = (Vec::new(), Some(values));
        for input in self.network.input_ids() {
            let (name, shape) = self.network.node_info(*input).map(|own| (own.name(), own.shape())).unwrap_or_default();
            let integers = |shape: &[usize], values: Vec<i32>| Value::from_shape(shape, values).map_err(unusable);
            let value = match (name.unwrap_or_default(), shape.as_deref()) {
                ("input_ids", _) => integers(&text.shape, text.ids.clone()),
                ("attention_mask", _) => integers(&text.shape, text.mask.clone()),
                ("token_type_ids", _) => integers(&text.shape, vec![0; text.ids.len()]),
                ("pixel_mask", Some([_, Dimension::Fixed(height), Dimension::Fixed(width)])) => {
                    integers(&[1, *height, *width], vec![1; height * width])
                }
                ("pixel_mask", _) => integers(&[1, height, width], vec![1; height * width]),
                (name, _) => {
                    let values = values.take().ok_or_else(|| unusable(format!("it asks for {name}")))?;
                    Value::from_shape([1, 3, height, width], values).map_err(unusable)
                }
            };
            inputs.push((*input, value?.into()));
        }
        let wanted_outputs = match self.family {
            Family::Yolo => self.network.output_ids().iter().take(1).copied().collect(),
            _ => ["logits", "pred_boxes"]
                .iter()
                .map(|name| self.network.node_id(name).map_err(unusable))
                .collect::<Result<Vec<_>>>()?,
        };
        let outputs = catch_panic(|| self.network.run(inputs, &wanted_outputs, None).map_err(unusable))?;
        let table =
            |value: Value| value.into_shape_vec().map(|([_, rows, columns], values)| Output { rows, columns, values });
        let outputs = outputs.into_iter().map(|value| table(value).map_err(unusable)).collect::<Result<Vec<_>>>()?;
        let found = boxes::read(self.family, &outputs, &frame, &text.phrases)
            .ok_or_else(|| unusable("its outputs have another shape than its family's"))?;
        let label = |class: usize| match self.tokenizer {
            Some(_) => phrases.get(class).map(|phrase| (*phrase).to_owned()),
            None => self.labels.get(&class).cloned(),
        };
        let detection = |own: boxes::RawDetection| {
            let [left, top, right, bottom] = own.edges.map(|edge| edge.clamp(-1e6, 1e6).round() as i32);
            let bounds = Rect::from_edges(left, top, right, bottom).intersection(image.bounds());
            Detection { bounds, label: label(own.class).unwrap_or_default(), score: own.score }
        };
        Ok(found.into_iter().map(detection).filter(|own| !own.bounds.is_empty()).collect())
    }
}

/// A network that a stranger wrote must not end a run.
fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(unusable("the runtime failed on it")))
}

/// Ultralytics writes its classes as `{0: 'icon', 1: 'text'}`.
fn python_names(names: &str) -> BTreeMap<usize, String> {
    let entries = names.trim_matches(['{', '}']).split(", ").filter_map(|entry| entry.split_once(": "));
    entries
        .filter_map(|(number, name)| Some((number.parse().ok()?, name.trim_matches(['\'', '"']).to_owned())))
        .collect()
}
