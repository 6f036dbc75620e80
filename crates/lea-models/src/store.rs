//! The models that are installed: a folder each, with a manifest that says what it holds.

use crate::hub::Source;
use crate::{Detector, Encoder, unusable};
use lea_core::text::one_line;
use lea_core::{Code, Error, Result, msg};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

const MANIFEST: &str = "lea-model.json";
/// A model is read into memory whole.
pub(crate) const MOST_BYTES: u64 = 4 << 30;

pub struct ModelStore(PathBuf);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Family {
    Dinov2,
    Clip,
    Yolo,
    Detr,
    Owlv2,
    GroundingDino,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    pub name: String,
    pub family: Family,
    pub licence: Option<String>,
    pub bytes: u64,
    /// The name of that file.
    pub(crate) weights: String,
    /// The SHA-256 of each file.
    pub(crate) files: BTreeMap<String, String>,
    #[serde(skip)]
    pub(crate) folder: PathBuf,
}

impl Family {
    pub fn is_encoder(self) -> bool {
        matches!(self, Self::Dinov2 | Self::Clip)
    }

    pub(crate) fn default_normalisation(self) -> [[f32; 3]; 2] {
        match self {
            Self::Yolo => [[0.0; 3], [1.0; 3]],
            Self::Clip | Self::Owlv2 => {
                [[0.481_454_66, 0.457_827_5, 0.408_210_73], [0.268_629_54, 0.261_302_6, 0.275_777_1]]
            }
            _ => [[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]],
        }
    }
}

impl ModelStore {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// By name. One whose manifest is damaged is an error, with its name.
    pub fn models(&self) -> Vec<(String, Result<Model>)> {
        let folders = fs::read_dir(&self.0).into_iter().flatten().flatten().filter(|own| own.path().is_dir());
        let names =
            folders.map(|own| own.file_name().to_string_lossy().replace('+', "/")).filter(|own| !own.starts_with('.'));
        let mut all: Vec<_> = names.map(|name| (name.clone(), self.model(&name))).collect();
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all
    }

    pub fn model(&self, name: &str) -> Result<Model> {
        let folder = self.existing(name)?;
        let manifest = fs::read(folder.join(MANIFEST)).map_err(unusable)?;
        Ok(Model { folder, ..serde_json::from_slice(&manifest).map_err(unusable)? })
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let folder = self.existing(name)?;
        fs::remove_dir_all(&folder).map_err(|error| cannot_write(&folder, &error))
    }

    /// It replaces a model of that name only once it is whole and has loaded. `progress` gets the bytes so far, and
    /// may end it.
    pub fn pull(&self, source: &Source, progress: &mut dyn FnMut(u64) -> Result<()>) -> Result<Model> {
        let unwritten = |error: io::Error| cannot_write(&self.0, &error);
        let staging = fs::create_dir_all(&self.0).and_then(|()| tempfile::tempdir_in(&self.0)).map_err(unwritten)?;
        let (mut model, mut done, mut buffer) = (source.model.clone(), 0, vec![0; 1 << 16]);
        for part in &source.parts {
            let (mut reader, mut hash, start) = (source.open(part)?.take(part.bytes + 1), Sha256::new(), done);
            let mut file = File::create(staging.path().join(part.name())).map_err(unwritten)?;
            while let count @ 1.. = reader.read(&mut buffer).map_err(|error| source.unreachable(error))? {
                file.write_all(&buffer[..count]).map_err(unwritten)?;
                hash.update(&buffer[..count]);
                done += count as u64;
                progress(done)?;
            }
            let checksum = hex(hash);
            if done - start != part.bytes
                || part.checksum.as_ref().is_some_and(|told| !told.eq_ignore_ascii_case(&checksum))
            {
                return Err(altered(part.name()));
            }
            file.sync_all().map_err(unwritten)?;
            model.files.insert(part.name().to_owned(), checksum);
        }
        model.folder = staging.path().to_owned();
        model.check_loads()?;
        fs::write(model.folder.join(MANIFEST), serde_json::to_vec_pretty(&model).map_err(Error::internal)?)
            .map_err(unwritten)?;
        let (folder, old) = (self.folder(&model.name), tempfile::tempdir_in(&self.0).map_err(unwritten)?);
        let _ = fs::rename(&folder, old.path().join("old"));
        fs::rename(staging.path(), &folder).map_err(unwritten)?;
        Ok(Model { folder, ..model })
    }

    fn folder(&self, name: &str) -> PathBuf {
        self.0.join(name.replace('/', "+"))
    }

    fn existing(&self, name: &str) -> Result<PathBuf> {
        Some(self.folder(name)).filter(|folder| is_a_name(name) && folder.is_dir()).ok_or_else(|| {
            let name = one_line(name);
            Error::bad_input(
                Code::UnknownModel,
                msg!("No model named « {name} » is installed.", "Aucun modèle nommé « {name} » n'est installé."),
                msg!("`lea models list` names those that are.", "`lea models list` nomme ceux qui le sont."),
            )
        })
    }
}

impl Model {
    /// That of its weights.
    pub fn checksum(&self) -> &str {
        self.files.get(&self.weights).map_or("", |own| own)
    }

    /// Checks each file against its checksum, and loads it.
    pub fn check(&self) -> Result<()> {
        for (name, checksum) in &self.files {
            if hex(Sha256::new_with_prefix(self.read(name)?)) != *checksum {
                return Err(altered(name));
            }
        }
        self.check_loads()
    }

    fn check_loads(&self) -> Result<()> {
        if self.family.is_encoder() { Encoder::load(self).map(drop) } else { Detector::load(self).map(drop) }
    }

    pub(crate) fn read(&self, file: &str) -> Result<Vec<u8>> {
        fs::read(self.folder.join(file)).map_err(|error| unusable(format!("{file}: {error}")))
    }

    pub(crate) fn json(&self, file: &str) -> Result<Value> {
        serde_json::from_slice(&self.read(file)?).map_err(|error| unusable(format!("{file}: {error}")))
    }

    /// The mean and the spread by which each colour is normalised.
    pub(crate) fn normalisation(&self) -> [[f32; 3]; 2] {
        let told =
            self.json("preprocessor_config.json").ok().filter(|_| self.family != Family::Yolo).unwrap_or_default();
        serde_json::from_value(vec![told["image_mean"].clone(), told["image_std"].clone()].into())
            .unwrap_or(self.family.default_normalisation())
    }
}

/// As on Hugging Face, with or without an owner.
pub(crate) fn is_a_name(name: &str) -> bool {
    let is_plain = |part: &str| {
        part.starts_with(|sign: char| sign.is_ascii_alphanumeric())
            && part.chars().all(|sign| sign.is_ascii_alphanumeric() || "-_.".contains(sign))
    };
    name.len() <= 200 && name.split('/').count() <= 2 && name.split('/').all(is_plain)
}

pub(crate) fn hex(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn altered(file: &str) -> Error {
    Error::stopped(
        Code::BadChecksum,
        msg!(
            "{file} is not the file that was published: its size or checksum differs.",
            "{file} n'est pas le fichier publié : sa taille ou son empreinte diffère."
        ),
        msg!("Pull the model again.", "Téléchargez le modèle de nouveau."),
    )
}

fn cannot_write(folder: &Path, error: &io::Error) -> Error {
    let folder = one_line(&folder.to_string_lossy());
    Error::bad_input(
        if error.kind() == io::ErrorKind::StorageFull { Code::DiskFull } else { Code::CannotWrite },
        msg!("{folder} cannot be written: {error}.", "Impossible d'écrire dans {folder} : {error}."),
        msg!("Check the room and the rights there, and try again.", "Vérifiez la place et les droits, puis réessayez."),
    )
}
