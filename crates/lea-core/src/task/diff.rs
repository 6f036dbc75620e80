//! How one version of a task differs from another.
use super::words::quoted;
use super::{Action, Hints, Parameter, ParameterKind, Step, StepId, Target, Task};
use crate::{Message, msg};

impl Task {
    /// One sentence for each thing that was otherwise in `old`.
    pub fn changes_since(&self, old: &Task) -> Vec<Message> {
        let name = quoted(&old.name);
        let renamed = (old.name != self.name).then(|| msg!("It was named {name}.", "Elle s'appelait {name}."));
        let others = [
            (old.windows != self.windows, msg!("Its windows changed.", "Ses fenêtres ont changé.")),
            (old.commands() != self.commands(), msg!("Its commands changed.", "Ses commandes ont changé.")),
            (
                old.taught_dialogs != self.taught_dialogs,
                msg!("The dialogs that it expects changed.", "Les dialogues qu'elle attend ont changé."),
            ),
        ];
        let mut all: Vec<Message> = renamed.into_iter().chain(steps(old, self)).chain(parameters(old, self)).collect();
        all.extend(
            only_in(&self.rules, &old.rules)
                .map(|own| own.in_words())
                .map(|rule| msg!("New rule: {rule}.", "Nouvelle règle : {rule}.")),
        );
        all.extend(
            only_in(&old.rules, &self.rules)
                .map(|own| own.in_words())
                .map(|rule| msg!("Rule removed: {rule}.", "Règle retirée : {rule}.")),
        );
        for (name, header) in only_in(&self.column_matches, &old.column_matches).flat_map(|own| &own.columns) {
            let (name, header) = (quoted(name), quoted(header));
            all.push(msg!("{name} comes from the column {header}.", "{name} vient de la colonne {header}."));
        }
        all.extend(
            (self.column_matches.len() < old.column_matches.len())
                .then(|| msg!("A match of columns is forgotten.", "Une correspondance de colonnes est oubliée.")),
        );
        all.extend(others.into_iter().filter(|(differs, _)| *differs).map(|(_, words)| words));
        all.extend((all.is_empty() && old != self).then(|| msg!("Details changed.", "Des détails ont changé.")));
        all
    }

    /// Whether a step that `old` has too now acts on another control.
    pub fn points_elsewhere_than(&self, old: &Task) -> bool {
        self.all_steps().any(|step| old.step(step.id).is_some_and(|(_, then)| is_elsewhere(then, step)))
    }

    /// With its index, counted from 0 through the reset.
    pub fn step(&self, id: StepId) -> Option<(usize, &Step)> {
        self.all_steps().enumerate().find(|(_, step)| step.id == id)
    }
}

fn only_in<'a, T: PartialEq>(these: &'a [T], those: &'a [T]) -> impl Iterator<Item = &'a T> {
    these.iter().filter(|own| !those.contains(own))
}

/// A parameter's new name in a hint moves nothing.
fn is_elsewhere(old: &Step, new: &Step) -> bool {
    let unnamed = |target: &Target| {
        let mut target = target.clone();
        target.hints.texts_mut().filter(|text| Hints::parameter_in(text).is_some()).for_each(String::clear);
        target
    };
    let items = |step: &Step| if let Action::Menu { items, .. } = &step.action { items.clone() } else { Vec::new() };
    old.target.as_ref().map(unnamed) != new.target.as_ref().map(unnamed)
        || old.place.window != new.place.window
        || items(old) != items(new)
}

fn steps(old: &Task, new: &Task) -> Vec<Message> {
    let words = |task: &Task, step: &Step| task.step_in_words(step, task.taught_value(step).as_deref());
    let is_told = |(_, step): &(usize, &Step)| step.action != Action::End {};
    let mut all = Vec::new();
    for (number, step) in (1..).zip(old.all_steps()).filter(is_told).filter(|(_, own)| new.step(own.id).is_none()) {
        let words = words(old, step);
        all.push(msg!("Step {number} is removed: {words}", "L'étape {number} est retirée : {words}"));
    }
    let mut furthest = 0;
    for (number, step) in (1..).zip(new.all_steps()).filter(is_told) {
        let now = words(new, step);
        let Some((index, then)) = old.step(step.id) else {
            all.push(msg!("Step {number} is new: {now}", "L'étape {number} est nouvelle : {now}"));
            continue;
        };
        let mut changes = step_changes(then, step);
        if is_elsewhere(then, step) || then.action.name() != step.action.name() {
            changes.insert(
                0,
                match (&then.target, &step.target) {
                    (Some(then_target), Some(target)) if then.action == step.action => aim_change(then_target, target),
                    _ => {
                        let before = words(old, then);
                        msg!("it was: {before}", "c'était : {before}")
                    }
                },
            );
        }
        let was = index + 1;
        changes.extend(
            (index < furthest)
                .then(|| msg!("it is moved, and was step {was}", "elle est déplacée, et était l'étape {was}")),
        );
        furthest = furthest.max(index);
        if !changes.is_empty() {
            let changes = Message::join(&changes, "; ");
            all.push(msg!("Step {number} ({now}): {changes}.", "Étape {number} ({now}) : {changes}."));
        }
    }
    all
}

fn aim_change(old: &Target, new: &Target) -> Message {
    let (before, now) = (old.in_words(), new.in_words());
    match before == now {
        true => msg!("its control is learnt anew", "son contrôle est réappris"),
        false => msg!("she uses {now} instead of {before}", "elle utilise {now} et non plus {before}"),
    }
}

/// All but what it acts on.
fn step_changes(old: &Step, new: &Step) -> Vec<Message> {
    let shapes = |step: &Step| {
        let mut step = step.clone();
        step.patterns_mut().for_each(|own| *own = own.renamed(&|_| None));
        step.effects
    };
    let (before, after, mut all) = (shapes(old), shapes(new), Vec::new());
    let gained = new.effects.iter().zip(&after).find(|(_, shape)| !before.contains(shape));
    if let Some(effect) = gained.map(|(effect, _)| effect.in_words()) {
        all.push(msg!("it has worked when {effect}", "elle a réussi quand {effect}"));
    } else if let Some(effect) = only_in(&before, &after).next().map(|own| own.in_words()) {
        all.push(msg!("it is no longer enough that {effect}", "il ne suffit plus que {effect}"));
    }
    if old.condition != new.condition && !new.words_its_condition() {
        all.push(new.condition.in_words().unwrap_or_else(|| msg!("it is always done", "elle est toujours faite")));
    } else if old.condition != new.condition {
        all.push(msg!("its condition changed", "sa condition a changé"));
    }
    if let Some(seconds) = (old.timeout != new.timeout).then(|| new.timeout.unwrap_or(Step::USUAL_SECONDS)) {
        all.push(msg!("it waits up to {seconds} s", "elle attend jusqu'à {seconds} s"));
    }
    if old.commits != new.commits {
        all.push(if new.commits {
            msg!("it may save", "elle peut enregistrer")
        } else {
            msg!("it saves nothing", "elle n'enregistre rien")
        });
    }
    if old.title != new.title {
        let title = quoted(new.title.as_deref().unwrap_or_default());
        all.push(msg!("it is named {title}", "elle s'appelle {title}"));
    }
    all
}

fn parameters(old: &Task, new: &Task) -> Vec<Message> {
    let earlier = |own: &Parameter| {
        let user = new.all_steps().find(|step| step.action.parameter() == Some(&own.name));
        let by_step = user.and_then(|step| old.parameter(old.step(step.id)?.1.action.parameter()?));
        old.parameters.iter().find(|then| then.name == own.name).or(by_step)
    };
    let mut all = Vec::new();
    for own in &new.parameters {
        let name = quoted(&own.name);
        let Some(then) = earlier(own) else {
            all.push(msg!("{name} is a new parameter.", "{name} est un nouveau paramètre."));
            continue;
        };
        let (before, value) = (quoted(&then.name), quoted(own.value.as_deref().unwrap_or_default()));
        all.extend(
            (then.name != own.name)
                .then(|| msg!("{before} is now named {name}.", "{before} s'appelle maintenant {name}.")),
        );
        all.extend(match &own.formula {
            Some(formula) if own.formula != then.formula => {
                Some(msg!("{name} is worked out as {formula}.", "{name} est calculé par {formula}."))
            }
            _ if own.constant && (!then.constant || own.value != then.value) && own.kind != ParameterKind::Tick => {
                Some(msg!("{name} is always {value}.", "{name} vaut toujours {value}."))
            }
            _ if own.constant && !then.constant => {
                Some(msg!("{name} is always as taught.", "{name} garde toujours sa valeur apprise."))
            }
            _ if own.is_per_line() && !then.is_per_line() => {
                Some(msg!("{name} has a value on each line.", "{name} a une valeur par ligne."))
            }
            _ if own.is_input() && !own.constant && (then.constant || !then.is_input()) => {
                Some(msg!("{name} is given for each run.", "{name} est donné à chaque exécution."))
            }
            _ if own.value != then.value => {
                Some(msg!("The usual value of {name} is {value}.", "La valeur habituelle de {name} est {value}."))
            }
            _ => None,
        });
    }
    let gone = old.parameters.iter().filter(|then| new.parameters.iter().all(|own| earlier(own) != Some(then)));
    all.extend(
        gone.map(|then| quoted(&then.name))
            .map(|name| msg!("{name} is no longer a parameter.", "{name} n'est plus un paramètre.")),
    );
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn task() -> Task {
        Task::from_toml(include_str!("../../tests/task-v3.toml")).unwrap()
    }

    #[test]
    fn any_change_is_told_and_only_a_new_target_points_elsewhere() {
        let (mut random, old) = (fastrand::Rng::with_seed(19), task());
        assert_eq!(old.changes_since(&old), []);
        for _ in 0..300 {
            let (mut new, at, other) = (old.clone(), random.usize(..old.steps.len()), random.usize(..old.steps.len()));
            let (expected, is_aimed) = match random.u8(..5) {
                0 if at != other => {
                    new.steps.swap(at, other);
                    ("is moved", false)
                }
                1 => {
                    new.steps.remove(at);
                    ("is removed", false)
                }
                2 => {
                    new.steps[at].timeout = Some(777);
                    ("waits up to 777 s", false)
                }
                3 if let Some(target) = &mut new.steps[at].target => {
                    target.add_appearance(Target {
                        text: "Draft".into(),
                        label: "Draft".into(),
                        appearances: Vec::new(),
                        ..target.clone()
                    });
                    ("or « Draft »", true)
                }
                _ => {
                    new.steps.insert(at, Step { id: StepId::default(), ..old.steps[other].clone() });
                    ("is new", false)
                }
            };
            let new = new.versioned();
            let told = Message::join(&new.changes_since(&old), "\n").to_string();
            assert!(told.contains(expected), "{expected}: {told}");
            assert_eq!(new.points_elsewhere_than(&old), is_aimed, "{told}");
        }
    }
}
