//! `lea models list`, `pull` and `remove`.

use crate::cli::examples;
use crate::events::Bar;
use crate::locale::tr;
use crate::output::Output;
use crate::signals;
use lea_app::models::{in_use, model_store};
use lea_core::text::one_line;
use lea_core::{Code, Error, ErrorKind, Result, msg};
use lea_models::{Model, Source};
use lea_store::Settings;
use serde_json::{Value, json};

#[derive(clap::Args)]
#[command(about = tr(
    "Add optional models: DINOv2 or CLIP encoders; YOLO, DETR, OWLv2 or Grounding DINO detectors",
    "Ajouter des modèles facultatifs : encodeurs DINOv2 ou CLIP ; détecteurs YOLO, DETR, OWLv2 ou Grounding DINO",
))]
#[command(after_help = examples("lea models pull facebook/dinov2-small\nlea models list"))]
pub struct Models {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(about = tr("List the models that are installed", "Lister les modèles installés"))]
    #[command(after_help = examples("lea models list"))]
    List,

    #[command(about = tr(
        "Install a model from Hugging Face, or from a folder",
        "Installer un modèle depuis Hugging Face, ou depuis un dossier",
    ))]
    #[command(after_help = examples(tr(
        "lea models pull facebook/dinov2-small\nlea models pull ./icon-detector",
        "lea models pull facebook/dinov2-small\nlea models pull ./detecteur",
    )))]
    Pull {
        #[arg(value_name = tr("MODEL", "MODÈLE"))]
        #[arg(help = tr("Its name on Hugging Face, its folder, or an ONNX file", "Son nom sur Hugging Face, son dossier, ou un fichier ONNX"))]
        model: String,

        #[arg(long, value_name = tr("FILE", "FICHIER"))]
        #[arg(help = tr("Which ONNX file, if it has several", "Quel fichier ONNX, s'il en a plusieurs"))]
        file: Option<String>,
    },

    #[command(about = tr("Erase a model", "Effacer un modèle"))]
    #[command(after_help = examples("lea models remove facebook/dinov2-small"))]
    Remove {
        #[arg(value_name = tr("MODEL", "MODÈLE"), help = tr("Its name in the list", "Son nom dans la liste"))]
        model: String,
    },
}

impl Models {
    pub fn execute(self, out: &Output) -> Result<()> {
        match self.action {
            Action::List => list(out),
            Action::Pull { model, file } => pull(&Source::find(&model, file.as_deref())?, out),
            Action::Remove { model } => {
                model_store()?.remove(&model)?;
                out.say(&msg!("« {model} » is erased.", "« {model} » est effacé."));
                out.answer(json!({"removed": model}));
                Ok(())
            }
        }
    }
}

fn list(out: &Output) -> Result<()> {
    let (all, settings) = (model_store()?.models(), Settings::load(&lea_store::home()?)?.models);
    let used: Vec<String> =
        [true, false].into_iter().flat_map(|sort| in_use(&settings, sort)).map(|(name, _)| name).collect();
    let (mut rows, mut listed) = (Vec::new(), Vec::new());
    for (name, model) in &all {
        let Ok(model) = model
            .as_ref()
            .inspect_err(|Error { cause, .. }| out.warn(&msg!("« {name} ». {cause}", "« {name} ». {cause}")))
        else {
            continue;
        };
        let (mut entry, is_used) = (as_json(model), used.contains(name));
        let role = if model.family.is_encoder() { tr("encoder", "encodeur") } else { tr("detector", "détecteur") };
        let state = if is_used { tr("in use", "utilisé") } else { "" };
        rows.push([name.clone(), role.into(), megabytes(model.bytes), licence(model), state.into()]);
        entry["in_use"] = is_used.into();
        listed.push(entry);
    }
    out.table(&rows);
    if all.is_empty() {
        out.say(&msg!(
            "No model is installed, and Léa needs none. To add one: lea models pull facebook/dinov2-small",
            "Aucun modèle n'est installé, et Léa n'en exige aucun. Pour en ajouter un : lea models pull facebook/dinov2-small"
        ));
    }
    out.answer(json!({"models": listed}));
    Ok(())
}

fn pull(source: &Source, out: &Output) -> Result<()> {
    let (name, total, licence) = (&source.model.name, source.model.bytes, licence(&source.model));
    let size = megabytes(total);
    out.note(&msg!("« {name} »: {size}. Licence: {licence}.", "« {name} » : {size}. Licence : {licence}."));
    lea_store::files::create_private_folder(&lea_store::home()?)?;
    let (end, mut shown) = (signals::listen()?, u64::MAX);
    let bar = Bar::new(true);
    let pulled = model_store()?.pull(source, &mut |done| {
        if std::mem::replace(&mut shown, done >> 20) != done >> 20 {
            bar.draw(done, total, &format!("{} / {size}", megabytes(done)));
        }
        if end.is_cancelled() { Err(interrupted()) } else { Ok(()) }
    });
    bar.erase();
    let model = pulled?;
    let checksum = model.checksum();
    out.say(&msg!("Installed « {name} ». SHA-256: {checksum}", "« {name} » est installé. SHA-256 : {checksum}"));
    out.answer(as_json(&model));
    Ok(())
}

fn as_json(model: &Model) -> Value {
    let role = if model.family.is_encoder() { "encoder" } else { "detector" };
    json!({"name": model.name, "role": role, "family": model.family, "bytes": model.bytes, "licence": model.licence, "sha256": model.checksum()})
}

fn licence(model: &Model) -> String {
    one_line(model.licence.as_deref().unwrap_or(tr("not stated", "non indiquée")))
}

fn megabytes(bytes: u64) -> String {
    format!("{} {}", bytes.div_ceil(1_000_000), tr("MB", "Mo"))
}

fn interrupted() -> Error {
    Error {
        kind: ErrorKind::Interrupted,
        code: Code::Interrupted,
        cause: msg!("The download was interrupted.", "Le téléchargement a été interrompu."),
        next: msg!("Nothing was installed.", "Rien n'a été installé.").into(),
    }
}
