//! Taught tasks, as an agent lists and runs them.

use crate::advice;
use lea_app::agent::{Arguments, GivenConsent};
use lea_app::json;
use lea_app::run::{RunOptions, RunOutcome};
use lea_core::lines;
use lea_core::{Code, Error, Message, Result, StepStatus, Task};
use lea_store::Vault;
use serde_json::{Value, json};

pub struct TaskCall {
    pub options: RunOptions,
    pub consent: GivenConsent,
}

pub fn list(vault: &Vault) -> Result<Value> {
    let described = |entry: lea_store::TaskEntry| {
        let mut task = describe(&vault.task(&entry.name)?.0);
        task["mode"] = json!(entry.mode);
        Ok(task)
    };
    Ok(json!({"tasks": vault.tasks()?.into_iter().flatten().map(described).collect::<Result<Vec<_>>>()?}))
}

pub fn describe(task: &Task) -> Value {
    json!({"name": task.name, "parameters": task.parameters, "steps": task.steps.len(), "guarded_steps": task.hazardous_steps()})
}

impl TaskCall {
    pub fn parse(arguments: Value) -> Result<Self> {
        let mut fields = Arguments::of(arguments, "The call")?;
        let values = match fields.take("parameters") {
            Some(Value::Object(values)) => {
                values.into_iter().map(given).collect::<Option<Vec<_>>>().map(|all| all.concat())
            }
            other => other.is_none().then(Vec::new),
        };
        let values = values.ok_or_else(|| {
            fields.fault("parameters", "must be an object of strings, with lists only for a record's lines. Write a decimal number as a string, such as \"1.50\"")
        })?;
        let (name, window, is_allowed) =
            (fields.needed("name", Arguments::name)?, fields.name("hwnd")?, fields.flag("foreground")?);
        let options = RunOptions { task: name, values, windows: Vec::from_iter(window), ..RunOptions::default() };
        let consent = GivenConsent { confirm: fields.flag("confirm")? == Some(true), token: fields.name("accord")? };
        fields.finish()?;
        if is_allowed != Some(true) {
            let [cause, next] = ["A task uses the real pointer and keyboard.", "Call again with `foreground: true`."]
                .map(Message::untranslated);
            return Err(Error::stopped(Code::NeedsForeground, cause, next));
        }
        Ok(Self { options, consent })
    }
}

/// Each (parameter, value) of one entry. A record's lines come as a list of objects, or as a list for each parameter.
fn given((name, value): (String, Value)) -> Option<Vec<(String, String)>> {
    let text = |value: &Value| match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) => Some(value.to_string()),
        Value::Number(number) if !number.is_f64() => Some(number.to_string()),
        _ => None,
    };
    let packed = |name: &String, values: Vec<&Value>| {
        Some((name.clone(), lines::pack(values.into_iter().map(text).collect::<Option<Vec<_>>>()?)))
    };
    let Value::Array(items) = &value else { return Some(vec![(name, text(&value)?)]) };
    let Some(first) = items.first()?.as_object() else { return Some(vec![packed(&name, items.iter().collect())?]) };
    items.iter().all(|item| item.as_object().is_some_and(|own| own.len() == first.len())).then_some(())?;
    first.keys().map(|name| packed(name, items.iter().map(|item| item.get(name)).collect::<Option<_>>()?)).collect()
}

pub fn result(outcome: &RunOutcome) -> Value {
    let (steps, error) = (outcome.steps(), outcome.error().map(advice::worded));
    let is_unseen = steps.iter().any(|step| step.mark == StepStatus::Unverified);
    let status = match error.as_ref().map(|error| error.code) {
        None | Some(Code::EffectNotSeen) if is_unseen => "unverified",
        None => "success",
        Some(_) => "failed",
    };
    let steps: Value = steps.iter().map(json::step).collect();
    let mut result = json!({"status": status, "run": outcome.number, "steps": steps, "next": "Done."});
    if let Some(reason) = outcome.skipped() {
        (result["skipped"], result["next"]) =
            (reason.to_string().into(), "A check of the task left this record out.".into());
    }
    let Some(Error { code, cause, next, .. }) = error else { return result };
    let by_person = match code {
        Code::TakenOver => Some(Code::InterruptedByUser),
        Code::StopKey => Some(Code::EmergencyStop),
        _ => None,
    };
    by_person.inspect(|code| result[code.as_str()] = true.into());
    result["next"] = next.text.to_string().into();
    result["error"] = json!({"code": by_person.unwrap_or(code), "cause": cause.to_string(), "next": result["next"]});
    result
}
