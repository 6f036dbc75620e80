//! `lea locate`

use super::read::{MAX_IMAGE_BYTES, check_copy, place};
use crate::cli::examples;
use crate::events::Printer;
use crate::locale::{language, tr};
use crate::output::Output;

use lea_app::inspect::{self, Candidate, Evidence, Found, Location};
use lea_core::{Code, Error, Image, Point, Result, Target, msg};
use lea_store::files;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(about = tr(
    "Find on a screenshot the control that was clicked on another",
    "Retrouver sur une capture le contrôle cliqué sur une autre",
))]
#[command(after_help = examples(tr(
    "lea locate today.png --taught before.png --at 420,310\nlea locate today.png --taught before.png --at 420,310 --draw why.png",
    "lea locate ce-jour.png --taught avant.png --at 420,310\nlea locate ce-jour.png --taught avant.png --at 420,310 --draw pourquoi.png",
)))]
pub struct Locate {
    #[arg(value_name = tr("SCREEN", "ÉCRAN"))]
    #[arg(help = tr("The PNG or JPEG file to search", "Le fichier PNG ou JPEG où chercher"))]
    screen: PathBuf,

    #[arg(long, value_name = "IMAGE")]
    #[arg(help = tr("The screenshot on which the control was clicked", "La capture où le contrôle a été cliqué"))]
    taught: PathBuf,

    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    #[arg(help = tr("Where it was clicked, in pixels", "Où il a été cliqué, en pixels"))]
    at: String,

    #[arg(long, value_name = "OUT.png", help = tr(
        "Also draw each candidate, and why it won or lost",
        "Dessiner aussi chaque candidat, et pourquoi il est retenu ou écarté",
    ))]
    draw: Option<PathBuf>,
}

impl Locate {
    pub fn execute(self, out: &Output) -> Result<ExitCode> {
        if let Some(copy) = &self.draw {
            [&self.screen, &self.taught].into_iter().try_for_each(|original| check_copy(original, copy))?;
        }
        let (bytes, target) = (files::read(&self.screen, MAX_IMAGE_BYTES)?, self.learn()?);
        let location = inspect::locate(&Printer::new(out), &target, || decode(&self.screen, &bytes))?;
        location.model_troubles.iter().for_each(|trouble| out.note(trouble));
        self.draw.iter().try_for_each(|copy| files::write(copy, &location.drawn()))?;

        let (what, found, mut answer) = (target.in_words(), &location.found, as_json(&target, &location));
        if let Some(proposal) = &location.proposal {
            out.say(&proposal.in_words(&target));
            answer["proposal"] =
                json!({"box": proposal.appearance.bounds, "by": proposal.adviser, "needs_yes": !proposal.is_borne_out});
        }
        if let Ok(Found { at: Point { x, y }, .. }) = found {
            out.say(&msg!("Found {what} at {x},{y}.", "Trouvé : {what}, en {x},{y}."));
        }
        let row = |(rank, candidate): (usize, &Candidate)| {
            let ranking = candidate.ranking.in_words().text(language()).to_owned();
            [format!("{rank}."), place(candidate.bounds), format!("{:.2}", candidate.score), ranking]
        };
        out.table(&(1..).zip(location.candidates()).map(row).collect::<Vec<_>>());
        if let Err(error) = found {
            let next =
                msg!("`--draw why.png` shows what she weighed.", "`--draw pourquoi.png` montre ce qu'elle a pesé.");
            return Ok(out.fail(&error.clone().with_next(next), answer));
        }
        out.answer(answer);
        Ok(ExitCode::SUCCESS)
    }

    fn learn(&self) -> Result<Target> {
        let image = decode(&self.taught, &files::read(&self.taught, MAX_IMAGE_BYTES)?)?;
        let number = |text: &str| {
            text.trim().parse::<f32>().ok().filter(|number| number.is_finite()).map(|number| number.floor() as i32)
        };
        let point = self.at.split_once(',').and_then(|(x, y)| Some(Point::new(number(x)?, number(y)?)));
        let Some(point) = point.filter(|point| image.bounds().contains(*point)) else {
            let (width, height) = (image.width(), image.height());
            return Err(Error::bad_input(
                Code::BadPoint,
                msg!(
                    "`--at` is not a point of the taught image, which is {width} × {height}.",
                    "`--at` n'est pas un point de l'image apprise, qui mesure {width} × {height}."
                ),
                msg!(
                    "Give pixels from its top left corner, as in `--at 120,45`.",
                    "Donnez des pixels depuis son coin supérieur gauche, comme dans `--at 120,45`."
                ),
            ));
        };
        Ok(inspect::learn(&image, point))
    }
}

/// Two pictures are given, so an error says which.
fn decode(path: &Path, bytes: &[u8]) -> Result<Image> {
    inspect::decode(bytes).map_err(|error| {
        let (path, cause) = (files::shown(path), &error.cause);
        Error { cause: msg!("{path}: {cause}", "{path} : {cause}"), ..error }
    })
}

fn as_json(target: &Target, location: &Location) -> Value {
    let found = location.found.as_ref().ok();
    let rounded = |share: f32| (f64::from(share) * 100.0).round() / 100.0;
    let candidates = location.candidates().iter().map(|Candidate { bounds, method, evidence, score, ranking }| {
        let Evidence { proximity, alignment, container, overlap } = *evidence;
        json!({
            "box": bounds,
            "method": method,
            "score": rounded(*score),
            "proximity": rounded(proximity),
            "alignment": rounded(alignment),
            "container": rounded(container),
            "overlap": rounded(overlap),
            "fate": ranking.code(),
        })
    });
    json!({
        "found": found.is_some(),
        "x": found.map(|found| found.at.x),
        "y": found.map(|found| found.at.y),
        "box": found.map(|found| found.bounds),
        "method": found.map(|found| found.method),
        "ms": location.milliseconds,
        "target": Target { image: None, ..target.clone() },
        "candidates": candidates.collect::<Vec<_>>(),
    })
}
