//! Which column of a data file feeds which parameter.

use crate::prepared::task::PreparedTask;
use crate::prepared::validator::ValueValidator;
use lea_core::text::{fold, one_line, same_name, similarity};
use lea_core::{Action, Code, Error, Parameter, ParameterKind, Remedy, Result, Step, Task, lines, msg};

/// A header this much like a parameter's name is taken for a slip of the pen.
const MISSPELT: f32 = 0.6;
/// Two words that begin with so many letters in common are taken for forms of one, as « urgent » and « urgence ».
const STEM: usize = 5;

pub struct Binding {
    /// Each parameter that a run can be given.
    pub origins: Vec<(String, ValueSource)>,
    feeds: Vec<Feed>,
    secret_columns: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ValueSource {
    /// Counted from 0.
    Column(usize),
    /// `--set`, which wins over a column.
    Given,
    /// What the demonstration chose: a tick, an option, a constant, or a value that only the reset types.
    Taught(String),
    /// It comes from the vault, or is asked for.
    Secret,
}

struct Feed {
    column: usize,
    name: String,
    /// One for each task that has the parameter.
    validators: Vec<ValueValidator>,
}

impl Feed {
    /// A cell is turned into its value once, for all that it feeds.
    fn may_share_with(&self, other: &Parameter) -> bool {
        let is_plain = |kind| !matches!(kind, ParameterKind::Tick | ParameterKind::Secret);
        self.validators.iter().all(|own| {
            own.is_per_line() == other.is_per_line()
                && (own.kind() == other.kind || (is_plain(own.kind()) && is_plain(other.kind)))
        })
    }

    fn take(&self, cell: &mut String) -> Result<()> {
        for validator in &self.validators {
            // People mark some rows with an x, and leave the others blank.
            let ticked =
                |own| if validator.kind() == ParameterKind::Tick && str::trim(own).is_empty() { "no" } else { own };
            let text = if lines::is_packed(cell) {
                lines::pack(lines::unpack(cell).map(ticked))
            } else {
                ticked(cell).to_owned()
            };
            *cell = validator.take(&text)?;
        }
        Ok(())
    }
}

impl Binding {
    /// `given` names the parameters that every row shares. `chosen` has each (parameter, header) that a person paired.
    /// `place` writes where a column's header is.
    pub fn of(
        script: &PreparedTask,
        (given, chosen): (&[&str], &[(String, String)]),
        headers: &[String],
        place: &dyn Fn(usize) -> String,
    ) -> Result<Self> {
        for (name, header) in chosen {
            open(script, name).ok_or_else(|| script.unknown(name))?;
            if !headers.iter().any(|own| same_name(own, header)) {
                return Err(unmapped(&[header], headers, &[], place).with_next(Remedy::BindColumns));
            }
        }
        let named: Vec<Option<&str>> =
            headers.iter().map(|header| fed(script, chosen, header).map(|own| &*own.name)).collect();
        let spare: Vec<usize> =
            (0..headers.len()).filter(|at| named[*at].is_none() && !headers[*at].is_empty()).collect();
        let mut doubt = None;
        let (mut origins, mut feeds, mut missing) = (Vec::new(), Vec::new(), Vec::new());
        for (task, parameter) in script.parameters().into_iter().filter(|(_, own)| own.is_input()) {
            let name = &parameter.name;
            let takers: Vec<_> =
                script.takers().into_iter().filter(|(task, own)| task.parameter(name) == Some(own)).collect();
            let own_choice = chosen.iter().find(|(own, _)| open(script, own).is_some_and(|own| own.name == *name));
            let is_own = |column: &usize| {
                own_choice.map_or(named[*column] == Some(name), |(_, header)| same_name(header, &headers[*column]))
            };
            let columns: Vec<usize> = (0..headers.len()).filter(is_own).collect();
            let origin = match columns[..] {
                [first, second, ..] => return Err(doubled(name, &place(first), &place(second))),
                _ if given.iter().any(|given| open(script, given).is_some_and(|own| own.name == *name)) => {
                    ValueSource::Given
                }
                [column] => {
                    if let Some(other) =
                        feeds.iter().find(|other: &&Feed| other.column == column && !other.may_share_with(parameter))
                    {
                        return Err(shared_column(&other.name, name, &headers[column]));
                    }
                    let validators = takers.iter().map(|(task, own)| ValueValidator::of(task, own)).collect();
                    feeds.push(Feed { column, name: name.clone(), validators });
                    ValueSource::Column(column)
                }
                [] if parameter.kind == ParameterKind::Secret => ValueSource::Secret,
                [] if !parameter.constant && takers.iter().any(|(task, own)| names_a_record(task, own)) => {
                    missing.push(name.as_str());
                    continue;
                }
                [] => {
                    let taught = Self::default_value(task, parameter).unwrap_or_default();
                    if let Some(column) = likest(name, headers, &spare).filter(|_| !parameter.constant) {
                        doubt = doubt.or_else(|| Some(similar(name, &taught, &headers[column], &place(column))));
                    }
                    ValueSource::Taught(taught)
                }
            };
            origins.push((name.clone(), origin));
        }
        if let Some(error) = doubt.filter(|_| missing.is_empty()) {
            return Err(error);
        } else if !missing.is_empty() || feeds.is_empty() {
            return Err(unmapped(&missing, headers, &spare, place));
        }
        let is_secret = |column: &usize| {
            let header = &headers[*column];
            open(script, header)
                .into_iter()
                .chain(fed(script, chosen, header))
                .any(|own| own.kind == ParameterKind::Secret)
        };
        Ok(Self { origins, feeds, secret_columns: (0..headers.len()).filter(is_secret).collect() })
    }

    /// Whether `header` names a parameter that a column may feed, and if so its taught value.
    pub fn example(script: &PreparedTask, chosen: &[(String, String)], header: &str) -> Option<String> {
        fed(script, chosen, header).map(|parameter| parameter.value.clone().unwrap_or_default())
    }

    /// What `parameter` ends up as when it is given nothing. A tick keeps no value: its last step says.
    pub fn default_value(task: &Task, parameter: &Parameter) -> Option<String> {
        let feeds = |step: &&Step| step.action.parameter().and_then(|name| task.parameter(name)) == Some(parameter);
        let last = task.steps.iter().rfind(feeds).or_else(|| task.reset.iter().rfind(feeds));
        parameter.value.as_deref().or_else(|| last?.action.tick()).map(str::to_owned)
    }

    /// The column among those that are `spare` whose header is most like `name`.
    pub fn suggestion(name: &str, headers: &[String], spare: &[usize]) -> Option<usize> {
        likest(name, headers, spare)
    }

    /// Each (parameter, header) that is fed.
    pub fn pairs(&self, headers: &[String]) -> Vec<(String, String)> {
        self.feeds.iter().map(|feed| (feed.name.clone(), headers[feed.column].clone())).collect()
    }

    /// The column among `headers`, feeding nothing, whose name is most like `name`.
    pub fn lookalike(&self, name: &str, headers: &[String]) -> Option<usize> {
        let is_spare = |column: &usize| self.feeds.iter().all(|feed| feed.column != *column);
        likest(name, headers, &(0..headers.len()).filter(is_spare).collect::<Vec<_>>())
    }

    /// Each parameter that a column feeds, with that column, secrets aside.
    pub fn open_feeds(&self) -> impl Iterator<Item = (&str, usize)> {
        let open = self.feeds.iter().filter(|feed| !self.secret_columns.contains(&feed.column));
        open.map(|feed| (feed.name.as_str(), feed.column))
    }

    /// The parameters that a column feeds, secrets included.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.feeds.iter().map(|feed| feed.name.as_str())
    }

    /// Those named after a secret, even if `--set` overrides them.
    pub fn secret_columns(&self) -> &[usize] {
        &self.secret_columns
    }

    /// Turns a row's cells into the values that the steps will get. An error comes with its column.
    pub fn take(&self, cells: &mut [String]) -> std::result::Result<(), (usize, Error)> {
        self.feeds.iter().try_for_each(|feed| feed.take(&mut cells[feed.column]).map_err(|error| (feed.column, error)))
    }

    /// The same, for one line's cell.
    pub fn take_cell(&self, column: usize, cell: &mut String) -> Result<()> {
        self.feeds.iter().filter(|feed| feed.column == column).try_for_each(|feed| feed.take(cell))
    }

    /// The columns that feed the lines, or else those that feed the rest of the record.
    pub fn columns(&self, per_line: bool) -> Vec<usize> {
        let is_it = |feed: &&Feed| feed.validators.iter().any(ValueValidator::is_per_line) == per_line;
        self.feeds.iter().filter(is_it).map(|feed| feed.column).collect()
    }

    /// Whether `header` names a parameter of the lines.
    pub fn is_per_line(script: &PreparedTask, chosen: &[(String, String)], header: &str) -> bool {
        fed(script, chosen, header).is_some_and(Parameter::is_per_line)
    }

    /// Each (parameter, value) of cells that were taken.
    pub fn values(&self, cells: &[String]) -> Vec<(String, String)> {
        self.feeds.iter().map(|feed| (feed.name.clone(), cells[feed.column].clone())).collect()
    }
}

fn open<'s>(script: &'s PreparedTask, name: &str) -> Option<&'s Parameter> {
    script.parameter(name).filter(|parameter| parameter.is_input())
}

/// The parameter that the column `header` feeds.
fn fed<'s>(script: &'s PreparedTask, chosen: &[(String, String)], header: &str) -> Option<&'s Parameter> {
    match chosen.iter().find(|(_, own)| same_name(own, header)) {
        Some((name, _)) => open(script, name),
        None => open(script, header).filter(|own| chosen.iter().all(|(name, _)| open(script, name) != Some(own))),
    }
}

/// A typed field or a chosen row: with its taught value, every row would go to the demonstration's record.
pub(super) fn names_a_record(task: &Task, parameter: &Parameter) -> bool {
    let is_it = |name: &str| task.parameter(name) == Some(parameter);
    let uses = |step: &Step| step.action.parameter().is_some_and(is_it);
    let is_only_in_reset = task.reset.iter().any(uses) && !task.steps.iter().any(uses);
    let is_file = task.steps.iter().any(|step| uses(step) && matches!(step.action, Action::Extract { .. }));
    let varies = parameter.lines.windows(2).any(|pair| pair[0] != pair[1]);
    (matches!(parameter.kind, ParameterKind::Text | ParameterKind::Row) || varies) && !is_only_in_reset && !is_file
}

fn likest(name: &str, headers: &[String], among: &[usize]) -> Option<usize> {
    let score = |column: &usize| (similarity(name, &headers[*column]) * 100.0) as u32;
    let is_near = |column: &usize| score(column) as f32 >= MISSPELT * 100.0 || shares_words(name, &headers[*column]);
    among.iter().copied().filter(is_near).max_by_key(score)
}

/// One has all the words of the other, as « Mode de paiement » and « Paiement », or they share a long one.
fn shares_words(name: &str, header: &str) -> bool {
    let [name, header] = [name, header].map(|text| {
        let stem = |word: &str| word.strip_suffix('s').unwrap_or(word).chars().take(STEM).collect::<String>();
        fold(text)
            .split(|sign: char| !sign.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(stem)
            .collect::<Vec<_>>()
    });
    let shared: Vec<&String> = name.iter().filter(|word| header.contains(word)).collect();
    let is_whole = !shared.is_empty() && shared.len() >= name.len().min(header.len());
    is_whole || shared.iter().any(|word| word.chars().count() == STEM)
}

fn similar(name: &str, taught: &str, header: &str, place: &str) -> Error {
    let remedy = Remedy::ChooseColumn { parameter: name.into(), header: header.into(), taught: taught.into() };
    let [name, taught, header] = [name, taught, header].map(one_line);
    let cause = msg!(
        "The column « {header} », in {place}, may stand for « {name} ». Without it, every row would get the taught value « {taught} ». Nothing was sent.",
        "La colonne « {header} », en {place}, désigne peut-être « {name} ». Sans elle, chaque ligne recevrait la valeur apprise « {taught} ». Rien n'a été envoyé."
    );
    Error::stopped(Code::SimilarColumn, cause, remedy)
}

fn shared_column(first: &str, second: &str, header: &str) -> Error {
    let [first, second, header] = [first, second, header].map(one_line);
    Error::bad_input(
        Code::DoubledColumn,
        msg!(
            "The column « {header} » cannot feed both « {first} » and « {second} », which take values of different kinds.",
            "La colonne « {header} » ne peut pas alimenter à la fois « {first} » et « {second} », dont les valeurs sont de natures différentes."
        ),
        msg!("Choose another column for one of them.", "Choisissez une autre colonne pour l'un des deux."),
    )
}

fn doubled(name: &str, first: &str, second: &str) -> Error {
    let name = one_line(name);
    Error::bad_input(
        Code::DoubledColumn,
        msg!(
            "Two columns stand for « {name} »: {first} and {second}.",
            "Deux colonnes valent « {name} » : {first} et {second}."
        ),
        msg!("Rename or remove one of them.", "Renommez ou supprimez l'une des deux."),
    )
}

fn unmapped(missing: &[&str], headers: &[String], spare: &[usize], place: &dyn Fn(usize) -> String) -> Error {
    const MOST_LISTED: usize = 30;
    let quoted = |text: &str| format!("« {} »", one_line(&text.chars().take(60).collect::<String>()));
    let listed = headers.iter().enumerate().filter(|(_, header)| !header.is_empty()).take(MOST_LISTED);
    let found =
        listed.map(|(column, header)| format!("{} ({})", quoted(header), place(column))).collect::<Vec<_>>().join(", ");
    let names = missing.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    let slip = missing.iter().find_map(|name| Some((quoted(name), likest(name, headers, spare)?)));
    let cause = match missing {
        [] => msg!(
            "No column gives the task a value, so every row would be the same. The headers are {found}.",
            "Aucune colonne ne donne de valeur à la tâche : toutes les lignes seraient pareilles. Les en-têtes sont {found}."
        ),
        _ => msg!(
            "The file has no column for {names}. Its headers are {found}.",
            "Le fichier n'a pas de colonne pour {names}. Ses en-têtes sont {found}."
        ),
    };
    let next = match slip.map(|(name, column)| (name, quoted(&headers[column]), place(column))) {
        Some((name, header, place)) => {
            msg!("{header}, in {place}, may stand for {name}.", "{header}, en {place}, désigne peut-être {name}.")
        }
        None => lea_core::Message::default(),
    };
    let next = next.and(Remedy::BindColumns);
    Error::bad_input(Code::MissingColumn, cause, next)
}

#[cfg(test)]
mod tests {
    use super::*;
    use lea_core::Action;

    #[test]
    fn a_header_is_near_a_name_by_its_spelling_or_by_its_words() {
        let is_near = |(name, header): (&str, &str)| likest(name, &[header.into()], &[0]).is_some();
        let near = [
            ("Paiement", "Mode de paiement"),
            ("Mode de paiement", "paiements"),
            ("Payment method", "payment_type"),
            ("Urgent", "Urgence"),
            ("TVA", "Taux TVA (%)"),
            ("Paid", "Is paid?"),
            ("Currency", "Curency"),
        ];
        assert_eq!(near.map(is_near), [true; 7]);
        let far =
            [("Mode de paiement", "Date de naissance"), ("Paid", "Comment"), ("Send a copy", "A note"), ("TVA", "#")];
        assert_eq!(far.map(is_near), [false; 4]);
    }

    #[test]
    fn a_tick_without_a_column_ends_as_its_last_step_leaves_it() {
        let mut task = Task::from_toml(include_str!("../../../lea-core/tests/task-v1.toml")).unwrap();
        let check = |task: &Task, expected: &str| {
            let headers = ["Client".into(), "Reference".into()];
            let mapping =
                Binding::of(&PreparedTask::new(task.clone()), (&[], &[]), &headers, &|_| String::new()).unwrap();
            assert!(mapping.origins.contains(&("Paid".into(), ValueSource::Taught(expected.into()))));
        };
        let untick = Step { action: Action::Uncheck { parameter: "Paid".into() }, ..task.steps[2].clone() };
        task.reset.push(untick.clone());
        check(&task, "yes");
        task.steps.push(untick);
        check(&task, "no");
    }
}
