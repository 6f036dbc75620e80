//! The files that the user may put in the data folder.

use crate::files;
use lea_core::text::one_line;
use lea_core::{Catalogue, Code, Error, ModelSettings, Result, Thresholds, msg};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::borrow::Cow;
use std::io::ErrorKind;
use std::num::NonZeroU32;
use std::path::Path;

pub(crate) const SETTINGS: &str = "settings.toml";
pub(crate) const DIALOGS: &str = "dialogs.toml";

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub pictures: Pictures,
    /// Older runs are dropped, with their pictures.
    pub keep_runs: NonZeroU32,
    /// Older entries of the log, runs and pictures expire.
    pub keep_days: NonZeroU32,
    /// The age at which the sealing key is replaced.
    pub rotate_days: NonZeroU32,
    /// Whether a new vault may put its key in the system keyring.
    pub keyring: bool,
    pub watch: Thresholds,
    pub models: ModelSettings,
}

/// Which pictures a run keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pictures {
    None,
    Stops,
    All,
}

impl Default for Settings {
    fn default() -> Self {
        let (keep_runs, days) = const { (NonZeroU32::new(10_000).unwrap(), NonZeroU32::new(90).unwrap()) };
        let (watch, models) = Default::default();
        Self { pictures: Pictures::Stops, keep_runs, keep_days: days, rotate_days: days, keyring: true, watch, models }
    }
}

impl Settings {
    pub fn load(home: &Path) -> Result<Self> {
        Ok(read_toml(&home.join(SETTINGS), Code::BadSettings, "pictures = \"stops\"")?.unwrap_or_default())
    }
}

/// The built-in wordings of dialogs, with those that the user added.
pub fn catalogue(home: &Path) -> Result<Cow<'static, Catalogue>> {
    let example = "dialog = [{ kind = \"destructive\", says = [\"archive\"] }]";
    let more = read_toml(&home.join(DIALOGS), Code::BadCatalogue, example)?;
    Ok(more.map_or(Cow::Borrowed(Catalogue::built_in()), |more| Cow::Owned(Catalogue::built_in().extended_by(more))))
}

/// `None` when there is no such file. A mistake is refused, never skipped: a misspelt `pictures = "none"` must not
/// keep pictures.
pub(crate) fn read_toml<T: DeserializeOwned>(path: &Path, code: Code, example: &str) -> Result<Option<T>> {
    if path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        return Ok(None);
    }
    let source = lea_core::encoding::decode(&files::read(path, 1 << 20)?);
    toml::from_str(&source).map(Some).map_err(|error: toml::de::Error| {
        let line = error.span().map_or(1, |span| source[..span.start].matches('\n').count() + 1);
        let (path, detail) = (files::shown(path), one_line(error.message()));
        Error::bad_input(
            code,
            msg!("{path} is not valid: line {line}: {detail}.", "{path} n'est pas valide : ligne {line} : {detail}."),
            msg!(
                "Correct or remove that line. An example: {example}",
                "Corrigez ou supprimez cette ligne. Un exemple : {example}"
            ),
        )
    })
}
