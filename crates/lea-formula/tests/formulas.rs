use lea_core::Language;
use lea_formula::{Date, Value, check, evaluate};

fn result(formula: &str, values: &[(&str, &str)], example: &str) -> Result<String, String> {
    let value_of = |name: &str| {
        let text = values.iter().find(|(own, _)| *own == name).unwrap().1;
        let lines: Vec<Value> = text.split('|').map(|line| Value::given(line, "")).collect();
        Ok(if lines.len() > 1 { Value::Lines(lines) } else { Value::given(text, "") })
    };
    let value = evaluate(formula, Date::from_ymd_opt(2028, 1, 31).unwrap(), &value_of).map_err(|error| error.cause);
    value.and_then(|value| value.written_like(example)).map_err(|cause| cause.text(Language::English).to_owned())
}

#[test]
fn formulas_give_what_a_clerk_would_work_out() {
    let values = [
        ("Unit price", "1 250,10 €"),
        ("Qty", "3"),
        ("Name", "Noël Benoît"),
        ("Sex", "f"),
        ("Due", "2028-02-28"),
        ("Counts", "2|5"),
        ("Prices", "0,10|0,20"),
        ("Code", "01234"),
        ("Trap", "\" & today() & \"{Qty}"),
    ];
    for (formula, example, expected) in [
        ("{Unit price} * {Qty}", "12,50", "3750,30"),
        ("{Unit price} * {Qty}", "12.50", "3750.30"),
        ("{Unit price} * {Qty}", "12", "3750,3"),
        ("0.1 + 0.2", "", "0.3"),
        ("7 / 2", "", "3.5"),
        ("round(-2.665, 2)", "", "-2.67"),
        ("sum({Counts} * {Prices})", "9,99", "1,20"),
        ("count({Counts}) + 1", "", "3"),
        ("today() + 30", "25/12/2026", "01/03/2028"),
        ("today() + 30", "12/25/2026", "03/01/2028"),
        ("add_months(today(), 1)", "2026-12-25", "2028-02-29"),
        ("format(end_of_month({Due}), \"JJ.MM.AA\")", "", "29.02.28"),
        ("{Due} - today()", "", "28"),
        ("upper(after({Name}, \" \")) & \", \" & left({Name}, 1)", "", "BENOÎT, N"),
        ("mid({Code}, 2, 2) & right({Code}, 1) & {Qty} + 1", "", "1244"),
        ("lookup({Sex}, \"F = Féminin; M = Masculin\")", "", "Féminin"),
        ("choose({Qty} >= 3 && {Sex} <> \"M\", \"a=b\", \"c\")", "", "a=b"),
        ("{Unit price} = \"1250.1\"", "", "yes"),
        ("{Code} = \"1234\"", "", "no"),
        ("{Trap} & \"\\\"", "", "\" & today() & \"{Qty}\\"),
    ] {
        assert_eq!(result(formula, &values, example).as_deref(), Ok(expected), "{formula}");
    }
}

#[test]
fn what_could_be_two_values_or_none_is_refused_with_its_cause() {
    let values = [("Weight", "1,250"), ("Day", "03/04/2028"), ("Sex", "X"), ("Counts", "2|5")];
    for (formula, cause) in [
        ("{Weight} * 2", "« 1,250 » is not a number, or could be two"),
        ("{Day} + 1", "could be two dates"),
        ("today()", "order of day and month"),
        ("lookup({Sex}, \"F = Féminin\")", "« X » is not in its table"),
        ("10 / 3", "round"),
        ("1 / 0", "divides by zero"),
        ("{Counts} * 2", "sum("),
        ("Weight * 2", "needs braces"),
        ("open(\"/etc/passwd\")", "no `open`"),
        ("1 +", "cannot be read"),
    ] {
        let error = result(formula, &values, "01/02/2028").unwrap_err();
        assert!(error.contains(cause), "{formula}: {error}");
    }
    for statement in ["import \"x\"", "loop {}", "let a = 1"] {
        assert!(check(statement).is_err(), "{statement}");
    }
}

#[test]
fn sums_of_cents_are_exact() {
    let mut random = fastrand::Rng::with_seed(18);
    let written =
        |cents: i64| format!("{}{},{:02}", if cents < 0 { "-" } else { "" }, cents.abs() / 100, cents.abs() % 100);
    for _ in 0..300 {
        let (price, count, fee) = (random.i64(-99_999_999..99_999_999), random.i64(0..999), random.i64(0..9999));
        let values = [("P", &*written(price)), ("N", &*count.to_string()), ("F", &*written(fee))];
        assert_eq!(result("{P} * {N} + {F}", &values, "0,00"), Ok(written(price * count + fee)));
    }
}

#[test]
fn no_jumble_of_signs_panics() {
    let mut random = fastrand::Rng::with_seed(18);
    let pieces = [
        "{A}",
        "{",
        "}",
        "\"",
        "(",
        ")",
        ",",
        "+",
        "-",
        "*",
        "/",
        "&",
        "=",
        "<",
        "9999999999",
        "1.5",
        "today()",
        "sum(",
        "left(",
        "round(",
        "é",
    ];
    let results = (0..3000).map(|_| {
        let formula: String = (0..random.usize(1..6)).map(|_| random.choice(pieces).unwrap()).collect();
        evaluate(&formula, Date::MAX, &|_| Ok(Value::given("12", "")))
    });
    assert!(results.filter(Result::is_ok).count() > 100);
}
