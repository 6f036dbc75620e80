//! Lines of a record that were filled in the same way, as on an order.

use super::draft::{Draft, Source};
use super::repeats::{Repeat, is_below};
use lea_core::text::{has_words, match_key};
use lea_core::{Action, ParameterKind, Rect, Step, Target, WindowRef, msg};
use lea_vision::{learn_spot, same_row};

/// Says whether `repeat` is one of lines.
pub(super) fn learn(source: Source, draft: &mut Draft, repeat: &Repeat) -> bool {
    let (mut body, gestures) = (repeat.folded(&draft.steps), repeat.gestures(draft));
    for (index, (step, places)) in body.iter_mut().zip(&repeat.body).enumerate() {
        step.condition.between_lines = index >= repeat.between;
        step.pitch = pitch(&draft.steps, places);
    }
    // The application may fill in the rest of a line from its first value.
    let is_first =
        |(step, _): &(&mut Step, _)| step.pitch > 0 && step.action.fills_in() && step.action.tick().is_none();
    if let Some((step, places)) = body.iter_mut().zip(&repeat.body).find(is_first) {
        step.blank = blank(source, draft, places);
    }
    if !is_of_lines(draft, repeat, &body) {
        return false;
    }
    let outside = || draft.steps[..repeat.range.start].iter().chain(&draft.steps[repeat.range.end..]);
    if !outside().any(|step| step.action.parameter().is_some() || step.has_saved() || step.is_named_save())
        && body.iter().any(|own| own.has_saved() && own.is_named_save())
    {
        // Each turn is a record, and a file's rows are the loop.
        body.iter_mut().for_each(|step| (step.condition.between_lines, step.pitch, step.blank) = (false, 0, None));
        repeat.replace(draft, body, gestures);
        draft.warnings.push(msg!(
            "several records were entered the same way, so the task is one of them. Give it a file to enter many.",
            "plusieurs fiches ont été saisies de la même façon : la tâche en saisit une. Donnez-lui un fichier pour en saisir beaucoup."
        ));
        return true;
    }
    let mut per_line = Vec::new();
    for (step, places) in body.iter().zip(&repeat.body) {
        let values: Option<Vec<String>> = places.iter().map(|at| draft.value_of(&draft.steps[(*at)?])).collect();
        let Some((name, values)) = step.action.parameter().zip(values) else { continue };
        let is_shared =
            outside().any(|other| other.action.parameter() == Some(name)) && values.iter().all(|own| *own == values[0]);
        per_line.extend((!is_shared).then(|| (name.to_owned(), values)));
    }
    // Text on the first line's place is an earlier record's.
    let (place, target, blank) = first_line(source, draft, repeat)
        .map_or((body[0].place.clone(), None, None), |(place, spot, blank)| (place, Some(spot), Some(blank)));
    for (name, values) in per_line {
        let own = draft.parameters.get_mut(&name).filter(|own| own.may_be_constant());
        own.into_iter().for_each(|own| own.lines = values.clone());
    }
    let end = Step::new(Action::End {}, WindowRef::window(1), None);
    let gestures = [&gestures[..1], &gestures, &gestures[gestures.len() - 1..]].concat();
    repeat.replace(
        draft,
        [vec![Step { blank, ..Step::new(Action::EachLine {}, place, target) }], body, vec![end]].concat(),
        gestures,
    );
    true
}

/// Two addresses or two telephone numbers are filled in alike too, and no more could be added.
fn is_of_lines(draft: &Draft, repeat: &Repeat, body: &[Step]) -> bool {
    let kind = |step: &Step| Some(draft.parameters.get(step.action.parameter()?)?.kind);
    let filled: Vec<&Step> = body.iter().filter(|step| step.action.fills_in()).collect();
    let adds = body.iter().any(|step| step.action.click().is_some() && step.pitch == 0);
    let boxes: Vec<Rect> = filled.iter().filter_map(|step| Some(step.target.as_ref()?.bounds)).collect();
    let is_table = filled.len() > 1
        && boxes.iter().all(|own| same_row(*own, boxes[0]))
        && filled.iter().all(|own| own.pitch > 0 || own.beside.is_some());
    let is_sent = filled.len() > 1
        && filled.iter().all(|own| own.pitch == 0 && own.target.is_some())
        && body.iter().any(|step| step.commits);
    // A value that only one line was given would go to that line in every run.
    let last = repeat
        .body
        .iter()
        .filter_map(|places| draft.steps[(*places.last()?)?].target.as_ref())
        .map(|own| own.bounds)
        .reduce(Rect::union);
    let is_on_last_line = |step: &Step| {
        step.action.fills_in() && step.target.as_ref().zip(last).is_some_and(|(own, last)| same_row(own.bounds, last))
    };
    let has_extra = is_table && draft.steps.get(repeat.range.end).is_some_and(is_on_last_line);
    let is_other_row = |step: &Step| step.row_parameter().is_some() && !matches!(step.action, Action::ChooseRow { .. });
    !filled.is_empty()
        && (adds || is_table || is_sent)
        && !has_extra
        && !body.iter().any(|step| kind(step) == Some(ParameterKind::Secret) || is_other_row(step))
}

/// How far each line's control stood below the last's, where the page did not scroll between them.
fn pitch(steps: &[Step], places: &[Option<usize>]) -> u16 {
    let distance = |pair: &[Option<usize>]| {
        let (first, second) = pair[0].zip(pair[1])?;
        let (upper, lower) = steps[first].target.as_ref().zip(steps[second].target.as_ref())?;
        // A link that adds a line moves down too, and is known by its caption.
        let is_unique = !upper.role.takes_value() && !upper.text.is_empty() && !lower.has_twins;
        let has_scrolled = steps[first..second].iter().any(|step| matches!(step.action, Action::Scroll { .. }));
        let is_own = is_below(upper, lower)
            && !is_unique
            && !has_scrolled
            && !upper.in_place
            && steps[first].row_parameter().is_none();
        is_own.then(|| u16::try_from(lower.bounds.centre().y - upper.bounds.centre().y).ok())?
    };
    places.windows(2).filter_map(distance).next_back().unwrap_or(0)
}

/// What its control showed before it was filled in, if that was the same on every line.
fn blank(source: Source, draft: &Draft, places: &[Option<usize>]) -> Option<String> {
    let text = |at: &usize| {
        let capture = draft.capture_before(source, *at)?;
        Some(source.perception.view(&capture).text_over(draft.steps[*at].target.as_ref()?.bounds))
    };
    let texts: Vec<String> = places.iter().flatten().map(text).collect::<Option<_>>()?;
    texts.iter().all(|own| match_key(own) == match_key(&texts[0])).then(|| texts[0].clone())
}

/// Where the first line showed once it was added, for lines that are all entered in the same boxes, and what was there.
fn first_line(source: Source, draft: &Draft, repeat: &Repeat) -> Option<(WindowRef, Target, String)> {
    let steps = || repeat.body.iter().filter_map(|places| Some(&draft.steps[places[0]?]));
    let (first, next) = (repeat.body[0][0]?, repeat.body[0][1]?);
    let before = draft
        .capture_before(source, first)
        .filter(|_| repeat.body.iter().all(|places| pitch(&draft.steps, places) == 0))?;
    let after = source.recording.capture(source.recording.before(draft.gestures[next]), before.id())?;
    let [old, new] = [&before, &after].map(|capture| source.perception.view(capture));
    let values: Vec<String> =
        steps().filter(|step| step.action.tick().is_none()).filter_map(|step| draft.value_of(step)).collect();
    let is_entry = |bounds: Rect| {
        steps()
            .filter_map(|step| step.target.as_ref())
            .any(|own| own.role.is_value_box() && own.bounds.overlaps(bounds))
    };
    let shown = values.iter().filter(|value| value.chars().count() > 2).find_map(|value| {
        new.lines.iter().find(|line| {
            has_words(&line.text, value) && !is_entry(line.bounds) && !has_words(&old.text_over(line.bounds), value)
        })
    })?;
    let spot = learn_spot(&before.image, &old, shown.bounds, shown.bounds.centre());
    Some((draft.steps[first].place.clone(), Target { image: None, ..spot }, old.text_over(shown.bounds)))
}
