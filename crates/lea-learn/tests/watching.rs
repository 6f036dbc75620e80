//! From observations to a task, and from a task to offers, for people who never do it quite the same way.

use fastrand::Rng;
use lea_core::*;
use lea_learn::*;

const FIELDS: [&str; 4] = ["Client", "Town", "Copy", "Desk"];

struct Blank;

impl Screen for Blank {
    fn state(&self, _: &Task, _: usize, _: &[(String, String)]) -> TargetState {
        TargetState::Ready
    }
    fn read(&self, _: &Task, _: usize, _: &[(String, String)]) -> Option<String> {
        None
    }
    fn has_secret(&self, _: &Task, _: &str) -> bool {
        false
    }
}

fn seen(kind: Role, name: &str, action: Action) -> Observation {
    let target = Target::new(kind, Rect::new(10, 10, 80, 20), Point::new(20, 20), 12);
    let (label, text) = if kind == Role::Field { (name, "") } else { ("", name) };
    let target = Target { label: label.into(), text: text.into(), ..target };
    let title = Pattern::containing("Orders");
    let window = TaskWindow { program: "orders".into(), taught_title: Some(title.clone()), title };
    Observation::of(
        0,
        vec![window],
        Step::new(action, WindowRef { window: 1, dialog: None, popup: false }, Some(target)),
    )
}

fn fills(name: &str, value: &str) -> Observation {
    let action = Action::Set { parameter: name.into(), format: Format::default(), stays: true };
    let parameter = Parameter::new(name, ParameterKind::Text, Some(value.into()));
    Observation { parameters: vec![parameter], ..seen(Role::Field, name, action) }
}

fn clicks(kind: Role, name: &str) -> Observation {
    let mut click = seen(kind, name, Action::Click { ctrl: false, shift: false });
    click.step.commits = name == "Save";
    click
}

/// The copy repeats the client, and the desk never changes.
fn order(random: &mut Rng) -> Vec<Observation> {
    let [client, town] = [(); 2].map(|()| format!("{}", random.u32(1000..9999)));
    let values = [&client, &town, &client, "B2"];
    FIELDS.iter().zip(values).map(|(name, value)| fills(name, value)).chain([clicks(Role::Button, "Save")]).collect()
}

fn learnt(random: &mut Rng) -> KnownRoutine {
    let mut all = Vec::new();
    for turn in 0..random.usize(6..15) {
        let mut steps = order(random);
        if turn % 3 == 1 {
            steps.swap(1, 3);
        }
        if turn % 4 == 2 {
            steps.insert(random.usize(1..5), clicks(Role::Button, &format!("Help {}", (b'a' + turn as u8) as char)));
        }
        all.extend(steps);
    }
    found_in(&all)
}

fn found_in(all: &[Observation]) -> KnownRoutine {
    let (mut observation_log, numbers) = (ObservationLog::default(), (1..=all.len() as i64).collect::<Vec<_>>());
    let load = &|number: i64| Some(Observation { time: number * 1000, ..all[number as usize - 1].clone() });
    observation_log.update(&numbers, load);
    let [discovery] = observation_log.discover(1, load).try_into().ok().expect("one routine");
    let Merge::Written { task, trust, .. } = merge(discovery, &[]) else { panic!("nothing was written") };
    KnownRoutine::new(*task, Mode::Assist, *trust)
}

fn captions(task: &Task) -> Vec<&str> {
    task.steps.iter().map(|step| step.target.as_ref().unwrap().caption()).collect()
}

#[test]
fn what_varies_is_a_parameter_and_what_repeats_is_one() {
    let mut random = Rng::with_seed(1);
    for _ in 0..40 {
        let KnownRoutine { task, .. } = learnt(&mut random);
        assert_eq!((&*task.name, captions(&task)), ("Orders - Save", [&FIELDS[..], &["Save"]].concat()));
        let parameters: Vec<_> = task.steps.iter().filter_map(|step| step.action.parameter()).collect();
        assert_eq!(parameters, ["Client", "Town", "Client", "Desk"]);
        assert_eq!(Task::from_toml(&task.to_toml().unwrap()).unwrap(), task);
    }
}

/// An order whose lines stand 30 pixels apart, with a link that adds the next.
fn order_of(lines: i32, random: &mut Rng) -> Vec<Observation> {
    let mut steps = vec![fills("Client", &random.u32(1000..9999).to_string())];
    for line in 0..lines {
        steps.extend((line > 0).then(|| clicks(Role::Text, "Add a line")));
        for (column, name) in (0..).zip(["Item", "Count"]) {
            let mut step = fills(name, &random.u32(1000..9999).to_string());
            let target = step.step.target.as_mut().unwrap();
            (target.bounds, target.has_twins) = (Rect::new(10 + column * 100, 100 + line * 30, 80, 20), true);
            target.at = target.bounds.centre();
            steps.push(step);
        }
    }
    [steps, vec![clicks(Role::Button, "Save")]].concat()
}

#[test]
fn lines_whose_number_varies_are_a_loop_and_two_that_never_do_are_not() {
    let mut random = Rng::with_seed(18);
    let actions = |task: &Task| task.steps.iter().map(|step| step.action.name()).collect::<Vec<_>>().join(" ");
    for _ in 0..30 {
        let mut counts = vec![1, 2, 4, random.i32(1..13), random.i32(1..13)];
        random.shuffle(&mut counts[..4]);
        let task = found_in(&counts.iter().flat_map(|lines| order_of(*lines, &mut random)).collect::<Vec<_>>()).task;
        assert_eq!(actions(&task), "set each_line set set click end click", "{counts:?}");
        assert_eq!(task.line_parameters().map(|own| &*own.name).collect::<Vec<_>>(), ["Item", "Count"]);
        assert_eq!((task.steps[2].pitch, task.steps[4].condition.between_lines), (30, true));
    }
    let task = found_in(&(0..5).flat_map(|_| order_of(2, &mut random)).collect::<Vec<_>>()).task;
    assert_eq!(actions(&task), "set set set click set set click");
}

#[test]
fn the_last_button_is_offered_only_once_every_field_is_filled_and_no_value_is_guessed() {
    let (mut random, mut predictor, mut time) = (Rng::with_seed(2), Predictor::default(), 0);
    predictor.update_routines(|_| true, vec![learnt(&mut random)]);
    for _ in 0..300 {
        let mut steps = order(&mut random);
        let values: Vec<Option<String>> = steps.iter().map(|own| own.value().map(str::to_owned)).collect();
        random.shuffle(&mut steps[..4]);
        let mut suggestion: Option<Suggestion> = None;
        for (done, mut step) in (1..).zip(steps) {
            time += 1000;
            step.time = time;
            let is_offered = |suggestion: &Suggestion| {
                captions(&predictor.routines()[0].task)[suggestion.step] == step.step.target.as_ref().unwrap().caption()
            };
            let expected = suggestion
                .as_ref()
                .map(|suggestion| Outcome::Judged { task: suggestion.task.clone(), agreed: is_offered(suggestion) });
            let (sketched, outcomes) = (predictor.suggestion(&[step.clone()], time, &Blank), predictor.observe(&step));
            assert_eq!(outcomes.iter().find(|own| matches!(own, Outcome::Judged { .. })), expected.as_ref());
            assert_eq!(outcomes.iter().any(|own| matches!(own, Outcome::Ended { finish: Some(_), .. })), done == 5);
            suggestion = predictor.suggestion(&[], time, &Blank);
            assert_eq!(suggestion, sketched);
            assert_eq!(suggestion.as_ref().map(|own| own.step == 4), (done < 5).then_some(done == 4));
            if let Some(suggestion) = &suggestion {
                assert!(if suggestion.asks {
                    suggestion.value.is_none() && suggestion.step < 3
                } else {
                    suggestion.value == values[suggestion.step]
                });
                predictor.show(suggestion, time + 1);
            }
        }
    }
}

#[test]
fn a_correction_changes_what_it_is_about() {
    let known = learnt(&mut Rng::with_seed(3));
    let amended = |index, was_lost, shown: Observation| apply_correction(&known, index, was_lost, &shown);
    let (task, _) = amended(1, false, clicks(Role::Field, "City")).unwrap();
    assert_eq!((captions(&task)[1], task.steps[1].action.parameter()), ("City", Some("City")));
    let (task, _) = amended(1, true, clicks(Role::Field, "City")).unwrap();
    assert_eq!(
        task.steps[1].target.as_ref().unwrap().looks().map(Target::caption).collect::<Vec<_>>(),
        ["Town", "City"]
    );
    let (task, _) = amended(1, false, clicks(Role::Field, "Desk")).unwrap();
    assert_eq!(captions(&task), ["Client", "Desk", "Town", "Copy", "Save"]);
    let (task, trust) = amended(3, false, clicks(Role::Button, "Save")).unwrap();
    assert!(task == known.task && trust.habits["Desk"].is_occasional);
    assert_eq!(captions(&amended(4, false, fills("Phone", "0611")).unwrap().0)[4..], ["Phone", "Save"]);
    assert_eq!(captions(&amended(4, false, clicks(Role::Button, "Print")).unwrap().0)[4..], ["Print"]);
    assert!(amended(1, false, clicks(Role::Button, "Delete")).is_none());
    assert!(amended(2, false, clicks(Role::Field, "Client")).is_none());
}
