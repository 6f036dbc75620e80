//! Where a model comes from, Hugging Face or a folder, and which of its files are needed.
//!
//! `hf-hub` cannot serve: 1.0 forces the `aws-lc` C library and some 100 crates on every build, and 0.5 has no
//! timeouts, and needs OpenSSL to trust the system's certificates.

use crate::store::{Family, MOST_BYTES, Model, is_a_name};
use crate::{http, unusable};
use lea_core::text::one_line;
use lea_core::{Code, Error, Result, msg};
use serde_json::Value;
use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

const HUB: &str = "https://huggingface.co";
const BESIDE_THE_WEIGHTS: [&str; 3] = ["config.json", "preprocessor_config.json", "tokenizer.json"];
const MOST_TEXT: u64 = 16 << 20;
const TIMEOUT: Option<Duration> = Some(Duration::from_secs(30));

pub struct Source {
    location: Location,
    pub(crate) parts: Vec<ModelFile>,
    /// As it will be once it is pulled.
    pub model: Model,
}

enum Location {
    Folder(PathBuf),
    /// With the address under which the files are.
    Hub(ureq::Agent, String),
}

#[derive(Clone)]
pub(crate) struct ModelFile {
    path: String,
    pub bytes: u64,
    pub checksum: Option<String>,
}

impl ModelFile {
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

impl Source {
    /// `from` is a folder, an ONNX file, or a name on the hub. `file` chooses among several ONNX files.
    pub fn find(from: &str, file: Option<&str>) -> Result<Self> {
        match Path::new(from).canonicalize() {
            Ok(path) if path.is_dir() => Self::in_folder(&path, &path, file),
            Ok(path) => Self::in_folder(
                path.parent().unwrap_or(&path),
                &path.with_extension(""),
                path.file_name().and_then(|own| own.to_str()),
            ),
            Err(_) if is_a_name(from) && from.contains('/') => Self::on_hub(from, file),
            Err(_) => Err(not_found(from, "no such folder")),
        }
    }

    fn in_folder(folder: &Path, named_after: &Path, file: Option<&str>) -> Result<Self> {
        let mut parts = Vec::new();
        for within in ["", "onnx/"] {
            for entry in std::fs::read_dir(folder.join(within)).into_iter().flatten().flatten() {
                let (path, size) =
                    (format!("{within}{}", entry.file_name().to_string_lossy()), entry.path().metadata());
                parts.extend(size.ok().filter(|own| own.is_file()).map(|own| ModelFile {
                    path,
                    bytes: own.len(),
                    checksum: None,
                }));
            }
        }
        let name = lea_core::text::without_accents(&named_after.file_name().unwrap_or_default().to_string_lossy());
        let name = name.replace(|sign: char| !sign.is_ascii_alphanumeric() && !"_.".contains(sign), "-");
        let name = Some(name.trim_start_matches(['-', '_', '.'])).filter(|own| is_a_name(own)).unwrap_or("model");
        let location = Location::Folder(folder.to_owned());
        let manifest = location.text("README.md").unwrap_or_default();
        let licence = manifest.lines().take(40).find_map(|line| line.strip_prefix("license:")).map(str::trim);
        Self::choose(location, name, licence, parts, file)
    }

    fn on_hub(name: &str, file: Option<&str>) -> Result<Self> {
        let hub = std::env::var("HF_ENDPOINT").ok().filter(|own| !own.is_empty()).unwrap_or(HUB.into());
        let client =
            http::client(&hub).timeout_connect(TIMEOUT).timeout_recv_response(TIMEOUT).timeout_per_read(TIMEOUT);
        let (agent, hub) = (client.build().new_agent(), hub.trim_end_matches('/'));
        let api = Location::Hub(agent.clone(), format!("{hub}/api/models"));
        let ask = |path: &str| serde_json::from_str::<Value>(&api.text(path)?).map_err(unreachable);
        let (about, tree) = (ask(name)?, ask(&format!("{name}/tree/main?recursive=true"))?);
        let part = |entry: &Value| {
            let (path, checksum) =
                (entry["path"].as_str()?.to_owned(), entry["lfs"]["oid"].as_str().map(str::to_owned));
            let is_plain = entry["type"] == "file" && path.split('/').all(is_a_name);
            is_plain.then_some(ModelFile { path, bytes: entry["size"].as_u64()?, checksum })
        };
        let parts = tree.as_array().into_iter().flatten().filter_map(part).collect();
        let location = Location::Hub(agent, format!("{hub}/{name}/resolve/main"));
        Self::choose(location, name, about["cardData"]["license"].as_str(), parts, file)
    }

    fn choose(
        location: Location,
        name: &str,
        licence: Option<&str>,
        all: Vec<ModelFile>,
        file: Option<&str>,
    ) -> Result<Self> {
        let named = |path: &str| all.iter().find(|part| part.path == path);
        let config = named("config.json").map(|part| location.text(&part.path)).transpose()?;
        let config: Value = config.map_or(Ok(Value::Null), |text| serde_json::from_str(&text)).map_err(unusable)?;
        let family = match config["model_type"].as_str() {
            Some("dinov2") => Family::Dinov2,
            Some("clip" | "clip_vision_model") => Family::Clip,
            Some("detr") => Family::Detr,
            Some("owlv2") => Family::Owlv2,
            Some("grounding-dino") => Family::GroundingDino,
            Some(other) if !other.starts_with("yolo") || other == "yolos" => return Err(unknown_sort(other)),
            _ => Family::Yolo,
        };
        let networks: Vec<&ModelFile> = all.iter().filter(|part| part.path.ends_with(".onnx")).collect();
        let weights = match (file, &networks[..]) {
            _ if family.is_encoder() => named("model.safetensors"),
            (Some(file), _) => networks.iter().copied().find(|part| part.path == file),
            (None, [only]) => Some(*only),
            (None, _) => named("onnx/model.onnx").or(named("model.onnx")),
        };
        let weights = weights.ok_or_else(|| no_weights(family, &networks))?;
        let needs_words = matches!(family, Family::Owlv2 | Family::GroundingDino);
        let beside = BESIDE_THE_WEIGHTS[..2 + usize::from(needs_words)].iter().filter_map(|path| named(path));
        let parts: Vec<ModelFile> = beside.chain([weights]).cloned().collect();
        let bytes = parts.iter().fold(0, |sum: u64, part| sum.saturating_add(part.bytes));
        if bytes > MOST_BYTES {
            return Err(unusable("it is larger than 4 GB"));
        }
        let (licence, weights, (files, folder)) =
            (licence.map(one_line), weights.name().to_owned(), Default::default());
        Ok(Self {
            location,
            parts,
            model: Model { name: name.to_owned(), family, licence, bytes, weights, files, folder },
        })
    }

    pub(crate) fn open(&self, part: &ModelFile) -> Result<Box<dyn Read>> {
        self.location.open(&part.path)
    }

    pub(crate) fn unreachable(&self, detail: impl Display) -> Error {
        if matches!(self.location, Location::Folder(_)) { unusable(detail) } else { unreachable(detail) }
    }
}

impl Location {
    fn open(&self, path: &str) -> Result<Box<dyn Read>> {
        let (agent, within) = match self {
            Location::Folder(folder) => return Ok(Box::new(std::fs::File::open(folder.join(path)).map_err(unusable)?)),
            Location::Hub(agent, within) => (agent, within),
        };
        let mut request = agent.get(format!("{within}/{path}"));
        if let Some(token) = std::env::var("HF_TOKEN").ok().filter(|token| !token.is_empty()) {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let response = request.call().map_err(unreachable)?;
        match response.status().as_u16() {
            200 => Ok(Box::new(response.into_body().into_reader())),
            401 | 403 | 404 => Err(not_found(path, response.status())),
            _ => Err(unreachable(response.status())),
        }
    }

    fn text(&self, path: &str) -> Result<String> {
        let mut bytes = Vec::new();
        self.open(path)?.take(MOST_TEXT).read_to_end(&mut bytes).map_err(unreachable)?;
        Ok(lea_core::encoding::decode(&bytes))
    }
}

fn unreachable(detail: impl Display) -> Error {
    let detail = one_line(&detail.to_string());
    Error::stopped(
        Code::HubUnreachable,
        msg!("The model could not be fetched: {detail}.", "Le modèle n'a pas pu être récupéré : {detail}."),
        msg!(
            "Check the network and HTTPS_PROXY, or download it elsewhere and give its folder.",
            "Vérifiez le réseau et HTTPS_PROXY, ou téléchargez-le ailleurs et donnez son dossier."
        ),
    )
}

fn not_found(name: &str, detail: impl Display) -> Error {
    let name = one_line(name);
    Error::bad_input(
        Code::UnknownModel,
        msg!(
            "« {name} » was not found, or is not open to you ({detail}).",
            "« {name} » est introuvable, ou ne vous est pas ouvert ({detail})."
        ),
        msg!(
            "Give a folder, or a name such as facebook/dinov2-small. A gated model needs HF_TOKEN.",
            "Donnez un dossier, ou un nom tel que facebook/dinov2-small. Un modèle à accès restreint demande HF_TOKEN."
        ),
    )
}

fn unknown_sort(sort: &str) -> Error {
    let sort = one_line(sort);
    Error::bad_input(
        Code::BadModel,
        msg!("Léa does not run models of the sort « {sort} ».", "Léa n'utilise pas les modèles de type « {sort} »."),
        msg!(
            "She runs DINOv2, CLIP, YOLO, DETR, OWLv2 and Grounding DINO. A vision-language model needs a server: set LEA_VLM_URL.",
            "Elle utilise DINOv2, CLIP, YOLO, DETR, OWLv2 et Grounding DINO. Un modèle de vision et de langage demande un serveur : définissez LEA_VLM_URL."
        ),
    )
}

fn no_weights(family: Family, networks: &[&ModelFile]) -> Error {
    let listed = one_line(&networks.iter().map(|part| &*part.path).collect::<Vec<_>>().join(", "));
    let (file, next) = match networks {
        _ if family.is_encoder() => {
            ("model.safetensors", msg!("Choose a copy that has one.", "Choisissez une copie qui en a un."))
        }
        [] => (
            "ONNX",
            msg!(
                "Choose a copy that has one, or export it with `optimum-cli export onnx` or `yolo export`, and give that folder.",
                "Choisissez une copie qui en a un, ou exportez-le avec `optimum-cli export onnx` ou `yolo export`, et donnez ce dossier."
            ),
        ),
        _ => ("ONNX", msg!("Choose one with `--file`: {listed}.", "Choisissez-en un avec `--file` : {listed}.")),
    };
    Error::bad_input(
        Code::NoWeights,
        msg!(
            "Léa found no {file} file to use in that model.",
            "Léa n'a trouvé aucun fichier {file} à utiliser dans ce modèle."
        ),
        next,
    )
}
