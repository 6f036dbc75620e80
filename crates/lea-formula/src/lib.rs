//! Values worked out from others, such as `{Quantity} * {Price}` or `today() + 30`.

mod functions;
mod value;

pub use chrono::NaiveDate as Date;
pub use value::Value;

use lea_core::text::one_line;
use lea_core::{Code, Error, Message, Result, msg};
use rhai::{AST, Dynamic, Engine, EvalAltResult, Scope};
use std::cell::Cell;

const LONGEST: usize = 4000;

thread_local! {
    static ENGINE: Engine = functions::engine();
    static TODAY: Cell<Date> = const { Cell::new(Date::MIN) };
}

/// In this computer's time zone.
pub fn today() -> Date {
    chrono::Local::now().date_naive()
}

/// Fails if `formula` cannot be read, whatever its values.
pub fn check(formula: &str) -> Result<()> {
    ENGINE.with(|engine| compile(engine, formula)).map(drop)
}

/// `value_of` gives each parameter that `formula` names.
pub fn evaluate(formula: &str, today: Date, value_of: &dyn Fn(&str) -> Result<Value>) -> Result<Value> {
    let mut scope = Scope::new();
    for (index, name) in lea_core::names_in(formula).enumerate() {
        scope.push_constant_dynamic(format!("v{index}"), value_of(name)?.into_dynamic());
    }
    TODAY.set(today);
    let result = ENGINE
        .with(|engine| Ok::<_, Error>(engine.eval_ast_with_scope::<Dynamic>(&mut scope, &compile(engine, formula)?)))?;
    result.map_err(|error| cause_of(&error)).and_then(Value::of).map_err(|cause| failed(formula, &cause))
}

pub fn failed(formula: &str, cause: &Message) -> Error {
    let formula = one_line(&formula.chars().take(200).collect::<String>());
    Error::bad_input(
        Code::BadFormula,
        msg!("The formula {formula} fails: {cause}.", "La formule {formula} échoue : {cause}."),
        msg!("Correct the value, or the formula.", "Corrigez la valeur, ou la formule."),
    )
}

/// Each `{Name}` becomes a variable, so a value is never read as a part of the formula.
fn compile(engine: &Engine, formula: &str) -> Result<AST> {
    if formula.len() > LONGEST {
        return Err(failed(formula, &msg!("it is over {LONGEST} characters", "elle dépasse {LONGEST} caractères")));
    }
    let mut count = 0;
    let mut code = |part: &str| {
        let mut pieces = part.split('{');
        let mut code = operators(pieces.next().unwrap_or_default());
        for piece in pieces {
            code += &piece.split_once('}').map_or("{".to_owned(), |(_, rest)| format!(" v{count} {}", operators(rest)));
            count += 1;
        }
        code
    };
    let parts: Vec<String> = formula
        .split('"')
        .enumerate()
        .map(|(at, part)| if at % 2 == 0 { code(part) } else { part.replace('\\', "\\\\") })
        .collect();
    engine.compile_expression(parts.join("\"")).map_err(|error| {
        let detail = one_line(&error.err_type().to_string());
        failed(formula, &msg!("it cannot be read ({detail})", "elle est illisible ({detail})"))
    })
}

/// From a spreadsheet's `=`, `<>` and `&` to the library's own.
fn operators(code: &str) -> String {
    let mut all = String::new();
    let is_operator = |sign: char| "=<>!&".contains(sign);
    for run in code.chars().collect::<Vec<_>>().chunk_by(|a, b| is_operator(*a) == is_operator(*b)) {
        match String::from_iter(run).as_str() {
            "=" => all += "==",
            "<>" => all += "!=",
            "&" => all += " join ",
            other => all += other,
        }
    }
    all
}

fn cause_of(error: &EvalAltResult) -> Message {
    match error.unwrap_inner() {
        EvalAltResult::ErrorRuntime(cause, _) if let Some(cause) = cause.clone().try_cast::<Message>() => cause,
        EvalAltResult::ErrorFunctionNotFound(name, _) => {
            let name = one_line(name.split(" (").next().unwrap_or_default());
            msg!("there is no `{name}` for these values", "`{name}` n'existe pas pour ces valeurs")
        }
        EvalAltResult::ErrorVariableNotFound(name, _) => msg!(
            "`{name}` needs braces if it is a parameter, and quotes if it is a text",
            "`{name}` demande des accolades si c'est un paramètre, et des guillemets si c'est un texte"
        ),
        other => Message::untranslated(one_line(&other.to_string())),
    }
}
