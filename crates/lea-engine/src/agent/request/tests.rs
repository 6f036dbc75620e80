use super::*;
use serde_json::json;

fn parse(step: Value) -> Result<ActRequest> {
    ActRequest::parse(json!({"hwnd": 12, "steps": [{"action": "click", "target": "OK"}, step]}))
}

#[test]
fn a_fault_names_its_step_and_its_field() {
    for (step, field) in [
        (json!({"action": "smash"}), "`action`"),
        (json!({"action": "click"}), "`target`"),
        (json!({"action": "click", "target": " "}), "`target`"),
        (json!({"action": "click", "target": "A", "x": 1, "y": 2}), "`target`"),
        (json!({"action": "click", "x": 1}), "`y`"),
        (json!({"action": "click", "box_2d": [5, 5, 1, 1]}), "`box_2d`"),
        (json!({"action": "click", "target": "A", "expects": {}}), "expects"),
        (json!({"action": "click", "target": "A", "expect": {"element": "B"}}), "`expect`"),
        (json!({"action": "click", "target": "A", "expect": {"checked": true}}), "`element`"),
        (json!({"action": "click", "target": "A", "confirm": "yes"}), "`confirm`"),
        (json!({"action": "set", "target": "A"}), "`text`"),
        (json!({"action": "set", "target": "A", "text": 12.50}), "`text`"),
        (json!({"action": "set", "target": "A", "text": "a\tb"}), "`text`"),
        (json!({"action": "select", "target": "A"}), "`option`"),
        (json!({"action": "menu", "path": "File >"}), "`path`"),
        (json!({"action": "key", "key": "Hyper+Q"}), "`key`"),
        (json!({"action": "scroll"}), "`delta_y`"),
        (json!({"action": "drag", "from_x": 1, "from_y": 1, "to_x": 4}), "`to_y`"),
        (json!({"action": "wait", "seconds": 31}), "`seconds`"),
        (json!({"action": "wait", "gone": true}), "`gone`"),
        (json!("click"), "object"),
    ] {
        let cause = parse(step).unwrap_err().cause.to_string();
        assert!(cause.starts_with("Step 2") && cause.contains(field), "{cause}");
    }
}

#[test]
fn keys_take_the_names_that_agents_use() {
    for (written, meant) in
        [("ctrl+s", "Ctrl+S"), ("Return", "Enter"), ("control + ArrowUp", "Ctrl+Up"), ("ctrl++", "Ctrl++")]
    {
        let batch = parse(json!({"action": "key", "key": written, "target": null})).unwrap();
        assert_eq!(batch.steps[1].verb, Verb::Act(Action::Key { keys: vec![meant.parse().unwrap()] }));
    }
}

#[test]
fn any_mix_of_fields_is_read_or_refused_by_its_step() {
    let names = "target x y box_2d text option path key delta_y from_x from_y to_x to_y seconds gone expect timeout";
    let (names, actions): (Vec<_>, Vec<_>) = (names.split(' ').collect(), ACTIONS.split(", ").collect());
    let values = json!(["", "#3", "a > b", "Enter", -1, 2, 1e300, true, null, [1, 2, 3, 4], {"title": "A"}, "#99999999999999999999999"]);
    let (mut random, mut read) = (fastrand::Rng::with_seed(6), 0);
    for _ in 0..20_000 {
        let mut step = json!({"action": actions[random.usize(..actions.len())].trim()});
        for _ in 0..random.usize(..4) {
            step[names[random.usize(..names.len())]] = values[random.usize(..12)].clone();
        }
        match parse(step) {
            Ok(_) => read += 1,
            Err(error) => assert!(error.cause.to_string().starts_with("Step 2"), "{error}"),
        }
    }
    assert!(read > 500, "{read}");
}
