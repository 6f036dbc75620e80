//! Joins a second demonstration to a task: what they share is kept once, and the rest becomes a branch.

use super::repeats::{common, is_below, is_same_action, is_same_control, rename, shared};
use crate::perception::cache::PerceptionCache;
use crate::perception::snapshot::Snapshot;
use lea_core::text::{has_words, match_key, same_name};
use lea_core::{
    Action, Block, Code, Condition, Effect, Error, Message, Parameter, ParameterKind, Result, Role, Step, StepId, Task,
    msg,
};
use lea_vision::{Miss, locate};
use std::ops::Range;

/// Of the ways through a task's branches.
const MOST_PATHS: usize = 256;
/// Seconds for which a control whose absence decides is waited for.
const PATIENCE: u32 = 3;

pub(super) struct Screens<'s> {
    pub perception: &'s PerceptionCache,
    /// The windows before each step of the second demonstration, from 0, and after its last.
    pub before: &'s dyn Fn(usize) -> Snapshot,
}

/// Steps count from 0.
struct Alignment {
    /// Each step of the first that the second did too, with that one.
    pairs: Vec<(usize, usize)>,
    /// The last of those before they part.
    last_shared: Option<(usize, usize)>,
    /// What each does in the place of the other.
    first: Range<usize>,
    second: Range<usize>,
}

/// With what was learnt, in words.
pub(super) fn merge(first: &Task, second: &Task, screens: &Screens) -> Result<(Task, Message)> {
    let alignment = align(&first.steps, &second.steps).ok_or_else(|| {
        cannot(msg!(
            "it shares no step with the task, or parts from it in the middle of a loop",
            "elle n'a aucune étape commune avec la tâche, ou s'en écarte au milieu d'une boucle"
        ))
    })?;
    let (mut task, second) = (first.clone(), renamed(first, second, &alignment.pairs));
    let has_parted = !alignment.first.is_empty() || !alignment.second.is_empty();
    for (own, other) in alignment.pairs.iter().map(|(own, other)| (*own, &second.steps[*other])) {
        let (step, both) = (&first.steps[own], shared(&first.steps[own].effects, &other.effects));
        let effects = match has_parted && alignment.last_shared.is_some_and(|(last, _)| last == own) {
            // It has worked whichever case comes of it.
            true => step
                .effects
                .iter()
                .chain(other.effects.iter().filter(|own| !step.effects.contains(own)))
                .cloned()
                .collect(),
            false if both.is_empty() || (step.has_saved() && !both.iter().any(Effect::says_saved)) => {
                step.effects.clone()
            }
            false => both,
        };
        task.steps[own] = Step { effects, ..common(step.clone(), other) };
    }
    if !has_parted {
        return Ok((
            task,
            msg!(
                "the two demonstrations have the same steps. Léa no longer counts on the texts that differed.",
                "les deux démonstrations ont les mêmes étapes. Léa ne compte plus sur les textes qui différaient."
            ),
        ));
    }
    let (test, is_second) = tell_apart(first, &second, &alignment, screens).ok_or_else(|| {
        cannot(msg!(
            "neither the screen nor a value tells her when to do it this way",
            "ni l'écran ni une valeur ne lui dit quand procéder ainsi"
        ))
    })?;
    let new: Vec<Step> = second.steps[alignment.second.clone()]
        .iter()
        .map(|step| Step { id: StepId::default(), ..step.clone() })
        .collect();
    let is_used =
        |own: &&Parameter| new.iter().any(|step| step.action.parameter().or(step.row_parameter()) == Some(&own.name));
    let added = second.parameters.iter().filter(|own| first.parameter(&own.name).is_none()).filter(is_used);
    // A value that opens the branch is not there unless it is given.
    let opens =
        |own: &Parameter| test.condition.if_parameter.as_ref() == Some(&own.name) && own.kind != ParameterKind::Tick;
    task.parameters.extend(
        added.map(|own| if opens(own) { Parameter { value: Some(String::new()), ..own.clone() } } else { own.clone() }),
    );
    let words = task.step_in_words(&test, None);
    let old = task.steps[alignment.first.clone()].to_vec();
    let (then, otherwise) = if is_second { (new, old) } else { (old, new) };
    let marker = |action| Step::new(action, lea_core::WindowRef::window(1), None);
    let otherwise = (!otherwise.is_empty()).then(|| marker(Action::Else {})).into_iter().chain(otherwise);
    task.steps.splice(alignment.first, [test].into_iter().chain(then).chain(otherwise).chain([marker(Action::End {})]));
    task.taught_dialogs.extend(second.taught_dialogs.iter().filter(|own| !first.taught_dialogs.contains(own)).cloned());
    let known: Vec<String> = task.parameters.iter().map(|own| own.name.clone()).collect();
    for pattern in task.steps.iter_mut().flat_map(Step::patterns_mut) {
        *pattern = pattern.renamed(&|name| known.iter().find(|own| *own == name).cloned());
    }
    Ok((
        task.versioned(),
        msg!(
            "Léa learnt a branch. {words} see the steps above.",
            "Léa a appris un branchement. {words} voyez les étapes ci-dessus."
        ),
    ))
}

/// By the steps that they begin and end with, on the way through the first's branches that fits best.
fn align(first: &Block, second: &Block) -> Option<Alignment> {
    let is_plain = |step: &Step| {
        !step.action.is_flow() && !step.condition.between_lines && !matches!(step.action, Action::Scroll { .. })
    };
    let theirs: Vec<usize> = (0..second.len()).filter(|at| is_plain(&second[*at])).collect();
    let is_same = |(own, other): &(usize, usize)| {
        let (own, other) = (&first[*own], &second[*other]);
        let is_same_target = |(a, b)| is_same_control(a, b) || (own.pitch > 0 && is_below(a, b));
        is_same_action(own, other)
            && own.target.as_ref().zip(other.target.as_ref()).map_or(own.target == other.target, is_same_target)
    };
    let each = paths(first).into_iter().map(|mut path| {
        path.retain(|at| is_plain(&first[*at]));
        let head: Vec<(usize, usize)> = path.iter().copied().zip(theirs.iter().copied()).take_while(is_same).collect();
        let rest = path[head.len()..].iter().copied().rev().zip(theirs[head.len()..].iter().copied().rev());
        // A step that each case guards with its own heading stays in that case.
        let is_guarded_alike = |(own, other): &(usize, usize)| {
            let open = |step: &Step| step.shows.iter().map(|own| own.renamed(&|_| None)).collect::<Vec<_>>();
            let (own, other) = (open(&first[*own]), open(&second[*other]));
            own == other || own.iter().any(|own| other.contains(own))
        };
        let tail: Vec<(usize, usize)> = rest.take_while(is_same).take_while(is_guarded_alike).collect();
        let is_whole = head.len() + tail.len() == path.len().max(theirs.len());
        (head, tail, is_whole)
    });
    let (head, tail, is_whole) = each.max_by_key(|(head, tail, is_whole)| (*is_whole, head.len() + tail.len()))?;
    let (last_shared, pairs) = (head.last().copied(), [&head[..], &tail].concat());
    let between = |steps: &Block, last: Option<usize>, next: Option<usize>| {
        let mut part = last.map_or(0, |last| last + 1)..next.unwrap_or(steps.len());
        while !part.is_empty()
            && matches!(steps[part.start].action, Action::End {} | Action::Else {})
            && !steps.blocks_around(part.end).eq(steps.blocks_around(part.start))
        {
            part.start = steps
                .block_end(part.start)
                .filter(|_| steps[part.start].action == Action::Else {})
                .unwrap_or(part.start)
                + 1;
        }
        while !part.is_empty() && steps.blocks_around(part.end).count() > steps.blocks_around(part.start).count() {
            part.end = steps.blocks_around(part.end).next()?;
        }
        let is_cut = part
            .clone()
            .any(|at| steps[at].action == (Action::Else {}) && steps.blocks_around(at).next() < Some(part.start));
        (part.start <= part.end && steps.blocks_around(part.start).eq(steps.blocks_around(part.end)) && !is_cut)
            .then_some(part)
    };
    let (first, second) = match is_whole {
        true => (0..0, 0..0),
        false => (
            between(first, last_shared.map(|own| own.0), tail.last().map(|own| own.0))?,
            between(second, last_shared.map(|own| own.1), tail.last().map(|own| own.1))?,
        ),
    };
    (!pairs.is_empty()).then_some(Alignment { pairs, last_shared, first, second })
}

/// The steps that are gone through, for each way that the branches can go.
fn paths(steps: &Block) -> Vec<Vec<usize>> {
    let (mut open, mut all) = (vec![(0, Vec::new())], Vec::new());
    while let Some((next, mut path)) = open.pop().filter(|_| all.len() < MOST_PATHS) {
        let Some(step) = steps.get(next) else {
            all.push(path);
            continue;
        };
        path.push(next);
        let past = steps.part_end(next).map_or(steps.len(), |end| end + 1);
        open.extend((step.action == Action::If {}).then(|| (past, path.clone())));
        open.push((if step.action == (Action::Else {}) { past } else { next + 1 }, path));
    }
    all
}

/// `second`, with the first's names for the values that they share, and other names for the rest.
fn renamed(first: &Task, second: &Task, pairs: &[(usize, usize)]) -> Task {
    let names = |step: &Step| [step.action.parameter().map(str::to_owned), step.row_parameter().map(str::to_owned)];
    let each =
        pairs.iter().flat_map(|(own, other)| names(&second.steps[*other]).into_iter().zip(names(&first.steps[*own])));
    let mut new: Vec<(String, String)> = each.filter_map(|(old, new)| old.zip(new)).collect();
    let shared = new.clone();
    for own in second.parameters.iter().filter(|own| shared.iter().all(|(old, _)| *old != own.name)) {
        // The name that was searched for is typed again, in the form that creates it.
        let is_telling = |value: &&String| value.chars().count() > 2 && own.kind != ParameterKind::Read;
        let again = shared.iter().find(|(old, _)| {
            own.value
                .as_ref()
                .filter(is_telling)
                .is_some_and(|value| second.parameter(old).is_some_and(|old| old.value.as_ref() == Some(value)))
        });
        let is_free = |name: &String| {
            first.parameter(name).is_none_or(|other| other.kind == own.kind && !other.is_per_line())
                && new.iter().all(|(_, taken)| !same_name(taken, name))
        };
        let mut spare =
            (1..).map(|number| if number == 1 { own.name.clone() } else { format!("{} {number}", own.name) });
        let name = again.map(|(_, name)| name.clone()).or_else(|| spare.find(is_free)).unwrap_or_default();
        new.push((own.name.clone(), first.parameter(&name).map_or(name.clone(), |own| own.name.clone())));
    }
    let (mut task, name) =
        (second.clone(), |old: &str| new.iter().find(|(own, _)| own == old).map_or(old, |(_, new)| new).to_owned());
    task.steps.iter_mut().for_each(|step| rename(step, &name));
    task.parameters.iter_mut().for_each(|own| own.name = name(&own.name));
    task
}

/// The `if`, and whether it is the second demonstration for which it holds.
fn tell_apart(first: &Task, second: &Task, alignment: &Alignment, screens: &Screens) -> Option<(Step, bool)> {
    let next = |task: &Task, part: &Range<usize>| {
        task.steps[part.start..]
            .iter()
            .find(|own| !own.action.is_flow() && !matches!(own.action, Action::Scroll { .. }))
            .cloned()
    };
    let (old, new, screen) =
        (next(first, &alignment.first), next(second, &alignment.second), (screens.before)(alignment.second.start));
    let test =
        |like: &Step, condition: Condition| Step { condition, ..Step::new(Action::If {}, like.place.clone(), None) };
    let value = |task: &Task, step: &Step| {
        step.action.tick().map(str::to_owned).or_else(|| task.parameter(step.action.parameter()?)?.value.clone())
    };
    let by_choice = |(own, other): &(usize, usize)| {
        let (own, other) = (&first.steps[*own], &second.steps[*other]);
        let is_choice = own.action.tick().is_some() || matches!(own.action, Action::Select { .. });
        let equals = value(second, other)
            .filter(|now| is_choice && value(first, own).is_some_and(|then| match_key(&then) != match_key(now)))?;
        Some((
            test(
                own,
                Condition {
                    if_parameter: own.action.parameter().map(str::to_owned),
                    equals: Some(equals),
                    ..Condition::default()
                },
            ),
            true,
        ))
    };
    // The value of a row is one that an earlier step searched for.
    let searched = |step: &Step| {
        let is_typed = |name: &&str| {
            alignment
                .pairs
                .iter()
                .any(|(own, _)| *own < alignment.first.start && first.steps[*own].action.parameter() == Some(name))
        };
        step.row_parameter().filter(is_typed).map(str::to_owned)
    };
    let by_list = || {
        let [old, new] = [&old, &new].map(|step| step.as_ref().and_then(|step| Some((step, searched(step)?))));
        let is_second = new.is_some();
        old.xor(new)
            .map(|(step, name)| (test(step, Condition { if_listed: Some(name), ..Condition::default() }), is_second))
    };
    let is_absent = |step: &Step| {
        let is_missing = |capture: &crate::perception::snapshot::WindowCapture| {
            let target = step.target.as_ref().filter(|own| own.role != Role::Row);
            target.is_some_and(|own| {
                matches!(
                    locate(&mut screens.perception.parser(), &capture.image, own),
                    Err(Miss::Absent | Miss::Elsewhere)
                )
            })
        };
        (step.target.is_some() || step.place.dialog.is_some()) && screen.at(&step.place).into_iter().all(is_missing)
    };
    let by_presence = |step: &Step| {
        let condition = Condition { optional: true, ..Condition::default() };
        Step { target: step.target.clone(), timeout: Some(PATIENCE), ..test(step, condition) }
    };
    let by_screen = || {
        let (own, other) = alignment.last_shared.map(|(own, other)| (&first.steps[own], &second.steps[other])).unzip();
        let (then, now) = (own.map_or(&[][..], |own| &own.effects), other.map_or(&[][..], |other| &other.effects));
        // A text that is one record's value is absent for every other record too.
        let is_data = |step: &Step| {
            let values = || first.parameters.iter().filter_map(|own| own.value.as_deref());
            step.target.iter().any(|own| !own.text.is_empty() && values().any(|value| has_words(&own.text, value)))
        };
        let is_lost = old.as_ref().is_some_and(|own| is_absent(own) && !is_data(own));
        let has_failed = !then.is_empty() && shared(then, now).is_empty();
        let opened = now.iter().any(|own| matches!(own, Effect::Opened { .. }) && !then.contains(own));
        let news = now.iter().filter(|own| shared(std::slice::from_ref(own), then).is_empty()).find_map(words_of);
        match (&old, &new, news) {
            (_, Some(new), _) if opened && new.place.dialog.is_some() && !alignment.second.is_empty() => {
                Some((by_presence(new), true))
            }
            (_, Some(new), Some(text)) if is_lost || has_failed => {
                Some((test(new, Condition { if_text: Some(text), ..Condition::default() }), true))
            }
            (Some(old), ..) if is_lost => Some((by_presence(old), false)),
            _ => None,
        }
    };
    // A value that only one of them enters.
    let by_new_value = || {
        let is_second = alignment.first.is_empty();
        let step = if is_second { new.as_ref() } else { old.as_ref().filter(|_| alignment.second.is_empty()) }?;
        let name = step.action.parameter().filter(|name| {
            step.action.fills_in()
                && !matches!(step.action, Action::Uncheck { .. })
                && is_second == first.parameter(name).is_none()
        })?;
        Some((test(step, Condition { if_parameter: Some(name.to_owned()), ..Condition::default() }), is_second))
    };
    let by_only_choice = || {
        let mut choices = alignment.pairs.iter().filter(|(own, _)| *own < alignment.first.start).filter_map(by_choice);
        choices.next().filter(|_| choices.next().is_none())
    };
    by_list()
        .or_else(|| by_choice(alignment.last_shared.as_ref()?))
        .or_else(by_screen)
        .or_else(by_new_value)
        .or_else(by_only_choice)
}

/// The longest stretch of fixed words in a text that appeared.
pub(super) fn words_of(effect: &Effect) -> Option<String> {
    let Effect::Appeared { text } = effect else { return None };
    let text = text.to_string();
    let longest = text
        .split(['{', '}'])
        .step_by(2)
        .map(|part| part.trim_matches(|sign: char| !sign.is_alphanumeric()))
        .max_by_key(|part| part.len())?;
    (longest.len() >= 6).then(|| longest.to_owned())
}

fn cannot(why: Message) -> Error {
    Error::stopped(
        Code::CannotBranch,
        msg!(
            "Léa cannot add this demonstration: {why}. The task is unchanged.",
            "Léa ne peut pas ajouter cette démonstration : {why}. La tâche est inchangée."
        ),
        msg!(
            "Show it again from the same first screen, with only what makes this case different.",
            "Montrez-la de nouveau depuis le même écran de départ, en ne changeant que ce qui distingue ce cas."
        ),
    )
}
