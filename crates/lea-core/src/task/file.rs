//! A task as TOML, and the checks that an edited one must pass.

use super::{Action, Condition, Effect, Hints, Parameter, ParameterKind, Step, Target, Task, Weights, names_in};
use crate::text::{one_line, same_name};
use crate::{Code, Error, Message, Pattern, Remedy, Result, Role, msg};

const MAX_STEPS: usize = 5000;
const MAX_PARAMETERS: usize = 1000;
const MAX_NAME: usize = 100;
const MAX_COORDINATE: u32 = 100_000;
const MAX_TIMEOUT: u32 = 3600;
const MAX_NOTCHES: u32 = 1000;
const MAX_TEXTS: usize = 50;
const MAX_TEXT_BYTES: usize = 4000;

impl Task {
    /// Larger task files are refused unread.
    pub const MAX_FILE_BYTES: u64 = 32 << 20;

    pub fn to_toml(&self) -> Result<String> {
        toml::to_string(self).map_err(Error::internal)
    }

    pub fn from_toml(source: &str) -> Result<Task> {
        let source = source.trim_start_matches('\u{feff}');
        let unreadable = |error: toml::de::Error| {
            let line = error.span().map_or(1, |span| source[..span.start].matches('\n').count() + 1);
            let detail = one_line(error.message());
            broken(msg!("line {line}: {detail}", "ligne {line} : {detail}"))
        };
        // The version comes first: a newer file is not a broken one.
        let table: toml::Table = source.parse().map_err(unreadable)?;
        if let Some(version) = table.get("version").and_then(toml::Value::as_integer)
            && version > Task::VERSION.into()
        {
            return Err(Error::bad_input(
                Code::NewerTask,
                msg!(
                    "This task was written by a newer Léa (format {version}).",
                    "Cette tâche a été écrite par une version plus récente de Léa (format {version})."
                ),
                msg!("Update Léa to open it.", "Mettez Léa à jour pour l'ouvrir."),
            ));
        }
        let task: Task = toml::from_str(source).map_err(unreadable)?;
        task.check().map(|()| task.versioned())
    }

    pub fn check_name(name: &str) -> Result<()> {
        if !name.trim().is_empty() && name.chars().count() <= MAX_NAME && !name.contains(char::is_control) {
            return Ok(());
        }
        Err(Error::bad_input(
            Code::BadName,
            msg!(
                "A task's name takes 1 to {MAX_NAME} characters, on one line.",
                "Le nom d'une tâche compte 1 à {MAX_NAME} caractères, sur une ligne."
            ),
            msg!("Choose another, such as « invoice ».", "Choisissez-en un autre, par exemple « facture »."),
        ))
    }

    /// Checks what TOML's types cannot: that every reference leads somewhere and every number is in range.
    pub fn check(&self) -> Result<()> {
        Task::check_name(&self.name)?;
        if self.version == 0 {
            return Err(broken(msg!("`version` starts at 1", "`version` commence à 1")));
        }
        if self.windows.is_empty()
            || self.steps.is_empty()
            || self.all_steps().count() > MAX_STEPS
            || self.parameters.len() > MAX_PARAMETERS
        {
            return Err(broken(msg!(
                "a task has a window, 1 to {MAX_STEPS} steps and at most {MAX_PARAMETERS} parameters",
                "une tâche a une fenêtre, 1 à {MAX_STEPS} étapes et au plus {MAX_PARAMETERS} paramètres"
            )));
        }
        for (index, parameter) in self.parameters.iter().enumerate() {
            let name = one_line(&parameter.name);
            let needs_value = !matches!(parameter.kind, ParameterKind::Secret | ParameterKind::Tick);
            if self.parameters[..index].iter().any(|other| same_name(&other.name, &parameter.name)) {
                return Err(broken(msg!(
                    "two parameters are named « {name} »",
                    "deux paramètres s'appellent « {name} »"
                )));
            } else if !needs_value && parameter.value.is_some() {
                return Err(broken(msg!(
                    "« {name} » is a secret or a tick, which keeps no `value` in a task",
                    "« {name} » est un secret ou une case, qui ne garde pas de `value` dans une tâche"
                )));
            }
        }
        if let Some(fault) = self.parameters.iter().find_map(|own| self.fault_in_parameter(own)) {
            return Err(broken(fault));
        }
        let in_reset = self.reset.iter().position(|step| step.action.is_flow()).map(|index| {
            (
                self.steps.len() + index,
                msg!(
                    "is a loop, a branch or a check in a `reset`",
                    "est une boucle, un branchement ou un contrôle dans un `reset`"
                ),
            )
        });
        if let Some((number, fault)) = self.steps.nesting_fault().or(in_reset).map(|(index, fault)| (index + 1, fault))
        {
            return Err(broken(msg!("step {number} {fault}", "l'étape {number} {fault}")));
        }
        if let Some(fault) = self.rules.iter().find_map(crate::Rule::fault) {
            return Err(broken(fault));
        }
        if let Some((key, _)) = self.commands().iter().find(|(_, text)| text.trim().is_empty() || text.contains('\0')) {
            return Err(broken(msg!("`{key}` names nothing to run", "`{key}` ne désigne rien à lancer")));
        }
        for (number, step) in (1..).zip(self.all_steps()) {
            let in_order = || self.fault_in_order(number - 1, step);
            if let Some(fault) = self.fault_in(step).or_else(|| step.condition.fault()).or_else(in_order) {
                return Err(broken(msg!("step {number} {fault}", "l'étape {number} {fault}")));
            }
        }
        Ok(())
    }

    fn fault_in_parameter(&self, parameter: &Parameter) -> Option<Message> {
        let (name, formula) = (one_line(&parameter.name), parameter.formula.as_deref());
        let is_unusable = |used: &&str| self.parameter(used).is_none_or(|own| own.kind == ParameterKind::Secret);
        let has_loop = self.steps.iter().any(|step| step.action == Action::EachLine {});
        let is_uneven = self.line_parameters().any(|other| other.lines.len() != parameter.lines.len());
        if formula.is_some() != (parameter.kind == ParameterKind::Computed) {
            Some(msg!(
                "« {name} » needs both a `formula` and the `kind` computed, or neither",
                "« {name} » demande à la fois une `formula` et le `kind` computed, ou aucun des deux"
            ))
        } else if let Some(used) = formula.into_iter().flat_map(names_in).find(is_unusable).map(one_line) {
            Some(msg!(
                "the formula of « {name} » uses « {used} », which is a secret or is not a parameter",
                "la formule de « {name} » utilise « {used} », qui est un secret ou n'est pas un paramètre"
            ))
        } else if formula
            .is_some_and(|own| names_in(own).flat_map(|used| self.sources(used)).any(|used| used == parameter))
        {
            Some(msg!("the formula of « {name} » depends on itself", "la formule de « {name} » dépend d'elle-même"))
        } else if parameter.is_per_line() && (!has_loop || is_uneven || !parameter.may_be_constant()) {
            Some(msg!(
                "« {name} » has `lines`, which need an `each_line`, as many values as the others, and a value that can be given",
                "« {name} » a des `lines`, qui demandent un `each_line`, autant de valeurs que les autres, et une valeur qui peut être donnée"
            ))
        } else {
            None
        }
    }

    /// The parameter `name`, and those that its formula uses, however far back.
    pub fn sources(&self, name: &str) -> Vec<&Parameter> {
        let (mut all, mut next) = (Vec::from_iter(self.parameter(name)), 0);
        while let Some(own) = all.get(next).copied() {
            for used in own.formula.iter().flat_map(|formula| names_in(formula)).filter_map(|used| self.parameter(used))
            {
                if !all.contains(&used) {
                    all.push(used);
                }
            }
            next += 1;
        }
        all
    }

    /// A value is read once, before it is used. `index` counts from 0.
    fn fault_in_order(&self, index: usize, step: &Step) -> Option<Message> {
        let is_read = |name: &&str| self.parameter(name).is_some_and(|used| used.kind == ParameterKind::Read);
        // Another task may be the one that reads it.
        let was_read = |name: &str| {
            self.steps.iter().take(index).any(|earlier| match &earlier.action {
                Action::Read { parameter, .. } => same_name(parameter, name),
                Action::EachRow(rows) => rows.cells.keys().any(|own| same_name(own, name)),
                action => action.called_task().is_some() && !matches!(step.action, Action::Read { .. }),
            })
        };
        let own = if let Action::Read { row, .. } = &step.action { row.as_deref() } else { step.action.parameter() };
        let used = own.into_iter().chain(step.condition.parameters()).flat_map(|name| self.sources(name));
        let mut used = used.map(|own| own.name.as_str()).filter(is_read);
        let is_per_line = |name: &&str| self.parameter(name).is_some_and(Parameter::is_per_line);
        let is_cell = |name: &str| {
            let takes = |first: usize| matches!(&self.steps[first].action, Action::EachRow(rows) if rows.cells.keys().any(|own| same_name(own, name)));
            self.steps.blocks_around(index).any(takes)
        };
        let mut hinted =
            step.target.iter().flat_map(|own| own.hints.texts()).filter_map(|text| Hints::parameter_in(text));
        let is_secret = |name: &str| self.parameter(name).is_some_and(|used| used.kind == ParameterKind::Secret);
        if let Action::Read { parameter, pattern, .. } = &step.action {
            let holes = |pattern: &Pattern| pattern.parameters().filter(|name| same_name(name, parameter)).count();
            if was_read(parameter) {
                return Some(msg!("reads a value that was read before", "lit une valeur déjà lue"));
            } else if pattern.as_ref().is_some_and(|pattern| holes(pattern) != 1) {
                let name = one_line(parameter);
                return Some(msg!(
                    "has a `pattern` that does not hold {{{name}}} exactly once",
                    "a un `pattern` qui ne contient pas {{{name}}} une fois et une seule"
                ));
            }
        }
        if let Some(name) = used.find(|name| !was_read(name)).map(one_line) {
            Some(msg!("uses « {name} » before a step has read it", "utilise « {name} » avant qu'une étape l'ait lu"))
        } else if let Some(name) = own.filter(is_per_line).filter(|_| !self.steps.is_in_lines(index)).map(one_line) {
            Some(msg!(
                "uses « {name} » outside the loop on lines",
                "utilise « {name} » hors de la boucle sur les lignes"
            ))
        } else if hinted.any(|name| is_read(&name) && !is_cell(name)) {
            Some(msg!("has a hint that names a value to read", "a un indice qui nomme une valeur à lire"))
        } else if step.condition.parameters().any(is_secret) {
            Some(msg!("depends on a secret", "dépend d'un secret"))
        } else if step.condition.optional
            && step.target.is_none()
            && step.place.dialog.is_none()
            && !matches!(step.action, Action::Run { .. } | Action::Read { .. })
        {
            Some(msg!(
                "is optional, and has no control or dialog that could be absent; make it depend on a text instead",
                "est facultative, sans contrôle ni dialogue qui puisse manquer ; faites-la plutôt dépendre d'un texte"
            ))
        } else {
            None
        }
    }

    fn fault_in(&self, step: &Step) -> Option<Message> {
        let (to, to_place) = match &step.action {
            Action::Drag { to, to_place } => (Some(&**to), to_place.as_ref()),
            _ => (None, None),
        };
        let patterns = step.effects.iter().filter_map(Effect::pattern).chain(&step.shows);
        let targets = || step.target.iter().chain(to).flat_map(Target::looks);
        let hinted = targets().flat_map(|target| target.hints.texts()).filter_map(|text| Hints::parameter_in(text));
        let (line, row) = match &step.action {
            Action::Read { pattern, row, .. } => (pattern.as_ref(), row.as_deref()),
            _ => (None, None),
        };
        let row_loop = if let Action::EachRow(rows) = &step.action { Some(rows) } else { None };
        let cells = row_loop.iter().flat_map(|rows| rows.cells.keys()).map(String::as_str);
        let in_effects = patterns.chain(line).flat_map(|pattern| pattern.parameters()).chain(row);
        let mut names = step
            .action
            .parameter()
            .into_iter()
            .chain(in_effects)
            .chain(hinted)
            .chain(step.condition.parameters())
            .chain(cells);
        if let Some(name) = names.find(|name| self.parameter(name).is_none()).map(one_line) {
            return Some(msg!(
                "uses « {name} », which is not a parameter",
                "utilise « {name} », qui n'est pas un paramètre"
            ));
        }
        let kind = step.action.parameter().and_then(|name| self.parameter(name)).map(|parameter| parameter.kind);
        let is_computed = kind == Some(ParameterKind::Computed) && !matches!(step.action, Action::Read { .. });
        let (kind_fits, complete) = match &step.action {
            Action::Extract { .. } => (kind == Some(ParameterKind::Text), step.target.is_some()),
            Action::EachRow(rows) => {
                let is_read = |name: &String| self.parameter(name).is_some_and(|own| own.kind == ParameterKind::Read);
                (rows.cells.keys().all(is_read), step.target.as_ref().is_some_and(|column| !column.label.is_empty()))
            }
            action if action.is_flow() => (true, true),
            Action::Set { .. } | Action::Type { .. } => {
                let has_place = step.target.is_some() || matches!(step.action, Action::Type { .. });
                (matches!(kind, Some(ParameterKind::Text | ParameterKind::Secret | ParameterKind::Read)), has_place)
            }
            Action::Check { .. } | Action::Uncheck { .. } => (kind == Some(ParameterKind::Tick), step.target.is_some()),
            Action::Select { .. } | Action::ChooseRow { .. } => (
                matches!(
                    kind,
                    Some(ParameterKind::Option | ParameterKind::Row | ParameterKind::Text | ParameterKind::Read)
                ),
                step.target.is_some(),
            ),
            Action::Read { pattern, .. } => {
                let has_words = pattern.as_ref().is_some_and(|pattern| pattern.letters() >= 3);
                (kind == Some(ParameterKind::Read), step.target.is_some() || has_words)
            }
            Action::Run { .. } => (true, true),
            Action::Menu { items, .. } => (true, !items.is_empty()),
            Action::Key { keys } => (true, !keys.is_empty()),
            _ => (true, step.target.is_some()),
        };
        let windows = self.windows.len();
        let wheel = if let Action::Scroll { up, right } = step.action {
            up.unsigned_abs().max(right.unsigned_abs())
        } else {
            0
        };
        let has_condition = step.condition != Condition::default();
        if matches!(step.action, Action::Else {} | Action::End {}) && has_condition {
            Some(msg!(
                "closes a part of a loop or a branch, and takes no condition",
                "ferme une partie de boucle ou de branchement, et ne prend pas de condition"
            ))
        } else if step.action == (Action::If {}) && !has_condition {
            Some(msg!("is a branch with no condition", "est un branchement sans condition"))
        } else if step.action.is_flow() && (step.commits || !step.effects.is_empty()) {
            Some(msg!(
                "sends no input, and so takes no `commits` or `effects`",
                "n'envoie rien, et ne prend donc ni `commits` ni `effects`"
            ))
        } else if !kind_fits && !is_computed {
            Some(msg!("uses a parameter of the wrong `kind`", "utilise un paramètre dont le `kind` ne convient pas"))
        } else if step.title.as_ref().is_some_and(|title| Task::check_name(title).is_err()) {
            Some(msg!(
                "has a title that is not one line of 1 to {MAX_NAME} characters",
                "a un titre qui n'est pas une ligne de 1 à {MAX_NAME} caractères"
            ))
        } else if !complete {
            Some(msg!("lacks its `target`, `items` or `keys`", "n'a pas de `target`, d'`items` ou de `keys`"))
        } else if [&step.place].into_iter().chain(to_place).any(|place| !(1..=windows).contains(&place.window)) {
            Some(msg!("names a `window` outside 1 to {windows}", "nomme une `window` hors de 1 à {windows}"))
        } else if step.timeout.is_some_and(|seconds| !(1..=MAX_TIMEOUT).contains(&seconds)) {
            Some(msg!(
                "has a timeout outside 1 to {MAX_TIMEOUT} seconds",
                "a un délai hors de 1 à {MAX_TIMEOUT} secondes"
            ))
        } else if wheel > MAX_NOTCHES {
            Some(msg!("scrolls over {MAX_NOTCHES} notches", "défile de plus de {MAX_NOTCHES} crans"))
        } else if !targets().all(|target| is_usable(target.hints.weights)) {
            Some(msg!(
                "has `weights` that are not between 0 and 1000, or are all 0",
                "a des `weights` hors de 0 à 1000, ou tous nuls"
            ))
        } else if !step.target.iter().chain(to).all(is_small) {
            let most = Target::MAX_APPEARANCES;
            Some(msg!(
                "has a target with over {MAX_TEXTS} hints and neighbours, a text over {MAX_TEXT_BYTES} bytes, or over {most} `appearances`, which cannot be nested",
                "a une cible avec plus de {MAX_TEXTS} indices et voisins, un texte de plus de {MAX_TEXT_BYTES} octets, ou plus de {most} `appearances`, qui ne s'imbriquent pas"
            ))
        } else if let Some(role) = targets().map(|target| target.role).find(|role| {
            let is_choice = matches!((role, &step.action), (Role::Tab | Role::Item, Action::ChooseRow { .. }));
            *role != role.in_pixels() && !is_choice
        }) {
            let (role, seen) = (role.name(), role.in_pixels().name());
            Some(msg!("has a target of `kind` {role}; write {seen}", "a une cible de `kind` {role} ; écrivez {seen}"))
        } else if !targets().all(is_in_range) {
            Some(msg!("has a target whose size or place is impossible", "a une cible de taille ou de place impossible"))
        } else {
            None
        }
    }
}

fn is_in_range(target: &Target) -> bool {
    let boxes = || [target.bounds].into_iter().chain(target.hints.within_region);
    let mut numbers = boxes().flat_map(<[i32; 4]>::from).chain([target.at.x, target.at.y]);
    numbers.all(|number| number.unsigned_abs() <= MAX_COORDINATE)
        && !boxes().any(|area| area.is_empty())
        && (1..=1000).contains(&target.text_height)
        && target.twin_distance >= 0.0
        && [target.twin_support, target.sibling_likeness].iter().all(|share| (0.0..=1.0).contains(share))
        && target
            .neighbours
            .iter()
            .flat_map(|near| [near.right, near.down, near.width])
            .chain(target.frameless.iter().flat_map(|label| [label.right, label.down, label.width]))
            .all(|far| far.abs() <= 10_000.0)
}

fn is_usable(Weights { proximity, alignment, container, overlap }: Weights) -> bool {
    let all = [proximity, alignment, container, overlap];
    all.iter().all(|weight| (0.0..=1000.0).contains(weight)) && all.iter().sum::<f64>() > 0.0
}

fn is_small(target: &Target) -> bool {
    let has_few_texts = |look: &Target| {
        let texts = || look.hints.texts().chain(look.neighbours.iter().map(|near| &near.text));
        texts().count() <= MAX_TEXTS && texts().all(|text| text.len() <= MAX_TEXT_BYTES)
    };
    target.looks().all(has_few_texts)
        && target.appearances.len() <= Target::MAX_APPEARANCES
        && target.appearances.iter().all(|other| other.appearances.is_empty())
}

fn broken(detail: Message) -> Error {
    Error::bad_input(
        Code::BadTask,
        msg!("The task is not valid: {detail}.", "La tâche n'est pas valide : {detail}."),
        Remedy::CorrectTaskText,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = include_str!("../../tests/task-v1.toml");

    #[track_caller]
    fn check_refused(from: &str, to: &str, cause: &str) {
        assert!(SAMPLE.contains(from));
        let error = Task::from_toml(&SAMPLE.replacen(from, to, 1)).unwrap_err();
        assert!(error.cause.to_string().contains(cause), "{error}");
    }

    /// Nothing differs but the version, and each step's id, which is its number.
    #[track_caller]
    fn check_upgraded(old: &str, new: &str) {
        let (mut expected, mut ids) = (old.parse::<toml::Table>().unwrap(), 1..);
        expected["version"] = 4.into();
        for block in ["steps", "reset"] {
            for step in expected.get_mut(block).and_then(toml::Value::as_array_mut).into_iter().flatten() {
                step.as_table_mut().unwrap().insert("id".into(), ids.next().unwrap().into());
            }
        }
        assert_eq!(new.parse::<toml::Table>().unwrap(), expected);
    }

    #[test]
    fn a_version_1_file_opens_whole() {
        let task = Task::from_toml(SAMPLE).unwrap();
        let written = task.to_toml().unwrap();
        check_upgraded(SAMPLE, &written);
        assert_eq!(Task::from_toml(&format!("\u{feff}{}", written.replace('\n', "\r\n"))).unwrap(), task);
        assert_eq!(task.in_words()[0].to_string(), " 1. Set « Client » to « Dupont »");
    }

    #[test]
    fn a_version_2_file_opens_whole_and_its_readings_are_checked() {
        let sample = include_str!("../../tests/task-v2.toml");
        let written = Task::from_toml(sample).unwrap().to_toml().unwrap();
        check_upgraded(sample, &written);
        for (from, to, cause) in [
            ("Order {Order} saved", "Order {#} saved", "{Order} exactly once"),
            ("Order {Order} saved for {Client}", "{Order}", "lacks its `target`"),
            ("row = \"Client\"", "row = \"Town\"", "« Town », which is not a parameter"),
            ("if_text = \"Order {Order}\"", "if_text = \"{Balance}\"", "before a step has read it"),
            ("unless_parameter = \"Total\"", "", "a value to compare"),
        ] {
            let error = Task::from_toml(&sample.replace(from, to)).unwrap_err();
            assert!(error.cause.to_string().contains(cause), "{error}");
        }
    }

    #[test]
    fn a_file_of_version_3_or_4_is_written_back_as_it_was() {
        for sample in [include_str!("../../tests/task-v3.toml"), include_str!("../../tests/task-v4.toml")] {
            let written = Task::from_toml(sample).unwrap().to_toml().unwrap();
            let expected = sample.replace("version = 3", "version = 4");
            assert_eq!(written.parse::<toml::Table>().unwrap(), expected.parse().unwrap());
        }
    }

    #[test]
    fn mistakes_are_named() {
        check_refused("version = 1", "version = 5\nnovelty = true", "newer Léa");
        check_refused("commits = true", "comits = true", "comits");
        check_refused("parameter = \"Client\"", "parameter = \"Customer\"", "« Customer », which is not a parameter");
        check_refused("kind = \"secret\"", "kind = \"secret\"\nvalue = \"x\"", "keeps no `value`");
        check_refused("name = \"invoice\"", "name = \"invoice", "line 2");
        check_refused("Ctrl+S", "Ctrl+Save", "unknown key");
        check_refused("text_height = 12", "text_height = 0", "impossible");
    }

    #[test]
    fn hints_are_taken_as_people_write_them_and_checked() {
        let hinted = |hints: &str| format!("text_height = 12\nhints = {{ {hints} }}");
        let task = Task::from_toml(&SAMPLE.replacen(
            "text_height = 12",
            &hinted("near_text = \"City\", weights = { overlap = 2 }"),
            1,
        ));
        let hints = task.unwrap().steps[0].target.take().unwrap().hints;
        assert_eq!(
            (hints.near_text, hints.weights),
            (vec!["City".into()], Weights { overlap: 2.0, ..Weights::default() })
        );
        for (hints, cause) in [
            ("near = \"City\"", "near_text"),
            ("near_text = 3", "a text, or a list"),
            ("same_row_as_text = \"{Town}\"", "« Town », which is not a parameter"),
            ("weights = { overlap = nan }", "`weights`"),
            ("weights = { proximity = -1 }", "`weights`"),
            ("within_region = [0, 0, 0, 5]", "impossible"),
            (&format!("near_text = {:?}", ["a"; 51]), "over 50"),
        ] {
            check_refused("text_height = 12", &hinted(hints), cause);
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_stays_writable() {
        let mut random = fastrand::Rng::with_seed(5);
        let lines: Vec<&str> = SAMPLE.lines().collect();
        for _ in 0..300 {
            let mut damaged = lines.clone();
            damaged[random.usize(..lines.len())] = lines[random.usize(..lines.len())];
            match Task::from_toml(&damaged.join("\n")) {
                Ok(task) => assert_eq!(Task::from_toml(&task.to_toml().unwrap()).unwrap().in_words(), task.in_words()),
                Err(error) => assert_eq!(error.code, Code::BadTask),
            }
        }
    }
}
